//! Capsules.

use std::f32::consts::PI;

use tumult_core::Result;
use tumult_math::glam::{Vec3, vec3};
use tumult_math::{Aabb3, D3, Figure, Pose3, Sym3};

use super::convex_hull::hull_of_revolution;
use crate::d3::piece::Piece3;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::scale::{capsule_profile, is_uniform};
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, input};
use crate::sweep::Sweep;

constructors! {
    D3;

    /// A capsule along Y, in world units. `height` is between the centres of its caps.
    #[doc(alias = "capsule_y", alias = "CapsuleShape")]
    fn capsule(height: f32, radius: f32) {
        Ok(Capsule { half: 0.5 * input::size("height", height)?, radius: input::size("radius", radius)? })
    }
}

/// All points within `radius` of a segment along Y.
#[derive(Clone, Debug)]
pub struct Capsule {
    /// Half the height.
    half: f32,
    radius: f32,
}

impl ShapeData<D3> for Capsule {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Capsule { height: 2.0 * self.half, radius: self.radius }
    }

    /// A cylinder and two hemispheres, whose volumes are πr² times `shaft` and `caps`. A hemisphere's centroid is
    /// c = 3r / 8 from its flat side, so by the parallel axis theorem its inertia across the capsule's centre is
    /// 2r² / 5 − c² + (h + c)² = 2r² / 5 + h·(h + 3r / 4) for each unit of mass.
    fn properties(&self) -> ShapeProperties<D3> {
        let Self { half, radius: r } = *self;
        let (shaft, caps) = (2.0 * half, 4.0 / 3.0 * r);
        let across = shaft * (r * r / 4.0 + half * half / 3.0) + caps * (0.4 * r * r + half * (half + 0.75 * r));
        let along = (0.5 * shaft + 0.4 * caps) * r * r;
        let unit_inertia = Sym3::from_diagonal(vec3(across, along, across)) * (shaft + caps).recip();
        ShapeProperties::centered(PI * r * r * (shaft + caps), unit_inertia, r)
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::Capsule { half: self.half, radius: self.radius })
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        ((point.abs() + Vec3::Y * self.half).length(), self.radius)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let (height, size) = (2.0 * self.half, scale.abs());
        match is_uniform(size.x, size.z) && is_uniform(size.x, size.y) {
            true => Shape::<D3>::capsule(height * size.y, self.radius * size.x).into_data(),
            false => hull_of_revolution(capsule_profile(height, self.radius, 5), size),
        }
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        let extents = pose.transform_vector(Vec3::Y * self.half).abs() + self.radius;
        Aabb3::new(pose.position() - extents, pose.position() + extents)
    }

    fn projected_area(&self, direction: Vec3) -> f32 {
        self.radius * (PI * self.radius + 4.0 * self.half * direction.with_y(0.0).length())
    }

    fn figure(&self) -> Figure<D3> {
        Figure::Capsule { height: 2.0 * self.half, radius: self.radius }
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn without_axial_spin(&self, sweep: Sweep<D3>) -> Sweep<D3> {
        sweep.without_spin_about_y(self.radius)
    }
}
