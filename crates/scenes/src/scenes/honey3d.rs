//! Honey is poured over a ball.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

/// The spout runs dry after this many steps.
const POURING: usize = 278;
const WIDTH: f32 = 0.16;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.7, 0.0, -0.7), vec3(0.7, 1.3, 0.7)).seen_from(20.0, 16.0);
    let mut scene = Setup3::new(def, view, 300)?;
    scene.add_floor()?;
    scene.add_painted(BodyDef::fixed().at(vec3(0.0, 0.3, 0.0)).collider(Collider::sphere(0.3)), colors::STEEL)?;
    let honey = scene.simulation.add_fluid(FluidDef::water(0.04).material(FluidMaterial::honey()))?;
    let spout = scene.simulation.fluid_mut(honey)?.add_nozzle(Nozzle::new(Vec3::Y, Vec3::ZERO, WIDTH))?;
    Ok(scene.script(move |simulation, tick| {
        let mouth = vec3(0.1 * libm::sinf(0.03 * tick.step as f32), 1.05, 0.0);
        let speed = if tick.step < POURING { 1.5 } else { 0.0 };
        simulation.fluid_mut(honey)?.set_nozzle(spout, Nozzle::new(mouth, Vec3::NEG_Y * speed, WIDTH))
    }))
}
