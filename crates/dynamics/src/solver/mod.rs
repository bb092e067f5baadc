//! The constraint solver, and what `tumult-rigid2d` and `tumult-rigid3d` need to write its kernels.
//!
//! This is for Tumult's own crates. Games have no use for it, and it changes from release to release.

pub(crate) mod body_access;
pub(crate) mod colored_set;
pub(crate) mod constraint_graph;
pub(crate) mod dispatch;
pub(crate) mod group_bodies;
pub(crate) mod group_sets;
pub(crate) mod kernels;
mod limits;
pub(crate) mod pinch;
pub(crate) mod reports;
pub(crate) mod slender;
pub(crate) mod soft_step;
pub(crate) mod softness;

pub use self::body_access::{Batch, BodyAccess, Side};
pub use self::kernels::{
    BodyKernel, ConstraintKernel, Kernels, NoPairs, PairKernel, RelativeMotion, StepMotion, VelocityPair,
};
pub use self::limits::LimitRows;
pub use self::softness::{
    CENTRAL, ContactSoftness, MEAN_RADII, Softness, SubStep, TWISTING, has_carrier, pivots, rebound_speed,
    rolls_off_center, turn_as_one, would_creep,
};
pub use crate::body::data::BodyState;
pub use crate::contact::data::{CachedRelativePoseLanes, ContactLanes, ContactState};
pub use crate::contact::ghost_collisions::COPLANAR_COSINE;
pub use crate::contact::pair_context::slack_for;
pub use crate::contact::plain_pairs::{PairLanes, PlainPairs, Renewed};
pub use crate::contact::warm_start::WARM_START_COSINE;
pub use crate::joint::axis_solver::AxisSolver;
pub use crate::joint::data::{GenericJoint, GenericJointLanes, JacobianKind, PointConstraint};
pub use crate::state::State;
pub use crate::step::{Workspace, step};
