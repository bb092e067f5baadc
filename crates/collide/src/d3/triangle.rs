//! One triangle of a mesh or a height field.

use tumult_math::Pose3;
use tumult_math::glam::Vec3;

use super::clip::Outline;
use super::height_field::HeightField;
use super::mesh::Mesh;
use crate::geometry::falls_away;
use crate::segment::nearest_point;

/// What a triangle belongs to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Surface<'a> {
    Mesh(&'a Mesh),
    HeightField(&'a HeightField),
}

/// A triangle that can look at its neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Triangle<'a> {
    pub(super) corners: [Vec3; 3],
    pub(super) indices: [u32; 3],
    pub(super) surface: Surface<'a>,
}

impl Triangle<'_> {
    /// The same triangle with its corners moved. It can no longer say which contacts it [`owns`](Self::owns).
    #[inline]
    pub(super) fn moved(&self, pose: &Pose3) -> Self {
        Self { corners: self.corners.map(|corner| pose.transform_point(corner)), ..*self }
    }

    /// The normal by the winding, at twice the area's length.
    #[inline]
    pub(super) fn cross(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    /// The unit normal on the side that `direction` points to, and the corners wound anticlockwise about it.
    #[inline]
    pub(super) fn side_toward(&self, direction: Vec3) -> (Vec3, Outline) {
        let ([a, b, c], normal) = (self.corners, self.cross().normalize_or(Vec3::Y));
        if normal.dot(direction) >= 0.0 {
            (normal, Outline::from_slice(&[a, b, c]))
        } else {
            (-normal, Outline::from_slice(&[a, c, b]))
        }
    }

    /// The point of the triangle nearest to `point`, and whether it is in the interior.
    #[inline]
    pub(super) fn nearest(&self, point: Vec3) -> (Vec3, bool) {
        let ([a, b, c], cross) = (self.corners, self.cross());
        let mut nearest = (Vec3::ZERO, f32::INFINITY);
        for edge in [[a, b], [b, c], [c, a]] {
            if (edge[1] - edge[0]).cross(point - edge[0]).dot(cross) < 0.0 {
                let on_edge = nearest_point(edge, point);
                if on_edge.distance_squared(point) < nearest.1 {
                    nearest = (on_edge, on_edge.distance_squared(point));
                }
            }
        }
        if nearest.1.is_finite() {
            return (nearest.0, false);
        }
        let normal = cross.normalize_or(Vec3::Y);
        (point - normal * normal.dot(point - a), true)
    }

    /// Whether a contact that pushes along `normal` is this triangle's to make.
    ///
    /// On an edge or a corner it is only if the whole surface falls away from there. Otherwise the feature is
    /// internal, and a body that slides over it must not be caught.
    pub(super) fn owns(&self, normal: Vec3) -> bool {
        let heights = self.corners.map(|corner| normal.dot(corner - self.corners[0]));
        let top = (0..3).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or_default();
        let level = |other: usize| falls_away(-normal, self.corners[other] - self.corners[top]);
        let (next, last) = ((top + 1) % 3, (top + 2) % 3);
        let edge_to = match (level(next), level(last)) {
            (true, true) => return true,
            (true, false) => Some(self.indices[next]),
            (false, true) => Some(self.indices[last]),
            (false, false) => None,
        };
        // An edge answers to the triangles on it, a corner to all around it.
        let around = |ring: &[u32], other_ring: Option<&[u32]>, vertex: &dyn Fn(u32) -> Vec3| {
            let beside = |index: &&u32| other_ring.is_none_or(|other| other.binary_search(index).is_ok());
            ring.iter().filter(beside).all(|&index| falls_away(normal, vertex(index) - self.corners[top]))
        };
        match self.surface {
            Surface::Mesh(mesh) => around(mesh.ring(self.indices[top]), edge_to.map(|end| mesh.ring(end)), &|index| {
                mesh.vertices[index as usize]
            }),
            Surface::HeightField(field) => {
                around(&field.ring(self.indices[top]), edge_to.map(|end| field.ring(end)).as_deref(), &|index| {
                    field.vertex(index)
                })
            }
        }
    }
}
