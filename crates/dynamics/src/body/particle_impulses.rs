//! What cloth and fluid do to bodies.
//!
//! A push waits here for the next step, and acts through it as a force. It does not keep a body awake, or a crate would
//! never sleep in a hammock. A sleeper remembers the load that it fell asleep under, and wakes when that changes.

use tumult_collide::Geometry;
use tumult_core::BodyId;
use tumult_coupling::{BodyImpulse, SpatialVector};
use tumult_math::{Inertia, Space, Vector};

use crate::body::data::{ParticleImpulse, Spatial};
use crate::state::State;

/// How much of a step's load goes into the remembered one.
const LEARNING: f32 = 0.2;
/// A sleeper forgets the pushes that it ignored over this many seconds, so that noise does not add up.
const FORGETTING: f32 = 0.15;
/// The fraction by which a load may waver, and not wake a sleeper.
const WAVERING: f32 = 0.1;

fn add_scaled<S: Space>(pair: Spatial<S>, other: Spatial<S>, scale: f32) -> Spatial<S> {
    (pair.0 + other.0 * scale, pair.1 + other.1 * scale)
}

impl<S: Space> ParticleImpulse<S> {
    pub(crate) fn new(body: BodyId) -> Self {
        let (impulse, lead, usual, ignored) = Default::default();
        Self { body, impulse, lead, usual, ignored }
    }

    /// The impulse as a part at the start of a step and a part spread over it, which end where the particles left it.
    fn split(&self, dt: f32, substeps: u32) -> (Spatial<S>, Spatial<S>) {
        let head_start = dt * (0.5 - 0.5 / substeps.max(2) as f32);
        let sudden = add_scaled::<S>(Default::default(), self.lead, head_start.recip());
        (sudden, add_scaled::<S>(self.impulse, sudden, -1.0))
    }
}

impl<S: Geometry> State<S> {
    pub(crate) fn add_push(&mut self, body: BodyId, push: BodyImpulse) {
        if push == BodyImpulse::default() || !push.impulse.iter().chain(&push.lead).all(|vector| vector.is_finite()) {
            return;
        }
        let index = self.particle_impulses.binary_search_by_key(&body, |entry| entry.body).unwrap_or_else(|index| {
            self.particle_impulses.insert(index, ParticleImpulse::new(body));
            index
        });
        let (entry, flat) = (&mut self.particle_impulses[index], |screw: SpatialVector| {
            (S::flatten(screw[0]), S::flatten_angular(screw[1]))
        });
        entry.impulse = add_scaled::<S>(entry.impulse, flat(push.impulse), 1.0);
        entry.lead = add_scaled::<S>(entry.lead, flat(push.lead), 1.0);
    }

    /// The sudden and the steady impulse that wait for a body.
    pub(crate) fn pending_push(&self, body: BodyId, dt: f32) -> (Spatial<S>, Spatial<S>) {
        let index = self.particle_impulses.binary_search_by_key(&body, |entry| entry.body);
        index.map(|index| self.particle_impulses[index].split(dt, self.settings.substeps)).unwrap_or_default()
    }

    /// Takes back the waiting pushes.
    pub(crate) fn clear_particle_impulses(&mut self) {
        self.particle_impulses.iter_mut().for_each(|entry| (entry.impulse, entry.lead) = Default::default());
        self.particle_impulses.retain(|entry| (entry.usual, entry.ignored) != Default::default());
    }

    /// Applies the waiting pushes to the step that is beginning.
    pub(crate) fn apply_particle_impulses(&mut self) {
        let mut entry = std::mem::take(&mut self.particle_impulses);
        entry.retain_mut(|entry| self.apply_particle_impulse(entry));
        self.particle_impulses = entry;
    }

    /// Returns whether the record is still needed.
    fn apply_particle_impulse(&mut self, entry: &mut ParticleImpulse<S>) -> bool {
        let Ok(key) = self.bodies.key(entry.body) else { return false };
        if self.dynamic.solver_set(key).is_none() {
            if let Some(character) = self.characters.get_mut(&key) {
                character.particle_push = [entry.impulse.0, entry.lead.0];
            }
            return false;
        }
        let (dt, frame) = (self.dt, self.solver_bodies.frames[key]);
        let surprise = add_scaled::<S>(entry.impulse, entry.usual, -dt);
        if !self.bodies[key].awake {
            entry.ignored = add_scaled::<S>(surprise, entry.ignored, FORGETTING / (FORGETTING + dt));
            let turning = frame.inverse_inertia.apply(entry.ignored.1).length() * self.bodies[key].extent;
            let unexplained = entry.ignored.0.length() - WAVERING * FORGETTING * entry.usual.0.length();
            if unexplained * frame.inverse_mass + turning > self.tolerances.sleep_speed {
                self.wake(key);
            }
        }
        let (sudden, steady) = entry.split(dt, self.settings.substeps);
        let mut is_loaded = std::mem::take(&mut entry.impulse) != Default::default();
        entry.lead = Default::default();
        if self.bodies[key].awake {
            (entry.usual, entry.ignored) = (add_scaled::<S>(entry.usual, surprise, LEARNING / dt), Default::default());
            self.add_load(key, steady.0 / dt, steady.1 / dt);
            self.solver_bodies.motions[key].linear += sudden.0 * frame.inverse_mass;
            self.solver_bodies.motions[key].angular += frame.inverse_inertia.apply(sudden.1);
            self.mark_edited(key);
        } else {
            is_loaded |= entry.usual != Default::default();
        }
        is_loaded
    }
}
