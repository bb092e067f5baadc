//! The spatial grid: radix-sorting particles into columns along X, and cutting the columns into clusters.
//!
//! No cell is stored, so the grid has no bounds, and its memory follows only the number of particles.

use std::ops::Range;

use tumult_math::Space;
use tumult_math::glam::{IVec3, Vec3, Vec3A};
use tumult_math::simd::LANES;

use crate::step::cluster::{EMPTY_LANE, PackedParticle};

/// A column is a support radius wide. Along it, particles are sorted into this many bins for each support radius.
const BINS: i32 = 8;
/// A cluster ends early if it would be longer than this many bins, as in spray.
const LONGEST_CLUSTER: i32 = 4 * BINS;
/// The bits that one pass of the radix sort takes.
const DIGIT_BITS: u32 = 11;
/// Cells are clamped to this, so that their differences cannot overflow.
const FARTHEST_CELL: f32 = 1e9;

#[derive(Clone, Copy, Default)]
pub(crate) struct GridEntry {
    /// Its bin, and its column's Y and Z.
    cell: IVec3,
    pub(crate) record: u32,
}

/// A cluster's place in the grid.
#[derive(Clone, Copy)]
struct ClusterRun {
    first_entry: u32,
    count: u32,
    /// Z and Y, which is the order of sorting.
    column: (i32, i32),
    low_bin: i32,
    high_bin: i32,
}

#[derive(Default)]
pub(crate) struct SortedGrid {
    entries: Vec<GridEntry>,
    spare: Vec<GridEntry>,
    runs: Vec<ClusterRun>,
}

impl SortedGrid {
    /// Sorts the records by where they will be after `lead` seconds.
    pub(crate) fn sort<S: Space>(&mut self, records: &[PackedParticle], lead: f32) {
        let scale = Vec3A::new(BINS as f32, 1.0, 1.0);
        let (mut low, mut high) = (IVec3::MAX, IVec3::MIN);
        self.entries.clear();
        for (record, [position, velocity]) in records.iter().enumerate().filter(|(_, record)| record[1][3] > EMPTY_LANE)
        {
            let at = (Vec3A::from_slice(position) + Vec3A::from_slice(velocity) * lead) * scale;
            let cell = at.clamp(Vec3A::splat(-FARTHEST_CELL), Vec3A::splat(FARTHEST_CELL)).floor().as_ivec3();
            (low, high) = (low.min(cell), high.max(cell));
            self.entries.push(GridEntry { cell, record: record as u32 });
        }
        self.spare.resize(self.entries.len(), GridEntry::default());
        for axis in 0..S::DIMENSIONS {
            let bits = u32::BITS - high[axis].abs_diff(low[axis]).leading_zeros();
            for shift in (0..bits).step_by(DIGIT_BITS as usize) {
                let digits = 1 << DIGIT_BITS.min(bits - shift);
                self.sort_by_digit(digits, |cell| ((cell.to_array()[axis] - low[axis]) >> shift) as usize);
            }
        }
        debug_assert!(self.entries.is_sorted_by_key(|entry| {
            (if S::DIMENSIONS == 3 { entry.cell.z } else { 0 }, entry.cell.y, entry.cell.x)
        }));
        self.cut_clusters();
    }

    fn sort_by_digit(&mut self, digits: usize, number: impl Fn(IVec3) -> usize) {
        let mut starts = [0; 1 << DIGIT_BITS];
        let digit = |entry: &GridEntry| number(entry.cell) & ((1 << DIGIT_BITS) - 1);
        self.entries.iter().for_each(|entry| starts[digit(entry)] += 1);
        let mut total = 0_u32;
        for start in &mut starts[..digits] {
            total += std::mem::replace(start, total);
        }
        for entry in &self.entries {
            let start = &mut starts[digit(entry)];
            self.spare[*start as usize] = *entry;
            *start += 1;
        }
        std::mem::swap(&mut self.entries, &mut self.spare);
    }

    fn cut_clusters(&mut self) {
        self.runs.clear();
        let mut first = 0;
        while let Some(&GridEntry { cell, .. }) = self.entries.get(first) {
            let fits =
                |entry: &&GridEntry| entry.cell.with_x(cell.x) == cell && entry.cell.x - cell.x <= LONGEST_CLUSTER;
            let count = match self.entries.get(first + LANES - 1).filter(fits) {
                Some(_) => LANES,
                None => self.entries[first..].iter().take_while(fits).count(),
            };
            debug_assert!((1..=LANES).contains(&count));
            let (column, high_bin) = ((cell.z, cell.y), self.entries[first + count - 1].cell.x);
            self.runs.push(ClusterRun {
                first_entry: first as u32,
                count: count as u32,
                column,
                low_bin: cell.x,
                high_bin,
            });
            first += count;
        }
    }

    pub(crate) fn cluster_count(&self) -> usize {
        self.runs.len()
    }

    #[inline]
    pub(crate) fn members(&self, cluster: usize) -> &[GridEntry] {
        let ClusterRun { first_entry, count, .. } = self.runs[cluster];
        &self.entries[first_entry as usize..][..count as usize]
    }

    /// The particles, as cluster × 8 + lane, that were expected within about `reach` of a point.
    pub(crate) fn slots_near<S: Space>(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        let cell = |at: Vec3| {
            (at * Vec3::new(BINS as f32, 1.0, 1.0))
                .clamp(Vec3::splat(-FARTHEST_CELL), Vec3::splat(FARTHEST_CELL))
                .floor()
                .as_ivec3()
        };
        let reach = S::lift(S::flatten(Vec3::splat(reach)));
        let (low, high) = (cell(point - reach), cell(point + reach));
        let columns = (low.z..=high.z).flat_map(move |z| (low.y..=high.y).map(move |y| (z, y)));
        columns.flat_map(move |column| {
            let first = self.runs.partition_point(|run| (run.column, run.high_bin) < (column, low.x));
            let runs = (first..)
                .zip(&self.runs[first..])
                .take_while(move |(_, run)| run.column == column && run.low_bin <= high.x);
            runs.flat_map(|(cluster, run)| cluster * LANES..cluster * LANES + run.count as usize)
        })
    }

    /// One bit for each of a cluster's lanes that holds a particle.
    #[inline]
    pub(crate) fn lanes_in_use(&self, cluster: usize) -> u8 {
        ((1_u32 << self.runs[cluster].count) - 1) as u8
    }
}

/// Finds the clusters that may be near each of a run of clusters, which must be given in order.
pub(crate) struct NeighbourScan<'a> {
    runs: &'a [ClusterRun],
    column: Option<(i32, i32)>,
    /// The first cluster of each nearby column that is not yet behind.
    cursors: [usize; 9],
}

impl<'a> NeighbourScan<'a> {
    pub(crate) fn new(grid: &'a SortedGrid) -> Self {
        Self { runs: &grid.runs, column: None, cursors: [0; 9] }
    }

    /// One range for each column that touches the cluster's.
    #[inline]
    pub(crate) fn around<S: Space>(&mut self, cluster: usize) -> [Range<usize>; 9] {
        let own = self.runs[cluster];
        let is_new = self.column.replace(own.column) != Some(own.column);
        let mut ranges: [Range<usize>; 9] = Default::default();
        for index in if S::DIMENSIONS == 2 { 3..6 } else { 0..9 } {
            let column = (own.column.0 + index as i32 / 3 - 1, own.column.1 + index as i32 % 3 - 1);
            let is_behind = |run: &ClusterRun| (run.column, run.high_bin) < (column, own.low_bin - BINS);
            let is_in_reach = |run: &ClusterRun| run.column == column && run.low_bin <= own.high_bin + BINS;
            let cursor = &mut self.cursors[index];
            if is_new && self.runs.get(*cursor + 16).is_some_and(is_behind) {
                *cursor += self.runs[*cursor..].partition_point(is_behind);
            }
            *cursor += self.runs[*cursor..].iter().take_while(|run| is_behind(run)).count();
            ranges[index] = *cursor..*cursor + self.runs[*cursor..].iter().take_while(|run| is_in_reach(run)).count();
        }
        ranges
    }
}
