//! Benchmark scenes as plain data, so that every engine is given exactly the same one.
//!
//! The program that runs the peer engines depends on this crate, so it must not depend on Tumult.

mod capes;
mod joint;
mod level;
mod particles;
mod rays;
mod rigid;

pub use capes::{CapeParticle, Capes};
pub use joint::{Articulation, PinJoint};
pub use level::Level;
pub use particles::{DamBreak, Drape, PARTICLE_GRAVITY, ParticleScene};
pub use rays::{RayBatch, RayCastInput};
pub use rigid::{
    AnyBlueprint, Blueprint, Body, BodyKind, Bounds, Collider, Measure, Pose, Shape2, Shape3, TIME_STEP, xy,
};
