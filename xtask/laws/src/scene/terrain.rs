//! Grounds and walls: surfaces with a height over each point, so that "beyond" has one meaning.

use tumult::glam::{DVec3, dvec3};

use crate::geometry::Piece;

/// The kind of collider that a terrain is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Surface {
    /// A box of this thickness.
    Slab(f64),
    /// That box as voxels or tiles.
    Cells(f64),
    /// It stands in for that box.
    HalfSpace(f64),
    Chain,
    Mesh,
    HeightField,
}

/// A grid of heights along its body's Y, none of which is above zero.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    pub(crate) surface: Surface,
    /// Where the grid's lines are, in both X and Z. They rise, and are symmetric about zero.
    pub(crate) lines: Vec<f64>,
    /// Row by row. In 2D there is one row.
    pub(crate) heights: Vec<f64>,
}

impl Terrain {
    pub(crate) fn slab(half_width: f64, thickness: f64, is_planar: bool) -> Self {
        let heights = vec![0.0; if is_planar { 2 } else { 4 }];
        Self { surface: Surface::Slab(thickness), lines: vec![-half_width, half_width], heights }
    }

    fn is_planar(&self) -> bool {
        self.heights.len() == self.lines.len()
    }

    pub(crate) fn half_width(&self) -> f64 {
        -self.lines[0]
    }

    pub(crate) fn thickness(&self) -> f64 {
        match self.surface {
            Surface::Slab(thickness) | Surface::Cells(thickness) | Surface::HalfSpace(thickness) => thickness,
            _ => 0.0,
        }
    }

    pub(crate) fn vertices(&self) -> Vec<DVec3> {
        let columns = self.lines.len();
        let depth = |index: usize| if self.is_planar() { 0.0 } else { self.lines[index / columns] };
        self.heights.iter().enumerate().map(|(index, &y)| dvec3(self.lines[index % columns], y, depth(index))).collect()
    }

    /// Two for each cell, split as a height field's are: between the corners (+X, −Z) and (−X, +Z).
    pub(crate) fn triangles(&self) -> Vec<[u32; 3]> {
        let columns = self.lines.len() as u32;
        let cells = (0..columns - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
        cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect()
    }

    /// The height of its top over or under `point`, which is in its own coordinates.
    pub(crate) fn height_at(&self, point: DVec3) -> f64 {
        let columns = self.lines.len();
        let locate = |along: f64| {
            let cell = self.lines.partition_point(|&line| line <= along).clamp(1, columns - 1) - 1;
            (cell, (along - self.lines[cell]) / (self.lines[cell + 1] - self.lines[cell]))
        };
        let (column, u) = locate(point.x);
        if self.is_planar() {
            return self.heights[column] * (1.0 - u) + self.heights[column + 1] * u;
        }
        let (row, v) = locate(point.z);
        let [a, b, c, d] = [0, 1, columns, columns + 1].map(|offset| self.heights[row * columns + column + offset]);
        if u + v <= 1.0 { a + (b - a) * u + (c - a) * v } else { d + (c - d) * (1.0 - u) + (b - d) * (1.0 - v) }
    }

    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let vertices = self.vertices();
        let piece = |points| Piece::rounded(points, 0.0);
        match self.surface {
            Surface::Slab(thickness) | Surface::Cells(thickness) | Surface::HalfSpace(thickness) => {
                vec![piece(vertices).swept(DVec3::NEG_Y * thickness)]
            }
            Surface::Chain => vertices.windows(2).map(|ends| piece(ends.to_vec())).collect(),
            Surface::Mesh | Surface::HeightField => {
                self.triangles().iter().map(|corners| piece(corners.map(|at| vertices[at as usize]).to_vec())).collect()
            }
        }
    }
}
