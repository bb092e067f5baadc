//! Times GPU cloth beside our own CPU cloth: a ball pushes into a hanging sheet, 2 m square.

use std::num::NonZeroUsize;

use tumult::d3::prelude::*;
use tumult::gpu_cloth::wgpu::{DeviceType, PollType};
use tumult_scenes::blueprint::TIME_STEP;
use tumult_timing::{BoxError, Recording, Schedule, record_frames};

use crate::measure::Accuracy;
use crate::runner::{Measurement, medians};

const WIDTH: f32 = 2.0;
const MOST_STEPS: usize = 120;
/// The particles times the steps that are timed, on hardware and on a software adapter.
const BUDGETS: [usize; 2] = [12_000_000, 200_000];

/// A name, the particles along a side, and whether they collide with each other.
type Case = (&'static str, usize, bool);

pub(super) const CASES: [Case; 6] = [
    ("gpu_cloth_10k", 100, false),
    ("gpu_cloth_100k", 316, false),
    ("gpu_cloth_1m", 1000, false),
    ("gpu_cloth_10k_self", 100, true),
    ("gpu_cloth_100k_self", 316, true),
    ("gpu_cloth_1m_self", 1000, true),
];

/// Gives the median run of a case on the GPU, and then on the CPU, which counts as its peer.
pub(super) fn compare(
    (name, side, self_collision): Case,
    threads: NonZeroUsize,
    runs: NonZeroUsize,
) -> Result<Vec<Measurement>, BoxError> {
    let gpu = Gpu::open()?;
    let adapter = gpu.adapter_info();
    let is_software = adapter.device_type == DeviceType::Cpu;
    medians(&[Some(&gpu), None], runs, |&gpu| {
        let steps = (BUDGETS[usize::from(is_software)] / (side * side)).clamp(1, MOST_STEPS);
        // The first step is left out: it makes buffers, and the driver may compile in it.
        let schedule = Schedule { threads: threads.get(), steps: steps + 1, stride: steps + 1 };
        let Recording { step_ms, mut frames } =
            record_frames(schedule, || Run::new(gpu, side, self_collision), Run::step, Run::measure)?;
        let Measures { strain, substeps, costs } = frames.pop().ok_or("nothing was measured")?;
        let engine = if gpu.is_some() { "tumult" } else { "cpu_cloth" };
        let measurement = Measurement::new(
            name,
            engine,
            gpu.is_none(),
            threads.get(),
            &step_ms[1..],
            Accuracy::from_fraction(strain),
        );
        let ms_per_substep = measurement.ms_per_step / f64::from(substeps);
        let nanoseconds = 1e6 * ms_per_substep / (side * side) as f64;
        let mut note = format!("{steps} steps; {substeps} sub-steps of {nanoseconds:.2} ns a particle");
        if let Some(costs) = costs {
            note += &format!("; {costs}; on {}{}", adapter.name, if is_software { ", a SOFTWARE adapter" } else { "" });
        }
        Ok(Measurement { ms_per_substep: Some(ms_per_substep), note, ..measurement })
    })
}

enum Sheet {
    Gpu(Box<std::cell::RefCell<GpuCloth>>),
    Cpu(Box<SoftBody>),
}

struct Run {
    sheet: Sheet,
    world: World,
}

struct Measures {
    /// The mean over the links along rows and columns.
    strain: f32,
    substeps: u32,
    costs: Option<String>,
}

impl Run {
    fn new(gpu: Option<&Gpu>, side: usize, self_collision: bool) -> Result<Self, BoxError> {
        let def =
            SoftBodyDef::grid(side, side, WIDTH / (side - 1) as f32).stiffness(1.0).self_collision(self_collision);
        let def = def.at(vec3(-0.5 * WIDTH, WIDTH, 0.0)).rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
        let mut world = World::new(WorldDef::default())?;
        let ball = BodyDef::kinematic().at(vec3(0.0, 0.4 * WIDTH, -0.5)).velocity(Vec3::Z * 0.5);
        world.add_body(ball.collider(Collider::sphere(0.5)))?;
        let sheet = match gpu {
            Some(gpu) => {
                let mut cloth = GpuCloth::on(gpu, def)?;
                cloth.set_read_back_mode(ReadBack::OnRequest);
                Sheet::Gpu(Box::new(cloth.into()))
            }
            None => Sheet::Cpu(Box::new(SoftBody::new(def)?)),
        };
        Ok(Self { sheet, world })
    }

    /// A step on the GPU is timed until the device has finished it.
    fn step(&mut self) -> Result<(), BoxError> {
        match &mut self.sheet {
            Sheet::Gpu(cloth) => {
                cloth.get_mut().step_in(TIME_STEP, &mut self.world)?;
                cloth.get_mut().gpu().device().poll(PollType::wait_indefinitely())?;
            }
            Sheet::Cpu(cloth) => _ = cloth.step_in(TIME_STEP, &mut self.world)?,
        }
        Ok(self.world.step(TIME_STEP).map(drop)?)
    }

    fn measure(&self) -> Result<Measures, BoxError> {
        Ok(match &self.sheet {
            Sheet::Gpu(cloth) => {
                let cloth = &mut *cloth.borrow_mut();
                let (cost, bytes) = (cloth.step_cost(), cloth.device_bytes() / cloth.particle_count() as u64);
                let traffic = format!("{} bytes up and {} down", cost.uploaded_bytes, cost.downloaded_bytes);
                let costs = Some(format!("{} dispatches, {traffic} a step; {bytes} bytes a particle", cost.dispatches));
                cloth.read_back()?;
                Measures {
                    strain: mean_strain(cloth.positions(), cloth.links()),
                    substeps: cloth.substeps_taken(),
                    costs,
                }
            }
            Sheet::Cpu(cloth) => Measures {
                strain: mean_strain(cloth.positions(), cloth.links()),
                substeps: cloth.substeps_taken(),
                costs: None,
            },
        })
    }
}

fn mean_strain(positions: &[Vec3], links: impl Iterator<Item = [usize; 2]>) -> f32 {
    let side = positions.len().isqrt();
    let spacing = WIDTH / (side - 1) as f32;
    let strains = links.map(|[a, b]| f64::from((positions[a].distance(positions[b]) / spacing - 1.0).abs()));
    (strains.sum::<f64>() / (2 * side * (side - 1)) as f64) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_run_or_the_lack_of_an_adapter_is_named() {
        match compare(("small", 10, true), NonZeroUsize::MIN, NonZeroUsize::MIN) {
            Ok(measurements) => {
                assert!(
                    measurements.len() == 2 && measurements.iter().all(|measurement| measurement.accuracy.error < 0.02)
                );
                assert!(measurements[0].note.contains("36 dispatches") && measurements[1].is_peer, "{measurements:?}");
            }
            Err(failure) => assert!(matches!(failure.downcast_ref(), Some(Error::NoGpu { .. })), "{failure}"),
        }
    }
}
