//! The `run` command.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tumult_testbed::bench::Failure;
use tumult_testbed::scenes::{self, Scene};

use crate::options::Run;
use crate::output::Output;
use crate::summary::Summary;

/// Checks the options, runs the scene, writes the picture and returns the summary.
pub(crate) fn run(options: &Run) -> Result<String, Failure> {
    let scene = scenes::find(&options.scene).map_err(|unknown| format!("{unknown}, and `list` names them all"))?;
    if options.size.is_some() && scene.usual_size().is_none() {
        return Err(format!("`{}` has a fixed number of bodies, so it takes no --size", scene.name).into());
    }
    let path = options.out.clone().unwrap_or_else(|| format!("{}.gif", scene.name).into());
    let output = Output::new(path, options.resolution)?;
    // To rayon, zero means one for each core.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from)).build()?;
    pool.install(|| simulate(scene, options, output))
}

fn simulate(scene: Scene, options: &Run, mut output: Output) -> Result<String, Failure> {
    let mut simulation = scene.start(options.size)?;
    let steps = options.steps.map_or(simulation.usual_steps(), |steps| steps as usize);
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} steps, {eta} left")?;
    let progress =
        ProgressBar::new(steps as u64).with_style(style).with_message(scene.name).with_finish(ProgressFinish::AndClear);

    let mut summary = Summary::default();
    for step in 0..steps {
        output.record(step, steps, || simulation.draw(options.draw_options()));
        let start = Instant::now();
        simulation.step()?;
        summary.add_step(start.elapsed(), &simulation.counters());
        progress.inc(1);
    }
    progress.set_message("writing");
    let written = output.finish(&simulation.draw(options.draw_options()))?;
    Ok(summary.report(&scene, &*simulation, &written))
}
