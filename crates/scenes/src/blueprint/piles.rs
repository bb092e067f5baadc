//! Loose bodies heaped in a bin or a turning drum.

use std::f32::consts::SQRT_2;

use glam::{Quat, UVec3, Vec3};
use tumult_blueprint::{Blueprint, Body, BodyKind, Measure};

use super::parts::{
    Shape, WALL_THICKNESS, blueprint, body, bounds, collider, container, dynamic, grid, room, side_for, view_of, walls,
};
use super::random::Random;

pub(super) fn mixed_pile<S: Shape>(count: u32) -> Blueprint<S> {
    pile(count, |position, random| {
        let shape = if random.within(1.0) < 0.0 { S::ball(0.45) } else { S::cuboid(Vec3::splat(0.8)) };
        dynamic(position, collider(shape))
    })
}

pub(super) fn hull_pile<S: Shape>(count: u32) -> Blueprint<S> {
    pile(count, |position, random| {
        body(BodyKind::Dynamic, position, random.rotation(S::SPATIAL), vec![collider(S::pebble(0.5, random))])
    })
}

/// Drops bodies that fit in a unit cube into a bin: a cube of them in 3D, a block twice as wide as high in 2D.
pub(super) fn pile<S: Shape>(count: u32, make_body: impl Fn(Vec3, &mut Random) -> Body<S>) -> Blueprint<S> {
    const SPACING: f32 = 1.3;
    const JITTER: f32 = 0.1;
    let counts = if S::SPATIAL {
        UVec3::splat(side_for(count, 3))
    } else {
        let columns = side_for(2 * count, 2);
        UVec3::new(columns, count.div_ceil(columns), 1)
    };
    let block = counts.as_vec3() * SPACING;
    // The headroom keeps in whatever the landing throws up.
    let bin = room(block + Vec3::new(1.0, 5.0, 1.0));

    let mut random = Random::new(1);
    let mut bodies = vec![container(bin, &[Vec3::NEG_Y, Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z])];
    for point in grid(counts, SPACING).take(count as usize) {
        let position = point + Vec3::Y * block.y / 2.0 + random.jitter(S::AXES * JITTER);
        bodies.push(make_body(position, &mut random));
    }
    blueprint(bodies, bin, 300, Measure::Overlap)
}

/// Boxes in a closed drum that turns about z. The drum grows with the count, so it is always about as full.
pub(super) fn tumbler<S: Shape>(count: u32) -> Blueprint<S> {
    const BOX_SIZE: f32 = 0.5;
    const JITTER: f32 = 0.02;
    let (power, side_for_2000) = if S::SPATIAL { (3, 10.0) } else { (2, 30.0) };
    let per_side = side_for(count, power);
    let least_side = per_side as f32 * (BOX_SIZE + 4.0 * JITTER);
    let side = (side_for_2000 * libm::powf(count as f32 / 2000.0, 1.0 / power as f32)).max(least_side);
    let inside = bounds(Vec3::splat(-side / 2.0), Vec3::splat(side / 2.0));

    let all_sides = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];
    let drum = body(BodyKind::Kinematic, Vec3::ZERO, Quat::IDENTITY, walls(inside, &all_sides));
    let mut bodies = vec![Body { angular_velocity: [0.0, 0.0, 0.4], ..drum }];
    let mut random = Random::new(2);
    let counts = UVec3::new(per_side, per_side, if S::SPATIAL { per_side } else { 1 });
    for point in grid(counts, side / per_side as f32).take(count as usize) {
        bodies.push(dynamic(point + random.jitter(S::AXES * JITTER), collider(S::cuboid(Vec3::splat(BOX_SIZE)))));
    }

    let swept = Vec3::new(SQRT_2, SQRT_2, 1.0) * (side + WALL_THICKNESS) / 2.0;
    Blueprint { view: view_of::<S>(-swept, swept), ..blueprint(bodies, inside, 600, Measure::Overlap) }
}
