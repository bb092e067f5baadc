//! All the parts far from the origin, across a shift of it, and through a frame of ten seconds.

use tumult::Simulation;
use tumult::fields::{Field, FieldSample};
use tumult::fluid::FluidDef;
use tumult::math::Aabb;

use tumult_testkit::jumble::{Whole, jumble};
use tumult_testkit::*;

in_both!(
    a_hammock_of_water_is_the_same_wherever_the_origin_is,
    a_refused_shift_moves_no_part,
    a_frame_of_ten_seconds_takes_ten_ticks,
    a_fluid_fills_from_the_floor_when_y_is_down,
);

/// Where the water and the middle of the sheet end up, if the origin is shifted before and half way through.
fn hammock<S: Whole>(shifts: [S::Vector; 2]) -> [S::Vector; 2] {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let sheet = simulation.add_soft_body(S::sheet(9, 1.6, 1.0).stiffness(0.5)).unwrap();
    let bounds = Aabb::from_center_size(S::xy(0.0, 1.0), S::Vector::splat(1.5));
    let water = simulation.add_fluid(FluidDef::water(0.1).bounds(bounds)).unwrap();
    simulation.fill_fluid(water, Aabb::from_center_size(S::xy(0.0, 1.25), S::Vector::splat(0.3))).unwrap();
    let magnet = Field::point().at(S::xy(0.0, -3.0)).strength(2.0);
    simulation.fields_mut().add_active(magnet).unwrap();
    for shift in shifts {
        simulation.shift_origin(shift).unwrap();
        (0..240).for_each(|_| simulation.tick().unwrap());
    }
    simulation.validate().unwrap();
    let origin = shifts[0] + shifts[1];
    assert_near(
        "the magnet",
        simulation.fields().acceleration(FieldSample::at(-origin)).unwrap(),
        S::xy(0.0, -2.0),
        0.01,
    );
    let mean = |points: &[S::Vector]| {
        points.iter().fold(S::Vector::ZERO, |sum, &at| sum + (at + origin)) / points.len() as f32
    };
    let ends =
        [mean(simulation.fluid(water).unwrap().positions()), mean(simulation.soft_body(sheet).unwrap().positions())];
    simulation.soft_body_mut(sheet).unwrap().reset();
    assert_near("the sheet once reset", mean(simulation.soft_body(sheet).unwrap().positions()), S::xy(0.0, 1.0), 0.002);
    ends
}

fn a_hammock_of_water_is_the_same_wherever_the_origin_is<S: Whole>() {
    let (far, still) = (S::point(10_000.0, -10_000.0, 10_000.0), S::Vector::ZERO);
    let expected = hammock::<S>([still; 2]);
    for shifts in [[still, S::xy(30.0, 5.0)], [far, still], [far, -far]] {
        let found = hammock::<S>(shifts);
        // Water sloshes, so only its height can be compared.
        assert_near("the water", found[0].y(), expected[0].y(), 0.03);
        assert_near("the sheet", found[1], expected[1], 0.02);
    }
}

fn a_refused_shift_moves_no_part<S: Whole>() {
    let mut simulation = jumble::<S>();
    simulation.world_mut().add_body(BodyDef::fixed().at(S::xy(9e8, 0.0))).unwrap();
    let before = simulation.state_hash();
    assert!(simulation.shift_origin(S::xy(-9e8, 0.0)).is_err());
    assert_eq!(simulation.state_hash(), before);
}

fn a_frame_of_ten_seconds_takes_ten_ticks<S: Whole>() {
    let (mut late, mut steady) = (jumble::<S>(), jumble::<S>());
    let ticks = late.advance(10.0).unwrap();
    (0..10).for_each(|_| steady.tick().unwrap());
    assert_eq!((ticks.count, late.state_hash()), (10, steady.state_hash()));
    assert_near("the time dropped", ticks.dropped, 10.0 - 10.0 * DT, DT);
}

fn a_fluid_fills_from_the_floor_when_y_is_down<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default().gravity(S::xy(0.0, GRAVITY))).unwrap();
    let water = simulation.add_fluid(FluidDef::water(0.1)).unwrap();
    simulation.fill_fluid(water, Aabb::new(S::Vector::ZERO, S::Vector::splat(1.0))).unwrap();
    assert_near("the first particle's Y", simulation.fluid(water).unwrap().positions()[0].y(), 0.95, 1e-4);
}
