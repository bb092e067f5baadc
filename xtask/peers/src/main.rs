//! Runs one scene in one peer engine, for `tumult-bench`, which evaluates the recording.

mod box2d;
mod box3d;
mod jolt;
mod jolt_capes;
mod jolt_level;
mod rapier2;
mod rapier3;
mod rapier_clone;
mod rapier_cloth;
mod salva;

use jolt_level::JoltLevel;
use rapier_clone::{Clone2d, Clone3d};
use tumult_blueprint::{AnyBlueprint, Blueprint, Level, ParticleScene, RayBatch};
use tumult_timing::{BoxError, RayCaster, Schedule, record, record_frames, record_particles, record_rays};

const SUB_STEPS: u8 = 4;
/// In 1/s. Rapier's motor is a damper, and one this stiff holds until its torque runs out, as friction does.
const FRICTION_DAMPING: f32 = 1e6;

fn main() -> Result<(), BoxError> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [engine, threads, scene_file, recording_file, rays_file @ ..] = &arguments[..] else {
        return Err("usage: tumult-peers ENGINE THREADS SCENE.json RECORDING [RAYS.json]".into());
    };
    let threads = threads.parse()?;
    let scene = std::fs::read(scene_file)?;
    if let Ok(scene) = serde_json::from_slice(&scene) {
        return Ok(std::fs::write(recording_file, run_particles(engine, scene, threads)?)?);
    }
    if let Ok(level @ Level { steps, .. }) = serde_json::from_slice(&scene) {
        let (schedule, build) = (Schedule { threads, steps, stride: steps }, || JoltLevel::build(&level, threads));
        let recording = record_frames(schedule, build, JoltLevel::step, JoltLevel::centers)?;
        return Ok(std::fs::write(recording_file, postcard::to_stdvec(&recording)?)?);
    }
    let scene = serde_json::from_slice(&scene)?;
    let batch = match rays_file.first() {
        Some(file) => Some(serde_json::from_slice(&std::fs::read(file)?)?),
        None => None,
    };
    let recording = match (engine.as_str(), scene) {
        ("box2d", AnyBlueprint::D2(blueprint)) => run::<box2d::Box2d>(&blueprint, batch, threads),
        ("box3d", AnyBlueprint::D3(blueprint)) => run::<box3d::Box3d>(&blueprint, batch, threads),
        ("rapier2d", AnyBlueprint::D2(blueprint)) => run::<rapier2::Rapier2d>(&blueprint, batch, threads),
        ("rapier3d", AnyBlueprint::D3(blueprint)) => run::<rapier3::Rapier3d>(&blueprint, batch, threads),
        ("clone2d", AnyBlueprint::D2(blueprint)) => Ok(postcard::to_stdvec(&record::<Clone2d>(&blueprint, threads)?)?),
        ("clone3d", AnyBlueprint::D3(blueprint)) => Ok(postcard::to_stdvec(&record::<Clone3d>(&blueprint, threads)?)?),
        _ => Err(format!("no engine called `{engine}` runs a scene of this dimension").into()),
    }?;
    Ok(std::fs::write(recording_file, recording)?)
}

/// Casts the batch of rays if there is one, and otherwise steps the scene. Gives the encoded record.
fn run<E: RayCaster>(
    blueprint: &Blueprint<E::Shape>,
    batch: Option<RayBatch>,
    threads: usize,
) -> Result<Vec<u8>, BoxError> {
    Ok(match batch {
        Some(batch) => postcard::to_stdvec(&record_rays::<E>(blueprint, &batch, threads)?)?,
        None => postcard::to_stdvec(&record::<E>(blueprint, threads)?)?,
    })
}

fn run_particles(engine: &str, scene: ParticleScene, threads: usize) -> Result<Vec<u8>, BoxError> {
    use ParticleScene::{Capes, DamBreak, Drape};
    let recording = match (engine, scene) {
        ("jolt", Drape(scene)) => record_particles::<jolt::JoltCloth>(&scene, scene.steps, threads),
        ("jolt", Capes(scene)) => record_particles::<jolt_capes::JoltCapes>(&scene, scene.steps, threads),
        ("rapier3d", Drape(scene)) => record_particles::<rapier_cloth::RapierCloth>(&scene, scene.steps, threads),
        ("salva2d", DamBreak(scene)) => record_particles::<salva::d2::Water>(&scene, scene.steps, threads),
        ("salva3d", DamBreak(scene)) => record_particles::<salva::d3::Water>(&scene, scene.steps, threads),
        _ => Err(format!("no engine called `{engine}` runs this scene").into()),
    }?;
    Ok(postcard::to_stdvec(&recording)?)
}
