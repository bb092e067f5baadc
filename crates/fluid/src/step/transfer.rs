//! Copying particles between packed records and clusters.

use tumult_math::Space;
use tumult_math::simd::{LANES, Quad, Simd, Wide3, from_quads};

use crate::step::chunk::Chunk;
use crate::step::cluster::{EMPTY_LANE, PackedParticle, PredictedPositions};
use crate::step::grid::SortedGrid;
use crate::step::mixture::Mixture;
use crate::step::passes::Pass;
use crate::step::roster::Roster;

/// Fills the clusters from the records, in the grid's order.
pub(crate) struct LoadClusters<'a> {
    pub(crate) grid: &'a SortedGrid,
    pub(crate) records: &'a [PackedParticle],
    pub(crate) roster: &'a Roster,
    pub(crate) mixture: &'a Mixture,
    pub(crate) lead: f32,
}

impl Pass for LoadClusters<'_> {
    type Output = PredictedPositions;

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, predicted: &mut [PredictedPositions]) {
        for (index, (cluster, predicted)) in chunk.clusters.iter_mut().zip(predicted).enumerate() {
            let members = self.grid.members(chunk.first + index);
            let (mut first, mut second) = ([Quad::default(); LANES], [Quad::default(); LANES]);
            for lane in 0..LANES {
                [first[lane], second[lane]] = self.records[members[lane.min(members.len() - 1)].record as usize];
                let entry = self.roster.entries[second[lane][3] as usize];
                (cluster.ids[lane], cluster.kinds[lane]) = (entry.id, entry.kind);
            }
            let [x, y, z, pressure] = from_quads(simd, first);
            let position = Wide3 { x, y, z };
            let [x, y, z, roster_index] = from_quads(simd, second);
            let velocity = Wide3 { x, y, z };
            cluster.position.store(position);
            cluster.velocity.store(velocity);
            cluster.pressure.store(pressure);
            cluster.roster_index.store(roster_index);
            cluster.roster_index.0[members.len()..].fill(EMPTY_LANE);
            (cluster.count, cluster.travelled, cluster.soft_clearance) = (members.len(), 0.0, 0.0);
            predicted.position.store(position + velocity * self.lead);
            predicted.reach.store(self.mixture.lanes(simd, &cluster.kinds, |own| 0.5 * own.size));
        }
    }
}

/// Writes the clusters out as records.
pub(crate) struct StoreRecords;

impl Pass for StoreRecords {
    type Output = [PackedParticle; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, records: &mut [Self::Output]) {
        for (cluster, records) in chunk.clusters.iter().zip(records) {
            *records = cluster.records(simd);
        }
    }
}
