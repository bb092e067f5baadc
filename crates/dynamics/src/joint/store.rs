//! Joints, and their lanes in the solver.

use std::f32::consts::TAU;

use tumult_collide::Geometry;
use tumult_core::ArrayMapExt;
use tumult_math::simd::Pack;
use tumult_math::{Pose, Rotation, Vector};

use crate::event::Event;
use crate::joint::data::{GenericJoint, GenericJointLanes, Joint, PointConstraint};
use crate::joint::settings::JointKind;
use crate::keys::{BodyKey, JointKey};
use crate::lists::for_each_in;
use crate::solver::constraint_graph::ConstraintGraph;
use crate::state::State;

impl<S: Geometry> State<S> {
    /// A joint's frame on each body, in the world.
    pub(crate) fn joint_frames(&self, key: JointKey) -> [Pose<S>; 2] {
        let joint = &self.joints[key];
        [0, 1].each(|side| self.pose(joint.bodies[side]) * joint.frames[side])
    }

    /// Where a joint's point on each body is in the world.
    pub(crate) fn joint_anchors(&self, key: JointKey) -> [S::Vector; 2] {
        self.joint_frames(key).each(|frame| frame.position())
    }

    /// The angle, or in 3D the twist, with the whole turns that the solver has counted.
    pub(crate) fn joint_angle(&self, key: JointKey) -> f32 {
        let joint = &self.joints[key];
        let [a, b] =
            [0, 1].each(|side| self.solver_bodies.frames[joint.bodies[side]].rotation.compose(joint.axes(side)));
        let [x, y, _, w] = a.inverse().compose(b).numbers();
        let angle = if S::DIMENSIONS == 2 { libm::atan2f(y, x) } else { 2.0 * libm::atan2f(x, w) };
        angle + TAU * ((self.counted_angle(key) - angle) / TAU).round()
    }

    /// The angle that the solver last measured, for a joint that counts whole turns.
    fn counted_angle(&self, key: JointKey) -> f32 {
        let joint = &self.joints[key];
        if joint.kind == JointKind::Gear || (S::DIMENSIONS == 3 && joint.is_point_joint()) {
            return 0.0;
        }
        self.read_joint_lane(key, |lanes, lane| lanes.dofs[S::DIMENSIONS].coordinate.0[lane])
            .unwrap_or(joint.parked_angle)
    }

    /// Reads a joint's lane, unless it is an iterated point joint or is out of the solver.
    fn read_joint_lane<R>(&self, key: JointKey, read: impl Fn(&GenericJointLanes<S>, usize) -> R) -> Option<R> {
        self.direct_joints.read(key, &read).or_else(|| self.generic_joints.read(key, read))
    }

    pub(crate) fn joint_lane(&self, key: JointKey) -> Option<GenericJoint<S>> {
        self.read_joint_lane(key, GenericJoint::get)
    }

    pub(crate) fn has_lane(&self, key: JointKey) -> bool {
        self.direct_joints
            .solver_set(key)
            .or(self.generic_joints.solver_set(key))
            .or(self.point_joints.solver_set(key))
            .is_some()
    }

    pub(crate) fn is_solved_directly(&self, body: BodyKey) -> bool {
        self.joints_of.of(body).any(|joint| self.direct_joints.solver_set(joint).is_some())
    }

    /// From each centre of mass to a joint's anchor, in that body's axes.
    pub(crate) fn joint_arms(&self, key: JointKey) -> [S::Vector; 2] {
        let joint = &self.joints[key];
        [0, 1].each(|side| joint.frames[side].position() - self.local_center(joint.bodies[side]))
    }

    /// The force and the torque that a joint puts on its second body.
    pub(crate) fn joint_reaction(&self, key: JointKey) -> (S::Vector, S::Angular) {
        let of_generic =
            self.read_joint_lane(key, |lanes, lane| (Pack::get(&lanes.force, lane), Pack::get(&lanes.torque, lane)));
        of_generic.unwrap_or_else(|| (self.point_joints.get(key).unwrap_or_default().force, Default::default()))
    }

    pub(crate) fn insert_joint(&mut self, joint: Joint<S>) -> JointKey {
        debug_assert_ne!(joint.bodies[0], joint.bodies[1]);
        let key = self.joints.insert(joint);
        self.joints_of.insert(self.joints[key].bodies, key);
        self.rebuild_joint(key);
        let joint = self.joints[key].clone();
        if joint.settings.motor.is_some()
            || joint.has_spring()
            || joint.table.is_some()
            || joint.settings.limits.is_some()
            || joint.settings.rest.is_some()
        {
            self.wake_dynamic(joint.bodies);
        }
        self.after_joining_or_parting(&joint);
        key
    }

    pub(crate) fn remove_joint(&mut self, key: JointKey) {
        self.withdraw_joint(key);
        let joint = self.joints.remove(key);
        self.joints_of.remove(joint.bodies, key);
        self.wake_dynamic(joint.bodies);
        self.after_joining_or_parting(&joint);
    }

    fn after_joining_or_parting(&mut self, joint: &Joint<S>) {
        if !joint.settings.collide {
            self.refilter_between(joint.bodies);
        }
        if joint.kind == JointKind::Wheel && self.bodies[joint.bodies[0]].is_dynamic() {
            // Each wheel's spring is tuned for its share of the chassis.
            for_each_in!(other in self.joints_of, joint.bodies[0], self.rebuild_joint(other));
        }
    }

    pub(crate) fn reattach_joint(&mut self, key: JointKey, from: BodyKey, to: BodyKey) {
        let old = self.joints[key].clone();
        let Some(side) = old.bodies.iter().position(|&body| body == from).filter(|_| !old.bodies.contains(&to)) else {
            return;
        };
        let frame = self.joint_frames(key)[side].relative_to(&self.pose(to));
        self.withdraw_joint(key);
        self.joints_of.remove(old.bodies, key);
        (self.joints[key].bodies[side], self.joints[key].frames[side]) = (to, frame);
        self.joints_of.insert(self.joints[key].bodies, key);
        self.renew_joint(key);
        self.after_joining_or_parting(&old);
        self.after_joining_or_parting(&self.joints[key].clone());
    }

    /// Every pair between two bodies has a collider of each, so the dynamic one, which has fewer, is enough.
    pub(crate) fn refilter_between(&mut self, [a, b]: [BodyKey; 2]) {
        let body = if self.bodies[b].is_dynamic() { b } else { a };
        for_each_in!(collider in self.colliders_of, body, self.refilter(collider));
    }

    /// Whether a joint keeps two bodies from colliding.
    pub(crate) fn joint_forbids(&self, a: BodyKey, b: BodyKey) -> bool {
        let (few, other) = if self.bodies[b].is_dynamic() { (b, a) } else { (a, b) };
        let mut joints = self.joints_of.of(few).map(|joint| &self.joints[joint]);
        joints.any(|joint| !joint.settings.collide && !joint.settings.disabled && joint.bodies.contains(&other))
    }

    /// Has the next step look again at a body's mechanism.
    pub(crate) fn mark_unsurveyed(&mut self, key: BodyKey) {
        if self.bodies.get(key).is_some_and(|body| body.is_dynamic() && !body.is_unsurveyed) {
            self.bodies[key].is_unsurveyed = true;
            self.unsurveyed.push(key);
        }
    }

    /// Takes a joint out of the solver, and out of its mechanism.
    pub(crate) fn withdraw_joint(&mut self, key: JointKey) {
        self.remove_from_solver(key);
        self.joints[key].bodies.into_iter().for_each(|body| self.mark_unsurveyed(body));
    }

    fn remove_from_solver(&mut self, key: JointKey) {
        // It is not finite if a body has just overflowed.
        self.joints[key].parked_angle = Some(self.counted_angle(key)).filter(|angle| angle.is_finite()).unwrap_or(0.0);
        self.direct_joints.remove(key);
        self.point_joints.remove(key);
        self.generic_joints.remove(key);
    }

    /// Wakes a joint's bodies and rebuilds it, after an edit.
    pub(crate) fn renew_joint(&mut self, key: JointKey) {
        self.wake_dynamic(self.joints[key].bodies);
        self.rebuild_joint(key);
    }

    /// Puts a joint in the solver anew, if it and its bodies are enabled and one can be moved. Its forces are kept.
    pub(crate) fn rebuild_joint(&mut self, key: JointKey) {
        let Joint { kind, bodies, settings, .. } = self.joints[key];
        let is_enabled = bodies.iter().all(|&body| self.bodies.get(body).is_none_or(|body| body.settings.enabled));
        let movable = self.ends(bodies, 0).movable;
        if settings.disabled || self.joints[key].holds_nothing() || !is_enabled || !movable.contains(&true) {
            return self.withdraw_joint(key);
        }
        if self.either_awake(bodies) {
            self.wake_dynamic(bodies);
        }
        if movable == [true; 2] {
            self.link_islands(bodies);
        }
        // A drag is edited on every tick, and changes nothing that a survey finds.
        if kind != JointKind::Drag || !self.has_lane(key) {
            self.mark_unsurveyed(bodies[usize::from(movable[1])]);
        }
        self.joints[key].is_iterated &= self.joints[key].may_be_iterated();
        self.fill_lane(key);
    }

    /// Fills the lane of a joint that belongs in the solver.
    pub(crate) fn fill_lane(&mut self, key: JointKey) {
        let Joint { kind, bodies, is_iterated, .. } = self.joints[key];
        let (is_point, solver_set) = (is_iterated && self.joints[key].is_point_joint(), self.constraint_set(bodies));
        // Each kind starts from its own colour, so that a batch holds joints that use the same DOFs.
        let ends = self.ends(bodies, if is_point || !is_iterated { 0 } else { 5 * kind as u8 });
        if is_point {
            let point = PointConstraint { anchors: self.joint_arms(key), force: self.joint_reaction(key).0 };
            self.remove_from_solver(key);
            return self.point_joints.insert(key, ends, solver_set, &point);
        }
        let lane_value = self.generic_joint(key);
        // A game sets motors and targets on every tick, which must not shuffle the order of solving.
        let graph = self.joint_graph(is_iterated);
        if graph.ends(key) == Some(ends) && graph.solver_set(key) == Some(solver_set) {
            return graph.edit(key, |lanes, lane| lane_value.set(lanes, lane));
        }
        self.remove_from_solver(key);
        self.joint_graph(is_iterated).insert(key, ends, solver_set, &lane_value);
    }

    fn joint_graph(&mut self, is_iterated: bool) -> &mut ConstraintGraph<GenericJoint<S>, JointKey> {
        if is_iterated { &mut self.generic_joints } else { &mut self.direct_joints }
    }

    /// Removes a joint that was overloaded in this step, and reports it.
    pub(crate) fn break_joint(&mut self, key: JointKey) {
        let is_finite = |(force, torque): &(S::Vector, S::Angular)| force.is_finite() && torque.is_finite();
        let (force, torque) = Some(self.joint_reaction(key)).filter(is_finite).unwrap_or_default();
        let (joint, user_data) = (self.joints.id(key), self.joints[key].settings.user_data);
        let [a, b] = self.joints[key].bodies;
        let (body_a, body_b) = (self.bodies.get(a).map(|_| self.bodies.id(a)), self.bodies.id(b));
        self.pending.push_back(Event::JointBroke { joint, body_a, body_b, user_data, force, torque });
        self.remove_joint(key);
    }

    pub(crate) fn update_joint_set(&mut self, key: JointKey) {
        let solver_set = self.constraint_set(self.joints[key].bodies);
        self.direct_joints.move_to_set(key, solver_set);
        self.point_joints.move_to_set(key, solver_set);
        self.generic_joints.move_to_set(key, solver_set);
    }
}
