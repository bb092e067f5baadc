//! The manifold of any two convex pieces. GJK or EPA gives the normal, and their support faces give the points.
//!
//! If either piece has a face nearly square to the normal, it is the reference face, and the other's is clipped to it.
//! If both have straight sides that lie together, the ends of their overlap are the points. Otherwise the witness
//! points are.

use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3, Vector};

use super::clip::{add_points, clip_faces};
use super::cuboids;
use super::gjk::{Witness, gap_along};
use crate::d3::piece::Piece3;
use crate::d3::polytope::FacePolygon;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::segment::{clip_beside, nearest_point};
use crate::shape::ConvexPiece;

/// A face within about 3° of the normal takes its place, and sides within 3° of each other lie together.
const ALIGNED: f32 = 0.9985;

pub(super) fn manifold(
    a: &Piece3,
    b: &Piece3,
    pose: &Pose3,
    witness: Witness,
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let Witness { normal, on_a, on_b } = witness;
    let radii = a.radius() + b.radius();
    let mut manifold = ContactManifold::new(normal, gap_along(a, b, pose, normal));
    if manifold.distance > settings.max_distance {
        return manifold;
    }
    let support_face_a = |normal: Vec3| support_face(a, normal, Some(on_a));
    let support_face_b = |normal: Vec3| {
        let (face, mut outline) =
            support_face(b, -pose.inverse_transform_vector(normal), Some(pose.inverse_transform_point(on_b)));
        outline.iter_mut().for_each(|corner| *corner = pose.transform_point(*corner));
        (face.map(|face| -pose.transform_vector(face)), outline)
    };
    let ((face_a, outline_a), (face_b, outline_b)) = (support_face_a(normal), support_face_b(normal));
    let alignment = |face: Option<Vec3>| face.map_or(0.0, |face| face.dot(normal));
    let face_on_a = alignment(face_a) >= alignment(face_b);

    if let Some(face) = if face_on_a { face_a } else { face_b }.filter(|face| face.dot(normal) > ALIGNED) {
        let limit = settings.point_distance + radii;
        let clipped = if face_on_a {
            clip_faces(&outline_a, face, &incident_face(b, -face, pose), limit)
        } else {
            clip_faces(&outline_b, -face, &support_face(a, face, None).1, limit)
        };
        // GJK's normal is only roughly right, and on a wide face that alone spoils the gap along it.
        let distance = manifold.distance.upper(gap_along(a, b, pose, face));
        let lowest = clipped.iter().fold(f32::INFINITY, |lowest, point| lowest.lower(point.1)) - radii;
        if distance > manifold.distance {
            manifold = ContactManifold::new(face, distance);
        }
        if lowest <= (distance + 0.2 * settings.slop).lower(settings.contact_distance) {
            manifold.normal = face;
            add_points(&mut manifold, &clipped, face_on_a, |point| pose.inverse_transform_point(point));
            return manifold;
        }
    }
    if manifold.distance > settings.contact_distance {
        return manifold;
    }
    let normal = manifold.normal;
    if let (&[a0, a1], &[b0, b1]) = (outline_a.as_slice(), outline_b.as_slice())
        && (a1 - a0).normalize().dot((b1 - b0).normalize()).abs() > ALIGNED
        && (a1 - a0).normalize().dot(normal).abs() < 0.05
        && let Some(ends) = clip_beside([b0, b1], [a0, a1])
    {
        ends.into_iter().for_each(|end| manifold.push(nearest_point([a0, a1], end), end, pose));
    } else {
        let on_b = onto_side(b, pose.inverse_transform_vector(-normal), pose.inverse_transform_point(on_b));
        manifold.push_local(onto_side(a, normal, on_a), on_b);
    }
    manifold
}

/// Gives `manifold` the points of `b` over the face of `a` that has its normal, if the lowest is in contact.
pub(crate) fn clip_to_face(
    a: &Piece3,
    b: &Piece3,
    pose: &Pose3,
    settings: &CollideSettings<D3>,
    manifold: &mut ContactManifold<D3>,
) {
    let (normal, limit) = (manifold.normal, settings.point_distance + b.radius());
    let clipped = clip_faces(&support_face(a, normal, None).1, normal, &incident_face(b, -normal, pose), limit);
    if clipped.iter().any(|point| point.1 - b.radius() <= settings.contact_distance) {
        add_points(manifold, &clipped, true, |point| pose.inverse_transform_point(point));
    }
}

/// Moves a point on a cylinder's side round to where it faces `direction`. A little off, its spin would lift it.
fn onto_side(piece: &Piece3, direction: Vec3, point: Vec3) -> Vec3 {
    let is_side = matches!(piece, Piece3::Cylinder { .. }) && direction.y.abs() <= std::f32::consts::FRAC_1_SQRT_2;
    if is_side { piece.support(direction).with_y(point.y) } else { point }
}

#[inline(always)]
fn incident_face(piece: &Piece3, direction: Vec3, pose: &Pose3) -> FacePolygon {
    let mut outline = support_face(piece, pose.inverse_transform_vector(direction), None).1;
    outline.iter_mut().for_each(|corner| *corner = pose.transform_point(*corner));
    outline
}

/// The face (with its normal) or the side of a piece's core that looks along `direction`.
///
/// A cylinder's cap is an octagon with a corner toward `near`, or else toward the deepest point of the rim.
pub(crate) fn support_face(piece: &Piece3, direction: Vec3, near: Option<Vec3>) -> (Option<Vec3>, FacePolygon) {
    match *piece {
        Piece3::Hull(hull) => {
            let polytope = hull.polytope();
            let face = polytope.face_toward(direction);
            (Some(face.normal), polytope.outline(face, |corner| corner))
        }
        Piece3::Cuboid(half) => {
            let (normal, corners) = cuboids::face_toward(half, direction);
            (Some(normal), FacePolygon::from_slice(&corners))
        }
        Piece3::Triangle(triangle) => {
            let (normal, outline) = triangle.side_toward(direction);
            (Some(normal), FacePolygon::from_slice(&outline))
        }
        Piece3::Cylinder { half, radius } if direction.y.abs() > std::f32::consts::FRAC_1_SQRT_2 => {
            let normal = Vec3::Y * direction.y.signum();
            let lean = near.map_or(direction, |near| near / radius).with_y(0.0);
            let u = if lean.length_squared() > 1e-7 { lean.normalize() } else { Vec3::X } * radius;
            let v = normal.cross(u);
            let (p, q) = ((u + v) * std::f32::consts::FRAC_1_SQRT_2, (v - u) * std::f32::consts::FRAC_1_SQRT_2);
            (Some(normal), [u, p, v, q, -u, -p, -v, -q].into_iter().map(|rim| rim + normal * half).collect())
        }
        Piece3::Cylinder { half, .. } | Piece3::Capsule { half, .. } => {
            let side = piece.support(direction);
            (None, FacePolygon::from_slice(&[side.with_y(-half), side.with_y(half)]))
        }
        Piece3::SupportMap(shape) => {
            let mut outline = FacePolygon::new();
            let normal = shape.map.support_face(direction, &mut |corner| outline.push(corner));
            debug_assert!(outline.len() >= if normal.is_some() { 3 } else { 1 }, "a support face has too few corners");
            (normal, outline)
        }
        Piece3::Ball(_) => (None, FacePolygon::from_slice(&[Vec3::ZERO])),
    }
}
