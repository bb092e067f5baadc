//! Copying what a tick did into transforms and velocities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemChangeTick;
use bevy_transform::components::Transform;

use crate::body_binding::{BodyBinding, MotionType};
use crate::components::{CharacterState, Velocity};
use crate::dimension::Dimension;
use crate::hierarchy::Parents;
use crate::interpolation::{InterpolatedTransform, InterpolationState, Moving};
use crate::party::Party;
use crate::physics::Physics;
use crate::sync::DirtyEntities;

type Body<S> = (
    Entity,
    &'static mut Moving<S>,
    &'static mut BodyBinding<S>,
    &'static mut InterpolatedTransform<S>,
    &'static mut Transform,
    Option<&'static mut Velocity<S>>,
);

/// Writes the bodies that are moving. The others are looked at only when the engine's count shows that some woke.
pub(crate) fn bodies<S: Dimension>(
    physics: Res<Physics<S>>,
    (mut dirty, mut interpolation_state): (ResMut<DirtyEntities<S>>, ResMut<InterpolationState<S>>),
    mut bodies: Query<Body<S>>,
    tick: SystemChangeTick,
) {
    let (world, dirty) = (physics.simulation.world(), &mut *dirty);
    dirty.written_at = tick.this_run();
    let mut awake_not_seen = world.counters().awake_bodies;
    let had_moving = std::mem::take(&mut dirty.any_moving_body);
    for is_known in [true, false] {
        let is_needed = if is_known { had_moving } else { awake_not_seen > 0 };
        if !is_needed {
            continue;
        }
        // Not `for_each`, whose closure is not inlined, and so costs a call even for each sleeping body.
        for (entity, mut moving, mut binding, mut interpolated, mut transform, velocity) in &mut bodies {
            if moving.0 != is_known {
                continue;
            }
            let Some(body) = binding.body.and_then(|id| world.body(id).ok()) else { continue };
            let is_awake = body.is_awake();
            if !is_known && !is_awake {
                continue;
            }
            let (binding, interpolated) = (binding.bypass_change_detection(), interpolated.bypass_change_detection());
            let stayed_awake = std::mem::replace(&mut binding.was_awake, is_awake) && is_awake;
            awake_not_seen = awake_not_seen.saturating_sub(usize::from(stayed_awake));
            let is_moving =
                binding.follow(&body, interpolated) || is_awake || binding.motion_type == MotionType::Character;
            moving.bypass_change_detection().0 = is_moving;
            dirty.any_moving_body |= is_moving;
            if interpolated.write(&mut transform, interpolated.current) {
                dirty.pending.insert(entity);
            }
            if let Some(mut velocity) = velocity.filter(|_| binding.motion_type == MotionType::Dynamic) {
                velocity.set_if_neq(Velocity { linear: body.velocity(), angular: body.angular_velocity() });
            }
        }
    }
    interpolation_state.any_moving |= dirty.any_moving_body;
}

/// Looks after the bodies whose ancestors the solver moves. A free one stays where it is, and the rest are carried.
pub(crate) fn nested_bodies<S: Dimension>(
    (mut dirty, mut interpolation_state): (ResMut<DirtyEntities<S>>, ResMut<InterpolationState<S>>),
    mut bodies: Query<(&mut Moving<S>, &mut BodyBinding<S>, &mut InterpolatedTransform<S>)>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    parents: Parents,
) {
    let DirtyEntities { nested, pending, any_moving_body, .. } = &mut *dirty;
    for &(_, entity) in nested.iter() {
        let transform_of = |entity| transforms.get(entity).ok().copied();
        let parent = parents.of(entity).and_then(|parent| parents.frame::<S>(parent, None, &transform_of).ok());
        let Ok((mut moving, mut binding, mut interpolated)) = bodies.get_mut(entity) else { continue };
        if binding.parent.as_deref() == parent.as_ref() {
            continue;
        }
        let is_free = matches!(binding.motion_type, MotionType::Dynamic | MotionType::Character);
        match (binding.parent.as_deref_mut(), parent, transforms.get_mut(entity)) {
            (Some(old), Some(parent), Ok(mut transform)) if is_free => {
                *old = parent;
                let mut local = binding.local_pose(binding.pose);
                if binding.motion_type == MotionType::Character {
                    local.rotation = interpolated.current.rotation;
                }
                (interpolated.current, moving.0, *any_moving_body, interpolation_state.any_moving) =
                    (local, true, true, true);
                interpolated.write(&mut transform, local);
            }
            _ => _ = pending.insert(entity),
        }
    }
}

pub(crate) fn characters<S: Dimension>(
    physics: Res<Physics<S>>,
    mut characters: Query<(&BodyBinding<S>, &mut CharacterState<S>)>,
) {
    for (binding, mut state) in &mut characters {
        let character = binding.body.and_then(|id| physics.simulation.world().character(id).ok());
        let ground = character.and_then(|character| character.ground());
        state.set_if_neq(CharacterState {
            is_grounded: character.is_some_and(|character| character.is_grounded()),
            ground: ground.and_then(|touch| Party::of(touch.other)),
            ground_normal: ground.map(|touch| touch.normal).unwrap_or_default(),
            velocity: character.map(|character| character.velocity()).unwrap_or_default(),
        });
    }
}
