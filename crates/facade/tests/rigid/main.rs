//! Rigid bodies through the public API, against theory. Add `-- --nocapture` to see the measured figures.

#![cfg(all(feature = "dim2", feature = "dim3"))]

mod bad_input;
mod bodies;
mod characters;
mod colliders;
mod continuous;
mod cylinders;
mod determinism;
mod events;
mod explosions;
mod extremes;
mod fields;
mod filters;
mod forces;
mod inspection;
mod joints;
mod kinematic;
mod materials;
mod mechanics;
mod merging;
mod origin;
mod queries;
mod seams;
mod sensors;
mod settings;
mod sleep;
mod slicing;
mod stacks;
mod substeps;
mod support;
mod surfaces;
mod surroundings;
mod units;
mod zones;
