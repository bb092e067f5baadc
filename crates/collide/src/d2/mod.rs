//! Shapes and manifolds in the plane.

mod chain;
mod concave;
mod constructors;
mod form;
mod manifold;
mod polygon;

use tumult_math::{D2, Pose2};

use crate::collision::{Collision, ContactPoint, Reach};
use crate::geometry::Geometry;

impl Geometry for D2 {
    type Form = form::Form2;
    type Part<'a> = form::Part2<'a>;
    type Tree = crate::tree::d2::ParryTree;
    type Points = [ContactPoint<D2>; 2];

    fn collide(a: &Self::Part<'_>, b: &Self::Part<'_>, pose: &Pose2, reach: &Reach<D2>) -> Collision<D2> {
        manifold::collide(a, b, pose, reach)
    }
}
