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

/// Outlines of up to so many corners in all are clipped on the stack.
const FEW_CORNERS: usize = 12;
const MANY_CORNERS: usize = 48;

/// The part of `incident` that is over the face `reference` and no higher than `limit`.
///
/// `reference` is anticlockwise about `normal`.
#[inline]
pub(super) fn clip_faces(reference: &[Vec3], normal: Vec3, incident: &[Vec3], limit: f32) -> ClippedPoints {
    clip_faces_along(reference, normal, normal, incident, limit)
}

/// The same when the contact's `normal` is not the face's own, as where two edges cross.
///
/// Besides the crossing itself, this finds the points on which the solids would land if they rocked about it.
pub(super) fn clip_faces_along(
    reference: &[Vec3],
    face_normal: Vec3,
    normal: Vec3,
    incident: &[Vec3],
    limit: f32,
) -> ClippedPoints {
    let Some(&last) = reference.last() else { return ClippedPoints::new() };
    let mut from = last;
    let sides = reference.iter().map(|&to| {
        let from = std::mem::replace(&mut from, to);
        let outward = (to - from).cross(normal);
        move |point: Vec3| outward.dot(point - from)
    });
    clip(incident, sides, (face_normal / face_normal.dot(normal), last), limit)
}

/// The part of `outline` where none of the `sides` is positive, and which is no higher than `limit` over the plane through a point.
#[inline(always)]
pub(super) fn clip(
    outline: &[Vec3],
    sides: impl ExactSizeIterator<Item = impl Fn(Vec3) -> f32>,
    (normal, on_plane): (Vec3, Vec3),
    limit: f32,
) -> ClippedPoints {
    // Each side adds one corner at most, and a corner is written before it is known to be kept.
    let room = outline.len() + sides.len() + 2;
    let (mut few, mut many, mut heap);
    let buffers: &mut [Vec3] = if room <= FEW_CORNERS {
        few = [Vec3::ZERO; 2 * FEW_CORNERS];
        &mut few
    } else if room <= MANY_CORNERS {
        many = [Vec3::ZERO; 2 * MANY_CORNERS];
        &mut many
    } else {
        heap = vec![Vec3::ZERO; 2 * room];
        &mut heap
    };
    let (mut kept, mut next) = buffers.split_at_mut(buffers.len() / 2);
    let (mut count, mut is_whole) = (outline.len(), true);
    for outside in sides {
        let corners = if is_whole { outline } else { &kept[..count] };
        if !corners.iter().fold(true, |all, &point| all & (outside(point) <= 0.0)) {
            (count, is_whole) = (cut(corners, next, outside), false);
            std::mem::swap(&mut kept, &mut next);
        }
    }
    let (corners, mut low) = (if is_whole { outline } else { &kept[..count] }, 0);
    for &point in corners {
        next[low] = point;
        low += usize::from(normal.dot(point - on_plane) <= limit);
    }
    reduce_to_four(&next[..low], normal, on_plane)
}

/// Writes to `out` the part of `outline` where `outside` is not positive, and returns how many corners that has.
///
/// Which are kept cannot be foreseen, so each is written, and then counted or not.
#[inline(always)]
fn cut(outline: &[Vec3], out: &mut [Vec3], outside: impl Fn(Vec3) -> f32) -> usize {
    // A segment is not walked back along, which would cut it twice.
    let mut before = if outline.len() > 2 { outline[outline.len() - 1] } else { outline[0] };
    let (mut before_outside, mut count) = (outside(before), 0);
    for &point in outline {
        // Only rounding makes an outline cross a side so often that it would not fit.
        let Some([crossing, after, ..]) = out.get_mut(count..) else { break };
        let point_outside = outside(point);
        let crosses = (point_outside > 0.0) != (before_outside > 0.0);
        *crossing = before + (point - before) * (before_outside / (before_outside - point_outside));
        *std::hint::select_unpredictable(crosses, after, crossing) = point;
        count += usize::from(crosses) + usize::from(point_outside <= 0.0);
        (before, before_outside) = (point, point_outside);
    }
    count
}

/// Writes to `out` the part of `outline` where `outside` is not positive. If nothing is clipped, it writes nothing and
/// returns false.
pub(crate) fn clip_by_plane(outline: &[Vec3], out: &mut FacePolygon, outside: impl Fn(Vec3) -> f32) -> bool {
    let is_cut = !outline.iter().all(|&point| outside(point) <= 0.0);
    if is_cut {
        out.resize(2 * outline.len(), Vec3::ZERO);
        let count = cut(outline, out, outside);
        out.truncate(count);
    }
    is_cut
}

/// The deepest point under a plane, and up to three more that span the most area.
#[inline]
fn reduce_to_four(outline: &[Vec3], normal: Vec3, on_plane: Vec3) -> ClippedPoints {
    let height = |point: Vec3| normal.dot(point - on_plane);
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
