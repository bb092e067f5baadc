//! Height fields and 2D terrain, with holes and edits.

use std::f32::consts::{PI, TAU};

use tumult::glam::Vec2;

use super::*;

fn polygon(corners: &[(f32, f32)]) -> Shape<D2> {
    Shape::polygon(corners.iter().map(|&corner| Vec2::from(corner)))
}

fn area(shape: &Shape<D2>) -> f32 {
    let mut scene = Scene::new();
    let body = scene.add(BodyDef::dynamic().collider(shape.clone()));
    scene.get(body).mass()
}

fn square(x: f32, half: f32) -> [Vec2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|corner| Vec2::from(corner) * half + Vec2::X * x)
}

#[test]
fn buried_in_terrain() {
    let top = |x: f32| 0.5 * (0.7 * x).sin() + 0.2 * (2.3 * x).cos();
    let surface = (0..198).map(|step| 20.0 - 40.0 * step as f32 / 197.0).map(|x| vec2(x, top(x)));
    let ground = Shape::polygon([vec2(-20.0, -10.0), vec2(20.0, -10.0)].into_iter().chain(surface));
    for x in (-15..15).map(|step| 1.1 * step as f32) {
        let mut scene = Scene::<D2>::new();
        scene.fix(0.0, 0.0, ground.clone());
        let ball = scene.add(BodyDef::dynamic().at(vec2(x, top(x) - 0.75)).collider(Shape::circle(0.25)));
        scene.run(60);
        let place = scene.get(ball).position();
        assert!(place.y > top(place.x) + 0.2, "from {x} it is at {place}");
    }
}

#[test]
fn outline_with_holes() {
    let keyhole = [
        (0.0, 0.0),
        (4.0, 0.0),
        (4.0, 4.0),
        (0.0, 4.0),
        (0.0, 0.0),
        (1.0, 1.0),
        (1.0, 3.0),
        (3.0, 3.0),
        (3.0, 1.0),
        (1.0, 1.0),
    ];
    let pinched = [(0.0, 0.0), (2.0, 1.0), (4.0, 0.0), (4.0, 2.0), (2.0, 1.0), (0.0, 2.0)];
    let holed = Shape::polygon_with_holes(square(2.0, 2.0), [square(1.0, 0.5), square(3.0, 0.5)]);
    for (shape, expected, hollow) in [
        (polygon(&keyhole), 12.0, vec2(2.0, 2.0)),
        (polygon(&pinched), 4.0, vec2(2.0, 1.5)),
        (holed, 14.0, vec2(1.0, 0.0)),
    ] {
        assert_percent("area", area(&shape), expected, 0.001);
        let mut scene = Scene::new();
        scene.fix(0.0, 0.0, shape);
        assert!(scene.overlap_point(hollow, QueryFilter::default()).unwrap().is_empty());
        assert_eq!(scene.overlap_point(vec2(0.25, 1.0), QueryFilter::default()).unwrap().len(), 1);
    }
    assert_refused(
        polygon(&[(0.0, 0.0), (2.0, 1.0), (4.0, 2.5), (4.0, 0.0), (2.0, 1.0), (0.0, 2.0)]).check(),
        "crosses itself",
    );
    assert_refused(Shape::polygon_with_holes(square(0.0, 2.0), [square(2.0, 0.5)]).check(), "crosses it");
    assert_refused(Shape::polygon_with_holes(square(0.0, 2.0), [square(5.0, 0.5)]).check(), "a hole is outside");
}

#[test]
fn a_box_slides_over_the_seams_of_a_concave_polygon() {
    let teeth = (0..100).map(|step| vec2(step as f32, -1.0 - (step % 2) as f32));
    let top = (0..100).rev().map(|step| vec2(step as f32, 0.0));
    for shape in [Shape::rectangle(0.5, 0.5), Shape::circle(0.25)] {
        let mut scene = Scene::<D2>::new();
        scene.fix(0.0, 0.0, Shape::polygon(teeth.clone().chain(top.clone())));
        let body = scene.add(
            BodyDef::dynamic()
                .at(vec2(1.0, 0.25))
                .velocity(vec2(8.0, 0.0))
                .collider(Collider::new(shape).friction(0.0)),
        );
        scene.run(600);
        assert_percent("velocity", scene.get(body).velocity(), vec2(8.0, 0.0), 0.1);
    }
}

#[test]
fn carving_and_merging_change_the_area_and_wake_only_what_is_near() {
    let mut scene = Scene::<D2>::sleepy();
    let ground = scene.fix(0.0, -5.0, Shape::rectangle(40.0, 10.0).carved(&Shape::circle(1.0), Pose::IDENTITY));
    let [near, far] = [0.0, 10.0].map(|x| scene.add(box_at(x, 0.5)));
    scene.run(90);
    scene.edit_collider_of(ground).carve(&Shape::rectangle(2.0, 4.0), Pose::IDENTITY).unwrap();
    assert_eq!((scene.get(near).is_awake(), scene.get(far).is_awake()), (true, false));
    scene.edit_collider_of(ground).merge(&Shape::rectangle(2.0, 2.0), Pose::at(vec2(-10.0, 0.0))).unwrap();
    scene.run(90);
    assert_near("place in the pit", scene.get(near).position(), vec2(0.0, -1.5), 0.01);
    assert_eq!(scene.contact_events(), (3, 1));
    assert_percent(
        "area",
        area(&scene.edit_collider_of(ground).shape()),
        400.0 - 16.0 * (TAU / 32.0).sin() - 4.0 + 2.0,
        0.001,
    );

    scene.edit_collider_of(ground).carve(&Shape::circle(100.0), Pose::IDENTITY).unwrap();
    scene.run(60);
    assert_under("height over nothing", scene.get(far).position().y, -4.0);
    scene.edit_collider_of(ground).merge(&Shape::rectangle(100.0, 1.0), Pose::at(vec2(0.0, -20.0))).unwrap();
    scene.run(120);
    assert_near("height on the new ground", scene.get(far).position().y, -19.0, 0.01);
}

#[test]
fn random_craters_leave_what_lies_outside_them_all() {
    let (mut scene, mut random, mut craters) = (Scene::<D2>::new(), Random(6), Vec::new());
    let ground = scene.fix(0.0, 0.0, Shape::rectangle(20.0, 20.0));
    for _ in 0..300 {
        let (center, radius) = (random.vector::<Vec2>(10.0), random.between(0.05, 1.0));
        scene.edit_collider_of(ground).carve(&Shape::circle(radius), Pose::at(center)).unwrap();
        craters.push((center, radius));
    }
    for point in (0..3000).map(|_| random.vector::<Vec2>(9.99)) {
        let share = craters.iter().map(|&(center, radius)| point.distance(center) / radius).fold(f32::MAX, f32::min);
        let is_solid = scene.edit_collider_of(ground).contains_point(point).unwrap();
        assert!(
            if is_solid { share > (PI / 32.0).cos() - 1e-3 } else { share < 1.001 },
            "{point} is {share} radii from a crater"
        );
    }
}

#[test]
fn a_height_field_has_holes_and_is_edited_in_place() {
    let mut scene = Scene::<D3>::sleepy();
    let ground = scene.fix(0.0, 0.0, Shape::height_field([0.0; 441], 21, vec2(20.0, 20.0)).with_holes([[10, 10]]));
    let ball = |x: f32| BodyDef::dynamic().at(vec3(x, 0.3, 0.5)).collider(Shape::sphere(0.3));
    let [through, near, far] = [0.5, -5.0, 6.5].map(|x| scene.add(ball(x)));
    let wedged = scene.add(BodyDef::dynamic().at(vec3(0.5, 2.0, 0.5)).collider(Shape::sphere(1.3)));
    scene.run(120);
    assert_under("height under the hole", scene.get(through).position().y, -10.0);
    assert_near("height on the hole's rim", scene.get(wedged).position().y, 1.2, 0.003);
    scene.remove_body(wedged).unwrap();
    assert!(ray_down(&scene, 0.5, 1.0).is_none_or(|hit| hit.body != ground));

    let checkpoint = scene.checkpoint();
    scene.edit_collider_of(ground).set_heights([4, 9], 3, [-1.0; 12]).unwrap();
    assert_eq!((scene.get(near).is_awake(), scene.get(far).is_awake()), (true, false));
    scene.run(90);
    assert_near("height in the pit", scene.get(near).position().y, -0.7, 0.002);
    scene.edit_collider_of(ground).set_hole([16, 10], true).unwrap();
    scene.run(60);
    assert_under("height under the new hole", scene.get(far).position().y, -3.0);

    scene.restore(&checkpoint);
    let mut field = scene.edit_collider_of(ground);
    assert_eq!(field.height([5, 10]).unwrap(), 0.0);
    assert_refused(field.set_heights([20, 0], 2, [0.0; 2]), "columns to set");
    assert_refused(field.set_heights([0, 0], 2, [0.0, f32::NAN]), "height");
    assert_refused(field.set_hole([20, 0], true), "column");
}

#[test]
fn a_rising_height_field_lifts_what_is_on_it() {
    for rise in [0.01, 0.1, 3.0] {
        let mut scene = Scene::<D3>::sleepy();
        let ground = scene.fix(0.0, 0.0, Shape::height_field([0.0; 121], 11, vec2(20.0, 20.0)));
        let on = scene.add(BodyDef::dynamic().at(vec3(0.3, 0.1, 0.2)).collider(Shape::cuboid(0.2, 0.2, 0.2)));
        let [beside, under] = [(8.5, 0.5), (0.0, -2.0)].map(|(x, y)| scene.add(ball_at(x, y).gravity_scale(0.0)));
        for step in 1..=30u8 {
            scene.edit_collider_of(ground).set_heights([3, 3], 5, [rise * f32::from(step); 25]).unwrap();
            scene.tick();
        }
        scene.run(30);
        assert_near("on it", scene.get(on).position(), vec3(0.3, 30.0 * rise + 0.1, 0.2), 0.005);
        assert_eq!([beside, under].map(|body| scene.get(body).position().y), [0.5, -2.0]);
    }
}

#[test]
fn a_hill_that_rises_under_one_end_of_a_plank_leaves_none_of_it_underground() {
    for (peak, aside) in [0.5, 1.5].into_iter().flat_map(|peak| [0.0, 1.0, 2.0, 3.0].map(|aside| (peak, aside))) {
        let mut scene = Scene::<D3>::new();
        let ground = scene.fix(0.0, 0.0, Shape::height_field([0.0; 441], 21, vec2(20.0, 20.0)));
        let plank = scene.add(BodyDef::dynamic().at(vec3(aside, 0.02, 0.3)).collider(Shape::cuboid(2.0, 0.04, 0.2)));
        let from_top = |index: usize| vec2((index % 21) as f32, (index / 21) as f32).distance_squared(vec2(10.0, 10.0));
        let hill = (0..441).map(|index| peak * (-from_top(index) / 12.0).exp());
        scene.edit_collider_of(ground).set_heights([0, 0], 21, hill).unwrap();
        scene.run(120);
        for end in [-1.0, 0.0, 1.0].map(|x| scene.get(plank).pose().transform_point(vec3(x, 0.0, 0.0))) {
            let up = scene.cast_ray(Ray::new(end, Vec3::Y), QueryFilter::default().without_body(plank));
            assert_eq!(up.unwrap(), None);
        }
    }
}
