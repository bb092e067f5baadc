//! Vehicles that run into things.

use tumult::dynamics::VehicleDef;

use crate::support::*;

in_both!(
    what_it_runs_over_does_not_fool_its_speed,
    a_wheel_that_rams_a_crate_is_a_hit,
    a_small_crate_does_not_launch_a_car,
    a_crate_that_is_shoved_into_a_wall_stops_a_car_dead
);

/// A vehicle that coasts at about this speed, and how far along it is.
fn coasting<D: Dim>(scene: &mut Scene<D>, def: VehicleDef<D>, speed: f32) -> (BodyId, f32) {
    let id = scene.park(def);
    while scene.speed(id) < speed {
        scene.cruise(id, 2.0 * speed);
    }
    scene.drive(id).set_throttle(0.0).unwrap();
    (id, scene.get(id).position().dot(ahead::<D>(1.0, 0.0)))
}

#[test]
fn a_traffic_cone_does_not_launch_a_car() {
    for (mass, aside, distance) in [(3.0, 0.75, 7.0), (3.0, 0.8, 7.3), (1.0, 0.75, 7.0), (5.0, 0.6, 7.1)] {
        let mut scene = road::<D3>();
        let (car, along) = coasting(&mut scene, VehicleDef::car(), 22.0);
        let at = ahead::<D3>(along + distance, 0.35) - Vec3::X * aside;
        scene.add(BodyDef::dynamic().mass(mass).at(at).collider(Shape::cone(0.7, 0.18)));
        assert_under("rise", scene.worst(120, |scene| scene.get(car).position().y), 0.1);
    }
}

fn a_small_crate_does_not_launch_a_car<D: Dim>() {
    for (side, mass) in [0.2, 0.25, 0.3, 0.35].into_iter().flat_map(|side| [5.0, 8.0, 15.0].map(|mass| (side, mass))) {
        for aside in [0.0, 0.5, 0.8] {
            let mut scene = road::<D>();
            let (car, along) = coasting(&mut scene, VehicleDef::car(), 25.0);
            let at = ahead::<D>(along + 8.0, 0.5 * side) + D::xy(aside, 0.0);
            scene.add(BodyDef::dynamic().mass(mass).at(at).collider(D::cube(side)));
            assert_under("rise", scene.worst(120, |scene| scene.get(car).position().y()), 0.1);
        }
    }
}

fn a_wheel_that_rams_a_crate_is_a_hit<D: Dim>() {
    let mut scene = road::<D>();
    let (bike, along) = coasting(&mut scene, VehicleDef::motorcycle(), 14.0);
    let load = scene.add(BodyDef::dynamic().mass(50.0).at(ahead::<D>(along + 8.0, 0.5)).collider(D::cube(1.0)));
    let speeds = std::iter::repeat_with(|| {
        let before = scene.speed(bike);
        scene.tick();
        scene.log.iter().find_map(|event| match *event {
            Event::Hit { a, b, speed, .. } if [a.body, b.body].contains(&load) => Some((speed, before)),
            _ => None,
        })
    });
    let (speed, before) = speeds.take(60).flatten().next().expect("a hit");
    assert_percent("its speed", speed, before, 5.0);
}

fn a_crate_that_is_shoved_into_a_wall_stops_a_car_dead<D: Dim>() {
    for mass in [40.0, 100.0] {
        let mut scene = road::<D>();
        let car = scene.park(VehicleDef::car());
        let load = Collider::new(slab::<D>(1.0, 1.0, 2.0)).friction(0.1);
        scene.add(BodyDef::dynamic().mass(mass).at(ahead::<D>(3.0, 0.5)).collider(load));
        scene.add(BodyDef::fixed().at(ahead::<D>(41.0, 0.0)).collider(slab::<D>(2.0, 10.0, 20.0)));
        let rebound = (0..480).map(|_| (scene.cruise(car, 10.0), -scene.speed(car)).1).fold(0.0, f32::max);
        assert!(scene.get(car).position().dot(ahead::<D>(1.0, 0.0)) > 35.0);
        assert_under("rebound", rebound, 0.15 * 10.0);
    }
}

fn what_it_runs_over_does_not_fool_its_speed<D: Dim>() {
    let mut scene = road::<D>();
    let (car, along) = coasting(&mut scene, VehicleDef::car(), 10.0);
    let board = BodyDef::dynamic().mass(10.0).at(ahead::<D>(along + 5.0, 0.02)).collider(slab::<D>(0.5, 0.04, 3.0));
    let (board, mut has_ridden) = (scene.add(board), false);
    scene.drive(car).set_brake(0.5).unwrap();
    for _ in 0..60 {
        scene.tick();
        let vehicle = scene.vehicle(car).unwrap();
        has_ridden |= vehicle.wheels().any(|wheel| wheel.ground().is_some_and(|ground| ground.other.body == board));
        assert_near("speed", vehicle.speed(), scene.get(car).velocity().dot(ahead::<D>(1.0, 0.0)), 0.1);
    }
    assert!(has_ridden);
}
