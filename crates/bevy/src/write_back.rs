//! Copying what a tick did into transforms and velocities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemChangeTick;
use bevy_transform::components::Transform;
use tumult::dynamics::BodyRef;
use tumult::math::{BodyId, Pose};

use crate::components::{CharacterState, Velocity};
use crate::dimension::Dimension;
use crate::frames::{Parents, relative};
use crate::interpolation::{Moving, Place, Showing, Trail};
use crate::messages::Party;
use crate::physics::Physics;
use crate::sync::Edits;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Fixed,
    Kinematic,
    Dynamic,
    Character,
}

/// What ties an entity's transform to its body.
#[derive(Component, Default)]
#[require(Trail<S>)]
pub(crate) struct Tether<S: Dimension> {
    pub(crate) body: Option<BodyId>,
    /// The pose that its trail's newest place stands for.
    pub(crate) pose: Pose<S>,
    /// Its parent's transform in the world, which its trail is relative to.
    pub(crate) parent: Option<Box<Transform>>,
    pub(crate) role: Role,
    pub(crate) was_awake: bool,
    /// Whether its velocity was set by a component.
    pub(crate) has_velocity: bool,
    /// Whether this tick takes it to where the game put its transform.
    pub(crate) is_steered: bool,
}

impl<S: Dimension> Tether<S> {
    #[inline]
    fn place_of(&self, pose: Pose<S>) -> Place {
        let (translation, rotation) = (S::lift(pose.position()), S::to_quat(pose.rotation()));
        let (translation, rotation) =
            self.parent.as_ref().map_or((translation, rotation), |parent| relative(parent, translation, rotation));
        Place { translation, rotation }
    }

    /// Extends the trail to the body's pose, and returns whether that has changed. What has not keeps its bits.
    #[inline]
    fn follow(&mut self, body: &BodyRef<S>, trail: &mut Trail<S>) -> bool {
        let pose = body.pose();
        let old = std::mem::replace(&mut self.pose, pose);
        if std::mem::take(&mut self.is_steered) {
            return true;
        }
        trail.before = trail.now;
        let (place, has_turned) = (self.place_of(pose), pose.rotation() != old.rotation());
        if has_turned && self.role != Role::Character {
            trail.now.rotation = place.rotation;
        }
        let has_moved = has_turned || pose.position() != old.position();
        if has_moved {
            trail.now.translation = place.translation;
        }
        has_moved
    }
}

type Body<S> = (
    Entity,
    &'static mut Moving<S>,
    &'static mut Tether<S>,
    &'static mut Trail<S>,
    &'static mut Transform,
    Option<&'static mut Velocity<S>>,
);

/// Writes the bodies that are moving. The others are looked at only when the engine's count shows that some woke.
pub(crate) fn bodies<S: Dimension>(
    physics: Res<Physics<S>>,
    (mut edits, mut showing): (ResMut<Edits<S>>, ResMut<Showing<S>>),
    mut bodies: Query<Body<S>>,
    tick: SystemChangeTick,
) {
    let (world, edits) = (physics.simulation.world(), &mut *edits);
    edits.written_at = tick.this_run();
    let mut unexplained = world.counters().awake_bodies;
    let had_moving = std::mem::take(&mut edits.any_moving_body);
    for is_known in [true, false] {
        let is_needed = if is_known { had_moving } else { unexplained > 0 };
        if !is_needed {
            continue;
        }
        // Not `for_each`, whose closure is not inlined, and so costs a call even for each sleeper.
        for (entity, mut moving, mut tether, mut trail, mut transform, velocity) in &mut bodies {
            if moving.0 != is_known {
                continue;
            }
            let Some(body) = tether.body.and_then(|id| world.body(id).ok()) else { continue };
            let is_awake = body.is_awake();
            if !is_known && !is_awake {
                continue;
            }
            let (tether, trail) = (tether.bypass_change_detection(), trail.bypass_change_detection());
            let stayed_awake = std::mem::replace(&mut tether.was_awake, is_awake) && is_awake;
            unexplained = unexplained.saturating_sub(usize::from(stayed_awake));
            let is_moving = tether.follow(&body, trail) || is_awake || tether.role == Role::Character;
            moving.bypass_change_detection().0 = is_moving;
            edits.any_moving_body |= is_moving;
            if trail.show(&mut transform, trail.now) {
                edits.pending.insert(entity);
            }
            if let Some(mut velocity) = velocity.filter(|_| tether.role == Role::Dynamic) {
                velocity.set_if_neq(Velocity { linear: body.velocity(), angular: body.angular_velocity() });
            }
        }
    }
    showing.any_moving |= edits.any_moving_body;
}

/// Looks after the bodies whose ancestors the solver moves. A free one stays where it is, and the rest are carried.
pub(crate) fn nested_bodies<S: Dimension>(
    (mut edits, mut showing): (ResMut<Edits<S>>, ResMut<Showing<S>>),
    mut bodies: Query<(&mut Moving<S>, &mut Tether<S>, &mut Trail<S>)>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
    parents: Parents,
) {
    let Edits { nested, pending, any_moving_body, .. } = &mut *edits;
    for &(_, entity) in nested.iter() {
        let transform_of = |entity| transforms.get(entity).ok().copied();
        let parent = parents.of(entity).and_then(|parent| parents.frame::<S>(parent, None, &transform_of).ok());
        let Ok((mut moving, mut tether, mut trail)) = bodies.get_mut(entity) else { continue };
        if tether.parent.as_deref() == parent.as_ref() {
            continue;
        }
        let is_free = matches!(tether.role, Role::Dynamic | Role::Character);
        match (tether.parent.as_deref_mut(), parent, transforms.get_mut(entity)) {
            (Some(old), Some(parent), Ok(mut transform)) if is_free => {
                *old = parent;
                let mut place = tether.place_of(tether.pose);
                if tether.role == Role::Character {
                    place.rotation = trail.now.rotation;
                }
                (trail.now, moving.0, *any_moving_body, showing.any_moving) = (place, true, true, true);
                trail.show(&mut transform, place);
            }
            _ => _ = pending.insert(entity),
        }
    }
}

pub(crate) fn characters<S: Dimension>(
    physics: Res<Physics<S>>,
    mut characters: Query<(&Tether<S>, &mut CharacterState<S>)>,
) {
    for (tether, mut state) in &mut characters {
        let character = tether.body.and_then(|id| physics.simulation.world().character(id).ok());
        let ground = character.and_then(|character| character.ground());
        state.set_if_neq(CharacterState {
            is_grounded: ground.is_some(),
            ground: ground.and_then(|touch| Party::of(touch.other)),
            ground_normal: ground.map(|touch| touch.normal).unwrap_or_default(),
            velocity: character.map(|character| character.velocity()).unwrap_or_default(),
        });
    }
}
