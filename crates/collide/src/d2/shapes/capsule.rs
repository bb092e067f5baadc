//! Capsules.

use std::f32::consts::PI;

use tumult_core::Result;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{D2, Figure};

use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::ray::RayInterval;
use crate::shape::scale::{capsule_profile, is_uniform};
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D2;

    /// A capsule along Y, in world units. `height` is between the centres of its caps.
    #[doc(alias = "capsule_y")]
    fn capsule(height: f32, radius: f32) {
        let top = vec2(0.0, 0.5 * input::size("height", height)?);
        Ok(Capsule { ends: [-top, top], radius: input::size("radius", radius)? })
    }
}

/// All points within `radius` of a segment along Y.
#[derive(Clone, Debug)]
pub struct Capsule {
    ends: [Vec2; 2],
    radius: f32,
}

impl ShapeData<D2> for Capsule {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Capsule { height: 2.0 * self.ends[1].y, radius: self.radius }
    }

    /// A rectangle and two half discs. A half disc's centroid is c = 4r / 3π from its flat side, so by the parallel
    /// axis theorem its inertia about the capsule's centre is r² / 2 − c² + (h + c)² = r² / 2 + h² + 2hc for each unit
    /// of mass.
    fn properties(&self) -> ShapeProperties<D2> {
        let (half, radius) = (self.ends[1].y, self.radius);
        let (shaft, caps) = (4.0 * half * radius, PI * radius * radius);
        let cap_centroid = 4.0 * radius / (3.0 * PI);
        let inertia = shaft * (half * half + radius * radius) / 3.0
            + caps * (0.5 * radius * radius + half * half + 2.0 * half * cap_centroid);
        ShapeProperties::centered(shaft + caps, inertia / (shaft + caps), radius)
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D2> {
        Piece::Convex(Piece2::new(&self.ends, &[Vec2::X, Vec2::NEG_X], self.radius))
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (extent(&self.ends, point), self.radius)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        let (height, size) = (2.0 * self.ends[1].y, scale.abs());
        match is_uniform(size.x, size.y) {
            true => Shape::<D2>::capsule(height * size.y, self.radius * size.x).into_data(),
            false => stretched_capsule(height, self.radius, size).into_data(),
        }
    }

    #[inline]
    fn ray_interval(&self, _: PieceIndex, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        RayInterval::of_capsule(self.ends[1].y, self.radius, origin, direction)
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Capsule { height: 2.0 * self.ends[1].y, radius: self.radius }
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.radius
    }
}

/// A convex hull that is close to a capsule which is scaled unevenly by `size`.
pub(super) fn stretched_capsule(height: f32, radius: f32, size: Vec2) -> Shape<D2> {
    Shape::<D2>::convex_hull(capsule_profile(height, radius, 8).flat_map(|point| [point * size, -point * size]))
}
