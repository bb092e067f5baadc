//! That the scenes of fluid show what they say.

use tumult::glam::{Vec3, Vec3Swizzles};
use tumult_scenes::runtime::RunningScene;

/// A scene after `steps` steps, and its particles.
fn after(name: &str, steps: usize) -> (Box<dyn RunningScene>, Vec<Vec3>) {
    let mut simulation = tumult_scenes::find(name).unwrap().start(None).unwrap();
    (0..steps).for_each(|_| simulation.step().unwrap());
    simulation.validate().unwrap();
    let particles = simulation.particles().concat();
    (simulation, particles)
}

fn mean(points: impl Iterator<Item = Vec3>) -> Vec3 {
    let points: Vec<_> = points.collect();
    points.iter().sum::<Vec3>() / points.len() as f32
}

#[test]
fn two_crates_float_and_the_third_sinks() {
    let (simulation, _) = after("crates2d", 300);
    let heights: Vec<_> =
        simulation.bodies().iter().filter(|body| !body.fixed).map(|body| body.pose.position[1]).collect();
    assert!(heights[0] > heights[1] + 0.1 && heights[1] > 1.3 && heights[2] < 0.4, "{heights:?}");
}

#[test]
fn the_wheel_turns_the_way_that_the_water_goes() {
    let (mut simulation, _) = after("waterwheel2d", 240);
    let angle = |simulation: &dyn RunningScene| simulation.bodies().last().unwrap().pose.angle();
    for _ in 0..60 {
        let before = angle(&*simulation);
        simulation.step().unwrap();
        assert!((angle(&*simulation) - before).sin() < -0.003);
    }
}

#[test]
fn the_wind_carries_the_block_across() {
    let center = mean(after("squall3d", 36).1.into_iter());
    assert!(center.x > -0.2 && center.y < 0.5, "{center}");
}

#[test]
fn the_whirlpool_has_a_funnel() {
    let (_, water) = after("whirlpool3d", 150);
    let depth = |ring: std::ops::Range<f32>| {
        water.iter().filter(|at| ring.contains(&at.xz().length())).map(|at| at.y).fold(0.0, f32::max)
    };
    assert!(depth(0.0..0.15) < 0.3 && depth(0.7..0.9) > 0.45, "{}, {}", depth(0.0..0.15), depth(0.7..0.9));
}
