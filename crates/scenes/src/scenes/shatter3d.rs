//! Cannonballs break through a wall, which shatters where they hit.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

/// The most that the wall takes from anything in a step, in kg·m/s.
const STRENGTH: f32 = 1500.0;
/// The step of each shot, and where it starts.
const SHOTS: [(usize, Vec3); 3] =
    [(20, vec3(-2.0, 2.2, -9.0)), (110, vec3(2.1, 2.6, -9.0)), (200, vec3(0.0, 1.4, -9.0))];

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-4.5, 0.0, -2.0), vec3(4.5, 4.5, 4.0)).seen_from(25.0, 15.0);
    let mut scene = Setup3::new(def, view, 360)?;
    scene.add_floor()?;
    let slab = Collider::cuboid(8.0, 4.0, 0.2).at(vec3(0.0, 2.0, 0.0)).max_impulse(STRENGTH);
    let wall = scene.add_painted(BodyDef::fixed().collider(slab), colors::sunset(0.6))?;

    Ok(scene.script(move |simulation, tick| {
        let world = simulation.world_mut();
        if let Some(&(_, start)) = SHOTS.iter().find(|shot| shot.0 == tick.step) {
            let ball = BodyDef::dynamic().at(start).velocity(vec3(0.0, 1.5, 30.0));
            world.add_body(ball.collider(Collider::sphere(0.25).density(7800.0)))?;
        }
        let blow = world.events().find_map(|event| match event {
            Event::Hit { a, b, point, impulse, .. } if [a.body, b.body].contains(&wall) && impulse > 0.9 * STRENGTH => {
                Some(point)
            }
            _ => None,
        });
        if let Some(point) = blow {
            world.fracture(wall, Fracture::at(point).radius(1.1).pieces(30).seed(tick.step as u64))?;
        }
        Ok(())
    }))
}
