//! The convex parts that 3D shapes are made of.

use tumult_math::D3;
use tumult_math::glam::Vec3;

use super::hull::Hull;
use super::triangle::Triangle;
use crate::geometry::{Part, furthest};

/// A convex part. Sizes are halves.
#[derive(Clone, Copy, Debug)]
pub enum Part3<'a> {
    Hull(&'a Hull),
    Cuboid(Vec3),
    Cylinder { half: f32, radius: f32 },
    Capsule { half: f32, radius: f32 },
    Ball(f32),
    Triangle(Triangle<'a>),
}

impl Part3<'_> {
    /// The routines take the lower rank first.
    #[inline]
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Hull(_) | Self::Cuboid(_) => 0,
            Self::Cylinder { .. } => 1,
            Self::Capsule { .. } => 2,
            Self::Ball(_) => 3,
            Self::Triangle(_) => 4,
        }
    }

    /// A point well inside.
    #[inline]
    pub(super) fn center(&self) -> Vec3 {
        match self {
            Self::Hull(hull) => hull.measure.volume.center,
            Self::Triangle(triangle) => triangle.corners.iter().sum::<Vec3>() / 3.0,
            _ => Vec3::ZERO,
        }
    }
}

impl Part<D3> for Part3<'_> {
    #[inline]
    fn support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Hull(hull) => furthest(&hull.vertices, direction),
            Self::Cuboid(half) => half.copysign(direction),
            Self::Cylinder { half, radius } => {
                (direction.with_y(0.0).normalize_or_zero() * *radius).with_y(half.copysign(direction.y))
            }
            Self::Capsule { half, .. } => Vec3::ZERO.with_y(half.copysign(direction.y)),
            Self::Ball(_) => Vec3::ZERO,
            Self::Triangle(triangle) => furthest(&triangle.corners, direction),
        }
    }

    #[inline]
    fn radius(&self) -> f32 {
        match *self {
            Self::Ball(radius) | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }
}
