//! The constructors that 2D and 3D have in common.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::{Pose, check};

use super::cell::{CellKind, CellRun};
use super::{ConvexPiece, PieceIndex, Shape, ShapeDesc, input, shape_data, shape_from_data};
use crate::collider::Collider;
use crate::composite::HalfSpace;
use crate::composite::compound::Compound;
use crate::composite::grid::Grid;
use crate::geometry::{DataOf, Geometry, Piece, ShapeData};

/// The shape that `desc` describes, if it is of a kind that both dimensions have.
pub(crate) fn common_from_desc<S: Geometry>(desc: ShapeDesc<'_, S>) -> Option<Shape<S>> {
    Some(match desc {
        ShapeDesc::HalfSpace => Shape::half_space(),
        ShapeDesc::Compound(solids) => {
            Shape::compound(solids.into_iter().map(|(pose, desc)| (pose, Shape::from_desc(desc))))
        }
        ShapeDesc::Grid { cell_size, palette, runs } => {
            Shape::build(|| grid(cell_size, palette.iter().cloned(), &runs).map(S::data_from_any))
        }
        ShapeDesc::Scaled { shape, scale } => Shape::from_desc(*shape).scaled(scale),
        ShapeDesc::Rounded { core, radius } => Shape::from_desc(*core).rounded(radius),
        _ => return None,
    })
}

pub(crate) fn grid<S: Geometry>(
    cell_size: S::Vector,
    palette: impl IntoIterator<Item = CellKind<S>>,
    runs: &[CellRun<S>],
) -> Result<Arc<Grid<S>>> {
    let mut grid = Grid::new(cell_size, palette)?;
    grid.set_runs(runs)?;
    Ok(Arc::new(grid))
}

impl<S: Geometry> Shape<S> {
    /// Solids, each at a pose, as one shape with a tree of its own. Bodies slide over the seams between those that are flush.
    ///
    /// Its parts are their convex pieces, in order: at most 65,536. Where they overlap, mass is counted twice.
    #[doc(alias = "CompoundShape", alias = "StaticCompoundShape")]
    pub fn compound(solids: impl IntoIterator<Item = (Pose<S>, Self)>) -> Self {
        Self::build(|| Compound::of_solids(solids).map(S::data_from_any))
    }

    /// The convex solids that a compound, a decomposition, a concave polygon or a grid is made of, each at its pose. Any other has none.
    pub fn pieces(&self) -> Vec<(Pose<S>, Self)> {
        let mut pieces = Vec::new();
        if let Ok(data) = shape_data(self) {
            data.for_each_piece(|piece| {
                if let Piece::Placed(placed) = piece {
                    pieces.push((placed.pose, shape_from_data(placed.shape.clone())));
                }
            });
        }
        pieces
    }

    /// All that is under the plane Y = 0, out to 10⁶ units. It has no mass.
    #[doc(alias = "halfspace", alias = "plane", alias = "PlaneShape")]
    pub fn half_space() -> Self {
        Self::build(|| Ok(S::data_from_any(HalfSpace::<S>::default())))
    }

    /// All within `radius` of this shape, which must be convex. It is larger by that all round.
    #[must_use]
    #[doc(alias = "round_convex_hull", alias = "convex_radius", alias = "border_radius")]
    pub fn rounded(&self, radius: f32) -> Self {
        Self::build(|| -> Result<DataOf<S>> {
            let (core, radius) = (self.data()?, input::size("radius", radius)?);
            if !core.class().is_convex() || core.as_any().is::<HalfSpace<S>>() {
                return Err(check::invalid("shape", "only a convex shape of finite size can be rounded"));
            }
            let whole = radius + core.piece(PieceIndex::default()).radius();
            match core.desc() {
                ShapeDesc::Ball { .. } => Self::from_desc(ShapeDesc::Ball { radius: whole }).into_data(),
                ShapeDesc::Capsule { height, .. } => {
                    Self::from_desc(ShapeDesc::Capsule { height, radius: whole }).into_data()
                }
                ShapeDesc::Rounded { core, .. } => Self::from_desc(*core).rounded(whole).into_data(),
                _ => S::rounded_data(core.clone(), radius),
            }
        })
    }
}

impl<S: Geometry> Collider<S> {
    /// Solids, each at a pose, as [one shape](Shape::compound).
    pub fn compound(solids: impl IntoIterator<Item = (Pose<S>, Shape<S>)>) -> Self {
        Self::new(Shape::compound(solids))
    }

    /// All that is under the plane Y = 0, out to 10⁶ units. [`rotation`](Self::rotation) turns it.
    pub fn half_space() -> Self {
        Self::new(Shape::half_space())
    }
}
