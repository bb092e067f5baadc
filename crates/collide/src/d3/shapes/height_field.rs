//! Height fields: meshes on a grid, whose triangles are worked out when they are needed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use tumult_core::{ArrayMapExt, Key, Result};
use tumult_math::glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use tumult_math::{Aabb3, D3, Figure, Pose3, check};

use crate::bvh::BoxDistance;
use crate::composite::compound::{Compound, Source};
use crate::d3::decomposition::{Solid, decompose};
use crate::d3::piece::Piece3;
use crate::d3::triangle::{Surface, Triangle, falls_away_around};
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::{
    DataOf, OPEN_THICKNESS, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, corner_extent, input,
    stand_in_piece,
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

impl Shape<D3> {
    /// This height field without the cells after these columns and rows.
    #[must_use]
    pub fn with_holes(self, cells: impl IntoIterator<Item = [usize; 2]>) -> Self {
        Self::build(|| {
            let mut shape = self.into_data()?;
            let field = shape.as_any_mut().downcast_mut::<Arc<HeightField>>();
            let field = field.ok_or_else(|| check::invalid("shape", "only a height field can be given holes"))?;
            cells.into_iter().try_for_each(|cell| Arc::make_mut(field).set_hole(cell, true).map(drop))?;
            Ok(shape)
        })
    }
}

fn full_rows(count: usize, columns: usize) -> Result<usize> {
    let invalid = || check::invalid("height field", format_args!("{count} heights do not fill rows of {columns}"));
    count.is_multiple_of(columns).then_some(count / columns).ok_or_else(invalid)
}

/// Heights on a grid. Each cell is cut from its corner at (+X, −Z) to that at (−X, +Z).
#[derive(Clone, Debug)]
pub struct HeightField {
    heights: Vec<f32>,
    /// The least and the greatest height in each row.
    spans: Vec<[f32; 2]>,
    /// A bit for each cell that is a hole. It is empty until there is one.
    holes: Vec<u64>,
    columns: u32,
    rows: u32,
    cell: Vec2,
    bounds: Aabb3,
    figure: OnceLock<Figure<D3>>,
    stand_in: OnceLock<DataOf<D3>>,
}

impl HeightField {
    fn new(heights: Vec<f32>, columns: usize, extent: Vec2) -> Result<Self> {
        check::within("number of heights", heights.len(), 4..=MAX_HEIGHTS)?;
        check::within("number of height field columns", columns, 2..=heights.len() / 2)?;
        let (columns, rows) = (columns as u32, full_rows(heights.len(), columns)? as u32);
        let bounds = Aabb3::from_center_size(Vec3::ZERO, vec3(extent.x, 0.0, extent.y));
        let cell = extent / Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        input::size("height field cell", cell.min_element())?;
        let (spans, (holes, figure, stand_in)) = (vec![[0.0; 2]; rows as usize], Default::default());
        let mut field = Self { heights, spans, holes, columns, rows, cell, bounds, figure, stand_in };
        field.refit(0..rows as usize);
        Ok(field)
    }

    /// Takes up new heights in some rows, or new holes.
    fn refit(&mut self, rows: Range<usize>) {
        let span = |[low, high]: [f32; 2], [least, most]: [f32; 2]| [low.min(least), high.max(most)];
        for row in rows {
            let heights = &self.heights[row * self.columns as usize..][..self.columns as usize];
            self.spans[row] = heights.iter().map(|&y| [y; 2]).fold([f32::MAX, f32::MIN], span);
        }
        let [low, high] = self.spans.iter().copied().fold([f32::MAX, f32::MIN], span);
        self.bounds = Aabb3::new(self.bounds.min().with_y(low), self.bounds.max().with_y(high));
        (self.figure, self.stand_in) = Default::default();
    }

    /// The height at a column and a row.
    pub fn height(&self, [column, row]: [usize; 2]) -> Result<f32> {
        Ok(self.heights[self.check_place([column, row], 0)?])
    }

    /// The column, the row and the weight of each corner of the triangle over or under a point, unless there is none.
    pub fn corners_at(&self, point: Vec3) -> Option<[([usize; 2], f32); 3]> {
        let (place, last) = (
            (point - self.bounds.min()).xz() / self.cell,
            Vec2::new((self.columns - 1) as f32, (self.rows - 1) as f32),
        );
        let cell = place.floor().min(last - 1.0);
        let (Vec2 { x: u, y: v }, [column, row]) = (place - cell, [cell.x as usize, cell.y as usize]);
        let is_there = place.cmpge(Vec2::ZERO).all()
            && place.cmple(last).all()
            && !self.is_hole(row * (self.columns as usize - 1) + column);
        is_there.then(|| match u + v <= 1.0 {
            true => [([column, row], 1.0 - u - v), ([column + 1, row], u), ([column, row + 1], v)],
            false => [([column + 1, row + 1], u + v - 1.0), ([column + 1, row], 1.0 - v), ([column, row + 1], 1.0 - u)],
        })
    }

    /// The place among the heights of a column and a row that have `more` after them.
    fn check_place(&self, [column, row]: [usize; 2], more: usize) -> Result<usize> {
        let (columns, rows) = (self.columns as usize, self.rows as usize);
        let column = check::within("height field column", column, 0..=columns - 1 - more)?;
        Ok(check::within("height field row", row, 0..=rows - 1 - more)? * columns + column)
    }

    /// Sets a block of heights, `columns` to a row, from the column and row `first`. Returns the bounds of what it was and is.
    pub fn set_heights(
        &mut self,
        first: [usize; 2],
        columns: usize,
        heights: impl IntoIterator<Item = f32>,
    ) -> Result<Aabb3> {
        let (start, heights, width) =
            (self.check_place(first, 0)?, input::points("height", heights)?, self.columns as usize);
        let rows = full_rows(heights.len(), check::within("number of columns to set", columns, 1..=width - first[0])?)?;
        check::within("number of rows to set", rows, 1..=self.rows as usize - first[1])?;
        let before = self.bounds;
        for (row, heights) in heights.chunks(columns).enumerate() {
            self.heights[start + row * width..][..columns].copy_from_slice(heights);
        }
        self.refit(first[1]..first[1] + rows);
        let corners = [start, start + (rows - 1) * width + columns - 1].map(|index| self.vertex(index as u32));
        Ok(Self::column(corners, &before.union(&self.bounds), self.cell.max_element()))
    }

    /// Makes a hole of the cell after a column and a row, or fills it. Returns its bounds.
    pub fn set_hole(&mut self, cell: [usize; 2], is_hole: bool) -> Result<Aabb3> {
        let first = self.check_place(cell, 1)?;
        let (word, bit) = ((first - cell[1]) / 64, 1 << ((first - cell[1]) % 64));
        self.holes.resize(self.holes.len().max(word + 1), 0);
        self.holes[word] = if is_hole { self.holes[word] | bit } else { self.holes[word] & !bit };
        (self.figure, self.stand_in) = Default::default();
        Ok(Self::column([0, self.columns + 1].map(|step| self.vertex(first as u32 + step)), &self.bounds, 0.0))
    }

    /// The box between two corners, grown by `margin`, that is as tall as `bounds`.
    fn column([low, high]: [Vec3; 2], bounds: &Aabb3, margin: f32) -> Aabb3 {
        Aabb3::new(low.with_y(bounds.min().y), high.with_y(bounds.max().y)).grown(margin)
    }

    #[inline]
    fn is_hole(&self, cell: usize) -> bool {
        self.holes.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    fn holes(&self) -> impl Iterator<Item = [usize; 2]> {
        let width = self.columns as usize - 1;
        (0..64 * self.holes.len()).filter(|&cell| self.is_hole(cell)).map(move |cell| [cell % width, cell / width])
    }

    /// The triangles that are not in holes.
    fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone {
        let count = 2 * (self.columns as usize - 1) * (self.rows as usize - 1);
        (0..count).filter(|triangle| !self.is_hole(triangle / 2)).map(|triangle| self.indices(triangle))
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
        let is_solid = |(across, down): (i32, i32)| {
            let column = column.checked_add_signed(across).filter(|&column| column < self.columns - 1);
            let row = row.checked_add_signed(down).filter(|&row| row < self.rows - 1);
            column.zip(row).is_some_and(|(column, row)| !self.is_hole((row * (self.columns - 1) + column) as usize))
        };
        // The four cells around it, by the step to each one's first corner.
        let [a, b, c, d] = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(is_solid);
        let steps = [(0, -1, a || b), (1, -1, b), (-1, 0, a || c), (1, 0, b || d), (-1, 1, c), (0, 1, c || d)];
        let joined = steps.into_iter().filter(|step| step.2);
        joined.map(|(across, down, _)| vertex.wrapping_add_signed(down * self.columns as i32 + across)).collect()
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
                if a.min(b).min(c) <= bounds.max().y && a.max(b).max(c) >= bounds.min().y && !self.is_hole(triangle / 2)
                {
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
                if !self.is_hole(triangle / 2) {
                    limit = visit(triangle, limit);
                    limit = visit(triangle + 1, limit);
                }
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
        ShapeDesc::HeightField { heights: &self.heights, columns, extent, holes: self.holes().collect() }
    }

    fn properties(&self) -> ShapeProperties<D3> {
        ShapeProperties::hollow(self.bounds.center())
    }

    #[inline(always)]
    fn piece(&self, index: PieceIndex) -> Piece<'_, D3> {
        if index.index() >= self.piece_count() {
            return stand_in_piece(self, index);
        }
        let indices = self.indices(index.index());
        Piece::Convex(Piece3::Triangle(Triangle {
            corners: indices.each(|index| self.vertex(index)),
            indices,
            surface: &**self,
        }))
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
        let holes = self
            .holes()
            .map(|[column, row]| [mirrored(column, columns - 1, scale.x), mirrored(row, rows - 1, scale.z)]);
        Shape::height_field((0..self.heights.len()).map(height), columns, (self.bounds.size() * scale.abs()).xz())
            .with_holes(holes)
            .into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Surface
    }

    fn piece_count(&self) -> usize {
        2 * (self.columns as usize - 1) * (self.rows as usize - 1)
    }

    fn stand_in(&self) -> Option<&DataOf<D3>> {
        let triangles = self.triangles().map(|indices| indices.each(|index| self.vertex(index)));
        let solid = Solid { encloses: None, volume: 0.0, thickness: self.thickness() };
        Some(self.stand_in.get_or_init(|| Arc::new(Compound::new(decompose(triangles, &solid), Source::Pieces)).into()))
    }

    fn thickness(&self) -> f32 {
        OPEN_THICKNESS * self.bounds.size().max_element()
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
            triangles: self.triangles().collect(),
        };
        self.figure.get_or_init(build).clone()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

impl Surface for HeightField {
    fn falls_away_at(&self, vertex: u32, edge_to: Option<u32>, position: Vec3, normal: Vec3) -> bool {
        let edge = edge_to.map(|end| (self.vertex(end), self.ring(end)));
        let edge = edge.as_ref().map(|(end, ring)| (*end, &ring[..]));
        falls_away_around((position, &self.ring(vertex)), edge, normal, |index| self.vertex(index))
    }
}
