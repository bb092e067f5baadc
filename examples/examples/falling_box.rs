//! A box falls on the ground and goes to sleep. It needs only `tumult-rigid3d`.

use tumult_rigid3d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(WorldDef::default())?;
    world.add_body(BodyDef::fixed().at(vec3(0.0, -0.5, 0.0)).collider(Collider::cuboid(20.0, 1.0, 20.0)))?;
    let falling =
        world.add_body(BodyDef::dynamic().at(vec3(0.0, 4.0, 0.0)).collider(Collider::cuboid(1.0, 1.0, 1.0)))?;

    for step in 1..=120 {
        world.step(1.0 / 60.0)?;
        if step % 15 == 0 {
            println!("step {step:3}: {:.2} m up", world.body(falling)?.position().y);
        }
    }

    let body = world.body(falling)?;
    assert!(!body.is_awake() && (body.position().y - 0.5).abs() < 0.01);
    Ok(())
}
