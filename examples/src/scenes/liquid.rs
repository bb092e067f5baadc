//! Fluid in a scene, and tanks to hold it.

use glam::{Vec2, Vec3, vec2, vec3};
use tumult::fluid::{Fluid, FluidSpace, FluidSurface, Shading};
use tumult::math::{Color, DrawList, Environment};
use tumult::{Result, d2, d3};

use super::{Particles, Setup2, Setup3, colors};
use crate::render::{Sheet, Shot, Swarm};

/// The thickness of a tank's walls, in metres.
const WALL: f32 = 0.1;

/// How a fluid is drawn.
#[derive(Clone, Copy)]
pub(super) enum Look {
    Particles(Shading),
    /// A mesh in 3D. In 2D, an outline round the particles.
    Surface,
}

pub(super) struct Liquid<S: FluidSpace> {
    pub(super) fluid: Fluid<S>,
    pub(super) look: Look,
}

impl<S: FluidSpace> Liquid<S> {
    fn draw_particles(&self, shading: Shading, shot: &mut Shot<S>) {
        let mut balls = DrawList::new();
        self.fluid.draw_shaded(&mut balls, shading);
        let particles = balls.items().iter().map(|ball| (ball.pose().position(), ball.color())).collect();
        shot.swarms.push(Swarm { radius: 0.6 * self.fluid.spacing(), particles });
    }
}

impl<S: FluidSpace> Particles<S> for Liquid<S> {
    fn step(&mut self, dt: f32, environment: Environment<'_, S>) -> Result<()> {
        self.fluid.step_in(dt, environment).map(drop)
    }

    fn draw(&self, shot: &mut Shot<S>) {
        if let Look::Particles(shading) = self.look {
            return self.draw_particles(shading, shot);
        }
        let mut surface = FluidSurface::new();
        self.fluid.trace_surface(&mut surface);
        if S::DIMENSIONS == 2 {
            self.draw_particles(Shading::Density, shot);
            surface.draw(&mut shot.list, Color::rgb(235, 244, 255));
        } else {
            let (vertices, triangles) = (surface.vertices().into(), surface.triangles().into());
            shot.sheets.push(Sheet { vertices, triangles, colors: vec![self.fluid.color()] });
        }
    }

    fn positions(&self) -> Vec<S::Vector> {
        self.fluid.positions().into()
    }

    fn state_hash(&self) -> u64 {
        self.fluid.state_hash()
    }

    fn validate(&self) -> Result<()> {
        self.fluid.validate()
    }
}

impl Setup2 {
    /// Adds a floor, and two walls round a space of this size that is centred on it.
    pub(super) fn add_tank(&mut self, size: Vec2) -> Result<()> {
        self.add_floor()?;
        let wall = |side: f32| d2::Collider::rectangle(WALL, size.y).at(vec2(side * (size.x + WALL), size.y) / 2.0);
        self.add_painted(d2::BodyDef::fixed().collider(wall(-1.0)).collider(wall(1.0)), colors::FLOOR).map(drop)
    }
}

impl Setup3 {
    /// Adds a floor, and glass walls round a space of this size that is centred on it.
    pub(super) fn add_tank(&mut self, size: Vec3) -> Result<()> {
        self.add_floor()?;
        for side in [-0.5, 0.5] {
            let end = d3::Collider::cuboid(WALL, size.y, size.z).at(vec3(side * (size.x + WALL), 0.5 * size.y, 0.0));
            let face = d3::Collider::cuboid(size.x + 2.0 * WALL, size.y, WALL);
            let face = face.at(vec3(0.0, 0.5 * size.y, side * (size.z + WALL)));
            self.add_painted(d3::BodyDef::fixed().collider(end).collider(face), colors::GLASS)?;
        }
        Ok(())
    }
}
