//! Particle fluid in 2D and 3D, by smoothed-particle hydrodynamics (SPH).
//!
//! ```
//! use tumult_fluid::d2::*;
//! use tumult_math::{Aabb2, glam::vec2};
//!
//! let tank = Aabb2::new(vec2(0.0, 0.0), vec2(2.0, 2.0));
//! let mut water = Fluid::new(FluidDef::water(0.05).bounds(tank))?;
//! assert_eq!(water.fill(Aabb2::new(vec2(0.0, 0.0), vec2(0.5, 1.0)))?, 200);
//!
//! for _ in 0..60 {
//!     water.step(1.0 / 60.0)?;
//! }
//! assert!(water.positions().iter().any(|position| position.x > 1.5));
//! # Ok::<(), tumult_core::Error>(())
//! ```
//!
//! There are two models: [`Water`], which keeps its volume, and [`Relaxation`], which is cheap and gooey.
//! `docs/particle-solvers.md` follows one step through the files.

#![forbid(unsafe_code)]

mod caches;
mod def;
mod draw;
mod fittings;
mod fluid;
mod macros;
mod material;
mod model;
mod particles;
mod plumbing;
mod rest_lattice;
mod save_state;
mod sleep;
mod sources;
mod sph_kernel;
mod state;
mod step;
mod surface;

pub use def::FluidDef;
pub use draw::Shading;
pub use fittings::{DrainId, Nozzle, NozzleId, Plumbing};
pub use fluid::{Fluid, FluidCheckpoint, FluidSpace, MAX_TOGETHER};
pub use material::{FluidMaterial, FluidMaterialId, MAX_MATERIALS, ParticleDef};
pub use model::{FluidModel, Relaxation, Water};
pub use save_state::FluidSaveState;
pub use sources::FillSites;
pub use state::{Dye, ParticleId};
pub use surface::{FluidHit, FluidMesh, FluidSurface};

macro_rules! name_types {
    ($space:ty) => {
        pub use crate::{
            DrainId, FluidMaterial, FluidMaterialId, FluidModel, NozzleId, ParticleDef, ParticleId, Relaxation,
            Shading, Water,
        };

        /// A body of particles.
        pub type Fluid = crate::Fluid<$space>;
        /// A copy of all that a [`Fluid`] remembers.
        pub type FluidCheckpoint = crate::FluidCheckpoint<$space>;
        /// How to make a [`Fluid`].
        pub type FluidDef = crate::FluidDef<$space>;
        /// Where a ray meets a [`Fluid`].
        pub type FluidHit = crate::FluidHit<$space>;
        /// A [`Fluid`] as triangles.
        pub type FluidMesh = crate::FluidMesh<$space>;
        /// A tap of a [`Fluid`].
        pub type Nozzle = crate::Nozzle<$space>;
        /// The surface of a [`Fluid`].
        pub type FluidSurface = crate::FluidSurface<$space>;
    };
}

/// Fluid in the plane.
pub mod d2 {
    name_types!(tumult_math::D2);
}

/// Fluid in space.
pub mod d3 {
    name_types!(tumult_math::D3);
}
