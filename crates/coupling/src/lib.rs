//! Two-way coupling between particle solvers and rigid bodies, and between fluid and soft bodies.
//!
//! Particles step first, and the rigid world after them:
//!
//! 1. A solver [gathers](RigidProxies::gather) the convex pieces near it from the [`Surroundings`]. Each piece rides on
//!    a
//!    [`BodyProxy`], a local copy of its rigid body.
//! 2. The solver moves the proxies, and applies impulses to them, through its own sub-steps.
//! 3. It [returns](RigidProxies::apply_reactions) each body's net impulse, which acts through the world's next step.
//!
//! Fluid meets soft bodies in the same staggered way, through [`BoundaryMeshes`].
//!
//! Everything here is in 3D, with 2D lifted to Z = 0. Lengths are in world units from an origin that the solver
//! chooses, masses are in kilograms, and times are in seconds.

#![forbid(unsafe_code)]

mod body_proxy;
mod boundary;
mod environment;
mod ledger;
mod primitive;
mod proxies;
mod rest;
mod slender;
mod surroundings;

pub use body_proxy::{BodyProxy, ProxyHistory};
pub use boundary::{BoundaryMesh, BoundaryMeshes, FluidLoad};
pub use environment::Environment;
pub use ledger::{Ledger, Wrench};
pub use primitive::{PlacedPrimitive, Primitive, SignedDistance};
pub use proxies::{ColliderProxy, RigidProxies};
pub use rest::{Rest, RestingLoad, Sleep, hash_fields};
pub use slender::Slender;
pub use surroundings::{BodyImpulse, BodyMotion, ColliderPiece, SpatialVector, Surroundings, Walker, WaterSample};
