//! Voxels and tile maps: a sparse grid, each of whose cells is a convex piece from a palette.

mod edit;
mod loose;
mod moments;
mod pieces;
mod tree;

pub use edit::Grid;
