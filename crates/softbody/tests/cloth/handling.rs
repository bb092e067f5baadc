//! Pins, grabs, pushes, bounds and settings.

use std::f32::consts::PI;

use tumult::math::Aabb;

use crate::measures::*;

fn defaults_are_as_documented<D: Dim>() {
    let cloth = make(SoftBodyDef::<D>::grid(4, 3, 15.0).units_per_metre(30.0).at(D::xy(5.0, 7.0)));
    let rows_run = if D::DIMENSIONS == 2 { Vec3::Y } else { Vec3::Z };
    assert_eq!(at(&cloth, 2 * 4 + 1), vec3(20.0, 7.0, 0.0) + rows_run * 30.0);
    assert!((0..12).all(|index| cloth.is_pinned(index) == Ok(index < 4)));
    assert_eq!(
        (cloth.stiffness(), cloth.internal_damping(), cloth.particle_radius(), cloth.particle_mass()),
        (0.85, 1.2, 3.0, 0.1)
    );
    assert_eq!((cloth.damping(), cloth.can_sleep()), (0.0, true));
    assert_eq!((cloth.self_collision(), cloth.fold_stiffness(), cloth.bounds()), (true, 1.0, None));
    assert_eq!((cloth.origin(), cloth.gravity()), (D::xy(5.0, 7.0), D::xy(0.0, -GRAVITY * 30.0)));
    assert_near("fold limit", cloth.max_fold_angle(), PI * if D::DIMENSIONS == 2 { 0.5 } else { 2.0 / 3.0 }, 1e-6);
    assert_near("size on a fine grid", make(SoftBodyDef::<D>::grid(4, 3, 0.1)).particle_radius(), 0.03, 1e-6);
}

fn gravity_is_the_worlds_until_it_is_set<D: Dim>() {
    let mut scene = Scene::<D>::with(WorldDef::default().gravity(D::xy(6.0, 0.0)));
    let mut cloth = make(level::<D>(3, 1.0, 0.0).damping(0.0));
    run_in(&mut cloth, &mut scene, 1);
    cloth.set_gravity(D::xy(0.0, 12.0)).unwrap();
    run_in(&mut cloth, &mut scene, 1);
    assert_near("velocity", cloth.velocities()[1], D::xy(0.1, 0.2), 1e-4);
}

fn grab_and_throw<D: Dim>() {
    let mut cloth = make(curtain::<D>(5, 5, 0.2).gravity(D::xy(0.0, 0.0)).damping(0.0));
    assert_eq!(cloth.grab(cloth.positions()[2], 0.1), Ok(None), "a pinned particle cannot be grabbed");
    assert_eq!(cloth.grab(cloth.positions()[2], 0.25), Ok(Some(7)));
    (0..5).for_each(|index| cloth.unpin(index).unwrap());
    assert_eq!((cloth.grab(cloth.positions()[12], 1.0), cloth.is_pinned(12)), (Ok(Some(12)), Ok(false)));
    let (start, velocity) = (cloth.positions()[12], D::vector(vec3(3.0, 1.0, 2.0)));
    cloth.set_internal_damping(20.0).unwrap();
    for step in 1..=120 {
        let target = start + velocity * (step as f32 * DT);
        cloth.move_grab(target).unwrap();
        run(&mut cloth, 1);
        assert_eq!(cloth.positions()[12], target);
    }
    cloth.release_grab();
    assert_eq!(cloth.grabbed(), None);
    assert_percent("velocity at release", cloth.velocities()[12], velocity, 0.01);
    run(&mut cloth, 30);
    assert_percent("velocity in flight", momentum(&cloth) / cloth.total_mass(), D::lift(velocity), 5.0);
}

fn pushes_add_up_and_last_one_step<D: Dim>() {
    let def = SoftBodyDef::<D>::particles([1.0, 3.0, 5.0].map(|x| D::xy(x, 0.0)));
    let mut body = make(def.damping(0.0).gravity(D::xy(0.0, 0.0)));
    body.apply_acceleration(D::xy(0.0, 20.0)).unwrap();
    body.apply_acceleration(D::xy(0.0, 40.0)).unwrap();
    body.attract(D::xy(0.0, 0.0), 4.0, 360.0).unwrap();
    body.attract(D::xy(0.0, 0.0), 4.0, -120.0).unwrap();
    body.step(0.0).unwrap();
    run(&mut body, 2);
    for (&velocity, inward) in body.velocities().iter().zip([3.0, 1.0, 0.0]) {
        assert_near("velocity", velocity, D::xy(-inward, 1.0), 1e-4);
    }
}

fn bounds_hold_until_they_are_cleared<D: Dim>() {
    let (mut cloth, room) =
        (make(level::<D>(6, 1.0, 3.0)), Aabb::from_center_size(D::xy(0.0, 1.0), D::Vector::splat(2.0)));
    cloth.set_bounds(room).unwrap();
    for _ in 0..120 {
        cloth.apply_acceleration(D::xy(20.0, 0.0)).unwrap();
        run(&mut cloth, 1);
        assert!(cloth.positions().iter().all(|&position| room.grown(-0.059).contains_point(position)));
        assert!(fastest(&cloth) < 10.0);
    }
    cloth.clear_bounds();
    run(&mut cloth, 60);
    assert_under("height", highest(&cloth), -1.0);
}

fn teleport_and_reset_disturb_nothing<D: Dim>() {
    let mut cloth = make(SoftBodyDef::<D>::grid(6, 6, 0.2));
    let (fresh, mut moved) = (cloth.state_hash(), cloth.clone());
    run(&mut cloth, 10);
    run(&mut moved, 10);
    let after_ten = cloth.state_hash();
    moved.teleport(D::xy(500.0, 0.0)).unwrap();
    run(&mut cloth, 10);
    run(&mut moved, 10);
    assert_near("position", moved.positions()[33] - D::xy(500.0, 0.0), cloth.positions()[33], 1e-3);

    cloth.unpin(2).unwrap();
    cloth.pin_top_row().unwrap();
    assert!(cloth.is_pinned(2).unwrap());
    cloth.pin(20).unwrap();
    cloth.reset();
    assert_eq!(cloth.state_hash(), fresh);
    run(&mut cloth, 10);
    assert_eq!(cloth.state_hash(), after_ten);
}

in_both!(
    defaults_are_as_documented,
    gravity_is_the_worlds_until_it_is_set,
    grab_and_throw,
    pushes_add_up_and_last_one_step,
    bounds_hold_until_they_are_cleared,
    teleport_and_reset_disturb_nothing,
);
