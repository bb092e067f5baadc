//! What the tests share.

use std::time::Duration;

pub(crate) use bevy_app::prelude::*;
pub(crate) use bevy_ecs::entity_disabling::Disabled;
pub(crate) use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
pub(crate) use bevy_transform::prelude::*;
use bevy_tumult::d3::prelude::*;
pub(crate) use bevy_tumult::tumult::glam::{Quat, Vec2, Vec3, vec2, vec3};

pub(crate) const TICK: Duration = Duration::from_millis(20);
pub(crate) const DT: f32 = 0.02;
pub(crate) const G: f32 = 10.0;

/// An app whose frames are one tick long, unless it is told otherwise.
pub(crate) struct Game(pub(crate) App);

#[derive(Resource)]
struct Inbox<M: Message>(Vec<M>);

impl Game {
    /// 3D, under a gravity of [`G`], with transforms that are true after each frame.
    pub(crate) fn new() -> Self {
        Self::with(falling().interpolation(false))
    }

    pub(crate) fn weightless() -> Self {
        Self::with(PhysicsPlugin::new(WorldDef::default().gravity(Vec3::ZERO)).interpolation(false))
    }

    pub(crate) fn with<M>(plugins: impl bevy_app::Plugins<M>) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin)).add_plugins(plugins);
        app.insert_resource(Time::<Fixed>::from_duration(TICK));
        // The first frame has no length.
        app.update();
        let mut game = Self(app);
        game.set_frame_time(TICK);
        game.listen::<Skipped>();
        game
    }

    pub(crate) fn set_frame_time(&mut self, time: Duration) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(time));
    }

    pub(crate) fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.update());
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    /// A floor whose top is at zero.
    pub(crate) fn floor(&mut self) -> Entity {
        self.spawn((at(0.0, -0.5, 0.0), Collider::cuboid(100.0, 1.0, 100.0)))
    }

    /// A dynamic unit cube of 1,000 kg.
    pub(crate) fn cube(&mut self, x: f32, y: f32, z: f32) -> Entity {
        self.spawn((at(x, y, z), RigidBody::dynamic(), Collider::cuboid(1.0, 1.0, 1.0), Velocity::default()))
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub(crate) fn get<T: Component>(&self, entity: Entity) -> &T {
        self.0.world().get(entity).unwrap()
    }

    pub(crate) fn edit<T: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, T> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    /// Where Bevy will draw it.
    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub(crate) fn physics(&self) -> &Physics {
        self.0.world().resource()
    }

    /// How many bodies, colliders and joints the engine has, once its structures have been checked.
    pub(crate) fn counts(&self) -> [usize; 3] {
        self.physics().simulation().validate().unwrap();
        let world = self.physics().simulation().world();
        [world.bodies().count(), world.colliders().count(), world.joints().count()]
    }

    pub(crate) fn once<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.0.world_mut().run_system_once(system).unwrap()
    }

    /// Where a ray from `origin` first meets something.
    pub(crate) fn probe(&mut self, origin: Vec3, direction: Vec3) -> Option<CastHit> {
        self.once(move |query: SpatialQuery| query.cast_ray(Ray::new(origin, direction), &default()).unwrap())
    }

    pub(crate) fn listen<M: Message + Clone>(&mut self) {
        let collect =
            |mut messages: MessageReader<M>, mut inbox: ResMut<Inbox<M>>| inbox.0.extend(messages.read().cloned());
        self.0.insert_resource(Inbox::<M>(Vec::new())).add_systems(Update, collect);
    }

    /// The messages since this was last called.
    pub(crate) fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.0.world_mut().resource_mut::<Inbox<M>>().0)
    }
}

/// No test passes by having its components skipped unnoticed.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.heard::<Skipped>(), []);
        }
    }
}

pub(crate) fn falling() -> PhysicsPlugin {
    PhysicsPlugin::new(WorldDef::default().gravity(Vec3::NEG_Y * G))
}

pub(crate) fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub(crate) fn default<T: Default>() -> T {
    T::default()
}

#[track_caller]
pub(crate) fn near(found: Vec3, expected: Vec3, slack: f32) {
    assert!(found.abs_diff_eq(expected, slack), "{found} is not {expected} ± {slack}");
}

#[track_caller]
pub(crate) fn about(found: f32, expected: f32, slack: f32) {
    assert!((found - expected).abs() <= slack, "{found} is not {expected} ± {slack}");
}
