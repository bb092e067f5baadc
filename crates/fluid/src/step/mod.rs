//! One SPH step.
//!
//! It is a few rounds. Each sorts the particles into clusters of eight (`grid`), finds their neighbours
//! (`neighbour_search`), and takes the sub-steps that `cfl` chooses, by the model in `water` or `relaxation`. The state
//! is read at the start and written at the end, so a step that fails has changed nothing.
//!
//! Lengths here are in support radii, from an origin near the fluid. A particle's mass is 1, and time is in seconds. `mixture` has what changes
//! where there are several materials.

pub(crate) mod around;
pub(crate) mod boundaries;
pub(crate) mod cfl;
pub(crate) mod chunk;
pub(crate) mod cluster;
pub(crate) mod context;
pub(crate) mod diffusion;
pub(crate) mod drift;
pub(crate) mod forces;
pub(crate) mod grains;
pub(crate) mod grid;
pub(crate) mod load_store;
pub(crate) mod mixture;
pub(crate) mod momentum;
pub(crate) mod neighbour_search;
pub(crate) mod non_penetration;
pub(crate) mod non_pressure;
pub(crate) mod params;
pub(crate) mod passes;
pub(crate) mod pressure;
pub(crate) mod relaxation;
pub(crate) mod rigid_coupling;
pub(crate) mod roster;
pub(crate) mod settling;
pub(crate) mod soft_coupling;
pub(crate) mod stabiliser;
pub(crate) mod transfer;
pub(crate) mod wall_friction;
pub(crate) mod water;
pub(crate) mod wide;

use smallvec::SmallVec;
use tumult_core::{Result, Scheduler};
use tumult_coupling::Environment;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Quad};
use tumult_math::{Aabb, D2, D3, Space, Vector};

use crate::caches::CflState;
use crate::model::FluidModel;
use crate::sleep::{fall_asleep, sleeps_on};
use crate::sph_kernel::{lattice_sum, wendland_at};
use crate::state::State;
use crate::step::around::Around;
use crate::step::cfl::FlowStats;
use crate::step::context::{FluidStep, Solver, Workspace};
use crate::step::diffusion::DiffusionPass;
use crate::step::drift::PartnerPass;
use crate::step::mixture::Neighbours;
use crate::step::params::{StepParams, top_speed};
use crate::step::passes::{ChunkRunner, PARTICLES_PER_THREAD};
use crate::step::roster::joint_filter;
use crate::step::settling::Settling;

/// The most of the difference from its neighbours' colours that a particle may lose in a pass.
const STRONGEST_DIFFUSION: f32 = 0.5;

fn step<S: Space>(
    states: &mut [&mut State<S>],
    Workspace { workers, search, watched, solvers: [bulk, strays] }: &mut Workspace<S>,
    dt: f32,
    Environment { world, fields, boundaries: mut meshes, job_system, .. }: Environment<'_, S>,
) -> Result<()> {
    let fields = fields.filter(|fields| fields.has_active());
    let around = Around { world: world.as_deref(), fields, meshes: meshes.as_deref(), dt };
    search.split(states, around, [&mut bulk.roster, &mut strays.roster]);
    let sleeps = sleeps_on(states, &bulk.roster, watched, around);

    let awake = strays.roster.entries.len() + if sleeps { 0 } else { bulk.roster.entries.len() };
    let threads = states.iter().fold(awake / PARTICLES_PER_THREAD, |least, state| state.def.threads.min(least));
    workers.lend(job_system);
    let [solved, strayed] = workers.scope(threads, |scheduler| -> Result<_> {
        let solved = if sleeps { None } else { bulk.solve(states, around, false, scheduler)? };
        Ok([solved, strays.solve(states, Around { world: None, meshes: None, ..around }, true, scheduler)?])
    })?;

    strayed.iter().for_each(|(params, _)| strays.write_state(params, states, dt));
    if let Some((params, _)) = solved.as_ref().filter(|_| fields.is_none()) {
        bulk.keep_momentum((params, dt), states, meshes.as_deref_mut());
    }
    let around = Around { world: world.as_deref(), fields, meshes: meshes.as_deref(), dt };
    if let Some((params, cfl)) = &solved {
        bulk.write_state(params, states, dt);
        bulk.write_cfl(cfl, states);
        fall_asleep(states, (bulk, params), watched, around);
    }
    for state in states.iter_mut() {
        state.gravity = state.gravity_in(around.world);
    }
    match (&solved, world) {
        (Some((params, _)), world) => bulk.obstacles.apply_reactions(world, states, params),
        (None, Some(world)) if sleeps => states[0].rest.bear_loads(world, dt),
        (None, _) => {}
    }
    if let Some(((params, cfl), meshes)) = solved.as_ref().zip(meshes) {
        bulk.obstacles.soft.apply_reactions(meshes, params, cfl.substeps, dt);
    }
    for state in states {
        if solved.is_none() && !sleeps {
            state.cfl = CflState::default();
            state.proxy_history.clear();
            state.proxy_states.clear();
            state.rest.wake();
        }
        (state.cfl.substeps, state.cfl.first_new) = (solved.map_or(0, |(_, cfl)| cfl.substeps), state.next_id);
        state.accelerations.clear();
        (state.time, state.steps) = (state.time + f64::from(dt), state.steps + 1);
        state.run_plumbing(dt);
    }
    Ok(())
}

/// All that some particles can touch in a step of `dt`.
pub(crate) fn swept_bounds<S: Space>(state: &State<S>, dt: f32) -> Aabb<S> {
    let fastest = state.velocities.iter().fold(0.0, |fastest, velocity| velocity.length_squared().max(fastest));
    let reach = top_speed(state, fastest.sqrt(), state.gravity.length(), dt) * dt + state.sizes.support_radius;
    Aabb::from_points(state.positions.iter().copied()).grown(reach)
}

impl Solver {
    /// Takes the particles of the roster through a step, if there are any. It changes no fluid.
    fn solve<S: Space>(
        &mut self,
        states: &[&mut State<S>],
        Around { world, fields, meshes, dt }: Around<'_, S>,
        are_strays: bool,
        scheduler: &mut Scheduler<'_>,
    ) -> Result<Option<(StepParams, CflState)>> {
        if self.roster.entries.is_empty() {
            return Ok(None);
        }
        let mut params = StepParams::new((states, &self.roster), world, dt);
        params.mass *= self.mixture.fill((states, &self.roster), world, &params);
        self.obstacles.gather(world, (states[0], joint_filter(states)), &params, dt)?;
        if params.allow_speed(2.0 * self.obstacles.fastest_near(&params)) {
            self.obstacles.gather(world, (states[0], joint_filter(states)), &params, dt)?;
        }
        self.obstacles.soft.gather(meshes, &self.mixture, &params, dt);
        params.allow_speed(2.0 * self.obstacles.soft.fastest);
        self.read_state(&params, states);
        let (before, cfl) =
            (self.mean_velocity(), if are_strays { CflState::default() } else { self.read_cfl(&params, states) });

        let runner = ChunkRunner { scheduler: scheduler.reborrow(), level: states[0].def.simd };
        let mut step = FluidStep { states, fields, solver: self, params, runner, cfl, elapsed: 0.0, dt };
        step.take_rounds(are_strays)?;
        step.diffuse();
        if matches!(states[0].def.model, FluidModel::Water(_)) {
            let world = world.filter(|_| step.solver.obstacles.motions.iter().any(|motion| motion.is_wet));
            let has_layers = step.solver.mixture.greatest(|own| own.density) > 1.0;
            if world.is_some() || has_layers {
                step.store_records();
            }
            if let Some(world) = world {
                let flow = [before, step.solver.mean_velocity()].map(|velocity| velocity * params.support_radius);
                Settling { world, fields, params: &params, flow, dt }.run(step.solver);
            }
            if has_layers {
                step.drift();
            }
        }
        Ok(Some((params, step.cfl)))
    }

    /// Only settling needs it, so it is zero unless there is a dynamic body.
    fn mean_velocity(&self) -> Vec3 {
        if !self.obstacles.motions.iter().any(|motion| motion.is_dynamic) {
            return Vec3::ZERO;
        }
        let filled = self.records.as_flattened().iter().filter(|record| record[1][3] >= 0.0);
        (filled.map(|record| Vec3::from_slice(&record[1]).as_dvec3()).sum::<tumult_math::glam::DVec3>()
            / self.roster.entries.len() as f64)
            .as_vec3()
    }
}

impl<S: Space> FluidStep<'_, '_, S> {
    fn take_rounds(&mut self, are_strays: bool) -> Result<()> {
        loop {
            let stats = FlowStats::of(self.solver.records.as_flattened(), self.params.top_speed);
            // Strays meet nothing, so their speed asks for nothing.
            let stats = if are_strays { FlowStats { speed: 0.0, ..stats } } else { stats };
            let round = match self.states[0].def.model {
                FluidModel::Water(_) => self.water_round(stats, self.dt - self.elapsed)?,
                FluidModel::Relaxation(relaxation) => {
                    self.relaxation_round(relaxation, stats, self.dt - self.elapsed)?
                }
            };
            self.cfl.substeps += round.substeps;
            if round.is_last {
                self.solver.obstacles.flush_impulses(&self.params, 0.0);
                return Ok(());
            }
            self.store_records();
        }
    }

    fn drift(&mut self) {
        let Solver { mixture, chunks, records, kinds, partners, .. } = &mut *self.solver;
        let neighbours = Neighbours { mixture, kinds: kinds.as_flattened() };
        let find = PartnerPass { neighbours, records: records.as_flattened(), params: &self.params };
        self.runner.run::<S, _>(&find, chunks, partners);
        self.solver.exchange_partners(&self.params, self.states[0].steps, self.dt);
    }

    fn diffuse(&mut self) {
        let Solver { roster, mixture, chunks, predicted, kinds, dyes: [dyes, diffused], .. } = &mut *self.solver;
        let due = |state: &&mut State<S>| if state.dyes.is_empty() { 0.0 } else { state.def.color_diffusion * self.dt };
        let passes = (self.states.iter().map(due).fold(0.0, f32::max) / STRONGEST_DIFFUSION).ceil();
        dyes.clear();
        if passes == 0.0 {
            return;
        }
        let others = (lattice_sum(self.params.spacing, S::DIMENSIONS, wendland_at) - wendland_at(Vec3::ZERO)).max(0.1);
        let strengths: SmallVec<[f32; 8]> = self.states.iter().map(|state| due(state) / (passes * others)).collect();
        dyes.extend(chunks.clusters().map(|cluster| -> [Quad; LANES] {
            std::array::from_fn(|lane| {
                let entry = roster.entries[cluster.roster_index.0[lane.min(cluster.count - 1)] as usize];
                self.states[mixture.substances[usize::from(entry.kind)].member].dye(entry.index as usize)
            })
        }));
        for _ in 0..passes as u32 {
            let neighbours = Neighbours { mixture, kinds: kinds.as_flattened() };
            self.runner.run::<S, _>(
                &DiffusionPass { neighbours, predicted, dyes, strengths: &strengths },
                chunks,
                diffused,
            );
            std::mem::swap(dyes, diffused);
        }
    }
}

/// The step, compiled in this crate for each space, so that it is optimised even in a game's debug build.
pub trait CompiledStep: Space {
    fn step_fluids(
        states: &mut [&mut State<Self>],
        workspace: &mut Workspace<Self>,
        dt: f32,
        around: Environment<'_, Self>,
    ) -> Result<()>;
}

macro_rules! compile_step {
    ($($space:ty),+) => {$(
        impl CompiledStep for $space {
            #[inline(never)]
            fn step_fluids(
                states: &mut [&mut State<Self>],
                workspace: &mut Workspace<Self>,
                dt: f32,
                around: Environment<'_, Self>,
            ) -> Result<()> {
                step(states, workspace, dt, around)
            }
        }
    )+};
}

compile_step!(D2, D3);
