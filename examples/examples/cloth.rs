//! A curtain hangs, and then a wind lifts it. It needs only `tumult-softbody`.

use tumult_softbody::Error;
use tumult_softbody::d3::*;
use tumult_softbody::glam::{Quat, vec3};

const SIDE: usize = 16;

fn main() -> Result<(), Error> {
    // A grid lies flat with row 0 pinned. This one is turned to hang down from that row.
    let def = SoftBodyDef::grid(SIDE, SIDE, 0.1).at(vec3(0.0, 2.0, 0.0)).total_mass(0.5);
    let mut curtain = SoftBody::new(def.rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)))?;
    let hem = SIDE * SIDE - SIDE / 2;

    curtain.set_wind(Some(vec3(0.0, 0.0, 5.0)))?;
    for step in 1..=120 {
        curtain.step(1.0 / 60.0)?;
        if step % 20 == 0 {
            println!("step {step:3}: the hem is at {:.2}", curtain.positions()[hem]);
        }
    }
    println!(
        "to draw it, take its {} positions and {} triangles",
        curtain.positions().len(),
        curtain.triangles().len()
    );

    assert!(curtain.positions()[hem].z > 0.5);
    Ok(())
}
