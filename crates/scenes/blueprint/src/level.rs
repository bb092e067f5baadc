//! A level in play, as plain data, in metres with +Y up: cars and people who go in circles among props on a mesh, with sleep on.

use serde::{Deserialize, Serialize};

/// How much of everything the level has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The cells along each side of the ground. Each is a metre wide, and two triangles.
    pub cells: u32,
    /// How many cars.
    pub vehicles: u32,
    /// How many people.
    pub characters: u32,
    /// How many boxes, balls and capsules.
    pub props: u32,
    /// How many steps a run takes.
    pub steps: usize,
}

impl Level {
    /// The size that the benchmark has.
    pub const FULL: Self = Self { cells: 224, vehicles: 20, characters: 100, props: 2000, steps: 600 };
    /// The width of each prop, which is a box, a ball or a capsule in turn, and its mass in kg.
    pub const PROP: [f32; 2] = [0.7, 20.0];
    /// A car's full width, height and length.
    pub const CHASSIS: [f32; 3] = [1.8, 0.6, 4.0];
    /// A car's mass, in kg.
    pub const CAR_MASS: f32 = 1500.0;

    /// The ground's height.
    pub fn height(x: f32, z: f32) -> f32 {
        0.25 * (0.21 * x).sin() * (0.17 * z).cos() + 0.03 * (1.3 * x + 0.9 * z).sin()
    }

    /// The ground's vertices, row by row.
    pub fn vertices(&self) -> Vec<[f32; 3]> {
        let along = |index: u32| index as f32 - 0.5 * self.cells as f32;
        let places = (0..(self.cells + 1).pow(2))
            .map(|index| (along(index % (self.cells + 1)), along(index / (self.cells + 1))));
        places.map(|(x, z)| [x, Self::height(x, z), z]).collect()
    }

    /// Its triangles, facing up.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let (side, corners) = (self.cells + 1, (0..self.cells.pow(2)).map(|cell| cell + cell / self.cells));
        corners.flat_map(|at| [[at, at + side, at + side + 1], [at, at + side + 1, at + 1]]).collect()
    }

    /// Places over the ground for the cars, then the people, and then the props, none near another.
    pub fn places(&self) -> [Vec<[f32; 3]>; 3] {
        let counts = [self.vehicles, self.characters, self.props];
        let total: u32 = counts.iter().sum();
        let side = f64::from(total).sqrt().ceil() as u32;
        // A stride that shares no factor with the grid's size mixes the kinds.
        let stride = (side * side * 5 / 13..)
            .find(|stride| (2..=side).all(|factor| !side.is_multiple_of(factor) || stride % factor != 0))
            .unwrap_or(1);
        let along = |index: u32| ((index as f32 + 0.5) / side as f32 - 0.5) * 0.7 * self.cells as f32;
        let mut places =
            (0..total).map(|index| index * stride % (side * side)).map(|at| (along(at % side), along(at / side)));
        counts
            .map(|count| places.by_ref().take(count as usize).map(|(x, z)| [x, Self::height(x, z) + 1.0, z]).collect())
    }

    /// The throttle and the steering of a car that has this speed.
    pub fn controls(car: usize, speed: f32) -> [f32; 2] {
        [(0.5 * (10.0 - speed)).clamp(0.0, 1.0), if car.is_multiple_of(2) { 0.35 } else { -0.35 }]
    }

    /// A person's velocity in a step.
    pub fn walk(person: usize, step: usize) -> [f32; 3] {
        let (sine, cosine) = (person as f32 + 0.005 * step as f32).sin_cos();
        [2.5 * cosine, 0.0, 2.5 * sine]
    }
}
