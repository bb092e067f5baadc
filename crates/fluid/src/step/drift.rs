//! Lighter particles drifting up through heavier ones.
//!
//! Packed particles lock together a little, so a droplet of one or two would stay for good where a real one rises. It changes places with
//! the neighbour above it instead, about as often as a droplet of that size would pass one. That leaves the packing as it is, and only
//! ever takes energy away.

use tumult_fields::noise::step_key;
use tumult_math::Space;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes, Pack, Simd, Wide, Wide3};

use crate::step::chunk::Chunk;
use crate::step::cluster::{Cluster, PackedParticle};
use crate::step::context::Solver;
use crate::step::mixture::Neighbours;
use crate::step::params::StepParams;
use crate::step::passes::Pass;
use crate::step::wide::{dot, offset, zero};

/// A partner is within this many spacings, and at least so many higher.
const REACH: f32 = 1.45;
const LEAST_RISE: f32 = 0.3;
/// A droplet's speed over √(g·spacing·Δρ/ρ).
const DRIFT_SPEED: f32 = 0.7;

/// Finds the heavier neighbour that is most nearly above each particle, or −1.
pub(crate) struct PartnerPass<'a> {
    pub(crate) neighbours: Neighbours<'a>,
    pub(crate) records: &'a [PackedParticle],
    pub(crate) params: &'a StepParams,
}

impl Pass for PartnerPass<'_> {
    type Output = Lanes;

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, partners: &mut [Lanes]) {
        let (mixture, down) = (self.neighbours.mixture, Wide3::splat(simd, self.params.gravity.normalize_or_zero()));
        for (cluster, partners) in chunk.clusters.iter().zip(partners) {
            let (position, size) = (cluster.position.load(simd), mixture.lanes(simd, &cluster.kinds, |own| own.size));
            let (density, spacing) =
                (mixture.lanes(simd, &cluster.kinds, |own| own.density), size * self.params.spacing);
            let (mut partner, mut best, lightest) = (Wide::splat(simd, -1.0), spacing * LEAST_RISE, density.least());
            for &other in &chunk.neighbours[cluster.neighbours.clone()] {
                let substance = self.neighbours.substance(other);
                if substance.density > lightest {
                    let apart = offset(position, &self.records[other as usize][0]);
                    let mut rise = dot::<S, L>(apart, down);
                    // Not through a wall.
                    for plane in &chunk.planes[cluster.planes.clone()] {
                        rise =
                            plane.distance.load(simd).gt(apart.dot(plane.normal.load(simd))).select(rise, zero(simd));
                    }
                    let is_near = dot::<S, L>(apart, apart).lt(spacing * spacing * (REACH * REACH));
                    let is_better = is_near
                        & rise.gt(best)
                        & density.lt(substance.density)
                        & (size - substance.size).abs().lt(0.05);
                    (partner, best) = (is_better.select(other as f32, partner), is_better.select(rise, best));
                }
            }
            partners.store(cluster.pressure.load(simd).gt(0.0).select(partner, -1.0));
        }
    }
}

impl Solver {
    /// Has some of the partners change places, as is due in a step of `dt`.
    pub(crate) fn exchange_partners(&mut self, params: &StepParams, steps: u64, dt: f32) {
        let (gravity, records) = (params.gravity.length(), self.records.as_flattened_mut());
        for (slot, partner) in
            self.partners.iter().flat_map(|lanes| lanes.0).enumerate().filter(|(_, partner)| *partner >= 0.0)
        {
            let pair = [slot, partner as usize];
            let [light, heavy] =
                pair.map(|slot| &self.mixture.substances[usize::from(self.kinds.as_flattened()[slot])]);
            // An empty lane, or one that has changed places already.
            if pair.iter().any(|&slot| records[slot][1][3] < 0.0) {
                continue;
            }
            let (spacing, excess) = (params.spacing * light.size, gravity * (1.0 - light.density / heavy.density));
            let stokes = excess * spacing * spacing / (12.0 * heavy.viscosity.max(light.viscosity));
            let speed = (DRIFT_SPEED * (excess * spacing).sqrt()).min(stokes);
            let chance = step_key(self.roster.entries[records[slot][1][3] as usize].id, steps) as f32 / u32::MAX as f32;
            // What moves is not locked.
            let is_locked =
                pair.iter().all(|&slot| Vec3::from_slice(&records[slot][1]).length() < (excess * spacing).sqrt());
            if is_locked && chance < speed * dt / spacing {
                for (slot, [x, y, z, pressure]) in pair.into_iter().zip([records[pair[1]][0], records[slot][0]]) {
                    let (cluster, lane): (&mut Cluster, _) = self.chunks.lane_mut(slot);
                    Vec3::new(x, y, z).set(&mut cluster.position, lane);
                    (cluster.pressure.0[lane], records[slot][1][3]) = (pressure, -1.0);
                }
            }
        }
    }
}
