//! The world. Each method checks its input before it touches the state.

pub(crate) mod archive;
pub(crate) mod callbacks;
pub(crate) mod def;
pub(crate) mod explosion;
pub(crate) mod hash;
pub(crate) mod origin;
pub(crate) mod resume;
pub(crate) mod surroundings;
pub(crate) mod validate;

use std::borrow::Borrow;
use std::sync::Arc;

use tumult_collide::collider::collider_data;
use tumult_collide::{Collider, Geometry};
use tumult_core::{BodyId, CapacityExt, ColliderId, JobSystem, JointId, PeakLength, Result, StepReport, Workers};
use tumult_fields::Fields;
use tumult_math::{DrawList, SimdLevel, Vector, check};

use crate::body::def::{BodyDef, BodyType};
use crate::body::fields::FieldLoad;
use crate::body::view::{BodyMut, BodyRef, BodyView};
use crate::collider::view::{ColliderMut, ColliderRef, ColliderView};
use crate::draw::DrawOptions;
use crate::event::Event;
use crate::joint::def::JointDef;
use crate::joint::view::{JointMut, JointRef, JointView};
use crate::keys::BodyKey;
use crate::settings::SolverSettings;
use crate::state::State;
use crate::step::counters::Counters;
use crate::step::{RigidSolver, Workspace};
use crate::world::def::WorldDef;

/// Rigid bodies, their colliders and their joints.
///
/// A call that returns an error has changed nothing.
#[doc(alias = "PhysicsSystem", alias = "PhysicsPipeline")]
pub struct World<S: Geometry, K: RigidSolver<S>> {
    pub(crate) state: State<S>,
    workspace: Workspace<S, K>,
    /// Kept between steps only for its memory.
    field_loads: Vec<FieldLoad<S>>,
    most_events: PeakLength,
    counters: Counters,
    workers: Workers,
}

tumult_core::define_checkpoint! {
    /// A copy of all that a world remembers. Shapes are shared with the world, not copied.
    WorldCheckpoint<S: Geometry>(State<S>) for [S: Geometry, K: RigidSolver<S>] World<S, K>
}

impl<S: Geometry, K: RigidSolver<S>> std::fmt::Debug for World<S, K> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("bodies", &self.state.bodies.len())
            .field("steps", &self.state.steps)
            .finish_non_exhaustive()
    }
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// An empty world.
    pub fn new(def: WorldDef<S>) -> Result<Self> {
        Ok(Self {
            state: State::new(def.checked()?),
            workspace: Workspace::default(),
            field_loads: Vec::new(),
            most_events: PeakLength::default(),
            counters: Counters::default(),
            workers: Workers::default(),
        })
    }

    /// Advances by `dt` seconds, and replaces the [`events`](Self::events).
    ///
    /// Keep `dt` the same from step to step; 1/60 suits most games. A step of zero (under a microsecond) moves
    /// nothing and has no events. A negative or NaN one is an error, and so is a crowd of over a thousand bodies that
    /// have been placed at one point.
    pub fn step(&mut self, dt: f32) -> Result<StepReport> {
        self.advance(dt, None)
    }

    /// A [`step`](Self::step) in which `fields` accelerate the bodies that [feel them](BodyDef::feels_fields).
    ///
    /// Each field is sampled once, at the centre of mass. A body wakes when the fields on it change.
    pub fn step_in(&mut self, dt: f32, fields: &Fields<S>) -> Result<StepReport> {
        self.advance(dt, Some(fields).filter(|fields| fields.has_active()))
    }

    fn advance(&mut self, dt: f32, fields: Option<&Fields<S>>) -> Result<StepReport> {
        let report = StepReport::for_step(dt)?;
        if report.simulated == 0.0 {
            self.state.events.clear();
            self.state.slept.clear();
            self.state.woke.clear();
            return Ok(report);
        }
        self.state.check_crowding()?;
        self.state.sample_fields(fields, report.simulated, &mut self.field_loads)?;
        self.state.refresh_stale_masses();
        self.state.events.clear();
        self.state.add_field_loads(&self.field_loads);
        self.counters = K::step(&mut self.state, &mut self.workspace, &mut self.workers, report.simulated);
        self.state.clear_field_loads(&self.field_loads);
        self.state.drop_reported_beginnings();
        self.state.events.append(&mut self.state.pending);
        let peak = self.most_events.after(self.state.events.len());
        [&mut self.state.events, &mut self.state.pending].into_iter().for_each(|queue| queue.trim_to(peak));
        Ok(report)
    }

    /// What happened in the last step and in the edits before it, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<S>> {
        self.state.events.iter().copied()
    }

    /// Takes the next of the [`events`](Self::events). It leaves the world free, so the loop can remove bodies.
    pub fn pop_event(&mut self) -> Option<Event<S>> {
        self.state.events.pop_front()
    }

    /// The bodies that the last step moved, each once, so that a game need copy only their poses.
    ///
    /// They include those that [fell asleep](Self::slept_bodies). The order is the same on every run. It takes no time for
    /// the bodies that sleep on.
    #[doc(alias = "active_bodies", alias = "GetBodyEvents", alias = "GetActiveBodies")]
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        let state = &self.state;
        let has_moved = |key: &BodyKey| {
            let motion = &state.solver_bodies.motions[*key];
            (motion.shift, motion.turn) != Default::default()
        };
        let awake = state.dynamic.awake_owners().chain(state.kinematic.awake_owners()).filter(has_moved);
        awake.map(move |key| BodyView { key, state }).chain(self.slept_bodies())
    }

    /// The bodies that fell asleep in the last step, or were put to sleep before it.
    pub fn slept_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.state.slept.iter().filter_map(|&id| self.body(id).ok())
    }

    /// The bodies that woke in the last step, or were woken before it. A body that has just been added is not among them.
    pub fn woken_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.state.woke.iter().filter_map(|&id| self.body(id).ok())
    }

    /// A definition of an empty world with its settings.
    pub fn to_def(&self) -> WorldDef<S> {
        WorldDef(self.state.settings)
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// How many seconds it has simulated.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// Gravity, in world units a second squared.
    pub fn gravity(&self) -> S::Vector {
        self.state.settings.gravity
    }

    /// Sets gravity, in world units a second squared. A change wakes every body.
    pub fn set_gravity(&mut self, gravity: S::Vector) -> Result<()> {
        if std::mem::replace(
            &mut self.state.settings.gravity,
            def::without_negative_zeros(check::bounded("gravity", gravity)?),
        ) != gravity
        {
            self.state.wake_all();
        }
        Ok(())
    }

    /// The sub-steps that every island takes at least.
    pub fn substeps(&self) -> u32 {
        self.state.settings.substeps
    }

    /// The [ceiling](WorldDef::substep_budget) on extra sub-steps.
    pub fn substep_budget(&self) -> u32 {
        self.state.settings.substep_budget
    }

    /// Sets the [ceiling](WorldDef::substep_budget) on extra sub-steps, in sub-steps of one body.
    pub fn set_substep_budget(&mut self, budget: u32) {
        self.state.settings.substep_budget = budget;
        self.state.mark_all_unplaced();
    }

    /// Sets the [sub-steps](WorldDef::substeps) in a step, from 1 to 64.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        self.state.settings = WorldDef(self.state.settings).substeps(substeps).checked()?;
        self.state.mark_all_unplaced();
        Ok(())
    }

    /// The constants of the solver.
    pub fn solver_settings(&self) -> SolverSettings {
        self.state.settings.solver
    }

    /// Sets the constants of the solver. A change wakes every body.
    pub fn set_solver_settings(&mut self, solver: SolverSettings) -> Result<()> {
        if solver != self.solver_settings() {
            self.state.settings = self.to_def().solver(solver).checked()?;
            self.state.tolerances = solver.tolerances(self.units_per_metre(), self.state.settings.simd);
            self.state.mark_all_unplaced();
            let (bodies, colliders): (Vec<_>, Vec<_>) = (
                self.state.bodies.iter().map(|(key, _)| key).collect(),
                self.state.colliders.iter().map(|(key, _)| key).collect(),
            );
            bodies.into_iter().for_each(|key| self.state.refresh_mass(key));
            colliders.into_iter().for_each(|key| self.state.refresh_bounds(key));
        }
        Ok(())
    }

    /// Whether bodies at rest fall asleep.
    pub fn can_sleep(&self) -> bool {
        self.state.settings.sleep
    }

    /// Sets whether bodies at rest fall asleep. Forbidding it wakes every body.
    pub fn set_can_sleep(&mut self, sleep: bool) {
        if std::mem::replace(&mut self.state.settings.sleep, sleep) && !sleep {
            self.state.wake_all();
        }
    }

    /// The most [threads](WorldDef::threads) that a step may use.
    pub fn threads(&self) -> usize {
        self.state.settings.threads
    }

    /// Sets the most [threads](WorldDef::threads) that a step may use.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.state.settings = WorldDef(self.state.settings).threads(threads).checked()?;
        Ok(())
    }

    /// The job system that it was [lent](Self::set_job_system).
    pub fn job_system(&self) -> Option<&Arc<dyn JobSystem>> {
        self.workers.job_system()
    }

    /// Has steps take their helper threads from your own job system, or with `None` from rayon again.
    ///
    /// Cloth and fluid that step in this world use it too. A checkpoint or a save file does not hold it.
    pub fn set_job_system(&mut self, job_system: Option<Arc<dyn JobSystem>>) {
        self.workers.lend(job_system);
    }

    /// The [SIMD instructions](WorldDef::simd) that a step may use.
    pub fn simd(&self) -> SimdLevel {
        self.state.settings.simd
    }

    /// Whether steps are [timed](WorldDef::timed).
    pub fn is_timed(&self) -> bool {
        self.state.settings.timed
    }

    /// Sets whether steps are [timed](WorldDef::timed).
    pub fn set_timed(&mut self, timed: bool) {
        self.state.settings.timed = timed;
    }

    /// The world units in a metre.
    pub fn units_per_metre(&self) -> f32 {
        self.state.settings.units_per_metre
    }

    /// Makes the world point `origin` the new origin, by taking it off every position. Nothing wakes or loses contact.
    ///
    /// Do it when play has moved some kilometres away, where `f32` grows coarse. It takes time for every body.
    pub fn shift_origin(&mut self, origin: S::Vector) -> Result<()> {
        self.state.shift_origin(origin)
    }

    /// Adds a body with its colliders.
    pub fn add_body(&mut self, def: impl Borrow<BodyDef<S>>) -> Result<BodyId> {
        let def = def.borrow();
        let (settings, pose) = (def.settings.checked()?, check::pose(def.pose)?);
        let linear = check::bounded("velocity", def.velocity)?;
        let angular = check::bounded("angular velocity", def.angular_velocity)? * settings.free;
        let colliders = def.colliders.iter().map(collider_data).collect::<Result<Vec<_>>>()?;

        let key = self.state.insert_body(settings, pose);
        for collider in colliders {
            self.state.attach(key, collider);
        }
        let moves = settings.body_type != BodyType::Fixed && (linear != S::Vector::ZERO || angular != S::Angular::ZERO);
        self.state.enable_body(key, def.awake || moves);
        if moves {
            let motion = &mut self.state.solver_bodies.motions[key];
            (motion.linear, motion.angular) = (linear, angular);
        }
        Ok(self.state.bodies.id(key))
    }

    /// Removes a body with its colliders and joints, and wakes what it touched.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.state.remove_body(self.state.bodies.key(id)?);
        Ok(())
    }

    /// A body, to read.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, S>> {
        Ok(BodyView { key: self.state.bodies.key(id)?, state: &self.state })
    }

    /// A body, to edit.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_, S>> {
        Ok(BodyView { key: self.state.bodies.key(id)?, state: &mut self.state })
    }

    /// All bodies, in an order that is the same on every run.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.state.bodies.iter().map(|(key, _)| BodyView { key, state: &self.state })
    }

    /// Adds a collider to a body, whose mass is worked out again.
    pub fn add_collider(&mut self, body: BodyId, collider: impl Into<Collider<S>>) -> Result<ColliderId> {
        let (body, collider) = (self.state.bodies.key(body)?, collider_data(&collider.into())?);
        let key = self.state.attach(body, collider);
        self.state.enter_broad_phase(key);
        self.state.add_to_mass(body, key);
        Ok(self.state.colliders.id(key))
    }

    /// Removes a collider, and wakes what it touched. Its body's mass is worked out again.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        let key = self.state.colliders.key(id)?;
        let body = self.state.colliders[key].body;
        self.state.leave_broad_phase(key);
        self.state.detach(key);
        self.state.mark_mass_stale(body);
        Ok(())
    }

    /// A collider, to read.
    pub fn collider(&self, id: ColliderId) -> Result<ColliderRef<'_, S>> {
        Ok(ColliderView { key: self.state.colliders.key(id)?, state: &self.state })
    }

    /// A collider, to edit.
    pub fn collider_mut(&mut self, id: ColliderId) -> Result<ColliderMut<'_, S>> {
        Ok(ColliderView { key: self.state.colliders.key(id)?, state: &mut self.state })
    }

    /// All colliders, in an order that is the same on every run.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderRef<'_, S>> {
        self.state.colliders.iter().map(|(key, _)| ColliderView { key, state: &self.state })
    }

    /// Adds a joint.
    pub fn add_joint(&mut self, def: impl Borrow<JointDef<S>>) -> Result<JointId> {
        let key = self.state.insert_joint(def.borrow().checked(&self.state)?);
        Ok(self.state.joints.id(key))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.state.remove_joint(self.state.joints.key(id)?);
        Ok(())
    }

    /// A joint, to read.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, S>> {
        Ok(JointView { key: self.state.joints.key(id)?, state: &self.state })
    }

    /// A joint, to edit.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_, S>> {
        Ok(JointView { key: self.state.joints.key(id)?, state: &mut self.state })
    }

    /// All joints, in an order that is the same on every run.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, S>> {
        self.state.joints.iter().map(|(key, _)| JointView { key, state: &self.state })
    }

    /// Adds the world's figures to `list`: first those of the enabled [`colliders`](Self::colliders), in their order.
    pub fn draw(&self, list: &mut DrawList<S>, options: DrawOptions) {
        self.state.draw(list, options, 1.0);
    }

    /// As [`draw`](Self::draw), with bodies and joints `fraction` (0 to 1) of the way through the last step.
    pub fn draw_between(&self, list: &mut DrawList<S>, options: DrawOptions, fraction: f32) {
        self.state.draw(list, options, fraction);
    }

    /// How much work the last step did.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// A hash of every pose, velocity and contact force. Two worlds that have drifted apart by one bit differ in it.
    ///
    /// Compare it only within one release of Tumult, on one platform.
    pub fn state_hash(&self) -> u64 {
        self.state.hash()
    }

    /// Cross-checks the internal structures. It is slow, and an error is a fault in Tumult.
    pub fn validate(&self) -> Result<()> {
        self.state.validate().map_err(|reason| check::invalid("world state", reason))
    }
}
