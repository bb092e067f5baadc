//! The scenes that the testbed shows and the snapshots record, the benchmarks' among them.
//!
//! ```
//! let mut scene = tumult_scenes::find("pyramid2d")?.start(Some(10))?;
//! scene.step()?;
//! assert_eq!(scene.counters().awake_bodies, 10);
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```
//!
//! To add a scene, write a function that returns a [`Setup`], and give it a row in `catalogue.rs`.

pub mod blueprint;
pub mod blueprint_world;
mod catalogue;
mod dimension;
pub mod draw;
pub mod input;
mod meshes;
pub mod runtime;
mod scene;
mod scenes;
mod setup;

pub use catalogue::{DEFAULT_SCENE, NoSuchScene, all, find, search};
pub use dimension::Dimension;
pub use scene::{Scene, Topic};
pub use setup::{Setup, Setup2, Setup3, Tick};
