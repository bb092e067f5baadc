//! Cloth, ropes and soft solids, through the public API.

mod bad_input;
mod damping;
mod describing;
mod elasticity;
mod handling;
mod in_the_world;
mod material;
mod measures;
mod meshes;
mod on_solids;
mod self_collision;
mod skinned;
mod solids;
mod tearing;
mod with_bodies;
