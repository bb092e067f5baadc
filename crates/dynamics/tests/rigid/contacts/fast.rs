//! Bodies that travel or turn far in a step.

use std::f32::consts::PI;

use tumult::dynamics::JointDef;

use super::*;

in_both!(
    slow_near_miss,
    turntable_box,
    fast_rolling,
    a_ricochet_hits_a_loose_plate,
    a_shot_keeps_a_row_of_panels_in_order,
    a_longer_step_misses_nothing,
    no_blast_sends_planks_through_a_wall
);

fn slow_near_miss<D: Dim>() {
    for (speed, start) in [0.3, 1.0, 10.0].into_iter().flat_map(|speed| (0..8).map(move |index| (speed, index))) {
        let mut scene = Scene::<D>::weightless();
        scene
            .add(BodyDef::fixed().at(D::xy(0.0, -0.5f32.sqrt())).rotation(D::turned(0.25 * PI)).collider(D::cube(1.0)));
        let (place, velocity) = (D::xy(-0.2 - 0.002 * start as f32 * speed, 0.0155), D::xy(speed, 0.0));
        let ball = scene.add(BodyDef::dynamic().at(place).velocity(velocity).collider(D::round(0.0135)));
        scene.run(60);
        assert_near(&format!("velocity from start {start}"), scene.get(ball).velocity(), velocity, 0.0);
    }
}

fn kerb<D: Dim>(tracks: &[f32], axle: impl Fn(BodyId, BodyId, D::Vector) -> JointDef<D>) {
    for start in 0..8 {
        let (mut scene, x) = (Scene::<D>::new(), -45.0 - 0.087 * start as f32);
        scene.floor();
        scene.fix(50.0, -0.48, D::block(100.0, 1.0, 100.0));
        let moving = |place| BodyDef::dynamic().at(D::vector(place)).velocity(D::xy(41.7, 0.0));
        let chassis = scene.add(moving(vec3(x, 0.8, 0.0)).mass(1400.0).collider(D::block(4.0, 0.5, 1.6)));
        for hub in tracks.iter().flat_map(|&z| [-1.3, 1.3].map(|offset| vec3(x + offset, 0.33, z))) {
            let wheel = moving(hub).angular_velocity(D::about_z(-41.7 / 0.33)).mass(20.0).collider(D::round(0.33));
            let wheel = scene.add(wheel);
            scene.add_joint(axle(chassis, wheel, D::vector(hub))).unwrap();
        }
        assert_under("rise", scene.worst(110, |scene| scene.get(chassis).velocity().y()), 1.5);
        assert_percent("speed", scene.get(chassis).velocity().x(), 41.7, 3.0);
    }
}

#[test]
fn kerb_at_speed() {
    kerb::<D2>(&[0.0], |chassis, wheel, hub| JointDef::<D2>::wheel(chassis, wheel, hub, vec2(0.0, 1.0)));
    kerb::<D3>(&[-0.9, 0.9], |chassis, wheel, hub| JointDef::<D3>::wheel(chassis, wheel, hub, Vec3::Y, Vec3::Z));
}

#[test]
fn concave_loop() {
    for speed in [30.0, 60.0, 125.0] {
        let mut scene = Scene::<D2>::weightless();
        let arc = (0..=64).map(|link| (link as f32 * PI / 64.0).sin_cos()).map(|(sin, cos)| vec2(sin, -cos) * 6.25);
        scene.fix(0.0, 0.0, Collider::chain(arc).friction(0.0));
        let ball = BodyDef::dynamic().at(vec2(0.0, -5.995)).velocity(vec2(speed, 0.0)).collider(Collider::circle(0.25));
        let (ball, mut time) = (scene.add(ball), 0.0);
        while scene.get(ball).position().x >= 0.0 && time < 5.0 {
            scene.tick();
            time += DT;
        }
        let ball = scene.get(ball);
        assert_near("height", ball.position().y, 6.0, 0.1);
        assert_percent("time", time - ball.position().x / ball.velocity().x, 6.0 * PI / speed, 10.0);
    }
}

/// In 2D the table is a drum, and the box rides inside it.
fn turntable_box<D: Dim>() {
    let (mut scene, spin, table, place) = match D::DIMENSIONS {
        2 => (
            Scene::<D>::weightless(),
            Vec3::Z,
            Collider::new(D::block(1.0, 8.0, 0.0)).at(D::xy(2.7, 0.0)),
            vec3(2.0, 0.5, 0.0),
        ),
        _ => (Scene::new(), Vec3::Y, Collider::new(D::block(8.0, 1.0, 8.0)).at(D::xy(0.0, -0.5)), vec3(2.0, 0.2, 0.0)),
    };
    let table = scene.add(BodyDef::kinematic().angular_velocity(D::angular(spin)).collider(table));
    let def = BodyDef::dynamic().at(D::vector(place)).velocity(D::vector(spin.cross(place)));
    let rider = scene.add(def.angular_velocity(D::angular(spin)).collider(D::cube(0.4)));
    scene.run(1800);
    let seen = scene.get(table).pose().inverse_transform_point(scene.get(rider).position());
    assert_near("place on the table", seen, D::vector(place), 0.02);
}

#[test]
fn a_stack_stays_put_on_a_round_turntable() {
    let mut scene = Scene::<D3>::new();
    let table = Collider::new(Shape::cylinder(1.0, 4.0)).at(Vec3::NEG_Y * 0.5);
    let table = scene.add(BodyDef::kinematic().angular_velocity(Vec3::Y).collider(table));
    let places = Vec::from_iter((0..12).map(|level| vec3(2.0, 0.05 + 0.1 * level as f32, 0.0)));
    let slab = |&at: &Vec3| {
        let def = BodyDef::dynamic().at(at).velocity(Vec3::Y.cross(at)).angular_velocity(Vec3::Y);
        scene.add(def.collider(Shape::cuboid(0.8, 0.1, 0.8)))
    };
    let slabs = Vec::from_iter(places.iter().map(slab));
    scene.run(1800);
    for (slab, place) in slabs.into_iter().zip(places) {
        assert_near("place", scene.get(table).pose().inverse_transform_point(scene.get(slab).position()), place, 0.02);
    }
}

fn a_longer_step_misses_nothing<D: Dim>() {
    for start in 0..40 {
        let mut scene = Scene::<D>::weightless();
        scene.add(BodyDef::dynamic().mass(20.0).collider(D::block(0.05, 1.0, 1.0)));
        let shot = BodyDef::dynamic().at(D::xy(-3.0 - 0.13 * start as f32, 0.0)).velocity(D::xy(60.0, 0.0));
        let shot = scene.add(shot.mass(0.01).collider(D::round(0.01)));
        [DT, DT, DT, 2.0 * DT].repeat(3).into_iter().for_each(|dt| _ = scene.step(dt).unwrap());
        assert_under("speed", scene.get(shot).velocity().length(), 1.0);
    }
}

fn a_ricochet_hits_a_loose_plate<D: Dim>() {
    for (speed, phase) in [60.0, 200.0].into_iter().flat_map(|speed| (0..10).map(move |phase| (speed, phase))) {
        let mut scene = Scene::<D>::weightless();
        scene.fix(0.0, -0.5, Collider::new(D::block(20.0, 1.0, 20.0)).friction(0.0));
        let plate = scene.add(BodyDef::dynamic().at(D::xy(1.0, 1.0)).mass(3.0).collider(D::block(0.03, 0.6, 0.6)));
        let run = 3.0 + 0.1 * phase as f32 * speed * DT;
        let shot = BodyDef::dynamic().at(D::xy(-run, run + 0.01)).velocity(D::xy(speed, -speed)).mass(0.02);
        scene.add(shot.collider(elastic(D::round(0.01))));
        scene.run(8);
        // An elastic hit gives it nearly twice the shot's momentum.
        assert_percent("plate", scene.get(plate).velocity().components()[0] * 3.0, 2.0 * 0.02 * speed, 10.0);
    }
}

fn no_blast_sends_planks_through_a_wall<D: Dim>() {
    let (mut scene, mut random) = (Scene::<D>::new(), Random(5));
    for (x, y, width, height) in
        [(0.0, -0.01, 10.0, 0.02), (0.0, 6.0, 10.0, 0.02), (-5.0, 3.0, 0.02, 6.0), (5.0, 3.0, 0.02, 6.0)]
    {
        scene.fix(x, y, D::block(width, height, 4000.0));
    }
    let shapes = [D::block(0.6, 0.04, 0.2), D::round(0.08), D::cube(0.3)];
    let place = |index: usize| D::xy((index % 12) as f32 * 0.7 - 4.0, 0.3 + (index / 12) as f32 * 0.5);
    let bodies = Vec::from_iter(
        (0..60).map(|index| scene.add(BodyDef::dynamic().at(place(index)).collider(shapes[index % 3].clone()))),
    );
    for _ in 0..8 {
        scene.run(120);
        let center = D::xy(random.between(-3.0, 3.0), 0.3);
        for &body in &bodies {
            let away = scene.get(body).position() - center;
            let [x, y] = [0, 1].map(|axis| away.components()[axis]);
            scene.body_mut(body).unwrap().set_velocity(D::xy(x, y) * (100.0 / (x * x + y * y).max(1.0))).unwrap();
        }
    }
    scene.run(60);
    for body in bodies {
        let at = scene.get(body).position();
        assert!(at.components()[0].abs() < 5.0 && (0.0..6.0).contains(&at.components()[1]), "one is at {at:?}");
    }
}

fn fast_rolling<D: Dim>() {
    for (radius, speed) in [(0.0286, 8.0), (0.3, 80.0)] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let def = BodyDef::dynamic().at(D::xy(-90.0, radius)).velocity(D::xy(speed, 0.0));
        let ball = scene.add(def.angular_velocity(D::about_z(-speed / radius)).collider(D::round(radius)));
        scene.run(120);
        assert_percent("velocity", scene.get(ball).velocity(), D::xy(speed, 0.0), 2.0);
    }
}

#[test]
fn cargo_stays_on_a_slow_turntable() {
    let mut scene = Scene::<D3>::new();
    let table = Collider::cuboid(8.0, 1.0, 8.0).at(vec3(0.0, -0.5, 0.0));
    let table = scene.add(BodyDef::kinematic().angular_velocity(Vec3::Y * 0.1).collider(table));
    let cargo = scene.add(box_at(3.0, 0.5).velocity(Vec3::Z * -0.3));
    scene.run(3600);
    let seen = scene.get(table).pose().inverse_transform_point(scene.get(cargo).position());
    assert_near("place on the table", seen, vec3(3.0, 0.5, 0.0), 0.02);
}

/// Under an even pressure, friction acts on a disc at two thirds of its radius.
#[test]
fn a_spinning_disc_stops_in_its_time() {
    let mut scene = Scene::<D3>::new();
    scene.floor();
    let disc = BodyDef::dynamic().at(Vec3::Y * 0.05).angular_velocity(Vec3::Y * 10.0);
    let disc = scene.add(disc.collider(Collider::cylinder(0.1, 0.5)));
    scene.run(30);
    let slowing = (10.0 - scene.get(disc).angular_velocity().y) / 0.5;
    assert_percent("slowing", slowing, 0.5 * GRAVITY * (2.0 / 3.0 * 0.5) / (0.5 * 0.25), 15.0);
}

/// A ball that rolls on a turntable goes round at 2/7 of its rate, on a circle (Earnshaw, 1844).
#[test]
fn a_ball_on_a_turntable_keeps_its_circle() {
    let mut scene = Scene::<D3>::new();
    let table = Collider::new(Shape::cylinder(0.2, 4.0)).at(Vec3::NEG_Y * 0.1).friction(1.0);
    scene.add(BodyDef::kinematic().angular_velocity(Vec3::Y * 3.5).collider(table));
    let ball = BodyDef::dynamic().at(vec3(0.5, 0.1, 0.0)).velocity(Vec3::NEG_Z * 0.5).angular_velocity(Vec3::X * 12.5);
    let ball = scene.add(ball.collider(Collider::sphere(0.1).friction(1.0)));
    let stray = scene.worst(3600, |scene| (scene.get(ball).position().with_y(0.0).length() - 0.5).abs());
    assert_under("change of radius", stray, 0.01);
}

#[test]
fn a_die_stays_put_on_a_record_player() {
    let (mut scene, spin, place) = (Scene::<D3>::new(), Vec3::Y * 4.71, vec3(0.12, 0.0075, 0.0));
    let table = Collider::new(Shape::cylinder(0.2, 0.24)).at(Vec3::NEG_Y * 0.1);
    let table = scene.add(BodyDef::kinematic().angular_velocity(spin).collider(table));
    let die = BodyDef::dynamic().at(place).velocity(spin.cross(place)).angular_velocity(spin);
    let die = scene.add(die.collider(Shape::cuboid(0.03, 0.015, 0.03)));
    scene.run(3600);
    assert_near("place", scene.get(table).pose().inverse_transform_point(scene.get(die).position()), place, 0.005);
}

fn a_shot_keeps_a_row_of_panels_in_order<D: Dim>() {
    for (speed, phase) in [30.0, 80.0].into_iter().flat_map(|speed| (0..10).map(move |phase| (speed, phase))) {
        let mut scene = Scene::<D>::weightless();
        let ball = BodyDef::dynamic().at(D::xy(-speed * DT * 0.1 * phase as f32, 0.0)).velocity(D::xy(speed, 0.0));
        let mut row = vec![scene.add(ball.mass(5.0).collider(D::round(0.1)))];
        let panel = |x| BodyDef::dynamic().at(D::xy(x, 0.0)).mass(2.0).collider(D::block(0.05, 1.0, 1.0));
        row.extend([1.0, 1.3, 1.6, 1.9].map(|x| scene.add(panel(x))));
        scene.run(12);
        assert!(row.iter().map(|&body| scene.get(body).position().x()).is_sorted(), "at {speed} m/s, phase {phase}");
    }
}
