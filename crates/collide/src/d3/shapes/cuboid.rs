//! Boxes.

use tumult_core::Result;
use tumult_math::glam::{Mat3, Vec3, vec3};
use tumult_math::{Aabb3, D3, Figure, Inertia, Pose3, Sym3};

use crate::d3::piece::Piece3;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, input};

constructors! {
    D3;

    /// A box of these full sizes along X, Y and Z, in world units, centred on its origin.
    #[doc(alias = "box", alias = "BoxShape")]
    fn cuboid(width: f32, height: f32, depth: f32) {
        let (width, height) = (input::size("width", width)?, input::size("height", height)?);
        Ok(Cuboid(vec3(width, height, input::size("depth", depth)?) * 0.5))
    }
}

/// A box of this half size.
#[derive(Clone, Debug)]
pub struct Cuboid(pub(crate) Vec3);

impl ShapeData<D3> for Cuboid {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Cuboid { size: self.0 * 2.0 }
    }

    /// The mean of x² over ±h is h² / 3, so the inertia is a third of that of a point mass at a corner.
    fn properties(&self) -> ShapeProperties<D3> {
        let unit_inertia = Sym3::from_diagonal(Sym3::of_point(self.0).diagonal / 3.0);
        ShapeProperties::centered(8.0 * self.0.element_product(), unit_inertia, self.0.min_element())
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::Cuboid(self.0))
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        ((point.abs() + self.0).length(), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let size = self.0 * 2.0 * scale.abs();
        Shape::cuboid(size.x, size.y, size.z).into_data()
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        let extents = Mat3::from_quat(pose.rotation()).abs() * self.0;
        Aabb3::new(pose.position() - extents, pose.position() + extents)
    }

    fn figure(&self) -> Figure<D3> {
        Figure::Cuboid(self.0 * 2.0)
    }
}
