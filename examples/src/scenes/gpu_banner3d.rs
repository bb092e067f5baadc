//! A ball passes through a fine banner, which is simulated on the GPU, or on the CPU if there is no adapter.

use tumult::Result;
use tumult::d3::prelude::*;
use tumult::math::{D3, Environment};

use super::{Particles, Setup3, colors};
use crate::render::{Sheet, Shot, View};

const WIDTH: f32 = 3.0;
const STRIPES: usize = 12;

struct Banner {
    cloth: AnyCloth,
    /// For one row of triangles.
    stripes: Vec<Color>,
}

impl Particles<D3> for Banner {
    fn step(&mut self, dt: f32, environment: Environment<'_, D3>) -> Result<()> {
        self.cloth.step_in(dt, environment).map(drop)
    }

    fn draw(&self, shot: &mut Shot<D3>) {
        let (vertices, triangles) = (self.cloth.positions().into(), self.cloth.triangles().into());
        shot.sheets.push(Sheet { vertices, triangles, colors: self.stripes.clone() });
    }

    fn positions(&self) -> Vec<Vec3> {
        self.cloth.positions().into()
    }
}

pub(super) fn build(def: WorldDef, particles: u32) -> Result<Setup3> {
    let view = View::new(vec3(-1.7, 0.3, -0.8), vec3(1.7, 3.7, 1.6)).seen_from(78.0, 12.0);
    let mut scene = Setup3::new(def, view, 180)?;
    scene.add_floor()?;
    scene.add_beam(vec3(-1.7, 3.56, 0.0), vec3(1.7, 3.56, 0.0))?;
    let ball = BodyDef::kinematic().at(vec3(0.3, 1.7, -0.8)).velocity(Vec3::Z * 0.7);
    scene.add_painted(ball.collider(Collider::sphere(0.6)), colors::CRANE)?;
    scene.fields().add_active(Field::turbulence().strength(6.0).frequency(1.2))?;

    let side = (particles.isqrt() as usize).max(2);
    let def = SoftBodyDef::grid(side, side, WIDTH / (side - 1) as f32).at(vec3(-0.5 * WIDTH, 3.5, 0.0));
    let def = def.rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)).bend_stiffness(0.01).friction(0.2);
    let mut cloth = AnyCloth::on(Gpu::open().as_ref(), def)?;
    // The testbed draws on the CPU, and each picture must be of its own step.
    if let Some(cloth) = cloth.as_gpu_mut() {
        cloth.set_read_back_mode(ReadBack::Blocking);
    }
    let accent = if cloth.fallback_reason().is_none() { colors::BELT } else { colors::RED };
    let stripe = |triangle: usize| [accent, colors::LINEN][triangle / 2 * STRIPES / (side - 1) % 2];
    scene.add_particles(Banner { cloth, stripes: (0..2 * (side - 1)).map(stripe).collect() });
    Ok(scene)
}
