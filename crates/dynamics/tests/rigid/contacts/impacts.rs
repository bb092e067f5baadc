//! Landings and bounces.

use super::*;

in_both!(
    a_crowd_of_elastic_balls_keeps_its_energy,
    thin_box_drop,
    flat_landing,
    dead_bounce,
    a_ball_stops_dead_in_a_groove,
    a_stack_that_lands_stays_a_stack,
    cradle,
    elastic_gas,
    slow_billiards,
    a_thin_cut_is_a_hit,
    hit_on_mesh
);

fn thin_box_drop<D: Dim>() {
    let mut random = Random(1);
    for trial in 0..=1000 {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let rotation = if trial == 0 { D::turned(61f32.to_radians()) } else { random.rotation::<D>() };
        let stick =
            scene.add(BodyDef::dynamic().at(D::xy(0.0, 5.0)).rotation(rotation).collider(D::block(0.02, 1.0, 0.02)));
        let height = scene.worst(150, |scene| {
            let stick = scene.get(stick);
            stick.position().y() + stick.kinetic_energy() / (stick.mass() * GRAVITY)
        });
        assert!(height < 5.001, "in trial {trial} it has the energy of a fall from {height}");
    }
}

fn flat_landing<D: Dim>() {
    for restitution in [0.0, 0.3, 0.5] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let cube = Collider::new(D::cube(1.0)).restitution(restitution);
        let cube = scene.add(BodyDef::dynamic().at(D::xy(0.0, 5.5)).collider(cube));
        scene.run(360);
        assert_near("place", scene.get(cube).position(), D::xy(0.0, 0.5), 0.005);
    }
}

fn dead_bounce<D: Dim>() {
    for ratio in [3.0, 15.0, 100.0, 1000.0] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        scene.add(box_at(0.0, 0.5).mass(1.0));
        let heavy = scene.add(box_at(0.0, 6.5).mass(ratio));
        assert_under("rebound", scene.worst(150, |scene| scene.get(heavy).velocity().y()), 0.05 * 9.9);
        assert_near("place", scene.get(heavy).position(), D::xy(0.0, 1.5), 0.01);
    }
}

fn a_stack_that_lands_stays_a_stack<D: Dim>() {
    for (count, tilt) in [(3, 0.01), (5, 0.0), (12, 0.0)] {
        for drop in [0.3, 1.2, 2.1, 2.9, 3.6] {
            let mut scene = Scene::<D>::new();
            scene.floor();
            let level = |index: usize| {
                let place = D::xy(0.001 * (index % 2) as f32, drop + 0.25 + (0.5 + tilt) * index as f32);
                BodyDef::dynamic().at(place).rotation(D::turned(tilt * (1.0 - index as f32))).collider(D::cube(0.5))
            };
            let top = (0..count).map(|index| scene.add(level(index))).last().unwrap();
            let rebound = scene.worst(200, |scene| scene.get(top).velocity().y());
            assert_under("rebound", rebound, 0.1 * (2.0 * GRAVITY * drop).sqrt());
            assert_near("place", scene.get(top).position(), D::xy(0.0, 0.5 * count as f32 - 0.25), 0.03);
        }
    }
}

fn cradle<D: Dim>() {
    for gap in [0.0, 0.005] {
        let mut scene = Scene::<D>::weightless();
        let ball = |x: f32| BodyDef::dynamic().at(D::xy(x, 0.0)).collider(elastic(D::round(0.1)));
        let mut balls = vec![scene.add(ball(-0.51).velocity(D::xy(3.0, 0.0)))];
        balls.extend((0..4).map(|index| scene.add(ball(index as f32 * (0.2 + gap)))));
        scene.run(30);
        for (ball, speed) in balls.into_iter().zip([0.0, 0.0, 0.0, 0.0, 3.0]) {
            assert_near("velocity", scene.get(ball).velocity(), D::xy(speed, 0.0), 0.03);
        }
    }
}

fn elastic_gas<D: Dim>() {
    for shape in [D::cube(0.5), D::round(0.25)] {
        let (mut scene, mut random) = (Scene::<D>::weightless(), Random(5));
        for (axis, side) in Vec3::AXES[..D::DIMENSIONS].iter().flat_map(|&axis| [(axis, -3.5), (axis, 3.5)]) {
            let size = Vec3::splat(8.0) - axis * 7.0;
            scene.add(BodyDef::fixed().at(D::vector(axis * side)).collider(elastic(D::block(size.x, size.y, size.z))));
        }
        for cell in lattice::<D>(if D::DIMENSIONS == 2 { 5 } else { 3 }) {
            scene.add(BodyDef::dynamic().at(cell).velocity(random.vector(5.0)).collider(elastic(shape.clone())));
        }
        let energy = |scene: &Scene<D>| scene.bodies().map(|body| body.kinetic_energy()).sum::<f32>();
        let start = energy(&scene);
        assert_under("change of energy", scene.worst(1200, |scene| (energy(scene) / start - 1.0).abs()), 0.1);
    }
}

fn slow_billiards<D: Dim>() {
    for (mut scene, speed) in [(Scene::<D>::weightless(), 0.8), (Scene::sleepy(), 0.8), (Scene::sleepy(), 0.1)] {
        scene.fix(0.0, -0.5, Collider::new(D::block(20.0, 1.0, 20.0)).friction(0.0));
        let ball = |x: f32| BodyDef::dynamic().at(D::xy(x, 0.0286)).collider(elastic(D::round(0.0286)));
        let (cue, object) = (scene.add(ball(-0.15).velocity(D::xy(speed, 0.0))), scene.add(ball(0.0)));
        scene.run(90);
        assert_near("cue", scene.get(cue).velocity(), D::Vector::ZERO, 0.01 * speed);
        assert_percent("object", scene.get(object).velocity(), D::xy(speed, 0.0), 1.0);
    }
}

fn a_thin_cut_is_a_hit<D: Dim>() {
    let mut random = Random(6);
    for _ in 0..200 {
        let (mut scene, speed) = (Scene::<D>::weightless(), random.between(0.5, 9.0));
        let (sin, cos) = random.between(50.0, 80.0).to_radians().sin_cos();
        let ball = BodyDef::dynamic().collider(elastic(D::round(0.0286)));
        let object = scene.add(ball.clone());
        scene.add(ball.at(D::xy(-random.between(0.1, 0.3), -0.0572 * sin)).velocity(D::xy(speed, 0.0)));
        scene.run(60);
        assert_percent("object ball", scene.get(object).velocity(), D::xy(cos, sin) * (speed * cos), 10.0);
    }
}

fn hit_on_mesh<D: Dim>() {
    for (name, surface) in D::surfaces(&[0.0; 21], 10.0) {
        let mut scene = Scene::<D>::weightless();
        scene.fix(0.0, 0.0, surface);
        scene.add(box_at(0.13, 0.8).mass(10.0).velocity(D::xy(0.0, -5.0)));
        scene.run(30);
        let hits: Vec<_> = scene.log.iter().filter(|event| matches!(event, Event::Hit { .. })).collect();
        let [&Event::Hit { point, impulse, .. }] = hits[..] else { panic!("the {name} has the hits {hits:?}") };
        assert_near("point", point, D::xy(0.13, 0.0), 0.02);
        assert_percent("impulse", impulse, 50.0, 5.0);
    }
}

fn a_ball_stops_dead_in_a_groove<D: Dim>() {
    for (slope, height) in
        [0.2f32, 0.4, 0.8].into_iter().flat_map(|slope| [0.2, 0.5, 0.8, 2.0].map(|height| (slope, height)))
    {
        for (name, groove) in D::surfaces(&[4.0 * slope, 0.0, 4.0 * slope], 8.0) {
            let mut scene = Scene::<D>::new();
            scene.fix(0.0, 0.0, groove);
            let ball = scene.add(ball_at(0.0, 0.5 * slope.hypot(1.0) + height));
            for _ in 0..60 {
                scene.run(1);
                assert_near(name, scene.get(ball).position().x(), 0.0, 0.002);
            }
        }
    }
}

in_both!(a_ball_bounces_off_a_stack, a_bullet_does_not_make_a_wall_jump);

/// Crates of 40 kg and half a metre, which have settled.
fn crates<D: Dim>(columns: usize, rows: usize) -> (Scene<D>, Vec<BodyId>) {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let place = |index: usize| D::xy(0.5 * (index / rows) as f32, 0.25 + 0.5 * (index % rows) as f32);
    let def = |index| BodyDef::dynamic().at(place(index)).mass(40.0).collider(D::cube(0.5));
    let crates = (0..columns * rows).map(|index| scene.add(def(index))).collect();
    scene.run(180);
    (scene, crates)
}

fn a_ball_bounces_off_a_stack<D: Dim>() {
    for (rows, drop) in [5, 8, 20].into_iter().flat_map(|rows| [1.0f32, 1.8, 2.5].map(|drop| (rows, drop))) {
        let (mut scene, crates) = crates::<D>(1, rows);
        let at = scene.get(crates[rows - 1]).position() + D::xy(0.0, 0.37 + drop);
        let ball = BodyDef::dynamic().at(at).mass(0.6).collider(Collider::new(D::round(0.12)).restitution(0.8));
        let ball = scene.add(ball);
        let rebound = scene.worst(70, |scene| scene.get(ball).velocity().components()[1]);
        // It is first seen up to a step after it bounced.
        assert_near("rebound", rebound, 0.8 * (2.0 * 9.81 * drop).sqrt(), 0.2);
    }
}

fn a_bullet_does_not_make_a_wall_jump<D: Dim>() {
    let (mut scene, crates) = crates::<D>(6, 12);
    let (top, height) = (crates[11], scene.get(crates[11]).position().components()[1]);
    let bullet = BodyDef::dynamic().at(D::xy(-9.0, 1.2)).velocity(D::xy(400.0, 0.0)).mass(0.008);
    scene.add(bullet.collider(D::round(0.005)));
    assert_under("hop", scene.worst(50, |scene| scene.get(top).position().components()[1] - height), 0.002);
}

in_both!(a_small_ball_bounces_no_higher);

fn a_small_ball_bounces_no_higher<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let ball = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.1)).collider(elastic(D::round(0.006))));
    scene.run(600);
    assert_percent("height", scene.worst(60, |scene| scene.get(ball).position().components()[1]), 0.1, 5.0);
}

#[test]
fn a_stick_that_spins_about_its_length_keeps_its_momentum() {
    let mut scene = Scene::<D3>::weightless();
    let stick = BodyDef::dynamic().angular_velocity(vec3(0.02, 50.0, 0.0)).collider(Collider::cuboid(0.03, 3.0, 0.03));
    let stick = scene.add(stick);
    let momentum = |scene: &Scene<D3>| {
        let (rotation, moments) = (scene.get(stick).rotation(), vec3(9.0009, 0.0018, 9.0009));
        rotation * (moments * (rotation.inverse() * scene.get(stick).angular_velocity()))
    };
    let first = momentum(&scene);
    assert_under("error", scene.worst(300, |scene| momentum(scene).distance(first) / first.length()), 0.01);
}

#[test]
fn a_block_rocks_as_housner_found() {
    for height in [0.24, 2.0] {
        let (mut scene, tilt) = (Scene::<D2>::new(), 0.2);
        scene.floor_of(Material::default().with_friction(1.0));
        let block = BodyDef::dynamic().at(vec2(-0.125, 0.5).rotate_angle(-tilt) * height).rotation(-tilt);
        let block = scene.add(block.collider(Collider::rectangle(0.25 * height, height).friction(1.0)));
        // "The Behavior of Inverted Pendulum Structures During Earthquakes", 1963: a landing keeps 1 − 1.5·sin²α of the spin.
        let slant = 0.25_f32.atan();
        let lift = (1.0 - 1.5 * slant.sin().powi(2)).powi(2) * ((slant - tilt).cos() - slant.cos());
        let swing = scene.worst(240, |scene| scene.get(block).angle());
        assert_percent("swing", swing, slant - (slant.cos() + lift).acos(), 5.0);
    }
}

/// Ricochets leave overlaps, and the push out of one must not cost another ball its bounce.
fn a_crowd_of_elastic_balls_keeps_its_energy<D: Dim>() {
    let (mut scene, mut random) = (Scene::<D>::weightless(), Random(7));
    let (side, half) = if D::DIMENSIONS == 2 { (6, 2.0) } else { (3, 0.9) };
    for (axis, sign) in Vec3::AXES[..D::DIMENSIONS].iter().flat_map(|&axis| [(axis, -1.0), (axis, 1.0)]) {
        let (size, at) = (Vec3::splat(8.0) - axis * 7.0, axis * (sign * (half + 0.5)));
        scene.add(BodyDef::fixed().at(D::vector(at)).collider(elastic(D::block(size.x, size.y, size.z))));
    }
    for cell in lattice::<D>(side) {
        scene.add(BodyDef::dynamic().at(cell * 0.5).velocity(random.vector(8.0)).collider(elastic(D::round(0.15))));
    }
    let energy = |scene: &Scene<D>| scene.bodies().map(|body| body.kinetic_energy()).sum::<f32>();
    let start = energy(&scene);
    assert_under("change of energy", scene.worst(1800, |scene| (energy(scene) / start - 1.0).abs()), 0.1);
}
