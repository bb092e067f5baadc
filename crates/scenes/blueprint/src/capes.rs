//! The scene of skinned capes, in metres with +Y up.

use serde::{Deserialize, Serialize};

use crate::TIME_STEP;

/// Figures run in circles, each in a cape that is skinned to its hips and its swaying chest. Nothing collides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capes {
    /// How many figures.
    pub count: usize,
    /// How many steps a run takes.
    pub steps: usize,
}

/// One particle of a cape, in the coordinates of a figure that faces +Z.
#[derive(Clone, Copy, Debug)]
pub struct CapeParticle {
    /// Where it is bound.
    pub position: [f32; 3],
    /// How much it follows the chest, and not the hips.
    pub chest_weight: f32,
    /// How far it may be from its target. The top row has zero.
    pub max_distance: f32,
}

impl Capes {
    /// The columns and the rows of a cape.
    pub const SIZE: [u32; 2] = [20, 30];
    /// The distance between neighbours.
    pub const SPACING: f32 = 0.04;
    /// A particle's, in kg.
    pub const MASS: f32 = 0.002;
    /// How far behind each target its backstop begins, and the radius of that.
    pub const BACKSTOP: [f32; 2] = [0.01, 0.5];
    /// The sub-steps in a step, which is Jolt's default.
    pub const SUBSTEPS: u32 = 5;

    /// A cape's particles. Columns run along X, and rows down.
    pub fn particles() -> impl Iterator<Item = CapeParticle> + Clone {
        let [cols, rows] = Self::SIZE;
        (0..cols * rows).map(move |index| {
            let [x, depth] = [index % cols, index / cols].map(|place| place as f32 * Self::SPACING);
            CapeParticle {
                position: [x - 0.38, 1.5 - depth, -0.2],
                chest_weight: 1.0 - 0.8 * depth,
                max_distance: 0.6 * depth,
            }
        })
    }

    /// Two triangles to a cell, facing away from the figure.
    pub fn triangles() -> Vec<[u32; 3]> {
        let [cols, rows] = Self::SIZE;
        let firsts = (0..cols * (rows - 1)).filter(|first| first % cols + 1 < cols);
        firsts
            .flat_map(|first| [[first, first + cols + 1, first + cols], [first, first + 1, first + cols + 1]])
            .collect()
    }

    /// Where a figure is after so many steps, and the angles about Y of its hips and of its chest on those.
    pub fn figure(index: usize, step: usize) -> ([f32; 3], [f32; 2]) {
        // It sets off smoothly, and soon runs at 3 to 5 m/s.
        let time = step as f32 * TIME_STEP;
        let distance = (3.0 + 0.04 * index as f32) * time * time / (time + 0.5);
        let (heading, [x, z]) = (distance / 3.0, [index % 8, index / 8].map(|place| 10.0 * place as f32));
        let position = [x + 3.0 - 3.0 * heading.cos(), 0.05 * (2.0 * distance).sin().powi(2), z + 3.0 * heading.sin()];
        (position, [heading, 0.3 * (2.0 * distance).sin()])
    }
}
