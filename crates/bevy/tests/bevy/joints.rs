//! Joints.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn a_hinge_takes_its_anchor_and_axis_from_the_first_body_and_follows_edits() {
    let mut game = Game::weightless();
    // Its X is the world's Y.
    let frame = game.spawn((at(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), RigidBody::fixed()));
    let door = game.cube(6.0, 1.0, 0.0);
    let hinge = game.spawn(Joint::revolute(frame, door, Vec3::X, Vec3::X).motor(1.0, 1e6));
    game.run(50);
    near(game.position(door), vec3(5.0 + 1f32.cos(), 1.0, -1f32.sin()), 0.01);

    game.edit::<Joint>(hinge).limits = Some((0.0, 1.5));
    game.edit::<Joint>(hinge).motor = Some((1.0, 5000.0));
    game.run(50);
    about(game.physics().joint(hinge).unwrap().angle(), 1.5, 0.01);

    *game.edit::<Joint>(hinge) = Joint::revolute(frame, door, Vec3::X, Vec3::X).motor(1.0, 1e6);
    game.run(50);
    about(game.physics().joint(hinge).unwrap().angle(), 2.5, 0.02);
    game.entity(hinge).remove::<Joint>();
    game.run(1);
    assert_eq!(game.counts(), [2, 1, 0]);
}

#[test]
fn each_kind_holds_its_load() {
    let sag = |hertz: f32| Vec3::NEG_Y * G / (2.0 * PI * hertz).powi(2);
    let (start, pose) = (vec3(0.0, -2.0, 0.0), Pose::at(Vec3::X * 3.0));
    type Make<'a> = &'a dyn Fn(Entity, Entity) -> Joint;
    let joints: [(Make, Vec3); 7] = [
        (&|a, b| Joint::weld(a, b, Vec3::ZERO), start),
        (&|a, b| Joint::spherical(a, b, Vec3::ZERO).axis(Vec3::NEG_Y).cone(0.5), start),
        (&|a, b| Joint::rope(a, b, Vec3::ZERO, Vec3::Y * 0.5, 3.0), Vec3::NEG_Y * 3.5),
        (&|a, b| Joint::prismatic(a, b, start, Vec3::Y).spring(1.0, 1.0).rest(1.0), start + Vec3::Y + sag(1.0)),
        (&|a, b| Joint::wheel(a, b, start, Vec3::Y, Vec3::Z).steering(0.3), start + sag(2.0)),
        (&|a, b| Joint::motor_to_pose(a, b).target_pose(pose), Vec3::X * 3.0),
        (&|_, b| Joint::drag(b, Vec3::ZERO).target(Vec3::Z), Vec3::Z + sag(5.0)),
    ];
    for (joint, expected) in joints {
        let mut game = Game::new();
        let (ceiling, load) = (game.spawn(RigidBody::fixed()), game.cube(0.0, -2.0, 0.0));
        game.entity(load).insert(joint(ceiling, load));
        game.run(150);
        near(game.position(load), expected, 0.015);
    }
}

#[test]
fn a_joint_waits_for_its_bodies() {
    let mut game = Game::new();
    let (hook, lamp) = (game.spawn(Transform::IDENTITY), game.cube(0.0, -2.0, 0.0));
    let rod = game.spawn(Joint::weld(hook, lamp, Vec3::ZERO));
    game.run(3);
    assert_eq!(game.heard::<Skipped>().iter().map(|skipped| skipped.entity).collect::<Vec<_>>(), [rod]);

    game.entity(hook).insert(Collider::sphere(0.1));
    game.run(1);
    assert_eq!(game.counts(), [2, 2, 1]);
    game.entity(lamp).insert(Disabled);
    game.run(1);
    assert_eq!(game.counts(), [1, 1, 0]);
    game.entity(lamp).remove::<Disabled>();
    game.entity(hook).insert(RigidBody::fixed());
    game.run(1);
    assert_eq!(game.counts(), [2, 2, 1]);
    game.entity(hook).despawn();
    game.run(1);
    assert_eq!(game.counts(), [1, 1, 0]);
}

#[test]
fn an_overloaded_joint_breaks_once_and_loses_its_component() {
    let mut game = Game::new();
    game.listen::<JointBroke>();
    let (ceiling, load) = (game.spawn(RigidBody::fixed()), game.cube(0.0, -2.0, 0.0));
    game.entity(load).insert(Joint::weld(ceiling, load, Vec3::ZERO).break_force(1500.0 * G));
    game.run(30);
    assert_eq!(game.heard::<JointBroke>(), []);
    game.edit::<RigidBody>(load).mass = Some(2000.0);
    game.run(30);
    let [broke] = game.heard::<JointBroke>()[..] else { panic!("it must break once") };
    assert_eq!((broke.entity, broke.bodies), (load, [ceiling, load]));
    assert!(broke.force.y > 1500.0 * G && broke.torque.length() < 1.0, "{broke:?}");
    assert!(!game.entity(load).contains::<Joint>() && game.position(load).y < -3.0);
}

#[test]
fn a_joint_whose_target_is_unset_holds_its_body_where_it_is() {
    let far = Vec3::X * 100.0;
    let joints: [&dyn Fn(Entity, Entity) -> Joint; 2] =
        [&|_, b| Joint::drag(b, Vec3::ZERO).target(far), &|a, b| Joint::motor_to_pose(a, b).target_pose(Pose::at(far))];
    for joint in joints {
        let mut game = Game::weightless();
        let (base, load) = (game.spawn(RigidBody::fixed()), game.cube(0.0, 0.0, 0.0));
        game.entity(load).insert(joint(base, load).max_force(1e4));
        game.run(10);
        let reached = game.position(load);
        about(reached.x, 0.2, 0.02);
        let mut joint = game.edit::<Joint>(load);
        (joint.target, joint.target_pose) = (None, None);
        game.run(150);
        near(game.position(load), reached, 0.02);
    }
}
