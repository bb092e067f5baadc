//! Distances between colliders, a body's contacts, and shelter from a blast.

use tumult::dynamics::Explosion;

use super::*;

in_both!(
    a_blast_on_a_wall_is_in_front_of_it,
    the_distance_is_the_least_between_any_two_points,
    overlapping_colliders_have_a_depth,
    a_body_lists_its_contacts,
    a_blast_pushes_only_what_a_concave_shape_shows,
    a_wall_gives_shelter
);

fn the_distance_is_the_least_between_any_two_points<D: Dim>() {
    let mut random = Random(11);
    for round in 0..200 {
        let mut scene = Scene::<D>::new();
        let shape = |random: &mut Random| match random.below(5) {
            0 => Shape::compound([
                (Pose::at(D::xy(0.5, 0.0)), random.solid(0.6)),
                (Pose::at(D::xy(-0.5, 0.2)), random.solid(0.6)),
            ]),
            1 => D::surfaces(&[0.0, 0.4, -0.2, 0.1], 1.5).remove(0).1,
            _ => random.solid(1.0),
        };
        let [a, b] = [-2.0, 2.0].map(|x| {
            let def = BodyDef::fixed().at(D::xy(x, 0.0) + random.vector(0.5)).rotation(random.rotation::<D>());
            let body = scene.add(def.collider(shape(&mut random)));
            (body, scene.collider_of(body))
        });
        let found = scene.distance(a.1, b.1).unwrap().unwrap();
        let nearest = |other, point| {
            scene.closest_point(point, f32::INFINITY, QueryFilter::default().without_body(other)).unwrap().unwrap()
        };
        assert_near("span", found.points[1] - found.points[0], found.normal * found.distance, 0.01);
        assert_under("first point off its collider", nearest(b.0, found.points[0]).distance, 2e-3);
        assert_under("second point off its collider", nearest(a.0, found.points[1]).distance, 2e-3);
        for _ in 0..20 {
            let other = nearest(a.0, nearest(b.0, random.vector(3.0)).point).distance;
            assert!(found.distance < other + 2e-3, "round {round}: {} is more than {other}", found.distance);
        }
    }
}

fn overlapping_colliders_have_a_depth<D: Dim>() {
    for shape in [D::cube(1.0), D::round(0.5)] {
        let mut scene = Scene::<D>::new();
        let ids = [scene.floor(), scene.fix(3.0, 0.4, shape)].map(|body| scene.collider_of(body));
        let found = scene.distance(ids[0], ids[1]).unwrap().unwrap();
        assert_near("distance", found.distance, -0.1, 1e-3);
        assert_near("normal", found.normal, D::xy(0.0, 1.0), 1e-3);
    }
}

fn a_body_lists_its_contacts<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let foot = |x: f32| Collider::new(D::round(0.5)).at(D::xy(x, 0.0));
    let body = scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.5)).mass(10.0).collider(foot(-1.0)).collider(foot(1.0)));
    scene.run(60);
    let contacts: Vec<_> = scene.get(body).contacts().collect();
    assert_eq!(
        Vec::from_iter(contacts.iter().map(|contact| contact.collider)),
        Vec::from_iter(scene.get(body).colliders())
    );
    assert_percent("weight", contacts.iter().map(|contact| contact.force).sum(), 10.0 * GRAVITY, 1.0);
}

fn a_blast_pushes_only_what_a_concave_shape_shows<D: Dim>() {
    let momentum = |plates: &[[f32; 2]]| {
        let mut scene = Scene::<D>::weightless();
        let plates = plates.iter().map(|&[x, y]| (Pose::at(D::xy(x, y)), D::block(0.05, 0.2, 0.2)));
        let body = scene.add(BodyDef::dynamic().at(D::xy(20.0, 0.0)).mass(1.0).collider(Shape::compound(plates)));
        scene.explode(Explosion::new(D::Vector::ZERO, 50.0, 1e4), QueryFilter::default()).unwrap();
        scene.get(body).velocity().x()
    };
    let two = 2.0 * momentum(&[[0.0, 0.0]]);
    assert_percent("side by side", momentum(&[[0.0, -0.3], [0.0, 0.3]]), two, 4.0);
    assert_percent("and two behind", momentum(&[[-0.2, -0.3], [-0.2, 0.3], [0.2, -0.3], [0.2, 0.3]]), two, 4.0);
}

fn a_wall_gives_shelter<D: Dim>() {
    let speed = |wall_top: f32, is_sheltered: bool| {
        let mut scene = Scene::<D>::weightless();
        scene.fix(2.0, wall_top - 5.0, D::block(0.1, 10.0, 10.0));
        let body = scene.add(box_at(4.0, 0.0));
        let blast = Explosion::new(D::Vector::ZERO, 10.0, 100.0);
        scene.explode(if is_sheltered { blast.sheltered() } else { blast }, QueryFilter::default()).unwrap();
        scene.get(body).velocity().x()
    };
    let open = speed(3.0, false);
    assert_percent("in the open", speed(-3.0, true), open, 0.1);
    assert_percent("half hidden", speed(0.0, true), 0.5 * speed(-3.0, true), 3.0);
    assert_eq!(speed(3.0, true), 0.0);
}

fn a_blast_on_a_wall_is_in_front_of_it<D: Dim>() {
    let halves = [-2.5, 2.5].map(|y| (Pose::at(D::xy(0.0, y)), D::block(1.0, 5.0, 10.0)));
    for wall in [D::block(1.0, 10.0, 10.0), Shape::compound(halves)] {
        for x in [-0.001, 0.0, 0.01] {
            let mut scene = Scene::<D>::weightless();
            scene.fix(0.5, 0.0, wall.clone());
            let [before, behind] = [-3.0, 3.0].map(|x| scene.add(box_at(x, 0.0)));
            scene.explode(Explosion::new(D::xy(x, 0.0), 10.0, 100.0).sheltered(), QueryFilter::default()).unwrap();
            assert!(scene.get(before).velocity().x() < 0.0);
            assert_eq!(scene.get(behind).velocity(), D::Vector::ZERO, "at {x}");
        }
    }
}
