//! The scenes that Tumult is shown, tested and measured on, and the harness that measures it.

pub mod bench;
pub mod blueprint;
pub mod built;
pub mod model;
pub mod play;
pub mod render;
pub mod scenes;
