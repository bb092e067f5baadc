//! All that a soft body remembers from one step to the next.

use std::sync::Arc;

use tumult_core::{BodyId, Result};
use tumult_coupling::{FluidLoad, ProxyHistory, Rest};
use tumult_fields::Accelerations;
use tumult_math::glam::Vec3;
use tumult_math::{Space, Vector, check};

use crate::adaptive_iterations::AdaptiveIterations;
use crate::carrier::PinnedBody;
use crate::def::CheckedDef;
use crate::event::SoftEvent;
use crate::geodesics::Geodesics;
use crate::layout::SolverLayout;
use crate::settings::{EasedSettings, SoftBodySettings};
use crate::skin::worn::WornSkin;
use crate::solver::self_collision::verlet_list::CrossedPairs;
use crate::topology::{Topology, TopologyKind};

/// What holds a particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hold {
    /// A pin in place.
    Pin,
    /// The grab.
    Grab,
    /// A pin at a point in a rigid body's coordinates.
    Body(BodyId, Vec3),
}

/// A particle that is not free.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeldParticle {
    /// Its index.
    pub particle: u32,
    /// What holds it.
    pub hold: Hold,
    /// Where the last step left it, in world units. The next one carries it from here to where it has since been put.
    pub from: Vec3,
}

impl HeldParticle {
    /// A particle that the last step left at `from`, in world units, with 2D lifted to Z = 0.
    pub fn new(particle: u32, hold: Hold, from: Vec3) -> Self {
        Self { particle, hold, from }
    }
}

/// The body as it was made.
#[derive(Clone, Debug)]
pub(crate) struct InitialState<S: Space> {
    pub(crate) topology: Arc<Topology>,
    pub(crate) origin: Vec3,
    /// The topology has been turned by this already.
    pub(crate) rotation: S::Rotation,
    pub(crate) pins: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct State<S: Space> {
    pub(crate) settings: SoftBodySettings,
    pub(crate) initial: Arc<InitialState<S>>,
    pub(crate) topology: Arc<Topology>,
    /// The topology as the solver wants it. It is dropped when that changes.
    pub(crate) layout: Option<Arc<SolverLayout>>,
    pub(crate) positions: Vec<S::Vector>,
    /// What rounding left out of each position. Far from the origin it would otherwise shake the links.
    pub(crate) rounding_errors: Vec<Vec3>,
    pub(crate) velocities: Vec<S::Vector>,
    /// How far the last step moved each.
    pub(crate) displacements: Vec<S::Vector>,
    /// What fluid does to each. It is empty while the body is dry, and may be short.
    pub(crate) fluid_loads: Vec<FluidLoad>,
    /// In order of particle.
    pub(crate) held: Vec<HeldParticle>,
    pub(crate) pinned_bodies: Vec<PinnedBody>,
    pub(crate) skin: Option<WornSkin>,
    /// Those of its long-range attachments. They are dropped when the topology changes.
    pub(crate) geodesics: Option<Arc<Geodesics>>,
    pub(crate) rest: Rest,
    pub(crate) forces: Vec<(u32, Vec3)>,
    pub(crate) accelerations: Accelerations,
    pub(crate) eased: EasedSettings,
    pub(crate) adaptive_iterations: AdaptiveIterations,
    /// The gas that it held before it tore.
    pub(crate) escaped_gas: Option<f32>,
    pub(crate) proxy_history: Vec<ProxyHistory>,
    pub(crate) crossed_pairs: CrossedPairs,
    pub(crate) events: Vec<SoftEvent<S>>,
    /// The time before which it cannot tear.
    pub(crate) next_tear: f64,
    pub(crate) time: f64,
    pub(crate) steps: u64,
    pub(crate) substeps: u32,
}

tumult_core::clone_in_place!([S: Space] State<S> {
    settings, initial, topology, layout, positions, rounding_errors, velocities, displacements, fluid_loads, held, pinned_bodies, skin,
    geodesics, rest, forces, accelerations, eased, adaptive_iterations, escaped_gas, proxy_history, crossed_pairs, events,
    next_tear, time, steps, substeps,
});

impl<S: Space> State<S> {
    pub(crate) fn new(CheckedDef { topology, pose, settings, pins }: CheckedDef<S>) -> Result<Self> {
        check_fit(&settings, None, &topology)?;
        let (topology, origin, rotation) = (Arc::new(topology), S::lift(pose.position()), pose.rotation());
        let mut state = Self::starting(Arc::new(InitialState { topology, origin, rotation, pins }), settings);
        state.layout();
        Ok(state)
    }

    pub(crate) fn starting(initial: Arc<InitialState<S>>, settings: SoftBodySettings) -> Self {
        let InitialState { topology, origin, pins, .. } = &*initial;
        let rests = topology.weld_roots.iter().map(|&weld_root| topology.rest[weld_root as usize]);
        let pinned = |&particle: &u32| HeldParticle {
            particle,
            hold: Hold::Pin,
            from: *origin + topology.rest[particle as usize],
        };
        Self {
            settings,
            topology: Arc::clone(topology),
            layout: None,
            positions: rests.clone().map(|rest| S::flatten(*origin + rest)).collect(),
            rounding_errors: rests.map(|rest| rest - ((*origin + rest) - *origin)).collect(),
            velocities: vec![S::Vector::ZERO; topology.len()],
            displacements: vec![S::Vector::ZERO; topology.len()],
            fluid_loads: Vec::new(),
            held: pins.iter().map(pinned).collect(),
            pinned_bodies: Vec::new(),
            skin: None,
            geodesics: None,
            rest: Rest::default(),
            forces: Vec::new(),
            accelerations: Accelerations::default(),
            eased: EasedSettings { gas: 1.0, fold_angle: settings.max_fold_angle },
            adaptive_iterations: AdaptiveIterations::default(),
            escaped_gas: None,
            proxy_history: Vec::new(),
            crossed_pairs: CrossedPairs::default(),
            events: Vec::new(),
            next_tear: 0.0,
            time: 0.0,
            steps: 0,
            substeps: 0,
            initial,
        }
    }

    /// Its settings, with the gas that a tear let out.
    pub(crate) fn reset_settings(&self) -> SoftBodySettings {
        SoftBodySettings { gas: self.settings.gas.or(self.escaped_gas), ..self.settings }
    }

    pub(crate) fn layout(&mut self) -> &Arc<SolverLayout> {
        let position = |particle: u32| S::lift(self.positions[particle as usize]);
        self.layout.get_or_insert_with(|| Arc::new(SolverLayout::new(&self.topology, self.settings.is_2d, position)))
    }

    /// Where a particle was `fraction` of the way through the last step.
    pub(crate) fn between(&self, index: usize, fraction: f32) -> S::Vector {
        self.positions[index] - self.displacements[index] * (1.0 - fraction)
    }

    pub(crate) fn structure_mut(&mut self) -> &mut Topology {
        (self.layout, self.geodesics) = (None, None);
        self.rest.wake();
        Arc::make_mut(&mut self.topology)
    }

    /// The place of a particle among the held ones, or where it would go.
    pub(crate) fn find_held(&self, particle: u32) -> Result<usize, usize> {
        self.held.binary_search_by_key(&particle, |held| held.particle)
    }

    /// Runs `edit` on the index of a weld root, and of each particle that is welded to it.
    pub(crate) fn for_welded(&mut self, weld_root: u32, mut edit: impl FnMut(&mut Self, usize)) {
        let has_welds = self.layout.as_ref().is_none_or(|layout| layout.count < self.topology.len());
        let end = if has_welds { self.topology.len() } else { weld_root as usize + 1 };
        for index in weld_root as usize..end {
            if self.topology.weld_roots[index] == weld_root {
                edit(self, index);
            }
        }
    }
}

/// Checks that a topology can do what `settings` ask, beyond what `before` did.
pub(crate) fn check_fit(
    settings: &SoftBodySettings,
    before: Option<&SoftBodySettings>,
    topology: &Topology,
) -> Result<()> {
    if settings.young_modulus.is_some() && topology.kind != TopologyKind::Solid {
        return Err(check::invalid("Young's modulus", "only a solid has one"));
    }
    let gains_gas = settings.gas.is_some() && before.is_none_or(|before| before.gas.is_none());
    if gains_gas && (topology.kind == TopologyKind::Solid || !topology.is_closed(settings.is_2d)) {
        return Err(check::invalid("gas", "it needs a hollow, closed outline or mesh, all wound one way"));
    }
    Ok(())
}
