//! The numbers that describe a vehicle's parts. The defaults are those of a saloon car, in metres.

use tumult_core::Result;
use tumult_math::check;

/// Defines structs of numbers. Each number has a default, a range, and the powers of length and of frequency in its unit.
macro_rules! tuning {
    ($($(#[$type_doc:meta])* $kind:ident {
        $($(#[$doc:meta])* $name:ident = $default:expr, $range:expr, [$length:literal, $frequency:literal];)+
    })+) => {$(
        $(#[$type_doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[must_use]
        #[non_exhaustive]
        pub struct $kind {
            $($(#[$doc])* pub $name: f32,)+
        }

        impl Default for $kind {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl $kind {
            $(
                #[doc = concat!("Sets [`", stringify!($name), "`](field@Self::", stringify!($name), "), within `", stringify!($range), "`.")]
                pub fn $name(self, $name: f32) -> Self {
                    Self { $name, ..self }
                }
            )+

            /// Each number's name and value, as an editor or a file needs them.
            pub fn entries(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
                [$((stringify!($name), self.$name)),+].into_iter()
            }

            /// Sets a number by its name. It is an error if there is none of that name.
            pub fn with_entry(self, name: &str, value: f32) -> Result<Self> {
                match name {
                    $(stringify!($name) => Ok(self.$name(value)),)+
                    _ => Err(check::invalid(stringify!($kind), format_args!("it has nothing called `{name}`"))),
                }
            }

            pub(crate) fn check_ranges(&self) -> Result<()> {
                $(check::within(concat!(stringify!($kind), "::", stringify!($name)), self.$name, $range)?;)+
                Ok(())
            }

            /// The same part with all lengths and all frequencies multiplied.
            pub(crate) fn scaled(self, length: f32, frequency: f32) -> Self {
                Self { $($name: self.$name * libm::powf(length, $length as f32) * libm::powf(frequency, $frequency as f32),)+ }
            }
        }
    )+};
}

tuning! {
    /// A pair of like wheels, or a single one, with their springs, brakes and tyres.
    #[doc(alias = "WheelSettings", alias = "WheelTuning")]
    Axle {
        /// The distance between its two wheels, in world units. With 0, the default, and in 2D, it has one wheel.
        track = 0.0, 0.0..=1e6, [1, 0];
        /// Each wheel's radius, in world units. The default is 0.3.
        radius = 0.3, 1e-3..=1e6, [1, 0];
        /// Each wheel's width, in world units. The default is 0.2. With 0 it is cast as a ray, which is quicker but drops into cracks.
        width = 0.2, 0.0..=1e6, [1, 0];
        /// Each wheel's moment of inertia, in kg·units². The default is 0.9.
        inertia = 0.9, 1e-9..=1e15, [2, 0];

        /// How far a wheel can rise before it meets its bump stop, in world units. The default is 0.2.
        travel = 0.2, 0.0..=1e6, [1, 0];
        /// How fast the chassis bounces on these springs. It sags by g / (2π·hertz)². The default is 1.5.
        hertz = 1.5, 0.01..=1e3, [0, 1];
        /// The springs' damping ratio, of which 1 just stops them overshooting. The default is 0.5.
        damping_ratio = 0.5, 0.0..=100.0, [0, 0];
        /// The stiffness of the anti-roll bar, in kg/s², which is N/m. The default is 1,000.
        anti_roll = 1000.0, 0.0..=1e12, [0, 2];

        /// Its angle at full lock, in radians. Make it negative to steer a rear axle. The default is 0.
        steering = 0.0, -1.4..=1.4, [0, 0];
        /// Its share of the engine's torque, against the other axles'. The default is 0, which leaves it undriven.
        drive = 0.0, 0.0..=1e6, [0, 0];
        /// The torque that its differential can take from the faster wheel and give to the slower, in kg·units²/s².
        ///
        /// The default is 0, an open differential. Some makes it limited-slip, and a great deal locks it.
        locking = 0.0, 0.0..=1e18, [2, 2];
        /// The torque of each wheel's brake, in kg·units²/s². The default is 1,500.
        brake = 1500.0, 0.0..=1e18, [2, 2];
        /// The torque of each wheel's handbrake, in kg·units²/s². The default is 0.
        handbrake = 0.0, 0.0..=1e18, [2, 2];
        /// The force against rolling, as a share of the load. The default is 0.015.
        rolling_resistance = 0.015, 0.0..=1.0, [0, 0];

        /// The most forward force that a tyre gives on a dry road, as a share of its load. The default is 1.2.
        forward_grip = 1.2, 1e-3..=100.0, [0, 0];
        /// The slip ratio at which it gives that. The default is 0.06.
        forward_slip = 0.06, 1e-3..=10.0, [0, 0];
        /// What is left of that grip once it slides. The default is 1.
        forward_sliding_grip = 1.0, 1e-3..=100.0, [0, 0];
        /// The slip ratio from which it slides. The default is 0.2.
        forward_sliding_slip = 0.2, 1e-3..=100.0, [0, 0];
        /// The most side force that a tyre gives on a dry road, as a share of its load. The default is 1.2.
        side_grip = 1.2, 1e-3..=100.0, [0, 0];
        /// The slip angle at which it gives that, in radians. The default is 3°.
        side_slip = 3f32.to_radians(), 1e-3..=1.5, [0, 0];
        /// What is left of that grip once it slides. The default is 1.
        side_sliding_grip = 1.0, 1e-3..=100.0, [0, 0];
        /// The slip angle from which it slides, in radians. The default is 20°.
        side_sliding_slip = 20f32.to_radians(), 1e-3..=1.5, [0, 0];
    }

    /// An engine. Its torque rises in a straight line from idle to its peak, and falls in another to its greatest speed.
    Engine {
        /// Its greatest torque, in kg·units²/s². The default is 500.
        torque = 500.0, 0.0..=1e18, [2, 2];
        /// Its least speed, in revolutions a minute. It never stalls. The default is 1,000.
        idle_rpm = 1000.0, 1.0..=1e6, [0, 1];
        /// The speed of its greatest torque. The default is 4,300.
        peak_rpm = 4300.0, 1.0..=1e6, [0, 1];
        /// The speed at which it cuts out. The default is 6,000.
        max_rpm = 6000.0, 1.0..=1e6, [0, 1];
        /// The share of its greatest torque that it has at idle. The default is 0.8.
        idle_share = 0.8, 0.01..=1.0, [0, 0];
        /// The share that it has at its greatest speed. The default is 0.8.
        top_share = 0.8, 0.0..=1.0, [0, 0];
        /// The share with which it holds back at its greatest speed, with the throttle shut. The default is 0.15.
        braking = 0.15, 0.01..=10.0, [0, 0];
        /// Its moment of inertia, in kg·units². The default is 0.5.
        inertia = 0.5, 1e-9..=1e15, [2, 0];
    }

    /// All between the engine and the axles, but for the [forward gears](crate::VehicleDef::gears).
    #[doc(alias = "Gearbox", alias = "Clutch")]
    Transmission {
        /// The ratio of reverse gear, without its sign. The default is 2.9.
        reverse = 2.9, 1e-3..=1e4, [0, 0];
        /// The ratio that multiplies every gear's. The default is 3.42.
        final_drive = 3.42, 1e-3..=1e4, [0, 0];
        /// The engine speed at which it changes up, in revolutions a minute. The default is 4,000.
        shift_up_rpm = 4000.0, 1.0..=1e6, [0, 1];
        /// The engine speed at which it changes down. The default is 2,000.
        shift_down_rpm = 2000.0, 1.0..=1e6, [0, 1];
        /// How long the clutch is out for a change, in seconds. The default is 0.25.
        shift_time = 0.25, 0.0..=100.0, [0, -1];
        /// The torque that the clutch holds, as a multiple of the engine's greatest. It lets go toward idle. The default is 1.5.
        clutch = 1.5, 0.0..=1e3, [0, 0];
        /// The [`locking`](field@Axle::locking) of the differential between each two driven axles. The default is 0.
        center_locking = 0.0, 0.0..=1e18, [2, 2];
    }

    /// How a vehicle answers its controls, and the air.
    Handling {
        /// How long the steering takes from straight to full, in seconds. The default is 0.25.
        steering_time = 0.25, 0.0..=100.0, [0, -1];
        /// At speed, full steering asks for this share of the cornering that it can bear without sliding or tipping, and the wheels
        /// turn into a skid. The default is 0.9. With 0, full steering is full lock at any speed.
        cornering = 0.9, 0.0..=10.0, [0, 0];
        /// The brakes ease at this multiple of a tyre's [peak slip](field@Axle::forward_slip). The default is 0.9. With 0 they can lock.
        anti_lock = 0.9, 0.0..=100.0, [0, 0];
        /// The engine eases at this multiple of that slip. The default is 1. With 0 the wheels can spin.
        traction_control = 1.0, 0.0..=100.0, [0, 0];
        /// The air's drag over the square of the speed, in kg/unit. It is 0.6 × the drag area in m². The default is 0.4.
        air_drag = 0.4, 0.0..=1e9, [-1, 0];
        /// How far a rider leans it into a turn, in radians. With 0, the default, nobody balances it.
        max_lean = 0.0, 0.0..=1.2, [0, 0];
        /// With more than 0, the default, the wheels of each side run in one track. Full steering then runs those apart as for a turn
        /// of this many radians a second, of which skidding takes about half.
        track_turn_rate = 0.0, 0.0..=100.0, [0, 1];
    }
}
