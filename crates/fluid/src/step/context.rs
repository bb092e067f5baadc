//! What the rounds of a step share, and the stages that both models have.

use tumult_core::{Result, Workers};
use tumult_coupling::{Ledger, RigidProxies};
use tumult_fields::Fields;
use tumult_fields::solver::FieldStep;
use tumult_math::Space;
use tumult_math::simd::{LANES, Lanes, Quad};

use crate::caches::CflState;
use crate::state::{State, Stress};
use crate::step::cfl::Round;
use crate::step::chunk::Chunks;
use crate::step::cluster::{PackedParticle, PredictedPositions, StressLanes};
use crate::step::grid::SortedGrid;
use crate::step::mixture::{Kinds, Mixture};
use crate::step::neighbour_search::FindNeighbours;
use crate::step::params::StepParams;
use crate::step::passes::ChunkRunner;
use crate::step::rigid_coupling::Obstacles;
use crate::step::roster::{Roster, StraySearch};
use crate::step::transfer::{LoadClusters, StoreRecords};

/// Memory that steps reuse. Nothing in it outlives a step.
pub struct Workspace<S: Space> {
    pub(crate) workers: Workers,
    pub(crate) search: StraySearch<S>,
    pub(crate) watched: RigidProxies,
    /// For the bulk of the fluid, and for its strays.
    pub(crate) solvers: [Solver; 2],
}

impl<S: Space> Default for Workspace<S> {
    fn default() -> Self {
        let (workers, search, watched, solvers) = Default::default();
        Self { workers, search, watched, solvers }
    }
}

/// The memory for solving one roster.
#[derive(Default)]
pub(crate) struct Solver {
    pub(crate) roster: Roster,
    pub(crate) mixture: Mixture,
    pub(crate) grid: SortedGrid,
    pub(crate) chunks: Chunks,
    pub(crate) obstacles: Obstacles,
    pub(crate) ledger: Ledger,
    /// For each of the roster, if there are grains.
    pub(crate) stresses: Vec<Stress>,
    /// Whether colours are still changing.
    pub(crate) is_diffusing: bool,
    /// The rest have an entry for each cluster. A pass writes one of them and reads others.
    pub(crate) records: Vec<[PackedParticle; LANES]>,
    pub(crate) predicted: Vec<PredictedPositions>,
    pub(crate) kinds: Vec<Kinds>,
    /// Positions, each with what pushes its neighbours away.
    pub(crate) with_pressure: Vec<[Quad; LANES]>,
    /// Positions alone.
    pub(crate) moved: Vec<[Quad; LANES]>,
    /// Relaxation's positions, each with two pressures.
    pub(crate) with_two_pressures: Vec<[[Quad; 2]; LANES]>,
    pub(crate) stress_lanes: Vec<StressLanes>,
    pub(crate) partners: Vec<Lanes>,
    /// Before and after a pass of diffusion. They are empty if there was none.
    pub(crate) dyes: [Vec<[Quad; LANES]>; 2],
}

pub(crate) struct FluidStep<'a, 'b, S: Space> {
    pub(crate) states: &'a [&'b mut State<S>],
    pub(crate) fields: Option<&'a Fields<S>>,
    pub(crate) solver: &'a mut Solver,
    pub(crate) params: StepParams,
    pub(crate) runner: ChunkRunner<'a>,
    pub(crate) cfl: CflState,
    pub(crate) elapsed: f32,
    pub(crate) dt: f32,
}

impl<S: Space> FluidStep<'_, '_, S> {
    /// Sorts the particles by where they will be after `lead` seconds, and finds what is near them there.
    pub(crate) fn find_neighbours(&mut self, round: Round, lead: f32) {
        let Solver { roster, mixture, grid, chunks, obstacles, records, predicted, kinds, .. } = &mut *self.solver;
        grid.sort::<S>(records.as_flattened(), lead);
        chunks.resize::<S>(grid.cluster_count());
        let load = LoadClusters { grid, records: records.as_flattened(), roster, mixture, lead };
        self.runner.run::<S, _>(&load, chunks, predicted);
        kinds.clear();
        kinds.extend(chunks.clusters().map(|cluster| cluster.kinds));
        let travel = self.params.top_speed * round.duration();
        let search =
            FindNeighbours { grid, predicted, obstacles, params: &self.params, finest: mixture.finest, travel };
        self.runner.run::<S, _>(&search, chunks, records);
    }

    pub(crate) fn store_records(&mut self) {
        self.runner.run::<S, _>(&StoreRecords, &mut self.solver.chunks, &mut self.solver.records);
    }

    pub(crate) fn field_step(&self, h: f32) -> FieldStep {
        let (time, step) = (self.states[0].time + f64::from(self.elapsed), self.states[0].steps);
        FieldStep { time, step, dt: self.dt, h, level: self.runner.level }
    }

    /// Takes what a pass left in the chunks: impulses for the bodies, and any field's error.
    pub(crate) fn collect_reactions(&mut self) -> Result<()> {
        let Solver { chunks, obstacles, .. } = &mut *self.solver;
        for chunk in chunks.in_use() {
            chunk.reactions.on_bodies.drain(..).for_each(|reaction| obstacles.add(reaction));
            chunk.reactions.on_facets.drain(..).for_each(|impulses| obstacles.soft.add(&impulses));
            obstacles.is_touched |= !chunk.planes.is_empty();
            obstacles.is_held = obstacles.is_held
                || chunk.planes.iter().filter(|plane| plane.facet_points.is_none()).any(|plane| {
                    plane.body_index.is_none_or(|body_index| !obstacles.rigid.bodies[body_index].is_loose())
                });
        }
        chunks.in_use().iter_mut().find_map(|chunk| chunk.error.take()).map_or(Ok(()), Err)
    }
}
