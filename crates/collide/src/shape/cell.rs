//! The kinds of cell in a palette of voxels or tiles.

use std::sync::Arc;

use tumult_math::glam::IVec3;
use tumult_math::{Space, Vector};

use crate::material::Material;

/// One entry in the palette of a voxel grid or a tile map: what a cell of that kind fills, and what it is made of.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias = "Tile", alias = "VoxelType")]
pub struct CellKind<S: Space> {
    corners: Option<Arc<[S::Vector]>>,
    material: Option<Material>,
    one_way: Option<S::Vector>,
    user_data: u64,
}

impl<S: Space> CellKind<S> {
    /// A full cell, of its collider's material.
    pub fn full() -> Self {
        Self { corners: None, material: None, one_way: None, user_data: 0 }
    }

    /// The half of a cell that lies behind a plane through its centre. The plane's `normal` is as if cells were cubes.
    ///
    /// `Vec2::Y` leaves the lower half, and `vec2(-1.0, 1.0)` a slope that rises toward +X.
    #[doc(alias = "slope", alias = "ramp", alias = "slab")]
    pub fn half(normal: S::Vector) -> Self {
        let corner = |bits: usize| {
            let mut corner = S::Vector::ZERO;
            corner.components_mut().iter_mut().enumerate().for_each(|(axis, at)| *at = (bits >> axis & 1) as f32);
            corner
        };
        let height = |bits: usize| normal.dot(corner(bits) - S::Vector::splat(0.5));
        let mut corners = Vec::new();
        for bits in (0..1 << S::DIMENSIONS).filter(|&bits| height(bits) <= 0.0 && normal != S::Vector::ZERO) {
            corners.push(corner(bits));
            for other in (0..S::DIMENSIONS).map(|axis| bits ^ 1 << axis).filter(|&other| height(other) > 0.0) {
                let fraction = height(bits) / (height(bits) - height(other));
                corners.push(corner(bits) + (corner(other) - corner(bits)) * fraction);
            }
        }
        Self::convex_hull(corners)
    }

    /// The convex hull of `points`, whose coordinates run from 0 to 1 across the cell.
    pub fn convex_hull(points: impl IntoIterator<Item = S::Vector>) -> Self {
        Self { corners: Some(points.into_iter().collect()), ..Self::full() }
    }

    /// Gives it a material of its own, density included.
    pub fn material(self, material: Material) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Makes it solid only to things that arrive on the side to which `side` points, in its collider's axes.
    pub fn one_way(self, side: S::Vector) -> Self {
        Self { one_way: Some(side), ..self }
    }

    /// Attaches a number of your own, which contacts and hits report.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The points that it is the hull of, unless it is full.
    pub fn get_points(&self) -> Option<&[S::Vector]> {
        self.corners.as_deref()
    }

    /// Its own material, if it has one.
    pub fn get_material(&self) -> Option<Material> {
        self.material
    }

    /// The side from which it is solid, if it is one-way.
    pub fn get_one_way(&self) -> Option<S::Vector> {
        self.one_way
    }

    /// Your number.
    pub fn get_user_data(&self) -> u64 {
        self.user_data
    }

    /// The same kind in a grid that is mirrored along each axis whose sign is −1.
    pub(crate) fn mirrored(&self, signs: S::Vector) -> Self {
        let middle = S::Vector::splat(0.5);
        let corners = self.get_points().map(|points| points.iter().map(|&at| middle + (at - middle) * signs).collect());
        Self { corners, one_way: self.one_way.map(|side| side * signs), ..self.clone() }
    }
}

/// Cells of one kind in a row along +X.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRun<S: Space> {
    /// The first of them.
    pub first: S::Cell,
    /// How many there are.
    pub length: u32,
    /// Their kind, from 1.
    pub kind: u8,
}

impl<S: Space> CellRun<S> {
    /// The runs of some cells, in their order.
    pub fn joined(cells: impl IntoIterator<Item = (S::Cell, u8)>) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for (cell, kind) in cells {
            let end = |run: &Self| S::lift_cell(run.first).wrapping_add(IVec3::X * run.length as i32);
            match runs.last_mut() {
                Some(run) if run.kind == kind && end(run) == S::lift_cell(cell) => run.length += 1,
                _ => runs.push(Self { first: cell, length: 1, kind }),
            }
        }
        runs
    }
}
