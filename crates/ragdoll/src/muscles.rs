//! Drives a ragdoll's joints toward an animation.

use tumult_collide::Geometry;
use tumult_core::Result;
use tumult_dynamics::{Drive, RigidSolver, World};
use tumult_math::{Pose, Rotation, STANDARD_GRAVITY, Vector, check};

use crate::def::LIMP_SUBSTEPS;
use crate::ragdoll::Ragdoll;
use crate::trial::Weights;

/// At full strength a joint's spring has this frequency, in hertz, in a person on Earth. A level forearm then droops by a third of a degree.
const HERTZ: f32 = 15.0;
/// That is for one whose mass is on average this many metres from its root.
const REACH: f32 = 0.45;
/// At full strength a joint has this many times the torque that holds its limb out level, and this share of the torque that would hold
/// the whole ragdoll so. An ankle needs the second.
const LIMB_TORQUE: f32 = 12.0;
const BODY_TORQUE: f32 = 0.3;

/// How hard a ragdoll is [driven](Ragdoll::drive). The default is every bone at full strength, with the root free.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Muscles {
    strength: f32,
    bones: Vec<(usize, f32)>,
    is_pinned: bool,
}

impl Default for Muscles {
    fn default() -> Self {
        Self { strength: 1.0, bones: Vec::new(), is_pinned: false }
    }
}

impl Muscles {
    /// Sets the strength of every bone that has none of its own: from 0, which is limp, to 1. At 0.2 it is loose, and reels from a blow.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Sets the strength of one bone's joint with its parent, by the bone's index.
    pub fn bone(mut self, bone: usize, strength: f32) -> Self {
        self.bones.push((bone, strength));
        self
    }

    /// Has the root follow the animation exactly, as a kinematic body. Without that, nothing keeps the ragdoll's balance.
    pub fn pinned(self) -> Self {
        Self { is_pinned: true, ..self }
    }
}

impl<S: Geometry> Ragdoll<S> {
    /// Has its joints pull toward a pose, to be there at the end of the next step, of `dt` seconds. Call it before each step.
    ///
    /// A pose past a joint's limits is taken as the nearest within them. Only a pinned root heeds `placement`.
    #[doc(alias = "powered", alias = "DriveToPoseUsingMotors")]
    pub fn drive<K: RigidSolver<S>>(
        &self,
        world: &mut World<S, K>,
        placement: Pose<S>,
        poses: &[Pose<S>],
        muscles: &Muscles,
        dt: f32,
    ) -> Result<()> {
        let (root, dt) = (self.targets(world, placement, poses)?[0], check::within("time step", dt, 1e-6..=f32::MAX)?);
        let mut strengths = vec![check::within("strength", muscles.strength, 0.0..=1.0)?; poses.len()];
        for &(bone, strength) in &muscles.bones {
            strengths[check::within("bone", bone, 0..=poses.len() - 1)?] =
                check::within("strength", strength, 0.0..=1.0)?;
        }
        let Weights { moments, reach } = &*self.weights;
        let metre = world.units_per_metre();
        let gravity = world.gravity().length().max(STANDARD_GRAVITY * metre);
        let hertz = HERTZ * (gravity / STANDARD_GRAVITY * REACH / reach).sqrt();

        let substeps = if strengths[1..].iter().all(|&strength| strength == 0.0) { LIMP_SUBSTEPS } else { 1 };
        self.set_target(world, 0, muscles.is_pinned.then_some(root), substeps)?;
        for (bone, link) in (1..).zip(self.links.iter()) {
            self.set_target(world, bone, None, substeps)?;
            let (Some(mut joint), strength) = (link.edit(world), strengths[bone]) else { continue };
            if strength == 0.0 {
                joint.clear_rotation_drive()?;
                continue;
            }
            let target = link.joint.target(poses[bone].rotation().normalized());
            let last = joint.rotation_drive().map_or(target, |drive| drive.target);
            // Rounding must not make a still pose move, or the ragdoll would never sleep.
            let turn =
                Some(target.compose(last.inverse()).to_turn()).filter(|turn| turn.length() > 1e-6).unwrap_or_default();
            let torque = strength * gravity * (LIMB_TORQUE * moments[bone] + BODY_TORQUE * moments[0]);
            joint.set_rotation_drive(Drive::spring(strength * hertz, 1.0).max_force(torque), target, turn / dt)?;
        }
        Ok(())
    }
}
