//! Clusters: eight neighbouring particles in SIMD lanes, which is how they are stored during a round.

use std::ops::Range;

use tumult_math::simd::{LANES, Lanes, Lanes3, Quad, Simd, Wide, Wide3, to_quads};

use crate::step::mixture::Kinds;

/// The stresses of a cluster: XX, YY and ZZ, then XY, YZ and ZX.
pub(crate) type StressLanes = [Lanes; 6];

/// The `roster_index` of a lane that holds no particle.
pub(crate) const EMPTY_LANE: f32 = -1.0;
/// A position and a pressure, then a velocity and the particle's index in the roster.
pub(crate) type PackedParticle = [Quad; 2];

/// Where a cluster's particles are expected, for the search.
#[derive(Clone, Copy, Default)]
pub(crate) struct PredictedPositions {
    pub(crate) position: Lanes3,
    /// Half their support radii.
    pub(crate) reach: Lanes,
}

/// Up to eight particles. The spare lanes repeat the last one, and are nobody's neighbour.
#[derive(Clone, Default)]
pub(crate) struct Cluster {
    pub(crate) position: Lanes3,
    pub(crate) velocity: Lanes3,
    pub(crate) pressure: Lanes,
    /// The pressure that it pushes with now.
    pub(crate) applied_pressure: Lanes,
    pub(crate) density: Lanes,
    /// The density that was last measured from other particles, less what boundaries have added by moving since.
    pub(crate) previous_density: Lanes,
    /// Relaxation's near pressure.
    pub(crate) near_pressure: Lanes,
    /// The acceleration from pressure on boundaries.
    pub(crate) boundary_acceleration: Lanes3,
    pub(crate) roster_index: Lanes,
    pub(crate) ids: [u32; LANES],
    pub(crate) kinds: Kinds,
    pub(crate) count: usize,
    /// Ranges of its chunk's lists.
    pub(crate) neighbours: Range<usize>,
    pub(crate) near: Range<usize>,
    pub(crate) planes: Range<usize>,
    /// The furthest that a particle went since the planes were found.
    pub(crate) travelled: f32,
    /// It was at least this far from every soft body then.
    pub(crate) soft_clearance: f32,
    /// Whether it has too many neighbours to list, and so has none.
    pub(crate) is_overfull: bool,
}

impl Cluster {
    /// One in the lanes that hold a particle, and zero in the rest.
    #[inline(always)]
    pub(crate) fn occupancy<L: Simd>(&self, simd: L) -> Wide<L> {
        self.roster_index.load(simd).gt(EMPTY_LANE).select(1.0, 0.0)
    }

    #[inline(always)]
    pub(crate) fn records<L: Simd>(&self, simd: L) -> [PackedParticle; LANES] {
        let first = quads(self.position.load(simd), self.pressure.load(simd));
        side_by_side(first, quads(self.velocity.load(simd), self.roster_index.load(simd)))
    }
}

#[inline(always)]
pub(crate) fn quads<L: Simd>(vector: Wide3<L>, number: Wide<L>) -> [Quad; LANES] {
    to_quads([vector.x, vector.y, vector.z, number])
}

#[inline(always)]
pub(crate) fn side_by_side(first: [Quad; LANES], second: [Quad; LANES]) -> [[Quad; 2]; LANES] {
    let mut pairs = [[Quad::default(); 2]; LANES];
    for lane in 0..LANES {
        pairs[lane] = [first[lane], second[lane]];
    }
    pairs
}
