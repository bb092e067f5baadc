//! Making and reading joints.

use tumult_collide::Geometry;
use tumult_math::glam::{Vec2, Vec3};
use tumult_math::internal::check;
use tumult_math::{BodyId, D2, D3, JointId, Result, Space};

use crate::store::joints::Joint;
use crate::store::{JointKey, State};

/// How to make a joint. Its points are in world coordinates, and are fixed to the bodies as they stand when it is added.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct JointDef<S: Space> {
    bodies: [BodyId; 2],
    anchor: S::Vector,
    collide: bool,
    user_data: u64,
}

impl JointDef<D2> {
    /// A hinge: the bodies share the point `anchor`, and turn freely about it.
    pub fn revolute(a: BodyId, b: BodyId, anchor: Vec2) -> Self {
        Self { bodies: [a, b], anchor, collide: false, user_data: 0 }
    }
}

impl JointDef<D3> {
    /// A ball and socket: the bodies share the point `anchor`, and turn freely about it.
    pub fn spherical(a: BodyId, b: BodyId, anchor: Vec3) -> Self {
        Self { bodies: [a, b], anchor, collide: false, user_data: 0 }
    }
}

impl<S: Space> JointDef<S> {
    /// Sets whether the two bodies collide with each other. By default they do not.
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// Attaches a number of your own.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl<S: Geometry> JointDef<S> {
    pub(super) fn checked(&self, state: &State<S>) -> Result<Joint<S>> {
        let bodies = [state.bodies.key(self.bodies[0])?, state.bodies.key(self.bodies[1])?];
        if bodies[0] == bodies[1] {
            return Err(check::invalid("joint", format_args!("it joins {:?} to itself", self.bodies[0])));
        }
        let anchor = check::bounded("joint anchor", self.anchor)?;
        let anchors = bodies.map(|body| state.pose(body).inverse_transform_point(anchor));
        Ok(Joint { bodies, anchors, collide: self.collide, user_data: self.user_data })
    }
}

/// A joint, borrowed from its world to read.
#[derive(Clone, Copy)]
pub struct JointRef<'a, S: Geometry> {
    pub(super) state: &'a State<S>,
    pub(super) key: JointKey,
}

impl<S: Geometry> JointRef<'_, S> {
    /// Its id.
    pub fn id(&self) -> JointId {
        self.state.joints.id(self.key)
    }

    /// Where its point on each body is now, in world coordinates.
    pub fn anchors(&self) -> [S::Vector; 2] {
        self.state.joint_anchors(self.key)
    }

    /// The force that it put on its second body at the end of the last step, in kg·units/s² and world axes.
    pub fn reaction_force(&self) -> S::Vector {
        self.state.joint_reaction(self.key).0
    }

    /// Your number.
    pub fn user_data(&self) -> u64 {
        self.state.joints[self.key].user_data
    }
}
