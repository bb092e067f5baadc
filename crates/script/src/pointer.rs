//! The mouse or finger, as a script sees it.

use tumult::glam::{Vec2, Vec3};
use tumult::math::Ray3;

/// Where the user points, in the script's world units, and which buttons are held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pointer {
    pub(crate) position: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) buttons: [bool; 2],
}

impl Default for Pointer {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Pointer {
    /// At a point of the plane, with no button held.
    pub fn at(point: Vec2) -> Self {
        Self { position: point.extend(0.0), direction: Vec3::NEG_Z, buttons: [false; 2] }
    }

    /// Along a ray in space, such as [`screen_to_ray`](tumult::math::screen_to_ray) gives, with no button held.
    pub fn along(ray: Ray3) -> Self {
        Self { position: ray.origin(), direction: ray.direction(), buttons: [false; 2] }
    }

    /// Sets whether the main button is held. Scripts call it 1.
    pub fn primary(self, held: bool) -> Self {
        Self { buttons: [held, self.buttons[1]], ..self }
    }

    /// Sets whether the other button is held. Scripts call it 2.
    pub fn secondary(self, held: bool) -> Self {
        Self { buttons: [self.buttons[0], held], ..self }
    }
}

/// The pointer, and what its buttons did since the last update. A click between two updates shows in both lists.
#[derive(Clone, Copy, Default)]
pub(crate) struct PointerState {
    pub(crate) now: Pointer,
    pub(crate) pressed: [bool; 2],
    pub(crate) released: [bool; 2],
}

impl PointerState {
    pub(crate) fn set(&mut self, pointer: Pointer) {
        for (button, (was, is)) in self.now.buttons.into_iter().zip(pointer.buttons).enumerate() {
            self.pressed[button] |= is && !was;
            self.released[button] |= was && !is;
        }
        self.now = pointer;
    }

    pub(crate) fn end_frame(&mut self) {
        (self.pressed, self.released) = Default::default();
    }
}
