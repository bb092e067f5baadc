//! Bodies, cloth, fluid and wind at once: water pours on a rope, crates float in it, and a flag flies in gusts.

use std::f32::consts::FRAC_PI_2;

use tumult::Result;
use tumult::d2::prelude::*;

use super::{flag3d, fountain};
use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup2;

const LINKS: usize = 56;
const RIM: f32 = 2.3;
/// Half the length of the rope, and half the gap between the posts that its ends are drawn in to.
const REACH: [f32; 2] = [2.38, 2.25];
const SPACING: f32 = 0.045;
const DROPS: usize = 1300;
const NOZZLE: Vec2 = vec2(-1.2, 3.3);
/// The top of the flag's hoist.
const HOIST: Vec2 = vec2(3.0, 4.9);
/// The step at which each crate is dropped, where, and its density.
const CRATES: [(usize, f32, f32); 3] = [(380, 0.2, 0.3), (480, 0.2, 0.5), (430, 1.1, 0.2)];

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-3.6, -0.3), vec2(5.4, 5.3)), 600)?;
    scene.add_floor()?;
    add_frame(&mut scene)?;
    add_pyramid(&mut scene)?;
    let rope = SoftBodyDef::rope(vec2(-REACH[0], RIM), vec2(REACH[0], RIM), LINKS).pin(0).pin(LINKS);
    let rope = rope.total_mass(0.3).stiffness(0.8).damping(3.0).self_collision(false).color(colors::RED);
    let stripes = [colors::RED, colors::LINEN].into_iter().flat_map(|color| [color; 4]).collect();
    let rope = scene.add_soft(rope, SoftBodyStyle::Spheres(0.055, stripes))?;
    let water = scene.simulation.add_fluid(FluidDef::water(SPACING))?;

    // Row 0 runs down the pole, and the rows follow each other down the wind.
    let flag = SoftBodyDef::grid(11, 19, 0.09).at(HOIST).rotation(-FRAC_PI_2).total_mass(0.5).shear_stiffness(0.0);
    let flag = flag.self_collision(false).color(colors::CRANE);
    let flag = scene.add_soft(flag, SoftBodyStyle::cells(|cell| flag3d::chevrons(cell, [11, 19])))?;
    let wind = scene.add_field("gusts", Field::wind().at(HOIST - Vec2::Y * 0.6).radius(1.0))?;

    let gusts = Perlin::new(PerlinDef::default().frequency(0.7))?;
    let nozzle = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0].map(|place| NOZZLE + Vec2::X * place * SPACING);
    Ok(scene.script(move |simulation, tick| {
        let reach = REACH[0] + (REACH[1] - REACH[0]) * tick.ease(0..20);
        for (end, x) in [(0, -reach), (LINKS, reach)] {
            simulation.soft_body_mut(rope)?.set_position(end, vec2(x, RIM))?;
        }
        let speed = flag3d::wind(&gusts, tick.step).x;
        simulation.fields_mut().edit(wind, |field| field.strength(0.9 * speed * speed))?;
        if simulation.fields().is_active(wind)? {
            flutter(simulation.soft_body_mut(flag)?, speed, tick.step)?;
        }
        fountain::pour(simulation.fluid_mut(water)?, &nozzle, DROPS, tick.step)?;
        for (_, x, density) in CRATES.into_iter().filter(|&(step, ..)| step == tick.step) {
            let shape = Collider::rectangle(0.55, 0.36).density(density).user_data(colors::paint(colors::WOOD));
            simulation.world_mut().add_body(BodyDef::dynamic().at(vec2(x, 2.9)).rotation(x).collider(shape))?;
        }
        Ok(())
    }))
}

/// Air cannot get behind cloth in the plane, so the eddies that run down a flag are put in as forces.
fn flutter(flag: &mut SoftBody, wind_speed: f32, step: usize) -> Result<()> {
    for index in 0..flag.particle_count() {
        let wave = libm::sinf(5.0 * flag.positions()[index].x - 0.16 * step as f32);
        flag.apply_force(index, Vec2::Y * flag.particle_mass() * wind_speed * 5.0 * wave)?;
    }
    Ok(())
}

/// The posts that the rope hangs from, the flagpole and the pipe.
fn add_frame(scene: &mut Setup2) -> Result<()> {
    let post = |x: f32, height: f32, width: f32| Collider::rectangle(width, height).at(vec2(x, height / 2.0));
    let posts = [
        post(-REACH[1] - 0.06, RIM - 0.05, 0.12),
        post(REACH[1] + 0.06, RIM - 0.05, 0.12),
        post(HOIST.x - 0.07, HOIST.y + 0.1, 0.07),
    ];
    scene.add_painted(posts.into_iter().fold(BodyDef::fixed(), BodyDef::collider), colors::STEEL)?;
    let bend = vec2(-3.0, NOZZLE.y + 0.42);
    let pipe = [
        post(bend.x, bend.y + 0.11, 0.22),
        Collider::rectangle(NOZZLE.x - bend.x, 0.22).at(bend.with_x(bend.x.midpoint(NOZZLE.x))),
        Collider::rectangle(0.4, 0.5).at(NOZZLE + Vec2::Y * 0.28),
    ];
    scene.add_painted(pipe.into_iter().fold(BodyDef::fixed(), BodyDef::collider), colors::CRANE).map(drop)
}

/// Something to throw things at, and to slice.
fn add_pyramid(scene: &mut Setup2) -> Result<()> {
    for (level, place) in (0..6u8).flat_map(|level| (level..6).map(move |place| (f32::from(level), f32::from(place)))) {
        let position = vec2(3.4 + 0.32 * (place - level / 2.0), 0.15 + 0.3 * level);
        let brick = BodyDef::dynamic().at(position).collider(Collider::rectangle(0.3, 0.3).density(0.4));
        scene.add_painted(brick, colors::sunset(level / 5.0))?;
    }
    Ok(())
}
