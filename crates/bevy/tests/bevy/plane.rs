//! What is particular to 2D.

use std::f32::consts::PI;
use std::time::Duration;

use bevy_tumult::d2::prelude::*;

use crate::support::*;

fn pixels(gravity: f32) -> PhysicsPlugin {
    PhysicsPlugin::new(WorldDef::pixels(30.0).gravity(Vec2::NEG_Y * gravity))
}

#[test]
fn a_sprite_keeps_its_layer_and_its_flip() {
    let mut game = Game::with(pixels(300.0));
    game.spawn((at(0.0, -10.0, -5.0), Collider::rectangle(800.0, 20.0)));
    let flipped = at(0.0, 200.0, 3.0).with_rotation(Quat::from_rotation_y(PI)).with_scale(vec3(2.0, 2.0, 0.0));
    let sprite =
        game.spawn((flipped, RigidBody::dynamic().lock_rotation(), Collider::capsule(10.0, 5.0).at(Vec2::Y * 10.0)));
    game.set_frame_time(Duration::from_millis(8));
    for frame in 1..=125 {
        // Sorting by depth on every frame is no teleport.
        game.edit::<Transform>(sprite).translation.z = frame as f32;
        game.run(1);
    }
    near(game.position(sprite), vec3(0.0, 200.0 - 150.0 * (1.0 - DT).powi(2), 125.0), 1.0);
    game.run(125);
    near(game.position(sprite), vec3(0.0, 0.0, 125.0), 0.2);
    assert_eq!(game.get::<Transform>(sprite).rotation, flipped.rotation);
}

#[test]
fn a_spin_is_written_through_whole_turns() {
    let mut game = Game::with(pixels(0.0).interpolation(false));
    let start = Transform::from_rotation(Quat::from_rotation_z(1.0));
    let wheel = game.spawn((start, RigidBody::dynamic(), Collider::circle(9.0), Velocity::angular(-5.0)));
    for tick in 1..80 {
        game.run(1);
        let expected = Vec2::from_angle(1.0 - 5.0 * DT * tick as f32).extend(0.0);
        near(game.get::<Transform>(wheel).rotation * Vec3::X, expected, 1e-3);
    }
}

#[test]
fn shapes_are_scaled() {
    let triangle = [Vec2::ZERO, Vec2::X * 30.0, Vec2::Y * 30.0];
    for (collider, area) in [
        (Collider::circle(30.0), PI),
        (Collider::rectangle(30.0, 60.0), 2.0),
        (Collider::capsule(30.0, 30.0), 2.0 + PI),
        (Collider::convex_hull(triangle), 0.5),
        (Collider::polygon([vec2(0.0, 0.0), vec2(30.0, 30.0), vec2(60.0, 0.0), vec2(30.0, 60.0)]), 1.0),
    ] {
        let mut game = Game::with(pixels(0.0));
        let body = game.spawn((RigidBody::dynamic(), collider));
        for scale in [vec3(2.0, 2.0, 1.0), vec3(-2.0, 3.0, 0.0)] {
            game.edit::<Transform>(body).scale = scale;
            game.run(1);
            let mass = game.0.world().resource::<Physics>().body(body).unwrap().mass();
            about(mass / (area * (scale.x * scale.y).abs()), 1.0, 0.01);
        }
    }
}

#[test]
fn gears_wheels_and_pulleys_work_beside_a_3d_world() {
    let mut game = Game::with((pixels(300.0).interpolation(false), falling().interpolation(false)));
    let cube = game.cube(0.0, 0.0, 0.0);
    let ground = game.spawn(RigidBody::fixed());
    let mut disc = |x: f32, mass: f32| {
        game.spawn((at(x, 0.0, 0.0), RigidBody::dynamic().mass(mass), Collider::circle(9.0), Velocity::default()))
    };
    let [driver, driven, heavy, light, wheel] =
        [(0.0, 1.0), (50.0, 1.0), (100.0, 3.0), (150.0, 1.0), (200.0, 1.0)].map(|(x, mass)| disc(x, mass));
    game.spawn(Joint::revolute(ground, driver, Vec2::ZERO).motor(1.0, 1e6));
    game.spawn(Joint::revolute(ground, driven, Vec2::X * 50.0));
    game.spawn(Joint::gear(driver, driven, 2.0));
    game.spawn(Joint::pulley(heavy, light, [Vec2::ZERO; 2], [vec2(100.0, 300.0), vec2(150.0, 300.0)], 1.0));
    game.spawn(Joint::wheel(ground, wheel, Vec2::X * 200.0, Vec2::Y));
    game.run(50);
    about(game.get::<Velocity>(driven).angular, -2.0, 0.01);
    // Atwood's machine: a = g·(3 − 1)/(3 + 1).
    about(game.get::<Velocity>(light).linear.y, 150.0, 1.5);
    about(game.position(wheel).y, -300.0 / (4.0 * PI).powi(2), 0.1);
    about(game.position(cube).y, -0.5 * G, 0.03);
}
