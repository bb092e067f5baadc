//! The tests of the scenes, the harness and the program. They are one binary, because each takes a while to link.

mod blueprints;
mod cloth_scenes;
mod command_line;
mod files;
mod fluid_scenes;
mod folder;
mod harness;
mod measures;
mod models;
mod particle_measures;
mod playing;
mod render;
mod scenes;
mod tools;
#[cfg(feature = "window")]
mod window;
