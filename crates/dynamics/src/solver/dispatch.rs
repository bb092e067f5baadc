//! Deals the solve groups out to workers.
//!
//! One worker takes a group through all its sub-steps, moves its bodies and reviews its islands, while they are in its cache.
//! Only a group that is too large to be one worker's share is shared, colour by colour.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use tumult_collide::Geometry;
use tumult_core::{Key, Scheduler};

use crate::body::finalize::BodyFinalizer;
use crate::body::records::SolverBodies;
use crate::island::data::Group;
use crate::island::review::{Reviewer, Reviews};
use crate::keys::GroupKey;
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_bodies::WorldBodies;
use crate::solver::group_sets::GroupSets;
use crate::solver::kernels::Kernels;
use crate::solver::pinch::PinchGuard;
use crate::solver::reports::SolverReports;
use crate::solver::soft_step::{Passes, SoftStep};

use crate::state::State;
use crate::step::context::StepContext;
use crate::vehicle::rig::Fleet;

/// The contacts in the mean colour, in 2D and in 3D, from which sharing a group pays. Workers meet after every colour, and
/// bodies pass between their caches.
const SHARED_COLOR: [usize; 2] = [1000, 200];

/// What one worker needs for a group.
struct WorkerMemory<S: Geometry, K: Kernels<S>> {
    solver: SoftStep<S, K>,
    pinch_guard: PinchGuard,
    reviewer: Reviewer,
}

pub(crate) struct GroupSolver<S: Geometry, K: Kernels<S>> {
    memories: Vec<Mutex<WorkerMemory<S, K>>>,
    groups: Vec<GroupSets<S>>,
    /// Stands in for the world's records while they are out of the state.
    records: SolverBodies<S>,
    fleet: Fleet<S>,
    pub(crate) reports: SolverReports<S>,
    pub(crate) finalizer: BodyFinalizer<S>,
    pub(crate) reviews: Reviews,
}

impl<S: Geometry, K: Kernels<S>> Default for GroupSolver<S, K> {
    fn default() -> Self {
        let (memories, groups, records, fleet, reports, finalizer, reviews) = Default::default();
        Self { memories, groups, records, fleet, reports, finalizer, reviews }
    }
}

impl<S: Geometry, K: Kernels<S>> GroupSolver<S, K> {
    pub(crate) fn solve(&mut self, StepContext { state, counters, scheduler }: &mut StepContext<S>) {
        self.open(scheduler);
        self.fleet.take(state);
        let mut groups = std::mem::take(&mut self.groups);
        for key in (0..state.groups.slot_count()).map(GroupKey::new) {
            if let Some(&Group { tier, island_count, .. }) = state.groups.get(key) {
                groups.push(GroupSets::take(state, SolverSet::Group(key), state.base_substeps() << tier));
                counters.islands += island_count as usize;
            }
        }
        // The costliest go first, so that the cheap ones fill the gaps at the end.
        groups.sort_unstable_by_key(|group| Reverse(group.cost()));
        let mut kinematic = GroupSets::take(state, SolverSet::Awake, state.base_substeps());
        std::mem::swap(&mut self.records, &mut state.solver_bodies);
        let Self { memories, records, fleet, reports, finalizer, reviews, .. } = self;
        let job = GroupJob { state, fleet, memories, reports, finalizer, reviews };

        let world = WorldBodies::new(records, &state.dynamic);
        let (mut rest, mut shared) = (groups.iter().map(GroupSets::cost).sum::<usize>(), 0);
        for group in &mut groups {
            let is_dense = group.work() >= group.color_count() * SHARED_COLOR[S::DIMENSIONS - 2];
            // Taken whole, it would keep one worker busy for a quarter longer than the others.
            if !is_dense || 4 * group.cost() * scheduler.worker_count() <= 5 * rest {
                break;
            }
            job.run(group, &world, scheduler);
            (rest, shared) = (rest - group.cost(), shared + 1);
        }
        scheduler.for_each(groups[shared..].iter_mut(), |group, worker| {
            job.run(group, &world, &mut Scheduler::within(worker))
        });
        // Last, because the groups have read where these started.
        if kinematic.bodies.len() > 0 {
            job.run(&mut kinematic, &WorldBodies::new(records, &state.kinematic), scheduler);
        }

        std::mem::swap(&mut self.records, &mut state.solver_bodies);
        (counters.groups, counters.substeps, counters.pairs) = (groups.len(), state.base_substeps(), state.pairs.len());
        let mut batches = [0; 4];
        for mut group in groups.drain(..).chain([kinematic]) {
            (counters.awake_bodies, counters.contacts) =
                (counters.awake_bodies + group.bodies.len(), counters.contacts + group.contacts.len());
            (counters.colors, counters.substeps) =
                (counters.colors.max(group.color_count()), counters.substeps.max(group.substeps));
            batches.iter_mut().zip(group.batch_counts()).for_each(|(most, count)| *most = count.max(*most));
            group.exchange(state);
        }
        self.groups = groups;
        self.fleet.give_back(state);
        for memory in &mut self.memories {
            memory.get_mut().unwrap_or_else(PoisonError::into_inner).solver.trim_to(batches);
        }
    }

    fn open(&mut self, scheduler: &Scheduler) {
        while self.memories.len() < scheduler.worker_count() {
            self.memories.push(Mutex::new(WorkerMemory {
                solver: SoftStep::default(),
                pinch_guard: PinchGuard::default(),
                reviewer: Reviewer::default(),
            }));
        }
        self.reports.open(scheduler);
        self.finalizer.open(scheduler);
        self.reviews.open(scheduler);
    }
}

/// What every group of a step is given. The state is without its body records and its groups' sets.
struct GroupJob<'a, S: Geometry, K: Kernels<S>> {
    state: &'a State<S>,
    fleet: &'a Fleet<S>,
    memories: &'a [Mutex<WorkerMemory<S, K>>],
    reports: &'a SolverReports<S>,
    finalizer: &'a BodyFinalizer<S>,
    reviews: &'a Reviews,
}

impl<S: Geometry, K: Kernels<S>> GroupJob<'_, S, K> {
    fn run(&self, group: &mut GroupSets<S>, world: &WorldBodies<S>, scheduler: &mut Scheduler) {
        let (state, worker) = (self.state, scheduler.worker());
        let WorkerMemory { solver, pinch_guard, reviewer } =
            &mut *self.memories[worker.0].lock().unwrap_or_else(PoisonError::into_inner);
        let step = state.sub_step(group.substeps);
        solver.solve(
            group,
            world,
            &mut Passes {
                state,
                step,
                level: state.settings.simd,
                reports: self.reports,
                fleet: self.fleet,
                scheduler,
            },
        );
        pinch_guard.slow_pinched(state, (group, &solver.contacts), world, &mut solver.bodies.records);
        self.finalizer.finalize(state, group, solver, scheduler);
        solver.bodies.copy_out(&mut group.bodies, world, scheduler);
        reviewer.review(state, group, solver, self.reviews, worker);
    }
}
