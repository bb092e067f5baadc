//! All the parts in one simulation: frames, coupling, rollback and save files.

mod actors;
mod coupling;
mod fluids;
mod frames;
mod gpu;
mod levels;
mod origin;
mod particles_and_bodies;
mod rollback;
mod saving;
mod soft_bodies;
