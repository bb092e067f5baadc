//! A sheet falls over a ball, on the GPU if there is one. It needs the `gpu` feature of `tumult`.

use tumult::d3::prelude::*;

/// A GPU takes many times this. It is small for the sake of machines that have none.
const SIDE: usize = 33;

fn main() -> Result<(), Error> {
    let mut world = World::new(WorldDef::default())?;
    world.add_body(BodyDef::fixed().collider(Collider::sphere(0.5)))?;

    // `GpuCloth::new` takes the same definition, and is an error where there is no adapter.
    let def = SoftBodyDef::grid(SIDE, SIDE, 2.0 / (SIDE - 1) as f32).at(vec3(-1.0, 0.6, -1.0)).unpinned();
    let mut sheet = AnyCloth::new(def)?;
    if let Some(why) = sheet.fallback_reason() {
        println!("running on the CPU: {why}");
    }

    for _ in 0..30 {
        sheet.step_in(1.0 / 60.0, &mut world)?;
        world.step(1.0 / 60.0)?;
    }
    // Waits for the GPU, so that the positions are those of the last step.
    sheet.read_back()?;

    let (middle, corner) = (sheet.positions()[SIDE * SIDE / 2], sheet.positions()[0]);
    println!("the middle is at {middle:.2}, and a corner at {corner:.2}");
    assert!(middle.y > 0.49 && corner.y < 0.0);
    Ok(())
}
