//! A block of water falls through a band of side wind.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::View;
use crate::setup::Setup3;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-1.5, 0.0, -0.6), vec3(1.5, 2.4, 0.6)).seen_from(14.0, 18.0);
    let mut scene = Setup3::new(def, view, 180)?;
    scene.add_tank(vec3(3.0, 1.6, 1.2))?;
    scene.add_field("wind", Field::wind().at(vec3(0.0, 1.3, 0.0)).radius(0.8).strength(7.0))?;
    scene.add_field("turbulence", Field::turbulence().strength(3.0))?;
    let water = scene.simulation.add_fluid(FluidDef::water(0.05))?;
    scene.simulation.fill_fluid(water, Aabb::from_center_size(vec3(-0.9, 2.0, 0.0), Vec3::splat(0.8)))?;
    Ok(scene)
}
