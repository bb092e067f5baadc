//! Frames and ticks.

use tumult_core::{Result, Ticks};
use tumult_fields::Accelerations;

use super::{Dimension, Simulation, State};

/// Memory that ticks reuse.
#[derive(Default)]
pub(super) struct Scratch<S: Dimension> {
    /// The state before the current tick, which is restored if a solver fails.
    before: Option<State<S>>,
    #[cfg(feature = "fluid")]
    pub(super) boundaries: tumult_coupling::BoundaryMeshes,
    /// The soft body of each boundary mesh.
    #[cfg(all(feature = "fluid", feature = "softbody"))]
    pub(super) boundary_owners: Vec<super::SoftBodyId>,
}

impl<S: Dimension> Simulation<S> {
    /// Adds a frame of `frame_time` seconds, takes the ticks that are due, and replaces the [`events`](Self::events).
    ///
    /// An acceleration or an attraction that was given to cloth or fluid lasts through those ticks, even if there are
    /// none. A negative or NaN time is an error. A tick that fails is undone and ends the frame; those before it stay.
    /// Only GPU cloth that had already stepped in that tick stays stepped.
    pub fn advance(&mut self, frame_time: f32) -> Result<Ticks> {
        self.advance_with(frame_time, |_| Ok(()))
    }

    /// As [`advance`](Self::advance), and calls `before_tick` before each tick.
    ///
    /// Apply forces, steer and pour there, and the result does not depend on the frame rate. The world's own
    /// [`events`](tumult_dynamics::World::events) are then those of the tick before.
    pub fn advance_with(
        &mut self,
        frame_time: f32,
        mut before_tick: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<Ticks> {
        let ticks = self.state.clock.advance(frame_time)?;
        self.clear_events();
        self.for_accelerations(|next, frame_accelerations| {
            frame_accelerations.clone_from(next);
            next.clear();
        });
        let outcome = (0..ticks.count).try_for_each(|_| {
            self.for_accelerations(|next, frame_accelerations| next.add_all(frame_accelerations));
            before_tick(self)?;
            self.take_tick().map(|()| self.changes.add(&self.world))
        });
        self.for_accelerations(|next, _| next.clear());
        outcome.map(|()| ticks)
    }

    /// Takes one tick now, whatever the clock says, and replaces the [`events`](Self::events).
    ///
    /// It is for games that count ticks themselves, and for catching up after a [`restore`](Self::restore).
    pub fn tick(&mut self) -> Result<()> {
        let old = self.state.events.len();
        #[cfg(feature = "softbody")]
        let old_soft = self.state.soft_events.len();
        self.take_tick()?;
        self.changes.clear();
        self.changes.add(&self.world);
        self.state.events.drain(..old);
        #[cfg(feature = "softbody")]
        self.state.soft_events.drain(..old_soft);
        Ok(())
    }

    fn take_tick(&mut self) -> Result<()> {
        match &mut self.scratch.before {
            Some(before) => before.clone_from(&self.state),
            None => self.scratch.before = Some(self.state.clone()),
        }
        if let Err(error) = self.step_solvers(self.state.clock.tick_length()) {
            self.scratch.before.iter().for_each(|before| self.state.clone_from(before));
            tumult_coupling::Surroundings::clear_particle_impulses(&mut self.world);
            return Err(error);
        }
        self.state.ticks += 1;
        self.state.events.extend(self.world.events());
        #[cfg(feature = "softbody")]
        for (id, body) in self.state.soft_bodies.iter() {
            self.state.soft_events.extend(body.events().map(|event| (id, event)));
        }
        Ok(())
    }

    /// The coupling is staggered: each solver steps once, against the latest state of the others.
    ///
    /// Particles see the rigid bodies as they were at the start of the tick, and the rigid step takes their reaction
    /// impulses in the same tick. The fluid's load on a soft body acts in the next tick. The rigid world goes last
    /// because a failed rigid step changes nothing, so only the particle solvers need a copy to undo a tick.
    fn step_solvers(&mut self, dt: f32) -> Result<()> {
        #[cfg(feature = "gpu")]
        self.step_gpu_cloths(dt)?;
        #[cfg(feature = "softbody")]
        self.step_soft_bodies(dt)?;
        #[cfg(feature = "fluid")]
        self.step_fluids(dt)?;
        self.world.step_in(dt, &self.state.fields)?;
        #[cfg(feature = "softbody")]
        self.state.soft_bodies.iter_mut().for_each(|(_, body)| body.follow_bodies(&self.world));
        Ok(())
    }

    fn clear_events(&mut self) {
        self.changes.clear();
        self.state.events.clear();
        #[cfg(feature = "softbody")]
        self.state.soft_events.clear();
    }

    #[cfg_attr(
        not(any(feature = "softbody", feature = "fluid")),
        expect(unused_variables, reason = "no solver takes accelerations")
    )]
    fn for_accelerations(&mut self, visit: fn(&mut Accelerations, &mut Accelerations)) {
        #[cfg(feature = "gpu")]
        self.gpu_cloths.for_accelerations(|cloth| cloth.accelerations_mut(), visit);
        #[cfg(feature = "softbody")]
        self.state.soft_bodies.for_accelerations(|body| body.accelerations_mut(), visit);
        #[cfg(feature = "fluid")]
        self.state.fluids.for_accelerations(|fluid| fluid.accelerations_mut(), visit);
    }
}
