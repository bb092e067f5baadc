//! Water holds together, and walls hold it back.

use crate::tank::*;

in_both!(
    a_stream_stays_a_stream,
    drops_merge,
    a_splash_ends_as_a_puddle,
    a_conveyor_carries_water,
    ice_lets_it_slide,
    one_way_floors_hold_only_from_above
);

fn pixel_world() -> tumult::d2::World {
    tumult::d2::World::new(WorldDef::pixels(32.0).gravity(vec2(0.0, 980.0))).unwrap()
}

fn pixel_water() -> Fluid<D2> {
    made(FluidDef::water(6.0).units_per_metre(32.0))
}

#[test]
fn tap_makes_a_pool() {
    let (mut world, mut water) = (pixel_world(), pixel_water());
    for (x, y, width, height) in [(0.0, 420.0, 440.0, 40.0), (-200.0, 0.0, 40.0, 880.0), (200.0, 0.0, 40.0, 880.0)] {
        world.add_body(BodyDef::fixed().at(vec2(x, y)).collider(Collider::rectangle(width, height))).unwrap();
    }
    for tick in 0..180 {
        if tick % 4 == 0 {
            water.emit(vec2(-40.0, 60.0), 16, vec2(0.0, 360.0)).unwrap();
        }
        water.step_in(DT, &mut world).unwrap();
        world.step(DT).unwrap();
    }
    // It takes 33 ticks to fall to the floor.
    let landed = 16 * (180 - 36) / 4;
    let low: Vec<_> = water
        .positions()
        .iter()
        .enumerate()
        .filter(|(index, at)| *index < landed || at.y > 370.0)
        .map(|(_, &at)| at)
        .collect();
    assert_under("the share outside the pool", 1.0 - largest_group(&low, 9.0) as f32 / low.len() as f32, 0.1);
}

#[test]
fn splash_stops() {
    let (mut world, mut water) = (pixel_world(), pixel_water());
    world.add_body(BodyDef::fixed().at(vec2(0.0, 420.0)).collider(Collider::rectangle(40_000.0, 40.0))).unwrap();
    water.emit(vec2(0.0, 200.0), 100, vec2(0.0, 360.0)).unwrap();
    for _ in 0..600 {
        water.step_in(DT, &mut world).unwrap();
        world.step(DT).unwrap();
    }
    assert_under("mean speed", mean(water.velocities().iter().map(|velocity| velocity.length())), 0.05 * 360.0);
    // One layer of them all is 600 wide.
    let across = |way: f32| greatest(water.positions().iter().map(|at| at.x * way));
    assert_under("width", across(1.0) + across(-1.0), 1200.0);
}

fn a_splash_ends_as_a_puddle<D: Wet>() {
    let (mut scene, mut water) = (Scene::<D>::sleepy(), made(FluidDef::water(0.05)));
    scene.floor();
    let count = water.emit(D::xy(0.0, 0.6), if D::DIMENSIONS == 2 { 64 } else { 512 }, D::Vector::ZERO).unwrap();
    run_in(&mut water, &mut scene, 600);
    assert_under(
        "the share outside the puddle",
        1.0 - largest_group(water.positions(), 0.1) as f32 / count as f32,
        0.15,
    );
    assert!(!water.is_awake(), "it moves at {}", top_speed(&water));
}

fn a_stream_stays_a_stream<D: Wet>() {
    let mut water = made(FluidDef::<D>::water(0.02));
    water.add_nozzle(Nozzle::new(D::Vector::ZERO, D::xy(3.0, 1.0), 0.08)).unwrap();
    run(&mut water, 30);
    assert_eq!(largest_group(water.positions(), 0.04), water.particle_count());
    let off_the_parabola =
        water.positions().iter().map(|at| (at.y() - at.x() / 3.0 + 0.5 * GRAVITY * (at.x() / 3.0).powi(2)).abs());
    assert_under("how far it strays", greatest(off_the_parabola), 0.1);
}

fn drops_merge<D: Wet>() {
    for count in [1, if D::DIMENSIONS == 2 { 4 } else { 8 }] {
        let mut water = made(FluidDef::<D>::water(0.05));
        for way in [-1.0, 1.0] {
            water.emit(D::xy(-0.2 * way, 0.004 * way), count, D::xy(0.5 * way, 0.0)).unwrap();
        }
        run(&mut water, 60);
        assert_eq!(largest_group(water.positions(), 0.1), 2 * count);
    }
}

fn speed_on<D: Wet>(floor: Collider<D>, speed: f32) -> f32 {
    let (mut scene, mut water) = (Scene::<D>::new(), made(FluidDef::water(0.05)));
    scene.add(BodyDef::fixed().at(D::xy(0.0, -0.5)).collider(floor));
    water.emit(D::xy(0.0, 0.05), 4, D::xy(speed, 0.0)).unwrap();
    run_in(&mut water, &mut scene, 240);
    mean(water.velocities().iter().map(|velocity| velocity.x()))
}

fn a_conveyor_carries_water<D: Wet>() {
    assert_percent(
        "speed",
        speed_on(Collider::new(D::block(40.0, 1.0, 40.0)).conveyor(D::xy(1.0, 0.0)), 0.0),
        1.0,
        10.0,
    );
}

fn ice_lets_it_slide<D: Wet>() {
    assert_percent("speed", speed_on(Collider::new(D::block(40.0, 1.0, 40.0)).friction(0.0), 2.0), 2.0, 1.0);
}

fn one_way_floors_hold_only_from_above<D: Wet>() {
    let (mut scene, mut water) = (Scene::<D>::new(), made(FluidDef::water(0.05)));
    scene.add(BodyDef::fixed().collider(Collider::new(D::block(40.0, 0.1, 40.0)).one_way(D::xy(0.0, 1.0))));
    water.emit(D::xy(0.0, -0.4), 16, D::xy(0.0, 5.0)).unwrap();
    run_in(&mut water, &mut scene, 180);
    assert!(water.positions().iter().all(|at| (0.05..0.25).contains(&at.y())), "{:?}", water.positions());
}
