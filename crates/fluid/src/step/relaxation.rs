//! Double density relaxation (Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation", 2005).
//!
//! After viscosity and a prediction step, each iteration takes, with q = 1 − r over a particle's neighbours,
//!
//! ```text
//! ρ = Σ q²,        P = k·(ρ − ρ₀)
//! ρ_near = Σ q³,   P_near = k_near·ρ_near
//! Δxᵢ = ½·h²·Σ ((Pᵢ + Pⱼ)·q + (P_nearᵢ + P_nearⱼ)·q²)·x/r
//! ```
//!
//! The paper moves one particle's neighbours at a time. Here all pairs move at once, as in a Jacobi pass, so the order
//! does not matter. That needs h² times the stiffness of the stiffest wave to stay under [`MAX_GAIN`], which sets the
//! sub-step.

use tumult_core::Result;
use tumult_math::Space;
use tumult_math::simd::{LANES, Quad, Simd, Wide};

use crate::caches::JUST_ADDED;
use crate::model::Relaxation;
use crate::rest_lattice::LatticeSums;
use crate::step::boundaries::{Boundaries, BoundaryKernel};
use crate::step::cfl::{FlowStats, Round};
use crate::step::chunk::Chunk;
use crate::step::cluster::{PackedParticle, quads, side_by_side};
use crate::step::context::{FluidStep, Solver};
use crate::step::forces::ExternalForces;
use crate::step::non_pressure::jitter_directions;
use crate::step::passes::Pass;
use crate::step::wide::{add_scaled, dot, offset, one_minus, zero, zero3};

/// The model's numbers are for steps of this many seconds, and its stiffnesses are in pixels of this many metres.
const FRAME: f32 = 1.0 / 60.0;
const PIXEL: f32 = 1.0 / 30.0;
/// How many support radii the flow may go in a sub-step.
const TRAVEL: f32 = 0.7;
/// The most that an iteration may undo of the stiffest wave in the fluid at rest. At 2 it would ring for ever.
const MAX_GAIN: f32 = 1.3;
/// The stiffest wave is about three support radii long. This is the square of its wavenumber.
const STIFFEST_WAVE: f32 = 5.0;
/// The near density that an overfull cluster is taken to have.
const OVERFULL_DENSITY: f32 = 100.0;
/// The furthest that an iteration moves a particle, in support radii.
const FURTHEST_MOVE: f32 = 0.2;
/// The acceleration, in m/s², that scatters particles which have no direction to part in.
const JITTER: f32 = 1.5;
/// A particle that is added where the density is this many times that at rest starts weak, so that it does not explode.
const CROWDED: f32 = 1.3;
/// Its strength then, over the square of that ratio, and the seconds in which that grows by a factor of e.
const WEAKNESS: [f32; 2] = [1e-3, 0.15];
/// The model in the solver's units, in which pressures are accelerations.
struct RelaxationParams {
    rest_density: f32,
    stiffness: [f32; 2],
    at_rest: LatticeSums,
    /// The share of a difference in velocity that each side of a pair loses in a sub-step, over q.
    viscosity: f32,
}

impl RelaxationParams {
    /// How fast the stress grows as the fluid is squeezed.
    fn bulk_stiffness(&self) -> f32 {
        [0, 1].map(|kind| self.stiffness[kind] * self.at_rest.densities[kind] * self.at_rest.virials[kind]).iter().sum()
    }
}

impl<S: Space> FluidStep<'_, '_, S> {
    /// A round is one sub-step.
    pub(crate) fn relaxation_round(&mut self, model: Relaxation, stats: FlowStats, left: f32) -> Result<Round> {
        let params = self.params;
        let stiffness = [model.stiffness(), model.near_stiffness()].map(|k| k * PIXEL * params.metre / (FRAME * FRAME));
        let at_rest = LatticeSums::new(params.spacing, S::DIMENSIONS);
        let mut relaxation =
            RelaxationParams { rest_density: model.rest_density(), stiffness, at_rest, viscosity: 0.0 };
        let stiffest = STIFFEST_WAVE * relaxation.bulk_stiffness();
        let longest = (MAX_GAIN / stiffest).sqrt().min(TRAVEL / stats.speed).clamp(params.shortest_substep, FRAME);
        let round = Round::first_of(left, longest, longest);
        let h = round.h;
        // A stiffness that the shortest sub-step could not bear is lowered.
        relaxation.stiffness = stiffness.map(|k| k * (1.01 * MAX_GAIN / (stiffest * h * h)).min(1.0));
        relaxation.viscosity = 0.5 * (model.viscosity() * h / FRAME);
        // Boundaries add no density. At this model's negative pressures, that would make particles stick to them.
        let boundary_kernel = BoundaryKernel::nothing(TRAVEL);

        self.find_neighbours(round, h);
        let field_step = self.field_step(h);
        let Solver { mixture, chunks, obstacles, records, moved, with_two_pressures, .. } = &mut *self.solver;
        let boundaries = Boundaries { obstacles, params: &params, mixture, boundary_kernel, has_friction: false, h };
        self.runner.run::<S, _>(
            &RelaxationViscosityPass { relaxation: &relaxation, boundaries, records: records.as_flattened() },
            chunks,
            &mut Vec::new(),
        );
        obstacles.advance(&params, h);
        let boundaries = Boundaries { obstacles, params: &params, mixture, boundary_kernel, has_friction: false, h };
        let forces = ExternalForces { params: &params, mixture, states: self.states, fields: self.fields, field_step };
        self.runner.run::<S, _>(&PredictPass { forces, boundaries }, chunks, moved);
        for _ in 0..model.iterations() {
            self.runner.run::<S, _>(
                &DoubleDensityPass { relaxation: &relaxation, boundaries, moved: moved.as_flattened() },
                chunks,
                with_two_pressures,
            );
            self.runner.run::<S, _>(
                &RelaxPass { boundaries, with_pressure: with_two_pressures.as_flattened() },
                chunks,
                moved,
            );
        }
        self.elapsed += h;
        self.collect_reactions()?;
        self.solver.obstacles.flush_impulses(&params, h);
        Ok(round)
    }
}

/// Draws neighbours' velocities together, finds the boundaries, and sets each particle's strength.
struct RelaxationViscosityPass<'a> {
    relaxation: &'a RelaxationParams,
    boundaries: Boundaries<'a>,
    records: &'a [PackedParticle],
}

impl Pass for RelaxationViscosityPass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, _: &mut [()]) {
        let (relaxation, h) = (self.relaxation, self.boundaries.h);
        chunk.planes.clear();
        for cluster in &mut chunk.clusters {
            let (position, mut velocity) = (cluster.position.load(simd), cluster.velocity.load(simd));
            let (mut weight, mut near, mut slip) = (zero(simd), zero(simd), zero3(simd));
            for &other in &chunk.neighbours[cluster.neighbours.clone()] {
                let [other_position, other_velocity] = &self.records[other as usize];
                let apart = offset(position, other_position);
                let q = one_minus(dot::<S, L>(apart, apart).sqrt());
                weight += q;
                near += q * q * q;
                add_scaled::<S, L>(&mut slip, offset(velocity, other_velocity), q);
            }
            // A crowd would overshoot, so there each particle takes only its share.
            velocity -= slip * ((weight * relaxation.viscosity).max(1.0).recip() * relaxation.viscosity);

            let crowding = if cluster.is_overfull { Wide::splat(simd, OVERFULL_DENSITY) } else { near - 1.0 };
            let crowding = crowding * relaxation.at_rest.densities[1].max(0.5).recip();
            let at_birth = crowding.gt(CROWDED).select(((crowding * crowding).recip() * WEAKNESS[0]).max(1e-6), 1.0);
            let weakness = cluster.pressure.load(simd);
            let grown = if cluster.is_overfull { at_birth } else { one_minus(weakness) * (1.0 + h / WEAKNESS[1]) };
            let strength = weakness.lt(JUST_ADDED).select(grown, at_birth);
            // Two at one point, with nothing else near, have these sums; a lattice never has.
            let is_stuck = (strength.lt(1.0) | near.gt(1.99)) & near.gt(weight * 0.99);
            if cluster.is_overfull || is_stuck.any() {
                let jitter = JITTER * self.boundaries.params.metre * h;
                let jitter = is_stuck.select(jitter, if cluster.is_overfull { jitter } else { 0.0 });
                velocity += jitter_directions::<S>(cluster).load(simd) * jitter;
            }
            cluster.pressure.store(one_minus(strength));
            cluster.velocity.store(velocity);
            self.boundaries.find_boundaries::<S, L>(simd, cluster, &mut chunk.near, &mut chunk.planes);
        }
    }
}

/// Accelerates the particles, and moves them as if they were alone.
struct PredictPass<'a, 'b, S: Space> {
    forces: ExternalForces<'a, 'b, S>,
    boundaries: Boundaries<'a>,
}

impl<Own: Space> Pass for PredictPass<'_, '_, Own> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, moved: &mut [Self::Output]) {
        self.forces.accelerate(simd, chunk);
        for (cluster, moved) in chunk.clusters.iter_mut().zip(moved) {
            let (lists, velocity) = ((&mut chunk.planes[..], &mut chunk.reactions), cluster.velocity.load(simd));
            let velocity = self.boundaries.advect::<S, L>(cluster, lists, velocity, true);
            cluster.velocity.store(velocity);
            *moved = quads(cluster.position.load(simd), one_minus(cluster.pressure.load(simd)));
        }
    }
}

/// Finds both densities and both pressures.
struct DoubleDensityPass<'a> {
    relaxation: &'a RelaxationParams,
    boundaries: Boundaries<'a>,
    /// Positions and strengths.
    moved: &'a [Quad],
}

impl Pass for DoubleDensityPass<'_> {
    type Output = [[Quad; 2]; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, with_pressure: &mut [Self::Output]) {
        let RelaxationParams { rest_density, stiffness, .. } = self.relaxation;
        chunk.planes.clear();
        for (cluster, with_pressure) in chunk.clusters.iter_mut().zip(with_pressure) {
            let (position, strength) = (cluster.position.load(simd), one_minus(cluster.pressure.load(simd)));
            let (mut density, mut near, scale) = (zero(simd), zero(simd), strength.recip());
            for &other in &chunk.neighbours[cluster.neighbours.clone()] {
                let other = &self.moved[other as usize];
                let apart = offset(position, other);
                let q = one_minus(dot::<S, L>(apart, apart).sqrt());
                // A weaker particle counts for less.
                let square = q * q * (scale * other[3]).min(1.0);
                density += square;
                near += square * q;
            }
            self.boundaries.find_boundaries::<S, L>(simd, cluster, &mut chunk.near, &mut chunk.planes);
            let [density, near] = [(density - 1.0).max(0.0), (near - 1.0).max(0.0)];
            let [far, near] = [(density - *rest_density) * stiffness[0] * strength, near * stiffness[1] * strength];
            cluster.density.store(density);
            cluster.applied_pressure.store(far);
            cluster.near_pressure.store(near);
            *with_pressure = side_by_side(quads(position, far), quads(zero3(simd), near));
        }
    }
}

/// Moves the particles by their pressures, and changes their velocities to match.
struct RelaxPass<'a> {
    boundaries: Boundaries<'a>,
    with_pressure: &'a [[Quad; 2]],
}

impl Pass for RelaxPass<'_> {
    type Output = [Quad; LANES];

    #[inline(always)]
    fn run<S: Space, L: Simd>(&self, simd: L, chunk: &mut Chunk, moved: &mut [Self::Output]) {
        let h = self.boundaries.h;
        for (cluster, moved) in chunk.clusters.iter_mut().zip(moved) {
            let (position, mut push) = (cluster.position.load(simd), zero3(simd));
            let (far, near) = (cluster.applied_pressure.load(simd), cluster.near_pressure.load(simd));
            for &other in &chunk.neighbours[cluster.neighbours.clone()] {
                let [other, [.., other_near]] = &self.with_pressure[other as usize];
                let apart = offset(position, other);
                let distance = (dot::<S, L>(apart, apart) + 1e-12).sqrt();
                let q = one_minus(distance);
                add_scaled::<S, L>(&mut push, apart, (far + other[3] + (near + *other_near) * q) * (q / distance));
            }
            let change = push * self.boundaries.mixture.lanes(simd, &cluster.kinds, |own| 0.5 * h / own.density);
            let change = change.clamp_length(Wide::splat(simd, FURTHEST_MOVE / h));
            let change =
                self.boundaries.advect::<S, L>(cluster, (&mut chunk.planes, &mut chunk.reactions), change, false);
            cluster.velocity.store(cluster.velocity.load(simd) + change);
            *moved = quads(cluster.position.load(simd), one_minus(cluster.pressure.load(simd)));
        }
    }
}
