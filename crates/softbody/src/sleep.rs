//! Sleep. Soft bodies that step together sleep together, once they are still and the bodies near them sleep.

use std::borrow::BorrowMut;

use tumult_core::{Filter, StateHasher};
use tumult_coupling::{RigidProxies, Sleep, Surroundings, hash_fields};
use tumult_fields::Fields;
use tumult_math::{Aabb, Aabb3, Space, Vector};

use crate::body::SoftBody;
use crate::solver::substep::Workspace;
use crate::state::{HeldParticle, Hold, State};

/// It is still if no particle strays this many metres in so many seconds.
const STRAY: f32 = 0.002;
const STILL_TIME: f32 = 0.5;
/// One that touches nothing would drift on for ever, so it may stray only by this share of that.
const FREE_STRAY: f32 = 0.005;
/// Over this speed in m/s, it is not worth remembering where the particles were.
const FAST: f32 = 0.2;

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

/// Puts bodies that have just stepped to sleep, if it is time.
pub(crate) fn fall_asleep<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    workspace: &mut Workspace,
    around: &Around<'_, S>,
) {
    let states = || bodies.iter().map(|body| &body.borrow().state);
    let is_ready = |state: &State<S>| state.rest.still_time >= STILL_TIME && state.events.is_empty();
    if !states().all(is_ready) {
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
    bodies[0].borrow_mut().state.rest.keep_loads(&workspace.rigid, around.dt);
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
        hash_fields(fields, state.positions.iter().copied(), (state.time, state.steps), &mut hasher)?;
    }
    let Some(world) = world else { return Some(hasher.finish()) };
    let near = bounds.grown(0.05 * bodies[0].borrow().state.settings.units_per_metre);
    let filter = states().fold(Filter::NONE, |all, state| state.settings.filter.union(all));
    rigid.watch(world, (&near, filter, dt), states().flat_map(State::holding_bodies), &mut hasher)?;
    for state in states() {
        rigid.colliders.iter().for_each(|near| hasher.word(world.allows(near.key.0, state.settings.user_data).into()));
        state.hash_water(world, bounds, &mut hasher);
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
        rest.time_stillness(positions.iter().map(|&at| S::lift(at)), stray, dt);
    }

    /// Its box while it sleeps, or one that holds all that it sleeps with.
    pub(crate) fn sleeping_bounds(&self) -> Option<Aabb<S>> {
        self.rest.sleep.map(|Sleep { bounds, .. }| Aabb::new(S::flatten(bounds.min()), S::flatten(bounds.max())))
    }
}
