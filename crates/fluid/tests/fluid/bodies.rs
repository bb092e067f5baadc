//! Fluid and dynamic bodies, each pushing the other.

use std::f32::consts::PI;

use crate::tank::*;

in_both!(
    archimedes,
    sunk_crate_rests,
    wheel_turns_on_axle,
    tilted_slab_rights_itself,
    light_raft_floats_calmly,
    jet_gives_its_momentum,
    ball_rises_or_sinks_from_the_middle,
    fluid_slows_a_body,
    relaxation_floats_and_sinks,
    rising_water_wakes_a_sleeper,
);

/// The height of the surface, away from the middle of a tank.
fn surface<D: Wet>(fluid: &Fluid<D>, away: f32) -> f32 {
    2.0 * mean(fluid.positions().iter().filter(|position| position.x().abs() > away).map(|position| position.y()))
}

fn slab<D: Wet>(y: f32, density: f32) -> BodyDef<D> {
    BodyDef::dynamic().at(D::xy(0.0, y)).collider(Collider::new(D::block(0.6, 0.3, 0.6)).density(density * D::WATER))
}

fn archimedes<D: Wet>() {
    for density in [0.5, 0.8, 1.2] {
        let mut scene = Scene::<D>::new();
        let slab = scene.add(slab(0.55, density));
        let mut water = pool(FluidDef::water(0.05), &mut scene, [1.2, 0.5, 0.9]);
        run_in(&mut water, &mut scene, 240);
        let draught = mean((0..60).map(|_| {
            run_in(&mut water, &mut scene, 1);
            surface(&water, 0.4) - (scene.get(slab).position().y() - 0.15)
        }));
        if density < 1.0 {
            assert_near(&format!("draught at {density}"), draught, 0.3 * density, 0.025);
        } else {
            assert_under("gap under the sunken slab", scene.get(slab).position().y() - 0.15, 0.05);
            assert!(draught > 0.35);
        }
    }
}

fn sunk_crate_rests<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::sleepy();
        let steel = Collider::new(D::cube(0.3)).density(3.0 * D::WATER);
        let sunk = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.4)).collider(steel));
        let mut fluid = pool(def, &mut scene, [0.8, 0.6, 0.6]);
        run_in(&mut fluid, &mut scene, 120);
        let (rest, mut slept, mut strayed) = (scene.get(sunk).position(), 0, 0.0_f32);
        let steps = (121..=720).find(|_| {
            run_in(&mut fluid, &mut scene, 1);
            strayed = strayed.max((scene.get(sunk).position() - rest).length());
            slept = if scene.get(sunk).is_awake() { 0 } else { slept + 1 };
            slept == 180
        });
        assert_near("its height", rest.y(), 0.15, 0.005);
        assert_under("how far it strayed", strayed, 0.001);
        assert_under("seconds until it slept for good", (steps.expect("it kept waking") - slept) as f32 * DT, 9.0);
    }
}

fn wheel_turns_on_axle<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::new();
        let post = scene.add(BodyDef::fixed());
        let paddle = |turn: u8| {
            let board = Collider::new(D::block(1.2, 0.04, 0.4)).density(0.6 * D::WATER);
            board.rotation(D::turned(f32::from(turn) * PI / 4.0))
        };
        let wheel = scene.add((0..4).map(paddle).fold(BodyDef::dynamic(), BodyDef::collider));
        let axle = scene.add_joint(D::axle(post, wheel, D::Vector::ZERO)).unwrap();
        let (mut jet, mut gap, mut turned) = (made(def), 0.0_f32, 0.0);
        for _ in 0..240 {
            jet.emit(D::xy(0.45, 1.0), if D::DIMENSIONS == 2 { 2 } else { 4 }, D::xy(0.0, -3.0)).unwrap();
            jet.retain(|_, position| position.y() > -1.0);
            run_in(&mut jet, &mut scene, 1);
            let [a, b] = scene.joint(axle).unwrap().anchors();
            gap = gap.max((a - b).length());
            turned += D::lift_angular(scene.get(wheel).angular_velocity()).z * DT;
        }
        assert_under("the angle that it turned, anticlockwise", turned, -PI);
        // The water lands at about 5 m/s, and cannot drive the paddles faster than it goes.
        assert_under("the paddles' speed", scene.get(wheel).angular_velocity().length() * 0.45, 5.5);
        assert_under("the axle's gap", gap, 0.005);
    }
}

fn tilted_slab_rights_itself<D: Wet>() {
    let mut scene = Scene::<D>::new();
    let board = Collider::new(D::block(0.7, 0.15, 0.4)).density(0.5 * D::WATER);
    let board = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.4)).rotation(D::turned(0.5)).collider(board));
    let mut water = pool(FluidDef::water(0.05), &mut scene, [1.2, 0.4, 0.6]);
    run_in(&mut water, &mut scene, 180);
    let tilt = mean((0..60).map(|_| {
        run_in(&mut water, &mut scene, 1);
        // Nothing rights a turn about the vertical.
        scene.get(board).pose().transform_vector(D::xy(0.0, 1.0)).y().min(1.0).acos()
    }));
    assert_under("tilt", tilt, 0.08);
}

fn light_raft_floats_calmly<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::new();
        let raft = Collider::new(D::block(0.4, 0.1, 0.3)).density(0.02 * D::WATER);
        let raft = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.5)).collider(raft));
        let mut fluid = pool(def, &mut scene, [0.8, 0.3, 0.5]);
        run_in(&mut fluid, &mut scene, 180);
        let before = scene.get(raft).position().y();
        let strays = (0..60).map(|_| {
            run_in(&mut fluid, &mut scene, 1);
            (scene.get(raft).position().y() - before).abs()
        });
        assert_under("how far it bobs", greatest(strays), 0.015);
        assert_near("its underside", scene.get(raft).position().y() - 0.05, level(&fluid), 0.03);
    }
}

fn jet_gives_its_momentum<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::weightless();
        let wood = Collider::new(D::cube(0.5)).density(0.5 * D::WATER);
        let target = scene.add(BodyDef::dynamic().at(D::xy(0.6, 0.2)).collider(wood));
        let mut jet = made(def);
        let count = jet.emit(D::Vector::ZERO, if D::DIMENSIONS == 2 { 36 } else { 216 }, D::xy(3.0, 0.0)).unwrap();
        let mass = jet.particle_mass() * count as f32;
        run_in(&mut jet, &mut scene, 40);
        let body = scene.get(target);
        let momentum = mean(jet.velocities().iter().copied()) * mass + body.velocity() * body.mass();
        assert_percent("momentum", momentum, D::xy(3.0 * mass, 0.0), 2.0);
        assert!(body.velocity().x() * body.mass() > 0.3 * 3.0 * mass);
        assert!(D::lift_angular(body.angular_velocity()).z > 0.5, "a blow below its centre should turn it");
    }
}

fn ball_rises_or_sinks_from_the_middle<D: Wet>() {
    for (density, height) in [(0.8, 0.7), (1.3, 0.17)] {
        let mut scene = Scene::<D>::new();
        let ball = Collider::new(D::round(0.15)).density(density * D::WATER);
        let ball = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.4)).collider(ball));
        let mut water = pool(FluidDef::water(0.05), &mut scene, [0.8, 0.8, 0.7]);
        run_in(&mut water, &mut scene, 150);
        assert_near("its height", scene.get(ball).position().y(), height, 0.07);
    }
}

fn fluid_slows_a_body<D: Wet>() {
    let mut scene = Scene::<D>::new();
    let ball = scene.add(BodyDef::dynamic().at(D::xy(-0.5, 0.3)).velocity(D::xy(2.0, 0.0)).collider(D::round(0.12)));
    let mut water = pool(FluidDef::water(0.05), &mut scene, [1.6, 0.6, 0.5]);
    run_in(&mut water, &mut scene, 30);
    assert_near("its speed after half a second", scene.get(ball).velocity().x(), 0.2, 0.3);
}

fn relaxation_floats_and_sinks<D: Wet>() {
    for (density, floats) in [(0.5, true), (3.0, false)] {
        let mut scene = Scene::<D>::new();
        let slab = scene.add(slab(0.55, density));
        let mut goo = pool(FluidDef::relaxation(0.15), &mut scene, [1.2, 0.5, 0.9]);
        run_in(&mut goo, &mut scene, 240);
        let height = scene.get(slab).position().y();
        assert_near(
            "its height",
            height,
            if floats { surface(&goo, 0.4) } else { 0.15 },
            if floats { 0.14 } else { 0.01 },
        );
    }
}

fn rising_water_wakes_a_sleeper<D: Wet>() {
    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, 0.1, D::block(0.1, 0.2, 0.1));
    let log = Collider::new(D::block(0.4, 0.15, 0.3)).density(0.4 * D::WATER);
    let log = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.275)).collider(log));
    scene.run(90);
    assert!(!scene.get(log).is_awake());
    let mut water = pool(FluidDef::water(0.05), &mut scene, [0.9, 0.5, 0.6]);
    run_in(&mut water, &mut scene, 120);
    assert!(scene.get(log).position().y() > 0.4);
}
