//! The result does not depend on the frame rate, and what is shown is smooth.

use std::time::Duration;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[derive(Component)]
struct Paddle;

#[derive(Resource, Default)]
struct Record {
    ticks: u32,
    hashes: Vec<u64>,
}

/// Game logic that reads transforms, edits, spawns and despawns.
fn play(
    mut commands: Commands,
    mut record: ResMut<Record>,
    physics: Res<Physics>,
    mut paddle: Single<&mut Transform, With<Paddle>>,
    mut cubes: Query<(Entity, &Transform, &mut Velocity), Without<Paddle>>,
) {
    record.ticks += 1;
    record.hashes.push(physics.simulation().state_hash());
    paddle.translation.x += 2.0 * DT;
    paddle.rotate_y(DT);
    for (entity, transform, mut velocity) in &mut cubes {
        velocity.linear.z -= 0.05 * transform.translation.z;
        if transform.translation.x > 1.5 {
            commands.entity(entity).despawn();
        }
    }
    if record.ticks.is_multiple_of(10) {
        let place = at(0.1, 3.0, record.ticks as f32 * 0.01);
        commands.spawn((place, RigidBody::dynamic(), Collider::cuboid(0.5, 0.5, 0.5), Velocity::angular(Vec3::ONE)));
    }
}

fn history(frame_millis: &[u64]) -> (Vec<u64>, usize) {
    let mut game = Game::with(falling());
    game.0.init_resource::<Record>().add_systems(FixedUpdate, play);
    game.listen::<Collision>();
    game.floor();
    game.spawn((at(-3.0, 0.5, 0.0), RigidBody::kinematic(), Collider::cuboid(1.0, 1.0, 4.0), Paddle));
    for &millis in
        frame_millis.iter().cycle().take(3000 * frame_millis.len() / frame_millis.iter().sum::<u64>() as usize)
    {
        game.set_frame_time(Duration::from_millis(millis));
        game.run(1);
    }
    (game.0.world().resource::<Record>().hashes.clone(), game.heard::<Collision>().len())
}

#[test]
fn every_tick_has_the_same_bits_at_any_frame_rate() {
    let expected = history(&[20]);
    assert!(expected.0.len() == 150 && expected.1 > 20);
    for frames in [&[6][..], &[50], &[3, 41, 0, 17, 139]] {
        assert_eq!(history(frames), expected, "frames of {frames:?} ms");
    }
}

fn drifting() -> (Game, Entity) {
    let mut game = Game::with(PhysicsPlugin::new(WorldDef::default().gravity(Vec3::ZERO)));
    let cube = game.cube(0.0, 0.0, 0.0);
    game.entity(cube).insert(Velocity { linear: vec3(1.0, 1.0, 0.0), angular: Vec3::Z });
    game.run(1);
    game.set_frame_time(Duration::from_millis(7));
    (game, cube)
}

#[test]
fn transforms_move_evenly_one_tick_behind() {
    let (mut game, cube) = drifting();
    for frame in 1..50 {
        game.run(1);
        let seconds = 0.007 * frame as f32;
        near(game.position(cube), vec3(seconds, seconds, 0.0), 1e-5);
        about(game.get::<Transform>(cube).rotation.to_scaled_axis().z, seconds, 1e-4);
    }
}

#[test]
fn an_edit_between_ticks_sets_only_what_it_touches_and_is_not_smeared() {
    let (mut game, cube) = drifting();
    game.run(10);
    game.edit::<Transform>(cube).translation.x = 50.0;
    game.edit::<Transform>(cube).scale = Vec3::splat(2.0);
    for _ in 0..10 {
        game.run(1);
        assert!(game.position(cube).x >= 50.0);
    }
    near(game.position(cube), vec3(50.0 + 0.06, 0.14, 0.0), 1e-4);
    about(game.physics().body(cube).unwrap().mass(), 8000.0, 0.1);
}

#[test]
fn a_kinematic_body_keeps_its_pace_whichever_schedule_moves_it() {
    fn slide(mut paddle: Single<&mut Transform, With<Paddle>>, time: Res<bevy_time::Time>) {
        paddle.translation.x += time.delta_secs();
    }
    for is_fixed in [false, true] {
        let mut game = Game::with(falling());
        let paddle = game.spawn((RigidBody::kinematic(), Paddle));
        game.run(1);
        _ = if is_fixed { game.0.add_systems(FixedUpdate, slide) } else { game.0.add_systems(Update, slide) };
        game.set_frame_time(Duration::from_millis(7));
        for frame in 1..50 {
            game.run(1);
            let lag = if is_fixed { DT } else { 0.0 };
            about(game.position(paddle).x, (0.007 * frame as f32 - lag).max(0.0), 1e-5);
        }
        about(game.physics().body(paddle).unwrap().position().x, 0.34, 0.01);
    }
}
