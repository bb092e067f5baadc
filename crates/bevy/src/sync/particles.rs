//! Soft bodies and fluid.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use tumult::math::{Aabb, Pose};
use tumult::softbody::SoftBody as Made;
use tumult::{FluidId, Result, SoftBodyId};

use super::Edits;
use super::bodies::Owners;
use crate::complaints::Complaints;
use crate::components::{Fluid, Pin, SoftBody};
use crate::dimension::Dimension;
use crate::frames::{Frames, pose_of};
use crate::physics::Physics;

pub(crate) struct SoftBodyLink<S: Dimension> {
    pub(crate) id: SoftBodyId,
    pose: Pose<S>,
    seats: HashMap<(usize, Entity), Seat<S>>,
}

/// Where a pin belongs, which the engine forgets when the pin's body goes.
#[derive(Clone, Copy)]
enum Seat<S: Dimension> {
    /// In the coordinates of the soft body's entity, until the body first appears.
    Waiting(S::Vector),
    /// In the body's coordinates.
    OnBody(S::Vector),
}

pub(crate) struct FluidLink<S: Dimension> {
    pub(crate) id: FluidId,
    fill: Option<S::Vector>,
}

pub(super) fn sync_soft_bodies<S: Dimension>(
    mut physics: ResMut<Physics<S>>,
    edits: Res<Edits<S>>,
    soft_bodies: Query<(Entity, Ref<SoftBody<S>>)>,
    (frames, owners): (Frames, Owners<S>),
    mut complaints: Complaints<S>,
) {
    // A pin falls out when its body goes, and is put back when that returns.
    let is_renewed = |soft: &SoftBody<S>| soft.pins.iter().any(|pin| edits.renewed.contains(&pin.body));
    let repinned = soft_bodies.iter().filter(|(_, soft)| is_renewed(soft)).map(|(entity, _)| entity);
    for entity in repinned.filter(|entity| !edits.entities.contains(entity)).chain(edits.entities.iter().copied()) {
        let outcome = soft_bodies.get(entity).ok().map(|(_, soft)| {
            let is_riding = frames.parents.lineage(entity).any(|link| owners.can_move(link));
            let pose = pose_of(&frames.in_world::<S>(entity)?);
            let is_new = place(&mut physics, entity, &soft, pose, is_riding)?;
            if is_new || is_renewed(&soft) { pin(&mut physics, entity, &soft.pins, pose) } else { Ok(()) }
        });
        if outcome.as_ref().is_none_or(Result::is_err) {
            physics.soft_bodies.remove(&entity).map(|link| physics.simulation.remove_soft_body(link.id));
        }
        complaints.judge(entity, "SoftBody", outcome.unwrap_or(Ok(())));
    }
}

/// Returns whether it was made anew.
fn place<S: Dimension>(
    physics: &mut Physics<S>,
    entity: Entity,
    soft: &Ref<SoftBody<S>>,
    pose: Pose<S>,
    is_riding: bool,
) -> Result<bool> {
    let Physics { simulation, soft_bodies, .. } = physics;
    let mut is_turned = false;
    if let Some(link) = soft_bodies.get_mut(&entity) {
        if !is_riding && link.pose != pose {
            simulation.soft_body_mut(link.id)?.teleport(pose.position() - link.pose.position())?;
            is_turned = std::mem::replace(&mut link.pose, pose).rotation() != pose.rotation();
        }
        if !is_turned && !soft.is_changed() {
            return Ok(false);
        }
    }
    let id = simulation.add_soft_body(soft.def.clone().at(pose.position()).rotation(pose.rotation()))?;
    let old = soft_bodies.remove(&entity).and_then(|old| Some((simulation.remove_soft_body(old.id).ok()?, old.seats)));
    let link = soft_bodies.entry(entity).or_insert(SoftBodyLink { id, pose, seats: HashMap::new() });
    if let Some((old, seats)) = old.filter(|_| !is_turned)
        && carry_over(&old, simulation.soft_body_mut(id)?)?
    {
        link.seats = seats;
    }
    Ok(true)
}

/// Returns whether they have the same particles.
fn carry_over<S: Dimension>(old: &Made<S>, new: &mut Made<S>) -> Result<bool> {
    if (old.particle_count(), old.grid()) != (new.particle_count(), new.grid()) {
        return Ok(false);
    }
    for index in 0..old.particle_count() {
        if !new.is_pinned(index)? {
            new.set_position(index, old.positions()[index])?;
            new.set_velocity(index, old.velocities()[index])?;
        }
    }
    Ok(true)
}

/// `pose` is that of the soft body's entity.
fn pin<S: Dimension>(physics: &mut Physics<S>, entity: Entity, pins: &[Pin], pose: Pose<S>) -> Result<()> {
    let bodies: Vec<_> =
        pins.iter().map(|pin| physics.body(pin.body).ok().map(|body| (body.id(), body.pose()))).collect();
    let Physics { simulation, soft_bodies, .. } = physics;
    let Some(SoftBodyLink { id, seats, .. }) = soft_bodies.get_mut(&entity) else { return Ok(()) };
    let (old_seats, made) = (std::mem::take(seats), simulation.soft_body_mut(*id)?);
    let mut places = Vec::new();
    for (&Pin { particle, body: owner }, body) in pins.iter().zip(bodies) {
        // It also checks the index.
        made.is_pinned(particle)?;
        let (key, now) = ((particle, owner), made.positions()[particle]);
        let seat = old_seats.get(&key).copied();
        let Some((body, body_pose)) = body else {
            seats.insert(key, seat.unwrap_or(Seat::Waiting(pose.inverse_transform_point(now))));
            made.unpin(particle)?;
            continue;
        };
        let place = match seat {
            None => now,
            Some(Seat::Waiting(point)) => pose.transform_point(point),
            Some(Seat::OnBody(point)) => body_pose.transform_point(point),
        };
        let kept = seat.filter(|seat| matches!(seat, Seat::OnBody(_)));
        seats.insert(key, kept.unwrap_or(Seat::OnBody(body_pose.inverse_transform_point(place))));
        places.push((particle, body, place));
    }
    // One that nothing held may have fallen far, so it comes back whole and is not stretched all that way.
    if let Some(&(particle, _, place)) = places.first()
        && (0..made.particle_count()).all(|index| made.is_pinned(index) == Ok(false))
    {
        made.teleport(place - made.positions()[particle])?;
    }
    places.into_iter().try_for_each(|(particle, body, place)| {
        simulation.soft_body_mut(*id)?.set_position(particle, place)?;
        simulation.pin_soft_body_to_body(*id, particle, body)
    })
}

pub(super) fn sync_fluids<S: Dimension>(
    mut physics: ResMut<Physics<S>>,
    edits: Res<Edits<S>>,
    fluids: Query<Ref<Fluid<S>>>,
    frames: Frames,
    mut complaints: Complaints<S>,
) {
    for &entity in &edits.entities {
        let fluid = fluids.get(entity).ok();
        if fluid.as_ref().is_some_and(|fluid| !fluid.is_changed() && physics.fluids.contains_key(&entity)) {
            continue;
        }
        let outcome = fluid.map(|fluid| remake_fluid(&mut physics, entity, &fluid, &frames));
        if outcome.as_ref().is_none_or(Result::is_err) {
            physics.fluids.remove(&entity).map(|link| physics.simulation.remove_fluid(link.id));
        }
        complaints.judge(entity, "Fluid", outcome.unwrap_or(Ok(())));
    }
}

fn remake_fluid<S: Dimension>(
    physics: &mut Physics<S>,
    entity: Entity,
    fluid: &Fluid<S>,
    frames: &Frames,
) -> Result<()> {
    let Physics { simulation, fluids, .. } = physics;
    let id = simulation.add_fluid(fluid.def)?;
    let old = fluids.insert(entity, FluidLink { id, fill: fluid.fill });
    match old.and_then(|link| simulation.remove_fluid(link.id).ok().filter(|_| link.fill == fluid.fill)) {
        Some(old) => {
            let (new, mut drops) = (simulation.fluid_mut(id)?, old.positions().iter().zip(old.velocities()));
            drops.try_for_each(|(&position, &velocity)| new.emit(position, 1, velocity).map(drop))
        }
        None => fluid.fill.map_or(Ok(()), |size| {
            let frame = frames.in_world::<S>(entity)?;
            let region = Aabb::from_center_size(S::flatten(frame.translation), size * S::flatten(frame.scale.abs()));
            simulation.fill_fluid(id, region).map(drop)
        }),
    }
}
