//! Circles.

use std::f32::consts::PI;

use tumult_core::Result;
use tumult_math::glam::Vec2;
use tumult_math::{Aabb2, D2, Figure, Pose2};

use super::capsule::stretched_capsule;
use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::ray::RayInterval;
use crate::shape::scale::is_uniform;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D2;

    /// A circle of `radius`, in world units.
    #[doc(alias = "ball")]
    fn circle(radius: f32) {
        Ok(Circle(input::size("radius", radius)?))
    }
}

/// A circle of this radius.
#[derive(Clone, Debug)]
pub struct Circle(pub(crate) f32);

impl ShapeData<D2> for Circle {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Ball { radius: self.0 }
    }

    /// The inertia for each unit of mass is ∫ ρ²·2πρ dρ / πr² = r² / 2.
    fn properties(&self) -> ShapeProperties<D2> {
        let radius = self.0;
        ShapeProperties::centered(PI * radius * radius, 0.5 * radius * radius, radius)
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D2> {
        Piece::Convex(Piece2::new(&[Vec2::ZERO], &[], self.0))
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (extent(&[Vec2::ZERO], point), self.0)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        let size = scale.abs();
        if is_uniform(size.x, size.y) { Shape::circle(self.0 * size.x) } else { stretched_capsule(0.0, self.0, size) }
            .into_data()
    }

    #[inline]
    fn bounds(&self, pose: &Pose2) -> Aabb2 {
        Aabb2::new(pose.position() - self.0, pose.position() + self.0)
    }

    #[inline]
    fn ray_interval(&self, _: PieceIndex, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        RayInterval::of_ball(self.0, origin, direction)
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Ball(self.0)
    }

    #[inline]
    fn is_ball(&self) -> bool {
        true
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.0
    }
}
