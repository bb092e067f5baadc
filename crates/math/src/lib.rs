//! The vocabulary that every part of Tumult shares: spaces, poses, boxes, ids, filters, errors and the draw list.
//!
//! ```
//! use tumult_math::{Pose2, Rot2, glam::vec2};
//!
//! let pose = Pose2::new(vec2(1.0, 0.0), Rot2::from_angle(std::f32::consts::FRAC_PI_2));
//! assert!(pose.transform_point(vec2(1.0, 0.0)).abs_diff_eq(vec2(1.0, 1.0), 1e-6));
//! ```
//!
//! Lengths are in world units, which are metres unless a world was made with another scale. Angles are radians.

#![forbid(unsafe_code)]

mod aabb;
mod arena;
mod check;
mod checkpoint;
mod clock;
mod crossing;
mod draw;
mod each;
mod environment;
mod error;
mod fields;
mod filter;
mod hash;
mod hasher;
mod ids;
mod inertia;
mod perlin;
mod picking;
mod pose;
mod pushes;
mod ray;
mod report;
mod rotation;
mod sat;
mod simd;
mod skins;
mod snug;
mod solids;
mod space;
mod tape;
mod vector;

pub use aabb::{Aabb, Aabb2, Aabb3};
pub use clock::{FixedClock, Ticks};
pub use crossing::Crossing;
pub use draw::{Color, DrawItem, DrawList, Figure};
pub use environment::Environment;
pub use error::{Error, Result};
pub use fields::{Field, FieldId, FieldKind, FieldSample, Fields, FieldsCheckpoint};
pub use filter::Filter;
pub use glam;
pub use ids::{BodyId, ColliderId, JointId};
pub use perlin::{Perlin, PerlinDef};
pub use picking::{DepthRange, screen_to_ray, screen_to_ray_with};
pub use pose::{Pose, Pose2, Pose3};
pub use ray::{Ray, Ray2, Ray3};
pub use report::StepReport;
pub use rotation::Rot2;
pub use sat::{Separation, separate_polygons};
pub use simd::SimdLevel;
pub use solids::Surroundings;
pub use space::{D2, D3, Space};

/// Shared among Tumult's own crates, and outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::arena::{Arena, Id, Key, Pool};
    pub use crate::each::Each;
    pub use crate::fields::{FieldBatch, Given, Law, Moment};
    pub use crate::hasher::Hasher;
    pub use crate::inertia::{Inertia, Sym3};
    pub use crate::pushes::{Pointer, Pushes};
    pub use crate::rotation::Rotation;
    pub use crate::skins::{Skin, Skins, Soak};
    pub use crate::snug::{Peak, Snug};
    pub use crate::solids::{
        BodyMotion, Clearance, Mover, Piece, Placed, Primitive, Push, Recollection, Screw, Solid, Solids, Surroundings,
    };
    pub use crate::space::Sealed;
    pub use crate::tape::{Tape, Taped, TapedList};
    pub use crate::vector::Vector;

    /// Gravity on Earth, in m/s².
    pub const STANDARD_GRAVITY: f32 = 9.81;

    /// Checks of user input. Each returns its value, or an error that names it.
    pub mod check {
        pub use crate::check::*;
    }

    /// What a shader needs to repeat the noise and turbulence fields.
    pub mod noise {
        pub use crate::hash::{SCRAMBLE, SPREAD, channel_key, scramble, seed_key, step_key};
        pub use crate::perlin::DEFAULT_WRAP;
    }

    /// Eight-lane storage and arithmetic.
    pub mod simd {
        pub use crate::simd::*;
    }
}
