//! Colliders, their edits and their scale.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn edits_of_shape_material_sensor_and_filter_take_effect() {
    let mut game = Game::new();
    let floor = game.floor();
    let cubes = [0.0, 5.0, 10.0, 15.0].map(|x| game.cube(x, 0.5, 0.0));
    game.run(60);
    game.edit::<Collider>(cubes[0]).shape = Shape::sphere(0.25);
    game.edit::<Collider>(cubes[1]).sensor = true;
    game.edit::<Collider>(cubes[2]).filter = Filter::NONE;
    game.entity(cubes[3]).insert((Collider::cuboid(1.0, 1.0, 1.0).friction(0.08), Velocity::linear(Vec3::X * 2.0)));
    game.run(100);
    about(game.position(cubes[0]).y, 0.25, 0.005);
    assert!(game.position(cubes[1]).y < -10.0 && game.position(cubes[2]).y < -10.0);
    // v²/2μg, where μ is the geometric mean of 0.08 and 0.5.
    about(game.position(cubes[3]).x, 15.0 + 4.0 / (2.0 * 0.2 * G), 0.03);

    game.edit::<Transform>(floor).translation.y = -2.5;
    game.run(100);
    about(game.position(cubes[0]).y, -1.75, 0.005);
    game.entity(floor).remove::<Collider>();
    game.run(50);
    about(game.position(cubes[0]).y, -1.75 - 0.5 * G, 0.05);
    assert_eq!(game.counts(), [4, 4, 0]);
}

#[test]
fn restitution_and_water_act_as_theory_says() {
    let mut game = Game::new();
    game.floor();
    let ball = game.spawn((at(0.0, 5.5, 0.0), RigidBody::dynamic(), Collider::sphere(0.5).restitution(0.5)));
    game.spawn((at(20.0, 5.0, 0.0), Collider::cuboid(10.0, 10.0, 10.0).water_with_drag(4.0)));
    let raft = game.spawn((at(20.0, 10.0, 0.0), RigidBody::dynamic(), Collider::cuboid(3.0, 1.0, 3.0).density(250.0)));
    game.run(75);
    about(game.position(ball).y, 0.5 + 5.0 * 0.25, 0.05);
    game.run(200);
    about(game.position(raft).y, 10.25, 0.02);
}

#[test]
fn scale_changes_size_and_mass() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    for (collider, volume, top) in [
        (Collider::cuboid(1.0, 2.0, 3.0), 6.0, 1.0),
        (Collider::sphere(1.0), 4.0 / 3.0 * PI, 1.0),
        (Collider::capsule(2.0, 1.0), (2.0 + 4.0 / 3.0) * PI, 2.0),
        (Collider::cylinder(2.0, 1.0), 2.0 * PI, 1.0),
        (Collider::convex_hull(corners), 1.0 / 6.0, 1.0),
        (Collider::mesh(corners, faces), 1.0 / 6.0, 1.0),
    ] {
        let mut game = Game::weightless();
        let body = game.spawn((RigidBody::dynamic(), collider.density(1.0)));
        // An uneven scale makes a round shape a hull, which is a little smaller.
        for (scale, slack) in [(Vec3::splat(2.0), 1e-3), (vec3(-1.0, 3.0, 2.0), 0.05), (Vec3::ONE, 1e-3)] {
            game.edit::<Transform>(body).scale = scale;
            game.run(1);
            about(game.physics().body(body).unwrap().mass() / (volume * scale.element_product().abs()), 1.0, slack);
            let above = vec3(1e-3 * scale.x, 20.0, 1e-3);
            about(game.probe(above, Vec3::NEG_Y).unwrap().point.y, top * scale.y, 0.01);
            assert_eq!(game.get::<Transform>(body).scale, scale);
        }
    }
}

#[test]
fn a_height_field_is_stretched_and_mirrored() {
    let mut game = Game::new();
    let ramp = Collider::height_field([0.0, 1.0, 0.0, 1.0], 2, Vec2::splat(2.0));
    game.spawn((Transform::from_scale(vec3(-4.0, 2.0, 1.0)), ramp));
    game.run(1);
    about(game.probe(vec3(-2.0, 9.0, 0.3), Vec3::NEG_Y).unwrap().point.y, 1.5, 1e-4);
}

#[test]
fn children_make_one_body_and_can_be_moved_reparented_and_despawned() {
    let mut game = Game::weightless();
    let [body, other] = [0.0, 10.0].map(|z| game.spawn((at(0.0, 0.0, z), RigidBody::dynamic())));
    let arm = game.spawn((at(2.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
    let hand = game.spawn((at(1.0, 0.0, 0.0), Collider::cuboid(1.0, 1.0, 1.0).at(Vec3::X), ChildOf(arm)));
    game.spawn((Collider::cuboid(1.0, 1.0, 1.0), ChildOf(body)));
    let center = |game: &Game, body| game.physics().body(body).unwrap().center_of_mass();
    game.run(1);
    near(center(&game, body), vec3(1.0, 1.0, 0.0), 1e-4);
    let hit = game.probe(vec3(2.0, 9.0, 0.0), Vec3::NEG_Y).unwrap();
    assert_eq!((hit.entity, hit.body, game.counts()), (hand, body, [2, 2, 0]));

    game.edit::<Transform>(arm).translation.x = 4.0;
    game.run(1);
    near(center(&game, body), vec3(2.0, 1.0, 0.0), 1e-4);
    game.edit::<Transform>(body).scale = Vec3::splat(2.0);
    game.run(1);
    near(center(&game, body), vec3(4.0, 2.0, 0.0), 1e-4);

    game.entity(arm).insert(ChildOf(other));
    game.run(1);
    near(center(&game, body), Vec3::ZERO, 1e-4);
    near(center(&game, other), vec3(4.0, 2.0, 10.0), 1e-4);
    game.entity(arm).remove::<ChildOf>();
    game.run(1);
    assert_eq!((game.probe(vec3(4.0, 9.0, 0.0), Vec3::NEG_Y).unwrap().body, game.counts()), (hand, [3, 2, 0]));

    game.entity(arm).despawn();
    game.entity(body).despawn();
    game.run(1);
    assert_eq!(game.counts(), [1, 0, 0]);
}

#[test]
fn a_child_is_where_bevy_draws_it_under_an_uneven_and_mirrored_scale() {
    for (scale, angle) in [(vec3(-2.0, 3.0, 1.0), FRAC_PI_2), (vec3(-2.0, 2.0, 2.0), 0.4)] {
        let mut game = Game::weightless();
        let root = at(1.0, 2.0, 3.0).with_rotation(Quat::from_rotation_y(0.7)).with_scale(scale);
        let body = game.spawn((root, RigidBody::kinematic()));
        let child = at(1.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(angle));
        let child = game.spawn((child, Collider::cuboid(1.0, 2.0, 3.0), ChildOf(body)));
        game.run(1);
        let drawn = *game.get::<GlobalTransform>(child);
        for face in [Vec3::X * 0.5, Vec3::NEG_Y, Vec3::Z * 1.5] {
            let outside = drawn.transform_point(face * 2.0);
            near(game.probe(outside, drawn.translation() - outside).unwrap().point, drawn.transform_point(face), 1e-3);
        }
    }
}
