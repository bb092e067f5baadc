//! The sample scripts end up where they should.

use std::sync::{Arc, Mutex};

use tumult::glam::{Vec3, vec2, vec3};
use tumult::math::{Figure, Ray3};
use tumult_script::{Pointer, Script};

use crate::support::{expect, gpu, number, patient, run, succeed};

fn unloaded(name: &str) -> Script {
    Script::new(format!("{}/samples/{name}.rhai", env!("CARGO_MANIFEST_DIR"))).limits(patient())
}

fn after(mut script: Script, frames: usize) -> Script {
    succeed(script.load());
    run(&mut script, frames);
    script
}

#[test]
fn crates_stack_and_follow_the_pointer() {
    let script = &mut after(unloaded("bodies2d"), 300);
    expect(script, "ball.getY()", 580.0 - 14.0, 0.2);
    expect(script, "crates[14].getY()", 580.0 - 4.5 * 40.0, 1.0);
    expect(script, "crates[14].getX()", 500.0, 1.0);
    assert_eq!((script.drawing().list2d().items().len(), script.drawing().is_y_up()), (19, false));

    for point in [vec2(500.0, 400.0), vec2(300.0, 200.0)] {
        script.set_pointer(Pointer::at(point).primary(true));
        run(script, 60);
    }
    expect(script, "crates[14].getX()", 300.0, 2.0);
    expect(script, "crates[14].getY()", 200.0, 2.0);
    script.set_pointer(Pointer::default());
    run(script, 120);
    expect(script, "crates[14].getY()", 560.0, 0.5);
}

#[test]
fn solids_rest_and_a_click_knocks_one_away() {
    let script = &mut after(unloaded("bodies3d"), 240);
    expect(script, "tower[3].getY()", 3.5, 0.02);
    expect(script, "ball.getY()", 0.5, 0.01);
    expect(script, "log.getY()", 0.3, 0.01);
    assert_eq!(script.drawing().list3d().items().len(), 7);

    script.set_pointer(Pointer::along(Ray3::new(vec3(3.0, 0.5, 10.0), Vec3::NEG_Z)).primary(true));
    run(script, 1);
    expect(script, "ball.getLinearVelocityZ()", -8.0, 0.1);
}

#[test]
fn the_gate_takes_the_coins_that_cross_it() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let printed = Arc::clone(&lines);
    let script =
        &mut after(unloaded("trigger").on_print(move |line| printed.lock().unwrap().push(line.to_owned())), 120);
    // The lowest arrives first.
    assert_eq!(*lines.lock().unwrap(), ["coin 6 makes 1", "coin 5 makes 2", "coin 4 makes 3"]);
    expect(script, "world.getBodyCount()", 4.0, 0.0);
    expect(script, "world.getBody(3).getY()", 570.0, 0.2);
}

#[test]
fn the_curtain_hangs_and_can_be_pulled() {
    let script = &mut after(unloaded("cloth2d"), 180);
    // At stiffness s, L metres hang 2% × L × (1 − s)/s longer under 9.81 m/s², and here gravity is 980 px/s².
    let (length, gravity) = (13.0 * 12.0, 980.0 / 30.0 / 9.81);
    let stretch = 0.02 * (length / 30.0) * (0.15 / 0.85) * gravity;
    expect(script, "curtain.getParticleY(270)", 80.0 + length * (1.0 + stretch), 3.0);
    expect(script, "ball.getY()", 566.0, 0.2);

    let hem = vec2(number(script, "curtain.getParticleX(260)"), number(script, "curtain.getParticleY(260)"));
    for point in [hem, hem - 10.0] {
        script.set_pointer(Pointer::at(point).primary(true));
        run(script, 5);
    }
    expect(script, "curtain.getParticleX(260)", hem.x - 10.0, 1e-3);
}

#[test]
fn the_hammock_holds_the_ball() {
    let script = &mut after(unloaded("cloth3d"), 240);
    let middle = number(script, "hammock.getParticleY(7 * 15 + 7)");
    assert!((1.6..1.99).contains(&middle), "{middle}");
    expect(script, "ball.getY()", middle + 0.3 + 0.045, 0.03);
    assert!(matches!(script.drawing().list3d().items()[2].figure(), Figure::Mesh { .. }));
}

#[test]
fn the_banner_leans_along_the_sum_of_wind_and_gravity() {
    let Some(gpu) = gpu() else { return };
    let script = &mut after(unloaded("cloth_gpu").gpu(gpu), 150);
    let lean = "(banner.getParticleX(564) - banner.getParticleX(12)) / (banner.getParticleY(564) - 60)";
    // Its shear stiffness holds it back a little.
    let ratio = number(script, lean) / (200.0 / 980.0);
    assert!((0.7..1.02).contains(&ratio), "{ratio}");
    expect(script, "banner.getParticleY(564)", 60.0 + 230.0, 25.0);
}

#[test]
fn the_tap_fills_the_tank() {
    let script = &mut after(unloaded("fluid"), 480);
    let drops = script.drawing().list2d().items().iter().filter(|item| matches!(item.figure(), Figure::Ball(_)));
    let drops: Vec<_> = drops.map(|item| item.pose().position()).collect();
    assert_eq!(drops.len(), 600);
    assert!(drops.iter().all(|drop| (200.0..=600.0).contains(&drop.x) && (480.0..=580.0).contains(&drop.y)));
    let center = drops.iter().sum::<tumult::glam::Vec2>() / 600.0;
    assert!((center.x - 400.0).abs() < 40.0, "{center}");
}
