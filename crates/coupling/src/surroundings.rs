//! What a rigid world tells particle solvers, and takes from them.

use glam::{Quat, Vec3};

use crate::primitive::Primitive;
use std::sync::Arc;
use tumult_core::JobSystem;
use tumult_core::{BodyId, ColliderId, Filter, Result};
use tumult_math::{Aabb, Pose, Space, Sym3};

/// A linear quantity, and the angular one that goes with it about a centre of mass.
pub type SpatialVector = [Vec3; 2];

/// One convex part of a collider.
#[derive(Clone, Copy, Debug)]
pub struct ColliderPiece<'a, S: Space> {
    /// The body that it is on.
    pub body: BodyId,
    /// Its collider, and its number there.
    pub key: (ColliderId, u32),
    /// Where it is in the world.
    pub pose: Pose<S>,
    /// Its shape.
    pub primitive: Primitive<&'a [[f32; 4]]>,
    /// The corners of a hull.
    pub corners: &'a [S::Vector],
    /// All that it may cover in the coming step.
    pub bounds: Aabb<S>,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Its filter.
    pub filter: Filter,
    /// The velocity of its surface along itself, in world axes.
    pub conveyor: S::Vector,
    /// The side that it is solid from, in world axes, if it is one-way.
    pub one_way: Option<S::Vector>,
}

/// What a character is to particles that can push it. To others it is immovable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// One over its mass.
    pub inverse_mass: f32,
    /// Its unit up direction.
    pub up: Vec3,
    /// Its velocity as the step begins.
    pub velocity: Vec3,
    /// What gravity and other particles will do to that.
    pub acceleration: Vec3,
    /// Whether it stands on a rigid body.
    pub is_standing: bool,
    /// Whether it strides, so that its feet do not drag on what it treads on.
    pub is_walking: bool,
}

/// A water collider at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterSample {
    /// How far inside the point is. It is negative outside.
    pub depth: f32,
    /// The water's mass for each square or cubic world unit.
    pub density: f32,
    /// Its rate of drag, in 1/s.
    pub drag: f32,
    /// Its velocity.
    pub velocity: Vec3,
}

/// How a body is about to move, and how it responds to an impulse. 2D is lifted into space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyMotion {
    /// Its centre of mass.
    pub center: Vec3,
    /// That centre in the body's own coordinates.
    pub local_center: Vec3,
    /// Its rotation.
    pub rotation: Quat,
    /// Its velocities.
    pub velocity: SpatialVector,
    /// What gravity, the game's forces and other particles will do to those, before joints and contacts act.
    pub acceleration: SpatialVector,
    /// Zero if it cannot be moved.
    pub inverse_mass: f32,
    /// In world axes.
    pub inverse_inertia: Sym3,
    /// Whether it is asleep.
    pub asleep: bool,
    /// Whether it touches, or is firmly joined to, something that cannot be moved.
    pub grounded: bool,
    /// Whether it touches nothing, and has no joint.
    pub is_alone: bool,
    /// The impulses that joints with immovable bodies take in whole, one for each locked axis. The rest are zero.
    pub locks: [SpatialVector; 6],
    /// What it is as a character, if it is one.
    pub walker: Option<Walker>,
}

/// What particles did to a body in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyImpulse {
    /// The whole impulse.
    pub impulse: SpatialVector,
    /// How much further it carried the body, times its mass, than it would have if it had been spread evenly.
    pub lead: SpatialVector,
    /// The part that bore it against its steady forces, if it [is alone](BodyMotion::is_alone).
    pub bearing: Vec3,
    /// The part that acted about a [slender](crate::Slender) body's own axis as that turned, along the axis as it began the step.
    pub twist: Vec3,
}

/// The rigid world around particles, for solvers that know nothing of rigid bodies. Sensors are left out.
///
/// A rigid `World` is one, in 2D or 3D. Only particle solvers call its methods.
pub trait Surroundings<S: Space>: Sync {
    /// Its gravity, which particles share unless they were given their own.
    fn gravity(&self) -> S::Vector;
    /// Visits the pieces that may meet `bounds` in a coming step of `dt`, in any order, and some more than once.
    fn pieces_in(&self, bounds: &Aabb<S>, filter: Filter, dt: f32, visit: &mut dyn FnMut(ColliderPiece<'_, S>));
    /// Whether its pair filter, if it has one, lets a collider meet particles that have this user data.
    fn allows(&self, collider: ColliderId, user_data: u64) -> bool;
    /// Visits the water colliders that may meet `bounds`, in any order.
    fn waters_in(&self, bounds: &Aabb<S>, filter: Filter, visit: &mut dyn FnMut(ColliderId));
    /// A water collider at a point, unless that is over `reach` outside it. The depth is exact only up to `reach`.
    fn water_at(&self, water: ColliderId, point: S::Vector, reach: f32) -> Option<WaterSample>;
    /// The area or volume of a body's solid colliders that is under a surface: a unit normal and a point.
    fn volume_below(&self, body: BodyId, filter: Filter, surface: [S::Vector; 2]) -> f32;
    /// Whether what is at rest in it may sleep.
    fn allows_sleep(&self) -> bool;
    /// How a body will move in a coming step of `dt`.
    fn motion(&self, body: BodyId, dt: f32) -> Result<BodyMotion>;
    /// Queues an impulse to act on a body through the world's next step. A sleeping body wakes only if its load has
    /// changed.
    fn apply_particle_impulse(&mut self, body: BodyId, impulse: BodyImpulse);
    /// The job system that the game has lent it, which particles share.
    fn job_system(&self) -> Option<Arc<dyn JobSystem>>;
    /// Drops the impulses queued since the world's last step, as when a later part of the same tick has failed.
    fn clear_particle_impulses(&mut self);
}
