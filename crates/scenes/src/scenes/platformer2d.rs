//! A character crouches under a beam, swims under a wall, passes a press, is knocked back by a ball and drops through a ledge.

use tumult::Result;
use tumult::d2::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup2;

const START: Vec2 = vec2(-13.0, 0.905);
const SPEED: f32 = 3.5;

pub(crate) fn build(def: WorldDef) -> Result<Setup2> {
    let mut scene = Setup2::new(def, View::new(vec2(-15.0, -6.0), vec2(15.0, 6.0)), 660)?;
    let block = |min: Vec2, max: Vec2| Collider::rectangle(max.x - min.x, max.y - min.y).at(min.midpoint(max));
    let ground = [
        (-15.0, -6.0),
        (15.0, -6.0),
        (15.0, 5.0),
        (14.5, 5.0),
        (14.5, -3.0),
        (9.0, -3.0),
        (9.0, 0.0),
        (6.0, 0.0),
        (0.0, -4.5),
    ];
    let ground = ground.into_iter().chain([(-6.0, -4.5), (-6.0, 0.0), (-14.5, 0.0), (-14.5, 5.0), (-15.0, 5.0)]);
    let level = BodyDef::fixed()
        .collider(Collider::polygon(ground.map(Vec2::from)))
        .collider(block(vec2(-11.0, 1.2), vec2(-8.5, 3.0)))
        .collider(block(vec2(-2.5, -1.5), vec2(-2.0, 3.0)))
        .collider(block(vec2(-6.0, -4.5), vec2(6.0, -0.3)).water());
    scene.world().add_body(level)?;
    scene.add_painted(
        BodyDef::fixed().collider(block(vec2(9.0, -0.15), vec2(14.5, 0.0)).one_way(Vec2::Y)),
        colors::WOOD,
    )?;
    let press =
        scene.world().add_body(BodyDef::kinematic().at(vec2(7.5, 4.0)).collider(Collider::rectangle(1.2, 2.0)))?;
    let hero = scene.world().add_character(CharacterDef::capsule(1.2, 0.3).mass(80.0).at(START))?;
    scene.paint_body(hero, colors::RED)?;

    let shapes = [Shape::capsule(1.2, 0.3), Shape::capsule(0.4, 0.3)];
    let help = "The arrows walk and swim, down crouches and drops through a ledge, and Space jumps";
    Ok(scene.driven_by(help).script(move |simulation, tick| {
        let world = simulation.world_mut();
        world.body_mut(press)?.move_to(Pose::at(vec2(7.5, 3.0 + 1.8 * libm::cosf(0.015 * tick.step as f32))))?;
        if world.character(hero)?.crusher().is_some() {
            world.body_mut(hero)?.set_position(START)?;
        }
        if tick.step == 500 {
            let ball = BodyDef::dynamic().at(vec2(14.0, 1.3)).velocity(vec2(-14.0, 1.0)).mass(30.0);
            world.add_body(ball.collider(Collider::circle(0.35)))?;
        }
        let mut hero = world.character_mut(hero)?;
        let x = hero.position().x;
        let is_low = (-11.6..-11.0).contains(&x) || (-5.0..-2.0).contains(&x) || tick.step > 600;
        let stick = tick.keys.map_or(vec2(f32::from(x < 11.0), -f32::from(is_low)), |keys| keys.stick);
        hero.try_set_shape(&shapes[usize::from(stick.y < 0.0 && !hero.is_swimming())])?;
        hero.swim(stick * SPEED)?;
        if stick.y < 0.0 {
            hero.drop_through();
        }
        let is_afloat = hero.is_swimming() && hero.submersion() < 0.9;
        if tick.keys.is_some_and(|keys| keys.action) && (hero.is_grounded() || is_afloat) {
            hero.jump(8.0)?;
        }
        Ok(())
    }))
}
