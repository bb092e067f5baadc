//! Runs one scene in one peer engine, for `tumult-bench`, which judges the recording.

#[path = "../../../examples/src/blueprint/data.rs"]
mod blueprint;
mod box2d;
mod box3d;
mod rapier2;
mod rapier3;
#[path = "../../../examples/src/bench/timing.rs"]
mod timing;

use blueprint::Scene;
use timing::{Failure, record};

const SUB_STEPS: u8 = 4;

fn main() -> Result<(), Failure> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [engine, threads, scene_file, recording_file] = &arguments[..] else {
        return Err("usage: tumult-peers ENGINE THREADS SCENE.json RECORDING".into());
    };
    let threads = threads.parse()?;
    let recording = match (engine.as_str(), serde_json::from_slice(&std::fs::read(scene_file)?)?) {
        ("box2d", Scene::D2(blueprint)) => record::<box2d::Box2d>(&blueprint, threads),
        ("box3d", Scene::D3(blueprint)) => record::<box3d::Box3d>(&blueprint, threads),
        ("rapier2d", Scene::D2(blueprint)) => record::<rapier2::Rapier2d>(&blueprint, threads),
        ("rapier3d", Scene::D3(blueprint)) => record::<rapier3::Rapier3d>(&blueprint, threads),
        _ => Err(format!("no engine called `{engine}` runs a scene of this dimension").into()),
    }?;
    Ok(std::fs::write(recording_file, postcard::to_stdvec(&recording)?)?)
}
