//! How cloth is to be worn.

use tumult_core::BodyId;
use tumult_math::Space;

use crate::topology::MAX_PARTICLES;

/// A ball behind a particle's target that keeps it out of its wearer. Lengths are in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Backstop {
    /// How far behind the target the ball begins, against the normal.
    pub distance: f32,
    /// The ball's radius. A large one is as a wall, and zero is no backstop.
    pub radius: f32,
}

impl Backstop {
    /// A ball of `radius` that begins `distance` behind the target.
    pub const fn new(distance: f32, radius: f32) -> Self {
        Self { distance, radius }
    }
}

/// How cloth follows an animated wearer. Each list has one entry for each particle, or is left out.
///
/// A particle's *target* is where the animation alone would have it. With no bones or [targets](crate::SoftBody::set_skin_targets) given,
/// it is fixed to the wearer. No method fails: what is wrong is reported when the skin is put on.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("Skinned", "SkinnedConstraint", "MotionConstraint", "cape", "clothing"))]
pub struct Skin<S: Space> {
    pub(crate) weights: Vec<[(u32, f32); 4]>,
    pub(crate) normals: Vec<S::Vector>,
    pub(crate) max_distances: Vec<f32>,
    pub(crate) backstops: Vec<Backstop>,
    pub(crate) inertia: [f32; 2],
    pub(crate) long_range_attachments: bool,
    pub(crate) spared: Vec<BodyId>,
}

fn listed<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().take(MAX_PARTICLES + 1).collect()
}

impl<S: Space> Default for Skin<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> Skin<S> {
    /// One in which the cloth's pins follow their targets, and the rest hang from those.
    pub fn new() -> Self {
        let (weights, normals, max_distances, backstops, spared) = Default::default();
        Self { weights, normals, max_distances, backstops, inertia: [1.0; 2], long_range_attachments: true, spared }
    }

    /// Sets each particle's four bones and their weights, which are scaled to sum to one. By default all follow bone 0.
    pub fn weights(self, weights: impl IntoIterator<Item = [(u32, f32); 4]>) -> Self {
        Self { weights: listed(weights), ..self }
    }

    /// Sets each particle's normal, in world axes as the skin is put on. By default it is the cloth's own, away from the wearer's origin.
    pub fn normals(self, normals: impl IntoIterator<Item = S::Vector>) -> Self {
        Self { normals: listed(normals), ..self }
    }

    /// Sets how far each particle may be from its target, in world units. At zero it is pinned to that. The default is infinite.
    pub fn max_distances(self, max_distances: impl IntoIterator<Item = f32>) -> Self {
        Self { max_distances: listed(max_distances), ..self }
    }

    /// Sets each particle's backstop. By default there is none.
    pub fn backstops(self, backstops: impl IntoIterator<Item = Backstop>) -> Self {
        Self { backstops: listed(backstops), ..self }
    }

    /// Sets how much of the wearer's linear and angular acceleration the cloth feels, each from 0 to 1. The default is all.
    #[doc(alias = "inertia_scale")]
    pub fn inertia(self, linear: f32, angular: f32) -> Self {
        Self { inertia: [linear, angular], ..self }
    }

    /// Sets whether each particle is kept no further from the nearest pin than it is along the cloth. By default it is.
    #[doc(alias("tethers", "LRA"))]
    pub fn long_range_attachments(self, long_range_attachments: bool) -> Self {
        Self { long_range_attachments, ..self }
    }

    /// Adds a body that is a part of the wearer, such as a ragdoll's bone. The cloth collides with it, and does not push it.
    pub fn worn_over(mut self, body: BodyId) -> Self {
        self.spared.push(body);
        self
    }
}
