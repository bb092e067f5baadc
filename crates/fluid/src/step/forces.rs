//! What acts on particles from outside: gravity, the queued accelerations and the force fields.

use tumult_fields::Fields;
use tumult_fields::solver::{FieldBatch, FieldStep};
use tumult_math::Space;
use tumult_math::simd::{LANES, Lanes3, Simd, Wide3};

use crate::state::State;
use crate::step::chunk::{CHUNK, Chunk};
use crate::step::mixture::Mixture;
use crate::step::params::StepParams;

/// For one sub-step.
#[derive(Clone, Copy)]
pub(crate) struct ExternalForces<'a, 'b, S: Space> {
    pub(crate) params: &'a StepParams,
    pub(crate) mixture: &'a Mixture,
    pub(crate) states: &'a [&'b mut State<S>],
    pub(crate) fields: Option<&'a Fields<S>>,
    pub(crate) field_step: FieldStep,
}

impl<S: Space> ExternalForces<'_, '_, S> {
    #[inline(always)]
    pub(crate) fn accelerate<L: Simd>(&self, simd: L, chunk: &mut Chunk) {
        let (params, h) = (self.params, self.field_step.h);
        for cluster in &mut chunk.clusters {
            let mut velocity =
                cluster.velocity.load(simd) + self.mixture.vectors(simd, &cluster.kinds, |own| own.gravity) * h;
            for (member, state) in self.states.iter().enumerate().filter(|(_, state)| !state.accelerations.is_empty()) {
                let in_world = cluster.position.load(simd) * params.support_radius + Wide3::splat(simd, params.origin);
                let time = self.mixture.lanes(simd, &cluster.kinds, |own| if own.member == member { h } else { 0.0 });
                velocity += tumult_fields::solver::external_acceleration(&state.accelerations, in_world)
                    * (time * params.support_radius.recip());
            }
            cluster.velocity.store(velocity);
        }
        if let Some(fields) = self.fields {
            self.apply_fields(simd, fields, chunk);
        }
    }

    #[inline(always)]
    fn apply_fields<L: Simd>(&self, simd: L, fields: &Fields<S>, chunk: &mut Chunk) {
        let (mut positions, mut velocities) = ([Lanes3::default(); CHUNK], [Lanes3::default(); CHUNK]);
        let (mut ids, blocks, support_radius) = ([[0; LANES]; CHUNK], chunk.clusters.len(), self.params.support_radius);
        for (index, cluster) in chunk.clusters.iter().enumerate() {
            positions[index].store(cluster.position.load(simd) * support_radius);
            velocities[index].store(cluster.velocity.load(simd) * support_radius);
            ids[index] = cluster.ids;
        }
        let batch = FieldBatch {
            origin: self.params.origin,
            positions: &positions[..blocks],
            velocities: &mut velocities[..blocks],
            ids: &ids[..blocks],
            count: blocks * LANES,
        };
        chunk.error = tumult_fields::solver::integrate(fields, &self.field_step, batch).err();
        for (cluster, velocity) in chunk.clusters.iter_mut().zip(&velocities) {
            cluster.velocity.store(velocity.load(simd) * support_radius.recip());
        }
    }
}
