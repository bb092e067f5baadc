//! Water and wind, against Archimedes and the laws of drag.

use std::f32::consts::PI;

use tumult_testkit::*;

in_both!(
    zone_buoyancy,
    a_shape_displaces_its_own_weight,
    a_heeled_slab_feels_its_righting_moment,
    a_stone_sinks_at_its_terminal_speed,
    a_current_or_a_moving_zone_carries_a_floater,
    a_round_tilted_or_split_zone_floats_alike,
    a_very_light_body_settles_calmly,
    a_small_flat_floater_stops_rocking,
    a_light_raft_bears_its_load,
    light_raft,
    overlapping_water,
    a_floater_sleeps_until_its_water_changes,
    floating_is_the_same_in_pixels,
    wind_weighs_size,
);

/// Water 20 deep with its surface at 0.
fn pool<D: Dim>() -> Collider<D> {
    Collider::new(D::block(100.0, 20.0, 100.0)).at(D::xy(0.0, -10.0)).water()
}

fn floater<D: Dim>(shape: Shape<D>, relative_density: f32, y: f32) -> BodyDef<D> {
    BodyDef::dynamic().at(D::xy(0.0, y)).collider(Collider::new(shape).density(relative_density * D::WATER))
}

fn slab<D: Dim>() -> Shape<D> {
    D::block(2.0, 0.5, 2.0)
}

fn in_pool<D: Dim>(mut scene: Scene<D>, def: BodyDef<D>) -> (Scene<D>, BodyId, BodyId) {
    let (water, body) = (scene.fix(0.0, 0.0, pool()), scene.add(def));
    (scene, water, body)
}

fn zone_buoyancy<D: Dim>() {
    let (mut scene, _, body) = in_pool(Scene::<D>::new(), floater(slab(), 0.5, 1.0).rotation(D::turned(0.4)));
    scene.run(600);
    assert_percent("share under water", 0.5 - scene.get(body).position().y() / 0.5, 0.5, 2.0);
    assert_near("mast", scene.get(body).pose().transform_vector(D::xy(0.0, 1.0)), D::xy(0.0, 1.0), 1e-3);
}

fn a_shape_displaces_its_own_weight<D: Dim>() {
    let is_flat = D::DIMENSIONS == 2;
    // Each with the share of it that is under water when its origin is 0.25 above.
    let (ball, cap) = if is_flat { (PI / 4.0, PI / 12.0 - 3f32.sqrt() / 16.0) } else { (PI / 6.0, 5.0 * PI / 192.0) };
    let shaft = if is_flat { 1.0 } else { PI / 4.0 };
    let spike = [vec3(0.0, -1.0, 0.0), vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, 1.0), vec3(0.0, 0.0, -1.0)];
    for (name, shape, share) in [
        ("box", D::cube(1.0), 0.25),
        ("ball", D::round(0.5), cap / ball),
        ("capsule", D::pill(1.0, 0.5), (0.5 * ball + 0.25 * shaft) / (ball + shaft)),
        ("hull", D::hull(spike), 0.75f32.powi(D::DIMENSIONS as i32)),
        ("arrowhead or cylinder", D::oddity(1.0), if is_flat { 0.15625 } else { 0.1 / 0.7 }),
    ] {
        let (mut scene, _, body) = in_pool(Scene::<D>::new(), floater(shape, share, 0.0).lock_rotation());
        scene.run(600);
        assert_near(name, scene.get(body).position().y(), 0.25, 0.005);
    }
}

fn a_heeled_slab_feels_its_righting_moment<D: Dim>() {
    let heel: f32 = 0.2;
    let (mut scene, _, body) = in_pool(Scene::<D>::new(), floater(slab(), 0.5, 0.0).rotation(D::turned(heel)));
    scene.run(1);
    // The wall-sided formula, with the metacentre width² / (12 × draught) above the centre of buoyancy.
    let lever = heel.sin() * (4.0 / 3.0 * (1.0 + 0.5 * heel.tan().powi(2)) - 0.125);
    let moment = D::about_z(-scene.get(body).mass() * GRAVITY * lever);
    assert_percent("righting moment", scene.get(body).angular_momentum() / DT, moment, 0.5);
}

fn a_stone_sinks_at_its_terminal_speed<D: Dim>() {
    let (mut scene, _, body) = in_pool(Scene::<D>::new(), floater(D::round(0.5), 2.0, -1.0));
    scene.run(1);
    assert_percent("acceleration", scene.get(body).velocity().y() / DT, -0.5 * GRAVITY, 0.1);
    scene.run(240);
    let speed = -scene.get(body).velocity().y();
    assert_percent("drag for each kg displaced", 2.0 * speed * (1.0 + 0.1 * speed / 0.5), GRAVITY, 0.5);
}

fn a_current_or_a_moving_zone_carries_a_floater<D: Dim>() {
    let flow = D::xy(1.5, 0.0);
    for water in
        [BodyDef::fixed().collider(pool().conveyor(flow)), BodyDef::kinematic().velocity(flow).collider(pool())]
    {
        let mut scene = Scene::<D>::sleepy();
        scene.add(water);
        let body = scene.add(floater(slab(), 0.5, 0.0));
        scene.run(360);
        assert_percent("velocity", scene.get(body).velocity(), flow, 0.5);
    }
}

fn a_round_tilted_or_split_zone_floats_alike<D: Dim>() {
    let water = |shape, x, y| Collider::<D>::new(shape).at(D::xy(x, y)).water();
    for (name, zones, tolerance) in [
        ("round", vec![water(D::round(5.0), 0.0, -5.0)], 0.05),
        ("on its side", vec![water(D::block(4.0, 9.0, 9.0), 0.0, -2.0).rotation(D::turned(0.5 * PI))], 1e-3),
        ("split", vec![water(D::cube(8.0), -3.9, -4.0), water(D::cube(8.0), 4.1, -4.0)], 1e-3),
    ] {
        let mut scene = Scene::<D>::new();
        scene.add(zones.into_iter().fold(BodyDef::fixed(), BodyDef::collider));
        let body = scene.add(floater(D::cube(0.4), 0.25, -1.0).lock_rotation());
        scene.run(400);
        assert_near(name, scene.get(body).position(), D::xy(0.0, 0.1), tolerance);
    }
    let mut scene = Scene::<D>::new();
    scene.add(BodyDef::fixed().rotation(D::turned(0.3)).collider(pool()));
    let body = scene.add(floater(D::round(0.5), 0.5, -1.0));
    scene.run(600);
    assert_near("over a slope", scene.get(body).position().dot(D::turned(0.3).rotate(D::xy(0.0, 1.0))), 0.0, 0.005);
}

fn a_very_light_body_settles_calmly<D: Dim>() {
    let shapes = [slab(), D::cube(1.0), D::cube(0.2), D::round(0.5), D::round(0.05), D::pill(1.0, 0.2), D::oddity(1.0)];
    let mut restless = Vec::new();
    for (index, shape) in shapes.into_iter().enumerate() {
        for (density, start) in [(0.05, 2.0), (0.05, -3.0), (0.001, 2.0), (0.001, -3.0)] {
            let def = floater(shape.clone(), density, start)
                .rotation(D::Rotation::from_turn(D::angular(vec3(0.2, 0.0, 0.3))));
            let (mut scene, _, body) = in_pool(Scene::<D>::new(), def);
            let keel = |scene: &Scene<D>| scene.collider(scene.collider_of(body)).unwrap().aabb().min().y();
            scene.run(45);
            // A capsule may come up balanced on its end, and take a while to topple.
            let leap = scene.worst(435, keel);
            let speed =
                scene.worst(60, |scene| (2.0 * scene.get(body).kinetic_energy() / scene.get(body).mass()).sqrt());
            let report = format!(
                "shape {index} of density {density} from {start}: leap {leap}, speed {speed}, keel {}",
                keel(&scene)
            );
            println!("{report}");
            let deepest = if density < 0.01 { -0.04 } else { -0.25 };
            restless.extend((leap > 0.5 || speed > 0.02 || !(deepest..0.0).contains(&keel(&scene))).then_some(report));
        }
    }
    assert!(restless.is_empty(), "{restless:#?}");
}

fn a_small_flat_floater_stops_rocking<D: Dim>() {
    for (tilt, dt) in [0.2, 0.4, 0.6].into_iter().flat_map(|tilt| [(tilt, DT), (tilt, 2.0 * DT)]) {
        let chip = floater(D::block(0.1, 0.01, 0.06), 0.5, 0.3).rotation(D::turned(tilt));
        let (mut scene, _, chip) = in_pool(Scene::<D>::new(), chip);
        (0..(20.0 / dt) as usize).for_each(|_| _ = scene.step(dt).unwrap());
        assert_under("spin", scene.get(chip).angular_velocity().length(), 0.05);
        assert_under("height", scene.get(chip).position().components()[1].abs(), 0.001);
    }
}

fn a_light_raft_bears_its_load<D: Dim>() {
    let (mut scene, _, raft) = in_pool(Scene::<D>::new(), floater(slab(), 0.05, 0.25));
    let load = 9.0 * scene.get(raft).mass();
    scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.6)).collider(D::block(1.0, 0.2, 1.0)).mass(load));
    scene.run(600);
    assert_near("height", scene.get(raft).position().y(), 0.0, 0.002);
}

fn light_raft<D: Dim>() {
    for density in [0.01, 0.0012] {
        let (mut scene, _, raft) = in_pool(Scene::<D>::sleepy(), floater(slab(), density, 0.25));
        let full = scene.get(raft).mass() / density;
        scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.6)).collider(D::block(1.0, 0.2, 1.0)).mass(0.25 * full));
        scene.run(600);
        assert_percent("draught", 0.25 - scene.get(raft).position().y(), 0.5 * (0.25 + density), 1.0);
        assert!(!scene.get(raft).is_awake());
    }
}

fn overlapping_water<D: Dim>() {
    let (mut scene, _, stone) = in_pool(Scene::<D>::new(), floater(D::cube(1.0), 1.5, -2.0));
    scene.fix(0.0, 0.0, pool());
    scene.run(1);
    assert_percent("acceleration", scene.get(stone).velocity().y() / DT, -GRAVITY / 3.0, 0.1);

    let (mut scene, _, raft) = in_pool(Scene::<D>::new(), floater(slab(), 0.5, 0.2));
    scene.fix(50.3, 0.0, pool());
    scene.run(600);
    assert_near("over the edge of the second", scene.get(raft).position().y(), 0.0, 0.005);
    assert_near("mast", scene.get(raft).pose().transform_vector(D::xy(0.0, 1.0)), D::xy(0.0, 1.0), 0.01);

    // Oil lies on the water, and its collider reaches down into that.
    let (mut scene, _, block) = in_pool(Scene::<D>::new(), floater(slab(), 0.9, 0.2));
    scene.fix(0.0, 2.0, pool().density(0.8 * D::WATER));
    scene.run(900);
    assert_near("between oil and water", scene.get(block).position().y(), 0.0, 0.01);
}

fn a_floater_sleeps_until_its_water_changes<D: Dim>() {
    type Change<D> = fn(&mut Scene<D>, BodyId);
    let changes: [(&str, Change<D>, f32); 6] = [
        ("raised", |scene, water| scene.edit(water).set_position(D::xy(0.0, 0.1)).unwrap(), 0.1),
        ("drained", |scene, water| scene.edit(water).set_position(D::xy(0.0, -3.0)).unwrap(), -3.0),
        ("rising", |scene, water| scene.edit(water).set_velocity(D::xy(0.0, 0.02)).unwrap(), 0.2),
        ("denser", |scene, water| scene.edit_collider_of(water).set_density(2.0 * D::WATER).unwrap(), 0.125),
        ("removed", |scene, water| scene.remove_body(water).unwrap(), -4.75),
        ("disabled", |scene, water| scene.edit(water).set_enabled(false), -4.75),
    ];
    for (name, change, height) in changes {
        let mut scene = Scene::<D>::sleepy();
        scene.fix(0.0, -5.5, D::block(9.0, 1.0, 9.0));
        let (water, body) = (scene.add(BodyDef::kinematic().collider(pool())), scene.add(floater(slab(), 0.5, 1.0)));
        scene.run(400);
        assert!(!scene.get(body).is_awake());
        assert_near("asleep", scene.get(body).position().y(), 0.0, 0.005);
        change(&mut scene, water);
        scene.run(600);
        assert_near(name, scene.get(body).position().y(), height, 0.01);
    }
}

fn floating_is_the_same_in_pixels<D: Dim>() {
    let [metres, pixels] = [1.0, -50.0].map(|up: f32| {
        let mut scene = Scene::<D>::with(WorldDef::pixels(up.abs()).gravity(D::xy(0.0, -GRAVITY * up)));
        scene.fix(0.0, -5.0 * up, Collider::new(D::cube(10.0 * up.abs())).water());
        let body = scene.add(floater(D::round(0.5 * up.abs()), 0.1, -2.0 * up));
        scene.run(70);
        scene.get(body).position() / up
    });
    assert_near("position", pixels, metres, 1e-3);
}

fn wind_weighs_size<D: Dim>() {
    let disc = if D::DIMENSIONS == 2 { 1.0 } else { PI / 4.0 };
    for (name, y, shape, angle, size) in [
        ("box", 0.0, D::cube(1.0), 0.0, 1.0),
        ("sail", 0.0, D::block(0.1, 3.0, 1.0), 0.0, 3.0),
        ("sail edge on", 0.0, D::block(0.1, 3.0, 1.0), 0.5 * PI, 0.1),
        ("ball", 0.0, D::round(0.5), 0.0, disc),
        ("half in", 5.0, D::cube(1.0), 0.0, 0.5),
        ("outside", 5.6, D::cube(1.0), 0.0, 0.0),
    ] {
        let mut scene = Scene::<D>::weightless();
        scene.fix(0.0, 0.0, Collider::new(D::cube(10.0)).rotation(D::turned(-0.5 * PI)).wind(D::xy(0.0, 6.0)));
        let body = scene.add(floater(shape, 1.0, y).rotation(D::turned(angle)));
        scene.run(1);
        assert_percent(name, scene.get(body).velocity() * (scene.get(body).mass() / DT), D::xy(6.0 * size, 0.0), 0.1);
    }
}

/// Two balls of one size, with their centres a radius apart, share 5/16 of their volume.
#[test]
fn a_ball_half_out_of_a_ball_of_water_is_lifted_by_their_overlap() {
    let mut scene = Scene::<D3>::new();
    scene.fix(0.0, 0.0, Collider::sphere(1.0).water_with_drag(0.0));
    let ball = scene.add(BodyDef::dynamic().at(vec3(1.0, 0.0, 0.0)).collider(Collider::sphere(1.0)));
    scene.tick();
    assert_near("the share that is held up", 1.0 + scene.get(ball).velocity().y / (GRAVITY * DT), 5.0 / 16.0, 0.025);
}
