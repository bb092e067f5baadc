//! A ram presses the sides of two cans. The one that has a yield strain keeps its dent.

use std::f32::consts::TAU;

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 0.9;
const AROUND: u32 = 28;
const RINGS: u32 = 14;
const RAM: f32 = 0.14;
const DEPTH: f32 = 0.17;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.9, 0.0, -0.4), vec3(0.9, 1.0, 0.8)).seen_from(38.0, 18.0);
    let mut scene = Setup3::new(def, view, 200)?;
    scene.add_floor()?;
    let can = can().stiffness(1.0).bend_stiffness(0.6).internal_damping(8.0).total_mass(3.0).self_collision(false);
    scene.simulation.add_soft_body(can.clone().at(vec3(-0.5, 0.03, 0.0)).color(colors::BELT))?;
    scene.simulation.add_soft_body(can.at(vec3(0.5, 0.03, 0.0)).yield_strain(0.01).color(colors::RED))?;

    let start = vec3(0.0, 0.5, RADIUS + RAM + 0.5);
    let balls = [-0.5, 0.5].map(|x| Collider::sphere(RAM).at(Vec3::X * x));
    let ram =
        scene.add_painted(balls.into_iter().fold(BodyDef::kinematic().at(start), BodyDef::collider), colors::STEEL)?;
    Ok(scene.script(move |simulation, tick| {
        let stroke = (0.5 + DEPTH) * (tick.ease(10..70) - tick.ease(80..140));
        simulation.world_mut().body_mut(ram)?.move_to(Pose::at(start - Vec3::Z * stroke))
    }))
}

/// A tube, and a lid on it. Its rims are pinned, so that the ram does not just push it over.
fn can() -> SoftBodyDef {
    let wall = (0..AROUND * RINGS).map(|index| {
        let (ring, turn) = (index / AROUND, Quat::from_rotation_y(TAU * (index % AROUND) as f32 / AROUND as f32));
        turn * vec3(0.0, HEIGHT * ring as f32 / (RINGS - 1) as f32, RADIUS)
    });
    let (top, next) = (AROUND * (RINGS - 1), |at: u32| at - at % AROUND + (at + 1) % AROUND);
    let squares = (0..top).flat_map(|at| [[at, next(at), at + AROUND], [next(at), next(at) + AROUND, at + AROUND]]);
    let lid = (top..top + AROUND).map(|at| [at, next(at), top + AROUND]);
    let def = SoftBodyDef::mesh(wall.chain([Vec3::Y * HEIGHT]), &Vec::from_iter(squares.chain(lid)));
    (0..AROUND).chain(top..=top + AROUND).fold(def, |def, rim| def.pin(rim as usize))
}
