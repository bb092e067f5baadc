//! Each preset, driven as from a keyboard.

use tumult::dynamics::VehicleDef;

use crate::support::*;

pub(crate) fn presets<D: Dim>() -> [(&'static str, VehicleDef<D>); 4] {
    [
        ("car", VehicleDef::car()),
        ("lorry", VehicleDef::lorry()),
        ("tank", VehicleDef::tank()),
        ("motorcycle", VehicleDef::motorcycle()),
    ]
}

in_both!(each_stands_drives_and_stops, each_starts_on_a_hill, each_drives_the_same_in_pixels_with_y_down);

fn each_stands_drives_and_stops<D: Dim>() {
    for ((name, def), least) in presets::<D>().into_iter().zip([45.0, 22.0, 12.0, 35.0]) {
        let mut scene = road::<D>();
        let id = scene.park(def);
        scene.run(240);
        assert_near(name, scene.get(id).position(), D::Vector::ZERO, 0.03);
        assert!(!scene.get(id).is_awake(), "{name}");
        scene.drive(id).set_throttle(1.0).unwrap();
        let mut gear = 1;
        for step in 0..1800 {
            scene.tick();
            let now = scene.vehicle(id).unwrap().gear();
            assert!(std::mem::replace(&mut gear, now) <= now && scene.upright(id) > 0.98, "{name} in step {step}");
        }
        println!("{name}: {} in gear {gear}", scene.speed(id));
        assert!(scene.speed(id) > least, "{name}: {}", scene.speed(id));
        assert_near(
            "its drift",
            (scene.get(id).position() * D::vector(Vec3::X * (D::DIMENSIONS - 2) as f32)).length(),
            0.0,
            0.001 * scene.get(id).position().length(),
        );
        scene.drive(id).set_throttle(0.0).unwrap();
        scene.drive(id).set_brake(1.0).unwrap();
        assert_under(name, scene.worst(900, |scene| 1.0 - scene.upright(id)), 0.02);
        assert!(!scene.get(id).is_awake(), "{name}");
    }
}

fn each_starts_on_a_hill<D: Dim>() {
    for (name, def) in presets::<D>() {
        let (mut scene, tilt) = (Scene::<D>::sleepy(), pitched::<D>(20f32.to_radians()));
        scene.add(BodyDef::fixed().rotation(tilt).collider(Shape::half_space()));
        let id = scene.park(def.rotation(tilt));
        scene.drive(id).set_throttle(1.0).unwrap();
        scene.run(600);
        assert!(scene.get(id).position().y() > 5.0 && scene.speed(id) > 1.0, "{name}: {:?}", scene.get(id).position());
    }
}

fn each_drives_the_same_in_pixels_with_y_down<D: Dim>() {
    for (name, def) in presets::<D>() {
        let mut scene = road::<D>();
        let id = scene.park(def.clone());
        scene.drive(id).set_throttle(1.0).unwrap();
        scene.run(480);
        // Four times the gravity makes all go twice as fast.
        let world = WorldDef::pixels(32.0).gravity(D::xy(0.0, 4.0 * 32.0 * GRAVITY));
        let mut pixels = Scene::<D>::with(world);
        pixels.fix(0.0, 50.0, slab::<D>(20_000.0, 100.0, 1000.0));
        let twin = pixels.park(def.fitted_to(world));
        pixels.drive(twin).set_throttle(1.0).unwrap();
        pixels.run(240);
        assert_percent(name, pixels.get(twin).position() / 32.0, scene.get(id).position(), 3.0);
    }
}

#[test]
fn none_spins_or_tips_under_keys_held_hard() {
    for (name, def) in presets::<D3>() {
        for (seed, friction) in (0..12).zip([0.5, 0.5, 0.15].into_iter().cycle()) {
            let (mut scene, mut random) = (Scene::<D3>::new(), Random(seed));
            scene.fix(0.0, 0.0, Collider::new(Shape::half_space()).friction(friction));
            let id = scene.park(def.clone());
            for _ in 0..50 {
                let (throttle, brake) =
                    [(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0)][random.below(6)];
                let mut vehicle = scene.drive(id);
                vehicle
                    .set_throttle(throttle)
                    .and(vehicle.set_brake(brake))
                    .and(vehicle.set_steering(random.below(3) as f32 - 1.0))
                    .unwrap();
                for _ in 0..10 + random.below(90) {
                    scene.tick();
                    let (body, least) = (scene.get(id), if name == "motorcycle" { 0.68 } else { 0.97 });
                    let rear = scene.vehicle(id).unwrap().wheels().last().unwrap().slip_angle();
                    assert!(scene.upright(id) > least, "{name} {seed} tips at {:?}", body.velocity());
                    assert!(
                        body.velocity().length() < 6.0 || rear.abs() < 0.6,
                        "{name} {seed} spins at {:?}",
                        body.velocity()
                    );
                }
            }
        }
    }
}

#[test]
fn full_steering_corners_hard_at_any_speed() {
    for ((name, def), least) in presets::<D3>().into_iter().zip([0.8, 0.4, 0.2, 0.65]) {
        for speed in [10.0, 14.0, 30.0].into_iter().filter(|&speed| speed < 15.0 || least > 0.5) {
            let mut scene = road::<D3>();
            let id = scene.park(def.clone().velocity(-Vec3::Z * speed));
            scene.drive(id).set_steering(1.0).unwrap();
            (0..300).for_each(|_| scene.cruise(id, speed));
            let cornering = -scene.get(id).angular_velocity().y * scene.speed(id) / GRAVITY;
            println!("{name} at {speed}: {cornering} g");
            assert!(cornering > least, "{name} at {speed}: {cornering} g");
        }
    }
}

#[test]
fn the_handbrake_swings_the_tail_out() {
    let mut scene = road::<D3>();
    let car = scene.park(VehicleDef::car().velocity(-Vec3::Z * 20.0));
    scene.drive(car).set_steering(1.0).unwrap();
    scene.drive(car).set_handbrake(1.0).unwrap();
    assert!(scene.worst(120, |scene| scene.vehicle(car).unwrap().wheel(3).unwrap().slip_angle().abs()) > 0.5);
}
