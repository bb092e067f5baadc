//! Gooey fluid is poured over two shelves into a tank, and then stirred by a pointer.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

/// The pointer comes after this many steps.
const POURING: usize = 330;
const POINTER_RADIUS: f32 = 2.2;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-7.0, -0.4), vec2(7.0, 8.4)), 600)?;
    scene.add_tank(vec2(12.0, 8.0))?;
    for (at, tilt) in [(vec2(-3.6, 6.2), -0.3), (vec2(0.4, 4.6), 0.3)] {
        let shelf = BodyDef::fixed().at(at).rotation(tilt).collider(Collider::rectangle(3.5, 0.15));
        scene.add_painted(shelf, colors::STEEL)?;
    }
    let goo = scene.simulation.add_fluid(FluidDef::relaxation(0.35).color(Color::rgb(60, 190, 150)))?;
    Ok(scene.script(move |simulation, tick| {
        let angle = 0.03 * tick.step as f32;
        let (pointer, stirs) =
            (vec2(3.5 * libm::cosf(angle), 2.4 + 0.6 * libm::sinf(2.0 * angle)), tick.step > POURING);
        let goo = simulation.fluid_mut(goo)?;
        goo.emit(vec2(-4.8, 7.7), if tick.step < POURING - 30 { 6 } else { 0 }, vec2(2.0, -6.0))?;
        if stirs {
            goo.attract(pointer, POINTER_RADIUS, 45.0)?;
            tick.overlay.push(Figure::Ball(POINTER_RADIUS), Pose::at(pointer), colors::TRACER.with_alpha(24));
        }
        Ok(())
    }))
}
