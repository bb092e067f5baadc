//! Rigid bodies, through the public API, against theory.

mod joints;
mod support;
