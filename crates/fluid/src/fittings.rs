//! Nozzles and drains, as data. `plumbing` has what they do.

use tumult_math::{Aabb, Space};

use crate::macros::counted_id;
use crate::material::ParticleDef;

counted_id! {
    /// Names a nozzle of one fluid.
    NozzleId
}
counted_id! {
    /// Names a drain of one fluid.
    DrainId
}

/// A tap, which gives an even stream while the fluid has room. Its mouth is round in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
#[doc(alias("emitter", "faucet", "tap"))]
pub struct Nozzle<S: Space> {
    /// The middle of its mouth, in world coordinates.
    pub position: S::Vector,
    /// That of the stream, in world units a second. At zero it is shut.
    pub velocity: S::Vector,
    /// In world units. It is rounded to whole particles, from 1 to 256.
    pub width: f32,
    /// What it pours.
    pub particle: ParticleDef,
}

impl<S: Space> Nozzle<S> {
    /// One that pours the fluid's own material.
    pub fn new(position: S::Vector, velocity: S::Vector, width: f32) -> Self {
        Self { position, velocity, width, particle: ParticleDef::default() }
    }

    /// The same, pouring a material or a [`ParticleDef`].
    pub fn pouring(self, particle: impl Into<ParticleDef>) -> Self {
        Self { particle: particle.into(), ..self }
    }
}

/// A fluid's nozzles and drains, in the order of their ids.
#[derive(Debug)]
#[non_exhaustive]
pub struct Plumbing<S: Space> {
    /// Each with how far its last layer has gone, in spacings.
    pub nozzles: Vec<(NozzleId, Nozzle<S>, f32)>,
    /// Each with how many particles it has taken.
    pub drains: Vec<(DrainId, Aabb<S>, u64)>,
    /// The number of the next nozzle or drain.
    pub next_id: u64,
}

tumult_core::clone_in_place!([S: Space] Plumbing<S> { nozzles, drains, next_id });

impl<S: Space> Default for Plumbing<S> {
    fn default() -> Self {
        Self { nozzles: Vec::new(), drains: Vec::new(), next_id: 0 }
    }
}
