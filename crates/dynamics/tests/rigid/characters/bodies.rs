//! Characters among dynamic bodies, sensors and each other.

use tumult::dynamics::JointDef;

use super::*;

fn hero_of_80_kg<D: Dim>(scene: &mut Scene<D>, y: f32) -> BodyId {
    scene.add_character(CharacterDef::capsule(1.2, 0.3).at(D::xy(0.0, y + 0.9)).mass(80.0)).unwrap()
}

fn pushes_what_friction_lets_it<D: Dim>() {
    // It pushes with its own weight, and friction is 0.5, so it can move twice its mass.
    for (mass, speed) in [(20.0, 2.0), (120.0, 2.0), (200.0, 0.0)] {
        let mut scene = Scene::<D>::sleepy();
        scene.floor();
        let load = scene.add(box_at(2.0, 0.5).mass(mass));
        let hero = hero_of_80_kg(&mut scene, 0.0);
        scene.run(60);
        scene.walk(hero, Vec3::X * 2.0);
        scene.run_grounded(hero, 180);
        let start = scene.get(load).position();
        scene.run_grounded(hero, 60);
        // Each push makes up the last step's loss to friction, which is 0.08 m/s, and more where it acts off centre.
        assert_near("the crate's pace", scene.get(load).position() - start, D::xy(speed, 0.0), 0.01 + 0.1 * speed);
        assert_near("the gap", scene.get(load).position().x() - scene.hero(hero).position().x(), 0.805, 0.02);
    }
}

fn weighs_on_a_spring_and_rides_it<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let base = scene.add(BodyDef::fixed());
    let tray = scene.add(BodyDef::dynamic().at(D::xy(0.0, -0.1)).mass(40.0).collider(D::block(2.0, 0.2, 2.0)));
    scene.add_joint(JointDef::prismatic(base, tray, D::Vector::ZERO, D::xy(0.0, 1.0)).spring(2.0, 1.0)).unwrap();
    let hero = hero_of_80_kg(&mut scene, 0.0);
    scene.run(5);
    scene.run_grounded(hero, 240);
    let stiffness = 40.0 * (2.0 * std::f32::consts::TAU).powi(2);
    assert_percent("sag", STANDING - scene.hero(hero).position().y(), 120.0 * GRAVITY / stiffness, 1.0);
}

fn a_dynamic_lift_can_raise_it<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let base = scene.add(BodyDef::fixed());
    let lift = scene.add(BodyDef::dynamic().at(D::xy(0.0, -0.1)).mass(100.0).collider(D::block(2.0, 0.2, 2.0)));
    scene.add_joint(JointDef::prismatic(base, lift, D::Vector::ZERO, D::xy(0.0, 1.0)).motor(2.0, 1e5)).unwrap();
    let hero = hero_of_80_kg(&mut scene, 0.0);
    scene.run(2);
    scene.run_grounded(hero, 118);
    assert_near("position", scene.hero(hero).position(), D::xy(0.0, 4.0 + STANDING), 0.02);
}

fn a_crate_that_it_stands_on_falls_asleep<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let load = scene.add(box_at(0.0, 0.5).mass(10.0));
    let hero = hero_of_80_kg(&mut scene, 1.5);
    scene.run(30);
    scene.run_grounded(hero, 150);
    assert!(!scene.get(load).is_awake());
    assert_near("position", scene.hero(hero).position(), D::xy(0.0, 1.0 + STANDING), 0.005);
}

fn a_ball_bounces_off_it<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let hero = hero_of_80_kg(&mut scene, -0.9);
    let ball = scene.add(
        BodyDef::dynamic()
            .at(D::xy(3.0, 0.0))
            .velocity(D::xy(-20.0, 0.0))
            .mass(0.001)
            .collider(Collider::new(D::round(0.1)).restitution(0.5)),
    );
    scene.run(30);
    assert_percent("rebound", scene.get(ball).velocity(), D::xy(10.0, 0.0), 1.0);
    assert_near("position", scene.hero(hero).position(), D::Vector::ZERO, 1e-3);
}

fn two_characters_block_each_other<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let [left, right] = [-2.0, 2.0].map(|x| scene.hero_at(x, 0.0));
    scene.walk(left, Vec3::X * 3.0);
    scene.walk(right, Vec3::X * -3.0);
    scene.run_grounded(left, 120);
    assert_near("distance", scene.hero(right).position() - scene.hero(left).position(), D::xy(0.605, 0.0), 1e-3);
}

fn sensors_see_it_stand_and_dash<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let [around, ahead] = [0.0, 5.5].map(|x| scene.fix(x, 1.0, Collider::new(D::block(0.05, 2.0, 2.0)).sensor()));
    let hero = scene.hero_at(0.0, 0.0);
    scene.run(120);
    let visitors = |scene: &Scene<D>, sensor| {
        scene.collider(scene.collider_of(sensor)).unwrap().visitors().map(|party| party.body).collect::<Vec<_>>()
    };
    assert_eq!((visitors(&scene, around), scene.sensor_events()), (vec![hero], (1, 0)));
    scene.walk(hero, Vec3::X * 240.0);
    scene.run(3);
    assert_eq!((visitors(&scene, ahead), scene.sensor_events()), (vec![], (2, 2)));
}

fn obeys_filters<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    scene.fix(2.0, 1.0, Collider::new(D::cube(2.0)).filter(Filter::new(1, 2)));
    scene.fix(6.0, 1.0, Collider::new(D::cube(2.0)).user_data(7));
    scene.fix(10.0, 1.0, D::cube(2.0));
    scene.set_pair_filter(|a, b| a.collider_data + b.collider_data != 7);
    let hero = scene.hero_at(0.0, 0.0);
    scene.walk(hero, Vec3::X * 6.0);
    scene.run_grounded(hero, 120);
    assert_near("position", scene.hero(hero).position(), D::xy(8.695, STANDING), 1e-3);
}

in_both!(
    light_crates_are_pushed_at_a_slow_walk,
    pushes_what_friction_lets_it,
    weighs_on_a_spring_and_rides_it,
    a_dynamic_lift_can_raise_it,
    a_crate_that_it_stands_on_falls_asleep,
    a_ball_bounces_off_it,
    two_characters_block_each_other,
    sensors_see_it_stand_and_dash,
    obeys_filters,
);

fn light_crates_are_pushed_at_a_slow_walk<D: Dim>() {
    for count in [1, 6] {
        let mut scene = Scene::<D>::sleepy();
        scene.floor();
        let row = Vec::from_iter((0..count).map(|index| scene.add(box_at(0.9 + index as f32, 0.5).mass(10.0))));
        let hero = hero_of_80_kg(&mut scene, 0.0);
        scene.walk(hero, Vec3::X * 0.5);
        scene.run(60);
        let start = scene.get(row[0]).position().x();
        scene.run(60);
        assert_percent("their way in a second", scene.get(row[0]).position().x() - start, 0.5, 5.0);
    }
}
