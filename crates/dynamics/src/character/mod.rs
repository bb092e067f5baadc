//! The kinematic character controller.
//!
//! `update` takes each character through a step. `blows` trades momentum with dynamic bodies, `medium` finds its water and wind, and
//! `pushers` has what moved into it push it. The `mover` then walks it, by `shape_cast`s against the `obstacles`, and `arrival` acts on what it met,
//! and on that one's `train`. `stance` changes its shape and its up, and `slide` is the same casting for a game's own controller.

pub(crate) mod arrival;
pub(crate) mod blows;
pub(crate) mod data;
pub(crate) mod def;
pub(crate) mod medium;
pub(crate) mod mover;
pub(crate) mod obstacles;
pub(crate) mod pushers;
pub(crate) mod shape_cast;
pub(crate) mod slide;
pub(crate) mod stance;
pub(crate) mod train;
pub(crate) mod update;
pub(crate) mod view;
