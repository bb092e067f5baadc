//! Sleep. Soft bodies that step together sleep together, once they are still and the bodies near them sleep.
//!
//! Nothing tells a sleeper of a change, so in each step it hashes what could move it, and wakes if that differs. It goes on bearing its
//! loads, or they would wake and fall.

use std::borrow::BorrowMut;

use tumult_core::{Filter, StateHasher};
use tumult_coupling::{BodyImpulse, BodyProxy, RigidProxies, Surroundings};
use tumult_fields::{FieldSample, Fields};
use tumult_math::{Aabb, Aabb3, Space, Vector};

use crate::body::SoftBody;
use crate::rest::{RestingLoad, Sleep};
use crate::solver::substep::Workspace;
use crate::state::{HeldParticle, Hold, State};

/// It is still if no particle strays this many metres in so many seconds.
const STRAY: f32 = 0.002;
const STILL_TIME: f32 = 0.5;
/// One that touches nothing would drift on for ever, so it may stray only by this share of that.
const FREE_STRAY: f32 = 0.005;
/// Over this speed in m/s, it is not worth remembering where the particles were.
const FAST: f32 = 0.2;
/// Colliders are hashed as for a step of this many seconds, so that the hash does not change with the step.
const WATCH: f32 = 1.0 / 50.0;

pub(crate) struct Around<'a, S: Space> {
    pub(crate) world: Option<&'a dyn Surroundings<S>>,
    pub(crate) fields: Option<&'a Fields<S>>,
    pub(crate) dt: f32,
}

/// Takes a step for bodies that all sleep on, and returns whether they do. Otherwise it changes nothing.
pub(crate) fn sleep_on<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    rigid: &mut RigidProxies,
    around: &Around<'_, S>,
) -> bool {
    let Some(sleep) = bodies[0].borrow().state.rest.sleep else { return false };
    let sleeps = |state: &State<S>| state.rest.sleep.is_some_and(|own| own.surroundings == sleep.surroundings);
    if !bodies.iter().map(|body| &body.borrow().state).all(|state| sleeps(state) && !state.is_disturbed())
        || hash_surroundings(bodies, &sleep.bounds, rigid, around) != Some(sleep.surroundings)
    {
        return false;
    }
    for State { time, steps, substeps, events, .. } in bodies.iter_mut().map(|body| &mut body.borrow_mut().state) {
        (*time, *steps, *substeps) = (*time + f64::from(around.dt), *steps + 1, 0);
        events.clear();
    }
    true
}

/// Gives the world what sleepers do to its bodies in a step.
pub(crate) fn bear_loads<S: Space>(first: &State<S>, world: &mut dyn Surroundings<S>, dt: f32) {
    for &RestingLoad { body, force } in &first.rest.loads {
        world.apply_particle_impulse(body, BodyImpulse { impulse: force.map(|part| part * dt), ..Default::default() });
    }
}

/// Puts bodies that have just stepped to sleep, if it is time.
pub(crate) fn fall_asleep<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    workspace: &mut Workspace,
    around: &Around<'_, S>,
) {
    let states = || bodies.iter().map(|body| &body.borrow().state);
    let is_ready = |state: &State<S>| state.rest.still_time >= STILL_TIME && state.events.is_empty();
    let is_carried = |proxy: &BodyProxy| proxy.start.walker.is_some() && proxy.impulse() != <[_; 2]>::default();
    if !states().all(is_ready) || workspace.rigid.bodies.iter().any(is_carried) {
        return;
    }
    let bounds = states().fold(Aabb3::empty(), |bounds, state| {
        let own = Aabb3::from_points(state.positions.iter().map(|&at| S::lift(at)));
        bounds.union(&own.grown(state.settings.particle_radius))
    });
    let Some(surroundings) = hash_surroundings(bodies, &bounds, &mut workspace.watched_rigid, around) else { return };
    for state in bodies.iter_mut().map(|body| &mut body.borrow_mut().state) {
        state.velocities.fill(S::Vector::ZERO);
        state.displacements.fill(S::Vector::ZERO);
        state.rest.sleep = Some(Sleep { bounds, surroundings });
    }
    let load =
        |proxy: &BodyProxy| RestingLoad { body: proxy.body, force: proxy.impulse().map(|part| part / around.dt) };
    let loaded = workspace.rigid.bodies.iter().filter(|proxy| proxy.is_dynamic());
    bodies[0].borrow_mut().state.rest.loads.extend(loaded.map(load));
}

fn is_still(BodyProxy { start, .. }: &BodyProxy) -> bool {
    start.velocity == <[_; 2]>::default() && (start.asleep || start.inverse_mass == 0.0)
}

/// A hash of all that could move these bodies, unless some of that is moving.
fn hash_surroundings<S: Space>(
    bodies: &[impl BorrowMut<SoftBody<S>>],
    bounds: &Aabb3,
    rigid: &mut RigidProxies,
    &Around { world, fields, dt }: &Around<'_, S>,
) -> Option<u64> {
    let (mut hasher, states) = (StateHasher::new(bodies.len()), || bodies.iter().map(|body| &body.borrow().state));
    for state in states() {
        hasher.numbers(state.positions.first().map_or(&[], Vector::components));
        if let Some(fields) = fields.filter(|fields| fields.has_active()) {
            for (index, &position) in (0..).zip(&state.positions) {
                let mut sample = FieldSample::at(position);
                (sample.time, sample.step, sample.index) = (state.time, state.steps, index);
                let acceleration = tumult_fields::solver::evaluate(fields, sample).ok()?.explicit;
                // A field that does not reach it may come and go.
                if acceleration != S::Vector::ZERO {
                    hasher.numbers(acceleration.components());
                }
            }
        }
    }
    let Some(world) = world else { return Some(hasher.finish()) };
    world.allows_sleep().then_some(())?;
    hasher.numbers(world.gravity().components());
    let reach = 0.05 * bodies[0].borrow().state.settings.units_per_metre;
    let filter = states().fold(Filter::NONE, |all, state| state.settings.filter_with(all));
    let near = bounds.translated(-bounds.center()).grown(reach);
    // A longer step must look further ahead, for what is on its way.
    if dt > WATCH {
        rigid.gather(world, (bounds.center(), &near), (filter, dt), &[]).ok()?;
        rigid.bodies.iter().all(is_still).then_some(())?;
    }
    rigid.gather(world, (bounds.center(), &near), (filter, WATCH), &[]).ok()?;
    for state in states() {
        for body in state.holding_bodies() {
            rigid.find_or_add_body(world, body, WATCH, &[]).ok()?;
        }
        rigid.colliders.iter().for_each(|near| hasher.word(world.allows(near.key.0, state.settings.user_data).into()));
        state.hash_water(world, bounds, &mut hasher);
    }
    for collider in &rigid.colliders {
        [collider.key.0.to_bits(), collider.key.1.into(), collider.filter.groups(), collider.filter.mask()]
            .into_iter()
            .for_each(|word| hasher.word(word));
        let vectors =
            [collider.bounds.min(), collider.bounds.max(), collider.conveyor, collider.one_way.unwrap_or_default()];
        vectors.iter().for_each(|vector| hasher.numbers(&vector.extend(collider.friction).to_array()));
    }
    for proxy @ BodyProxy { body, start, .. } in &rigid.bodies {
        is_still(proxy).then_some(())?;
        hasher.word(body.to_bits());
        [&start.center.to_array()[..], &start.rotation.to_array()].into_iter().for_each(|pose| hasher.numbers(pose));
    }
    Some(hasher.finish())
}

impl<S: Space> State<S> {
    /// Whether the game has queued anything for the next step.
    pub(crate) fn is_disturbed(&self) -> bool {
        let is_moved = |held: &HeldParticle| {
            !matches!(held.hold, Hold::Body(..)) && S::flatten(held.from) != self.positions[held.particle as usize]
        };
        !(self.forces.is_empty() && self.accelerations.is_empty() && self.fluid_loads.is_empty())
            || self.held.iter().any(is_moved)
            || self.skin.as_ref().is_some_and(|skin| skin.is_posed())
    }

    /// Takes note of a step of `dt`, through which it was or was not held or near a collider.
    pub(crate) fn time_stillness(&mut self, is_supported: bool, dt: f32) {
        let Self { rest, positions, displacements, settings, .. } = self;
        let metre = settings.units_per_metre;
        let is_fast = |moved: &S::Vector| moved.length_squared() > (FAST * metre * dt).powi(2);
        if !settings.can_sleep || displacements.iter().any(is_fast) {
            return rest.wake();
        }
        let stray = (STRAY * metre).min(0.1 * settings.particle_radius) * if is_supported { 1.0 } else { FREE_STRAY };
        let is_near = |(&at, place): (&S::Vector, &_)| S::lift(at).distance_squared(*place) <= stray * stray;
        if rest.places.len() == positions.len() && positions.iter().zip(&rest.places).all(is_near) {
            rest.still_time += dt;
        } else {
            rest.wake();
            rest.places.extend(positions.iter().map(|&at| S::lift(at)));
        }
    }

    /// Its box while it sleeps, or one that holds all that it sleeps with.
    pub(crate) fn sleeping_bounds(&self) -> Option<Aabb<S>> {
        self.rest.sleep.map(|Sleep { bounds, .. }| Aabb::new(S::flatten(bounds.min()), S::flatten(bounds.max())))
    }
}
