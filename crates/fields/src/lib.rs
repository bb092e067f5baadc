//! Force fields, which are accelerations that depend on place, velocity and time but not on mass, and Perlin noise.
//!
//! Define a [`Field`], add it to a set of [`Fields`], and pass the set to a solver's `step_in`. The modules [`solver`]
//! and [`noise`] are for the engine's other crates.

#![forbid(unsafe_code)]

mod accelerations;
mod field;
mod formulas;
mod hash;
mod integrate;
mod kind;
mod perlin;
mod sample;
mod set;
pub mod solver;

pub use accelerations::{Accelerations, Attractor};
pub use field::{Field, FieldId, FieldSettings, FieldType};
pub use integrate::FieldFailure;
pub use kind::FieldKind;
pub use perlin::{Perlin, PerlinDef};
pub use sample::FieldSample;
pub use set::{Fields, FieldsCheckpoint};

/// The integer hash and its constants, with which a shader repeats the noise and turbulence fields.
pub mod noise {
    pub use crate::hash::{SCRAMBLE, SPREAD, channel_key, noise_gain, scramble, seed_key, step_key};
    pub use crate::perlin::DEFAULT_WRAP;
}
