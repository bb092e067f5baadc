//! Water from a flume fills the buckets of a wheel, and turns it against a brake.

use std::f32::consts::TAU;

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

const AXLE: Vec2 = vec2(0.0, 1.7);
const BUCKETS: u8 = 10;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-3.2, -0.2), vec2(3.2, 3.9)), 480)?;
    let floor = scene.add_floor()?;
    let flume = BodyDef::fixed().at(vec2(-2.1, 3.25)).rotation(-0.08).collider(Collider::rectangle(3.0, 0.08));
    scene.add_painted(flume, colors::STEEL)?;

    let mut wheel = BodyDef::dynamic().at(AXLE).collider(Collider::circle(0.8).density(0.2));
    for turn in (0..BUCKETS).map(|bucket| Rot2::from_angle(TAU * f32::from(bucket) / f32::from(BUCKETS))) {
        let bottom = Collider::rectangle(0.45, 0.05).at(turn * vec2(1.0, 0.0));
        let lip = Collider::rectangle(0.05, 0.3).at(turn * vec2(1.2, 0.125));
        wheel = wheel.collider(bottom.rotation(turn)).collider(lip.rotation(turn));
    }
    let wheel = scene.add_painted(wheel.angular_damping(2.0), colors::WOOD)?;
    scene.world().add_joint(JointDef::revolute(floor, wheel, AXLE))?;

    let water = scene.simulation.add_fluid(FluidDef::water(0.04))?;
    Ok(scene.script(move |simulation, tick| {
        // A block of 4 × 4 is due each time that the last has moved its own length.
        let is_due = tick.step % 5 == 0;
        let water = simulation.fluid_mut(water)?;
        water.emit(vec2(-3.05, 3.48), if is_due { 16 } else { 0 }, vec2(1.92, 0.0))?;
        water.retain(|_, position| position.x.abs() < 3.6);
        Ok(())
    }))
}
