//! Shapes and the narrow phase in 2D.

mod piece;
mod sat;
mod shapes;

use tumult_core::Result;
use tumult_math::glam::Vec2;
use tumult_math::{D2, Pose2};

use crate::geometry::Geometry;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::shape::{Shape, ShapeDesc};

impl Geometry for D2 {
    type ShapeData = shapes::ShapeData2;
    type Piece<'a> = piece::Piece2<'a>;

    fn ball_data(radius: f32) -> Self::ShapeData {
        shapes::Circle(radius).into()
    }

    fn cuboid_data(half: Vec2) -> Self::ShapeData {
        shapes::Rectangle::new(half).into()
    }

    fn data_from_desc(desc: ShapeDesc<'_, D2>) -> Option<Result<Self::ShapeData>> {
        shapes::from_desc(desc).map(Shape::into_data)
    }

    fn facet_area(corners: &[Vec2]) -> Vec2 {
        (corners[0] - corners[1]).perp()
    }

    fn collide(
        a: &Self::Piece<'_>,
        b: &Self::Piece<'_>,
        pose: &Pose2,
        settings: &CollideSettings<D2>,
    ) -> ContactManifold<D2> {
        sat::collide(a, b, pose, settings)
    }
}
