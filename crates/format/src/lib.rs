//! Plain data that describes a whole simulation, and its JSON form. It is the schema of Tumult's save files.
//!
//! The types hold no solver state and serve both 2D and 3D. `Simulation::describe` makes a [`Description`], and
//! `Simulation::from_description` checks one and builds it.
//!
//! ```
//! use tumult_format::{Body, Collider, Description, Shape};
//!
//! let colliders = vec![Collider::new(Shape::Ball { radius: 0.5 })];
//! let ball = Body { position: Some([0.0, 2.0].into()), colliders, ..Body::default() };
//! let description = Description { bodies: vec![ball], ..Description::empty(2) };
//! assert_eq!(Description::from_json(description.to_json())?, description);
//! # Ok::<(), tumult_core::Error>(())
//! ```
//!
//! Each field is the JSON key of the same name. One that is `None` or empty is left out of the JSON, and takes its
//! default. That is zero, false or nothing unless the field says otherwise. The defaults belong to the version of the
//! format, and stay when the engine's change.
//!
//! Every later release must open today's files, so fields and variants are added but never changed or removed. End
//! each struct literal with `..` and its type's `new` or `default`, and it will go on compiling.

#![forbid(unsafe_code)]

mod bodies;
mod colliders;
mod common;
mod description;
mod fields;
mod fluids;
mod joints;
mod json;
mod macros;
mod soft_bodies;
mod values;
mod vehicles;

pub use bodies::{Body, BodyType, Character, Parted, Party};
pub use colliders::{Collider, CompoundPart, Material, Mix, PaletteEntry, Shape};
pub use common::{Attractor, Bounds, Filter, Pose};
pub use description::{Caches, Description, FORMAT, NextIds, VERSION};
pub use fields::{Field, FieldKind};
pub use fluids::{Drain, Fluid, FluidMaterial, FluidModel, Nozzle, Relaxation, Water};
pub use joints::{AxisSettings, Drive, Joint, JointAxis, JointKind, JointSpring, Motor, RotationDrive, Stiffness};
pub use json::{MAX_BYTES, MAX_OBJECTS, check_size};
pub use soft_bodies::{Fabric, FabricKind, Force, Grid, Held, Skin, SkinParticle, SoftBody, SoftShape, Spring, Stitch};
pub use values::{Bits, Limit, Numbers, ObjectId};
pub use vehicles::{Axle, Vehicle};
