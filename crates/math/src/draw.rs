//! A renderer-neutral description of what to draw.

use std::sync::Arc;

use crate::pose::Pose;
use crate::space::Space;

/// An sRGB colour with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color([u8; 4]);

impl Color {
    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, u8::MAX])
    }

    /// The same colour with an alpha from 0 (clear) to 255 (opaque).
    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        self.0
    }
}

/// A figure in its own coordinates, in world units. Shared buffers keep their address, so a renderer can cache by it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure<S: Space> {
    /// A marker at the origin, of no size in the world.
    Point,
    /// A line between two points.
    Line(S::Vector, S::Vector),
    /// Lines through the points in turn.
    Polyline(Arc<[S::Vector]>),
    /// The edges of a box of this full size.
    Frame(S::Vector),
    /// A solid circle or sphere of this radius.
    Ball(f32),
    /// A solid rectangle or box of this full size.
    Cuboid(S::Vector),
    /// A solid capsule along Y.
    Capsule {
        /// The distance between the centres of the caps.
        height: f32,
        /// The radius.
        radius: f32,
    },
    /// A solid cylinder along Y (3D).
    Cylinder {
        /// The full height.
        height: f32,
        /// The radius.
        radius: f32,
    },
    /// A solid polygon, which may be concave, by its outline (2D).
    Polygon(Arc<[S::Vector]>),
    /// Triangles, to be seen from both sides. In 2D they show a solid that has holes or several parts.
    Mesh {
        /// The corners.
        vertices: Arc<[S::Vector]>,
        /// Three indices of corners for each triangle.
        triangles: Arc<[[u32; 3]]>,
    },
}

/// One figure, placed and coloured.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawItem<S: Space> {
    figure: Figure<S>,
    pose: Pose<S>,
    color: Color,
}

impl<S: Space> DrawItem<S> {
    /// What to draw.
    pub fn figure(&self) -> &Figure<S> {
        &self.figure
    }

    /// Where it is in the world.
    pub fn pose(&self) -> Pose<S> {
        self.pose
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }
}

/// Figures for a renderer. Keep one and [`clear`](Self::clear) it each frame, and drawing allocates nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawList<S: Space> {
    items: Vec<DrawItem<S>>,
}

impl<S: Space> DrawList<S> {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Adds a figure at `pose`.
    pub fn push(&mut self, figure: Figure<S>, pose: Pose<S>, color: Color) {
        self.items.push(DrawItem { figure, pose, color });
    }

    /// Adds a line between two world points.
    pub fn line(&mut self, from: S::Vector, to: S::Vector, color: Color) {
        self.push(Figure::Line(from, to), Pose::IDENTITY, color);
    }

    /// Adds a marker at a world point.
    pub fn point(&mut self, at: S::Vector, color: Color) {
        self.push(Figure::Point, Pose::at(at), color);
    }

    /// The figures, in the order in which they were added.
    pub fn items(&self) -> &[DrawItem<S>] {
        &self.items
    }
}
