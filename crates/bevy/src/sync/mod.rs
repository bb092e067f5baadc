//! Giving the engine what the game has changed.
//!
//! [`edits`] lists the entities that may differ from what the engine has. A system for each component then compares
//! those, and changes only what does differ, so listing an entity for nothing does no harm. What is bad is taken out.

mod bodies;
mod colliders;
mod edits;
mod fields;
mod joints;
mod particles;
mod pushes;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

pub(crate) use self::bodies::BodyLink;
pub(crate) use self::colliders::ColliderLink;
pub(crate) use self::edits::Edits;
pub(crate) use self::fields::FieldLink;
pub(crate) use self::joints::JointLink;
pub(crate) use self::particles::{FluidLink, SoftBodyLink};
use crate::complaints::forget_on_removal;
use crate::components::{Character, Impulse};
use crate::dimension::Dimension;
use crate::plugin::PhysicsSystems;

pub(crate) fn build<S: Dimension>(app: &mut App) {
    edits::observe::<S>(app);
    forget_on_removal::<S, Impulse<S>>(app, "Impulse");
    forget_on_removal::<S, Character<S>>(app, pushes::STEERING);
    let systems = (
        edits::find::<S>,
        bodies::sync::<S>,
        colliders::sync::<S>,
        joints::sync::<S>,
        particles::sync_soft_bodies::<S>,
        particles::sync_fluids::<S>,
        fields::sync::<S>,
        pushes::set_velocities::<S>,
        pushes::apply::<S>,
        pushes::steer_characters::<S>,
    );
    app.init_resource::<Edits<S>>().add_systems(FixedPostUpdate, systems.chain().in_set(PhysicsSystems::SyncIn));
}
