//! Prismatic and wheel joints, and the weld that is left when nothing slides.

use super::*;

in_both!(
    slider_runs_down_its_axis_to_its_limit,
    slider_motor_reaches_its_speed_within_its_cap,
    slider_spring_rings_and_sags,
    weld_bears_a_cantilever,
    springy_weld_sags,
    wheel_frees_travel_and_spin,
    wheel_motor_turns_it_within_its_cap,
    suspension_is_tuned_for_the_chassis,
);

fn slider_runs_down_its_axis_to_its_limit<D: Jointed>() {
    let axis = D::skew(0.8, 0.6);
    let mut rig =
        Rig::<D>::new(GRAVITY, 1.0, 0.0, |a, b| JointDef::prismatic(a, b, D::Vector::ZERO, axis).limits(-4.0, 1.0));
    let start = rig.moved().rotation();
    rig.mover().set_angular_velocity(D::angular(vec3(2.0, -3.0, 2.5))).unwrap();
    rig.run(60);
    assert_percent("velocity", rig.moved().velocity(), axis * (-0.6 * GRAVITY), 0.5);
    assert_percent("normal force", rig.read().reaction_force(), D::skew(-0.6, 0.8) * (0.8 * WEIGHT), 0.5);
    rig.run(60);
    assert_near("travel", rig.read().translation(), -4.0, 0.002);
    assert_near("centre", rig.moved().center_of_mass(), D::skew(1.0, 0.0) - axis * 4.0, 0.003);
    assert_under("turn", misalignment::<D>(rig.moved().rotation(), start), 0.002);
    assert_percent("torque", rig.read().reaction_torque(), D::spin(WEIGHT), 0.5);
}

fn lift<D: Jointed>(gravity: f32, set: impl FnOnce(JointDef<D>) -> JointDef<D>) -> Rig<D> {
    Rig::new(gravity, 1.0, 0.0, |a, b| set(JointDef::prismatic(a, b, D::Vector::ZERO, D::skew(0.0, 1.0))))
}

fn slider_motor_reaches_its_speed_within_its_cap<D: Jointed>() {
    let mut rig = lift::<D>(GRAVITY, |def| def.motor(2.0, WEIGHT + 2.0 * MASS));
    rig.run(30);
    assert_percent("velocity while capped", rig.moved().velocity(), D::skew(0.0, 1.0), 0.5);
    rig.run(60);
    assert_percent("velocity", rig.moved().velocity(), D::skew(0.0, 2.0), 0.1);
}

fn slider_spring_rings_and_sags<D: Jointed>() {
    let sag = GRAVITY / (TAU * TAU);
    let mut rig = lift::<D>(GRAVITY, |def| def.spring(1.0, 0.2).rest(0.1));
    rig.assert_rings(1.0, 0.2, |rig| rig.read().translation() - 0.1 + sag);
    rig.run(300);
    assert_percent("sag", 0.1 - rig.read().translation(), sag, 0.5);
}

fn weld_bears_a_cantilever<D: Jointed>() {
    let mut rig = Rig::<D>::new(GRAVITY, 1.0, 0.0, |a, b| JointDef::weld(a, b, D::Vector::ZERO));
    let start = rig.moved().rotation();
    rig.kick();
    rig.run(60);
    assert_near("centre", rig.moved().center_of_mass(), D::skew(1.0, 0.0), 5e-4);
    assert_under("turn", misalignment::<D>(rig.moved().rotation(), start), 5e-4);
    assert_percent("force", rig.read().reaction_force(), D::skew(0.0, WEIGHT), 0.1);
    assert_percent("torque", rig.read().reaction_torque(), D::spin(WEIGHT), 0.1);
}

fn springy_weld_sags<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let base = scene.add(BodyDef::fixed());
    let ball = scene.add(ball_at(1.0, 0.0));
    let joint = scene.add_joint(JointDef::weld(base, ball, D::Vector::ZERO).spring(2.0, 1.0)).unwrap();
    scene.run(180);
    let gyration = 1.0 + 0.25 * if D::DIMENSIONS == 2 { 0.5 } else { 0.4 };
    let arm = scene.get(ball).position() - scene.joint(joint).unwrap().anchors()[1];
    assert_percent("sag", arm.y(), -GRAVITY / (gyration * (2.0 * TAU).powi(2)), 1.0);
}

fn wheel<D: Jointed>(gravity: f32, set: impl FnOnce(JointDef<D>) -> JointDef<D>) -> Rig<D> {
    Rig::new(gravity, 0.0, 0.0, |a, b| set(D::wheel(a, b, D::Vector::ZERO)))
}

fn wheel_frees_travel_and_spin<D: Jointed>() {
    let mut rig = wheel::<D>(0.0, |def| def.spring(1.0, 0.1).rest(0.2));
    rig.assert_rings(1.0, 0.1, |rig| rig.read().translation() - 0.2);

    let mut rig = wheel::<D>(GRAVITY, |def| def.limits(-0.5, 0.5));
    rig.set().clear_spring();
    rig.kick();
    let speed = rig.moved().angular_momentum().dot(D::spin(1.0)) / rig.inertia();
    rig.run(120);
    assert_near("centre", rig.moved().center_of_mass(), D::skew(0.0, -0.5), 0.002);
    assert_percent("spin", rig.moved().angular_velocity(), D::spin(speed), 1.0);
}

fn wheel_motor_turns_it_within_its_cap<D: Jointed>() {
    let mut rig = wheel::<D>(GRAVITY, |def| def.motor(-20.0, 1.0));
    rig.run(30);
    assert_percent("spin while capped", rig.moved().angular_velocity(), D::spin(-0.5 / rig.inertia()), 0.5);
    rig.run(120);
    assert_percent("spin about the axle", rig.moved().angular_velocity().dot(D::spin(1.0)), -20.0, 0.1);
    // The wheel is out of balance, and a step ends with half a sub-step of precession that the joint has yet to undo.
    assert_percent("spin", rig.moved().angular_velocity(), D::spin(-20.0), 1.0);
}

fn suspension_is_tuned_for_the_chassis<D: Jointed>() {
    let mut scene = Scene::<D>::with(WorldDef::default().can_sleep(false).gravity(D::skew(0.0, -GRAVITY)));
    let chassis = scene.add(lopsided(D::Vector::ZERO, 1.0).mass(100.0).lock_rotation());
    let joints = [-1.0, 1.0].map(|x| {
        let hub = scene.add(BodyDef::fixed().at(D::skew(x, 0.0)));
        let wheel = scene.add(lopsided(D::skew(x, 0.0), 1.0));
        scene.add_joint(D::hinge(hub, wheel, D::skew(x, 0.0))).unwrap();
        scene.add_joint(D::wheel(chassis, wheel, D::skew(x, 0.0))).unwrap()
    });
    for mass in [100.0, 20.0] {
        scene.edit(chassis).set_mass(mass).unwrap();
        scene.run(240);
        assert_percent("sag", scene.joint(joints[0]).unwrap().translation(), GRAVITY / (2.0 * TAU).powi(2), 3.0);
    }
}

#[test]
fn steering_swings_the_axle_about_the_suspension() {
    let mut rig = wheel::<D3>(GRAVITY, |def| def.motor(5.0, 100.0));
    for angle in [0.5, -0.7] {
        rig.set().set_steering(angle).unwrap();
        rig.run(60);
        let expected = Quat::from_axis_angle(D3::skew(0.0, 1.0), angle) * D3::spin(5.0);
        assert_percent("spin", rig.moved().angular_velocity(), expected, 0.5);
    }
}

#[test]
fn a_damper_bears_nothing_on_a_turning_hub() {
    for damping in [20.0, 200.0, 2000.0] {
        let mut scene = Scene::<D2>::weightless();
        let hub = scene.add(BodyDef::kinematic().angular_velocity(10.0));
        let weight = BodyDef::dynamic().at(vec2(2.0, 0.0)).velocity(vec2(0.0, 20.0)).angular_velocity(10.0);
        let weight = scene.add(weight.mass(2.0).collider(D2::round(0.1)));
        let slider = JointDef::prismatic(hub, weight, vec2(2.0, 0.0), vec2(1.0, 0.0)).stiffness(2000.0, damping);
        let slider = scene.add_joint(slider).unwrap();
        scene.run(600);
        // k·x = m·ω²·(2 + x)
        assert_percent("travel", scene.joint(slider).unwrap().translation(), 400.0 / 1800.0, 2.0);
    }
}

in_both!(
    a_fast_spring_loses_little_in_a_cycle,
    a_spring_on_a_light_foot_keeps_its_swing,
    a_plunger_fires_with_its_springs_energy
);

fn a_fast_spring_loses_little_in_a_cycle<D: Dim>() {
    for hertz in [6.0, 10.0, 20.0, 40.0, 75.0] {
        let mut scene = Scene::<D>::weightless();
        let base = scene.add(BodyDef::fixed());
        let bob = scene.add(BodyDef::dynamic().mass(1.0).velocity(D::xy(20.0, 0.0)));
        let slide = JointDef::prismatic(base, bob, D::xy(0.0, 0.0), D::xy(1.0, 0.0)).spring(hertz, 0.0);
        scene.add_joint(slide).unwrap();
        let steps = (15.0 / hertz / DT) as usize;
        scene.run(steps);
        let swing = scene.get(bob).velocity().x().hypot(scene.get(bob).position().x() * TAU * hertz) / 20.0;
        let loss = 1.0 - swing.powf(1.0 / (steps as f32 * DT * hertz));
        assert_near("loss in a cycle", loss, 0.03, 0.03);
    }
}

fn a_spring_on_a_light_foot_keeps_its_swing<D: Dim>() {
    for mass in [0.3, 1.0, 10.0] {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let part = |y: f32, mass: f32| BodyDef::dynamic().at(D::xy(0.0, y)).mass(mass).lock_rotation();
        let (foot, rider) = (scene.add(part(0.1, mass).collider(D::cube(0.2))), scene.add(part(1.0, 70.0)));
        let spring = JointDef::prismatic(foot, rider, D::xy(0.0, 0.5), D::xy(0.0, 1.0)).stiffness(11_000.0, 0.0);
        scene.add_joint(spring).unwrap();
        // Let go at the spring's rest, it swings about its sag by as much again.
        let sag = 70.0 * GRAVITY / 11_000.0;
        scene.run(570);
        assert_percent(
            "swing",
            scene.worst(31, |scene| 1.0 - sag - scene.get(rider).position().components()[1]),
            sag,
            10.0,
        );
    }
}

fn a_plunger_fires_with_its_springs_energy<D: Dim>() {
    // The first stops at the spring's rest, and the second halfway there.
    for (stiffness, stop) in
        [300.0, 1200.0, 5000.0].into_iter().flat_map(|stiffness| [(stiffness, 0.08), (stiffness, 0.04)])
    {
        let mut scene = Scene::<D>::weightless();
        let (base, part) =
            (scene.add(BodyDef::fixed()), |x: f32, mass: f32| BodyDef::dynamic().at(D::xy(x, 0.0)).mass(mass));
        let plunger = scene.add(part(0.0, 0.1).collider(D::cube(0.04)));
        let ball = scene.add(part(0.04, 0.08).collider(D::round(0.02)));
        let slide = JointDef::prismatic(base, plunger, D::xy(0.0, 0.0), D::xy(1.0, 0.0));
        scene.add_joint(slide.limits(-0.1, stop).rest(0.08).stiffness(stiffness, 0.0)).unwrap();
        scene.run(10);
        let work: f32 = 0.5 * stiffness * (0.08 * 0.08 - (0.08 - stop) * (0.08 - stop));
        assert_percent("speed", scene.get(ball).velocity().x(), (2.0 * work / 0.18).sqrt(), 5.0);
    }
}
