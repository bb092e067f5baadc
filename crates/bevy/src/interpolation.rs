//! Showing transforms between ticks, and putting them back for the next.
//!
//! Inside the fixed schedule a transform is true, and outside it is a fraction of a tick behind. Whatever part of it
//! differs from what was last written here was set by the game, and is left alone.

use std::marker::PhantomData;

use bevy_app::prelude::*;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemChangeTick;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use tumult::glam::{BVec3, Quat, Vec3, Vec4};

use crate::dimension::Dimension;
use crate::plugin::PhysicsSystems;

/// A transform without its scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
}

impl Place {
    #[inline]
    pub(crate) fn of(transform: &Transform) -> Self {
        Self { translation: transform.translation, rotation: transform.rotation }
    }

    #[inline]
    fn toward(self, other: Self, fraction: f32) -> Self {
        let translation = self.translation + (other.translation - self.translation) * fraction;
        let is_turning = Vec4::from(self.rotation) != Vec4::from(other.rotation);
        let rotation = if is_turning { self.rotation.lerp(other.rotation, fraction) } else { other.rotation };
        Self { translation, rotation }
    }
}

/// Whether an entity's [`Trail`] is in use. It is apart so that passing over the still ones reads little memory.
#[derive(Component, Default)]
pub(crate) struct Moving<S: Dimension>(pub(crate) bool, PhantomData<S>);

/// An entity's last two places, in its parent's coordinates.
#[derive(Component, Default)]
#[require(Moving<S>)]
pub(crate) struct Trail<S: Dimension> {
    pub(crate) before: Place,
    pub(crate) now: Place,
    /// The transform as the plugin last wrote or accepted it.
    pub(crate) shown: Transform,
    space: PhantomData<S>,
}

impl<S: Dimension> Trail<S> {
    /// Accepts a transform as it is.
    pub(crate) fn jump_to(&mut self, transform: &Transform) {
        (self.before, self.now, self.shown) = (Place::of(transform), Place::of(transform), *transform);
    }

    /// Whether the game has moved or turned the transform.
    #[inline]
    pub(crate) fn was_left_by(&self, transform: &Transform) -> bool {
        self.was_moved_by(transform) || transform.rotation != self.shown.rotation
    }

    #[inline]
    pub(crate) fn was_moved_by(&self, transform: &Transform) -> bool {
        self.moved_axes(transform).any()
    }

    #[inline]
    fn moved_axes(&self, transform: &Transform) -> BVec3 {
        transform.translation.cmpne(self.shown.translation) & BVec3::new(true, true, S::DIMENSIONS == 3)
    }

    /// Writes `place` into the parts of a transform that the game has not set, and returns whether it has set any.
    #[inline(always)]
    pub(crate) fn show(&mut self, transform: &mut Mut<Transform>, mut place: Place) -> bool {
        if S::DIMENSIONS == 2 {
            place.translation.z = transform.translation.z;
        }
        let was_left = self.was_left_by(transform);
        if was_left {
            place = self.share_with_game(transform, place);
        } else {
            (self.shown.translation, self.shown.rotation) = (place.translation, place.rotation);
        }
        if place != Place::of(transform) {
            let transform = &mut **transform;
            (transform.translation, transform.rotation) = (place.translation, place.rotation);
        }
        was_left || transform.scale != self.shown.scale
    }

    /// `place`, but for the parts that the game has set. Those go on differing from what was shown.
    #[cold]
    fn share_with_game(&mut self, transform: &Transform, mut place: Place) -> Place {
        let (moved, turned) = (self.moved_axes(transform), transform.rotation != self.shown.rotation);
        self.shown.translation = Vec3::select(moved, self.shown.translation, place.translation);
        place.translation = Vec3::select(moved, transform.translation, place.translation);
        if turned {
            place.rotation = transform.rotation;
        } else {
            self.shown.rotation = place.rotation;
        }
        place
    }
}

/// What the systems that write one dimension's transforms share.
#[derive(Resource, Default)]
pub(crate) struct Showing<S: Dimension> {
    pub(crate) is_interpolating: bool,
    /// Whether a trail may be in use. Each tick's writers set it.
    pub(crate) any_moving: bool,
    is_between_ticks: bool,
    /// How far the frame is from the tick before the last to the last.
    pub(crate) fraction: f32,
    /// The moving entities that the game edited since the last tick. Writing to them has hidden that from Bevy.
    pub(crate) edited: Vec<Entity>,
    pub(crate) restored_at: Tick,
    pub(crate) interpolated_at: Tick,
    space: PhantomData<S>,
}

pub(crate) fn build<S: Dimension>(app: &mut App) {
    let interpolate = interpolate::<S>.in_set(PhysicsSystems::Interpolate);
    app.insert_resource(Showing::<S> { is_interpolating: true, fraction: 1.0, ..Default::default() })
        .add_systems(FixedFirst, restore::<S>.in_set(PhysicsSystems::Restore))
        .add_systems(RunFixedMainLoop, interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

type Trails<'w, 's, S> =
    Query<'w, 's, (Entity, &'static Moving<S>, &'static mut Trail<S>, &'static mut Transform), Allow<Disabled>>;

fn restore<S: Dimension>(mut showing: ResMut<Showing<S>>, mut trails: Trails<S>, tick: SystemChangeTick) {
    let showing = &mut *showing;
    showing.edited.clear();
    (showing.restored_at, showing.any_moving) = (tick.this_run(), false);
    if std::mem::take(&mut showing.is_between_ticks) {
        for (entity, moving, mut trail, mut transform) in &mut trails {
            if moving.0 {
                let trail = trail.bypass_change_detection();
                trail.before = trail.now;
                if trail.show(&mut transform, trail.now) {
                    showing.edited.push(entity);
                }
            }
        }
    }
}

fn interpolate<S: Dimension>(
    mut showing: ResMut<Showing<S>>,
    mut trails: Trails<S>,
    time: Option<Res<Time<Fixed>>>,
    tick: SystemChangeTick,
) {
    let Some(time) = time.filter(|_| showing.is_interpolating) else { return };
    let fraction = time.overstep_fraction().min(1.0);
    showing.fraction = fraction;
    if showing.any_moving {
        (showing.is_between_ticks, showing.interpolated_at) = (true, tick.this_run());
        for (_, moving, mut trail, mut transform) in &mut trails {
            if moving.0 {
                let trail = trail.bypass_change_detection();
                trail.show(&mut transform, trail.before.toward(trail.now, fraction));
            }
        }
    }
}
