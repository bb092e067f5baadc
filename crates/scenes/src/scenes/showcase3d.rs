//! Bodies, cloth, fluid and wind at once: water pours on a sheet, crates float in it, and a flag flies in gusts.

use tumult::Result;
use tumult::d3::prelude::*;

use super::{flag3d, fountain};
use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup3;

const SIDE: usize = 17;
const WIDTH: f32 = 2.5;
const RIM: f32 = 1.5;
/// The rim is drawn in to this share of the sheet's width, which leaves it slack.
const DRAWN_IN: f32 = 0.92;
const SPACING: f32 = 0.09;
/// In m²/s. Drops this large would otherwise bounce out of the empty sheet.
const VISCOSITY: f32 = 0.006;
const DROPS: usize = 1550;
const NOZZLE: Vec3 = vec3(-0.3, 2.05, -0.25);
/// The step at which each crate is dropped, where, and its density.
const CRATES: [(usize, Vec3, f32); 3] =
    [(250, vec3(0.4, 1.8, 0.3), 300.0), (320, vec3(0.45, 1.8, -0.4), 450.0), (390, vec3(-0.3, 1.8, 0.5), 200.0)];

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-2.1, 0.0, -0.8), vec3(3.4, 3.15, 1.0)).seen_from(14.0, 27.0);
    let mut scene = Setup3::new(def, view, 600)?;
    scene.add_floor()?;
    add_frame(&mut scene)?;
    add_tower(&mut scene)?;
    let (sheet, rim) = add_sheet(&mut scene)?;
    let flag = flag3d::add_flag(&mut scene, vec3(1.9, 2.3, -1.3), [11, 17], 0.1)?;
    let water = scene.simulation.add_fluid(FluidDef::new(Water::new(SPACING).with_viscosity(VISCOSITY)))?;

    let gusts = Perlin::new(PerlinDef::default().frequency(0.7))?;
    let nozzle = (0..16u8).map(|index| vec3(f32::from(index % 4) - 1.5, 0.0, f32::from(index / 4) - 1.5));
    let nozzle: Vec<_> = nozzle.filter(|place| place.length() < 2.0).map(|place| NOZZLE + place * SPACING).collect();
    Ok(scene.script(move |simulation, tick| {
        let scale = 1.0 + (DRAWN_IN - 1.0) * tick.ease(0..20);
        let sheet = simulation.soft_body_mut(sheet)?;
        rim.iter().try_for_each(|&(index, start)| sheet.set_position(index, (start * scale).with_y(RIM)))?;
        simulation.soft_body_mut(flag)?.set_wind(Some(flag3d::wind(&gusts, tick.step)))?;
        fountain::pour(simulation.fluid_mut(water)?, &nozzle, DROPS, tick.step)?;
        for (_, place, density) in CRATES.into_iter().filter(|&(step, ..)| step == tick.step) {
            let shape = Collider::cuboid(0.42, 0.3, 0.42).density(density).user_data(colors::paint(colors::WOOD));
            let def = BodyDef::dynamic().at(place).rotation(Quat::from_scaled_axis(place * 0.3));
            simulation.world_mut().add_body(def.collider(shape))?;
        }
        Ok(())
    }))
}

/// The sheet, and each particle of its rim with where that starts.
fn add_sheet(scene: &mut Setup3) -> Result<(SoftBodyId, Vec<(usize, Vec3)>)> {
    let def = SoftBodyDef::grid(SIDE, SIDE, WIDTH / (SIDE - 1) as f32).at(vec3(-WIDTH / 2.0, RIM, -WIDTH / 2.0));
    let def = def.total_mass(80.0).stiffness(0.8).damping(3.0).self_collision(false).color(colors::RED);
    let rim = (0..SIDE * SIDE).filter(|index| [index % SIDE, index / SIDE].iter().any(|line| line % (SIDE - 1) == 0));
    let stripes = SoftBodyStyle::cells(|cell| [colors::RED, colors::LINEN][cell.x as usize / 2 % 2]);
    let sheet = scene.add_soft(rim.clone().fold(def, SoftBodyDef::pin), stripes)?;
    let positions = scene.simulation.soft_body(sheet)?.positions();
    Ok((sheet, rim.map(|index| (index, positions[index])).collect()))
}

/// The rails that the sheet hangs from, and the pipe above it.
fn add_frame(scene: &mut Setup3) -> Result<()> {
    let reach = WIDTH / 2.0 * DRAWN_IN + 0.05;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x * reach, RIM, z * reach));
    for (index, corner) in corners.into_iter().enumerate() {
        for end in [corner.with_y(0.0), corners[(index + 1) % 4]] {
            scene.add_beam(corner, end)?;
        }
    }
    let (mouth, bend) = (NOZZLE + Vec3::Y * 0.2, vec3(-1.9, NOZZLE.y + 0.45, NOZZLE.z));
    let arm = Collider::capsule(mouth.x - bend.x, 0.11).rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let pipe = [
        Collider::cylinder(bend.y, 0.11).at(bend.with_y(bend.y / 2.0)),
        arm.at(bend.with_x(bend.x.midpoint(mouth.x))),
        Collider::cylinder(0.3, 0.19).at(mouth),
    ];
    scene.add_painted(pipe.into_iter().fold(BodyDef::fixed(), BodyDef::collider), colors::CRANE).map(drop)
}

/// Something to throw things at.
fn add_tower(scene: &mut Setup3) -> Result<()> {
    let brick = BodyDef::dynamic().collider(Collider::cuboid(0.72, 0.16, 0.22).density(400.0));
    for level in 0..9u8 {
        let turn = Quat::from_rotation_y(0.5 + f32::from(level) * std::f32::consts::FRAC_PI_2);
        for offset in [-0.25, 0.0, 0.25] {
            let position = vec3(2.6, 0.08 + 0.16 * f32::from(level), 0.3) + turn * Vec3::Z * offset;
            scene.add_painted(brick.clone().at(position).rotation(turn), colors::sunset(f32::from(level) / 8.0))?;
        }
    }
    Ok(())
}
