//! Pins, grabs and edits.

use crate::support::*;

fn pins_hold_move_and_let_go<D: Dim>(gpu: &Gpu) {
    let target = D::xyz(0.02, 0.05, 0.0);
    let pair = on_both(gpu, &D::curtain(6, 6, 0.1).bend_stiffness(0.5).damping(4.0).iterations(10), |cloth| {
        assert!(cloth.is_pinned(5).unwrap() && !cloth.is_pinned(6).unwrap());
        let held = cloth.positions()[1];
        (2..6).for_each(|index| cloth.unpin(index).unwrap());
        cloth.set_position(0, target).unwrap();
        (0..15).for_each(|_| _ = cloth.step(DT).unwrap());
        cloth.read_back().unwrap();
        under("a pin's drift", furthest(&cloth.positions()[..2], &[target, held]), 1e-6);
        // It must be caught where it is, and not where it was last read.
        (0..5).for_each(|_| _ = cloth.step(DT).unwrap());
        cloth.pin_top_row().unwrap();
        (0..60).for_each(|_| _ = cloth.step(DT).unwrap());
    });
    under("from the CPU's", mismatch(&pair), 0.01);
    under("the corner that fell", D::lift(pair[0].positions()[5]).y, -0.05);
    assert_eq!(pair[0].velocities()[5], D::Vector::ZERO);
}

fn a_grab_follows_exactly_and_throws<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(5, 5, 0.1).gravity(D::Vector::ZERO).damping(0.0);
    let mut cloth = GpuCloth::on(gpu, def.unpinned().pin(0).iterations(4)).unwrap();
    let start = cloth.positions()[4];
    assert_eq!(cloth.grab(D::xyz(9.0, 0.0, 0.0), 1.0), Ok(None));
    assert_eq!(cloth.grab(D::xyz(0.01, 0.0, 0.0), 0.2), Ok(Some(1)), "the nearest is pinned");
    assert_eq!(cloth.grab(start, 0.2), Ok(Some(4)));
    cloth.unpin(0).unwrap();
    let velocity = D::xyz(2.0, -0.5, 0.0);
    for step in 1..=40 {
        cloth.move_grab(start + velocity * (step as f32 * DT)).and(cloth.step(DT)).unwrap();
    }
    cloth.read_back().unwrap();
    let end = start + velocity * (40.0 * DT);
    assert_eq!((cloth.positions()[4], cloth.is_pinned(4)), (end, Ok(false)));
    under("the error of its velocity", (cloth.velocities()[4] - velocity).length(), 1e-3);

    cloth.move_grab(D::xyz(50.0, 0.0, 0.0)).unwrap();
    cloth.release_grab();
    assert_eq!((cloth.positions()[4], cloth.grabbed()), (end, None));
    cloth.set_stiffness(0.0).and(cloth.set_shear_stiffness(0.0)).and(cloth.set_bend_stiffness(0.0)).unwrap();
    cloth.set_fold_stiffness(0.0).unwrap();
    run(&mut cloth, 6);
    under("the error of its flight", (cloth.positions()[4] - end - velocity * 0.1).length(), 1e-3);
}

fn a_body_carries_its_pins_until_it_is_removed<D: Dim>(gpu: &Gpu) {
    let mut world = World::<D>::new(WorldDef::default()).unwrap();
    let pole = BodyDef::kinematic().velocity(D::xyz(1.0, 0.0, 0.0)).angular_velocity(D::flatten_angular(Vec3::Z));
    let pole = world.add_body(pole).unwrap();
    let mut cloth = GpuCloth::on(gpu, D::curtain(4, 4, 0.1).unpinned().iterations(4)).unwrap();
    let local = cloth.positions()[3];
    cloth.pin_to_body(3, &world, pole).unwrap();
    let mut run_in = |world: &mut World<D>, steps| {
        (0..steps).for_each(|_| _ = cloth.step_in(DT, &mut *world).and(world.step(DT)).unwrap());
        cloth.read_back().unwrap();
        (cloth.positions()[3], mean::<D>(cloth.positions()), cloth.is_pinned(3).unwrap())
    };
    let (at, middle, is_pinned) = run_in(&mut world, 30);
    under("the pin, from its place", (at - world.body(pole).unwrap().pose().transform_point(local)).length(), 1e-3);
    under("the rest, from the pin", middle.distance(D::lift(at)), 0.3);
    world.remove_body(pole).unwrap();
    let (fallen, _, is_still_pinned) = run_in(&mut world, 30);
    assert!(is_pinned && !is_still_pinned);
    over("its fall", D::lift(at - fallen).y, 0.4);
}

fn teleport_disturbs_nothing_and_reset_starts_over<D: Dim>(gpu: &Gpu) {
    let (def, offset) = (D::sheet(6, 6, 0.1).iterations(4).at(D::xyz(1.0, 2.0, 3.0)), D::xyz(30.0, -4.0, 2.0));
    let [mut moved, mut left] = [0, 1].map(|_| GpuCloth::on(gpu, &def).unwrap());
    let rest = left.positions().to_vec();
    for cloth in [&mut moved, &mut left] {
        cloth.apply_acceleration(D::xyz(80.0, 0.0, 0.0)).unwrap();
        (0..10).for_each(|_| _ = cloth.step(DT).unwrap());
        cloth.set_position(0, rest[0] + D::xyz(0.0, 0.01, 0.0)).unwrap();
    }
    moved.teleport(offset).unwrap();
    for steps in [0, 10] {
        run(&mut moved, steps);
        run(&mut left, steps);
        let expected: Vec<_> = left.positions().iter().map(|&at| at + offset).collect();
        under("from one that stayed", furthest(moved.positions(), &expected), 1e-4);
    }

    moved.unpin(0).and(moved.pin(20)).and(moved.step(DT)).unwrap();
    moved.reset();
    moved.read_back().unwrap();
    assert_eq!((moved.positions(), moved.is_pinned(0), moved.is_pinned(20)), (&*rest, Ok(true), Ok(false)));
    let mut fresh = GpuCloth::on(gpu, &def).unwrap();
    run(&mut moved, 10);
    run(&mut fresh, 10);
    assert_eq!(moved.positions(), fresh.positions());
}

fn everything_follows_a_shift_of_the_origin<D: Dim>(gpu: &Gpu) {
    let (origin, room) = (D::xyz(32.0, -4.0, 2.0), Aabb::new(D::xyz(-1.0, 1.7, -1.0), D::xyz(4.0, 4.0, 6.0)));
    let def = D::curtain(6, 6, 0.1).iterations(4).at(D::xyz(1.0, 2.25, 3.0)).bounds(room);
    let [mut shifted, mut left] = [0, 1].map(|_| GpuCloth::on(gpu, &def).unwrap());
    let start = left.positions()[0];
    // Steps are still in flight, and a pin's move and a push are waiting.
    for cloth in [&mut shifted, &mut left] {
        (0..10).for_each(|_| _ = cloth.step(DT).unwrap());
        cloth.set_position(0, start + D::xyz(0.0, 0.01, 0.0)).unwrap();
        cloth.attract(start + D::xyz(1.0, 0.0, 0.5), 3.0, 60.0).unwrap();
    }
    assert!(shifted.shift_origin(D::xyz(f32::NAN, 0.0, 0.0)).is_err());
    shifted.shift_origin(origin).unwrap();
    assert_eq!((shifted.bounds(), shifted.origin()), (Some(room.translated(-origin)), left.origin() - origin));
    let compare = |what, shifted: &mut GpuCloth<D>, left: &mut GpuCloth<D>, steps| {
        run(shifted, steps);
        run(left, steps);
        let expected: Vec<_> = left.positions().iter().map(|&at| at - origin).collect();
        under(what, furthest(shifted.positions(), &expected), 1e-3);
        under("their velocities", furthest(shifted.velocities(), left.velocities()), 0.02);
    };
    compare("at once", &mut shifted, &mut left, 0);
    compare("later", &mut shifted, &mut left, 10);
    under("the pin", (shifted.positions()[0] + origin - start - D::xyz(0.0, 0.01, 0.0)).length(), 1e-5);

    shifted.reset();
    left.reset();
    compare("after a reset", &mut shifted, &mut left, 0);
    for cloth in [&mut shifted, &mut left] {
        (0..6).for_each(|index| cloth.unpin(index).unwrap());
    }
    compare("as they land on the bounds", &mut shifted, &mut left, 8);
    run(&mut shifted, 30);
    over("the lowest", -greatest(lifted::<D>(shifted.positions()).iter().map(|at| -at.y)), 5.7);
}

fn thousands_of_edits_all_arrive<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(70, 47, 0.1).unpinned().gravity(D::Vector::ZERO).iterations(1);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    let moved: Vec<_> = cloth.positions().iter().map(|&at| at + D::xyz(0.0, 3.0, 0.0)).collect();
    (0..moved.len()).for_each(|index| cloth.set_position(index, moved[index]).unwrap());
    run(&mut cloth, 2);
    under("from where they were put", furthest(cloth.positions(), &moved), 1e-4);
}

on_gpu!(both:
    pins_hold_move_and_let_go,
    a_grab_follows_exactly_and_throws,
    a_body_carries_its_pins_until_it_is_removed,
    teleport_disturbs_nothing_and_reset_starts_over,
    everything_follows_a_shift_of_the_origin,
    thousands_of_edits_all_arrive,
);
