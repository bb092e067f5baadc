//! Vehicles: one chassis body, on wheels that are only state.
//!
//! A `def` is made of `tuning`, or is one of the `presets`, and its `layout` numbers the wheels and shafts. In each step, `stage` has the
//! `driver` steer and change gear, and `cast`s each wheel. In each sub-step, `rig` solves the `suspension`, and then the `drivetrain`
//! with the `tyre`s. `crashes` deals with what it runs into.

pub(crate) mod cast;
pub(crate) mod crashes;
pub(crate) mod data;
pub(crate) mod def;
pub(crate) mod driver;
pub(crate) mod drivetrain;
pub(crate) mod layout;
pub(crate) mod presets;
pub(crate) mod rig;
pub(crate) mod settings;
pub(crate) mod stage;
pub(crate) mod store;
pub(crate) mod suspension;
pub(crate) mod tuning;
pub(crate) mod tyre;
pub(crate) mod view;
pub(crate) mod wheel_view;
