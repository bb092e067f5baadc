//! One triangle of a mesh or a height field, and the test for ghost collisions on its internal edges.

use std::fmt::Debug;

use tumult_core::ArrayMapExt;
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, Pose3};

use super::triangle_edges::Edges;
use crate::ray::RayInterval;
use crate::shape::{LEVEL, falls_away};

/// A surface whose triangles know their neighbours, by which ghost collisions are told from true ones.
pub(super) trait Surface: Debug + Sync {
    /// Whether the surface falls away from a contact with this `normal` at `vertex`, which is at `position`.
    ///
    /// With `edge_to`, the contact is on the edge to that vertex, and only the triangles on that edge count.
    fn falls_away_at(&self, vertex: u32, edge_to: Option<u32>, position: Vec3, normal: Vec3) -> bool;
}

/// A triangle that can look at its neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Triangle<'a> {
    pub(super) corners: [Vec3; 3],
    pub(super) indices: [u32; 3],
    pub(super) surface: &'a dyn Surface,
}

impl Triangle<'_> {
    /// The same triangle with its corners moved. It is of no use for [`accepts_normal`](Self::accepts_normal).
    #[inline]
    pub(super) fn moved(&self, pose: &Pose3) -> Self {
        Self { corners: self.corners.each(|corner| pose.transform_point(corner)), ..*self }
    }

    /// The normal by the winding, at twice the area's length.
    #[inline]
    pub(super) fn cross(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    /// The unit normal on the side that `direction` points to.
    #[inline]
    pub(super) fn up_toward(&self, direction: Vec3) -> Vec3 {
        let normal = self.cross().normalize_or(Vec3::Y);
        if normal.dot(direction) >= 0.0 { normal } else { -normal }
    }

    /// That normal, and the corners wound anticlockwise about it.
    #[inline]
    pub(super) fn side_toward(&self, direction: Vec3) -> (Vec3, [Vec3; 3]) {
        let ([a, b, c], up) = (self.corners, self.up_toward(direction));
        (up, if up.dot(self.cross()) >= 0.0 { [a, b, c] } else { [a, c, b] })
    }

    /// Whether `point` is straight over or under the triangle.
    #[inline]
    pub(super) fn is_under(&self, point: Vec3) -> bool {
        let ([a, b, c], cross) = (self.corners, self.cross());
        let is_inside = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(cross) >= 0.0;
        is_inside(a, b) & is_inside(b, c) & is_inside(c, a)
    }

    /// The point of the triangle nearest to `point`, and whether it is in the interior.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3) -> (Vec3, bool) {
        if self.is_under(point) {
            let normal = self.cross().normalize_or(Vec3::Y);
            return (point - normal * normal.dot(point - self.corners[0]), true);
        }
        (Edges::of(self.corners).nearest_to_point(point), false)
    }

    /// The nearest points of a segment and the triangle, if the segment keeps to one side of its plane.
    #[inline]
    pub(super) fn nearest_to_segment(&self, segment: [Vec3; 2]) -> Option<(Vec3, Vec3)> {
        let cross = self.cross();
        let heights = segment.each(|end| cross.dot(end - self.corners[0]));
        if heights[0] * heights[1] <= 0.0 {
            return None;
        }
        let lower = segment[usize::from(heights[1].abs() < heights[0].abs())];
        if self.is_under(lower) {
            return Some((lower, self.nearest(lower).0));
        }
        Some(Edges::of(self.corners).nearest_to_segment(segment))
    }

    /// Where a line crosses the triangle. Its edges are widened by the rounding error, so none slips between two.
    pub(super) fn ray_interval(&self, origin: Vec3, direction: Vec3) -> Option<RayInterval<Vec3>> {
        let ([a, b, c], normal) = (self.corners, self.cross().try_normalize()?);
        let distance = normal.dot(a - origin) / normal.dot(direction);
        // Seen along the line, from near the triangle, where the numbers are small.
        let near = origin + direction * direction.dot(a - origin);
        let slack = 1e-6 * a.abs().max(origin.abs()).max((b - a).abs()).max((c - a).abs()).max_element();
        let facing = direction * normal.dot(direction).signum();
        let is_inside = |from: Vec3, to: Vec3| {
            let inward = facing.cross(to - from);
            inward.dot(near - from) >= -slack * inward.length()
        };
        let depths = Aabb3::from_points([a, b, c]).grown(8.0 * slack);
        let crosses = is_inside(a, b)
            && is_inside(b, c)
            && is_inside(c, a)
            && depths.contains_point(origin + direction * distance);
        crosses.then(|| RayInterval::through(distance, normal, direction))
    }

    /// Whether a contact that pushes along `normal` is this triangle's to make.
    ///
    /// On an edge or a vertex it is only if no neighbouring vertex is higher along the normal. Otherwise the edge is
    /// internal, and the contact is a ghost collision that would catch a body that slides over it.
    pub(super) fn accepts_normal(&self, normal: Vec3) -> bool {
        self.top_feature(normal).is_none_or(|(top, edge_to)| {
            self.surface.falls_away_at(self.indices[top], edge_to, self.corners[top], normal)
        })
    }

    /// Whether a contact along `normal` is on an edge beyond which the surface rises over this triangle's plane, whose normal is `up`.
    pub(super) fn is_in_valley(&self, normal: Vec3, up: Vec3) -> bool {
        self.top_feature(normal).is_some_and(|(top, edge_to)| {
            edge_to.is_some() && !self.surface.falls_away_at(self.indices[top], edge_to, self.corners[top], up)
        })
    }

    /// The corner that is highest along `normal`, with the vertex at the other end if a whole edge is. The whole face gives nothing.
    #[inline]
    fn top_feature(&self, normal: Vec3) -> Option<(usize, Option<u32>)> {
        let heights = self.corners.each(|corner| normal.dot(corner - self.corners[0]));
        let top = (0..3).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or_default();
        let level = |other: &usize| falls_away(-normal, self.corners[*other] - self.corners[top]);
        let ends = [(top + 1) % 3, (top + 2) % 3];
        // Both of a sliver's long edges are all but level, however far it is tilted about them.
        let is_square = || normal.cross(self.cross()).length() <= 2.0 * LEVEL * self.cross().length();
        let edge_to = ends.into_iter().filter(level).max_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        (!(ends.iter().all(level) && is_square())).then_some((top, edge_to.map(|end| self.indices[end])))
    }
}

/// Whether the surface falls away from `normal` all round a corner at `position`, or on both sides of an edge.
///
/// `ring` is the corner's neighbours, and with an edge comes its other end and that one's.
#[inline]
pub(super) fn falls_away_around(
    (position, ring): (Vec3, &[u32]),
    edge: Option<(Vec3, &[u32])>,
    normal: Vec3,
    vertex: impl Fn(u32) -> Vec3,
) -> bool {
    let Some((end, other_ring)) = edge else {
        return ring.iter().all(|&index| falls_away(normal, vertex(index) - position));
    };
    // The slope is taken across the edge. Along a sliver it would be too slight to tell.
    let along = (end - position).normalize_or_zero();
    let across = |index: u32| (vertex(index) - position).reject_from_normalized(along);
    ring.iter().all(|index| !other_ring.contains(index) || falls_away(normal, across(*index)))
}
