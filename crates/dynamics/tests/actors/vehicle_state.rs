//! Vehicles in checkpoints, hashes and threads, and bad input.

use tumult::dynamics::{Axle, CharacterDef, Engine, VehicleDef};

use crate::presets::presets;
use crate::support::*;

in_both!(
    a_checkpoint_threads_and_a_shift_change_nothing,
    the_hash_sees_the_drivetrain,
    bad_vehicles_are_refused,
    extreme_tunings_stay_finite
);

fn traffic<D: Dim>(threads: usize) -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::with(WorldDef::default().threads(threads));
    scene.fix(0.0, 0.0, Shape::half_space());
    let ids = (0..24).map(|index| {
        let id = scene.park(presets::<D>()[index % 4].1.clone().at(ahead::<D>(index as f32 * 12.0, 0.0)));
        scene.add(
            BodyDef::dynamic()
                .at(ahead::<D>(index as f32 * 12.0 + 6.0, 0.05))
                .mass(50.0)
                .collider(D::block(2.0, 0.1, 2.0)),
        );
        let mut vehicle = scene.drive(id);
        vehicle.set_throttle(1.0).and(vehicle.set_steering(0.02 * index as f32)).unwrap();
        id
    });
    let ids = ids.collect();
    (scene, ids)
}

fn a_checkpoint_threads_and_a_shift_change_nothing<D: Dim>() {
    let ((mut scene, ids), (mut other, _)) = (traffic::<D>(1), traffic::<D>(2));
    scene.run(100);
    let checkpoint = scene.checkpoint();
    scene.run(20);
    let place = scene.get(ids[0]).position();
    scene.run(80);
    other.run(200);
    assert_eq!(scene.state_hash(), other.state_hash());
    scene.remove_body(ids[3]).and(scene.remove_vehicle(ids[4])).unwrap();
    scene.restore(&checkpoint);
    scene.run(100);
    assert_eq!(scene.state_hash(), other.state_hash());
    scene.restore(&checkpoint);
    scene.shift_origin(D::xy(64.0, 32.0)).unwrap();
    scene.run(20);
    assert_near("shifted", scene.get(ids[0]).position() + D::xy(64.0, 32.0), place, 0.002);
}

fn the_hash_sees_the_drivetrain<D: Dim>() {
    let mut scene = road::<D>();
    let car = scene.park(VehicleDef::car());
    let mut hashes = vec![scene.state_hash()];
    scene.drive(car).set_throttle(0.5).unwrap();
    hashes.push(scene.state_hash());
    scene.drive(car).set_wheel_spin(1, 0.0, 3.0).unwrap();
    hashes.push(scene.state_hash());
    scene.drive(car).set_gear(2).unwrap();
    assert!(!hashes.contains(&scene.state_hash()) && hashes[0] != hashes[1] && hashes[1] != hashes[2]);
}

fn bad_vehicles_are_refused<D: Dim>() {
    let mut scene = road::<D>();
    let (good, up) = (VehicleDef::<D>::car, D::xy(0.0, 1.0));
    let (car, hero, plain) = (scene.park(good()), person(&mut scene, 9.0, 0.0), scene.add(box_at(20.0, 0.5)));
    let before = scene.state_hash();
    let defs = [
        ("number of axles", VehicleDef::new(BodyDef::dynamic())),
        ("Axle::radius", good().axle(up, Axle::default().radius(0.0))),
        ("Axle::hertz", good().axle(up, Axle::default().hertz(f32::NAN))),
        ("axle's position", good().axle(up * f32::INFINITY, Axle::default())),
        ("not square", good().axes(up, up)),
        ("number of gears", good().gears([])),
        ("less than the one before", good().gears([1.0, 2.0])),
        ("max_rpm", good().engine(Engine::default().idle_rpm(7000.0))),
        ("mass", good().chassis(|body| body.mass(-1.0))),
        ("already", good().on_body(car)),
        ("already", good().on_body(hero)),
    ];
    for (cause, def) in defs {
        let message = scene.add_vehicle(def).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut vehicle = scene.drive(car);
    assert!(vehicle.set_throttle(f32::NAN).is_err() && vehicle.set_gear(6).is_err() && vehicle.wheel(9).is_err());
    assert!(vehicle.tune(|car| car.axles.clear()).is_err());
    assert!(scene.vehicle(plain).is_err() && scene.add_character(CharacterDef::for_body(car)).is_err());
    assert_eq!(scene.state_hash(), before);
}

fn extreme_tunings_stay_finite<D: Dim>() {
    let mut random = Random(5);
    for trial in 0..300 {
        let mut scene = road::<D>();
        let id = scene.park(presets::<D>()[trial % 4].1.clone());
        for _ in 0..8 {
            let (factor, pick, part) =
                ([0.0, 1e-4, 0.01, 100.0, 1e4][random.below(5)], random.below(1000), random.below(6));
            macro_rules! change {
                ($part:expr) => {{
                    let (name, value) = $part.entries().nth(pick % $part.entries().count()).unwrap();
                    $part = $part.with_entry(name, value.max(0.01) * factor).unwrap();
                }};
            }
            _ = scene.drive(id).tune(|it| match part {
                0 => change!(it.engine),
                1 => change!(it.transmission),
                2 => change!(it.handling),
                _ => change!(it.axles[part % 2].1),
            });
            let mut vehicle = scene.drive(id);
            vehicle
                .set_throttle(random.between(-1.0, 2.0))
                .and(vehicle.set_steering(random.between(-1.0, 1.0)))
                .unwrap();
            scene.run(15);
            let vehicle = scene.vehicle(id).unwrap();
            assert!(scene.get(id).is_enabled(), "trial {trial}: {:?}", vehicle.settings());
            assert!(
                vehicle
                    .wheels()
                    .all(|wheel| (wheel.load() + wheel.pose().position().length() + vehicle.rpm()).is_finite())
            );
        }
    }
}
