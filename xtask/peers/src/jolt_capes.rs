//! Jolt's skinned cloth.

use oxijolt::{
    BodyId, JointTransform, LongRangeAttachment, PhysicsWorld, Quat, RVec3, SkeletonPose, SoftBodyBackStop,
    SoftBodyBendType, SoftBodyInvBind, SoftBodySettings, SoftBodySharedSettings, SoftBodySkinWeight, SoftBodySkinned,
    SoftBodyVertex, Vec3,
};
use tumult_blueprint::{CapeParticle, Capes, TIME_STEP};
use tumult_timing::{BoxError, Frame, ParticleEngine, STEPS_A_CLOTH_FRAME};

use crate::jolt::{cloth_material, cloth_world};

pub struct JoltCapes {
    world: PhysicsWorld,
    capes: Vec<BodyId>,
    steps: usize,
}

fn skeleton(index: usize, step: usize) -> SkeletonPose {
    let ([x, y, z], [hips, chest]) = Capes::figure(index, step);
    let joint = |angle: f32| JointTransform {
        translation: Vec3::new(0.0, 0.0, 0.0),
        rotation: Quat::from_xyzw(0.0, (0.5 * angle).sin(), 0.0, (0.5 * angle).cos()),
    };
    SkeletonPose { root_offset: RVec3::new(x, y, z), joints: vec![joint(hips), joint(hips + chest)] }
}

impl ParticleEngine for JoltCapes {
    type Scene = Capes;
    const STEPS_A_FRAME: usize = STEPS_A_CLOTH_FRAME;

    fn build(scene: &Capes, threads: usize) -> Result<Self, BoxError> {
        let vertex = |CapeParticle { position: [x, y, z], max_distance, .. }| SoftBodyVertex {
            inverse_mass: if max_distance > 0.0 { Capes::MASS.recip() } else { 0.0 },
            ..SoftBodyVertex::new(Vec3::new(x, y, z))
        };
        let skinned = |(vertex, CapeParticle { chest_weight, max_distance, .. })| {
            let weights = [(0, 1.0 - chest_weight), (1, chest_weight), (0, 0.0), (0, 0.0)];
            let [distance, radius] = Capes::BACKSTOP;
            SoftBodySkinned {
                max_distance: Some(max_distance),
                back_stop: (max_distance > distance).then_some(SoftBodyBackStop { distance, radius }),
                ..SoftBodySkinned::new(vertex, weights.map(|(bone, weight)| SoftBodySkinWeight::new(bone, weight)))
            }
        };
        let material = cloth_material().long_range_attachment(LongRangeAttachment::GeodesicDistance, 1.0);
        let builder = SoftBodySharedSettings::builder(Capes::particles().map(vertex).collect(), Capes::triangles())
            .create_constraints(SoftBodyBendType::Distance, material)
            .inv_binds([0, 1].map(|joint| SoftBodyInvBind::new(joint, Vec3::new(0.0, 0.0, 0.0), Quat::IDENTITY)));
        let shared = (0..).zip(Capes::particles()).map(skinned).fold(builder, |all, one| all.skinned(one)).build()?;

        let (mut world, mut capes) = (cloth_world(threads)?, Vec::new());
        for pose in (0..scene.count).map(|index| skeleton(index, 0)) {
            let settings = SoftBodySettings::default().num_iterations(Capes::SUBSTEPS).allow_sleeping(false);
            let cape = world.create_soft_body(&shared, &settings.position(pose.root_offset))?;
            world.soft_body_mut(cape)?.hard_skin_vertices(&pose)?;
            capes.push(cape);
        }
        world.optimize_broad_phase();
        Ok(Self { world, capes, steps: 0 })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        self.steps += 1;
        for (index, &cape) in self.capes.iter().enumerate() {
            self.world.soft_body_mut(cape)?.skin_vertices(&skeleton(index, self.steps))?;
        }
        if self.world.step(TIME_STEP)?.is_complete() { Ok(()) } else { Err("Jolt dropped part of a step".into()) }
    }

    fn frame(&self) -> Result<Frame, BoxError> {
        let mut positions = Vec::new();
        for &cape in &self.capes {
            let vertices = self.world.soft_body(cape)?.vertices();
            positions.extend(vertices.iter().map(|vertex| [vertex.position.x, vertex.position.y, vertex.position.z]));
        }
        Ok(Frame { positions, substeps: self.steps as u64 * u64::from(Capes::SUBSTEPS), ..Frame::default() })
    }
}
