//! Characters that crouch, swim, change their up and drop, and the plain move-and-slide.

use tumult::dynamics::{CharacterDef, QueryFilter};

use crate::support::*;

in_both!(
    stand_up,
    it_cannot_stand_under_a_beam,
    any_convex_shape_walks,
    a_box_stays_put_on_a_turntable_and_balances_a_see_saw,
    a_box_slides_a_crate,
    a_box_stays_on_steep_stairs_going_down,
    a_respawn_ends_a_fall,
    it_floats_dives_and_drifts,
    it_wades_in_and_out,
    it_walks_round_a_planet,
    gravity_can_flip,
    it_drops_through_one_platform_at_a_time,
    move_and_slide,
);

fn stand_up<D: Dim>() {
    for (name, surface) in D::surfaces(&[0.0; 41], 20.0) {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, 0.0, surface);
        let hero = scene.add_character(CharacterDef::capsule(0.4, 0.3).at(D::xy(0.2, 0.505))).unwrap();
        scene.run(5);
        for height in [1.2, 0.4, 1.2] {
            scene.edit_collider_of(hero).set_shape(&D::pill(height, 0.3)).unwrap();
            assert_near("at once", scene.hero(hero).position(), D::xy(0.2, 0.5 * height + 0.305), 0.001);
            scene.run_grounded(hero, 30);
            assert_near(name, scene.hero(hero).position(), D::xy(0.2, 0.5 * height + 0.305), 0.001);
        }
    }
}

fn it_cannot_stand_under_a_beam<D: Dim>() {
    for thickness in [0.02, 2.0] {
        let mut scene = road::<D>();
        let beam = scene.fix(3.0, 1.1 + 0.5 * thickness, D::block(2.0, thickness, 4.0));
        let (hero, tall) = (person(&mut scene, 0.0, 0.0), D::pill(1.2, 0.3));
        assert!(scene.character_mut(hero).unwrap().try_set_shape(&D::pill(0.4, 0.3)).unwrap());
        scene.walk(hero, Vec3::X * 3.0);
        scene.run_grounded(hero, 60);
        assert_eq!(scene.hero(hero).obstruction(&tall).unwrap().map(|touch| touch.other.body), Some(beam));
        while !scene.character_mut(hero).unwrap().try_set_shape(&tall).unwrap() {
            assert!(scene.hero(hero).position().x() < 4.31);
            scene.run_grounded(hero, 1);
        }
        assert_near("where it stands up", scene.hero(hero).position(), D::xy(4.32, STANDING), 0.04);
        assert!(scene.character_mut(hero).unwrap().try_set_shape(&Shape::half_space()).is_err());
    }
}

pub(crate) fn figures<D: Dim>() -> Vec<Shape<D>> {
    let corners = (0..16).map(|index| {
        Quat::from_rotation_y((index / 2) as f32 * std::f32::consts::FRAC_PI_4)
            * vec3(0.3, (index % 2) as f32 * 1.8 - 0.9, 0.0)
    });
    let mut shapes =
        vec![D::pill(1.2, 0.3), D::block(0.6, 1.8, 0.6), D::hull(corners), D::block(0.4, 1.6, 0.4).rounded(0.1)];
    shapes.extend(
        (D::DIMENSIONS == 3)
            .then(|| Shape::from_desc(tumult::collide::ShapeDesc::Cylinder { height: 1.8, radius: 0.3 })),
    );
    shapes
}

fn any_convex_shape_walks<D: Dim>() {
    for (index, shape) in figures::<D>().into_iter().enumerate() {
        let mut scene = road::<D>();
        (0..4).for_each(|step| _ = scene.fix(4.0, 0.1 + 0.2 * step as f32, D::block(5.0 - step as f32, 0.2, 4.0)));
        scene.fix(
            12.0,
            0.0,
            D::hull([-1.0, 1.0].into_iter().flat_map(|z| [vec3(-3.0, 0.0, z), vec3(0.0, 2.0, z), vec3(3.0, 0.0, z)])),
        );
        scene.fix(18.5, 0.5, D::block(1.0, 1.0, 4.0));
        let hero = person(&mut scene, 0.0, 0.0);
        assert!(scene.character_mut(hero).unwrap().try_set_shape(&shape).unwrap());
        scene.walk(hero, Vec3::X * 3.0);
        println!("shape {index}");
        scene.run_grounded(hero, 330);
        assert_near("past the hill", scene.hero(hero).position(), D::xy(16.5, STANDING), 0.3);
        scene.run_grounded(hero, 60);
        assert_near("at the wall", scene.hero(hero).position(), D::xy(17.695, STANDING), 0.005);
    }
}

fn a_box_stays_put_on_a_turntable_and_balances_a_see_saw<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let (base, plank) = (
        scene.add(BodyDef::fixed()),
        scene.add(BodyDef::dynamic().at(D::xy(0.0, -0.1)).mass(30.0).collider(D::block(4.0, 0.2, 4.0))),
    );
    scene.add_joint(D::pin(base, plank, D::xy(0.0, 0.3))).unwrap();
    let body = scene.add(BodyDef::kinematic().at(D::xy(0.0, STANDING)).collider(D::block(0.6, 1.8, 0.6)));
    let hero = scene.add_character(CharacterDef::for_body(body).mass(80.0)).unwrap();
    scene.edit(plank).set_angular_velocity(D::angular(Vec3::Y)).unwrap();
    scene.run(120);
    assert_near("place", scene.hero(hero).position(), D::xy(0.0, STANDING), 0.005);
}

fn a_box_slides_a_crate<D: Dim>() {
    let mut scene = road::<D>();
    let (hero, load) = (person(&mut scene, 0.0, 0.0), scene.add(box_at(2.0, 0.5).mass(20.0)));
    scene.character_mut(hero).unwrap().try_set_shape(&D::block(0.6, 1.8, 0.6)).unwrap();
    scene.walk(hero, Vec3::X * 3.0);
    assert_under("its turn", scene.worst(180, |scene| scene.get(load).rotation().to_turn().length()), 0.05);
    assert!(scene.get(load).position().x() > 8.0);
}

fn a_respawn_ends_a_fall<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let hero = person(&mut scene, 0.0, 0.0);
    scene.character_mut(hero).unwrap().launch(D::xy(8.0, 0.0)).unwrap();
    scene.run(180);
    scene.edit(hero).set_position(D::Vector::ZERO).and(scene.edit(hero).set_velocity(D::Vector::ZERO)).unwrap();
    scene.run(60);
    assert_percent("fall", scene.hero(hero).position(), D::xy(0.0, -0.5 * GRAVITY), 0.1);
}

fn it_floats_dives_and_drifts<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.fix(0.0, -10.5, D::block(100.0, 1.0, 100.0));
    scene.fix(0.0, -5.0, Collider::new(D::block(100.0, 10.0, 100.0)).water().conveyor(D::xy(1.0, 0.0)));
    let hero = person(&mut scene, 0.0, 3.0);
    scene.run(400);
    assert_percent("submersion", scene.hero(hero).submersion(), 0.8, 1.0);
    assert_near("drift", scene.hero(hero).velocity(), D::xy(1.0, 0.0), 0.01);
    for speed in [-2.0, 1.0] {
        scene.character_mut(hero).unwrap().swim(D::xy(-1.0, speed)).unwrap();
        scene.run(150);
        assert_near("swimming", scene.hero(hero).velocity(), D::xy(0.0, speed), 0.03);
        assert!(scene.hero(hero).is_swimming());
    }
    scene.walk(hero, Vec3::ZERO);
    scene.character_mut(hero).unwrap().set_buoyancy(0.0).unwrap();
    scene.run(400);
    assert_near("on the bottom", scene.hero(hero).position().y(), STANDING - 10.0, 0.001);
    assert!(scene.hero(hero).is_grounded());
}

fn it_wades_in_and_out<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, 0.0, D::surfaces(&[0.5, 0.5, -3.0, -3.0, 0.5, 0.5], 40.0).remove(0).1);
    scene.fix(0.0, -2.0, Collider::new(D::block(30.0, 4.0, 30.0)).water());
    let hero = person(&mut scene, -15.0, 0.5);
    scene.walk(hero, Vec3::X * 2.0);
    scene.run(450);
    assert!(scene.hero(hero).is_swimming() && !scene.hero(hero).is_grounded());
    scene.run(450);
    assert_near("ashore", scene.hero(hero).position(), D::xy(15.0, 0.5 + STANDING), 0.3);
}

fn it_walks_round_a_planet<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    scene.fix(0.0, 0.0, D::round(5.0));
    let hero = scene.add_character(CharacterDef::capsule(1.2, 0.3).at(D::xy(0.0, 6.0)).gravity(GRAVITY)).unwrap();
    scene.run(30);
    scene.walk(hero, Vec3::X * (0.1 * std::f32::consts::TAU * 5.905));
    for _ in 0..300 {
        let up = scene.hero(hero).position();
        scene.character_mut(hero).unwrap().set_up(up).unwrap();
        scene.run_grounded(hero, 1);
    }
    assert_near("at the far side", scene.hero(hero).position(), D::xy(0.0, -5.905), 0.05);
    assert_near("upside down", scene.get(hero).rotation().rotate(D::xy(0.0, 1.0)), D::xy(0.0, -1.0), 0.03);
}

fn gravity_can_flip<D: Dim>() {
    let mut scene = road::<D>();
    scene.fix(0.0, 5.5, D::block(20.0, 1.0, 20.0));
    let hero = person(&mut scene, 0.0, 0.0);
    scene.set_gravity(D::xy(0.0, GRAVITY)).unwrap();
    scene.character_mut(hero).unwrap().set_up(D::xy(0.0, -1.0)).unwrap();
    scene.run(60);
    scene.run_grounded(hero, 5);
    assert_near("on the ceiling", scene.hero(hero).position(), D::xy(0.0, 5.0 - STANDING), 0.001);
}

fn it_drops_through_one_platform_at_a_time<D: Dim>() {
    for (thickness, speed) in [(0.02, 0.0), (0.5, 0.0), (0.1, 1.0), (0.1, -1.0)] {
        let mut scene = road::<D>();
        let deck = |y: f32| {
            BodyDef::kinematic()
                .at(D::xy(0.0, y - 0.5 * thickness))
                .velocity(D::xy(0.0, speed))
                .collider(Collider::new(D::block(4.0, thickness, 4.0)).one_way(D::xy(0.0, 1.0)))
        };
        let [_, lower] = [6.0, 5.0].map(|y| scene.add(deck(y)));
        let hero = person(&mut scene, 0.0, 6.1);
        scene.run(30);
        scene.character_mut(hero).unwrap().drop_through();
        scene.run(60);
        assert_eq!(scene.hero(hero).ground().map(|ground| ground.other.body), Some(lower), "{thickness} at {speed}");
        for _ in 0..2 {
            scene.character_mut(hero).unwrap().drop_through();
            scene.run(90);
            assert_near("on the floor", scene.hero(hero).position().y(), STANDING, 0.001);
        }
    }
}

fn move_and_slide<D: Dim>() {
    for (name, surface) in D::surfaces(&[0.0; 41], 20.0) {
        for shape in figures::<D>() {
            let mut scene = Scene::<D>::new();
            let floor = scene.fix(0.0, 0.0, surface.clone());
            let wall = scene.fix(5.5, 2.0, D::block(1.0, 4.0, 20.0));
            let slide = |from: D::Vector, motion| {
                scene.move_and_slide(&shape, Pose::at(from), motion, QueryFilter::default()).unwrap()
            };
            let along = slide(D::xy(0.0, 1.5), D::xy(3.0, -2.0));
            assert_near(name, along.position(), D::xy(3.0, STANDING), 0.002);
            assert_near("velocity", along.clip(D::xy(3.0, -2.0)), D::xy(3.0, 0.0), 0.005);
            let cornered = slide(D::xy(0.0, 1.5), D::xy(30.0, -20.0));
            assert_near(name, cornered.position(), D::xy(4.695, STANDING), 0.002);
            assert_eq!(Vec::from_iter(cornered.touches().iter().map(|touch| touch.other.body)), [floor, wall]);
            assert_near(
                "out of the floor",
                slide(D::xy(0.1, 0.8), D::Vector::ZERO).position(),
                D::xy(0.1, STANDING),
                0.05,
            );
        }
    }
}

fn a_box_stays_on_steep_stairs_going_down<D: Dim>() {
    for (riser, tread) in [(0.25, 0.25), (0.3, 0.3), (0.35, 0.25)] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        for step in (0..10u8).map(f32::from) {
            scene.fix(-10.0 - tread * step, riser * (step + 0.5), D::block(20.0, riser, 4.0));
        }
        let hero = person(&mut scene, -10.0 * tread - 1.0, 10.0 * riser);
        assert!(scene.character_mut(hero).unwrap().try_set_shape(&D::block(0.6, 1.8, 0.6)).unwrap());
        scene.run(5);
        scene.character_mut(hero).unwrap().walk(D::xy(1.5, 0.0)).unwrap();
        scene.run_grounded(hero, 240);
        assert_near("height", scene.hero(hero).position().y(), 0.905, 0.002);
    }
}
