//! Honey is poured over a ball.

use tumult::Result;
use tumult::d3::prelude::*;

use super::liquid::{Liquid, Look};
use super::{Setup3, colors};
use crate::render::View;

pub(super) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.7, 0.0, -0.7), vec3(0.7, 1.3, 0.7)).seen_from(20.0, 16.0);
    let mut scene = Setup3::new(def, view, 300)?;
    scene.add_floor()?;
    scene.add_painted(BodyDef::fixed().at(vec3(0.0, 0.3, 0.0)).collider(Collider::sphere(0.3)), colors::STEEL)?;
    // Real honey would look as runny as this only at a tenth of the size.
    let honey = Water::new(0.04).with_viscosity(0.1).with_surface_tension(0.004);
    let fluid = Fluid::new(FluidDef::new(honey).capacity(2500).color(Color::rgb(236, 164, 36)))?;
    let honey = scene.add_particles(Liquid { fluid, look: Look::Surface });
    Ok(scene.script(move |_, tick| {
        if tick.step % 8 == 0 {
            let sway = 0.08 * libm::sinf(0.03 * tick.step as f32);
            tick.particles(honey)?.fluid.emit(vec3(sway, 1.15, 0.0), 64, Vec3::NEG_Y * 0.6)?;
        }
        Ok(())
    }))
}
