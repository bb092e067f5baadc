//! Cloth, ropes, soft solids, and particles on springs, in 2D and 3D.
//!
//! Each is a [`SoftBody`]. It needs no rigid-body crate, but meets the bodies of a world if it is stepped in one.
//! The solver is XPBD with sub-stepping; `docs/particle-solvers.md` follows one step through the files.
//!
//! ```
//! use tumult_softbody::d3::*;
//! use tumult_softbody::glam::vec3;
//!
//! // Row 0 is pinned, so the rest swings down to hang from it.
//! let mut curtain = SoftBody::new(SoftBodyDef::grid(21, 21, 0.1).at(vec3(0.0, 3.0, 0.0)))?;
//! for _ in 0..600 {
//!     curtain.step(1.0 / 60.0)?;
//! }
//! let hem = curtain.positions()[20 * 21 + 10];
//! assert!((hem.y - 1.0).abs() < 0.03);
//! # Ok::<(), tumult_softbody::Error>(())
//! ```

#![forbid(unsafe_code)]

#[macro_use]
mod accessors;

mod adaptive_iterations;
mod binding;
mod blast;
mod body;
mod box_tree;
mod build;
mod buoyancy;
mod carrier;
mod carrying;
mod cells;
mod cut;
mod def;
mod editing;
mod event;
pub mod fluid_coupling;
mod geodesics;
mod geometry;
mod layout;
mod load_store;
mod momentum;
pub mod picking;
mod plasticity;
mod query;
mod save_state;
mod settings;
mod skin;
mod sleep;
mod solver;
mod split;
mod spring;
mod state;
mod step;
mod surface;
mod tear;
mod topology;
mod validate;

pub use binding::MeshBinding;
pub use body::{SoftBody, SoftBodyCheckpoint};
pub use carrier::Carrier;
pub use def::SoftBodyDef;
pub use event::SoftEvent;
pub use query::SoftHit;
pub use save_state::SoftBodySaveState;
pub use settings::SoftBodySettings;
pub use skin::def::{Backstop, Skin};
pub use skin::worn::{SkinParticle, SkinTarget, WornSkin};
pub use spring::Spring;
pub use state::{HeldParticle, Hold};
pub use surface::SurfaceMesh;
pub use topology::{Grid, MAX_PARTICLES, PermanentSet, Stitch, Topology, TopologyKind};
pub use tumult_core::{Error, Result};
pub use tumult_math::glam;

macro_rules! name_types {
    ($space:ty) => {
        pub use $crate::{Backstop, Spring};

        /// Ties a detailed mesh to a soft body.
        pub type MeshBinding = $crate::MeshBinding<$space>;
        /// How cloth follows an animated wearer.
        pub type Skin = $crate::Skin<$space>;
        /// A place on a soft body that a query found.
        pub type SoftHit = $crate::SoftHit<$space>;
        /// A cloth, a rope, a soft solid, or particles and springs.
        pub type SoftBody = $crate::SoftBody<$space>;
        /// A copy of all that a [`SoftBody`] remembers.
        pub type SoftBodyCheckpoint = $crate::SoftBodyCheckpoint<$space>;
        /// How to make a [`SoftBody`].
        pub type SoftBodyDef = $crate::SoftBodyDef<$space>;
        /// Something that happened to a soft body in a step.
        pub type SoftEvent = $crate::SoftEvent<$space>;
    };
}

/// The types for the plane.
pub mod d2 {
    name_types!(tumult_math::D2);
}

/// The types for space.
pub mod d3 {
    pub use crate::SurfaceMesh;

    name_types!(tumult_math::D3);
}

/// For the engine's other cloth solvers, so that they make the same material from the same definition.
pub mod material {
    pub use tumult_core::Filter;
    pub use tumult_math::{Aabb, Color};

    pub use crate::def::GridDef;
    pub use crate::settings::{AIR_DENSITY, Compliance, FOLD_EASING, MAX_SPEED};
}
