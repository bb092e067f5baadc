//! What rollback, idle bodies, growth, a heavy load and edits cost, against Tumult's plain step or a smaller size.

mod building;
mod islands;
mod levels;

use std::num::NonZeroUsize;

use tumult::dynamics::{BodyDef, BodyRef, BodyType, WorldCheckpoint, WorldDef};
use tumult::math::{D2, D3};
use tumult_scenes::Dimension;
use tumult_scenes::blueprint::{self, AnyBlueprint, Blueprint, Pose};
use tumult_scenes::blueprint_world::{BlueprintWorld, body_def};
use tumult_timing::{BoxError, Engine, Schedule, record_frames};

use crate::backend::Backend;
use crate::measure::Accuracy;
use crate::runner::{Measurement, compare, medians};
use crate::tumult_particles::heap;

type Measurements = Result<Vec<Measurement>, BoxError>;

/// A comparison in one dimension.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub(super) name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Rollback,
    Idle,
    Growth,
    Memory,
    HeavyPile,
    Islands,
    Building,
    Levels,
}

pub(super) const COSTS: [Cost; 15] = [
    Cost { name: "rollback2d", kind: Kind::Rollback },
    Cost { name: "rollback3d", kind: Kind::Rollback },
    Cost { name: "idle2d", kind: Kind::Idle },
    Cost { name: "idle3d", kind: Kind::Idle },
    Cost { name: "growth2d", kind: Kind::Growth },
    Cost { name: "growth3d", kind: Kind::Growth },
    Cost { name: "memory2d", kind: Kind::Memory },
    Cost { name: "memory3d", kind: Kind::Memory },
    Cost { name: "heavy_pile2d", kind: Kind::HeavyPile },
    Cost { name: "heavy_pile3d", kind: Kind::HeavyPile },
    Cost { name: "islands2d", kind: Kind::Islands },
    Cost { name: "islands3d", kind: Kind::Islands },
    Cost { name: "building2d", kind: Kind::Building },
    Cost { name: "building3d", kind: Kind::Building },
    Cost { name: "levels3d", kind: Kind::Levels },
];

/// Makes a world ready to be timed.
type Setup<'a, S> = &'a (dyn Fn(WorldDef<S>) -> Result<BlueprintWorld<S>, BoxError> + Sync);

struct Trial {
    name: &'static str,
    threads: NonZeroUsize,
    runs: NonZeroUsize,
}

impl Cost {
    pub(super) fn run(self, backends: &[Backend], threads: NonZeroUsize, runs: NonZeroUsize) -> Measurements {
        let (trial, dimension) = (Trial { name: self.name, threads, runs }, &self.name[self.name.len() - 2..]);
        let generator = |name: &str| Ok::<_, BoxError>(blueprint::select(&[format!("{name}{dimension}")])?[0]);
        let dimensions = if dimension == "3d" { 3 } else { 2 };
        let scene = match self.kind {
            Kind::Islands => return islands::compare_sizes(&trial, dimensions, islands::FEWEST_BODIES),
            Kind::Building => return building::compare_sizes(&trial, dimensions, building::FEWEST_COLLIDERS),
            Kind::Levels => return levels::measure(&trial, backends, None, [32, 512]),
            Kind::Rollback => return trial.rollback(&generator("mixed_pile")?.full(), backends),
            Kind::Idle => generator("mixed_pile")?.sized(1000),
            Kind::Growth => generator("pyramid")?.sized(990),
            Kind::Memory => generator("pyramid")?.full(),
            Kind::HeavyPile => generator("mixed_pile")?.sized(2000),
        };
        match scene {
            AnyBlueprint::D2(scene) => trial.compare::<D2>(self.kind, &scene),
            AnyBlueprint::D3(scene) => trial.compare::<D3>(self.kind, &scene),
        }
    }
}

impl Trial {
    fn compare<S: Dimension>(&self, kind: Kind, scene: &Blueprint<S::BlueprintShape>) -> Measurements {
        let plain = |def| Ok(BlueprintWorld::<S>::new(scene, def)?);
        match kind {
            Kind::Idle => {
                let among = |body_type| move |def: WorldDef<S>| among_idle(scene, def, body_type);
                self.time(
                    scene.steps,
                    &[("alone", &plain), ("sleeping", &among(BodyType::Dynamic)), ("fixed", &among(BodyType::Fixed))],
                )
            }
            Kind::HeavyPile => {
                let under = |ratio| move |def: WorldDef<S>| under_load(scene, def, ratio);
                self.time(scene.steps, &[("1:1", &under(1.0)), ("1000:1", &under(1000.0))])
            }
            Kind::Growth => {
                let copied = |copies| move |def: WorldDef<S>| side_by_side(scene, def, copies);
                self.time(scene.steps, &[("1 pyramid", &copied(1)), ("10", &copied(10)), ("100", &copied(100))])
            }
            _ => self.time(scene.steps, &[("the pyramid", &plain)]),
        }
    }

    /// Times each case. Its note compares it with the first.
    fn time<S: Dimension>(&self, steps: usize, cases: &[(&'static str, Setup<S>)]) -> Measurements {
        let threads = self.threads.get();
        let mut measurements = medians(cases, self.runs, |&(case, setup)| {
            let run = record_frames(
                Schedule { threads, steps, stride: steps },
                || Ok((heap(), setup(WorldDef::default())?)),
                |(_, instance)| Ok(instance.step()?),
                |(before, instance)| {
                    Ok((share_below_floor(instance), (heap() - before) / instance.world.bodies().count() as isize))
                },
            )?;
            let &(accuracy, bytes) = run.frames.last().ok_or("the scene has no steps")?;
            let measurement = Measurement::new(self.name, "tumult", false, threads, &run.step_ms, accuracy);
            Ok(Measurement { note: format!("{case}: {bytes} bytes a body"), ..measurement })
        })?;
        let first = measurements[0].ms_per_step;
        for measurement in &mut measurements[1..] {
            measurement.note += &format!(", {:.2} times the time", measurement.ms_per_step / first);
        }
        Ok(measurements)
    }

    /// Times a checkpoint and a restore of the scene as it ends, beside its mean step and Rapier's two clones.
    fn rollback(&self, scene: &AnyBlueprint, backends: &[Backend]) -> Measurements {
        let step = compare(self.name, scene, &crate::tumult_rigid::in_process_backends(), self.threads, self.runs)?[0]
            .ms_per_step;
        let mut cases = vec![Backend::in_process::<Rollback<D2>, Rollback<D3>>("tumult")];
        let program = backends.iter().find_map(Backend::program);
        cases.extend(program.map(|program| Backend::peer(program.into(), ["clone2d", "clone3d"])));
        let mut measurements = compare(self.name, scene, &cases, self.threads, self.runs)?;
        let bytes = match scene {
            AnyBlueprint::D2(blueprint) => Rollback::<D2>::build(blueprint, 1)?.bytes_a_body,
            AnyBlueprint::D3(blueprint) => Rollback::<D3>::build(blueprint, 1)?.bytes_a_body,
        };
        measurements[0].note =
            format!("{:.2} of a step of {step:.2} ms; {bytes} bytes a body", measurements[0].ms_per_step / step);
        measurements[1..].iter_mut().for_each(|measurement| measurement.note = "Rapier's clone, out and back".into());
        Ok(measurements)
    }
}

fn share_below_floor<S: Dimension>(instance: &BlueprintWorld<S>) -> Accuracy {
    let is_lost =
        |body: &BodyRef<S>| body.body_type() == BodyType::Dynamic && S::blueprint_pose(body.pose()).position[1] < 0.0;
    let (count, lost) = (instance.world.bodies().count(), instance.world.bodies().filter(is_lost).count());
    Accuracy::from_fraction(lost as f32 / count as f32)
}

/// Ends the note of each measurement but the first with its time over that of the one before.
fn note_growth(measurements: &mut [Measurement], remark: &str) {
    for index in 1..measurements.len() {
        let ratio = measurements[index].ms_per_step / measurements[index - 1].ms_per_step;
        measurements[index].note += &format!(", {ratio:.1} times the time{remark}");
    }
}

/// The scene, far from 100,000 bodies that are asleep or fixed.
fn among_idle<S: Dimension>(
    scene: &Blueprint<S::BlueprintShape>,
    def: WorldDef<S>,
    body_type: BodyType,
) -> Result<BlueprintWorld<S>, BoxError> {
    let mut instance = BlueprintWorld::new(scene, def)?;
    instance.world.set_can_sleep(true);
    for &body in &instance.bodies {
        instance.world.body_mut(body)?.set_can_sleep(false);
    }
    let ball = S::shape(&scene.bodies[1].colliders[0].shape);
    for index in 0..100_000 {
        let at = S::vector([200.0 + (2 * (index % 400)) as f32, 1.0 + (2 * (index / 400)) as f32, 0.0]);
        instance.world.add_body(BodyDef::new(body_type).at(at).asleep().collider(ball.clone()))?;
    }
    // They enter the broad phase in their first step.
    instance.step()?;
    Ok(instance)
}

/// Copies of the scene, ten to a row. They have no budget, so that any number take the same sub-steps.
fn side_by_side<S: Dimension>(
    scene: &Blueprint<S::BlueprintShape>,
    def: WorldDef<S>,
    copies: u16,
) -> Result<BlueprintWorld<S>, BoxError> {
    let mut instance = BlueprintWorld::new(scene, def.substep_budget(0))?;
    let width = scene.enclosure.max[0] - scene.enclosure.min[0] + 10.0;
    for copy in 1..copies {
        let shift = S::vector([width * f32::from(copy % 10), width * f32::from(copy / 10), 0.0]);
        for body in &scene.bodies {
            instance.world.add_body(body_def::<S>(body).at(S::vector(body.pose.position) + shift))?;
        }
    }
    Ok(instance)
}

/// The scene once it has settled, with its highest body made `ratio` times as heavy.
fn under_load<S: Dimension>(
    scene: &Blueprint<S::BlueprintShape>,
    def: WorldDef<S>,
    ratio: f32,
) -> Result<BlueprintWorld<S>, BoxError> {
    let mut instance = BlueprintWorld::<S>::new(scene, def)?;
    (0..2 * scene.steps).try_for_each(|_| instance.step())?;
    let heights = instance.poses()?.into_iter().map(|pose| pose.position[1]).zip(&instance.bodies).skip(1);
    let top = *heights.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("the pile is empty")?.1;
    let mass = instance.world.body(top)?.mass();
    instance.world.body_mut(top)?.set_mass(mass * ratio)?;
    Ok(instance)
}

/// A world at the end of its scene. Its step is a checkpoint and a restore.
struct Rollback<S: Dimension> {
    instance: BlueprintWorld<S>,
    checkpoint: WorldCheckpoint<S>,
    bytes_a_body: isize,
}

impl<S: Dimension> Engine for Rollback<S> {
    type Shape = S::BlueprintShape;

    fn build(blueprint: &Blueprint<S::BlueprintShape>, threads: usize) -> Result<Self, BoxError> {
        let mut instance = BlueprintWorld::<S>::new(blueprint, WorldDef::default().threads(threads))?;
        (0..blueprint.steps).try_for_each(|_| instance.step())?;
        let before = heap();
        let checkpoint = instance.world.checkpoint();
        Ok(Self { bytes_a_body: (heap() - before) / instance.bodies.len() as isize, instance, checkpoint })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        self.instance.world.checkpoint_into(&mut self.checkpoint);
        self.instance.world.restore(&self.checkpoint);
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>, BoxError> {
        Ok(self.instance.poses()?)
    }
}
