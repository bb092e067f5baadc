//! Tears.

use crate::measures::*;

/// The size of each connected piece, the largest first.
fn pieces<D: Dim>(body: &SoftBody<D>) -> Vec<usize> {
    let mut labels: Vec<_> = (0..body.particle_count()).collect();
    let sides =
        body.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]).map(|ends| ends.map(|end| end as usize));
    for [a, b] in body.links().chain(sides) {
        let (from, to) = (labels[a], labels[b]);
        labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
    }
    labels.sort_unstable();
    let mut sizes: Vec<_> = labels.chunk_by(|a, b| a == b).map(<[usize]>::len).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

/// Carries the particles of `pulled` along at 0.5 m/s, and returns how many tears were reported.
fn pull<D: Dim>(body: &mut SoftBody<D>, pulled: std::ops::Range<usize>, along: D::Vector) -> usize {
    let mut tears = 0;
    pulled.clone().for_each(|index| body.pin(index).unwrap());
    for _ in 0..300 {
        pulled
            .clone()
            .for_each(|index| body.set_position(index, body.positions()[index] + along * (0.5 * DT)).unwrap());
        let count = body.particle_count();
        run(body, 1);
        assert_eq!(body.events().len(), body.particle_count() - count);
        for (event, new) in body.events().zip(count..) {
            let SoftEvent::Torn { particle, copy, position, .. } = event else { continue };
            assert_eq!((copy, body.positions()[particle], body.positions()[copy]), (new, position, position));
            tears += 1;
        }
    }
    tears
}

fn tearing_keeps_mesh_whole<D: Dim>() {
    let mut sheet = make(SoftBodyDef::<D>::grid(12, 16, 0.1).gravity(D::xy(0.0, 0.0)).tear_strain(0.2));
    let (mass, count, along) = (sheet.total_mass(), sheet.triangles().len(), (sheet.positions()[12]) * 10.0);
    assert!(pull(&mut sheet, 15 * 12..16 * 12, along) >= 12);
    assert_eq!(pieces(&sheet).len(), 2, "pieces of {:?}", pieces(&sheet));
    assert_percent("mass", sheet.total_mass(), mass, 1e-3);
    assert_eq!(sheet.triangles().len(), count);
    for [a, b, c] in sheet.triangles().iter().map(|corners| corners.map(|corner| at(&sheet, corner as usize))) {
        assert!(a.distance(b).max(b.distance(c)).max(c.distance(a)) < 0.2, "a triangle spans the tear");
    }
    sheet.reset();
    assert_eq!((pieces(&sheet), sheet.is_pinned(15 * 12)), (vec![12 * 16], Ok(false)));
}

fn a_rope_parts_once<D: Dim>() {
    let mut rope = make(SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), D::xy(2.0, 0.0), 20).pin(0).tear_strain(0.1));
    assert_eq!(pull(&mut rope, 20..21, D::xy(1.0, 0.0)), 1);
    assert_eq!((pieces(&rope).len(), rope.links().count()), (2, 20));
}

fn an_overfilled_balloon_bursts<D: Dim>() {
    let mut balloon = make(SoftBodyDef::<D>::balloon(0.5).tear_strain(0.3).gas(20.0));
    let count = balloon.particle_count();
    run(&mut balloon, 120);
    assert!(balloon.particle_count() > count && balloon.gas().is_none());
    assert!(balloon.set_gas(Some(1.0)).is_err());
    balloon.reset();
    assert_eq!((balloon.particle_count(), balloon.gas()), (count, Some(20.0)));
}

#[test]
fn a_welded_mesh_tears_with_its_seams() {
    // Every triangle has its own three vertices, as in a flat-shaded model.
    let grid = make(SoftBodyDef::<D3>::grid(6, 9, 0.1));
    let corners = grid.triangles().as_flattened();
    let triangles: Vec<_> = (0..corners.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    let def = SoftBodyDef::mesh(corners.iter().map(|&corner| at(&grid, corner as usize)), &triangles);
    let mut sheet = make(def.gravity(Vec3::ZERO).tear_strain(0.2));
    let mass = sheet.total_mass();
    (0..corners.len()).filter(|&index| corners[index] < 6).for_each(|index| sheet.pin(index).unwrap());
    let far = corners.iter().position(|&corner| corner == 50).unwrap();
    assert!(pull(&mut sheet, far..far + 1, Vec3::Z) > 0);
    assert_percent("mass", sheet.total_mass(), mass, 1e-3);
    for [a, b, c] in sheet.triangles().iter().map(|corners| corners.map(|corner| at(&sheet, corner as usize))) {
        assert!(a.distance(b).max(b.distance(c)).max(c.distance(a)) < 0.2, "a triangle spans the tear");
    }
}

fn tear_at_the_blade<D: Dim>() {
    for (particle, speed) in [(10, 0.5), (10, 10.0), (4, 2.0), (17, 2.0)] {
        let mut scene = Scene::<D>::new();
        let blade = BodyDef::kinematic().at(D::xy(0.1 * particle as f32, 0.5)).velocity(D::xy(0.0, -speed));
        scene.add(blade.collider(D::block(0.02, 0.3, 1.0)));
        let mut rope =
            make(SoftBodyDef::<D>::rope(D::xy(0.0, 0.0), D::xy(2.0, 0.0), 20).pin(0).pin(20).tear_strain(0.1));
        let mut tears = Vec::new();
        for _ in 0..240 {
            run_in(&mut rope, &mut scene, 1);
            tears.extend(
                rope.events().filter_map(|event| {
                    if let SoftEvent::Torn { particle, .. } = event { Some(particle) } else { None }
                }),
            );
        }
        assert!(matches!(tears[..], [torn] if torn.abs_diff(particle) <= 1), "a blade at {particle} tears {tears:?}");
    }
}

/// Cuts along a line of the plane, and in 3D through all depths.
fn cut<D: Dim>(body: &mut SoftBody<D>, from: [f32; 2], to: [f32; 2]) -> usize {
    let body: &mut dyn std::any::Any = body;
    let edge = |[x, y]: [f32; 2]| [vec3(x, y, -5.0), vec3(x, y, 5.0)];
    match body.downcast_mut::<SoftBody<D2>>() {
        Some(flat) => flat.cut(from.into(), to.into()).unwrap().len(),
        None => body.downcast_mut::<SoftBody<D3>>().unwrap().cut(edge(from), edge(to)).unwrap().len(),
    }
}

fn a_cut_parts_it_at_the_blade<D: Dim>() {
    let rope = SoftBodyDef::<D>::rope(D::xy(0.45, 0.0), D::xy(0.45, -1.0), 10);
    let block = SoftBodyDef::<D>::block(D::vector(vec3(0.9, 1.0, 0.3)), 0.1).at(D::xy(0.45, -0.5));
    for def in [
        rope,
        curtain::<D>(10, 11, 0.1).at(D::xy(if D::DIMENSIONS == 2 { 0.9 } else { 0.0 }, 0.0)),
        block.clone(),
        block.young_modulus(1e5),
    ] {
        for strokes in [1, 60] {
            let mut body = make(def.clone());
            (0..body.particle_count())
                .filter(|&index| at(&body, index).y > -0.01)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|index| body.pin(index).unwrap());
            let (count, mass) = (body.particle_count(), body.total_mass());
            assert_eq!(cut(&mut body, [2.0, -0.4], [3.0, -0.4]), 0);
            // From the middle outward, so that a short stroke opens nothing at first.
            let place = |stroke: i32| {
                [0.43 + 0.6 * stroke as f32 / strokes as f32, -0.41 - 0.06 * stroke as f32 / strokes as f32]
            };
            let made: usize =
                (0..strokes).chain(-strokes..0).map(|stroke| cut(&mut body, place(stroke), place(stroke + 1))).sum();
            assert_eq!(
                (pieces(&body).len(), body.particle_count()),
                (2, count + made),
                "pieces of {:?}",
                pieces(&body)
            );
            assert_percent("mass", body.total_mass(), mass, 1e-3);
            run(&mut body, 60);
            let (held, fallen): (Vec<_>, Vec<_>) = points(&body).map(|at| at.y).partition(|&height| height > -2.0);
            assert_near("length that is left", -held.into_iter().fold(0.0, f32::min), 0.44, 0.1);
            assert_near("the end that fell", fallen.into_iter().fold(0.0, f32::min), -1.0 - 0.5 * GRAVITY, 0.15);
        }
    }
}

fn the_halves_of_a_solid_rest_on_each_other<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let mut block = make(SoftBodyDef::<D>::block(D::Vector::splat(0.6), 0.15).at(D::xy(0.0, 0.35)));
    run_in(&mut block, &mut scene, 60);
    let height = highest(&block);
    assert!(cut(&mut block, [-1.0, 0.34], [1.0, 0.34]) > 0);
    run_in(&mut block, &mut scene, 180);
    assert_near("height", highest(&block), height, 0.04);
    assert_under("speed", fastest(&block), 0.1);
}

fn a_solid_tears_at_its_notch<D: Dim>() {
    let bar = SoftBodyDef::<D>::block(D::vector(vec3(0.3, 1.2, 0.2)), 0.1).gravity(D::xy(0.0, 0.0)).tear_strain(0.3);
    for def in [bar.clone(), bar.young_modulus(1e5)] {
        let mut bar = make(def);
        let end =
            |side: f32| (0..bar.particle_count()).filter(|&index| at(&bar, index).y * side > 0.59).collect::<Vec<_>>();
        let (top, bottom, mass) = (end(1.0), end(-1.0), bar.total_mass());
        cut(&mut bar, [-1.0, 0.1], [0.02, 0.1]);
        top.iter().chain(&bottom).for_each(|&index| bar.pin(index).unwrap());
        for _ in 0..180 {
            top.iter()
                .for_each(|&index| bar.set_position(index, bar.positions()[index] + D::xy(0.0, 0.3 * DT)).unwrap());
            run(&mut bar, 1);
        }
        let lower = points(&bar).map(|at| at.y).filter(|&height| height < 0.55).fold(f32::MIN, f32::max);
        assert_near("top of the lower part", lower, 0.1, 0.25);
        assert!(pieces(&bar)[1] > 10, "pieces of {:?}", pieces(&bar));
        assert_percent("mass", bar.total_mass(), mass, 1e-3);
    }
}

in_both!(
    tearing_keeps_mesh_whole,
    a_rope_parts_once,
    an_overfilled_balloon_bursts,
    tear_at_the_blade,
    a_cut_parts_it_at_the_blade,
    the_halves_of_a_solid_rest_on_each_other,
    a_solid_tears_at_its_notch,
);
