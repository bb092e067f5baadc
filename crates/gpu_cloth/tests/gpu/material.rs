//! The material, against the CPU's and against theory.

use std::f32::consts::PI;

use crate::support::*;

fn gpu_moves_every_particle<D: Dim>(gpu: &Gpu) {
    // The last ends just after the edges of tiles.
    for (cols, rows) in [(2, 2), (9, 7), (8, 8), (13, 5), (43, 6), (25, 25)] {
        let def = SoftBodyDef::<D>::grid(cols, rows, 0.1).unpinned();
        let pair = on_both(gpu, &def, |cloth| (0..12).for_each(|_| _ = cloth.step(DT).unwrap()));
        under(&format!("{} particles from the CPU's", cols * rows), mismatch(&pair), 1e-3);
        over("the fall", -D::lift(pair[0].positions()[0]).y, 0.18);
    }
    let too_many = GpuCloth::on(gpu, SoftBodyDef::<D>::grid(4000, 4000, 0.01));
    assert!(matches!(too_many, Err(Error::OutOfRange { name: "particle count", .. })));
}

fn gpu_matches_cpu_hanging<D: Dim>(gpu: &Gpu) {
    let plain = D::sheet(21, 21, 0.05).damping(6.0);
    let soft = D::curtain(12, 12, 0.1).stiffness(0.1).damping(12.0).iterations(4);
    let from_corners = D::curtain(16, 12, 0.1).unpinned().pin(0).pin(15).damping(12.0);
    let by_compliance = D::curtain(8, 12, 0.1).total_mass(3.0).stretch_compliance(0.01).damping(12.0).iterations(4);
    for (name, def, size, steps) in [
        ("plain", plain, 1.0, 120),
        ("soft", soft, 1.1, 50),
        ("corners", from_corners, 1.1, 50),
        ("compliance", by_compliance, 1.1, 50),
    ] {
        let pair = on_both(gpu, &def, |cloth| (0..steps).for_each(|_| _ = cloth.step(DT).unwrap()));
        under(&format!("{name}, over its size"), mismatch(&pair) / size, 0.02);
        under("the hem's height", D::lift(*pair[0].positions().last().unwrap()).y, -0.98 * size);
    }
}

fn a_stiff_ledge_droops_as_on_the_cpu(gpu: &Gpu) {
    let def = (6..12).fold(SoftBodyDef::<D3>::grid(6, 11, 0.1), SoftBodyDef::pin).bend_stiffness(0.4).damping(8.0);
    let pair = on_both(gpu, &def, |cloth| (0..60).for_each(|_| _ = cloth.step(DT).unwrap()));
    under("from the CPU's", mismatch(&pair), 0.02);
    over("the tip's reach", pair[0].positions()[63].z, 0.7);
    under("its height", pair[0].positions()[63].y, -0.1);
}

/// The sharpest turn along a row or a column in 2D, and the sharpest hinge in 3D, in degrees.
fn sharpest_fold<D: Dim>(cloth: &AnyCloth<D>) -> f32 {
    let (at, cols) = (lifted::<D>(cloth.positions()), cloth.grid().unwrap().cols);
    let mut angles = Vec::new();
    if D::DIMENSIONS == 2 {
        let rows = (0..at.len()).filter(|index| index % cols + 2 < cols).map(|index| (index, 1));
        for (a, step) in rows.chain((0..at.len() - 2 * cols).map(|index| (index, cols))) {
            angles.push((at[a + step] - at[a]).angle_between(at[a + 2 * step] - at[a + step]));
        }
    } else {
        let mut normals = std::collections::HashMap::new();
        for [a, b, c] in cloth.triangles().iter().map(|corners| corners.map(|corner| corner as usize)) {
            let normal = (at[b] - at[a]).cross(at[c] - at[a]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                angles.extend(
                    normals.insert((from.min(to), from.max(to)), normal).map(|other| normal.angle_between(other)),
                );
            }
        }
    }
    greatest(angles).to_degrees()
}

/// A limp strip that sticks out from two pinned rows. Gravity would fold it right back.
fn folded_back<D: Dim>(limit: f32) -> SoftBodyDef<D> {
    let cols = if D::DIMENSIONS == 2 { 2 } else { 6 };
    let def = (cols..2 * cols).fold(SoftBodyDef::grid(cols, 9, 0.1), SoftBodyDef::pin);
    let gravity = if D::DIMENSIONS == 2 { vec3(3.0, -9.0, 0.0) } else { vec3(0.0, -3.0, -9.0) };
    // In 2D it can fold only by shearing. In 3D shear would let it pleat, in a way that the least thing changes.
    let def = def.shear_stiffness(if D::DIMENSIONS == 2 { 0.0 } else { 0.85 });
    def.gravity(D::flatten(gravity)).bend_stiffness(0.0).damping(5.0).max_fold_angle(limit.to_radians())
}

fn gpu_matches_cpu_folded<D: Dim>(gpu: &Gpu) {
    for limit in [30.0, 90.0, 120.0] {
        let pair = on_both(gpu, &folded_back::<D>(limit), |cloth| (0..130).for_each(|_| _ = cloth.step(DT).unwrap()));
        under(&format!("{limit}°, from the CPU's, over its size"), mismatch(&pair) / 0.8, 0.02);
        under("the sharpest fold, from the limit", (sharpest_fold(&pair[0]) - limit).abs(), 2.0);
    }
}

fn the_fold_limit_can_be_off_and_be_lowered<D: Dim>(gpu: &Gpu) {
    let mut cloth = AnyCloth::on(gpu, folded_back::<D>(60.0).fold_stiffness(0.0).iterations(8)).unwrap();
    run(cloth.as_gpu_mut().unwrap(), 65);
    over("with no fold stiffness", sharpest_fold(&cloth), 140.0);
    cloth.set_max_fold_angle(PI).and(cloth.set_fold_stiffness(1.0)).unwrap();
    run(cloth.as_gpu_mut().unwrap(), 5);
    over("with no limit", sharpest_fold(&cloth), 140.0);
    cloth.set_max_fold_angle(PI / 3.0).unwrap();
    run(cloth.as_gpu_mut().unwrap(), 65);
    under("lowered", sharpest_fold(&cloth), 62.0);
}

fn constraints_keep_momentum_across_tiles<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(40, 30, 0.02)
        .iterations(8)
        .unpinned()
        .gravity(D::Vector::ZERO)
        .damping(0.0)
        .max_fold_angle(0.3);
    let mut cloth = GpuCloth::on(gpu, def.bend_stiffness(0.5).shear_stiffness(1.0)).unwrap();
    for index in 0..cloth.particle_count() {
        let [x, y, z] = [1.3, 2.1, 0.7].map(|rate| (index as f32 * rate).sin());
        cloth.set_velocity(index, D::xyz(2.0 * x + 0.5, 2.0 * y, 2.0 * z)).unwrap();
    }
    let (before, start) = (mean::<D>(cloth.velocities()), cloth.velocities().to_vec());
    run(&mut cloth, 15);
    over("the change of some velocity", furthest(cloth.velocities(), &start), 1.0);
    under("the change of the mean", mean::<D>(cloth.velocities()).distance(before), 1e-3);
}

/// How much longer than at rest the longest column is.
fn stretch<D: Dim>(cloth: &GpuCloth<D>) -> f32 {
    let (grid, at) = (cloth.grid().unwrap(), cloth.positions());
    let length = |col: usize| {
        (1..grid.rows).map(|row| (at[row * grid.cols + col] - at[(row - 1) * grid.cols + col]).length()).sum::<f32>()
    };
    greatest((0..grid.cols).map(length)) / (grid.spacing * (grid.rows - 1) as f32) - 1.0
}

fn gpu_large_sheet_hangs(gpu: &Gpu) {
    // The floor is just under the hem: that of the bounds, or else a box.
    let def = D3::curtain(100, 80, 0.04).self_collision(true).particle_radius(0.024).max_fold_angle(PI).damping(14.0);
    let bounded = def.clone().bounds(Aabb::new(vec3(-1.0, -3.26, -0.2), vec3(5.0, 1.0, 0.2)));
    for (def, floor) in [(def, -3.26), (bounded, -50.0)] {
        let mut world = world_with(D3::block(Vec3::splat(10.0)), Vec3::Y * (floor - 5.0));
        let mut cloth = GpuCloth::on(gpu, def.stiffness(1.0).bend_stiffness(0.0)).unwrap();
        cloth.set_read_back_mode(ReadBack::Blocking);
        let (mut longest, mut gap) = (0.0_f32, f32::MAX);
        for step in 0..24 {
            if step == 12 {
                // It has hung for over half a bounce. Now it is thrown on the floor, to pile up.
                (0..100).for_each(|index| cloth.unpin(index).unwrap());
                (0..8000).for_each(|index| {
                    cloth.set_velocity(index, vec3(0.0, -2.0, (index / 100 % 2) as f32 - 0.5)).unwrap()
                });
                cloth.set_damping(0.0).unwrap();
            }
            cloth.step_in(DT, &mut world).unwrap();
            (longest, gap) = (longest.max(stretch(&cloth)), gap.min(narrowest_gap(&cloth)));
        }
        under("the greatest stretch", longest, 0.02);
        over("the narrowest gap, over 2 × size", gap, 0.9);
        under("the same, which shows that it met itself", gap, 1.01);
    }
}

fn a_fine_strip_keeps_its_length<D: Dim>(gpu: &Gpu) {
    // Without tethers, so many links in so few sub-steps would hang 80% too long.
    let mut cloth = GpuCloth::on(gpu, D::curtain(2, 96, 0.01).iterations(4).stiffness(1.0).damping(20.0)).unwrap();
    run(&mut cloth, 25);
    under("stretch", stretch(&cloth), 0.01);
    // Its softness is still its own, 2% × 0.95 × (1 − s)/s, on top of the 0.8% that the solver may add.
    cloth.set_stiffness(0.2).unwrap();
    run(&mut cloth, 45);
    under("stretch at stiffness 0.2, from 8.4%", (stretch(&cloth) - 0.084).abs(), 0.005);
    (0..2).for_each(|index| cloth.unpin(index).unwrap());
    run(&mut cloth, 10);
    over("the fall once unpinned", -mean::<D>(cloth.velocities()).y, 0.45);
}

fn a_fine_strip_with_no_pins_keeps_its_length<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(144, 2, 0.01).unpinned().iterations(6).stiffness(1.0).damping(6.0).friction(1.0);
    let length =
        |cloth: &AnyCloth<D>| cloth.positions()[..144].windows(2).map(|ends| (ends[1] - ends[0]).length()).sum::<f32>();
    let [on_gpu, on_cpu] = on_both(gpu, &def.clone().at(D::xyz(-0.715, 0.31, -0.005)), |cloth| {
        let mut world = world_with(D::round(0.3), Vec3::ZERO);
        (0..50).for_each(|_| _ = cloth.step_in(DT, &mut world).unwrap());
    });
    under("over a ball, its end's height", D::lift(on_gpu.positions()[0]).y, -0.1);
    over("its stretch with links alone", length(&on_cpu) / 1.43 - 1.0, 0.1);
    under("with stays", length(&on_gpu) / 1.43 - 1.0, 0.03);

    let mut held = AnyCloth::on(gpu, def.gravity(D::xyz(9.81, 0.0, 0.0))).unwrap();
    held.grab(D::Vector::ZERO, 0.001).unwrap();
    run(held.as_gpu_mut().unwrap(), 30);
    under("hanging from a grab", length(&held) / 1.43 - 1.0, 0.02);
}

fn a_sheet_with_far_too_few_substeps_comes_to_rest(gpu: &Gpu) {
    // Its links alone would stretch by 100%, as those of a million particles would.
    let def = SoftBodyDef::<D3>::grid(48, 48, 0.02).at(vec3(-0.47, 0.31, -0.47)).iterations(2).stiffness(1.0);
    let (loose, def) = (def.clone().unpinned().damping(5.0).friction(1.0), def.damping(5.0));
    for (name, def, ball, longest) in [
        ("an edge", def, -9.0, 0.01),
        ("corners", loose.clone().pin(0).pin(47), -9.0, 0.04),
        ("a ball", loose, 0.0, 0.1),
    ] {
        let mut cloth = GpuCloth::on(gpu, def.self_collision(true)).unwrap();
        let mut world = world_with(D3::round(0.3), Vec3::Y * ball);
        (0..150).for_each(|_| _ = cloth.step_in(DT, &mut world).unwrap());
        cloth.read_back().unwrap();
        under(&format!("on {name}, its longest column's stretch"), stretch(&cloth), longest);
        // A few particles in the wrinkles on the ball keep twitching, as they do on the CPU with so few sub-steps.
        under("its mean speed", cloth.velocities().iter().map(|velocity| velocity.length() / 2304.0).sum(), 0.015);
    }
}

fn the_sag_is_the_same_at_any_rate<D: Dim>(gpu: &Gpu) {
    let sag = |steps: &[f32]| {
        let mut cloth = GpuCloth::on(gpu, D::curtain(4, 11, 0.1).stiffness(0.1).damping(14.0).iterations(4)).unwrap();
        let count = (0.8 / steps.iter().sum::<f32>()) as usize * steps.len();
        steps.iter().cycle().take(count).for_each(|&dt| _ = cloth.step(dt).unwrap());
        cloth.read_back().unwrap();
        stretch(&cloth)
    };
    let usual = sag(&[DT]);
    over("the sag", usual, 0.1);
    // The uneven ones take odd numbers of sub-steps too.
    for steps in [&[1.0 / 30.0][..], &[1.0 / 240.0], &[0.003, 0.0301, 0.011]] {
        under(&format!("the change at {steps:?}"), (sag(steps) / usual - 1.0).abs(), 0.05);
    }
}

fn pixels_and_far_places_change_nothing<D: Dim>(gpu: &Gpu) {
    let swung = |metre: f32, at: Vec3| {
        let def =
            D::sheet(8, 8, 0.1 * metre).units_per_metre(metre).at(D::flatten(at)).wind(D::xyz(0.0, 0.0, 9.0 * metre));
        let mut cloth = GpuCloth::on(gpu, def.self_collision(true).iterations(4)).unwrap();
        cloth.apply_acceleration(D::xyz(50.0 * metre, 0.0, 0.0)).unwrap();
        run(&mut cloth, 25);
        cloth.positions().iter().map(|&position| (D::lift(position) - at) / metre).collect::<Vec<_>>()
    };
    let usual = swung(1.0, Vec3::ZERO);
    under("in pixels", furthest(&swung(30.0, Vec3::ZERO), &usual), 1e-3);
    under("5 km away", furthest(&swung(1.0, Vec3::X * 5000.0), &usual), 1e-3);
}

fn a_cloth_that_flies_far_stays_precise(gpu: &Gpu) {
    let def = SoftBodyDef::<D3>::grid(6, 6, 0.01).unpinned().gravity(Vec3::ZERO).damping(0.0).iterations(1);
    let mut cloth = GpuCloth::on(gpu, def).unwrap();
    cloth.set_read_back_mode(ReadBack::Blocking);
    (0..36).for_each(|index| cloth.set_velocity(index, vec3(400.0, 0.0, 0.0)).unwrap());
    (0..100).for_each(|_| _ = cloth.step(0.1).unwrap());
    under("its place after 4 km", (cloth.positions()[0].x - 4000.0).abs(), 0.05);
    under("its shaking", furthest(cloth.velocities(), &[Vec3::X * 400.0; 36]), 0.02);
}

on_gpu!(both:
    gpu_moves_every_particle,
    gpu_matches_cpu_hanging,
    gpu_matches_cpu_folded,
    the_fold_limit_can_be_off_and_be_lowered,
    constraints_keep_momentum_across_tiles,
    a_fine_strip_keeps_its_length,
    a_fine_strip_with_no_pins_keeps_its_length,
    the_sag_is_the_same_at_any_rate,
    pixels_and_far_places_change_nothing,
);
on_gpu!(
    a_stiff_ledge_droops_as_on_the_cpu,
    gpu_large_sheet_hangs,
    a_sheet_with_far_too_few_substeps_comes_to_rest,
    a_cloth_that_flies_far_stays_precise
);
