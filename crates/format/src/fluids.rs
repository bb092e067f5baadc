//! Particle fluid.

use crate::common::{Attractor, Bounds, Filter};
use crate::macros::{choices, records};
use crate::values::{Bits, Numbers, ObjectId};

records! {
    /// A body of particle fluid.
    Fluid {
        required {
            /// How it is simulated.
            model: FluidModel,
        }
        optional {
            /// Its id. By default it gets the lowest that is free.
            id: ObjectId,
            /// The most particles that it may have. The default is 100,000.
            capacity: usize,
            /// In kg/m² or kg/m³. The default is water's: 1 or 1000.
            density: f32,
            /// In world units a second squared. By default it follows the world's.
            gravity: Numbers,
            /// The box that its particles are kept in. By default there is none.
            bounds: Bounds,
            /// What it collides with.
            filter: Filter,
            /// The most sub-steps in a tick. The default is 128.
            max_substeps: u32,
            /// Red, green, blue and alpha. The default is `[40, 120, 220, 255]`.
            color: [u8; 4],
            /// How fast colours spread, in 1/s. The default is 0.
            color_diffusion: f32,
            /// Whether it falls asleep at rest. The default is true.
            can_sleep: bool,
            /// The id of its next nozzle or drain. The default is one past the greatest.
            next_plumbing_id: u64,
            /// The seconds that it has simulated.
            time: f64,
            /// How many steps it has taken.
            steps: u64,
            /// The id of its next new particle. The default is one past the last of `ids`.
            next_id: u64,
            /// A uniform acceleration for the next tick, in world units a second squared.
            acceleration: Numbers,
        }
        lists {
            /// Boxes to fill with particles, around the solids, when it is built.
            fill: Bounds,
            /// The attractors for the next tick.
            pointers: Attractor,
            /// Its particles' ids, as runs of `[first, count]`. By default they count from 0.
            ids: [u64; 2],
            /// Where its particles are, in world units.
            positions: Numbers,
            /// Those of its particles, in world units a second.
            velocities: Numbers,
            /// Its materials after its own, which is number 0.
            materials: FluidMaterial,
            /// The number of each particle's material. By default all are 0.
            particle_materials: u8,
            /// Each particle's red, green, blue and alpha, from 0 to 255. By default each has its material's.
            particle_colors: [f32; 4],
            /// The game's own number for each particle. By default all are 0.
            particle_user_data: Bits,
            /// Its nozzles, in the order of their ids.
            nozzles: Nozzle,
            /// Its drains, in the order of their ids.
            drains: Drain,
        }
    }

    /// A liquid or a powder. Its defaults are water's.
    FluidMaterial {
        optional {
            /// Over water's.
            density: f32,
            /// Kinematic, in m²/s whatever the world's units.
            viscosity: f32,
            /// A viscosity in units of s·√(9.81·s), for a spacing of s metres.
            scaled_viscosity: f32,
            /// Divided by the density, in m³/s² whatever the world's units.
            surface_tension: f32,
            /// The steepest slope of a heap, in radians.
            friction_angle: f32,
            /// Red, green, blue and alpha.
            color: [u8; 4],
        }
    }

    /// A tap.
    Nozzle {
        required {
            /// The middle of its mouth, in world coordinates.
            position: Numbers,
            /// That of its stream, in world units a second.
            velocity: Numbers,
            /// In world units.
            width: f32,
        }
        optional {
            /// Its id. The default is one past that of the nozzle before it.
            id: u64,
            /// The number of the material that it pours. The default is 0.
            material: u8,
            /// The colour of what it pours. The default is the material's.
            color: [u8; 4],
            /// The user data of what it pours. The default is 0.
            user_data: Bits,
            /// How far its last layer has gone, in spacings. The default is 0.5.
            progress: f32,
        }
    }

    /// A box that removes particles.
    Drain {
        required {
            /// The box.
            region: Bounds,
        }
        optional {
            /// Its id. The default is one past that of the drain before it.
            id: u64,
            /// How many particles it has taken.
            drained: u64,
        }
    }

    /// The settings of weakly compressible SPH water.
    Water {
        required {
            /// The distance between particles at rest, in world units.
            spacing: f32,
        }
        optional {
            /// Kinematic, in m²/s whatever the world's units. The default is 10⁻⁶.
            viscosity: f32,
            /// Divided by the density, in m³/s² whatever the world's units.
            surface_tension: f32,
            /// A viscosity in units of s·√(9.81·s), for a spacing of s metres.
            scaled_viscosity: f32,
            /// The steepest slope of a heap, in radians. The default of 0 is a liquid.
            friction_angle: f32,
        }
    }

    /// The settings of double density relaxation. All but the lengths are the model's own pure numbers.
    Relaxation {
        required {
            /// How far a particle's influence reaches, in world units.
            smoothing_radius: f32,
        }
        optional {
            /// The density that it seeks. The default is 4.
            rest_density: f32,
            /// Of the pressure. The default is 0.5.
            stiffness: f32,
            /// Of the near pressure, which keeps particles apart. The default is 0.5.
            near_stiffness: f32,
            /// The default is 0.12.
            viscosity: f32,
            /// The relaxation passes in a tick. The default is 3.
            iterations: u32,
            /// In world units. The default is 5/18 of the smoothing radius.
            particle_diameter: f32,
        }
    }
}

choices! {
    /// How a fluid is simulated.
    FluidModel {
        /// Weakly compressible SPH.
        Water(Water),
        /// Double density relaxation.
        Relaxation(Relaxation),
    }
}
