//! Rigid bodies, characters, and the pairs that events have reported.

use crate::colliders::Collider;
use crate::common::Pose;
use crate::macros::{choices, records};
use crate::values::{Bits, Numbers, ObjectId};
use crate::vehicles::Vehicle;

records! {
    /// A rigid body.
    #[derive(Default)]
    Body {
        optional {
            /// Its id. By default it gets the lowest that is free.
            id: ObjectId,
            /// What moves it. Its key is `type`. The default is dynamic.
            body_type as "type": BodyType,
            /// That of its origin, in world units.
            position: Numbers,
            /// An angle in radians in 2D, and a quaternion in 3D.
            rotation: Numbers,
            /// That of its centre of mass, in world units a second.
            velocity: Numbers,
            /// In radians a second: one number in 2D, and a vector in 3D.
            angular_velocity: Numbers,
            /// In kg. By default it is that of its colliders.
            mass: f32,
            /// In its own coordinates. By default it is that of its colliders.
            center_of_mass: Numbers,
            /// About its centre of mass, in kg·units²: one number in 2D, and in 3D those about its own X, Y and Z.
            inertia: Numbers,
            /// The entries yz, zx and xy of that inertia, in 3D. The default is none.
            inertia_products: [f32; 3],
            /// The multiple of the world's gravity that it feels. The default is 1.
            gravity_scale: f32,
            /// In 1/s.
            linear_damping: f32,
            /// In 1/s.
            angular_damping: f32,
            /// Whether it cannot turn at all.
            lock_rotation: bool,
            /// The world axes that it cannot turn about. In 2D only the last counts.
            locked_axes: [bool; 3],
            /// Whether continuous collision detection also covers other dynamic bodies.
            bullet: bool,
            /// Whether force fields accelerate it.
            feels_fields: bool,
            /// Whether it may fall asleep. The default is true.
            can_sleep: bool,
            /// Whether it is asleep.
            asleep: bool,
            /// Whether it takes part in the simulation. The default is true.
            enabled: bool,
            /// The least sub-steps for its island. The default is 1.
            min_substeps: u32,
            /// The game's own data.
            user_data: Bits,
            /// The force for the next tick, in kg·units/s².
            force: Numbers,
            /// The torque for the next tick, in kg·units²/s².
            torque: Numbers,
            /// Where the next tick takes it, if it is kinematic.
            target: Pose,
            /// Makes it a character.
            character: Character,
            /// Makes it the chassis of a vehicle.
            vehicle: Vehicle,
        }
        lists {
            /// Its colliders.
            colliders: Collider,
        }
    }

    /// The character controller of a body.
    Character {
        required {
            /// The direction that it stands along.
            up: Numbers,
            /// In kg.
            mass: f32,
            /// The highest step that it walks up or down, in world units.
            step_height: f32,
            /// The steepest slope that it can stand on, in radians.
            slope_limit: f32,
        }
        optional {
            /// The velocity that it tries to keep, in world units a second.
            walk: Numbers,
            /// Its velocity from jumps, launches and falling, in world units a second.
            flight: Numbers,
            /// How fast it tries to swim up, in world units a second.
            swim_speed: f32,
            /// How hard water lifts it, as a multiple of its weight. The default is 1.25.
            buoyancy: f32,
            /// How fast it falls against its up, in world units a second squared. By default it follows the world's gravity.
            gravity: f32,
        }
    }

    /// A pair that was reported to touch, of which a collider has since been removed or changed.
    Parted {
        required {
            /// The first, as it was reported.
            a: Party,
            /// The second.
            b: Party,
        }
        optional {
            /// Whether the first was a sensor.
            sensor: bool,
        }
    }

    /// One side of a reported pair. Its ids may be stale.
    Party {
        required {
            /// The body.
            body: ObjectId,
            /// The collider.
            collider: ObjectId,
        }
        optional {
            /// The body's user data.
            body_data: Bits,
            /// The collider's user data.
            collider_data: Bits,
        }
    }
}

choices! {
    /// What moves a body.
    BodyType {
        /// Nothing.
        Fixed,
        /// The game.
        Kinematic,
        /// The simulation.
        Dynamic,
    }
}
