//! Sand runs through an hourglass at an even rate, and heaps up below.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

const SPACING: f32 = 0.025;
/// The bands of sand, which show how it funnels.
const BANDS: [Color; 2] = [Color::rgb(214, 184, 130), Color::rgb(186, 140, 92)];

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-1.4, -0.15), vec2(1.4, 2.9)), 420)?;
    scene.add_tank(vec2(2.0, 2.8))?;
    for side in [-1.0, 1.0] {
        let waist = [vec2(0.08, 1.35), vec2(1.0, 0.8), vec2(1.0, 2.1)].map(|corner| corner * vec2(side, 1.0));
        scene.add_painted(BodyDef::fixed().collider(Collider::polygon(waist).friction(0.3)), colors::FLOOR)?;
    }
    let sand = scene.simulation.add_fluid(FluidDef::water(SPACING).material(FluidMaterial::sand()))?;
    for (band, color) in (0..9u8).zip(BANDS.into_iter().cycle()) {
        let bottom = 1.35 + 4.0 * SPACING * f32::from(band);
        let region = Aabb::new(vec2(-1.0, bottom), vec2(1.0, bottom + 4.0 * SPACING));
        scene.simulation.fill_fluid_as(sand, ParticleDef::default().with_color(color), region)?;
    }
    Ok(scene)
}
