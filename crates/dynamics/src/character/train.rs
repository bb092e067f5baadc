//! What moves with a body that a character pushes: the row of others that it shoves, and whatever lies on those.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_math::{Rotation, Vector};

use crate::keys::BodyKey;
use crate::state::State;

/// Past this many bodies, the rest count only by the force with which they resist.
const MOST_BODIES: usize = 16;
/// A body is shoved, or carried, if its contact's normal is within these cosines of the push, or of up.
const SHOVED: f32 = 0.5;
const CARRIED: f32 = 0.7;
/// Loose bodies that resist with over this many times their weight are against a wall. To push harder would only fire one out sideways.
const MOST_FRICTION: f32 = 4.0;

pub(crate) struct Train {
    pub(crate) bodies: ArrayVec<BodyKey, MOST_BODIES>,
    /// The mass of all but the first body.
    pub(crate) others: f32,
    /// The force with which all else held it back in this step, as far as a push could overcome that.
    pub(crate) resistance: f32,
}

impl Train {
    /// The train of a `first` body that is pushed `along` some way.
    pub(crate) fn behind<S: Geometry>(state: &State<S>, first: BodyKey, along: S::Vector, up: S::Vector) -> Self {
        let (mut bodies, mut next, mut resistance) = (ArrayVec::<_, MOST_BODIES>::from_iter([first]), 0, 0.0);
        while let Some(&body) = bodies.get(next) {
            for (other, outward, force) in bearing_contacts(state, body) {
                // The forces within the train cancel in this sum.
                resistance -= along.dot(force);
                let is_moved = outward.dot(along) > SHOVED || outward.dot(up) > CARRIED;
                if is_moved && state.bodies[other].is_dynamic() && !bodies.contains(&other) {
                    _ = bodies.try_push(other);
                }
            }
            next += 1;
        }
        let others: f32 = bodies[1..].iter().map(|&body| state.bodies[body].mass.mass).sum();
        if !bodies.is_full() && bodies.iter().all(|&body| state.joints_of.of(body).next().is_none()) {
            let gravity = state.settings.gravity.length().max(state.standard_gravity());
            resistance = resistance.min(MOST_FRICTION * gravity * (others + state.bodies[first].mass.mass));
        }
        Self { bodies, others, resistance }
    }
}

/// A body's contacts that bear, other than with characters: the other body, the normal toward that, and the force on this one.
fn bearing_contacts<S: Geometry>(
    state: &State<S>,
    body: BodyKey,
) -> impl Iterator<Item = (BodyKey, S::Vector, S::Vector)> {
    let pairs = state.colliders_of.of(body).flat_map(|collider| state.pairs_of.of(collider));
    let pairs = pairs.filter(|&pair| state.colliders[state.pairs[pair].colliders[0]].settings.upright.is_none());
    pairs.flat_map(move |pair| {
        let [first, second] = state.pairs[pair].bodies;
        let (other, sign) = if second == body { (first, 1.0) } else { (second, -1.0) };
        let contacts = state.contacts_of.of(pair).filter_map(|contact| state.touching.get(contact));
        contacts.filter(|contact| contact.impulse > 0.0).map(move |contact| {
            let normal = state.solver_bodies.frames[first].rotation.rotate(contact.manifold.cache.normal);
            (other, normal * -sign, (contact.friction_force + normal * (contact.impulse / state.dt)) * sign)
        })
    })
}
