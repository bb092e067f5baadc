//! The field whose zero is the surface. Lengths are in spacings.
//!
//! It is a sum of wide blobs, which is smooth over many particles. A lone drop would not reach its level, so it is joined to a ball round each.

/// How far a particle's blob reaches.
pub(super) const REACH: f32 = 1.65;
/// The radius of a lone drop.
const DROP: f32 = 0.6;
/// The sum of blobs at the surface, over that inside. A little under a half covers the balls.
const LEVEL: f32 = 0.42;

/// A blob, from its squared distance over the squared reach.
#[inline(always)]
pub(super) fn blob(square: f32) -> f32 {
    let closeness = 1.0 - square;
    let closeness = if closeness > 0.0 { closeness } else { 0.0 };
    closeness * closeness * closeness
}

/// Joins the sum of the blobs at a point, and the greatest of them.
#[derive(Clone, Copy)]
pub(super) struct Field {
    scales: [f32; 2],
}

impl Field {
    pub(super) fn new(dimensions: usize) -> Self {
        let inside =
            crate::sph_kernel::integral(dimensions, |r| blob(r * r)) * crate::sph_kernel::volume(REACH, dimensions);
        Self { scales: [LEVEL * inside, blob(DROP * DROP / (REACH * REACH))].map(f32::recip) }
    }

    /// Positive inside the fluid.
    #[inline(always)]
    pub(super) fn depth(self, sum: f32, greatest: f32) -> f32 {
        let (body, ball) = (sum * self.scales[0], greatest * self.scales[1]);
        (if body > ball { body } else { ball }) - 1.0
    }
}
