//! Keeping the momentum of soft bodies that nothing holds. See [`Ledger`](tumult_coupling::Ledger).

use std::borrow::BorrowMut;

use tumult_coupling::Wrench;
use tumult_math::Space;
use tumult_math::glam::Vec3;

use crate::body::SoftBody;
use crate::solver::substep::Workspace;
use crate::state::State;

impl<S: Space> State<S> {
    /// Whether, in the step that `workspace` has solved, only gravity, fluid and loose bodies acted on it.
    pub(crate) fn flew_freely(&self, workspace: &Workspace, soft_body: usize) -> bool {
        let (settings, rigid) = (&self.settings, &workspace.rigid);
        let mut near = workspace.candidates.colliders_near(soft_body).map(|near| rigid.colliders[near].body_index);
        self.held.is_empty()
            && self.forces.is_empty()
            && self.accelerations.is_empty()
            && self.skin.is_none()
            && settings.bounds.is_none()
            && settings.wind.is_none()
            && settings.damping == 0.0
            && !workspace.soft_bodies[soft_body].is_afloat
            && near.all(|proxy| rigid.bodies[proxy].is_loose())
    }

    /// Adds its particles to the ledger, while they are staged and not yet stored.
    pub(crate) fn add_to_ledger(&self, workspace: &mut Workspace, soft_body: usize, dt: f32) {
        let Workspace { ledger, staged, origin, soft_bodies, fluid_impulses, .. } = workspace;
        let start = |index: usize| (S::lift(self.positions[index]) - *origin) + self.rounding_errors[index];
        for index in self.topology.all_weld_roots().map(|index| index as usize) {
            ledger.add(
                self.topology.relative_masses[index] * self.settings.particle_mass,
                [start(index), staged.positions[index]],
                [S::lift(self.velocities[index]), staged.velocities[index]],
                soft_bodies[soft_body].settings.gravity,
            );
        }
        let loads = self.fluid_loads.iter().enumerate().filter(|(_, load)| load.force != Vec3::ZERO);
        fluid_impulses.extend(loads.map(|(index, load)| (soft_body, [start(index), load.force * dt])));
    }
}

/// Gives the stored particles what they lack, or leaves it for the fluid that pushed them.
pub(crate) fn settle<S: Space>(bodies: &mut [impl BorrowMut<SoftBody<S>>], workspace: &mut Workspace) {
    let Workspace { ledger, rigid, origin, soft_bodies, fluid_impulses, .. } = workspace;
    ledger.open();
    rigid.bodies.iter().filter(|proxy| proxy.is_dynamic()).for_each(|proxy| ledger.enter_reaction(proxy));
    fluid_impulses.iter().for_each(|&(_, [point, impulse])| ledger.enter_at_start(point, impulse));
    if let Some(&(wet, _)) = fluid_impulses.first() {
        let owed = ledger.shortfall();
        bodies[wet].borrow_mut().owed = Some(Wrench { point: owed.point + *origin, ..owed });
        return;
    }
    let mut corrections = ledger.corrections();
    for (body, solved) in bodies.iter_mut().zip(&*soft_bodies) {
        let state = &mut body.borrow_mut().state;
        // A tear has added particles since, but only at the end.
        for (index, correction) in solved.topology.all_weld_roots().zip(&mut corrections) {
            state.velocities[index as usize] += S::flatten(correction);
        }
        for (index, &root) in state.topology.weld_roots.iter().enumerate() {
            state.velocities[index] = state.velocities[root as usize];
        }
    }
}
