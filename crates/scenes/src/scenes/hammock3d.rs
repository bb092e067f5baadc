//! A sheet hung by its corners catches a crate twenty times its mass, and some balls.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{SoftBodyStyle, View, colors};
use crate::setup::Setup3;

const COLUMNS: usize = 31;
const ROWS: usize = 21;
const SPACING: f32 = 0.1;
const CORNER: Vec3 = vec3(-1.5, 1.5, -1.0);
/// The pins move this way toward the middle, to leave it slack.
const DRAWN_IN: Vec3 = vec3(0.85, 1.0, 0.85);
const MASS: f32 = 2.0;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-1.6, 0.0, -1.0), vec3(1.6, 2.2, 1.0)).seen_from(25.0, 24.0);
    let mut scene = Setup3::new(def, view, 600)?;
    scene.add_floor()?;
    let def =
        SoftBodyDef::grid(COLUMNS, ROWS, SPACING).at(CORNER).unpinned().stiffness(1.0).total_mass(MASS).damping(2.5);
    let hammock =
        scene.add_soft(def, SoftBodyStyle::cells(|cell| [colors::GRASS, colors::LINEN][cell.y as usize / 2 % 2]))?;
    let positions = scene.simulation.soft_body(hammock)?.positions();
    let corners = [0, COLUMNS - 1, (ROWS - 1) * COLUMNS, ROWS * COLUMNS - 1].map(|index| (index, positions[index]));
    for (index, start) in corners {
        scene.simulation.soft_body_mut(hammock)?.pin(index)?;
        let post = start * DRAWN_IN + start.signum().with_y(0.0) * 0.06;
        scene.add_beam(post.with_y(0.0), post)?;
    }

    let load = BodyDef::dynamic().at(vec3(0.05, 1.85, 0.0)).rotation(Quat::from_rotation_y(0.4)).mass(20.0 * MASS);
    scene.add_painted(load.collider(Collider::cuboid(0.6, 0.6, 0.6)), colors::WOOD)?;
    for (shade, at) in [(0.2, vec3(-0.7, 2.6, 0.1)), (0.5, vec3(0.8, 3.2, -0.1)), (0.9, vec3(-0.6, 3.8, -0.2))] {
        scene
            .add_painted(BodyDef::dynamic().at(at).mass(2.0).collider(Collider::sphere(0.17)), colors::sunset(shade))?;
    }
    Ok(scene.script(move |simulation, tick| {
        let scale = Vec3::ONE.lerp(DRAWN_IN, tick.ease(0..20));
        let hammock = simulation.soft_body_mut(hammock)?;
        corners.iter().try_for_each(|&(index, start)| hammock.set_position(index, start * scale))
    }))
}
