//! Summing the active fields and integrating them over batches of particles.
//!
//! The sum is dv/dt = a − c·v, with a the explicit part and c ≥ 0 the damping rate. Taking the damping at the end of a
//! sub-step of length h (backward Euler) gives v' = v + h·(a − c·v'), so v' = (v + h·a) / (1 + h·c). The divisor is at
//! least 1, so no rate overshoots or reverses a velocity.
//!
//! Nothing here is generic over the space, so the kernels are compiled once, in this crate.

use glam::Vec3;

use crate::field::{Closure, FieldId};
use crate::formulas::{AccelerationTerms, WideParticles};
use crate::kind::FieldKind;
use crate::sample::FieldSample;
use tumult_core::{Error, Result};
use tumult_math::check::MAX_COORDINATE;
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Simd, SimdLevel, Wide3, dispatch};
use tumult_math::{D3, Vector, check};

/// One sub-step of a solver.
#[derive(Clone, Copy, Debug)]
pub struct FieldStep {
    /// The seconds that the solver has simulated.
    pub time: f64,
    /// The whole steps that it has taken. Noise is new for each.
    pub step: u64,
    /// The whole step's length, in seconds.
    pub dt: f32,
    /// The sub-step's length, in seconds.
    pub h: f32,
    /// The SIMD instruction set to use.
    pub level: SimdLevel,
}

/// Particles for fields to act on, eight to a block. The slices have the same length.
#[derive(Debug)]
pub struct FieldBatch<'a> {
    /// What the positions are relative to.
    pub origin: Vec3,
    /// In world units.
    pub positions: &'a [Lanes3],
    /// In world units a second.
    pub velocities: &'a mut [Lanes3],
    /// The particles' stable indices.
    pub ids: &'a [[u32; LANES]],
    /// The real particles. The lanes after them are padding.
    pub count: usize,
}

/// A custom field that made a step fail, as [`Fields::take_failure`](crate::Fields::take_failure) gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldFailure {
    /// The field whose closure returned NaN, or a value past ±10⁹.
    pub field: FieldId,
    /// What it returned, and where.
    pub error: Error,
}

/// The acceleration `explicit − damping·v` at one sample.
pub(crate) struct Evaluation {
    pub(crate) explicit: Vec3,
    pub(crate) damping: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct ActiveField {
    pub(crate) id: FieldId,
    pub(crate) kind: FieldKind<D3>,
    pub(crate) closure: Option<Closure>,
}

/// The active fields of a set, in 3D coordinates and in the order in which they are summed.
#[derive(Debug)]
pub(crate) struct ActiveFields {
    pub(crate) fields: Vec<ActiveField>,
    /// The world units in a metre.
    pub(crate) metre: f32,
    pub(crate) is_2d: bool,
}

tumult_core::clone_in_place!([] ActiveFields { fields, metre, is_2d });

/// One block of a batch, in memory.
struct ParticleBlock<'a> {
    origin: Vec3,
    positions: &'a Lanes3,
    velocities: &'a Lanes3,
    ids: &'a [u32; LANES],
    count: usize,
    time: f64,
    step: u64,
    dt: f32,
}

impl ActiveFields {
    pub(crate) fn integrate(&self, substep: &FieldStep, batch: FieldBatch<'_>) -> Result<(), FieldFailure> {
        dispatch(substep.level, Integrate { active: self, substep, batch })
    }

    pub(crate) fn evaluate(&self, sample: FieldSample<D3>) -> Result<Evaluation, FieldFailure> {
        dispatch(SimdLevel::Best, Evaluate { active: self, sample })
    }

    #[inline(always)]
    fn terms<L: Simd>(&self, simd: L, particles: &ParticleBlock<'_>) -> Result<AccelerationTerms<L>, FieldFailure> {
        let block = WideParticles {
            origin: particles.origin,
            position: particles.positions.load(simd),
            velocity: particles.velocities.load(simd),
            ids: particles.ids,
            step: particles.step,
            dt: particles.dt,
            metre: self.metre,
            is_2d: self.is_2d,
        };
        let mut terms = AccelerationTerms::zero(simd);
        for field in &self.fields {
            match &field.closure {
                Some(closure) => terms.explicit += call_custom(field.id, closure, particles)?.load(simd),
                None => terms.add(&field.kind, &block),
            }
        }
        Ok(terms)
    }
}

fn call_custom(id: FieldId, closure: &Closure, particles: &ParticleBlock<'_>) -> Result<Lanes3, FieldFailure> {
    let mut accelerations = Lanes3::default();
    for (lane, &index) in particles.ids.iter().enumerate().take(particles.count) {
        let position = particles.origin + Vec3::get(particles.positions, lane);
        let velocity = Vec3::get(particles.velocities, lane);
        let acceleration = closure.0(FieldSample {
            position,
            velocity,
            time: particles.time,
            step: particles.step,
            dt: particles.dt,
            index,
        });
        if !acceleration.is_finite() || acceleration.largest() > MAX_COORDINATE {
            let limit = format_args!("must be finite and within ±{MAX_COORDINATE:e}");
            let reason = format_args!("{id:?} gave {acceleration} at {position}, but an acceleration {limit}");
            return Err(FieldFailure { field: id, error: check::invalid("custom field", reason) });
        }
        acceleration.set(&mut accelerations, lane);
    }
    Ok(accelerations)
}

struct Integrate<'a, 'b> {
    active: &'a ActiveFields,
    substep: &'a FieldStep,
    batch: FieldBatch<'b>,
}

impl Kernel for Integrate<'_, '_> {
    type Output = Result<(), FieldFailure>;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Result<(), FieldFailure> {
        let (FieldStep { time, step, dt, h, .. }, batch) = (*self.substep, self.batch);
        debug_assert!(batch.count <= LANES * batch.positions.len(), "the batch holds its particles");
        let lanes = Lanes([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).load(simd);
        let blocks = batch.positions.iter().zip(batch.velocities).zip(batch.ids);
        for (first, ((positions, velocities), ids)) in (0..batch.count).step_by(LANES).zip(blocks) {
            let count = (batch.count - first).min(LANES);
            let particles = ParticleBlock { origin: batch.origin, positions, velocities, ids, count, time, step, dt };
            let AccelerationTerms { explicit, damping } = self.active.terms(simd, &particles)?;
            let before = velocities.load(simd);
            let after = (before + explicit * h) * (damping * h + 1.0).recip();
            let after = if self.active.is_2d { Wide3 { z: before.z, ..after } } else { after };
            velocities.store(after.or_else(lanes.lt(count as f32), before));
        }
        Ok(())
    }
}

struct Evaluate<'a> {
    active: &'a ActiveFields,
    sample: FieldSample<D3>,
}

impl Kernel for Evaluate<'_> {
    type Output = Result<Evaluation, FieldFailure>;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Self::Output {
        let FieldSample { position: origin, velocity, time, step, dt, index } = self.sample;
        let (positions, mut lanes, ids) = (&Lanes3::default(), Lanes3::default(), &[index; LANES]);
        velocity.set(&mut lanes, 0);
        let particles = ParticleBlock { origin, positions, velocities: &lanes, ids, count: 1, time, step, dt };
        let AccelerationTerms { explicit, damping } = self.active.terms(simd, &particles)?;
        let (mut explicit_lanes, mut damping_lanes) = (Lanes3::default(), Lanes::default());
        explicit_lanes.store(explicit);
        damping_lanes.store(damping);
        Ok(Evaluation { explicit: Vec3::get(&explicit_lanes, 0), damping: damping_lanes.0[0] })
    }
}
