//! The catalogue, and that its scenes show what they say.

use std::collections::HashSet;

use tumult::d2::prelude::*;
use tumult_testbed::render::{Drawing, View};
use tumult_testbed::scenes::{self, Setup2, Simulation};

fn finished(name: &str) -> Box<dyn Simulation> {
    let mut simulation = scenes::find(name).unwrap().start(None).unwrap();
    (0..simulation.usual_steps()).for_each(|_| simulation.step().unwrap());
    simulation
}

fn empty_scene() -> Setup2 {
    Setup2::new(WorldDef::default(), View::new(Vec2::NEG_ONE, Vec2::ONE), 1).unwrap()
}

fn items(simulation: &dyn Simulation, options: DrawOptions) -> Vec<DrawItem> {
    let Drawing::D2(shot) = simulation.draw(options) else { panic!("the scene is 2D") };
    shot.list.items().to_vec()
}

#[test]
fn names_are_unique_and_end_in_the_dimension() {
    let mut names = HashSet::new();
    for scene in scenes::all() {
        assert!(names.insert(scene.name), "{} is listed twice", scene.name);
        let drawing = scene.start(Some(1)).unwrap().draw(DrawOptions::default());
        assert!(scene.name.ends_with(if matches!(drawing, Drawing::D2(_)) { "2d" } else { "3d" }), "{}", scene.name);
    }
}

#[test]
fn every_shape_falls_asleep() {
    for name in ["shapes2d", "shapes3d"] {
        assert_eq!(finished(name).bodies().iter().filter(|body| body.awake).count(), 0, "{name}");
    }
}

#[test]
fn every_shot_reaches_its_wall_and_stops() {
    for name in ["bullets2d", "bullets3d"] {
        let mut simulation = scenes::find(name).unwrap().start(None).unwrap();
        for shot in 0..30 {
            let mut furthest = f32::MIN;
            // The seventh step brings the next shot.
            for _ in 0..6 {
                simulation.step().unwrap();
                furthest = furthest.max(simulation.bodies().last().unwrap().pose.position[0]);
            }
            simulation.step().unwrap();
            let swing = if shot % 3 == 2 { 1.0 } else { 0.0 };
            assert!((-1.0..swing).contains(&furthest), "{name}: shot {shot} got to x = {furthest}");
        }
    }
}

#[test]
fn paint_goes_to_its_own_body() {
    let mut scene = empty_scene();
    let ball = |x: u8| BodyDef::fixed().at(vec2(x.into(), 0.0)).collider(Collider::circle(0.1));
    let removed = scene.add_painted(ball(1), Color::rgb(1, 0, 0)).unwrap();
    scene.add_painted(ball(2).disabled(), Color::rgb(2, 0, 0)).unwrap();
    scene.add_painted(ball(3), Color::rgb(3, 0, 0)).unwrap();
    scene.world.remove_body(removed).unwrap();
    scene.add_painted(ball(4), Color::rgb(4, 0, 0)).unwrap();

    let drawn = items(&scene, DrawOptions::default());
    let drawn: HashSet<_> = drawn.iter().map(|item| (item.pose().position().x as u8, item.color())).collect();
    assert_eq!(drawn, HashSet::from([(3, Color::rgb(3, 0, 0)), (4, Color::rgb(4, 0, 0))]));
}

#[test]
fn the_overlay_is_that_of_the_latest_step() {
    let scene = empty_scene().script(|_, tick| {
        tick.overlay.point(vec2(tick.step as f32, 0.0), Color::rgb(0, 0, 0));
        Ok(())
    });
    let mut simulation = scene.start().unwrap();
    for step in 0..3 {
        let places: Vec<_> = items(&*simulation, DrawOptions::default()).iter().map(|i| i.pose().position()).collect();
        assert_eq!(places, [vec2(step as f32, 0.0)]);
        simulation.step().unwrap();
    }
}
