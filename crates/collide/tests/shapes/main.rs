//! Shapes and manifolds, against brute force and against parry.

#![cfg(all(feature = "dim2", feature = "dim3"))]

mod awkward;
mod buoyancy;
mod bvh;
mod describing;
mod lanes;
mod manifolds;
mod masses;
mod random;
mod reference;
mod support_maps;
mod triangle_cull;
