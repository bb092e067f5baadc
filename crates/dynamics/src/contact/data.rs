//! What pairs and contacts keep from step to step.
//!
//! Points and axes are in the coordinates of a body's centre of mass. Lanes keep forces, not impulses, so that warm
//! starting stays right when the sub-step changes length.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::PieceIndex;
use tumult_math::{Space, packed};

use crate::keys::{BodyKey, PairKey};

/// Two colliders that may meet. The first is on the immovable or larger body, or is the sensor.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    pub(crate) colliders: [ColliderKey; 2],
    pub(crate) bodies: [BodyKey; 2],
    /// How many of its contacts are touching; for a sensor, 1 if the other is inside.
    pub(crate) touching: u32,
    pub(crate) sensing: bool,
    /// Whether the step looks at it.
    pub(crate) active: bool,
}

/// Two convex pieces that are near each other. It has a lane in `apart` or in `touching`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactData {
    pub(crate) pair: PairKey,
    pub(crate) colliders: [ColliderKey; 2],
    pub(crate) pieces: [PieceIndex; 2],
    /// False while it is apart, and while it is in the solver only because it is speculative.
    pub(crate) counted: bool,
}

packed! {
    /// The pose of the second body relative to the first at their last narrow phase.
    pub struct CachedRelativePose / CachedRelativePoseLanes<S: Space> {
        /// Its position then.
        pub position: S::Vector,
        /// Its rotation then.
        pub rotation: S::Rotation,
        /// The axis from the first body to the second.
        pub normal: S::Vector,
        /// How far the second body's core reaches from its centre.
        pub arm: f32,
        /// How far it may move before the next narrow phase: along the normal if they were apart, or else in any direction.
        pub slack: f32,
    }
}

packed! {
    /// When a pair with a shape of many pieces needs the narrow phase again.
    pub struct CompositeCache / CompositeCacheLanes<S: Space> {
        /// How its bodies stood.
        pub cache: CachedRelativePose<S>,
        /// The first body's rotation then.
        pub axes: S::Rotation,
    }
}

packed! {
    /// The geometry and material of a contact, as the narrow phase left them.
    pub struct Manifold / ManifoldLanes<S: Geometry> {
        /// When it goes stale, and its normal. The slack is infinite if its pair has a [`CompositeCache`] instead.
        pub cache: CachedRelativePose<S>,
        /// The first body's rotation when it was made. Its normal and levers stay as they then lay in the world, and
        /// only its separations follow the bodies. If they leaned with every sag, a tall stack would buckle.
        pub axes: S::Rotation,
        /// How many points are in use.
        pub count: f32,
        /// The radius around each core.
        pub radii: [f32; 2],
        /// 1 if the second body's points are corners, which turn with it, or 0 if they run along a rim.
        pub has_corners: f32,
        /// 1 if the second collider is a ball.
        pub is_ball: f32,
        /// The coefficient of friction.
        pub friction: f32,
        /// The restitution.
        pub restitution: f32,
        /// The greatest torque against rolling, for each unit of normal force.
        pub rolling: f32,
        /// The fastest that it may push its bodies out of an overlap.
        pub push_speed: f32,
        /// The velocity at which friction tries to carry the second body over the first.
        pub conveyor: S::Vector,
        /// The points.
        pub points: S::Points,
    }
}

packed! {
    /// What the contact hook or a collider's greatest impulse holds a contact to in this step.
    pub struct ContactLimits / ContactLimitsLanes {
        /// 1 if the rest count, or else 0.
        pub is_set: f32,
        /// The most normal impulse that it may give.
        pub max_impulse: f32,
        /// The factors on each body's inverse mass and inertia.
        pub inverse_mass_scales: [f32; 2],
    }
}

packed! {
    /// A contact in the solver.
    pub struct ContactState / ContactLanes<S: Geometry> {
        /// Where and how the shapes touch.
        pub manifold: Manifold<S>,
        /// The friction force on the second body, in world axes.
        pub friction_force: S::Vector,
        /// The torque against twisting, about the normal.
        pub twist_torque: f32,
        /// The torque against rolling, in world axes.
        pub rolling_torque: S::Angular,
        /// The normal impulse of the whole last step.
        pub impulse: f32,
        /// The approach speed of the last hit.
        pub hit_speed: f32,
        /// Where the last hit was on the first body's core.
        pub hit_point: S::Vector,
        /// What it is held to.
        pub limits: ContactLimits,
    }
}
