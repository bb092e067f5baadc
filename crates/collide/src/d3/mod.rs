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
mod part;
mod polytope;
mod rounded;
mod separating_axis;
mod triangle;

use tumult_math::{D3, Pose3};

use crate::collision::{Collision, ContactPoint, Reach};
use crate::geometry::Geometry;

impl Geometry for D3 {
    type Form = form::Form3;
    type Part<'a> = part::Part3<'a>;
    type Tree = crate::tree::d3::ParryTree;
    type Points = [ContactPoint<D3>; 4];

    fn collide(a: &Self::Part<'_>, b: &Self::Part<'_>, pose: &Pose3, reach: &Reach<D3>) -> Collision<D3> {
        manifold::collide(a, b, pose, reach)
    }
}
