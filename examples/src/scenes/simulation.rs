//! A running scene, whatever its dimension.

use glam::Vec3;
use tumult::Result;
use tumult::dynamics::{Counters, DrawOptions};

use crate::blueprint;
use crate::render::Drawing;

/// A scene that has been built.
pub trait Simulation {
    /// The number of steps that shows what the scene is about.
    fn usual_steps(&self) -> usize;
    /// Advances by [`TIME_STEP`](crate::blueprint::TIME_STEP), and runs the scene's script.
    fn step(&mut self) -> Result<()>;
    /// The scene as it is now.
    fn draw(&self, options: DrawOptions) -> Drawing;
    /// The work of the last step.
    fn counters(&self) -> Counters;
    /// Every body, in an order that is the same on every run.
    fn bodies(&self) -> Vec<BodyState>;
    /// The positions of each particle solver, in the order in which they were added. In 2D, Z is zero.
    fn particles(&self) -> Vec<Vec<Vec3>>;
    /// A hash of the simulated state.
    fn state_hash(&self) -> u64;
    /// Cross-checks the engine's structures.
    fn validate(&self) -> Result<()>;
}

/// A body of either dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    /// Where it is.
    pub pose: blueprint::Pose,
    /// Whether it is scenery.
    pub fixed: bool,
    /// Whether it is being simulated.
    pub awake: bool,
}
