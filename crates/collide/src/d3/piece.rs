//! The convex pieces that 3D shapes are made of.
//!
//! A new convex shape needs no new kind of piece: it can be a [`SupportMap`](super::support_map::SupportMap). The other
//! kinds are here because the narrow phase has faster, exact routines for them.

use std::f32::consts::{FRAC_PI_2, TAU};

use tumult_core::ArrayMapExt;
use tumult_coupling::Primitive;
use tumult_math::glam::{Vec2, Vec3, vec2, vec3};
use tumult_math::{Aabb3, D3, Pose3, Rot2};

use super::hull::Hull;
use super::polytope::{BoxPolytope, Polytope};
use super::support_map::SupportShape;
use super::triangle::Triangle;
use crate::ray::RayInterval;
use crate::shape::{ConvexPiece, furthest};

/// A convex piece. Sizes are halves.
#[derive(Clone, Copy, Debug)]
pub enum Piece3<'a> {
    Hull(&'a Hull),
    Cuboid(Vec3),
    Cylinder { half: f32, radius: f32 },
    SupportMap(&'a SupportShape),
    Capsule { half: f32, radius: f32 },
    Ball(f32),
    Triangle(Triangle<'a>),
}

impl Piece3<'_> {
    /// The narrow phase takes the piece of lower rank first.
    #[inline]
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Hull(_) | Self::Cuboid(_) => 0,
            Self::Cylinder { .. } | Self::SupportMap(_) => 1,
            Self::Capsule { .. } => 2,
            Self::Triangle(_) => 3,
            Self::Ball(_) => 4,
        }
    }

    /// Calls `with` on the polytope of a hull or a box, or on the hull that approximates a support map.
    #[inline]
    pub(super) fn with_polytope<R>(&self, with: impl FnOnce(&Polytope) -> R) -> R {
        let cuboid;
        let polytope = match *self {
            Self::Hull(hull) | Self::SupportMap(SupportShape { hull, .. }) => hull.polytope(),
            Self::Cuboid(half) => {
                cuboid = BoxPolytope::new(half);
                cuboid.polytope()
            }
            _ => unreachable!("this piece has no faces"),
        };
        with(&polytope)
    }

    /// A point well inside.
    #[inline]
    pub(super) fn center(&self) -> Vec3 {
        match self {
            Self::Hull(hull) => hull.properties.mass_data.center,
            Self::SupportMap(shape) => shape.properties.mass_data.center,
            Self::Triangle(triangle) => triangle.corners.iter().sum::<Vec3>() / 3.0,
            _ => Vec3::ZERO,
        }
    }
}

impl ConvexPiece<D3> for Piece3<'_> {
    #[inline]
    fn support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Hull(hull) => hull.polytope().lowest_vertex(-direction).1,
            Self::Cuboid(half) => half.copysign(direction),
            Self::Cylinder { half, radius } => {
                (direction.with_y(0.0).normalize_or_zero() * *radius).with_y(half.copysign(direction.y))
            }
            Self::Capsule { half, .. } => Vec3::ZERO.with_y(half.copysign(direction.y)),
            Self::Ball(_) => Vec3::ZERO,
            Self::SupportMap(shape) => shape.map.support(direction),
            Self::Triangle(triangle) => furthest(&triangle.corners, direction),
        }
    }

    #[inline]
    fn radius(&self) -> f32 {
        match *self {
            Self::Ball(radius) | Self::Capsule { radius, .. } => radius,
            Self::SupportMap(shape) => shape.radius,
            _ => 0.0,
        }
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        if let Self::Triangle(triangle) = self {
            return Aabb3::from_points(triangle.moved(pose).corners);
        }
        let axes = Vec3::AXES.each(|axis| pose.inverse_transform_vector(axis));
        let reach = |sign: f32| Vec3::from(axes.each(|along| self.support(along * sign).dot(along)));
        Aabb3::new(pose.position() + reach(-1.0), pose.position() + reach(1.0)).grown(self.radius())
    }

    #[inline(always)]
    fn ray_interval(&self, origin: Vec3, direction: Vec3) -> Option<RayInterval<Vec3>> {
        match *self {
            Self::Ball(radius) => RayInterval::of_ball(radius, origin, direction),
            Self::Cuboid(half) => RayInterval::of_box(half, origin, direction),
            Self::Capsule { half, radius } => RayInterval::of_capsule(half, radius, origin, direction),
            Self::Cylinder { half, radius } => RayInterval::of_cylinder(half, radius, origin, direction),
            Self::Hull(hull) => {
                RayInterval::WHOLE.behind(hull.faces.iter().map(|face| (face.normal, face.height(origin))), direction)
            }
            Self::SupportMap(shape) => shape.gjk_ray_interval(origin, direction),
            Self::Triangle(triangle) => triangle.ray_interval(origin, direction),
        }
    }

    fn primitive(&self, mut plane: impl FnMut([f32; 4])) -> (Pose3, Primitive<()>) {
        let primitive = match *self {
            Self::Hull(hull) | Self::SupportMap(SupportShape { hull, .. }) => {
                hull.faces.iter().for_each(|face| plane(face.normal.extend(face.offset).to_array()));
                Piece3::Hull(hull).bevels(plane);
                Primitive::Hull(())
            }
            Self::Cuboid(half) => Primitive::Rounded { half, radius: 0.0 },
            Self::Cylinder { half, radius } => Primitive::Cylinder { half, radius },
            Self::Capsule { half, radius } => Primitive::Rounded { half: Vec3::Y * half, radius },
            Self::Ball(radius) => Primitive::Rounded { half: Vec3::ZERO, radius },
            Self::Triangle(triangle) => Primitive::Triangle(triangle.corners),
        };
        (Pose3::IDENTITY, primitive)
    }

    #[inline]
    fn sharp_corners(&self, visit: impl FnMut(Vec3)) {
        if self.rank() == 0 {
            self.with_polytope(|polytope| polytope.vertices.iter().copied().for_each(visit));
        }
    }

    #[inline]
    fn face_planes(&self, mut visit: impl FnMut(Vec3, f32)) {
        if self.rank() == 0 {
            self.with_polytope(|polytope| polytope.faces.iter().for_each(|face| visit(face.normal, face.offset)));
        }
    }

    fn corners(&self) -> &[Vec3] {
        if let Self::Hull(hull) | Self::SupportMap(SupportShape { hull, .. }) = *self { &hull.vertices } else { &[] }
    }

    fn facets(&self, mut visit: impl FnMut(&[Vec3])) {
        let capsule = |half: f32, radius: f32| {
            let quarter = (0..=4)
                .map(move |step| Rot2::from_angle(step as f32 * (FRAC_PI_2 / 4.0)).x_axis() * radius + vec2(0.0, half));
            quarter.clone().rev().map(|point| vec2(point.x, -point.y)).chain(quarter)
        };
        match *self {
            Self::Hull(_) | Self::Cuboid(_) | Self::SupportMap(_) => self.with_polytope(|polytope| {
                for face in polytope.faces {
                    let outline = polytope.outline(face, |corner| corner);
                    outline.windows(2).skip(1).for_each(|side| visit(&[outline[0], side[0], side[1]]));
                }
            }),
            Self::Cylinder { half, radius } => {
                lathe([vec2(0.0, -half), vec2(radius, -half), vec2(radius, half), vec2(0.0, half)], visit)
            }
            Self::Capsule { half, radius } => lathe(capsule(half, radius), visit),
            Self::Ball(radius) => lathe(capsule(0.0, radius), visit),
            Self::Triangle(triangle) => visit(&triangle.corners),
        }
    }
}

/// Visits the triangles that a profile of radii and heights, listed upward, sweeps out about Y.
fn lathe(profile: impl IntoIterator<Item = Vec2>, mut visit: impl FnMut(&[Vec3])) {
    const SIDES: usize = 16;
    let spokes: [Vec2; SIDES] =
        std::array::from_fn(|side| Rot2::from_angle(side as f32 * (TAU / SIDES as f32)).x_axis());
    let at =
        |point: Vec2, side: usize| vec3(spokes[side % SIDES].x * point.x, point.y, spokes[side % SIDES].y * point.x);
    let is_on_axis = |point: Vec2, other: Vec2| point.x <= 1e-5 * other.x;
    profile.into_iter().reduce(|low, high| {
        for side in (0..SIDES).filter(|_| low != high) {
            if !is_on_axis(high, low) {
                visit(&[at(low, side), at(high, side), at(high, side + 1)]);
            }
            if !is_on_axis(low, high) {
                visit(&[at(low, side), at(high, side + 1), at(low, side + 1)]);
            }
        }
        high
    });
}
