//! [`Simulation`], which steps the rigid world and the particle solvers in order. It holds no physics of its own.

mod changes;
mod checkpoint;
mod explosion;
#[cfg(feature = "fluid")]
mod fluids;
#[cfg(feature = "gpu")]
mod gpu_cloths;
#[cfg(any(feature = "softbody", feature = "fluid"))]
mod groups;
#[cfg(feature = "softbody")]
mod soft_bodies;
#[cfg(feature = "softbody")]
mod soft_queries;
#[cfg(any(feature = "softbody", feature = "fluid"))]
pub(crate) mod solver_arena;
mod tick;
mod view;

use std::collections::VecDeque;

use tumult_collide::Geometry;
use tumult_core::{FixedClock, Result, StateHasher};
use tumult_dynamics::{BodyRef, Event, RigidSolver, World, WorldDef};
use tumult_fields::Fields;
#[cfg(feature = "fluid")]
use tumult_fluid::{Fluid, FluidSpace as ParticleSpace};
#[cfg(feature = "gpu")]
use tumult_gpu_cloth::GpuCloth;
#[cfg(not(feature = "fluid"))]
use tumult_math::Space as ParticleSpace;
#[cfg(feature = "softbody")]
use tumult_softbody::{SoftBody, SoftEvent};

pub use self::checkpoint::SimulationCheckpoint;
#[cfg(feature = "fluid")]
pub use self::fluids::FluidId;
#[cfg(feature = "gpu")]
pub use self::gpu_cloths::GpuClothId;
#[cfg(feature = "softbody")]
pub use self::soft_bodies::SoftBodyId;
#[cfg(any(feature = "softbody", feature = "fluid"))]
use self::solver_arena::SolverArena;
pub use self::view::{Pick, Picked};

/// A space that a [`Simulation`] can be in: `D2` with the `dim2` feature, and `D3` with `dim3`.
pub trait Dimension: Geometry + ParticleSpace {
    /// Its rigid-body solver.
    type Solver: RigidSolver<Self>;
}

#[cfg(feature = "dim2")]
impl Dimension for tumult_math::D2 {
    type Solver = tumult_rigid2d::Solver;
}

#[cfg(feature = "dim3")]
impl Dimension for tumult_math::D3 {
    type Solver = tumult_rigid3d::Solver;
}

/// Rigid bodies, soft bodies, fluids and force fields, which act on each other under one gravity, scale and clock.
///
/// Give it each frame's time, and it takes as many fixed ticks as are due.
#[doc(alias = "PhysicsSystem", alias = "PhysicsPipeline")]
pub struct Simulation<S: Dimension> {
    pub(crate) world: World<S, S::Solver>,
    pub(crate) state: State<S>,
    #[cfg(feature = "gpu")]
    pub(crate) gpu_cloths: SolverArena<GpuClothId, GpuCloth<S>>,
    changes: changes::BodyChanges,
    scratch: tick::Scratch<S>,
}

/// A simulation's state on the CPU, except for its rigid world.
pub(crate) struct State<S: Dimension> {
    pub(crate) fields: Fields<S>,
    pub(crate) clock: FixedClock,
    pub(crate) ticks: u64,
    pub(crate) events: VecDeque<Event<S>>,
    #[cfg(feature = "softbody")]
    pub(crate) soft_events: Vec<(SoftBodyId, SoftEvent<S>)>,
    #[cfg(feature = "softbody")]
    pub(crate) soft_bodies: SolverArena<SoftBodyId, SoftBody<S>>,
    #[cfg(feature = "fluid")]
    pub(crate) fluids: SolverArena<FluidId, Fluid<S>>,
}

tumult_core::clone_in_place!([S: Dimension] State<S> {
    fields, clock, ticks, events,
    #[cfg(feature = "softbody")] soft_events,
    #[cfg(feature = "softbody")] soft_bodies,
    #[cfg(feature = "fluid")] fluids,
});

impl<S: Dimension> std::fmt::Debug for Simulation<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Simulation")
            .field("world", &self.world)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}

impl<S: Dimension> Simulation<S> {
    /// An empty one, with 60 ticks a second. Its world's gravity and unit scale are those of all its parts.
    pub fn new(def: WorldDef<S>) -> Result<Self> {
        let world = World::new(def)?;
        let state = State {
            fields: Fields::pixels(world.units_per_metre())?,
            clock: FixedClock::default(),
            ticks: 0,
            events: VecDeque::new(),
            #[cfg(feature = "softbody")]
            soft_events: Vec::new(),
            #[cfg(feature = "softbody")]
            soft_bodies: SolverArena::default(),
            #[cfg(feature = "fluid")]
            fluids: SolverArena::default(),
        };
        Ok(Self {
            world,
            state,
            #[cfg(feature = "gpu")]
            gpu_cloths: SolverArena::default(),
            changes: changes::BodyChanges::default(),
            scratch: tick::Scratch::default(),
        })
    }

    /// Its rigid bodies, to read and query.
    pub fn world(&self) -> &World<S, S::Solver> {
        &self.world
    }

    /// Its rigid bodies, to edit. Leave stepping them to the simulation.
    pub fn world_mut(&mut self) -> &mut World<S, S::Solver> {
        &mut self.world
    }

    /// Its force fields, which act on all particles and on the bodies that feel them.
    pub fn fields(&self) -> &Fields<S> {
        &self.state.fields
    }

    /// Its force fields, to edit.
    pub fn fields_mut(&mut self) -> &mut Fields<S> {
        &mut self.state.fields
    }

    /// Its clock.
    pub fn clock(&self) -> FixedClock {
        self.state.clock
    }

    /// Replaces its clock. A tick may be from a microsecond to 0.1 s long.
    pub fn set_clock(&mut self, clock: FixedClock) -> Result<()> {
        tumult_math::check::within("tick", clock.tick_length(), 1e-6..=0.1)?;
        self.state.clock = clock;
        Ok(())
    }

    /// How many ticks it has taken.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// What happened to rigid bodies in all ticks of the last frame, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<S>> {
        self.state.events.iter().copied()
    }

    /// Takes the next of the [`events`](Self::events). It leaves the simulation free, so the loop can remove bodies.
    pub fn pop_event(&mut self) -> Option<Event<S>> {
        self.state.events.pop_front()
    }

    /// The rigid bodies that any tick of the last frame moved, each once, so that a game need copy only their poses.
    ///
    /// A frame with no tick moves none. If you draw between ticks, use the world's own
    /// [`moved_bodies`](World::moved_bodies) as well, which are those whose [drawn poses](Self::drawn_pose) are under way.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.changes.moved.iter().filter_map(|&id| self.world.body(id).ok())
    }

    /// The rigid bodies that the last frame left asleep, and that were awake at the end of the one before.
    pub fn slept_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.changes.slept.iter().filter_map(|&id| self.world.body(id).ok())
    }

    /// The rigid bodies that the last frame left awake, and that were asleep at the end of the one before.
    pub fn woken_bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.changes.woke.iter().filter_map(|&id| self.world.body(id).ok())
    }

    /// Makes the world point `origin` the new origin of all its parts, as [`World::shift_origin`] does.
    pub fn shift_origin(&mut self, origin: S::Vector) -> Result<()> {
        let mut state = self.state.clone();
        state.fields.shift_origin(origin)?;
        state.events.iter_mut().for_each(|event| event.shift_origin(origin));
        #[cfg(feature = "softbody")]
        {
            state.soft_bodies.iter_mut().try_for_each(|(_, body)| body.shift_origin(origin))?;
            state.soft_bodies.for_frame_accelerations(|accelerations| accelerations.shift_origin(S::lift(origin)));
            state.soft_events.iter_mut().for_each(|(_, event)| event.shift_origin(origin));
        }
        #[cfg(feature = "fluid")]
        {
            state.fluids.iter_mut().try_for_each(|(_, fluid)| fluid.shift_origin(origin))?;
            state.fluids.for_frame_accelerations(|accelerations| accelerations.shift_origin(S::lift(origin)));
        }
        #[cfg(feature = "gpu")]
        self.gpu_cloths().try_for_each(|(_, cloth)| cloth.check_shift_origin(origin))?;
        self.world.shift_origin(origin)?;
        self.state = state;
        #[cfg(feature = "gpu")]
        {
            self.gpu_cloths.iter_mut().try_for_each(|(_, cloth)| cloth.shift_origin(origin))?;
            self.gpu_cloths.for_frame_accelerations(|accelerations| accelerations.shift_origin(S::lift(origin)));
        }
        Ok(())
    }

    /// A hash of all its parts but GPU cloth. Compare it only within one release of Tumult, on one platform.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new(self.state.ticks as usize);
        hasher.word(self.world.state_hash());
        #[cfg(feature = "softbody")]
        self.soft_bodies().flat_map(|(id, body)| [id.to_bits(), body.state_hash()]).for_each(|word| hasher.word(word));
        #[cfg(feature = "fluid")]
        self.fluids().flat_map(|(id, fluid)| [id.to_bits(), fluid.state_hash()]).for_each(|word| hasher.word(word));
        hasher.finish()
    }

    /// Cross-checks the internal structures of all its parts. It is slow, and an error is a fault in Tumult.
    pub fn validate(&self) -> Result<()> {
        #[cfg(feature = "softbody")]
        self.soft_bodies().try_for_each(|(_, body)| body.validate())?;
        #[cfg(feature = "fluid")]
        self.fluids().try_for_each(|(_, fluid)| fluid.validate())?;
        self.world.validate()
    }
}
