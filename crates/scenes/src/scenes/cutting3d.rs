//! A blade slashes across a curtain, whose lower part peels off and falls.

use std::f32::consts::FRAC_PI_2;

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup3;

const RAIL: f32 = 2.6;
/// Where the middle of the blade starts and ends.
const STROKE: [Vec3; 2] = [vec3(-1.6, 2.0, 0.0), vec3(1.6, 1.1, 0.0)];

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-1.7, 0.0, -0.5), vec3(1.7, 2.8, 0.5)).seen_from(22.0, 12.0);
    let mut scene = Setup3::new(def, view, 240)?;
    scene.add_floor()?;
    scene.add_beam(vec3(-1.5, RAIL + 0.07, 0.0), vec3(1.5, RAIL + 0.07, 0.0))?;
    let def = SoftBodyDef::grid(41, 33, 0.065).at(vec3(-1.3, RAIL, 0.0)).rotation(Quat::from_rotation_x(FRAC_PI_2));
    let style = SoftBodyStyle::cells(|cell| [colors::GRASS, colors::LINEN][cell.x as usize / 4 % 2]);
    let curtain = scene.add_soft(def.total_mass(2.0).wind(Vec3::Z * 0.7), style)?;

    let edge = |middle: Vec3| [middle - Vec3::Z, middle + Vec3::Z];
    let mut last = STROKE[0];
    Ok(scene.script(move |simulation, tick| {
        let middle = STROKE[0].lerp(STROKE[1], tick.ease(30..110));
        let [hilt, tip] = edge(middle);
        tick.overlay.line(hilt, tip, colors::TRACER);
        simulation.soft_body_mut(curtain)?.cut(edge(std::mem::replace(&mut last, middle)), [hilt, tip]).map(drop)
    }))
}
