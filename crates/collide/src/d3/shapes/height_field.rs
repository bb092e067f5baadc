//! Height fields: meshes on a grid, whose triangles are worked out when they are needed.

use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use tumult_core::{ArrayMapExt, Key, Result};
use tumult_math::glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use tumult_math::{Aabb3, D3, Figure, Pose3, check};

use crate::bvh::BoxDistance;
use crate::d3::piece::Piece3;
use crate::d3::triangle::{Surface, Triangle, all_around};
use crate::mass::ShapeProperties;
use crate::shape::{
    DataOf, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, corner_extent, falls_away, input,
};

constructors! {
    D3;

    /// A grid of `heights` (along Y), `columns` to a row, that covers `extent` in X and Z and is centred on its origin.
    ///
    /// Columns run along +X and rows along +Z. It behaves as a [`mesh`](Self::mesh) does, in far less memory.
    #[doc(alias = "heightfield", alias = "HeightFieldShape", alias = "terrain")]
    fn height_field(heights: impl IntoIterator<Item = f32>, columns: usize, extent: Vec2) {
        let width = input::size("height field width", extent.x)?;
        let extent = Vec2::new(width, input::size("height field depth", extent.y)?);
        Ok(Arc::new(HeightField::new(input::points("height", heights)?, columns, extent)?))
    }
}

const MAX_HEIGHTS: usize = 1 << 26;

/// Heights on a grid. Each cell is cut from its corner at (+X, −Z) to that at (−X, +Z).
#[derive(Debug)]
pub struct HeightField {
    heights: Vec<f32>,
    columns: u32,
    rows: u32,
    cell: Vec2,
    bounds: Aabb3,
    figure: OnceLock<Figure<D3>>,
}

impl HeightField {
    fn new(heights: Vec<f32>, columns: usize, extent: Vec2) -> Result<Self> {
        check::within("number of heights", heights.len(), 4..=MAX_HEIGHTS)?;
        check::within("number of height field columns", columns, 2..=heights.len() / 2)?;
        if !heights.len().is_multiple_of(columns) {
            let reason = format!("{} heights do not fill rows of {columns}", heights.len());
            return Err(check::invalid("height field", reason));
        }
        let (columns, rows) = (columns as u32, (heights.len() / columns) as u32);
        let (low, high) = heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
        let half = 0.5 * extent;
        let bounds = Aabb3::new(vec3(-half.x, low, -half.y), vec3(half.x, high, half.y));
        let cell = extent / Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        input::size("height field cell", cell.min_element())?;
        Ok(Self { heights, columns, rows, cell, bounds, figure: OnceLock::new() })
    }

    #[inline]
    fn vertex(&self, index: u32) -> Vec3 {
        let place = self.bounds.min().xz()
            + self.cell * Vec2::new((index % self.columns) as f32, (index / self.columns) as f32);
        vec3(place.x, self.heights[index as usize], place.y)
    }

    #[inline]
    fn indices(&self, triangle: usize) -> [u32; 3] {
        let cell = (triangle / 2) as u32;
        let first = cell + cell / (self.columns - 1);
        let below = first + self.columns;
        if triangle.is_multiple_of(2) { [first, below, first + 1] } else { [first + 1, below, below + 1] }
    }

    /// The vertices that share an edge with `vertex`.
    fn ring(&self, vertex: u32) -> ArrayVec<u32, 6> {
        let (column, row) = (vertex % self.columns, vertex / self.columns);
        let neighbour = |(across, down): (i32, i32)| {
            let column = column.checked_add_signed(across).filter(|&column| column < self.columns)?;
            Some(row.checked_add_signed(down).filter(|&row| row < self.rows)? * self.columns + column)
        };
        [(0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1)].into_iter().filter_map(neighbour).collect()
    }

    fn triangles_in(&self, bounds: &Aabb3, mut visit: impl FnMut(usize)) {
        if !self.bounds.overlaps(bounds) {
            return;
        }
        // A little wider, so that a box that ends on a grid line finds the cells on both sides.
        let cell_at = |point: Vec3, slack: f32| {
            let at = (point - self.bounds.min()).xz() / self.cell + slack;
            ((at.x as u32).min(self.columns - 2), (at.y as u32).min(self.rows - 2))
        };
        let (first, last) = (cell_at(bounds.min(), -0.01), cell_at(bounds.max(), 0.01));
        for row in first.1..=last.1 {
            let start = 2 * (row * (self.columns - 1)) as usize;
            for triangle in start + 2 * first.0 as usize..start + 2 * last.0 as usize + 2 {
                let [a, b, c] = self.indices(triangle).each(|index| self.heights[index as usize]);
                if a.min(b).min(c) <= bounds.max().y && a.max(b).max(c) >= bounds.min().y {
                    visit(triangle);
                }
            }
        }
    }

    /// Visits the triangles whose cells cost no more than a limit, by halving the grid. Returns the last limit.
    fn search_cells(&self, limit: f32, from: &impl BoxDistance<D3>, visit: &mut impl FnMut(usize, f32) -> f32) -> f32 {
        let cost_of = |[first, end]: [UVec2; 2]| {
            let [low, high] = [first, end].each(|corner| self.bounds.min().xz() + self.cell * corner.as_vec2());
            let slack = 1e-3 * self.cell.min_element();
            from.distance_to(
                &Aabb3::new(vec3(low.x, self.bounds.min().y, low.y), vec3(high.x, self.bounds.max().y, high.y))
                    .grown(slack),
            )
        };
        let whole = [UVec2::ZERO, UVec2::new(self.columns - 1, self.rows - 1)];
        let (mut stack, mut limit) = (ArrayVec::<_, 64>::from_iter([(whole, cost_of(whole))]), limit.min(f32::MAX));
        while let Some(([first, end], price)) = stack.pop() {
            if price > limit {
                continue;
            }
            if end - first == UVec2::ONE {
                let triangle = 2 * (first.y * (self.columns - 1) + first.x) as usize;
                limit = visit(triangle, limit);
                limit = visit(triangle + 1, limit);
                continue;
            }
            let (axis, mut halves) = ((end - first).max_position(), [[first, end]; 2]);
            let middle = first[axis].midpoint(end[axis]);
            (halves[0][1][axis], halves[1][0][axis]) = (middle, middle);
            let [a, b] = halves.each(|half| (half, cost_of(half)));
            stack.extend(if a.1 < b.1 { [b, a] } else { [a, b] });
        }
        limit
    }
}

impl ShapeData<D3> for Arc<HeightField> {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        let (columns, extent) = (self.columns as usize, self.bounds.size().xz().into());
        ShapeDesc::HeightField { heights: &self.heights, columns, extent }
    }

    fn properties(&self) -> ShapeProperties<D3> {
        ShapeProperties::hollow(self.bounds.center())
    }

    #[inline(always)]
    fn piece(&self, index: PieceIndex) -> Piece3<'_> {
        debug_assert!(index.index() < self.piece_count(), "no such triangle");
        let indices = self.indices(index.index());
        Piece3::Triangle(Triangle { corners: indices.each(|index| self.vertex(index)), indices, surface: &**self })
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (corner_extent(&self.bounds, point), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let (columns, rows) = (self.columns as usize, self.rows as usize);
        let mirrored = |index: usize, count: usize, scale: f32| if scale < 0.0 { count - 1 - index } else { index };
        let height = |index: usize| {
            let row = mirrored(index / columns, rows, scale.z);
            self.heights[row * columns + mirrored(index % columns, columns, scale.x)] * scale.y
        };
        Shape::height_field((0..self.heights.len()).map(height), columns, (self.bounds.size() * scale.abs()).xz())
            .into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Surface
    }

    fn piece_count(&self) -> usize {
        2 * (self.columns as usize - 1) * (self.rows as usize - 1)
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb3, mut visit: impl FnMut(PieceIndex)) {
        self.triangles_in(bounds, |index| visit(PieceIndex::new(index)));
    }

    #[inline]
    fn search(&self, limit: f32, from: &impl BoxDistance<D3>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        self.search_cells(limit, from, &mut |index, limit| visit(PieceIndex::new(index), limit));
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        self.bounds.transformed(pose)
    }

    fn figure(&self) -> Figure<D3> {
        let build = || Figure::Mesh {
            vertices: (0..self.heights.len() as u32).map(|index| self.vertex(index)).collect(),
            triangles: (0..self.piece_count()).map(|index| self.indices(index)).collect(),
        };
        self.figure.get_or_init(build).clone()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

impl Surface for HeightField {
    fn falls_away_at(&self, vertex: u32, edge_to: Option<u32>, position: Vec3, normal: Vec3) -> bool {
        let other_ring = edge_to.map(|end| self.ring(end));
        all_around(&self.ring(vertex), other_ring.as_deref(), |index| falls_away(normal, self.vertex(index) - position))
    }
}
