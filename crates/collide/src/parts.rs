//! The parts of a collider, which may each have a material and user data of their own.

use std::sync::Arc;

use tumult_core::{Key, Result};
use tumult_math::{Space, check};

use crate::composite::grid::Grid;
use crate::geometry::{Geometry, Piece, ShapeData};
use crate::mass::MassData;
use crate::material::Material;
use crate::shape::{CellKind, ConvexPiece, PieceIndex, ShapeClass};

/// The triangle, link, piece or cell of a collider that a contact or a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "SubShapeID", alias = "feature")]
pub struct Part<S: Space> {
    /// Which triangle of a mesh or a height field, link of a chain, or piece of a compound. For voxels and tiles, the cell's kind.
    pub index: u32,
    /// Which voxel or tile.
    pub cell: Option<S::Cell>,
    /// Its own material, or else its collider's.
    pub material: Material,
    /// Its own user data, or else zero.
    pub user_data: u64,
}

/// A palette of materials with user data, and the entry of each part of a shape.
#[derive(Clone, Debug, PartialEq)]
pub struct PartMaterials {
    /// The entries.
    pub palette: Vec<(Material, u64)>,
    /// For each part, the place of its entry.
    pub indices: Vec<u32>,
}

impl PartMaterials {
    /// Says what is wrong with these as the materials of `shape`, if anything is.
    pub fn check<S: Geometry>(&self, shape: &S::ShapeData) -> Result<()> {
        let invalid = |reason: std::fmt::Arguments| Err(check::invalid("part materials", reason));
        let (given, count, entries) = (self.indices.len(), shape.piece_count(), self.palette.len());
        if grid_of::<S>(shape).is_some() {
            return invalid(format_args!("voxels and tiles take theirs from their own palette"));
        } else if given != count {
            return invalid(format_args!("{given} indices are given, but the shape has {count} parts"));
        } else if let Some(part) = self.indices.iter().position(|&index| index as usize >= entries) {
            return invalid(format_args!(
                "part {part} has index {}, but the palette has {entries} entries",
                self.indices[part]
            ));
        }
        self.palette.iter().try_for_each(|(material, _)| material.check())
    }
}

/// The voxels or the tiles that a shape is, if it is either.
#[inline]
pub fn grid_of<S: Geometry>(shape: &S::ShapeData) -> Option<&Grid<S>> {
    shape.as_any().downcast_ref::<Arc<Grid<S>>>().map(|grid| &**grid)
}

/// What the pieces of one collider are made of.
#[derive(Clone, Copy)]
pub struct Parts<'a, S: Geometry> {
    /// Its shape.
    pub shape: &'a S::ShapeData,
    /// The material of a piece that has none of its own.
    pub material: &'a Material,
    /// Those that it was given for its parts.
    pub materials: Option<&'a PartMaterials>,
}

impl<S: Geometry> Parts<'_, S> {
    /// Whether all its pieces are sure to be alike in material, radius and solidity.
    pub fn are_alike(&self) -> bool {
        self.materials.is_none() && self.shape.class() != ShapeClass::Compound
    }

    /// The entry of a piece. One of the solid that stands for a surface has none.
    #[inline]
    fn entry(&self, piece: PieceIndex) -> Option<(u32, &(Material, u64))> {
        let materials = self.materials?;
        materials.indices.get(piece.index()).map(|&index| (index, &materials.palette[index as usize]))
    }

    /// The part that a piece is.
    pub fn part(&self, piece: PieceIndex) -> Part<S> {
        if let Some((cell, index, kind)) = grid_of::<S>(self.shape).map(|grid| grid.cell_of(piece)) {
            let material = kind.and_then(CellKind::get_material).unwrap_or(*self.material);
            return Part {
                index: index.into(),
                cell: Some(cell),
                material,
                user_data: kind.map_or(0, CellKind::get_user_data),
            };
        }
        let (material, user_data) = self.entry(piece).map_or((*self.material, 0), |entry| *entry.1);
        let index = Some(piece.index()).filter(|&index| index < self.shape.piece_count()).unwrap_or(0) as u32;
        Part { index, cell: None, material, user_data }
    }

    /// The side from which alone a piece is solid, if it has one of its own.
    #[inline]
    pub fn one_way(&self, piece: PieceIndex) -> Option<S::Vector> {
        grid_of::<S>(self.shape)?.one_way(piece)
    }

    /// A number that is the same for pieces whose contacts may be merged.
    #[inline]
    pub fn likeness(&self, piece: PieceIndex) -> u64 {
        match grid_of::<S>(self.shape) {
            Some(grid) => grid.cell_of(piece).1.into(),
            None => {
                u64::from(self.shape.piece(piece).radius().to_bits()) << 32
                    | self.entry(piece).map_or(0, |entry| u64::from(entry.0))
            }
        }
    }

    /// Its volume, with each part's counted at that one's relative density.
    pub fn weighed(&self) -> MassData<S> {
        let own = self.material.relative_density();
        if let Some(grid) = grid_of::<S>(self.shape) {
            return grid.weighed(|kind| kind.get_material().map_or(own, |material| material.relative_density()));
        } else if self.materials.is_none() || self.shape.class() == ShapeClass::Surface {
            return self.shape.properties().mass_data.scaled(own);
        }
        let mass_of = |piece: PieceIndex| match self.shape.piece(piece) {
            Piece::Placed(placed) => placed.shape.properties().mass_data.transformed(&placed.pose),
            _ => self.shape.properties().mass_data,
        };
        let pieces = (0..self.shape.piece_count()).map(PieceIndex::new);
        let masses = pieces.map(|piece| mass_of(piece).scaled(self.part(piece).material.relative_density()));
        masses.fold(MassData::default(), MassData::combined)
    }
}
