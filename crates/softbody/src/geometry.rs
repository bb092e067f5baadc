//! Points against segments, triangles and cells.

use tumult_math::glam::Vec3;

pub(crate) fn nearest_on_segment(point: Vec3, [a, b]: [Vec3; 2]) -> Vec3 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
}

/// A corner may be repeated.
pub(crate) fn nearest_on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Vec3 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [[a, b], [b, c], [c, a]]);
    if edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - normal * normal.dot(point - a);
    }
    let nearer = |best: Vec3, next: Vec3| if next.distance(point) < best.distance(point) { next } else { best };
    edges.map(|edge| nearest_on_segment(point, edge)).into_iter().fold(a, nearer)
}

/// Where the line through the origin along `direction` meets a triangle, as a multiple of that, and the triangle's unit normal.
///
/// Two triangles agree exactly about the side of their shared edge that it passes.
pub(crate) fn line_through_triangle(direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
    let sides = Vec3::new(direction.dot(a.cross(b)), direction.dot(b.cross(c)), direction.dot(c.cross(a)));
    let is_through = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    let normal = is_through.then(|| (b - a).cross(c - a).try_normalize())??;
    Some((normal.dot(a) / normal.dot(direction), normal)).filter(|found| found.0.is_finite())
}

/// A segment of the plane as a triangle that stands across that, so that what is written for space serves both.
pub(crate) fn upright([a, b]: [Vec3; 2]) -> [Vec3; 3] {
    let height = Vec3::Z * a.distance(b);
    [a - height, a + height, b]
}

pub(crate) fn area([a, b, c]: [Vec3; 3]) -> f32 {
    0.5 * (b - a).cross(c - a).z
}

pub(crate) fn volume([a, b, c, d]: [Vec3; 4]) -> f32 {
    (b - a).cross(c - a).dot(d - a) / 6.0
}

/// The faces of a tetrahedron of positive volume, wound outward.
pub(crate) fn faces_of<T: Copy>([a, b, c, d]: [T; 4]) -> [[T; 3]; 4] {
    [[a, c, b], [a, b, d], [b, c, d], [c, a, d]]
}

/// The cosine and the sine of the dihedral angle at the edge from `a` to `b`, and the wings' mean height, unless one is too thin to have
/// a direction.
pub(crate) fn dihedral([a, b, p, q]: [Vec3; 4]) -> Option<[f32; 3]> {
    let (axis, length) = (b - a).normalize_and_length();
    let (first, first_height) = axis.cross(p - a).normalize_and_length();
    let (second, second_height) = (q - a).cross(axis).normalize_and_length();
    let height = 0.5 * (first_height + second_height);
    let is_sound = length > 0.0 && first_height.min(second_height) > 0.01 * length.max(height);
    is_sound.then(|| [first.dot(second), second.cross(first).dot(axis), height])
}

/// The length of the second difference of three points in a row.
pub(crate) fn bow([a, b, c]: [Vec3; 3]) -> f32 {
    ((c - b) - (b - a)).length()
}
