//! Takes one solve group through all its sub-steps, by Erin Catto's Soft Step ("Solver2D", 2024), a kind of TGS.
//!
//! After *prepare* and *warm start*, each sub-step integrates velocities, *solves* with a soft bias against the position
//! error, integrates positions, and *relaxes*: it solves again with no bias, which takes back the energy that the bias
//! added. Restitution comes last.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_core::{CapacityExt, Key, PerWorker, Scheduler};
use tumult_math::SimdLevel;
use tumult_math::simd::{Kernel, LANES, Simd, dispatch, lanes_in};

use crate::body::data::BodyState;
use crate::body::records::SolverBodies;
use crate::keys::BodyKey;
use crate::mechanism::dimension::{ByDimension, in_dimension};
use crate::mechanism::group::{Assemblies, MechanismPass};
use crate::mechanism::surroundings::Scenery;
use crate::solver::body_access::{ABREAST, Block, Order, Slot};
use crate::solver::colored_set::ColoredSet;
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_bodies::{GroupBodies, WorldBodies};
use crate::solver::group_sets::GroupSets;
use crate::solver::kernels::{BodyKernel, ConstraintKernel, Kernels, VelocityPair};
use crate::solver::reports::SolverReports;
use crate::solver::slender::Steadier;
use crate::solver::softness::SubStep;
use crate::state::State;
use crate::vehicle::rig::{Fleet, Rigs, VehiclePass};

/// Batches in a block of work: a few microseconds' worth.
const GRAIN: usize = 12;

/// One worker's memory for the group in hand. It stays in the cache from group to group.
pub(crate) struct SoftStep<S: Geometry, K: Kernels<S>> {
    pub(crate) bodies: GroupBodies<S>,
    pub(crate) body_slots: Vec<Slot<<K::Bodies as BodyKernel<S>>::Rows>>,
    pub(crate) contacts: Vec<Slot<<K::Contacts as ConstraintKernel<S>>::Rows>>,
    pub(crate) direct_joints: Vec<Slot<()>>,
    steadier: Steadier,
    pub(crate) rigs: Rigs<S>,
    assemblies: ByDimension<Assemblies<S, 3>, Assemblies<S, 6>>,
    pub(crate) point_joints: Vec<Slot<<K::PointJoints as ConstraintKernel<S>>::Rows>>,
    pub(crate) generic_joints: Vec<Slot<<K::GenericJoints as ConstraintKernel<S>>::Rows>>,
}

impl<S: Geometry, K: Kernels<S>> Default for SoftStep<S, K> {
    fn default() -> Self {
        let (bodies, body_slots, contacts, direct_joints, steadier, rigs, assemblies, point_joints, generic_joints) =
            Default::default();
        Self { bodies, body_slots, contacts, direct_joints, steadier, rigs, assemblies, point_joints, generic_joints }
    }
}

/// What holds for all passes of a group.
pub(crate) struct Passes<'a, 'scheduler, S: Geometry> {
    pub(crate) state: &'a State<S>,
    pub(crate) step: SubStep<S>,
    pub(crate) level: SimdLevel,
    pub(crate) reports: &'a SolverReports<S>,
    pub(crate) fleet: &'a Fleet<S>,
    pub(crate) scheduler: &'a mut Scheduler<'scheduler>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BodyPass {
    Begin,
    IntegrateVelocities,
    IntegratePositions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ConstraintPass {
    Prepare,
    WarmStart,
    Carry,
    Solve,
    Relax { save: bool },
    Finish,
}

impl<S: Geometry, K: Kernels<S>> SoftStep<S, K> {
    /// Copies a group's bodies in, and solves it. The results are in [`bodies`](Self::bodies).
    pub(crate) fn solve(&mut self, group: &mut GroupSets<S>, world: &WorldBodies<S>, passes: &mut Passes<S>) {
        let (own, scheduler) = (group.set, &mut *passes.scheduler);
        self.bodies.copy_in(&group.bodies, world, scheduler);
        self.bodies.link((&mut group.bodies, own), &mut self.body_slots, world, scheduler);
        self.bodies.link((&mut group.contacts, own), &mut self.contacts, world, scheduler);
        self.bodies.link((&mut group.direct_joints, own), &mut self.direct_joints, world, scheduler);
        self.bodies.link((&mut group.point_joints, own), &mut self.point_joints, world, scheduler);
        self.bodies.link((&mut group.generic_joints, own), &mut self.generic_joints, world, scheduler);

        self.rigs.link(passes.state, (passes.fleet, own), &mut self.bodies, world, passes.step.h);

        let scenery = Scenery { state: passes.state, world };
        let slots = (&self.direct_joints[..], &mut self.contacts[..]);
        let iterated = (&self.point_joints[..], &self.generic_joints[..]);
        in_dimension!(
            S,
            self.assemblies,
            gather(passes.state, group, (slots.0, slots.1), iterated, &self.rigs, &self.bodies.records)
        );
        in_dimension!(S, self.assemblies, begin((&scenery, &passes.step), group, slots.1, &self.bodies.records));
        self.steadier.steady(group, &self.contacts, &mut self.bodies.records, &passes.step);
        self.constraints(ConstraintPass::Prepare, group, passes);
        self.bodies(BodyPass::Begin, group, passes);
        self.mechanisms(MechanismPass::Watch, &scenery, passes);
        self.constraints(ConstraintPass::WarmStart, group, passes);
        self.mechanisms(MechanismPass::Predict { is_first: true }, &scenery, passes);
        for index in 1..=group.substeps {
            if index > 1 {
                self.bodies(BodyPass::IntegrateVelocities, group, passes);
                self.mechanisms(MechanismPass::Predict { is_first: false }, &scenery, passes);
                self.constraints(ConstraintPass::Carry, group, passes);
            }
            self.constraints(ConstraintPass::Solve, group, passes);
            self.bodies(BodyPass::IntegratePositions, group, passes);
            self.mechanisms(MechanismPass::Advance, &scenery, passes);
            self.bodies.drive(index as f32 * passes.step.h);
            self.constraints(ConstraintPass::Relax { save: index == group.substeps }, group, passes);
            self.mechanisms(MechanismPass::Absorb, &scenery, passes);
        }
        self.constraints(ConstraintPass::Finish, group, passes);
        let reports = (passes.reports, passes.scheduler.worker());
        in_dimension!(S, self.assemblies, finish(&scenery, group, &mut self.bodies.records, reports));
    }

    fn mechanisms(&mut self, pass: MechanismPass, scenery: &Scenery<S>, passes: &Passes<S>) {
        in_dimension!(S, self.assemblies, run(pass, scenery, &mut self.bodies.records, passes.step.h.into()));
    }

    /// Gives back memory that no group of this step needed: the most batches of bodies, contacts, point and generic joints.
    pub(crate) fn trim_to(&mut self, batches: [usize; 4]) {
        fn trim<T>(list: &mut Vec<T>, needed: usize) {
            list.truncate(needed);
            list.trim_to(needed);
        }
        trim(&mut self.bodies.records.motions.all, 1 + 2 * LANES * batches[0]);
        trim(&mut self.bodies.records.frames.all, 1 + 2 * LANES * batches[0]);
        trim(&mut self.body_slots, batches[0]);
        trim(&mut self.contacts, batches[1]);
        trim(&mut self.point_joints, batches[2]);
        trim(&mut self.generic_joints, batches[3]);
    }

    fn bodies(&mut self, pass: BodyPass, group: &mut GroupSets<S>, passes: &mut Passes<S>) {
        let (level, step, accelerates) = (passes.level, &passes.step, group.set != SolverSet::Awake);
        let (order, records) = ((Order::ByColor, 2 * GRAIN), &mut self.bodies.records);
        group.bodies.run(order, &mut self.body_slots, records, passes.scheduler, |block, _| {
            dispatch(level, BodyJob::<S, K::Bodies> { block, pass, accelerates, step });
        });
    }

    /// Joints and wheels go first, so that contacts have the last word.
    fn constraints(&mut self, pass: ConstraintPass, group: &mut GroupSets<S>, passes: &mut Passes<S>) {
        let (records, SolverReports { hits, broken_joints, .. }) = (&mut self.bodies.records, passes.reports);
        if pass != ConstraintPass::Finish {
            passes.run::<K::PointJoints, _>(
                pass,
                &mut group.point_joints,
                &mut self.point_joints,
                records,
                broken_joints,
            );
        }
        passes.run::<K::GenericJoints, _>(
            pass,
            &mut group.generic_joints,
            &mut self.generic_joints,
            records,
            broken_joints,
        );
        let for_vehicles = match pass {
            ConstraintPass::Prepare => None,
            ConstraintPass::WarmStart | ConstraintPass::Carry => {
                Some(VehiclePass::Begin { is_first: pass == ConstraintPass::WarmStart })
            }
            ConstraintPass::Solve => Some(VehiclePass::Solve),
            ConstraintPass::Relax { .. } => Some(VehiclePass::Relax),
            ConstraintPass::Finish => Some(VehiclePass::Finish),
        };
        if let Some(pass) = for_vehicles {
            self.rigs.run(pass, passes.fleet, records, &passes.step);
        }
        if pass != ConstraintPass::Carry {
            passes.run::<K::Contacts, _>(pass, &mut group.contacts, &mut self.contacts, records, hits);
        }
    }
}

impl<S: Geometry> Passes<'_, '_, S> {
    fn run<C: ConstraintKernel<S>, O: Key + Default>(
        &mut self,
        pass: ConstraintPass,
        set: &mut ColoredSet<C::State, O>,
        slots: &mut [Slot<C::Rows>],
        records: &mut SolverBodies<S>,
        reports: &PerWorker<O>,
    ) {
        let order = match pass {
            _ if set.len() == 0 => return,
            ConstraintPass::Prepare => (Order::Any, GRAIN),
            ConstraintPass::Finish => (Order::ByColor, 8 * GRAIN),
            _ => (Order::ByColor, GRAIN),
        };
        let (level, step) = (self.level, &self.step);
        set.run(order, slots, records, self.scheduler, |block, worker| {
            let mut reports = (pass == ConstraintPass::Finish).then(|| reports.local(worker));
            let reports = reports.as_deref_mut();
            dispatch(level, ConstraintJob::<S, C, O> { block, pass, step, reports, kernel: PhantomData });
        });
    }
}

struct BodyJob<'a, S: Geometry, B: BodyKernel<S>> {
    block: Block<'a, S, BodyState<S>, BodyKey, B::Rows>,
    pass: BodyPass,
    accelerates: bool,
    step: &'a SubStep<S>,
}

impl<S: Geometry, B: BodyKernel<S>> Kernel for BodyJob<'_, S, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(mut self, simd: L) {
        while let Some((mut batch, _)) = self.block.next_batch() {
            if self.pass == BodyPass::Begin {
                B::begin(simd, &mut batch, self.step);
            }
            if self.pass == BodyPass::IntegratePositions {
                B::integrate_positions(simd, &mut batch, self.step);
            } else if self.accelerates {
                B::integrate_velocities(simd, &mut batch, self.step);
            }
        }
    }
}

struct ConstraintJob<'a, S: Geometry, C: ConstraintKernel<S>, O> {
    block: Block<'a, S, C::State, O, C::Rows>,
    pass: ConstraintPass,
    step: &'a SubStep<S>,
    reports: Option<&'a mut Vec<O>>,
    kernel: PhantomData<C>,
}

impl<S: Geometry, C: ConstraintKernel<S>, O: Key> Kernel for ConstraintJob<'_, S, C, O> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { mut block, pass, step, mut reports, .. } = self;
        // Takes the batches through a pass a few at a time. Its first stage has the velocities as they are gathered.
        macro_rules! in_stages {
            (|$batch:ident, $velocities:ident| $first:expr $(, $stage:expr)*) => {
                while let Some(batches) = block.next_run() {
                    let mut run = ArrayVec::<_, ABREAST>::new();
                    for mut batch in batches {
                        let mut velocities = C::Velocities::gather(simd, &batch.bodies);
                        let ($batch, $velocities) = (&mut batch, &mut velocities);
                        $first;
                        run.push((batch, velocities));
                    }
                    $(for ($batch, $velocities) in &mut run {
                        $stage;
                    })*
                    for (batch, velocities) in &mut run {
                        velocities.scatter(&mut batch.bodies);
                    }
                }
            };
        }
        match pass {
            ConstraintPass::Prepare => {
                while let Some((mut batch, _)) = block.next_batch() {
                    C::prepare(simd, &mut batch, step);
                    block.prefetch();
                }
            }
            ConstraintPass::WarmStart => in_stages!(|batch, velocities| C::warm_start(simd, batch, velocities)),
            ConstraintPass::Carry => in_stages!(|batch, velocities| C::carry(simd, batch, velocities)),
            ConstraintPass::Solve => {
                in_stages!(|batch, velocities| _ = (batch, velocities), C::solve(simd, batch, velocities, step))
            }
            ConstraintPass::Relax { save } => in_stages!(
                |batch, velocities| C::measure(simd, batch, velocities),
                C::relax(simd, batch, velocities, step),
                {
                    C::solve_friction(simd, batch, velocities);
                    if save {
                        C::save(simd, batch, step);
                    }
                }
            ),
            ConstraintPass::Finish => {
                while let Some((mut batch, head)) = block.next_batch() {
                    let notable = C::finish_step(simd, &mut batch, step) & head.filled;
                    if let Some(reports) = &mut reports {
                        reports.extend(lanes_in(notable).map(|lane| head.owners[lane]));
                    }
                }
            }
        }
    }
}
