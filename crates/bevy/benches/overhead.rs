//! What the plugin adds to a tick of 10,000 bodies: `cargo bench -p bevy_tumult`.
//!
//! Each frame has one tick, on one thread. The engine's step is timed inside the frame, and all the rest, Bevy's own
//! schedules included, counts as added. Every body has a `Velocity`, which is the plugin's most work.

use std::time::Duration;

use bevy_app::{App, FixedPostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use bevy_tumult::tumult::collide::Shape;
use bevy_tumult::tumult::dynamics::WorldDef;
use bevy_tumult::tumult::glam::{Vec3, vec3};
use bevy_tumult::{Collider, Dimension, Physics, PhysicsPlugin, PhysicsSystems, RigidBody, Velocity, d2, d3};

const BODIES: usize = 10_000;
const FRAMES: usize = 201;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scene {
    /// Balls and boxes settle in a bin, ten deep in 3D and fifty in 2D, and may not sleep.
    Pile,
    /// They fall and touch nothing, which is the cheapest tick that there is.
    Falling,
    /// Boxes sleep on the floor, all but one.
    Asleep,
}

/// A ball, and a box of any size.
type Shapes<S> = (Shape<S>, fn(Vec3) -> Shape<S>);

fn main() {
    println!("| Scene | Interpolated | Awake | Step, ms | Added, ms | Added | Added for each body, ns |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (scene, smooth) in [(Scene::Pile, true), (Scene::Pile, false), (Scene::Falling, true), (Scene::Asleep, true)] {
        measure(scene, smooth, (d2::Shape::circle(0.5), |size| d2::Shape::rectangle(size.x, size.y)));
        measure(scene, smooth, (d3::Shape::sphere(0.5), |size| d3::Shape::cuboid(size.x, size.y, size.z)));
    }
}

fn build<S: Dimension>(scene: Scene, smooth: bool, (ball, cuboid): Shapes<S>) -> App {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        PhysicsPlugin::<S>::new(WorldDef::default().threads(1).can_sleep(scene == Scene::Asleep)).interpolation(smooth),
    ));
    app.insert_resource(Time::<Fixed>::from_hz(60.0)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.world_mut().resource_mut::<Time<Fixed>>().accumulate_overstep(Duration::from_millis(8));

    let (columns, rows, pitch) = match (scene, S::DIMENSIONS) {
        (Scene::Asleep, 2) => (BODIES, 1, 1.5),
        (Scene::Asleep, _) => (100, 100, 1.5),
        (Scene::Falling, dimensions) => (100, if dimensions == 2 { 1 } else { 10 }, 3.0),
        (Scene::Pile, 2) => (200, 1, 1.1),
        (Scene::Pile, _) => (40, 25, 1.1),
    };
    let size = vec3(columns as f32 * pitch, 200.0, rows as f32 * pitch);
    let walls = (0..S::DIMENSIONS).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]).filter(|_| scene != Scene::Falling);
    for (axis, side) in walls {
        let center = 0.5 * size + Vec3::AXES[axis] * side * (0.5 * size[axis] + 1.0);
        let extent = Vec3::select(Vec3::AXES[axis].cmpeq(Vec3::ONE), Vec3::splat(2.0), size);
        app.world_mut().spawn((Transform::from_translation(center), Collider::new(cuboid(extent))));
    }
    for index in 0..BODIES {
        let site = vec3((index % columns) as f32, (index / (columns * rows)) as f32, (index / columns % rows) as f32);
        // Off the lattice, so that the pile tumbles.
        let jitter = 0.04 * vec3((index as f32 * 1.7).sin(), 0.0, (index as f32 * 2.3).cos());
        let shape = if scene == Scene::Asleep || index % 3 == 0 { cuboid(Vec3::ONE) } else { ball.clone() };
        let body = RigidBody::<S>::dynamic().can_sleep(index > 0);
        let transform = Transform::from_translation((site + 0.5) * pitch + jitter);
        let spin = S::flatten_angular(if scene == Scene::Falling { Vec3::ONE } else { Vec3::ZERO });
        app.world_mut().spawn((transform, body, Collider::new(shape), Velocity::<S>::angular(spin)));
    }
    app
}

/// The seconds that the last step took.
#[derive(Resource, Default)]
struct StepTime(f64);

fn measure<S: Dimension>(scene: Scene, smooth: bool, shapes: Shapes<S>) {
    use PhysicsSystems::{Step, SyncIn, WriteBack};

    let mut app = build(scene, smooth, shapes);
    let start = |mut time: ResMut<StepTime>| time.0 = thread_time();
    let stop = |mut time: ResMut<StepTime>| time.0 = thread_time() - time.0;
    let stopwatch = (start.after(SyncIn).before(Step), stop.after(Step).before(WriteBack));
    app.init_resource::<StepTime>().add_systems(FixedPostUpdate, stopwatch);
    (0..if scene == Scene::Falling { 5 } else { 120 }).for_each(|_| app.update());

    let mut frames: Vec<_> = (0..FRAMES).map(|_| time_frame(&mut app)).collect();
    frames.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
    let (step, added) = frames[FRAMES / 2];
    let share = if scene == Scene::Asleep { String::new() } else { format!("{:.1}%", 100.0 * added / step) };
    let awake = app.world().resource::<Physics<S>>().simulation().world().counters().awake_bodies;
    let (dimensions, each) = (S::DIMENSIONS, 1e6 * added / BODIES as f64);
    println!("| {scene:?}, {dimensions}D | {smooth} | {awake} | {step:.3} | {added:.3} | {share} | {each:.1} |");
}

/// The milliseconds of a frame's step, and of the rest of it.
fn time_frame(app: &mut App) -> (f64, f64) {
    let start = thread_time();
    app.update();
    let (frame, step) = (thread_time() - start, app.world().resource::<StepTime>().0);
    (1e3 * step, 1e3 * (frame - step))
}

/// This thread's CPU seconds, which other programs disturb less than they do the wall clock.
#[cfg(unix)]
fn thread_time() -> f64 {
    let now = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    now.tv_sec as f64 + 1e-9 * now.tv_nsec as f64
}

#[cfg(not(unix))]
fn thread_time() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64()
}
