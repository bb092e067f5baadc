//! Box against box, by the separating axis test (SAT) on fifteen axes (Gottschalk, Lin and Manocha, "OBBTree", 1996).
//!
//! A box with axes uᵢ and half sizes hᵢ extends Σ hᵢ·|uᵢ·n| along n. So the gap along n is |t·n| less both extents,
//! where t joins the centres. The candidates are each box's three face normals, and the nine cross products of their
//! edges. With R the rotation between the boxes, every |uᵢ·n| is an entry of |R|, and three axes are tested in one
//! vector.

use tumult_math::glam::{Mat3, Vec3};
use tumult_math::{D3, Pose3};

use super::clip::{add_points, clip, clip_faces_along};
use super::sat_axis::PARALLEL;
use super::transform::Transform;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::segment::nearest_pair;

/// Collides boxes of half sizes `a` and `b`.
pub(super) fn collide(a: Vec3, b: Vec3, pose: &Pose3, settings: &CollideSettings<D3>) -> ContactManifold<D3> {
    let to_a = Transform::new(pose);
    let to_b = to_a.inverse();
    let abs_rotation = to_a.rotation.abs();
    let gaps_a = to_a.translation.abs() - a - abs_rotation * b;
    let gaps_b = to_b.translation.abs() - b - abs_rotation.transpose() * a;
    let (gap_a, gap_b) = (gaps_a.max_element(), gaps_b.max_element());
    let face_on_a = gap_a + settings.axis_tolerance() >= gap_b;
    let (gap, axis) = if face_on_a { (gap_a, gaps_a.max_position()) } else { (gap_b, gaps_b.max_position()) };

    if gap <= settings.max_distance
        && let Some((edge_gap, axes)) = best_edges(a, b, &to_a, &abs_rotation, gap + 5.0 * settings.axis_tolerance())
    {
        return on_edges(a, b, &to_a, &to_b, (edge_gap, axes), settings);
    }
    if face_on_a {
        on_face(a, b, &to_a, &to_b, (gap, axis), settings)
    } else {
        on_face(b, a, &to_b, &to_a, (gap, axis), settings).flipped(pose)
    }
}

/// For the cross product of each of a box's three directions with `edge`: the box's extent along it, and its length.
#[inline]
pub(super) fn across_edges(half: Vec3, edge: Vec3) -> (Vec3, Vec3) {
    let (next, last) = (|v: Vec3| Vec3::new(v.y, v.z, v.x), |v: Vec3| Vec3::new(v.z, v.x, v.y));
    let extent = next(half) * last(edge.abs()) + last(half) * next(edge.abs());
    (extent, (next(edge * edge) + last(edge * edge)).map(f32::sqrt))
}

/// The box's edge along `axis` that lies furthest in `direction`.
#[inline]
pub(super) fn edge_toward(half: Vec3, direction: Vec3, axis: usize) -> [Vec3; 2] {
    let corner = half.copysign(direction);
    [corner, corner - Vec3::AXES[axis] * corner * 2.0]
}

/// The pair of edge directions with the widest gap, if that is over `floor`.
#[inline]
fn best_edges(a: Vec3, b: Vec3, to_a: &Transform, abs_rotation: &Mat3, floor: f32) -> Option<(f32, [usize; 2])> {
    // Each vector here holds one value for each of the first box's three directions.
    let (mut best, mut widest) = (None, floor);
    for along_b in 0..3 {
        let (second, third) = ((along_b + 1) % 3, (along_b + 2) % 3);
        let edge = to_a.rotation.col(along_b);
        let (extent_a, sines) = across_edges(a, edge);
        let extent_b = abs_rotation.col(third) * b[second] + abs_rotation.col(second) * b[third];
        let gaps = (edge.cross(to_a.translation).abs() - extent_a - extent_b) / sines;
        let gaps = Vec3::select(sines.cmpgt(Vec3::splat(PARALLEL)), gaps, Vec3::NEG_INFINITY);
        if gaps.max_element() > widest {
            (best, widest) = (Some([gaps.max_position(), along_b]), gaps.max_element());
        }
    }
    best.map(|axes| (widest, axes))
}

/// The normal and the anticlockwise corners of the face that looks most nearly along `direction`.
#[inline]
pub(super) fn face_toward(half: Vec3, direction: Vec3) -> (Vec3, [Vec3; 4]) {
    let axis = direction.abs().max_position();
    let normal = Vec3::AXES[axis] * direction[axis].signum();
    let across = Vec3::AXES[(axis + 1) % 3];
    let (middle, u, v) = (normal * half, across * half, normal.cross(across) * half);
    (normal, [middle + u + v, middle - u + v, middle - u - v, middle + u - v])
}

fn on_edges(
    a: Vec3,
    b: Vec3,
    to_a: &Transform,
    to_b: &Transform,
    (gap, axes): (f32, [usize; 2]),
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let normal = Vec3::AXES[axes[0]].cross(to_a.rotation.col(axes[1])).normalize();
    let mut manifold = ContactManifold::<D3>::new(normal * normal.dot(to_a.translation).signum(), gap);
    if gap > settings.contact_distance {
        return manifold;
    }
    let (normal, to_b_point) = (manifold.normal, |point| to_b.point(point));
    let (face_normal, reference) = face_toward(a, normal);
    let incident = face_toward(b, to_b.rotation * -normal).1.map(|corner| to_a.point(corner));
    add_points(
        &mut manifold,
        &clip_faces_along(&reference, face_normal, normal, &incident, settings.point_distance),
        true,
        to_b_point,
    );
    if manifold.count == 0 {
        let edge_b = edge_toward(b, to_b.rotation * -manifold.normal, axes[1]).map(|end| to_a.point(end));
        let (on_a, on_b) = nearest_pair(edge_toward(a, manifold.normal, axes[0]), edge_b);
        manifold.push_local(on_a, to_b.point(on_b));
    }
    manifold
}

#[inline]
fn on_face(
    a: Vec3,
    b: Vec3,
    to_a: &Transform,
    to_b: &Transform,
    (gap, axis): (f32, usize),
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let normal = Vec3::AXES[axis] * to_a.translation[axis].signum();
    let mut manifold = ContactManifold::new(normal, gap);
    if gap > settings.contact_distance {
        return manifold;
    }
    let down = to_b.rotation * -normal;
    let facing = down.abs().max_position();
    let half_side = |index: usize| to_a.rotation.col(index % 3) * b[index % 3];
    let middle = to_a.translation + half_side(facing) * down[facing].signum();
    let (u, v) = (half_side(facing + 1), half_side(facing + 2));
    let sides = (0..4).map(|index| {
        let side = (axis + 1 + index / 2) % 3;
        // Widened by the tolerance, so that flush faces keep their own corners and are not cut into an octagon.
        let (outward, limit) = (Vec3::AXES[side] * [1.0, -1.0][index % 2], a[side] + settings.axis_tolerance());
        move |point: Vec3| point.dot(outward) - limit
    });
    let incident = [middle + u + v, middle - u + v, middle - u - v, middle + u - v];
    let clipped = clip(&incident, sides, (normal, normal * a), settings.point_distance);
    add_points(&mut manifold, &clipped, true, |point| to_b.point(point));
    manifold
}
