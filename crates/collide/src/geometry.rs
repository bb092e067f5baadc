//! The two traits through which code that is shared by 2D and 3D, and by all kinds of shape, sees geometry.

use std::fmt::Debug;

use tumult_core::Result;
use tumult_math::{Aabb, Figure, Pose, SimdLevel, Vector};

use crate::bvh::BoxDistance;
use crate::mass::ShapeProperties;
use crate::narrow_phase::{CollideSettings, ContactManifold, ManifoldSpace};
use crate::ray::RayInterval;
use crate::shape::{ConvexPiece, PieceIndex, ShapeClass, ShapeDesc};
use crate::sweep::{RelativeSweep, Sweep};

/// A [`Space`](tumult_math::Space) whose shapes are compiled in: `D2` with the `dim2` feature, and `D3` with `dim3`.
///
/// Use it as a bound, to write code for both dimensions. Its items are for the engine's crates.
pub trait Geometry: ManifoldSpace {
    /// A checked shape of any kind.
    type ShapeData: ShapeData<Self>;
    /// One convex piece of a shape.
    type Piece<'a>: ConvexPiece<Self>;

    /// A circle or sphere, unchecked. A radius of zero makes a point.
    fn ball_data(radius: f32) -> Self::ShapeData;
    /// A rectangle or box of half size `half`, unchecked.
    fn cuboid_data(half: Self::Vector) -> Self::ShapeData;
    /// The shape that `desc` describes, if this space has such shapes.
    fn data_from_desc(desc: ShapeDesc<'_, Self>) -> Option<Result<Self::ShapeData>>;
    /// The outward normal of an edge (2D) or a triangle (3D), times its length or area.
    fn facet_area(corners: &[Self::Vector]) -> Self::Vector;
    /// The narrow phase: the contact manifold of two pieces, where `pose` is that of `b` as seen from `a`.
    fn collide(
        a: &Self::Piece<'_>,
        b: &Self::Piece<'_>,
        pose: &Pose<Self>,
        settings: &CollideSettings<Self>,
    ) -> ContactManifold<Self>;

    /// Drops pairs of pieces that a cheap test shows to stay apart while the second shape moves along `sweep`.
    #[inline]
    fn cull_piece_pairs(
        _shapes: [&Self::ShapeData; 2],
        _sweep: RelativeSweep<Self>,
        _level: SimdLevel,
        _pairs: &mut Vec<[PieceIndex; 2]>,
    ) {
    }
}

/// A checked shape of any kind that `S` has.
pub type DataOf<S> = <S as Geometry>::ShapeData;

/// A checked shape. Each kind of shape implements it in its own file, and [`DataOf`] forwards to the kinds.
///
/// The provided methods suit any shape of one convex piece. A kind overrides them where it has a closed form. A shape
/// of many pieces must override `class`, `piece_count`, `pieces_in`, `search` and `bounds`, and in 2D `figure`.
pub trait ShapeData<S: Geometry>: Clone + Debug + Send + Sync + 'static {
    /// The description that makes the same shape again, bit for bit.
    fn desc(&self) -> ShapeDesc<'_, S>;
    /// Its volume, centroid, inertia and inner radius.
    fn properties(&self) -> ShapeProperties<S>;
    /// One convex piece.
    fn piece(&self, index: PieceIndex) -> S::Piece<'_>;
    /// An upper bound on the distance from `point` to any point of its core, and the radius around that core.
    fn extent_from(&self, point: S::Vector) -> (f32, f32);
    /// The shape with its coordinates multiplied by `scale`, which may be negative. It may be of another kind.
    fn scaled(&self, scale: S::Vector) -> Result<DataOf<S>>;

    /// How it is put together.
    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Convex
    }

    /// How many pieces it has.
    fn piece_count(&self) -> usize {
        1
    }

    /// Visits the pieces that may overlap `bounds`, which is in the shape's coordinates.
    #[inline]
    fn pieces_in(&self, _bounds: &Aabb<S>, mut visit: impl FnMut(PieceIndex)) {
        visit(PieceIndex::default());
    }

    /// Visits the pieces whose boxes are within a limit, roughly the nearest first. `visit` may lower the limit.
    #[inline]
    fn search(&self, limit: f32, _from: &impl BoxDistance<S>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        visit(PieceIndex::default(), limit);
    }

    /// Visits every piece.
    fn for_each_piece<'a>(&'a self, mut visit: impl FnMut(S::Piece<'a>)) {
        self.pieces_in(&Aabb::from_center_size(S::Vector::ZERO, S::Vector::splat(1e9)), |index| {
            visit(self.piece(index))
        });
    }

    /// Its AABB at `pose`.
    #[inline]
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        debug_assert!(self.class().is_convex(), "a shape of many pieces has its own bounds");
        self.piece(PieceIndex::default()).bounds(pose)
    }

    /// The interval of a line that is inside one piece. `direction` is of unit length.
    #[inline]
    fn ray_interval(
        &self,
        index: PieceIndex,
        origin: S::Vector,
        direction: S::Vector,
    ) -> Option<RayInterval<S::Vector>> {
        self.piece(index).ray_interval(origin, direction)
    }

    /// The width (2D) or area (3D) of its shadow along the unit `direction`, for wind and explosions.
    ///
    /// In 3D a facet of area A and normal n casts A·|n·d|, and a closed convex surface covers its shadow twice.
    fn projected_area(&self, direction: S::Vector) -> f32 {
        if S::DIMENSIONS == 2 {
            let along_x = Pose::new(S::Vector::ZERO, S::rotation_between(direction, S::Vector::axis(0)));
            return self.bounds(&along_x).size().components()[1];
        }
        let mut both_sides = 0.0;
        self.for_each_piece(|piece| piece.facets(|facet| both_sides += S::facet_area(facet).dot(direction).abs()));
        both_sides * if self.properties().volume() > 0.0 { 0.5 } else { 1.0 }
    }

    /// How to draw it. The provided method builds a figure from the facets on every call, so keep the result.
    fn figure(&self) -> Figure<S> {
        let mut vertices = Vec::new();
        let corners = if S::DIMENSIONS == 2 { 1 } else { 3 };
        self.for_each_piece(|piece| piece.facets(|facet| vertices.extend_from_slice(&facet[..corners])));
        if S::DIMENSIONS == 2 {
            return Figure::Polygon(vertices.into());
        }
        let triangles = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        Figure::Mesh { vertices: vertices.into(), triangles }
    }

    /// The address of the data that its clones share, if they share any.
    fn shared_id(&self) -> Option<usize> {
        None
    }

    /// Starts to fetch the vertices of a convex shape that keeps them elsewhere.
    #[inline]
    fn prefetch(&self) {}

    /// Whether it is a circle or a sphere.
    #[inline]
    fn is_ball(&self) -> bool {
        false
    }

    /// The radius that it rolls on, for rolling resistance, or zero if it is not round.
    #[inline]
    fn rolling_radius(&self) -> f32 {
        0.0
    }

    /// Whether its core is curved, as a cylinder's is. Its contact points then move as it rolls, and cannot be
    /// recycled.
    #[inline]
    fn has_curved_core(&self) -> bool {
        false
    }

    /// Its motion without the spin about any axis of symmetry, which leaves its surface where it is.
    #[inline]
    fn without_axial_spin(&self, sweep: Sweep<S>) -> Sweep<S> {
        sweep
    }
}
