//! Coins fall, and a zone collects those that enter it. It works in pixels, and needs only `tumult-rigid2d`.

use tumult_rigid2d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(WorldDef::pixels(30.0).gravity(vec2(0.0, 980.0)))?;
    world.add_body(BodyDef::fixed().at(vec2(400.0, 400.0)).collider(Collider::rectangle(200.0, 40.0).sensor()))?;
    for x in [240.0, 320.0, 400.0, 480.0, 560.0] {
        world.add_body(BodyDef::dynamic().at(vec2(x, x / 4.0)).collider(Collider::circle(10.0)))?;
    }

    let mut score = 0;
    for step in 1..=90 {
        world.step(1.0 / 60.0)?;
        // Taking the events one by one leaves the world free to be changed.
        while let Some(event) = world.pop_event() {
            if let Event::SensorEntered { visitor, .. } = event {
                world.remove_body(visitor.body)?;
                score += 1;
                println!("step {step}: the score is {score}");
            }
        }
    }

    assert_eq!(score, 3, "the outer two miss the zone");
    Ok(())
}
