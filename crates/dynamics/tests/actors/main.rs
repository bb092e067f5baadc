//! Characters under stress, ragdolls and vehicles, against theory. Add `-- --nocapture` to see the measured figures.

mod crashes;
mod driving;
mod grounds;
mod presets;
mod pushing;
mod ragdolls;
mod roaming;
mod stances;
mod support;
mod vehicle_state;
