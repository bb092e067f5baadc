//! Solids of many convex pieces, in either dimension: `compound`s, which have a tree of any pieces, and `grid`s of voxels or tiles.

pub(crate) mod compound;
pub(crate) mod grid;
mod half_space;
pub(crate) mod line;

pub(crate) use half_space::HalfSpace;
