//! Colour spreading between neighbours of one material.
//!
//! Each pair exchanges in proportion to the kernel, at the positions that the neighbour lists were made for. So both of them list the other
//! and see the same weight, and the sum is kept.

use tumult_math::Space;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack, Quad, Simd, Wide3, from_quads, to_quads};

use crate::sph_kernel::wendland;
use crate::step::chunk::Chunk;
use crate::step::cluster::PredictedPositions;
use crate::step::mixture::Neighbours;
use crate::step::passes::Pass;
use crate::step::wide::{dot, one_minus, zero};

pub(crate) struct DiffusionPass<'a> {
    pub(crate) neighbours: Neighbours<'a>,
    pub(crate) predicted: &'a [PredictedPositions],
    pub(crate) dyes: &'a [[Quad; LANES]],
    /// For each fluid, what a unit of the kernel exchanges.
    pub(crate) strengths: &'a [f32],
}

impl Pass for DiffusionPass<'_> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, diffused: &mut [Self::Output]) {
        let mixture = self.neighbours.mixture;
        for (index, (cluster, diffused)) in (chunk.first..).zip(chunk.clusters.iter().zip(diffused)) {
            let (position, own) = (self.predicted[index].position.load(simd), from_quads(simd, self.dyes[index]));
            let (kind, mut gain) = (mixture.lanes(simd, &cluster.kinds, |own| own.kind), [zero(simd); 4]);
            for &other in &chunk.neighbours[cluster.neighbours.clone()] {
                let (substance, at, lane) =
                    (self.neighbours.substance(other), other as usize / LANES, other as usize % LANES);
                let apart = position - Wide3::splat(simd, Vec3::get(&self.predicted[at].position, lane));
                let weight = wendland(one_minus(dot::<S, L>(apart, apart).sqrt() * substance.size.recip()));
                let weight =
                    (kind - substance.kind).abs().lt(0.5).select(weight * self.strengths[substance.member], 0.0);
                for channel in 0..4 {
                    gain[channel] -= (own[channel] - self.dyes[at][lane][channel]) * weight;
                }
            }
            for channel in 0..4 {
                // Only a crowd could overshoot.
                gain[channel] = (own[channel] + gain[channel]).max(0.0).min(255.0);
            }
            *diffused = to_quads(gain);
        }
    }
}
