//! The one loop that times every engine. `xtask/peers` compiles this file too.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::blueprint::{Blueprint, Pose};

/// Why a run could not finish.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A world of one dimension in some physics engine. Every call is made inside a rayon pool of the chosen size.
pub trait Engine: Sized {
    /// The blueprint's 2D or 3D shape.
    type Shape: Sync;

    /// Builds the scene with sleep off, to be stepped on `threads` threads.
    fn build(blueprint: &Blueprint<Self::Shape>, threads: usize) -> Result<Self, Failure>;

    /// Advances by [`TIME_STEP`](crate::blueprint::TIME_STEP). Only this is timed.
    fn step(&mut self) -> Result<(), Failure>;

    /// The pose of every body, in the blueprint's order.
    fn poses(&self) -> Result<Vec<Pose>, Failure>;
}

/// What one run of one scene did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    /// How long each step took, in milliseconds.
    pub step_ms: Vec<f64>,
    /// The poses after every step if the scene's measure spans the run, and otherwise after the last.
    pub frames: Vec<Vec<Pose>>,
}

/// Builds the scene in `E` and runs it to its end.
pub fn record<E: Engine>(blueprint: &Blueprint<E::Shape>, threads: usize) -> Result<Recording, Failure> {
    // One thread needs a pool too, or an engine that uses rayon would spread over the global one.
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        let mut engine = E::build(blueprint, threads)?;
        let mut recording = Recording { step_ms: Vec::with_capacity(blueprint.steps), frames: Vec::new() };
        for step in 1..=blueprint.steps {
            let start = Instant::now();
            engine.step()?;
            recording.step_ms.push(start.elapsed().as_secs_f64() * 1000.0);
            if blueprint.measure.spans_the_run() || step == blueprint.steps {
                recording.frames.push(engine.poses()?);
            }
        }
        Ok(recording)
    })
}
