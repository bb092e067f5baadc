//! What bodies, contacts and joints keep in their SIMD lanes from step to step.
//!
//! Points and axes are in the coordinates of a body's centre of mass. Forces are kept in place of impulses, so that
//! they stay right when the sub-step changes length.

use tumult_collide::Geometry;
use tumult_math::{Space, packed};

packed! {
    /// A body that can move.
    pub struct BodyState / BodyLanes<S: Space> {
        /// The force for the coming step.
        pub force: S::Vector,
        /// The torque for the coming step.
        pub torque: S::Angular,
        /// In 1/s.
        pub linear_damping: f32,
        /// In 1/s.
        pub angular_damping: f32,
        /// How far its surface reaches from its centre.
        pub extent: f32,
        /// Moving further than this in a step, it could pass through something. Infinite if it is not to be checked.
        pub safe_travel: f32,
        /// How much further it can move before its broad-phase boxes must be looked at.
        pub room: f32,
        /// For how many seconds it has been slow. Minus infinity if it may not sleep.
        pub rest_time: f32,
        /// 1 if its inertia differs from axis to axis, or else 0.
        pub uneven: f32,
        /// 1 for each world axis that it can turn about, or else 0.
        pub free: S::Angular,
        /// Its inertia in its own axes.
        pub inertia: S::Inertia,
    }
}

packed! {
    /// How the second body stood to the first when they were last looked at closely.
    pub struct Anchor / AnchorLanes<S: Space> {
        /// Its position then.
        pub position: S::Vector,
        /// Its rotation then.
        pub rotation: S::Rotation,
        /// The axis from the first body to the second.
        pub normal: S::Vector,
        /// How far the second body's core reaches from its centre.
        pub arm: f32,
        /// How far it may move before another look: along the normal if they were apart, or else in any direction.
        pub slack: f32,
    }
}

packed! {
    /// The geometry and material of a contact, as the narrow phase left them.
    pub struct Manifold / ManifoldLanes<S: Geometry> {
        /// When it goes stale, and its normal.
        pub anchor: Anchor<S>,
        /// How many points are in use.
        pub count: f32,
        /// The radius around each core.
        pub radii: [f32; 2],
        /// The coefficient of friction.
        pub friction: f32,
        /// The restitution.
        pub restitution: f32,
        /// The greatest torque against rolling, for each unit of normal force.
        pub rolling: f32,
        /// The velocity at which friction tries to carry the second body over the first.
        pub conveyor: S::Vector,
        /// The points.
        pub points: S::Points,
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
    }
}

packed! {
    /// A point of one body held on a point of another.
    pub struct PinState / PinLanes<S: Space> {
        /// The point on each body.
        pub anchors: [S::Vector; 2],
        /// The force on the second body, in world axes.
        pub force: S::Vector,
    }
}
