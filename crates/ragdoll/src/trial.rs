//! Builds a skeleton in a world of its own, to check and weigh its bones before the game's world is touched.

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_dynamics::{BodyDef, RigidSolver, World, WorldDef};
use tumult_math::{Inertia, Pose, Vector};

use crate::bone::{Bone, BoneJoint};
use crate::def::{LIMP_SUBSTEPS, RagdollDef, in_world};

/// Bones overlap at rest if they are within this many metres.
const NEAR: f32 = 0.005;

/// What a ragdoll's joints have to move.
#[derive(Debug)]
pub(crate) struct Weights {
    /// For each bone, the mass of its limb times how far that reaches when it is straight.
    pub(crate) moments: Vec<f32>,
    /// The root's moment over the whole mass.
    pub(crate) reach: f32,
}

pub(crate) struct Trial<S: Geometry, K: RigidSolver<S>> {
    world: World<S, K>,
    bodies: Vec<BodyId>,
    pub(crate) defs: Vec<BodyDef<S>>,
    pub(crate) joints: Vec<BoneJoint<S>>,
}

impl<S: Geometry, K: RigidSolver<S>> Trial<S, K> {
    pub(crate) fn new(def: &RagdollDef<S>, world: WorldDef<S>) -> Result<Self> {
        def.check_tree()?;
        let joints = def.bones.iter().map(Bone::checked_joint).collect::<Result<_>>()?;
        let poses = in_world(def.bones.iter().filter_map(|bone| bone.parent), def.placement, &def.rest_poses())?;
        let body = |(bone, pose): (&Bone<S>, &Pose<S>)| {
            let body = BodyDef::dynamic()
                .at(pose.position())
                .rotation(pose.rotation())
                .velocity(def.velocity)
                .min_substeps(LIMP_SUBSTEPS);
            bone.mass.into_iter().fold(body, BodyDef::mass).user_data(def.user_data).collider(bone.collider.clone())
        };
        let (defs, mut world) = (Vec::from_iter(def.bones.iter().zip(&poses).map(body)), World::new(world)?);
        let bodies = defs.iter().map(|def| world.add_body(def)).collect::<Result<_>>()?;
        Ok(Self { world, bodies, defs, joints })
    }

    pub(crate) fn overlap(&self, bones: [usize; 2]) -> bool {
        let [a, b] = bones.map(|bone| self.world.body(self.bodies[bone]).ok()?.colliders().next());
        let gap = a.zip(b).and_then(|(a, b)| self.world.distance(a, b).ok()?);
        gap.is_some_and(|gap| gap.distance < NEAR * self.world.units_per_metre())
    }

    pub(crate) fn weights(&self, def: &RagdollDef<S>) -> Weights {
        let (mut masses, mut moments): (Vec<_>, Vec<_>) = self
            .bodies
            .iter()
            .flat_map(|&id| self.world.body(id))
            .map(|body| {
                let gyration = (body.inertia().mean() / body.mass()).sqrt();
                (body.mass(), body.mass() * (body.local_center_of_mass().length() + gyration))
            })
            .unzip();
        for (index, bone) in def.bones.iter().enumerate().rev() {
            if let Some(parent) = bone.parent {
                masses[parent] += masses[index];
                moments[parent] += moments[index] + masses[index] * bone.pose.position().length();
            }
        }
        Weights { reach: moments[0] / masses[0], moments }
    }
}
