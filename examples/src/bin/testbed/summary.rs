//! What a run cost.

use std::time::Duration;

use tumult::dynamics::{Counters, Stage};
use tumult::math::SimdLevel;
use tumult_testbed::blueprint::TIME_STEP;
use tumult_testbed::scenes::{Scene, Simulation};

#[derive(Default)]
pub(crate) struct Summary {
    steps: u32,
    total: Duration,
    slowest: Duration,
    by_stage: [Duration; Stage::ALL.len()],
    most_contacts: usize,
    most_threads: usize,
}

impl Summary {
    pub(crate) fn add_step(&mut self, time: Duration, counters: &Counters) {
        self.steps += 1;
        self.total += time;
        self.slowest = self.slowest.max(time);
        self.by_stage.iter_mut().zip(Stage::ALL).for_each(|(sum, &stage)| *sum += counters.time(stage));
        self.most_contacts = self.most_contacts.max(counters.contacts);
        self.most_threads = self.most_threads.max(counters.threads);
    }

    pub(crate) fn report(&self, scene: &Scene, simulation: &dyn Simulation, written: &str) -> String {
        let bodies = simulation.bodies();
        let awake = bodies.iter().filter(|body| body.awake).count();
        let mut rows = vec![
            row("Scene", format!("{}: {}", scene.name, scene.look_for)),
            row("Bodies", format!("{} ({awake} awake at the end)", bodies.len())),
            row("Steps", format!("{} ({:.2} s simulated)", self.steps, self.steps as f32 * TIME_STEP)),
        ];
        let particles = simulation.particles();
        if !particles.is_empty() {
            rows.insert(2, row("Particles", particles.iter().map(Vec::len).sum::<usize>().to_string()));
        }
        if self.steps > 0 {
            rows.extend(self.work(!particles.is_empty()));
        }
        rows.push(row("State hash", format!("{:016x}", simulation.state_hash())));
        rows.push(row("Wrote", written.to_owned()));
        rows.concat()
    }

    fn work(&self, has_particles: bool) -> Vec<String> {
        let milliseconds = |time: Duration| 1e3 * time.as_secs_f64();
        let mean = |sum: Duration| milliseconds(sum / self.steps);
        let mut rows = vec![
            row("Contacts", format!("{} at most", self.most_contacts)),
            row("Time", format!("{:.3} ms a step, slowest {:.3} ms", mean(self.total), milliseconds(self.slowest))),
        ];
        let stages = Stage::ALL.iter().map(|stage| format!("{stage:?}")).zip(self.by_stage);
        let rest = ("Particles".to_owned(), self.total.saturating_sub(self.by_stage.iter().sum()));
        for (stage, time) in stages.chain(has_particles.then_some(rest)) {
            let share = 100.0 * time.div_duration_f64(self.total);
            rows.push(row(&format!("  {stage}"), format!("{:.3} ms {share:3.0}%", mean(time))));
        }
        rows.push(row("SIMD", SimdLevel::Best.name().to_owned()));
        rows.push(row("Threads", format!("{} used of {}", self.most_threads, rayon::current_num_threads())));
        rows
    }
}

fn row(label: &str, value: String) -> String {
    format!("{label:15}{value}\n")
}
