//! Vehicles on slopes, kerbs, rafts and things that move.

use tumult::dynamics::{JointDef, VehicleDef};

use crate::support::*;

in_both!(
    a_braked_car_stays_on_a_slope,
    a_car_pushes_its_raft,
    a_kerb_lifts_it_by_no_more_than_its_dampers_say,
    seams_do_not_jolt_it,
    a_wheel_bridges_a_crack_that_a_ray_falls_into,
    a_wall_stops_its_wheels,
    a_fall_ends_on_its_wheels,
    it_rides_a_lift_and_a_belt,
    it_wakes_when_its_ground_goes,
    it_tows_a_trailer,
    it_crosses_a_bridge_of_planks,
    it_does_not_fire_out_pebbles,
    it_jumps_up_through_a_one_way_deck,
);

fn a_braked_car_stays_on_a_slope<D: Dim>() {
    for sleeps in [false, true] {
        let (mut scene, tilt) =
            (Scene::<D>::with(WorldDef::default().can_sleep(sleeps)), pitched::<D>(20f32.to_radians()));
        scene.add(BodyDef::fixed().rotation(tilt).collider(Shape::half_space()));
        let car = scene.park(plain_car().rotation(tilt));
        scene.drive(car).set_brake(1.0).unwrap();
        scene.run(120);
        let start = scene.get(car).position();
        scene.run(600);
        assert_near("creep", scene.get(car).position(), start, 0.001);
        assert_eq!(scene.get(car).is_awake(), !sleeps);
    }
}

fn a_car_pushes_its_raft<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, -0.5, Collider::new(Shape::half_space()).friction(0.0));
    let raft = scene.add(BodyDef::dynamic().at(D::xy(0.0, -0.25)).mass(2800.0).collider(slab::<D>(60.0, 0.5, 6.0)));
    let car = scene.park(plain_car());
    scene.run(120);
    assert!(!scene.get(raft).is_awake());
    scene.drive(car).set_throttle(0.4).unwrap();
    scene.run(120);
    assert!(scene.speed(car) > 3.0);
    assert_percent("recoil", scene.get(raft).velocity() * -2.0, scene.get(car).velocity(), 1.0);
}

fn a_kerb_lifts_it_by_no_more_than_its_dampers_say<D: Dim>() {
    for (height, speed) in
        [0.02, 0.08].into_iter().flat_map(|height| [3.0, 11.0, 30.0, 60.0].map(|speed| (height, speed)))
    {
        for start in [0.0, 0.13, 0.29, 0.41] {
            let mut scene = road::<D>();
            scene.add(BodyDef::fixed().at(ahead::<D>(110.0 + start, 0.0)).collider(slab::<D>(
                200.0,
                2.0 * height,
                10.0,
            )));
            let car = scene.park(plain_car().velocity(ahead::<D>(speed, 0.0)));
            scene.drive(car).set_automatic(false);
            scene.drive(car).set_gear(0).unwrap();
            // A step of h under a damped spring gives it at most (2ζ + 1)·ω·h, and overshoots by under a third.
            let rise = scene.worst((900.0 / speed) as usize + 60, |scene| scene.get(car).position().y());
            assert!((0.97 * height..1.35 * height).contains(&rise), "{rise} on {height} at {speed}");
            let climbed = (speed * speed - 2.0 * GRAVITY * height).sqrt();
            assert!(
                scene.speed(car) < climbed && scene.speed(car) > 0.8 * climbed,
                "{} from {speed}",
                scene.speed(car)
            );
        }
    }
}

fn seams_do_not_jolt_it<D: Dim>() {
    for (name, surface) in D::surfaces(&[0.0; 201], 200.0) {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, 0.0, surface);
        let car = scene.park(plain_car().at(ahead::<D>(-90.0, 0.0)).velocity(ahead::<D>(20.0, 0.0)));
        scene.drive(car).set_automatic(false);
        scene.drive(car).set_gear(0).unwrap();
        scene.run(120);
        assert_under(name, scene.worst(300, |scene| scene.get(car).velocity().y().abs()), 0.005);
        assert_percent("speed", scene.speed(car), 20.0, 1.0);
    }
}

fn a_wheel_bridges_a_crack_that_a_ray_falls_into<D: Dim>() {
    for width in [0.2, 0.0] {
        let mut scene = Scene::<D>::new();
        for side in [-1.0, 1.0] {
            scene.add(BodyDef::fixed().at(ahead::<D>(1.3 + side * 10.03, -0.5)).collider(slab::<D>(20.0, 1.0, 10.0)));
        }
        let car = scene.park(plain_car().tune(|car| car.axles.iter_mut().for_each(|(_, axle)| axle.width = width)));
        scene.run(10);
        let vehicle = scene.vehicle(car).unwrap();
        assert_eq!(vehicle.wheels().map(|wheel| wheel.ground().is_some()).next(), Some(width > 0.0));
        assert!(vehicle.wheels().last().unwrap().ground().is_some());
    }
}

fn a_wall_stops_its_wheels<D: Dim>() {
    for speed in [1.0, 8.0] {
        let mut scene = road::<D>();
        scene.add(BodyDef::fixed().at(ahead::<D>(10.0, 0.0)).collider(slab::<D>(10.0, 1.0, 10.0)));
        let stilts = plain_car().chassis(|_| {
            BodyDef::dynamic()
                .mass(1400.0)
                .center_of_mass(ahead::<D>(0.0, 0.3))
                .collider(Collider::new(slab::<D>(2.6, 0.2, 1.4)).at(ahead::<D>(0.0, 1.0)))
        });
        let car = scene.park(stilts.velocity(ahead::<D>(speed, 0.0)));
        scene.drive(car).set_throttle(0.1).unwrap();
        scene.run(400);
        let hub = scene.vehicle(car).unwrap().wheel(0).unwrap().pose().position();
        assert_near("hub", hub.dot(ahead::<D>(1.0, 0.0)), 4.7, 0.01);
    }
}

fn a_fall_ends_on_its_wheels<D: Dim>() {
    for height in [0.5, 3.0, 30.0] {
        for (name, surface) in D::surfaces(&[0.0; 41], 40.0) {
            let mut scene = Scene::<D>::sleepy();
            scene.fix(0.0, 0.0, surface);
            let car = scene.park(VehicleDef::car().at(D::xy(0.0, height)));
            scene.drive(car).set_handbrake(1.0).unwrap();
            scene.run((60.0 * (2.0 * height / GRAVITY).sqrt()) as usize + 5);
            assert_under("rebound", scene.worst(300, |scene| scene.get(car).position().y()), 0.15);
            assert_near(name, scene.get(car).position(), D::Vector::ZERO, 0.1);
            assert!(!scene.get(car).is_awake());
        }
    }
}

fn it_rides_a_lift_and_a_belt<D: Dim>() {
    let mut scene = road::<D>();
    let lift = scene.add(BodyDef::kinematic().at(D::xy(0.0, -1.0)).collider(slab::<D>(8.0, 1.0, 8.0)));
    let car = scene.park(VehicleDef::car());
    scene.drive(car).set_handbrake(1.0).unwrap();
    scene.run(120);
    assert!(!scene.get(car).is_awake());
    scene.edit(lift).set_velocity(D::xy(0.0, 1.0)).unwrap();
    scene.run(210);
    assert_near("lifted", scene.get(car).position(), D::xy(0.0, 3.0), 0.01);
    scene.edit(lift).set_velocity(ahead::<D>(2.0, 0.0)).unwrap();
    scene.run(240);
    assert_near("carried", scene.get(car).velocity(), ahead::<D>(2.0, 0.0), 0.01);

    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, 0.0, Collider::new(Shape::half_space()).conveyor(ahead::<D>(-1.5, 0.0)));
    let car = scene.park(VehicleDef::car());
    scene.drive(car).set_brake(1.0).unwrap();
    scene.run(240);
    assert_near("on the belt", scene.get(car).velocity(), ahead::<D>(-1.5, 0.0), 0.01);
    assert_near("speed", scene.speed(car), 0.0, 0.01);
}

fn it_wakes_when_its_ground_goes<D: Dim>() {
    let edits: [fn(&mut Scene<D>, BodyId); 4] = [
        |scene, floor| scene.remove_body(floor).unwrap(),
        |scene, floor| scene.edit(floor).set_position(D::xy(0.0, -50.0)).unwrap(),
        |scene, floor| scene.edit_collider_of(floor).set_shape(&D::cube(0.1)).unwrap(),
        |scene, floor| scene.edit_collider_of(floor).set_filter(Filter::new(1, 0)),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut scene = Scene::<D>::sleepy();
        let (floor, car) = (scene.floor(), scene.park(VehicleDef::car().at(ahead::<D>(10.0, 0.0))));
        scene.run(120);
        assert!(!scene.get(car).is_awake());
        edit(&mut scene, floor);
        scene.run(60);
        assert_percent(&format!("fall after edit {index}"), scene.get(car).velocity().y(), -GRAVITY, 3.0);
    }
}

fn it_tows_a_trailer<D: Dim>() {
    let speed_with = |trailer_mass: f32| {
        let mut scene = road::<D>();
        let car = scene.park(plain_car().chassis(|body| body.mass(2100.0 - trailer_mass)));
        if trailer_mass > 0.0 {
            let body = BodyDef::dynamic()
                .at(ahead::<D>(-4.5, 0.0))
                .mass(trailer_mass)
                .collider(Collider::new(slab::<D>(3.0, 0.4, 1.6)).at(ahead::<D>(0.0, 0.45)));
            let trailer = scene.park(
                VehicleDef::new(body)
                    .axle(ahead::<D>(-0.2, 0.19), plain_car::<D>().settings().axles[0].1.steering(0.0))
                    .tune(|it| it.handling.air_drag = 0.0),
            );
            scene.add_joint(D::pin(car, trailer, ahead::<D>(-2.2, 0.45))).unwrap();
        }
        scene.run(60);
        scene.drive(car).set_throttle(0.4).unwrap();
        scene.run(180);
        scene.speed(car)
    };
    assert_percent("speed", speed_with(700.0), speed_with(0.0), 3.0);
}

fn it_crosses_a_bridge_of_planks<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    let [near, far] = [-20.0, 32.0]
        .map(|at| scene.add(BodyDef::fixed().at(ahead::<D>(at, -0.5)).collider(slab::<D>(40.0, 1.0, 10.0))));
    let mut last = near;
    for index in 0..=24 {
        let plank = BodyDef::dynamic()
            .at(ahead::<D>(0.5 * index as f32 + 0.25, -0.05))
            .mass(20.0)
            .collider(slab::<D>(0.46, 0.1, 3.0));
        let next = if index < 24 { scene.add(plank) } else { far };
        let frame = Pose::at(ahead::<D>(0.5 * index as f32, -0.05));
        let axes =
            tumult::dynamics::JointAxis::all::<D>().iter().enumerate().filter(|(index, _)| *index != D::DIMENSIONS);
        scene.add_joint(JointDef::generic(last, next, frame).lock(axes.map(|(_, &axis)| axis))).unwrap();
        last = next;
    }
    let car = scene.park(VehicleDef::car().at(ahead::<D>(-5.0, 0.0)));
    for _ in 0..400 {
        scene.cruise(car, 4.0);
        assert!(scene.get(car).position().y().abs() < 0.5 && scene.speed(car) < 6.0, "{:?}", scene.get(car).position());
    }
    assert!(scene.get(car).position().dot(ahead::<D>(1.0, 0.0)) > 15.0);
}

fn it_does_not_fire_out_pebbles<D: Dim>() {
    for mass in [0.05, 1.0, 5.0, 40.0] {
        let mut scene = road::<D>();
        let at = ahead::<D>(5.0, 0.04) + D::vector(vec3(if D::DIMENSIONS == 3 { 0.8 } else { 0.0 }, 0.0, 0.0));
        let pebble = scene.add(BodyDef::dynamic().at(at).mass(mass).collider(D::block(0.3, 0.08, 0.3)));
        let car = scene.park(VehicleDef::car().velocity(ahead::<D>(5.0, 0.0)));
        assert_under("its speed", scene.worst(150, |scene| scene.get(pebble).velocity().length()), 1.5 * 5.0);
        assert_near("its height", scene.get(pebble).position().y(), 0.04, 0.005);
        assert!(scene.speed(car) > 1.0 && scene.upright(car) > 0.99);
    }
}

fn it_jumps_up_through_a_one_way_deck<D: Dim>() {
    let mut scene = road::<D>();
    scene.fix(0.0, 3.0, Collider::new(slab::<D>(20.0, 0.2, 20.0)).one_way(D::xy(0.0, 1.0)));
    let car = scene.park(plain_car().velocity(D::xy(0.0, 9.0)));
    assert_percent("apex", scene.worst(300, |scene| scene.get(car).position().y()), 81.0 / (2.0 * GRAVITY), 3.0);
    assert_near("on the deck", scene.get(car).position().y(), 3.1, 0.01);
}
