//! What a scene hands to a renderer: figures, cloth, particles and a view.

pub(crate) mod arrows;
mod body_overlays;
pub mod colors;
mod cuboid;
mod data;
mod framing;
mod layers;
mod style;
mod view;

pub use cuboid::{box_edges, unit_box_corners};
pub use data::{AnyDrawData, DrawData, ParticleBatch, SmoothMesh};
pub use layers::{Layer, Layers};
pub use style::SoftBodyStyle;
pub(crate) use style::{FluidStyle, Styles};
pub use view::View;
