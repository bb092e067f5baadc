//! Eight 3D vectors, quaternions or symmetric matrices in registers.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use fearless_simd::Simd;
use glam::Vec3;

use super::wide::{Operand, assign_operators, wide_vector};
use super::{Lanes3, LanesQuat, LanesSym3, Mask, Wide};
use crate::inertia::Sym3;

/// Eight 3D vectors.
#[derive(Clone, Copy)]
pub struct Wide3<L: Simd> {
    /// The X components.
    pub x: Wide<L>,
    /// The Y components.
    pub y: Wide<L>,
    /// The Z components.
    pub z: Wide<L>,
}

wide_vector!(Wide3, Lanes3, Vec3, x 0, y 1, z 2);

impl<L: Simd> Wide3<L> {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The product, component by component.
    #[inline(always)]
    pub fn scale(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    /// Two unit vectors that complete this one to a right-handed basis (Duff and others, 2017).
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let sign = Wide::splat(self.x.simd(), 1.0).copysign(self.z);
        let a = -(sign + self.z).recip();
        let b = self.x * self.y * a;
        [
            Self { x: sign * self.x * self.x * a + 1.0, y: sign * b, z: -sign * self.x },
            Self { x: b, y: sign + self.y * self.y * a, z: -self.y },
        ]
    }
}

/// Eight quaternions.
#[derive(Clone, Copy)]
pub struct WideQuat<L: Simd> {
    /// The vector parts.
    pub axis: Wide3<L>,
    /// The scalar parts.
    pub w: Wide<L>,
}

impl LanesQuat {
    /// Brings the lanes into registers.
    #[inline(always)]
    pub fn load<L: Simd>(&self, simd: L) -> WideQuat<L> {
        WideQuat { axis: self.0.load(simd), w: self.1.load(simd) }
    }
}

impl<L: Simd> WideQuat<L> {
    /// Turns a vector.
    #[inline(always)]
    pub fn rotate(self, vector: Wide3<L>) -> Wide3<L> {
        let half = self.axis.cross(vector);
        let twice = half + half;
        vector + twice * self.w + self.axis.cross(twice)
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    /// `other`, then `self`.
    #[inline(always)]
    pub fn compose(self, other: Self) -> Self {
        Self {
            axis: other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis),
            w: self.w * other.w - self.axis.dot(other.axis),
        }
    }

    /// Scaled to unit length.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = (self.axis.dot(self.axis) + self.w * self.w).sqrt().recip();
        Self { axis: self.axis * scale, w: self.w * scale }
    }
}

/// Eight symmetric 3 × 3 matrices.
#[derive(Clone, Copy)]
pub struct WideSym3<L: Simd> {
    /// The entries xx, yy and zz.
    pub diagonal: Wide3<L>,
    /// The entries yz, zx and xy.
    pub products: Wide3<L>,
}

impl LanesSym3 {
    /// Brings the lanes into registers.
    #[inline(always)]
    pub fn load<L: Simd>(&self, simd: L) -> WideSym3<L> {
        WideSym3 { diagonal: self.0.load(simd), products: self.1.load(simd) }
    }

    /// Overwrites the lanes.
    #[inline(always)]
    pub fn store<L: Simd>(&mut self, value: WideSym3<L>) {
        self.0.store(value.diagonal);
        self.1.store(value.products);
    }
}

impl<L: Simd> WideSym3<L> {
    /// `matrix` in every lane.
    #[inline(always)]
    pub fn splat(simd: L, matrix: Sym3) -> Self {
        Self { diagonal: Wide3::splat(simd, matrix.diagonal), products: Wide3::splat(simd, matrix.products) }
    }

    /// The product with a vector.
    #[inline(always)]
    pub fn apply(self, v: Wide3<L>) -> Wide3<L> {
        let (d, p) = (self.diagonal, self.products);
        Wide3 {
            x: d.x * v.x + p.z * v.y + p.y * v.z,
            y: p.z * v.x + d.y * v.y + p.x * v.z,
            z: p.y * v.x + p.x * v.y + d.z * v.z,
        }
    }

    /// The sum of two matrices.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { diagonal: self.diagonal + other.diagonal, products: self.products + other.products }
    }

    /// The outer product of `vector` with itself, times `factor`.
    #[inline(always)]
    pub fn outer(vector: Wide3<L>, factor: Wide<L>) -> Self {
        Self::of_pair(vector * factor, vector)
    }

    /// The upper triangle of the outer product of `a` and `b`.
    #[inline(always)]
    fn of_pair(a: Wide3<L>, b: Wide3<L>) -> Self {
        Self { diagonal: a.scale(b), products: Wide3 { x: a.y * b.z, y: a.z * b.x, z: a.x * b.y } }
    }

    /// The same inertia after the body is turned.
    #[inline(always)]
    pub fn rotated(self, rotation: WideQuat<L>) -> Self {
        let simd = rotation.w.simd();
        let x = rotation.rotate(Wide3::splat(simd, Vec3::X));
        let y = rotation.rotate(Wide3::splat(simd, Vec3::Y));
        let (z, d, p) = (x.cross(y), self.diagonal, self.products);
        Self::of_pair(x * d.x + y * p.z + z * p.y, x)
            .plus(Self::of_pair(x * p.z + y * d.y + z * p.x, y))
            .plus(Self::of_pair(x * p.y + y * p.x + z * d.z, z))
    }

    /// The inverse for bodies that can turn only about the axes where `free` is 1, not 0.
    #[inline(always)]
    pub fn inverse_about(self, free: Wide3<L>) -> Self {
        let keep = Self::of_pair(free, free);
        let filler = (Wide3::splat(free.x.simd(), Vec3::ONE) - free) * (self.diagonal.x + self.diagonal.y);
        let masked =
            Self { diagonal: self.diagonal.scale(free) + filler, products: self.products.scale(keep.products) };
        let inverse = masked.inverse_or_zero();
        Self { diagonal: inverse.diagonal.scale(free), products: inverse.products.scale(keep.products) }
    }

    /// For an inverse inertia: the matrix that maps an impulse at `arm` to the velocity that turning adds there.
    #[inline(always)]
    pub fn at_arm(self, arm: Wide3<L>) -> Self {
        let (d, p, Wide3 { x, y, z }) = (self.diagonal, self.products, arm);
        let (xx, yy, zz, yz, zx, xy) = (x * x, y * y, z * z, y * z, z * x, x * y);
        Self {
            diagonal: Wide3 {
                x: d.y * zz + d.z * yy - p.x * yz * 2.0,
                y: d.z * xx + d.x * zz - p.y * zx * 2.0,
                z: d.x * yy + d.y * xx - p.z * xy * 2.0,
            },
            products: Wide3 {
                x: p.y * xy + p.z * zx - d.x * yz - p.x * xx,
                y: p.z * yz + p.x * xy - d.y * zx - p.y * yy,
                z: p.x * zx + p.y * yz - d.z * xy - p.z * zz,
            },
        }
    }

    /// The inverse of a positive definite matrix, and zero for a singular one.
    #[inline(always)]
    pub fn inverse_or_zero(self) -> Self {
        // Scaled to order one, because the determinant cubes the entries.
        let scale = (self.diagonal.x + self.diagonal.y + self.diagonal.z).recip_or_zero();
        let (d, p) = (self.diagonal * scale, self.products * scale);
        let diagonal = Wide3 { x: d.y * d.z - p.x * p.x, y: d.z * d.x - p.y * p.y, z: d.x * d.y - p.z * p.z };
        let products = Wide3 { x: p.y * p.z - d.x * p.x, y: p.z * p.x - d.y * p.y, z: p.x * p.y - d.z * p.z };
        let factor = (d.x * diagonal.x + p.z * products.z + p.y * products.y).recip_or_zero() * scale;
        Self { diagonal: diagonal * factor, products: products * factor }
    }
}
