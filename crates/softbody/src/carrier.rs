//! What carries a soft body, and how a teleport is told from a move.

use tumult_core::BodyId;
use tumult_coupling::{BodyMotion, BodyProxy, SpatialVector};
use tumult_math::glam::{Quat, Vec3};
use tumult_math::{D3, Pose, Rotation};

/// A jump is a teleport if it is longer than this in metres, or turns further in radians, beyond what its velocity explains.
const LEAST_JUMP: [f32; 2] = [0.25, 0.5];
/// Those grow by this for each second of the step, in which a game may have moved it by hand.
const JUMP_RATE: f32 = 15.0;

/// A wearer, or a body that particles are pinned to, at one moment. 2D is lifted into space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Carrier {
    /// The pose of its origin.
    pub pose: Pose<D3>,
    /// The velocity of its origin, and its angular velocity.
    pub velocity: SpatialVector,
}

tumult_core::archivable!([] Carrier { pose, velocity });

/// A body that particles are pinned to, where the last step expected it to end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PinnedBody {
    pub(crate) body: BodyId,
    pub(crate) carrier: Carrier,
}

tumult_core::archivable!([] PinnedBody { body, carrier });

impl Default for PinnedBody {
    fn default() -> Self {
        Self { body: BodyId::from_bits(0), carrier: Carrier::default() }
    }
}

impl Carrier {
    /// One that is at `pose`, with this velocity of its origin and this angular velocity.
    pub fn new(pose: Pose<D3>, velocity: SpatialVector) -> Self {
        Self { pose, velocity }
    }

    fn about(center: Vec3, rotation: Quat, local_center: Vec3, [linear, spin]: SpatialVector) -> Self {
        let arm = -rotation.rotate(local_center);
        Self { pose: Pose::new(center + arm, rotation), velocity: [linear + spin.cross(arm), spin] }
    }

    pub(crate) fn of_body(motion: &BodyMotion) -> Self {
        Self::about(motion.center, motion.rotation, motion.local_center, motion.velocity)
    }

    pub(crate) fn of_proxy(proxy: &BodyProxy, origin: Vec3) -> Self {
        Self::about(proxy.center + origin, proxy.rotation, proxy.start.local_center, proxy.velocity)
    }

    /// Where it would be `dt` later.
    pub(crate) fn ahead(&self, dt: f32) -> Pose<D3> {
        let rotation = Quat::from_turn(self.velocity[1] * dt).compose(self.pose.rotation()).normalized();
        Pose::new(self.pose.position() + self.velocity[0] * dt, rotation)
    }

    /// The shift and the turn that take it to `pose`.
    pub(crate) fn way_to(&self, pose: &Pose<D3>) -> SpatialVector {
        let turn = pose.rotation().compose(Rotation::inverse(self.pose.rotation())).to_turn();
        [pose.position() - self.pose.position(), turn]
    }

    /// Itself at another pose, moving as it did in its own axes.
    pub(crate) fn put_at(&self, pose: Pose<D3>) -> Self {
        let turned = |part| pose.transform_vector(self.pose.inverse_transform_vector(part));
        Self { pose, velocity: self.velocity.map(turned) }
    }

    /// Whether it has been teleported, if it was expected here after a step of `dt`, and is `found` elsewhere.
    pub(crate) fn has_jumped(&self, found: &Self, dt: f32, metre: f32) -> bool {
        let way = self.way_to(&found.pose);
        [metre, 1.0].into_iter().enumerate().any(|(part, unit)| {
            let explained = (self.velocity[part].length() + found.velocity[part].length()) * dt;
            way[part].length() > (LEAST_JUMP[part] + JUMP_RATE * dt) * unit + explained
        })
    }
}
