//! The kinds of 3D shape, one to a file. CONTRIBUTING.md says how to add one.

mod capsule;
mod cone;
mod convex_hull;
mod cuboid;
mod cylinder;
mod generic;
mod height_field;
mod mesh;
mod rounded;
mod sphere;
mod voxels;

use std::sync::Arc;

pub(super) use cuboid::Cuboid;
pub use generic::support_map_shape;
pub use height_field::HeightField;
pub(super) use rounded::rounded;
pub(super) use sphere::Sphere;
use tumult_math::D3;

use super::hull::Hull;
use super::support_map::SupportShape;
use crate::composite::HalfSpace;
use crate::composite::compound::Compound;
use crate::shape::{Grid, Shape, ShapeDesc, common_from_desc, shape_kinds};

shape_kinds! {
    ShapeData3, D3;
    convex {
        Sphere(sphere::Sphere),
        Cuboid(cuboid::Cuboid),
        Capsule(capsule::Capsule),
        Cylinder(cylinder::Cylinder),
        ConvexHull(Arc<Hull>),
        SupportMap(Arc<SupportShape>),
        HalfSpace(HalfSpace<D3>),
    }
    composite {
        Mesh(Arc<mesh::Mesh>),
        HeightField(Arc<HeightField>),
        Compound(Arc<Compound<D3>>),
        Voxels(Arc<Grid<D3>>),
    }
}

/// The shape that `desc` describes, if there is such a shape in 3D.
pub(super) fn from_desc(desc: ShapeDesc<'_, D3>) -> Option<Shape<D3>> {
    Some(match desc {
        ShapeDesc::Ball { radius } => Shape::sphere(radius),
        ShapeDesc::Cuboid { size } => Shape::cuboid(size.x, size.y, size.z),
        ShapeDesc::Capsule { height, radius } => Shape::<D3>::capsule(height, radius),
        ShapeDesc::Cylinder { height, radius } => Shape::cylinder(height, radius),
        ShapeDesc::ConvexHull(points) => Shape::<D3>::convex_hull(points.iter().copied()),
        ShapeDesc::Mesh { vertices, triangles } => Shape::mesh(vertices.iter().copied(), triangles.iter().copied()),
        ShapeDesc::HeightField { heights, columns, extent, holes } => {
            Shape::height_field(heights.iter().copied(), columns, extent.into()).with_holes(holes)
        }
        ShapeDesc::Cone { height, radius } => Shape::cone(height, radius),
        ShapeDesc::ConvexDecomposition(mesh) => {
            Shape::build(|| mesh::decomposition(Shape::from_desc(*mesh).into_data()?))
        }
        _ => return common_from_desc(desc),
    })
}
