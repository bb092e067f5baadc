//! Runs one scene in several engines and keeps each one's median run.

use std::num::NonZeroUsize;

use super::measure::{Verdict, judge};
use super::{Contender, Failure};
use crate::blueprint::Scene;

/// How one engine did on one scene.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The scene's name.
    pub scene: &'static str,
    /// The engine's name.
    pub engine: &'static str,
    /// Whether it is one of the engines that Tumult is measured against.
    pub is_peer: bool,
    /// How many threads it had.
    pub threads: usize,
    /// The mean time of a step, in milliseconds.
    pub ms_per_step: f64,
    /// The time of the slowest step, in milliseconds.
    pub slowest_ms: f64,
    /// How right the result was.
    pub verdict: Verdict,
}

/// Gives each contender's median of `runs` runs, by time; of two middle runs, the faster.
///
/// The contenders take turns, so that a machine which slows down part of the way through slows them all.
pub fn race(
    name: &'static str,
    scene: &Scene,
    contenders: &[Contender],
    threads: NonZeroUsize,
    runs: NonZeroUsize,
) -> Result<Vec<Outcome>, Failure> {
    let mut outcomes = vec![Vec::new(); contenders.len()];
    for _ in 0..runs.get() {
        for (contender, outcomes) in contenders.iter().zip(&mut outcomes) {
            let outcome = run_once(name, scene, contender, threads.get());
            outcomes.push(outcome.map_err(|cause| format!("{} failed on {name}: {cause}", contender.name(scene)))?);
        }
    }
    Ok(outcomes.into_iter().map(median).collect())
}

fn run_once(name: &'static str, scene: &Scene, contender: &Contender, threads: usize) -> Result<Outcome, Failure> {
    let recording = contender.run(scene, threads)?;
    Ok(Outcome {
        scene: name,
        engine: contender.name(scene),
        is_peer: contender.is_peer(),
        threads,
        ms_per_step: recording.step_ms.iter().sum::<f64>() / recording.step_ms.len() as f64,
        slowest_ms: recording.step_ms.iter().copied().fold(0.0, f64::max),
        verdict: judge(scene, &recording.frames)?,
    })
}

fn median(mut runs: Vec<Outcome>) -> Outcome {
    runs.sort_by(|a, b| a.ms_per_step.total_cmp(&b.ms_per_step));
    runs.swap_remove((runs.len() - 1) / 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blueprint::Measure;

    #[test]
    fn the_median_run_is_kept_whole() {
        let run = |(ms_per_step, error)| Outcome {
            scene: "tower2d",
            engine: "any",
            is_peer: false,
            threads: 1,
            ms_per_step,
            slowest_ms: 10.0,
            verdict: Verdict { measure: Measure::Drift, error, escaped: 0, final_speed: None },
        };
        let kept = median([(9.0, 0.2), (1.0, 0.3), (2.0, 0.1)].map(run).into());
        assert_eq!((kept.ms_per_step, kept.verdict.error), (2.0, 0.1));
    }
}
