//! Shells blow craters in a hill with a cave, and crates slide into them.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

const STEPS_A_SHELL: usize = 35;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-12.5, -1.0), vec2(12.5, 11.0)), 600)?;
    scene.add_floor()?;
    let top = (-24..=24i8).map(|step| 0.5 * f32::from(step)).map(|x| vec2(x, 5.0 + libm::cosf(0.5 * x)));
    let cave = [vec2(-4.0, 1.0), vec2(4.0, 1.0), vec2(3.0, 2.6), vec2(-2.5, 3.0)];
    let outline = [vec2(12.0, 0.0), vec2(-12.0, 0.0)].into_iter().chain(top);
    let ground = scene.world().add_body(BodyDef::fixed())?;
    let hill = scene.world().add_collider(ground, Shape::polygon_with_holes(outline, [cave]))?;
    scene.paint(hill, colors::sunset(0.75))?;
    for place in -10..=10i8 {
        scene
            .world()
            .add_body(BodyDef::dynamic().at(vec2(f32::from(place), 6.5)).collider(Shape::rectangle(0.5, 0.5)))?;
    }

    Ok(scene.script(move |simulation, tick| {
        let (world, shell) = (simulation.world_mut(), tick.step / STEPS_A_SHELL);
        let ray = Ray::new(vec2([0.0, -7.0, 0.8, 6.0, -0.7][shell % 5], 11.0), vec2(0.05, -1.0));
        let hit = world.cast_ray(ray, QueryFilter::default().without_type(BodyType::Dynamic))?;
        if let Some(hit) = hit.filter(|_| shell < 14) {
            let fall = (tick.step % STEPS_A_SHELL + 1) as f32 / STEPS_A_SHELL as f32;
            tick.overlay.push(Figure::Ball(0.15), Pose::at(ray.origin().lerp(hit.point, fall)), colors::RED);
            if fall == 1.0 {
                world.collider_mut(hill)?.carve(&Shape::circle(1.1), Pose::at(hit.point))?;
            }
        }
        Ok(())
    }))
}
