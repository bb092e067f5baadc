//! A vortex field spins a tank of water, whose surface sinks into a funnel.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.9, 0.0, -0.9), vec3(0.9, 0.8, 0.9)).seen_from(25.0, 38.0);
    let mut scene = Setup3::new(def, view, 300)?;
    scene.add_tank(vec3(1.8, 1.2, 1.8))?;
    let vortex = Field::vortex().axis(Vec3::Y).perpendicular(22.0).falloff_pow(4.0).falloff_max(0.8).damping(0.8);
    scene.add_field("vortex", vortex)?;
    let duck = BodyDef::dynamic().at(vec3(0.5, 0.6, 0.0)).collider(Collider::sphere(0.12).density(300.0));
    scene.add_painted(duck, colors::CRANE)?;
    let water = scene.simulation.add_fluid(FluidDef::water(0.06))?;
    scene.simulation.fill_fluid(water, Aabb::new(vec3(-0.9, 0.0, -0.9), vec3(0.9, 0.42, 0.9)))?;
    Ok(scene)
}
