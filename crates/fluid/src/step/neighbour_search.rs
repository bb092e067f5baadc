//! The neighbour (neighbor) search: it lists, for each cluster, the particles and colliders that are near any of its
//! own.
//!
//! One list serves eight particles, so a pass compares each entry with all eight at once, and never gathers.
//! Unlike a Verlet list it has no margin: a pair that comes within the support radius before the round ends is still
//! where the kernel is next to nothing.

use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack, Simd, Wide, Wide3};
use tumult_math::{Aabb3, Space};

use crate::sph_kernel::volume;
use crate::step::boundaries::NearbyCollider;
use crate::step::chunk::{CHUNK, Chunk};
use crate::step::cluster::{PackedParticle, PredictedPositions};
use crate::step::grid::{NeighbourScan, SortedGrid};
use crate::step::params::StepParams;
use crate::step::passes::Pass;
use crate::step::rigid_coupling::Obstacles;
use crate::step::wide::dot;

/// A cluster with more clusters than this around it is overfull. That bounds the cost of many particles in one place.
const MAX_CANDIDATES: usize = 400;

/// The set bits of each byte, in order.
static SET_BITS: [[u32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut index = 0;
    while index < 256 * LANES {
        let (byte, bit) = (index / LANES, index % LANES);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u32;
        }
        index += 1;
    }
    table
};

/// Makes the lists, and writes the clusters out as records.
pub(crate) struct FindNeighbours<'a> {
    pub(crate) grid: &'a SortedGrid,
    pub(crate) predicted: &'a [PredictedPositions],
    pub(crate) obstacles: &'a Obstacles,
    pub(crate) params: &'a StepParams,
    /// The least support radius.
    pub(crate) finest: f32,
    /// The furthest that a particle can go in the round.
    pub(crate) travel: f32,
}

impl Pass for FindNeighbours<'_> {
    type Output = [PackedParticle; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, records: &mut [Self::Output]) {
        let (mut scan, mut found) = (NeighbourScan::new(self.grid), [0; MAX_CANDIDATES * LANES + LANES]);
        let most_candidates = (MAX_CANDIDATES as f32 / volume(self.finest, S::DIMENSIONS)) as usize;
        chunk.neighbours.clear();
        for (index, (cluster, records)) in chunk.clusters.iter_mut().zip(records).enumerate() {
            let (own, ranges) = (&self.predicted[chunk.first + index], scan.around::<S>(chunk.first + index));
            cluster.is_overfull = ranges.iter().map(ExactSizeIterator::len).sum::<usize>() > most_candidates;
            let (mut count, reach) = (0, -(-own.reach.load(simd)).least());
            for range in if cluster.is_overfull { &[][..] } else { &ranges } {
                for other in range.clone() {
                    let (candidates, reach) =
                        (self.predicted[other].position.load(simd), self.predicted[other].reach.load(simd) + reach);
                    let near = nearest_squared::<S, L>(candidates, own).lt(reach * reach).bits()
                        & self.grid.lanes_in_use(other);
                    for (entry, lane) in found[count..count + LANES].iter_mut().zip(SET_BITS[usize::from(near)]) {
                        *entry = (other * LANES) as u32 + lane;
                    }
                    count = (count + near.count_ones() as usize).min(MAX_CANDIDATES * LANES);
                }
            }
            cluster.neighbours = chunk.neighbours.len()..chunk.neighbours.len() + count;
            chunk.neighbours.extend_from_slice(&found[..count]);
            *records = cluster.records(simd);
        }
        self.list_colliders(chunk);
    }
}

/// The squared distance from each of `candidates` to the nearest of `own`.
#[inline(always)]
fn nearest_squared<S: Space, L: Simd>(candidates: Wide3<L>, own: &PredictedPositions) -> Wide<L> {
    let simd = candidates.x.simd();
    let mut nearest = [Wide::splat(simd, f32::MAX); 2];
    for lane in 0..LANES {
        let offset = candidates - Wide3::splat(simd, Vec3::get(&own.position, lane));
        nearest[lane % 2] = nearest[lane % 2].min(dot::<S, L>(offset, offset));
    }
    nearest[0].min(nearest[1])
}

impl FindNeighbours<'_> {
    fn list_colliders(&self, chunk: &mut Chunk) {
        chunk.near.clear();
        chunk.clusters.iter_mut().for_each(|cluster| cluster.near = 0..0);
        if self.obstacles.is_empty() {
            return;
        }
        let mut boxes = [Aabb3::empty(); CHUNK];
        for (covered, cluster) in boxes.iter_mut().zip(&chunk.clusters) {
            let points = (0..LANES).map(|lane| Vec3::get(&cluster.position, lane) * self.params.support_radius);
            *covered = Aabb3::from_points(points).grown((self.travel + 1.0) * self.params.support_radius);
        }
        let whole = boxes.iter().fold(Aabb3::empty(), |whole, covered| whole.union(covered));
        // The colliders near the whole chunk head the list, and each cluster picks from those.
        chunk.near.extend(self.obstacles.colliders_in(&whole).map(NearbyCollider::new));
        let candidates = chunk.near.len();
        for (covered, cluster) in boxes.iter().zip(&mut chunk.clusters) {
            let start = chunk.near.len();
            for index in 0..candidates {
                let near = chunk.near[index];
                if self.obstacles.may_meet(near.collider, covered) {
                    chunk.near.push(near);
                }
            }
            cluster.near = start..chunk.near.len();
        }
    }
}
