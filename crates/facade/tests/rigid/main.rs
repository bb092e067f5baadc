//! Rigid bodies, through the public API, against theory.

mod characters;
mod support;
