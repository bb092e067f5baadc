//! Cloth, ropes and soft solids, through the public API.

#![cfg(all(feature = "dim2", feature = "dim3", feature = "softbody"))]

mod bad_input;
mod handling;
mod material;
mod measures;
mod meshes;
mod on_solids;
mod self_collision;
mod solids;
#[allow(unused, reason = "written for the rigid tests, which use all of it")]
#[path = "../rigid/support/mod.rs"]
mod support;
mod tearing;
mod with_bodies;
