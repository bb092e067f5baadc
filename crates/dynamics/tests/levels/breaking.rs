//! Fracture and slicing.

use tumult::d2::prelude::Slice;
use tumult::dynamics::JointDef;
use tumult::fracture::{Break, Fracture, Fragment, LEAST_SIZE};

use super::*;

in_both!(
    fracture_keeps_mass_and_momenta,
    pieces_are_smallest_at_the_blow_and_have_their_new_faces_marked,
    a_projectile_goes_on_through_a_pane,
    a_hole_is_broken_out_of_a_fixed_wall,
    a_hole_is_about_as_wide_as_its_radius,
    a_heavy_ball_goes_on_through_a_hole_in_a_thick_wall,
    a_stone_takes_shards_along_whenever_in_the_step_it_hits,
    what_a_hole_cuts_off_falls_unless_something_holds_it,
    a_hole_spares_what_is_behind_the_wall,
    the_ground_and_a_deck_bear_what_is_frail,
    a_plane_cuts_a_body_into_its_connected_parts,
    plane_slice_leaves_no_dust,
    a_bad_fracture_changes_nothing,
);

/// The mass, the momentum, the angular momentum about the origin and the kinetic energy.
fn totals<D: Dim>(scene: &Scene<D>) -> (f32, D::Vector, D::Angular, f32) {
    scene.bodies().fold(Default::default(), |sum, body| {
        let momentum = body.velocity() * body.mass();
        let moment = body.angular_momentum() + D::cross(body.center_of_mass(), momentum);
        (sum.0 + body.mass(), sum.1 + momentum, sum.2 + moment, sum.3 + body.kinetic_energy())
    })
}

fn least_mass<D: Dim>(size: f32) -> f32 {
    size.powi(D::DIMENSIONS as i32) * Collider::<D>::WATER_DENSITY
}

/// Prongs 1 wide and 2 tall at x = ±1.5, on a base whose top is at 0.
fn fork<D: Dim>() -> Shape<D> {
    let prong = |x: f32| (Pose::at(D::xy(x, 1.0)), D::block(1.0, 2.0, 1.0));
    Shape::compound([(Pose::at(D::xy(0.0, -0.5)), D::block(4.0, 1.0, 1.0)), prong(-1.5), prong(1.5)])
}

fn fracture_keeps_mass_and_momenta<D: Dim>() {
    let mut random = Random(4);
    for seed in 0..60 {
        let mut scene = Scene::<D>::weightless();
        let hull = D::hull((0..16).map(|_| random.vector::<Vec3>(1.0)));
        let (shape, percent) = [(hull, 0.01), (D::block(2.0, 1.0, 0.02), 0.01), (fork(), 0.01), (D::round(0.7), 1.0)]
            [seed as usize % 4]
            .clone();
        let def = BodyDef::dynamic().at(D::xy(1.0, 2.0)).rotation(random.rotation::<D>()).velocity(D::xy(3.0, -1.0));
        let body = scene.add(def.angular_velocity(D::angular(vec3(1.0, -2.0, -4.0))).collider(shape));
        let before = totals(&scene);
        let pieces = scene
            .fracture(body, Fracture::at(D::xy(1.0, 2.0) + random.vector(0.4)).pieces(50).seed(seed).least_size(0.03))
            .unwrap();
        let after = totals(&scene);
        assert!(
            pieces.len() >= 40 && pieces[0].body == body && pieces.len() == scene.bodies().count(),
            "{} pieces",
            pieces.len()
        );
        assert_percent("mass", after.0, before.0, 0.01);
        assert_percent("momentum", after.1, before.1, percent);
        assert_percent("angular momentum", after.2, before.2, percent);
        assert_under("energy", after.3, before.3 * (1.0 + 0.01 * percent));
        scene.bodies().for_each(|piece| assert_under("dust", least_mass::<D>(0.03), 1.001 * piece.mass()));
        assert_under("energy later", scene.worst(10, |scene| totals(scene).3), 1.01 * before.3);
    }
}

fn pieces_are_smallest_at_the_blow_and_have_their_new_faces_marked<D: Dim>() {
    let break_cube = |seed: u64| {
        let mut scene = Scene::<D>::weightless();
        let body = scene.add(BodyDef::dynamic().collider(D::cube(2.0)));
        let pieces = scene.fracture(body, Fracture::at(D::xy(1.0, 0.0)).pieces(80).seed(seed)).unwrap();
        (scene, pieces)
    };
    let (scene, pieces) = break_cube(1);
    assert!(pieces == break_cube(1).1 && pieces != break_cube(2).1);
    let count_on = |side: f32| scene.bodies().filter(|body| body.center_of_mass().x() * side > 0.0).count();
    assert!(count_on(1.0) > 2 * count_on(-1.0));

    let area = |corners: &[D::Vector]| match corners {
        [from, to] => (*to - *from).length(),
        _ => corners.windows(2).map(|side| 0.5 * D::cross(side[0] - corners[0], side[1] - corners[0]).length()).sum(),
    };
    let old_faces = pieces.iter().flat_map(|Fragment { faces, .. }| faces).filter(|face| !face.is_new);
    assert_percent(
        "old surface",
        old_faces.map(|face| area(&face.corners)).sum(),
        [8.0, 24.0][D::DIMENSIONS - 2],
        0.01,
    );
    for piece in &pieces {
        let closure = piece.faces.iter().fold(D::Vector::ZERO, |sum, face| sum + face.normal * area(&face.corners));
        assert_near("a closed surface's vector area", closure, D::Vector::ZERO, 1e-4);
    }
}

fn a_projectile_goes_on_through_a_pane<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let pane =
        scene.add(BodyDef::fixed().mass(2.0).collider(Collider::new(D::block(0.02, 2.0, 2.0)).max_impulse(100.0)));
    let ball = scene
        .add(BodyDef::dynamic().at(D::xy(-2.0, 0.0)).mass(100.0).velocity(D::xy(20.0, 0.0)).collider(D::round(0.2)));
    for _ in 0..40 {
        scene.tick();
        let hit =
            scene.events().find_map(|event| if let Event::Hit { point, .. } = event { Some(point) } else { None });
        if let Some(point) = hit.filter(|_| scene.bodies().count() == 2) {
            scene.fracture(pane, Fracture::at(point).pieces(30)).unwrap();
        }
    }
    assert!(scene.bodies().count() > 20);
    assert_percent("momentum", totals(&scene).1, D::xy(1900.0, 0.0), 0.1);
    assert_percent("velocity", scene.get(ball).velocity(), D::xy(19.0, 0.0), 3.0);
}

fn a_hole_is_broken_out_of_a_fixed_wall<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let wall = scene.fix(0.0, 0.0, D::block(12.0, 6.0, 0.2));
    for (seed, x) in [-3.0, 0.0, 3.0].into_iter().enumerate() {
        for piece in scene
            .fracture(wall, Fracture::at(D::xy(x, 0.0)).pieces(20).radius(1.0).seed(seed as u64))
            .unwrap()
            .iter()
            .skip(1)
        {
            assert_eq!(scene.get(piece.body).body_type(), BodyType::Dynamic);
            scene.remove_body(piece.body).unwrap();
        }
    }
    assert_eq!(scene.get(wall).body_type(), BodyType::Fixed);
    let mut random = Random(1);
    for point in (0..500).map(|_| D::xy(random.between(-6.0, 6.0), random.between(-3.0, 3.0))) {
        let away = [-3.0, 0.0, 3.0].map(|x| (point - D::xy(x, 0.0)).length()).into_iter().fold(f32::MAX, f32::min);
        let is_solid = !scene.overlap_point(point, QueryFilter::default()).unwrap().is_empty();
        assert!(if is_solid { away > 0.5 } else { away < 1.5 }, "{point:?} is {away} from a blow");
    }
}

fn a_hole_is_about_as_wide_as_its_radius<D: Dim>() {
    for seed in 0..40 {
        let mut scene = Scene::<D>::weightless();
        let wall = scene.fix(0.0, 0.0, D::block(12.0, 12.0, 0.2));
        let pieces =
            scene.fracture(wall, Fracture::at(D::xy(0.0, 0.0)).pieces(3 + seed).radius(1.0).seed(seed as u64)).unwrap();
        let corners = pieces.iter().skip(1).flat_map(|piece| &piece.faces).flat_map(|face| &face.corners);
        assert_under("reach of the hole", corners.map(|corner| corner.x().hypot(corner.y())).fold(0.0, f32::max), 1.31);
    }
}

fn a_heavy_ball_goes_on_through_a_hole_in_a_thick_wall<D: Dim>() {
    for seed in 0..8 {
        let mut scene = Scene::<D>::new();
        let wall = scene.fix(0.0, 0.0, D::block(0.2, 4.0, 4.0));
        let pieces = scene.fracture(wall, Fracture::at(D::xy(-0.1, 0.0)).pieces(20).radius(0.4).seed(seed)).unwrap();
        let loose: f32 = pieces.iter().skip(1).map(|piece| scene.get(piece.body).mass()).sum();
        let ball = BodyDef::dynamic().at(D::xy(-1.0, 0.0)).velocity(D::xy(20.0, 0.0)).mass(3.0 * loose);
        let ball = scene.add(ball.collider(D::round(0.15)));
        scene.run(30);
        // It would keep 15 m/s if it took all the pieces along, and they did not rub on the wall.
        assert_under("speed lost", 20.0 - scene.get(ball).velocity().x(), 12.5);
    }
}

fn a_stone_takes_shards_along_whenever_in_the_step_it_hits<D: Dim>() {
    for phase in 0..10 {
        let mut scene = Scene::<D>::weightless();
        let pane = scene.add(BodyDef::fixed().collider(Collider::new(D::block(0.02, 2.0, 2.0)).max_impulse(40.0)));
        let stone = BodyDef::dynamic().at(D::xy(-1.0 - phase as f32 / 30.0, 0.0)).velocity(D::xy(20.0, 0.0));
        let stone = scene.add(stone.mass(10.0).collider(D::round(0.1)));
        let blow = (0..10).find_map(|_| {
            scene.tick();
            scene.events().find_map(|event| if let Event::Hit { point, .. } = event { Some(point) } else { None })
        });
        let (blow, before) = (blow.unwrap(), totals(&scene));
        scene.fracture(pane, Fracture::at(blow).radius(0.4).pieces(20)).unwrap();
        assert_percent("momentum", totals(&scene).1, before.1, 0.01);
        assert_near("angular momentum", totals(&scene).2, before.2, 1e-3);
        assert_under("energy", totals(&scene).3, 1.0001 * before.3);
        scene.run(30);
        assert!(scene.get(stone).position().x() > 2.0);
        let path = Ray::segment(blow - D::xy(0.1, 0.0), blow + D::xy(0.1, 0.0));
        assert_eq!(scene.cast_ray(path, QueryFilter::default()).unwrap(), None, "at phase {phase}");
    }
}

/// Breaks a hole, and returns the centres of the large parts that have come loose.
fn cut_through<D: Dim>(scene: &mut Scene<D>, body: BodyId, blow: D::Vector) -> Vec<D::Vector> {
    let pieces = scene.fracture(body, Fracture::at(blow).radius(0.5)).unwrap();
    let centers = pieces[1..].iter().map(|piece| scene.get(piece.body).center_of_mass());
    centers.filter(|&center| (center - blow).length() > 0.7).collect()
}

fn what_a_hole_cuts_off_falls_unless_something_holds_it<D: Dim>() {
    let (pillar, beam) = (D::block(0.4, 6.0, 0.4), D::block(6.0, 0.4, 0.4));
    // The body's shape, the heights of the floor and the ceiling, the blow, and where the part that falls is.
    let cases = [
        ("pillar", &pillar, [-3.0, 9.0], D::xy(-0.2, -1.5), Some(D::xy(0.0, 1.0))),
        ("floating pillar", &pillar, [-9.0, 9.0], D::xy(-0.2, -1.5), Some(D::xy(0.0, 1.0))),
        ("stalactite", &pillar, [-9.0, 3.0], D::xy(-0.2, 1.5), Some(D::xy(0.0, -1.0))),
        ("pit prop", &pillar, [-3.0, 3.0], D::xy(-0.2, 0.0), None),
        ("floating platform", &beam, [-9.0, 9.0], D::xy(1.0, 0.2), None),
    ];
    for (name, shape, [floor, ceiling], blow, falls) in cases {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, floor - 0.5, D::block(20.0, 1.0, 20.0));
        scene.fix(0.0, ceiling + 0.5, D::block(20.0, 1.0, 20.0));
        let body = scene.fix(0.0, 0.0, shape.clone());
        let loose = cut_through(&mut scene, body, blow);
        assert_eq!((loose.len(), scene.get(body).body_type()), (falls.iter().len(), BodyType::Fixed), "{name}");
        loose.into_iter().zip(falls).for_each(|(found, expected)| assert_near(name, found, expected, 0.15));
    }

    let mut scene = Scene::<D>::weightless();
    let far_weight = Collider::new(D::cube(0.5)).at(D::xy(0.0, 5.0));
    let plank = scene.add(BodyDef::dynamic().collider(beam).collider(far_weight));
    let loose = cut_through(&mut scene, plank, D::xy(1.0, 0.2));
    assert_eq!(loose.len(), 1);
    assert_near("end of the plank", loose[0], D::xy(2.25, 0.0), 0.15);
}

fn a_hole_spares_what_is_behind_the_wall<D: Dim>() {
    for gap in [1.0, 4.0, 20.0] {
        let mut scene = Scene::<D>::weightless();
        let wall = |x| Collider::new(D::block(0.2, 3.0, 4.0)).at(D::xy(x, 0.0));
        let house = scene.add(BodyDef::fixed().collider(wall(0.0)).collider(wall(gap)));
        let pieces = scene.fracture(house, Fracture::at(D::xy(-0.1, 0.0)).radius(0.5)).unwrap();
        assert!(pieces.len() > 1);
        for piece in &pieces[1..] {
            assert_under("depth of a piece", scene.get(piece.body).center_of_mass().x(), 0.1);
        }
    }
}

fn the_ground_and_a_deck_bear_what_is_frail<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.1)).collider(D::block(12.0, 0.2, 12.0)));
    let frail = |shape| Collider::new(shape).max_impulse(1e-3);
    let load = scene.add(BodyDef::dynamic().at(D::xy(9.0, 1.0)).collider(frail(D::cube(1.0))));
    let pane = scene.fix(0.0, 1.5, frail(D::block(2.0, 2.0, 0.05)));
    let shards = scene.fracture(pane, Fracture::at(D::xy(0.0, 1.5))).unwrap();
    scene.run(180);
    assert_near("height of the crate", scene.get(load).position().y(), 0.5, 0.01);
    shards.iter().for_each(|shard| assert!(scene.get(shard.body).center_of_mass().y() > 0.2));
}

fn a_plane_cuts_a_body_into_its_connected_parts<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let badge = Collider::new(D::round(0.1)).at(D::xy(1.5, 1.8)).sensor().user_data(5);
    let (post, body) = (scene.add(BodyDef::fixed()), scene.add(BodyDef::dynamic().collider(fork()).collider(badge)));
    let joint = scene.add_joint(JointDef::weld(post, body, D::xy(-1.5, 1.9))).unwrap();
    assert_eq!(scene.slice_body(body, D::xy(0.0, 2.0), D::xy(0.0, 1.0)).unwrap(), []);
    let pieces = scene.slice_body(body, D::xy(0.0, 1.5), D::xy(0.0, 1.0)).unwrap();
    let masses = Vec::from_iter(pieces.iter().map(|piece| scene.get(piece.body).mass() / Collider::<D>::WATER_DENSITY));
    assert_near("masses", Vec3::from_slice(&masses), vec3(7.0, 0.5, 0.5), 1e-4);
    assert_near(
        "jointed piece",
        scene.get(scene.joint(joint).unwrap().body_b()).center_of_mass(),
        D::xy(-1.5, 1.75),
        1e-4,
    );
    let badge = scene.colliders().find(|collider| collider.user_data() == 5).unwrap();
    assert_near("piece with the sensor", scene.get(badge.body()).center_of_mass(), D::xy(1.5, 1.75), 1e-4);
    scene.validate().unwrap();
}

fn assert_no_dust<D: Dim>(scene: &Scene<D>, mass: f32) {
    assert!(scene.bodies().count() > 50);
    assert_percent("mass", totals(scene).0, mass, 0.01);
    scene.bodies().for_each(|piece| assert_under("dust", least_mass::<D>(LEAST_SIZE), 1.001 * piece.mass()));
}

fn plane_slice_leaves_no_dust<D: Dim>() {
    let (mut scene, mut random) = (Scene::<D>::weightless(), Random(7));
    scene.add(BodyDef::dynamic().collider(D::cube(0.4)));
    let mass = totals(&scene).0;
    for _ in 0..20 {
        let (point, normal) = (random.vector(0.2), random.vector(1.0));
        Vec::from_iter(scene.bodies().map(|body| body.id()))
            .into_iter()
            .for_each(|body| _ = scene.slice_body(body, point, normal).unwrap());
    }
    assert_no_dust(&scene, mass);
}

#[test]
fn slice_leaves_no_dust() {
    let (mut scene, mut random) = (Scene::<D2>::weightless(), Random(7));
    scene.add(box_at(0.0, 0.0));
    for _ in 0..30 {
        let (point, along) =
            (random.vector::<tumult::glam::Vec2>(0.5), random.vector::<tumult::glam::Vec2>(1.0).normalize());
        scene.slice(point - 3.0 * along, point + 3.0 * along, QueryFilter::default()).unwrap();
    }
    assert_no_dust(&scene, 1.0);
}

fn a_bad_fracture_changes_nothing<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let (body, blow) = (scene.add(box_at(0.0, 0.0)), Fracture::at(D::Vector::ZERO));
    let hash = scene.state_hash();
    assert_refused(scene.fracture(body, blow.pieces(1 << 20)), "number of pieces");
    assert_refused(scene.fracture(body, blow.radius(-1.0)), "radius");
    assert_refused(scene.fracture(body, Fracture::at(D::xy(f32::NAN, 0.0))), "point of the blow");
    assert_refused(scene.slice_body(body, D::Vector::ZERO, D::Vector::ZERO), "normal of the cut");
    assert_eq!(scene.fracture(body, blow.least_size(2.0)).unwrap(), []);
    assert_eq!(scene.state_hash(), hash);
}
