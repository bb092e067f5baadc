//! Shapes and manifolds in space.

mod ball;
mod clip;
mod constructors;
mod cuboids;
mod form;
mod height_field;
mod hull;
mod manifold;
mod mesh;
mod on_triangle;
mod part;
mod penetration;
mod polytope;
mod quickhull;
mod rounded;
mod separating_axis;
mod sieve;
mod triangle;

use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3};

use crate::collision::{Collision, ContactPoint, Reach};
use crate::geometry::{Geometry, Recipe};
use crate::shape::Shape;

impl Geometry for D3 {
    type Form = form::Form3;
    type Part<'a> = part::Part3<'a>;
    type Tree = crate::tree::d3::ParryTree;
    type Points = [ContactPoint<D3>; 4];

    fn ball(radius: f32) -> form::Form3 {
        form::Form3::Ball(radius)
    }

    fn cuboid(half: Vec3) -> form::Form3 {
        form::Form3::Cuboid(half)
    }

    fn capsule(height: f32, radius: f32) -> Shape<D3> {
        Shape::<D3>::capsule(height, radius)
    }

    fn cook(recipe: Recipe<'_, D3>) -> Option<Shape<D3>> {
        Some(match recipe {
            Recipe::Ball { radius } => Shape::sphere(radius),
            Recipe::Cuboid { size } => Shape::cuboid(size.x, size.y, size.z),
            Recipe::Capsule { height, radius } => Self::capsule(height, radius),
            Recipe::Cylinder { height, radius } => Shape::cylinder(height, radius),
            Recipe::ConvexHull(points) => Shape::<D3>::convex_hull(points.iter().copied()),
            Recipe::Mesh { vertices, triangles } => Shape::mesh(vertices.iter().copied(), triangles.iter().copied()),
            Recipe::HeightField { heights, columns, extent } => {
                Shape::height_field(heights.iter().copied(), columns, extent.into())
            }
            Recipe::Polygon(_) | Recipe::Chain(_) => return None,
        })
    }

    fn facet_area(corners: &[Vec3]) -> Vec3 {
        (corners[1] - corners[0]).cross(corners[2] - corners[0]) * 0.5
    }

    fn collide(a: &Self::Part<'_>, b: &Self::Part<'_>, pose: &Pose3, reach: &Reach<D3>) -> Collision<D3> {
        manifold::collide(a, b, pose, reach)
    }
}
