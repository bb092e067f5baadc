//! Spheres.

use std::f32::consts::PI;

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, D3, Figure, Inertia, Pose3, Sym3};

use super::convex_hull::hull_of_revolution;
use crate::d3::piece::Piece3;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::scale::{capsule_profile, is_uniform};
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, input};

constructors! {
    D3;

    /// A sphere of `radius`, in world units.
    #[doc(alias = "ball", alias = "SphereShape")]
    fn sphere(radius: f32) {
        Ok(Sphere(input::size("radius", radius)?))
    }
}

/// A sphere of this radius.
#[derive(Clone, Debug)]
pub struct Sphere(pub(crate) f32);

impl ShapeData<D3> for Sphere {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Ball { radius: self.0 }
    }

    /// The mean of x² is r² / 5, and the inertia for each unit of mass is the mean of x² + y².
    fn properties(&self) -> ShapeProperties<D3> {
        let r = self.0;
        ShapeProperties::centered(4.0 / 3.0 * PI * r * r * r, Sym3::uniform(0.4 * r * r), r)
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::Ball(self.0))
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (point.length(), self.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let size = scale.abs();
        match is_uniform(size.x, size.z) && is_uniform(size.x, size.y) {
            true => Shape::sphere(self.0 * size.x).into_data(),
            false => hull_of_revolution(capsule_profile(0.0, self.0, 5), size),
        }
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        Aabb3::new(pose.position() - self.0, pose.position() + self.0)
    }

    fn projected_area(&self, _: Vec3) -> f32 {
        PI * self.0 * self.0
    }

    fn figure(&self) -> Figure<D3> {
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
