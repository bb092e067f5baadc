//! The fluid.

use std::borrow::BorrowMut;

use smallvec::SmallVec;
use tumult_core::{Filter, Result, StepReport};
use tumult_coupling::Environment;
use tumult_fields::Accelerations;
use tumult_math::{Aabb, Color, D2, D3, SimdLevel, Space, Vector, check};

use crate::def::{FluidDef, MAX_CAPACITY};
use crate::model::FluidModel;
use crate::state::{ParticleId, State};
use crate::step::context::Workspace;
use crate::step::{CompiledStep, swept_bounds};

/// The most fluids that can step together.
pub const MAX_TOGETHER: usize = 64;

/// A space that fluid can be in: [`D2`] or [`D3`]. It is sealed.
pub trait FluidSpace: Space + CompiledStep {}

impl FluidSpace for D2 {}
impl FluidSpace for D3 {}

/// A body of particles. A call that returns an error has changed nothing.
///
/// Its slices are all in the order in which the particles were added. A step never reorders them.
#[doc(alias("SPH", "Liquid", "LiquidWorld", "ParticleSystem"))]
pub struct Fluid<S: FluidSpace> {
    pub(crate) state: State<S>,
    workspace: Option<Box<Workspace<S>>>,
}

impl<S: FluidSpace> std::fmt::Debug for Fluid<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (model, particles) = (self.model(), self.particle_count());
        formatter.debug_struct("Fluid").field("model", &model).field("particles", &particles).finish_non_exhaustive()
    }
}

/// The copy goes on with the same bits.
impl<S: FluidSpace> Clone for Fluid<S> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), workspace: None }
    }

    fn clone_from(&mut self, source: &Self) {
        self.state.clone_from(&source.state);
    }
}

tumult_core::define_checkpoint! {
    /// A copy of all that a fluid remembers.
    FluidCheckpoint<S: FluidSpace>(State<S>) for [S: FluidSpace] Fluid<S>
}

impl<S: FluidSpace> Fluid<S> {
    /// A fluid with no particles yet.
    pub fn new(def: FluidDef<S>) -> Result<Self> {
        Ok(Self { state: State::new(def, def.checked_sizes()?), workspace: None })
    }

    /// Advances by `dt` seconds, in as many sub-steps as its depth and speed need.
    ///
    /// A step of zero changes nothing. A negative or NaN one is an error.
    pub fn step(&mut self, dt: f32) -> Result<StepReport> {
        self.step_in(dt, Environment::default())
    }

    /// Steps among the solids of `&mut world`, under `&fields`, or both as `(&mut world, &fields)`.
    ///
    /// Step the world after it, by the same `dt`: that is when its bodies feel the fluid.
    pub fn step_in<'a>(&mut self, dt: f32, environment: impl Into<Environment<'a, S>>) -> Result<StepReport> {
        Self::step_together(std::slice::from_mut(self), dt, environment)
    }

    /// As [`step_in`](Self::step_in), for up to 64 that act on each other. Each must [mix](Self::can_step_with) with all the rest.
    ///
    /// All take the sub-steps of the one that needs most, so step apart those that cannot touch.
    pub fn step_together<'a>(
        fluids: &mut [impl BorrowMut<Self>],
        dt: f32,
        environment: impl Into<Environment<'a, S>>,
    ) -> Result<StepReport> {
        let report = StepReport::for_step(dt)?;
        check::within("count of fluids that step together", fluids.len(), 0..=MAX_TOGETHER)?;
        let all = || fluids.iter().map(|fluid| fluid.borrow());
        if !all().enumerate().all(|(index, fluid)| all().take(index).all(|other| fluid.can_step_with(other))) {
            return Err(check::invalid("fluids", "their units, models or spacings are too unlike to step together"));
        }
        let count = all().map(|fluid| fluid.particle_count()).sum();
        check::within("count of particles that step together", count, 0..=MAX_CAPACITY)?;
        if let Some(first) = fluids.first_mut().filter(|_| report.simulated > 0.0) {
            let mut workspace = first.borrow_mut().workspace.take().unwrap_or_default();
            let mut states: SmallVec<[_; 8]> = fluids.iter_mut().map(|fluid| &mut fluid.borrow_mut().state).collect();
            let outcome = S::step_fluids(&mut states, &mut workspace, report.simulated, environment.into());
            drop(states);
            fluids[0].borrow_mut().workspace = Some(workspace);
            outcome?;
        }
        Ok(report)
    }

    /// Whether two can act on each other. They need the same units, and either both are water, with spacings within a factor of 8 in 2D or
    /// 4 in 3D, or they are the same relaxation.
    pub fn can_step_with(&self, other: &Self) -> bool {
        let ratio = self.spacing().max(other.spacing()) / self.spacing().min(other.spacing());
        self.units_per_metre() == other.units_per_metre()
            && match (self.model(), other.model()) {
                (FluidModel::Water(_), FluidModel::Water(_)) => ratio <= if S::DIMENSIONS == 2 { 8.001 } else { 4.001 },
                (own, other) => own == other,
            }
    }

    /// Whether it is awake. It sleeps once it is still and the bodies near it sleep, and any change there wakes it.
    pub fn is_awake(&self) -> bool {
        !self.state.rest.is_asleep()
    }

    /// Wakes it.
    pub fn wake(&mut self) {
        self.state.rest.wake();
    }

    /// Whether it falls asleep at rest, if its world allows that.
    pub fn can_sleep(&self) -> bool {
        self.state.def.can_sleep
    }

    /// Sets that, and wakes it.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.state.def.can_sleep = can_sleep;
        self.wake();
    }

    /// Accelerates every particle through the next step, in world units a second squared. Calls add up.
    pub fn apply_acceleration(&mut self, acceleration: S::Vector) -> Result<()> {
        self.state.accelerations.add_uniform::<S>(acceleration)
    }

    /// Through the next step, accelerates the particles r from `point` toward it by `strength·(1 − r/radius)`.
    ///
    /// `strength` is in world units a second squared, and a negative one repels. Calls add up.
    pub fn attract(&mut self, point: S::Vector, radius: f32, strength: f32) -> Result<()> {
        self.state.accelerations.add_attractor::<S>(point, radius, strength)
    }

    /// Makes the world point `origin` the new origin, for its particles and its bounds.
    pub fn shift_origin(&mut self, origin: S::Vector) -> Result<()> {
        let drains = self.drains().flat_map(|(_, region)| [region.min(), region.max()]);
        let plumbing = self.nozzles().map(|(_, nozzle)| nozzle.position).chain(drains);
        check::shift(origin, self.positions().iter().copied().chain(plumbing))?;
        let bounds = self.bounds().map(|bounds| bounds.translated(-origin));
        self.redefine(FluidDef { bounds, ..self.state.def })?;
        self.state.positions.iter_mut().for_each(|position| *position -= origin);
        self.state.plumbing.nozzles.iter_mut().for_each(|(_, nozzle, _)| nozzle.position -= origin);
        self.state.plumbing.drains.iter_mut().for_each(|(_, region, _)| *region = region.translated(-origin));
        self.state.accelerations.shift_origin(S::lift(origin));
        self.state.proxy_states.iter_mut().for_each(|body| body.center -= S::lift(origin));
        Ok(())
    }

    /// How many particles there are.
    pub fn particle_count(&self) -> usize {
        self.state.ids.len()
    }

    /// The most particles that it holds.
    pub fn capacity(&self) -> usize {
        self.state.def.capacity
    }

    /// The particles' ids, which ascend.
    pub fn ids(&self) -> &[ParticleId] {
        &self.state.ids
    }

    /// Where a particle now is in the slices. It moves only when earlier particles are removed.
    pub fn index_of(&self, id: ParticleId) -> Result<usize> {
        self.state.ids.binary_search(&id).map_err(|_| check::stale(id))
    }

    /// The particles' positions, in world units.
    pub fn positions(&self) -> &[S::Vector] {
        &self.state.positions
    }

    /// Where they were `fraction` (0 to 1) of the way through the last step.
    pub fn positions_between(&self, fraction: f32) -> impl ExactSizeIterator<Item = S::Vector> {
        self.positions()
            .iter()
            .zip(&self.state.displacements)
            .map(move |(&position, &shift)| position - shift * (1.0 - fraction))
    }

    /// The particles' velocities, in world units a second.
    pub fn velocities(&self) -> &[S::Vector] {
        &self.state.velocities
    }

    /// The particles' densities after the last step: kg/m² or kg/m³ for water, and Σq² for relaxation.
    ///
    /// They are lower at a free surface, where neighbours are missing.
    pub fn densities(&self) -> &[f32] {
        &self.state.densities
    }

    /// The density that the particles seek, in the units of [`densities`](Self::densities).
    pub fn rest_density(&self) -> f32 {
        self.state.rest_density()
    }

    /// The side of the square or cube that a particle fills at rest, in world units.
    pub fn spacing(&self) -> f32 {
        self.state.sizes.spacing
    }

    /// The mass of one particle of its own material, in kg.
    pub fn particle_mass(&self) -> f32 {
        self.state.mass_of_water() * self.state.def.own_material().density()
    }

    /// The world units in a metre.
    pub fn units_per_metre(&self) -> f32 {
        self.state.def.units_per_metre
    }

    /// Its [`density`](FluidDef::density) toward rigid bodies: kg/m² in 2D and kg/m³ in 3D.
    pub fn density(&self) -> f32 {
        self.state.def.density
    }

    /// The most sub-steps that it takes for each 1/60 s.
    pub fn max_substeps(&self) -> u32 {
        self.state.def.max_substeps
    }

    /// The most threads that a step may use.
    pub fn threads(&self) -> usize {
        self.state.def.threads
    }

    /// The SIMD instructions that a step may use.
    pub fn simd(&self) -> SimdLevel {
        self.state.def.simd
    }

    /// A definition of an empty fluid with its present settings.
    pub fn to_def(&self) -> FluidDef<S> {
        self.state.def
    }

    /// Its model, with that model's settings.
    pub fn model(&self) -> FluidModel {
        self.state.def.model
    }

    /// Changes its model or that model's settings. The particles stay.
    pub fn set_model(&mut self, model: impl Into<FluidModel>) -> Result<()> {
        let footing = |fluid: &Self| (std::mem::discriminant(&fluid.model()), fluid.state.sizes.support_radius);
        let before = footing(self);
        self.redefine(FluidDef { model: model.into(), ..self.state.def })?;
        if footing(self) != before {
            let rest_density = self.rest_density();
            self.state.densities.fill(rest_density);
            self.state.pressures.fill(0.0);
            self.state.stresses.clear();
            self.state.cfl = Default::default();
        }
        Ok(())
    }

    /// Gravity, in world units a second squared.
    pub fn gravity(&self) -> S::Vector {
        self.state.gravity
    }

    /// Whether gravity was set. If not, it follows that of the world.
    pub fn has_own_gravity(&self) -> bool {
        self.state.def.gravity.is_some()
    }

    /// Sets gravity, in world units a second squared. From then on it ignores a world's.
    pub fn set_gravity(&mut self, gravity: S::Vector) -> Result<()> {
        if check::bounded("gravity", gravity)? != self.state.gravity {
            self.wake();
        }
        self.state.gravity = gravity;
        self.state.def.gravity = Some(gravity);
        Ok(())
    }

    /// The box that it is kept in.
    pub fn bounds(&self) -> Option<Aabb<S>> {
        self.state.def.bounds
    }

    /// Keeps the particles inside a box, which must be at least a particle across. Those outside are put inside.
    pub fn set_bounds(&mut self, bounds: Aabb<S>) -> Result<()> {
        self.redefine(self.state.def.bounds(bounds))?;
        let inner = bounds.grown(-0.5 * self.state.sizes.diameter);
        for position in self.state.positions.iter_mut().filter(|position| !bounds.contains_point(**position)) {
            *position = position.upper(inner.min()).lower(inner.max());
        }
        Ok(())
    }

    /// Removes the bounds.
    pub fn clear_bounds(&mut self) {
        self.state.def.bounds = None;
        self.wake();
    }

    /// Which colliders it meets.
    pub fn filter(&self) -> Filter {
        self.state.def.filter
    }

    /// Sets which colliders it meets.
    pub fn set_filter(&mut self, filter: Filter) {
        self.state.def.filter = filter;
        self.wake();
    }

    /// The colour that it is drawn in.
    pub fn color(&self) -> Color {
        self.state.def.color
    }

    /// Sets the colour that it is drawn in.
    pub fn set_color(&mut self, color: Color) {
        self.state.def.color = color;
    }

    /// The sub-steps that the last step took.
    pub fn substeps_taken(&self) -> u32 {
        self.state.cfl.substeps
    }

    /// A hash of every id, position, velocity and pressure. Two fluids that have drifted apart by one bit differ in it.
    ///
    /// Compare it only within one release of Tumult, on one platform.
    pub fn state_hash(&self) -> u64 {
        self.state.hash()
    }

    /// Cross-checks the internal structures. An error is a fault in Tumult.
    pub fn validate(&self) -> Result<()> {
        self.state.validate().map_err(|reason| check::invalid("fluid state", reason))
    }

    /// What [`apply_acceleration`](Self::apply_acceleration) and [`attract`](Self::attract) have queued for the next
    /// step.
    pub fn accelerations(&self) -> &Accelerations {
        &self.state.accelerations
    }

    /// The same, to change: for example to apply them again before each of several steps.
    pub fn accelerations_mut(&mut self) -> &mut Accelerations {
        &mut self.state.accelerations
    }

    /// A box that holds all that it can touch in a coming step of `dt`. It is empty if there are no particles.
    pub fn swept_bounds(&self, dt: f32) -> Aabb<S> {
        if self.state.ids.is_empty() { Aabb::empty() } else { swept_bounds(&self.state, dt) }
    }

    pub(crate) fn redefine(&mut self, def: FluidDef<S>) -> Result<()> {
        if !self.state.materials.is_empty() && !matches!(def.model, FluidModel::Water(_)) {
            return Err(check::invalid("model", "a fluid of several materials needs the water model"));
        }
        (self.state.sizes, self.state.def) = (def.checked_sizes()?, def);
        self.wake();
        Ok(())
    }
}
