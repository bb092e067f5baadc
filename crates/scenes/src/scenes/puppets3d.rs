//! Three ragdolls walk on the spot: one kinematic, one strong and one weak. A ball hits each, and then they go limp.

use std::f32::consts::TAU;

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

/// Each one's strength. The first has no need of any.
const STRENGTHS: [Option<f32>; 3] = [None, Some(1.0), Some(0.2)];

fn placement(index: usize) -> Pose {
    Pose::new(vec3(1.6 * index as f32 - 1.6, 0.03, 0.0), Quat::from_rotation_y(0.5 * TAU))
}

fn walk(person: &RagdollDef, time: f32) -> Result<Vec<Pose>> {
    let mut poses = person.rest_poses();
    for (name, side) in [("left", -1.0), ("right", 1.0)] {
        let (sine, cosine) = libm::sincosf(TAU * (time + 0.25 * side));
        let turns = [
            ("thigh", Quat::from_rotation_x(0.2 + 0.45 * sine)),
            ("shin", Quat::from_rotation_x(-0.5 - 0.45 * cosine)),
            ("upper_arm", Quat::from_rotation_x(-0.5 * sine) * Quat::from_rotation_z(-1.25 * side)),
            ("forearm", Quat::from_rotation_y(0.5 * side)),
        ];
        for (bone, turn) in turns {
            let pose = &mut poses[person.bone(&format!("{name}_{bone}"))?];
            *pose = Pose::new(pose.position(), turn);
        }
    }
    Ok(poses)
}

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let mut scene = Setup3::new(def, View::new(vec3(-2.6, 0.0, -1.0), vec3(2.6, 2.0, 1.0)).seen_from(35.0, 14.0), 330)?;
    scene.add_floor()?;
    let (person, mut puppets) = (RagdollDef::humanoid(1.8, 75.0), Vec::new());
    for (index, color) in [colors::STEEL, colors::CRANE, colors::RED].into_iter().enumerate() {
        let puppet = scene.world().add_ragdoll(&person)?;
        puppet.teleport(scene.world(), placement(index), &walk(&person, 0.0)?)?;
        puppet.bodies().iter().try_for_each(|&bone| scene.paint_body(bone, color))?;
        puppets.push(puppet);
    }

    let help = "Hold Space to let them go limp";
    Ok(scene.without_joint_marks().driven_by(help).script(move |simulation, tick| {
        let (world, poses) = (simulation.world_mut(), walk(&person, (tick.step + 1) as f32 / 60.0)?);
        for (index, (puppet, strength)) in puppets.iter().zip(STRENGTHS).enumerate() {
            let was_limp = world.body(puppet.bodies()[0])?.body_type() == BodyType::Dynamic;
            if tick.keys.map_or(tick.step >= 210, |keys| keys.action) {
                puppet.go_limp(world)?;
            } else if was_limp && tick.step > 0 {
                puppet.teleport(world, placement(index), &poses)?;
                puppet.follow(world, placement(index), &poses)?;
            } else if let Some(strength) = strength {
                puppet.drive(
                    world,
                    placement(index),
                    &poses,
                    &Muscles::default().strength(strength).pinned(),
                    1.0 / 60.0,
                )?;
            } else {
                puppet.follow(world, placement(index), &poses)?;
            }
            if tick.step == 90 {
                let ball = BodyDef::dynamic()
                    .at(placement(index).position() + vec3(0.0, 1.5, 1.5))
                    .velocity(vec3(0.0, 0.5, -10.0));
                world.add_body(ball.mass(8.0).collider(Collider::sphere(0.14)))?;
            }
        }
        Ok(())
    }))
}
