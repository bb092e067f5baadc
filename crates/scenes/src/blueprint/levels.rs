//! Concave props, and ground made of voxels.

use std::f32::consts::TAU;

use glam::{Quat, UVec3, Vec3};
use tumult::collide::ShapeDesc;
use tumult::d3;
use tumult_blueprint::{Blueprint, BodyKind, Measure, Shape3};

use super::parts::{Shape, blueprint, body, bounds, collider, grid, side_for, walls};
use super::piles::pile;
use super::random::Random;
use crate::meshes;

/// Rings, mugs, frames and dumbbells in a bin. Every engine gets the hulls of Tumult's decomposition.
pub(super) fn concave_pile(count: u32) -> Blueprint<Shape3> {
    let decomposed = meshes::props().map(|(vertices, triangles)| {
        let points = |(_, hull): (d3::Pose, d3::Shape)| match hull.desc() {
            Ok(ShapeDesc::ConvexHull(points)) => Some(points.iter().map(Vec3::to_array).collect()),
            _ => None,
        };
        Shape3::Compound {
            hulls: d3::Shape::convex_decomposition(vertices, triangles)
                .pieces()
                .into_iter()
                .filter_map(points)
                .collect(),
        }
    });
    pile(count, |position, random| {
        let shape = decomposed[(random.between(0.0, 4.0) as usize).min(3)].clone();
        body(BodyKind::Dynamic, position, random.rotation(true), vec![collider(shape)])
    })
}

/// Two layers of balls, boxes and capsules fall on fenced hills of half-metre voxels.
pub(super) fn voxel_terrain(count: u32) -> Blueprint<Shape3> {
    const CELL: f32 = 0.5;
    const SPACING: f32 = 1.6;
    const TOP: f32 = 8.0 * CELL;
    let across = side_for(count.div_ceil(2), 2);
    let reach = (across as f32 * SPACING / CELL / 2.0).ceil() as i32 + 1;
    let wave = |cell: i32| libm::cosf(cell as f32 * TAU / 24.0);
    let column = |(x, z): (i32, i32)| (0..(5.0 + 3.0 * wave(x) * wave(z)).round() as i32).map(move |y| [x, y, z]);
    let cells = (-reach..reach).flat_map(|z| (-reach..reach).map(move |x| (x, z))).flat_map(column).collect();
    let half = Vec3::new(1.0, 0.0, 1.0) * reach as f32 * CELL;
    let fenced = bounds(-half, half.with_y(TOP + 8.0));
    let mut colliders = vec![collider(Shape3::Voxels { size: CELL, cells })];
    colliders.extend(walls(fenced, &[Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z]));
    let mut bodies = vec![body(BodyKind::Static, Vec3::ZERO, Quat::IDENTITY, colliders)];

    let mut random = Random::new(8);
    for (index, point) in grid(UVec3::new(across, 2, across), SPACING).take(count as usize).enumerate() {
        let shape = match index % 3 {
            0 => Shape3::ball(0.5),
            1 => Shape3::cuboid(Vec3::splat(0.8)),
            _ => Shape3::capsule(0.5, 0.3),
        };
        let position = point + Vec3::Y * (TOP + SPACING) + random.jitter(Vec3::splat(0.05));
        bodies.push(body(BodyKind::Dynamic, position, random.rotation(true), vec![collider(shape)]));
    }
    blueprint(bodies, fenced, 300, Measure::Overlap)
}
