//! A simulation's cloths, ropes and soft solids.

use std::borrow::Borrow;

use smallvec::SmallVec;
use tumult_core::{BodyId, Result};
use tumult_softbody::{Skin, SoftBody, SoftBodyDef, SoftEvent};

use super::groups::{Member, step_groups};
use super::solver_arena::accessors;
use super::{Dimension, Simulation};

tumult_core::define_id! {
    /// Names a soft body in its simulation.
    SoftBodyId
}

impl<S: Dimension> Simulation<S> {
    /// Adds a cloth, a rope or a soft solid, at the simulation's unit scale.
    pub fn add_soft_body(&mut self, def: impl Borrow<SoftBodyDef<S>>) -> Result<SoftBodyId> {
        let body = SoftBody::new(def.borrow().clone().units_per_metre(self.world.units_per_metre()))?;
        Ok(self.state.soft_bodies.add(body))
    }

    accessors!(
        "soft body",
        SoftBodyId,
        SoftBody,
        state.soft_bodies,
        soft_body,
        soft_body_mut,
        soft_bodies,
        soft_bodies_mut,
        remove_soft_body
    );

    /// Pins a particle of a soft body to a rigid body, as [`SoftBody::pin_to_body`] does.
    pub fn pin_soft_body_to_body(&mut self, id: SoftBodyId, particle: usize, body: BodyId) -> Result<()> {
        self.state.soft_bodies.get_mut(id)?.pin_to_body(particle, &self.world, body)
    }

    /// Puts a soft body on a character or a rigid body, as [`SoftBody::put_on_body`] does.
    pub fn put_soft_body_on(&mut self, id: SoftBodyId, skin: &Skin<S>, wearer: BodyId) -> Result<()> {
        self.state.soft_bodies.get_mut(id)?.put_on_body(skin, &self.world, wearer)
    }

    /// What happened to soft bodies in all ticks of the last frame, in order.
    pub fn soft_events(&self) -> impl ExactSizeIterator<Item = (SoftBodyId, SoftEvent<S>)> {
        self.state.soft_events.iter().copied()
    }

    /// Where to draw a soft body's particles in this frame, in world units. See [`drawn_pose`](Self::drawn_pose).
    pub fn drawn_soft_particles(&self, id: SoftBodyId) -> Result<impl ExactSizeIterator<Item = S::Vector>> {
        Ok(self.soft_body(id)?.positions_between(self.fraction()))
    }

    /// Steps each group of soft bodies that might touch in one solve.
    pub(super) fn step_soft_bodies(&mut self, dt: f32) -> Result<()> {
        let bodies = self.state.soft_bodies.iter_mut();
        let members =
            bodies.map(|(_, solver)| Member { swept_bounds: solver.swept_bounds(dt), filter: solver.filter(), solver });
        let mut members: SmallVec<[Member<S, SoftBody<S>>; 32]> = members.collect();
        step_groups(
            &mut members,
            |_, _| true,
            |group| SoftBody::step_together(group, dt, (&mut self.world, &self.state.fields)).map(drop),
        )
    }
}

#[cfg(feature = "dim3")]
impl Simulation<tumult_math::D3> {
    /// Fills `mesh` with a soft body's surface, as it is to be drawn in this frame.
    pub fn drawn_mesh(&self, id: SoftBodyId, mesh: &mut tumult_softbody::SurfaceMesh) -> Result<()> {
        self.soft_body(id).map(|body| body.mesh_between(mesh, self.fraction()))
    }
}
