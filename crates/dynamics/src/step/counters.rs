//! How much work a step did.

use std::time::Duration;

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the pairs of colliders that are near each other.
    BroadPhase,
    /// Finding contact points, and reporting contacts.
    NarrowPhase,
    /// Splitting islands, packing them into solve groups, and falling asleep.
    Islands,
    /// Solving each group, and moving its bodies.
    Solver,
    /// Updating the broad phase's boxes.
    Bodies,
    /// Continuous collision detection (CCD) for fast bodies.
    #[doc(alias = "CCD")]
    Continuous,
    /// Moving characters.
    Characters,
    /// Casting vehicles' wheels.
    Vehicles,
    /// Finding what is in sensors, and the forces of water and wind.
    Sensors,
}

impl Stage {
    /// Every stage.
    pub const ALL: &[Self] = &[
        Self::BroadPhase,
        Self::NarrowPhase,
        Self::Islands,
        Self::Solver,
        Self::Bodies,
        Self::Continuous,
        Self::Characters,
        Self::Vehicles,
        Self::Sensors,
    ];
}

/// The work of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Colliders that looked for new neighbours.
    pub moved_boxes: usize,
    /// Pairs of colliders that are near each other, asleep or not.
    pub pairs: usize,
    /// Pairs of convex pieces whose contact points were worked out afresh.
    pub collided: usize,
    /// Contacts that were solved.
    pub contacts: usize,
    /// The most colours in a solve group. Those are sets of constraints that are solved one after another.
    pub colors: usize,
    /// The most sub-steps that an island took.
    pub substeps: u32,
    /// Whether the [ceiling](crate::WorldDef::substep_budget) kept an island from the sub-steps that it needed.
    pub over_budget: bool,
    /// Islands that were awake.
    pub islands: usize,
    /// Solve groups: sets of whole islands, each of which one thread can take.
    pub groups: usize,
    /// Bodies that were moved.
    pub awake_bodies: usize,
    /// Bodies that were fast enough to need CCD.
    pub swept: usize,
    /// Threads that were offered work.
    pub threads: usize,
    pub(crate) times: [Duration; Stage::ALL.len()],
}

impl Counters {
    /// How long a stage took. It is zero unless the world was made [`timed`](crate::WorldDef::timed).
    pub fn time(&self, stage: Stage) -> Duration {
        self.times[stage as usize]
    }
}
