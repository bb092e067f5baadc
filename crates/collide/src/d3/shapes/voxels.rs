//! Voxels. `composite/grid` has the grid.

use tumult_math::D3;
use tumult_math::glam::{IVec3, Vec3};

use crate::shape::{CellKind, CellRun, constructors, grid};

constructors! {
    D3;

    /// A sparse grid, in which cell c covers c × `cell_size` to (c + 1) × `cell_size`. Bodies slide over the seams between cells.
    ///
    /// Each of `cells` has a kind: 0 is empty, and 1 the first of the `palette`, which has up to 255. There may be no cells yet. They
    /// may span 2,048 along X and Z, and 1,024 along Y.
    fn voxels(cell_size: Vec3, palette: impl IntoIterator<Item = CellKind<D3>>, cells: impl IntoIterator<Item = (IVec3, u8)>) {
        grid(cell_size, palette, &CellRun::joined(cells))
    }
}
