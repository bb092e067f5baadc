//! Solids, bounds and self-collision.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

fn run_in<D: Dim>(cloth: &mut GpuCloth<D>, world: &mut World<D>, steps: usize) {
    (0..steps).for_each(|_| _ = cloth.step_in(DT, &mut *world).and(world.step(DT)).unwrap());
    cloth.read_back().unwrap();
}

/// A loose patch 0.2 across, with its middle over `x` and its bottom at `y`.
fn patch<D: Dim>(x: f32, y: f32) -> SoftBodyDef<D> {
    let rows = if D::DIMENSIONS == 2 { 2 } else { 5 };
    SoftBodyDef::grid(5, rows, 0.05).unpinned().at(D::xyz(x - 0.1, y, -0.1)).shear_stiffness(1.0).iterations(4)
}

fn lowest<D: Dim>(cloth: &GpuCloth<D>) -> f32 {
    -greatest(cloth.positions().iter().map(|&at| -D::lift(at).y))
}

fn gpu_matches_cpu_draped_on_a_ball<D: Dim>(gpu: &Gpu) {
    // It shears easily enough not to wrinkle. Wrinkles move by 4% of the size if the CPU's own cloth starts 1 mm aside.
    let def =
        SoftBodyDef::<D>::grid(17, if D::DIMENSIONS == 2 { 2 } else { 17 }, 0.06).unpinned().shear_stiffness(0.005);
    let pair = on_both(gpu, &def.at(D::xyz(-0.48, 0.53, -0.48)).damping(5.0).friction(1.0), |cloth| {
        let mut world = world_with(D::round(0.5), Vec3::ZERO);
        (0..90).for_each(|_| _ = cloth.step_in(DT, &mut world).unwrap());
    });
    under("from the CPU's, over its size", mismatch(&pair) / 0.96, 0.02);
    under("the corner's height", D::lift(pair[0].positions()[0]).y, 0.35);
    under("the deepest particle", greatest(pair[0].positions().iter().map(|at| 0.518 - at.length())), 1e-3);
}

fn lands_on<D: Dim>(gpu: &Gpu, name: &str, shape: Shape<D>, top: f32) {
    // 40 m/s is several times its own thickness in each sub-step, and it starts too far off to know of the shape.
    let mut cloth = GpuCloth::on(gpu, patch::<D>(0.0, 10.0).damping(0.0).friction(1.0)).unwrap();
    let mut world = world_with(shape, Vec3::ZERO);
    cloth.apply_acceleration(D::xyz(0.0, -2400.0, 0.0)).unwrap();
    (0..16).for_each(|_| _ = cloth.step_in(DT, &mut world).unwrap());
    // In 2D it lands on its edge, and the height of its bounce turns on the adapter's rounding. At worst it leaves at
    // 40 m/s: this damping stops that in 5 m, and lets it sink at 1.2 m/s.
    cloth.set_damping(8.0).unwrap();
    let height = |cloth: &GpuCloth<D>| lowest(cloth) - top - cloth.particle_radius();
    for _ in 0..30 {
        run_in(&mut cloth, &mut world, 10);
        if height(&cloth) < 0.004 {
            break;
        }
    }
    under(&format!("its height over {name}"), height(&cloth), 0.004);
    run_in(&mut cloth, &mut world, 10);
    under(&format!("its depth in {name}"), -height(&cloth), 0.004);
}

fn every_shape_stops_fast_cloth(gpu: &Gpu) {
    let slab = [vec3(-2.0, 0.3, -2.0), vec3(2.0, 0.3, -2.0), vec3(0.0, 0.3, 2.0), Vec3::NEG_Y];
    lands_on(gpu, "a sphere", Shape::<D3>::sphere(5.0), 5.0);
    lands_on(gpu, "a capsule", Shape::<D3>::capsule(2.0, 4.0), 5.0);
    lands_on(gpu, "a thin box", Shape::<D3>::cuboid(2.0, 0.002, 2.0), 0.001);
    lands_on(gpu, "a cylinder", Shape::<D3>::cylinder(1.0, 1.0), 0.5);
    lands_on(gpu, "a hull", Shape::<D3>::convex_hull(slab), 0.3);
    lands_on(gpu, "a height field", Shape::<D3>::height_field([0.2; 81], 9, vec2(4.0, 4.0)), 0.2);
    lands_on(gpu, "a circle", Shape::<D2>::circle(5.0), 5.0);
    lands_on(gpu, "a rectangle", Shape::<D2>::rectangle(2.0, 0.002), 0.001);
    lands_on(gpu, "a polygon", Shape::<D2>::convex_hull([vec2(-2.0, 0.3), vec2(2.0, 0.3), vec2(0.0, -1.0)]), 0.3);
    lands_on(gpu, "a segment", Shape::<D2>::segment(vec2(-2.0, 0.1), vec2(2.0, 0.1)), 0.1);
}

fn friction_holds_on_a_gentle_slope_only<D: Dim>(gpu: &Gpu) {
    for (degrees, expected) in [(22.0_f32, 0.0), (35.0, 9.81 * (0.5736 - 0.5 * 0.8192))] {
        let turn = D::Rotation::from_turn(D::flatten_angular(Vec3::Z * degrees.to_radians()));
        let mut world = World::<D>::new(WorldDef::default()).unwrap();
        world.add_body(BodyDef::fixed().rotation(turn).collider(Collider::new(D::block(vec3(9.0, 1.0, 9.0))))).unwrap();
        let def = patch::<D>(0.0, 0.0).rotation(turn).at(turn.rotate(D::xyz(0.0, 0.515, 0.0))).damping(0.0);
        let mut cloth = GpuCloth::on(gpu, def).unwrap();
        run_in(&mut cloth, &mut world, 30);
        under(
            &format!("the error of its acceleration at {degrees}°"),
            (mean::<D>(cloth.velocities()).length() / 0.5 - expected).abs(),
            0.05,
        );
    }
}

fn moving_bodies_carry_it_and_feel_nothing<D: Dim>(gpu: &Gpu) {
    let mut world = World::<D>::new(WorldDef::default()).unwrap();
    let velocity = D::xyz(0.5, 1.0, 0.0);
    let tray = BodyDef::dynamic().gravity_scale(0.0).mass(0.01).velocity(velocity);
    let tray = world.add_body(tray.collider(Collider::new(D::block(vec3(2.0, 0.2, 2.0))))).unwrap();
    let mut cloth = GpuCloth::on(gpu, patch::<D>(0.0, 0.12).damping(0.0)).unwrap();
    run_in(&mut cloth, &mut world, 40);
    assert_eq!(world.body(tray).unwrap().velocity(), velocity);
    under("its speed over the tray", mean::<D>(cloth.velocities()).distance(D::lift(velocity)), 0.01);
    under("its height over the tray", (lowest(&cloth) - 40.0 * DT - 0.115).abs(), 0.002);
}

fn a_turntable_turns_it(gpu: &Gpu) {
    let mut world = World::<D3>::new(WorldDef::default()).unwrap();
    world
        .add_body(BodyDef::kinematic().angular_velocity(Vec3::Y).collider(Collider::<D3>::cuboid(3.0, 0.2, 3.0)))
        .unwrap();
    let mut cloth = GpuCloth::on(gpu, patch::<D3>(0.5, 0.115).damping(0.0)).unwrap();
    run_in(&mut cloth, &mut world, 60);
    let carried: Vec<_> = cloth.positions().iter().map(|&at| Vec3::Y.cross(at)).collect();
    under("its slip", furthest(cloth.velocities(), &carried), 0.01);
}

fn sensors_and_filtered_bodies_let_it_pass<D: Dim>(gpu: &Gpu) {
    let mut world = World::<D>::new(WorldDef::default()).unwrap();
    let slab = || Collider::new(D::block(vec3(2.0, 0.1, 2.0)));
    for (height, collider) in [(0.0, slab().sensor()), (-0.3, slab().filter(Filter::new(2, 3))), (-0.6, slab())] {
        world.add_body(BodyDef::fixed().at(D::xyz(0.0, height, 0.0)).collider(collider)).unwrap();
    }
    let mut cloth = GpuCloth::on(gpu, patch::<D>(0.0, 0.1).filter(Filter::new(1, 1))).unwrap();
    run_in(&mut cloth, &mut world, 40);
    under("its height over the last slab", (lowest(&cloth) + 0.535).abs(), 0.002);
}

fn a_rod_thinner_than_the_spacing_holds_it(gpu: &Gpu) {
    let mut world = World::<D3>::new(WorldDef::default()).unwrap();
    let rod = BodyDef::fixed().rotation(Quat::from_rotation_z(FRAC_PI_2)).collider(Collider::<D3>::capsule(3.0, 0.005));
    world.add_body(rod).unwrap();
    let mut cloth =
        GpuCloth::on(gpu, SoftBodyDef::<D3>::grid(6, 12, 0.1).unpinned().at(vec3(0.0, 0.2, -0.55)).iterations(8))
            .unwrap();
    run_in(&mut cloth, &mut world, 90);
    over("its top", greatest(cloth.positions().iter().map(|at| at.y)), 0.0);
    under("its hem", lowest(&cloth), -0.3);
}

fn it_leaves_a_solid_gently<D: Dim>(gpu: &Gpu) {
    let mut cloth = GpuCloth::on(gpu, patch::<D>(0.0, 0.3)).unwrap();
    let mut world = world_with(D::block(vec3(4.0, 1.0, 4.0)), Vec3::ZERO);
    run_in(&mut cloth, &mut world, 2);
    under("its speed", mean::<D>(cloth.velocities()).length(), 2.1);
    run_in(&mut cloth, &mut world, 50);
    under("its height", (lowest(&cloth) - 0.515).abs(), 0.002);
}

fn bounds_hold_as_on_the_cpu_until_cleared<D: Dim>(gpu: &Gpu) {
    let bounds = Aabb::new(D::xyz(-1.0, -1.0, -1.0), D::xyz(1.0, 1.0, 1.0));
    let def = patch::<D>(0.0, -0.8).gravity(D::xyz(6.0, -9.0, 0.0)).iterations(16);
    let mut pair = on_both(gpu, &def, |cloth| {
        cloth.set_bounds(bounds).unwrap();
        (0..30).for_each(|_| _ = cloth.step(DT).unwrap());
    });
    under("from the CPU's", mismatch(&pair), 0.005);
    let cloth = pair[0].as_gpu_mut().unwrap();
    under("its height", (lowest(cloth) + 0.985).abs(), 1e-4);
    cloth.clear_bounds();
    run(cloth, 20);
    under("its height with none", lowest(cloth), -1.3);
    cloth.set_bounds(bounds).unwrap();
    run(cloth, 1);
    over("its height with them back", lowest(cloth), -0.9851);
}

fn crumpled_cloth_stays_apart_only_if_asked<D: Dim>(gpu: &Gpu) {
    let narrowest = |def: SoftBodyDef<D>| {
        let mut cloth = GpuCloth::on(gpu, def).unwrap();
        let gaps = (0..160).map(|frame| {
            cloth.apply_acceleration(D::xyz(if frame / 40 % 2 == 0 { 2.0 } else { -2.0 }, 0.0, 0.0)).unwrap();
            cloth.attract(D::xyz(0.0, -1.5, 0.3), 3.0, 30.0).unwrap();
            run(&mut cloth, 1);
            -narrowest_gap(&cloth)
        });
        -greatest(gaps)
    };
    let def = D::sheet(10, 8, 0.5).at(D::xyz(if D::DIMENSIONS == 2 { 2.25 } else { -2.25 }, 0.0, 0.0));
    // In its own plane it crumples only if it is limp.
    let def = if D::DIMENSIONS == 2 { def.shear_stiffness(0.0).bend_stiffness(0.0).fold_stiffness(0.0) } else { def };
    under("the narrowest gap by default", narrowest(def.clone().iterations(4)), 0.7);
    over("with self-collision", narrowest(def.self_collision(true)), 0.9);
}

fn flat_cloth_never_meets_itself<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(12, 12, 0.1).unpinned().gravity(D::Vector::ZERO).particle_radius(0.2);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    let rest = cloth.positions().to_vec();
    cloth.set_self_collision(true).unwrap();
    run(&mut cloth, 10);
    under("its move", furthest(cloth.positions(), &rest), 1e-4);
}

fn a_crowded_cell_loses_no_particle<D: Dim>(gpu: &Gpu) {
    // Every other particle of every other row is in one cell, and they are at the very same places in pairs.
    let def =
        SoftBodyDef::<D>::grid(24, 24, 1.0).unpinned().gravity(D::Vector::ZERO).self_collision(true).damping(30.0);
    let def = def
        .stiffness(0.0)
        .shear_stiffness(0.0)
        .bend_stiffness(0.0)
        .fold_stiffness(0.0)
        .particle_radius(0.05)
        .iterations(8);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    for number in 0..144 {
        let [x, y, z] = [1.3, 2.1, 0.7].map(|rate| 0.05 * ((number / 2) as f32 * rate).sin());
        cloth.set_position(number / 12 * 48 + number % 12 * 2, D::xyz(x - 5.1, y - 5.1, z - 5.1)).unwrap();
    }
    under("the narrowest gap at first", narrowest_gap(&cloth), 0.1);
    run(&mut cloth, 60);
    over("the narrowest gap after", narrowest_gap(&cloth), 0.9);
}

on_gpu!(both:
    gpu_matches_cpu_draped_on_a_ball,
    friction_holds_on_a_gentle_slope_only,
    moving_bodies_carry_it_and_feel_nothing,
    sensors_and_filtered_bodies_let_it_pass,
    it_leaves_a_solid_gently,
    bounds_hold_as_on_the_cpu_until_cleared,
    crumpled_cloth_stays_apart_only_if_asked,
    flat_cloth_never_meets_itself,
    a_crowded_cell_loses_no_particle,
);
on_gpu!(every_shape_stops_fast_cloth, a_turntable_turns_it, a_rod_thinner_than_the_spacing_holds_it);
