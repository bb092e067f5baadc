//! Springs, brakes, tyres and drivetrains on a level road.

use std::f32::consts::TAU;

use tumult::dynamics::VehicleDef;

use crate::support::*;

in_both!(
    sags_by_g_over_omega_squared,
    bounces_at_its_frequency,
    stops_as_its_grip_says,
    accelerates_as_its_gears_say,
    reverses
);

fn sags_by_g_over_omega_squared<D: Dim>() {
    for center in [0.0, 0.5] {
        let mut scene = road::<D>();
        let car = scene.park(plain_car().chassis(|body| body.center_of_mass(ahead::<D>(center, 0.45))));
        scene.run(240);
        let vehicle = scene.vehicle(car).unwrap();
        vehicle.wheels().for_each(|wheel| assert_percent("sag", wheel.compression(), 0.1104, 3.0));
        assert_percent("load", vehicle.wheels().map(|wheel| wheel.load()).sum::<f32>(), 1400.0 * GRAVITY, 0.5);
        assert_near("hub", vehicle.wheel(0).unwrap().pose().position().y(), 0.3, 0.001);
        assert_near("patch", vehicle.wheel(0).unwrap().ground().unwrap().point.y(), 0.0, 0.001);
        assert!(!scene.get(car).is_awake());
    }
}

fn bounces_at_its_frequency<D: Dim>() {
    let mut scene = road::<D>();
    let undamped = plain_car().tune(|car| car.axles.iter_mut().for_each(|(_, axle)| axle.damping_ratio = 0.0));
    let car = scene.park(undamped.at(D::xy(0.0, 0.05)));
    let heights = Vec::from_iter((0..130).map(|_| scene.worst(1, |scene| scene.get(car).position().y())));
    let falls = Vec::from_iter((1..130).filter(|&step| heights[step - 1] > 0.0 && heights[step] <= 0.0));
    assert_percent("period", (falls[2] - falls[0]) as f32 * DT / 2.0, 1.0 / 1.5, 3.0);
    assert!(heights.iter().all(|height| height.abs() < 0.051));
}

fn stopping_distance<D: Dim>(def: VehicleDef<D>, friction: f32) -> f32 {
    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, 0.0, Collider::new(Shape::half_space()).friction(friction));
    let car = scene.park(def.velocity(ahead::<D>(100.0 / 3.6, 0.0)));
    scene.drive(car).set_brake(1.0).unwrap();
    scene.run(1200);
    assert!(!scene.get(car).is_awake());
    scene.get(car).position().dot(ahead::<D>(1.0, 0.0))
}

fn stops_as_its_grip_says<D: Dim>() {
    assert_percent("locked", stopping_distance::<D>(plain_car(), 0.5), 39.3, 3.0);
    assert_percent("on a grippier road", stopping_distance::<D>(plain_car(), 1.0), 39.3, 3.0);
    assert_percent("on a slippery one", stopping_distance::<D>(plain_car(), 0.125), 4.0 * 39.3, 3.0);
    for anti_lock in [0.9, 1.0] {
        let distance = stopping_distance::<D>(plain_car().tune(|car| car.handling.anti_lock = anti_lock), 0.5);
        assert!(distance > 0.99 * 32.8, "{distance}");
        assert_percent("with anti-lock", distance, 32.8 / anti_lock, 3.0);
    }
}

fn accelerates_as_its_gears_say<D: Dim>() {
    let mut scene = road::<D>();
    let flat = plain_car().tune(|car| (car.engine.idle_share, car.engine.top_share) = (1.0, 1.0));
    let car = scene.park(flat.velocity(ahead::<D>(20.0, 0.0)));
    assert_eq!(scene.vehicle(car).unwrap().gear(), 2);
    scene.drive(car).set_automatic(false);
    scene.drive(car).set_gear(3).unwrap();
    scene.drive(car).set_throttle(1.0).unwrap();
    scene.run(60);
    let before = scene.speed(car);
    scene.run(60);
    let (gearing, wheels) = (1.3 * 3.42 / 0.3, scene.vehicle(car).unwrap().wheels().len() as f32);
    let mass = 1400.0 + wheels * 0.9 / 0.09 + 0.5 * gearing * gearing;
    assert_percent("acceleration", scene.speed(car) - before, 500.0 * gearing / mass, 3.0);
    scene.run(600);
    assert_percent("at the limiter", scene.speed(car), 6000.0 * TAU / 60.0 / gearing, 1.0);
}

fn reverses<D: Dim>() {
    let mut scene = road::<D>();
    let car = scene.park(VehicleDef::car().velocity(ahead::<D>(15.0, 0.0)));
    scene.drive(car).set_throttle(-1.0).unwrap();
    scene.run(60);
    assert!((2.0..7.0).contains(&scene.speed(car)) && scene.vehicle(car).unwrap().gear() > 0, "{}", scene.speed(car));
    scene.run(180);
    assert!(scene.speed(car) < -5.0 && scene.vehicle(car).unwrap().gear() == -1, "{}", scene.speed(car));
}

#[test]
fn turns_on_the_circle_of_its_wheelbase() {
    let mut scene = road::<D3>();
    let car = scene.park(plain_car());
    scene.drive(car).set_steering(10f32.to_radians() / 0.5).unwrap();
    (0..400).for_each(|_| scene.cruise(car, 1.5));
    let body = scene.get(car);
    let rear = body.velocity_at(body.pose().transform_point(vec3(0.0, 0.3, 1.3)));
    assert_percent("radius, to the right", rear.length() / -body.angular_velocity().y, 14.745, 3.0);
}

/// Steers for one step round the circle of this radius about the point that far to the right of the origin.
fn follow_circle(scene: &mut Scene<D3>, id: BodyId, radius: f32, speed: f32, trim: &mut f32, gain: f32) -> f32 {
    let (out, velocity) = ((scene.get(id).position() - Vec3::X * radius).with_y(0.0), scene.get(id).velocity());
    let error = out.length() - radius + 1.5 * velocity.dot(out.normalize());
    *trim += 0.3 * gain * error * DT;
    scene.drive(id).set_steering(*trim + gain * error).unwrap();
    scene.cruise(id, speed);
    out.length() - radius
}

#[test]
fn a_circle_holds_only_what_grip_allows() {
    for def in [plain_car().tune(|car| car.axles[0].1.side_grip = 1.15), VehicleDef::car()] {
        let mut scene = road::<D3>();
        let car = scene.park(def.tune(|car| car.handling.cornering = 0.0).velocity(-Vec3::Z * 15.0));
        let (mut trim, mut fastest) = (0.1, 0.0f32);
        for step in 0..3600 {
            if follow_circle(&mut scene, car, 50.0, 15.0 + step as f32 * 0.004, &mut trim, 0.01).abs() < 0.5 {
                fastest = fastest.max(scene.get(car).velocity().length());
            }
        }
        assert_under("fastest", fastest, 24.3);
        assert!(fastest > 0.9 * 24.3, "{fastest}");
    }
}

#[test]
fn a_motorcycle_leans_as_its_turn_says() {
    let mut scene = road::<D3>();
    let bike = scene.park(VehicleDef::motorcycle().velocity(-Vec3::Z * 15.0));
    let mut trim = 0.6;
    let miss = (0..1800).map(|_| follow_circle(&mut scene, bike, 50.0, 15.15, &mut trim, 0.03)).last().unwrap();
    assert_near("off the circle", miss, 0.0, 0.5);
    assert_percent("speed", scene.speed(bike), 15.0, 1.0);
    assert_percent("lean", (scene.get(bike).rotation() * -Vec3::X).y.asin().to_degrees(), 24.6, 3.0);
}

/// The car after two seconds of full throttle with its left wheels on ice.
fn half_on_ice(locking: f32) -> (Scene<D3>, BodyId) {
    let mut scene = Scene::<D3>::new();
    scene.fix(-50.0, -0.5, Collider::new(D3::block(100.0, 1.0, 200.0)).friction(0.025));
    scene.fix(50.0, -0.5, D3::block(100.0, 1.0, 200.0));
    let car = scene.park(plain_car().tune(|car| car.axles[1].1.locking = locking));
    scene.run(60);
    scene.drive(car).set_throttle(0.3).unwrap();
    scene.run(90);
    (scene, car)
}

#[test]
fn an_open_differential_gives_equal_torques_and_a_locked_one_equal_speeds() {
    let (scene, car) = half_on_ice(0.0);
    let vehicle = scene.vehicle(car).unwrap();
    let [left, right] = [2, 3].map(|index| vehicle.wheel(index).unwrap());
    assert_percent("torque", left.drive_torque(), right.drive_torque(), 0.1);
    assert!(left.skid_speed() > 5.0 && right.skid_speed() == 0.0);
    assert_percent("force on ice", left.forward_force(), 0.05 * left.load(), 3.0);
    let open = vehicle.speed();

    let (scene, car) = half_on_ice(1e6);
    let vehicle = scene.vehicle(car).unwrap();
    assert_percent(
        "spin",
        vehicle.wheel(2).unwrap().angular_velocity(),
        vehicle.wheel(3).unwrap().angular_velocity(),
        1.0,
    );
    assert!(vehicle.speed() > 2.0 * open, "{} against {open}", vehicle.speed());
}

#[test]
fn tracks_at_opposite_speeds_turn_on_the_spot() {
    let mut scene = road::<D3>();
    let tank = scene.park(VehicleDef::tank());
    scene.run(60);
    scene.drive(tank).set_steering(1.0).unwrap();
    assert_under("drift", scene.worst(600, |scene| scene.get(tank).position().with_y(0.0).length()), 0.05);
    let vehicle = scene.vehicle(tank).unwrap();
    assert_percent(
        "tracks",
        vehicle.wheel(0).unwrap().angular_velocity(),
        -vehicle.wheel(1).unwrap().angular_velocity(),
        3.0,
    );
    assert!((-1.6..-0.5).contains(&scene.get(tank).angular_velocity().y), "{}", scene.get(tank).angular_velocity());
}

#[test]
fn an_anti_roll_bar_stiffens_roll_as_theory_says() {
    for bar in [0.0, 20_000.0] {
        let mut scene = road::<D3>();
        let car = scene.park(plain_car().tune(|car| car.axles.iter_mut().for_each(|(_, axle)| axle.anti_roll = bar)));
        for _ in 0..300 {
            scene.edit(car).apply_torque(Vec3::Z * 3000.0).unwrap();
            scene.tick();
        }
        let springs = 4.0 * 0.8 * 0.8 * (350.0 * (1.5 * TAU).powi(2) + 2.0 * bar);
        assert_percent(
            "roll",
            scene.get(car).rotation().to_turn().z,
            3000.0 / (springs - 1400.0 * GRAVITY * 0.45),
            3.0,
        );
    }
}
