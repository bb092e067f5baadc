//! Rigid bodies, and the pairs of them that touch, to and from their description.

use tumult_collide::Shape;
use tumult_core::{BodyId, Result};
use tumult_dynamics::{BodyDef, BodyRef, BodyType, CharacterDef, Party, ReportedPair, World};
use tumult_format::{self as format, Bits, Numbers, ObjectId};
use tumult_math::{Sym3, check};

use super::colliders::{build_collider, describe_collider};
use super::common::{bits, build_pose, describe_pose, each, enum_conversions};
use super::shapes::SharedShapes;
use super::values::{NumbersExt, unless, vector};
use super::vehicles::{add_vehicle, describe_vehicle};
use crate::Dimension;

/// A character's, in version 1 of the format.
const BUOYANCY: f32 = 1.25;

pub(super) type WorldIn<S> = World<S, <S as Dimension>::Solver>;

enum_conversions!(describe_body_type, build_body_type, BodyType: Fixed, Kinematic, Dynamic);

/// The body that a file names.
pub(super) fn body_named<S: Dimension>(world: &WorldIn<S>, name: ObjectId) -> Result<BodyRef<'_, S>> {
    world.body(name.to_id()).map_err(|_| check::invalid("id", format_args!("there is no body {name:?}")))
}

pub(super) fn describe_body<S: Dimension>(
    world: &WorldIn<S>,
    body: BodyRef<S>,
    shared: &mut SharedShapes,
) -> Result<format::Body> {
    let format::Pose { position, rotation } = describe_pose(body.pose());
    let is_partly_locked = !body.is_rotation_locked() && S::DIMENSIONS == 3 && body.locked_axes().any();
    let inertia = body.inertia_override().map(S::lift_inertia);
    let colliders = body.colliders().map(|id| describe_collider(world.collider(id)?, shared));
    Ok(format::Body {
        id: Some(ObjectId::from(body.id())),
        body_type: unless(body.body_type(), BodyType::Dynamic).as_ref().and_then(describe_body_type),
        position,
        rotation,
        velocity: Numbers::unless_zero(body.velocity()),
        angular_velocity: Numbers::unless_zero(body.angular_velocity()),
        mass: body.mass_override(),
        center_of_mass: body.center_of_mass_override().map(Numbers::of),
        inertia: inertia.map(|inertia| Numbers::of(S::flatten_angular(inertia.diagonal))),
        inertia_products: inertia.and_then(|inertia| unless(inertia.products.into(), [0.0; 3])),
        gravity_scale: unless(body.gravity_scale(), 1.0),
        linear_damping: unless(body.linear_damping(), 0.0),
        angular_damping: unless(body.angular_damping(), 0.0),
        lock_rotation: unless(body.is_rotation_locked(), false),
        locked_axes: is_partly_locked.then(|| body.locked_axes().into()),
        bullet: unless(body.is_bullet(), false),
        feels_fields: unless(body.feels_fields(), false),
        can_sleep: unless(body.can_sleep(), true),
        asleep: unless(!body.is_awake() && body.is_enabled() && body.body_type() != BodyType::Fixed, false),
        enabled: unless(body.is_enabled(), true),
        min_substeps: unless(body.min_substeps(), 1),
        user_data: unless(body.user_data(), 0).map(Bits),
        force: Numbers::unless_zero(body.force()),
        torque: Numbers::unless_zero(body.torque()),
        target: body.target().map(describe_pose),
        character: world.character(body.id()).ok().map(|character| format::Character {
            up: Numbers::of(character.up()),
            mass: character.mass(),
            step_height: character.step_height(),
            slope_limit: character.slope_limit(),
            walk: Numbers::unless_zero(character.walk_velocity()),
            flight: Numbers::unless_zero(character.flight_velocity()),
            swim_speed: unless(character.swim_speed(), 0.0),
            buoyancy: unless(character.buoyancy(), BUOYANCY),
            gravity: character.gravity(),
        }),
        vehicle: world.vehicle(body.id()).ok().map(describe_vehicle),
        colliders: colliders.collect::<Result<_>>()?,
    })
}

pub(super) fn add_body<S: Dimension>(
    described: &format::Body,
    world: &mut WorldIn<S>,
    shared: &[Shape<S>],
) -> Result<BodyId> {
    let pose = build_pose::<S>(&format::Pose { position: described.position, rotation: described.rotation })?;
    let mut def = BodyDef::new(described.body_type.as_ref().map_or(Ok(BodyType::Dynamic), build_body_type)?)
        .at(pose.position())
        .rotation(pose.rotation())
        .velocity(vector("velocity", described.velocity)?)
        .angular_velocity(vector("angular_velocity", described.angular_velocity)?)
        .gravity_scale(described.gravity_scale.unwrap_or(1.0))
        .linear_damping(described.linear_damping.unwrap_or(0.0))
        .angular_damping(described.angular_damping.unwrap_or(0.0))
        .can_sleep(described.can_sleep.unwrap_or(true))
        .min_substeps(described.min_substeps.unwrap_or(1))
        .user_data(bits(described.user_data));
    def = described.mass.into_iter().fold(def, BodyDef::mass);
    if let Some(center) = described.center_of_mass {
        def = def.center_of_mass(center.get("center_of_mass")?);
    }
    if described.inertia_products.is_some() && (S::DIMENSIONS == 2 || described.inertia.is_none()) {
        return Err(check::invalid("inertia_products", "they are only for a 3D body that has an `inertia`"));
    } else if let Some(moments) = described.inertia {
        let (diagonal, products) =
            (S::lift_angular(moments.get("inertia")?), described.inertia_products.unwrap_or_default().into());
        def = def.inertia(S::flatten_inertia(Sym3 { diagonal, products }));
    }
    def = if described.bullet == Some(true) { def.bullet() } else { def };
    def = if described.feels_fields == Some(true) { def.feels_fields() } else { def };
    def = if described.enabled == Some(false) { def.disabled() } else { def };
    def = each("colliders", &described.colliders, |collider| build_collider(collider, shared))?
        .into_iter()
        .fold(def, BodyDef::collider);

    let locked =
        described.locked_axes.unwrap_or_default().map(|locked| locked || described.lock_rotation == Some(true));
    let id = world.add_body(def.lock_axes(locked.into()))?;
    let mut body = world.body_mut(id)?;
    body.apply_force(vector("force", described.force)?)?;
    body.apply_torque(vector("torque", described.torque)?)?;
    if let Some(target) = &described.target {
        body.move_to(build_pose(target)?)?;
    }
    if let Some(format::Character { up, mass, step_height, slope_limit, walk, flight, swim_speed, buoyancy, gravity }) =
        described.character
    {
        let def = CharacterDef::for_body(id).up(up.get("up")?).mass(mass).buoyancy(buoyancy.unwrap_or(BUOYANCY));
        world.add_character(def.step_height(step_height).slope_limit(slope_limit))?;
        let mut character = world.character_mut(id)?;
        character.set_gravity(gravity)?;
        character.swim(
            check::bounded("walk", vector::<S::Vector>("walk", walk)?)? + character.up() * swim_speed.unwrap_or(0.0),
        )?;
        character.launch(check::bounded("flight", vector("flight", flight)?)?)?;
    }
    described.vehicle.as_ref().map(|vehicle| add_vehicle(vehicle, id, world)).transpose()?;
    Ok(id)
}

/// Puts bodies to sleep, once their joints are there. One that is joined to a body that is awake stays awake.
pub(super) fn put_to_sleep<S: Dimension>(
    bodies: &[format::Body],
    ids: &[BodyId],
    world: &mut WorldIn<S>,
) -> Result<()> {
    let with_ids = |asleep| bodies.iter().zip(ids).filter(move |(body, _)| (body.asleep == Some(true)) == asleep);
    with_ids(true).try_for_each(|(_, &id)| world.body_mut(id).map(|mut body| body.set_awake(false)))?;
    for (given, &id) in with_ids(false) {
        let mut body = world.body_mut(id)?;
        if !body.is_awake() && body.is_enabled() {
            body.set_awake(true);
            body.set_velocity(vector("velocity", given.velocity)?)?;
            body.set_angular_velocity(vector("angular_velocity", given.angular_velocity)?)?;
        }
    }
    Ok(())
}

fn describe_party(party: Party) -> format::Party {
    let [body_data, collider_data] = [party.body_data, party.collider_data].map(|data| unless(data, 0).map(Bits));
    format::Party {
        body: ObjectId::from(party.body),
        collider: ObjectId::from(party.collider),
        body_data,
        collider_data,
    }
}

fn build_party(described: &format::Party) -> Party {
    Party::new(
        described.body.to_id(),
        described.collider.to_id(),
        bits(described.body_data),
        bits(described.collider_data),
    )
}

/// A pair of colliders that are both there, as events name them, and whether the first is a sensor.
fn live_pair<S: Dimension>(world: &WorldIn<S>, names: [ObjectId; 2]) -> Result<ReportedPair> {
    let [a, b] = names.map(|name| -> Result<_> {
        let missing = |_| check::invalid("id", format_args!("there is no collider {name:?}"));
        let collider = world.collider(name.to_id()).map_err(missing)?;
        let body_data = world.body(collider.body())?.user_data();
        Ok((Party::new(collider.body(), collider.id(), body_data, collider.user_data()), collider.is_sensor()))
    });
    let ((a, senses), (b, _)) = (a?, b?);
    Ok(ReportedPair::new(a, b, senses))
}

/// The pairs that events have reported as touching: by collider ids, or in full if a collider has gone or changed.
pub(super) fn reported_pairs<S: Dimension>(world: &WorldIn<S>) -> (Vec<[ObjectId; 2]>, Vec<format::Parted>) {
    let (mut touching, mut parted) = (Vec::new(), Vec::new());
    for pair @ ReportedPair { a, b, is_sensor, .. } in world.reported_pairs() {
        let names = [a, b].map(|party| ObjectId::from(party.collider));
        if live_pair(world, names) == Ok(pair) {
            touching.push(names);
        } else {
            parted.push(format::Parted {
                a: describe_party(a),
                b: describe_party(b),
                sensor: unless(is_sensor, false),
            });
        }
    }
    (touching, parted)
}

pub(super) fn set_reported_pairs<S: Dimension>(world: &mut WorldIn<S>, file: &format::Description) -> Result<()> {
    let touching = each("touching", &file.touching, |&names| live_pair(world, names))?;
    let parted = file
        .parted
        .iter()
        .map(|pair| ReportedPair::new(build_party(&pair.a), build_party(&pair.b), pair.sensor == Some(true)));
    world.set_reported_pairs(touching.into_iter().chain(parted));
    Ok(())
}
