//! A convex solid against one triangle of a surface. The work is done in the solid's coordinates.
//!
//! The triangle's own normal is tried first, and is usually the answer. Otherwise SAT (for a box or a hull) or GJK and
//! EPA (for the rest) look for an axis with a wider gap. If that axis is a ghost collision, by
//! [`Triangle::accepts_normal`], the triangle's own normal takes its place.

use tumult_core::ArrayMapExt;
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3, Vector};

use super::clip::{add_points, clip_faces, clip_faces_along};
use super::cuboids::{across_edges, edge_toward, face_toward};
use super::sat_axis::{PARALLEL, edge_axis};
use super::{convex, gjk};
use crate::d3::piece::Piece3;
use crate::d3::polytope::Polytope;
use crate::d3::triangle::Triangle;
use crate::narrow_phase::{CollideSettings, ContactManifold, ContactPoint, SHALLOW};
use crate::segment::nearest_pair;
use crate::shape::ConvexPiece;

/// The cosine within which a face of the solid lies on an edge that one of its own crosses.
const LYING: f32 = 0.995;

/// A direction from the solid to the triangle, other than the triangle's own normal, and the gap along it.
struct SeparatingAxis {
    normal: Vec3,
    gap: f32,
    /// The solid's edge and the triangle's, unless the normal is that of a face of the solid.
    edges: Option<[[Vec3; 2]; 2]>,
}

/// The manifold of a triangle and a ball. A ball needs no axes of its own, so the work is done in the triangle's.
pub(super) fn with_ball(
    triangle: &Triangle,
    center: Vec3,
    radius: f32,
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let (nearest, interior) = triangle.nearest(center);
    // Over the face, the way from the nearest point would be all rounding for a centre that is on it.
    let outward = (center - nearest).direction().filter(|_| !interior);
    let normal = outward.map_or_else(|| triangle.up_toward(center - triangle.corners[0]), |(unit, _)| unit);
    let [p, q, r] = triangle.corners.each(|corner| normal.dot(center - corner));
    let distance = p.lower(q).lower(r) - radius;
    if distance > settings.contact_distance || interior || triangle.accepts_normal(normal) {
        return ContactManifold::with_ball(nearest, normal, distance, settings);
    }
    let up = triangle.up_toward(normal);
    let height = up.dot(center - nearest);
    let rises_over = |up: Vec3| triangle.is_in_valley(normal, up);
    let is_shallow = || !rises_over((up - normal.reject_from_normalized(up).normalize_or_zero() * SHALLOW).normalize());
    if settings.reaches_across_valley(height - radius, distance, radius, is_shallow) && rises_over(up) {
        return ContactManifold::with_ball(center - up * height, up, height - radius, settings);
    }
    ContactManifold::new(normal, distance)
}

pub(super) fn collide(
    a: &Piece3,
    in_mesh: &Triangle,
    pose: &Pose3,
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let (triangle, center) = (in_mesh.moved(pose), a.center());
    let gap_along = |axis: Vec3| {
        let [p, q, r] = triangle.corners.each(|corner| corner.dot(axis));
        p.lower(q).lower(r) - a.support(axis).dot(axis) - a.radius()
    };
    let accepts_normal = |normal: Vec3| in_mesh.accepts_normal(-pose.inverse_transform_vector(normal));
    let (up, outline) = triangle.side_toward(center - triangle.corners[0]);
    let face_gap = gap_along(-up);
    // The face also stands in for an internal edge, and may then be far from where the pieces really meet.
    let on_face = |normal: Vec3, distance: f32| {
        let mut manifold = ContactManifold::new(normal, distance);
        if distance <= settings.contact_distance {
            let clip = |incident: &[Vec3]| clip_faces(&outline, up, incident, settings.point_distance + a.radius());
            let clipped = match *a {
                Piece3::Cuboid(half) => clip(&face_toward(half, -up).1),
                Piece3::Capsule { half, .. } => clip(&[Vec3::ZERO.with_y(-half), Vec3::ZERO.with_y(half)]),
                _ => clip(&convex::support_face(a, -up, None).1),
            };
            let lowest = clipped.iter().fold(f32::INFINITY, |lowest, point| lowest.lower(point.1)) - a.radius();
            if (distance - 4.0 * settings.slop..=settings.contact_distance).contains(&lowest) {
                manifold.normal = -up;
                add_points(&mut manifold, &clipped, false, |point| pose.inverse_transform_point(point));
            }
        }
        manifold
    };
    // If the solid's lowest point is over the triangle and the solid is not deep in it, no other axis can do better.
    if face_gap > settings.max_distance || (face_gap > -settings.slop && triangle.is_under(a.support(-up))) {
        return on_face(-up, face_gap);
    }

    let toward = (triangle.nearest(center).0 - center).direction().map_or(-up, |(unit, _)| unit);
    let mut manifold = ContactManifold::new(toward, gap_along(toward));
    if manifold.distance > settings.max_distance {
        return manifold;
    }

    let floor = face_gap + 5.0 * settings.axis_tolerance();
    let axis = match *a {
        Piece3::Cuboid(half) => best_for_cuboid(half, triangle.corners, floor, settings),
        Piece3::Hull(hull) => best_for_polytope(&hull.polytope(), triangle.corners, floor, settings),
        _ => {
            let b = Piece3::Triangle(triangle);
            let witness = gjk::witness(a, &b, &Pose3::IDENTITY, settings);
            let gap = gap_along(witness.normal);
            if gap <= floor {
                // Over a ridge, a rounded solid can be above neither face, and only the edge is left to hold it.
                manifold = on_face(-up, face_gap);
                let bears =
                    |point: &ContactPoint<D3>| up.dot(point.on_a - outline[0]) - a.radius() < gap + settings.slop;
                if manifold.points().iter().any(bears)
                    || face_gap > settings.contact_distance
                    || !accepts_normal(witness.normal)
                {
                    return manifold;
                }
            } else if gap > settings.contact_distance || !accepts_normal(witness.normal) {
                return on_face(witness.normal, gap);
            }
            manifold = convex::manifold(a, &b, &Pose3::IDENTITY, witness, settings);
            manifold.points.iter_mut().for_each(|point| point.on_b = pose.inverse_transform_point(point.on_b));
            return manifold;
        }
    };
    let Some(SeparatingAxis { normal, gap, edges }) = axis else { return on_face(-up, face_gap) };
    manifold = ContactManifold::new(normal, gap);
    if gap <= settings.contact_distance && accepts_normal(normal) {
        let (face_normal, face) = convex::support_face(a, normal, None);
        // A plate that lies across a ridge crosses it at both its rims, and would rock from one into the other.
        if let Some(face_normal) = face_normal.filter(|face| edges.is_none() || face.dot(normal) > LYING) {
            let clipped = clip_faces_along(&face, face_normal, normal, &triangle.corners, settings.point_distance);
            if edges.is_none() || clipped.iter().any(|point| point.1 < gap + 0.2 * settings.slop) {
                add_points(&mut manifold, &clipped, true, |point| pose.inverse_transform_point(point));
            }
        }
        if let Some([own, other]) = edges.filter(|_| manifold.count == 0) {
            let (on_a, on_b) = nearest_pair(own, other);
            manifold.push(on_a, on_b, pose);
        }
    }
    if manifold.count > 0 { manifold } else { on_face(normal, gap) }
}

/// The box's axis with the widest gap, if that is over `floor`. Each vector holds one value for each box direction.
#[inline]
fn best_for_cuboid(
    half: Vec3,
    [p, q, r]: [Vec3; 3],
    mut floor: f32,
    settings: &CollideSettings<D3>,
) -> Option<SeparatingAxis> {
    let (above, below) = (p.min(q).min(r) - half, -p.max(q).max(r) - half);
    let (gaps, mut best) = (above.max(below), None);
    if gaps.max_element() > floor {
        let axis = gaps.max_position();
        let normal = Vec3::AXES[axis] * (above[axis] - below[axis]).signum();
        (best, floor) = (
            Some(SeparatingAxis { normal, gap: gaps[axis], edges: None }),
            gaps[axis] + 5.0 * settings.axis_tolerance(),
        );
    }

    let (cross, mut best_edges) = ((q - p).cross(r - p), None);
    for [start, end] in [[p, q], [q, r], [r, p]] {
        let edge = end - start;
        let (box_extent, lengths) = across_edges(half, edge);
        // The sign puts the triangle's third corner further from the box than this edge is.
        let gaps = (edge.cross(start) * Vec3::ONE.copysign(cross) - box_extent) / lengths;
        let gaps = Vec3::select(lengths.cmpgt(Vec3::splat(PARALLEL * lengths.max_element())), gaps, Vec3::NEG_INFINITY);
        if gaps.max_element() > floor {
            (best_edges, floor) = (Some((gaps.max_position(), [start, end])), gaps.max_element());
        }
    }
    let Some((axis, ends)) = best_edges else { return best };
    let normal = Vec3::AXES[axis].cross(ends[1] - ends[0]).normalize() * cross[axis].signum();
    Some(SeparatingAxis { normal, gap: floor, edges: Some([edge_toward(half, normal, axis), ends]) })
}

/// The polytope's axis with the widest gap, if that is over `floor`.
fn best_for_polytope(
    a: &Polytope,
    [p, q, r]: [Vec3; 3],
    mut floor: f32,
    settings: &CollideSettings<D3>,
) -> Option<SeparatingAxis> {
    let mut best = None;
    for face in a.faces {
        let gap = face.height(p).lower(face.height(q)).lower(face.height(r));
        if gap > floor {
            (best, floor) = (Some(SeparatingAxis { normal: face.normal, gap, edges: None }), gap);
        }
    }
    if floor > settings.max_distance && best.is_some() {
        return best;
    }
    floor += if best.is_some() { 5.0 * settings.axis_tolerance() } else { 0.0 };
    for edge in a.edges {
        let normals = a.normals(edge);
        for (start, end, opposite) in [(p, q, r), (q, r, p), (r, p, q)] {
            if normals[0].dot(end - start) * normals[1].dot(end - start) < 0.0 {
                let ends = a.ends(edge);
                let Some(normal) = edge_axis(ends[1] - ends[0], end - start, normals) else { continue };
                let gap = normal.dot(start - ends[0]);
                if gap > floor && normal.dot(opposite - start) >= 0.0 {
                    (best, floor) = (Some(SeparatingAxis { normal, gap, edges: Some([ends, [start, end]]) }), gap);
                }
            }
        }
    }
    best
}
