//! The colours that scenes paint their bodies.

use glam::{Vec3, vec3};
use tumult::d2::Material;
use tumult::math::Color;

pub(super) const FLOOR: Color = Color::rgb(84, 94, 114);
pub(super) const STEEL: Color = Color::rgb(186, 196, 212);
pub(super) const CRANE: Color = Color::rgb(240, 190, 70);
pub(super) const GLASS: Color = Color::rgb(170, 205, 240).with_alpha(6);
pub(super) const BELT: Color = Color::rgb(92, 158, 214);
pub(super) const ONE_WAY: Color = Color::rgb(112, 186, 140);
pub(super) const TRACER: Color = Color::rgb(255, 226, 140);
pub(super) const WOOD: Color = Color::rgb(190, 136, 84);
pub(super) const LINEN: Color = Color::rgb(236, 226, 206);
pub(super) const RED: Color = Color::rgb(226, 78, 72);
pub(super) const GREEN: Color = Color::rgb(110, 220, 130);
pub(super) const TYRE: Color = Color::rgb(66, 70, 82);
pub(super) const GRASS: Color = Color::rgb(84, 128, 96);
pub(super) const WATER: Color = Color::rgb(70, 150, 230).with_alpha(110);

/// The preset materials, each with a colour that suggests it.
pub(super) const PRESETS: [(Material, Color); 5] = [
    (Material::WOOD, WOOD),
    (Material::STEEL, STEEL),
    (Material::ICE, Color::rgb(200, 238, 255)),
    (Material::RUBBER, Color::rgb(214, 72, 72)),
    (Material::GLASS, Color::rgb(130, 220, 200).with_alpha(150)),
];

/// From violet at 0, through red, to yellow at 1.
pub(super) fn sunset(fraction: f32) -> Color {
    const STOPS: [Vec3; 4] =
        [vec3(112.0, 92.0, 204.0), vec3(222.0, 84.0, 136.0), vec3(250.0, 140.0, 78.0), vec3(252.0, 220.0, 110.0)];
    let along = fraction.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let stop = (along as usize).min(STOPS.len() - 2);
    let color = STOPS[stop].lerp(STOPS[stop + 1], along - stop as f32).as_u8vec3();
    Color::rgb(color.x, color.y, color.z)
}
