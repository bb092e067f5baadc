//! Whole rectangles of a grid, solved eight at a time with one in each lane.
//!
//! The tiles have the same constraints between the same places, so their particles are gathered once for a pass, and
//! not once for each constraint.

use tumult_math::simd::{LANES, Lanes};

use crate::layout::batch::{ConstraintBatch, REGION, padded};
use crate::topology::{Topology, TopologyKind};

/// The side of a tile of a large grid, which the order of slots keeps within one region.
const SIDE: usize = 8;
/// The most particles in a tile.
pub(crate) const TILE: usize = REGION / LANES;
/// With fewer lanes filled, ordinary batches are as quick.
const FEWEST_LANES: usize = 3;

/// Up to eight tiles of one region. Constraints name places in a tile.
#[derive(Debug)]
pub(crate) struct TileBatch {
    /// For each place, the slot in each tile.
    pub(crate) slots: Vec<[u32; LANES]>,
    pub(crate) stretch: Vec<ConstraintBatch<2, 2, u8>>,
    pub(crate) shear: Vec<ConstraintBatch<2, 2, u8>>,
    pub(crate) bends: Vec<ConstraintBatch<3, 2, u8>>,
}

/// A constraint of one tile: its places, its colour and its values.
type TileConstraint<const N: usize> = ([u8; N], u32, [f32; 2]);

#[derive(Default)]
pub(crate) struct TileConstraints {
    pub(crate) stretch: Vec<TileConstraint<2>>,
    pub(crate) shear: Vec<TileConstraint<2>>,
    pub(crate) bends: Vec<TileConstraint<3>>,
}

/// Collects the constraints that lie within tiles.
pub(crate) struct TileBuilder<'a> {
    slots: &'a [u32],
    /// The grid's columns and rows, which are zero for what is no grid.
    size: [usize; 2],
    /// Those of a tile.
    sides: [usize; 2],
    /// For each square of the grid, if it is used.
    tiles: Vec<Option<TileConstraints>>,
    /// The squares that go side by side.
    groups: Vec<Vec<usize>>,
}

impl<'a> TileBuilder<'a> {
    pub(crate) fn new(topology: &Topology, slots: &'a [u32]) -> Self {
        let size = if let TopologyKind::Grid(grid) = topology.kind { [grid.cols, grid.rows] } else { [0; 2] };
        let sides = tile_sides(size);
        let squares = (size[0] / sides[0]) * (size[1] / sides[1]);
        let mut tiler = Self { slots, size, sides, tiles: (0..squares).map(|_| None).collect(), groups: Vec::new() };

        let mut counts = vec![[0; 3]; squares];
        let lists =
            [tiler.squares_of(&topology.stretch), tiler.squares_of(&topology.shear), tiler.squares_of(&topology.bends)];
        for (kind, list) in lists.into_iter().enumerate() {
            list.into_iter().for_each(|square| counts[square][kind] += 1);
        }
        let region_of = |square| {
            let region = |place| tiler.slot(square, place) as usize / REGION;
            (0..sides[0] * sides[1]).all(|place| region(place) == region(0)).then_some((region(0), square))
        };
        let mut usable: Vec<_> =
            (0..squares).filter(|&square| counts[square] == whole(sides)).filter_map(region_of).collect();
        usable.sort_unstable();
        let groups = usable.chunk_by(|a, b| a.0 == b.0).flat_map(|region| region.chunks(LANES));
        tiler.groups = groups
            .filter(|group| group.len() >= FEWEST_LANES)
            .map(|group| group.iter().map(|at| at.1).collect())
            .collect();
        tiler.groups.iter().flatten().for_each(|&square| tiler.tiles[square] = Some(TileConstraints::default()));
        tiler
    }

    /// The square that has all these particles, and their places in it.
    fn locate<const N: usize>(&self, particles: [u32; N]) -> Option<(usize, [u8; N])> {
        let ([cols, rows], [width, height]) = (self.size, self.sides);
        let cells = particles.map(|particle| [particle as usize % cols.max(1), particle as usize / cols.max(1)]);
        let [across, down] = [cells[0][0] / width, cells[0][1] / height];
        let is_inside = across < cols / width
            && down < rows / height
            && cells.iter().all(|[col, row]| [col / width, row / height] == [across, down]);
        let places = cells.map(|[col, row]| (row % height * width + col % width) as u8);
        is_inside.then_some((down * (cols / width) + across, places))
    }

    fn squares_of<const N: usize>(&self, items: &[[u32; N]]) -> Vec<usize> {
        items.iter().filter_map(|&particles| Some(self.locate(particles)?.0)).collect()
    }

    fn slot(&self, square: usize, place: usize) -> u32 {
        let (cols, [width, height]) = (self.size[0], self.sides);
        let (col, row) = (square % (cols / width) * width, square / (cols / width) * height);
        self.slots[(row + place / width) * cols + col + place % width]
    }

    /// Keeps a constraint, if it is within a tile.
    pub(crate) fn take<const N: usize>(
        &mut self,
        list: fn(&mut TileConstraints) -> &mut Vec<TileConstraint<N>>,
        particles: [u32; N],
        colour: u32,
        values: [f32; 2],
    ) -> bool {
        let Some((square, places)) = self.locate(particles) else { return false };
        self.tiles[square].as_mut().map(|tile| list(tile).push((places, colour, values))).is_some()
    }

    /// Each group of tiles, with its region.
    pub(crate) fn finish(&self) -> impl Iterator<Item = (usize, TileBatch)> {
        self.groups.iter().map(|group| {
            let squares = padded(group);
            let lanes = squares.map(|square| self.tiles[square].as_ref());
            let slots = |place| squares.map(|square| self.slot(square, place) % REGION as u32);
            let tiles = TileBatch {
                slots: (0..self.sides[0] * self.sides[1]).map(slots).collect(),
                stretch: side_by_side(lanes.map(|tile| tile.map_or(&[][..], |tile| &tile.stretch))),
                shear: side_by_side(lanes.map(|tile| tile.map_or(&[][..], |tile| &tile.shear))),
                bends: side_by_side(lanes.map(|tile| tile.map_or(&[][..], |tile| &tile.bends))),
            };
            (self.slot(squares[0], 0) as usize / REGION, tiles)
        })
    }
}

/// The links, the diagonals and the bends in a tile that has not torn.
fn whole([width, height]: [usize; 2]) -> [usize; 3] {
    let area = width * height;
    [2 * area - width - height, 2 * (width - 1) * (height - 1), 2 * (area - width - height)]
}

/// A grid that is all in one region is cut into eight, in the way that leaves the fewest constraints between tiles.
fn tile_sides([cols, rows]: [usize; 2]) -> [usize; 2] {
    let cuts = [1, 2, 4, 8].map(|across| [cols / across, rows / (LANES / across)]);
    let usable = cuts.into_iter().filter(|&[width, height]| cols * rows <= REGION && width.min(height) > 2);
    usable.max_by_key(|&sides| whole(sides).iter().sum::<usize>()).unwrap_or([SIDE; 2])
}

/// The constraints of eight tiles as batches, in the order of the first one's colours.
fn side_by_side<const N: usize>(lanes: [&[TileConstraint<N>]; LANES]) -> Vec<ConstraintBatch<N, 2, u8>> {
    let lanes = lanes.map(|constraints| {
        let mut constraints = constraints.to_vec();
        constraints.sort_by_key(|constraint| constraint.0);
        constraints
    });
    let mut order: Vec<_> = (0..lanes[0].len()).collect();
    order.sort_by_key(|&index| lanes[0][index].1);
    let values = |index: usize, value: usize| Lanes(lanes.each_ref().map(|lane| lane[index].2[value]));
    order
        .into_iter()
        .map(|index| ConstraintBatch { slots: lanes[0][index].0, values: [values(index, 0), values(index, 1)] })
        .collect()
}
