//! What the solver finds, for later stages.

use tumult_collide::broad_phase::ColliderKey;
use tumult_core::{PerWorker, Scheduler};
use tumult_math::Space;

use crate::keys::{BodyKey, ContactKey, JointKey};

/// Two colliders that met in the direct solver.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<S: Space> {
    pub(crate) colliders: [ColliderKey; 2],
    /// Whether they met and parted between two narrow phases, so that neither reports it.
    pub(crate) is_passing: bool,
    pub(crate) point: S::Vector,
    pub(crate) normal: S::Vector,
    pub(crate) speed: f32,
    pub(crate) impulse: f32,
}

#[derive(Default)]
pub(crate) struct SolverReports<S: Space> {
    /// The iterated contacts that hit.
    pub(crate) hits: PerWorker<ContactKey>,
    pub(crate) meetings: PerWorker<Meeting<S>>,
    /// The fast bodies that the direct solver has kept out of all that is immovable.
    pub(crate) guarded: PerWorker<BodyKey>,
    /// Those that a motor has taken much further than the narrow phase foresaw.
    pub(crate) flung: PerWorker<BodyKey>,
    /// Those that bounced off their foreseen course, with their paths since.
    pub(crate) ricochets: PerWorker<(BodyKey, Leg<S>)>,
    pub(crate) broken_joints: PerWorker<JointKey>,
    /// Those that a blow has opened.
    pub(crate) opened_joints: PerWorker<JointKey>,
    /// Those whose springs must be tuned to a new pose.
    pub(crate) detuned_joints: PerWorker<JointKey>,
}

impl<S: Space> SolverReports<S> {
    pub(crate) fn open(&mut self, scheduler: &Scheduler) {
        _ = (self.hits.open(scheduler), self.meetings.open(scheduler), self.guarded.open(scheduler));
        _ = (
            self.flung.open(scheduler),
            self.ricochets.open(scheduler),
            self.broken_joints.open(scheduler),
            self.opened_joints.open(scheduler),
            self.detuned_joints.open(scheduler),
        );
    }
}

/// The last straight part of a ricochet's path.
#[derive(Clone, Copy)]
pub(crate) struct Leg<S: Space> {
    /// How much of the step it took.
    pub(crate) share: f32,
    /// The mean velocity on it. Traced back at its last one, a body could start inside what it left.
    pub(crate) velocity: S::Vector,
}
