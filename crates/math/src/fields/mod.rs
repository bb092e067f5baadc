//! Force fields: accelerations that depend on place, velocity and time, whatever the mass.

mod act;
mod field;
mod formulas;
mod kind;
mod sample;
mod set;

pub use act::{FieldBatch, Moment};
pub use field::{Field, Given, Law};
pub use kind::FieldKind;
pub use sample::FieldSample;
pub use set::{FieldId, Fields, FieldsCheckpoint};
