//! A dam breaks, and the wave hits what stands in its way.

use tumult::{Result, d2, d3};

use crate::draw::{View, colors};
use crate::setup::{Setup2, Setup3};

pub(crate) fn build2d(def: d2::WorldDef) -> Result<Setup2> {
    use d2::prelude::*;

    let mut scene = Setup2::new(def, View::new(vec2(-3.3, -0.2), vec2(3.3, 3.8)), 240)?;
    scene.add_tank(vec2(6.0, 6.0))?;
    for level in 0..5u8 {
        let brick = BodyDef::dynamic().at(vec2(1.0, 0.15 + 0.3 * f32::from(level)));
        let brick = brick.collider(Collider::rectangle(0.3, 0.3).material(Material::WOOD));
        scene.add_painted(brick, colors::sunset(f32::from(level) / 4.0))?;
    }
    let water = scene.simulation.add_fluid(FluidDef::water(0.03))?;
    scene.simulation.fill_fluid(water, Aabb::new(vec2(-3.0, 0.0), vec2(-1.2, 2.1)))?;
    Ok(scene)
}

pub(crate) fn build3d(def: d3::WorldDef) -> Result<Setup3> {
    use d3::prelude::*;

    let view = View::new(vec3(-1.5, 0.0, -0.5), vec3(1.5, 1.3, 0.5)).seen_from(20.0, 24.0);
    let mut scene = Setup3::new(def, view, 240)?;
    scene.add_tank(vec3(3.0, 2.0, 1.0))?;
    let pillar = BodyDef::fixed().at(vec3(0.5, 0.5, 0.0)).collider(Collider::cylinder(1.0, 0.14));
    scene.add_painted(pillar, colors::CRANE)?;
    let water = scene.simulation.add_fluid(FluidDef::water(0.05))?;
    scene.simulation.fill_fluid(water, Aabb::new(vec3(-1.5, 0.0, -0.5), vec3(-0.5, 1.0, 0.5)))?;
    Ok(scene)
}
