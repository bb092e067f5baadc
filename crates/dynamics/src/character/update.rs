//! Moves the characters. They go after the rigid bodies, so each follows its platform exactly, with no lag.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::{ConvexPiece, ShapeData};
use tumult_math::Vector;

use crate::body::def::BodyType;
use crate::character::arrival::{Journey, arrive, carry, place};
use crate::character::blows::Blows;
use crate::character::data::Character;
use crate::character::mover::{CharacterMover, FLAT_SOLE, MoveResult};
use crate::character::obstacles::Obstacle;
use crate::character::pushers::Pushed;
use crate::character::shape_cast::{CharacterShapeCast, Hit, sole_depth};

use crate::keys::BodyKey;
use crate::state::State;
use crate::step::context::StepContext;

/// Even on ice, a character that slides slows by this share of gravity.
const LEAST_GRIP: f32 = 0.1;
/// A soft body that bears this share of a character's weight is its ground, and stays so for some seconds, through the bounce of a stride.
const BORNE_SHARE: f32 = 0.25;
const BORNE_TIME: f32 = 0.15;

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
                        Default::default();
                    (character.particle_push, character.borne) = Default::default();
                }
            }
        }
        context.state.characters = characters;
    }
}

impl<S: Geometry> State<S> {
    /// The character that a body is, if the mover moves it.
    pub(crate) fn walking_character(&self, key: BodyKey) -> Option<&Character<S>> {
        let settings = &self.bodies[key].settings;
        self.characters.get(&key).filter(|_| settings.enabled && settings.body_type == BodyType::Kinematic)
    }

    /// How fast gravity takes a character up.
    pub(crate) fn gravity_on(&self, key: BodyKey, character: &Character<S>) -> f32 {
        character.gravity.map_or(character.up.dot(self.settings.gravity), |gravity| -gravity)
            * self.bodies[key].settings.gravity_scale
    }
}

/// How fast friction slows a character that slides on this ground. Its feet grip twice as well as the ground does.
fn grip<S: Geometry>(state: &State<S>, ground: &Hit<S>, gravity: f32) -> f32 {
    let friction = state.colliders[ground.key].material_of(ground.piece).friction();
    (2.0 * friction).max(LEAST_GRIP) * if gravity == 0.0 { state.standard_gravity() } else { gravity.abs() }
}

impl<S: Geometry> CharacterUpdater<S> {
    /// Lists what is within `reach` of a character, with its zones apart. It includes the floor that a slope or a stair has under its middle.
    fn gather(&mut self, state: &State<S>, key: ColliderKey, character: &Character<S>, reach: f32) {
        let (collider, zones) = (&state.colliders[key], &mut self.zones);
        let below = character.up * -(FLAT_SOLE * collider.inner_radius / character.slope_cosine);
        let bounds = collider.shape.bounds(&state.collider_pose(key)).grown(reach).swept(below);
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
        let gravity = state.gravity_on(body, character);
        let [push, lead] = std::mem::take(&mut character.particle_push).map(|part| part / character.mass);
        let lift = up.dot(push) / dt;
        character.knock += character.level(push);
        character.borne = if lift > BORNE_SHARE * gravity.abs() { BORNE_TIME } else { (character.borne - dt).max(0.0) };
        for velocity in [&mut character.walk, &mut character.flight, &mut character.knock] {
            *velocity = velocity.clamped_to(state.tolerances.max_speed);
        }
        let ride = character.ground.and_then(|ground| carry(state, character, &ground));
        let speed = character.walk.length() + character.knock.length();
        let reach = ride.map_or(0.0, |(_, shift)| shift.length())
            + (speed * (1.0 + character.slope_cosine.recip()) + 2.0 * character.flight.length() + gravity.abs() * dt)
                * dt
            + character.step_height
            + 8.0 * state.tolerances.slop;
        self.gather(state, key, character, reach);
        let is_other = |obstacle: &&Obstacle<S>| Some(state.colliders[obstacle.key].body) != ride.map(|(body, _)| body);
        let travel = self.obstacles.iter().filter(is_other).fold(0.0, |most, obstacle| obstacle.travel.max(most));
        if travel > 0.5 * character.step_height {
            self.gather(state, key, character, reach + 2.0 * travel);
        }

        let medium = state.medium(key, &self.zones);
        let height = 2.0 * sole_depth(&state.colliders[key].shape, &start, up).max(state.colliders[key].inner_radius);
        medium.drag(character, (gravity.abs().max(state.standard_gravity()) / height).sqrt(), dt);
        character.take_blow(character.level(medium.wind_force) * (dt / character.mass), 0.0);
        if character.is_grounded() {
            character.knock = character.knock.clamped_to((character.knock.length() - character.grip * dt).max(0.0));
        }
        let net_gravity = medium.buoyed(character, gravity) + up.dot(medium.wind_force) / character.mass + lift;
        let may_walk = net_gravity <= 0.0 && medium.stroke(character) <= 0.0;
        let journey = self.travel(state, key, character, ride.filter(|_| may_walk), [net_gravity, up.dot(lead)]);
        (character.submersion, character.carried) = (medium.share, journey.ride / dt);
        character.velocity = (journey.position - start.position()) / dt;
        arrive(state, key, character, &journey, net_gravity);
        let on_soft = if character.borne > 0.0 { gravity.abs() } else { 0.0 };
        character.grip = journey.footing.map_or(on_soft, |(hit, _)| grip(state, &hit, gravity));
        place(state, body, journey.position - start.position());
    }

    /// Finds where a character ends the step. It walks if it has a `ground`, which carries it by some shift. In the air it
    /// rises by `lead` more than `gravity` would have it.
    fn travel(
        &mut self,
        state: &State<S>,
        key: ColliderKey,
        character: &Character<S>,
        ground: Option<(BodyKey, S::Vector)>,
        [gravity, lead]: [f32; 2],
    ) -> Journey<S> {
        let (start, dt, up, shape) = (state.collider_pose(key), state.dt, character.up, &state.colliders[key].shape);
        let shape_cast = CharacterShapeCast {
            is_dropping: character.dropping > 0.0,
            up: Some(up),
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
        let (mut rise, mut bumps) = ((up.dot(flight) + 0.5 * gravity * dt) * dt + lead, ArrayVec::from_iter(blocker));
        let feet = up.dot(from) - sole_depth(shape, &start, up) - skin;
        let walked = character.ground.filter(|_| ground.is_some()).and_then(|ground| {
            // Its feet, unless it hangs on an edge, or has been put somewhere else.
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
        let steps_up = |route: &MoveResult<S>| route.footing.is_some() && up.dot(route.position - from) > skin;
        let off_soft =
            || (character.borne > 0.0 && ground.is_none()).then(|| mover.walk(from, sideways, feet)).filter(steps_up);
        let MoveResult { position, footing, bumps: last } = walked.or_else(off_soft).unwrap_or_else(|| {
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
        Journey {
            position,
            footing,
            bumps,
            crusher,
            ride,
            flight: flight + ride / dt,
            drift: character.drift(),
            has_dropped,
        }
    }
}
