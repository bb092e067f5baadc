//! Eight numbers in registers.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::Lanes;
use crate::vector::Vector as _;

/// Eight numbers in registers.
#[derive(Clone, Copy)]
pub struct Wide<L: Simd>(pub(super) f32x8<L>);

/// Eight truths in registers.
#[derive(Clone, Copy)]
pub struct Mask<L: Simd>(mask32x8<L>);

/// A wide number, or one number for all lanes.
pub trait Operand<L: Simd>: Copy {
    fn widen(self, simd: L) -> f32x8<L>;
}

impl<L: Simd> Operand<L> for Wide<L> {
    #[inline(always)]
    fn widen(self, _: L) -> f32x8<L> {
        self.0
    }
}

impl<L: Simd> Operand<L> for f32 {
    #[inline(always)]
    fn widen(self, simd: L) -> f32x8<L> {
        f32x8::splat(simd, self)
    }
}

impl Lanes {
    /// Brings the lanes into registers.
    #[inline(always)]
    pub fn load<L: Simd>(&self, simd: L) -> Wide<L> {
        Wide(f32x8::load_array_ref(simd, &self.0))
    }

    /// Overwrites the lanes.
    #[inline(always)]
    pub fn store<L: Simd>(&mut self, value: Wide<L>) {
        value.0.store_array(&mut self.0);
    }
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident = $inner:ident -> $output:ident;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: impl Operand<L>) -> $output<L> {
            $output(self.0.$inner(other.widen(self.0.simd)))
        }
    )+};
}

impl<L: Simd> Wide<L> {
    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: L, value: f32) -> Self {
        Self(value.widen(simd))
    }

    /// The level that these registers belong to.
    #[inline(always)]
    pub fn simd(self) -> L {
        self.0.simd
    }

    binary! {
        /// The smaller.
        min = min -> Wide;
        /// The larger.
        max = max -> Wide;
        /// This size with the sign of `other`.
        copysign = copysign -> Wide;
        /// Where this is less.
        lt = simd_lt -> Mask;
        /// Where this is greater.
        gt = simd_gt -> Mask;
        /// Where the two are equal.
        eq = simd_eq -> Mask;
    }

    /// Limited to ±`limit`.
    #[inline(always)]
    pub fn clamp_abs(self, limit: Self) -> Self {
        self.max(-limit).min(limit)
    }

    /// The eight numbers.
    #[inline(always)]
    pub fn to_array(self) -> [f32; 8] {
        self.0.to_array()
    }

    /// The sum of the lanes, in a fixed order.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.to_array();
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// The least of the lanes.
    #[inline(always)]
    pub fn least(self) -> f32 {
        let (low, high) = self.0.simd.split_f32x8(self.0);
        let [a, b, c, d] = low.min(high).to_array();
        a.lower(b).lower(c.lower(d))
    }

    /// The absolute value.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// The reciprocal.
    #[inline(always)]
    pub fn recip(self) -> Self {
        Self::splat(self.simd(), 1.0) / self
    }

    /// The reciprocal of a positive number, and zero for the rest, such as empty lanes.
    #[inline(always)]
    pub fn recip_or_zero(self) -> Self {
        self.gt(f32::MIN_POSITIVE).select(self.recip(), 0.0)
    }

    /// The factor, at most 1, that brings a vector of this squared length within `limit`.
    #[inline(always)]
    pub fn shrink_to(self, limit: Self) -> Self {
        self.gt(limit * limit).select(limit / self.sqrt(), 1.0)
    }

    /// The angle of the point (`x`, this), from −π to π, to within 10⁻⁶.
    #[inline(always)]
    pub fn atan2(self, x: Self) -> Self {
        // Halving the angle twice leaves a tangent so small that five terms of its series are enough.
        let (across, along) = (self.abs().min(x.abs()), self.abs().max(x.abs()));
        let half = across * (along + (along * along + across * across).sqrt()).recip_or_zero();
        let quarter = half / ((half * half + 1.0).sqrt() + 1.0);
        let square = quarter * quarter;
        let series = (((square * (1.0 / 9.0) - 1.0 / 7.0) * square + 0.2) * square - 1.0 / 3.0) * square + 1.0;
        let octant = quarter * series * 4.0;
        let quadrant = self.abs().gt(x.abs()).select(-octant + FRAC_PI_2, octant);
        x.lt(0.0).select(-quadrant + PI, quadrant).copysign(self)
    }

    /// This angle, plus the whole turns that bring it nearest to `near`.
    #[inline(always)]
    pub fn unwrapped(self, near: Self) -> Self {
        self + Self(((near - self) * TAU.recip()).0.round_ties_even()) * TAU
    }

    /// The tangent of half this angle, divided by the angle, given the angle squared. Good to a quarter turn.
    #[inline(always)]
    pub fn half_tangent_ratio(self) -> Self {
        ((self * (17.0 / 40320.0) + 1.0 / 240.0) * self + 1.0 / 24.0) * self + 0.5
    }
}

macro_rules! operator {
    ($($name:ident $method:ident),+) => {$(
        impl<L: Simd, T: Operand<L>> $name<T> for Wide<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.widen(self.0.simd)))
            }
        }
    )+};
}
operator!(Add add, Sub sub, Mul mul, Div div);

impl<L: Simd> Neg for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Implements `+=` and `-=` from `+` and `-`.
macro_rules! assign_operators {
    ($wide:ident) => {
        impl<L: Simd> AddAssign for $wide<L> {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl<L: Simd> SubAssign for $wide<L> {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}
assign_operators!(Wide);

/// Implements the component-wise operations of a wide vector and its storage.
macro_rules! wide_vector {
    ($wide:ident, $lanes:ident, $one:ident, $first:ident $first_index:literal $(, $axis:ident $index:literal)+) => {
        impl $lanes {
            /// Brings the lanes into registers.
            #[inline(always)]
            pub fn load<L: Simd>(&self, simd: L) -> $wide<L> {
                $wide { $first: self.0[$first_index].load(simd), $($axis: self.0[$index].load(simd)),+ }
            }

            /// Overwrites the lanes.
            #[inline(always)]
            pub fn store<L: Simd>(&mut self, value: $wide<L>) {
                self.0[$first_index].store(value.$first);
                $(self.0[$index].store(value.$axis);)+
            }
        }

        impl<L: Simd> $wide<L> {
            /// `value` in every lane.
            #[inline(always)]
            pub fn splat(simd: L, value: $one) -> Self {
                Self { $first: Wide::splat(simd, value.$first), $($axis: Wide::splat(simd, value.$axis)),+ }
            }

            /// The sum of the lanes, in a fixed order.
            #[inline(always)]
            pub fn sum(self) -> $one {
                $one::new(self.$first.sum(), $(self.$axis.sum()),+)
            }

            /// The dot product.
            #[inline(always)]
            pub fn dot(self, other: Self) -> Wide<L> {
                self.$first * other.$first $(+ self.$axis * other.$axis)+
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> Wide<L> {
                self.dot(self).sqrt()
            }

            /// Shortened to at most `limit`.
            #[inline(always)]
            pub fn clamp_length(self, limit: Wide<L>) -> Self {
                self * self.dot(self).shrink_to(limit)
            }

            /// The same where that is seldom needed. It then spares a root and a division.
            #[inline(always)]
            pub fn cap_length(self, limit: f32) -> Self {
                let is_over = self.dot(self).gt(limit * limit).any();
                if is_over { self.clamp_length(Wide::splat(self.$first.simd(), limit)) } else { self }
            }

            /// This where `mask` holds, and `other` elsewhere.
            #[inline(always)]
            pub fn or_else(self, mask: Mask<L>, other: Self) -> Self {
                Self { $first: mask.select(self.$first, other.$first), $($axis: mask.select(self.$axis, other.$axis)),+ }
            }
        }

        impl<L: Simd> Add for $wide<L> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $first: self.$first + other.$first, $($axis: self.$axis + other.$axis),+ }
            }
        }

        impl<L: Simd> Sub for $wide<L> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $first: self.$first - other.$first, $($axis: self.$axis - other.$axis),+ }
            }
        }

        impl<L: Simd> Neg for $wide<L> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $first: -self.$first, $($axis: -self.$axis),+ }
            }
        }

        impl<L: Simd, T: Operand<L>> Mul<T> for $wide<L> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: T) -> Self {
                Self { $first: self.$first * factor, $($axis: self.$axis * factor),+ }
            }
        }

        assign_operators!($wide);
    };
}
pub(super) use {assign_operators, wide_vector};

impl<L: Simd> Mask<L> {
    /// The lanes whose bits are set.
    #[inline(always)]
    pub fn from_bits(simd: L, bits: u8) -> Self {
        Self(mask32x8::from_bitmask(simd, bits.into()))
    }

    /// One bit for each lane.
    #[inline(always)]
    pub fn bits(self) -> u8 {
        self.0.to_bitmask() as u8
    }

    /// Whether any lane holds.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(self, then: impl Operand<L>, otherwise: impl Operand<L>) -> Wide<L> {
        let simd = self.0.token();
        Wide(self.0.select(then.widen(simd), otherwise.widen(simd)))
    }
}

impl<L: Simd> BitAnd for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<L: Simd> BitOr for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<L: Simd> Not for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
