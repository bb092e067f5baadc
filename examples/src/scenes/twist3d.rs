//! A hanging sheet is wrung by a bar that is pinned to its hem.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::BVec3;
use tumult::Result;
use tumult::d3::prelude::*;

use super::{Setup3, Soft, colors};
use crate::render::View;

const COLUMNS: usize = 21;
const ROWS: usize = 37;
const SPACING: f32 = 0.07;
const TOP: f32 = 3.0;
/// At half a turn a second, this is twice round.
const TURNING: usize = 240;

pub(super) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-1.0, 0.2, -0.5), vec3(1.0, 3.1, 0.5)).seen_from(20.0, 10.0);
    let mut scene = Setup3::new(def, view, 300)?;
    scene.add_floor()?;
    scene.add_beam(vec3(-0.9, TOP + 0.07, 0.0), vec3(0.9, TOP + 0.07, 0.0))?;
    let hem = TOP - SPACING * (ROWS - 1) as f32;
    let bar = BodyDef::dynamic().at(Vec3::Y * (hem - 0.07)).mass(2.0).lock_axes(BVec3::new(true, false, true));
    let bar = scene.add_painted(bar.collider(Collider::cuboid(1.6, 0.06, 0.06)), colors::WOOD)?;

    let corner = vec3(-0.5 * SPACING * (COLUMNS - 1) as f32, TOP, 0.0);
    let def = SoftBodyDef::grid(COLUMNS, ROWS, SPACING).at(corner).rotation(Quat::from_rotation_x(FRAC_PI_2));
    let mut sheet = Soft::painted(def.total_mass(2.0), |cell| colors::sunset((cell.x / 4) as f32 / 4.0))?;
    for index in (ROWS - 1) * COLUMNS..ROWS * COLUMNS {
        sheet.body().pin_to_body(index, &scene.world, bar)?;
    }
    scene.add_particles(sheet);
    Ok(scene.script(move |world, tick| {
        world.body_mut(bar)?.set_angular_velocity(Vec3::Y * if tick.step < TURNING { PI } else { 0.0 })
    }))
}
