//! Convex hulls as shapes. `d3/hull.rs` builds them.

use std::f32::consts::TAU;
use std::sync::Arc;

use tumult_core::{ArrayMapExt, Result};
use tumult_math::glam::{Mat3, Vec2, Vec3, Vec4, vec3};
use tumult_math::{Aabb3, D3, Figure, Pose3};

use crate::d3::hull::Hull;
use crate::d3::piece::Piece3;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D3;

    /// The smallest convex solid that holds `points`. It must have some volume, and at most 4,096 corners.
    #[doc(alias = "ConvexHullShape", alias = "convex_mesh")]
    fn convex_hull(points: impl IntoIterator<Item = Vec3>) {
        Ok(Arc::new(Hull::new(&input::points("hull point", points)?)?))
    }
}

impl ShapeData<D3> for Arc<Hull> {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::ConvexHull(&self.source)
    }

    fn properties(&self) -> ShapeProperties<D3> {
        self.properties
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::Hull(self))
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (extent(&self.vertices, point), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        Shape::<D3>::convex_hull(self.source.iter().map(|&point| point * scale)).into_data()
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        let (axes, mut low, mut high) =
            (Mat3::from_quat(pose.rotation()).transpose(), [Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]);
        for quad in &self.quads {
            for axis in 0..3 {
                let along = quad.along(axes.col(axis));
                (low[axis], high[axis]) = (low[axis].min(along), high[axis].max(along));
            }
        }
        let (min, max) = (Vec3::from(low.each(Vec4::min_element)), Vec3::from(high.each(Vec4::max_element)));
        Aabb3::new(min + pose.position(), max + pose.position())
    }

    fn figure(&self) -> Figure<D3> {
        self.to_figure()
    }

    #[inline]
    fn prefetch(&self) {
        tumult_core::prefetch(&**self);
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

/// The hull of a profile of radii and heights, revolved about Y and then scaled by `size`.
pub(super) fn hull_of_revolution(profile: impl IntoIterator<Item = Vec2>, size: Vec3) -> Result<DataOf<D3>> {
    const SIDES: u8 = 24;
    let profile: Vec<Vec2> = profile.into_iter().collect();
    let spokes = (0..SIDES).map(|side| Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES)));
    let meridian = |spoke: Vec2| profile.iter().map(move |at| vec3(at.x * spoke.x, at.y, at.x * spoke.y) * size);
    Shape::<D3>::convex_hull(spokes.flat_map(meridian)).into_data()
}
