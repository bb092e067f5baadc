//! Reading and editing one joint.

use std::ops::Deref;

use tumult_collide::Geometry;
use tumult_core::{BodyId, JointId, Result};
use tumult_math::{Pose, Vector, check};

use crate::joint::data::Joint;
use crate::joint::settings::{JointKind, JointSettings, Spring, Stiffness, checked_tooth_ratio};
use crate::keys::JointKey;
use crate::state::State;

/// A joint, borrowed from its world to read.
pub type JointRef<'a, S> = JointView<&'a State<S>>;
/// A joint, borrowed from its world to read and edit. A change wakes its bodies.
pub type JointMut<'a, S> = JointView<&'a mut State<S>>;

/// What [`JointRef`] and [`JointMut`] have in common. Name it only through those.
#[derive(Clone, Copy)]
pub struct JointView<W> {
    pub(crate) state: W,
    pub(crate) key: JointKey,
}

impl<S: Geometry, W: Deref<Target = State<S>>> std::fmt::Debug for JointView<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Joint").field("id", &self.id()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> JointView<W> {
    pub(crate) fn record(&self) -> &Joint<S> {
        &self.state.joints[self.key]
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.state.joints.id(self.key)
    }

    /// What it lets its bodies do.
    pub fn kind(&self) -> JointKind {
        self.record().kind
    }

    /// Its first body. A drag joint has none.
    pub fn body_a(&self) -> Option<BodyId> {
        let key = self.record().bodies[0];
        self.state.bodies.get(key).map(|_| self.state.bodies.id(key))
    }

    /// Its second body.
    pub fn body_b(&self) -> BodyId {
        self.state.bodies.id(self.record().bodies[1])
    }

    /// Where its point on each body is now, in world coordinates. For a joint with a target, the first is the target.
    pub fn anchors(&self) -> [S::Vector; 2] {
        self.state.joint_anchors(self.key)
    }

    /// Its frame in each body's coordinates. For a joint with a target, the first is the target.
    pub fn local_frames(&self) -> [Pose<S>; 2] {
        self.record().frames
    }

    /// The settings that it has been given, all at once.
    pub fn settings(&self) -> JointSettings {
        self.record().settings
    }

    /// The ratio of a gear or a pulley, or a pinion's radius in world units.
    pub fn ratio(&self) -> f32 {
        self.record().ratio
    }

    /// The world points that a pulley's rope runs over.
    pub fn grounds(&self) -> [S::Vector; 2] {
        self.record().grounds
    }

    /// Its [`angle`](Self::angle), to the nearest whole turn.
    pub fn turns(&self) -> i32 {
        (self.angle() / std::f32::consts::TAU).round() as i32
    }

    /// The angle, in radians, by which the second body has turned against the first (in 3D, about the joint's axis).
    ///
    /// It counts whole turns, except on a point joint with no limit, motor, spring or break, where it is within ±π.
    pub fn angle(&self) -> f32 {
        self.state.joint_angle(self.key)
    }

    /// In world units: the travel of a prismatic or wheel joint, or else the distance between the anchors.
    pub fn translation(&self) -> f32 {
        let [a, b] = self.state.joint_frames(self.key);
        match self.kind() {
            JointKind::Prismatic => b.relative_to(&a).position().components()[0],
            JointKind::Wheel => b.relative_to(&a).position().components()[1],
            _ => (b.position() - a.position()).length(),
        }
    }

    /// The force that it put on its second body in the last step, in kg·units/s² and world axes.
    pub fn reaction_force(&self) -> S::Vector {
        self.state.joint_reaction(self.key).0
    }

    /// The torque about its anchor that it put on its second body in the last step, in kg·units²/s².
    pub fn reaction_torque(&self) -> S::Angular {
        self.state.joint_reaction(self.key).1
    }

    /// Its lower and upper limit, in radians or world units.
    pub fn limits(&self) -> Option<(f32, f32)> {
        self.record().settings.limits.map(Into::into)
    }

    /// How far a spherical joint may swing from its axis, in radians.
    pub fn cone(&self) -> Option<f32> {
        self.record().settings.cone
    }

    /// Its motor's speed, in radians or world units a second, and greatest force in kg·units/s² or torque in kg·units²/s².
    pub fn motor(&self) -> Option<(f32, f32)> {
        self.record().settings.motor.map(Into::into)
    }

    /// Its spring's frequency in hertz, and damping ratio.
    pub fn spring(&self) -> Option<(f32, f32)> {
        self.record().settings.spring.map(|spring| (spring.hertz, spring.damping_ratio))
    }

    /// Its spring's stiffness and damping, if it was [given by those](crate::JointDef::stiffness).
    pub fn stiffness(&self) -> Option<(f32, f32)> {
        self.record().settings.stiffness.map(|spring| (spring.stiffness, spring.damping))
    }

    /// Whether it is switched on.
    pub fn is_enabled(&self) -> bool {
        !self.record().settings.disabled
    }

    /// The angle in radians, or the translation or length in world units, that it seeks; for a pulley, its rope's length.
    pub fn rest(&self) -> f32 {
        self.record().settings.rest.unwrap_or(0.0)
    }

    /// How far a 3D wheel is steered, in radians.
    pub fn steering(&self) -> f32 {
        self.record().settings.steering.unwrap_or(0.0)
    }

    /// The cap that was set on its pull toward a target, in kg·units/s².
    pub fn max_force(&self) -> Option<f32> {
        self.record().settings.max_force
    }

    /// The cap that was set on its turn toward a pose, in kg·units²/s².
    pub fn max_torque(&self) -> Option<f32> {
        self.record().settings.max_torque
    }

    /// The force that breaks it, in kg·units/s². It is infinite unless it was set.
    pub fn break_force(&self) -> f32 {
        self.record().settings.break_force.unwrap_or(f32::INFINITY)
    }

    /// The torque that breaks it, in kg·units²/s². It is infinite unless it was set.
    pub fn break_torque(&self) -> f32 {
        self.record().settings.break_torque.unwrap_or(f32::INFINITY)
    }

    /// Whether its two bodies collide.
    pub fn collides(&self) -> bool {
        self.record().settings.collide
    }

    /// Your number.
    pub fn user_data(&self) -> u64 {
        self.record().settings.user_data
    }
}

/// Each setter does what the [`JointDef`](crate::JointDef) method of its name does.
impl<S: Geometry> JointMut<'_, S> {
    /// Limits the angle in radians, or the translation or length in world units.
    pub fn set_limits(&mut self, lower: f32, upper: f32) -> Result<()> {
        self.change(|settings| settings.limits = Some([lower, upper]))
    }

    /// Lets a spherical joint swing at most `half_angle` radians from its axis.
    pub fn set_cone(&mut self, half_angle: f32) -> Result<()> {
        self.change(|settings| settings.cone = Some(half_angle))
    }

    /// Removes its limits and its cone.
    pub fn clear_limits(&mut self) {
        self.replace(JointSettings { limits: None, cone: None, ..self.record().settings });
    }

    /// Drives it at `speed` (radians or world units a second), with at most `max_force`, a torque if it turns.
    ///
    /// Force is in kg·units/s², and torque in kg·units²/s².
    pub fn set_motor(&mut self, speed: f32, max_force: f32) -> Result<()> {
        self.change(|settings| settings.motor = Some([speed, max_force]))
    }

    /// Removes its motor.
    pub fn clear_motor(&mut self) {
        self.replace(JointSettings { motor: None, ..self.record().settings });
    }

    /// Gives it a spring of this frequency and damping ratio.
    pub fn set_spring(&mut self, hertz: f32, damping_ratio: f32) -> Result<()> {
        self.change(|settings| (settings.spring, settings.stiffness) = (Some(Spring { hertz, damping_ratio }), None))
    }

    /// Gives it a spring of this stiffness and damping, in the units that [`Stiffness`] gives.
    pub fn set_stiffness(&mut self, stiffness: f32, damping: f32) -> Result<()> {
        self.change(|settings| (settings.spring, settings.stiffness) = (None, Some(Stiffness { stiffness, damping })))
    }

    /// Removes its spring. A joint with a target then does nothing.
    pub fn clear_spring(&mut self) {
        self.replace(JointSettings { spring: None, stiffness: None, ..self.record().settings });
    }

    /// Sets the angle in radians, or the translation or length in world units, that its spring or rod seeks.
    pub fn set_rest(&mut self, rest: f32) -> Result<()> {
        self.change(|settings| settings.rest = Some(rest))
    }

    /// Swings a 3D wheel joint's axle about its suspension, by `angle` radians from where it was made.
    pub fn set_steering(&mut self, angle: f32) -> Result<()> {
        self.change(|settings| settings.steering = Some(angle))
    }

    /// Changes a gear's ratio, or a pinion's radius in world units. Its bodies take the new speeds at once, as with a dog clutch.
    pub fn set_ratio(&mut self, ratio: f32) -> Result<()> {
        let ratio = checked_tooth_ratio(self.kind(), ratio)?;
        if std::mem::replace(&mut self.state.joints[self.key].ratio, ratio) != ratio {
            self.state.renew_joint(self.key);
        }
        Ok(())
    }

    /// Caps the force, in kg·units/s², of a joint that pulls toward a target.
    pub fn set_max_force(&mut self, force: f32) -> Result<()> {
        self.change(|settings| settings.max_force = Some(force))
    }

    /// Caps the torque, in kg·units²/s², of a joint that pulls toward a pose.
    pub fn set_max_torque(&mut self, torque: f32) -> Result<()> {
        self.change(|settings| settings.max_torque = Some(torque))
    }

    /// Sets the force that breaks it, in kg·units/s². Infinity never does.
    pub fn set_break_force(&mut self, force: f32) -> Result<()> {
        self.change(|settings| settings.break_force = Some(force))
    }

    /// Sets the torque that breaks it, in kg·units²/s². Infinity never does.
    pub fn set_break_torque(&mut self, torque: f32) -> Result<()> {
        self.change(|settings| settings.break_torque = Some(torque))
    }

    /// Sets whether its two bodies collide.
    pub fn set_collides(&mut self, collide: bool) {
        if std::mem::replace(&mut self.state.joints[self.key].settings.collide, collide) != collide {
            self.state.refilter_between(self.record().bodies);
        }
    }

    /// Switches it on or off. While it is off it holds nothing and its bodies collide, but it keeps its frames and settings.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.is_enabled() {
            self.replace(JointSettings { disabled: !enabled, ..self.record().settings });
            self.state.refilter_between(self.record().bodies);
        }
    }

    /// Sets your number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.state.joints[self.key].settings.user_data = user_data;
    }

    /// Moves a drag joint's target to a world point.
    pub fn set_target(&mut self, point: S::Vector) -> Result<()> {
        self.aim(JointKind::Drag, Pose::at(point))
    }

    /// Sets the pose, in its first body's coordinates, toward which a motor joint drives its second body's origin.
    pub fn set_target_pose(&mut self, pose: Pose<S>) -> Result<()> {
        self.aim(JointKind::Motor, pose)
    }

    /// Moves its end on `from` to `to`, leaving it where it is in the world. If it has no end on `from`, or has one on
    /// `to` already, nothing changes.
    pub fn reattach(&mut self, from: BodyId, to: BodyId) -> Result<()> {
        self.state.reattach_joint(self.key, self.state.bodies.key(from)?, self.state.bodies.key(to)?);
        Ok(())
    }

    fn aim(&mut self, kind: JointKind, target: Pose<S>) -> Result<()> {
        if self.kind() != kind {
            return Err(check::invalid(
                "joint target",
                format_args!("{:?} is a {:?} joint, not a {kind:?} joint", self.id(), self.kind()),
            ));
        }
        let target = check::pose(target)?;
        if std::mem::replace(&mut self.state.joints[self.key].frames[0], target) != target {
            self.state.renew_joint(self.key);
        }
        Ok(())
    }

    fn change(&mut self, change: impl FnOnce(&mut JointSettings)) -> Result<()> {
        let mut settings = self.record().settings;
        change(&mut settings);
        self.replace(settings.checked::<S>(self.kind())?);
        Ok(())
    }

    fn replace(&mut self, settings: JointSettings) {
        if std::mem::replace(&mut self.state.joints[self.key].settings, settings) != settings {
            self.state.renew_joint(self.key);
        }
    }
}
