//! A flag flies in a wind, with lift, drag and turbulence.

use glam::{Mat3, vec2};
use tumult::Result;
use tumult::d3::prelude::*;

use super::{Setup3, Soft, colors};
use crate::render::View;

pub(super) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-0.4, 1.6, -0.6), vec3(2.8, 4.2, 0.6)).seen_from(20.0, 12.0);
    let mut scene = Setup3::new(def, view, 300)?;
    scene.add_floor()?;
    scene.add_beam(vec3(-0.07, 0.0, 0.0), vec3(-0.07, 4.1, 0.0))?;
    scene.fields().add_active(Field::turbulence().strength(60.0).frequency(1.3))?;

    // Row 0 runs up the pole, and the rows follow each other down the wind.
    let hoisted = Quat::from_mat3(&Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X));
    let def = SoftBodyDef::grid(21, 33, 0.075).at(vec3(0.0, 2.5, 0.0)).rotation(hoisted).total_mass(0.8);
    let flag = scene.add_particles(Soft::painted(def.stiffness(1.0).damping(0.2), |cell| {
        colors::sunset(((cell.y + cell.x.abs_diff(10)) / 7) as f32 / 5.0)
    })?);

    let gusts = Perlin::new(PerlinDef::default().frequency(0.7))?;
    Ok(scene.script(move |_, tick| {
        let gust = |channel: f32| gusts.sample2(vec2(tick.step as f32 / 60.0, channel));
        let wind = vec3(9.0 + 4.0 * gust(0.5), 0.0, 4.0 * gust(7.5));
        tick.particles(flag)?.body().set_wind(Some(wind))
    }))
}
