//! The constants of the solver.

use tumult_collide::tolerances::Tolerances;
use tumult_core::Result;
use tumult_math::{SimdLevel, check};

macro_rules! solver_settings {
    ($($(#[$doc:meta])* $name:ident, $with:ident = $default:expr, $range:expr;)+) => {
        /// Every constant of the rigid-body solver. The defaults are meant to suit any game.
        ///
        /// They are in metres and seconds, whatever the world's units. Each getter gives the unit, the default and its reason.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[must_use]
        #[doc(alias = "PhysicsSettings", alias = "IntegrationParameters")]
        pub struct SolverSettings {
            $($name: f32,)+
        }

        impl Default for SolverSettings {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl SolverSettings {
            $(
                $(#[$doc])*
                #[inline]
                pub fn $name(&self) -> f32 {
                    self.$name
                }

                #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), "), within `", stringify!($range), "`.")]
                pub fn $with(self, $name: f32) -> Self {
                    Self { $name, ..self }
                }
            )+

            /// Each setting's name and value, as an editor or a file needs them.
            pub fn entries(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
                [$((stringify!($name), self.$name)),+].into_iter()
            }

            /// Sets a setting by its name. It is an error if there is none of that name.
            pub fn with_entry(self, name: &str, value: f32) -> Result<Self> {
                match name {
                    $(stringify!($name) => Ok(self.$with(value)),)+
                    _ => Err(check::invalid("solver setting", format_args!("there is none called `{name}`"))),
                }
            }

            fn check_ranges(&self) -> Result<()> {
                $(check::within(stringify!($name), self.$name, $range)?;)+
                Ok(())
            }
        }
    };
}

solver_settings! {
    /// Features closer than this, in metres, count as one. The default is 0.005.
    ///
    /// It is well over the rounding of `f32` a kilometre from the origin. It is no allowed overlap: contacts aim at none.
    slop, with_slop = 0.005, 1e-5..=1.0;

    /// Shapes closer than this, in metres, are in contact. The default is 0.02.
    ///
    /// It is wide enough that a resting body's contacts do not come and go as it shivers.
    contact_distance, with_contact_distance = 0.02, 1e-5..=10.0;

    /// A manifold is reused until its shapes have moved this far against each other, in metres. The default is 0.01.
    ///
    /// It may be at most half the contact distance, so that a point left out of a manifold cannot reach the surface unseen.
    recycle_distance, with_recycle_distance = 0.01, 0.0..=5.0;

    /// A manifold keeps its directions in the world until its first body has turned this far, in radians. The default is 0.02.
    ///
    /// If they leaned with every sag, a tall stack would buckle.
    recycle_angle, with_recycle_angle = 0.02, 0.0..=1.0;

    /// The least room around a collider's box in the broad phase, in metres. The default is 0.05.
    ///
    /// More room makes more pairs, and less makes more searches for them.
    aabb_margin, with_aabb_margin = 0.05, 0.0..=10.0;

    /// Impacts slower than this, in m/s, do not bounce and are not reported as hits. The default is 1.
    ///
    /// It is several steps of gravity, so a resting body does not patter. Where less presses a pair together, it bounces from as little as
    /// a fiftieth of this.
    bounce_speed, with_bounce_speed = 1.0, 1e-4..=1e4;

    /// The fastest that overlapping shapes are pushed apart, in m/s. The default is 3.
    ///
    /// Any faster, and bodies that are made inside each other burst apart.
    push_speed, with_push_speed = 3.0, 0.0..=1e4;

    /// No body goes faster than this, in m/s. The default is 1000.
    ///
    /// It is above any bullet's, and keeps a fault from overflowing.
    max_speed, with_max_speed = 1000.0, 1e-3..=1e5;

    /// No body turns further than this in a sub-step, in radians. The default is π/4.
    ///
    /// Contacts follow a turn only to first order. The direct solver splits its sub-steps, and this applies to the shortest part.
    max_turn, with_max_turn = std::f32::consts::FRAC_PI_4, 1e-3..=1.5;

    /// A body whose every point is slower than this, in m/s, is at rest. The default is 0.05.
    ///
    /// It is just over the creep of a settling heap. To sleep, a body must also drift at under a fiftieth of this.
    sleep_speed, with_sleep_speed = 0.05, 0.0..=1e4;

    /// An island sleeps when all its bodies have been at rest for this many seconds. The default is 0.5.
    ///
    /// It outlasts the pause at the top of a throw or a swing.
    sleep_time, with_sleep_time = 0.5, 0.0..=1e6;

    /// The frequency of a contact between dynamic bodies, in cycles a sub-step. The default is 1/6.
    ///
    /// That is 40 Hz at the default rate. At 45 Hz a 100-row pyramid in 3D never comes to rest.
    contact_stiffness, with_contact_stiffness = 1.0 / 6.0, 1e-3..=1.0;

    /// The frequency of a contact with an immovable body, in cycles a sub-step. The default is 1/3.
    ///
    /// It is stiffer, so that a crowd cannot press one of its number through a wall.
    wall_stiffness, with_wall_stiffness = 1.0 / 3.0, 1e-3..=1.0;

    /// The damping ratio of contacts. The default is 6.
    ///
    /// More is less stable: at 15 a tall stack in 3D rings.
    contact_damping, with_contact_damping = 6.0, 0.0..=100.0;

    /// The frequency of the rigid parts of the joints that are iterated, in cycles a sub-step. The default is 0.25.
    ///
    /// That is 60 Hz at the default rate. At 90 Hz a 100 × 100 hanging net slowly shakes itself apart.
    joint_stiffness, with_joint_stiffness = 0.25, 1e-3..=1.0;

    /// The damping ratio of the rigid parts of the joints that are iterated. The default is 2.
    ///
    /// A gap then closes within a step, and does not overshoot.
    joint_damping, with_joint_damping = 2.0, 0.0..=100.0;

    /// The load, in multiples of its own weight, that a body may bear at the world's sub-steps. The default is 8.
    ///
    /// It then sinks about 1.5 mm. An island doubles its sub-steps for each fourfold past this.
    base_load, with_base_load = 8.0, 1.0..=1e12;

    /// Masses that differ by more than this factor count as a heavy body and a light one. The default is 16.
    ///
    /// Their load is foreseen, because the light one would be crushed before it could be measured.
    high_mass_ratio, with_high_mass_ratio = 16.0, 1.0..=1e12;

    /// For how many seconds a load is remembered. The default is 1.
    ///
    /// Without it, a swinging weight would change its island's sub-steps on every swing.
    load_memory, with_load_memory = 1.0, 0.0..=1e6;

    /// Past its first doubling, an island takes no more than this many sub-steps, summed over its bodies. The default is 8192.
    ///
    /// So 64 bodies may take 128 each, and a truck that touches a pile does not multiply the pile's cost by 32.
    island_work, with_island_work = 8192.0, 0.0..=1e12;

    /// A large island may double its sub-steps again for each doubling of its depth past this many bodies. The default is 64.
    ///
    /// Its depth is its bodies for each that stands on the ground. Its top then sinks no more than a third of a body.
    stack_depth, with_stack_depth = 64.0, 1.0..=1e12;

    /// An island of more bodies than this stays a heap once it has tumbled. The default is 64.
    ///
    /// A heap keeps the world's sub-steps: nobody sees it sag as it tumbles, and more would make it swell afterwards.
    heap_size, with_heap_size = 64.0, 0.0..=1e12;

    /// An island tumbles if, at one contact in eight, the bodies' velocities differ by this, in m/s. The default is 0.5.
    ///
    /// A stack that is only taking up its load is slower.
    tumbling_speed, with_tumbling_speed = 0.5, 0.0..=1e4;

    /// CCD stops a fast body once it has sunk this share of its inner radius into an obstacle. The default is 0.25.
    ///
    /// Stopping it at the surface would also stop every body that slides fast.
    ccd_depth, with_ccd_depth = 0.25, 0.01..=0.75;
}

impl SolverSettings {
    pub(crate) fn check(&self) -> Result<()> {
        self.check_ranges()?;
        check::within("slop", self.slop, 0.0..=self.contact_distance)?;
        check::within("recycle_distance", self.recycle_distance, 0.0..=0.5 * self.contact_distance).map(drop)
    }

    /// The lengths and speeds, in a world with `metre` units in a metre.
    pub(crate) fn tolerances(&self, metre: f32, level: SimdLevel) -> Tolerances {
        Tolerances {
            metre,
            slop: self.slop * metre,
            speculative: self.contact_distance * metre,
            recycle: self.recycle_distance * metre,
            margin: self.aabb_margin * metre,
            bounce_speed: self.bounce_speed * metre,
            push_speed: self.push_speed * metre,
            sleep_speed: self.sleep_speed * metre,
            max_speed: self.max_speed * metre,
            level,
        }
    }
}
