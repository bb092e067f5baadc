//! A dam breaks in a tank, which is drawn in text. It needs only `tumult-fluid`, and `tumult-math` for its box.

use tumult_fluid::d2::*;
use tumult_math::glam::vec2;
use tumult_math::{Aabb2, Error};

fn main() -> Result<(), Error> {
    let tank = Aabb2::new(vec2(0.0, 0.0), vec2(3.0, 1.2));
    let mut water = Fluid::new(FluidDef::water(0.04).bounds(tank))?;
    water.fill(Aabb2::new(vec2(0.0, 0.0), vec2(0.8, 1.0)))?;

    for step in 0..=60 {
        if step % 30 == 0 {
            println!("step {step}");
            draw(&water);
        }
        water.step(1.0 / 60.0)?;
    }

    assert!(water.positions().iter().any(|position| position.x > 2.9), "the wave has reached the far wall");
    Ok(())
}

fn draw(water: &Fluid) {
    let mut rows = [[' '; 60]; 12];
    for position in water.positions() {
        rows[((position.y * 10.0) as usize).min(11)][((position.x * 20.0) as usize).min(59)] = '~';
    }
    rows.iter().rev().for_each(|row| println!("|{}|", String::from_iter(row)));
}
