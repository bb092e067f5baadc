//! Joints, and the constraints that each is made of.

use tumult_collide::Geometry;
use tumult_math::Space;

use super::batches::{Ends, Shelf};
use super::lanes::PinState;
use super::{BodyKey, JointKey, State, for_each_in};

/// A joint between two bodies.
#[derive(Clone, Debug)]
pub(crate) struct Joint<S: Space> {
    pub(crate) bodies: [BodyKey; 2],
    /// The joined point, in each body's coordinates.
    pub(crate) anchors: [S::Vector; 2],
    pub(crate) collide: bool,
    pub(crate) user_data: u64,
}

impl<S: Space> Joint<S> {
    /// Keeps the joint in place while the origin of `body` moves to `origin`, in that body's old coordinates.
    pub(crate) fn move_origin(&mut self, body: BodyKey, origin: S::Vector) {
        self.anchors[usize::from(self.bodies[1] == body)] -= origin;
    }
}

impl<S: Geometry> State<S> {
    /// Where a joint's point on each body is in the world.
    pub(crate) fn joint_anchors(&self, key: JointKey) -> [S::Vector; 2] {
        let joint = &self.joints[key];
        [0, 1].map(|side| self.pose(joint.bodies[side]).transform_point(joint.anchors[side]))
    }

    /// The force and the torque that a joint puts on its second body.
    pub(crate) fn joint_reaction(&self, key: JointKey) -> (S::Vector, S::Angular) {
        (self.pins.get(key).unwrap_or_default().force, Default::default())
    }

    pub(crate) fn for_each_joint_constraint(&self, shelf: Shelf, mut visit: impl FnMut(Ends)) {
        self.pins.for_each(shelf, |_, ends, _, _| visit(ends));
    }

    pub(crate) fn insert_joint(&mut self, joint: Joint<S>) -> JointKey {
        let (bodies, collide) = (joint.bodies, joint.collide);
        let key = self.joints.insert(joint);
        self.joints_of.insert(bodies, key);
        self.rebuild_joint(key);
        if !collide {
            self.refilter_between(bodies);
        }
        key
    }

    pub(crate) fn remove_joint(&mut self, key: JointKey) {
        self.dismantle_joint(key);
        let joint = self.joints.remove(key);
        self.joints_of.remove(joint.bodies, key);
        self.wake_dynamic(joint.bodies);
        if !joint.collide {
            self.refilter_between(joint.bodies);
        }
    }

    /// Every pair between two bodies has a collider of each, so the dynamic one, which has fewer, is enough.
    fn refilter_between(&mut self, [a, b]: [BodyKey; 2]) {
        let body = if self.bodies[b].is_dynamic() { b } else { a };
        for_each_in!(collider in self.colliders_of, body, self.refilter(collider));
    }

    /// Whether a joint keeps two bodies from colliding.
    pub(crate) fn joint_forbids(&self, a: BodyKey, b: BodyKey) -> bool {
        let (few, other) = if self.bodies[b].is_dynamic() { (b, a) } else { (a, b) };
        self.joints_of
            .of(few)
            .map(|joint| &self.joints[joint])
            .any(|joint| !joint.collide && joint.bodies.contains(&other))
    }

    /// Takes a joint's constraints out of the solver.
    pub(crate) fn dismantle_joint(&mut self, key: JointKey) {
        self.pins.remove(key);
    }

    /// Makes a joint's constraints anew, if its bodies are enabled and one can be moved. Their forces are kept.
    pub(crate) fn rebuild_joint(&mut self, key: JointKey) {
        let force = self.pins.get(key).unwrap_or_default().force;
        self.dismantle_joint(key);
        let Joint { bodies, anchors, .. } = self.joints[key];
        let ends = self.ends(bodies, 0);
        if !ends.movable.contains(&true) || bodies.iter().any(|&body| !self.bodies[body].settings.enabled) {
            return;
        }
        if self.either_awake(bodies) {
            self.wake_dynamic(bodies);
        }
        let anchors = [0, 1].map(|side| anchors[side] - self.bodies[bodies[side]].mass.center);
        self.pins.insert(key, ends, self.constraint_shelf(bodies), &PinState { anchors, force });
    }

    pub(crate) fn shelve_joint(&mut self, key: JointKey) {
        self.pins.shelve(key, self.constraint_shelf(self.joints[key].bodies));
    }
}
