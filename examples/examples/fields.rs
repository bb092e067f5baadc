//! A leaf falls through drag, until an updraught is switched on.

use tumult::d3::prelude::*;

fn main() -> Result<(), Error> {
    let mut simulation = Simulation::new(WorldDef::default())?;
    simulation.fields_mut().add_active(Field::drag().linear(4.0))?;
    let updraught = simulation.fields_mut().add(Field::wind().direction(Vec3::Y).radius(20.0).strength(17.81))?;
    // Cloth and fluid always feel fields, but a rigid body has to ask.
    let leaf = simulation.world_mut().add_body(BodyDef::dynamic().collider(Collider::sphere(0.1)).feels_fields())?;

    for is_blowing in [false, true] {
        simulation.fields_mut().set_active(updraught, is_blowing)?;
        for _ in 0..120 {
            simulation.advance(1.0 / 60.0)?;
        }
        let climb = simulation.world().body(leaf)?.velocity().y;
        println!("with the updraught {}, the leaf climbs at {climb:.2} m/s", if is_blowing { "on" } else { "off" });
        assert_eq!(climb > 0.0, is_blowing);
    }
    Ok(())
}
