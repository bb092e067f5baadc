//! All that the benchmark can run, by name.

use std::num::NonZeroUsize;

use tumult::math::{D2, D3};
use tumult_scenes::blueprint::{self, Generator, Group, ray_scene};
use tumult_timing::BoxError;

use crate::aabb_world::compare_sizes;
use crate::backend::Backend;
use crate::costs::{COSTS, Cost};
use crate::particles::{PARTICLE_BENCHMARKS, ParticleBenchmark};
use crate::runner::{Measurement, compare, compare_rays};
use crate::{gpu_cloth, level};

/// Something to time.
#[derive(Clone, Copy, Debug)]
pub enum Benchmark {
    /// The steps of a scene from the catalogue.
    Steps(&'static Generator),
    /// 10,000 rays among 10,000 colliders, in this many dimensions.
    Rays(usize),
    /// The light AABB world at 10,000 and 100,000 boxes, in this many dimensions.
    AabbWorld(usize),
    /// Cars, people and props on a large mesh.
    Level,
    /// Cloth or fluid.
    Particles(&'static ParticleBenchmark),
    /// GPU cloth beside CPU cloth, by its name, its particles along a side, and whether they collide with each other.
    GpuCloth(&'static str, usize, bool),
    /// Rollback, idle bodies, growth, a heavy load or an edit, against a plain step or a smaller size.
    Cost(Cost),
}

/// The benchmarks that the catalogue lacks, besides those of particles.
const OTHERS: [Benchmark; 5] =
    [Benchmark::Rays(2), Benchmark::Rays(3), Benchmark::AabbWorld(2), Benchmark::AabbWorld(3), Benchmark::Level];

fn others() -> impl Iterator<Item = Benchmark> {
    let on_gpu = gpu_cloth::CASES.map(|(name, side, collides)| Benchmark::GpuCloth(name, side, collides));
    OTHERS
        .into_iter()
        .chain(PARTICLE_BENCHMARKS.iter().map(Benchmark::Particles))
        .chain(on_gpu)
        .chain(COSTS.map(Benchmark::Cost))
}

impl Benchmark {
    /// As [`blueprint::select`], with `rays` in the speed group, the groups `cloth`, `fluid` and `costs`, and the rest by name.
    pub fn select(words: &[impl AsRef<str>]) -> Result<Vec<Self>, BoxError> {
        if words.is_empty() {
            return Self::select(&[Group::Speed.name()]);
        }
        let words = || words.iter().map(AsRef::as_ref);
        let for_catalogue: Vec<_> = words().filter(|word| !others().any(|other| other.is_named(word))).collect();
        let mut chosen = Vec::new();
        if !for_catalogue.is_empty() {
            let others = others().map(Self::name).collect::<Vec<_>>().join(", ");
            let generators = blueprint::select(&for_catalogue).map_err(|unknown| format!("{unknown}, {others}"))?;
            chosen.extend(generators.into_iter().map(Self::Steps));
        }
        let is_chosen = |other: &Self| {
            words().any(|word| other.is_named(word) || word == Group::Speed.name() && matches!(other, Self::Rays(_)))
        };
        chosen.extend(others().filter(is_chosen));
        Ok(chosen)
    }

    /// The word that selects it alone.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steps(generator) => generator.name,
            Self::Rays(2) => "rays2d",
            Self::Rays(_) => "rays3d",
            Self::AabbWorld(2) => "aabb_world2d",
            Self::AabbWorld(_) => "aabb_world3d",
            Self::Level => "level",
            Self::Particles(benchmark) => benchmark.name,
            Self::GpuCloth(name, ..) => name,
            Self::Cost(cost) => cost.name,
        }
    }

    /// Gives a measurement for each backend, or for each size of the AABB world, which always has one thread.
    pub fn run(
        self,
        backends: &[Backend],
        threads: NonZeroUsize,
        runs: NonZeroUsize,
    ) -> Result<Vec<Measurement>, BoxError> {
        match self {
            Self::Steps(generator) => compare(generator.name, &generator.full(), backends, threads, runs),
            Self::Rays(dimensions) => {
                let (scene, batch) = ray_scene(10_000, dimensions);
                compare_rays(self.name(), &scene, &batch, backends, threads, runs)
            }
            Self::Level => level::compare(&blueprint::Level::FULL, backends, threads, runs),
            Self::Cost(cost) => cost.run(backends, threads, runs),
            Self::Particles(benchmark) => benchmark.run(backends, threads, runs),
            Self::GpuCloth(name, side, collides) => gpu_cloth::compare((name, side, collides), threads, runs),
            Self::AabbWorld(2) => {
                compare_sizes::<D2>(&[("aabb_world_10k_2d", 10_000), ("aabb_world_100k_2d", 100_000)], runs)
            }
            Self::AabbWorld(_) => {
                compare_sizes::<D3>(&[("aabb_world_10k_3d", 10_000), ("aabb_world_100k_3d", 100_000)], runs)
            }
        }
    }

    /// A line to go under its rows of the table, if they need one.
    pub fn footnote(self, measurements: &[Measurement]) -> Option<String> {
        if let Self::Particles(benchmark) = self {
            return benchmark.footnote(measurements);
        }
        let (Self::AabbWorld(_), [small, large]) = (self, measurements) else { return None };
        let ratio = large.ms_per_step / small.ms_per_step;
        Some(format!("{}: 10 times the boxes take {ratio:.1} times as long (target: at most 13)", self.name()))
    }

    fn is_named(self, word: &str) -> bool {
        matches!(self, Self::Particles(benchmark) if benchmark.group == Some(word))
            || matches!(self, Self::GpuCloth(..) if word == "gpu_cloth")
            || matches!(self, Self::Cost(_) if word == "costs")
            || self.name().strip_prefix(word).is_some_and(|rest| ["", "2d", "3d"].contains(&rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tumult_rigid::in_process_backends;

    fn names(words: &[&str]) -> Vec<&'static str> {
        Benchmark::select(words).unwrap().into_iter().map(Benchmark::name).collect()
    }

    #[test]
    fn rays_run_by_default_and_the_aabb_world_by_name() {
        assert!(names(&[]).ends_with(&["terrain3d", "rays2d", "rays3d"]));
        assert_eq!(names(&[]).len(), 14);
        assert_eq!(names(&["aabb_world"]), ["aabb_world2d", "aabb_world3d"]);
        assert_eq!(names(&["rays3d", "tower2d"]), ["tower2d", "rays3d"]);
        assert_eq!(names(&["games"]).len(), 12);
        assert_eq!(names(&["building", "islands3d"]), ["islands3d", "building2d", "building3d"]);
        assert_eq!(names(&["cloth"]), ["drape_64", "drape_64_self", "drape_128", "capes"]);
        assert_eq!(names(&["dam_break", "drape_64"]), ["drape_64", "dam_break2d", "dam_break3d"]);
        let message = Benchmark::select(&["ray"]).unwrap_err().to_string();
        assert!(message.contains("`ray`") && message.contains("rays2d"));
    }

    #[test]
    fn tumult_agrees_with_brute_force_at_a_small_size() {
        let (once, threads) = (NonZeroUsize::MIN, NonZeroUsize::new(2).unwrap());
        let mut measurements = compare_sizes::<D2>(&[("boxes", 300)], once).unwrap();
        measurements.extend(compare_sizes::<D3>(&[("boxes", 300)], once).unwrap());
        for (scene, batch) in [2, 3].map(|dimensions| ray_scene(300, dimensions)) {
            measurements.extend(compare_rays("rays", &scene, &batch, &in_process_backends(), threads, once).unwrap());
        }
        assert!(
            measurements.len() == 4 && measurements.iter().all(|measurement| measurement.accuracy.error == 0.0),
            "{measurements:?}"
        );
    }
}
