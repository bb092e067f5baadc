//! Cloth and fluid.

use bevy_ecs::prelude::*;
use tumult::math::{Aabb, Pose};
use tumult::softbody::SoftBody;
use tumult::{FluidId, Result, SoftBodyId};

use super::Edits;
use super::bodies::Owners;
use crate::complaints::Complaints;
use crate::components::{Cloth, Fluid};
use crate::dimension::Dimension;
use crate::frames::{Frames, pose_of};
use crate::physics::Physics;

pub(crate) struct ClothLink<S: Dimension> {
    pub(crate) id: SoftBodyId,
    pose: Pose<S>,
}

pub(crate) struct FluidLink<S: Dimension> {
    pub(crate) id: FluidId,
    fill: Option<S::Vector>,
}

pub(super) fn sync_cloths<S: Dimension>(
    mut physics: ResMut<Physics<S>>,
    edits: Res<Edits<S>>,
    cloths: Query<(Entity, Ref<Cloth<S>>)>,
    (frames, owners): (Frames, Owners<S>),
    mut complaints: Complaints<S>,
) {
    // A pin falls out when its body goes, and is put back when that returns.
    let is_renewed = |cloth: &Cloth<S>| cloth.pins.iter().any(|(_, body)| edits.renewed.contains(body));
    let repinned = cloths.iter().filter(|(_, cloth)| is_renewed(cloth)).map(|(entity, _)| entity);
    for entity in repinned.filter(|entity| !edits.entities.contains(entity)).chain(edits.entities.iter().copied()) {
        let outcome = cloths.get(entity).ok().map(|(_, cloth)| {
            let is_riding = frames.parents.lineage(entity).any(|link| owners.can_move(link));
            let pose = pose_of(&frames.in_world::<S>(entity)?);
            let is_new = place_cloth(&mut physics, entity, &cloth, pose, is_riding)?;
            if is_new || is_renewed(&cloth) { pin(&mut physics, entity, &cloth) } else { Ok(()) }
        });
        if outcome.as_ref().is_none_or(Result::is_err) {
            physics.cloths.remove(&entity).map(|link| physics.simulation.remove_soft_body(link.id));
        }
        complaints.judge(entity, "Cloth", outcome.unwrap_or(Ok(())));
    }
}

/// Returns whether it was made anew.
fn place_cloth<S: Dimension>(
    physics: &mut Physics<S>,
    entity: Entity,
    cloth: &Ref<Cloth<S>>,
    pose: Pose<S>,
    is_riding: bool,
) -> Result<bool> {
    let Physics { simulation, cloths, .. } = physics;
    let mut is_turned = false;
    if let Some(link) = cloths.get_mut(&entity) {
        if !is_riding && link.pose != pose {
            simulation.soft_body_mut(link.id)?.teleport(pose.position() - link.pose.position())?;
            is_turned = std::mem::replace(&mut link.pose, pose).rotation() != pose.rotation();
        }
        if !is_turned && !cloth.is_changed() {
            return Ok(false);
        }
    }
    let id = simulation.add_soft_body(cloth.def.clone().at(pose.position()).rotation(pose.rotation()))?;
    let old = cloths.insert(entity, ClothLink { id, pose }).and_then(|old| simulation.remove_soft_body(old.id).ok());
    if let Some(old) = old.filter(|_| !is_turned) {
        carry_over(&old, simulation.soft_body_mut(id)?)?;
    }
    Ok(true)
}

fn carry_over<S: Dimension>(old: &SoftBody<S>, new: &mut SoftBody<S>) -> Result<()> {
    if (old.particle_count(), old.grid()) != (new.particle_count(), new.grid()) {
        return Ok(());
    }
    for index in 0..old.particle_count() {
        if !new.is_pinned(index)? {
            new.set_position(index, old.positions()[index])?;
            new.set_velocity(index, old.velocities()[index])?;
        }
    }
    Ok(())
}

fn pin<S: Dimension>(physics: &mut Physics<S>, entity: Entity, cloth: &Cloth<S>) -> Result<()> {
    let Some(id) = physics.cloths.get(&entity).map(|link| link.id) else { return Ok(()) };
    for &(particle, body) in &cloth.pins {
        match physics.body_id(body) {
            Ok(body) => physics.simulation.pin_soft_body_to_body(id, particle, body)?,
            Err(_) => physics.simulation.soft_body_mut(id)?.unpin(particle)?,
        }
    }
    Ok(())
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
