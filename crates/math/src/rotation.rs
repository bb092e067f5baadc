//! Rotations. The quaternion arithmetic is spelled out because glam's rounds differently on each of its back ends.

use std::fmt::Debug;

use glam::{Quat, Vec2, Vec3, vec2};

use crate::simd::{Lanes2, Pack};

/// A rotation in the plane. A positive angle turns +X toward +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Rot2 {
    pub(crate) cos: f32,
    pub(crate) sin: f32,
}

impl Rot2 {
    /// No rotation.
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation by `angle` radians.
    #[inline]
    pub fn from_angle(angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle);
        Self { cos, sin }
    }

    /// The angle in radians, from −π to π.
    #[inline]
    pub fn angle(self) -> f32 {
        libm::atan2f(self.sin, self.cos)
    }

    /// Where the rotation takes +X: the cosine and sine of its angle.
    #[inline]
    pub fn x_axis(self) -> Vec2 {
        vec2(self.cos, self.sin)
    }

    /// The rotation that undoes it.
    #[inline]
    pub fn inverse(self) -> Self {
        Rotation::inverse(self)
    }
}

tumult_core::archivable!([] Rot2 { cos, sin });

impl Pack for Rot2 {
    type Lanes = Lanes2;

    #[inline]
    fn get(lanes: &Lanes2, lane: usize) -> Self {
        Self { cos: f32::get(&lanes.0[0], lane), sin: f32::get(&lanes.0[1], lane) }
    }
    #[inline]
    fn set(&self, lanes: &mut Lanes2, lane: usize) {
        self.x_axis().set(lanes, lane);
    }
}

impl Default for Rot2 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<f32> for Rot2 {
    fn from(angle: f32) -> Self {
        Self::from_angle(angle)
    }
}

impl std::ops::Mul<Vec2> for Rot2 {
    type Output = Vec2;

    #[inline]
    fn mul(self, vector: Vec2) -> Vec2 {
        self.rotate(vector)
    }
}

impl std::ops::Mul for Rot2 {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.compose(other)
    }
}

/// What generic code may do with a rotation of `V`, whose angular vector is `A`.
pub trait Rotation<V, A>: Pack + Debug + Default + PartialEq {
    /// No rotation.
    const IDENTITY: Self;

    /// Turns a vector.
    fn rotate(self, vector: V) -> V;
    /// `other`, then `self`.
    fn compose(self, other: Self) -> Self;
    /// The opposite rotation.
    fn inverse(self) -> Self;
    /// The length of the underlying complex number or quaternion: 1 for a true rotation.
    fn norm(self) -> f32;
    /// The nearest true rotation.
    fn normalized(self) -> Self;
    /// The rotation about `turn` by its length in radians.
    fn from_turn(turn: A) -> Self;
    /// The shortest turn that gives this rotation.
    fn to_turn(self) -> A;
    /// The underlying numbers, padded with zeros.
    fn numbers(self) -> [f32; 4];
    /// The inverse of [`numbers`](Self::numbers).
    fn from_numbers(numbers: [f32; 4]) -> Self;

    /// Turns a vector back.
    #[inline]
    fn unrotate(self, vector: V) -> V {
        self.inverse().rotate(vector)
    }
}

impl Rotation<Vec2, f32> for Rot2 {
    const IDENTITY: Self = Self::IDENTITY;

    #[inline]
    fn rotate(self, vector: Vec2) -> Vec2 {
        vec2(self.cos * vector.x - self.sin * vector.y, self.sin * vector.x + self.cos * vector.y)
    }
    #[inline]
    fn compose(self, other: Self) -> Self {
        let axis = self.rotate(other.x_axis());
        Self { cos: axis.x, sin: axis.y }
    }
    #[inline]
    fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }
    #[inline]
    fn norm(self) -> f32 {
        self.x_axis().length()
    }
    #[inline]
    fn normalized(self) -> Self {
        let norm = self.norm();
        Self { cos: self.cos / norm, sin: self.sin / norm }
    }
    #[inline]
    fn from_turn(turn: f32) -> Self {
        Self::from_angle(turn)
    }
    #[inline]
    fn to_turn(self) -> f32 {
        self.angle()
    }
    #[inline]
    fn numbers(self) -> [f32; 4] {
        [self.cos, self.sin, 0.0, 0.0]
    }
    #[inline]
    fn from_numbers([cos, sin, ..]: [f32; 4]) -> Self {
        Self { cos, sin }
    }
}

#[inline]
fn join(axis: Vec3, w: f32) -> Quat {
    Quat::from_xyzw(axis.x, axis.y, axis.z, w)
}

impl Rotation<Vec3, Vec3> for Quat {
    const IDENTITY: Self = Self::IDENTITY;

    #[inline]
    fn rotate(self, vector: Vec3) -> Vec3 {
        let axis = self.xyz();
        let twice = axis.cross(vector) * 2.0;
        vector + twice * self.w + axis.cross(twice)
    }
    #[inline]
    fn compose(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        join(b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b))
    }
    #[inline]
    fn inverse(self) -> Self {
        self.conjugate()
    }
    #[inline]
    fn norm(self) -> f32 {
        (self.xyz().length_squared() + self.w * self.w).sqrt()
    }
    #[inline]
    fn normalized(self) -> Self {
        self / self.norm()
    }
    #[inline]
    fn from_turn(turn: Vec3) -> Self {
        let angle = turn.length();
        let (sin, cos) = libm::sincosf(0.5 * angle);
        join(turn * if angle > 1e-6 { sin / angle } else { 0.5 }, cos)
    }
    #[inline]
    fn to_turn(self) -> Vec3 {
        let axis = if self.w < 0.0 { -self.xyz() } else { self.xyz() };
        let sin = axis.length();
        axis * if sin > 1e-6 { 2.0 * libm::atan2f(sin, self.w.abs()) / sin } else { 2.0 }
    }
    #[inline]
    fn numbers(self) -> [f32; 4] {
        self.to_array()
    }
    #[inline]
    fn from_numbers(numbers: [f32; 4]) -> Self {
        Self::from_array(numbers)
    }
}
