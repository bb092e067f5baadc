//! Turning two faces into at most four contact points.

use arrayvec::ArrayVec;
use smallvec::SmallVec;
use tumult_math::glam::Vec3;

/// A convex polygon, a segment or a point. Only a face of very many sides allocates.
pub(super) type Outline = SmallVec<[Vec3; 16]>;

/// Points of the incident face, each with its height over the reference face.
pub(super) type Patch = ArrayVec<(Vec3, f32), 4>;

/// The part of `incident` that is over the face `reference` and no higher than `limit`.
///
/// `reference` is anticlockwise about `normal`.
#[inline]
pub(super) fn patch(reference: &[Vec3], normal: Vec3, incident: &mut Outline, limit: f32) -> Patch {
    slanted_patch(reference, normal, normal, incident, limit)
}

/// The same when the contact's `normal` is not the face's own, as where two edges cross.
///
/// Besides the crossing itself, this finds the points on which the solids would land if they rocked about it.
#[inline]
pub(super) fn slanted_patch(
    reference: &[Vec3],
    face_normal: Vec3,
    normal: Vec3,
    incident: &mut Outline,
    limit: f32,
) -> Patch {
    let Some(&(mut from)) = reference.last() else { return Patch::new() };
    let mut spare = Outline::new();
    let (mut kept, mut next) = (incident, &mut spare);
    for &to in reference {
        let outward = (to - from).cross(normal);
        if cut(kept, next, |point| outward.dot(point - from)) {
            std::mem::swap(&mut kept, &mut next);
        }
        from = to;
    }
    reduce(kept, face_normal / face_normal.dot(normal), from, limit)
}

/// Writes to `out` the part of `outline` where `outside` is not positive. Says false, and does not, if that is all.
#[inline]
pub(super) fn cut(outline: &[Vec3], out: &mut Outline, outside: impl Fn(Vec3) -> f32) -> bool {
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
pub(super) fn reduce(outline: &mut Outline, normal: Vec3, on_plane: Vec3, limit: f32) -> Patch {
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
