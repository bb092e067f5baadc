//! A topology as cells: its tetrahedra, or else its triangles.

use std::collections::BTreeSet;

use tumult_math::glam::{Mat3, Vec3};

use crate::topology::{Topology, TopologyKind, edges, sorted};

impl Topology {
    pub(crate) fn cell_count(&self) -> usize {
        if self.tetrahedra.is_empty() { self.triangles.len() } else { self.tetrahedra.len() }
    }

    pub(crate) fn corners_of_a_cell(&self) -> usize {
        if self.tetrahedra.is_empty() { 3 } else { 4 }
    }

    /// Its corners' weld roots. A triangle repeats its last.
    pub(crate) fn cell(&self, cell: usize) -> [u32; 4] {
        self.tetrahedra.get(cell).copied().unwrap_or_else(|| {
            let [a, b, c] = self.face(self.triangles[cell]);
            [a, b, c, c]
        })
    }

    pub(crate) fn cell_center(&self, cell: usize, at: impl Fn(u32) -> Vec3) -> Vec3 {
        let corners = &self.cell(cell)[..self.corners_of_a_cell()];
        corners.iter().map(|&corner| at(corner)).sum::<Vec3>() / corners.len() as f32
    }

    /// The edges from the first corner of a solid's cell, as columns. In the plane the third is Z.
    pub(crate) fn cell_edges(&self, cell: usize, at: impl Fn(u32) -> Vec3) -> Mat3 {
        let [a, b, c, d] = self.cell(cell).map(at);
        Mat3::from_cols(b - a, c - a, if self.tetrahedra.is_empty() { Vec3::Z } else { d - a })
    }

    /// Those at which it has no stress.
    pub(crate) fn relaxed_edges(&self, cell: usize) -> Mat3 {
        let first = self.cell_edges(cell, |particle| self.rest[particle as usize]);
        self.set.cells.get(&(cell as u32)).map_or(first, |&plastic| plastic * first)
    }

    /// Its area or volume at rest.
    pub(crate) fn cell_size(&self, cell: usize) -> f32 {
        let edges = self.cell_edges(cell, |particle| self.rest[particle as usize]);
        edges.determinant() / if self.tetrahedra.is_empty() { 2.0 } else { 6.0 }
    }

    pub(crate) fn corners_of(&self, cells: &[usize]) -> BTreeSet<u32> {
        cells.iter().flat_map(|&cell| self.cell(cell)).collect()
    }

    /// The cells about each particle, without the triangles that welding collapsed.
    pub(crate) fn fans(&self) -> Vec<Vec<usize>> {
        let mut fans = vec![Vec::new(); self.len()];
        for cell in 0..self.cell_count() {
            let corners @ [a, b, c, _] = self.cell(cell);
            if a != b && b != c && c != a {
                corners[..self.corners_of_a_cell()].iter().for_each(|&corner| fans[corner as usize].push(cell));
            }
        }
        fans
    }

    /// The indices of the links that are in no cell, and so are rope.
    pub(crate) fn loose_links(&self) -> impl Iterator<Item = usize> {
        let is_solid = self.kind == TopologyKind::Solid;
        let in_cells = if is_solid { Vec::new() } else { edges(&self.faces()) };
        (0..self.stretch.len())
            .filter(move |&link| !is_solid && in_cells.binary_search(&sorted(self.stretch[link])).is_err())
    }

    /// Each particle's unit normal to its triangles, or zero.
    pub(crate) fn normals(&self, at: impl Fn(u32) -> Vec3) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.len()];
        for face in self.faces() {
            let [a, b, c] = face.map(&at);
            face.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        self.weld_roots.iter().map(|&root| sums[root as usize].normalize_or_zero()).collect()
    }

    /// The same in the plane, to its ropes or its outline.
    pub(crate) fn outline_normals(&self, at: impl Fn(u32) -> Vec3) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.len()];
        for &[a, b] in if self.triangles.is_empty() { &self.stretch } else { &self.outline } {
            [a, b].iter().for_each(|&end| sums[end as usize] += (at(b) - at(a)).cross(Vec3::Z));
        }
        sums.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}
