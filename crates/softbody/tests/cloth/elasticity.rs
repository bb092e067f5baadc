//! Solids with a Young's modulus, dents, painted stiffness and stitches.

use std::f32::consts::{PI, TAU};

use crate::measures::*;

in_both!(
    a_cantilever_bends_as_beam_theory_says,
    a_bar_stretches_and_thins_by_its_moduli,
    an_elastic_solid_survives_a_hard_fall_and_a_squash,
    a_dent_stays_only_past_the_yield,
    a_bent_wire_stays_bent,
    painted_stiffness_is_that_of_its_place,
    stitches_draw_pieces_together_and_bear_them,
);

/// In kg/m³. A 2D body is a slab of it too.
const DENSITY: f32 = 1000.0;

fn pin_where<D: Dim>(body: &mut SoftBody<D>, is_pinned: impl Fn(Vec3) -> bool) -> Vec<usize> {
    let chosen: Vec<_> = (0..body.particle_count()).filter(|&index| is_pinned(at(body, index))).collect();
    chosen.iter().for_each(|&index| body.pin(index).unwrap());
    chosen
}

fn a_cantilever_bends_as_beam_theory_says<D: Dim>() {
    let (length, depth, modulus, gravity) = (1.6_f32, 0.2_f32, 1e6, 0.2);
    for (across, poisson) in [(2.0, 0.3), (4.0, 0.3), (2.0, 0.45), (4.0, 0.45)] {
        let def =
            SoftBodyDef::<D>::block(D::vector(vec3(length, depth, depth)), depth / across).at(D::xy(0.5 * length, 0.0));
        let mut beam =
            make(def.young_modulus(modulus).poisson_ratio(poisson).gravity(D::xy(0.0, -gravity)).damping(5.0));
        pin_where(&mut beam, |at| at.x < 1e-3);
        beam.set_can_sleep(false).unwrap();
        run(&mut beam, 400);
        // δ = q·L⁴/(8·E·I), with q = ρ·g·A and I = A·d²/12.
        let sag = 1.5 * DENSITY * gravity * length.powi(4) / (modulus * depth * depth);
        assert_percent("sag", -lowest(&beam) - 0.5 * depth, sag, 10.0);
    }
}

fn a_bar_stretches_and_thins_by_its_moduli<D: Dim>() {
    let def = SoftBodyDef::<D>::block(D::vector(vec3(0.2, 2.0, 0.2)), 0.1).at(D::xy(0.0, -1.0));
    let mut bar = make(def.young_modulus(1e6).poisson_ratio(0.3).damping(20.0));
    pin_where(&mut bar, |at| at.y > -1e-3);
    let waist: Vec<_> = (0..bar.particle_count())
        .filter(|&index| (at(&bar, index).y + 1.0).abs() < 0.15 && at(&bar, index).x.abs() > 0.09)
        .collect();
    run(&mut bar, 120);
    let strain = DENSITY * GRAVITY / 1e6;
    assert_percent("stretch", -lowest(&bar) - 2.0, 2.0 * strain, 10.0);
    let half_width = waist.iter().map(|&index| at(&bar, index).x.abs()).sum::<f32>() / waist.len() as f32;
    assert_percent("thinning", 1.0 - half_width / 0.1, 0.3 * strain, 10.0);
}

fn an_elastic_solid_survives_a_hard_fall_and_a_squash<D: Dim>() {
    for (modulus, poisson) in [(3e4, 0.49), (1e6, 0.0), (2e11, 0.3)] {
        let mut scene = Scene::<D>::sleepy();
        scene.floor();
        let def = SoftBodyDef::<D>::block(D::Vector::splat(0.6), 0.2).young_modulus(modulus).poisson_ratio(poisson);
        let mut cube = make(def.at(D::xy(0.0, 5.0)).rotation(D::turned(0.5)));
        for step in 0..900 {
            run_in(&mut cube, &mut scene, 1);
            assert!(step < 60 || lowest(&cube) < 4.5, "at {modulus} Pa it bounced as high as it fell from");
        }
        assert!(!cube.is_awake(), "at {modulus} Pa it moves at {}", fastest(&cube));
        let volume = 0.6_f32.powi(D::DIMENSIONS as i32);
        // Its own weight presses it by ρ·g·h/2, and a slab loses (1 − ν) of the strain from its area.
        let squeezed = DENSITY * GRAVITY * 0.3 / modulus * (1.0 - (D::DIMENSIONS - 1) as f32 * poisson);
        let volume = volume * (1.0 - squeezed);
        assert_percent("volume", cube.volume().unwrap(), volume, 2.0);
        if modulus < 1e5 {
            (0..cube.particle_count())
                .for_each(|index| cube.set_position(index, D::flatten(at(&cube, index).with_y(0.06))).unwrap());
            run_in(&mut cube, &mut scene, 600);
            assert_percent("volume after the squash", cube.volume().unwrap(), volume, 2.0);
        }
    }
}

#[test]
fn a_closed_mesh_or_an_outline_is_filled() {
    let (rounds, sides) = (32, 16);
    let vertices = (0..rounds * sides).map(|index| {
        let (round, side) = (TAU * (index / sides) as f32 / rounds as f32, TAU * (index % sides) as f32 / sides as f32);
        Quat::from_rotation_y(round) * vec3(1.0 + 0.4 * side.cos(), 0.4 * side.sin(), 0.0)
    });
    let corner = |round: u32, side: u32| round % rounds * sides + side % sides;
    let squares = (0..rounds * sides)
        .map(|at| [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(a, b)| corner(at / sides + a, at % sides + b)));
    let triangles: Vec<_> = squares.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let exact = make(SoftBodyDef::mesh(vertices.clone(), &triangles)).volume().unwrap();
    let mut ring = make(SoftBodyDef::<D3>::filled(vertices.clone(), &triangles, 0.15).at(Vec3::Y));
    assert_percent("volume", ring.volume().unwrap(), exact, 5.0);
    assert_percent("mass", ring.total_mass(), 1000.0 * exact, 5.0);
    assert!(points(&ring).all(|at| vec2(at.x, at.z).length() > 0.5), "the hole is filled");
    let mut scene = Scene::<D3>::new();
    scene.floor();
    run_in(&mut ring, &mut scene, 180);
    assert_under("speed", fastest(&ring), 0.1);
    assert!(SoftBody::new(SoftBodyDef::<D3>::filled(vertices, &triangles[1..], 0.15)).is_err());

    let star = (0..10).map(|index| {
        vec2(1.0, 0.0).rotate(tumult::glam::Vec2::from_angle(0.2 * PI * index as f32)) * [1.0, 0.5][index % 2]
    });
    assert_percent("area", make(SoftBodyDef::<D2>::filled(star, 0.08)).volume().unwrap(), 2.5 * (0.2 * PI).sin(), 3.0);
}

/// Carries some particles by `shift` in a second, holds them there, and lets go.
fn press<D: Dim>(body: &mut SoftBody<D>, pressed: &[usize], shift: D::Vector) {
    pressed.iter().for_each(|&index| body.pin(index).unwrap());
    for _ in 0..60 {
        pressed.iter().for_each(|&index| body.set_position(index, body.positions()[index] + shift * DT).unwrap());
        run(body, 1);
    }
    run(body, 30);
    pressed.iter().for_each(|&index| body.unpin(index).unwrap());
    run(body, 300);
}

fn a_dent_stays_only_past_the_yield<D: Dim>() {
    let block =
        SoftBodyDef::<D>::block(D::vector(vec3(1.6, 0.6, 0.4)), 0.1).gravity(D::xy(0.0, 0.0)).yield_strain(0.03);
    for def in [block.clone(), block.young_modulus(1e5)] {
        for (depth, kept) in [(0.005, -0.001..0.001), (0.15, 0.09..0.15)] {
            let mut block = make(def.clone());
            pin_where(&mut block, |at| at.y < -0.29);
            let top = |x: f32| {
                (0..block.particle_count())
                    .filter(|&index| at(&block, index).y > 0.29 && (at(&block, index).x - x).abs() < 0.11)
                    .collect::<Vec<_>>()
            };
            let (dent, far, volume) = (top(-0.4), top(0.8)[0], block.volume().unwrap());
            press(&mut block, &dent, D::xy(0.0, -depth));
            let left = 0.3 - at(&block, dent[dent.len() / 2]).y;
            assert!(kept.contains(&left), "a press of {depth} leaves {left}");
            assert_near("height far from the dent", at(&block, far).y, 0.3, 0.01);
            assert_percent("volume", block.volume().unwrap(), volume, 3.0);
            block.reset();
            assert_eq!(block.topology().set, Default::default());
        }
    }
}

/// A wire in 2D, and a strip of sheet metal in 3D.
fn a_bent_wire_stays_bent<D: Dim>() {
    let def = match D::DIMENSIONS {
        2 => SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), D::xy(1.0, 0.0), 10),
        _ => {
            let grid = make(SoftBodyDef::<D>::grid(11, 3, 0.1));
            SoftBodyDef::from_surface(grid.positions().iter().copied(), grid.triangles())
        }
    };
    let def = def.bend_stiffness(0.7).stiffness(1.0).gravity(D::xy(0.0, 0.0)).internal_damping(8.0);
    for (def, kept) in [(def.clone(), -0.01..0.01), (def.yield_strain(0.005), 0.15..0.31)] {
        let mut wire = make(def);
        pin_where(&mut wire, |at| at.x < 0.15);
        let tip: Vec<_> = (10..wire.particle_count()).step_by(11).collect();
        press(&mut wire, &tip, D::xy(-0.07, 0.3));
        assert!(kept.contains(&at(&wire, 10).y), "the tip is at {}", at(&wire, 10));
    }
}

fn painted_stiffness_is_that_of_its_place<D: Dim>() {
    let rope = SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), D::xy(0.0, -1.0), 20).pin(0).damping(5.0);
    let mut rope = make(rope.paint_stiffness((0..=20).map(|index| if index < 10 { 1.0 } else { 0.1 })));
    run(&mut rope, 300);
    assert_under("stretch of the stiff part", -at(&rope, 9).y - 0.45, 0.003);
    // A strip L long hangs with a strain of 2% × L × (1 − s)/s, and half a particle more hangs on this one.
    assert_percent("stretch of the soft part", at(&rope, 10).y - at(&rope, 20).y - 0.5, 0.02 * 0.5 * 0.55 * 9.0, 5.0);
    assert!(SoftBody::new(level::<D>(5, 1.0, 0.0).paint_stiffness([0.5])).is_err());
}

fn stitches_draw_pieces_together_and_bear_them<D: Dim>() {
    let lower = curtain::<D>(5, 5, 0.1).unpinned().at(D::xy(0.0, -0.9));
    let sewn = (0..5).fold(curtain::<D>(5, 5, 0.1).piece(&lower), |def, col| def.stitch(20 + col, 25 + col));
    let mut cloth = make(sewn);
    assert_percent("mass", cloth.total_mass(), 5.0, 1e-3);
    for _ in 0..180 {
        run(&mut cloth, 1);
        assert_under("speed", fastest(&cloth), 2.5);
    }
    assert_near("hem", lowest(&cloth), -0.8 - 2.0 * cloth.particle_radius(), 0.015);
    (0..5).for_each(|col| assert_eq!(cloth.unstitch(25 + col, 20 + col), Ok(true)));
    run(&mut cloth, 60);
    assert_percent("speed of the piece that falls", cloth.velocities()[37].y(), -GRAVITY, 1.0);
}
