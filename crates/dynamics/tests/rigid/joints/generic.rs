//! The generic joint, springs by their stiffness, and switching a joint off.

use super::*;

in_both!(
    it_matches_a_hinge_a_slider_and_a_weld,
    a_driven_rod_droops_as_theory_says,
    a_velocity_target_takes_away_the_lag,
    a_drive_gives_no_more_than_its_cap,
    a_stiffness_obeys_hookes_law,
    hertz_counts_all_that_a_joint_carries,
    a_rotation_drive_takes_the_shortest_arc,
    a_disabled_joint_keeps_its_frames,
    bad_axes_and_drives_are_refused,
);

/// The axis that turns about a frame's Z.
fn about_z<D: Dim>() -> JointAxis {
    if D::DIMENSIONS == 2 { JointAxis::Angle } else { JointAxis::SwingZ }
}

fn locked_but<D: Dim>(a: BodyId, b: BodyId, frame: Pose<D>, axis: JointAxis) -> JointDef<D> {
    JointDef::generic(a, b, frame).lock_translation().lock_rotation().motion(axis, AxisMotion::Free)
}

/// A level rod of 0.6 m and 2 kg, free to turn about Z at its end.
fn rod<D: Dim>(mut scene: Scene<D>, drive: Drive) -> (Scene<D>, JointId) {
    let wall = scene.add(BodyDef::fixed());
    let rod = scene.add(BodyDef::dynamic().at(D::xy(0.3, 0.0)).mass(2.0).collider(D::block(0.6, 0.01, 0.01)));
    let joint =
        scene.add_joint(locked_but(wall, rod, Pose::IDENTITY, about_z::<D>()).drive(about_z::<D>(), drive)).unwrap();
    (scene, joint)
}

fn angle<D: Dim>(scene: &Scene<D>, joint: JointId) -> f32 {
    scene.joint(joint).unwrap().coordinate(about_z::<D>()).unwrap()
}

fn it_matches_a_hinge_a_slider_and_a_weld<D: Jointed>() {
    let (origin, turn) = (D::Vector::ZERO, JointAxis::all::<D>()[D::DIMENSIONS]);
    let along = |axis| Pose::new(origin, D::rotation_between(D::Vector::axis(0), axis));
    let axle = if D::DIMENSIONS == 2 { D::skew(1.0, 0.0) } else { D::vector(D::tilt() * Vec3::Z) };
    let pairs = |a, b| {
        [
            [
                D::hinge(a, b, origin).limits(-2.0, 0.5).motor(0.0, 0.5),
                locked_but(a, b, along(axle), turn).limit(turn, -2.0, 0.5).drive(turn, Drive::motor(0.0, 0.5)),
            ],
            [
                JointDef::prismatic(a, b, origin, D::skew(0.6, 0.8)).spring(1.0, 0.1),
                locked_but(a, b, along(D::skew(0.6, 0.8)), JointAxis::X).drive(JointAxis::X, Drive::spring(1.0, 0.1)),
            ],
            [JointDef::weld(a, b, origin), JointDef::generic(a, b, along(axle)).lock_translation().lock_rotation()],
        ]
    };
    for kind in 0..3 {
        let mut rigs = [0, 1].map(|side| Rig::<D>::new(GRAVITY, 1.0, 0.2, |a, b| pairs(a, b)[kind][side].clone()));
        rigs.iter_mut().for_each(Rig::kick);
        for _ in 0..10 {
            rigs.iter_mut().for_each(|rig| rig.run(20));
            assert_under("difference", (rigs[0].moved().position() - rigs[1].moved().position()).length(), 0.001);
        }
    }
}

fn a_driven_rod_droops_as_theory_says<D: Jointed>() {
    let (mut scene, joint) = rod(Scene::<D>::new(), Drive::spring(5.0, 1.0));
    scene.run(120);
    assert_percent("droop", -angle(&scene, joint), 3.0 * GRAVITY / (2.0 * 0.6 * (5.0 * TAU).powi(2)), 1.0);
}

fn a_velocity_target_takes_away_the_lag<D: Jointed>() {
    let drive = Drive::spring(5.0, 1.0).velocity(1.0);
    let (mut scene, joint) = rod(Scene::<D>::weightless(), drive);
    for step in 1..=90 {
        scene.joint_mut(joint).unwrap().set_drive(about_z::<D>(), drive.position(step as f32 * DT)).unwrap();
        scene.tick();
    }
    assert_near("angle", angle(&scene, joint), 1.5, 0.005);
}

fn a_drive_gives_no_more_than_its_cap<D: Jointed>() {
    for drive in [Drive::spring(20.0, 0.0).position(2.0).max_force(0.48), Drive::motor(50.0, 0.48)] {
        let (mut scene, joint) = rod(Scene::<D>::weightless(), drive);
        scene.run(60);
        // Its inertia about its end is 0.24, so it gains 2 rad/s in a second.
        assert_percent("angle", angle(&scene, joint), 1.0, 1.0);
    }
}

fn a_stiffness_obeys_hookes_law<D: Jointed>() {
    for stiffness in [200.0, 2e4, 2e6] {
        let mut rig = Rig::<D>::new(GRAVITY, 0.0, -1.0, |a, b| {
            JointDef::distance(a, b, D::Vector::ZERO, D::skew(0.0, -1.0))
                .stiffness(stiffness, 2.0 * (stiffness * MASS).sqrt())
        });
        rig.run(180);
        assert_near("stretch", rig.read().translation() - 1.0, WEIGHT / stiffness, 0.01 * WEIGHT / stiffness + 1e-6);
    }
    let (mut scene, joint) = rod(Scene::<D>::new(), Drive::stiffness(100.0, 10.0));
    scene.run(180);
    assert_percent("droop", -angle(&scene, joint), 2.0 * GRAVITY * 0.3 / 100.0, 1.0);

    // A damper alone lets a weight down at m·g / c.
    let mut rig = Rig::<D>::new(GRAVITY, 0.0, 0.0, |a, b| {
        JointDef::prismatic(a, b, D::Vector::ZERO, D::skew(0.0, 1.0)).stiffness(0.0, 40.0)
    });
    rig.run(60);
    assert_percent("speed", rig.moved().velocity().length(), WEIGHT / 40.0, 1.0);
}

fn hertz_counts_all_that_a_joint_carries<D: Jointed>() {
    let mut rig = Rig::<D>::new(0.0, 0.5, 0.0, |a, b| D::hinge(a, b, D::Vector::ZERO).spring(2.0, 0.05).rest(0.1));
    rig.run(1);
    let (load, body) = (rig.add(BodyDef::dynamic().at(D::skew(2.0, 0.5)).mass(300.0).collider(D::cube(0.3))), rig.body);
    rig.add_joint(JointDef::weld(body, load, D::skew(1.0, 0.0))).unwrap();
    rig.assert_rings(2.0, 0.05, |rig| rig.read().angle() - 0.1);
}

fn a_rotation_drive_takes_the_shortest_arc<D: Jointed>() {
    let target = D::Rotation::from_turn(D::spin(4.0));
    let mut rig = Rig::<D>::new(0.0, 0.0, 0.0, |a, b| {
        JointDef::generic(a, b, Pose::IDENTITY).lock_translation().drive_rotation(
            Drive::spring(2.0, 1.0),
            target,
            D::Angular::ZERO,
        )
    });
    let start = rig.moved().rotation();
    rig.run(5);
    assert!(rig.moved().angular_velocity().dot(D::spin(1.0)) < -1.0, "4 radians forward is 2.3 back");
    rig.run(180);
    assert_under("misalignment", misalignment::<D>(rig.moved().rotation(), target.compose(start)), 0.002);
}

#[test]
fn two_limited_swings_make_an_ellipse() {
    for heading in (0..12).map(|index| index as f32 * TAU / 12.0) {
        let mut scene = Scene::<D3>::weightless();
        let (wall, limb) = (scene.add(BodyDef::fixed()), scene.add(ball_at(1.0, 0.0)));
        let def = JointDef::generic(wall, limb, Pose::IDENTITY).lock_translation();
        let joint =
            scene.add_joint(def.limit(JointAxis::SwingY, -0.3, 0.5).limit(JointAxis::SwingZ, -1.2, 1.2)).unwrap();
        scene.edit(limb).set_velocity(vec3(0.0, heading.cos(), heading.sin()) * 8.0).unwrap();
        scene.edit(limb).set_angular_velocity(Vec3::X * 5.0).unwrap();
        let reach = scene.worst(60, |scene| {
            let [y, z] = [JointAxis::SwingY, JointAxis::SwingZ]
                .map(|axis| scene.joint(joint).unwrap().coordinate(axis).unwrap());
            ((y - 0.1) / 0.4).hypot(z / 1.2)
        });
        assert_near("how far out it gets", reach, 1.0, 0.01);
    }
}

fn a_disabled_joint_keeps_its_frames<D: Jointed>() {
    let mut rig = Rig::<D>::with(WorldDef::default(), 1.0, 0.0, |a, b| JointDef::weld(a, b, D::Vector::ZERO));
    let start = rig.moved().position();
    rig.run(60);
    rig.set().set_enabled(false);
    rig.run(30);
    assert_percent("its fall", start.y() - rig.moved().position().y(), 0.5 * GRAVITY * 0.25, 2.0);
    assert_eq!((rig.read().is_enabled(), rig.read().reaction_force()), (false, D::Vector::ZERO));
    rig.set().set_enabled(true);
    rig.run(120);
    assert_near("position", rig.moved().position(), start, 0.001);
}

fn bad_axes_and_drives_are_refused<D: Jointed>() {
    let mut rig =
        Rig::<D>::new(0.0, 1.0, 0.0, |a, b| JointDef::generic(a, b, Pose::IDENTITY).limit(JointAxis::X, -1.0, 1.0));
    let foreign = if D::DIMENSIONS == 2 { JointAxis::Twist } else { JointAxis::Angle };
    let refusals = [
        (rig.set().set_motion(foreign, AxisMotion::Locked), "joint axis"),
        (rig.set().set_motion(JointAxis::X, AxisMotion::Limited(1.0, -1.0)), "exceeds"),
        (rig.set().set_drive(JointAxis::X, Drive::spring(f32::NAN, 1.0)), "frequency"),
        (rig.set().set_drive(JointAxis::X, Drive::stiffness(-1.0, 1.0)), "stiffness"),
        (rig.set().set_drive(JointAxis::X, Drive::motor(1.0, 1.0).position(1.0)), "seeks no position"),
        (rig.set().set_rotation_drive(Drive::spring(1.0, 1.0), D::no_rotation(), D::Angular::ZERO), "rotation"),
        (rig.set().set_limits(0.0, 1.0), "has no limits"),
    ];
    for (outcome, words) in refusals {
        assert!(outcome.clone().unwrap_err().to_string().contains(words), "{outcome:?}");
    }
    assert_eq!(
        (rig.read().motion(JointAxis::X), rig.read().drive(JointAxis::X)),
        (Ok(AxisMotion::Limited(-1.0, 1.0)), Ok(None))
    );
    let weld = JointDef::weld(rig.base, rig.body, D::Vector::ZERO).lock_rotation();
    assert!(rig.add_joint(weld).unwrap_err().to_string().contains("only a generic joint"));
}

#[test]
fn a_lock_unwinds_no_turns() {
    let mut scene = Scene::<D2>::weightless();
    let base = scene.add(BodyDef::fixed());
    let disc = scene.add(BodyDef::dynamic().angular_velocity(20.0).collider(D2::round(0.5)));
    let joint = scene.add_joint(JointDef::generic(base, disc, Pose::IDENTITY).lock_translation()).unwrap();
    scene.run(300);
    scene.joint_mut(joint).unwrap().set_motion(JointAxis::Angle, AxisMotion::Locked).unwrap();
    scene.run(30);
    assert_under("angle", scene.joint(joint).unwrap().angle().abs(), 0.001);
}
