//! Fluid through the public API, against theory and experiment. Add `-- --nocapture` to see the measured figures.

#![cfg(all(feature = "dim2", feature = "dim3", feature = "fluid"))]

mod bad_input;
mod bodies;
mod determinism;
mod drawing;
mod flow;
mod forces;
mod materials;
mod neighbours;
mod relaxation;
mod sources;
#[allow(unused, reason = "written for the rigid tests, which use all of it")]
#[path = "../rigid/support/mod.rs"]
mod support;
mod tank;
mod walls;
