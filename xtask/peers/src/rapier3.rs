//! Rapier in 3D.

use std::f32::consts::FRAC_PI_2;

use rapier3d::prelude::*;
use tumult_blueprint::{self as blueprint, Blueprint, BodyKind, PinJoint, RayCastInput, Shape3, TIME_STEP};
use tumult_timing::{BoxError, Engine, Hit, RayCaster};

use crate::{FRICTION_DAMPING, SUB_STEPS};

pub struct Rapier3d {
    pub world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Engine for Rapier3d {
    type Shape = Shape3;

    // Rapier takes its threads from the pool that it is called in.
    fn build(blueprint: &Blueprint<Shape3>, _threads: usize) -> Result<Self, BoxError> {
        let mut world = PhysicsWorld::new();
        world.gravity = blueprint.gravity.into();
        world.integration_parameters.dt = TIME_STEP;
        world.integration_parameters.num_solver_iterations = SUB_STEPS.into();

        // A game makes a compound once, and shares it.
        let (mut bodies, mut compounds) = (Vec::new(), Vec::<(&Shape3, SharedShape)>::new());
        for body in &blueprint.bodies {
            let handle = world.insert_body(rigid_body(body));
            for part in &body.colliders {
                let mut collider = collider(part)?;
                match compounds.iter().find(|known| *known.0 == part.shape) {
                    Some(known) => collider.shape = known.1.clone(),
                    None => compounds.extend(
                        matches!(part.shape, Shape3::Compound { .. }).then(|| (&part.shape, collider.shape.clone())),
                    ),
                }
                world.insert_collider(collider, Some(handle));
            }
            bodies.push(handle);
        }
        for joint in &blueprint.joints {
            world.insert_impulse_joint(bodies[joint.bodies[0]], bodies[joint.bodies[1]], pin(joint));
        }
        Ok(Self { world, bodies })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        self.world.step();
        Ok(())
    }

    fn poses(&self) -> Result<Vec<blueprint::Pose>, BoxError> {
        let poses = self.bodies.iter().map(|&handle| self.world.bodies[handle].position());
        Ok(poses
            .map(|pose| blueprint::Pose { position: pose.translation.into(), rotation: pose.rotation.into() })
            .collect())
    }
}

impl RayCaster for Rapier3d {
    fn cast(&self, input: &RayCastInput) -> Result<Option<Hit>, BoxError> {
        let ray = Ray::new(input.origin.into(), input.direction.into());
        let found = self.world.cast_ray_and_get_normal(&ray, input.length, true, QueryFilter::default());
        Ok(found.map(|(_, hit)| Hit { distance: hit.time_of_impact, normal: hit.normal.into() }))
    }
}

fn rigid_body(body: &blueprint::Body<Shape3>) -> RigidBodyBuilder {
    let builder = match body.kind {
        BodyKind::Static => RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
    };
    builder
        .pose(Pose::from_parts(body.pose.position.into(), Rotation::from_array(body.pose.rotation)))
        .linvel(body.linear_velocity.into())
        .angvel(body.angular_velocity.into())
        .can_sleep(false)
}

fn collider(collider: &blueprint::Collider<Shape3>) -> Result<ColliderBuilder, BoxError> {
    let vectors = |points: &[[f32; 3]]| points.iter().copied().map(Vector::from).collect::<Vec<_>>();
    let builder = match &collider.shape {
        Shape3::Sphere { radius } => ColliderBuilder::ball(*radius),
        Shape3::Box { size } => ColliderBuilder::cuboid(size[0] / 2.0, size[1] / 2.0, size[2] / 2.0),
        Shape3::Capsule { height, radius } => ColliderBuilder::capsule_y(height / 2.0, *radius),
        Shape3::Hull { points } => ColliderBuilder::convex_hull(&vectors(points)).ok_or("Rapier refused a hull")?,
        Shape3::Compound { hulls } => {
            let parts = hulls.iter().map(|points| Some((Pose::IDENTITY, SharedShape::convex_hull(&vectors(points))?)));
            ColliderBuilder::compound(parts.collect::<Option<_>>().ok_or("Rapier refused a hull")?)
        }
        Shape3::Voxels { size, cells } => {
            ColliderBuilder::voxels(Vector::splat(*size), &cells.iter().map(|&cell| cell.into()).collect::<Vec<_>>())
        }
        Shape3::Mesh { vertices, triangles } => {
            ColliderBuilder::trimesh_with_flags(vectors(vertices), triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES)?
        }
    };
    Ok(builder
        .translation(collider.offset.into())
        .density(collider.density)
        .friction(collider.friction)
        .collision_groups(if collider.collides { InteractionGroups::all() } else { InteractionGroups::none() }))
}

fn pin(joint: &PinJoint) -> GenericJointBuilder {
    let [anchor1, anchor2] = joint.anchors.map(Vector::from);
    let socket = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES).contacts_enabled(false);
    let Some(articulation) = joint.articulation else { return socket.local_anchor1(anchor1).local_anchor2(anchor2) };

    // A blueprint's axis is z, and Rapier's is x.
    let x_to_z = Rotation::from_rotation_y(-FRAC_PI_2);
    let [rotation1, rotation2] = articulation.rotations.map(|rotation| Rotation::from_array(rotation) * x_to_z);
    let builder = match articulation.cone {
        // Rapier ignores motors on coupled axes, so its sockets have friction only in their twist.
        Some(cone) => {
            socket.coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z).limits(JointAxis::AngY, [0.0, cone])
        }
        None => socket.locked_axes(JointAxesMask::LOCKED_REVOLUTE_AXES),
    };
    builder
        .local_frame1(Pose::from_parts(anchor1, rotation1))
        .local_frame2(Pose::from_parts(anchor2, rotation2))
        .limits(JointAxis::AngX, articulation.limits)
        .motor_velocity(JointAxis::AngX, 0.0, FRICTION_DAMPING)
        .motor_max_force(JointAxis::AngX, articulation.friction)
}
