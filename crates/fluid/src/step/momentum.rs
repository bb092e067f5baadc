//! Keeping the momentum of fluid that nothing holds. See [`Ledger`](tumult_coupling::Ledger).

use tumult_coupling::{BoundaryMeshes, Wrench};
use tumult_math::Space;
use tumult_math::glam::Vec3;
use tumult_math::simd::Pack;

use crate::state::State;
use crate::step::context::Solver;
use crate::step::params::StepParams;

impl Solver {
    /// Corrects the solved velocities, before they are written to the states.
    pub(crate) fn keep_momentum<S: Space>(
        &mut self,
        (params, dt): (&StepParams, f32),
        states: &[&mut State<S>],
        meshes: Option<&mut BoundaryMeshes>,
    ) {
        let (Self { ledger, chunks, roster, mixture, obstacles, .. }, scale) = (self, params.support_radius);
        if obstacles.is_held || states.iter().any(|state| !state.accelerations.is_empty()) {
            return;
        }
        ledger.begin(dt);
        for (cluster, lane) in chunks.clusters().flat_map(|cluster| (0..cluster.count).map(move |lane| (cluster, lane)))
        {
            let substance = &mixture.substances[usize::from(cluster.kinds[lane])];
            let (state, index) =
                (&states[substance.member], roster.entries[cluster.roster_index.0[lane] as usize].index as usize);
            ledger.add(
                substance.mass * params.mass,
                [S::lift(state.positions[index]) - params.origin, Vec3::get(&cluster.position, lane) * scale],
                [S::lift(state.velocities[index]), Vec3::get(&cluster.velocity, lane) * scale],
                substance.gravity * scale,
            );
        }
        ledger.open();
        obstacles.rigid.bodies.iter().filter(|proxy| proxy.is_dynamic()).for_each(|proxy| ledger.enter_reaction(proxy));
        if let Some(meshes) = meshes {
            for (vertex, impulse) in obstacles.soft.impulses() {
                ledger.enter_at_end(meshes.paths[vertex][1] - params.origin, impulse * (-params.mass * scale));
            }
            for index in 0..meshes.meshes.len() {
                let mesh = &meshes.meshes[index];
                let is_near =
                    |_: &Wrench| meshes.bounds_of(mesh).translated(-params.origin).overlaps(&params.reachable(dt));
                if let Some(owed) = mesh.owed.filter(is_near) {
                    meshes.meshes[index].owed = None;
                    ledger.take_over(Wrench { point: owed.point - params.origin, ..owed });
                }
            }
        }
        let mut corrections = ledger.corrections();
        for cluster in chunks.in_use().iter_mut().flat_map(|chunk| &mut chunk.clusters) {
            for (lane, correction) in (0..cluster.count).zip(&mut corrections) {
                (Vec3::get(&cluster.velocity, lane) + correction / scale).set(&mut cluster.velocity, lane);
            }
        }
    }
}
