//! What generic code may do with a vector.

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3};
use tumult_core::check::Components;

use crate::simd::Pack;

/// A vector of one, two or three components. `f32` is one because it is the angular vector of the plane.
pub trait Vector:
    Pack
    + Components
    + Debug
    + Default
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
    + AddAssign
    + SubAssign
{
    /// All components zero.
    const ZERO: Self;

    /// All components equal to `value`.
    fn splat(value: f32) -> Self;
    /// The components in order.
    fn components_mut(&mut self) -> &mut [f32];
    /// The dot product.
    fn dot(self, other: Self) -> f32;
    /// The smaller of each component.
    fn lower(self, other: Self) -> Self;
    /// The larger of each component.
    fn upper(self, other: Self) -> Self;
    /// Whether no component exceeds its counterpart.
    fn all_le(self, other: Self) -> bool;

    /// The components in order.
    #[inline]
    fn components(&self) -> &[f32] {
        self.as_slice()
    }

    /// The unit vector along axis number `index`.
    #[inline]
    fn axis(index: usize) -> Self {
        let mut axis = Self::ZERO;
        axis.components_mut()[index] = 1.0;
        axis
    }

    /// The squared length.
    #[inline]
    fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The unit vector and the length, unless the vector is too short to have a direction.
    #[inline]
    fn direction(self) -> Option<(Self, f32)> {
        let length = self.length();
        (length > 1e-18 && length.is_finite()).then(|| (self * (1.0 / length), length))
    }

    /// The same direction, with a length of at most `most`.
    fn clamped_to(self, most: f32) -> Self {
        if self.length() > most { self * (most / self.length()) } else { self }
    }

    /// Whether every component is finite.
    #[inline]
    fn is_finite(self) -> bool {
        self.components().iter().all(|component| component.is_finite())
    }

    /// The largest absolute component.
    #[inline]
    fn largest(self) -> f32 {
        self.components().iter().fold(0.0, |largest, component| component.abs().max(largest))
    }
}

impl Vector for f32 {
    const ZERO: Self = 0.0;

    #[inline]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline]
    fn components_mut(&mut self) -> &mut [f32] {
        std::slice::from_mut(self)
    }
    #[inline]
    fn dot(self, other: Self) -> f32 {
        self * other
    }
    #[inline]
    fn lower(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
    #[inline]
    fn upper(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
    #[inline]
    fn all_le(self, other: Self) -> bool {
        self <= other
    }
    #[inline]
    fn length(self) -> f32 {
        self.abs()
    }
}

macro_rules! glam_vector {
    ($vector:ty, $count:literal) => {
        impl Vector for $vector {
            const ZERO: Self = <$vector>::ZERO;

            #[inline]
            fn splat(value: f32) -> Self {
                <$vector>::splat(value)
            }
            #[inline]
            fn components_mut(&mut self) -> &mut [f32] {
                AsMut::<[f32; $count]>::as_mut(self)
            }
            #[inline]
            fn dot(self, other: Self) -> f32 {
                <$vector>::dot(self, other)
            }
            #[inline]
            fn lower(self, other: Self) -> Self {
                self.min(other)
            }
            #[inline]
            fn upper(self, other: Self) -> Self {
                self.max(other)
            }
            #[inline]
            fn all_le(self, other: Self) -> bool {
                // No short circuit: these comparisons are too unpredictable to branch on.
                (0..$count).fold(true, |all, axis| all & (self[axis] <= other[axis]))
            }
        }
    };
}

glam_vector!(Vec2, 2);
glam_vector!(Vec3, 3);
