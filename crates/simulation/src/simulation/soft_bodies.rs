//! A simulation's cloths, ropes and soft solids.

use std::borrow::{Borrow, BorrowMut};

use smallvec::SmallVec;
use tumult_core::{BodyId, Filter, Result};
use tumult_math::{Aabb, Space};
use tumult_softbody::{Skin, SoftBody, SoftBodyDef, SoftEvent};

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
        let bodies = self.state.soft_bodies.iter_mut().map(|(_, body)| body);
        let mut members: SmallVec<[GroupMember<S>; 32]> = bodies.map(|body| GroupMember::new(body, dt)).collect();
        let mut rest = &mut members[..];
        while !rest.is_empty() {
            let group;
            let size = gather_group(rest);
            (group, rest) = rest.split_at_mut(size);
            SoftBody::step_together(group, dt, (&mut self.world, &self.state.fields))?;
        }
        Ok(())
    }
}

#[cfg(feature = "dim3")]
impl Simulation<tumult_math::D3> {
    /// Fills `mesh` with a soft body's surface, as it is to be drawn in this frame.
    pub fn drawn_mesh(&self, id: SoftBodyId, mesh: &mut tumult_softbody::SurfaceMesh) -> Result<()> {
        self.soft_body(id).map(|body| body.mesh_between(mesh, self.fraction()))
    }
}

struct GroupMember<'a, S: Space> {
    swept_bounds: Aabb<S>,
    filter: Filter,
    body: &'a mut SoftBody<S>,
}

impl<'a, S: Space> GroupMember<'a, S> {
    fn new(body: &'a mut SoftBody<S>, dt: f32) -> Self {
        Self { swept_bounds: body.swept_bounds(dt), filter: body.filter(), body }
    }
}

impl<S: Space> Borrow<SoftBody<S>> for GroupMember<'_, S> {
    fn borrow(&self) -> &SoftBody<S> {
        self.body
    }
}

impl<S: Space> BorrowMut<SoftBody<S>> for GroupMember<'_, S> {
    fn borrow_mut(&mut self) -> &mut SoftBody<S> {
        self.body
    }
}

/// Moves the first member's connected component to the front, and returns its size.
///
/// It is a breadth-first search over overlapping swept bounds. Rotating keeps the order of the rest, for determinism.
fn gather_group<S: Space>(members: &mut [GroupMember<S>]) -> usize {
    let (mut size, mut next) = (1, 0);
    while next < size {
        let (swept_bounds, filter, known) = (members[next].swept_bounds, members[next].filter, size);
        for index in known..members.len() {
            if members[index].filter.meets(filter) && members[index].swept_bounds.overlaps(&swept_bounds) {
                members[size..=index].rotate_right(1);
                size += 1;
            }
        }
        next += 1;
    }
    size
}
