//! What follows from a character's move: what it loses to walls, what it does to the bodies that it met, and its events.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_math::{Inertia, Pose, Rotation, Vector, check};

use crate::body::records::SolverBody;
use crate::character::data::{Character, Touch};
use crate::character::mover::GroundHit;
use crate::character::shape_cast::Hit;
use crate::character::train::Train;
use crate::event::Event;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;

/// A character weighs on a body with at most this many times that body's own weight, which is what contacts can bear.
const HEAVIEST_LOAD: f32 = 20.0;

/// What it did not quite reach is pushed at this share of its speed, so that it soon does again.
const KEEPING_PACE: f32 = 0.95;
/// A push takes over a step to pass down a row. Sized for more than this share of the row's mass, it would set that ringing.
const FOLLOWING: f32 = 0.4;
/// A push lasts the whole step, though a light body may slip from the front of a heavy train at once. So that one gets no more than
/// would take it this many times the bounce speed past the character, and the rest goes straight to the others.
const SLIP: f32 = 2.0;
/// A face that leans by less than this sine lies along a character's flank.
const UPRIGHT: f32 = 0.02;
/// A flimsy body speeds up the character that stands on it by at most this share of its grip, which is the body's own friction.
const TRACTION: f32 = 0.5;
/// One may gain this many times the bounce speed in a step before the character's inertia holds it back.
const JOLT: f32 = 0.3;

/// A character's way through one step.
pub(crate) struct Journey<S: Geometry> {
    pub(crate) position: S::Vector,
    pub(crate) footing: Option<GroundHit<S>>,
    pub(crate) bumps: ArrayVec<Hit<S>, 11>,
    pub(crate) crusher: Option<Hit<S>>,
    /// How far its ground carried it, and its velocity in the air.
    pub(crate) ride: S::Vector,
    pub(crate) flight: S::Vector,
    /// The velocity that it had before this step, apart from walking.
    pub(crate) drift: S::Vector,
    /// Whether it has sunk into a one-way platform.
    pub(crate) has_dropped: bool,
}

/// The ground's body, and how far it has carried the point that the character stood on, conveyor included. A flimsy one slips from under
/// its feet sooner than it takes them along.
pub(crate) fn carry<S: Geometry>(
    state: &State<S>,
    character: &Character<S>,
    ground: &Touch<S>,
) -> Option<(BodyKey, S::Vector)> {
    let key = state.colliders.key(ground.other.collider).ok()?;
    let collider = &state.colliders[key];
    let path = state.solver_bodies.body(collider.body).behind();
    let arm = ground.point - path.pivot;
    let belt = state.collider_pose(key).transform_vector(collider.settings.conveyor);
    let belt = belt - ground.normal * ground.normal.dot(belt);
    let mut shift = path.translation + (S::Rotation::from_turn(path.rotation).rotate(arm) - arm) + belt * state.dt;
    if is_flimsy(state, collider.body, character) {
        let slip = character.level(shift - (character.drift() - character.knock) * state.dt);
        shift -= slip - slip.clamped_to(TRACTION * character.grip * state.dt * state.dt);
    }
    Some((collider.body, shift))
}

/// Whether a body is loose, and lighter than a character. If that just rode it, a crate that it had kicked would carry it off at full speed.
fn is_flimsy<S: Geometry>(state: &State<S>, key: BodyKey, character: &Character<S>) -> bool {
    let body = &state.bodies[key];
    body.is_dynamic() && body.mass.mass < character.mass && state.joints_of.of(key).next().is_none()
}

/// Has a character lose what it ran into things with, push and press those, and take note of them.
pub(crate) fn arrive<S: Geometry>(
    state: &mut State<S>,
    key: ColliderKey,
    character: &mut Character<S>,
    journey: &Journey<S>,
    gravity: f32,
) {
    let (&Journey { footing, mut flight, .. }, up) = (journey, character.up);
    let underfoot = footing.map(|(hit, _)| state.colliders[hit.key].body).filter(|&key| state.bodies[key].is_dynamic());
    // A flimsy body cannot take the reaction to a push, so its speed does not count, or a heap that carried the pusher would run away.
    let purchase = underfoot.filter(|&key| !is_flimsy(state, key, character));
    let run_up = if purchase == underfoot { flight } else { flight - journey.ride / state.dt };
    let approach = character.level(character.walk + character.knock + run_up);
    let bumps: ArrayVec<_, 11> = journey.bumps.iter().map(|hit| on_flank(state, hit, journey.position, up)).collect();
    for hit in &bumps {
        let giving =
            state.solver_bodies.body(state.colliders[hit.key].body).velocity_at(hit.point).dot(hit.normal).min(0.0);
        // Only what it flew into is lost. A steep slope takes none of a fall's speed sideways, or walking would climb it.
        let into = hit.normal * (flight.dot(hit.normal) - giving).min(0.0);
        flight -= if up.dot(hit.normal) > 0.0 {
            character.level(into) * f32::from(character.level(flight).dot(into) > 0.0)
        } else {
            into
        };
        let (wall, _) = character.level(hit.normal).direction().filter(|wall| wall.1 > 0.1).unwrap_or_default();
        character.knock -= wall * (character.knock.dot(wall) - giving).min(0.0);
        push(state, (hit.key, hit.point), hit.normal, (character, purchase), approach);
    }
    // What keeps pace with it is not run into in every step, and would stutter if it were let go each time.
    for touch in &character.bumps {
        let key = state.colliders.key(touch.other.collider).ok();
        if let Some(key) = key.filter(|&key| journey.bumps.iter().all(|hit| hit.key != key)) {
            push(
                state,
                (key, touch.point + character.velocity * state.dt),
                touch.normal,
                (character, purchase),
                approach * KEEPING_PACE,
            );
        }
    }
    let ground = footing.map(|(hit, normal)| hit.touch(state, normal));
    if let Some((hit, _)) = footing {
        let mass = state.bodies[state.colliders[hit.key].body].mass.mass;
        character.weighing = match hold_back(state, &hit, character, journey.drift) {
            None => character.mass,
            Some(_)
                if character.ground.is_none_or(|last| ground.is_some_and(|now| now.other.body != last.other.body)) =>
            {
                mass
            }
            Some(is_jolted) => (character.weighing * if is_jolted { 0.5 } else { 2.0 }).clamp(mass, character.mass),
        };
        let fall = if character.ground.is_none() { up * up.dot(flight) } else { S::Vector::ZERO };
        let is_walking = character.walk + character.knock != S::Vector::ZERO;
        press_on(state, &hit, [character.mass, character.weighing], (fall, up * gravity), is_walking);
    }
    if let Some((_, shift)) =
        ground.filter(|_| character.ground.is_none()).and_then(|ground| carry(state, character, &ground))
    {
        // It slides by no more than it was knocked, so a jump onto a moving platform ends firmly.
        let (way, speed) = character.knock.direction().unwrap_or_default();
        character.knock = way * (speed + way.dot(flight - shift / state.dt)).clamp(0.0, speed);
        character.carried = shift / state.dt;
    }
    character.bumps = bumps.iter().take(character.bumps.capacity()).map(|hit| hit.touch(state, hit.normal)).collect();
    (character.ground, character.flight) = (ground, if ground.is_some() { S::Vector::ZERO } else { flight });
    character.dropping =
        if ground.is_some() || journey.has_dropped { 0.0 } else { (character.dropping - state.dt).max(0.0) };

    let crusher = journey.crusher.map(|hit| hit.touch(state, hit.normal)).or(character.pressed_by.take());
    if let (None, Some(Touch { other, point, normal })) = (std::mem::replace(&mut character.crusher, crusher), crusher)
    {
        state.pending.push_back(Event::CharacterCrushed { character: state.party(key), by: other, point, normal });
    }
    character.pressed_by = None;
}

/// A bump as it acts on a dynamic body. A flank that lies along that is met at either end by chance, which may be over its top and
/// would tip it. So it is met as near to the height of its centre of mass as both allow.
fn on_flank<S: Geometry>(state: &State<S>, hit: &Hit<S>, center: S::Vector, up: S::Vector) -> Hit<S> {
    let body = state.colliders[hit.key].body;
    if !state.bodies[body].is_dynamic() || up.dot(hit.normal).abs() > UPRIGHT {
        return *hit;
    }
    let (height, wanted) = (up.dot(hit.point - center), up.dot(state.solver_bodies.frames[body].center - center));
    let (aim, (probe, pose)) =
        (hit.point + up * (wanted.clamp(-height.abs(), height.abs()) - height), state.probe(hit.key));
    let nearest = probe.closest_point(pose.inverse_transform_point(aim), f32::MAX);
    Hit { point: nearest.map_or(hit.point, |nearest| pose.transform_point(nearest.point)), ..*hit }
}

/// Gives a dynamic body an impulse `along` if the point that was hit lags `velocity`. `limit` sizes it from the lag and
/// the point's inverse mass.
fn push_body<S: Geometry>(
    state: &mut State<S>,
    (collider, point): (ColliderKey, S::Vector),
    along: S::Vector,
    velocity: S::Vector,
    limit: impl FnOnce(f32, f32) -> f32,
) {
    let key = state.colliders[collider].body;
    let body = state.solver_bodies.body(key);
    let lever = S::cross(point - body.frame.center, along);
    let (turn, speed) = (body.frame.inverse_inertia.apply(lever), (velocity - body.velocity_at(point)).dot(along));
    if state.bodies[key].is_dynamic() && speed > 0.0 {
        // Spread over the next step: all at once, it would inch a body along that friction should hold.
        let force = limit(speed, body.frame.inverse_mass + turn.dot(lever)) / state.dt;
        state.wake(key);
        state.add_load(key, along * force, lever * force);
    }
}

/// Pushes a body and its train toward a `velocity`. The dynamic body on which the character has its `purchase` takes the reaction.
fn push<S: Geometry>(
    state: &mut State<S>,
    place: (ColliderKey, S::Vector),
    normal: S::Vector,
    (character, purchase): (&Character<S>, Option<BodyKey>),
    velocity: S::Vector,
) {
    // Its own weight, since friction grows with gravity too; but no less than on Earth.
    let strongest = character.mass * state.settings.gravity.length().max(state.standard_gravity()) * state.dt;
    let (key, along) = (state.colliders[place.0].body, -normal);
    if !state.bodies[key].is_dynamic() || purchase == Some(key) {
        return;
    }
    // Friction will take back as much as it did in this step, so the push gives that on top.
    let train = Train::behind(state, key, along, character.up);
    let resistance = if along.dot(velocity) > 0.0 { (train.resistance * state.dt).max(0.0) } else { 0.0 };
    let lead = resistance / (train.others + state.solver_bodies.frames[key].inverse_mass.recip());
    let (slip, mut given, mut excess) = (SLIP * state.tolerances.bounce_speed, 0.0, 0.0);
    let limit = |speed: f32, inv_mass: f32| {
        let impulse =
            ((speed - lead) * (inv_mass.recip() + FOLLOWING * train.others) + resistance).clamp(0.0, strongest);
        given = impulse.min(((speed - lead).max(0.0) + slip) / inv_mass);
        excess = (impulse - given).min(slip * train.others);
        given
    };
    push_body(state, place, along, velocity + along * lead, limit);
    if excess > 0.0 {
        let pull = along * (excess / (train.others * state.dt));
        for &other in &train.bodies[1..] {
            state.add_load(other, pull * state.bodies[other].mass.mass, S::Angular::ZERO);
        }
    }
    if let Some(ground) = purchase.filter(|_| given > 0.0) {
        let force = along * (-(given + excess) / state.dt);
        state.wake(ground);
        state.add_load(ground, force, S::cross(place.1 - state.solver_bodies.frames[ground].center, force));
    }
}

/// Has a flimsy body that shoots off underfoot share its momentum with the character. For any flimsy one, says whether it was jolted.
fn hold_back<S: Geometry>(
    state: &mut State<S>,
    hit: &Hit<S>,
    character: &Character<S>,
    drift: S::Vector,
) -> Option<bool> {
    let key = state.colliders[hit.key].body;
    let body @ SolverBody { frame, .. } = state.solver_bodies.body(key);
    is_flimsy(state, key, character).then_some(())?;
    let (slip, jolt) = (body.velocity_at(hit.point) - drift, JOLT * state.tolerances.bounce_speed);
    let Some((way, speed)) = character.level(slip).direction().filter(|&(_, speed)| speed > jolt) else {
        return Some(slip.length() > jolt);
    };
    let lever = S::cross(hit.point - frame.center, way);
    let turn = frame.inverse_inertia.apply(lever);
    let impulse = speed / (frame.inverse_mass + turn.dot(lever) + character.mass.recip());
    state.wake(key);
    state.solver_bodies.motions[key].linear -= way * (impulse * frame.inverse_mass);
    state.solver_bodies.motions[key].angular -= turn * impulse;
    state.mark_edited(key);
    Some(true)
}

/// Lands on a dynamic body with the velocity of its fall, and loads it with its weight in the next step.
fn press_on<S: Geometry>(
    state: &mut State<S>,
    hit: &Hit<S>,
    [mass, weighing]: [f32; 2],
    (fall, gravity): (S::Vector, S::Vector),
    is_walking: bool,
) {
    let key = state.colliders[hit.key].body;
    if !state.bodies[key].is_dynamic() {
        return;
    }
    if let Some((down, _)) = fall.direction() {
        push_body(state, (hit.key, hit.point), down, fall, |speed, inv_mass| speed / (inv_mass + mass.recip()));
    }
    if is_walking {
        state.wake_if_asleep(key);
    }
    if state.bodies[key].awake {
        let weight = gravity * weighing.min(HEAVIEST_LOAD * state.bodies[key].mass.mass);
        state.add_load(key, weight, S::cross(hit.point - state.solver_bodies.frames[key].center, weight));
    }
}

/// Moves a character's body, in a way that sensors see as travel.
pub(crate) fn place<S: Geometry>(state: &mut State<S>, body: BodyKey, shift: S::Vector) {
    let frame = state.solver_bodies.frames[body];
    let end = frame.center + shift;
    if shift.length() < 0.001 * state.tolerances.slop || !(end.is_finite() && end.largest() < check::MAX_COORDINATE) {
        return;
    }
    state.wake(body);
    state.solver_bodies.place(body, Pose::new(end, frame.rotation));
    state.solver_bodies.motions[body].shift += shift;
    for_each_in!(collider in state.colliders_of, body, state.cover_last_move(collider));
}
