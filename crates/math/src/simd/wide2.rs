//! Eight 2D vectors in registers.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use fearless_simd::Simd;
use glam::Vec2;

use super::wide::{Operand, assign_operators, wide_vector};
use super::{Lanes2, Mask, Wide};

/// Eight 2D vectors, or eight plane rotations by their X axes.
#[derive(Clone, Copy)]
pub struct Wide2<L: Simd> {
    /// The X components.
    pub x: Wide<L>,
    /// The Y components.
    pub y: Wide<L>,
}

wide_vector!(Wide2, Lanes2, Vec2, x 0, y 1);

impl<L: Simd> Wide2<L> {
    /// The Z component of the cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Wide<L> {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter anticlockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// `vector` turned by this rotation.
    #[inline(always)]
    pub fn rotate(self, vector: Self) -> Self {
        Self { x: self.x * vector.x - self.y * vector.y, y: self.y * vector.x + self.x * vector.y }
    }

    /// `vector` turned back by this rotation.
    #[inline(always)]
    pub fn unrotate(self, vector: Self) -> Self {
        Self { x: self.dot(vector), y: self.cross(vector) }
    }
}
