//! 3D shapes in parry.

use parry3d::bounding_volume::BoundingVolume;
use parry3d::math::{Pose as Isometry, Rotation, Vector};
use parry3d::query::{self, Ray, sat};
use parry3d::shape::{Cuboid, SharedShape};
use tumult_scenes::blueprint::{Bounds, Pose, RayCastInput, Shape3};
use tumult_timing::{BoxError, Hit};

use super::overlap::{CROP_MARGIN, Geometry};

type Posed = (Isometry, SharedShape);

impl Geometry for Shape3 {
    type Posed = Posed;

    fn place(&self, pose: Pose) -> Result<Posed, BoxError> {
        let vectors = |points: &[[f32; 3]]| points.iter().copied().map(Vector::from).collect::<Vec<_>>();
        let shape = match self {
            Self::Sphere { radius } => SharedShape::ball(*radius),
            Self::Box { size } => SharedShape::cuboid(size[0] / 2.0, size[1] / 2.0, size[2] / 2.0),
            Self::Capsule { height, radius } => SharedShape::capsule_y(height / 2.0, *radius),
            Self::Hull { points } => SharedShape::convex_hull(&vectors(points)).ok_or("a hull has no volume")?,
            Self::Compound { hulls } => {
                let parts =
                    hulls.iter().map(|points| Some((Isometry::IDENTITY, SharedShape::convex_hull(&vectors(points))?)));
                SharedShape::compound(parts.collect::<Option<_>>().ok_or("a hull has no volume")?)
            }
            Self::Voxels { size, cells } => {
                let part = |[middle, [x, y, z]]: [[f32; 3]; 2]| {
                    (Isometry::from_translation(middle.into()), SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0))
                };
                SharedShape::compound(Self::columns(*size, cells).map(part).collect())
            }
            Self::Mesh { vertices, triangles } => SharedShape::trimesh(vectors(vertices), triangles.clone())?,
        };
        Ok((Isometry::from_parts(pose.position.into(), Rotation::from_array(pose.rotation).normalize()), shape))
    }

    fn bounds((pose, shape): &Posed) -> Bounds {
        let aabb = shape.compute_aabb(pose);
        Bounds { min: aabb.mins.into(), max: aabb.maxs.into() }
    }

    fn depth(first: &Posed, second: &Posed) -> Result<f32, BoxError> {
        if let (Some(box1), Some(box2)) = (first.1.as_cuboid(), second.1.as_cuboid()) {
            return Ok(depth_of_boxes(box1, box2, &first.0.inv_mul(&second.0)));
        }
        let ((pose1, shape1), (pose2, shape2)) = (cropped(first, second), cropped(second, first));
        let contact = query::contact(&pose1, &*shape1, &pose2, &*shape2, 0.0)?;
        Ok(contact.map_or(0.0, |contact| -contact.dist))
    }

    fn cast((pose, shape): &Posed, input: &RayCastInput) -> Option<Hit> {
        let ray = Ray::new(input.origin.into(), input.direction.into());
        let hit = shape.cast_ray_and_get_normal(pose, &ray, input.length, true)?;
        Some(Hit { distance: hit.time_of_impact, normal: hit.normal.into() })
    }
}

/// Exact, where `query::contact` can stop millimetres short on faces that are nearly parallel.
fn depth_of_boxes(first: &Cuboid, second: &Cuboid, relative: &Isometry) -> f32 {
    let faces1 = sat::cuboid_cuboid_find_local_separating_normal_oneway(first, second, relative).0;
    let faces2 = sat::cuboid_cuboid_find_local_separating_normal_oneway(second, first, &relative.inverse()).0;
    let edges = sat::cuboid_cuboid_find_local_separating_edge_twoway(first, second, relative).0;
    -faces1.max(faces2).max(edges)
}

/// Cuts a box down to the part near `other`, and leaves any other shape whole.
fn cropped((pose, shape): &Posed, other: &Posed) -> Posed {
    let near = shape.as_cuboid().and_then(|cuboid| {
        cuboid.local_aabb().intersection(&other.1.compute_aabb(&pose.inv_mul(&other.0)).loosened(CROP_MARGIN))
    });
    match near {
        Some(part) => (pose.prepend_translation(part.center()), SharedShape::new(Cuboid::new(part.half_extents()))),
        None => (*pose, shape.clone()),
    }
}
