//! Cones, half-spaces and rounded shapes.

use std::f32::consts::PI;

use super::*;

in_both!(
    everything_rests_on_a_half_space,
    a_half_space_is_a_slope_or_a_sea,
    a_rounded_box_weighs_and_stacks_as_theory_says
);

fn everything_rests_on_a_half_space<D: Dim>() {
    let (mut scene, mut random) = (Scene::<D>::sleepy(), Random(1));
    let ground = scene.fix(0.0, 0.0, Collider::half_space());
    for index in 0..20 {
        let def = BodyDef::dynamic()
            .at(D::xy(100.0 * (index - 10) as f32, [-5.0, 2.0][index as usize % 2]))
            .rotation(random.rotation::<D>());
        scene.add(def.velocity(D::xy(0.0, -5.0 * index as f32)).angular_damping(2.0).collider(random.solid::<D>(1.0)));
    }
    scene.run(400);
    for collider in scene.colliders().skip(1) {
        assert_near(
            "gap",
            scene.distance(scene.collider_of(ground), collider.id()).unwrap().unwrap().distance,
            0.0,
            0.003,
        );
    }
    assert_near("ray", ray_down(&scene, 5.0e4, 7.0).unwrap().distance, 7.0, 1e-5);
    let cast = scene.cast_shape(
        &D::cube(1.0),
        D::turned(0.0),
        Ray::new(D::xy(50.0, 9.0), D::xy(0.0, -1.0)),
        QueryFilter::default(),
    );
    assert_near("cast", cast.unwrap().unwrap().distance, 8.5, 1e-3);
}

fn a_half_space_is_a_slope_or_a_sea<D: Dim>() {
    let (mut scene, turn) = (Scene::<D>::new(), D::turned(0.3));
    scene.fix(0.0, 0.0, Collider::half_space().rotation(turn).friction(0.0));
    let body = scene.add(box_at(0.0, 0.5 / 0.3_f32.cos()).rotation(turn));
    scene.run(120);
    assert_percent("speed", scene.get(body).velocity().length(), 2.0 * GRAVITY * 0.3_f32.sin(), 0.5);

    let mut scene = Scene::<D>::new();
    scene.fix(0.0, 0.0, Collider::half_space().water());
    let raft = scene.add(
        BodyDef::dynamic()
            .at(D::xy(900.0, 1.0))
            .collider(Collider::new(D::block(2.0, 0.4, 2.0)).material(Material::new(0.25, 0.5, 0.0))),
    );
    scene.run(600);
    assert_near("height", scene.get(raft).position().y(), 0.1, 0.005);
}

fn a_rounded_box_weighs_and_stacks_as_theory_says<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let boxes =
        [0.5, 1.5, 2.5].map(|y| scene.add(BodyDef::dynamic().at(D::xy(0.0, y)).collider(D::cube(0.6).rounded(0.2))));
    // Steiner's formula.
    let volume = if D::DIMENSIONS == 2 {
        0.36 + 2.4 * 0.2 + PI * 0.04
    } else {
        0.216 + 2.16 * 0.2 + 1.8 * PI * 0.04 + PI * 0.032 / 3.0
    };
    assert_percent("mass", scene.get(boxes[0]).mass(), volume * Collider::<D>::WATER_DENSITY, 1.0);
    scene.run(120);
    assert_near("place", scene.get(boxes[2]).position(), D::xy(0.0, 2.5), 0.005);
    assert!(!scene.get(boxes[2]).is_awake());
    assert_near("ray on the curve", ray_down(&scene, 0.42, 5.0).unwrap().point.y(), 2.96, 0.005);
    assert_refused(Shape::<D>::half_space().rounded(0.1).check(), "can be rounded");
}

#[test]
fn a_cone_stands_on_its_base_and_lies_on_its_side() {
    let mut scene = Scene::<D3>::sleepy();
    scene.floor();
    let cone = |x: f32, tilt: f32| {
        BodyDef::dynamic().at(vec3(x, 1.0, 0.0)).rotation(D3::turned(tilt)).collider(Shape::cone(1.2, 0.5))
    };
    let [standing, lying] = [cone(0.0, 0.1), cone(5.0, 1.8)].map(|def| scene.add(def.angular_damping(1.0)));
    assert_percent("mass", scene.get(standing).mass(), 1000.0 * PI * 0.25 * 1.2 / 3.0, 0.001);
    scene.run(400);
    // The centroid is three quarters of the height from the tip, and the side leans by 5 in 13.
    assert_near("standing", scene.get(standing).center_of_mass().y, 0.3, 0.002);
    assert_near("lying", scene.get(lying).center_of_mass().y, 0.9 * 5.0 / 13.0, 0.002);
    assert!(!scene.get(standing).is_awake());
}
