//! Sunlight, skylight and haze.

use glam::{Vec3, vec3};

use super::camera::Camera;
use super::model::Model;
use super::shadow::ShadowMap;

pub(super) const SKY: Vec3 = vec3(0.018, 0.025, 0.048);
const SUNLIGHT: Vec3 = vec3(0.82, 0.76, 0.66);
const LIGHT_FROM_ABOVE: Vec3 = vec3(0.28, 0.32, 0.42);
const LIGHT_FROM_BELOW: Vec3 = vec3(0.13, 0.12, 0.13);
/// Light from the eye, which keeps the faces in shadow apart.
const HEADLIGHT: f32 = 0.16;
const GLOSS: f32 = 0.18;
/// Where the haze starts and where it hides all, as multiples of the distance to the middle of the view.
const HAZE: [f32; 2] = [1.1, 2.2];

pub(super) struct Lighting<'a> {
    camera: &'a Camera,
    shadows: ShadowMap<'a>,
}

impl<'a> Lighting<'a> {
    pub(super) fn new(camera: &'a Camera, shadows: ShadowMap<'a>) -> Self {
        Self { camera, shadows }
    }

    /// The light that reaches the eye from a world point on one of a model's triangles.
    pub(super) fn surface(&self, model: &Model, triangle: u32, point: Vec3) -> Vec3 {
        let (to_eye, distance) = (self.camera.eye - point).normalize_and_length();
        let haze = ((distance / self.camera.distance - HAZE[0]) / (HAZE[1] - HAZE[0])).max(0.0);
        if haze >= 1.0 {
            return SKY;
        }
        let (normal, brightness) = model.surface(triangle, point);
        let normal = if model.is_two_sided() && normal.dot(to_eye) < 0.0 { -normal } else { normal };
        let facing = normal.dot(self.shadows.sun);
        let sun = if facing > 0.0 { facing * self.shadows.light(point, normal) } else { 0.0 };
        let ambient = LIGHT_FROM_BELOW.lerp(LIGHT_FROM_ABOVE, 0.5 + 0.5 * normal.y) + HEADLIGHT * normal.dot(to_eye);
        let glint = GLOSS * sun * to_eye.dot(2.0 * facing * normal - self.shadows.sun).max(0.0).powi(16);
        let color = model.color * brightness * (ambient + SUNLIGHT * sun) + glint;
        SKY.lerp(color, (1.0 - haze * haze).powi(3))
    }
}
