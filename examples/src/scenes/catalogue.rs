//! The table of scenes.

use std::fmt;

use super::scene::Build::{self, D2, D3, Sized2, Sized3};
use super::{Scene, Topic, benchmark, bullets, materials2d, materials3d, shapes2d, shapes3d, showcase2d, showcase3d};
use crate::blueprint;

/// The scene that the testbed runs when it is given none.
pub const DEFAULT_SCENE: &str = "showcase3d";

/// The name, the topic, how to build it, and what to look for.
#[rustfmt::skip]
const SCENES: &[(&str, Topic, Build, &str)] = &[
    ("showcase2d", Topic::Showcase, Sized2(900, showcase2d::build), "A wrecking ball on a chain fells three brick towers"),
    ("showcase3d", Topic::Showcase, Sized3(1200, showcase3d::build), "A wrecking ball on a chain fells three round towers"),
    ("shapes2d", Topic::Bodies, D2(shapes2d::build), "Every kind of collider comes to rest, and turns grey as it falls asleep"),
    ("shapes3d", Topic::Bodies, D3(shapes3d::build), "Every kind of collider comes to rest, and turns grey as it falls asleep"),
    ("materials2d", Topic::Bodies, D2(materials2d::build), "Friction, bounce, presets, rolling, a conveyor and a one-way platform"),
    ("materials3d", Topic::Bodies, D3(materials3d::build), "Friction, bounce, presets, rolling, a conveyor and a one-way platform"),
    ("bullets2d", Topic::Bodies, D2(bullets::build2d), "No shot at 300 m/s passes a thin wall, a segment or a hinged plate"),
    ("bullets3d", Topic::Bodies, D3(bullets::build3d), "No shot at 300 m/s passes a thin wall, a mesh or a hanging plate"),
];

/// Every scene: those of the table, then those of the benchmarks.
pub fn all() -> impl Iterator<Item = Scene> {
    let written = SCENES.iter().map(|&(name, topic, build, look_for)| Scene { name, topic, look_for, build });
    written.chain(blueprint::CATALOGUE.iter().map(benchmark::scene))
}

/// The scene called `name`.
pub fn find(name: &str) -> Result<Scene, NoSuchScene> {
    all().find(|scene| scene.name == name).ok_or_else(|| {
        let nearest = all().map(|scene| scene.name).min_by_key(|known| strsim::damerau_levenshtein(known, name));
        NoSuchScene { name: name.to_owned(), nearest: nearest.unwrap_or(DEFAULT_SCENE) }
    })
}

/// A name that no scene has.
#[derive(Debug, PartialEq, Eq)]
pub struct NoSuchScene {
    name: String,
    nearest: &'static str,
}

impl fmt::Display for NoSuchScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no scene is called `{}`; the nearest is `{}`", self.name, self.nearest)
    }
}

impl std::error::Error for NoSuchScene {}
