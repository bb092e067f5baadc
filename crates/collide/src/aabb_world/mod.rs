//! The light AABB world: moving boxes, and which of them overlap.
//!
//! Only `world` and `boxes` know the space. The rest works on three coordinates, with z at zero in 2D, so that a
//! step is compiled in this crate and is fast even in a game's debug build.

mod boxes;
mod entry;
mod order;
mod pairs;
mod search;
mod state;
mod tree;
mod world;

pub use boxes::{BoxDef, BoxDef2, BoxDef3, BoxMut, BoxRef};
pub use entry::BoxId;
pub use pairs::{BoxEvent, BoxParty};
pub use world::{AabbWorld, AabbWorld2, AabbWorld3};
