//! The soft body: making it, stepping it and reading it.

use std::borrow::Borrow;
use std::sync::Arc;

use tumult_core::{Result, StateHasher};
use tumult_fields::Accelerations;
use tumult_math::{Aabb, Pose, Space, Vector, check};

use crate::def::{GridDef, SoftBodyDef};
use crate::event::SoftEvent;
use crate::layout::closed_surface::ClosedSurface;
use crate::settings::SoftBodySettings;
use crate::solver::substep::Workspace;
use crate::state::{HeldParticle, InitialState, State, check_fit};
use crate::topology::{Grid, Topology, TopologyKind};

/// A cloth, a rope, a soft solid, or particles and springs.
///
/// Particles are named by their index, which lasts: tearing only adds more. A call that returns an error has changed
/// nothing. A clone goes on exactly as the original does.
#[doc(alias("Cloth", "Rope", "Deformable", "XPBD", "PBD"))]
pub struct SoftBody<S: Space> {
    pub(crate) state: State<S>,
    pub(crate) workspace: Option<Box<Workspace>>,
    /// From its step to the fluid's, in the same tick.
    pub(crate) owed: Option<tumult_coupling::Wrench>,
}

impl<S: Space> Clone for SoftBody<S> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), workspace: None, owed: None }
    }

    fn clone_from(&mut self, source: &Self) {
        self.state.clone_from(&source.state);
    }
}

tumult_core::define_checkpoint! {
    /// A copy of all that a soft body remembers. Its links and triangles are shared with the body, not copied.
    SoftBodyCheckpoint<S: Space>(State<S>) for [S: Space] SoftBody<S>
}

impl<S: Space> std::fmt::Debug for SoftBody<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (particles, steps) = (self.particle_count(), self.state.steps);
        formatter.debug_struct("SoftBody").field("particles", &particles).field("steps", &steps).finish_non_exhaustive()
    }
}

impl<S: Space> SoftBody<S> {
    /// Makes one, at rest.
    pub fn new(def: impl Borrow<SoftBodyDef<S>>) -> Result<Self> {
        Ok(Self { state: State::new(def.borrow().checked()?)?, workspace: None, owed: None })
    }

    /// What happened in the last step, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = SoftEvent<S>> {
        self.state.events.iter().copied()
    }

    /// Returns to how it was made: its shape, its pins, no tears and nothing added. Its settings stay.
    pub fn reset(&mut self) {
        self.state = State::starting(Arc::clone(&self.state.initial), self.state.reset_settings());
    }

    /// How many particles it has.
    pub fn particle_count(&self) -> usize {
        self.state.positions.len()
    }

    /// Where its particles are, in world units.
    pub fn positions(&self) -> &[S::Vector] {
        &self.state.positions
    }

    /// Where they were `fraction` (0 to 1) of the way through the last step.
    pub fn positions_between(&self, fraction: f32) -> impl ExactSizeIterator<Item = S::Vector> {
        (0..self.particle_count()).map(move |index| self.state.between(index, fraction))
    }

    /// How they move, in world units a second.
    pub fn velocities(&self) -> &[S::Vector] {
        &self.state.velocities
    }

    /// Each particle's mass, in kilograms. Of those that are welded together, the first has it all.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        self.state.topology.relative_masses.iter().map(|share| share * self.state.settings.particle_mass)
    }

    /// The mass of the whole, in kilograms.
    pub fn total_mass(&self) -> f32 {
        self.masses().map(f64::from).sum::<f64>() as f32
    }

    /// The ends of each link that resists stretch, then of each spring.
    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> {
        let topology = &self.state.topology;
        let ends = topology.stretch.iter().chain(topology.springs.iter().map(|(ends, _)| ends));
        ends.map(|ends| ends.map(|end| end as usize))
    }

    /// The triangles of a cloth, of a 3D solid's surface, or of a 2D solid. Tears change their corners, not their
    /// order, but a 3D solid's are listed anew.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.state.topology.triangles
    }

    /// Its layout, if it was made as a grid.
    pub fn grid(&self) -> Option<Grid> {
        if let TopologyKind::Grid(grid) = self.state.topology.kind { Some(grid) } else { None }
    }

    /// Where its origin was placed when it was made.
    pub fn origin(&self) -> S::Vector {
        S::flatten(self.state.initial.origin)
    }

    /// The area (2D) or volume that it encloses, in world units, if it is closed.
    pub fn volume(&self) -> Option<f32> {
        let (positions, closed_surface) =
            (self.positions(), ClosedSurface::of(&self.state.topology, self.state.settings.is_2d)?);
        Some(closed_surface.signed_volume(|particle| S::lift(positions[particle as usize] - positions[0])).abs())
    }

    /// Its particles at rest, and what joins them, as tears and additions have left them.
    pub fn topology(&self) -> &Topology {
        &self.state.topology
    }

    /// The particles that are pinned or grabbed, in order of index.
    pub fn held_particles(&self) -> &[HeldParticle] {
        &self.state.held
    }

    /// A definition of the body that [`reset`](Self::reset) gives: its first shape and pins, with its present settings.
    pub fn to_def(&self) -> SoftBodyDef<S> {
        let InitialState { topology, origin, rotation, pins } = &*self.state.initial;
        let (settings, origin) = (self.state.reset_settings(), S::flatten(*origin));
        if let TopologyKind::Grid(grid) = topology.kind {
            let def = GridDef { grid, pose: Pose::new(origin, *rotation), settings, pins: pins.clone() }.to_def();
            if def.checked().is_ok_and(|plain| plain.topology == **topology) {
                return def;
            }
        }
        SoftBodyDef::from_topology(Topology::clone(topology)).at(origin).with_exactly(settings, pins)
    }

    /// Whether it is awake. A sleeper does not move, and wakes when anything is done to it or comes near.
    pub fn is_awake(&self) -> bool {
        !self.state.rest.is_asleep()
    }

    /// Wakes it.
    pub fn wake(&mut self) {
        self.state.rest.wake();
    }

    /// How many sub-steps the last step took.
    pub fn substeps_taken(&self) -> u32 {
        self.state.substeps
    }

    /// A hash of every position and velocity. Compare it only within one release of Tumult, on one platform.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::new(self.particle_count());
        self.positions().iter().chain(self.velocities()).for_each(|vector| hasher.numbers(vector.components()));
        hasher.finish()
    }

    /// Cross-checks the internal structures. It is slow, and an error is a fault in Tumult.
    pub fn validate(&self) -> Result<()> {
        self.state.validate().map_err(|reason| check::invalid("soft body state", reason))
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

    /// A box that holds it through a coming step of `dt`, unless something throws it.
    pub fn swept_bounds(&self, dt: f32) -> Aabb<S> {
        let State { positions, velocities, held, settings, .. } = &self.state;
        let gain = (3.0 * settings.units_per_metre + settings.gravity.length() * dt) * dt;
        if let Some(bounds) = self.state.sleeping_bounds().filter(|_| !self.state.is_disturbed()) {
            return bounds.grown(gain);
        }
        let swept =
            |(&at, &velocity): (&S::Vector, &S::Vector)| Aabb::<S>::from_points([at, at + velocity * (2.0 * dt)]);
        let behind = held.iter().map(|held| S::flatten(held.from));
        let bounds =
            positions.iter().zip(velocities).map(swept).fold(Aabb::from_points(behind), |all, own| all.union(&own));
        bounds.grown(settings.particle_radius + gain)
    }

    /// All its settings at once.
    pub fn settings(&self) -> &SoftBodySettings {
        &self.state.settings
    }

    fn edit_settings(&mut self, edit: impl FnOnce(&mut SoftBodySettings)) -> Result<()> {
        let mut settings = self.state.settings;
        edit(&mut settings);
        settings.check()?;
        check_fit(&settings, Some(&self.state.settings), &self.state.topology)?;
        if std::mem::replace(&mut self.state.settings, settings) != settings {
            self.state.rest.wake();
        }
        Ok(())
    }

    settings_table!(settings_accessors);
    own_settings_table!(settings_accessors);
}
