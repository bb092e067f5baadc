//! A skin that has been put on, as plain data. 2D is lifted to Z = 0.

use std::sync::Arc;

use tumult_core::{BodyId, Result};
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose, check};

use crate::carrier::Carrier;
use crate::skin::def::Backstop;

/// Where the animation has a particle, in its wearer's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SkinTarget {
    /// In world units.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
}

impl SkinTarget {
    /// A target at `position`, whose backstop lies against the unit `normal`.
    #[inline]
    pub const fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal }
    }

    fn check(&self) -> Result<()> {
        check::bounded("skin target", self.position)?;
        check::within("length of a skin normal", self.normal.length(), 0.99..=1.01).map(drop)
    }
}

/// What a [`Skin`](crate::Skin) says of one particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinParticle {
    /// Its target while no bone has moved.
    pub bound: SkinTarget,
    /// Its bones, and their weights, which sum to one.
    pub weights: [(u32, f32); 4],
    /// How far it may be from its target, in world units.
    pub max_distance: f32,
    /// Its backstop.
    pub backstop: Backstop,
}

impl Default for SkinParticle {
    /// One that is free.
    fn default() -> Self {
        let (bound, weights) = (SkinTarget::new(Vec3::ZERO, Vec3::Y), [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
        Self { bound, weights, max_distance: f32::INFINITY, backstop: Backstop::default() }
    }
}

/// A skin on a soft body.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WornSkin {
    /// One for each particle.
    pub particles: Arc<Vec<SkinParticle>>,
    /// The targets at the end of the last step.
    pub targets: Vec<SkinTarget>,
    /// Those for the end of the next.
    pub next_targets: Vec<SkinTarget>,
    /// The wearer at the end of the last step.
    pub carrier: Carrier,
    /// Its pose for the end of the next, unless it is a body.
    pub next_pose: Pose<D3>,
    /// The body that is the wearer.
    pub wearer: Option<BodyId>,
    /// The other bodies that it is [worn over](crate::Skin::worn_over).
    pub worn_over: Vec<BodyId>,
    /// See [`Skin::inertia`](crate::Skin::inertia).
    pub inertia: [f32; 2],
    /// See [`Skin::long_range_attachments`](crate::Skin::long_range_attachments).
    pub long_range_attachments: bool,
}

tumult_core::clone_in_place!([] WornSkin {
    particles, targets, next_targets, carrier, next_pose, wearer, worn_over, inertia, long_range_attachments,
});

impl WornSkin {
    /// Says what is wrong with it, for a body of `count` particles, if anything is.
    pub(crate) fn check(&self, count: usize) -> Result<()> {
        for length in [self.particles.len(), self.targets.len(), self.next_targets.len()] {
            check::within("count of skinned particles", length, count..=count)?;
        }
        for SkinParticle { bound, weights, max_distance, backstop } in &*self.particles {
            bound.check()?;
            weights.iter().try_for_each(|&(_, weight)| check::not_negative("bone weight", weight).map(drop))?;
            check::within("sum of a particle's bone weights", weights.iter().map(|bone| bone.1).sum(), 0.99..=1.01)?;
            check::within("max distance", *max_distance, 0.0..=f32::INFINITY)?;
            check::within("backstop distance", backstop.distance, 0.0..=1e6)?;
            check::within("backstop radius", backstop.radius, 0.0..=1e6)?;
        }
        self.targets.iter().chain(&self.next_targets).try_for_each(SkinTarget::check)?;
        [self.carrier.pose, self.next_pose].into_iter().try_for_each(|pose| check::pose(pose).map(drop))?;
        self.carrier.velocity.into_iter().try_for_each(|part| check::finite("wearer's velocity", part).map(drop))?;
        self.inertia.into_iter().try_for_each(|share| check::within("inertia scale", share, 0.0..=1.0).map(drop))
    }

    /// Adds a particle that is skinned as another is, or else is free.
    pub(crate) fn push(&mut self, like: Option<usize>) {
        let particle = like.map_or_else(SkinParticle::default, |like| self.particles[like]);
        Arc::make_mut(&mut self.particles).push(particle);
        for targets in [&mut self.targets, &mut self.next_targets] {
            targets.push(like.map_or(particle.bound, |like| targets[like]));
        }
    }

    /// Whether it has been posed anew since the last step.
    pub(crate) fn is_posed(&self) -> bool {
        (self.wearer.is_none() && self.next_pose != self.carrier.pose) || self.next_targets != self.targets
    }

    /// Moves its wearer by `offset`.
    pub(crate) fn translate(&mut self, offset: Vec3) {
        for pose in [&mut self.carrier.pose, &mut self.next_pose] {
            *pose = Pose::new(pose.position() + offset, pose.rotation());
        }
    }
}
