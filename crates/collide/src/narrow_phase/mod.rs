//! The narrow phase: contact manifolds between convex pieces, by [`Geometry::collide`](crate::Geometry::collide).
//!
//! This module has what 2D and 3D share. The algorithms are in `d2/sat.rs`, and in `d3/narrow_phase/`: the separating
//! axis test (SAT), GJK, EPA and face clipping.

mod buried;
mod manifold;
mod manifold_reduction;
mod placed;

#[cfg(feature = "dim2")]
pub use crate::d2::sat_lanes::{WideManifold, WidePairs};
pub use buried::{buried_manifold, buried_whole_manifold};
#[cfg(feature = "dim2")]
pub(crate) use manifold::AXIS_TOLERANCE;
pub(crate) use manifold::SHALLOW;
pub use manifold::{CollideSettings, ContactManifold, ContactPoint, ContactPointLanes, ManifoldSpace};
pub use manifold_reduction::{CandidatePoint, ManifoldReducer, PieceManifold};
