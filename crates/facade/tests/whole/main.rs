//! All the parts in one simulation: frames, coupling, rollback and save files.

#![cfg(all(feature = "dim2", feature = "dim3", feature = "softbody", feature = "fluid"))]

mod coupling;
mod frames;
#[cfg(feature = "gpu")]
mod gpu;
mod jumble;
mod origin;
mod rollback;
#[cfg(feature = "serde")]
mod saving;
#[allow(unused, reason = "written for the rigid tests, which use all of it")]
#[path = "../rigid/support/mod.rs"]
mod support;
