//! Compounds.

use super::*;

in_both!(
    a_compound_does_not_hang_from_a_one_way_floor,
    a_compound_weighs_and_stands_as_its_colliders_do,
    a_box_slides_over_flush_parts,
    round_parts_roll,
    bad_parts_are_refused
);

/// A table 1 high, with a tilted capsule on it.
fn table<D: Dim>() -> Vec<(Pose<D>, Shape<D>)> {
    let leg = |x: f32| (Pose::at(D::xy(x, 0.45)), D::block(0.1, 0.9, 1.0));
    let vase = (Pose::new(D::xy(0.2, 1.15), D::turned(0.4)), D::pill(0.2, 0.05));
    vec![leg(-0.7), leg(0.7), (Pose::at(D::xy(0.0, 0.95)), D::block(1.6, 0.1, 1.0)), vase]
}

fn a_compound_weighs_and_stands_as_its_colliders_do<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let steel_top = [(Material::default(), 0), (Material::STEEL, 9)];
    let compound = scene.add(
        BodyDef::dynamic()
            .at(D::xy(0.0, 0.5))
            .collider(Collider::compound(table()).part_materials(steel_top, [0, 0, 1, 0])),
    );
    let colliders = table().into_iter().zip([0, 0, 1, 0]).map(|((pose, shape), entry)| {
        Collider::new(shape).at(pose.position()).rotation(pose.rotation()).material(steel_top[entry].0)
    });
    let plain = scene.add(colliders.fold(BodyDef::dynamic().at(D::xy(5.0, 0.5)), BodyDef::collider));
    assert_percent("mass", scene.get(compound).mass(), scene.get(plain).mass(), 0.001);
    assert_near(
        "centre",
        scene.get(compound).center_of_mass() + D::xy(5.0, 0.0),
        scene.get(plain).center_of_mass(),
        1e-5,
    );
    let under = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.3)).collider(D::round(0.3)));
    scene.run(120);
    assert_near("place", scene.get(compound).position(), D::Vector::ZERO, 0.005);
    assert_near("place under it", scene.get(under).position(), D::xy(0.0, 0.3), 0.002);
    assert!(!scene.get(compound).is_awake());
    assert_eq!(ray_down(&scene, -0.5, 3.0).map(|hit| (hit.part.index, hit.part.user_data)), Some((2, 9)));
}

fn a_box_slides_over_flush_parts<D: Dim>() {
    for is_uneven in [false, true] {
        let mut scene = Scene::<D>::new();
        let plank = |index: u32| {
            let depth = if is_uneven { 0.2 + 0.3 * (index % 3) as f32 } else { 0.5 };
            (Pose::at(D::xy(index as f32, -0.5 * depth)), D::block(1.0, depth, 2.0 + 2.0 * depth))
        };
        scene.fix(0.0, 0.0, Shape::compound((0..50).map(plank)));
        let body = scene.add(
            BodyDef::dynamic()
                .at(D::xy(0.0, 0.3))
                .velocity(D::xy(4.0, 0.0))
                .collider(Collider::new(D::cube(0.6)).friction(0.0)),
        );
        scene.run(600);
        assert_percent("velocity", scene.get(body).velocity(), D::xy(4.0, 0.0), 0.1);
    }
}

fn round_parts_roll<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let wheel = |z: f32| (Pose::at(D::vector(Vec3::Z * z)), D::round(0.5));
    let axle = BodyDef::dynamic().at(D::xy(0.0, 0.5)).velocity(D::xy(5.0, 0.0)).angular_velocity(D::about_z(-10.0));
    let axle = scene.add(axle.collider(Shape::compound([wheel(-1.0), wheel(1.0), (Pose::IDENTITY, D::cube(0.2))])));
    assert_under("hop", scene.worst(180, |scene| (scene.get(axle).position().y() - 0.5).abs()), 0.002);
    assert_percent("velocity", scene.get(axle).velocity(), D::xy(5.0, 0.0), 1.0);
}

fn bad_parts_are_refused<D: Dim>() {
    let alone = |shape: Shape<D>| Shape::compound([(Pose::IDENTITY, shape)]).check();
    assert_refused(Shape::<D>::compound([]).check(), "number of pieces");
    assert_refused(alone(D::round(-1.0)), "radius");
    assert_refused(alone(Shape::half_space()), "must be solids");
    assert_refused(alone(D::surfaces(&[0.0; 2], 1.0).remove(0).1), "must be solids");
    let doubled =
        |shape: Shape<D>, _| Shape::compound([(Pose::IDENTITY, shape.clone()), (Pose::at(D::xy(1.0, 0.0)), shape)]);
    assert_refused((0..40).fold(D::cube(1.0), doubled).check(), "number of pieces");
}

fn a_compound_does_not_hang_from_a_one_way_floor<D: Dim>() {
    // Thrown up by 1.4 m only its head gets past, and by 2.5 m all of it.
    for (rise, rest) in [(1.4, 0.5), (2.5, 2.55)] {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, -0.5, D::block(10.0, 1.0, 10.0));
        scene.fix(0.0, 2.0, Collider::new(D::block(4.0, 0.1, 4.0)).one_way(D::xy(0.0, 1.0)));
        let parts = [(Pose::IDENTITY, D::block(0.3, 1.0, 0.3)), (Pose::at(D::xy(0.0, 0.6)), D::block(0.6, 0.2, 0.6))];
        let figure = BodyDef::dynamic().at(D::xy(0.0, 0.5)).velocity(D::xy(0.0, (2.0 * GRAVITY * rise).sqrt()));
        let figure = scene.add(figure.collider(Shape::compound(parts)));
        scene.run(180);
        assert_near("height", scene.get(figure).position().y(), rest, 0.02);
    }
}
