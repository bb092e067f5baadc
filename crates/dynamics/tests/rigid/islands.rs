//! Islands merge, split and sleep by themselves, and none depends on another.

use tumult::dynamics::{BodyRef, DrawOptions, SolverSettings};
use tumult::math::DrawList;
use tumult_testkit::*;

use crate::stacks::{chain, stretch};

in_both!(
    far_islands,
    many_heavy_loads,
    islands_merge_at_once_and_split_soon,
    a_part_that_breaks_away_sleeps_alone,
    small_islands_share_groups_and_large_ones_do_not,
    a_ceiling_says_when_it_is_reached,
    moved_slept_and_woken_bodies_are_listed,
    a_heavy_load_is_borne_in_a_large_island,
    a_far_box_changes_no_bounce,
    crowd_at_one_point,
    balls_made_at_one_point_make_no_column,
    a_crowd_within_the_limit_parts_calmly,
    colliders_added_one_by_one_give_the_same_mass,
    solver_settings_are_used_and_checked,
);

fn pyramid<D: Dim>(scene: &mut Scene<D>, rows: usize, x: f32) -> Vec<BodyId> {
    scene.fix(x + 0.5 * rows as f32, -0.5, D::block(2.0 * rows as f32, 1.0, 10.0));
    let places = (0..rows).flat_map(|row| (row..rows).map(move |at| (at as f32 - 0.5 * row as f32, 0.5 + row as f32)));
    places.map(|(at, y)| scene.add(box_at(x + at, y))).collect()
}

/// The furthest that any of `bodies` gets from where it is now.
fn furthest_move<D: Dim>(scene: &mut Scene<D>, bodies: &[BodyId], steps: usize) -> f32 {
    let start: Vec<_> = bodies.iter().map(|&body| (body, scene.get(body).position())).collect();
    let moved = |scene: &Scene<D>, &(body, from): &(BodyId, D::Vector)| (scene.get(body).position() - from).length();
    scene.worst(steps, |scene| start.iter().map(|body| moved(scene, body)).fold(0.0, f32::max))
}

#[test]
fn far_pyramid() {
    let mut scene = Scene::<D2>::new();
    let boxes = pyramid(&mut scene, 100, 0.0);
    // Its slowest sway takes over half a minute to die away.
    scene.run(2400);
    pyramid(&mut scene, 45, 500.0);
    assert_under("movement", furthest_move(&mut scene, &boxes, 240), 0.001);
}

#[test]
fn no_cliff() {
    let mut scene = Scene::<D2>::new();
    let boxes = pyramid(&mut scene, 150, 0.0);
    assert_under("sinking", furthest_move(&mut scene, &boxes, 300), 0.4);
}

fn far_islands<D: Dim>() {
    // The chains meet nothing, so the copies may hang in one place, where rounding is the same.
    let [alone, among_copies] = [0, 100].map(|copies| {
        let mut scene = Scene::<D>::new();
        let chains: Vec<_> = (0..=copies).map(|_| chain(&mut scene, &[1.0; 20], 1000.0)).collect();
        scene.worst(180, |scene| 10.0 * stretch(scene, &chains[copies / 2]))
    });
    assert_near("stretch in metres", among_copies, alone, 0.001);
}

fn many_heavy_loads<D: Dim>() {
    let [alone, many] = [1, 4000].map(|count| {
        let mut scene = Scene::<D>::new();
        let stack = |index: usize| {
            let (x, y) = (3.0 * (index % 64) as f32, 5.0 * (index / 64) as f32);
            scene.fix(x, y - 0.5, D::block(2.0, 1.0, 2.0));
            scene.add(box_at(x, y + 0.5).mass(1.0));
            (scene.add(box_at(x, y + 1.5).mass(1000.0)), y + 1.5)
        };
        let loads: Vec<_> = (0..count).map(stack).collect();
        scene.run(40);
        Vec::from_iter(loads.into_iter().map(|(body, y)| y - scene.get(body).position().y()))
    });
    assert_under("sag alone", alone[0], 0.01);
    assert_under("difference", many.iter().map(|sag| (sag - alone[0]).abs()).fold(0.0, f32::max), 0.001);
}

fn islands_merge_at_once_and_split_soon<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let floor = scene.floor();
    let [a, b, c] = [0.0, 3.0, 6.0].map(|x| scene.add(box_at(x, 0.5)));
    let joints = [(a, b, 1.5), (b, c, 4.5)].map(|(a, b, x)| scene.add_joint(D::pin(a, b, D::xy(x, 0.5))).unwrap());
    let islands = |scene: &Scene<D>| [a, b, c].map(|body| scene.get(body).island().unwrap());
    assert_eq!((islands(&scene), scene.get(floor).island()), ([islands(&scene)[0]; 3], None));
    scene.run(60);
    scene.remove_joint(joints[1]).unwrap();
    scene.run(5);
    let [of_a, of_b, of_c] = islands(&scene);
    assert_eq!((of_a == of_b, of_b == of_c, scene.counters().islands), (true, false, 2));

    let mut list = DrawList::new();
    scene.draw(&mut list, DrawOptions::default().islands(true));
    let colors = Vec::from_iter(list.items().iter().map(|item| item.color()));
    assert!(colors[1] == colors[2] && colors[2] != colors[3]);
}

fn a_part_that_breaks_away_sleeps_alone<D: Dim>() {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let (resting, rolling) = (scene.add(box_at(0.0, 0.5)), scene.add(ball_at(1.0, 0.5)));
    scene.run(2);
    assert_eq!(scene.get(resting).island(), scene.get(rolling).island());
    scene.edit(rolling).set_velocity(D::xy(3.0, 0.0)).unwrap();
    scene.run(45);
    assert_eq!([resting, rolling].map(|body| scene.get(body).is_awake()), [false, true]);
}

fn small_islands_share_groups_and_large_ones_do_not<D: Dim>() {
    let mut scene = Scene::<D>::new();
    let small: Vec<_> = (0..200).flat_map(|index| pyramid(&mut scene, 4, 10.0 * index as f32)).collect();
    pyramid(&mut scene, 40, -100.0);
    scene.run(20);
    let counters = scene.counters();
    assert_eq!(counters.islands, 201);
    assert!((3..=17).contains(&counters.groups), "{} groups", counters.groups);

    small.into_iter().skip(100).for_each(|body| scene.remove_body(body).unwrap());
    scene.run(1);
    assert_eq!((scene.counters().islands, scene.counters().groups), (11, 2));
}

fn a_ceiling_says_when_it_is_reached<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let [_, load] = [(0.5, 1.0), (1.5, 100.0)].map(|(y, mass)| scene.add(box_at(0.0, y).mass(mass)));
    for (budget, substeps, is_over) in [(u32::MAX, 32, false), (56, 32, false), (55, 16, true), (u32::MAX, 32, false)] {
        scene.set_substep_budget(budget);
        scene.run(2);
        assert_eq!((scene.get(load).substeps(), scene.counters().over_budget), (substeps, is_over), "within {budget}");
    }
}

fn moved_slept_and_woken_bodies_are_listed<D: Dim>() {
    fn ids<'a, D: Dim>(bodies: impl Iterator<Item = BodyRef<'a, D>>) -> Vec<BodyId> {
        let mut ids: Vec<_> = bodies.map(|body| body.id()).collect();
        ids.sort();
        ids
    }
    let (mut scene, mut random) = (Scene::<D>::sleepy(), Random(4));
    scene.floor();
    scene.add(BodyDef::kinematic().at(D::xy(-9.0, 0.6)).velocity(D::xy(1.0, 0.0)).collider(D::cube(1.0)));
    let boxes: Vec<_> =
        (0..12).map(|index| scene.add(box_at(1.5 * (index / 2 - 4) as f32, 0.5 + (index % 2) as f32))).collect();
    let mut changes = [0; 2];
    for step in 0..400 {
        let before: Vec<_> = scene.bodies().map(|body| (body.id(), body.pose(), body.is_awake())).collect();
        if step % 70 == 69 {
            scene.edit(boxes[random.below(12)]).set_velocity(D::xy(0.0, 2.0)).unwrap();
        }
        scene.run(1);
        let turned = |to: bool| {
            let has_turned = |&&(id, _, was): &&(BodyId, _, bool)| was != to && scene.get(id).is_awake() == to;
            Vec::from_iter(before.iter().filter(has_turned).map(|body| body.0))
        };
        assert_eq!((ids(scene.slept_bodies()), ids(scene.woken_bodies())), (turned(false), turned(true)));
        let moved = ids(scene.moved_bodies());
        assert!(moved.is_sorted_by(|a, b| a < b), "none is listed twice");
        for &(id, pose, was_awake) in &before {
            assert!(pose == scene.get(id).pose() || moved.contains(&id), "a body moved unlisted");
            assert!(was_awake || scene.get(id).is_awake() || !moved.contains(&id), "a sleeper is listed");
        }
        changes = [changes[0] + turned(false).len(), changes[1] + turned(true).len()];
    }
    assert!(changes[0] > 12 && changes[1] > 4, "{changes:?}");
}

fn a_heavy_load_is_borne_in_a_large_island<D: Dim>() {
    for neighbours in [70, 1000] {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, -0.5, D::block(2100.0, 1.0, 10.0));
        (1..=neighbours).for_each(|index| _ = scene.add(box_at(1.01 * index as f32, 0.5).mass(1.0)));
        scene.add(box_at(0.0, 0.5).mass(1.0));
        let load = scene.add(box_at(0.0, 1.5).mass(10_000.0));
        assert_under("its move", furthest_move(&mut scene, &[load], 180), 0.02);
    }
}

fn a_far_box_changes_no_bounce<D: Dim>() {
    let [alone, watched] = [false, true].map(|has_box| {
        let mut scene = Scene::<D>::new();
        scene.floor();
        has_box.then(|| scene.add(box_at(50.0, 0.5)));
        let ball = Collider::new(D::round(0.25)).restitution(0.4);
        let drop = |index: u8| {
            BodyDef::dynamic()
                .at(D::xy(0.03 * f32::from(index % 2), 0.5 + 0.7 * f32::from(index)))
                .collider(ball.clone())
        };
        let balls = [0, 1, 2, 3, 4].map(|index| scene.add(drop(index)));
        scene.run(180);
        balls.map(|ball| scene.get(ball).position())
    });
    assert_eq!(alone, watched);
}

fn balls_made_at_one_point_make_no_column<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    (0..30).for_each(|_| _ = scene.add(BodyDef::dynamic().at(D::xy(0.0, 1.0)).collider(D::round(0.2))));
    // Packed, they would be 2.3 m across in 2D.
    let top = |scene: &Scene<D>| scene.bodies().map(|body| body.position().y()).fold(0.0, f32::max);
    assert_under("height", scene.worst(240, top), 2.5);
}

fn crowd_at_one_point<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let crowd: Vec<_> = (0..10_000).map(|_| scene.add(BodyDef::dynamic().collider(D::cube(0.5)))).collect();
    let (hash, error) = (scene.state_hash(), scene.step(DT).unwrap_err().to_string());
    assert!(error.contains("crowd") && error.contains("500000"), "{error}");
    assert_eq!((scene.state_hash(), scene.steps()), (hash, 0));

    for (index, &body) in crowd.iter().enumerate() {
        scene.edit(body).set_position(D::xy((index % 100) as f32, (index / 100) as f32)).unwrap();
    }
    scene.run(2);
}

fn a_crowd_within_the_limit_parts_calmly<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    (0..200).for_each(|_| _ = scene.add(BodyDef::dynamic().collider(D::cube(0.5))));
    let fastest = |scene: &Scene<D>| scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max);
    assert_under("speed", scene.worst(1200, fastest), 10.0);
    let deepest =
        scene.colliders().flat_map(|collider| Vec::from_iter(collider.contacts())).map(|contact| -contact.separation);
    assert_under("overlap after twenty seconds", deepest.fold(0.0, f32::max), 0.05);
}

fn colliders_added_one_by_one_give_the_same_mass<D: Dim>() {
    let (mut scene, start) = (Scene::<D>::weightless(), BodyDef::dynamic().angular_velocity(D::about_z(2.0)));
    let parts =
        (0..50).map(|index| Collider::new(D::cube(0.5)).at(D::xy(0.5 * index as f32, 0.0)).filter(Filter::new(1, 0)));
    let whole = scene.add(parts.clone().fold(start.clone(), BodyDef::collider));
    let grown = scene.add(start);
    parts.for_each(|part| _ = scene.add_collider(grown, part).unwrap());
    let read = |scene: &Scene<D>, body| {
        (scene.get(body).mass(), scene.get(body).center_of_mass(), scene.get(body).angular_momentum())
    };
    assert_eq!(read(&scene, grown), read(&scene, whole));
    // Its origin stays at rest, so its new centre goes round that.
    assert_near("velocity", scene.get(grown).velocity(), D::xy(0.0, 2.0 * 12.25), 1e-3);
    scene.run(1);
    assert_near("centre", scene.get(grown).center_of_mass(), D::xy(12.25, 24.5 * DT), 1e-3);
}

fn solver_settings_are_used_and_checked<D: Dim>() {
    let defaults = SolverSettings::default();
    let mut scene = Scene::<D>::with(WorldDef::default().solver(defaults.with_sleep_time(2.0).with_max_speed(5.0)));
    scene.floor();
    let [resting, falling] = [(0.0, 0.5), (300.0, 0.0)].map(|(x, y)| scene.add(box_at(x, y)));
    scene.run(110);
    assert!(scene.get(resting).is_awake());
    assert_near("speed", scene.get(falling).velocity().length(), 5.0, 1e-3);
    scene.run(20);
    assert!(!scene.get(resting).is_awake());

    let before = scene.solver_settings();
    for (name, _) in defaults.entries() {
        let error = scene.set_solver_settings(defaults.with_entry(name, f32::NAN).unwrap()).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert!(defaults.with_entry("stiffness", 1.0).is_err());
    assert!(scene.set_solver_settings(defaults.with_recycle_distance(0.02)).is_err());
    assert_eq!(scene.solver_settings(), before);
    scene.set_solver_settings(defaults.with_contact_distance(0.2)).unwrap();
    scene.run(1);
    assert!(scene.get(resting).is_awake());
}
