//! Changing joints, and the bodies under them.

use super::*;

in_both!(
    only_a_changed_setting_wakes,
    collide_flag_decides_contact,
    drag_on_a_fixed_body_is_inert,
    joints_outlast_disabling_and_retyping,
    removing_a_body_removes_its_joints,
    kinematic_base_wakes_and_carries,
    a_rope_that_is_wound_in_speeds_up_a_whirling_load,
    a_rope_that_is_shortened_once_flings_nothing,
);

fn only_a_changed_setting_wakes<D: Jointed>() {
    type Edit<D> = fn(&mut JointMut<D>) -> tumult::Result<()>;
    let of_hinge: [Edit<D>; 6] = [
        |joint| joint.set_limits(-1.0, 1.0),
        |joint| joint.set_motor(0.0, 1.0),
        |joint| joint.set_spring(2.0, 1.0),
        |joint| joint.set_rest(0.1),
        |joint| joint.set_break_force(1e3),
        |joint| joint.set_break_torque(1e3),
    ];
    let of_drag: [Edit<D>; 2] = [|joint| joint.set_target(D::xy(0.1, 0.0)), |joint| joint.set_max_force(50.0)];
    let def = WorldDef::default().gravity(D::Vector::ZERO);
    let hinge = Rig::<D>::with(def, 0.0, 0.0, |a, b| D::hinge(a, b, D::Vector::ZERO));
    let drag = Rig::<D>::with(def, 0.0, 0.0, |_, b| JointDef::drag(b, D::Vector::ZERO));
    for (mut rig, edits) in [(hinge, &of_hinge[..]), (drag, &of_drag)] {
        rig.run(60);
        for edit in edits {
            for wakes in [true, false] {
                assert!(!rig.moved().is_awake());
                edit(&mut rig.set()).unwrap();
                assert_eq!(rig.moved().is_awake(), wakes);
                rig.run(120);
            }
        }
        let id = rig.id;
        rig.remove_joint(id).unwrap();
        assert!(rig.moved().is_awake());
    }
}

fn collide_flag_decides_contact<D: Jointed>() {
    let mut scene = Scene::<D>::sleepy();
    let (floor, block) = (scene.floor(), scene.add(box_at(0.0, 0.5)));
    let slider = JointDef::prismatic(floor, block, D::Vector::ZERO, D::xy(0.0, 1.0)).limits(-0.3, 1.0);
    let joint = scene.add_joint(slider).unwrap();
    for (collide, height) in [(false, 0.2), (true, 0.5), (false, 0.2)] {
        scene.joint_mut(joint).unwrap().set_collides(collide);
        scene.run(120);
        assert_near("height", scene.get(block).position().y(), height, 0.003);
        assert!(!scene.get(block).is_awake());
    }
    scene.remove_joint(joint).unwrap();
    scene.run(120);
    assert_near("height when parted", scene.get(block).position().y(), 0.5, 0.003);
}

fn drag_on_a_fixed_body_is_inert<D: Jointed>() {
    let mut rig = Rig::<D>::new(0.0, 0.0, 0.0, |a, _| JointDef::drag(a, D::Vector::ZERO).collides(false));
    let start = rig.get(rig.base).position();
    rig.set().set_target(D::xy(5.0, 0.0)).unwrap();
    rig.set().set_collides(true);
    rig.run(5);
    assert_eq!((rig.get(rig.base).position(), rig.read().reaction_force()), (start, D::Vector::ZERO));
}

fn joints_outlast_disabling_and_retyping<D: Jointed>() {
    let mut rig = Rig::<D>::new(GRAVITY, 1.0, 0.0, |a, b| JointDef::weld(a, b, D::Vector::ZERO));
    let base = rig.base;
    for body_type in [BodyType::Fixed, BodyType::Kinematic, BodyType::Dynamic] {
        rig.mover().set_body_type(body_type);
        rig.run(30);
        assert_near("centre", rig.moved().center_of_mass(), D::skew(1.0, 0.0), 0.3);
    }
    rig.edit(base).set_enabled(false);
    rig.run(12);
    assert_percent("free fall", rig.moved().velocity(), D::skew(0.0, -0.2 * GRAVITY), 0.1);
    assert_eq!(rig.read().reaction_force(), D::Vector::ZERO);
    rig.edit(base).set_enabled(true);
    rig.run(60);
    assert_near("centre when rejoined", rig.moved().center_of_mass(), D::skew(1.0, 0.0), 1e-3);
}

fn removing_a_body_removes_its_joints<D: Jointed>() {
    for side in 0..2 {
        let mut scene = Scene::<D>::sleepy();
        let bodies = [-1.0, 1.0].map(|x| scene.add(lopsided(D::skew(x, 0.0), 1.0)));
        for def in [0; 2].into_iter().flat_map(|_| every_kind(bodies[0], bodies[1], 1.0)) {
            scene.add_joint(def).unwrap();
        }
        scene.run(2);
        scene.remove_body(bodies[side]).unwrap();
        scene.run(2);
        let left: Vec<_> = scene.joints().map(|joint| joint.kind()).collect();
        assert_eq!(left, vec![JointKind::Drag; 2 - 2 * side]);
    }
}

fn kinematic_base_wakes_and_carries<D: Jointed>() {
    let mut rig = Rig::<D>::with(WorldDef::default(), 1.0, 0.0, |a, b| JointDef::weld(a, b, D::Vector::ZERO));
    let base = rig.base;
    rig.edit(base).set_body_type(BodyType::Kinematic);
    rig.run(90);
    assert!(!rig.moved().is_awake());
    rig.edit(base).set_velocity(D::skew(1.0, 0.0)).unwrap();
    rig.run(60);
    assert_near("centre", rig.moved().center_of_mass(), D::skew(2.0, 0.0), 1e-3);
}

fn load_on_a_rope<D: Jointed>(scene: &mut Scene<D>, speed: f32) -> (BodyId, JointId) {
    let (hook, load) = (scene.add(BodyDef::fixed()), scene.add(ball_at(0.0, -10.0).velocity(D::xy(speed, 0.0))));
    (load, scene.add_joint(JointDef::rope(hook, load, D::xy(0.0, 0.0), D::xy(0.0, -10.0), 10.0)).unwrap())
}

fn a_rope_that_is_wound_in_speeds_up_a_whirling_load<D: Jointed>() {
    let mut scene = Scene::<D>::weightless();
    let (load, rope) = load_on_a_rope(&mut scene, 5.0);
    for step in 1..=150 {
        scene.joint_mut(rope).unwrap().set_limits(0.0, 10.0 - 2.0 * DT * step as f32).unwrap();
        scene.tick();
    }
    // Its angular momentum is kept at half the radius, and it comes in at 2 m/s.
    assert_percent("speed", scene.get(load).velocity().length(), 10.0_f32.hypot(2.0), 1.0);
    assert_near("radius", scene.get(load).position().length(), 5.0, 0.005);
}

fn a_rope_that_is_shortened_once_flings_nothing<D: Jointed>() {
    let mut scene = Scene::<D>::new();
    let (load, rope) = load_on_a_rope(&mut scene, 0.0);
    scene.run(10);
    scene.joint_mut(rope).unwrap().set_limits(0.0, 8.0).unwrap();
    assert_under("height", scene.worst(120, |scene| scene.get(load).position().y() + 8.0), 0.01);
    assert_near("at the end", scene.get(load).position().y(), -8.0, 0.005);
}
