//! Jelly and balloons.

use crate::measures::*;

fn soft_solid_keeps_volume<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let mut cube = make(SoftBodyDef::<D>::block(D::Vector::splat(1.0), 0.2).at(D::xy(0.0, 2.5)));
    assert_percent("mass", cube.total_mass(), D::WATER, 0.01);
    run_in(&mut cube, &mut scene, 420);
    assert_percent("volume after the drop", cube.volume().unwrap(), 1.0, 3.0);
    assert_under("speed", fastest(&cube), 0.05);
    // Sorted, since it may land on another side, and so sag another way.
    let lengths = |cube: &SoftBody<D>| {
        let mut lengths: Vec<_> = cube.links().map(|[a, b]| at(cube, a).distance(at(cube, b))).collect();
        lengths.sort_by(f32::total_cmp);
        lengths
    };
    let before = lengths(&cube);

    for index in 0..cube.particle_count() {
        cube.set_position(index, D::flatten(at(&cube, index).with_y(0.06))).unwrap();
    }
    assert_under("volume when flat", cube.volume().unwrap(), 1e-4);
    // It leaps some 20 m.
    run_in(&mut cube, &mut scene, 1200);
    assert_percent("volume after the squash", cube.volume().unwrap(), 1.0, 3.0);
    let change = before.iter().zip(lengths(&cube)).map(|(before, after)| (after / before - 1.0).abs());
    assert_under("greatest change of a link", change.fold(0.0, f32::max), 0.1);
    assert_near("height", highest(&cube) - lowest(&cube), 0.96, 0.05);
}

fn jelly_flies_and_spins_freely<D: Dim>() {
    let mut cube = make(SoftBodyDef::<D>::block(D::Vector::splat(0.5), 0.25).total_mass(1.0));
    set_velocities(&mut cube, |at| Vec3::Z.cross(at) * 3.0);
    let before = angular_momentum(&cube);
    run(&mut cube, 60);
    assert_percent("momentum", momentum(&cube), Vec3::Y * -GRAVITY, 0.05);
    assert_percent("angular momentum", angular_momentum(&cube), before, 2.0);
}

fn jellies_stack<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let block =
        |size: f32, y: f32| make(SoftBodyDef::<D>::block(D::vector(vec3(size, 0.5, size)), 0.25).at(D::xy(0.0, y)));
    let mut jellies = [block(1.5, 0.33), block(0.8, 1.5)];
    (0..240).for_each(|_| _ = SoftBody::step_together(&mut jellies, DT, &mut *scene).unwrap());
    let gap = jellies[0].particle_radius() + jellies[1].particle_radius();
    assert_near("underside of the upper", lowest(&jellies[1]), jellies[0].particle_radius() + 0.5 + gap, 0.06);
}

fn balloon_follows_pressure<D: Dim>() {
    let mut balloon = make(SoftBodyDef::<D>::balloon(0.5).gravity(D::xy(0.0, 0.0)));
    let start = balloon.volume().unwrap();
    let volumes = [1.0, 2.0, 4.0, 1.0].map(|gas| {
        balloon.set_gas(Some(gas)).unwrap();
        run(&mut balloon, 240);
        assert_under("speed", fastest(&balloon), 0.05);
        balloon.volume().unwrap() / start
    });
    // The stretched skin squeezes the gas, so the volume lags behind the amount.
    assert!((1.4..2.0).contains(&volumes[1]) && (1.3 * volumes[1]..4.0).contains(&volumes[2]), "{volumes:?}");
    [volumes[0], volumes[3]].into_iter().for_each(|volume| assert_percent("volume when just full", volume, 1.0, 0.5));
    assert_under("drift", momentum(&balloon).length() / balloon.total_mass(), 0.001);
}

fn balloon_stands_only_with_gas<D: Dim>() {
    let heights = [Some(1.0), None].map(|gas| {
        let (mut scene, mut balloon) = (Scene::<D>::new(), make(SoftBodyDef::<D>::balloon(0.5).at(D::xy(0.0, 1.0))));
        scene.floor();
        balloon.set_gas(gas).unwrap();
        run_in(&mut balloon, &mut scene, 240);
        highest(&balloon) - lowest(&balloon)
    });
    assert!(heights[0] > 0.65 && heights[1] < 0.8 * heights[0], "{heights:?}");
}

#[test]
fn solids_and_outlines_take_any_winding() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    let solid = make(SoftBodyDef::<D3>::solid(corners, &[[0, 2, 1, 3], [1, 2, 3, 4]]));
    assert_eq!((solid.volume(), solid.triangles().len()), (Some(0.5), 6));
    let square = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];
    assert_eq!(make(SoftBodyDef::<D2>::solid(square, &[[0, 1, 2], [0, 3, 2]])).volume(), Some(1.0));
    let mut bag = make(SoftBodyDef::outline(square).gas(1.5).max_fold_angle(3.0).internal_damping(5.0));
    run(&mut bag, 60);
    assert!((1.02..1.5).contains(&bag.volume().unwrap()));
}

in_both!(
    soft_solid_keeps_volume,
    jelly_flies_and_spins_freely,
    jellies_stack,
    balloon_follows_pressure,
    balloon_stands_only_with_gas,
);
