//! Cloth, ropes and soft solids.

use crate::common::{Attractor, Bounds, Filter, Pose};
use crate::macros::{choices, records};
use crate::values::{Bits, Numbers, ObjectId};

records! {
    /// A cloth, a rope or a soft solid. Blocks, solids and balloons are called *rubber* below.
    SoftBody {
        required {
            /// Its particles and links at rest.
            shape: SoftShape,
        }
        optional {
            /// Its id. By default it gets the lowest that is free.
            id: ObjectId,
            /// Where its shape is placed, in world units.
            position: Numbers,
            /// An angle in radians in 2D, and a quaternion in 3D.
            rotation: Numbers,
            /// The particles that start pinned. The default is a grid's first row, and else none.
            pins: Vec<u32>,
            /// In world units a second squared. By default it follows the world's.
            gravity: Numbers,
            /// Of its links, from 0 to 1. The default is 1 for a rope, 0.15 for a block or solid, 0.3 for a balloon,
            /// and else 0.85.
            stiffness: f32,
            /// Of its diagonals, from 0 to 1. The default is 0.02.
            shear_stiffness: f32,
            /// Against bending, from 0 to 1. The default is 0.03.
            bend_stiffness: f32,
            /// In metres a newton, in place of `stiffness`.
            stretch_compliance: f32,
            /// In metres a newton, in place of `shear_stiffness`.
            shear_compliance: f32,
            /// An XPBD compliance that replaces `bend_stiffness`.
            bend_compliance: f32,
            /// The solver's iterations in a tick. By default the engine chooses them for its shape.
            iterations: u32,
            /// Of its whole motion, in 1/s. The default is 0 for rubber, and else 1.2.
            damping: f32,
            /// Of its deformation alone, in 1/s. The default is 8 for rubber, and else 0.
            internal_damping: f32,
            /// In world units. The default is 0.3 of its median link, and at most 0.1 m.
            particle_radius: f32,
            /// In kg. The default is 0.1, but a block or solid weighs as much as water.
            particle_mass: f32,
            /// In kg, in place of `particle_mass`.
            total_mass: f32,
            /// Whether it collides with itself. The default is true, except for a block, a solid and GPU cloth.
            self_collision: bool,
            /// The sharpest fold, in radians. The default is π for a rope, and else π/2 in 2D and 2π/3 in 3D.
            max_fold_angle: f32,
            /// Of that limit, from 0 to 1. The default is 1.
            fold_stiffness: f32,
            /// The coefficient of friction. The default is 0.5.
            friction: f32,
            /// What it collides with.
            filter: Filter,
            /// The box that its particles are kept in. By default there is none.
            bounds: Bounds,
            /// The velocity of the air, in world units a second. By default there is no air.
            wind: Numbers,
            /// The coefficient of drag in that air. The default is 1.
            drag: f32,
            /// The coefficient of lift in that air. The default is 1.
            lift: f32,
            /// The strain at which a link tears. By default none does.
            tear_strain: f32,
            /// The strain past which it keeps a dent. By default it keeps none.
            yield_strain: f32,
            /// A solid's, in pascals, in place of `stiffness`.
            young_modulus: f32,
            /// With that, from 0 to 0.499. The default is 0.4.
            poisson_ratio: f32,
            /// Whether a `damping` that a program sets will take the place of its `internal_damping`. The default is false.
            default_damping: bool,
            /// Whether it falls asleep at rest. The default is true.
            can_sleep: bool,
            /// The game's own number. The default is 0.
            user_data: Bits,
            /// How it follows a wearer.
            skin: Box<Skin>,
            /// The volume of its gas, as a multiple of its volume at rest. The default is 1 for a balloon, and else no
            /// gas.
            gas: f32,
            /// The `gas` that it held before a tear let it out.
            escaped_gas: f32,
            /// Red, green, blue and alpha. The default is `[214, 84, 84, 255]`.
            color: [u8; 4],
            /// The seconds that it has simulated.
            time: f64,
            /// How many steps it has taken.
            steps: u64,
            /// Its fabric now, if tearing or edits have changed it from its `shape`.
            altered: Box<Fabric>,
            /// The particles that are held now. The default is its `pins`.
            held: Vec<Held>,
            /// A uniform acceleration for the next tick, in world units a second squared.
            acceleration: Numbers,
        }
        lists {
            /// Springs to add to its shape.
            springs: Spring,
            /// The attractors for the next tick.
            pointers: Attractor,
            /// The forces on its particles for the next tick.
            forces: Force,
            /// Where its particles are, in world units. By default they are at rest.
            positions: Numbers,
            /// Those of its particles, in world units a second.
            velocities: Numbers,
        }
    }

    /// A soft body's mesh, piece by piece. Its lists name particles by index.
    Fabric {
        required {
            /// Which family of shapes it is of.
            kind: FabricKind,
            /// Their positions at rest, in world units.
            particles: Vec<Numbers>,
        }
        lists {
            /// Each particle's mass, as a multiple of the particle mass. The default is 1, and 0 for a welded one.
            relative_masses: f32,
            /// Each is a particle, and the particle that it follows.
            welds: [u32; 2],
            /// Each particle's texture coordinates.
            uvs: [f32; 2],
            /// The stretch constraints.
            links: [u32; 2],
            /// The shear constraints.
            diagonals: [u32; 2],
            /// The bending constraints.
            bends: [u32; 3],
            /// Its springs, each of which needs a `length`.
            springs: Spring,
            /// Its surface in 3D, or its cells in 2D.
            triangles: [u32; 3],
            /// Its cells in 3D.
            tetrahedra: [u32; 4],
            /// Its boundary edges in 2D.
            outline: [u32; 2],
            /// Each particle's painted stiffness, from 0 to 1.
            stiffness: f32,
            /// Each particle's painted bend stiffness, from 0 to 1.
            bend_stiffness: f32,
            /// Its stitches.
            stitches: Stitch,
            /// The pairs of cells, each in order, between which a cut has passed and not yet opened.
            severed: [u32; 2],
            /// Plastic flow: a link's ends, in order, and its length over its first.
            set_lengths: ([u32; 2], f32),
            /// Three particles in a row, and the length of their second difference, in world units.
            set_bows: ([u32; 3], f32),
            /// An edge's ends and the corners opposite, each in order, and the radians added to its angle.
            set_folds: ([u32; 4], f32),
            /// A cell, and the plastic part of its deformation gradient, by columns.
            set_cells: (u32, [f32; 9]),
        }
    }

    /// A thread between two particles, which is drawn in at 1 m/s until they touch.
    Stitch {
        required {
            /// Their indices.
            ends: [u32; 2],
            /// How long it would have been when its body's `time` was zero, in world units.
            thread: f64,
        }
    }

    /// How a soft body follows a wearer. All but its poses and velocities is in the wearer's coordinates.
    Skin {
        required {
            /// One for each of the body's.
            particles: Vec<SkinParticle>,
        }
        optional {
            /// The body that wears it.
            wearer: ObjectId,
            /// The wearer's pose after the last tick.
            pose: Pose,
            /// Its pose for the end of the next, unless it is a body. The default is the same.
            next_pose: Pose,
            /// Of the wearer's origin through the last tick, in world units a second.
            velocity: Numbers,
            /// Of the wearer through the last tick, in radians a second.
            angular_velocity: Numbers,
            /// How much of the wearer's linear and angular acceleration it feels. The default is all of each.
            inertia: [f32; 2],
            /// Whether it has long-range attachments. The default is true.
            long_range_attachments: bool,
        }
        lists {
            /// The other bodies that it does not push.
            worn_over: ObjectId,
        }
    }

    /// One particle of a skin. Each target is a position and a unit normal.
    SkinParticle {
        required {
            /// Its target while no bone has moved.
            bound: [Numbers; 2],
        }
        optional {
            /// Its target after the last tick. The default is `bound`.
            target: [Numbers; 2],
            /// Its target for the end of the next. The default is the same.
            next_target: [Numbers; 2],
            /// Its bones, with weights that sum to one. By default it follows bone 0.
            weights: [(u32, f32); 4],
            /// How far it may be from its target, in world units. By default there is no limit.
            max_distance: f32,
            /// How far behind the target its backstop begins, and the radius of that. By default there is none.
            backstop: [f32; 2],
        }
    }

    /// A rectangle of particles.
    Grid {
        required {
            /// The particles in a row.
            cols: usize,
            /// The particles in a column.
            rows: usize,
            /// The distance between neighbours, in world units.
            spacing: f32,
        }
    }

    /// A spring between two particles of a soft body.
    Spring {
        required {
            /// Their indices.
            ends: [u32; 2],
        }
        optional {
            /// In kg/s². Without it, it is a rod.
            stiffness: f32,
            /// At rest, in world units. The default is the distance between its ends.
            length: f32,
            /// Its force against changing length, in kg/s.
            damping: f32,
            /// Whether it only pulls.
            slack: bool,
        }
    }

    /// A particle that the solver does not move: pinned in place, grabbed, or pinned to a body.
    Held {
        required {
            /// Its index.
            particle: u32,
        }
        optional {
            /// Whether the game has grabbed it. It cannot also have a `body`.
            grabbed: bool,
            /// The rigid body that it is pinned to.
            body: ObjectId,
            /// Its point on that body, in the body's coordinates. The default is where it is now.
            anchor: Numbers,
            /// Where it was a tick ago, in world units. The default is where it is now.
            from: Numbers,
        }
    }

    /// A force on one particle.
    Force {
        required {
            /// Its index.
            particle: u32,
            /// In kg·units/s².
            force: Numbers,
        }
    }
}

choices! {
    /// A soft body's particles and links at rest.
    SoftShape {
        /// A rectangle of cloth.
        Grid(Grid),
        /// A straight rope.
        Rope {
            /// Its first end, in world units.
            from: Numbers,
            /// Its last end, in world units.
            to: Numbers,
            /// One fewer than its particles.
            links: usize,
        },
        /// A solid box.
        Block {
            /// Its full size, in world units.
            size: Numbers,
            /// The distance between particles, in world units.
            spacing: f32,
        },
        /// A round skin full of gas.
        Balloon {
            /// In world units.
            radius: f32,
        },
        /// Loose particles, to join with springs.
        Particles {
            /// In world units.
            points: Vec<Numbers>,
        },
        /// A closed loop, in 2D.
        Outline {
            /// In world units.
            points: Vec<Numbers>,
        },
        /// A surface of triangles, in 3D.
        Mesh {
            /// In world units.
            vertices: Vec<Numbers>,
            /// Indices into `vertices`.
            triangles: Vec<[u32; 3]>,
        },
        /// A solid of triangles in 2D, or tetrahedra in 3D.
        Solid {
            /// In world units.
            vertices: Vec<Numbers>,
            /// Three or four indices into `vertices` each.
            cells: Vec<Vec<u32>>,
        },
        /// Any shape, piece by piece.
        Fabric(Box<Fabric>),
    }

    /// The family of shapes that a fabric is of.
    FabricKind {
        /// A rectangle of cloth.
        Grid(Grid),
        /// Any other surface.
        Sheet,
        /// Ropes and loose particles.
        Strands,
        /// Cells that keep their volume.
        Solid,
    }
}
