//! The solver's own coordinates, and the settings that hold through one step.

use tumult_coupling::Surroundings;
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, Space, Vector};

use crate::model::FluidModel;
use crate::state::State;
use crate::step::roster::Roster;

/// No particle goes faster than this many m/s.
pub(crate) const TOP_SPEED: f32 = 200.0;
/// Nor faster than twice the fastest at the start of the step, plus this many m/s. That bounds the search for
/// colliders.
const SPEED_GAIN: f32 = 15.0;
/// How near to a collider a particle of water may come, in diameters. Pressure holds it at a half.
const WATER_MIN_DISTANCE: f32 = 0.42;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StepParams {
    /// In world units.
    pub(crate) origin: Vec3,
    /// The world units in the support radius of the coarsest fluid.
    pub(crate) support_radius: f32,
    /// The particles' box at the start, in world units from the origin.
    pub(crate) covered: Aabb3,
    /// The kilograms in a unit of mass: a particle of the coarsest spacing and the lightest material.
    pub(crate) mass: f32,
    /// The rest are in the solver's units, and for the coarsest fluid.
    pub(crate) metre: f32,
    pub(crate) spacing: f32,
    /// How near to a collider a particle may come.
    pub(crate) min_distance: f32,
    pub(crate) gravity: Vec3,
    pub(crate) top_speed: f32,
    pub(crate) shortest_substep: f32,
}

/// The greatest speed in a step of `dt`, in world units a second, of particles that start it at up to `fastest`.
pub(crate) fn top_speed<S: Space>(state: &State<S>, fastest: f32, gravity: f32, dt: f32) -> f32 {
    let metre = state.def.units_per_metre;
    (2.0 * fastest + gravity * dt + SPEED_GAIN * metre).min(TOP_SPEED * metre)
}

impl StepParams {
    /// For a roster that is not empty. The unit of mass is still that of water.
    pub(crate) fn new<S: Space>(
        (states, roster): (&[&mut State<S>], &Roster),
        world: Option<&dyn Surroundings<S>>,
        dt: f32,
    ) -> Self {
        // Measured from the particle nearest the world's origin, none is less precise than it is in the world.
        let (mut origin, mut nearest, mut covered, mut fastest) = (Vec3::ZERO, f32::MAX, Aabb3::empty(), 0.0_f32);
        let (mut coarsest, mut pull, mut max_substeps) = (None::<&State<S>>, 0.0_f32, 1);
        for (member, state) in states.iter().enumerate().filter(|(member, _)| !roster.members[*member].is_empty()) {
            for index in roster.indices_of(member) {
                let (at, speed) = (S::lift(state.positions[index]), state.velocities[index].length_squared());
                if at.length_squared() < nearest {
                    (origin, nearest) = (at, at.length_squared());
                }
                fastest = if speed > fastest { speed } else { fastest };
            }
            covered = covered
                .union(&Aabb3::from_points(roster.indices_of(member).map(|index| S::lift(state.positions[index]))));
            coarsest =
                coarsest.filter(|known| known.sizes.support_radius >= state.sizes.support_radius).or(Some(state));
            (pull, max_substeps) =
                (pull.max(state.gravity_in(world).length()), max_substeps.max(state.def.max_substeps));
        }
        let state = coarsest.expect("the roster is not empty");
        let support_radius = state.sizes.support_radius;
        let min_distance = if matches!(state.def.model, FluidModel::Water(_)) { WATER_MIN_DISTANCE } else { 0.5 };
        Self {
            origin,
            support_radius,
            covered: covered.translated(-origin),
            mass: state.mass_of_water(),
            metre: state.def.units_per_metre / support_radius,
            spacing: state.sizes.spacing / support_radius,
            min_distance: min_distance * state.sizes.diameter / support_radius,
            gravity: S::lift(state.gravity_in(world)) / support_radius,
            top_speed: top_speed(state, fastest.sqrt(), pull, dt) / support_radius,
            shortest_substep: 1.0 / (60.0 * max_substeps as f32),
        }
    }

    /// All that the particles can touch in a step of `dt`, in world units from the origin.
    pub(crate) fn reachable(&self, dt: f32) -> Aabb3 {
        self.covered.grown(self.top_speed * dt * self.support_radius + self.support_radius)
    }

    /// Raises the top speed to what a boundary may give a particle, and says whether that was needed.
    pub(crate) fn allow_speed(&mut self, speed: f32) -> bool {
        let before = self.top_speed;
        self.top_speed = before.max(speed.min(TOP_SPEED * self.metre));
        self.top_speed > before
    }

    /// The speed of a fall through half a spacing, which is the scale of what gravity does among neighbours.
    pub(crate) fn ripple_speed(&self) -> f32 {
        (self.gravity.length() * self.spacing).sqrt()
    }
}
