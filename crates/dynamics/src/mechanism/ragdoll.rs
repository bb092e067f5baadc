//! Knows a limp ragdoll, which is the one kind of mechanism that iteration gets right, and at a twentieth of the cost.
//!
//! It is a small tree that is tied to nothing. Its bones are stocky and of like mass, so a force crosses it in a few sweeps. Its
//! joints are limited pivots with no spring, and no motor beyond a little friction, so it holds no load and stores no energy.

use std::ops::RangeInclusive;

use tumult_collide::Geometry;
use tumult_math::{Inertia, Vector};

use crate::joint::data::{AxisState, JacobianKind, Structure};
use crate::keys::{BodyKey, JointKey};
use crate::mechanism::walk::Walk;
use crate::state::State;

/// A smaller tree is cheap enough to solve directly.
const BONES: RangeInclusive<usize> = 6..=24;
/// The most that a bone may outweigh the next.
const MOST_MASS_RATIO: f32 = 10.0;
/// The most that a bone's mean moment of inertia may be, over its least. A capsule eight times as long as it is thick has that.
const MOST_SLENDERNESS: f32 = 30.0;
/// The most that the square of a lever may be, over the square of its bone's radius of gyration. A rod's end has 3 to 4.5.
const MOST_LEVERAGE: f32 = 10.0;
/// A joint has at least this share of the friction that would hold its lesser bone up. The kernels' contact levers lag by about that
/// many radians, which would otherwise keep a head rolling for ever.
const LEAST_FRICTION: f32 = 0.01;

impl<S: Geometry> State<S> {
    pub(crate) fn is_stocky(&self, body: BodyKey) -> bool {
        let inertia = self.bodies[body].mass.unit_inertia;
        inertia.mean() <= MOST_SLENDERNESS * inertia.least() && self.bodies[body].extent > 4.0 * self.tolerances.slop
    }

    /// What the last survey found a body's mechanism to be.
    #[inline]
    pub(crate) fn structure_of(&self, body: BodyKey) -> Structure {
        let joint = self.joints_of.of(body).find(|&key| self.has_lane(key));
        joint.map_or(Structure::Linkage, |key| self.joints[key].structure)
    }

    pub(crate) fn is_ragdoll(&self, walk: &Walk) -> bool {
        let is_inner = |key: JointKey| self.joints[key].bodies.iter().all(|&body| walk.place_of(body).is_some());
        BONES.contains(&walk.bodies().len())
            && walk.joints().len() + 1 == walk.bodies().len()
            && walk.joints().iter().all(|&key| is_inner(key) && self.is_limp(key))
            && walk.bodies().iter().all(|&body| self.is_stocky(body))
    }

    /// The torque of friction that a ragdoll's joint has at least.
    pub(crate) fn least_bone_friction(&self, key: JointKey) -> f32 {
        let [a, b] =
            self.joints[key].bodies.map(|body| self.bodies.get(body).map_or(0.0, |bone| bone.mass.mass * bone.extent));
        LEAST_FRICTION * self.settings.gravity.length() * a.min(b)
    }

    fn is_limp(&self, key: JointKey) -> bool {
        let (joint, arms) = (&self.joints[key], self.joint_arms(key));
        let Some(lane) = self.joint_lane(key).filter(|_| joint.may_be_iterated() && !joint.has_spring()) else {
            return false;
        };
        let (linear, angular) = lane.dofs.split_at(S::DIMENSIONS);
        let bones = joint.bodies.map(|body| &self.bodies[body]);
        let light = bones[usize::from(bones[1].mass.mass < bones[0].mass.mass)];
        let weight = light.mass.mass * self.standard_gravity();
        JacobianKind::from_number(lane.jacobian_kind).has_axes()
            && linear.iter().all(AxisState::is_locked)
            && angular.iter().any(AxisState::is_limited)
            && angular.iter().all(|dof| dof.motor_speed == 0.0 && dof.motor_cap <= weight * light.extent)
            && lane.strength.iter().all(|&strength| strength >= AxisState::UNLIMITED)
            && bones.iter().all(|bone| bone.mass.mass <= MOST_MASS_RATIO * light.mass.mass)
            && (0..2).all(|side| arms[side].length_squared() <= MOST_LEVERAGE * bones[side].mass.unit_inertia.mean())
    }
}
