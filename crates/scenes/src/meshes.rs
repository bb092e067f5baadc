//! Closed meshes of concave things.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

/// Vertices and triangles.
pub(crate) type Mesh = (Vec<Vec3>, Vec<[u32; 3]>);

/// A ring, a mug, a square frame and a dumbbell. Each fits in a ball 1 m across.
pub(crate) fn props() -> [Mesh; 4] {
    let tube = (0..8u8)
        .map(|side| libm::sincosf(TAU * f32::from(side) / 8.0))
        .map(|(sin, cos)| (0.37 + 0.12 * cos, 0.12 * sin));
    let mug = [(0.0, -0.33), (0.36, -0.33), (0.36, 0.33), (0.29, 0.33), (0.29, -0.25), (0.0, -0.25)];
    let frame = [(0.32, -0.08), (0.49, -0.08), (0.49, 0.08), (0.32, 0.08)];
    let dumbbell = [
        (0.0, -0.42),
        (0.25, -0.42),
        (0.25, -0.22),
        (0.07, -0.22),
        (0.07, 0.22),
        (0.25, 0.22),
        (0.25, 0.42),
        (0.0, 0.42),
    ];
    [lathe(&tube.collect::<Vec<_>>(), 16), lathe(&mug, 10), lathe(&frame, 4), lathe(&dumbbell, 8)]
}

/// What a closed `profile` of radii and heights sweeps out round the Y axis, with so many `sides`.
fn lathe(profile: &[(f32, f32)], sides: u32) -> Mesh {
    let (length, mut vertices, mut triangles) = (profile.len() as u32, Vec::new(), Vec::new());
    for side in 0..sides {
        let (sin, cos) = libm::sincosf(TAU * side as f32 / sides as f32);
        vertices.extend(profile.iter().map(|&(radius, y)| vec3(radius * cos, y, radius * sin)));
        for point in 0..length {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(round, along)| (side + round) % sides * length + (point + along) % length);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    (vertices, triangles)
}
