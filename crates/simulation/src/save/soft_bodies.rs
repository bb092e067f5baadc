//! Soft bodies and GPU cloths, to and from their description.

use std::sync::Arc;

use tumult_core::Result;
use tumult_format::{self as format, Numbers, ObjectId, SoftShape};
use tumult_math::{Aabb, Space, Vector, check};
use tumult_softbody::{HeldParticle, Hold, SoftBodySaveState, SoftBodySettings, Topology, TopologyKind};
use tumult_softbody::{SoftBody, SoftBodyDef};

use super::bodies::{WorldIn, body_named};
use super::common::{
    bits, build_accelerations, build_bounds, build_filter, build_pose, color, describe_accelerations, describe_filter,
    describe_pose, each, time_and_steps,
};
use super::defaults;
use super::skins::{build_skin, describe_skin};
use super::soft_shapes::{build_fabric, build_soft_shape, build_spring, describe_fabric, describe_grid};
use super::values::{NumbersExt, unless, vector, vectors};
use crate::Dimension;

/// Calls `$make!` with the settings that are plain values, and then with those that may be absent.
macro_rules! numbers {
    ($make:ident) => {
        $make!(
            stiffness shear_stiffness bend_stiffness damping internal_damping max_fold_angle fold_stiffness friction drag lift
            poisson_ratio default_damping can_sleep;
            stretch_compliance shear_compliance bend_compliance tear_strain yield_strain young_modulus gas
        )
    };
}

/// Whether two lists have the same bits, which tells −0 from 0.
fn is_same<V: Vector>(first: &[V], second: &[V]) -> bool {
    let bits = |vectors: &[V]| {
        vectors.iter().flat_map(|vector| vector.components().iter().map(|number| number.to_bits())).collect::<Vec<_>>()
    };
    bits(first) == bits(second)
}

/// A GPU cloth is always described as a grid, even if rebuilding that grid would round its rest positions differently.
pub(super) fn describe_soft_body<S: Dimension>(
    world: &WorldIn<S>,
    id: ObjectId,
    body: SoftBodySaveState<S>,
    is_on_gpu: bool,
) -> Result<format::SoftBody> {
    let format::Pose { position, rotation } = describe_pose(body.pose);
    let as_made = |shape: &SoftShape, rotation| {
        SoftBody::new(placed::<S>(shape, position, rotation)?).map(|made| made.save_state())
    };
    let grid = if let TopologyKind::Grid(grid) = body.initial_topology.kind {
        Some(SoftShape::Grid(describe_grid(grid)))
    } else {
        None
    };
    let grid = grid.and_then(|grid| Some((as_made(&grid, rotation).ok()?, grid, rotation)));
    let (usual, shape, rotation) =
        match grid.filter(|(usual, ..)| is_on_gpu || usual.initial_topology == body.initial_topology) {
            Some(grid) => grid,
            None => {
                let fabric = SoftShape::Fabric(Box::new(describe_fabric::<S>(&body.initial_topology)));
                (as_made(&fabric, None)?, fabric, None)
            }
        };
    let defaults = defaults::soft_body::<S>(&shape, is_on_gpu);
    let (settings, flat) = (body.settings, |vector| Numbers::of(S::flatten(vector)));
    // A pin whose body has gone would fall out in the next step.
    let held = body.held.iter().filter(|held| !matches!(held.hold, Hold::Body(on, _) if world.body(on).is_err()));
    let held: Vec<_> = held.map(|held| describe_held::<S>(held, body.positions[held.particle as usize])).collect();
    let is_as_pinned = held.iter().cloned().eq(body.pins.iter().copied().map(format::Held::new));
    let (acceleration, pointers) = describe_accelerations::<S>(&body.accelerations);
    let unless_same = |now: &[S::Vector], usual| if is_same(now, usual) { Vec::new() } else { Numbers::all(now) };
    macro_rules! describe {
        ($($plain:ident)+; $($optional:ident)+) => {
            format::SoftBody {
                $($plain: unless(settings.$plain, defaults.$plain),)+
                $($optional: settings.$optional,)+
                shape,
                id: Some(id),
                position,
                rotation,
                pins: body.pins.iter().copied().ne(0..defaults.pins as u32).then(|| body.pins.clone()),
                gravity: settings.own_gravity.then(|| flat(settings.gravity)),
                // The defaults of these three follow the shape, and would not come out with the same bits.
                iterations: Some(settings.iterations),
                particle_radius: Some(settings.particle_radius),
                particle_mass: Some(settings.particle_mass),
                total_mass: None,
                self_collision: unless(settings.self_collision, defaults.self_collision),
                filter: describe_filter(settings.filter),
                bounds: settings.bounds.map(|bounds| format::Bounds { min: flat(bounds.min()), max: flat(bounds.max()) }),
                wind: settings.wind.map(flat),
                user_data: unless(settings.user_data, 0).map(format::Bits),
                skin: body.skin.as_ref().map(|skin| Box::new(describe_skin::<S>(skin, world))),
                escaped_gas: body.escaped_gas,
                color: unless(settings.color, defaults::SOFT_COLOR).map(|color| color.to_array()),
                time: unless(body.time, 0.0),
                steps: unless(body.steps, 0),
                altered: unless(&body.topology, &body.initial_topology).map(|now| Box::new(describe_fabric::<S>(now))),
                held: (!is_as_pinned).then_some(held),
                acceleration,
                springs: Vec::new(),
                pointers,
                forces: body.forces.iter().map(|&(particle, force)| format::Force { particle, force: flat(force) }).collect(),
                positions: unless_same(&body.positions, &usual.positions),
                velocities: unless_same(&body.velocities, &usual.velocities),
            }
        };
    }
    Ok(numbers!(describe))
}

pub(super) fn build_soft_body<S: Dimension>(
    described: &format::SoftBody,
    world: &WorldIn<S>,
    is_on_gpu: bool,
) -> Result<SoftBody<S>> {
    let defaults = defaults::soft_body::<S>(&described.shape, is_on_gpu);
    let mut def =
        placed::<S>(&described.shape, described.position, described.rotation)?.units_per_metre(world.units_per_metre());
    if let Some(pins) = &described.pins {
        def = pins.iter().fold(def.unpinned(), |def, &pin| def.pin(pin as usize));
    }
    def = described
        .springs
        .iter()
        .fold(def, |def, given| def.spring(given.ends[0] as usize, given.ends[1] as usize, build_spring(given)));
    def = described.iterations.into_iter().fold(def, SoftBodyDef::iterations);
    def = described.particle_radius.into_iter().fold(def, SoftBodyDef::particle_radius);
    def = described.particle_mass.into_iter().fold(def, SoftBodyDef::particle_mass);
    def = described.total_mass.into_iter().fold(def, SoftBodyDef::total_mass);
    def = def.self_collision(described.self_collision.unwrap_or(defaults.self_collision));

    let mut body = SoftBody::new(def)?.save_state();
    apply_settings::<S>(described, &mut body.settings, &defaults, &body.initial_topology)?;
    if described.pins.is_none() {
        body.pins = (0..defaults.pins as u32).collect();
    }
    if let Some(altered) = &described.altered {
        body.topology = Arc::new(build_fabric::<S>(altered)?);
    }
    if !described.positions.is_empty() {
        body.positions = vectors("position", &described.positions)?;
    }
    body.velocities = vectors("velocity", &described.velocities)?;
    if body.velocities.is_empty() {
        body.velocities.resize(body.positions.len(), S::Vector::ZERO);
    }
    let pins: Vec<_> = body.pins.iter().copied().map(format::Held::new).collect();
    body.held =
        each("held", described.held.as_ref().unwrap_or(&pins), |held| build_held(held, world, &body.positions))?;
    body.skin = described.skin.as_deref().map(|skin| build_skin::<S>(skin, world)).transpose()?;
    body.held.sort_by_key(|held| held.particle);
    body.forces = each("forces", &described.forces, |given| {
        Ok((given.particle, check::bounded("force", given.force.lifted::<S>("force")?)?))
    })?;
    body.accelerations = build_accelerations::<S>(described.acceleration, &described.pointers)?;
    (body.escaped_gas, (body.time, body.steps)) =
        (described.escaped_gas, time_and_steps(described.time, described.steps)?);
    SoftBody::from_save_state(body)
}

fn apply_settings<S: Space>(
    described: &format::SoftBody,
    settings: &mut SoftBodySettings,
    defaults: &defaults::SoftBody,
    made: &Topology,
) -> Result<()> {
    macro_rules! apply {
        ($($plain:ident)+; $($optional:ident)+) => {
            $(settings.$plain = described.$plain.unwrap_or(defaults.$plain);)+
            $(settings.$optional = described.$optional;)+
        };
    }
    numbers!(apply);
    settings.gas = settings.gas.or(defaults.gas);
    if described.particle_radius.is_none() {
        settings.particle_radius = defaults::particle_radius(spacing(made), settings.units_per_metre);
    }
    if described.particle_mass.or(described.total_mass).is_none() && made.kind != TopologyKind::Solid {
        settings.particle_mass = defaults::PARTICLE_MASS;
    }
    if let Some(gravity) = described.gravity {
        settings.set_gravity::<S>(gravity.get("gravity")?);
    }
    let bounds: Option<Aabb<S>> = described.bounds.as_ref().map(build_bounds).transpose()?;
    bounds.into_iter().for_each(|bounds| settings.set_bounds(bounds));
    settings.user_data = bits(described.user_data);
    settings.wind = described.wind.map(|wind| wind.lifted::<S>("wind")).transpose()?;
    (settings.filter, settings.color) = (build_filter(&described.filter), color(described.color, defaults::SOFT_COLOR));
    Ok(())
}

/// The median length of a link.
fn spacing(structure: &Topology) -> f32 {
    if let TopologyKind::Grid(grid) = structure.kind {
        return grid.spacing;
    }
    let length = |&[a, b]: &[u32; 2]| structure.rest[a as usize].distance(structure.rest[b as usize]);
    let mut lengths: Vec<_> = structure.stretch.iter().map(length).collect();
    lengths.sort_unstable_by(f32::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(f32::INFINITY)
}

fn placed<S: Space>(shape: &SoftShape, position: Option<Numbers>, rotation: Option<Numbers>) -> Result<SoftBodyDef<S>> {
    let pose = build_pose::<S>(&format::Pose { position, rotation })?;
    Ok(build_soft_shape(shape)?.at(pose.position()).rotation(pose.rotation()))
}

fn describe_held<S: Space>(held: &HeldParticle, position: S::Vector) -> format::Held {
    let pin = format::Held {
        from: unless(S::flatten(held.from), position).map(Numbers::of),
        ..format::Held::new(held.particle)
    };
    match held.hold {
        Hold::Grab => format::Held { grabbed: Some(true), ..pin },
        Hold::Body(body, anchor) => {
            format::Held { body: Some(ObjectId::from(body)), anchor: Some(Numbers::of(S::flatten(anchor))), ..pin }
        }
        _ => pin,
    }
}

fn build_held<S: Dimension>(
    described: &format::Held,
    world: &WorldIn<S>,
    positions: &[S::Vector],
) -> Result<HeldParticle> {
    let missing = || check::out_of_range("particle", described.particle, format_args!("below {}", positions.len()));
    let position = *positions.get(described.particle as usize).ok_or_else(missing)?;
    let hold = match (described.body, described.grabbed == Some(true)) {
        (Some(name), false) => {
            let body = body_named(world, name)?;
            let anchor = match described.anchor {
                None => body.pose().inverse_transform_point(position),
                given => check::bounded("anchor", vector("anchor", given)?)?,
            };
            Hold::Body(body.id(), S::lift(anchor))
        }
        (None, true) => Hold::Grab,
        (None, false) => Hold::Pin,
        (Some(_), true) => return Err(check::invalid("hold", "a particle cannot be both grabbed and on a body")),
    };
    let from = described.from.map_or(Ok(position), |from| check::bounded("from", from.get("from")?))?;
    Ok(HeldParticle::new(described.particle, hold, S::lift(from)))
}
