//! A physics engine for games, in 2D and 3D.
//!
//! Import the prelude of one dimension, make a [`Simulation`], and advance it once a frame:
//!
//! ```
//! use tumult::d2::prelude::*;
//!
//! let mut simulation = Simulation::new(WorldDef::pixels(30.0).gravity(vec2(0.0, 980.0)))?;
//! let world = simulation.world_mut();
//! world.add_body(BodyDef::fixed().at(vec2(400.0, 580.0)).collider(Collider::rectangle(800.0, 40.0)))?;
//! let ball = world.add_body(BodyDef::dynamic().at(vec2(400.0, 60.0)).collider(Collider::circle(16.0).restitution(0.6)))?;
//!
//! let mut hits = 0;
//! for _ in 0..216 {
//!     simulation.advance(1.0 / 144.0)?;
//!     hits += simulation.events().filter(|event| matches!(event, Event::Hit { .. })).count();
//!     let _where_to_draw = simulation.drawn_pose(ball)?;
//! }
//! assert_eq!(hits, 1);
//! # Ok::<(), Error>(())
//! ```
//!
//! | Feature | Gives | Default |
//! | --- | --- | --- |
//! | `dim2` | `d2` | on |
//! | `dim3` | `d3` | on |
//! | `softbody` | cloth, ropes and soft solids, in the preludes and as `softbody` | on |
//! | `fluid` | particle fluid, in the preludes and as `fluid` | on |
//! | `gpu` | cloth in compute shaders, through wgpu, in the preludes and as `gpu_cloth` | off |
//! | `serde` | save files, as `SaveFile`, and their plain data, as `format` | off |
//! | `parallel` | steps that use the current rayon pool | on |

#![forbid(unsafe_code)]

#[cfg(feature = "fluid")]
pub use tumult_fluid as fluid;
#[cfg(feature = "serde")]
pub use tumult_format as format;
#[cfg(feature = "gpu")]
pub use tumult_gpu_cloth as gpu_cloth;
pub use tumult_math::glam;
pub use tumult_simulation::*;

// These crates also have modules for the engine's other crates. Those are left out, so each item is named.

/// Vectors, poses, boxes, rays, ids, the clock and the draw list.
pub mod math {
    pub use tumult_math::{
        Aabb, Aabb2, Aabb3, BodyId, ColliderId, Color, D2, D3, DepthRange, DrawItem, DrawList, Error, Figure, Filter,
        FixedClock, Inertia, Job, JobSystem, JointId, Pose, Pose2, Pose3, Ray, Ray2, Ray3, Result, Rot2, Rotation,
        STANDARD_GRAVITY, Separation, SimdLevel, Space, StepReport, Sym3, Ticks, Vector, check, glam, screen_to_ray,
        screen_to_ray_with, separate_polygons,
    };
}

/// Force fields and Perlin noise.
pub mod fields {
    pub use tumult_fields::{
        Accelerations, Attractor, Field, FieldFailure, FieldId, FieldKind, FieldSample, FieldSettings, FieldType,
        Fields, FieldsCheckpoint, Perlin, PerlinDef,
    };
}

/// What cloth and fluid are stepped in.
pub mod coupling {
    pub use tumult_coupling::Environment;
}

/// Shapes, colliders, materials, and the world of boxes that needs no solver.
pub mod collide {
    pub use tumult_collide::{
        AabbWorld, AabbWorld2, AabbWorld3, BoxDef, BoxDef2, BoxDef3, BoxEvent, BoxId, BoxMut, BoxParty, BoxRef,
        CellKind, CellRun, Collider, Geometry, Material, Mix, Part, PartMaterials, Shape, ShapeDesc,
    };
}

/// The rigid-body types, for code that is generic over the dimension.
pub mod dynamics {
    pub use tumult_dynamics::{
        AxisMotion, Axle, BodyDef, BodyMut, BodyRef, BodySettings, BodyType, BodyView, CharacterDef, CharacterMut,
        CharacterRef, CharacterView, ClosestPoint, ColliderMut, ColliderRef, ColliderView, Contact, ContactEdit,
        Controls, Counters, Distance, DrawOptions, Drive, Engine, Event, Explosion, Handling, JointAxis, JointDef,
        JointKind, JointMut, JointRef, JointSettings, JointView, NextIds, Party, Point, QueryFilter, RayHit,
        ReportedPair, RigidSolver, RotationDrive, ShapeHit, Slide, SolverSettings, Spring, Stage, StepReport,
        Stiffness, Touch, Transmission, VehicleDef, VehicleMut, VehicleRef, VehicleSettings, VehicleView, WheelRef,
        World, WorldCheckpoint, WorldDef,
    };
}

/// Fracture and slicing, for code that is generic over the dimension.
pub mod fracture {
    pub use tumult_fracture::{Break, Face, Fracture, Fragment, LEAST_SIZE};
}

/// Ragdolls, for code that is generic over the dimension.
pub mod ragdoll {
    pub use tumult_ragdoll::{Bone, Muscles, Ragdoll, RagdollDef, Ragdolls};
}

/// Cloth, ropes and soft solids.
#[cfg(feature = "softbody")]
pub mod softbody {
    pub use tumult_softbody::{
        Backstop, Carrier, Error, Grid, HeldParticle, Hold, MAX_PARTICLES, MeshBinding, PermanentSet, Result, Skin,
        SkinParticle, SkinTarget, SoftBody, SoftBodyCheckpoint, SoftBodyDef, SoftBodySaveState, SoftBodySettings,
        SoftEvent, SoftHit, Spring, Stitch, SurfaceMesh, Topology, TopologyKind, WornSkin, d2, d3, glam,
    };
}

/// Gathers the parts of one dimension.
macro_rules! dimension {
    ($(#[$attribute:meta])* $name:ident, $space:ident, $rigid:ident) => {
        $(#[$attribute])*
        pub mod $name {
            pub use $rigid::{Solver, glam};

            pub use self::prelude::*;

            /// All that a game needs.
            pub mod prelude {
                pub use tumult_math::{FixedClock, Ticks};
                pub use $rigid::prelude::*;
                #[cfg(feature = "fluid")]
                pub use crate::FluidId;
                #[cfg(feature = "fluid")]
                pub use tumult_fluid::$name::*;
                #[cfg(feature = "gpu")]
                pub use crate::GpuClothId;
                #[cfg(feature = "gpu")]
                pub use tumult_gpu_cloth::$name::*;
                #[cfg(feature = "softbody")]
                pub use crate::SoftBodyId;
                #[cfg(feature = "softbody")]
                pub use tumult_softbody::$name::*;

                pub use crate::Picked;
                #[cfg(feature = "serde")]
                pub use crate::SaveFile;

                /// Rigid bodies, soft bodies, fluids and force fields, stepped together.
                pub type Simulation = crate::Simulation<tumult_math::$space>;
                /// A copy of all that a [`Simulation`] remembers.
                pub type SimulationCheckpoint = crate::SimulationCheckpoint<tumult_math::$space>;
                /// Where a ray first meets a body or cloth.
                pub type Pick = crate::Pick<tumult_math::$space>;
            }
        }
    };
}

dimension! {
    /// The plane.
    #[cfg(feature = "dim2")]
    d2, D2, tumult_rigid2d
}
dimension! {
    /// Space.
    #[cfg(feature = "dim3")]
    d3, D3, tumult_rigid3d
}

/// Runs the examples in the README and the manual as tests.
#[cfg(all(doctest, feature = "dim2", feature = "dim3"))]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)+) => {$(
            #[doc = include_str!(concat!("../../../", $path))]
            mod $name {}
        )+};
    }
    pages! {
        readme "README.md"
        limits "docs/limits.md"
        simulation "docs/simulation.md"
        units "docs/units.md"
        determinism "docs/determinism.md"
        migrating "docs/migrating.md"
        compatibility "docs/compatibility.md"
        bodies "docs/bodies.md"
        levels "docs/levels.md"
        islands "docs/islands.md"
        threads "docs/threads.md"
        joints "docs/joints.md"
        queries "docs/queries.md"
        cloth "docs/cloth.md"
        clothing "docs/clothing.md"
        soft_solids "docs/soft-solids.md"
        fields "docs/fields.md"
        fluid "docs/fluid.md"
        characters "docs/characters.md"
        ragdolls "docs/ragdolls.md"
        vehicles "docs/vehicles.md"
        without_a_solver "docs/without-a-solver.md"
    }
    #[cfg(feature = "serde")]
    pages!(save_files "docs/save-files.md");
    #[cfg(feature = "gpu")]
    pages!(gpu_cloth "docs/gpu-cloth.md");
}
