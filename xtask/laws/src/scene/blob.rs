//! A soft body or a fluid of a scene.

use super::body::Body;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stuff {
    Cloth,
    Rope,
    Jelly,
    Balloon,
    Water,
    Honey,
    Sand,
    /// The relaxation model of fluid.
    Slime,
}

impl Stuff {
    pub(crate) fn is_fluid(self) -> bool {
        matches!(self, Self::Water | Self::Honey | Self::Sand | Self::Slime)
    }
}

/// A line, a square, a cube or a ball of particles, which starts unstrained and moving as one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blob {
    pub(crate) stuff: Stuff,
    /// The particles along a side.
    pub(crate) count: usize,
    pub(crate) spacing: f64,
    /// Whether its first particle is pinned.
    pub(crate) is_pinned: bool,
    /// A ball that holds all that it can feel, and that has its pose, motion, mass, friction and damping.
    pub(crate) bounds: Body,
}

impl Blob {
    /// The length of a side.
    pub(crate) fn side(&self) -> f64 {
        (self.count - 1) as f64 * self.spacing
    }
}
