//! Sleep. Fluids that step together sleep together, once they are still and the bodies near them sleep. Strays fall on meanwhile.

use tumult_core::StateHasher;
use tumult_coupling::{RigidProxies, Sleep, hash_fields};
use tumult_math::{Aabb3, Space, Vector};

use crate::state::State;
use crate::step::around::Around;
use crate::step::context::Solver;
use crate::step::params::StepParams;
use crate::step::roster::{Roster, joint_filter};

/// A fluid is still if no particle strays this many spacings in so many seconds.
const STRAY: f32 = 0.25;
const STILL_TIME: f32 = 1.0;
/// One that presses on nothing would drift on for ever, so it may stray only this many.
const FREE_STRAY: f32 = 0.0002;
/// Over this many spacings a second, it is not worth remembering where the particles were.
const FAST: f32 = 0.5;

/// Whether the particles of `roster` all sleep, and nothing has disturbed them.
pub(crate) fn sleeps_on<S: Space>(
    states: &[&mut State<S>],
    roster: &Roster,
    rigid: &mut RigidProxies,
    around: Around<'_, S>,
) -> bool {
    let Some(sleep) = states[0].rest.sleep else { return false };
    let sleeps = |state: &State<S>| state.rest.sleep.is_some_and(|own| own.surroundings == sleep.surroundings);
    states.iter().all(|state| sleeps(state) && state.accelerations.is_empty())
        && hash_surroundings(states, roster, &sleep.bounds, rigid, around) == Some(sleep.surroundings)
}

/// Times the stillness of what `solver` has just stepped, and puts it to sleep if it is time.
pub(crate) fn fall_asleep<S: Space>(
    states: &mut [&mut State<S>],
    (solver, params): (&Solver, &StepParams),
    rigid: &mut RigidProxies,
    around: Around<'_, S>,
) {
    let (roster, dt) = (&solver.roster, around.dt);
    // What is thick is slow even when it is far from level.
    let thickness = solver.mixture.greatest(|own| own.viscosity / own.size)
        / (params.spacing * params.ripple_speed()).max(f32::EPSILON);
    for (member, state) in states.iter_mut().enumerate() {
        let State { rest, positions, displacements, sizes, def, .. } = &mut **state;
        let is_fast = |index: usize| displacements[index].length_squared() > (FAST * sizes.spacing * dt).powi(2);
        if rest.is_asleep() || !def.can_sleep || solver.is_diffusing || roster.indices_of(member).any(is_fast) {
            rest.wake();
        } else {
            let stray =
                sizes.spacing * if solver.obstacles.is_touched { STRAY / (1.0 + thickness) } else { FREE_STRAY };
            rest.time_stillness(roster.indices_of(member).map(|index| S::lift(positions[index])), stray, dt);
        }
    }
    if roster.entries.is_empty() || states.iter().any(|state| state.rest.still_time < STILL_TIME) {
        return;
    }
    let places = states
        .iter()
        .map(|state| Aabb3::from_points(state.rest.places.iter().copied()).grown(state.sizes.support_radius));
    let bounds = places.fold(Aabb3::empty(), |all, own| all.union(&own));
    let Some(surroundings) = hash_surroundings(states, roster, &bounds, rigid, around) else { return };
    for (member, state) in states.iter_mut().enumerate() {
        for index in roster.indices_of(member) {
            (state.velocities[index], state.displacements[index]) = Default::default();
        }
        state.rest.sleep = Some(Sleep { bounds, surroundings });
        state.rest.places.clear();
    }
    states[0].rest.keep_loads(&solver.obstacles.rigid, dt);
}

/// A hash of the particles of `roster` and of all that could move them, unless some of that is moving.
fn hash_surroundings<S: Space>(
    states: &[&mut State<S>],
    roster: &Roster,
    bounds: &Aabb3,
    rigid: &mut RigidProxies,
    Around { world, fields, meshes, dt }: Around<'_, S>,
) -> Option<u64> {
    let (mut hasher, filter) = (StateHasher::new(roster.entries.len()), joint_filter(states));
    hasher.word(roster.entries.iter().map(|entry| u64::from(entry.id)).sum());
    for (member, state) in states.iter().enumerate() {
        let positions = roster.indices_of(member).map(|index| state.positions[index]);
        hash_fields(fields, positions, (state.time, state.steps), &mut hasher)?;
    }
    if let Some(meshes) = meshes {
        let mut near = meshes.meshes.iter().filter(|mesh| mesh.filter.meets(filter));
        near.all(|mesh| !meshes.bounds_of(mesh).overlaps(bounds)).then_some(())?;
    }
    if let Some(world) = world {
        rigid.watch(world, (bounds, filter, dt), std::iter::empty(), &mut hasher)?;
    }
    Some(hasher.finish())
}
