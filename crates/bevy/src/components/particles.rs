//! Cloth, fluid, and the fields that act on them.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use tumult::fluid::FluidDef;
use tumult::softbody::SoftBodyDef;

use super::builders;
use crate::dimension::Dimension;

/// A cloth, a rope or a soft solid. Its particles are in [`Physics::cloth`](crate::Physics::cloth).
///
/// The entity's transform places and turns it, in place of its definition's `at` and `rotation`, and does not scale it.
/// Moving the entity later teleports it, unless it is on or under a body that can move: pin it to that instead.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
#[must_use]
pub struct Cloth<S: Dimension> {
    /// Its shape and material. After an edit its free particles stay where they are, if there are as many.
    pub def: SoftBodyDef<S>,
    /// The index of each particle that is pinned to a body, and that body's entity.
    pub pins: Vec<(usize, Entity)>,
}

impl<S: Dimension> Cloth<S> {
    /// One of this definition.
    pub fn new(def: SoftBodyDef<S>) -> Self {
        Self { def, pins: Vec::new() }
    }

    /// Pins a particle, where it starts, to a body, which then carries it and feels its pull.
    pub fn pin_to(mut self, particle: usize, body: Entity) -> Self {
        self.pins.push((particle, body));
        self
    }
}

/// A body of fluid. Its particles are in [`Physics::fluid`](crate::Physics::fluid), and stay when the entity moves.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
#[must_use]
pub struct Fluid<S: Dimension> {
    /// Its model, capacity and bounds, which are in world coordinates. An edit keeps its particles, under new ids.
    pub def: FluidDef<S>,
    /// The full size of the box about the entity that it starts out filling, in world units before scaling.
    ///
    /// An edit fills it anew.
    pub fill: Option<S::Vector>,
}

impl<S: Dimension> Fluid<S> {
    /// One of this definition, with no particles yet.
    pub fn new(def: FluidDef<S>) -> Self {
        Self { def, fill: None }
    }

    builders!(fill: S::Vector);
}

/// A force field, which acts on cloth, fluid and the bodies that [feel fields](field@crate::RigidBody::feels_fields).
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
#[must_use]
pub struct Field<S: Dimension> {
    /// Its formula. Its centre, direction and axis are in the entity's coordinates, and follow the entity.
    pub def: tumult::math::Field<S>,
    /// Whether it acts. It starts on.
    pub active: bool,
}

impl<S: Dimension> Field<S> {
    /// An active one of this definition.
    pub fn new(def: tumult::math::Field<S>) -> Self {
        Self { def, active: true }
    }

    builders!(active: bool);
}
