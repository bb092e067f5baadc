//! Solids of triangles or tetrahedra.

use std::collections::BTreeMap;

use tumult_core::Result;
use tumult_math::check;
use tumult_math::glam::{UVec3, Vec3, uvec3};

use super::{check_indices, link_length};
use crate::geometry::{area, faces_of, volume};
use crate::topology::{MAX_PARTICLES, Topology, TopologyKind, edges, sides, sorted};

/// A solid with no links yet, and its cells, each turned to have a positive size.
fn with_masses<const N: usize>(
    vertices: Vec<Vec3>,
    mut cells: Vec<[u32; N]>,
    size: fn([Vec3; N]) -> f32,
) -> Result<(Topology, Vec<[u32; N]>)> {
    check_indices("cell corner", &cells, vertices.len())?;
    check::within("cell count", cells.len(), 1..=8 * MAX_PARTICLES)?;
    let mut solid = Topology::of_particles(TopologyKind::Solid, vertices)?;
    let mut sizes = vec![0.0; solid.len()];
    for (index, cell) in cells.iter_mut().enumerate() {
        let corners = solid.at_rest(*cell);
        let (size, longest) = (size(corners), corners.iter().fold(0.0, |far, at| at.distance(corners[0]).max(far)));
        if size.abs() <= 1e-6 * longest.powi(N as i32 - 1) {
            return Err(check::invalid("soft solid", format_args!("cell {index} is flat")));
        }
        if size < 0.0 {
            cell.swap(0, 1);
        }
        cell.iter().for_each(|&corner| sizes[corner as usize] += size.abs());
    }
    solid.distribute_mass(&sizes);
    Ok((solid, cells))
}

/// The sides that belong to one cell only.
fn boundary<const N: usize>(sides: impl Iterator<Item = [u32; N]>) -> Vec<[u32; N]> {
    let mut lone = BTreeMap::new();
    for side in sides {
        if lone.remove(&sorted(side)).is_none() {
            lone.insert(sorted(side), side);
        }
    }
    lone.into_values().collect()
}

impl Topology {
    /// Finds a solid's surface or outline from its cells.
    pub(crate) fn find_surface(&mut self) {
        if self.tetrahedra.is_empty() {
            self.outline = boundary(self.triangles.iter().flat_map(|&cell| sides(cell)).map(|(edge, _)| edge));
        } else {
            self.triangles = boundary(self.tetrahedra.iter().flat_map(|&cell| faces_of(cell)));
        }
    }
}

pub(crate) fn of_triangles(vertices: Vec<Vec3>, cells: Vec<[u32; 3]>) -> Result<Topology> {
    let (solid, triangles) = with_masses(vertices, cells, area)?;
    let mut solid = Topology { stretch: edges(&triangles), triangles, ..solid };
    solid.find_surface();
    Ok(solid)
}

pub(crate) fn of_tetrahedra(vertices: Vec<Vec3>, cells: Vec<[u32; 4]>) -> Result<Topology> {
    let (solid, tetrahedra) = with_masses(vertices, cells, volume)?;
    let faces: Vec<_> = tetrahedra.iter().flat_map(|&cell| faces_of(cell)).collect();
    let mut solid = Topology { stretch: edges(&faces), tetrahedra, ..solid };
    solid.find_surface();
    Ok(solid)
}

/// A rectangle, if `size` has no depth, or a box, about the origin.
pub(crate) fn block(size: Vec3, spacing: f32) -> Result<Topology> {
    let cells = (size / link_length("spacing", spacing)?).round().max(size.cmpgt(Vec3::ZERO).into());
    check::within("particle count", (cells + 1.0).element_product(), 4.0..=MAX_PARTICLES as f32)?;
    let (counts, step) = (cells.as_uvec3() + 1, size / cells.max(Vec3::ONE));
    let places = |counts: UVec3| {
        (0..counts.element_product())
            .map(move |n| uvec3(n % counts.x, n / counts.x % counts.y, n / counts.x / counts.y))
    };
    let vertices = places(counts).map(|place| place.as_vec3() * step - size * 0.5).collect();
    // Every other cell is mirrored along X, so that the diagonals of neighbours meet.
    let corner = |cell: UVec3, bits: u32| {
        let bits = bits ^ (cell.element_sum() & 1);
        let place = cell + (uvec3(bits, bits >> 1, bits >> 2) & 1);
        place.x + counts.x * (place.y + counts.y * place.z)
    };
    let cells = places((counts - 1).max(UVec3::ONE));
    if counts.z == 1 {
        let halves = |cell| [[0, 1, 3], [0, 3, 2]].map(|half| half.map(|bits| corner(cell, bits)));
        of_triangles(vertices, cells.flat_map(halves).collect())
    } else {
        let fifths = [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];
        let split = |cell| fifths.map(|fifth| fifth.map(|bits| corner(cell, bits)));
        of_tetrahedra(vertices, cells.flat_map(split).collect())
    }
}
