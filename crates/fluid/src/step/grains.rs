//! Sand, as an elastic and perfectly plastic solid with Drucker and Prager's yield criterion (Bui and others, 2008).
//!
//! Each grain keeps a deviatoric stress S beside its pressure p. With L the velocity gradient, and D and Ω its symmetric and skew parts,
//!
//! ```text
//! dS/dt = 2G·dev D + Ω·S − S·Ω,   √(½·S:S) ≤ μ·p,   aᵢ = Σ V·(Sᵢ + Sⱼ)·∇W / ρᵢ
//! ```
//!
//! That is Coulomb friction. Under the bound the stress is remembered, so a heap stands where a viscosity would let it creep. The sums are
//! over grains alone, and the force is the adjoint of the gradient, so it gives back no more work than it stored.

use tumult_math::Space;
use tumult_math::simd::{LANES, Lanes, Simd, Wide3};

use crate::state::Stress;
use crate::step::chunk::Chunk;
use crate::step::cluster::{Cluster, PackedParticle, StressLanes};
use crate::step::context::Solver;
use crate::step::mixture::Neighbours;
use crate::step::passes::Pass;
use crate::step::wide::{add_scaled, dot, offset, one_minus, zero3};

/// The shear modulus G, over the bulk modulus.
pub(crate) const SHEAR_MODULUS: f32 = 0.3;

impl Solver {
    /// Puts the stresses in the order of the clusters.
    pub(crate) fn load_stresses(&mut self) {
        let lanes = |cluster: &Cluster| -> StressLanes {
            let own = |lane: usize| self.stresses[cluster.roster_index.0[lane.min(cluster.count - 1)] as usize];
            let all: [Stress; LANES] = std::array::from_fn(own);
            std::array::from_fn(|part| Lanes(all.map(|stress| stress[part])))
        };
        self.stress_lanes.clear();
        self.stress_lanes.extend(self.chunks.clusters().map(lanes));
    }

    /// Puts them back in the order of the roster.
    pub(crate) fn store_stresses(&mut self) {
        for (cluster, lanes) in self.chunks.clusters().zip(&self.stress_lanes) {
            for lane in 0..cluster.count {
                self.stresses[cluster.roster_index.0[lane] as usize] = lanes.map(|part| part.0[lane]);
            }
        }
    }
}

/// What both passes need.
#[derive(Clone, Copy)]
pub(crate) struct Grains<'a> {
    pub(crate) neighbours: Neighbours<'a>,
    pub(crate) records: &'a [PackedParticle],
    /// The density of a unit of the kernel's sum, times the sub-step.
    pub(crate) weight: f32,
}

impl Grains<'_> {
    /// Visits each grain that is near a cluster, with −V·∇W times the sub-step.
    #[inline(always)]
    fn visit<S: Space, L: Simd>(
        &self,
        simd: L,
        cluster: &Cluster,
        listed: &[u32],
        mut visit: impl FnMut(usize, Wide3<L>),
    ) {
        let (position, mixture) = (cluster.position.load(simd), self.neighbours.mixture);
        let size = mixture.lanes(simd, &cluster.kinds, |own| own.size);
        for &other in &listed[cluster.neighbours.clone()] {
            if mixture.only.is_some() || self.neighbours.substance(other).friction > 0.0 {
                let pair = if mixture.has_sizes {
                    self.neighbours.pair::<S, L, true>(size, other)
                } else {
                    self.neighbours.pair::<S, L, false>(size, other)
                };
                let apart = offset(position, &self.records[other as usize][0]);
                let q = one_minus(dot::<S, L>(apart, apart).sqrt() * pair.scale);
                visit(
                    other as usize,
                    apart * ((q * q) * (q * (5.0 * self.weight)) * (pair.share * pair.scale * pair.scale)),
                );
            }
        }
    }
}

/// Updates the stresses by the strain of the last sub-step.
pub(crate) struct StrainPass<'a> {
    pub(crate) grains: Grains<'a>,
    pub(crate) shear_modulus: f32,
}

impl Pass for StrainPass<'_> {
    type Output = StressLanes;

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, stresses: &mut [StressLanes]) {
        for (cluster, stress) in chunk.clusters.iter().zip(stresses) {
            let mixture = self.grains.neighbours.mixture;
            let friction = mixture.lanes(simd, &cluster.kinds, |own| own.friction);
            let (velocity, mut rows) = (cluster.velocity.load(simd), [zero3(simd); 3]);
            if friction.gt(0.0).any() {
                self.grains.visit::<S, L>(
                    simd,
                    cluster,
                    &chunk.neighbours,
                    #[inline(always)]
                    |other, gradient| {
                        let relative = offset(velocity, &self.grains.records[other][1]);
                        add_scaled::<S, L>(&mut rows[0], gradient, relative.x);
                        add_scaled::<S, L>(&mut rows[1], gradient, relative.y);
                        if S::DIMENSIONS == 3 {
                            add_scaled::<S, L>(&mut rows[2], gradient, relative.z);
                        }
                    },
                );
            }
            let ([x, y, z], modulus) = (rows, self.shear_modulus);
            let mean = (x.x + y.y + z.z) * (S::DIMENSIONS as f32).recip();
            let (a, b, c) = ((x.y - y.x) * 0.5, (y.z - z.y) * 0.5, (z.x - x.z) * 0.5);
            let (xx, yy, zz) = (stress[0].load(simd), stress[1].load(simd), stress[2].load(simd));
            let (xy, yz, zx) = (stress[3].load(simd), stress[4].load(simd), stress[5].load(simd));
            let trial = [
                xx + ((x.x - mean) * modulus + a * xy - c * zx) * 2.0,
                yy + ((y.y - mean) * modulus + b * yz - a * xy) * 2.0,
                if S::DIMENSIONS == 2 { zz } else { zz + ((z.z - mean) * modulus + c * zx - b * yz) * 2.0 },
                xy + (x.y + y.x) * modulus + a * (yy - xx) + b * zx - c * yz,
                yz + (y.z + z.y) * modulus + b * (zz - yy) + c * xy - a * zx,
                zx + (z.x + x.z) * modulus + c * (xx - zz) + a * yz - b * xy,
            ];
            let [xx, yy, zz, xy, yz, zx] = trial;
            let shear = ((xx * xx + yy * yy + zz * zz) * 0.5 + xy * xy + yz * yz + zx * zx).sqrt();
            let load = cluster.pressure.load(simd);
            let kept = (friction * load * shear.recip_or_zero()).min(1.0);
            for (part, trial) in stress.iter_mut().zip(trial) {
                part.store(trial * kept);
            }
        }
    }
}

/// Accelerates the grains by those stresses.
pub(crate) struct StressForcePass<'a> {
    pub(crate) grains: Grains<'a>,
    pub(crate) stresses: &'a [StressLanes],
}

impl Pass for StressForcePass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, _: &mut [()]) {
        let mixture = self.grains.neighbours.mixture;
        for (cluster, own) in chunk.clusters.iter_mut().zip(&self.stresses[chunk.first..]) {
            let lightness =
                mixture.lanes(simd, &cluster.kinds, |own| if own.friction > 0.0 { own.density.recip() } else { 0.0 });
            if !lightness.gt(0.0).any() {
                continue;
            }
            let mut force = zero3(simd);
            self.grains.visit::<S, L>(
                simd,
                cluster,
                &chunk.neighbours,
                #[inline(always)]
                |other, Wide3 { x, y, z }| {
                    let (theirs, lane) = (&self.stresses[other / LANES], other % LANES);
                    let (xx, yy) = (own[0].load(simd) + theirs[0].0[lane], own[1].load(simd) + theirs[1].0[lane]);
                    let xy = own[3].load(simd) + theirs[3].0[lane];
                    force.x += xx * x + xy * y;
                    force.y += xy * x + yy * y;
                    if S::DIMENSIONS == 3 {
                        let (yz, zx) = (own[4].load(simd) + theirs[4].0[lane], own[5].load(simd) + theirs[5].0[lane]);
                        force += Wide3 {
                            x: zx * z,
                            y: yz * z,
                            z: zx * x + yz * y + (own[2].load(simd) + theirs[2].0[lane]) * z,
                        };
                    }
                },
            );
            cluster.velocity.store(cluster.velocity.load(simd) - force * lightness);
        }
    }
}
