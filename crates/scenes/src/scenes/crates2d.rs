//! Crates of three densities are dropped into water.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-2.7, -0.2), vec2(2.7, 3.1)), 420)?;
    scene.add_tank(vec2(5.0, 3.0))?;
    for (x, density, color) in [(-1.6, 0.3, colors::CRANE), (0.0, 0.7, colors::WOOD), (1.6, 2.0, colors::STEEL)] {
        let shape = Collider::rectangle(0.9, 0.5).density(density);
        scene.add_painted(BodyDef::dynamic().at(vec2(x, 2.2)).rotation(0.3).collider(shape), color)?;
    }
    let water = scene.simulation.add_fluid(FluidDef::water(0.05))?;
    scene.simulation.fill_fluid(water, Aabb::new(vec2(-2.5, 0.0), vec2(2.5, 1.4)))?;
    Ok(scene)
}
