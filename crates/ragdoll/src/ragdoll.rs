//! A ragdoll in a world.

use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_core::{BodyId, JointId, Result};
use tumult_dynamics::{BodyType, JointDef, JointKind, JointMut, JointRef, RigidSolver, World};
use tumult_math::{Pose, Rotation, Vector, check};

use crate::bone::BoneJoint;
use crate::def::{LIMP_SUBSTEPS, RagdollDef, in_world};
use crate::trial::{Trial, Weights};

/// A bone's place in its skeleton.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<S: Geometry> {
    pub(crate) parent: usize,
    pub(crate) joint: BoneJoint<S>,
    /// It is stale, or there is none, if the limb is severed.
    pub(crate) id: Option<JointId>,
}

impl<S: Geometry> Link<S> {
    pub(crate) fn edit<'a, K: RigidSolver<S>>(&self, world: &'a mut World<S, K>) -> Option<JointMut<'a, S>> {
        world.joint_mut(self.id?).ok()
    }
}

/// A joint that only keeps two bodies from colliding.
fn apart<S: Geometry>(a: BodyId, b: BodyId) -> JointDef<S> {
    JointDef::from_frames(JointKind::Generic, Some(a), b, [Pose::IDENTITY; 2])
}

fn check_count(name: &'static str, count: usize, bones: usize) -> Result<()> {
    (count == bones)
        .then_some(())
        .ok_or_else(|| check::invalid(name, format_args!("there are {count}, for {bones} bones")))
}

/// The bodies and joints of one ragdoll. It has no state of its own, and is cheap to clone.
///
/// Its bones are ordinary bodies, so push them, join things to them and find them in events by their ids. Each method is an error, and
/// changes nothing, if one of them has been removed. A joint may be removed or broken, to sever a limb.
#[derive(Clone, Debug)]
pub struct Ragdoll<S: Geometry> {
    bodies: Arc<[BodyId]>,
    /// For each bone but the root.
    pub(crate) links: Arc<[Link<S>]>,
    pub(crate) weights: Arc<Weights>,
}

impl<S: Geometry> Ragdoll<S> {
    pub(crate) fn add<K: RigidSolver<S>>(world: &mut World<S, K>, def: &RagdollDef<S>) -> Result<Self> {
        let trial = Trial::<S, K>::new(def, world.to_def())?;
        def.wearer.map(|wearer| world.body(wearer)).transpose()?;
        let bodies = trial.defs.iter().map(|def| world.add_body(def)).collect::<Result<Arc<[_]>>>()?;
        let mut links = Vec::new();
        for (index, (bone, &joint)) in def.bones.iter().zip(&trial.joints).enumerate() {
            let Some(parent) = bone.parent else { continue };
            let id = world.add_joint(joint.def(bodies[parent], bodies[index]))?;
            links.push(Link { parent, joint, id: Some(id) });
            for other in (0..index).filter(|&other| other != parent) {
                if !def.self_collision || trial.overlap([other, index]) {
                    world.add_joint(apart(bodies[other], bodies[index]))?;
                }
            }
        }
        for &body in bodies.iter() {
            def.wearer.map(|wearer| world.add_joint(apart(wearer, body))).transpose()?;
        }
        Ok(Self { bodies, links: links.into(), weights: trial.weights(def).into() })
    }

    pub(crate) fn find<K: RigidSolver<S>>(world: &World<S, K>, def: &RagdollDef<S>, bodies: &[BodyId]) -> Result<Self> {
        let trial = Trial::<S, K>::new(def, world.to_def())?;
        check_count("bodies", bodies.len(), def.bones.len())?;
        let mut links = Vec::new();
        for (index, bone) in def.bones.iter().enumerate() {
            let own = world.body(bodies[index])?;
            let Some(parent) = bone.parent else { continue };
            let is_own = |joint: &JointRef<S>| {
                joint.kind() == JointKind::Generic
                    && (joint.body_a(), joint.body_b()) == (Some(bodies[parent]), own.id())
            };
            let id = own.joints().flat_map(|id| world.joint(id)).find(is_own).map(|joint| joint.id());
            links.push(Link { parent, joint: trial.joints[index], id });
        }
        Ok(Self { bodies: bodies.into(), links: links.into(), weights: trial.weights(def).into() })
    }

    /// Its bones' bodies, in the order of its definition.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// The joint between a bone and its parent. The root has none.
    pub fn joint(&self, bone: usize) -> Option<JointId> {
        self.links.get(bone.checked_sub(1)?)?.id
    }

    /// Each bone's pose in the world, `fraction` (0 to 1) of the way through the last step.
    pub fn world_poses<K: RigidSolver<S>>(&self, world: &World<S, K>, fraction: f32) -> Result<Vec<Pose<S>>> {
        let fraction = check::within("fraction", fraction, 0.0..=1.0)?;
        self.bodies.iter().map(|&body| Ok(world.body(body)?.pose_between(fraction))).collect()
    }

    /// Its local poses at a `placement`, `fraction` (0 to 1) of the way through the last step, to blend with an animation's.
    pub fn local_poses<K: RigidSolver<S>>(
        &self,
        world: &World<S, K>,
        placement: Pose<S>,
        fraction: f32,
    ) -> Result<Vec<Pose<S>>> {
        let (poses, placement) = (self.world_poses(world, fraction)?, check::pose(placement)?);
        let parents = std::iter::once(placement).chain(self.links.iter().map(|link| poses[link.parent]));
        Ok(poses.iter().zip(parents).map(|(pose, parent)| pose.relative_to(&parent)).collect())
    }

    /// The poses in the world that some local ones stand for, if all its bones are still there.
    pub(crate) fn targets<K: RigidSolver<S>>(
        &self,
        world: &World<S, K>,
        placement: Pose<S>,
        poses: &[Pose<S>],
    ) -> Result<Vec<Pose<S>>> {
        self.check_bones(world)?;
        check_count("poses", poses.len(), self.bodies.len())?;
        in_world(self.links.iter().map(|link| link.parent), placement, poses)
    }

    fn check_bones<K: RigidSolver<S>>(&self, world: &World<S, K>) -> Result<()> {
        self.bodies.iter().try_for_each(|&body| world.body(body).map(drop))
    }

    /// Puts it at rest in a pose at once, with no memory of the forces that it bore. It stays limp, kinematic or driven as it was.
    #[doc(alias = "set_pose")]
    pub fn teleport<K: RigidSolver<S>>(
        &self,
        world: &mut World<S, K>,
        placement: Pose<S>,
        poses: &[Pose<S>],
    ) -> Result<()> {
        for (&id, pose) in self.bodies.iter().zip(self.targets(world, placement, poses)?) {
            let mut body = world.body_mut(id)?;
            body.set_pose(pose)?;
            body.set_velocity(S::Vector::ZERO).and(body.set_angular_velocity(S::Angular::ZERO))?;
        }
        for (link, pose) in self.links.iter().zip(&poses[1..]) {
            if let Some(mut joint) = link.edit(world)
                && let Some(driven) = joint.rotation_drive()
            {
                joint.set_rotation_drive(
                    driven.drive,
                    link.joint.target(pose.rotation().normalized()),
                    S::Angular::ZERO,
                )?;
            }
        }
        // A body that is taken out and put back starts its contacts and its joints afresh.
        for &id in self.bodies.iter() {
            let mut body = world.body_mut(id)?;
            let is_enabled = body.is_enabled();
            body.set_enabled(false);
            body.set_enabled(is_enabled);
        }
        Ok(())
    }

    /// Has it take a pose exactly in the next step, as kinematic bodies that nothing can stop. Call it before each step.
    ///
    /// A limb that is severed stays dynamic.
    #[doc(alias = "kinematic", alias = "DriveToPoseUsingKinematics")]
    pub fn follow<K: RigidSolver<S>>(
        &self,
        world: &mut World<S, K>,
        placement: Pose<S>,
        poses: &[Pose<S>],
    ) -> Result<()> {
        let mut is_attached = vec![true];
        for link in self.links.iter() {
            is_attached.push(is_attached[link.parent] && link.id.is_some_and(|id| world.joint(id).is_ok()));
        }
        for (bone, pose) in self.targets(world, placement, poses)?.into_iter().enumerate() {
            self.set_target(world, bone, is_attached[bone].then_some(pose), 1)?;
        }
        Ok(())
    }

    /// Makes a bone kinematic and sends it to a pose, or with none makes it dynamic.
    pub(crate) fn set_target<K: RigidSolver<S>>(
        &self,
        world: &mut World<S, K>,
        bone: usize,
        target: Option<Pose<S>>,
        substeps: u32,
    ) -> Result<()> {
        let mut body = world.body_mut(self.bodies[bone])?;
        body.set_body_type(if target.is_some() { BodyType::Kinematic } else { BodyType::Dynamic });
        if body.min_substeps() != substeps {
            body.set_min_substeps(substeps)?;
        }
        target.filter(|_| body.is_enabled()).map_or(Ok(()), |target| body.move_to(target))
    }

    /// Lets go of it. Each bone goes on at the velocity that it had.
    pub fn go_limp<K: RigidSolver<S>>(&self, world: &mut World<S, K>) -> Result<()> {
        self.check_bones(world)?;
        (0..self.bodies.len()).try_for_each(|bone| self.set_target(world, bone, None, LIMP_SUBSTEPS))?;
        for link in self.links.iter() {
            link.edit(world).map(|mut joint| joint.clear_rotation_drive()).transpose()?;
        }
        Ok(())
    }

    /// Removes those of its bones that are still there, with their joints.
    pub fn remove<K: RigidSolver<S>>(self, world: &mut World<S, K>) {
        self.bodies.iter().for_each(|&body| _ = world.remove_body(body));
    }
}
