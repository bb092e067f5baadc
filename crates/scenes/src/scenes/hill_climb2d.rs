//! The side-on car drives over hills, and through a stack of crates.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

const END: f32 = 300.0;

fn height(x: f32) -> f32 {
    let roughness = ((x - 30.0) / 40.0).clamp(0.0, 1.0);
    roughness * (2.5 * libm::sinf(0.11 * x) + 0.5 * libm::sinf(0.43 * x))
}

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-11.0, -5.0), vec2(11.0, 7.0)), 720)?;
    let surface = (-40..=2 * END as i16).map(|index| 0.5 * f32::from(index)).map(|x| vec2(x, height(x))).rev();
    let walls = [
        vec2(-20.0, 9.0),
        vec2(-21.0, 9.0),
        vec2(-21.0, -12.0),
        vec2(END + 1.0, -12.0),
        vec2(END + 1.0, 12.0),
        vec2(END, 12.0),
    ];
    scene.add_painted(BodyDef::fixed().collider(Collider::polygon(surface.chain(walls))), colors::GRASS)?;
    for index in 0..6u8 {
        let place = vec2(16.0 + 0.7 * f32::from(index % 2), 0.3 + 0.6 * f32::from(index / 2));
        scene.add_painted(
            BodyDef::dynamic().at(place).mass(12.0).collider(Collider::rectangle(0.6, 0.6)),
            colors::WOOD,
        )?;
    }
    let car = scene.world().add_vehicle(VehicleDef::car())?;
    scene.paint_body(car, colors::RED)?;

    Ok(scene.driven_by("Left and right drive, and Space brakes").script(move |simulation, tick| {
        let world = simulation.world_mut();
        tick.view.center_on(world.body(car)?.position() + vec2(3.0, 1.0));
        let mut car = world.vehicle_mut(car)?;
        car.set_throttle(tick.keys.map_or((11.0 - car.speed()).max(0.0), |keys| keys.stick.x))?;
        car.set_brake(f32::from(tick.keys.is_some_and(|keys| keys.action)))
    }))
}
