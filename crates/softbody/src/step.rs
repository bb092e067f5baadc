//! One step: load the soft bodies into the solver, gather colliders, take the sub-steps, and store the result.
//!
//! Nothing is stored until the sub-steps have succeeded, so a step that fails has changed nothing.

use std::borrow::BorrowMut;

use tumult_core::{Filter, Result, StepReport};
use tumult_coupling::{Environment, Surroundings};
use tumult_fields::solver::{FieldBatch, FieldStep};
use tumult_math::{Aabb3, Space, check};

use crate::body::SoftBody;
use crate::load_store::Step;
use crate::momentum;
use crate::sleep::{Around, fall_asleep, sleep_on};
use crate::solver::regions::ApplyFields;
use crate::solver::soft_body::SolverSoftBody;
use crate::solver::substep::Workspace;
use crate::state::State;
use crate::topology::MAX_PARTICLES;

/// A step whose particles left the region that solids were gathered in is taken again, in a larger one.
const ATTEMPTS: usize = 3;

impl<S: Space> SoftBody<S> {
    /// Advances by `dt` seconds, alone, and replaces the [`events`](Self::events).
    ///
    /// A step of zero changes nothing, one over 0.1 s is cut to that, and a negative or NaN one is an error.
    pub fn step(&mut self, dt: f32) -> Result<StepReport> {
        self.step_in(dt, Environment::default())
    }

    /// As [`step`](Self::step), among `&mut world`, `&fields` or `(&mut world, &fields)`.
    ///
    /// Step the world next, by the same `dt`. That is when its bodies feel what this step did to them.
    pub fn step_in<'a>(&mut self, dt: f32, environment: impl Into<Environment<'a, S>>) -> Result<StepReport> {
        Self::step_together(std::slice::from_mut(self), dt, environment)
    }

    /// As [`step_in`](Self::step_in), for several that collide with each other, where their filters meet.
    ///
    /// All take the sub-steps of the one that needs most, so step apart those that cannot touch.
    pub fn step_together<'a>(
        bodies: &mut [impl BorrowMut<Self>],
        dt: f32,
        environment: impl Into<Environment<'a, S>>,
    ) -> Result<StepReport> {
        let report = StepReport::for_step(dt)?;
        if report.simulated == 0.0 {
            bodies.iter_mut().for_each(|body| body.borrow_mut().state.events.clear());
        } else if let Some(first) = bodies.first_mut() {
            let mut workspace = first.borrow_mut().workspace.take().unwrap_or_default();
            let outcome = step_or_sleep(bodies, &mut workspace, report.simulated, environment.into());
            bodies[0].borrow_mut().workspace = Some(workspace);
            outcome?;
        }
        Ok(report)
    }
}

fn state_of<S: Space>(body: &impl BorrowMut<SoftBody<S>>) -> &State<S> {
    &body.borrow().state
}

fn states_of<S: Space>(bodies: &mut [impl BorrowMut<SoftBody<S>>]) -> impl Iterator<Item = &mut State<S>> {
    bodies.iter_mut().map(|body| &mut body.borrow_mut().state)
}

fn step_or_sleep<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    workspace: &mut Workspace,
    dt: f32,
    Environment { world, fields, job_system, .. }: Environment<'_, S>,
) -> Result<()> {
    let around = Around { world: world.as_deref(), fields, dt };
    bodies.iter_mut().for_each(|body| body.borrow_mut().owed = None);
    if sleep_on(bodies, &mut workspace.watched_rigid, &around) {
        world.into_iter().for_each(|world| state_of(&bodies[0]).rest.bear_loads(world, dt));
        return Ok(());
    }
    // A teleport is rare, so the bodies are copied in case the step then fails.
    let mut undo = Vec::new();
    for (index, state) in states_of(bodies).enumerate().filter(|(_, state)| state.is_left_behind(around.world, dt)) {
        undo.push((index, state.clone()));
        state.follow_teleports(around.world, dt);
    }
    workspace.workers.lend(job_system);
    let substeps = solve(bodies, workspace, &around).inspect_err(|_| {
        undo.drain(..).for_each(|(index, state)| bodies[index].borrow_mut().state = state);
    })?;
    let is_free = !fields.is_some_and(|fields| fields.has_active())
        && states_of(bodies).enumerate().all(|(index, state)| state.flew_freely(workspace, index));
    workspace.ledger.begin(dt);
    workspace.fluid_impulses.clear();
    for (index, state) in states_of(bodies).enumerate() {
        if state.rest.is_asleep() {
            state.rest.wake();
        }
        state.store(workspace, index, Step { world: around.world, dt, substeps }, is_free);
    }
    if is_free {
        momentum::settle(bodies, workspace);
    }
    fall_asleep(bodies, workspace, &around);

    let (first, others) = bodies.split_first_mut().expect("the caller has a body, whose workspace this is");
    let first = &mut first.borrow_mut().state;
    first.crossed_pairs.clone_from(&workspace.crossed_pairs);
    if let Some(world) = world {
        workspace.rigid.apply_reactions(world, &mut first.proxy_history);
    }
    states_of(others).for_each(|state| state.proxy_history.clone_from(&first.proxy_history));
    Ok(())
}

/// Takes the sub-steps, and returns how many. It changes no body.
fn solve<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    workspace: &mut Workspace,
    &Around { world, fields, dt }: &Around<'_, S>,
) -> Result<u32> {
    let total = bodies.iter().map(|body| state_of(body).positions.len()).sum();
    check::within("particle count", total, 0..=MAX_PARTICLES)?;
    let substeps = states_of(bodies).map(|state| state.working_settings().substeps(dt)).max().unwrap_or(1);
    let act = fields
        .filter(|fields| fields.has_active())
        .map(|fields| |at: &FieldStep, batch: FieldBatch<'_>| tumult_fields::solver::integrate(fields, at, batch));
    let mut region = Aabb3::empty();
    for _ in 0..ATTEMPTS {
        load(bodies, workspace, Step { world, dt, substeps });
        if total == 0 {
            break;
        }
        if let Some(world) = world {
            region = gather_colliders(bodies, workspace, world, &region, dt)?;
        }
        let crossed_pairs = &state_of(&bodies[0]).crossed_pairs;
        workspace.solve(substeps, crossed_pairs, act.as_ref().map(|act| act as ApplyFields<'_>))?;
        let reached = workspace.reached();
        check::bounded(
            "position after the step",
            (reached.min() + workspace.origin).abs().max(reached.max() + workspace.origin),
        )?;
        if world.is_none() || region.contains(&reached) {
            break;
        }
        region = region.union(&reached.grown(0.5 * reached.size().max_element()));
    }
    Ok(substeps)
}

fn load<S: Space>(bodies: &mut [impl BorrowMut<SoftBody<S>>], workspace: &mut Workspace, step: Step<'_, S>) {
    // On a coarse lattice, so that it seldom changes, and moving to it and back rounds nothing.
    let middle = bodies.iter().map(state_of).find_map(|state| {
        let lattice = libm::exp2f(libm::log2f(state.settings.units_per_metre).round());
        Some((S::lift(*state.positions.get(state.positions.len() / 2)?) / lattice).round() * lattice)
    });
    workspace.begin(middle.unwrap_or_default());
    states_of(bodies).enumerate().for_each(|(index, state)| state.load(workspace, index, step));
}

/// Gathers the solids that the particles might meet, in `region` too, and returns where that was.
fn gather_colliders<S: Space>(
    bodies: &mut [impl BorrowMut<SoftBody<S>>],
    workspace: &mut Workspace,
    world: &dyn Surroundings<S>,
    region: &Aabb3,
    dt: f32,
) -> Result<Aabb3> {
    let (mut filter, mut thickest, mut fall) = (Filter::NONE, 0.0_f32, 0.0_f32);
    for SolverSoftBody { settings, .. } in &workspace.soft_bodies {
        filter = settings.filter.union(filter);
        thickest = thickest.max(settings.particle_radius);
        fall = fall.max((3.0 * settings.units_per_metre + settings.gravity.length() * dt) * dt);
    }
    let (region, history) = (workspace.extent(2.0 * dt).grown(fall).union(region), &state_of(&bodies[0]).proxy_history);
    workspace.rigid.gather(world, (workspace.origin, &region.grown(thickest)), (filter, dt), history)?;
    for body in bodies.iter().flat_map(|body| state_of(body).holding_bodies()) {
        // A pin whose body has gone falls out at the end of the step.
        _ = workspace.rigid.find_or_add_body(world, body, dt, history);
    }
    workspace.loads.reset(bodies.len(), workspace.rigid.bodies.len());
    states_of(bodies).enumerate().for_each(|(index, state)| state.attach(workspace, index, world, dt));
    Ok(region)
}
