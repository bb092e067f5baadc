//! A round of water. Each sub-step is up to three passes over the neighbour lists:
//!
//! 1. [`NonPressurePass`]: viscosity and surface tension. Thin water takes it only about once a round.
//! 2. [`PressureForcePass`]: the pressure force and external forces, then the move.
//! 3. [`DensityPass`]: the new density, and from it the new pressure.
//!
//! The last two are the SPH pressure solve, whose equation of state is in `pressure.rs`.

use std::ops::Range;

use tumult_core::Result;
use tumult_math::Space;
use tumult_math::simd::{LANES, Quad, Simd, Wide, Wide3};

use crate::sph_kernel::wendland_at;
use crate::sph_kernel::{lattice_sum, wendland};
use crate::step::boundaries::{Boundaries, BoundaryKernel};
use crate::step::cfl::{FlowStats, Round};
use crate::step::chunk::Chunk;
use crate::step::cluster::{Cluster, PackedParticle, quads};
use crate::step::context::{FluidStep, Solver};
use crate::step::forces::ExternalForces;
use crate::step::grains::{Grains, SHEAR_MODULUS, StrainPass, StressForcePass};
use crate::step::mixture::{Neighbours, Substance};
use crate::step::non_pressure::{NonPressureForces, max_diffusion};
use crate::step::passes::Pass;
use crate::step::pressure::PressureModel;
use crate::step::wide::{add_scaled, dot, offset, one_minus, zero, zero3};

/// How many spacings the flow may go in a round.
const ROUND_TRAVEL: f32 = 2.0;
const LONGEST_ROUND: f32 = 1.0 / 60.0;
/// The most passes of viscosity in a sub-step.
const SUBSTEP_PASSES: f32 = 3.0;
/// Water is thick if its viscosity takes this share of a pass in a round.
const THICK: f32 = 0.1;
/// The least viscosity, which stills the particles' jostling, over the spacing and the speed of sound.
const ARTIFICIAL_VISCOSITY: f32 = 0.001;
/// Water that is all but still has this viscosity, which fades out at this flow speed. The units are the spacing and the ripple speed.
const CALMING: [f32; 2] = [0.5, 0.15];
/// The same for a new pool, while its lattice falls into a closer packing, and how long that takes.
const BEDDING: [f32; 2] = [1.5, 1.0];
const BEDDING_TIME: f32 = 60.0;
/// The most surface tension times a round squared, in cubic spacings.
const MAX_TENSION: f32 = 0.1;

/// What the passes of a round share.
#[derive(Clone, Copy)]
struct WaterParams {
    pressure_model: PressureModel,
    /// The density of a unit of the kernel's sum.
    weight: f32,
}

impl<S: Space> FluidStep<'_, '_, S> {
    pub(crate) fn water_round(&mut self, stats: FlowStats, left: f32) -> Result<Round> {
        let (params, spacing, shortest) = (self.params, self.params.spacing, self.params.shortest_substep);
        // Finer particles are limited as the coarsest would be in a scene that is enlarged to match.
        let (mixture, diffusion) = (&self.solver.mixture, max_diffusion(S::DIMENSIONS));
        let viscosity = mixture.greatest(|own| own.viscosity / (own.size * own.size));
        let most_tension = MAX_TENSION * spacing * spacing * spacing / (shortest * shortest);
        let tension = mixture.greatest(|own| own.tension / (own.size * own.size * own.size)).min(most_tension);
        let longest = (ROUND_TRAVEL * spacing * mixture.finest / stats.speed)
            .min(shortest * (most_tension / tension).sqrt())
            .clamp(shortest, LONGEST_ROUND);
        let pressure_model = PressureModel::new(&params, &self.cfl, stats, mixture);
        let longest_substep = pressure_model.longest_substep().min(SUBSTEP_PASSES * diffusion / viscosity);
        let round = Round::first_of(left, longest_substep.clamp(shortest, longest), longest);
        let water_params =
            WaterParams { pressure_model, weight: lattice_sum(spacing, S::DIMENSIONS, wendland_at).recip() };

        // Sand and thick or tense water are smoothed in every sub-step, or they would creep between the passes.
        let passes_needed = |viscosity: f32| viscosity * round.duration() / diffusion;
        let least_passes =
            if passes_needed(viscosity) > THICK || tension > 0.0 || mixture.has_grains { round.substeps } else { 1 };
        let ripple = params.ripple_speed();
        let calm = |[strength, speed]: [f32; 2]| strength * (ripple - stats.speed / speed).max(0.0);
        let least_viscosity = spacing
            * (ARTIFICIAL_VISCOSITY * pressure_model.sound_speed)
                .max(calm(CALMING))
                .max(calm(BEDDING) * self.cfl.loose * self.cfl.loose);
        self.cfl.loose = (self.cfl.loose - round.duration() * ripple / (BEDDING_TIME * spacing)).max(0.0);
        let passes = passes_needed(viscosity.max(least_viscosity / mixture.finest)).ceil() as u32;
        let passes = passes.min(SUBSTEP_PASSES as u32 * round.substeps).max(least_passes);
        let non_pressure = NonPressureForces::new::<S>(
            &params,
            least_viscosity,
            [tension, most_tension],
            round.duration() / passes as f32,
        );
        let passes_before = |substep: u32| (substep * passes).div_ceil(round.substeps);

        self.find_neighbours(round, 0.5 * round.duration());
        let (has_grains, boundary_kernel) =
            (self.solver.mixture.has_grains, BoundaryKernel::matching::<S>(spacing, wendland_at));
        if has_grains {
            self.solver.load_stresses();
        }
        let mut taken = 0;
        loop {
            let passes = passes_before(taken)..passes_before(taken + 1);
            let pressure = self.water_substep(water_params, (non_pressure, passes), boundary_kernel, round.h)?;
            taken += 1;
            // What the last weighing would do to the bodies is dropped: the next round finds it again.
            if !pressure_model.is_stiff_enough(pressure, &mut self.cfl, round.h) || taken == round.substeps {
                break;
            }
        }
        if has_grains {
            self.solver.store_stresses();
        }
        Ok(Round { substeps: taken, h: round.h, is_last: round.is_last && taken == round.substeps })
    }

    /// Takes a sub-step of `h` with some of the round's non-pressure passes, and returns the mean pressure after it.
    fn water_substep(
        &mut self,
        water_params: WaterParams,
        (non_pressure, passes): (NonPressureForces, Range<u32>),
        boundary_kernel: BoundaryKernel,
        h: f32,
    ) -> Result<f32> {
        let (params, field_step) = (&self.params.clone(), self.field_step(h));
        // The strain must come from the very velocities that the grains moved at.
        if self.solver.mixture.has_grains {
            self.store_records();
            let Solver { mixture, chunks, records, kinds, stress_lanes, .. } = &mut *self.solver;
            let neighbours = Neighbours { mixture, kinds: kinds.as_flattened() };
            let grains = Grains { neighbours, records: records.as_flattened(), weight: water_params.weight * h };
            let shear_modulus = SHEAR_MODULUS * water_params.pressure_model.sound_speed.powi(2);
            self.runner.run::<S, _>(&StrainPass { grains, shear_modulus }, chunks, stress_lanes);
            self.runner.run::<S, _>(&StressForcePass { grains, stresses: stress_lanes }, chunks, &mut Vec::new());
        }
        for pass in passes {
            if pass > 0 || self.solver.mixture.has_grains {
                self.store_records();
            }
            let Solver { mixture, chunks, obstacles, records, kinds, with_pressure, .. } = &mut *self.solver;
            let boundaries = Boundaries { obstacles, params, mixture, boundary_kernel, has_friction: true, h };
            let (records, neighbours) = (records.as_flattened(), Neighbours { mixture, kinds: kinds.as_flattened() });
            let smooth = NonPressurePass { water_params, non_pressure, records, neighbours, boundaries };
            self.runner.run::<S, _>(&smooth, chunks, with_pressure);
        }
        self.collect_reactions()?;

        let Solver { mixture, chunks, obstacles, kinds, with_pressure, moved, .. } = &mut *self.solver;
        obstacles.advance(params, h);
        let forces = ExternalForces { params, mixture, states: self.states, fields: self.fields, field_step };
        let boundaries = Boundaries { obstacles, params, mixture, boundary_kernel, has_friction: true, h };
        let (with_pressure, neighbours) =
            (with_pressure.as_flattened(), Neighbours { mixture, kinds: kinds.as_flattened() });
        self.runner.run::<S, _>(
            &PressureForcePass { water_params, forces, boundaries, neighbours, with_pressure },
            chunks,
            moved,
        );
        self.collect_reactions()?;

        let Solver { roster, mixture, chunks, obstacles, kinds, with_pressure, moved, .. } = &mut *self.solver;
        let boundaries = Boundaries { obstacles, params, mixture, boundary_kernel, has_friction: true, h };
        let (moved, neighbours) = (moved.as_flattened(), Neighbours { mixture, kinds: kinds.as_flattened() });
        self.runner.run::<S, _>(&DensityPass { water_params, boundaries, neighbours, moved }, chunks, with_pressure);
        self.elapsed += h;
        Ok(chunks.iter().map(|chunk| chunk.pressure).sum::<f32>() / roster.entries.len() as f32)
    }
}

/// Smooths the velocities, and measures the densities that the next sub-step starts from.
struct NonPressurePass<'a> {
    water_params: WaterParams,
    non_pressure: NonPressureForces,
    records: &'a [PackedParticle],
    boundaries: Boundaries<'a>,
    neighbours: Neighbours<'a>,
}

impl Pass for NonPressurePass<'_> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, with_pressure: &mut [Self::Output]) {
        chunk.planes.clear();
        chunk.reactions.clear();
        for (cluster, with_pressure) in chunk.clusters.iter_mut().zip(with_pressure) {
            let around = (&chunk.neighbours[cluster.neighbours.clone()], self.records, self.neighbours);
            let fluid = match self.neighbours.mixture.only {
                Some(_) => self.non_pressure.apply::<S, L, false>(simd, cluster, around, self.water_params.weight),
                None => self.non_pressure.apply::<S, L, true>(simd, cluster, around, self.water_params.weight),
            };
            let density =
                fluid + self.boundaries.find_boundaries::<S, L>(simd, cluster, &mut chunk.near, &mut chunk.planes);
            let pressure = if cluster.is_overfull { zero(simd) } else { cluster.pressure.load(simd) };
            let stiffness_scale = self.boundaries.stiffness_scale_at(simd, cluster, &chunk.planes);
            let stickiness = self.neighbours.mixture.lanes(simd, &cluster.kinds, Substance::stickiness);
            let pressure = pressure - self.water_params.pressure_model.suction(density) * stickiness;
            let pressures = [pressure, self.water_params.pressure_model.stiffness_at(density) * stiffness_scale];
            cluster.boundary_acceleration.store(self.boundaries.pressure_acceleration(
                cluster,
                &chunk.planes,
                pressures,
                &mut chunk.reactions,
            ));
            cluster.previous_density.store(fluid);
            cluster.applied_pressure.store(pressure);
            *with_pressure = quads(cluster.position.load(simd), pressure);
        }
    }
}

/// Accelerates and moves the particles, by semi-implicit Euler.
///
/// The symmetric SPH pressure force (Monaghan, 1992) is aᵢ = −Σ m·(pᵢ/ρᵢ² + pⱼ/ρⱼ²)·∇W, which conserves momentum. With
/// ρ ≈ 1 and ∇W = −5·q³·x, it is 5·weight·Σ (pᵢ + pⱼ)·q³·x.
struct PressureForcePass<'a, 'b, S: Space> {
    water_params: WaterParams,
    forces: ExternalForces<'a, 'b, S>,
    boundaries: Boundaries<'a>,
    neighbours: Neighbours<'a>,
    with_pressure: &'a [Quad],
}

impl<Own: Space> PressureForcePass<'_, '_, Own> {
    #[inline(always)]
    fn push<S: Space, L: Simd, const SIZED: bool>(&self, simd: L, cluster: &Cluster, listed: &[u32]) -> Wide3<L> {
        let (position, pressure) = (cluster.position.load(simd), cluster.applied_pressure.load(simd));
        let (size, mut push) = (self.boundaries.sizes(simd, cluster), zero3(simd));
        for &other in listed {
            let (pair, other) = (self.neighbours.pair::<S, L, SIZED>(size, other), &self.with_pressure[other as usize]);
            let apart = offset(position, other);
            let q = one_minus(dot::<S, L>(apart, apart).sqrt() * pair.scale);
            add_scaled::<S, L>(
                &mut push,
                apart,
                (q * q) * (q * (pressure + other[3])) * (pair.share * pair.scale * pair.scale),
            );
        }
        push
    }
}

impl<Own: Space> Pass for PressureForcePass<'_, '_, Own> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, moved: &mut [Self::Output]) {
        self.forces.accelerate(simd, chunk);
        for (cluster, moved) in chunk.clusters.iter_mut().zip(moved) {
            let (listed, mixture) = (&chunk.neighbours[cluster.neighbours.clone()], self.neighbours.mixture);
            let push = if mixture.has_sizes {
                self.push::<S, L, true>(simd, cluster, listed)
            } else {
                self.push::<S, L, false>(simd, cluster, listed)
            };
            let factor = mixture.lanes(simd, &cluster.kinds, |own| 5.0 * self.water_params.weight / own.density);
            let acceleration = push * factor + cluster.boundary_acceleration.load(simd);
            let velocity = cluster.velocity.load(simd) + acceleration * self.boundaries.h;
            let velocity =
                self.boundaries.advect::<S, L>(cluster, (&mut chunk.planes, &mut chunk.reactions), velocity, true);
            cluster.velocity.store(velocity);
            *moved = quads(cluster.position.load(simd), zero(simd));
        }
    }
}

/// Measures the densities, ρᵢ = weight·Σ W + the boundaries' share, and updates the pressures.
struct DensityPass<'a> {
    water_params: WaterParams,
    boundaries: Boundaries<'a>,
    neighbours: Neighbours<'a>,
    moved: &'a [Quad],
}

impl DensityPass<'_> {
    #[inline(always)]
    fn sum<S: Space, L: Simd, const SIZED: bool>(&self, simd: L, cluster: &Cluster, listed: &[u32]) -> Wide<L> {
        let (position, size, mut sum) = (cluster.position.load(simd), self.boundaries.sizes(simd, cluster), zero(simd));
        for &other in listed {
            let (apart, pair) =
                (offset(position, &self.moved[other as usize]), self.neighbours.pair::<S, L, SIZED>(size, other));
            sum += wendland(one_minus(dot::<S, L>(apart, apart).sqrt() * pair.scale)) * pair.share;
        }
        sum
    }
}

impl Pass for DensityPass<'_> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, with_pressure: &mut [Self::Output]) {
        let (pressure_model, mut total) = (&self.water_params.pressure_model, zero(simd));
        chunk.planes.clear();
        for (cluster, with_pressure) in chunk.clusters.iter_mut().zip(with_pressure) {
            let (listed, mixture) = (&chunk.neighbours[cluster.neighbours.clone()], self.neighbours.mixture);
            let sum = if mixture.has_sizes {
                self.sum::<S, L, true>(simd, cluster, listed)
            } else {
                self.sum::<S, L, false>(simd, cluster, listed)
            };
            let fluid = sum * self.water_params.weight;
            let density =
                fluid + self.boundaries.find_boundaries::<S, L>(simd, cluster, &mut chunk.near, &mut chunk.planes);
            let rise = fluid - cluster.previous_density.load(simd);
            let stiffness =
                pressure_model.stiffness_at(density) * self.boundaries.stiffness_scale_at(simd, cluster, &chunk.planes);
            let [pressure, applied_pressure] = pressure_model.update_pressure(
                cluster.pressure.load(simd),
                [density, rise, stiffness],
                mixture.lanes(simd, &cluster.kinds, Substance::stickiness),
                self.boundaries.h,
            );
            let pressures = [applied_pressure, stiffness];
            cluster.boundary_acceleration.store(self.boundaries.pressure_acceleration(
                cluster,
                &chunk.planes,
                pressures,
                &mut chunk.reactions,
            ));
            cluster.previous_density.store(fluid);
            cluster.density.store(density);
            cluster.pressure.store(pressure);
            cluster.applied_pressure.store(applied_pressure);
            total += pressure * cluster.occupancy(simd);
            *with_pressure = quads(cluster.position.load(simd), applied_pressure);
        }
        chunk.pressure = total.sum();
    }
}
