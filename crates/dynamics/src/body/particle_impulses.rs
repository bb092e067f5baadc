//! What cloth and fluid do to bodies.
//!
//! A push waits here for the next step, and acts through it as a force, with a kick at either end if it came early or late. It does not keep a body awake, or a crate would
//! never sleep in a hammock. A sleeper remembers the load that it fell asleep under, and wakes when that changes.

use tumult_collide::Geometry;
use tumult_core::BodyId;
use tumult_coupling::{BodyImpulse, Slender, SpatialVector};
use tumult_math::{Inertia, Space, Vector};

use crate::body::data::{ParticleImpulse, Spatial};
use crate::keys::BodyKey;
use crate::state::State;

/// How much of a step's load goes into the remembered one.
const LEARNING: f32 = 0.2;
/// A sleeper forgets the pushes that it ignored over this many seconds, so that noise does not add up.
const FORGETTING: f32 = 0.15;
/// The fraction by which a load may waver, and not wake a sleeper.
const WAVERING: f32 = 0.1;
/// A slender body takes a torque as kicks if its turn θ in a step would give that this share of its energy about the axis: θ²/4 times the
/// ratio of its moments.
const STRAY_TWIST: f32 = 0.02;

/// An impulse as kicks at the start and the end of a step, and a part that is spread between them.
#[derive(Clone, Copy, Default)]
struct Timed<S: Space> {
    early: Spatial<S>,
    steady: Spatial<S>,
    late: Spatial<S>,
    /// Whether the late kick must be turned to lie across the body, wherever that has got to.
    is_across: bool,
}

/// The kicks that are due at the end of this step.
#[derive(Default)]
pub(crate) struct LateKicks<S: Space>(Vec<(BodyKey, Timed<S>)>);

fn add_scaled<S: Space>(pair: Spatial<S>, other: Spatial<S>, scale: f32) -> Spatial<S> {
    (pair.0 + other.0 * scale, pair.1 + other.1 * scale)
}

/// Keeps whichever of an early and a late kick goes the way of the whole impulse, and no more of it than that.
fn one_kick<V: Vector>(impulse: V, [early, late]: [V; 2]) -> (V, V) {
    let most = impulse.length();
    if early.dot(impulse) < 0.0 { (V::ZERO, late.clamped_to(most)) } else { (early.clamped_to(most), V::ZERO) }
}

impl<S: Space> ParticleImpulse<S> {
    pub(crate) fn new(body: BodyId) -> Self {
        let (impulse, lead, bearing, twist, usual, ignored) = Default::default();
        Self { body, impulse, lead, bearing, twist, usual, ignored }
    }
}

impl<S: Geometry> State<S> {
    /// Times an impulse so that the body ends the step where the particles left it.
    ///
    /// A body that touches nothing takes as a force only what bears its weight, since kicks carry it the same way at any number of sub-steps.
    /// Others need forces for their contacts to answer. A late impulse could be a kick backward and a greater force forward, but a wall might
    /// take the first and leave the second. Joints take both alike, and would be left open by a kick at the end.
    fn timed(&self, entry: &ParticleImpulse<S>, dt: f32) -> Timed<S> {
        let (impulse, lead, mut timed) = (entry.impulse, entry.lead, Timed::<S>::default());
        let key = self.bodies.key(entry.body).ok().filter(|&key| self.dynamic.solver_set(key).is_some());
        let key = key.filter(|&key| self.joints_of.of(key).next().is_none());
        let lag = 0.5 / self.settings.substeps.max(2) as f32;
        let [early, late] =
            [0.5 - lag, -0.5 - lag].map(|share| add_scaled::<S>(Default::default(), lead, (share * dt).recip()));
        if key.is_none() {
            timed.early = early;
        } else {
            (timed.early.0, timed.late.0) = one_kick(impulse.0, [early.0, late.0]);
            (timed.early.1, timed.late.1) = one_kick(impulse.1, [early.1, late.1]);
        }
        timed.steady = add_scaled::<S>(add_scaled::<S>(impulse, timed.early, -1.0), timed.late, -1.0);

        let Some(key) = key else { return timed };
        let is_alone = self.neighbours(key).next().is_none();
        if is_alone {
            timed.steady.0 = entry.bearing;
            timed.early.0 = (impulse.0 - timed.steady.0) * 0.5 + lead.0 / dt;
            timed.late.0 = impulse.0 - timed.steady.0 - timed.early.0;
        }
        let (slender, spin) = (self.slender(key), S::lift_angular(self.solver_bodies.motions[key].angular));
        let is_turning = |slender: Slender| {
            let fastest = slender.transverse(spin).length() + impulse.1.length() * slender.across;
            0.25 * (fastest * dt).powi(2) * slender.along > STRAY_TWIST * slender.across
        };
        if is_alone || slender.is_some_and(is_turning) {
            let early = impulse.1 * 0.5 + lead.1 / dt;
            (timed.early.1, timed.steady.1, timed.late.1) = (early, S::Angular::ZERO, impulse.1 - early);
            if let Some(slender) = slender {
                timed.early.1 = S::flatten_angular(slender.transverse(S::lift_angular(early))) + entry.twist;
                timed.is_across = true;
            }
        }
        timed
    }

    fn slender(&self, key: BodyKey) -> Option<Slender> {
        Slender::of(S::lift_inertia(self.solver_bodies.frames[key].inverse_inertia))
    }

    fn kick_by_particles(&mut self, key: BodyKey, (linear, angular): Spatial<S>) {
        let frame = self.solver_bodies.frames[key];
        self.solver_bodies.motions[key].linear += linear * frame.inverse_mass;
        self.solver_bodies.motions[key].angular += frame.inverse_inertia.apply(angular);
        self.mark_edited(key);
    }

    /// The late kick for a body as it lies now.
    fn late_kick(&self, key: BodyKey, &Timed { late: (linear, angular), is_across, .. }: &Timed<S>) -> Spatial<S> {
        let across = |slender: Slender| S::flatten_angular(slender.transverse(S::lift_angular(angular)));
        (linear, self.slender(key).filter(|_| is_across).map_or(angular, across))
    }

    /// Gives the bodies what was left for the end of the step.
    pub(crate) fn apply_late_kicks(&mut self, kicks: &mut LateKicks<S>) {
        for (key, timed) in kicks.0.drain(..) {
            if self.bodies[key].awake {
                self.kick_by_particles(key, self.late_kick(key, &timed));
            }
        }
    }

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
        entry.bearing += S::flatten(push.bearing);
        entry.twist += S::flatten_angular(push.twist);
    }

    /// What waits for a body, as a sudden and a steady impulse that would carry it as far.
    pub(crate) fn pending_push(&self, body: BodyId, dt: f32) -> (Spatial<S>, Spatial<S>) {
        let Ok(index) = self.particle_impulses.binary_search_by_key(&body, |entry| entry.body) else {
            return Default::default();
        };
        let timed = self.timed(&self.particle_impulses[index], dt);
        let late = self.bodies.key(body).map_or(timed.late, |key| self.late_kick(key, &timed));
        (add_scaled::<S>(timed.early, late, -1.0), add_scaled::<S>(timed.steady, late, 2.0))
    }

    /// Takes back the waiting pushes.
    pub(crate) fn clear_particle_impulses(&mut self) {
        self.particle_impulses
            .iter_mut()
            .for_each(|entry| (entry.impulse, entry.lead, entry.bearing, entry.twist) = Default::default());
        self.particle_impulses.retain(|entry| (entry.usual, entry.ignored) != Default::default());
    }

    /// Applies the waiting pushes to the step that is beginning.
    pub(crate) fn apply_particle_impulses(&mut self, kicks: &mut LateKicks<S>) {
        let mut entry = std::mem::take(&mut self.particle_impulses);
        entry.retain_mut(|entry| self.apply_particle_impulse(entry, kicks));
        self.particle_impulses = entry;
    }

    /// Returns whether the record is still needed.
    fn apply_particle_impulse(&mut self, entry: &mut ParticleImpulse<S>, kicks: &mut LateKicks<S>) -> bool {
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
        let timed = self.timed(entry, dt);
        let mut is_loaded = std::mem::take(&mut entry.impulse) != Default::default();
        (entry.lead, entry.bearing, entry.twist) = Default::default();
        if self.bodies[key].awake {
            (entry.usual, entry.ignored) = (add_scaled::<S>(entry.usual, surprise, LEARNING / dt), Default::default());
            self.add_load(key, timed.steady.0 / dt, timed.steady.1 / dt);
            self.kick_by_particles(key, timed.early);
            kicks.0.extend((timed.late != Default::default()).then_some((key, timed)));
        } else {
            is_loaded |= entry.usual != Default::default();
        }
        is_loaded
    }
}
