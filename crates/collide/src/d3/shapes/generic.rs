//! Any [`SupportMap`] as a shape.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{D3, Figure};

use crate::d3::piece::Piece3;
use crate::d3::support_map::{SupportMap, SupportShape};
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, corner_extent};
use crate::sweep::Sweep;

/// The shape of `map`. It is an error if it has no volume.
pub fn support_map_shape(map: impl SupportMap) -> Shape<D3> {
    Shape::build(|| SupportShape::new(map).map(Arc::new))
}

impl ShapeData<D3> for Arc<SupportShape> {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        self.map.desc()
    }

    fn properties(&self) -> ShapeProperties<D3> {
        self.properties
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D3> {
        Piece::Convex(Piece3::SupportMap(self))
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (corner_extent(&self.core_bounds, point), self.radius)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        match self.map.scaled(scale) {
            Some(desc) => Shape::from_desc(desc).into_data(),
            None => Shape::<D3>::convex_hull(self.hull.vertices.iter().map(|&vertex| vertex * scale)).into_data(),
        }
    }

    fn figure(&self) -> Figure<D3> {
        self.hull.to_figure()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.map.rolling_radius()
    }

    #[inline]
    fn has_curved_core(&self) -> bool {
        true
    }

    #[inline]
    fn without_axial_spin(&self, sweep: Sweep<D3>) -> Sweep<D3> {
        if self.map.is_revolved() { sweep.without_spin_about_y(self.map.rolling_radius()) } else { sweep }
    }
}
