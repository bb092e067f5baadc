//! Shapes and the narrow phase in 3D.

mod decomposition;
mod hull;
mod mesh_data;
mod narrow_phase;
mod piece;
mod polytope;
mod quickhull;
mod shapes;
mod support_map;
mod triangle;
mod triangle_edges;
mod volume;
mod winding;

use std::any::Any;
use std::sync::Arc;

pub use shapes::{HeightField, support_map_shape};
pub use support_map::SupportMap;
use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3, SimdLevel};

use crate::composite::HalfSpace;
use crate::composite::grid::Grid;
use crate::geometry::Geometry;
use crate::geometry::ShapeData as _;
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::shape::{PieceIndex, Shape, ShapeDesc};
use crate::sweep::RelativeSweep;

impl Geometry for D3 {
    type ShapeData = shapes::ShapeData3;
    type Convex<'a> = piece::Piece3<'a>;

    fn ball_data(radius: f32) -> Self::ShapeData {
        shapes::Sphere(radius).into()
    }

    fn cuboid_data(half: Vec3) -> Self::ShapeData {
        shapes::Cuboid(half).into()
    }

    fn rounded_data(core: Self::ShapeData, radius: f32) -> Result<Self::ShapeData> {
        shapes::rounded(core, radius)
    }

    fn data_from_any(kind: impl Any) -> Self::ShapeData {
        Self::ShapeData::from_any(&kind)
    }

    fn data_from_desc(desc: ShapeDesc<'_, D3>) -> Option<Result<Self::ShapeData>> {
        shapes::from_desc(desc).map(Shape::into_data)
    }

    fn facet_area(corners: &[Vec3]) -> Vec3 {
        (corners[1] - corners[0]).cross(corners[2] - corners[0]) * 0.5
    }

    fn collide_convex(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose3,
        settings: &CollideSettings<D3>,
    ) -> ContactManifold<D3> {
        narrow_phase::collide(a, b, pose, settings)
    }

    fn clip_to_face(
        a: &Self::Convex<'_>,
        b: &Self::Convex<'_>,
        pose: &Pose3,
        settings: &CollideSettings<D3>,
        manifold: &mut ContactManifold<D3>,
    ) {
        narrow_phase::clip_to_face(a, b, pose, settings, manifold);
    }

    fn witness(a: &Self::Convex<'_>, b: &Self::Convex<'_>, pose: &Pose3, settings: &CollideSettings<D3>) -> [Vec3; 3] {
        let narrow_phase::Witness { normal, on_a, on_b } = narrow_phase::witness(a, b, pose, settings);
        [normal, on_a, on_b]
    }

    fn cull_piece_pairs(
        shapes: [&Self::ShapeData; 2],
        sweep: RelativeSweep<D3>,
        level: SimdLevel,
        pairs: &mut Vec<[PieceIndex; 2]>,
    ) {
        match shapes[0].as_any().downcast_ref::<Arc<Grid<D3>>>() {
            Some(grid) if shapes[1].class().is_convex() && !shapes[1].as_any().is::<HalfSpace<D3>>() => {
                narrow_phase::cull_cells(grid, shapes[1], sweep, pairs)
            }
            _ => narrow_phase::cull_triangles(shapes, sweep, level, pairs),
        }
    }
}
