//! Damping that takes out deformation alone, and sleep.

use tumult::fields::{Field, Fields};

use crate::measures::*;

in_both!(
    rope_swings,
    cloth_falls_freely,
    a_damping_that_is_set_slows_all_motion,
    heavy_on_cloth,
    a_rope_holds_any_load,
    a_sleeper_wakes_for_whatever_would_move_it,
    what_drifts_or_falls_slowly_does_not_sleep,
);

fn rope_swings<D: Dim>() {
    let (mut scene, way) = (Scene::<D>::new(), D::xy(1.0_f32.sin(), -1.0_f32.cos()));
    let load = scene.add(BodyDef::dynamic().at(way * 2.1).collider(D::round(0.05)).mass(2.0));
    let mut rope = make(SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), way * 2.0, 20).pin(0));
    rope.pin_to_body(20, &*scene, load).unwrap();
    // The period is under 3.1 s, so this is all of the fourth whole swing.
    run_in(&mut rope, &mut scene, 3 * 186);
    let mut widest = 0.0_f32;
    for _ in 0..186 {
        run_in(&mut rope, &mut scene, 1);
        let at = D::lift(scene.get(load).position());
        widest = widest.max(at.x.atan2(-at.y).abs().to_degrees());
    }
    assert!((45.0..57.5).contains(&widest), "it swings to {widest}°");
}

fn cloth_falls_freely<D: Dim>() {
    let mut cloth = make(level::<D>(9, 1.0, 0.0));
    run(&mut cloth, 120);
    assert_percent("velocity", momentum(&cloth) / cloth.total_mass(), Vec3::Y * (-2.0 * GRAVITY), 0.1);
}

fn a_damping_that_is_set_slows_all_motion<D: Dim>() {
    let mut cloth = make(level::<D>(9, 1.0, 0.0));
    cloth.set_damping(2.0).unwrap();
    assert_eq!(cloth.internal_damping(), 0.0);
    run(&mut cloth, 300);
    assert_percent("velocity", momentum(&cloth) / cloth.total_mass(), Vec3::Y * (-0.5 * GRAVITY), 0.5);
    assert_eq!(make(level::<D>(9, 1.0, 0.0).internal_damping(3.0).damping(2.0)).internal_damping(), 3.0);
}

fn heavy_on_cloth<D: Dim>() {
    for x in [0.0, 0.3] {
        let mut scene = Scene::<D>::sleepy();
        let mut sheet = make(level::<D>(21, 2.0, 0.0).total_mass(2.0));
        let is_rim =
            |index: &usize| (index % 21).is_multiple_of(20) || (D::DIMENSIONS == 3 && (index / 21).is_multiple_of(20));
        (0..sheet.particle_count()).filter(is_rim).for_each(|index| sheet.pin(index).unwrap());
        let ball = scene.add(BodyDef::dynamic().at(D::xy(x, 1.1)).collider(D::round(0.3)).mass(80.0));
        run_in(&mut sheet, &mut scene, 600);
        assert!(!scene.get(ball).is_awake(), "the ball moves at {:?}", scene.get(ball).velocity());
        run_in(&mut sheet, &mut scene, 120);
        assert!(!sheet.is_awake(), "the sheet moves at {}", fastest(&sheet));

        let rest = scene.get(ball).position();
        let lowest = sheet.positions().iter().map(|position| position.y()).fold(f32::MAX, f32::min);
        assert!(
            (0.25..0.4).contains(&(rest.y() - lowest)),
            "it lies at {rest:?}, on a sheet that reaches down to {lowest}"
        );
        for _ in 0..600 {
            run_in(&mut sheet, &mut scene, 1);
            assert_eq!((scene.get(ball).position(), sheet.substeps_taken()), (rest, 0));
        }
        (0..sheet.particle_count()).for_each(|index| sheet.unpin(index).unwrap());
        run_in(&mut sheet, &mut scene, 60);
        assert_under("height", scene.get(ball).position().y(), rest.y() - 3.0);
    }
}

fn a_rope_holds_any_load<D: Dim>() {
    for mass in [0.1, 10.0, 1e3, 1e5] {
        let mut scene = Scene::<D>::sleepy();
        let load = scene.add(box_at(0.0, -2.6).mass(mass));
        let mut rope = make(SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), D::xy(0.0, -2.0), 20).pin(0).total_mass(1.0));
        rope.pin_to_body(20, &*scene, load).unwrap();
        run_in(&mut rope, &mut scene, 600);
        assert_near("height", scene.get(load).position().y(), -2.6, 0.02);
        assert!(!scene.get(load).is_awake() && !rope.is_awake(), "{mass} kg is awake");
    }
}

fn a_sleeper_wakes_for_whatever_would_move_it<D: Dim>() {
    type Change<D> = fn(&mut SoftBody<D>, &mut Scene<D>, &mut Fields<D>, BodyId);
    let changes: [Change<D>; 8] = [
        |_, scene, _, floor| scene.remove_body(floor).unwrap(),
        |_, scene, _, floor| scene.edit(floor).set_position(D::xy(0.0, -1.0)).unwrap(),
        |_, scene, _, floor| scene.edit_collider_of(floor).set_conveyor(D::xy(1.0, 0.0)).unwrap(),
        |_, scene, _, _| scene.set_gravity(D::xy(0.0, 1.0)).unwrap(),
        |_, scene, _, _| _ = scene.add(ball_at(-3.0, 0.5).mass(500.0).velocity(D::xy(30.0, 0.0))),
        |_, scene, _, _| _ = scene.fix(0.0, 1.0, Collider::new(D::cube(4.0)).density(3.0 * D::WATER).water()),
        |_, _, fields, _| _ = fields.add_active(Field::constant().direction(D::xy(0.0, 1.0)).strength(20.0)).unwrap(),
        |jelly, _, _, _| (0..jelly.particle_count()).for_each(|at| jelly.set_velocity(at, D::xy(3.0, 0.0)).unwrap()),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (mut scene, mut fields) = (Scene::<D>::sleepy(), Fields::default());
        let (floor, mut jelly) =
            (scene.floor(), make(SoftBodyDef::<D>::block(D::Vector::splat(0.6), 0.2).at(D::xy(0.0, 0.4))));
        run_in(&mut jelly, &mut scene, 240);
        assert!(!jelly.is_awake());
        let before = at(&jelly, 0);
        change(&mut jelly, &mut scene, &mut fields, floor);
        for _ in 0..60 {
            jelly.step_in(DT, (&mut *scene, &fields)).unwrap();
            scene.tick();
        }
        assert!(at(&jelly, 0).distance(before) > 0.2, "change {number} left it where it was");
    }
}

fn what_drifts_or_falls_slowly_does_not_sleep<D: Dim>() {
    let mut drifter = make(level::<D>(5, 1.0, 0.0).gravity(D::xy(0.0, 0.0)));
    set_velocities(&mut drifter, |_| Vec3::Y * 1e-3);
    run(&mut drifter, 600);
    assert_percent("height", lowest(&drifter), 0.01, 1.0);
    let mut faller = make(level::<D>(5, 1.0, 0.0).gravity(D::xy(0.0, -1e-3)));
    run(&mut faller, 600);
    assert_percent("height", lowest(&faller), -0.05, 1.0);
}
