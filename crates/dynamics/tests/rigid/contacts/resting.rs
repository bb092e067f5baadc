//! Bodies that rest, slide or are pressed.

use super::*;

in_both!(
    remainder_steps,
    alternating_steps_on_a_ramp,
    tiny_stacks,
    pressed_heap,
    a_lift_adds_to_the_force_under_a_stack,
    a_box_slides_over_loose_planks
);

fn stack<D: Dim>(mut scene: Scene<D>, shape: Shape<D>, height: f32, count: usize) -> (Scene<D>, BodyId) {
    scene.floor();
    let def = |level: usize| BodyDef::dynamic().at(D::xy(0.0, (level as f32 + 0.5) * height)).collider(shape.clone());
    let top = (0..count).map(|level| scene.add(def(level))).reduce(|_, above| above).unwrap();
    (scene, top)
}

fn remainder_steps<D: Dim>() {
    let mut random = Random(3);
    let frames = (0..200).flat_map(|_| [DT, random.between(0.0, 0.002)]).collect();
    for steps in [[DT, 1e-4].repeat(200), [DT, 1e-6, 0.1].repeat(100), frames] {
        let (mut scene, _) = stack(Scene::<D>::new(), D::cube(1.0), 1.0, 3);
        scene.run(60);
        for dt in steps {
            scene.step(dt).unwrap();
            assert!(fastest(&scene) < 0.05, "it moves at {} after a step of {dt}", fastest(&scene));
        }
    }
}

fn alternating_steps_on_a_ramp<D: Dim>() {
    for steps in [[0.008, 0.025], [0.004, 0.029]] {
        let ramp = WorldDef::default().gravity(D::xy(-0.2_f32.sin(), -0.2_f32.cos()) * GRAVITY).can_sleep(false);
        let (mut scene, top) = stack(Scene::<D>::with(ramp), D::block(0.7, 0.3, 0.7), 0.3, 3);
        steps.repeat(900).into_iter().for_each(|dt| _ = scene.step(dt).unwrap());
        assert_near("top", scene.get(top).position(), D::xy(0.0, 0.75), 0.005);
    }
}

fn a_lift_adds_to_the_force_under_a_stack<D: Dim>() {
    for acceleration in [8.0, -2.5] {
        let mut scene = Scene::<D>::new();
        let lift = scene.add(BodyDef::kinematic().at(D::xy(0.0, -0.5)).collider(D::block(4.0, 1.0, 4.0)));
        (0..4).for_each(|level| _ = scene.add(box_at(0.0, 0.5 + level as f32).mass(1.0)));
        scene.run(60);
        for step in 1..=60 {
            scene.edit(lift).set_velocity(D::xy(0.0, acceleration * DT * step as f32)).unwrap();
            scene.tick();
        }
        let force: f32 = scene.get(lift).contacts().map(|contact| contact.force).sum();
        assert_percent("force", force, 4.0 * (GRAVITY + acceleration), 2.0);
    }
}

fn stands<D: Dim>(shape: Shape<D>, height: f32, count: usize) {
    let (mut scene, top) = stack(Scene::<D>::new(), shape, height, count);
    scene.run(600);
    let whole = height * count as f32;
    assert_near("top", scene.get(top).position(), D::xy(0.0, whole - 0.5 * height), 0.03 * whole);
}

fn tiny_stacks<D: Dim>() {
    for (size, count) in [(0.01, 5), (0.02, 7), (0.05, 10), (0.1, 10)] {
        stands(D::cube(size), size, count);
    }
    stands(D::block(0.04, 0.0033, 0.04), 0.0033, 20);
}

#[test]
fn tiny_stacks_of_coins() {
    stands(Shape::cylinder(0.0033, 0.02), 0.0033, 20);
}

#[test]
fn plate_on_ridge() {
    for yaw in (0..32).map(|index| 0.1 * index as f32) {
        let mut scene = Scene::<D3>::new();
        let corners = [-2.0, 2.0].map(|z| [vec3(-2.0, -0.1, z), vec3(0.0, 0.0, z), vec3(2.0, -0.1, z)]).concat();
        scene.fix(0.0, 0.0, Shape::mesh(corners, [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]]));
        let def = BodyDef::dynamic().at(vec3(0.0, 0.305, 0.0)).rotation(Quat::from_rotation_y(yaw));
        let plate = scene.add(def.collider(Collider::cuboid(0.6, 0.01, 0.4)));
        scene.run(180);
        assert_near(&format!("height at a yaw of {yaw}"), scene.get(plate).position().y, 0.005, 0.001);
    }
}

fn pressed_heap<D: Dim>() {
    let disordered = std::iter::repeat_n(0.3, if D::DIMENSIONS == 2 { 100 } else { 3 });
    for (seed, disorder) in [0.0, 0.02].into_iter().chain(disordered).enumerate() {
        let (mut scene, mut random) = (Scene::<D>::new(), Random(seed as u64));
        scene.floor();
        for cell in lattice::<D>(3) {
            let place = (cell + D::xy(0.0, 1.5)) * (0.5 + disorder) + random.vector(0.4 * disorder);
            scene.add(BodyDef::dynamic().at(place).collider(D::cube(0.5)));
        }
        scene.run(120);
        let press = BodyDef::kinematic().at(D::xy(0.0, 2.2)).velocity(D::xy(0.0, -0.2));
        scene.add(press.collider(D::block(6.0, 1.0, 6.0)));
        assert_under("speed", scene.worst(450, fastest), 5.0);
    }
}

fn a_box_slides_over_loose_planks<D: Dim>() {
    for speed in [0.3, 2.0, 8.0] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        for index in 0..24 {
            scene.add(BodyDef::dynamic().at(D::xy(0.5 * index as f32, 0.05)).collider(D::block(0.5, 0.1, 2.0)));
        }
        let puck = Collider::new(D::cube(0.4)).friction(0.0);
        let puck = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.3)).collider(puck));
        scene.run(30);
        scene.edit(puck).set_velocity(D::xy(speed, 0.0)).unwrap();
        scene.run((10.0 / speed / DT) as usize);
        assert_under("share of its speed lost", 1.0 - scene.get(puck).velocity().x() / speed, 0.02);
    }
}

#[test]
fn a_heap_of_sticks_gains_no_energy() {
    let (mut scene, mut random) = (Scene::<D3>::sleepy(), Random(1));
    scene.floor();
    for cell in lattice::<D3>(5) {
        let def = BodyDef::dynamic().at(cell * 1.05 + Vec3::Y * 8.0).rotation(random.rotation::<D3>());
        scene.add(def.collider(Collider::cuboid(0.02, 1.0, 0.02)));
    }
    let sticks = |scene: &Scene<D3>| {
        scene.bodies().map(|body| body.kinetic_energy() + body.mass() * GRAVITY * body.position().y).sum::<f32>()
    };
    let mut least = sticks(&scene);
    let start = least;
    let rise = scene.worst(1200, |scene| {
        least = least.min(sticks(scene));
        sticks(scene) - least
    });
    assert_under("rise in energy", rise / start, 0.02);
    assert!(scene.bodies().all(|body| !body.is_awake()));
}

in_both!(a_weighted_ball_rocks_no_higher);

fn a_weighted_ball_rocks_no_higher<D: Dim>() {
    for (radius, offset) in [(0.1, 0.03), (0.1, 0.005), (0.5, 0.25)] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let weight = D::xy(0.3_f32.sin(), -0.3_f32.cos()) * offset;
        let ball =
            scene.add(BodyDef::dynamic().at(D::xy(0.0, radius)).center_of_mass(weight).collider(D::round(radius)));
        // It rolls to and fro about the place where its weight is lowest.
        let swing = |scene: &Scene<D>| (scene.get(ball).position().x() / radius - 0.3).abs();
        assert_under("the swing", scene.worst(1200, swing), 0.303);
        assert!(scene.worst(300, swing) > 0.1, "it has all but stopped");
    }
}

#[test]
fn a_loaded_table_top_rests_on_a_narrow_post() {
    for (post, top) in [(0.1, 2.0), (0.2, 2.0), (0.2, 4.0)] {
        let mut scene = Scene::<D3>::sleepy();
        scene.fix(0.0, -0.5, Shape::cuboid(post, 1.0, post));
        scene.add(BodyDef::dynamic().at(vec3(0.0, 0.05, 0.0)).mass(15.0).collider(Collider::cuboid(top, 0.1, top)));
        for x in [-0.7, 0.7] {
            scene.add(BodyDef::dynamic().at(vec3(x, 0.3, 0.0)).mass(30.0).collider(D3::cube(0.4)));
        }
        scene.run(300);
        assert!(scene.bodies().all(|body| !body.is_awake() && body.position().y > -0.6));
    }
}
