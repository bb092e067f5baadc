//! The mid phase for voxels: culls the cells that stay clear of a shape.
//!
//! The shape is taken as a rounded box. Projecting a point onto that and onto the cell in turn leads toward their closest points, and the
//! gap along the axis between those is a lower bound on the distance.

use tumult_math::D3;
use tumult_math::glam::{Mat3A, Vec3A};

use super::triangle_cull::rounded_box;
use crate::composite::grid::Grid;
use crate::shape::{DataOf, PieceIndex};
use crate::sweep::RelativeSweep;

/// Keeps only the cells that `solid` may come within the sweep's margin of.
pub(crate) fn cull_cells(
    grid: &Grid<D3>,
    solid: &DataOf<D3>,
    sweep: RelativeSweep<D3>,
    pieces: &mut Vec<[PieceIndex; 2]>,
) {
    let (core, radius) = rounded_box(solid);
    let (center, half) = (sweep.start.transform_point(core.center()), Vec3A::from(0.5 * core.size()));
    let (axes, translation) = (Mat3A::from_quat(sweep.start.rotation()), Vec3A::from(sweep.translation));
    let (inverse, margin) = (axes.transpose(), sweep.margin + radius + 1e-6 * center.abs().max_element());
    pieces.retain(|&[cell, _]| {
        let cell = grid.bounds_of_piece(cell);
        let (low, high) = (Vec3A::from(cell.min() - center), Vec3A::from(cell.max() - center));
        let onto_cell = |point: Vec3A| point.max(low).min(high);
        let onto_core = |point: Vec3A| axes * (inverse * point).max(-half).min(half);
        let on_cell = onto_cell(onto_core(onto_cell(Vec3A::ZERO)));
        let axis = on_cell - onto_core(on_cell);
        let gap = (axis * low).min(axis * high).element_sum()
            - (inverse * axis).abs().dot(half)
            - axis.dot(translation).max(0.0);
        gap <= 0.0 || gap * gap <= margin * margin * axis.length_squared()
    });
}
