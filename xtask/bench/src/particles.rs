//! The cloth and fluid benchmarks: beside the peers, and against themselves at another size.

use std::num::NonZeroUsize;
use std::path::Path;

use tumult::math::{D2, D3};
use tumult_scenes::blueprint::{Capes, DamBreak, Drape, ParticleScene};
use tumult_timing::{BoxError, Frame, Recording, record_particles};

use crate::backend::{Backend, run_peer};
use crate::capes::{self, WornCapes};
use crate::measure::{DamBreakMeasures, DrapeMeasures};
use crate::runner::{Measurement, medians};
use crate::tumult_particles::{Cloth, Tank};

/// Some scenes of particles, each run by Tumult and by the same peers.
#[derive(Debug)]
pub struct ParticleBenchmark {
    /// The word that selects it alone.
    pub name: &'static str,
    /// The word that selects it with its like.
    pub group: Option<&'static str>,
    /// With more than one, they come in pairs of a small scene and a large one.
    cases: &'static [Case],
    peers: &'static [&'static str],
}

#[derive(Clone, Copy, Debug)]
struct Case {
    name: &'static str,
    scene: ParticleScene,
    /// Whether Tumult's fluid is of the relaxation model.
    relaxed: bool,
}

const fn drape(name: &'static str, side: u32, self_collision: bool) -> Case {
    Case { name, scene: ParticleScene::Drape(Drape { side, self_collision, steps: 180 }), relaxed: false }
}

const fn worn(name: &'static str, count: usize, steps: usize) -> Case {
    Case { name, scene: ParticleScene::Capes(Capes { count, steps }), relaxed: false }
}

const fn water(name: &'static str, dimensions: usize, side: u32, steps: usize) -> Case {
    // At these rates Salva keeps all but a thousandth of its water.
    let (width, fixed_rate) = if dimensions == 2 { (2.0, 600) } else { (1.0, 200) };
    let scene = ParticleScene::DamBreak(DamBreak { dimensions, width, side, steps, fixed_rate });
    Case { name, scene, relaxed: false }
}

const fn relaxation(name: &'static str, dimensions: usize, side: u32, steps: usize) -> Case {
    Case { relaxed: true, ..water(name, dimensions, side, steps) }
}

#[rustfmt::skip]
pub(super) const PARTICLE_BENCHMARKS: &[ParticleBenchmark] = &[
    ParticleBenchmark::beside(&["jolt", "rapier3d"], "cloth", &[drape("drape_64", 64, false)]),
    ParticleBenchmark::beside(&["rapier3d"], "cloth", &[drape("drape_64_self", 64, true)]),
    ParticleBenchmark::beside(&["jolt"], "cloth", &[drape("drape_128", 128, false)]),
    ParticleBenchmark::beside(&["jolt"], "cloth", &[worn("capes", 50, 300)]),
    ParticleBenchmark::beside(&["salva2d"], "fluid", &[water("dam_break2d", 2, 100, 120)]),
    ParticleBenchmark::beside(&["salva3d"], "fluid", &[water("dam_break3d", 3, 20, 120)]),
    ParticleBenchmark::scaling("cloth_scaling", &[
        drape("sheet_4k", 64, false), drape("sheet_16k", 128, false),
        drape("sheet_4k_self", 64, true), drape("sheet_16k_self", 128, true),
    ]),
    ParticleBenchmark::scaling("fluid_scaling2d", &[
        water("water_10k_2d", 2, 100, 30), water("water_100k_2d", 2, 316, 30),
        relaxation("relaxation_10k_2d", 2, 100, 30), relaxation("relaxation_100k_2d", 2, 316, 30),
    ]),
    ParticleBenchmark::scaling("fluid_scaling3d", &[
        water("water_10k_3d", 3, 22, 30), water("water_100k_3d", 3, 47, 30),
        relaxation("relaxation_10k_3d", 3, 22, 30), relaxation("relaxation_100k_3d", 3, 47, 30),
    ]),
];

impl ParticleBenchmark {
    const fn beside(peers: &'static [&'static str], group: &'static str, cases: &'static [Case; 1]) -> Self {
        Self { name: cases[0].name, group: Some(group), cases, peers }
    }

    const fn scaling(name: &'static str, cases: &'static [Case]) -> Self {
        Self { name, group: None, cases, peers: &[] }
    }

    /// The peers run if any of `backends` is one.
    pub(super) fn run(
        &self,
        backends: &[Backend],
        threads: NonZeroUsize,
        runs: NonZeroUsize,
    ) -> Result<Vec<Measurement>, BoxError> {
        let program = backends.iter().find_map(Backend::program);
        let peers = self.peers.iter().filter_map(|&engine| Some((engine, program?)));
        let engines: Vec<_> = [None].into_iter().chain(peers.map(Some)).collect();
        let cases: Vec<_> = self.cases.iter().flat_map(|case| engines.iter().map(move |&peer| (case, peer))).collect();
        medians(&cases, runs, |&(case, peer)| case.run(peer, threads.get()))
    }

    /// For each pair of sizes, how the cost of a sub-step grew.
    pub(super) fn footnote(&self, measurements: &[Measurement]) -> Option<String> {
        let line = |([small, large], [less, more]): (&[Case; 2], &[Measurement; 2])| {
            let particles = large.particles() as f64 / small.particles() as f64;
            let time = more.ms_per_substep? / less.ms_per_substep?;
            let growth = format!("{particles:.1} times the particles of {} take {time:.2} times as long", small.name);
            Some(format!("{}: {growth} a sub-step, or {:.2} for each", large.name, time / particles))
        };
        let lines: Vec<_> = self.cases.as_chunks().0.iter().zip(measurements.as_chunks().0).filter_map(line).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl Case {
    fn particles(&self) -> usize {
        match self.scene {
            ParticleScene::Drape(scene) => scene.positions().len(),
            ParticleScene::Capes(scene) => scene.count * Capes::particles().count(),
            ParticleScene::DamBreak(scene) => scene.positions().len(),
        }
    }

    /// Runs it in a peer, by its name and its program, or else in Tumult.
    fn run(&self, peer: Option<(&'static str, &Path)>, threads: usize) -> Result<Measurement, BoxError> {
        let engine = peer.map_or("tumult", |(engine, _)| engine);
        let recording = match peer {
            Some((engine, program)) => run_peer(program, engine, &self.scene, None, threads),
            None => self.record_tumult(threads),
        };
        let Recording { step_ms, frames } =
            recording.map_err(|cause| format!("{engine} failed on {}: {cause}", self.name))?;
        let (accuracy, measures) = match &self.scene {
            ParticleScene::Drape(scene) => DrapeMeasures::of(scene, &frames).map(|it| (it.accuracy(), it.to_string())),
            ParticleScene::Capes(scene) => capes::measure(scene, &frames),
            ParticleScene::DamBreak(scene) => {
                DamBreakMeasures::of(scene, &frames).map(|it| (it.accuracy(), it.to_string()))
            }
        }?;

        let measurement = Measurement::new(self.name, engine, peer.is_some(), threads, &step_ms, accuracy);
        let substeps = frames.last().map_or(0, |frame| frame.substeps) as f64 / step_ms.len() as f64;
        let ms_per_substep = measurement.ms_per_step / substeps;
        let nanoseconds = 1e6 * ms_per_substep / self.particles() as f64;
        let mut note = format!("{measures}; {substeps:.1} sub-steps of {nanoseconds:.1} ns a particle");
        if let Some(bytes) = frames.iter().map(|frame| frame.bytes).max().filter(|&bytes| bytes > 0) {
            note += &format!("; {} bytes a particle", bytes / self.particles());
        }
        Ok(Measurement { ms_per_substep: Some(ms_per_substep), note, ..measurement })
    }

    fn record_tumult(&self, threads: usize) -> Result<Recording<Frame>, BoxError> {
        match &self.scene {
            ParticleScene::Drape(scene) => record_particles::<Cloth>(scene, scene.steps, threads),
            ParticleScene::Capes(scene) => record_particles::<WornCapes>(scene, scene.steps, threads),
            ParticleScene::DamBreak(scene) => {
                let record = match (scene.dimensions, self.relaxed) {
                    (2, false) => record_particles::<Tank<D2, true>>,
                    (2, true) => record_particles::<Tank<D2, false>>,
                    (_, false) => record_particles::<Tank<D3, true>>,
                    (_, true) => record_particles::<Tank<D3, false>>,
                };
                record(scene, scene.steps, threads)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_scenes_drape_and_flow_in_pairs_that_are_compared() {
        const CASES: &[Case] = &[
            drape("a", 12, false),
            drape("b", 24, true),
            water("c", 2, 20, 60),
            relaxation("d", 2, 20, 60),
            water("e", 3, 6, 60),
            relaxation("f", 3, 14, 30),
        ];
        let compare = ParticleBenchmark::scaling("small", CASES);
        let measurements = compare.run(&[], NonZeroUsize::MIN, NonZeroUsize::MIN).unwrap();
        for (case, Measurement { accuracy, note, .. }) in CASES.iter().zip(&measurements) {
            let limit = if case.relaxed { f32::INFINITY } else { 0.02 };
            assert!(accuracy.error < limit && accuracy.escaped == 0, "{}: {accuracy:?}, {note}", case.name);
        }
        assert!(measurements[1].note.contains(", 0 crossings"), "{}", measurements[1].note);
        let footnote = compare.footnote(&measurements).unwrap();
        assert!(footnote.starts_with("b: 4.0 times the particles of a") && footnote.lines().count() == 3, "{footnote}");
    }
}
