//! Cylinders.

use std::f32::consts::PI;

use tumult_core::Result;
use tumult_math::glam::{Vec3, vec2, vec3};
use tumult_math::{D3, Figure, Sym3};

use super::convex_hull::hull_of_revolution;
use crate::d3::piece::Piece3;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::scale::is_uniform;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, input};
use crate::sweep::Sweep;

constructors! {
    D3;

    /// A cylinder along Y of full `height`, in world units, centred on its origin.
    #[doc(alias = "CylinderShape")]
    fn cylinder(height: f32, radius: f32) {
        Ok(Cylinder { half: 0.5 * input::size("height", height)?, radius: input::size("radius", radius)? })
    }
}

/// A cylinder along Y.
#[derive(Clone, Debug)]
pub struct Cylinder {
    /// Half the height.
    half: f32,
    radius: f32,
}

impl ShapeData<D3> for Cylinder {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Cylinder { height: 2.0 * self.half, radius: self.radius }
    }

    /// The means of x² and z² are r² / 4, and that of y² is h² / 3. The inertia about an axis is the sum of the other
    /// two.
    fn properties(&self) -> ShapeProperties<D3> {
        let Self { half, radius: r } = *self;
        let (across, along) = (r * r / 4.0 + half * half / 3.0, r * r / 2.0);
        ShapeProperties::centered(
            2.0 * PI * r * r * half,
            Sym3::from_diagonal(vec3(across, along, across)),
            r.min(half),
        )
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::Cylinder { half: self.half, radius: self.radius })
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (vec3(point.with_y(0.0).length() + self.radius, point.y.abs() + self.half, 0.0).length(), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let (Self { half, radius }, size) = (self.clone(), scale.abs());
        match is_uniform(size.x, size.z) {
            true => Shape::cylinder(2.0 * half * size.y, radius * size.x).into_data(),
            false => hull_of_revolution([vec2(radius, half), vec2(radius, -half)], size),
        }
    }

    fn projected_area(&self, direction: Vec3) -> f32 {
        let across = direction.with_y(0.0).length();
        self.radius * (PI * self.radius * direction.y.abs() + 4.0 * self.half * across)
    }

    fn figure(&self) -> Figure<D3> {
        Figure::Cylinder { height: 2.0 * self.half, radius: self.radius }
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn has_curved_core(&self) -> bool {
        true
    }

    #[inline]
    fn without_axial_spin(&self, sweep: Sweep<D3>) -> Sweep<D3> {
        sweep.without_spin_about_y(self.radius)
    }
}
