//! Keeps a soft body with the bodies that it is pinned to, or with its wearer, when those go where its step did not foresee.

use tumult_coupling::Surroundings;
use tumult_math::Space;
use tumult_math::glam::Vec3;

use crate::body::SoftBody;
use crate::carrier::Carrier;
use crate::state::{HeldParticle, Hold, State};

/// A carrier before and after a teleport.
type Jump = [Carrier; 2];

/// How particles got to where they are carried, for drawing them between steps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Travelled,
    Teleported,
}

impl<S: Space> SoftBody<S> {
    /// Brings its pins, or its skin, to where their bodies have ended the world's step. A `Simulation` does this itself.
    ///
    /// A step can only foresee where they go, and is out by a step's travel when one lands or is struck. Without this call the next step
    /// makes up for that.
    pub fn follow_bodies(&mut self, world: &impl Surroundings<S>) {
        let state = &mut self.state;
        let found = |body| world.motion(body, 1.0).ok().map(|motion| Carrier::of_body(&motion).pose);
        if state.rest.is_asleep() {
            return;
        }
        if let Some((expected, pose)) = state.skin.as_ref().and_then(|skin| Some((skin.carrier, found(skin.wearer?)?)))
            && pose != expected.pose
        {
            state.carry_skin([expected, Carrier { pose, ..expected }], Way::Travelled);
        }
        let mut last = None;
        for index in 0..state.held.len() {
            let HeldParticle { particle, hold: Hold::Body(body, anchor), .. } = state.held[index] else { continue };
            last = last.filter(|&(known, _)| known == body).or_else(|| Some((body, found(body)?)));
            let Some(pin) = last.map(|(_, pose)| S::flatten(pose.transform_point(anchor))) else { continue };
            state.for_welded(particle, |state, index| {
                state.displacements[index] += pin - std::mem::replace(&mut state.positions[index], pin);
            });
        }
    }
}

impl<S: Space> State<S> {
    /// Whether [`follow_teleports`](Self::follow_teleports) would move anything.
    pub(crate) fn is_left_behind(&self, world: Option<&dyn Surroundings<S>>, dt: f32) -> bool {
        self.wearer_jump(world, dt).is_some()
            || (0..self.pinned_bodies.len()).any(|at| self.jump(at, world, dt).is_some())
    }

    /// Takes along, undisturbed, each piece that is held only by bodies that were teleported, or the whole if its wearer was.
    pub(crate) fn follow_teleports(&mut self, world: Option<&dyn Surroundings<S>>, dt: f32) {
        if let Some(jump) = self.wearer_jump(world, dt) {
            return self.carry_skin(jump, Way::Teleported);
        }
        let layout = self.layout().clone();
        let mut jumps: Vec<Option<Option<Jump>>> = vec![None; layout.pieces.firsts.len()];
        for held in &self.held {
            let is_its =
                |pinned: &usize| matches!(held.hold, Hold::Body(body, _) if body == self.pinned_bodies[*pinned].body);
            let jump = (0..self.pinned_bodies.len()).find(is_its).and_then(|pinned| self.jump(pinned, world, dt));
            let known = &mut jumps[layout.pieces.of[held.particle as usize] as usize];
            *known = Some(jump.and(known.unwrap_or(jump)));
        }
        self.carry(|particle| jumps[layout.pieces.of[particle] as usize].flatten(), Way::Teleported);
    }

    fn jump(&self, pinned: usize, world: Option<&dyn Surroundings<S>>, dt: f32) -> Option<Jump> {
        let pinned = self.pinned_bodies[pinned];
        let found = Carrier::of_body(&world?.motion(pinned.body, dt).ok()?);
        pinned.carrier.has_jumped(&found, dt, self.settings.units_per_metre).then_some([pinned.carrier, found])
    }

    fn wearer_jump(&self, world: Option<&dyn Surroundings<S>>, dt: f32) -> Option<Jump> {
        let skin = self.skin.as_ref()?;
        let found = match skin.wearer {
            Some(body) => Carrier::of_body(&world?.motion(body, dt).ok()?),
            // It is posed for the end of the step, so it is taken to start a step's travel before that.
            None => {
                Carrier { pose: skin.carrier.put_at(skin.next_pose).ahead(-dt), ..skin.carrier.put_at(skin.next_pose) }
            }
        };
        skin.carrier.has_jumped(&found, dt, self.settings.units_per_metre).then_some([skin.carrier, found])
    }

    /// Moves the whole with its wearer.
    pub(crate) fn carry_skin(&mut self, jump: Jump, way: Way) {
        self.carry(|_| Some(jump), way);
        self.skin.iter_mut().for_each(|skin| skin.carrier = jump[1]);
    }

    /// Moves each particle that has a jump, so that its place and velocity are the same as its carrier sees them.
    fn carry(&mut self, jump_of: impl Fn(usize) -> Option<Jump>, way: Way) {
        let turn =
            |[from, to]: Jump| (to.pose.rotation().as_dquat() * from.pose.rotation().as_dquat().inverse()).normalize();
        let place = |jump @ [from, to]: Jump, at: Vec3, rounding_error: Vec3| {
            let arm = turn(jump) * (at.as_dvec3() + rounding_error.as_dvec3() - from.pose.position().as_dvec3());
            let exact = to.pose.position().as_dvec3() + arm;
            (exact.as_vec3(), (exact - exact.as_vec3().as_dvec3()).as_vec3())
        };
        let velocity_at =
            |carrier: Carrier, at: Vec3| carrier.velocity[0] + carrier.velocity[1].cross(at - carrier.pose.position());
        for particle in 0..self.positions.len() {
            let Some(jump @ [from, to]) = jump_of(particle) else { continue };
            let (old, turn) = (S::lift(self.positions[particle]), turn(jump).as_quat());
            let (new, rounding_error) = place(jump, old, self.rounding_errors[particle]);
            let relative = turn * (S::lift(self.velocities[particle]) - velocity_at(from, old));
            (self.positions[particle], self.rounding_errors[particle]) = (S::flatten(new), rounding_error);
            self.velocities[particle] = S::flatten(velocity_at(to, new) + relative);
            let moved = S::lift(self.displacements[particle]);
            self.displacements[particle] =
                S::flatten(if way == Way::Travelled { moved + (new - old) } else { turn * moved });
        }
        for held in &mut self.held {
            held.from = jump_of(held.particle as usize).map_or(held.from, |jump| place(jump, held.from, Vec3::ZERO).0);
        }
    }
}
