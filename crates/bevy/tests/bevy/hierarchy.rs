//! Bodies that have parents.

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn a_body_under_a_turned_and_scaled_parent_falls_straight_down() {
    let mut game = Game::new();
    let level = at(5.0, 20.0, 0.0).with_rotation(Quat::from_rotation_z(1.0)).with_scale(vec3(-2.0, 2.0, 2.0));
    let level = game.spawn(level);
    let cube = game.cube(1.0, 0.0, 0.0);
    game.entity(cube).insert((ChildOf(level), Velocity::angular(Vec3::Y)));
    game.run(50);
    near(game.position(cube), vec3(5.0 - 2.0 * 1f32.cos(), 20.0 - 2.0 * 1f32.sin() - 0.5 * G, 0.0), 0.03);
    let body = game.physics().body(cube).unwrap();
    about(body.mass(), 8000.0, 0.1);
    near(game.get::<GlobalTransform>(cube).transform_point(Vec3::Z), body.pose().transform_point(Vec3::Z * 2.0), 1e-3);
    near(body.rotation() * Vec3::Z, Quat::from_rotation_y(1.0) * Vec3::Z, 1e-3);
}

#[test]
fn moving_an_ancestor_takes_everything_along() {
    let mut game = Game::new();
    let level = game.spawn(Transform::IDENTITY);
    let room = game.spawn((Transform::IDENTITY, ChildOf(level)));
    let (floor, cube) = (game.floor(), game.cube(1.0, 0.5, 0.0));
    game.entity(room).add_children(&[floor, cube]);
    game.run(60);
    game.edit::<Transform>(level).translation = vec3(0.0, 30.0, 7.0);
    game.run(30);
    near(game.physics().body(cube).unwrap().position(), vec3(1.0, 30.5, 7.0), 0.005);

    let other_level = game.spawn(at(0.0, -9.0, 0.0));
    game.entity(room).insert(ChildOf(other_level));
    game.run(1);
    game.edit::<Transform>(other_level).translation.x = 2.0;
    game.run(30);
    near(game.physics().body(cube).unwrap().position(), vec3(3.0, -8.5, 0.0), 0.005);
    near(game.position(cube), vec3(3.0, -8.5, 0.0), 0.005);
}

#[test]
fn under_a_moving_body_a_dynamic_one_is_free_and_a_kinematic_one_is_carried() {
    let mut game = Game::new();
    game.floor();
    let ship = Velocity { linear: Vec3::X, angular: Vec3::Y };
    let ship = game.spawn((at(0.0, 10.0, 0.0), RigidBody::kinematic(), ship));
    let cargo = game.cube(0.0, -9.5, 3.0);
    game.entity(cargo).insert(ChildOf(ship));
    let turret = game.spawn((at(0.0, 0.0, 2.0), RigidBody::kinematic(), Collider::sphere(0.5), ChildOf(ship)));
    game.run(100);
    assert!(!game.physics().body(cargo).unwrap().is_awake());
    near(game.position(cargo), vec3(0.0, 0.5, 3.0), 0.005);

    assert_eq!(*game.get::<Transform>(turret), at(0.0, 0.0, 2.0));
    // It is steered to where its parent was a tick ago.
    let seconds = 2.0 - DT;
    let expected = vec3(seconds + 2.0 * seconds.sin(), 10.0, 2.0 * seconds.cos());
    near(game.physics().body(turret).unwrap().position(), expected, 1e-3);
}
