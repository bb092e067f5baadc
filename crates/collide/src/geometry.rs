//! The traits through which code that is shared by 2D and 3D, and by all kinds of shape, sees geometry.

use std::any::Any;
use std::fmt::Debug;

use tumult_core::{Key, Result};
use tumult_math::glam::Vec3Swizzles;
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
    /// A convex shape, a triangle or a segment, in its own coordinates.
    type Convex<'a>: ConvexPiece<Self>;

    /// A circle or sphere, unchecked. A radius of zero makes a point.
    fn ball_data(radius: f32) -> Self::ShapeData;
    /// A rectangle or box of half size `half`, unchecked.
    fn cuboid_data(half: Self::Vector) -> Self::ShapeData;
    /// All within `radius` of a convex `core` that has no radius of its own.
    fn rounded_data(core: Self::ShapeData, radius: f32) -> Result<Self::ShapeData>;
    /// The shape whose kind is the type of `kind`, which must be one of this space's.
    fn data_from_any(kind: impl Any) -> Self::ShapeData;
    /// The shape that `desc` describes, if this space has such shapes.
    fn data_from_desc(desc: ShapeDesc<'_, Self>) -> Option<Result<Self::ShapeData>>;
    /// The outward normal of an edge (2D) or a triangle (3D), times its length or area.
    fn facet_area(corners: &[Self::Vector]) -> Self::Vector;
    /// The contact manifold of two convex shapes, where `pose` is that of `b` as seen from `a`.
    fn collide_convex(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose<Self>,
        settings: &CollideSettings<Self>,
    ) -> ContactManifold<Self>;
    /// Gives `manifold` the points of `b` that are over the face of `a` which has its normal, if the lowest is in contact.
    fn clip_to_face(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose<Self>,
        settings: &CollideSettings<Self>,
        manifold: &mut ContactManifold<Self>,
    );
    /// The axis from the core of `a` to that of `b`, and their closest points, or their deepest. All is in the first's coordinates.
    fn witness(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose<Self>,
        settings: &CollideSettings<Self>,
    ) -> [Self::Vector; 3];

    /// The narrow phase: the contact manifold of two pieces, where `pose` is that of `b` as seen from `a`.
    #[inline]
    fn collide(
        a: &Piece<Self>,
        b: &Piece<Self>,
        pose: &Pose<Self>,
        settings: &CollideSettings<Self>,
    ) -> ContactManifold<Self> {
        match (a, b) {
            (Piece::Convex(a), Piece::Convex(b)) => Self::collide_convex(a, b, pose, settings),
            _ => a.collide_placed(b, pose, settings),
        }
    }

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

/// One convex piece of a shape, in that shape's coordinates. `narrow_phase/placed.rs` has its methods.
#[derive(Clone, Copy)]
pub enum Piece<'a, S: Geometry> {
    /// A whole convex shape, a triangle or a segment.
    Convex(S::Convex<'a>),
    /// A piece of a compound, or a cell of a grid.
    Placed(PlacedPiece<'a, S>),
    /// All that is under the plane Y = 0.
    HalfSpace,
}

/// A convex shape at a pose.
pub struct PlacedPiece<'a, S: Geometry> {
    /// The shape.
    pub shape: &'a S::ShapeData,
    /// Its pose.
    pub pose: Pose<S>,
    /// The solid that it is a piece of, and which one it is.
    pub(crate) whole: Option<(&'a dyn Neighbours<S>, PieceIndex)>,
}

impl<S: Geometry> Clone for PlacedPiece<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Geometry> Copy for PlacedPiece<'_, S> {}

/// A solid whose pieces know their neighbours, by which ghost collisions are told from true ones.
pub(crate) trait Neighbours<S: Geometry>: Sync {
    /// Whether a piece that may overlap `bounds`, other than its `own`, passes `test`.
    fn any_in(&self, own: PieceIndex, bounds: &Aabb<S>, test: &dyn Fn(&PlacedPiece<S>) -> bool) -> bool;

    /// Whether the top feature of a piece along `normal` is inside the solid, if there is a quick way to tell.
    fn covers(&self, _own: PieceIndex, _normal: S::Vector) -> Option<bool> {
        None
    }
}

/// The figure of the triangles that `triangles` visits.
pub(crate) fn figure_of<S: Geometry>(triangles: impl FnOnce(&mut dyn FnMut(&[S::Vector]))) -> Figure<S> {
    let mut vertices = Vec::new();
    triangles(&mut |corners| vertices.extend_from_slice(corners));
    let triangles = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Figure::Mesh { vertices: vertices.into(), triangles }
}

/// A piece of the solid that [stands in](ShapeData::stand_in) for a surface.
#[cold]
#[inline(never)]
pub(crate) fn stand_in_piece<S: Geometry>(surface: &impl ShapeData<S>, index: PieceIndex) -> Piece<'_, S> {
    let Some(solid) = surface.stand_in() else { unreachable!("a surface has a stand-in") };
    solid.piece(PieceIndex::new(index.index() - surface.piece_count()))
}

/// A checked shape. Each kind of shape implements it in its own file, and [`DataOf`] forwards to the kinds.
///
/// The provided methods suit any shape of one convex piece. A kind overrides them where it has a closed form. A shape
/// of many pieces must override `class`, `piece_count`, `pieces_in`, `search` and `bounds`.
pub trait ShapeData<S: Geometry>: Clone + Debug + Send + Sync + 'static {
    /// The description that makes the same shape again, bit for bit.
    fn desc(&self) -> ShapeDesc<'_, S>;
    /// Its volume, centroid, inertia and inner radius.
    fn properties(&self) -> ShapeProperties<S>;
    /// One convex piece.
    fn piece(&self, index: PieceIndex) -> Piece<'_, S>;
    /// An upper bound on the distance from `point` to any point of its core, and the radius around that core.
    fn extent_from(&self, point: S::Vector) -> (f32, f32);
    /// The shape with its coordinates multiplied by `scale`, which may be negative. It may be of another kind.
    fn scaled(&self, scale: S::Vector) -> Result<DataOf<S>>;

    /// The shape whose data it shares, and its scale against that, if it was made by [`scaled`](Self::scaled) and shares any.
    fn unscaled(&self) -> Option<(&DataOf<S>, S::Vector)> {
        None
    }

    /// Its kind, for the few callers that need one kind's own methods.
    #[inline]
    fn as_any(&self) -> &dyn Any {
        self
    }

    /// The same, to edit.
    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    /// How it is put together.
    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Convex
    }

    /// How many pieces it has.
    fn piece_count(&self) -> usize {
        1
    }

    /// Whether [`piece`](Self::piece) may be given this index.
    fn has_piece(&self, index: PieceIndex) -> bool {
        let past = index.index().checked_sub(self.piece_count());
        past.is_none_or(|past| self.stand_in().is_some_and(|solid| past < solid.piece_count()))
    }

    /// For a surface, convex pieces that are close to it, and with which it meets other surfaces. Their indices follow its own.
    ///
    /// The first call works them out.
    fn stand_in(&self) -> Option<&DataOf<S>> {
        None
    }

    /// Its inner radius, or about that of its stand-in.
    fn thickness(&self) -> f32 {
        self.properties().inner_radius
    }

    /// Whether it is a closed surface with `point` inside.
    fn encloses(&self, _point: S::Vector) -> bool {
        false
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
    fn for_each_piece<'a>(&'a self, mut visit: impl FnMut(Piece<'a, S>)) {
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
        let (mut both_sides, shadow) = (0.0, |facet: &[S::Vector]| S::facet_area(facet).dot(direction).abs());
        if self.class() == ShapeClass::Compound
            && let Figure::Mesh { vertices, triangles } = self.figure()
        {
            // Its figure has fewer inner faces than its pieces, and its box bounds what is still counted twice.
            let both_sides: f32 =
                triangles.iter().map(|triangle| shadow(&triangle.map(|index| vertices[index as usize]))).sum();
            let size = S::lift(self.bounds(&Pose::IDENTITY).size());
            return (0.5 * both_sides).min((size.yzx() * size.zxy()).dot(S::lift(direction).abs()));
        }
        self.for_each_piece(|piece| piece.facets(|facet| both_sides += shadow(facet)));
        both_sides * if self.properties().volume() > 0.0 { 0.5 } else { 1.0 }
    }

    /// How to draw it.
    fn figure(&self) -> Figure<S>;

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
