//! How particles meet solids.

use crate::error::Result;
use crate::filter::Filter;
use crate::ids::BodyId;
use crate::pose::Pose;
use crate::space::{Sealed, Space};

/// A place on a solid's surface that a particle is near, or would cross.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface<S: Space> {
    /// The particle's index in its batch.
    pub particle: usize,
    /// The body that the surface is on.
    pub body: BodyId,
    /// The place, in world coordinates.
    pub point: S::Vector,
    /// The unit normal, toward the particle's side.
    pub normal: S::Vector,
    /// How far the particle is from it, or goes before it crosses. Zero if it is inside.
    pub distance: f32,
    /// Whether the particle is inside the solid.
    pub inside: bool,
    /// The solid's coefficient of friction.
    pub friction: f32,
}

/// How a body moves, and how it answers to an impulse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyMotion<S: Space> {
    /// The pose of its centre of mass.
    pub pose: Pose<S>,
    /// The velocity of that centre.
    pub velocity: S::Vector,
    /// Its angular velocity.
    pub angular_velocity: S::Angular,
    /// Zero if it cannot be moved.
    pub inverse_mass: f32,
    /// In world axes.
    pub inverse_inertia: S::Inertia,
}

/// The solids around a batch of particles, for solvers that know nothing of rigid bodies. Sensors are not solids.
pub trait Surroundings<S: Space>: Sealed + Sync {
    /// Adds, in the order of `particles`, the nearest place of each collider that is within `reach` of each.
    fn surfaces_near(
        &self,
        particles: &[S::Vector],
        reach: f32,
        filter: Filter,
        found: &mut Vec<Surface<S>>,
    ) -> Result<()>;
    /// Adds the first place where each of `paths`, from its start to its end, enters a collider.
    fn sweep(&self, paths: &[[S::Vector; 2]], filter: Filter, found: &mut Vec<Surface<S>>) -> Result<()>;
    /// How a body moves.
    fn motion(&self, body: BodyId) -> Result<BodyMotion<S>>;
    /// Gives a body an impulse, and an angular impulse about its centre of mass.
    fn give_impulse(&mut self, body: BodyId, linear: S::Vector, angular: S::Angular) -> Result<()>;
}
