//! What a joint keeps: its frames and settings, and its lane in the solver.
//!
//! Points and axes in lanes are in the coordinates of a body's centre of mass. Lanes keep forces, not impulses, so that
//! warm starting stays right when the sub-step changes length.

use std::sync::Arc;

use tumult_math::simd::{Mask, Simd};
use tumult_math::{Pose, Rotation, Space, Vector, packed};

use crate::joint::generic::{AxisTable, Drive};
use crate::joint::settings::{JointKind, JointSettings};
use crate::keys::BodyKey;

/// What kind of mechanism a joint is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Structure {
    /// One that is solved directly, but for any spare welds.
    #[default]
    Linkage,
    Ragdoll,
    Lattice,
}

/// A joint between two bodies, the first of which may be the ground.
#[derive(Clone, Debug)]
pub(crate) struct Joint<S: Space> {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyKey; 2],
    /// The joint's frame in each body's coordinates. Its X is the joint's axis, and its Y a wheel's suspension.
    pub(crate) frames: [Pose<S>; 2],
    pub(crate) grounds: [S::Vector; 2],
    pub(crate) ratio: f32,
    pub(crate) settings: JointSettings,
    /// Its angle, with whole turns, when it last left the solver.
    pub(crate) parked_angle: f32,
    /// A generic joint's axes. Checkpoints share them.
    pub(crate) table: Option<Arc<AxisTable<S>>>,
    /// What the last survey of its mechanism found. Until the first it is iterated, since that lane is the cheaper to fill.
    pub(crate) is_iterated: bool,
    pub(crate) structure: Structure,
}

impl<S: Space> Joint<S> {
    /// Keeps the joint in place while the origin of `body` moves to `origin`, in that body's old coordinates.
    pub(crate) fn move_origin(&mut self, body: BodyKey, origin: S::Vector) {
        let frame = &mut self.frames[usize::from(self.bodies[1] == body)];
        *frame = Pose::new(frame.position() - origin, frame.rotation());
    }

    /// Whether it only holds two points together, which has a quicker kernel.
    pub(crate) fn is_point_joint(&self) -> bool {
        let JointSettings { limits, cone, motor, break_force, break_torque, .. } = self.settings;
        let point_joints = if S::DIMENSIONS == 2 { JointKind::Revolute } else { JointKind::Spherical };
        self.kind == point_joints
            && (limits, cone, motor, break_force, break_torque) == Default::default()
            && !self.has_spring()
    }

    pub(crate) fn has_spring(&self) -> bool {
        let has_driven_spring = self.table.iter().any(|table| table.all_drives().any(Drive::has_spring));
        self.settings.spring.is_some() || self.settings.stiffness.is_some() || has_driven_spring
    }

    /// Whether the solver measures its angle, and so counts its whole turns.
    pub(crate) fn counts_turns(&self) -> bool {
        match self.kind {
            JointKind::Gear | JointKind::RackAndPinion => false,
            JointKind::Distance | JointKind::Pulley | JointKind::Drag => S::DIMENSIONS == 2,
            _ => !self.is_point_joint() || (S::DIMENSIONS == 2 && !self.is_iterated),
        }
    }

    /// The rotation of its second frame in its first that it seeks by the shortest arc, if it does.
    pub(crate) fn arc_target(&self) -> Option<S::Rotation> {
        let driven = self.table.as_ref().and_then(|table| table.rotation_drive).map(|drive| drive.target);
        // A twist jumps where the swing passes a half turn, and a spring on it would gain energy there.
        let bends = S::DIMENSIONS == 3 && self.has_spring() && self.settings.cone != Some(0.0);
        match self.kind {
            JointKind::Motor => Some(S::Rotation::IDENTITY),
            JointKind::Weld | JointKind::Spherical if bends => {
                Some(S::Rotation::from_turn(S::Angular::axis(0) * self.settings.rest.unwrap_or(0.0)))
            }
            _ => driven,
        }
    }

    /// Whether it is a generic joint with every axis free, which only keeps its bodies from colliding.
    pub(crate) fn holds_nothing(&self) -> bool {
        self.table.as_deref() == Some(&AxisTable::default())
    }

    /// Whether the iterating kernels can do all that it does.
    pub(crate) fn may_be_iterated(&self) -> bool {
        let is_plain = |drive: &Drive| !drive.has_spring() || (drive.velocity == 0.0 && drive.max_force.is_infinite());
        let has_plain_axes = |table: &Arc<AxisTable<S>>| {
            let are_swings_driven = table.drives[4..].iter().any(Option::is_some);
            !(table.has_ellipse() && are_swings_driven)
                && table.rotation_drive.is_none()
                && table.all_drives().all(is_plain)
        };
        !matches!(self.kind, JointKind::Gear | JointKind::RackAndPinion | JointKind::Pulley)
            && self.table.iter().all(has_plain_axes)
    }

    /// The axes of its frame on one body, steering included.
    pub(crate) fn axes(&self, side: usize) -> S::Rotation {
        let steering = self
            .settings
            .steering
            .filter(|_| side == 0)
            .map(|angle| S::Rotation::from_turn(S::Angular::axis(1) * angle));
        steering.map_or(self.frames[side].rotation(), |steering| self.frames[side].rotation().compose(steering))
    }
}

packed! {
    /// A point of one body held on a point of another.
    pub struct PointConstraint / PointConstraintLanes<S: Space> {
        /// The point on each body.
        pub anchors: [S::Vector; 2],
        /// The force on the second body, in world axes.
        pub force: S::Vector,
    }
}

packed! {
    /// One way in which two jointed bodies could move, and what holds or drives it. Units are those of its coordinate.
    pub struct AxisState / AxisStateLanes {
        /// 1 if it is held at `rest`, or else 0.
        pub locked: f32,
        /// Where the lock or the spring wants it.
        pub rest: f32,
        /// The least and greatest coordinate.
        pub limits: [f32; 2],
        /// Where its lock or its limits were in the last step and in the one before, if the joint is solved directly.
pub old_stops: [[f32; 2]; 2],
/// The spring's frequency in radians a second, or 0.
        pub spring_rate: f32,
        /// The spring's damping ratio.
        pub spring_damping: f32,
        /// The mass that the spring is tuned for, or 0 if that is the mass that it moves.
        pub spring_mass: f32,
        /// The mass that it moves, with all that the joint carries, if the joint is solved directly.
        pub carried_mass: f32,
        /// The speed that the spring's damping aims for.
        pub spring_speed: f32,
        /// The spring's speed in the last sub-step, if the joint is solved directly.
        pub last_speed: f32,
        /// The most force that the spring can exert.
        pub spring_cap: f32,
        /// The speed that the motor aims for.
        pub motor_speed: f32,
        /// The most force that the motor can exert, or 0.
        pub motor_cap: f32,
        /// The coordinate at the end of the last step. It counts whole turns.
        pub coordinate: f32,
        /// The forces of the lock or limit, the spring and the motor.
        pub forces: [f32; 3],
    }
}

impl AxisState {
    /// A limit that is never reached, yet is safe to multiply.
    pub const UNLIMITED: f32 = 1e20;

    /// The least and greatest coordinate that its lock or its limits allow.
    #[inline]
    pub(crate) fn stops(&self) -> [f32; 2] {
        if self.is_locked() { [self.rest; 2] } else { self.limits }
    }

    #[inline]
    pub(crate) fn is_locked(&self) -> bool {
        self.locked > 0.0
    }

    #[inline]
    pub(crate) fn is_limited(&self) -> bool {
        self.limits[0] > -Self::UNLIMITED || self.limits[1] < Self::UNLIMITED
    }

    #[inline]
    pub(crate) fn is_spring_capped(&self) -> bool {
        self.spring_rate > 0.0 && self.spring_cap < Self::UNLIMITED
    }
}

/// How a generic joint measures its DOFs. Unless it says otherwise, they are along and about the first frame's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum JacobianKind {
    /// Just that.
    Axes,
    /// The first is the distance between the anchors.
    Distance,
    /// The first swing is the whole angle between the frames' X axes (3D).
    Cone,
    /// The angles are the shortest turn from the first frame to the second, so whole turns do not count.
    Pose,
    /// The first angle is how far two meshing wheels have slipped. This and the rest are never iterated.
    Gear,
    /// The first is how far a rack has slipped on its pinion.
    Rack,
    /// The first is the length of a rope that runs over two fixed points.
    Pulley,
    /// The limits of the two swings are those of an ellipse (3D).
    Ellipse,
}

impl JacobianKind {
    pub(crate) fn from_number(number: f32) -> Self {
        use JacobianKind::{Axes, Cone, Distance, Ellipse, Gear, Pose, Pulley, Rack};
        [Distance, Cone, Pose, Gear, Rack, Pulley, Ellipse]
            .into_iter()
            .find(|&kind| kind as u8 == number as u8)
            .unwrap_or(Axes)
    }

    pub(crate) fn is_toothed(self) -> bool {
        matches!(self, Self::Gear | Self::Rack)
    }

    /// Whether its linear DOFs are along the first frame's axes.
    pub(crate) fn has_axes(self) -> bool {
        matches!(self, Self::Axes | Self::Cone | Self::Pose | Self::Ellipse)
    }

    /// The lanes that measure this way.
    #[inline(always)]
    pub fn lanes<L: Simd, S: Space>(self, simd: L, state: &GenericJointLanes<S>) -> Mask<L> {
        state.jacobian_kind.load(simd).eq(f32::from(self as u8))
    }
}

packed! {
    /// Any joint but an iterated point joint. Its DOFs are the linear ones, then the angular; 2D uses the first three.
    pub struct GenericJoint / GenericJointLanes<S: Space> {
        /// A [`JacobianKind`], as a number.
        pub jacobian_kind: f32,
        /// The origin of the joint's frame on each body.
        pub anchors: [S::Vector; 2],
        /// The axes of the joint's frame on each body.
        pub axes: [S::Rotation; 2],
        /// The world points that a pulley's rope runs over.
        pub grounds: [S::Vector; 2],
        /// The ratio of a gear or a pulley, or a pinion's radius.
        pub ratio: f32,
        /// 1 if its angle is measured, and counts whole turns, or else 0.
        pub counts_turns: f32,
        /// The force and the torque that break it.
        pub strength: [f32; 2],
        /// The mean force on the second body in the last step.
        pub force: S::Vector,
        /// The mean torque on the second body, about its anchor.
        pub torque: S::Angular,
        /// Its DOFs.
        pub dofs: [AxisState; 6],
    }
}
