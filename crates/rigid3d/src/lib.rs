//! 3D rigid bodies.
//!
//! Make a [`World`], add bodies to it, and step it once a tick:
//!
//! ```
//! use tumult_rigid3d::prelude::*;
//!
//! let mut world = World::new(WorldDef::default())?;
//! world.add_body(BodyDef::fixed().at(vec3(0.0, -0.5, 0.0)).collider(Collider::cuboid(20.0, 1.0, 20.0)))?;
//! let ball = world.add_body(BodyDef::dynamic().at(vec3(0.0, 3.0, 0.0)).collider(Collider::sphere(0.5)))?;
//!
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(ball)?.position().y - 0.5).abs() < 0.001);
//! # Ok::<(), Error>(())
//! ```

#![forbid(unsafe_code)]

mod bodies;
mod contacts;
mod friction;
mod generic_joints;
mod point_joints;
mod records;

use tumult_core::Workers;
use tumult_dynamics::RigidSolver;
use tumult_dynamics::solver::{Kernels, NoPairs, State, Workspace};
use tumult_math::D3;
pub use tumult_math::glam;

pub use self::prelude::*;

/// The 3D solver, which [`World`] has filled in.
#[derive(Clone, Copy, Debug)]
pub enum Solver {}

impl Kernels<D3> for Solver {
    type Bodies = bodies::Bodies;
    type Pairs = NoPairs;
    type Contacts = contacts::Contacts;
    type PointJoints = point_joints::PointJoints;
    type GenericJoints = generic_joints::GenericJoints;
}

impl RigidSolver<D3> for Solver {
    #[inline(never)]
    fn step(state: &mut State<D3>, workspace: &mut Workspace<D3, Self>, workers: &mut Workers, dt: f32) -> Counters {
        tumult_dynamics::solver::step(state, workspace, workers, dt)
    }
}

/// All that a 3D game needs.
pub mod prelude {
    pub use tumult_collide::{Material, Mix, PartMaterials};
    pub use tumult_core::{BodyId, ColliderId, Error, Filter, Job, JobSystem, JointId};
    pub use tumult_dynamics::{
        AxisMotion, Axle, BodyType, Counters, DrawOptions, Drive, Engine, Handling, JointAxis, JointKind, Party, Point,
        QueryFilter, SolverSettings, Stage, StepReport, Transmission,
    };
    pub use tumult_fields::{FieldId, Perlin, PerlinDef};
    pub use tumult_fracture::Break;
    use tumult_math::D3;
    pub use tumult_math::glam::{BVec3, IVec3, Quat, Vec2, Vec3, ivec3, vec2, vec3};
    pub use tumult_math::{Color, SimdLevel};
    pub use tumult_ragdoll::{Muscles, Ragdolls};

    /// One bone of a ragdoll.
    pub type Bone = tumult_ragdoll::Bone<D3>;
    /// How to make a ragdoll.
    pub type RagdollDef = tumult_ragdoll::RagdollDef<D3>;
    /// The bodies and joints of one ragdoll.
    pub type Ragdoll = tumult_ragdoll::Ragdoll<D3>;
    /// How a body shatters.
    pub type Fracture = tumult_fracture::Fracture<D3>;
    /// One piece of a body that was broken.
    pub type Fragment = tumult_fracture::Fragment<D3>;

    tumult_dynamics::name_types!(D3, crate::Solver);
}
