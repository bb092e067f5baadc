//! Convex pieces, which every shape is made of, and which are all that the narrow phase sees.

use tumult_coupling::Primitive;
use tumult_math::{Aabb, Pose, Space, Vector};

use crate::ray::RayInterval;

tumult_core::define_key! {
    /// One convex piece of a shape: a triangle of a mesh, a segment of a chain, a polygon of a convex decomposition.
    pub PieceIndex
}

/// The solid that stands in for an open surface reaches this share of its size to each side of it.
pub(crate) const OPEN_THICKNESS: f32 = 0.005;

/// How a shape is put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeClass {
    /// One convex piece.
    Convex,
    /// Several solid convex pieces.
    Compound,
    /// Many pieces of no thickness.
    Surface,
}

impl ShapeClass {
    /// Whether there is only one piece.
    #[inline]
    pub fn is_convex(self) -> bool {
        self == Self::Convex
    }
}

/// A convex shape: a core, and all points within a radius of it. It is in the coordinates of its shape.
///
/// A sphere's core is a point and a capsule's a segment. The narrow phase works on cores and subtracts the radii.
pub trait ConvexPiece<S: Space>: Copy {
    /// The support function: the point of the core that lies furthest along `direction`.
    fn support(&self, direction: S::Vector) -> S::Vector;
    /// The radius around the core.
    fn radius(&self) -> f32;
    /// The interval of a line that is inside it. `direction` is of unit length.
    fn ray_interval(&self, origin: S::Vector, direction: S::Vector) -> Option<RayInterval<S::Vector>>;
    /// Visits the edges or triangles of its surface, wound anticlockwise. Curves are approximated.
    fn facets(&self, visit: impl FnMut(&[S::Vector]));
    /// The same shape as particles see it, at a pose of its own. A hull gives its planes to `plane`.
    fn primitive(&self, plane: impl FnMut([f32; 4])) -> (Pose<S>, Primitive<()>);

    /// The corners of a 3D hull.
    fn corners(&self) -> &[S::Vector] {
        &[]
    }

    /// Visits its corners, if all its sides are flat.
    fn sharp_corners(&self, _visit: impl FnMut(S::Vector)) {}

    /// Visits the normal and the offset of each face, if all its sides are flat.
    fn face_planes(&self, _visit: impl FnMut(S::Vector, f32)) {}

    /// Gives the bevel planes, those of its bounding box, to `plane`. Without them, a sharp corner's planes would reach
    /// far past it.
    fn bevels(&self, mut plane: impl FnMut([f32; 4])) {
        for normal in (0..S::DIMENSIONS).map(S::Vector::axis).flat_map(|axis| [axis, -axis]) {
            plane(S::lift(normal).extend(self.support(normal).dot(normal)).to_array());
        }
    }

    /// Its bounds at `pose`.
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S>;
}

/// The one of `points` that lies furthest along `direction`.
#[inline]
pub(crate) fn furthest<V: Vector>(points: &[V], direction: V) -> V {
    let (mut best, mut reach) = (0, f32::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let along = point.dot(direction);
        best = std::hint::select_unpredictable(along > reach, index, best);
        reach = reach.upper(along);
    }
    points[best]
}

/// How far the furthest of `points` is from `origin`.
pub(crate) fn extent<V: Vector>(points: &[V], origin: V) -> f32 {
    points.iter().fold(0.0, |extent, &point| (point - origin).length_squared().max(extent)).sqrt()
}

/// How far the furthest corner of `bounds` is from `origin`.
pub(crate) fn corner_extent<S: Space>(bounds: &Aabb<S>, origin: S::Vector) -> f32 {
    (bounds.max() - origin).upper(origin - bounds.min()).length()
}

/// Whether a surface falls away from a contact with this `normal` along `edge`, which leads to a neighbouring vertex.
///
/// If it rises instead, the contact is a ghost collision on an internal edge, and the neighbour makes the true one.
#[inline]
pub(crate) fn falls_away<V: Vector>(normal: V, edge: V) -> bool {
    let rise = normal.dot(edge);
    (rise <= 0.0) | (rise * rise <= LEVEL * LEVEL * edge.length_squared())
}

/// The greatest slope that counts as level.
pub(crate) const LEVEL: f32 = 1e-3;
