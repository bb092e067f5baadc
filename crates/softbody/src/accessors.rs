//! Each setting's builder, getter and setter, from one table that GPU cloth shares.

/// For the engine's other cloth solvers: calls `$make!` with the table of settings.
///
/// It lists the plain values, then those that can be absent, then those whose default depends on the shape.
#[macro_export]
macro_rules! settings_table {
    ($($make:ident)::+) => {
        $($make)::+! {
            plain {
                /// Resistance to stretch, from 0 to 1. Under 9.81 m/s², a strip L metres long hangs
                /// 2% × L × (1 − s)/s longer, whatever its mass and resolution. The default for cloth is 0.85.
                stiffness, set_stiffness: f32;
                /// A grid's resistance to shear, on the scale of stiffness. The default is 0.02.
                shear_stiffness, set_shear_stiffness: f32;
                /// Resistance to bending, from 0 to 1. About s/(1 − s) metres can stand out from a ledge before they
                /// droop. The default is 0.03.
                bend_stiffness, set_bend_stiffness: f32;
                /// The sharpest fold, in radians: 0 is flat and π is no limit. The default is 90° in 2D and 120° in 3D.
                max_fold_angle, set_max_fold_angle: f32;
                /// How firmly the fold limit holds, from 0 (off) to 1 (exactly, and the default).
                fold_stiffness, set_fold_stiffness: f32;
                /// The coefficient of friction, mixed with that of what it touches by geometric mean. The default is
                /// 0.5.
                friction, set_friction: f32;
                /// Which colliders and other soft bodies it meets.
                filter, set_filter: $crate::material::Filter;
                /// The coefficient of the wind's force along the flow. The default is 1.
                drag, set_drag: f32;
                /// The coefficient of the wind's force across the flow. The default is 1.
                lift, set_lift: f32;
                /// The colour that it is drawn in.
                color, set_color: $crate::material::Color;
            }
            optional {
                /// How far each stretch link gives, in metres a newton. It takes the place of stiffness.
                stretch_compliance, set_stretch_compliance: f32;
                /// How far each shear link gives, in metres a newton. It takes the place of shear stiffness.
                shear_compliance, set_shear_compliance: f32;
                /// How far three particles in a row give across it, in metres a newton. It takes the place of bend
                /// stiffness.
                bend_compliance, set_bend_compliance: f32;
                /// The strain past which it tears: 0.2 is a fifth longer.
                #[doc(alias = "break_strain")]
                tear_strain, set_tear_strain: f32;
                /// The gas inside a closed surface. 1 just fills its shape at rest, and more inflates it.
                #[doc(alias = "pressure")]
                gas, set_gas: f32;
            }
            shaped {
                /// The sub-steps in 1/60 s, from 1 to 256. More is closer to the material, and slower. The default is
                /// from 16 to 26, as the resolution needs. Under bodies that outweigh it, it takes more, up to 64.
                #[doc(alias = "substeps")]
                iterations, set_iterations: u32;
                /// The radius of a particle, in world units: half the thickness. The default is 0.1 m, or 0.3 of the
                /// spacing if that is less.
                #[doc(alias = "vertex_radius")]
                particle_radius, set_particle_radius: f32;
                /// The mean mass of a particle, in kilograms. The default for cloth is 0.1.
                particle_mass, set_particle_mass: f32;
                /// Whether it collides with itself. The default is on, but off for GPU cloth.
                self_collision, set_self_collision: bool;
            }
        }
    };
}

/// Calls `$make!` with the plain and the optional settings that GPU cloth does not have.
macro_rules! own_settings_table {
    ($make:ident) => {
        $make! {
            plain {
                /// How much a solid with a Young's modulus bulges when squeezed, from 0 (cork) to 0.499 (rubber). The default is 0.4.
                poisson_ratio, set_poisson_ratio: f32;
                /// Whether it falls asleep at rest, if its world allows that. By default it does.
                can_sleep, set_can_sleep: bool;
                /// A number of the game's own, which the world's pair filter sees. The default is 0.
                user_data, set_user_data: u64;
            }
            optional {
                /// A solid's stiffness in pascals, in place of `stiffness`. Jelly has about 10⁴, and soft rubber 10⁶.
                #[doc(alias("FEM", "youngs_modulus"))]
                young_modulus, set_young_modulus: f32;
                /// The strain past which it keeps a dent: 0.01 is a hundredth longer or shorter.
                #[doc(alias = "plasticity")]
                yield_strain, set_yield_strain: f32;
            }
        }
    };
}

/// For the engine's other cloth solvers: expands [`settings_table`] into getters and setters.
///
/// Use it in an `impl<S: Space>` that has `settings()` and `edit_settings(|settings| ..) -> Result<()>`.
#[macro_export]
macro_rules! settings_accessors {
    (@each $($(#[$doc:meta])* $name:ident, $set:ident: $kind:ty;)+) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> $kind {
            self.settings().$name
        }

        #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $set(&mut self, $name: $kind) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.$name = $name)
        }
    )+};
    (plain { $($plain:tt)+ } optional { $($(#[$doc:meta])* $name:ident, $set:ident: $kind:ty;)+ }) => {
        $crate::settings_accessors!(@each $($plain)+);
        $(
            $(#[$doc])*
            pub fn $name(&self) -> Option<$kind> {
                self.settings().$name
            }

            #[doc = concat!("Sets [`", stringify!($name), "`](Self::", stringify!($name), "), or clears it with `None`.")]
            pub fn $set(&mut self, $name: impl Into<Option<$kind>>) -> $crate::Result<()> {
                self.edit_settings(|settings| settings.$name = $name.into())
            }
        )+
    };
    (plain { $($plain:tt)+ } optional { $($optional:tt)+ } shaped { $($shaped:tt)+ }) => {
        $crate::settings_accessors!(plain { $($plain)+ $($shaped)+ } optional { $($optional)+ });

        /// How fast all motion dies away, as in thick air, in 1/s. The default is 0.
        #[doc(alias = "linear_damping")]
        pub fn damping(&self) -> f32 {
            self.settings().damping
        }

        /// Sets [`damping`](Self::damping). It takes the place of the default internal damping of cloth and ropes.
        pub fn set_damping(&mut self, damping: f32) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.set_damping(damping))
        }

        /// How fast deformation dies away, in 1/s. It leaves a fall, a spin or a swing alone. The default is 1.2, and 8 for jelly.
        pub fn internal_damping(&self) -> f32 {
            self.settings().internal_damping
        }

        /// Sets [`internal_damping`](Self::internal_damping).
        pub fn set_internal_damping(&mut self, internal_damping: f32) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.set_internal_damping(internal_damping))
        }

        /// Whether gravity was set. If not, it follows that of the world.
        pub fn has_own_gravity(&self) -> bool {
            self.settings().own_gravity
        }

        /// The world units in a metre.
        pub fn units_per_metre(&self) -> f32 {
            self.settings().units_per_metre
        }

        /// Gravity, in world units a second squared. Until it is set, it is that of the world last stepped in.
        pub fn gravity(&self) -> S::Vector {
            S::flatten(self.settings().gravity)
        }

        /// Sets [`gravity`](Self::gravity).
        pub fn set_gravity(&mut self, gravity: S::Vector) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.set_gravity::<S>(gravity))
        }

        /// The box that free particles stay in.
        pub fn bounds(&self) -> Option<$crate::material::Aabb<S>> {
            let bounds = self.settings().bounds?;
            Some($crate::material::Aabb::new(S::flatten(bounds.min()), S::flatten(bounds.max())))
        }

        /// Sets the [`bounds`](Self::bounds). The next step moves particles that are outside to the nearest side.
        pub fn set_bounds(&mut self, bounds: $crate::material::Aabb<S>) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.set_bounds(bounds))
        }

        /// Removes the [`bounds`](Self::bounds).
        pub fn clear_bounds(&mut self) {
            // Nothing is wrong with having none.
            let _ = self.edit_settings(|settings| settings.bounds = None);
        }

        /// The velocity of the air, in world units a second. With one, even of zero, 3D cloth feels lift and drag.
        pub fn wind(&self) -> Option<S::Vector> {
            self.settings().wind.map(S::flatten)
        }

        /// Sets the [`wind`](Self::wind), or clears it with `None`.
        pub fn set_wind(&mut self, wind: impl Into<Option<S::Vector>>) -> $crate::Result<()> {
            self.edit_settings(|settings| settings.wind = wind.into().map(S::lift))
        }
    };
}

/// Builders, in the `impl` of the definition.
macro_rules! settings_builders {
    (@each $place:ident $wrap:path; $($(#[$doc:meta])* $name:ident, $set:ident: $kind:ty;)+) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $name: $kind) -> Self {
            self.$place.$name = $wrap($name);
            self
        }
    )+};
    (plain { $($plain:tt)+ } optional { $($optional:tt)+ } $(shaped { $($shaped:tt)+ })?) => {
        settings_builders!(@each settings std::convert::identity; $($plain)+);
        settings_builders!(@each settings Some; $($optional)+);
        $(settings_builders!(@each overrides Some; $($shaped)+);)?
    };
}
