//! A figure runs in a circle, in a cape and a skirt that follow its bones. Then it is teleported, and they go with it.

use std::f32::consts::{FRAC_PI_2, TAU};

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup3;

const TRACK: f32 = 2.0;
const SPEED: f32 = 3.5;
/// In the figure's coordinates, in which it faces +Z and stands on the origin.
const HIPS: Vec3 = vec3(0.0, 0.95, 0.0);
const THIGHS: [f32; 2] = [-0.1, 0.1];
const CAPE: [usize; 2] = [13, 25];
const SKIRT: [u32; 2] = [32, 11];
const TELEPORT: usize = 240;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-2.5, 0.0, -2.5), vec3(2.5, 1.9, 2.5)).seen_from(20.0, 16.0);
    let mut scene = Setup3::new(def, view, 400)?;
    scene.add_floor()?;
    let start = pose(0.0);
    let part = BodyDef::kinematic().at(start.position()).rotation(start.rotation());
    let (chest, head) = (Collider::capsule(0.35, 0.15).at(Vec3::Y * 1.2), Collider::sphere(0.12).at(Vec3::Y * 1.68));
    let trunk = scene.add_painted(part.clone().collider(chest).collider(head), colors::STEEL)?;
    let leg = |x: f32| part.clone().collider(Collider::capsule(0.75, 0.07).at(vec3(x, 0.47, 0.0)));
    let legs = [scene.add_painted(leg(THIGHS[0]), colors::STEEL)?, scene.add_painted(leg(THIGHS[1]), colors::STEEL)?];

    // Row 0 is pinned, so it follows the shoulders. A backstop keeps the rest off the back.
    let cape = SoftBodyDef::grid(CAPE[0], CAPE[1], 0.045).at(start.transform_point(vec3(-0.27, 1.5, -0.18)));
    let cape = cape.rotation(start.rotation() * Quat::from_rotation_x(FRAC_PI_2)).total_mass(0.5).wind(Vec3::ZERO);
    let cape = scene.add_soft(cape, SoftBodyStyle::cells(|_| colors::RED))?;
    let skin = Skin::new().backstops([Backstop::new(0.0, 0.4); CAPE[0] * CAPE[1]]).inertia(0.7, 0.7);
    scene.simulation.put_soft_body_on(cape, &skin, trunk)?;

    let (skirt, skin) = skirt();
    let skirt = skirt.at(start.position()).rotation(start.rotation()).total_mass(0.4).color(colors::CRANE);
    let skirt = scene.simulation.add_soft_body(skirt)?;
    scene.simulation.put_soft_body_on(skirt, &skin, trunk)?;

    let mut distance = 0.0;
    Ok(scene.script(move |simulation, tick| {
        let is_teleported = tick.step == TELEPORT;
        distance += if is_teleported { 0.5 * TAU * TRACK } else { 0.0 };
        let before = (pose(distance), bones(distance));
        distance += SPEED * tick.ease(0..40) / 60.0;
        let (root, bones) = (pose(distance), bones(distance));
        for (bone, body) in [trunk, legs[0], legs[1]].into_iter().enumerate() {
            let mut body = simulation.world_mut().body_mut(body)?;
            if is_teleported {
                body.set_pose(before.0 * before.1[bone])?;
            }
            body.move_to(root * bones[bone])?;
        }
        simulation.soft_body_mut(skirt)?.set_bones(&bones)
    }))
}

/// The figure's pose when it has run so far.
fn pose(distance: f32) -> Pose {
    let turn = Quat::from_rotation_y(distance / TRACK);
    Pose::new(turn * Vec3::NEG_X * TRACK + Vec3::Y * (0.04 * (4.0 * distance).sin().powi(2)), turn)
}

/// How its trunk and its legs have moved from standing.
fn bones(distance: f32) -> [Pose; 3] {
    let swung = |angle: f32| Pose::new(HIPS, Quat::from_rotation_x(angle)) * Pose::at(-HIPS);
    let stride = 0.55 * (4.0 * distance).sin();
    [Pose::IDENTITY, swung(stride), swung(-stride)]
}

/// A cone that is free to stray further toward its hem, where each side follows the leg in it.
fn skirt() -> (SoftBodyDef, Skin) {
    let [around, down] = SKIRT;
    let places = (0..around * down).map(|index| {
        (
            Quat::from_rotation_y(TAU * (index % around) as f32 / around as f32) * Vec3::Z,
            (index / around) as f32 / (down - 1) as f32,
        )
    });
    let vertices =
        places.clone().map(|(out, depth)| HIPS + Vec3::Y * (0.05 - 0.45 * depth) + out * (0.2 + 0.2 * depth));
    let squares = (0..around * (down - 1)).map(|at| [at, at - at % around + (at + 1) % around]);
    let triangles: Vec<_> = squares.flat_map(|[a, b]| [[a, a + around, b], [b, a + around, b + around]]).collect();
    let weights = places.clone().map(|(out, depth)| {
        let (legs, right) = (0.4 * depth, 0.5 + 0.5 * out.x);
        [(0, 1.0 - legs), (1, legs * (1.0 - right).max(0.0)), (2, legs * right.max(0.0)), (0, 0.0)]
    });
    let skin = Skin::new().weights(weights).max_distances(places.map(|(_, depth)| 0.25 * depth));
    (SoftBodyDef::mesh(vertices, &triangles).bend_stiffness(0.08), skin)
}
