//! Small things that topple, rock and slide.

use tumult::math::Inertia;

use super::*;

in_both!(a_domino_topples_about_its_edge, a_weighted_ball_keeps_its_swing, a_coin_is_flicked_from_under_a_stack);

fn a_domino_topples_about_its_edge<D: Dim>() {
    for height in [0.05, 0.2, 0.3] {
        let (mut scene, tilt) = (Scene::<D>::new(), 0.25);
        scene.floor();
        let center = vec2(-0.1 * height, 0.5 * height).rotate_angle(-tilt);
        let domino = BodyDef::dynamic().at(D::xy(center.x, center.y)).rotation(D::turned(-tilt));
        let domino = scene.add(domino.collider(D::block(0.2 * height, height, 0.5 * height)));
        while scene.get(domino).position().x() < 0.15 * height {
            scene.tick();
        }
        let edge = scene.get(domino).pose().transform_point(D::xy(0.1 * height, -0.5 * height));
        assert_near("edge", edge.x(), 0.0, 0.01 * height);
    }
}

fn a_weighted_ball_keeps_its_swing<D: Dim>() {
    for (radius, substeps) in [(0.02, 4), (0.04, 4), (0.04, 32)] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let toy = BodyDef::dynamic().at(D::xy(0.0, radius)).rotation(D::turned(0.7)).min_substeps(substeps).mass(1.0);
        let toy = toy.center_of_mass(D::xy(0.0, -0.4 * radius)).inertia(D::Inertia::uniform(0.3 * radius * radius));
        let toy = scene.add(toy.collider(D::round(radius)));
        scene.run(1500);
        assert_percent("swing", scene.worst(300, |scene| scene.get(toy).position().x()) / radius, 1.4, 3.0);
    }
}

fn a_coin_is_flicked_from_under_a_stack<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, -0.5, Collider::new(D::block(20.0, 1.0, 20.0)).friction(0.25));
    let coin = Collider::new(D::block(0.04, 0.012, 0.04)).friction(0.25);
    let place = |level: usize| BodyDef::dynamic().at(D::xy(0.0, 0.006 + 0.012 * level as f32));
    let coins: Vec<_> = (0..10).map(|level| scene.add(place(level).collider(coin.clone()))).collect();
    scene.run(60);
    scene.edit(coins[0]).set_velocity(D::xy(4.0, 0.0)).unwrap();
    scene.run(120);
    // It slides 4² / 2μg = 3.26 m, less 18 times the 2 to 4 cm in which the stack presses on it.
    assert_near("slide", scene.get(coins[0]).position().x(), 2.72, 0.2);
}

#[test]
fn a_puck_slides_over_loose_planks() {
    let mut scene = Scene::<D3>::new();
    scene.floor();
    for x in (0..36).map(|index| 0.2 * index as f32) {
        scene.add(BodyDef::dynamic().at(vec3(x, 0.025, 0.0)).collider(Collider::cuboid(0.2, 0.05, 2.0).friction(0.5)));
    }
    scene.run(60);
    let puck = BodyDef::dynamic().at(vec3(0.3, 0.0625, 0.2)).velocity(Vec3::X * 4.8);
    let puck = scene.add(puck.collider(Collider::cylinder(0.025, 0.038).friction(0.08)));
    scene.run(210);
    assert_percent("slide", scene.get(puck).position().x - 0.3, 4.8 * 4.8 / (2.0 * 0.2 * GRAVITY), 3.0);
}

/// Friction's torque on a face of weight W is μ·W times the mean distance from its middle: 0.3826 of a square's side, or ⅔ of a radius.
#[test]
fn a_flat_spin_is_braked_as_theory_says() {
    let square = (Shape::cuboid(0.4, 0.1, 0.4), 0.3826 * 0.4, 0.4 * 0.4 / 6.0);
    for (shape, lever, gyration) in [square, (Shape::cylinder(0.1, 0.2), 0.2 * 2.0 / 3.0, 0.2 * 0.2 / 2.0)] {
        let mut scene = Scene::<D3>::new();
        scene.floor();
        let body = scene.add(BodyDef::dynamic().at(Vec3::Y * 0.05).angular_velocity(Vec3::Y * 20.0).collider(shape));
        scene.run(30);
        let loss = 20.0 - scene.get(body).angular_velocity().y;
        assert_percent("loss of spin", loss, 0.5 * GRAVITY * lever / gyration * 0.5, 3.0);
    }
}
