//! Concave props heap up, and hang on pegs by their holes.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::blueprint::Random;
use crate::draw::{View, colors};
use crate::meshes;
use crate::setup::Setup3;

pub(crate) fn build(def: WorldDef, size: u32) -> Result<Setup3> {
    let view = View::new(vec3(-4.5, 0.0, -3.0), vec3(4.5, 3.0, 3.0)).seen_from(15.0, 28.0);
    let mut scene = Setup3::new(def, view, 420)?;
    scene.add_floor()?;
    let props = meshes::props().map(|(vertices, triangles)| Shape::convex_decomposition(vertices, triangles));
    let mut random = Random::new(1);
    for index in 0..size {
        let place = vec3((index % 3) as f32 - 2.2, 1.0 + (index / 9) as f32, (index / 3 % 3) as f32 - 1.0) * 1.05;
        let (kind, scale) = (index as usize % 4, random.between(0.7, 1.0));
        let prop = BodyDef::dynamic().at(place).rotation(random.rotation(true));
        scene.add_painted(prop.collider(props[kind].scaled(Vec3::splat(scale))), colors::sunset(kind as f32 / 3.0))?;
    }

    scene.add_beam(vec3(3.6, 0.0, 1.5), vec3(3.6, 1.8, 1.5))?;
    for level in 0..6u8 {
        let hoop = BodyDef::dynamic().at(vec3(3.6, 2.5 + f32::from(level), 1.5) + random.jitter(Vec3::splat(0.08)));
        let kind = usize::from(level % 2 * 2);
        scene.add_painted(hoop.collider(props[kind].clone()), colors::sunset(kind as f32 / 3.0))?;
    }
    Ok(scene)
}
