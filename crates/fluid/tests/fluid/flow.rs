//! Water on its own, against theory and experiment.

use crate::tank::*;

in_both!(
    column_stays_still,
    fluid_same_any_rate,
    dam_break_keeps_its_volume,
    slam_does_not_bounce,
    fall_is_free,
    substeps_follow_the_load_up_to_a_cap
);

fn column_stays_still<D: Wet>() {
    let width = if D::DIMENSIONS == 2 { 1.0 } else { 0.3 };
    let mut water = filled(FluidDef::water(0.05).bounds(D::region(width, 8.0, width)), D::region(width, 5.0, width));
    assert_near("depth at the start", level(&water), 100.0 * water.spacing(), 1e-3);
    let strays = (0..600).map(|_| {
        run(&mut water, 1);
        (level(&water) / 5.0 - 1.0).abs()
    });
    assert_under("greatest change of height", greatest(strays), 0.03);
    assert_under("RMS speed", rms_speed(&water), 0.05);
    assert_under("compression", compression(&water), 0.01);
}

/// Martin and Moyce (1952), a = 2.25 in, as digitised by the PySPH project. Their gate took time to lift, so our
/// column is released 0.15 later in T.
#[test]
fn dam_break_matches_experiment() {
    const FRONTS: [(f32, f32); 5] = [(0.832, 1.217), (1.219, 1.474), (1.997, 2.292), (2.547, 2.995), (3.345, 4.134)];
    for (a, across) in [(0.05715, 20.0), (1.0, 20.0), (1.0, 40.0)] {
        let tank = Aabb::new(vec2(0.0, 0.0), vec2(8.0 * a, 4.0 * a));
        let column = Aabb::new(vec2(0.0, 0.0), vec2(a, 2.0 * a));
        let (mut water, mut now) = (filled(FluidDef::<D2>::water(a / across).bounds(tank), column), 0.15);
        for (time, measured) in FRONTS {
            let seconds = (time - std::mem::replace(&mut now, time)) / (2.0 * GRAVITY / a).sqrt();
            let steps = (seconds / DT).ceil();
            for _ in 0..steps as usize {
                water.step(seconds / steps).unwrap();
            }
            let front = greatest(water.positions().iter().map(|position| position.x)) + 0.5 * water.spacing();
            assert_percent(&format!("front of {a} m, {across} across, at T = {time}"), front / a, measured, 5.0);
        }
    }
}

fn fluid_same_any_rate<D: Wet>() {
    for def in D::models() {
        let levels = [30, 60, 144].map(|rate| {
            let mut fluid = filled(def.bounds(D::region(0.6, 3.0, 0.3)), D::region(0.6, 0.8, 0.3));
            for _ in 0..3 * rate {
                fluid.step(1.0 / rate as f32).unwrap();
            }
            let before = fluid.state_hash();
            assert_eq!(fluid.step(0.0).unwrap().simulated, 0.0);
            assert_eq!(fluid.state_hash(), before);
            assert_under("RMS speed", rms_speed(&fluid), 0.15);
            level(&fluid)
        });
        assert_percent("level at 30 Hz", levels[0], levels[1], 3.0);
        assert_percent("level at 144 Hz", levels[2], levels[1], 3.0);
    }
}

fn dam_break_keeps_its_volume<D: Wet>() {
    let column = Aabb::new(D::vector(vec3(-1.0, 0.0, -0.2)), D::vector(vec3(-0.2, 0.9, 0.2)));
    let mut water = filled(FluidDef::water(0.05).bounds(D::region(2.0, 3.0, 0.4)), column);
    let energy = |water: &Fluid<D>| 0.5 * (GRAVITY * level(water) + rms_speed(water).powi(2));
    let start = energy(&water);
    let mut worst = 0.0_f32;
    for _ in 0..120 {
        run(&mut water, 1);
        worst = worst.max(compression(&water));
        assert!(energy(&water) < 1.005 * start);
    }
    assert_under("compression on the worst frame", worst, 0.01);
    assert!(rms_speed(&water) > 0.2, "water should still be sloshing");
    run(&mut water, 480);
    assert_percent("level", level(&water), 0.9 * 0.8 / 2.0, 4.0);
}

fn slam_does_not_bounce<D: Wet>() {
    let block = Aabb::from_center_size(D::xy(0.0, 1.5), D::vector(vec3(0.5, 1.0, 0.3)));
    let mut water = filled(FluidDef::water(0.05).bounds(D::region(0.5, 4.0, 0.3)), block);
    run(&mut water, 28);
    let levels = (0..40).map(|_| {
        run(&mut water, 1);
        level(&water)
    });
    assert_under("highest level after a fall of 1 m", greatest(levels), 1.15);
}

fn fall_is_free<D: Wet>() {
    for def in D::models() {
        let mut fluid = filled(def, D::region(0.3, 0.3, 0.3));
        let start = level(&fluid);
        run(&mut fluid, 120);
        assert_percent("fall", 0.5 * (start - level(&fluid)), 19.62, 0.5);
        assert_percent("velocity", mean(fluid.velocities().iter().copied()), D::xy(0.0, -19.62), 0.1);
    }
}

fn substeps_follow_the_load_up_to_a_cap<D: Wet>() {
    let taken = |depth: f32, cap: u32| {
        let def = FluidDef::water(0.05).bounds(D::region(0.2, 9.0, 0.2)).max_substeps(cap);
        let mut water = filled(def, D::region(0.2, depth, 0.2));
        run(&mut water, 60);
        water.substeps_taken() as f32
    };
    assert_percent("sub-steps, 1 m deep", taken(1.0, 128), 0.4 / 0.05, 15.0);
    assert_percent("sub-steps, 4 m deep", taken(4.0, 128), 0.8 / 0.05, 15.0);
    assert_eq!(taken(4.0, 6), 6.0);
}
