//! Moves the characters. They go after the rigid bodies, so each follows its platform exactly, with no lag.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::{ConvexPiece, ShapeData};
use tumult_math::{Inertia, Pose, Rotation, Vector, check};

use crate::body::def::BodyType;
use crate::character::blows::Blows;
use crate::character::data::{Character, Touch};
use crate::character::mover::{CharacterMover, GroundHit, MoveResult};
use crate::character::obstacles::Obstacle;
use crate::character::pushers::Pushed;
use crate::character::shape_cast::{CharacterShapeCast, Hit};
use crate::character::stance::sole_depth;
use crate::event::Event;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;
use crate::step::context::StepContext;

/// Even on ice, a character that slides slows by this share of gravity.
const LEAST_GRIP: f32 = 0.1;
/// A character weighs on a body with at most this many times that body's own weight, which is what contacts can bear.
const HEAVIEST_LOAD: f32 = 20.0;

#[derive(Default)]
pub(crate) struct CharacterUpdater<S: Geometry> {
    obstacles: Vec<Obstacle<S>>,
    zones: Vec<ColliderKey>,
    pub(crate) blows: Blows<S>,
}

impl<S: Geometry> CharacterUpdater<S> {
    pub(crate) fn move_characters(&mut self, context: &mut StepContext<S>) {
        self.blows.take(context.state);
        let mut characters = std::mem::take(&mut context.state.characters);
        for (&key, character) in &mut characters {
            let (settings, state) = (context.state.bodies[key].settings, &mut *context.state);
            let collider = state.character_collider(key);
            match collider.filter(|_| settings.enabled && settings.body_type == BodyType::Kinematic) {
                Some(collider) => self.move_character(state, collider, character),
                None => {
                    (character.ground, character.flight, character.knock, character.velocity, character.crusher) =
                        Default::default()
                }
            }
        }
        context.state.characters = characters;
    }
}

/// The ground's body, and how far it has carried the point that the character stood on, conveyor included.
fn carry<S: Geometry>(state: &State<S>, ground: &Touch<S>) -> Option<(BodyKey, S::Vector)> {
    let key = state.colliders.key(ground.other.collider).ok()?;
    let collider = &state.colliders[key];
    let path = state.solver_bodies.body(collider.body).behind();
    let arm = ground.point - path.pivot;
    let belt = state.collider_pose(key).transform_vector(collider.settings.conveyor);
    let belt = belt - ground.normal * ground.normal.dot(belt);
    Some((
        collider.body,
        path.translation + (S::Rotation::from_turn(path.rotation).rotate(arm) - arm) + belt * state.dt,
    ))
}

/// How fast friction slows a character that slides on this ground. Its feet grip twice as well as the ground does.
fn grip<S: Geometry>(state: &State<S>, ground: &Hit<S>, gravity: f32) -> f32 {
    let friction = state.colliders[ground.key].material_of(ground.piece).friction();
    (2.0 * friction).max(LEAST_GRIP) * if gravity == 0.0 { state.standard_gravity() } else { gravity.abs() }
}

/// A character's way through one step.
struct Journey<S: Geometry> {
    position: S::Vector,
    footing: Option<GroundHit<S>>,
    bumps: ArrayVec<Hit<S>, 11>,
    crusher: Option<Hit<S>>,
    /// How far its ground carried it, and its velocity in the air.
    ride: S::Vector,
    flight: S::Vector,
    /// Whether it has sunk into a one-way platform.
    has_dropped: bool,
}

impl<S: Geometry> CharacterUpdater<S> {
    /// Lists what is within `reach` of a character, with its zones apart.
    fn gather(&mut self, state: &State<S>, key: ColliderKey, reach: f32) {
        let (bounds, zones) =
            (state.colliders[key].shape.bounds(&state.collider_pose(key)).grown(reach), &mut self.zones);
        zones.clear();
        state.gather_obstacles(&bounds, &mut self.obstacles, |other| {
            let settings = &state.colliders[other].settings;
            let meets = (!settings.sensor || settings.zone.is_some()) && state.may_meet([other, key]);
            zones.extend((meets && settings.sensor).then_some(other));
            meets && !settings.sensor
        });
        zones.sort_unstable();
    }

    fn move_character(&mut self, state: &mut State<S>, key: ColliderKey, character: &mut Character<S>) {
        let (body, start, dt, up) = (state.colliders[key].body, state.collider_pose(key), state.dt, character.up);
        let gravity = character.gravity.map_or(up.dot(state.settings.gravity), |gravity| -gravity)
            * state.bodies[body].settings.gravity_scale;
        for velocity in [&mut character.walk, &mut character.flight, &mut character.knock] {
            *velocity = velocity.clamped_to(state.tolerances.max_speed);
        }
        let ride = character.ground.and_then(|ground| carry(state, &ground));
        let speed = character.walk.length() + character.knock.length();
        let reach = ride.map_or(0.0, |(_, shift)| shift.length())
            + (speed * (1.0 + character.slope_cosine.recip()) + 2.0 * character.flight.length() + gravity.abs() * dt)
                * dt
            + character.step_height
            + 8.0 * state.tolerances.slop;
        self.gather(state, key, reach);
        let is_other = |obstacle: &&Obstacle<S>| Some(state.colliders[obstacle.key].body) != ride.map(|(body, _)| body);
        let travel = self.obstacles.iter().filter(is_other).fold(0.0, |most, obstacle| obstacle.travel.max(most));
        if travel > 0.5 * character.step_height {
            self.gather(state, key, reach + 2.0 * travel);
        }

        let medium = state.medium(key, &self.zones);
        let height = 2.0 * sole_depth(&state.colliders[key].shape, &start, up).max(state.colliders[key].inner_radius);
        medium.drag(character, (gravity.abs().max(state.standard_gravity()) / height).sqrt(), dt);
        character.take_blow(character.level(medium.wind_force) * (dt / character.mass), 0.0);
        if character.ground.is_some() {
            character.knock = character.knock.clamped_to((character.knock.length() - character.grip * dt).max(0.0));
        }
        let net_gravity = medium.buoyed(character, gravity) + up.dot(medium.wind_force) / character.mass;
        let may_walk = net_gravity <= 0.0 && medium.stroke(character) <= 0.0;
        let journey = self.travel(state, key, character, ride.filter(|_| may_walk), net_gravity);
        (character.submersion, character.carried) = (medium.share, journey.ride / dt);
        character.velocity = (journey.position - start.position()) / dt;
        arrive(state, key, character, &journey, net_gravity);
        character.grip = journey.footing.map_or(0.0, |(hit, _)| grip(state, &hit, gravity));
        place(state, body, journey.position - start.position());
    }

    /// Finds where a character ends the step. It walks if it has a `ground`, which carries it by some shift.
    fn travel(
        &mut self,
        state: &State<S>,
        key: ColliderKey,
        character: &Character<S>,
        ground: Option<(BodyKey, S::Vector)>,
        gravity: f32,
    ) -> Journey<S> {
        let (start, dt, up, shape) = (state.collider_pose(key), state.dt, character.up, &state.colliders[key].shape);
        let shape_cast = CharacterShapeCast {
            is_dropping: character.dropping > 0.0,
            ..CharacterShapeCast::new(state, shape, start.rotation())
        };
        let (ride, skin) = (ground.map_or(S::Vector::ZERO, |(_, shift)| shift), shape_cast.skin);
        let Pushed { position: from, blocker, crusher } = CharacterMover { shape_cast, character }.follow(
            &mut self.obstacles,
            start.position(),
            ride,
            ground.map(|(body, _)| body),
        );
        let mover =
            CharacterMover { shape_cast: CharacterShapeCast { obstacles: &self.obstacles, ..shape_cast }, character };

        // What knocked it has pushed it part of the way already.
        let (way, knock) = (character.knock * dt).direction().unwrap_or_default();
        let sideways = character.walk * dt + way * (knock - way.dot(from - start.position() - ride).clamp(0.0, knock));
        let mut flight =
            if character.ground.is_some() && ground.is_none() { character.carried } else { character.flight };
        let (mut rise, mut bumps) = ((up.dot(flight) + 0.5 * gravity * dt) * dt, ArrayVec::from_iter(blocker));
        let walked = character.ground.filter(|_| ground.is_some()).and_then(|ground| {
            // Its feet, unless it hangs on an edge, or has been put somewhere else.
            let feet = up.dot(from) - sole_depth(shape, &start, up) - skin;
            let route = mover.walk(
                from,
                sideways,
                up.dot(ground.point + ride).clamp(feet, feet + shape_cast.piece().radius() + skin),
            );
            let sinking = up.dot(character.velocity - character.carried).min(0.0);
            if mover.is_pulled_over_edge(from, &route, -(sinking + gravity * dt) * dt) {
                // It leaves a ledge as a thrown thing does, with the speed that it has.
                (flight, rise) = (up * sinking, (sinking + 0.5 * gravity * dt) * dt);
                return None;
            }
            Some(route)
        });
        let MoveResult { position, footing, bumps: last } = walked.unwrap_or_else(|| {
            let across = mover.slide_sideways(from, sideways + character.level(flight) * dt);
            bumps.extend(across.bumps);
            flight += up * (gravity * dt);
            mover.drop(across.position, rise, f32::INFINITY)
        });
        bumps.extend(last);
        let is_in = |obstacle: &Obstacle<S>| {
            let found = shape_cast.gap_to(obstacle, position);
            found.distance < -2.0 * skin
                && up.dot(obstacle.pose.transform_vector(found.normal)) > 0.0
                && found.distance > -shape_cast.inner_radius
        };
        let has_dropped = shape_cast.is_dropping && self.obstacles.iter().any(is_in);
        Journey { position, footing, bumps, crusher, ride, flight: flight + ride / dt, has_dropped }
    }
}

/// Has a character lose what it ran into things with, push and press those, and take note of them.
fn arrive<S: Geometry>(
    state: &mut State<S>,
    key: ColliderKey,
    character: &mut Character<S>,
    journey: &Journey<S>,
    gravity: f32,
) {
    let (&Journey { footing, mut flight, .. }, up) = (journey, character.up);
    let approach = character.level(character.walk + character.knock + flight);
    for hit in &journey.bumps {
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
        push(state, hit, character.mass, approach);
    }
    let ground = footing.map(|(hit, normal)| hit.touch(state, normal));
    if let Some((hit, _)) = footing {
        let fall = if character.ground.is_none() { up * up.dot(flight) } else { S::Vector::ZERO };
        press_on(
            state,
            &hit,
            character.mass,
            (fall, up * gravity),
            character.walk + character.knock != S::Vector::ZERO,
        );
    }
    if let Some((_, shift)) = ground.filter(|_| character.ground.is_none()).and_then(|ground| carry(state, &ground)) {
        // It slides by no more than it was knocked, so a jump onto a moving platform ends firmly.
        let (way, speed) = character.knock.direction().unwrap_or_default();
        character.knock = way * (speed + way.dot(flight - shift / state.dt)).clamp(0.0, speed);
        character.carried = shift / state.dt;
    }
    character.bumps =
        journey.bumps.iter().take(character.bumps.capacity()).map(|hit| hit.touch(state, hit.normal)).collect();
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

/// Gives a dynamic body an impulse `along` if the point that was hit lags `velocity`. `limit` sizes it from the lag and
/// the point's inverse mass.
fn push_body<S: Geometry>(
    state: &mut State<S>,
    hit: &Hit<S>,
    along: S::Vector,
    velocity: S::Vector,
    limit: impl Fn(f32, f32) -> f32,
) {
    let key = state.colliders[hit.key].body;
    let body = state.solver_bodies.body(key);
    let lever = S::cross(hit.point - body.frame.center, along);
    let (turn, speed) = (body.frame.inverse_inertia.apply(lever), (velocity - body.velocity_at(hit.point)).dot(along));
    if state.bodies[key].is_dynamic() && speed > 0.0 {
        // Spread over the next step: all at once, it would inch a body along that friction should hold.
        let force = limit(speed, body.frame.inverse_mass + turn.dot(lever)) / state.dt;
        state.wake(key);
        state.add_load(key, along * force, lever * force);
    }
}

fn push<S: Geometry>(state: &mut State<S>, hit: &Hit<S>, mass: f32, velocity: S::Vector) {
    // Its own weight, since friction grows with gravity too; but no less than on Earth.
    let strongest = mass * state.settings.gravity.length().max(state.standard_gravity()) * state.dt;
    push_body(state, hit, -hit.normal, velocity, |speed, inv_mass| (speed / inv_mass).min(strongest));
}

/// Lands on a dynamic body with the velocity of its fall, and loads it with its weight in the next step.
fn press_on<S: Geometry>(
    state: &mut State<S>,
    hit: &Hit<S>,
    mass: f32,
    (fall, gravity): (S::Vector, S::Vector),
    is_walking: bool,
) {
    let key = state.colliders[hit.key].body;
    if !state.bodies[key].is_dynamic() {
        return;
    }
    if let Some((down, _)) = fall.direction() {
        push_body(state, hit, down, fall, |speed, inv_mass| speed / (inv_mass + mass.recip()));
    }
    if is_walking {
        state.wake_if_asleep(key);
    }
    if state.bodies[key].awake {
        let weight = gravity * mass.min(HEAVIEST_LOAD * state.bodies[key].mass.mass);
        state.add_load(key, weight, S::cross(hit.point - state.solver_bodies.frames[key].center, weight));
    }
}

/// Moves a character's body, in a way that sensors see as travel.
fn place<S: Geometry>(state: &mut State<S>, body: BodyKey, shift: S::Vector) {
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
