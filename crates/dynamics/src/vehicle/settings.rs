//! The settings of a vehicle.

use tumult_math::Space;

use crate::vehicle::tuning::{Axle, Engine, Handling, Transmission};

/// All of a vehicle but its chassis. The builders of [`VehicleDef`](crate::VehicleDef) describe each part.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleSettings<S: Space> {
    /// The way that it drives, in the chassis's axes.
    pub forward: S::Vector,
    /// The way that its wheels rise, in the chassis's axes.
    pub up: S::Vector,
    /// Each axle, after where its middle hangs with no load, in the chassis's coordinates.
    pub axles: Vec<(S::Vector, Axle)>,
    /// Its engine.
    pub engine: Engine,
    /// The ratios of its forward gears, from the first.
    pub gears: Vec<f32>,
    /// Its clutch and gearbox.
    pub transmission: Transmission,
    /// How it answers its controls.
    pub handling: Handling,
}
