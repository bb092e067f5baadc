//! Ragdolls, in 2D and 3D. Use it through `tumult-rigid2d`, `tumult-rigid3d` or `tumult`.
//!
//! A `def` is a skeleton of `bone`s, such as the `humanoid`. A `ragdoll` is only the ids of the bodies and joints that were made of one, so
//! all its state is the world's, and is in checkpoints and save files. `muscles` drive it toward an animation.

#![forbid(unsafe_code)]

mod bone;
mod def;
mod humanoid;
mod muscles;
mod ragdoll;
mod trial;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_dynamics::{RigidSolver, World};

pub use self::bone::Bone;
pub use self::def::RagdollDef;
pub use self::muscles::Muscles;
pub use self::ragdoll::Ragdoll;

mod sealed {
    pub trait Sealed {}
    impl<S: super::Geometry, K: super::RigidSolver<S>> Sealed for super::World<S, K> {}
}

/// Gives a world the methods that make a ragdoll. The preludes bring it into scope.
pub trait Ragdolls<S: Geometry>: sealed::Sealed {
    /// Adds a limp ragdoll in its rest pose: a dynamic body for each bone, and a generic joint to each one's parent.
    fn add_ragdoll(&mut self, def: &RagdollDef<S>) -> Result<Ragdoll<S>>;

    /// The ragdoll that was made of `def` and has these [bodies](Ragdoll::bodies), as after a save file has been loaded.
    fn find_ragdoll(&self, def: &RagdollDef<S>, bodies: &[BodyId]) -> Result<Ragdoll<S>>;
}

impl<S: Geometry, K: RigidSolver<S>> Ragdolls<S> for World<S, K> {
    fn add_ragdoll(&mut self, def: &RagdollDef<S>) -> Result<Ragdoll<S>> {
        Ragdoll::add(self, def)
    }

    fn find_ragdoll(&self, def: &RagdollDef<S>, bodies: &[BodyId]) -> Result<Ragdoll<S>> {
        Ragdoll::find(self, def, bodies)
    }
}
