//! Face clipping: turns a reference face and an incident face into at most four contact points.
//!
//! The incident face is clipped by the plane through each edge of the reference face (Sutherland and Hodgman, 1974). Of
//! what is left, the deepest point is kept, then the furthest from it, then the furthest to each side of those two
//! (Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015).

use arrayvec::ArrayVec;
use tumult_math::D3;
use tumult_math::glam::Vec3;

use crate::d3::polytope::FacePolygon;
use crate::narrow_phase::ContactManifold;

/// Points of the incident face, each with its height over the reference face.
pub(super) type ClippedPoints = ArrayVec<(Vec3, f32), 4>;

/// The part of `incident` that is over the face `reference` and no higher than `limit`.
///
/// `reference` is anticlockwise about `normal`.
#[inline]
pub(super) fn clip_faces(reference: &[Vec3], normal: Vec3, incident: &mut FacePolygon, limit: f32) -> ClippedPoints {
    clip_faces_along(reference, normal, normal, incident, limit)
}

/// The same when the contact's `normal` is not the face's own, as where two edges cross.
///
/// Besides the crossing itself, this finds the points on which the solids would land if they rocked about it.
#[inline]
pub(super) fn clip_faces_along(
    reference: &[Vec3],
    face_normal: Vec3,
    normal: Vec3,
    incident: &mut FacePolygon,
    limit: f32,
) -> ClippedPoints {
    let Some(&(mut from)) = reference.last() else { return ClippedPoints::new() };
    let mut spare = FacePolygon::new();
    let (mut kept, mut next) = (incident, &mut spare);
    for &to in reference {
        let outward = (to - from).cross(normal);
        if clip_by_plane(kept, next, |point| outward.dot(point - from)) {
            std::mem::swap(&mut kept, &mut next);
        }
        from = to;
    }
    reduce_to_four(kept, face_normal / face_normal.dot(normal), from, limit)
}

/// Writes to `out` the part of `outline` where `outside` is not positive. If nothing is clipped, it writes nothing and
/// returns false.
#[inline]
pub(crate) fn clip_by_plane(outline: &[Vec3], out: &mut FacePolygon, outside: impl Fn(Vec3) -> f32) -> bool {
    if outline.iter().fold(true, |all, &point| all & (outside(point) <= 0.0)) {
        return false;
    }
    out.clear();
    // A segment is not walked back along, which would cut it twice.
    let mut before = if outline.len() > 2 { outline[outline.len() - 1] } else { outline[0] };
    let mut before_outside = outside(before);
    for &point in outline {
        let point_outside = outside(point);
        if (point_outside > 0.0) != (before_outside > 0.0) {
            out.push(before + (point - before) * (before_outside / (before_outside - point_outside)));
        }
        if point_outside <= 0.0 {
            out.push(point);
        }
        (before, before_outside) = (point, point_outside);
    }
    true
}

/// Of the points within `limit` of the plane, the deepest and up to three more that span the most area.
#[inline]
pub(super) fn reduce_to_four(outline: &mut FacePolygon, normal: Vec3, on_plane: Vec3, limit: f32) -> ClippedPoints {
    let height = |point: Vec3| normal.dot(point - on_plane);
    outline.retain(|point| height(*point) <= limit);
    if outline.len() <= 4 {
        return outline.iter().map(|&point| (point, height(point))).collect();
    }
    let best = |score: &dyn Fn(Vec3) -> f32| {
        let scored = outline.iter().map(|&point| (point, score(point)));
        scored.fold((Vec3::ZERO, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
    };
    let (deepest, _) = best(&|point| -height(point));
    let (opposite, _) = best(&|point| point.distance_squared(deepest));
    let side = (opposite - deepest).cross(normal);
    let flanks = [1.0, -1.0].map(|sign| best(&|point| sign * side.dot(point - deepest)));
    let flanks = flanks.into_iter().filter(|&(_, width)| width > 0.0).map(|(point, _)| point);
    [deepest, opposite].into_iter().chain(flanks).map(|point| (point, height(point))).collect()
}

/// Adds clipped points whose reference face is on the first piece, or else on the second. All is in the first's
/// coordinates.
#[inline]
pub(super) fn add_points(
    manifold: &mut ContactManifold<D3>,
    clipped: &ClippedPoints,
    face_on_a: bool,
    to_b: impl Fn(Vec3) -> Vec3,
) {
    for &(point, height) in clipped {
        let across = manifold.normal * height;
        let (on_a, on_b) = if face_on_a { (point - across, point) } else { (point, point + across) };
        manifold.push_local(on_a, to_b(on_b));
    }
}
