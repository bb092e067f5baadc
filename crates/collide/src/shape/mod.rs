//! Shapes as the engine's crates see them: checked data, made of convex pieces.
//!
//! Each kind of shape has one file, in `d2/shapes/` or `d3/shapes/`.

mod cell;
mod constructors;
mod desc;
pub(crate) mod input;
mod macros;
mod piece;
pub(crate) mod scale;
mod shared;

pub use cell::{CellKind, CellRun};
pub(crate) use constructors::{common_from_desc, grid};
pub use desc::ShapeDesc;
pub(crate) use macros::{constructors, shape_kinds};
pub use piece::{ConvexPiece, PieceIndex, ShapeClass};
pub(crate) use piece::{LEVEL, OPEN_THICKNESS, corner_extent, extent, falls_away, furthest};
pub use shared::{Shape, shape_data, shape_from_data};

pub use crate::composite::grid::Grid;
#[cfg(feature = "dim3")]
pub use crate::d3::HeightField;
#[cfg(feature = "dim3")]
pub use crate::d3::{SupportMap, support_map_shape};
pub(crate) use crate::geometry::stand_in_piece;
pub use crate::geometry::{DataOf, Piece, PlacedPiece, ShapeData};
