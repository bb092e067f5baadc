//! A tap fills a glass, and is then shut.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

const SIDES: u8 = 12;
/// The inside of the glass, in metres.
const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 0.7;
const WALL: f32 = 0.04;
/// The tap is shut once this many particles are in the top third of the glass.
const FULL: usize = 250;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.6, 0.0, -0.4), vec3(0.6, 1.3, 0.4)).seen_from(15.0, 14.0);
    let mut scene = Setup3::new(def, view, 240)?;
    scene.add_floor()?;
    let width = 2.0 * (RADIUS + WALL) * libm::tanf(std::f32::consts::PI / f32::from(SIDES));
    for side in 0..SIDES {
        let turn = Quat::from_rotation_y(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES));
        let pane = BodyDef::fixed().at(turn * vec3(0.0, 0.5 * HEIGHT, RADIUS + 0.5 * WALL)).rotation(turn);
        scene.add_painted(pane.collider(Collider::cuboid(width, HEIGHT, WALL)), colors::GLASS)?;
    }
    let mouth = vec3(0.0, 1.05, 0.0);
    scene.add_painted(
        BodyDef::fixed().at(mouth + Vec3::Y * 0.12).collider(Collider::cylinder(0.16, 0.08)),
        colors::STEEL,
    )?;
    scene.add_beam(mouth + Vec3::Y * 0.16, mouth + vec3(-0.9, 0.16, 0.0))?;
    // To one side of the stream.
    let gauge = BodyDef::fixed().at(vec3(0.2, 0.55, 0.0)).collider(Collider::cuboid(0.2, 0.2, 0.5).sensor());
    let gauge = scene.add_painted(gauge, colors::GLASS.with_alpha(0))?;
    let gauge = scene.world().body(gauge)?.colliders().next().expect("it was given one");

    let water = scene.simulation.add_fluid(FluidDef::water(0.03))?;
    let open = Nozzle::new(mouth, Vec3::NEG_Y * 2.5, 0.15);
    let tap = scene.simulation.fluid_mut(water)?.add_nozzle(open)?;
    Ok(scene.script(move |simulation, _| {
        if simulation.fluid_particles_in(gauge)?.count() > FULL {
            simulation.fluid_mut(water)?.set_nozzle(tap, Nozzle::new(mouth, Vec3::ZERO, open.width))?;
        }
        Ok(())
    }))
}
