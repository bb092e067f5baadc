//! One step of a world: the order of its stages.

pub(crate) mod context;
pub(crate) mod counters;

use tumult_collide::Geometry;
use tumult_core::Workers;

use crate::body::kinematic::KinematicDriver;
use crate::body::particle_impulses::LateKicks;
use crate::ccd::Ccd;
use crate::character::update::CharacterUpdater;
use crate::contact::broad_phase::PairFinder;
use crate::contact::composite::CompositePhase;
use crate::contact::hits::HitReporter;
use crate::contact::hook::ContactEditor;
use crate::contact::narrow_phase::NarrowPhase;
use crate::mechanism::survey::Surveyor;
use crate::sensor::overlaps::SensorFinder;
use crate::sensor::zones::ZoneForces;
use crate::solver::dispatch::GroupSolver;
use crate::solver::kernels::Kernels;
use crate::state::State;
use crate::step::context::StepContext;
use crate::step::counters::{Counters, Stage};
use crate::vehicle::crashes::Crashes;
use crate::vehicle::stage::WheelCaster;

/// With fewer awake bodies and constraints than this, waking other threads costs more than they save.
const WORTH_SHARING: usize = 300;

/// The solver of one dimension. Users never name it: `rigid2d::World` and `rigid3d::World` have theirs filled in.
pub trait RigidSolver<S: Geometry>: Kernels<S> {
    /// Calls [`step`]. Being in the dimension's own crate, it is optimised even in a game's debug build.
    fn step(state: &mut State<S>, workspace: &mut Workspace<S, Self>, workers: &mut Workers, dt: f32) -> Counters;
}

/// The working memory of each stage, which steps reuse. Nothing in it carries over from one to the next.
pub struct Workspace<S: Geometry, K: Kernels<S>> {
    kinematic: KinematicDriver,
    kicks: LateKicks<S>,
    surveyor: Surveyor,
    pairs: PairFinder,
    composites: CompositePhase<S>,
    narrow: NarrowPhase<S>,
    editor: ContactEditor,
    zones: ZoneForces<S>,
    solver: GroupSolver<S, K>,
    hits: HitReporter,
    ccd: Ccd<S>,
    characters: CharacterUpdater<S>,
    wheels: WheelCaster,
    crashes: Crashes<S>,
    sensors: SensorFinder,
}

impl<S: Geometry, K: Kernels<S>> Default for Workspace<S, K> {
    fn default() -> Self {
        Self {
            kinematic: Default::default(),
            kicks: Default::default(),
            surveyor: Default::default(),
            pairs: Default::default(),
            composites: Default::default(),
            narrow: Default::default(),
            editor: Default::default(),
            zones: Default::default(),
            solver: Default::default(),
            hits: Default::default(),
            ccd: Default::default(),
            characters: Default::default(),
            wheels: Default::default(),
            crashes: Default::default(),
            sensors: Default::default(),
        }
    }
}

/// Advances `state` by `dt` seconds, which the caller has checked.
pub fn step<S: Geometry, K: Kernels<S>>(
    state: &mut State<S>,
    workspace: &mut Workspace<S, K>,
    workers: &mut Workers,
    dt: f32,
) -> Counters {
    debug_assert!(dt > 0.0 && dt.is_finite());
    let is_longer = dt > state.dt;
    state.last_dt = state.dt;
    (state.dt, state.steps, state.time) = (dt, state.steps + 1, state.time + f64::from(dt));
    if is_longer {
        state.widen_boxes();
    }
    let work = state.dynamic.awake_count()
        + state.touching.awake_count()
        + 8 * state.direct_joints.awake_count()
        + state.point_joints.awake_count()
        + state.generic_joints.awake_count()
        + state.apart.awake_count() / 8
        + 16 * state.vehicles.len()
        + state.broad_phase.moved().len();
    let threads = if work < WORTH_SHARING { 1 } else { state.settings.threads };
    let mut counters = Counters::default();
    workers.scope(threads, |scheduler| {
        counters.threads = scheduler.worker_count();
        workspace.run_stages(&mut StepContext { state, counters: &mut counters, scheduler });
    });
    counters
}

impl<S: Geometry, K: Kernels<S>> Workspace<S, K> {
    fn run_stages(&mut self, context: &mut StepContext<S>) {
        let Self {
            kinematic,
            kicks,
            surveyor,
            pairs,
            composites,
            narrow,
            editor,
            zones,
            solver,
            hits,
            ccd,
            characters,
            wheels,
            crashes,
            sensors,
        } = self;
        context.stage(Stage::Islands, |context| surveyor.survey_mechanisms(context.state));
        context.stage(Stage::Bodies, |context| {
            context.state.apply_particle_impulses(kicks);
            context.state.wake_in_waves();
        });
        context.stage(Stage::BroadPhase, |context| {
            kinematic.apply_edits(context);
            pairs.update_pairs(context);
        });
        context.stage(Stage::Characters, |context| characters.blows.lend_velocities(context.state));
        context.stage(Stage::NarrowPhase, |context| {
            composites.update_contacts::<K>(context, narrow);
            narrow.update_contacts::<K>(context);
            editor.edit_contacts(context.state);
        });
        context.stage(Stage::Characters, |context| characters.blows.limit(context.state));
        context.stage(Stage::Sensors, |context| zones.apply_zones(context));
        context.stage(Stage::Vehicles, |context| {
            wheels.cast_wheels(context);
            crashes.limit(context.state);
        });
        context.stage(Stage::Islands, |context| context.counters.over_budget = context.state.place_islands());
        context.stage(Stage::Solver, |context| {
            solver.solve(context);
            zones.take_back_loans(context.state);
        });
        let GroupSolver { reports, finalizer, reviews, .. } = solver;
        context.stage(Stage::Islands, |context| reviews.apply(context.state));
        context.stage(Stage::NarrowPhase, |context| {
            narrow.confirm_contacts(context);
            hits.report_hits(context.state, reports);
            crashes.report(context.state);
        });
        context.stage(Stage::Bodies, |context| {
            finalizer.apply(context.state);
            kinematic.arrive_at_targets(context);
        });
        context.stage(Stage::Solver, |context| {
            for &key in reports.detuned_joints.merge(|&key| key) {
                context.state.joints[key].bodies.into_iter().for_each(|body| context.state.mark_unsurveyed(body));
            }
            reports.broken_joints.merge(|&key| key).iter().for_each(|&key| context.state.break_joint(key));
        });
        context.stage(Stage::Continuous, |context| {
            ccd.solve_continuous(context, finalizer.fast.merge(|&key| key), reports)
        });
        context.stage(Stage::Bodies, |context| context.state.apply_late_kicks(kicks));
        context.stage(Stage::Characters, |context| characters.move_characters(context));
        context.stage(Stage::Sensors, |context| sensors.update_sensors(context, pairs));
        context.stage(Stage::Islands, |context| context.state.fall_asleep(&mut reviews.rested));
    }
}
