//! What real levels are made of, through the public API and against theory.

mod breaking;
mod compounds;
mod grids;
mod hooks;
mod meshes;
mod queries;
mod solids;
mod terrain;
mod waves;

use tumult::collide::{CellKind, ShapeDesc};
use tumult::dynamics::QueryFilter;
use tumult::glam::{IVec3, ivec3};
use tumult::math::Ray;
use tumult_testkit::*;

/// A cell of either dimension. In 2D, Z is left out.
fn cell<D: Dim>(x: i32, y: i32, z: i32) -> D::Cell {
    D::flatten_cell(ivec3(x, y, z))
}

/// Voxels or tiles with no cells yet.
fn empty_grid<D: Dim>(size: f32, palette: &[CellKind<D>]) -> Shape<D> {
    Shape::from_desc(ShapeDesc::Grid { cell_size: D::Vector::splat(size), palette, runs: Vec::new() })
}

/// Adds a body of voxels or tiles, full of the first kind from one corner to another.
fn add_grid<D: Dim>(
    scene: &mut Scene<D>,
    def: BodyDef<D>,
    grid: impl Into<Collider<D>>,
    [from, to]: [IVec3; 2],
) -> BodyId {
    let body = scene.add(def.collider(grid));
    scene.edit_collider_of(body).fill_cells(D::flatten_cell(from), D::flatten_cell(to), 1).unwrap();
    body
}

fn ray_down<D: Dim>(scene: &Scene<D>, x: f32, y: f32) -> Option<tumult::dynamics::RayHit<D>> {
    let from = D::vector(vec3(x, y, 0.01));
    scene.cast_ray(Ray::segment(from, from - D::xy(0.0, 100.0)), QueryFilter::default()).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: tumult::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}
