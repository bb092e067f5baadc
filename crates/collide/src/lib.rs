//! Shapes, materials and collision detection.
//!
//! A [`Shape`] is geometry alone, and is cheap to clone and share. A [`Collider`] adds a place on a body, a
//! [`Material`] and a filter. Making either never fails: a mistake is kept, and reported by the call that takes it.
//!
//! ```
//! # #[cfg(feature = "dim3")] {
//! use tumult_collide::{Collider, Material, Shape};
//! use tumult_math::D3;
//!
//! let plank = Shape::<D3>::cuboid(2.0, 0.1, 0.4);
//! assert!(plank.check().is_ok());
//! let collider = Collider::new(plank.clone()).material(Material::WOOD).friction(0.8);
//!
//! let mistake = Shape::<D3>::sphere(-1.0).check().unwrap_err();
//! assert_eq!(mistake.to_string(), "radius must be greater than zero, but is -1.0");
//! # }
//! ```
//!
//! The items at the root are for users. The modules are for the engine's other crates, and may change in any release.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`shape`], [`mass`], [`collider`], [`material`], [`parts`] | checked shapes, their convex pieces and their mass properties |
//! | [`broad_phase`], [`bvh`] | fat AABBs in bounding volume hierarchies (BVH), and the pairs that they find |
//! | [`narrow_phase`] | contact manifolds by SAT, GJK and EPA, and manifold reduction |
//! | [`toi`] | time of impact and speculative contacts, for continuous collision detection (CCD) |
//! | [`query`], [`buoyancy`] | ray casts, shape casts, closest points and submerged volumes |
//! | [`tolerances`] | the slop, and the other thresholds of a world |

#![forbid(unsafe_code)]
// With no dimension enabled, only the generic half is left, and nothing calls its helpers.
#![cfg_attr(not(any(feature = "dim2", feature = "dim3")), allow(unused, unreachable_pub))]
#![cfg_attr(
    not(all(feature = "dim2", feature = "dim3")),
    allow(dead_code, reason = "some shared code serves one dimension")
)]

mod aabb_world;
pub mod broad_phase;
pub mod buoyancy;
pub mod bvh;
pub mod collider;
mod composite;
#[cfg(feature = "dim2")]
mod d2;
#[cfg(feature = "dim3")]
mod d3;
mod distance;
mod geometry;
pub mod mass;
pub mod material;
pub mod narrow_phase;
pub mod parts;
pub mod query;
mod ray;
mod segment;
pub mod shadow;
pub mod shape;
mod sweep;
pub mod toi;
pub mod tolerances;

pub use aabb_world::{
    AabbWorld, AabbWorld2, AabbWorld3, BoxDef, BoxDef2, BoxDef3, BoxEvent, BoxId, BoxMut, BoxParty, BoxRef,
};
pub use collider::Collider;
pub use geometry::Geometry;
pub use material::{Material, Mix};
pub use parts::{Part, PartMaterials};
pub use shape::{CellKind, CellRun, Shape, ShapeDesc};
