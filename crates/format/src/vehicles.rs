//! Vehicles.

use std::collections::BTreeMap;

use crate::macros::records;
use crate::values::Numbers;

records! {
    /// The wheels and the drivetrain of a body.
    ///
    /// Each map has numbers by their names in the engine's type. One that is absent has the default of the release that loads the file.
    Vehicle {
        required {
            /// The way that it drives, in its body's axes.
            forward: Numbers,
            /// The way that its wheels rise.
            up: Numbers,
            /// The ratios of its forward gears.
            gears: Vec<f32>,
        }
        optional {
            /// Its `Engine`.
            engine: BTreeMap<String, f32>,
            /// Its `Transmission`.
            transmission: BTreeMap<String, f32>,
            /// Its `Handling`.
            handling: BTreeMap<String, f32>,
            /// From −1 to 1.
            throttle: f32,
            /// From −1, which is left, to 1.
            steering: f32,
            /// From 0 to 1.
            brake: f32,
            /// From 0 to 1.
            handbrake: f32,
            /// Whether the game chooses its gears.
            manual: bool,
            /// −1 for reverse, 0 for neutral, and from 1 forward. By default it suits its speed.
            gear: i32,
            /// Its engine's speed. By default it suits that gear.
            rpm: f32,
        }
        lists {
            /// Its axles.
            axles: Axle,
            /// For each wheel, how far it has rolled in radians, and how fast it spins. By default each rolls with the body.
            wheels: [f32; 2],
        }
    }

    /// One axle of a vehicle.
    Axle {
        required {
            /// Where its middle hangs with no load, in its body's coordinates.
            position: Numbers,
        }
        optional {
            /// Its `Axle`.
            tuning: BTreeMap<String, f32>,
        }
    }
}
