//! GPU cloth, run on whatever adapter there is. `support::gpu` says what happens when there is none.
//!
//! A software adapter takes half a millisecond for each tile and sub-step, so most tests take few of both.

mod bad_input;
mod contact;
mod device;
mod forces;
mod handling;
mod material;
mod reading;
mod rendering;
mod support;
