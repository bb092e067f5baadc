//! Converts a blueprint's plain data to the engine's types, in 2D and in 3D.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};
use tumult::collide::Shape;
use tumult::dynamics::{JointDef, JointKind};
use tumult::math::{BodyId, D2, D3, Pose};
use tumult::{d2, d3};

use crate::blueprint::{self, Articulation, Shape2, Shape3, xy};

/// How a blueprint's plain data reads in one dimension.
pub trait Dimension: tumult::Dimension {
    /// The blueprint's shapes.
    type BlueprintShape: PartialEq + Sync;

    /// A position or a velocity.
    fn vector(data: [f32; 3]) -> Self::Vector;
    /// An angular velocity.
    fn angular(data: [f32; 3]) -> Self::Angular;
    /// A pose.
    fn pose(data: &blueprint::Pose) -> Pose<Self>;
    /// A pose, as plain data.
    fn blueprint_pose(pose: Pose<Self>) -> blueprint::Pose;
    /// A shape.
    fn shape(shape: &Self::BlueprintShape) -> Shape<Self>;
    /// A joint that leaves rotation free.
    fn pin(a: BodyId, b: BodyId, anchor: Self::Vector) -> JointDef<Self>;
    /// The hinge or socket of an articulation between two [frames](blueprint::PinJoint::frames), with its cone.
    fn articulated(bodies: [BodyId; 2], frames: [blueprint::Pose; 2], articulation: &Articulation) -> JointDef<Self>;
}

impl Dimension for D2 {
    type BlueprintShape = Shape2;

    fn vector(data: [f32; 3]) -> Vec2 {
        xy(data).into()
    }

    fn angular(data: [f32; 3]) -> f32 {
        data[2]
    }

    fn pose(data: &blueprint::Pose) -> d2::Pose {
        Pose::new(Self::vector(data.position), data.angle().into())
    }

    fn blueprint_pose(pose: d2::Pose) -> blueprint::Pose {
        blueprint::Pose::planar(pose.position().into(), pose.rotation().angle())
    }

    fn shape(shape: &Shape2) -> d2::Shape {
        match shape {
            Shape2::Circle { radius } => d2::Shape::circle(*radius),
            Shape2::Rectangle { size: [width, height] } => d2::Shape::rectangle(*width, *height),
            Shape2::Capsule { height, radius } => d2::Shape::capsule(*height, *radius),
            Shape2::Polygon { points } => d2::Shape::convex_hull(points.iter().copied().map(Vec2::from)),
            Shape2::Chain { points } => d2::Shape::chain(points.iter().copied().map(Vec2::from)),
        }
    }

    fn pin(a: BodyId, b: BodyId, anchor: Vec2) -> d2::JointDef {
        d2::JointDef::revolute(a, b, anchor)
    }

    fn articulated([a, b]: [BodyId; 2], frames: [blueprint::Pose; 2], _: &Articulation) -> d2::JointDef {
        JointDef::from_frames(JointKind::Revolute, Some(a), b, frames.each_ref().map(Self::pose))
    }
}

impl Dimension for D3 {
    type BlueprintShape = Shape3;

    fn vector(data: [f32; 3]) -> Vec3 {
        data.into()
    }

    fn angular(data: [f32; 3]) -> Vec3 {
        data.into()
    }

    fn pose(data: &blueprint::Pose) -> d3::Pose {
        Pose::new(data.position.into(), Quat::from_array(data.rotation))
    }

    fn blueprint_pose(pose: d3::Pose) -> blueprint::Pose {
        blueprint::Pose { position: pose.position().into(), rotation: pose.rotation().into() }
    }

    fn shape(shape: &Shape3) -> d3::Shape {
        match shape {
            Shape3::Sphere { radius } => d3::Shape::sphere(*radius),
            Shape3::Box { size: [width, height, depth] } => d3::Shape::cuboid(*width, *height, *depth),
            Shape3::Capsule { height, radius } => d3::Shape::capsule(*height, *radius),
            Shape3::Hull { points } => d3::Shape::convex_hull(points.iter().copied().map(Vec3::from)),
            Shape3::Compound { hulls } => d3::Shape::compound(
                hulls
                    .iter()
                    .map(|points| (d3::Pose::IDENTITY, d3::Shape::convex_hull(points.iter().copied().map(Vec3::from)))),
            ),
            Shape3::Voxels { size, cells } => d3::Shape::voxels(
                Vec3::splat(*size),
                [d3::CellKind::full()],
                cells.iter().map(|&cell| (cell.into(), 1)),
            ),
            Shape3::Mesh { vertices, triangles } => {
                d3::Shape::mesh(vertices.iter().copied().map(Vec3::from), triangles.iter().copied())
            }
        }
    }

    fn pin(a: BodyId, b: BodyId, anchor: Vec3) -> d3::JointDef {
        d3::JointDef::spherical(a, b, anchor)
    }

    fn articulated([a, b]: [BodyId; 2], frames: [blueprint::Pose; 2], articulation: &Articulation) -> d3::JointDef {
        // A blueprint's axis is z, and the engine's is x.
        let x_to_z = Quat::from_rotation_y(-FRAC_PI_2);
        let frames = frames.map(|frame| Pose::new(frame.position.into(), Quat::from_array(frame.rotation) * x_to_z));
        match articulation.cone {
            Some(cone) => JointDef::from_frames(JointKind::Spherical, Some(a), b, frames).cone(cone),
            None => JointDef::from_frames(JointKind::Revolute, Some(a), b, frames),
        }
    }
}
