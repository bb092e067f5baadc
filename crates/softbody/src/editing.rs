//! Pinning, grabbing, pushing and adding to a soft body.

use std::sync::Arc;

use tumult_core::{BodyId, Result};
use tumult_coupling::Surroundings;
use tumult_math::glam::{Vec2, Vec3};
use tumult_math::{Pose, Rotation, Space, Vector, check};

use crate::body::SoftBody;
use crate::carrier::{Carrier, PinnedBody};
use crate::spring::Spring;
use crate::state::{HeldParticle, Hold};
use crate::topology::{MAX_PARTICLES, Stitch, sorted};

/// Positions are in world units. A particle is free unless it is pinned or grabbed.
impl<S: Space> SoftBody<S> {
    fn weld_root(&self, index: usize) -> Result<u32> {
        self.state.topology.weld_root(index)
    }

    fn hold(&mut self, particle: u32, hold: Hold) {
        let state = &mut self.state;
        state.rest.wake();
        match state.find_held(particle) {
            Ok(place) => state.held[place].hold = hold,
            Err(place) => state
                .held
                .insert(place, HeldParticle { particle, hold, from: S::lift(state.positions[particle as usize]) }),
        }
    }

    /// Holds a particle where it is. [`set_position`](Self::set_position) can still move it.
    #[doc(alias("kinematic", "fix"))]
    pub fn pin(&mut self, index: usize) -> Result<()> {
        self.hold(self.weld_root(index)?, Hold::Pin);
        Ok(())
    }

    /// Pins row 0 of a grid.
    pub fn pin_top_row(&mut self) -> Result<()> {
        let grid = self.grid().ok_or_else(|| check::invalid("top row", "only a grid has one"))?;
        (0..grid.cols).try_for_each(|index| self.pin(index))
    }

    /// Pins a particle, where it is, to a rigid body, which then carries it and feels its pull.
    ///
    /// A character does not feel it. If the body is teleported, what only it holds goes along. The pin falls out if the body is removed. In a step with no world, it stays where it is.
    #[doc(alias("attach", "anchor"))]
    pub fn pin_to_body(&mut self, index: usize, world: &impl Surroundings<S>, body: BodyId) -> Result<()> {
        let (particle, motion) = (self.weld_root(index)?, world.motion(body, 1.0)?);
        let anchor = motion.rotation.unrotate(S::lift(self.positions()[index]) - motion.center) + motion.local_center;
        self.hold(particle, Hold::Body(body, anchor));
        if self.state.pinned_bodies.iter().all(|pinned| pinned.body != body) {
            self.state.pinned_bodies.push(PinnedBody { body, carrier: Carrier::of_body(&motion) });
        }
        Ok(())
    }

    /// Takes out a particle's pin, if it has one.
    pub fn unpin(&mut self, index: usize) -> Result<()> {
        let particle = self.weld_root(index)?;
        self.state.held.retain(|held| held.particle != particle || held.hold == Hold::Grab);
        self.wake();
        Ok(())
    }

    /// Whether a particle is pinned, in place or to a body.
    pub fn is_pinned(&self, index: usize) -> Result<bool> {
        Ok(self.state.find_held(self.weld_root(index)?).is_ok_and(|place| self.state.held[place].hold != Hold::Grab))
    }

    /// Takes hold of the nearest free particle within `radius` world units of `point`, and returns it. It lets go of
    /// any other.
    pub fn grab(&mut self, point: S::Vector, radius: f32) -> Result<Option<usize>> {
        let (point, radius) = (check::bounded("point", point)?, check::not_negative("radius", radius)?);
        self.release_grab();
        let distances = self.positions().iter().map(|&position| (position - point).length()).enumerate();
        let is_free = |index: usize| self.state.find_held(self.state.topology.weld_roots[index]).is_err();
        let near = distances.filter(|&(index, distance)| distance <= radius && is_free(index));
        if let Some((index, _)) = near.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.hold(self.weld_root(index)?, Hold::Grab);
        }
        Ok(self.grabbed())
    }

    /// The particle that is grabbed.
    pub fn grabbed(&self) -> Option<usize> {
        self.state.held.iter().find(|held| held.hold == Hold::Grab).map(|held| held.particle as usize)
    }

    /// Moves the grabbed particle, if there is one.
    pub fn move_grab(&mut self, point: S::Vector) -> Result<()> {
        let point = check::bounded("point", point)?;
        self.grabbed().map_or(Ok(()), |index| self.set_position(index, point))
    }

    /// Lets go of the grabbed particle, which keeps the velocity of its last step.
    pub fn release_grab(&mut self) {
        if let Some(place) = self.state.held.iter().position(|held| held.hold == Hold::Grab) {
            // A move that no step has seen would otherwise tear it from its neighbours.
            let HeldParticle { particle, from, .. } = self.state.held.remove(place);
            self.wake();
            self.state.for_welded(particle, |state, index| state.positions[index] = S::flatten(from));
        }
    }

    /// Puts a particle somewhere. A free one jumps, and keeps its velocity. A held one is carried there through the
    /// next step, and pulls the rest along.
    pub fn set_position(&mut self, index: usize, position: S::Vector) -> Result<()> {
        let (particle, position) = (self.weld_root(index)?, check::bounded("position", position)?);
        if position != self.positions()[index] && self.state.find_held(particle).is_err() {
            self.wake();
        }
        self.state.for_welded(particle, |state, index| {
            (state.positions[index], state.rounding_errors[index]) = (position, Vec3::ZERO)
        });
        Ok(())
    }

    /// Sets a free particle's velocity, in world units a second.
    pub fn set_velocity(&mut self, index: usize, velocity: S::Vector) -> Result<()> {
        let (particle, velocity) = (self.weld_root(index)?, check::bounded("velocity", velocity)?);
        self.state.for_welded(particle, |state, index| state.velocities[index] = velocity);
        self.wake();
        Ok(())
    }

    /// Moves the whole by `offset` world units at once, with its pins, and without disturbing it.
    pub fn teleport(&mut self, offset: S::Vector) -> Result<()> {
        let (state, offset) = (&mut self.state, check::bounded("offset", offset)?);
        state.positions.iter().try_for_each(|&position| check::bounded("position", position + offset).map(drop))?;
        for (position, rounding_error) in state.positions.iter_mut().zip(&mut state.rounding_errors) {
            let exact = S::lift(*position).as_dvec3() + S::lift(offset).as_dvec3();
            *position += offset;
            *rounding_error += (exact - S::lift(*position).as_dvec3()).as_vec3();
        }
        state.held.iter_mut().for_each(|held| held.from += S::lift(offset));
        // What carries it is expected to go as far, or it would be taken along twice.
        state.skin.iter_mut().for_each(|skin| skin.translate(S::lift(offset)));
        for PinnedBody { carrier: Carrier { pose, .. }, .. } in &mut state.pinned_bodies {
            *pose = Pose::new(pose.position() + S::lift(offset), pose.rotation());
        }
        state.rest.wake();
        Ok(())
    }

    /// Makes the world point `origin` the new origin, for its particles, its pins, its bounds and its
    /// [`reset`](Self::reset).
    pub fn shift_origin(&mut self, origin: S::Vector) -> Result<()> {
        let corners = self.bounds().into_iter().flat_map(|bounds| [bounds.min(), bounds.max()]);
        check::shift(origin, corners.chain([self.origin()]))?;
        self.teleport(-origin)?;
        let (state, lifted) = (&mut self.state, S::lift(origin));
        state.settings.bounds = state.settings.bounds.map(|bounds| bounds.translated(-lifted));
        Arc::make_mut(&mut state.initial).origin -= lifted;
        state.accelerations.shift_origin(lifted);
        state.events.iter_mut().for_each(|event| event.shift_origin(origin));
        Ok(())
    }

    /// Adds a force on a particle, in kg·units/s². Forces add up, act through the next step, and are then cleared.
    pub fn apply_force(&mut self, index: usize, force: S::Vector) -> Result<()> {
        let force = (self.weld_root(index)?, S::lift(check::bounded("force", force)?));
        self.state.forces.push(force);
        Ok(())
    }

    /// Accelerates every free particle through the next step, in world units a second squared.
    pub fn apply_acceleration(&mut self, acceleration: S::Vector) -> Result<()> {
        self.state.accelerations.add_uniform::<S>(acceleration)
    }

    /// Draws free particles toward `point` through the next step, at `strength` × (1 − distance/`radius`) world units a
    /// second squared. A negative strength repels.
    pub fn attract(&mut self, point: S::Vector, radius: f32, strength: f32) -> Result<()> {
        self.state.accelerations.add_attractor::<S>(point, radius, strength)
    }

    /// Adds a loose particle of `mass` kilograms, and returns its index.
    pub fn add_particle(&mut self, position: S::Vector, mass: f32) -> Result<usize> {
        let (state, position) = (&mut self.state, check::bounded("position", position)?);
        let share = check::within("mass", check::positive("mass", mass)?, 1e-9..=1e9)? / state.settings.particle_mass;
        check::within("particle count", state.positions.len() + 1, 1..=MAX_PARTICLES)?;
        let rest = S::lift(position) - state.initial.origin;
        state.positions.push(position);
        state.rounding_errors.push(Vec3::ZERO);
        state.velocities.push(S::Vector::ZERO);
        state.displacements.push(S::Vector::ZERO);
        state.skin.iter_mut().for_each(|skin| skin.push(None));
        Ok(state.structure_mut().push(rest, share, Vec2::ZERO) as usize)
    }

    /// Joins two particles by a spring.
    pub fn add_spring(&mut self, a: usize, b: usize, spring: Spring) -> Result<()> {
        let positions = self.positions();
        let spring = self.state.topology.spring([a, b], spring, |a, b| (positions[a] - positions[b]).length())?;
        self.state.structure_mut().springs.push(spring);
        Ok(())
    }

    /// Sews two particles together. The thread is drawn in at 1 m/s, until they touch or are as near as they are at rest.
    #[doc(alias("sew", "seam"))]
    pub fn stitch(&mut self, a: usize, b: usize) -> Result<()> {
        let (ends, state) = (self.state.topology.ends("stitch", [a, b])?, &mut self.state);
        let drawn_in = state.time * f64::from(Stitch::SPEED * state.settings.units_per_metre);
        let thread = f64::from((state.positions[a] - state.positions[b]).length()) + drawn_in;
        state.structure_mut().stitches.push(Stitch { ends, thread });
        Ok(())
    }

    /// Removes the stitches between two particles, and returns whether there were any.
    pub fn unstitch(&mut self, a: usize, b: usize) -> Result<bool> {
        let ends = sorted([self.weld_root(a)?, self.weld_root(b)?]);
        let found = self.state.topology.stitches.iter().any(|stitch| sorted(stitch.ends) == ends);
        if found {
            self.state.structure_mut().stitches.retain(|stitch| sorted(stitch.ends) != ends);
        }
        Ok(found)
    }

    /// Removes the springs between two particles, and returns whether there were any.
    pub fn remove_spring(&mut self, a: usize, b: usize) -> Result<bool> {
        let ends = sorted([self.weld_root(a)?, self.weld_root(b)?]);
        let found = self.state.topology.springs.iter().any(|spring| sorted(spring.0) == ends);
        if found {
            self.state.structure_mut().springs.retain(|spring| sorted(spring.0) != ends);
        }
        Ok(found)
    }
}
