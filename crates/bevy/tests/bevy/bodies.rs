//! Spawning, editing and removing bodies.

use std::time::Duration;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn a_ball_falls_as_theory_says_and_comes_to_rest() {
    let mut game = Game::new();
    game.floor();
    let ball = game.spawn((at(1.0, 10.0, 2.0), RigidBody::dynamic(), Collider::sphere(0.5), Velocity::default()));
    game.run(50);
    near(game.position(ball), vec3(1.0, 10.0 - 0.5 * G, 2.0), 0.03);
    near(game.get::<Velocity>(ball).linear, Vec3::NEG_Y * G, 1e-3);
    game.run(100);
    near(game.position(ball), vec3(1.0, 0.5, 2.0), 0.005);
    assert_eq!((*game.get::<Velocity>(ball), game.physics().body(ball).unwrap().is_awake()), (default(), false));
}

#[test]
fn edits_of_its_settings_take_effect() {
    let mut game = Game::new();
    let cube = game.cube(0.0, 0.0, 0.0);
    game.run(1);
    about(game.physics().body(cube).unwrap().mass(), 1000.0, 0.01);

    *game.edit::<RigidBody>(cube) = RigidBody::dynamic().mass(2.0).gravity_scale(-0.5);
    // A move to another table must not hide the edit.
    game.entity(cube).insert((Velocity::default(), Name::new("cube")));
    game.run(50);
    assert_eq!(game.physics().body(cube).unwrap().mass(), 2.0);
    near(game.get::<Velocity>(cube).linear, Vec3::Y * 0.5 * G, 1e-3);

    *game.edit::<RigidBody>(cube) = RigidBody::dynamic().gravity_scale(0.0).linear_damping(1.0).angular_damping(2.0);
    game.edit::<Velocity>(cube).angular = Vec3::X;
    game.run(50);
    about(game.get::<Velocity>(cube).linear.y, 0.5 * G * (-1f32).exp(), 0.02);
    about(game.get::<Velocity>(cube).angular.x, (-2f32).exp(), 0.005);

    game.edit::<RigidBody>(cube).body_type = BodyType::Fixed;
    let frozen = *game.get::<Transform>(cube);
    game.run(10);
    assert_eq!(*game.get::<Transform>(cube), frozen);
}

#[test]
fn forces_last_and_impulses_do_not() {
    let mut game = Game::weightless();
    let cube = game.cube(0.0, 0.0, 0.0);
    let inertia = 1000.0 / 6.0;
    game.entity(cube)
        .insert((Force { linear: Vec3::X * 2000.0, angular: Vec3::Y * inertia }, Impulse::linear(Vec3::Z * 500.0)));
    game.run(50);
    near(game.get::<Velocity>(cube).linear, vec3(2.0, 0.0, 0.5), 1e-3);
    near(game.get::<Velocity>(cube).angular, Vec3::Y, 1e-3);
    assert_eq!(*game.get::<Impulse>(cube), default());

    game.entity(cube).remove::<Force>();
    game.edit::<Impulse>(cube).angular += Vec3::Y * inertia;
    game.run(10);
    near(game.get::<Velocity>(cube).linear, vec3(2.0, 0.0, 0.5), 1e-3);
    near(game.get::<Velocity>(cube).angular, Vec3::Y * 2.0, 1e-3);
}

#[test]
fn setting_the_transform_teleports_even_a_sleeper() {
    let mut game = Game::new();
    game.floor();
    let cube = game.cube(0.0, 0.5, 0.0);
    game.run(60);
    game.edit::<Transform>(cube).translation = vec3(5.0, 10.0, 0.0);
    game.run(50);
    near(game.position(cube), vec3(5.0, 10.0 - 0.5 * G, 0.0), 0.03);
}

#[test]
fn a_sleeper_that_is_hit_moves_again() {
    let mut game = Game::new();
    game.floor();
    let sleeper = game.cube(0.0, 0.5, 0.0);
    game.run(60);
    game.spawn((at(-2.0, 0.5, 0.0), RigidBody::kinematic(), Collider::sphere(0.4), Velocity::linear(Vec3::X)));
    for _ in 0..100 {
        game.run(1);
        assert_eq!(game.position(sleeper), game.physics().body(sleeper).unwrap().position());
    }
    about(game.position(sleeper).x, 0.9, 0.03);
}

#[test]
fn only_what_changed_is_touched() {
    let mut game = Game::with(falling());
    let floor = game.floor();
    let [sleeper, other] = [0.0, 5.0].map(|x| game.cube(x, 0.5, 0.0));
    game.run(60);
    let written = |game: &mut Game| {
        let entity = game.entity(sleeper);
        (
            entity.get_change_ticks::<Transform>().unwrap().changed,
            entity.get_change_ticks::<Velocity>().unwrap().changed,
        )
    };
    let before = written(&mut game);
    game.edit::<Velocity>(other).linear = Vec3::Y * 5.0;
    game.run(10);
    assert_eq!(written(&mut game), before);

    // Marking a component as changed is not changing it.
    for entity in [floor, sleeper] {
        game.edit::<Transform>(entity).set_changed();
        game.edit::<Collider>(entity).set_changed();
    }
    game.edit::<RigidBody>(sleeper).set_changed();
    game.edit::<Velocity>(sleeper).set_changed();
    game.run(1);
    assert!(!game.physics().body(sleeper).unwrap().is_awake() && game.physics().body(other).unwrap().is_awake());
}

#[test]
fn a_kinematic_body_follows_its_transform_and_carries_its_load() {
    let mut game = Game::new();
    let platform = game.spawn((at(0.0, -0.5, 0.0), RigidBody::kinematic(), Collider::cuboid(10.0, 1.0, 10.0)));
    let cube = game.cube(0.0, 0.5, 0.0);
    for _ in 0..100 {
        game.edit::<Transform>(platform).translation.x += DT;
        game.run(1);
    }
    about(game.position(platform).x, 2.0, 1e-4);
    // It slips until friction has brought it up to speed: v²/2μg.
    about(game.position(cube).x, 2.0 - 1.0 / (2.0 * 0.5 * G), 0.02);

    game.edit::<Transform>(platform).translation.y = 1000.0;
    game.run(2);
    near(game.physics().body(platform).unwrap().position(), vec3(2.0, 1000.0, 0.0), 1e-3);
    assert!(game.get::<Velocity>(cube).linear.y < 0.0);
}

#[test]
fn a_kinematic_body_stops_when_its_velocity_is_removed() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::kinematic(), Velocity::linear(Vec3::X)));
    game.run(50);
    game.entity(body).remove::<Velocity>();
    game.run(50);
    near(game.position(body), Vec3::X, 1e-4);
}

#[test]
fn removing_the_body_leaves_scenery_and_despawning_leaves_nothing() {
    let mut game = Game::new();
    let cube = game.cube(0.0, 10.0, 0.0);
    game.run(10);
    game.entity(cube).remove::<RigidBody>();
    let stopped = game.position(cube);
    game.run(10);
    assert_eq!((game.position(cube), game.counts()), (stopped, [1, 1, 0]));
    about(game.probe(Vec3::ZERO, Vec3::Y).unwrap().distance, stopped.y - 0.5, 1e-4);

    game.entity(cube).insert(RigidBody::dynamic());
    game.run(10);
    assert!(game.position(cube).y < stopped.y - 0.1 && game.counts() == [1, 1, 0]);

    // Bevy forgets a removal after two frames, and here there are many to a tick.
    game.set_frame_time(Duration::from_millis(1));
    game.entity(cube).despawn();
    game.run(20);
    assert_eq!(game.counts(), [0, 0, 0]);
}

#[test]
fn a_disabled_entity_waits_and_a_clone_is_its_own_body() {
    let mut game = Game::weightless();
    let cube = game.cube(0.0, 0.0, 0.0);
    game.edit::<Velocity>(cube).linear = Vec3::X;
    game.run(50);
    game.entity(cube).insert(Disabled);
    game.run(50);
    assert_eq!(game.counts(), [0, 0, 0]);
    game.entity(cube).remove::<Disabled>();
    game.run(50);
    let twin = game.entity(cube).clone_and_spawn();
    game.edit::<Transform>(twin).translation.y = 5.0;
    game.run(50);
    near(game.position(cube), vec3(3.0, 0.0, 0.0), 1e-3);
    near(game.position(twin), vec3(3.0, 5.0, 0.0), 1e-3);
}
