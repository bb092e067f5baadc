//! A sphere against any solid. The normal runs from the solid's closest point to the sphere's centre.
//!
//! If the centre is inside the core, the normal is that of the face that it is least deep behind.

use parry3d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3, Vector};

use super::{gjk, on_triangle};
use crate::d3::hull::Hull;
use crate::d3::piece::Piece3;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::shape::ConvexPiece;

/// Collides `a` with the ball at `center`.
#[inline]
pub(super) fn collide(a: &Piece3, center: Vec3, radius: f32, settings: &CollideSettings<D3>) -> ContactManifold<D3> {
    let radii = a.radius() + radius;
    let from_outside = |nearest: Vec3| (center - nearest).direction().map(|(normal, height)| (nearest, normal, height));
    let from_face = |normal: Vec3, height: f32| (center - normal * height, normal, height);
    let (nearest, normal, height) = match *a {
        Piece3::Ball(_) => from_outside(Vec3::ZERO).unwrap_or((Vec3::ZERO, Vec3::Y, 0.0)),
        Piece3::Capsule { half, .. } => {
            from_outside(Vec3::ZERO.with_y(center.y.clamp(-half, half))).unwrap_or((center, Vec3::X, 0.0))
        }
        Piece3::Cuboid(half) => from_outside(center.clamp(-half, half)).unwrap_or_else(|| {
            let heights = center.abs() - half;
            let axis = heights.max_position();
            from_face(Vec3::AXES[axis] * center[axis].signum(), heights[axis])
        }),
        Piece3::Cylinder { half, radius } => {
            let (outward, across) = center.with_y(0.0).direction().unwrap_or((Vec3::X, 0.0));
            let (side, cap) = (across - radius, center.y.abs() - half);
            let rim = (outward * radius).with_y(half.copysign(center.y));
            let beyond_rim = if side > 0.0 && cap > 0.0 { from_outside(rim) } else { None };
            beyond_rim.unwrap_or(if side > cap {
                from_face(outward, side)
            } else {
                from_face(Vec3::Y * center.y.signum(), cap)
            })
        }
        Piece3::Hull(hull) => {
            let (normal, height) = highest_face(hull, center);
            let needs_more = height > 0.0 && height - radii <= settings.max_distance;
            let on_face = from_face(normal, height);
            if needs_more && highest_face(hull, on_face.0).1 > settings.axis_tolerance() {
                from_outside(nearest_on_hull(hull, center)).unwrap_or(on_face)
            } else {
                on_face
            }
        }
        Piece3::SupportMap(_) => {
            let normal = gjk::witness(a, &Piece3::Ball(radius), &Pose3::at(center), settings).normal;
            from_face(normal, normal.dot(center - a.support(normal)))
        }
        Piece3::Triangle(ref triangle) => return on_triangle::with_ball(triangle, center, radius, settings),
    };
    ContactManifold::with_ball(nearest, normal, height - radii, settings)
}

fn highest_face(hull: &Hull, point: Vec3) -> (Vec3, f32) {
    let heights = hull.faces.iter().map(|face| (face.normal, face.height(point)));
    heights.fold((Vec3::Y, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// By GJK.
fn nearest_on_hull(hull: &Hull, point: Vec3) -> Vec3 {
    let (hull, point) = (ToiProxy::from_points(&hull.vertices, 0.0), ToiProxy::point(point, 0.0));
    proxy_distance(&parry3d::math::Pose::IDENTITY, &hull, &point, false, &mut SimplexCache::default()).point_a
}
