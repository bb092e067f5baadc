//! Soft bodies in a scene, and their patterns.

use glam::UVec2;
use tumult::Result;
use tumult::math::{Color, Environment, Space};
use tumult::softbody::{SoftBody, SoftBodyDef};

use super::Particles;
use crate::render::{Sheet, Shot};

/// Soft bodies that collide with each other.
pub struct Soft<S: Space> {
    bodies: Vec<SoftBody<S>>,
    /// For each body, the colours of its triangles.
    patterns: Vec<Vec<Color>>,
}

impl<S: Space> Soft<S> {
    /// One body, in the colour of its definition.
    pub fn plain(def: SoftBodyDef<S>) -> Result<Self> {
        let body = SoftBody::new(def)?;
        Ok(Self { patterns: vec![vec![body.color()]], bodies: vec![body] })
    }

    /// A grid, with the colour that `paint` gives the column and row of each cell.
    pub fn painted(def: SoftBodyDef<S>, paint: impl Fn(UVec2) -> Color) -> Result<Self> {
        let body = SoftBody::new(def)?;
        let cells_in_a_row = body.grid().map_or(1, |grid| grid.cols as u32 - 1);
        let cells = (0..body.triangles().len() as u32).map(|triangle| triangle / 2);
        let pattern = cells.map(|cell| paint(UVec2::new(cell % cells_in_a_row, cell / cells_in_a_row))).collect();
        Ok(Self { bodies: vec![body], patterns: vec![pattern] })
    }

    /// A grid in a check of two colours, whose squares are `cells` wide.
    pub fn chequered(def: SoftBodyDef<S>, cells: u32, colors: [Color; 2]) -> Result<Self> {
        Self::painted(def, |cell| colors[(cell / cells).element_sum() as usize % 2])
    }

    /// These bodies and then those of `other`.
    pub fn and(mut self, other: Self) -> Self {
        self.bodies.extend(other.bodies);
        self.patterns.extend(other.patterns);
        self
    }

    /// The first body.
    pub fn body(&mut self) -> &mut SoftBody<S> {
        &mut self.bodies[0]
    }
}

impl<S: Space> Particles<S> for Soft<S> {
    fn step(&mut self, dt: f32, environment: Environment<'_, S>) -> Result<()> {
        SoftBody::step_together(&mut self.bodies, dt, environment).map(drop)
    }

    fn draw(&self, shot: &mut Shot<S>) {
        for (body, colors) in self.bodies.iter().zip(&self.patterns) {
            let (vertices, triangles) = (body.positions().into(), body.triangles().into());
            shot.sheets.push(Sheet { vertices, triangles, colors: colors.clone() });
            if body.triangles().is_empty() {
                body.draw(&mut shot.list);
            } else if S::DIMENSIONS == 2 {
                for [from, to] in body.links().map(|ends| ends.map(|end| body.positions()[end])) {
                    shot.list.line(from, to, Color::rgb(0, 0, 0).with_alpha(40));
                }
            }
        }
    }

    fn positions(&self) -> Vec<S::Vector> {
        self.bodies.iter().flat_map(SoftBody::positions).copied().collect()
    }

    fn state_hash(&self) -> u64 {
        self.bodies.iter().fold(0, |hash, body| hash.rotate_left(17) ^ body.state_hash())
    }

    fn validate(&self) -> Result<()> {
        self.bodies.iter().try_for_each(SoftBody::validate)
    }
}
