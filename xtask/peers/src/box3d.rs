//! Box3D, on its own scheduler.
//!
//! Every `unsafe` call here is sound for the same reasons: definitions start from Box3D's defaults, Box3D copies
//! what they point to before it returns, and ids come from the one world, which lives until `drop`. Only meshes
//! are borrowed, and they are freed after the world.

use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use tumult_blueprint::{
    Articulation, Blueprint, Body, BodyKind, Collider, PinJoint, Pose, RayCastInput, Shape3, TIME_STEP,
};
use tumult_timing::{BoxError, Engine, Hit, RayCaster};

use crate::SUB_STEPS;

pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    meshes: Vec<*mut b3MeshData>,
}

impl Engine for Box3d {
    type Shape = Shape3;

    fn build(blueprint: &Blueprint<Shape3>, threads: usize) -> Result<Self, BoxError> {
        // SAFETY: see the module's comment.
        let world = unsafe {
            b3CreateWorld(&b3WorldDef {
                gravity: vector(blueprint.gravity),
                enableSleep: false,
                workerCount: threads.try_into()?,
                ..b3DefaultWorldDef()
            })
        };
        let mut engine = Self { world, bodies: Vec::new(), meshes: Vec::new() };
        blueprint.bodies.iter().try_for_each(|body| engine.add_body(body))?;
        blueprint.joints.iter().for_each(|joint| engine.add_joint(joint));
        Ok(engine)
    }

    fn step(&mut self) -> Result<(), BoxError> {
        // SAFETY: see the module's comment.
        unsafe { b3World_Step(self.world, TIME_STEP, SUB_STEPS.into()) };
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>, BoxError> {
        // SAFETY: see the module's comment.
        let transforms = self.bodies.iter().map(|&body| unsafe { b3Body_GetTransform(body) });
        let pose = |b3Transform { p, q }| Pose { position: [p.x, p.y, p.z], rotation: [q.v.x, q.v.y, q.v.z, q.s] };
        Ok(transforms.map(pose).collect())
    }
}

// SAFETY: only adding a mesh and dropping touch the mesh pointers, and both take `&mut self`.
unsafe impl Sync for Box3d {}

impl RayCaster for Box3d {
    fn cast(&self, input: &RayCastInput) -> Result<Option<Hit>, BoxError> {
        let (origin, path) = (vector(input.origin), vector(input.direction.map(|part| part * input.length)));
        // SAFETY: see the module's comment. A query only reads the world, and `&self` keeps a step from running.
        let result = unsafe { b3World_CastRayClosest(self.world, origin, path, b3DefaultQueryFilter()) };
        let normal = [result.normal.x, result.normal.y, result.normal.z];
        Ok(result.hit.then_some(Hit { distance: result.fraction * input.length, normal }))
    }
}

impl Box3d {
    fn add_body(&mut self, body: &Body<Shape3>) -> Result<(), BoxError> {
        let type_ = match body.kind {
            BodyKind::Static => b3BodyType_b3_staticBody,
            BodyKind::Kinematic => b3BodyType_b3_kinematicBody,
            BodyKind::Dynamic => b3BodyType_b3_dynamicBody,
        };
        // SAFETY: see the module's comment.
        let id = unsafe {
            let definition = b3BodyDef {
                type_,
                position: vector(body.pose.position),
                rotation: rotation(&body.pose),
                linearVelocity: vector(body.linear_velocity),
                angularVelocity: vector(body.angular_velocity),
                ..b3DefaultBodyDef()
            };
            b3CreateBody(self.world, &definition)
        };
        self.bodies.push(id);
        body.colliders.iter().try_for_each(|collider| self.add_collider(id, collider))
    }

    fn add_collider(&mut self, body: b3BodyId, collider: &Collider<Shape3>) -> Result<(), BoxError> {
        let shifted = |point: &[f32; 3]| vector(std::array::from_fn(|axis| point[axis] + collider.offset[axis]));
        let center = vector(collider.offset);
        // SAFETY: see the module's comment.
        unsafe {
            let mut definition = b3DefaultShapeDef();
            definition.density = collider.density;
            definition.baseMaterial.friction = collider.friction;
            if !collider.collides {
                definition.filter.maskBits = 0;
            }
            match &collider.shape {
                &Shape3::Sphere { radius } => {
                    b3CreateSphereShape(body, &definition, &b3Sphere { center, radius });
                }
                Shape3::Box { size } => {
                    let hull = b3MakeOffsetBoxHull(size[0] / 2.0, size[1] / 2.0, size[2] / 2.0, center);
                    // Box3D reads past the header, so the pointer must be to the whole box.
                    b3CreateHullShape(body, &definition, (&raw const hull).cast());
                }
                &Shape3::Capsule { height, radius } => {
                    let [center1, center2] = [-height, height].map(|y| shifted(&[0.0, y / 2.0, 0.0]));
                    b3CreateCapsuleShape(body, &definition, &b3Capsule { center1, center2, radius });
                }
                Shape3::Hull { points } => {
                    let corners: Vec<_> = points.iter().map(shifted).collect();
                    let count = corners.len().try_into()?;
                    let hull = b3CreateHull(corners.as_ptr(), count, count);
                    if hull.is_null() {
                        return Err("Box3D refused a hull".into());
                    }
                    b3CreateHullShape(body, &definition, hull);
                    b3DestroyHull(hull);
                }
                Shape3::Compound { hulls } => {
                    for points in hulls.iter().cloned() {
                        self.add_collider(body, &Collider { shape: Shape3::Hull { points }, ..*collider })?;
                    }
                }
                Shape3::Voxels { size, cells } => {
                    for [middle, size] in Shape3::columns(*size, cells) {
                        let offset = std::array::from_fn(|axis| middle[axis] + collider.offset[axis]);
                        self.add_collider(body, &Collider { shape: Shape3::Box { size }, offset, ..*collider })?;
                    }
                }
                Shape3::Mesh { vertices, triangles } => {
                    let mesh = self.add_mesh(vertices.iter().map(shifted).collect(), triangles)?;
                    b3CreateMeshShape(body, &definition, mesh, vector([1.0; 3]));
                }
            }
        }
        Ok(())
    }

    fn add_mesh(&mut self, mut vertices: Vec<b3Vec3>, triangles: &[[u32; 3]]) -> Result<*mut b3MeshData, BoxError> {
        let indices = triangles.as_flattened();
        if indices.iter().any(|&index| index as usize >= vertices.len()) {
            return Err("a triangle names a vertex that its mesh lacks".into());
        }
        let mut indices: Vec<_> = indices.iter().map(|index| index.cast_signed()).collect();
        let definition = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            vertexCount: vertices.len().try_into()?,
            indices: indices.as_mut_ptr(),
            triangleCount: triangles.len().try_into()?,
            materialIndices: null_mut(),
            weldVertices: false,
            weldTolerance: 0.0,
            useMedianSplit: false,
            identifyEdges: true,
        };
        // SAFETY: the counts are those of the arrays, and every index is in range.
        let mesh = unsafe { b3CreateMesh(&definition, null_mut(), 0) };
        if mesh.is_null() {
            return Err("Box3D refused a mesh".into());
        }
        self.meshes.push(mesh);
        Ok(mesh)
    }

    fn add_joint(&mut self, joint: &PinJoint) {
        let attach = |base: &mut b3JointDef| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|index| self.bodies[index]);
            [base.localFrameA, base.localFrameB] =
                joint.frames().map(|frame| b3Transform { p: vector(frame.position), q: rotation(&frame) });
        };
        // SAFETY: see the module's comment.
        unsafe {
            if let Some(Articulation { cone: None, limits, friction, .. }) = joint.articulation {
                let mut hinge = b3DefaultRevoluteJointDef();
                attach(&mut hinge.base);
                (hinge.enableLimit, [hinge.lowerAngle, hinge.upperAngle]) = (true, limits);
                (hinge.enableMotor, hinge.maxMotorTorque) = (true, friction);
                b3CreateRevoluteJoint(self.world, &hinge);
                return;
            }
            let mut socket = b3DefaultSphericalJointDef();
            attach(&mut socket.base);
            if let Some(Articulation { cone: Some(cone), limits, friction, .. }) = joint.articulation {
                (socket.enableConeLimit, socket.coneAngle) = (true, cone);
                (socket.enableTwistLimit, [socket.lowerTwistAngle, socket.upperTwistAngle]) = (true, limits);
                (socket.enableMotor, socket.maxMotorTorque) = (true, friction);
            }
            b3CreateSphericalJoint(self.world, &socket);
        }
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: no id is used after this, and the meshes go after the shapes that borrow them.
        unsafe {
            b3DestroyWorld(self.world);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}

fn rotation(pose: &Pose) -> b3Quat {
    let [x, y, z, s] = pose.rotation;
    b3Quat { v: vector([x, y, z]), s }
}

fn vector([x, y, z]: [f32; 3]) -> b3Vec3 {
    b3Vec3 { x, y, z }
}
