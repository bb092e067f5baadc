//! Columns of honey, oil and water collapse into each other, and settle in layers.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-1.7, -0.15), vec2(1.7, 2.0)), 600)?;
    scene.add_tank(vec2(3.0, 3.0))?;
    for (x, density, color) in [(-0.6, 0.4, colors::LINEN), (0.0, 0.9, colors::RED), (0.6, 1.2, colors::GREEN)] {
        scene.add_painted(
            BodyDef::dynamic().at(vec2(x, 1.75)).collider(Collider::circle(0.13).density(density)),
            color,
        )?;
    }
    let fluid = scene.simulation.add_fluid(FluidDef::water(0.04))?;
    for (left, material) in
        [(-1.5, FluidMaterial::honey()), (-0.5, FluidMaterial::oil()), (0.5, FluidMaterial::water())]
    {
        let material = scene.simulation.fluid_mut(fluid)?.add_material(material)?;
        scene.simulation.fill_fluid_as(fluid, material, Aabb::new(vec2(left, 0.0), vec2(left + 1.0, 1.4)))?;
    }
    Ok(scene)
}
