//! Trades momentum between characters and dynamic bodies.
//!
//! To the solver a character is kinematic, so it would stop a car. Each of its contacts is therefore held to the impulse of a collision
//! with its true mass, and after the solve it is knocked back by what the contact gave. For the solve it is also lent the velocity that
//! it rides or flies at.

use tumult_collide::Geometry;
use tumult_math::{Inertia, Pose, Vector};

use crate::body::def::BodyType;
use crate::character::data::{Character, Touch};
use crate::contact::hook::Touching;
use crate::contact::warm_start::limit_warm_start;
use crate::keys::{BodyKey, ContactKey};
use crate::lists::for_each_in;
use crate::state::State;

/// A body that outweighs a character, and bears on it with this many times its weight where it cannot give way, crushes it.
const CRUSHING_WEIGHTS: f32 = 10.0;

/// A contact between a character and a dynamic body.
#[derive(Clone, Copy)]
struct Blow<S: Geometry> {
    character: BodyKey,
    body: BodyKey,
    contact: ContactKey,
    touching: Touching<S>,
    /// From the body to the character.
    normal: S::Vector,
    most: f32,
    is_closing: bool,
    is_pinned: bool,
}

#[derive(Default)]
pub(crate) struct Blows<S: Geometry> {
    all: Vec<Blow<S>>,
    /// The characters that were lent a velocity, and where they were.
    lent: Vec<(BodyKey, Pose<S>)>,
}

impl<S: Geometry> Character<S> {
    /// Adds to its velocity. It leaves the ground if that takes it up faster than `least_rise`.
    pub(crate) fn take_blow(&mut self, velocity: S::Vector, least_rise: f32) {
        let rise = self.up.dot(velocity);
        self.knock += self.level(velocity);
        if rise > least_rise && self.ground.take().is_some() {
            self.flight = self.carried;
        }
        if self.ground.is_none() {
            self.flight += self.up * rise;
        }
    }
}

impl<S: Geometry> Blows<S> {
    pub(crate) fn lend_velocities(&mut self, state: &mut State<S>) {
        let is_dynamic = |key: BodyKey| state.bodies[key].is_dynamic();
        for (&key, character) in state.characters.iter().filter(|(_, character)| character.drift() != S::Vector::ZERO) {
            let mut pairs = state.colliders_of.of(key).flat_map(|collider| state.pairs_of.of(collider));
            let (body, is_kinematic) =
                (state.solver_bodies.body(key), state.bodies[key].settings.body_type == BodyType::Kinematic);
            if is_kinematic
                && !body.is_moving()
                && pairs.any(|pair| !state.pairs[pair].sensing && is_dynamic(state.pairs[pair].bodies[1]))
            {
                self.lent.push((key, body.frame.pose()));
                state.solver_bodies.motions[key].linear = character.drift().clamped_to(state.tolerances.max_speed);
            }
        }
        self.lent.iter().for_each(|&(key, _)| state.wake(key));
    }

    /// Holds the characters' contacts to what their masses can take.
    pub(crate) fn limit(&mut self, state: &mut State<S>) {
        self.all.clear();
        for (&key, character) in &state.characters {
            let own =
                state.character_collider(key).filter(|_| state.bodies[key].settings.body_type == BodyType::Kinematic);
            let pairs = own.into_iter().flat_map(|own| state.pairs_of.of(own)).filter(|&pair| state.pairs[pair].active);
            let contacts = pairs.flat_map(|pair| state.contacts_of.of(pair));
            self.all.extend(contacts.filter_map(|contact| foresee(state, (key, character), contact)));
        }
        self.all
            .sort_unstable_by_key(|blow| (blow.character, blow.body, blow.touching.colliders, blow.touching.pieces));
        for blows in self.all.chunk_by_mut(|a, b| (a.character, a.body) == (b.character, b.body)) {
            let sharing = blows.iter().filter(|blow| blow.is_closing).count().max(1) as f32;
            for blow in blows {
                blow.most /= sharing;
                let most_force = blow.most / state.dt;
                state.touching.edit(blow.contact, |lanes, lane| {
                    if !blow.is_pinned {
                        lanes.limits.is_set.0[lane] = 1.0;
                        lanes.limits.max_impulse.0[lane] = lanes.limits.max_impulse.0[lane].min(blow.most);
                        limit_warm_start(lanes, lane, most_force);
                    }
                });
            }
        }
    }

    /// Puts the characters back where the step found them, and gives them what their contacts did.
    pub(crate) fn take(&mut self, state: &mut State<S>) {
        for (key, pose) in self.lent.drain(..) {
            state.solver_bodies.place(key, pose);
            state.solver_bodies.halt(key);
            for_each_in!(collider in state.colliders_of, key, state.refresh_bounds(collider));
        }
        let gravity = state.settings.gravity.length().max(state.standard_gravity());
        for Blow { character, body, contact, touching, normal, most, is_pinned, .. } in self.all.drain(..) {
            let impulse =
                state.touching.read(contact, |lanes, lane| lanes.impulse.0[lane]).filter(|impulse| impulse.is_finite());
            let (party, mass) = (state.party(touching.colliders[1]), state.bodies[body].mass.mass);
            if let (Some(impulse), Some(character)) = (impulse, state.characters.get_mut(&character)) {
                character.take_blow(normal * (impulse.min(most) / character.mass), 2.0 * gravity * state.dt);
                let is_heavy =
                    mass > character.mass && impulse > CRUSHING_WEIGHTS * character.mass * gravity * state.dt;
                if is_pinned && is_heavy {
                    character.pressed_by = Some(Touch { other: party, point: touching.point, normal });
                }
            }
        }
    }
}

/// The most that a contact should give: what brings the two to one speed, or bounces them, and what the character's feet can hold.
fn foresee<S: Geometry>(
    state: &State<S>,
    (key, character): (BodyKey, &Character<S>),
    contact: ContactKey,
) -> Option<Blow<S>> {
    let (solved, touching) = state.touching_of(contact)?;
    let (body, normal) = (state.colliders[touching.colliders[1]].body, -touching.normal);
    let (other, own) = (state.solver_bodies.body(body), state.solver_bodies.body(key));
    let approach = normal.dot(other.velocity_at(touching.point) - own.velocity_at(touching.point));
    let lever = S::cross(touching.point - other.frame.center, normal);
    let inverse_mass = other.frame.inverse_mass + lever.dot(other.frame.inverse_inertia.apply(lever));

    // The ground takes what presses it down.
    let (is_grounded, across) = (character.ground.is_some(), character.level(normal).length());
    let is_pressed_down = is_grounded && character.up.dot(normal) < 0.0;
    let give = if is_pressed_down { across * across } else { 1.0 } / character.mass;
    let footing = if is_grounded { character.mass * character.grip * state.dt / across.max(1e-3) } else { 0.0 };
    let most = footing + (1.0 + solved.manifold.restitution) * approach.max(0.0) / (inverse_mass + give);
    let is_backed = |bump: &Touch<S>| {
        let is_firm = state.bodies.key(bump.other.body).is_ok_and(|key| !state.bodies[key].is_dynamic());
        is_firm && bump.normal.dot(normal) < -0.7
    };
    let is_pinned = (is_pressed_down && across < 0.5) || character.bumps.iter().any(is_backed);
    // Under a load it stays where it is, and does not squirt out.
    let most = if is_pressed_down && across < 0.5 { 0.0 } else { most };
    let is_closing = approach * state.dt + state.tolerances.slop > touching.separation;
    Some(Blow { character: key, body, contact, touching, normal, most, is_closing, is_pinned })
}
