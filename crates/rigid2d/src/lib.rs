//! 2D rigid bodies.
//!
//! Make a [`World`], add bodies to it, and step it once a tick:
//!
//! ```
//! use tumult_rigid2d::prelude::*;
//!
//! // 30 pixels to a metre, with +Y down the screen.
//! let mut world = World::new(WorldDef::pixels(30.0).gravity(vec2(0.0, 980.0)))?;
//! world.add_body(BodyDef::fixed().at(vec2(400.0, 580.0)).collider(Collider::rectangle(800.0, 40.0)))?;
//! let ball = world.add_body(BodyDef::dynamic().at(vec2(400.0, 60.0)).collider(Collider::circle(16.0)))?;
//!
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().y - 544.0).abs() < 0.1);
//! # Ok::<(), Error>(())
//! ```

#![forbid(unsafe_code)]

mod bodies;
mod contacts;
mod generic_joints;
mod pairs;
mod point_joints;
mod records;
mod slice;

use tumult_core::Workers;
use tumult_dynamics::RigidSolver;
use tumult_dynamics::solver::{Kernels, State, Workspace};
use tumult_math::D2;
pub use tumult_math::glam;

pub use self::prelude::*;

/// The 2D solver, which [`World`] has filled in.
#[derive(Clone, Copy, Debug)]
pub enum Solver {}

impl Kernels<D2> for Solver {
    type Bodies = bodies::Bodies;
    type Pairs = pairs::Pairs;
    type Contacts = contacts::Contacts;
    type PointJoints = point_joints::PointJoints;
    type GenericJoints = generic_joints::GenericJoints;
}

impl RigidSolver<D2> for Solver {
    #[inline(never)]
    fn step(state: &mut State<D2>, workspace: &mut Workspace<D2, Self>, workers: &mut Workers, dt: f32) -> Counters {
        tumult_dynamics::solver::step(state, workspace, workers, dt)
    }
}

/// All that a 2D game needs.
pub mod prelude {
    pub use tumult_collide::{Material, Mix, PartMaterials};
    pub use tumult_core::{BodyId, ColliderId, Error, Filter, Job, JobSystem, JointId};
    pub use tumult_dynamics::{
        AxisMotion, Axle, BodyType, Counters, DrawOptions, Drive, Engine, Handling, JointAxis, JointKind, Party, Point,
        QueryFilter, SolverSettings, Stage, StepReport, Transmission,
    };
    pub use tumult_fields::{FieldId, Perlin, PerlinDef};
    pub use tumult_fracture::Break;
    use tumult_math::D2;
    pub use tumult_math::glam::{IVec2, Vec2, ivec2, vec2};
    pub use tumult_math::{Color, Rot2, SimdLevel};
    pub use tumult_ragdoll::{Muscles, Ragdolls};

    pub use crate::slice::{Slice, Sliced};

    /// One bone of a ragdoll.
    pub type Bone = tumult_ragdoll::Bone<D2>;
    /// How to make a ragdoll.
    pub type RagdollDef = tumult_ragdoll::RagdollDef<D2>;
    /// The bodies and joints of one ragdoll.
    pub type Ragdoll = tumult_ragdoll::Ragdoll<D2>;
    /// How a body shatters.
    pub type Fracture = tumult_fracture::Fracture<D2>;
    /// One piece of a body that was broken.
    pub type Fragment = tumult_fracture::Fragment<D2>;

    tumult_dynamics::name_types!(D2, crate::Solver);
}
