//! Tile maps. `composite/grid` has the grid.

use tumult_math::D2;
use tumult_math::glam::{IVec2, Vec2};

use crate::shape::{CellKind, CellRun, constructors, grid};

constructors! {
    D2;

    /// A sparse grid, in which cell c covers c × `cell_size` to (c + 1) × `cell_size`. Bodies slide over the seams between cells.
    ///
    /// Each of `cells` has a kind: 0 is empty, and 1 the first of the `palette`, which has up to 255. There may be no cells yet. They
    /// may span 65,536 each way.
    #[doc(alias = "tilemap", alias = "tiles")]
    fn tile_map(cell_size: Vec2, palette: impl IntoIterator<Item = CellKind<D2>>, cells: impl IntoIterator<Item = (IVec2, u8)>) {
        grid(cell_size, palette, &CellRun::joined(cells))
    }
}
