//! Cloth against itself, and against other cloth.

use std::f32::consts::TAU;

use crate::measures::*;

fn crumpled_stays_apart<D: Dim>() {
    let least = |collides: bool| {
        let mut cloth = make(SoftBodyDef::<D>::grid(10, 8, 0.5).at(D::xy(0.0, 3.0)).self_collision(collides));
        let gaps = (0..240).map(|frame| {
            let wind = if frame / 40 % 2 == 0 { 2.0 } else { -2.0 };
            cloth.apply_acceleration(D::vector(vec3(wind, 0.0, wind))).unwrap();
            cloth.attract(D::vector(vec3(2.25, 1.5, 0.5)), 3.0, 30.0).unwrap();
            cloth.step(DT).unwrap();
            least_gap(&cloth) / (2.0 * cloth.particle_radius())
        });
        gaps.fold(f32::MAX, f32::min)
    };
    assert_under("least gap without collision", least(false), 0.5);
    assert_under("shortfall of the least gap", 1.0 - least(true), 0.1);
}

#[test]
fn twist_never_crosses() {
    let (mut scene, side, spacing) = (Scene::<D3>::new(), 40, 0.05);
    scene.floor();
    let mut cloth = make(curtain::<D3>(side, side, spacing).at(vec3(-19.5 * spacing, 2.6, 0.0)).total_mass(20.0));
    // The lower edge is pinned to a bar that is driven round, and is free to ride up.
    let bar =
        BodyDef::dynamic().at(vec3(0.0, 2.6 - 39.0 * spacing, 0.0)).mass(200.0).lock_axes([true, false, true].into());
    let bar = scene.add(bar.collider(Collider::cuboid(2.0, 0.02, 0.02).filter(Filter::NONE)));
    let (bottom, mut worst, mut turned) = (side * (side - 1)..side * side, 0, 0.0);
    bottom.clone().for_each(|index| cloth.pin_to_body(index, &*scene, bar).unwrap());
    for _ in 0..600 {
        let before = scene.get(bar).rotation();
        scene.edit(bar).set_angular_velocity(Vec3::Y * 4.0).unwrap();
        run_in(&mut cloth, &mut scene, 1);
        turned += (scene.get(bar).rotation() * before.inverse()).to_scaled_axis().y;
        worst = worst.max(crossings(&triangles(&cloth, 0)));
        if turned > 2.0 * TAU {
            break;
        }
    }
    assert_near("turns", turned / TAU, 2.0, 0.02);
    let waist = tumult::math::Aabb3::from_points(points(&cloth).skip(20 * side).take(side));
    assert_under("width of the twisted waist", waist.size().max_element(), 0.8);
    assert_eq!(worst, 0, "crossings in the twist");

    (0..side).chain(bottom).for_each(|index| cloth.unpin(index).unwrap());
    for _ in 0..120 {
        run_in(&mut cloth, &mut scene, 1);
        worst = worst.max(crossings(&triangles(&cloth, 0)));
    }
    assert_under("height of the heap", highest(&cloth), 0.7);
    assert_eq!(worst, 0, "crossings in the heap");
}

fn two_sheets_stay_in_order<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    scene.fix(0.0, 0.0, D::round(0.4));
    let turned = D::Rotation::from_turn(D::angular(Vec3::Y * 0.2));
    let mut sheets = [make(level::<D>(25, 2.4, 0.5)), make(level::<D>(16, 1.2, 2.0).rotation(turned))];
    for _ in 0..180 {
        SoftBody::step_together(&mut sheets, DT, &mut *scene).unwrap();
        scene.tick();
    }
    // The way out from the ball, or up from the floor, must meet the lower sheet first.
    let clearance = |point: Vec3| point.y.min(point.length() - 0.4);
    let [lower, upper] = sheets.each_ref().map(SoftBody::particle_radius);
    let nearest = points(&sheets[1]).map(clearance).fold(f32::MAX, f32::min);
    assert_percent("the upper sheet's clearance", nearest, 2.0 * lower + upper, 15.0);
    if let Some([lower, upper]) = (&sheets as &dyn std::any::Any).downcast_ref::<[SoftBody<D3>; 2]>() {
        assert_eq!(crossings(&[triangles(lower, 0), triangles(upper, 1000)].concat()), 0);
    }
}

fn filters_let_sheets_pass<D: Dim>() {
    let net = (0..9_usize.pow(D::DIMENSIONS as u32 - 1)).fold(level::<D>(9, 2.0, 0.0), SoftBodyDef::pin);
    for (filter, passes) in [(Filter::default(), false), (Filter::new(2, 2), true)] {
        let mut sheets = [make(net.clone()), make(level::<D>(5, 0.7, 0.5).filter(filter))];
        (0..60).for_each(|_| {
            _ = SoftBody::step_together(&mut sheets, DT, tumult::coupling::Environment::default()).unwrap()
        });
        assert_eq!(lowest(&sheets[1]) < 0.0, passes);
    }
}

fn what_got_through_goes_back<D: Dim>() {
    // A pin drags a particle through the sheet, which nothing can stop. Let go, it returns to its own side.
    let net = (0..5_usize.pow(D::DIMENSIONS as u32 - 1)).fold(level::<D>(5, 2.0, 0.0), SoftBodyDef::pin);
    let mut bodies = [make(net), make(SoftBodyDef::particles([D::vector(vec3(0.15, 0.25, 0.3))]).pin(0).damping(1.2))];
    for step in 0..90 {
        match step {
            0..10 => bodies[1].set_position(0, D::vector(vec3(0.15, 0.22 - 0.03 * step as f32, 0.3))).unwrap(),
            12 => bodies[1].unpin(0).unwrap(),
            _ => {}
        }
        SoftBody::step_together(&mut bodies, DT, tumult::coupling::Environment::default()).unwrap();
    }
    assert_near("height", lowest(&bodies[1]), 0.2, 0.02);
}

fn thick_flat_cloth_lies_still<D: Dim>() {
    let mut cloth = make(SoftBodyDef::<D>::grid(9, 9, 0.1).unpinned().particle_radius(0.25).gravity(D::xy(0.0, 0.0)));
    run(&mut cloth, 30);
    assert_under("speed", fastest(&cloth), 1e-3);
}

fn loose_particles_pile_up<D: Dim>() {
    let (mut random, room) =
        (Random(3), tumult::math::Aabb::<D>::from_center_size(D::xy(0.0, 20.0), D::vector(vec3(3.0, 40.0, 1.0))));
    let places = (0..200)
        .map(|n| D::vector(vec3((n % 10) as f32 * 0.25 - 1.2, 0.3 * (n / 10) as f32 + 1.0, random.between(-0.3, 0.3))));
    let mut grains = make(SoftBodyDef::particles(places.collect::<Vec<_>>()).bounds(room).friction(0.0).damping(2.5));
    set_velocities(&mut grains, |at| Vec3::X * 4.0 * (40.0 * at.y).sin());
    run(&mut grains, 300);
    assert_under("speed", fastest(&grains), 0.1);
    let gaps =
        points(&grains).enumerate().flat_map(|(index, a)| points(&grains).take(index).map(move |b| a.distance(b)));
    assert_near("least distance", gaps.fold(f32::MAX, f32::min), 0.2, 0.01);
}

in_both!(
    crumpled_stays_apart,
    two_sheets_stay_in_order,
    filters_let_sheets_pass,
    what_got_through_goes_back,
    thick_flat_cloth_lies_still,
    loose_particles_pile_up,
);
