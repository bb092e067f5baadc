//! Soft bodies with characters, water, filters, special surfaces and teleports.

use std::f32::consts::PI;

use tumult::dynamics::{CharacterDef, JointDef};
use tumult::math::Ray;

use crate::measures::*;

in_both!(
    pins_follow_teleport,
    cloth_pinch,
    character_on_rope,
    a_net_holds_a_character_back,
    a_character_crosses_a_rug,
    jelly_in_water_zone,
    light_things_float_calmly,
    cloth_obeys_predicate,
    cloth_rides_a_conveyor,
    cloth_goes_up_through_a_one_way_floor,
    queries_find_a_sheet,
);

fn pins_follow_teleport<D: Dim>() {
    for (distance, turn) in [(20.0, PI), (1000.0, PI), (0.0, PI), (1000.0, 0.0)] {
        let mut scene = Scene::<D>::new();
        let (body, mut cape) = (scene.add(BodyDef::kinematic()), make(curtain::<D>(6, 10, 0.1)));
        (0..6).for_each(|index| cape.pin_to_body(index, &*scene, body).unwrap());
        run_in(&mut cape, &mut scene, 30);
        let (pin, pose) = (cape.positions()[5], Pose::new(D::xy(distance, 0.0), D::turned(turn)));
        scene.edit(body).set_pose(pose).unwrap();
        run_in(&mut cape, &mut scene, 1);
        assert_near("pin", cape.positions()[5], pose.transform_point(pin), 0.001);
        for _ in 0..60 {
            run_in(&mut cape, &mut scene, 1);
            assert_under("strain", greatest_strain(&cape), 0.2);
        }
    }
}

fn cloth_pinch<D: Dim>() {
    for by_motor in [false, true] {
        let mut scene = Scene::<D>::new();
        let def = match D::DIMENSIONS {
            2 => SoftBodyDef::<D>::rope(D::xy(0.0, 0.1), D::xy(0.0, -0.4), 10),
            _ => {
                let upright = D::flatten_rotation(Quat::from_rotation_z(-0.5 * PI).as_dquat());
                SoftBodyDef::grid(11, 11, 0.05).rotation(upright).at(D::vector(vec3(0.0, 0.1, -0.25))).unpinned()
            }
        };
        let (mut cloth, frame) = (make(def.total_mass(0.1).friction(1.0)), scene.add(BodyDef::fixed()));
        let pads = [-1.0, 1.0].map(|side| {
            let collider = Collider::new(D::block(0.1, 0.2, 0.2)).friction(1.0);
            let pad = scene.add(BodyDef::dynamic().at(D::xy(0.066 * side, 0.0)).collider(collider).mass(0.5));
            let slider = JointDef::prismatic(frame, pad, D::xy(0.066 * side, 0.0), D::xy(-side, 0.0));
            scene.add_joint(if by_motor { slider.motor(0.5, 20.0) } else { slider }).unwrap();
            (pad, D::xy(if by_motor { 0.0 } else { -20.0 * side }, 0.0))
        });
        let top = highest(&cloth);
        // What sticks out droops, and takes some seconds to stop swinging.
        for step in 0..480 {
            pads.iter().for_each(|&(pad, force)| scene.edit(pad).apply_force(force).unwrap());
            run_in(&mut cloth, &mut scene, 1);
            if step > 360 {
                assert_under("speed of the cloth", fastest(&cloth), 0.05);
            }
        }
        assert_under("slip", top - highest(&cloth), 0.01);
        let gap = scene.get(pads[1].0).position().x() - scene.get(pads[0].0).position().x() - 0.1;
        assert_near("gap", gap, 2.0 * cloth.particle_radius(), 0.003);
    }
}

fn hero<D: Dim>(scene: &mut Scene<D>, x: f32) -> BodyId {
    scene.add_character(CharacterDef::capsule(1.2, 0.3).mass(80.0).at(D::xy(x, 0.92))).unwrap()
}

/// A rope in 2D, and a strip in 3D.
fn character_on_rope<D: Dim>() {
    let mut scene = Scene::<D>::new();
    [-5.0, 5.0].into_iter().for_each(|x| _ = scene.fix(x, -0.5, D::block(4.0, 1.0, 4.0)));
    let def = match D::DIMENSIONS {
        2 => SoftBodyDef::<D>::rope(D::xy(-3.0, 0.0), D::xy(3.0, 0.0), 30),
        _ => SoftBodyDef::grid(31, 7, 0.2).at(D::vector(vec3(-3.0, 0.0, -0.6))).unpinned().stiffness(1.0),
    };
    let (mut bridge, hero) = (make(def), hero(&mut scene, -4.0));
    (0..bridge.particle_count()).filter(|index| index % 31 % 30 == 0).for_each(|index| bridge.pin(index).unwrap());
    run_in(&mut bridge, &mut scene, 120);
    let (middle, empty) = (bridge.particle_count() / 2, lowest(&bridge));

    let mut walk = |bridge: &mut SoftBody<D>, speed: f32, steps: usize| {
        scene.character_mut(hero).unwrap().walk(D::xy(speed, 0.0)).unwrap();
        run_in(bridge, &mut scene, steps);
        let hero = scene.character(hero).unwrap();
        (D::lift(hero.position()), hero.velocity().length(), hero.is_grounded())
    };
    walk(&mut bridge, 2.0, 120);
    let (position, speed, is_grounded) = walk(&mut bridge, 0.0, 300);
    assert!(is_grounded && speed < 0.02, "it moves at {speed}");
    assert_near("where it stands", position.x, 0.0, 0.3);
    assert_near("its feet over the bridge", position.y - 0.9 - at(&bridge, middle).y, bridge.particle_radius(), 0.04);
    assert!((-0.6..empty - 0.02).contains(&lowest(&bridge)), "it sags to {} from {empty}", lowest(&bridge));
    let (position, ..) = walk(&mut bridge, 2.0, 150);
    assert!(position.x > 4.0 && (position.y - 0.9).abs() < 0.02, "it ends at {position}");
}

fn a_net_holds_a_character_back<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let upright = D::flatten_rotation(Quat::from_rotation_z(0.5 * PI).as_dquat());
    let (mut net, hero) = (
        make(level::<D>(21, 3.0, 0.0).at(D::vector(vec3(0.0, 0.1, -1.5))).rotation(upright).stiffness(1.0)),
        hero(&mut scene, -1.0),
    );
    if D::DIMENSIONS == 2 {
        net = make(SoftBodyDef::rope(D::xy(0.0, 0.1), D::xy(0.0, 3.1), 20));
    }
    (0..net.particle_count()).filter(|index| index % 21 % 20 == 0).for_each(|index| net.pin(index).unwrap());
    scene.floor();
    scene.character_mut(hero).unwrap().walk(D::xy(3.0, 0.0)).unwrap();
    run_in(&mut net, &mut scene, 240);
    assert_near("position", scene.character(hero).unwrap().position(), D::xy(-0.2, 0.9), 0.3);
}

fn a_character_crosses_a_rug<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let (mut rug, hero) = (make(level::<D>(21, 2.0, 0.03)), hero(&mut scene, -2.0));
    scene.character_mut(hero).unwrap().walk(D::xy(2.0, 0.0)).unwrap();
    for _ in 0..120 {
        run_in(&mut rug, &mut scene, 1);
        assert_under("height", scene.character(hero).unwrap().position().y(), 1.02);
    }
    assert_near("where it ends", scene.character(hero).unwrap().position().x(), 2.0, 0.2);
    assert_near("the rug's middle", at(&rug, rug.particle_count() / 2).x, 0.0, 0.2);
}

fn pool<D: Dim>() -> Scene<D> {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, -2.0, Collider::new(D::block(20.0, 4.0, 20.0)).water());
    scene.fix(0.0, -4.5, D::block(20.0, 1.0, 20.0));
    scene
}

fn jelly_in_water_zone<D: Dim>() {
    for density in [0.3, 0.7, 1.5] {
        let def = SoftBodyDef::<D>::block(D::vector(vec3(2.0, 0.6, 2.0)), 0.15).density(density * D::WATER);
        let (mut scene, mut jelly) = (pool::<D>(), make(def.at(D::xy(0.0, -1.5))));
        run_in(&mut jelly, &mut scene, 600);
        let keel = if density < 1.0 { -0.6 * density } else { jelly.particle_radius() - 4.0 };
        assert_near("keel", lowest(&jelly), keel, 0.03);
        assert_under("speed", fastest(&jelly), 0.02);
    }
}

fn light_things_float_calmly<D: Dim>() {
    let mass = 1e-4 * D::WATER;
    for def in [
        level::<D>(11, 1.0, -1.0).total_mass(mass),
        SoftBodyDef::balloon(0.5).total_mass(100.0 * mass).at(D::xy(0.0, -1.0)),
    ] {
        let (mut scene, mut float) = (pool::<D>(), make(def));
        for _ in 0..600 {
            run_in(&mut float, &mut scene, 1);
            assert_under("height", lowest(&float), 1.0);
        }
        assert_near("keel", lowest(&float), 0.0, 0.1);
        assert_under("speed", fastest(&float), 0.05);
    }
}

fn cloth_obeys_predicate<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.floor();
    scene.edit(floor).set_user_data(1);
    scene.set_pair_filter(|a, b| a.body_data + b.body_data != 3);
    let mut both = [0, 2].map(|user_data| make(level::<D>(5, 1.0, 0.5 - 0.1 * user_data as f32).user_data(user_data)));
    (0..60).for_each(|_| _ = SoftBody::step_together(&mut both, DT, &mut *scene).unwrap());
    assert_near("the one that meets the floor", lowest(&both[0]), both[0].particle_radius(), 0.005);
    assert_under("the other", highest(&both[1]), -4.0);
}

fn cloth_rides_a_conveyor<D: Dim>() {
    let (mut scene, mut cloth) = (Scene::<D>::new(), make(level::<D>(5, 1.0, 0.1)));
    scene.fix(0.0, -0.5, Collider::new(D::block(20.0, 1.0, 20.0)).conveyor(D::xy(1.5, 0.0)));
    run_in(&mut cloth, &mut scene, 90);
    assert_near("velocity", momentum(&cloth) / cloth.total_mass(), Vec3::X * 1.5, 0.01);
}

fn cloth_goes_up_through_a_one_way_floor<D: Dim>() {
    let (mut scene, mut cloth) = (Scene::<D>::new(), make(level::<D>(5, 1.0, -1.0)));
    scene.fix(0.0, -0.1, Collider::new(D::block(4.0, 0.2, 4.0)).one_way(D::xy(0.0, 1.0)));
    set_velocities(&mut cloth, |_| Vec3::Y * 6.0);
    run_in(&mut cloth, &mut scene, 120);
    assert_near("height", lowest(&cloth), cloth.particle_radius(), 0.005);
}

fn queries_find_a_sheet<D: Dim>() {
    let cloth = make(level::<D>(11, 1.0, 2.0));
    let top = 2.0 + if D::DIMENSIONS == 2 { cloth.particle_radius() } else { 0.0 };
    let by_ray = cloth.cast_ray(Ray::new(D::xy(0.23, 5.0), D::xy(0.0, -1.0))).unwrap().unwrap();
    for hit in [by_ray, cloth.closest_point(D::xy(0.23, 5.0)).unwrap().unwrap()] {
        assert_near("point", hit.point, D::xy(0.23, top), 1e-4);
        assert_near("normal", hit.normal, D::xy(0.0, 1.0), 1e-3);
        assert_near("particle", cloth.positions()[hit.particle], D::xy(0.2, 2.0), 1e-4);
    }
    assert_eq!(cloth.cast_ray(Ray::new(D::xy(0.6, 5.0), D::xy(0.0, -1.0))), Ok(None));
}
