//! A still pool is still, and sleeps.

use tumult::fields::{Field, Fields};

use crate::tank::*;

in_both!(
    still_pool,
    a_sleeper_wakes_at_any_change,
    a_pool_sleeps_under_a_float,
    stray_drops,
    noise_any_rate,
    a_drifting_drop_stays_awake
);

fn still_pool<D: Wet>() {
    let mut water = filled(FluidDef::water(0.05).bounds(D::region(1.0, 2.0, 1.0)), D::region(1.0, 0.25, 1.0));
    let speeds: Vec<f32> = (0..900)
        .map(|_| {
            run(&mut water, 1);
            rms_speed(&water)
        })
        .collect();
    // A square lattice is further from the closest packing than a cubic one is.
    assert_under("RMS speed", greatest(speeds), if D::DIMENSIONS == 2 { 0.1 } else { 0.05 });
    assert!(!water.is_awake() && water.substeps_taken() == 0);
}

fn sleeping_pool<D: Wet>(scene: &mut Scene<D>) -> Fluid<D> {
    let mut water = pool(FluidDef::water(0.05), scene, [0.8, 0.3, 0.5]);
    let steps = (0..1200).position(|_| {
        run_in(&mut water, scene, 1);
        !water.is_awake()
    });
    assert!(steps.is_some(), "it moves at {}", top_speed(&water));
    water
}

type Change<D> = fn(&mut Fluid<D>, &mut Scene<D>);

fn a_sleeper_wakes_at_any_change<D: Wet>() {
    let mut scene = Scene::<D>::sleepy();
    let water = sleeping_pool(&mut scene);
    let changes: [Change<D>; 8] = [
        |water, _| _ = water.emit(D::xy(0.0, 0.5), 4, D::Vector::ZERO).unwrap(),
        |water, _| _ = water.remove_in(D::region(0.2, 0.2, 0.2)).unwrap(),
        |water, _| water.attract(D::xy(0.0, 0.5), 1.0, 20.0).unwrap(),
        |water, _| water.set_gravity(D::xy(3.0, -9.0)).unwrap(),
        |water, _| water.set_velocity(0, D::xy(1.0, 0.0)).unwrap(),
        |_, scene| scene.set_gravity(D::xy(3.0, -9.0)).unwrap(),
        |_, scene| _ = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.45)).collider(D::round(0.1))),
        |_, scene| {
            let floor = scene.bodies().next().unwrap().id();
            scene.remove_body(floor).unwrap();
        },
    ];
    let checkpoint = scene.checkpoint();
    for (number, change) in changes.into_iter().enumerate() {
        let mut copy = water.clone();
        scene.restore(&checkpoint);
        run_in(&mut copy, &mut scene, 5);
        assert!(copy.positions() == water.positions() && !copy.is_awake());
        change(&mut copy, &mut scene);
        run_in(&mut copy, &mut scene, 1);
        assert!(copy.is_awake() && copy.substeps_taken() > 0, "change {number}");
    }
}

fn a_pool_sleeps_under_a_float<D: Wet>() {
    let mut scene = Scene::<D>::sleepy();
    let log = scene.add(
        BodyDef::dynamic().at(D::xy(0.0, 0.3)).collider(Collider::new(D::block(0.3, 0.2, 0.3)).density(0.5 * D::WATER)),
    );
    let mut water = sleeping_pool(&mut scene);
    let rest = scene.get(log).position();
    run_in(&mut water, &mut scene, 300);
    assert!(!water.is_awake() && scene.get(log).position() == rest);
    assert_near("its height", rest.y(), 0.3, 0.03);
}

/// The sub-steps stand for the cost.
fn stray_drops<D: Wet>() {
    for can_sleep in [false, true] {
        let mut scene = Scene::<D>::sleepy();
        let mut alone = pool(FluidDef::water(0.05).can_sleep(can_sleep), &mut scene, [0.8, 0.3, 0.5]);
        let mut leaky = alone.clone();
        leaky.emit(D::xy(1000.0, -10.0), 8, D::Vector::ZERO).unwrap();
        for _ in 0..900 {
            run_in(&mut alone, &mut scene, 1);
            run_in(&mut leaky, &mut scene, 1);
        }
        assert_eq!((leaky.substeps_taken(), leaky.is_awake()), (alone.substeps_taken(), !can_sleep));
        assert_percent("the drops' speed", top_speed(&leaky), 15.0 * GRAVITY, 0.5);
    }
}

fn noise_any_rate<D: Wet>() {
    let [slow, fast] = [60, 240].map(|rate| {
        let (mut mist, mut fields) = (made(FluidDef::<D>::water(0.01).gravity(D::Vector::ZERO)), Fields::new());
        fields.add_active(Field::noise().strength(3.0)).unwrap();
        (0..1000).for_each(|drop| _ = mist.emit(D::xy(drop as f32, 0.0), 1, D::Vector::ZERO).unwrap());
        (0..rate).for_each(|_| _ = mist.step_in(1.0 / rate as f32, &fields).unwrap());
        rms_speed(&mist)
    });
    // Sixty kicks, each uniform in ±3/60.
    assert_percent("RMS speed at 60 Hz", slow, (D::DIMENSIONS as f32 * 60.0 / 3.0).sqrt() * 3.0 / 60.0, 5.0);
    assert_percent("RMS speed at 240 Hz", fast, slow, 7.0);
}

fn a_drifting_drop_stays_awake<D: Wet>() {
    let mut drop = made(FluidDef::<D>::water(0.05).gravity(D::Vector::ZERO));
    drop.emit(D::Vector::ZERO, 8, D::xy(0.001, 0.0)).unwrap();
    run(&mut drop, 600);
    assert_percent("its velocity", mean(drop.velocities().iter().copied()).x(), 0.001, 1.0);
}
