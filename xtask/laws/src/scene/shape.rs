//! The shapes of a scene's bodies.

use tumult::glam::{DVec3, dvec3};

use super::terrain::Terrain;
use crate::geometry::Piece;

/// Every solid holds its own origin, so a body whose origin has crossed a surface is through it. In 2D each Z is zero.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    /// For a body that only anchors joints.
    None,
    Ball(f64),
    /// By its full size.
    Box(DVec3),
    Capsule {
        height: f64,
        radius: f64,
    },
    Cylinder {
        height: f64,
        radius: f64,
    },
    Hull(Vec<DVec3>),
    /// A concave outline, every corner of which can be seen from the origin.
    Polygon(Vec<DVec3>),
    /// A closed mesh in the form of a box of this size.
    Mesh(DVec3),
    /// Two colliders: a box, and a ball on its top.
    Hammer {
        handle: DVec3,
        head: f64,
    },
    /// Something that fills a box of this size, or nearly.
    Built(Build, DVec3),
    /// In a cylinder of this size, with its tip at the top and its centre of mass in the middle.
    Cone {
        height: f64,
        radius: f64,
    },
    Terrain(Terrain),
}

/// What stands in for a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Build {
    /// Voxels or tiles, three along each side.
    Cells,
    /// Those without the four rows of corner cells.
    CellCross,
    /// A compound of three boxes on top of each other.
    Slabs,
    /// A compound of two boxes that overlap.
    Cross,
    Rounded,
}

impl Shape {
    /// The corners of a box. Bits 0, 1 and 2 of the index choose the sides in X, Y and Z.
    pub(crate) fn corners(size: DVec3) -> Vec<DVec3> {
        let side = |index: u32, bit: u32| f64::from(index >> bit & 1) - 0.5;
        let count = if size.z == 0.0 { 4 } else { 8 };
        (0..count).map(|index| size * dvec3(side(index, 0), side(index, 1), side(index, 2))).collect()
    }

    /// How far it reaches from its origin.
    pub(crate) fn radius(&self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Ball(radius) => *radius,
            Self::Box(size) | Self::Mesh(size) | Self::Built(_, size) => 0.5 * size.length(),
            Self::Capsule { height, radius } => 0.5 * height + radius,
            Self::Cylinder { height, radius } | Self::Cone { height, radius } => radius.hypot(0.5 * height),
            Self::Hull(points) | Self::Polygon(points) => points.iter().map(|point| point.length()).fold(0.0, f64::max),
            Self::Hammer { handle, head } => (0.5 * handle.length()).max(0.5 * handle.y + head),
            Self::Terrain(terrain) => terrain.half_width(),
        }
    }

    /// Whether symmetry puts its centre of mass at its origin.
    pub(crate) fn is_centred(&self) -> bool {
        matches!(
            self,
            Self::Ball(_)
                | Self::Box(_)
                | Self::Mesh(_)
                | Self::Built(..)
                | Self::Cone { .. }
                | Self::Capsule { .. }
                | Self::Cylinder { .. }
        )
    }

    /// Convex pieces that hold it.
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let axis = |height: f64| vec![DVec3::Y * (-0.5 * height), DVec3::Y * (0.5 * height)];
        match self {
            Self::None => Vec::new(),
            Self::Ball(radius) => vec![Piece::rounded(vec![DVec3::ZERO], *radius)],
            Self::Box(size) | Self::Mesh(size) | Self::Built(_, size) => {
                vec![Piece::rounded(Self::corners(*size), 0.0)]
            }
            Self::Capsule { height, radius } => vec![Piece::rounded(axis(*height), *radius)],
            Self::Cylinder { height, radius } | Self::Cone { height, radius } => {
                vec![Piece { points: axis(*height), radius: 0.0, disc: DVec3::Y * *radius }]
            }
            Self::Hull(points) => vec![Piece::rounded(points.clone(), 0.0)],
            Self::Polygon(points) => {
                let sides = points.iter().zip(points.iter().cycle().skip(1));
                sides.map(|(&a, &b)| Piece::rounded(vec![DVec3::ZERO, a, b], 0.0)).collect()
            }
            Self::Hammer { handle, head } => {
                vec![Piece::rounded(Self::corners(*handle), 0.0), Piece::rounded(vec![axis(handle.y)[1]], *head)]
            }
            Self::Terrain(terrain) => terrain.pieces(),
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::None => write!(formatter, "post"),
            Self::Ball(radius) => write!(formatter, "ball({radius:.3})"),
            Self::Box(size) => write!(formatter, "box{size:.3}"),
            Self::Mesh(size) => write!(formatter, "mesh{size:.3}"),
            Self::Capsule { height, radius } => write!(formatter, "capsule({height:.3}, {radius:.3})"),
            Self::Cylinder { height, radius } => write!(formatter, "cylinder({height:.3}, {radius:.3})"),
            Self::Built(build, size) => write!(formatter, "{build:?}{size:.3}"),
            Self::Cone { height, radius } => write!(formatter, "cone({height:.3}, {radius:.3})"),
            Self::Hull(_) => write!(formatter, "hull({:.3})", self.radius()),
            Self::Polygon(_) => write!(formatter, "polygon({:.3})", self.radius()),
            Self::Hammer { handle, head } => write!(formatter, "hammer({handle:.3}, {head:.3})"),
            Self::Terrain(terrain) => write!(formatter, "{:.3?} ground", terrain.surface),
        }
    }
}
