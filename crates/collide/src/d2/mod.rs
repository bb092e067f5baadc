//! Shapes and the narrow phase in 2D.

mod clipping;
mod piece;
mod sat;
pub(crate) mod sat_lanes;
mod shapes;

use std::any::Any;
use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::Vec2;
use tumult_math::{D2, Pose2};

use crate::geometry::Geometry;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::shape::{Shape, ShapeDesc};

impl Geometry for D2 {
    type ShapeData = shapes::ShapeData2;
    type Convex<'a> = piece::Piece2<'a>;

    fn ball_data(radius: f32) -> Self::ShapeData {
        shapes::Circle(radius).into()
    }

    fn cuboid_data(half: Vec2) -> Self::ShapeData {
        shapes::Rectangle::new(half).into()
    }

    fn rounded_data(core: Self::ShapeData, radius: f32) -> Result<Self::ShapeData> {
        Ok(Arc::new(shapes::Rounded::new(core, radius)).into())
    }

    fn data_from_any(kind: impl Any) -> Self::ShapeData {
        Self::ShapeData::from_any(&kind)
    }

    fn data_from_desc(desc: ShapeDesc<'_, D2>) -> Option<Result<Self::ShapeData>> {
        shapes::from_desc(desc).map(Shape::into_data)
    }

    fn facet_area(corners: &[Vec2]) -> Vec2 {
        (corners[0] - corners[1]).perp()
    }

    fn collide_convex(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose2,
        settings: &CollideSettings<D2>,
    ) -> ContactManifold<D2> {
        sat::collide(a, b, pose, settings)
    }

    fn clip_to_face(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose2,
        settings: &CollideSettings<D2>,
        manifold: &mut ContactManifold<D2>,
    ) {
        sat::clip_to_face(a, b, pose, settings, manifold);
    }

    fn witness(a: &Self::Convex<'_>, b: &Self::Convex<'_>, pose: &Pose2, settings: &CollideSettings<D2>) -> [Vec2; 3] {
        sat::witness(a, b, pose, settings)
    }
}
