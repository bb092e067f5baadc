//! What a renderer is given: figures, and where to look.

use tumult::math::{Aabb, Color, D2, D3, DrawList, Space};

/// The part of the world that a picture shows. +Y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View<S: Space> {
    /// All of this is in the picture.
    pub region: Aabb<S>,
    pub(super) yaw: f32,
    pub(super) pitch: f32,
}

impl<S: Space> View<S> {
    /// A view of the box from `min` to `max`. In 3D it is from +Z, a little above and to the right.
    pub fn new(min: S::Vector, max: S::Vector) -> Self {
        Self { region: Aabb::new(min, max), yaw: 25f32.to_radians(), pitch: 20f32.to_radians() }
    }

    /// Moves the view, to follow something.
    pub fn center_on(&mut self, center: S::Vector) {
        self.region = Aabb::from_center_size(center, self.region.size());
    }
}

impl View<D3> {
    /// Puts the eye `yaw` degrees round from +Z towards +X, and `pitch` degrees above the level.
    pub fn seen_from(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw: yaw.to_radians(), pitch: pitch.to_radians(), ..self }
    }
}

/// One moment of a scene.
#[derive(Clone, Debug)]
pub struct Shot<S: Space> {
    /// What to draw.
    pub list: DrawList<S>,
    /// Cloth and other smooth surfaces.
    pub sheets: Vec<Sheet<S>>,
    /// Particles, by the ten thousand.
    pub swarms: Vec<Swarm<S>>,
    /// Where to look.
    pub view: View<S>,
}

impl<S: Space> Shot<S> {
    /// A shot with no sheets or swarms yet. In 2D those are drawn behind the list.
    pub fn new(list: DrawList<S>, view: View<S>) -> Self {
        Self { list, sheets: Vec::new(), swarms: Vec::new(), view }
    }
}

/// Triangles that are shaded as one smooth surface. In 3D the back, where they wind clockwise, is paler.
#[derive(Clone, Debug)]
pub struct Sheet<S: Space> {
    /// In world units.
    pub vertices: Vec<S::Vector>,
    /// Three indices of vertices for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The colours of the triangles in turn, repeated as needed. In 3D the first gives the alpha of all.
    pub colors: Vec<Color>,
}

impl<S: Space> Sheet<S> {
    pub(super) fn color(&self, triangle: usize) -> Color {
        triangle.checked_rem(self.colors.len()).map_or(Color::rgb(255, 255, 255), |index| self.colors[index])
    }

    /// None if an index is past the vertices.
    pub(super) fn corners(&self, [a, b, c]: [u32; 3]) -> Option<[S::Vector; 3]> {
        let corner = |index: u32| self.vertices.get(index as usize).copied();
        Some([corner(a)?, corner(b)?, corner(c)?])
    }
}

/// Balls of one size. In 3D they are opaque.
#[derive(Clone, Debug)]
pub struct Swarm<S: Space> {
    /// In world units.
    pub radius: f32,
    /// The centre of each, in world units, and its colour.
    pub particles: Vec<(S::Vector, Color)>,
}

/// A [`Shot`] of either dimension.
#[derive(Clone, Debug)]
pub enum Drawing {
    /// In the plane.
    D2(Shot<D2>),
    /// In space.
    D3(Shot<D3>),
}

impl From<Shot<D2>> for Drawing {
    fn from(shot: Shot<D2>) -> Self {
        Self::D2(shot)
    }
}

impl From<Shot<D3>> for Drawing {
    fn from(shot: Shot<D3>) -> Self {
        Self::D3(shot)
    }
}
