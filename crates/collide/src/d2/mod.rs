//! Shapes and manifolds in the plane.

mod chain;
mod concave;
mod constructors;
mod form;
mod manifold;
mod polygon;
mod span;

use tumult_math::glam::{Vec2, vec2};
use tumult_math::{D2, Pose2};

use crate::collision::{Collision, ContactPoint, Reach};
use crate::geometry::{Geometry, Recipe};
use crate::shape::Shape;

impl Geometry for D2 {
    type Form = form::Form2;
    type Part<'a> = form::Part2<'a>;
    type Tree = crate::tree::d2::ParryTree;
    type Points = [ContactPoint<D2>; 2];

    fn ball(radius: f32) -> form::Form2 {
        form::Form2::Circle(radius)
    }

    fn cuboid(Vec2 { x, y }: Vec2) -> form::Form2 {
        form::Form2::Rectangle([vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)])
    }

    fn capsule(height: f32, radius: f32) -> Shape<D2> {
        Shape::<D2>::capsule(height, radius)
    }

    fn cook(recipe: Recipe<'_, D2>) -> Option<Shape<D2>> {
        Some(match recipe {
            Recipe::Ball { radius } => Shape::circle(radius),
            Recipe::Cuboid { size } => Shape::rectangle(size.x, size.y),
            Recipe::Capsule { height, radius } => Self::capsule(height, radius),
            Recipe::ConvexHull(points) => Shape::<D2>::convex_hull(points.iter().copied()),
            Recipe::Polygon(outline) => Shape::polygon(outline.iter().copied()),
            Recipe::Chain(points) => Shape::chain(points.iter().copied()),
            Recipe::Cylinder { .. } | Recipe::Mesh { .. } | Recipe::HeightField { .. } => return None,
        })
    }

    fn facet_area(corners: &[Vec2]) -> Vec2 {
        (corners[0] - corners[1]).perp()
    }

    fn collide(a: &Self::Part<'_>, b: &Self::Part<'_>, pose: &Pose2, reach: &Reach<D2>) -> Collision<D2> {
        manifold::collide(a, b, pose, reach)
    }
}
