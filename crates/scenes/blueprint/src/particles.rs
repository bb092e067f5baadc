//! The cloth and fluid scenes as plain data, in metres with +Y up.

use serde::{Deserialize, Serialize};

use crate::capes::Capes;

/// Downward, in m/s².
pub const PARTICLE_GRAVITY: f32 = 9.81;

/// A scene of particles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParticleScene {
    /// Cloth.
    Drape(Drape),
    /// Skinned cloth.
    Capes(Capes),
    /// Water.
    DamBreak(DamBreak),
}

/// A level, square sheet falls over a ball that lies on a floor, all centred on the Y axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drape {
    /// The particles along each side.
    pub side: u32,
    /// Whether the sheet collides with itself.
    pub self_collision: bool,
    /// How many steps a run takes.
    pub steps: usize,
}

impl Drape {
    /// The length of a side.
    pub const WIDTH: f32 = 2.0;
    /// The whole sheet's, in kg.
    pub const MASS: f32 = 20.0;
    /// Where the sheet starts.
    pub const HEIGHT: f32 = 1.2;
    /// The ball's radius.
    pub const BALL: f32 = 0.5;
    /// The full size of the floor, whose top is at zero.
    pub const FLOOR: [f32; 3] = [20.0, 1.0, 20.0];
    /// Of the sheet, the ball and the floor.
    pub const FRICTION: f32 = 1.0;

    /// The distance between neighbours.
    pub fn spacing(&self) -> f32 {
        Self::WIDTH / (self.side - 1) as f32
    }

    /// A particle's radius.
    pub fn radius(&self) -> f32 {
        0.3 * self.spacing()
    }

    /// Where the particles start. Columns run along X, and rows along Z.
    pub fn positions(&self) -> Vec<[f32; 3]> {
        let along = |index: u32| index as f32 * self.spacing() - Self::WIDTH / 2.0;
        (0..self.side.pow(2)).map(|index| [along(index % self.side), Self::HEIGHT, along(index / self.side)]).collect()
    }

    /// Two triangles to a cell, facing up. With alternating diagonals, Jolt would take the sides for soft shear links.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let halves = |(row, column): (u32, u32)| {
            let first = row * self.side + column;
            let [a, b, c, d] = [first, first + self.side, first + self.side + 1, first + 1];
            [[a, b, c], [a, c, d]]
        };
        (0..self.side - 1)
            .flat_map(|row| (0..self.side - 1).map(move |column| (row, column)))
            .flat_map(halves)
            .collect()
    }
}

/// A square or cube of water is released in one corner of a closed tank, three times as long and twice as high.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamBreak {
    /// 2 or 3.
    pub dimensions: usize,
    /// The length of a side of the water.
    pub width: f32,
    /// The particles along that side.
    pub side: u32,
    /// How many steps a run takes.
    pub steps: usize,
    /// The sub-steps a second, for an engine that does not choose its own.
    pub fixed_rate: u32,
}

impl DamBreak {
    /// The distance between neighbours. Each particle stands for a square or cube of water of this side.
    pub fn spacing(&self) -> f32 {
        self.width / self.side as f32
    }

    /// The corner of the tank that is opposite the origin.
    pub fn tank(&self) -> [f32; 3] {
        [3.0 * self.width, 2.0 * self.width, if self.dimensions == 2 { 0.0 } else { self.width }]
    }

    /// Where the particles start.
    pub fn positions(&self) -> Vec<[f32; 3]> {
        let along = |index: u32, axis: usize| {
            let cell = index / self.side.pow(axis as u32) % self.side;
            if axis < self.dimensions { (cell as f32 + 0.5) * self.spacing() } else { 0.0 }
        };
        (0..self.side.pow(self.dimensions as u32)).map(|index| [0, 1, 2].map(|axis| along(index, axis))).collect()
    }
}
