//! The scenes by name.

use std::fmt;

use tumult_blueprint::AnyBlueprint;

use super::{games, islands, jointed, levels, piles, ragdolls, stacks, terrain};

const PYRAMID: &str = "A pyramid of boxes stands still";
const JOINT_GRID: &str = "A hanging net of pinned balls barely stretches";
const MIXED_PILE: &str = "Balls and boxes settle in a bin without sinking into each other";
const HULL_PILE: &str = "Pebbles settle in a bin without sinking into each other";
const TUMBLER: &str = "Boxes tumble in a turning drum, and none gets out";
const TERRAIN: &str = "Bodies roll down a bumpy slope without catching on its edges";
const PROPS: &str = "Props of many sizes and densities land without sinking into each other";
const RAGDOLLS: &str = "Ragdolls fall in heaps, and keep within their joints' limits";
const PLOUGH: &str = "A blade drives through a bed of pebbles, and none passes through it";
const SMASH: &str = "A dense block bursts a weightless wall of boxes";
const MANY_STACKS: &str = "Many small pyramids stand still";
const CONCAVE_PILE: &str = "Rings, mugs, frames and dumbbells settle in a bin without sinking into each other";
const VOXEL_TERRAIN: &str = "Bodies tumble down hills of voxels without sinking into them";
const PYRAMID_REST: &str = "A pyramid does not creep in 20 seconds";
const TOWER: &str = "A column of boxes stays upright";
const HEAVY: &str = "A light box bears a far heavier one";
const CHAIN: &str = "A swinging chain with a heavy end keeps its length";

/// Every scene.
pub static CATALOGUE: &[Generator] = &[
    speed("pyramid2d", PYRAMID, 5050, |size| AnyBlueprint::D2(stacks::pyramid(size))),
    speed("pyramid3d", PYRAMID, 5050, |size| AnyBlueprint::D3(stacks::pyramid(size))),
    speed("joint_grid2d", JOINT_GRID, 10000, |size| AnyBlueprint::D2(jointed::joint_grid(size))),
    speed("joint_grid3d", JOINT_GRID, 10000, |size| AnyBlueprint::D3(jointed::joint_grid(size))),
    speed("mixed_pile2d", MIXED_PILE, 5000, |size| AnyBlueprint::D2(piles::mixed_pile(size))),
    speed("mixed_pile3d", MIXED_PILE, 4096, |size| AnyBlueprint::D3(piles::mixed_pile(size))),
    speed("hull_pile2d", HULL_PILE, 5000, |size| AnyBlueprint::D2(piles::hull_pile(size))),
    speed("hull_pile3d", HULL_PILE, 4096, |size| AnyBlueprint::D3(piles::hull_pile(size))),
    speed("tumbler2d", TUMBLER, 2000, |size| AnyBlueprint::D2(piles::tumbler(size))),
    speed("tumbler3d", TUMBLER, 2000, |size| AnyBlueprint::D3(piles::tumbler(size))),
    speed("terrain2d", TERRAIN, 2000, |size| AnyBlueprint::D2(terrain::terrain2d(size))),
    speed("terrain3d", TERRAIN, 2000, |size| AnyBlueprint::D3(terrain::terrain3d(size))),
    game("props2d", PROPS, 1500, |size| AnyBlueprint::D2(games::props(size))),
    game("props3d", PROPS, 1500, |size| AnyBlueprint::D3(games::props(size))),
    game("ragdolls2d", RAGDOLLS, 4800, |size| AnyBlueprint::D2(ragdolls::ragdolls(size))),
    game("ragdolls3d", RAGDOLLS, 4800, |size| AnyBlueprint::D3(ragdolls::ragdolls(size))),
    game("plough2d", PLOUGH, 5000, |size| AnyBlueprint::D2(games::plough(size))),
    game("plough3d", PLOUGH, 5000, |size| AnyBlueprint::D3(games::plough(size))),
    game("smash2d", SMASH, 8000, |size| AnyBlueprint::D2(games::smash(size))),
    game("smash3d", SMASH, 8000, |size| AnyBlueprint::D3(games::smash(size))),
    game("many_stacks2d", MANY_STACKS, 16500, |size| AnyBlueprint::D2(islands::many_stacks(size))),
    game("many_stacks3d", MANY_STACKS, 16500, |size| AnyBlueprint::D3(islands::many_stacks(size))),
    game("concave_pile3d", CONCAVE_PILE, 500, |size| AnyBlueprint::D3(levels::concave_pile(size))),
    game("voxel_terrain3d", VOXEL_TERRAIN, 2000, |size| AnyBlueprint::D3(levels::voxel_terrain(size))),
    accuracy("pyramid_rest2d", PYRAMID_REST, 5050, |size| AnyBlueprint::D2(stacks::pyramid_rest(size))),
    accuracy("pyramid_rest3d", PYRAMID_REST, 5050, |size| AnyBlueprint::D3(stacks::pyramid_rest(size))),
    accuracy("tower2d", TOWER, 50, |size| AnyBlueprint::D2(stacks::tower(size))),
    accuracy("tower3d", TOWER, 50, |size| AnyBlueprint::D3(stacks::tower(size))),
    accuracy("heavy_100_2d", HEAVY, 2, |size| AnyBlueprint::D2(stacks::heavy::<_, 100>(size))),
    accuracy("heavy_100_3d", HEAVY, 2, |size| AnyBlueprint::D3(stacks::heavy::<_, 100>(size))),
    accuracy("heavy_1000_2d", HEAVY, 2, |size| AnyBlueprint::D2(stacks::heavy::<_, 1000>(size))),
    accuracy("heavy_1000_3d", HEAVY, 2, |size| AnyBlueprint::D3(stacks::heavy::<_, 1000>(size))),
    accuracy("heavy_10000_2d", HEAVY, 2, |size| AnyBlueprint::D2(stacks::heavy::<_, 10000>(size))),
    accuracy("heavy_10000_3d", HEAVY, 2, |size| AnyBlueprint::D3(stacks::heavy::<_, 10000>(size))),
    accuracy("chain_100_2d", CHAIN, 30, |size| AnyBlueprint::D2(jointed::chain::<_, 100>(size))),
    accuracy("chain_100_3d", CHAIN, 30, |size| AnyBlueprint::D3(jointed::chain::<_, 100>(size))),
    accuracy("chain_1000_2d", CHAIN, 30, |size| AnyBlueprint::D2(jointed::chain::<_, 1000>(size))),
    accuracy("chain_1000_3d", CHAIN, 30, |size| AnyBlueprint::D3(jointed::chain::<_, 1000>(size))),
];

/// What a scene is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Large scenes that are run for their time.
    Speed,
    /// Scenes like those of games, with many islands, uneven masses and limited joints. They are run for their time.
    Games,
    /// Hard scenes that are run for their error.
    Accuracy,
}

impl Group {
    /// The word that selects the whole group.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Games => "games",
            Self::Accuracy => "accuracy",
        }
    }
}

/// A named way to make a scene. The same size always gives the same scene.
#[derive(Debug)]
pub struct Generator {
    /// It ends in `2d` or `3d`.
    pub name: &'static str,
    /// One line that says what should happen.
    pub description: &'static str,
    /// What the scene is for.
    pub group: Group,
    /// The number of bodies that the benchmarks use, the ground aside.
    pub full_size: u32,
    generate: fn(u32) -> AnyBlueprint,
}

impl Generator {
    /// The scene as the benchmarks run it.
    pub fn full(&self) -> AnyBlueprint {
        self.sized(self.full_size)
    }

    /// The scene with about `size` bodies, and at least one. It is rounded to whole rows, stacks or dolls.
    pub fn sized(&self, size: u32) -> AnyBlueprint {
        (self.generate)(size.max(1))
    }

    fn answers_to(&self, word: &str) -> bool {
        let without_dimension = self.name[..self.name.len() - "2d".len()].trim_end_matches('_');
        [self.name, without_dimension, self.group.name()].contains(&word)
    }
}

const fn speed(
    name: &'static str,
    description: &'static str,
    full_size: u32,
    generate: fn(u32) -> AnyBlueprint,
) -> Generator {
    Generator { name, description, group: Group::Speed, full_size, generate }
}

const fn game(
    name: &'static str,
    description: &'static str,
    full_size: u32,
    generate: fn(u32) -> AnyBlueprint,
) -> Generator {
    Generator { name, description, group: Group::Games, full_size, generate }
}

const fn accuracy(
    name: &'static str,
    description: &'static str,
    full_size: u32,
    generate: fn(u32) -> AnyBlueprint,
) -> Generator {
    Generator { name, description, group: Group::Accuracy, full_size, generate }
}

/// The scenes that `words` name, in the catalogue's order; no words select the speed scenes.
///
/// A word is a scene's name, a name without its `2d` or `3d` (which selects both), or a group's name.
pub fn select(words: &[impl AsRef<str>]) -> Result<Vec<&'static Generator>, UnknownScene> {
    if words.is_empty() {
        return select(&[Group::Speed.name()]);
    }
    let words = || words.iter().map(AsRef::as_ref);
    if let Some(unknown) = words().find(|word| !CATALOGUE.iter().any(|generator| generator.answers_to(word))) {
        return Err(UnknownScene(unknown.to_owned()));
    }
    Ok(CATALOGUE.iter().filter(|generator| words().any(|word| generator.answers_to(word))).collect())
}

/// A word that names no scene.
#[derive(Debug, PartialEq, Eq)]
pub struct UnknownScene(String);

impl fmt::Display for UnknownScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = CATALOGUE.iter().map(|generator| generator.name).collect();
        write!(
            formatter,
            "no scene is called `{}`; choose speed, games, accuracy or any of {}",
            self.0,
            names.join(", ")
        )
    }
}

impl std::error::Error for UnknownScene {}
