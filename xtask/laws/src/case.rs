//! Names each generated scene, so that it can be run again.

use crate::engine::Engine;
use crate::generate::{Generator, rebuild};
use crate::laws::{Law, Objection, Verdict};
use crate::random::Random;
use crate::scene::Scene;

/// How many scenes are drawn for one case, at most, to find one that meets the law's premise.
const DRAWS: u64 = 6;

/// What a scene is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Rigid bodies with no joints.
    Contacts,
    /// Rigid bodies with joints.
    Mechanisms,
    /// A character.
    Characters,
    /// Cloth, soft solids and fluid, alone or with rigid bodies.
    Particles,
}

impl Family {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Contacts, Self::Mechanisms, Self::Characters, Self::Particles];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["contacts", "mechanisms", "characters", "particles"][self as usize]
    }

    /// The families that a law applies to. Seeds take them in turn, so one that is repeated gets more scenes.
    pub fn of(law: Law) -> &'static [Self] {
        use Family::*;
        match law {
            Law::NoFreeEnergy | Law::MomentumIsKept => &[Contacts, Mechanisms, Particles, Contacts, Mechanisms],
            Law::NothingPassesThrough => &[Contacts, Mechanisms, Characters, Particles, Contacts],
            Law::NothingIsTouchedEarly => &[Contacts],
            Law::JointsHold => &[Mechanisms],
            Law::RestIsReached | Law::AnyStepWillDo | Law::IslandsAreIndependent => &[Contacts, Mechanisms],
        }
    }
}

/// All that a scene is drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// The law that it tests.
    pub law: Law,
    /// 2 or 3.
    pub dimensions: u8,
    /// One of [those of the law](Family::of).
    pub family: Family,
    /// Any number.
    pub seed: u64,
}

impl Case {
    /// The cases of `count` seeds from `first` on, in one family or else in each of the law's in turn.
    pub fn series(law: Law, dimensions: u8, family: Option<Family>, first: u64, count: u64) -> Vec<Self> {
        let families = Family::of(law);
        let family_of = |seed: u64| family.unwrap_or(families[(seed % families.len() as u64) as usize]);
        (first..first + count).map(|seed| Self { law, dimensions, family: family_of(seed), seed }).collect()
    }

    /// Its first scene that meets the law's premise, or else the last one drawn, and the verdict on that.
    pub fn judge(self, engine: Engine) -> (Scene, Verdict) {
        let mut draw = 0;
        loop {
            let scene = self.scene(draw);
            let verdict = self.law.judge(&scene, engine);
            draw += 1;
            if draw == DRAWS || !matches!(verdict, Err(Objection::Void(_))) {
                return (scene, verdict);
            }
        }
    }

    fn scene(self, draw: u64) -> Scene {
        let keys = [self.law as u64, self.dimensions.into(), self.family as u64, self.seed, draw];
        let generator = Generator::new(Random::new(&keys), self.dimensions == 2, self.family);
        let scene = match self.law {
            Law::NoFreeEnergy => generator.passive(),
            Law::MomentumIsKept => generator.isolated(),
            Law::NothingPassesThrough => generator.barred(),
            Law::NothingIsTouchedEarly => generator.near_miss(),
            Law::JointsHold => generator.loaded(),
            Law::RestIsReached => generator.damped_or_driven(),
            Law::AnyStepWillDo => generator.restepped(),
            Law::IslandsAreIndependent => generator.accompanied(),
        };
        let are_stacked = matches!(self.law, Law::RestIsReached | Law::AnyStepWillDo | Law::IslandsAreIndependent);
        rebuild(scene, Random::new(&[&keys[..], &[0]].concat()), are_stacked)
    }

    /// The name of its files.
    pub fn file_stem(self) -> String {
        format!("{}-{}d-{}-{}", self.law.name(), self.dimensions, self.family.name(), self.seed)
    }
}

/// The command that runs it alone.
impl std::fmt::Display for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (law, family, Self { dimensions, seed, .. }) = (self.law.name(), self.family.name(), self);
        write!(formatter, "cargo xtask laws 1 --law {law} --dim {dimensions} --family {family} --seed {seed}")
    }
}
