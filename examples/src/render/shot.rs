//! What a renderer is given: figures, and where to look.

use tumult::math::{Aabb, D2, D3, DrawList, Space};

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
    /// Where to look.
    pub view: View<S>,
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
