//! A grid, and the edits of its cells.

use std::sync::{Arc, OnceLock};

use tumult_core::{Key, Result};
use tumult_math::glam::{IVec3, UVec3};
use tumult_math::{Aabb, Figure, Vector, check};

use super::loose::loose_parts;
use super::moments::Moments;
use super::tree::{CellRange, CellTree};
use crate::geometry::{DataOf, Geometry, ShapeData};
use crate::mass::{MassData, ShapeProperties};
use crate::shape::{CellKind, CellRun, PieceIndex, Shape, ShapeDesc, input};

const MAX_COORDINATE: i32 = 1 << 20;
const MAX_CELLS: i64 = 1 << 27;

/// The kinds of cell, from 1, each with its shape about the middle of a cell.
#[derive(Debug)]
pub(super) struct Palette<S: Geometry> {
    pub(super) kinds: Vec<CellKind<S>>,
    pub(super) shapes: Vec<DataOf<S>>,
    /// A full cell.
    pub(super) full: DataOf<S>,
    has_one_way: bool,
    /// Whether every kind is full, and solid from all sides.
    pub(super) is_plain: bool,
}

/// Cell c covers c·size to (c + 1)·size.
#[derive(Clone, Debug)]
pub struct Grid<S: Geometry> {
    pub(super) size: S::Vector,
    pub(super) palette: Arc<Palette<S>>,
    pub(super) cells: CellTree<S>,
    /// For each kind.
    moments: Vec<Moments>,
    pub(super) properties: ShapeProperties<S>,
    pub(super) figure: OnceLock<Figure<S>>,
}

impl<S: Geometry> Grid<S> {
    /// How many bits of a piece's index hold each coordinate of its cell. The cells may span no more than that.
    const BITS: UVec3 = if S::DIMENSIONS == 2 { UVec3::new(16, 16, 0) } else { UVec3::new(11, 10, 11) };
    const SHIFTS: UVec3 = UVec3::new(0, Self::BITS.x, (Self::BITS.x + Self::BITS.y) % 32);

    /// A grid with no cells yet.
    pub(crate) fn new(size: S::Vector, kinds: impl IntoIterator<Item = CellKind<S>>) -> Result<Self> {
        size.components().iter().try_for_each(|&side| input::size("cell size", side).map(drop))?;
        let (kinds, full) = (Vec::from_iter(kinds.into_iter().take(256)), S::cuboid_data(size * 0.5));
        check::within("number of kinds in a palette", kinds.len(), 1..=u8::MAX.into())?;
        let shape_of = |kind: &CellKind<S>| {
            kind.get_material().map_or(Ok(()), |material| material.check())?;
            kind.get_one_way().map(|side| check::direction("one-way side", side)).transpose()?;
            let Some(points) = kind.get_points() else { return Ok(full.clone()) };
            if points.is_empty() {
                return Err(check::invalid("kind of cell", "it has no points, or is the half behind a normal of zero"));
            }
            let coordinates = points.iter().flat_map(Vector::components);
            coordinates.into_iter().try_for_each(|&at| check::within("point in a cell", at, 0.0..=1.0).map(drop))?;
            let points: Vec<_> = points.iter().map(|&point| (point - S::Vector::splat(0.5)) * size).collect();
            Shape::<S>::from_desc(ShapeDesc::ConvexHull(&points)).into_data()
        };
        let shapes = kinds.iter().map(shape_of).collect::<Result<_>>()?;
        let has_one_way = kinds.iter().any(|kind| kind.get_one_way().is_some());
        let is_plain = !has_one_way && kinds.iter().all(|kind| kind.get_points().is_none());
        Ok(Self::of_palette(size, Arc::new(Palette { kinds, shapes, full, has_one_way, is_plain })))
    }

    fn of_palette(size: S::Vector, palette: Arc<Palette<S>>) -> Self {
        let moments = vec![Moments::default(); palette.kinds.len()];
        let (cells, properties, figure) = Default::default();
        Self { size, palette, cells, moments, properties, figure }
    }

    /// The kind of a cell.
    pub fn get(&self, cell: S::Cell) -> u8 {
        let cell = S::lift_cell(cell);
        if CellRange::of(cell).intersection(self.cells.range()).is_empty() { 0 } else { self.cells.get(cell) }
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: S::Vector) -> S::Cell {
        S::flatten_cell(self.range_of(&Aabb::new(point, point)).min)
    }

    /// The cell of a piece, and its kind and that kind's entry in the palette, unless it has been emptied since.
    #[inline]
    pub fn cell_of(&self, piece: PieceIndex) -> (S::Cell, u8, Option<&CellKind<S>>) {
        let (cell, kinds) = (self.decode(piece), &self.palette.kinds);
        let kind = self.cells.get(cell);
        (S::flatten_cell(cell), kind, kinds.get(usize::from(kind).wrapping_sub(1)))
    }

    /// Whether some kind of cell is one-way.
    pub fn has_one_way(&self) -> bool {
        self.palette.has_one_way
    }

    /// The side from which alone a piece is solid, if it is one-way.
    #[inline]
    pub(crate) fn one_way(&self, piece: PieceIndex) -> Option<S::Vector> {
        let kind = self.palette.has_one_way.then(|| self.cell_of(piece).2)??;
        kind.get_one_way()?.direction().map(|(side, _)| side)
    }

    pub(super) fn cell_count(&self) -> usize {
        self.moments.iter().map(|moments| moments.count as usize).sum()
    }

    /// A piece's index is the low bits of its cell's coordinates, which no edit of another cell changes.
    #[inline]
    pub(super) fn encode(cell: IVec3) -> PieceIndex {
        PieceIndex::new(((cell.as_uvec3() & ((UVec3::ONE << Self::BITS) - 1)) << Self::SHIFTS).element_sum() as usize)
    }

    #[inline]
    pub(super) fn decode(&self, piece: PieceIndex) -> IVec3 {
        let min = Some(self.cells.range()).filter(|range| !range.is_empty()).map_or(IVec3::ZERO, |range| range.min);
        let low_bits = UVec3::splat(piece.index() as u32) >> Self::SHIFTS;
        min + (low_bits.wrapping_sub(min.as_uvec3()) & ((UVec3::ONE << Self::BITS) - 1)).as_ivec3()
    }

    #[cfg(feature = "dim3")]
    #[inline]
    pub(crate) fn bounds_of_piece(&self, piece: PieceIndex) -> Aabb<S> {
        self.bounds_of(CellRange::of(self.decode(piece)))
    }

    #[inline]
    pub(super) fn bounds_of(&self, range: CellRange) -> Aabb<S> {
        Aabb::new(S::flatten(range.min.as_vec3()) * self.size, S::flatten((range.max + 1).as_vec3()) * self.size)
    }

    /// The cells that hold the corners of `bounds`, and those between.
    #[inline]
    pub(super) fn range_of(&self, bounds: &Aabb<S>) -> CellRange {
        let cell_at = |mut point: S::Vector| {
            point.components_mut().iter_mut().zip(self.size.components()).for_each(|(at, side)| *at /= side);
            let cell = S::lift(point).as_ivec3();
            cell.saturating_sub(IVec3::from(cell.as_vec3().cmpgt(S::lift(point))))
        };
        CellRange { min: cell_at(bounds.min()), max: cell_at(bounds.max()) }
    }

    /// Gives kinds to runs of cells, and returns the bounds of those that changed, if any did. An error changes nothing.
    pub fn set_runs(&mut self, runs: &[CellRun<S>]) -> Result<Option<Aabb<S>>> {
        let range_of = |run: &CellRun<S>| {
            let min = S::lift_cell(run.first);
            CellRange { min, max: min.with_x(min.x.saturating_add_unsigned(run.length).saturating_sub(1)) }
        };
        self.set_ranges(runs.iter().map(|run| (range_of(run), run.kind)))
    }

    /// The same for the cells from one corner to another.
    pub fn fill(&mut self, [a, b]: [S::Cell; 2], kind: u8) -> Result<Option<Aabb<S>>> {
        let range = CellRange::of(S::lift_cell(a)).union(CellRange::of(S::lift_cell(b)));
        self.set_ranges([(range, kind)].into_iter())
    }

    fn set_ranges(&mut self, ranges: impl Iterator<Item = (CellRange, u8)> + Clone) -> Result<Option<Aabb<S>>> {
        self.check_room(ranges.clone().filter(|(range, kind)| *kind != 0 && !range.is_empty()))?;
        let (mut changed, mut emptied) = (CellRange::EMPTY, Vec::new());
        for (range, kind) in ranges {
            if kind != 0 {
                range.for_each(|cell| self.set(cell, kind, &mut changed));
            } else if range.min == range.max && range.min.chebyshev_distance(IVec3::ZERO) <= MAX_COORDINATE as u32 {
                self.set(range.min, 0, &mut changed);
            } else {
                // Only the cells that are there are visited, however vast the range.
                self.cells.refit();
                self.cells.for_each_in(range, &mut |cell, _| emptied.push(cell));
                emptied.drain(..).for_each(|cell| self.set(cell, 0, &mut changed));
            }
        }
        self.finish_edit();
        Ok((!changed.is_empty()).then(|| self.bounds_of(changed)))
    }

    fn check_room(&self, filled: impl Iterator<Item = (CellRange, u8)>) -> Result<()> {
        let (mut all, mut count) = (self.cells.range(), 0);
        for (range, kind) in filled {
            check::within("kind of cell", usize::from(kind), 0..=self.palette.kinds.len())?;
            let mut coordinates = [range.min, range.max].into_iter().flat_map(|corner| corner.to_array());
            coordinates
                .try_for_each(|at| check::within("cell coordinate", at, -MAX_COORDINATE..=MAX_COORDINATE).map(drop))?;
            all = all.union(range);
            let (span, most) = ((all.max - all.min + 1).as_uvec3(), UVec3::ONE << Self::BITS);
            if span.cmpgt(most).any() {
                let [span, most] = [span, most].map(|cells| S::flatten_cell(cells.as_ivec3()));
                return Err(check::invalid(
                    "grid",
                    format_args!("its cells would span {span}, and the most is {most}"),
                ));
            }
            count += (range.max - range.min + 1).as_i64vec3().element_product();
            check::within("number of cells that are filled at once", count, 0..=MAX_CELLS)?;
        }
        Ok(())
    }

    #[inline]
    fn set(&mut self, cell: IVec3, kind: u8, changed: &mut CellRange) {
        let old = self.cells.set(cell, kind);
        if old != kind {
            *changed = changed.union(CellRange::of(cell));
            for (kind, sign) in [(old, -1), (kind, 1)].into_iter().filter(|change| change.0 != 0) {
                self.moments[usize::from(kind) - 1].add(cell, sign);
            }
        }
    }

    fn finish_edit(&mut self) {
        self.cells.refit();
        let inner_radius =
            self.palette.shapes.iter().map(|shape| shape.properties().inner_radius).fold(f32::MAX, f32::min);
        self.properties = ShapeProperties { mass_data: self.weighed(|_| 1.0), inner_radius };
        self.figure.take();
    }

    /// Its mass, with each kind at its own density.
    pub(crate) fn weighed(&self, density: impl Fn(&CellKind<S>) -> f32) -> MassData<S> {
        let kinds =
            self.moments.iter().zip(&self.palette.kinds).zip(&self.palette.shapes).filter(|kind| kind.0.0.count > 0);
        let masses = kinds.map(|((moments, kind), shape)| {
            moments.mass_data(self.size, shape.properties().mass_data).scaled(density(kind))
        });
        masses.fold(MassData::default(), MassData::combined)
    }

    /// Takes out the parts that have a cell between two corners and do not hang together with the largest of those. Returns each as a
    /// grid, and the bounds of them all.
    pub fn take_loose_parts(&mut self, [a, b]: [S::Cell; 2]) -> (Vec<Self>, Option<Aabb<S>>) {
        let seeds = CellRange::of(S::lift_cell(a)).union(CellRange::of(S::lift_cell(b)));
        let (parts, mut changed) = (loose_parts(&self.cells, seeds), CellRange::EMPTY);
        let take = |cells: Vec<IVec3>| {
            let mut part = Self::of_palette(self.size, self.palette.clone());
            for cell in cells {
                part.set(cell, self.cells.get(cell), &mut changed);
                self.set(cell, 0, &mut changed);
            }
            part.finish_edit();
            part
        };
        let parts = parts.into_iter().map(take).collect();
        self.finish_edit();
        (parts, (!changed.is_empty()).then(|| self.bounds_of(changed)))
    }
}
