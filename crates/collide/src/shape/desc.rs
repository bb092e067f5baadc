//! The description of a shape.

use tumult_math::{Pose, Space};

use super::cell::{CellKind, CellRun};

/// A constructor of [`Shape`](crate::Shape) and its arguments, as plain data. Lengths are in world units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "ShapeSettings", alias = "TypedShape", alias = "ShapeType")]
pub enum ShapeDesc<'a, S: Space> {
    /// A circle or a sphere.
    Ball {
        /// The radius.
        radius: f32,
    },
    /// A rectangle or a box.
    Cuboid {
        /// The full size along each axis.
        size: S::Vector,
    },
    /// A capsule along Y.
    Capsule {
        /// The distance between the centres of its caps.
        height: f32,
        /// The radius.
        radius: f32,
    },
    /// A cylinder along Y (3D).
    Cylinder {
        /// The full height.
        height: f32,
        /// The radius.
        radius: f32,
    },
    /// A cone that points along +Y (3D).
    Cone {
        /// The full height.
        height: f32,
        /// The radius of its base.
        radius: f32,
    },
    /// The convex hull of these points.
    ConvexHull(&'a [S::Vector]),
    /// All within a radius of a convex shape.
    Rounded {
        /// That shape.
        core: Box<Self>,
        /// The radius.
        radius: f32,
    },
    /// All that is under the plane Y = 0.
    HalfSpace,
    /// The polygon with this outline, which may be concave (2D).
    Polygon(&'a [S::Vector]),
    /// What these outlines enclose, which go anticlockwise round solids and clockwise round holes (2D). There may be none.
    Outlines(&'a [Vec<S::Vector>]),
    /// Convex shapes, each at a pose.
    Compound(Vec<(Pose<S>, Self)>),
    /// The convex decomposition of a closed mesh (3D).
    ConvexDecomposition(Box<Self>),
    /// Voxels, or a tile map.
    Grid {
        /// The size of a cell.
        cell_size: S::Vector,
        /// The kinds of cell, from 1.
        palette: &'a [CellKind<S>],
        /// The cells that are not empty.
        runs: Vec<CellRun<S>>,
    },
    /// Segments through these points in turn (2D).
    Chain(&'a [S::Vector]),
    /// A triangle mesh (3D).
    Mesh {
        /// The vertices.
        vertices: &'a [S::Vector],
        /// Three indices of vertices for each triangle.
        triangles: &'a [[u32; 3]],
    },
    /// A grid of heights (3D).
    HeightField {
        /// The heights along Y, row by row.
        heights: &'a [f32],
        /// How many heights are in a row.
        columns: usize,
        /// The full size along X and along Z.
        extent: [f32; 2],
        /// The column and the row of each cell that is a hole.
        holes: Vec<[usize; 2]>,
    },
    /// A mesh or a compound at another scale.
    Scaled {
        /// The shape whose data it shares.
        shape: Box<Self>,
        /// The factor along each axis.
        scale: S::Vector,
    },
}
