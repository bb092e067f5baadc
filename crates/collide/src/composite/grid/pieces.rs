//! A grid as a shape.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::{IVec3, Vec3};
use tumult_math::{Aabb, Figure, Pose, Vector};

use super::edit::Grid;
use super::tree::CellRange;
use crate::bvh::BoxDistance;
use crate::geometry::{DataOf, Geometry, Neighbours, Piece, PlacedPiece, ShapeData, figure_of};
use crate::mass::ShapeProperties;
use crate::shape::{CellRun, LEVEL, PieceIndex, Shape, ShapeClass, ShapeDesc, corner_extent};

impl<S: Geometry> Grid<S> {
    /// A cell that has been emptied, and that an old contact still names, counts as full.
    #[inline]
    fn placed(&self, cell: IVec3, kind: u8) -> PlacedPiece<'_, S> {
        let shape = self.palette.shapes.get(usize::from(kind).wrapping_sub(1)).unwrap_or(&self.palette.full);
        let pose = Pose::at(S::flatten(cell.as_vec3() + 0.5) * self.size);
        PlacedPiece { shape, pose, whole: Some((self, Self::encode(cell))) }
    }

    fn own_bounds(&self) -> Aabb<S> {
        let range = self.cells.range();
        if range.is_empty() { Aabb::new(S::Vector::ZERO, S::Vector::ZERO) } else { self.bounds_of(range) }
    }

    /// Its cells, row by row.
    fn runs(&self) -> Vec<CellRun<S>> {
        let mut runs: Vec<(IVec3, u32, u8)> = Vec::new();
        let follows =
            |run: &(IVec3, u32, u8), cell: IVec3, kind: u8| run.0 + IVec3::X * run.1 as i32 == cell && run.2 == kind;
        self.cells.for_each_in(self.cells.range(), &mut |cell, kind| match runs.last_mut() {
            Some(run) if follows(run, cell, kind) => run.1 += 1,
            _ => runs.push((cell, 1, kind)),
        });
        runs.sort_unstable_by_key(|(first, ..)| [first.z, first.y, first.x]);
        runs.dedup_by(|next, run| follows(run, next.0, next.2).then(|| run.1 += next.1).is_some());
        runs.into_iter().map(|(first, length, kind)| CellRun { first: S::flatten_cell(first), length, kind }).collect()
    }

    /// Whether a triangle of a voxel lies against a full one, where it cannot be seen.
    fn hides(&self, cell: IVec3, triangle: &[S::Vector]) -> bool {
        let normal = S::lift(S::facet_area(triangle)).normalize_or_zero();
        let (step, bounds) = (normal.round().as_ivec3(), self.bounds_of(CellRange::of(cell)));
        let depth = normal.dot(S::lift(triangle[0] - bounds.center())) / normal.abs().dot(S::lift(bounds.size()));
        let neighbour = self.palette.kinds.get(usize::from(self.cells.get(cell + step)).wrapping_sub(1));
        normal.abs().max_element() > 0.999 && depth > 0.499 && neighbour.is_some_and(|kind| kind.get_points().is_none())
    }
}

impl<S: Geometry> Neighbours<S> for Grid<S> {
    /// Among full cells, any that shares the feature and lies ahead covers it.
    #[inline]
    fn covers(&self, own: PieceIndex, normal: S::Vector) -> Option<bool> {
        self.palette.is_plain.then(|| {
            let (cell, normal) = (self.decode(own), S::lift(normal));
            let step = IVec3::from(normal.cmpgt(Vec3::splat(LEVEL))) - IVec3::from(normal.cmplt(Vec3::splat(-LEVEL)));
            let axes = step.cmpne(IVec3::ZERO).bitmask() as i32;
            let offset = |some: i32| step * (IVec3::new(some, some >> 1, some >> 2) & 1);
            (1..=axes).any(|some| some & !axes == 0 && self.cells.get(cell + offset(some)) != 0)
        })
    }

    /// A one-way cell lets things by, so it covers only its like, and not the one that it stands on.
    #[inline]
    fn any_in(&self, own: PieceIndex, bounds: &Aabb<S>, test: &dyn Fn(&PlacedPiece<S>) -> bool) -> bool {
        let mut found = false;
        self.cells.for_each_in(self.range_of(bounds), &mut |cell, kind| {
            let side = self.palette.kinds[usize::from(kind) - 1].get_one_way();
            let covers = || {
                side.is_none_or(|side| {
                    let way = (cell - self.decode(own)).as_vec3().normalize_or_zero();
                    self.cell_of(own).2.is_some_and(|own| own.get_one_way() == Some(side))
                        && way.dot(S::lift(side)) < 0.9 * side.length()
                })
            };
            found = found || (Self::encode(cell) != own && covers() && test(&self.placed(cell, kind)));
        });
        found
    }
}

impl<S: Geometry> ShapeData<S> for Arc<Grid<S>> {
    fn desc(&self) -> ShapeDesc<'_, S> {
        ShapeDesc::Grid { cell_size: self.size, palette: &self.palette.kinds, runs: self.runs() }
    }

    fn properties(&self) -> ShapeProperties<S> {
        self.properties
    }

    #[inline]
    fn piece(&self, index: PieceIndex) -> Piece<'_, S> {
        let cell = self.decode(index);
        Piece::Placed(self.placed(cell, self.cells.get(cell)))
    }

    fn extent_from(&self, point: S::Vector) -> (f32, f32) {
        (corner_extent(&self.own_bounds(), point), 0.0)
    }

    fn scaled(&self, scale: S::Vector) -> Result<DataOf<S>> {
        let signs = Vec3::ONE.copysign(S::lift(scale));
        let palette: Vec<_> = self.palette.kinds.iter().map(|kind| kind.mirrored(S::flatten(signs))).collect();
        let mirrored = |run: CellRun<S>| {
            let (first, lengths) = (S::lift_cell(run.first), IVec3::ONE.with_x(run.length as i32));
            CellRun { first: S::flatten_cell(IVec3::select(signs.cmplt(Vec3::ZERO), -first - lengths, first)), ..run }
        };
        let (cell_size, runs) = (self.size * scale.upper(-scale), self.runs().into_iter().map(mirrored).collect());
        Shape::from_desc(ShapeDesc::Grid { cell_size, palette: &palette, runs }).into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Compound
    }

    fn piece_count(&self) -> usize {
        self.cell_count()
    }

    fn has_piece(&self, _: PieceIndex) -> bool {
        true
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb<S>, mut visit: impl FnMut(PieceIndex)) {
        // A little wider, so that a box that ends on a grid line finds the cells on both sides.
        let slack = self.size * 1e-3;
        let range = self.range_of(&Aabb::new(bounds.min() - slack, bounds.max() + slack));
        self.cells.for_each_in(range, &mut |cell, _| visit(Grid::<S>::encode(cell)));
    }

    fn search(&self, limit: f32, from: &impl BoxDistance<S>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        let distance = |range| from.distance_to(&self.bounds_of(range));
        self.cells.search(limit, &distance, &mut |cell, limit| visit(Grid::<S>::encode(cell), limit));
    }

    fn for_each_piece<'a>(&'a self, mut visit: impl FnMut(Piece<'a, S>)) {
        self.cells.for_each_in(self.cells.range(), &mut |cell, kind| visit(Piece::Placed(self.placed(cell, kind))));
    }

    #[inline]
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        self.own_bounds().transformed(pose)
    }

    fn figure(&self) -> Figure<S> {
        let triangles = |visit: &mut dyn FnMut(&[S::Vector])| {
            self.cells.for_each_in(self.cells.range(), &mut |cell, kind| {
                Piece::Placed(self.placed(cell, kind)).fill(|triangle| {
                    if S::DIMENSIONS == 2 || !self.hides(cell, triangle) {
                        visit(triangle);
                    }
                })
            })
        };
        self.figure.get_or_init(|| figure_of(triangles)).clone()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}
