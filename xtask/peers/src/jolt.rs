//! Jolt's cloth, which has no self-collision.

use oxijolt::{
    BodyId, BodySettings, PhysicsWorld, RVec3, Shape, SoftBodyBendType, SoftBodySettings, SoftBodySharedSettings,
    SoftBodyVertex, SoftBodyVertexAttributes, Vec3, WorldSettings,
};
use tumult_blueprint::{Drape, PARTICLE_GRAVITY, TIME_STEP};
use tumult_timing::{BoxError, Frame, ParticleEngine, STEPS_A_CLOTH_FRAME};

/// Each is a sub-step. Jolt needs this many to hold a 64 × 64 sheet's strain under 0.5%.
const ITERATIONS: u32 = 20;

pub struct JoltCloth {
    world: PhysicsWorld,
    cloth: BodyId,
    triangles: Vec<[u32; 3]>,
    substeps: u64,
}

pub fn cloth_world(threads: usize) -> Result<PhysicsWorld, BoxError> {
    let settings = WorldSettings::default().gravity(Vec3::new(0.0, -PARTICLE_GRAVITY, 0.0));
    // The thread that steps also works.
    Ok(PhysicsWorld::new(if threads == 1 {
        settings.single_threaded()
    } else {
        settings.worker_threads(threads as u32 - 1)
    })?)
}

pub fn cloth_material() -> SoftBodyVertexAttributes {
    SoftBodyVertexAttributes::default().compliance(0.0).shear_compliance(0.005).bend_compliance(Some(0.5))
}

impl ParticleEngine for JoltCloth {
    type Scene = Drape;
    const STEPS_A_FRAME: usize = STEPS_A_CLOTH_FRAME;

    fn build(scene: &Drape, threads: usize) -> Result<Self, BoxError> {
        if scene.self_collision {
            return Err("Jolt's cloth does not collide with itself".into());
        }
        let mut world = cloth_world(threads)?;
        let [x, y, z] = Drape::FLOOR.map(|size| size / 2.0);
        for (shape, height) in
            [(Shape::new_box(Vec3::new(x, y, z))?, -y), (Shape::new_sphere(Drape::BALL)?, Drape::BALL)]
        {
            let body = BodySettings::new_static().position(RVec3::new(0.0, height, 0.0)).friction(Drape::FRICTION);
            world.create_body(&shape, &body)?;
        }

        let inverse_mass = scene.side.pow(2) as f32 / Drape::MASS;
        let vertex = |[x, _, z]: [f32; 3]| SoftBodyVertex { inverse_mass, ..SoftBodyVertex::new(Vec3::new(x, 0.0, z)) };
        let shared =
            SoftBodySharedSettings::builder(scene.positions().into_iter().map(vertex).collect(), scene.triangles())
                .create_constraints(SoftBodyBendType::Distance, cloth_material())
                .build()?;
        let settings = SoftBodySettings::default()
            .position(RVec3::new(0.0, Drape::HEIGHT, 0.0))
            .num_iterations(ITERATIONS)
            .friction(Drape::FRICTION)
            .vertex_radius(scene.radius())
            .allow_sleeping(false);
        let cloth = world.create_soft_body(&shared, &settings)?;
        world.optimize_broad_phase();
        Ok(Self { world, cloth, triangles: scene.triangles(), substeps: 0 })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        self.substeps += u64::from(ITERATIONS);
        if self.world.step(TIME_STEP)?.is_complete() { Ok(()) } else { Err("Jolt dropped part of a step".into()) }
    }

    fn frame(&self) -> Result<Frame, BoxError> {
        let vertices = self.world.soft_body(self.cloth)?.vertices();
        let positions =
            vertices.iter().map(|vertex| [vertex.position.x, vertex.position.y, vertex.position.z]).collect();
        Ok(Frame { positions, triangles: self.triangles.clone(), substeps: self.substeps, ..Frame::default() })
    }
}
