//! GPU cloth, run on whatever adapter there is. `support::gpu` says what happens when there is none.

mod bad_input;
mod contact;
mod device;
mod forces;
mod handling;
mod material;
mod reading;
mod rendering;
mod support;
