//! The scenes by name.

use std::fmt;

use super::{Scene, jointed, piles, stacks, terrain};

/// Every scene.
pub static CATALOGUE: &[Recipe] = &[
    speed("pyramid2d", 5050, |size| Scene::D2(stacks::pyramid(size))),
    speed("pyramid3d", 5050, |size| Scene::D3(stacks::pyramid(size))),
    speed("joint_grid2d", 10000, |size| Scene::D2(jointed::joint_grid(size))),
    speed("joint_grid3d", 10000, |size| Scene::D3(jointed::joint_grid(size))),
    speed("mixed_pile2d", 5000, |size| Scene::D2(piles::mixed_pile(size))),
    speed("mixed_pile3d", 4096, |size| Scene::D3(piles::mixed_pile(size))),
    speed("hull_pile2d", 5000, |size| Scene::D2(piles::hull_pile(size))),
    speed("hull_pile3d", 4096, |size| Scene::D3(piles::hull_pile(size))),
    speed("tumbler2d", 2000, |size| Scene::D2(piles::tumbler(size))),
    speed("tumbler3d", 2000, |size| Scene::D3(piles::tumbler(size))),
    speed("terrain2d", 2000, |size| Scene::D2(terrain::terrain2d(size))),
    speed("terrain3d", 2000, |size| Scene::D3(terrain::terrain3d(size))),
    accuracy("pyramid_rest2d", 5050, |size| Scene::D2(stacks::pyramid_rest(size))),
    accuracy("pyramid_rest3d", 5050, |size| Scene::D3(stacks::pyramid_rest(size))),
    accuracy("tower2d", 50, |size| Scene::D2(stacks::tower(size))),
    accuracy("tower3d", 50, |size| Scene::D3(stacks::tower(size))),
    accuracy("heavy_100_2d", 2, |size| Scene::D2(stacks::heavy::<_, 100>(size))),
    accuracy("heavy_100_3d", 2, |size| Scene::D3(stacks::heavy::<_, 100>(size))),
    accuracy("heavy_1000_2d", 2, |size| Scene::D2(stacks::heavy::<_, 1000>(size))),
    accuracy("heavy_1000_3d", 2, |size| Scene::D3(stacks::heavy::<_, 1000>(size))),
    accuracy("heavy_10000_2d", 2, |size| Scene::D2(stacks::heavy::<_, 10000>(size))),
    accuracy("heavy_10000_3d", 2, |size| Scene::D3(stacks::heavy::<_, 10000>(size))),
    accuracy("chain_100_2d", 30, |size| Scene::D2(jointed::chain::<_, 100>(size))),
    accuracy("chain_100_3d", 30, |size| Scene::D3(jointed::chain::<_, 100>(size))),
    accuracy("chain_1000_2d", 30, |size| Scene::D2(jointed::chain::<_, 1000>(size))),
    accuracy("chain_1000_3d", 30, |size| Scene::D3(jointed::chain::<_, 1000>(size))),
];

/// What a scene is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Large scenes that are run for their time.
    Speed,
    /// Hard scenes that are run for their error.
    Accuracy,
}

impl Group {
    /// The word that selects the whole group.
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Accuracy => "accuracy",
        }
    }
}

/// A named way to make a scene. The same size always gives the same scene.
#[derive(Debug)]
pub struct Recipe {
    /// It ends in `2d` or `3d`.
    pub name: &'static str,
    /// What the scene is for.
    pub group: Group,
    /// The number of bodies that the benchmarks use, the ground aside.
    pub full_size: u32,
    generate: fn(u32) -> Scene,
}

impl Recipe {
    /// The scene as the benchmarks run it.
    pub fn full(&self) -> Scene {
        self.sized(self.full_size)
    }

    /// The scene with about `size` bodies, and at least one. Pyramids and nets round it to whole rows.
    pub fn sized(&self, size: u32) -> Scene {
        (self.generate)(size.max(1))
    }

    fn answers_to(&self, word: &str) -> bool {
        let without_dimension = self.name[..self.name.len() - "2d".len()].trim_end_matches('_');
        [self.name, without_dimension, self.group.name()].contains(&word)
    }
}

const fn speed(name: &'static str, full_size: u32, generate: fn(u32) -> Scene) -> Recipe {
    Recipe { name, group: Group::Speed, full_size, generate }
}

const fn accuracy(name: &'static str, full_size: u32, generate: fn(u32) -> Scene) -> Recipe {
    Recipe { name, group: Group::Accuracy, full_size, generate }
}

/// The scenes that `words` name, in the catalogue's order; no words select the speed scenes.
///
/// A word is a scene's name, a name without its `2d` or `3d` (which selects both), or a group's name.
pub fn select(words: &[impl AsRef<str>]) -> Result<Vec<&'static Recipe>, UnknownScene> {
    if words.is_empty() {
        return select(&[Group::Speed.name()]);
    }
    let words = || words.iter().map(AsRef::as_ref);
    if let Some(unknown) = words().find(|word| !CATALOGUE.iter().any(|recipe| recipe.answers_to(word))) {
        return Err(UnknownScene(unknown.to_owned()));
    }
    Ok(CATALOGUE.iter().filter(|recipe| words().any(|word| recipe.answers_to(word))).collect())
}

/// A word that names no scene.
#[derive(Debug, PartialEq, Eq)]
pub struct UnknownScene(String);

impl fmt::Display for UnknownScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = CATALOGUE.iter().map(|recipe| recipe.name).collect();
        write!(formatter, "no scene is called `{}`; choose speed, accuracy or any of {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownScene {}
