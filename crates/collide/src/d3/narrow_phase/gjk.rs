//! The closest points of two convex cores by GJK, or their deepest points by EPA if they overlap.
//!
//! The distance between A and B is that from the origin to their Minkowski difference A − B, whose support point along
//! d is support_A(d) − support_B(−d). GJK keeps a simplex of such points, and adds the one that lies furthest toward
//! the origin until it gets no closer (Gilbert, Johnson and Keerthi, 1988). parry runs the iteration. This file chooses
//! the variant and checks the answer.

use parry3d::query::details::closest_points_support_map_support_map_with_params;
use parry3d::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use parry3d::shape::SupportMap;
use tumult_core::ArrayMapExt;
use tumult_math::glam::{Vec3, Vec4};
use tumult_math::{D3, Pose3, Vector};

use super::epa::epa;
use crate::d3::piece::Piece3;
use crate::narrow_phase::CollideSettings;
use crate::segment::{nearest_pair, nearest_point};
use crate::shape::ConvexPiece;

/// Witness points: the closest or deepest points of two cores, and the axis between them, in the first one's
/// coordinates.
pub(crate) struct Witness {
    pub(crate) normal: Vec3,
    pub(crate) on_a: Vec3,
    pub(crate) on_b: Vec3,
}

pub(crate) fn witness(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> Witness {
    let is_curved = |piece: &Piece3| matches!(piece, Piece3::Cylinder { .. } | Piece3::SupportMap(_));
    let nearest = if is_curved(a) || is_curved(b) { gjk_support_maps } else { gjk_point_sets };
    nearest(a, b, pose, settings).unwrap_or_else(|| epa_witness(a, b, pose, settings))
}

/// The gap between two pieces along the unit `axis`. It is a lower bound on their distance, for any axis.
#[inline]
pub(super) fn gap_along(a: &Piece3, b: &Piece3, pose: &Pose3, axis: Vec3) -> f32 {
    let local = pose.inverse_transform_vector(axis);
    b.support(-local).dot(local) + (pose.position() - a.support(axis)).dot(axis) - a.radius() - b.radius()
}

fn parry_pose(pose: &Pose3) -> parry3d::math::Pose {
    parry3d::math::Pose::from_parts(pose.position(), pose.rotation())
}

/// The witness for cores that are sets of points, if they are clearly apart.
fn gjk_point_sets(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> Option<Witness> {
    fn proxy<'a>(piece: &'a Piece3) -> Option<ToiProxy<'a>> {
        match piece {
            Piece3::Hull(hull) => Some(ToiProxy::from_points(&hull.vertices, 0.0)),
            Piece3::Cuboid(_) => {
                piece.with_polytope(|cuboid| Some(ToiProxy::from_array::<8>(cuboid.vertices.try_into().ok()?, 0.0)))
            }
            Piece3::Capsule { half, .. } => Some(ToiProxy::from_array([Vec3::Y * -*half, Vec3::Y * *half], 0.0)),
            Piece3::Triangle(triangle) => Some(ToiProxy::from_points(&triangle.corners, 0.0)),
            Piece3::Ball(_) => Some(ToiProxy::point(Vec3::ZERO, 0.0)),
            Piece3::Cylinder { .. } | Piece3::SupportMap(_) => None,
        }
    }
    let (on_a, on_b, normal) = if let (Piece3::Capsule { half: a, .. }, Piece3::Capsule { half: b, .. }) = (a, b) {
        let (on_a, on_b) =
            nearest_pair([Vec3::Y * -*a, Vec3::Y * *a], [-*b, *b].each(|y| pose.transform_point(Vec3::Y * y)));
        (on_a, on_b, (on_b - on_a).normalize_or_zero())
    } else if let (&Piece3::Capsule { half, .. }, Piece3::Triangle(triangle)) = (a, b)
        && let Some((on_a, on_b)) = triangle.moved(pose).nearest_to_segment([Vec3::Y * -half, Vec3::Y * half])
    {
        (on_a, on_b, (on_b - on_a).normalize_or_zero())
    } else if let (&Piece3::Cuboid(size), &Piece3::Capsule { half, .. }) = (a, b) {
        let on_b = nearest_to_cuboid([-half, half].each(|y| pose.transform_point(Vec3::Y * y)), size);
        let on_a = on_b.max(-size).min(size);
        (on_a, on_b, (on_b - on_a).normalize_or_zero())
    } else {
        let found = proxy_distance(&parry_pose(pose), &proxy(a)?, &proxy(b)?, false, &mut SimplexCache::default());
        (found.point_a, found.point_b, found.normal)
    };
    let is_sound = (on_b - on_a).dot(normal) > settings.axis_tolerance() && normal.is_normalized();
    is_sound.then_some(Witness { normal, on_a, on_b })
}

/// The point of a segment that is nearest to the box of this `half` size.
///
/// The slope of the squared distance along the segment rises, and is linear between the places where that crosses a face's
/// plane. So it is zero between the last of those at which it is negative, and the first at which it is not.
#[inline]
fn nearest_to_cuboid([start, end]: [Vec3; 2], half: Vec3) -> Vec3 {
    let along = end - start;
    let in_range = |places: Vec4| Vec4::select(places.cmpgt(Vec4::ZERO), places, Vec4::ZERO).min(Vec4::ONE);
    let places = [((-half - start) / along).extend(0.0), ((half - start) / along).extend(1.0)].each(in_range);
    let slopes = places.each(|places| {
        (0..3).fold(Vec4::ZERO, |sum, axis| {
            let at = places * along[axis] + start[axis];
            sum + (at - at.max(Vec4::splat(-half[axis])).min(Vec4::splat(half[axis]))) * along[axis]
        })
    });
    // The last place and the greatest slope where the distance falls, and the first and the least where it grows.
    let falling = |values: [Vec4; 2]| {
        let kept = |set: usize| Vec4::select(slopes[set].cmplt(Vec4::ZERO), values[set], Vec4::NEG_INFINITY);
        kept(0).max(kept(1)).max_element()
    };
    let rising = |values: [Vec4; 2]| {
        let kept = |set: usize| Vec4::select(slopes[set].cmplt(Vec4::ZERO), Vec4::INFINITY, values[set]);
        kept(0).min(kept(1)).min_element()
    };
    let fraction = match (falling(places), rising(places)) {
        (f32::NEG_INFINITY, _) => 0.0,
        (_, f32::INFINITY) => 1.0,
        (low, high) => low + (high - low) * (falling(slopes) / (falling(slopes) - rising(slopes))),
    };
    start + along * fraction
}

/// A core for parry's GJK on support maps.
struct Core<'a>(Piece3<'a>);

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.support(direction)
    }
}

/// The witness for any two cores, if they are far enough apart for `f32` to give the direction between them.
fn gjk_support_maps(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> Option<Witness> {
    let mut axis = (pose.transform_point(b.center()) - a.center()).normalize_or(Vec3::X);
    let (mut best, mut widest) = (None, settings.axis_tolerance());
    // parry's GJK can stop short on a curved side. Started again from its own answer, it goes on.
    for _ in 0..3 {
        let found = closest_points_support_map_support_map_with_params(
            &parry_pose(pose),
            &Core(*a),
            &Core(*b),
            f32::MAX,
            &mut VoronoiSimplex::new(),
            Some(axis),
        );
        let GJKResult::ClosestPoints(on_a, on_b, normal) = found else { break };
        let (gap, distance) = (gap_along(a, b, pose, normal) + a.radius() + b.radius(), on_a.distance(on_b));
        if normal.is_normalized() && gap > widest.upper(0.9 * distance) {
            (best, widest) = (Some(Witness { normal, on_a, on_b }), gap);
        }
        if distance - widest <= 2.0 * settings.axis_tolerance() {
            break;
        }
        axis = normal;
    }
    best
}

/// The witness for cores that overlap, or nearly do.
fn epa_witness(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> Witness {
    let support = |axis: Vec3| [a.support(axis), pose.transform_point(b.support(pose.inverse_transform_vector(-axis)))];
    if let Some((normal, [on_a, on_b])) = epa(support, settings.axis_tolerance()) {
        // EPA can stop short when curved shapes are deep in each other on a common axis, so a support map tries its own.
        if matches!(a, Piece3::SupportMap(_)) || matches!(b, Piece3::SupportMap(_)) {
            let gap = |axis: Vec3| gap_along(a, b, pose, axis);
            let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, pose.transform_vector(axis)]);
            let best = axes.flat_map(|axis| [axis, -axis]).max_by(|&p, &q| gap(p).total_cmp(&gap(q)));
            if let Some(normal) = best.filter(|&axis| gap(axis) > gap(normal) + settings.slop) {
                let [on_a, on_b] = support(normal);
                return Witness { normal, on_a, on_b };
            }
        }
        return Witness { normal, on_a, on_b };
    }
    // Both cores lie in one plane, so they overlap by nothing across it.
    let axis = Vec3::Y * a.support(Vec3::Y).y;
    let (across, on_b) = match b {
        Piece3::Triangle(triangle) => (
            pose.transform_vector(triangle.cross()),
            pose.transform_point(triangle.nearest(pose.inverse().position()).0),
        ),
        _ => {
            let ends = [-Vec3::Y, Vec3::Y].each(|end| pose.transform_point(b.support(end)));
            (Vec3::Y.cross(ends[1] - ends[0]), nearest_pair([-axis, axis], ends).1)
        }
    };
    Witness { normal: across.normalize_or(Vec3::X), on_a: nearest_point([-axis, axis], on_b), on_b }
}
