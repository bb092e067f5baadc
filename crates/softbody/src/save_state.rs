//! A soft body as plain data, for save files.

use std::sync::Arc;

use tumult_core::{Archivable, ArchivableList, Archive, Result};
use tumult_fields::Accelerations;
use tumult_math::glam::Vec3;
use tumult_math::{Pose, Space, Vector, check};

use crate::body::SoftBody;
use crate::event::SoftEvent;
use crate::layout::SolverLayout;
use crate::settings::{EasedSettings, SoftBodySettings};
use crate::skin::worn::WornSkin;
use crate::state::{HeldParticle, Hold, InitialState, State, check_fit};
use crate::topology::Topology;

/// All that describes a soft body at one moment, as plain data, without its solver's caches.
///
/// Take one with [`SoftBody::save_state`], store or edit it, and make a body with [`SoftBody::from_save_state`]. That
/// body goes on much as the original does. With [`SoftBody::archive_caches`] too, it goes on with the same bits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoftBodySaveState<S: Space> {
    /// Its settings.
    pub settings: SoftBodySettings,
    /// Where it was made. The rest positions of both topologies already include the rotation.
    pub pose: Pose<S>,
    /// Its topology when it was made, which [`SoftBody::reset`] returns to.
    pub initial_topology: Arc<Topology>,
    /// The particles that were pinned when it was made, in order.
    pub pins: Vec<u32>,
    /// Its topology now.
    pub topology: Arc<Topology>,
    /// One for each particle, in world units.
    pub positions: Vec<S::Vector>,
    /// One for each particle, in world units a second.
    pub velocities: Vec<S::Vector>,
    /// The particles that are pinned or grabbed now, in order.
    pub held: Vec<HeldParticle>,
    /// Its skin.
    pub skin: Option<WornSkin>,
    /// Forces on particles for the next step, in kg·units/s², with 2D lifted to Z = 0.
    pub forces: Vec<(u32, Vec3)>,
    /// The accelerations for the next step.
    pub accelerations: Accelerations,
    /// The gas that it held before it tore.
    pub escaped_gas: Option<f32>,
    /// The seconds that it has simulated.
    pub time: f64,
    /// The steps that it has taken.
    pub steps: u64,
}

impl<S: Space> SoftBodySaveState<S> {
    /// Returns the error that [`SoftBody::from_save_state`] would.
    pub fn validate(&self) -> Result<()> {
        self.clone().into_state().map(drop)
    }

    /// Checks what [`SoftBody::reset`] returns to.
    fn check_initial(&self) -> Result<()> {
        let (initial, pins) = (&self.initial_topology, &self.pins);
        check::pose(self.pose)?;
        if !Arc::ptr_eq(initial, &self.topology) {
            initial.check(self.settings.is_2d)?;
        }
        let is_root = |pin: &u32| initial.weld_roots.get(*pin as usize) == Some(pin);
        if !(pins.is_sorted_by(|a, b| a < b) && pins.iter().all(is_root)) {
            return Err(check::invalid("pins", "they must ascend, and name particles that are not welded to others"));
        }
        check_fit(&SoftBodySettings { gas: self.escaped_gas, ..self.settings }, None, initial)
    }

    fn into_state(self) -> Result<State<S>> {
        let (settings, escaped_gas, count) = (self.settings, self.escaped_gas, self.topology.len());
        if settings.is_2d != (S::DIMENSIONS == 2) {
            return Err(check::invalid("soft body", format_args!("its settings are not for {}D", S::DIMENSIONS)));
        }
        SoftBodySettings { gas: settings.gas.or(escaped_gas), ..settings }.check()?;
        self.topology.check(settings.is_2d)?;
        check_fit(&settings, None, &self.topology)?;
        self.check_initial()?;
        for (name, vectors) in [("positions", &self.positions), ("velocities", &self.velocities)] {
            check::within("count of positions and of velocities", vectors.len(), count..=count)?;
            vectors.iter().try_for_each(|&vector| check::bounded(name, vector).map(drop))?;
        }
        for held in &self.held {
            check::bounded("held position", held.from)?;
            if let Hold::Body(_, anchor) = held.hold {
                check::finite("anchor", anchor)?;
            }
        }
        self.skin.iter().try_for_each(|skin| skin.check(count))?;
        self.forces.iter().try_for_each(|&(_, force)| check::finite("force", force).map(drop))?;
        check::within("time", self.time, 0.0..=f64::MAX)?;
        check::within("steps", self.steps, 0..=u64::MAX / 2)?;

        let Self {
            pose,
            initial_topology,
            pins,
            topology,
            positions,
            velocities,
            held,
            skin,
            forces,
            accelerations,
            ..
        } = self;
        let (origin, rotation) = (S::lift(pose.position()), pose.rotation());
        let starting =
            State::starting(Arc::new(InitialState { topology: initial_topology, origin, rotation, pins }), settings);
        let eased =
            EasedSettings { gas: if self.steps > 0 { settings.gas.unwrap_or(1.0) } else { 1.0 }, ..starting.eased };
        let rounding_errors =
            if positions == starting.positions { starting.rounding_errors.clone() } else { vec![Vec3::ZERO; count] };
        let displacements = vec![S::Vector::ZERO; count];
        let mut state = State {
            topology,
            positions,
            rounding_errors,
            velocities,
            displacements,
            held,
            skin,
            forces,
            accelerations,
            ..starting
        };
        (state.eased, state.escaped_gas, state.time, state.steps) = (eased, escaped_gas, self.time, self.steps);
        state.validate().map_err(|reason| check::invalid("soft body", reason))?;
        Ok(state)
    }
}

impl<S: Space> SoftBody<S> {
    /// Describes it as it is now.
    #[doc(alias = "SaveState")]
    pub fn save_state(&self) -> SoftBodySaveState<S> {
        let (state, initial) = (&self.state, &*self.state.initial);
        SoftBodySaveState {
            settings: state.settings,
            pose: Pose::new(S::flatten(initial.origin), initial.rotation),
            initial_topology: Arc::clone(&initial.topology),
            pins: initial.pins.clone(),
            topology: Arc::clone(&state.topology),
            positions: state.positions.clone(),
            velocities: state.velocities.clone(),
            held: state.held.clone(),
            skin: state.skin.clone(),
            forces: state.forces.clone(),
            accelerations: state.accelerations.clone(),
            escaped_gas: state.escaped_gas,
            time: state.time,
            steps: state.steps,
        }
    }

    /// Makes the body that a [`save_state`](Self::save_state) describes. Every field is checked.
    #[doc(alias = "RestoreState")]
    pub fn from_save_state(saved: SoftBodySaveState<S>) -> Result<Self> {
        let mut state = saved.into_state()?;
        state.layout();
        Ok(Self { state, workspace: None, owed: None })
    }

    /// Writes its solver's caches to `archive`, or reads them into a body just made [from](Self::from_save_state) the
    /// matching save state. The bytes suit one release of Tumult only. If reading fails, discard the body.
    pub fn archive_caches(&mut self, archive: &mut Archive) {
        // Named one by one, so that a new field is not forgotten.
        let State {
            initial: _,
            positions: _,
            velocities: _,
            held: _,
            skin,
            geodesics: _,
            pinned_bodies,
            rest,
            forces: _,
            accelerations: _,
            escaped_gas: _,
            time: _,
            steps: _,
            settings,
            topology,
            layout,
            rounding_errors,
            displacements,
            fluid_loads,
            eased,
            adaptive_iterations,
            proxy_history,
            crossed_pairs,
            events,
            next_tear,
            substeps,
        } = &mut self.state;
        let plain: [&mut dyn Archivable; 12] = [
            pinned_bodies,
            rest,
            &mut settings.gravity,
            rounding_errors,
            displacements,
            fluid_loads,
            eased,
            adaptive_iterations,
            proxy_history,
            crossed_pairs,
            next_tear,
            substeps,
        ];
        plain.into_iter().for_each(|field| field.archive(archive));
        // In 2D a description rounds their rotations.
        if let Some(skin) = skin {
            (skin.carrier, skin.next_pose) = archive.value((skin.carrier, skin.next_pose));
        }
        events.archive_with(|| SoftEvent::PLACEHOLDER, archive);
        let saved_order = archive.value(layout.as_ref().map(|layout| layout.slot_order()));
        if archive.is_reading() {
            let mut order = saved_order.iter().flat_map(|saved_order| saved_order.0.clone()).collect::<Vec<_>>();
            order.sort_unstable();
            if archive.require(saved_order.is_none() || order.into_iter().eq(topology.all_weld_roots())) {
                *layout = saved_order.map(|(order, initial_extent)| {
                    Arc::new(SolverLayout::with_order(topology, settings.is_2d, &order, initial_extent))
                });
            }
            let is_sound =
                fluid_loads.iter().all(|fluid| fluid.force.is_finite() && (0.0..1e30).contains(&fluid.added_mass))
                    && rounding_errors.iter().all(|rounding_error| rounding_error.is_finite());
            archive.require(is_sound && self.state.validate().is_ok());
        }
    }
}

impl<S: Space> Archivable for SoftEvent<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let Self::Torn { particle, copy, position } = self;
        ([*particle, *copy], *position) = archive.value(([*particle, *copy], *position));
    }
}
