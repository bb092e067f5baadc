//! Nozzles and drains.

use crate::tank::*;

in_both!(
    a_nozzle_gives_its_flow_at_any_rate,
    a_thin_drain_takes_a_fast_stream,
    bad_plumbing_is_refused,
    fill_past_capacity
);

fn a_nozzle_gives_its_flow_at_any_rate<D: Wet>() {
    for rate in [30, 60, 144] {
        let mut water = made(FluidDef::<D>::water(0.05).gravity(D::Vector::ZERO));
        let tap = water.add_nozzle(Nozzle::new(D::Vector::ZERO, D::xy(3.0, 4.0), 0.4)).unwrap();
        (0..rate).for_each(|_| _ = water.step(1.0 / rate as f32).unwrap());
        let mouth = if D::DIMENSIONS == 2 { 0.4 } else { std::f32::consts::PI * 0.04 };
        assert_percent("flow", water.particle_count() as f32 * water.particle_mass() / D::WATER, 5.0 * mouth, 5.0);
        assert_near("the closest pair", closest_pair(&water), 0.05, 0.002);

        let count = water.particle_count();
        water.set_nozzle(tap, Nozzle::new(D::Vector::ZERO, D::Vector::ZERO, 0.4)).unwrap();
        run(&mut water, 10);
        assert_eq!(water.particle_count(), count);
    }
}

fn a_thin_drain_takes_a_fast_stream<D: Wet>() {
    let mut water = made(FluidDef::<D>::water(0.05));
    let tap = water.add_nozzle(Nozzle::new(D::Vector::ZERO, D::xy(0.0, -20.0), 0.1)).unwrap();
    let drain = water.add_drain(between([-1.0, -2.01], [1.0, -2.0], 2.0)).unwrap();
    run(&mut water, 30);
    water.remove_nozzle(tap).unwrap();
    run(&mut water, 30);
    assert_eq!(
        (water.particle_count(), water.drained(drain).unwrap()),
        (0, 200 * if D::DIMENSIONS == 2 { 2 } else { 4 })
    );
}

fn bad_plumbing_is_refused<D: Wet>() {
    let mut water = made(FluidDef::<D>::water(0.05).capacity(10));
    let good = Nozzle::new(D::Vector::ZERO, D::xy(200.0, 0.0), 12.8);
    let bad = [
        Nozzle::new(D::xy(f32::NAN, 0.0), good.velocity, 0.1),
        Nozzle::new(good.position, D::xy(1e6, 0.0), 0.1),
        Nozzle::new(good.position, good.velocity, 0.0),
        Nozzle::new(good.position, good.velocity, 100.0),
        good.pouring(FluidMaterialId::from_bits(1)),
    ];
    assert!(bad.into_iter().all(|nozzle| water.add_nozzle(nozzle).is_err()) && water.nozzles().len() == 0);
    assert!(water.add_material(FluidMaterial::oil().with_density(0.0)).is_err());
    assert!(water.add_material(FluidMaterial::sand().with_friction_angle(2.0)).is_err());
    let tap = water.add_nozzle(good).unwrap();
    run(&mut water, 3);
    assert_eq!(water.particle_count(), 10);
    water.remove_nozzle(tap).unwrap();
    assert!(water.nozzle(tap).is_err() && water.set_particle_user_data(10, 1).is_err());
}

fn fill_past_capacity<D: Wet>() {
    let (region, def) =
        (D::region(if D::DIMENSIONS == 2 { 200.0 } else { 10.0 }, 2.5, 1.0), FluidDef::<D>::water(0.05));
    let mut water = made(def);
    assert!(water.fill(region).unwrap_err().to_string().contains("at least 200000") && water.particle_count() == 0);
    assert_eq!(made(def.capacity(200_000)).fill(region).unwrap(), 200_000);
}

#[test]
fn a_nozzle_stops_when_a_closed_tank_is_full() {
    let mut water = made(FluidDef::<D2>::water(0.05).bounds(D2::region(1.0, 1.0, 1.0)));
    water.add_nozzle(Nozzle::new(vec2(0.0, 0.5), vec2(2.0, 0.0), 0.15)).unwrap();
    run(&mut water, 600);
    assert!(water.particle_count() >= 400);
    assert_percent("particles", water.particle_count() as f32, 400.0, 10.0);
    assert_under("RMS speed", rms_speed(&water), 0.5);
}
