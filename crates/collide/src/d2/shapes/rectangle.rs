//! Rectangles.

use tumult_core::Result;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{Aabb2, D2, Figure, Pose2};

use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::ray::RayInterval;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D2;

    /// A rectangle of full `width` and `height`, in world units, centred on its origin.
    #[doc(alias = "box", alias = "cuboid", alias = "MakeBox")]
    fn rectangle(width: f32, height: f32) {
        Ok(Rectangle::new(vec2(input::size("width", width)?, input::size("height", height)?) * 0.5))
    }
}

/// A rectangle by its corners, anticlockwise from the lowest.
#[derive(Clone, Debug)]
pub struct Rectangle([Vec2; 4]);

impl Rectangle {
    /// The rectangle of this half size.
    pub(crate) fn new(Vec2 { x, y }: Vec2) -> Self {
        Self([vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)])
    }

    #[inline]
    fn half(&self) -> Vec2 {
        self.0[2]
    }
}

impl ShapeData<D2> for Rectangle {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Cuboid { size: self.half() * 2.0 }
    }

    /// The mean of x² over ±h is h² / 3, and the inertia for each unit of mass is the mean of x² + y².
    fn properties(&self) -> ShapeProperties<D2> {
        let half = self.half();
        ShapeProperties::centered(4.0 * half.x * half.y, half.length_squared() / 3.0, half.min_element())
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D2> {
        Piece::Convex(Piece2::new(&self.0, &[Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X], 0.0))
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (extent(&self.0, point), 0.0)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        let size = self.half() * 2.0 * scale.abs();
        Shape::rectangle(size.x, size.y).into_data()
    }

    #[inline]
    fn bounds(&self, pose: &Pose2) -> Aabb2 {
        let (half, axis) = (self.half(), pose.rotation().x_axis().abs());
        let extents = axis * half.x + Vec2::new(axis.y, axis.x) * half.y;
        Aabb2::new(pose.position() - extents, pose.position() + extents)
    }

    #[inline]
    fn ray_interval(&self, _: PieceIndex, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        RayInterval::of_box(self.half(), origin, direction)
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Cuboid(self.half() * 2.0)
    }
}
