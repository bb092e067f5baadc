//! A cannonball tears through a sheet that is stretched between two bars.

use std::f32::consts::FRAC_PI_2;

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup3;

const COLUMNS: usize = 37;
const ROWS: usize = 29;
const SPACING: f32 = 0.08;
const TOP: f32 = 2.7;
const SPARK_STEPS: usize = 12;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-1.7, 0.0, -0.5), vec3(1.7, 2.9, 1.5)).seen_from(28.0, 12.0);
    let mut scene = Setup3::new(def, view, 180)?;
    scene.add_floor()?;
    for height in [TOP + 0.07, TOP - SPACING * (ROWS - 1) as f32 - 0.07] {
        scene.add_beam(vec3(-1.6, height, 0.0), vec3(1.6, height, 0.0))?;
    }
    let ball = BodyDef::dynamic().at(vec3(0.0, 1.0, -4.0)).velocity(vec3(0.0, 3.2, 9.5)).mass(60.0);
    scene.add_painted(ball.collider(Collider::sphere(0.35).rolling_resistance(0.3)), colors::STEEL)?;

    let corner = vec3(-0.5 * SPACING * (COLUMNS - 1) as f32, TOP, 0.0);
    let def = SoftBodyDef::grid(COLUMNS, ROWS, SPACING).at(corner).rotation(Quat::from_rotation_x(FRAC_PI_2));
    let def = ((ROWS - 1) * COLUMNS..ROWS * COLUMNS).fold(def, SoftBodyDef::pin).total_mass(3.0);
    let def = def.stiffness(0.96).tear_strain(0.25);
    scene.add_soft(def, SoftBodyStyle::chequered(4, [colors::BELT, colors::LINEN]))?;

    let mut sparks = Vec::new();
    Ok(scene.script(move |simulation, tick| {
        let step = tick.step;
        for (_, event) in simulation.soft_events() {
            if let SoftEvent::Torn { position, .. } = event {
                sparks.push((step, position));
            }
        }
        sparks.retain(|&(born, _)| step < born + SPARK_STEPS);
        sparks.iter().for_each(|&(_, position)| tick.overlay.point(position, colors::TRACER));
        Ok(())
    }))
}
