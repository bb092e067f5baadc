//! Ragdolls: limp, kinematic and driven.

use std::f32::consts::TAU;

use tumult::dynamics::JointAxis;
use tumult::ragdoll::{Bone, Muscles, Ragdoll, RagdollDef, Ragdolls};

use crate::support::*;

in_both!(
    it_holds_a_pose,
    it_follows_a_walk,
    a_weak_limb_droops_and_a_limp_one_hangs,
    flailing_keeps_its_angular_momentum,
    thrown_down_stairs_it_holds_together,
    it_follows_exactly_and_goes_limp_at_speed,
    targets_are_clamped_and_take_either_sign,
    a_teleport_leaves_no_force_behind,
    bones_that_overlap_at_rest_do_not_collide,
    a_character_wears_it_and_it_loses_an_arm,
    bad_ragdolls_are_refused,
);

fn human<D: Dim>() -> RagdollDef<D> {
    RagdollDef::humanoid(1.8, 75.0)
}

/// A turn about the figure's right.
fn bent<D: Dim>(pose: &mut Pose<D>, angle: f32) {
    *pose = Pose::new(pose.position(), pitched::<D>(angle));
}

/// A brisk walk, of a stride a second.
fn walk<D: Dim>(def: &RagdollDef<D>, time: f32) -> Vec<Pose<D>> {
    let mut poses = def.rest_poses();
    for (side, phase) in [("left", TAU * time), ("right", TAU * (time + 0.5))] {
        let mut bend = |bone: &str, angle: f32| bent(&mut poses[def.bone(&format!("{side}_{bone}")).unwrap()], angle);
        bend("thigh", 0.15 + 0.45 * phase.sin());
        bend("shin", -0.55 - 0.5 * (phase + 0.8).cos());
        bend("foot", 0.2 * phase.cos());
        bend("upper_arm", -0.5 * phase.sin());
    }
    poses
}

/// The most that any bone is turned from a pose, in its parent or in the world, in degrees.
fn error<D: Dim>(scene: &Scene<D>, def: &RagdollDef<D>, doll: &Ragdoll<D>, poses: &[Pose<D>]) -> f32 {
    let (local, world) = (doll.local_poses(scene, Pose::IDENTITY, 1.0).unwrap(), doll.world_poses(scene, 1.0).unwrap());
    let mut wanted = vec![poses[0]];
    def.bones().iter().zip(poses).skip(1).for_each(|(bone, &pose)| wanted.push(wanted[bone.parent().unwrap()] * pose));
    let pairs = local.iter().zip(poses).chain(world.iter().zip(&wanted));
    pairs.map(|(a, b)| a.relative_to(b).rotation().to_turn().length().to_degrees()).fold(0.0, f32::max)
}

fn gap<D: Dim>(scene: &Scene<D>, doll: &Ragdoll<D>) -> f32 {
    let anchors = (1..doll.bodies().len()).map(|bone| scene.joint(doll.joint(bone).unwrap()).unwrap().anchors());
    anchors.map(|[a, b]| (a - b).length()).fold(0.0, f32::max)
}

fn it_holds_a_pose<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::sleepy(), human::<D>());
    let (doll, mut poses) = (scene.add_ragdoll(&def).unwrap(), def.rest_poses());
    assert_percent("mass", doll.bodies().iter().map(|&bone| scene.get(bone).mass()).sum::<f32>(), 75.0, 0.1);
    if D::DIMENSIONS == 2 {
        bent(&mut poses[4], 1.57);
    }
    for step in 0..180 {
        doll.drive(&mut scene, Pose::IDENTITY, &poses, &Muscles::default().pinned(), DT).unwrap();
        scene.tick();
        assert!(step < 60 || error(&scene, &def, &doll, &poses) < 2.0, "{}", error(&scene, &def, &doll, &poses));
    }
    assert_under("error", error(&scene, &def, &doll, &poses), 2.0);
}

fn it_follows_a_walk<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::sleepy(), human::<D>());
    let (doll, mut worst) = (scene.add_ragdoll(&def).unwrap(), 0.0f32);
    for step in 1..=240 {
        let (placement, poses) = (Pose::at(ahead::<D>(1.5 * step as f32 * DT, 0.0)), walk(&def, step as f32 * DT));
        doll.drive(&mut scene, placement, &poses, &Muscles::default().pinned(), DT).unwrap();
        scene.tick();
        worst = worst.max(if step > 30 { error(&scene, &def, &doll, &poses) } else { 0.0 });
    }
    assert_under("error", worst, 5.0);
}

fn a_weak_limb_droops_and_a_limp_one_hangs<D: Dim>() {
    let droop = |strength: f32| {
        let (mut scene, def) = (Scene::<D>::new(), human::<D>().colliders(|collider| collider).self_collision(false));
        let (doll, mut poses, thigh) =
            (scene.add_ragdoll(&def).unwrap(), def.rest_poses(), def.bone("left_thigh").unwrap());
        bent(&mut poses[thigh], 1.5);
        for _ in 0..240 {
            doll.drive(&mut scene, Pose::IDENTITY, &poses, &Muscles::default().pinned().bone(thigh, strength), DT)
                .unwrap();
            scene.tick();
        }
        error(&scene, &def, &doll, &poses)
    };
    let [strong, weak, limp] = [1.0, 0.2, 0.0].map(droop);
    assert!(strong < 2.0 && (3.0..20.0).contains(&weak) && limp > 75.0, "{strong} {weak} {limp}");
}

fn flailing_keeps_its_angular_momentum<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::new(), human::<D>());
    let (doll, spin) = (scene.add_ragdoll(&def).unwrap(), D::angular(vec3(1.0, 2.0, 1.5)));
    for &bone in doll.bodies() {
        let velocity = D::orbit(spin, scene.get(bone).center_of_mass());
        scene.edit(bone).set_velocity(velocity).and(scene.edit(bone).set_angular_velocity(spin)).unwrap();
    }
    let momentum = |scene: &Scene<D>| {
        let bones = || doll.bodies().iter().map(|&bone| scene.get(bone));
        let sum = |of: fn(tumult::dynamics::BodyRef<D>) -> D::Vector| {
            bones().fold(D::Vector::ZERO, |sum, bone| sum + of(bone) * (bone.mass() / 75.0))
        };
        let (center, velocity) = (sum(|bone| bone.center_of_mass()), sum(|bone| bone.velocity()));
        bones().fold(D::Angular::ZERO, |sum, bone| {
            sum + bone.angular_momentum()
                + D::cross(bone.center_of_mass() - center, (bone.velocity() - velocity) * bone.mass())
        })
    };
    let start = momentum(&scene);
    for step in 0..240 {
        doll.drive(&mut scene, Pose::IDENTITY, &walk(&def, 2.0 * step as f32 * DT), &Muscles::default(), DT).unwrap();
        scene.tick();
        assert!(
            (momentum(&scene) - start).length() < 0.01 * start.length(),
            "{:?} from {start:?} in step {step}",
            momentum(&scene)
        );
    }
}

fn thrown_down_stairs_it_holds_together<D: Dim>() {
    let mut random = Random(3);
    for _ in 0..10 {
        let mut scene = Scene::<D>::sleepy();
        scene.fix(0.0, -3.6, Shape::half_space());
        (0..20).for_each(|step| {
            _ = scene.add(
                BodyDef::fixed()
                    .at(ahead::<D>(0.28 * step as f32 - 1.0, -0.18 * step as f32 - 0.5))
                    .collider(slab::<D>(2.0, 1.0, 6.0)),
            )
        });
        let turn = D::Rotation::from_turn(random.vector(0.6));
        let doll =
            scene.add_ragdoll(&human().at(ahead::<D>(0.0, 0.3)).rotation(turn).velocity(ahead::<D>(3.0, 0.0))).unwrap();
        assert_under("gap", scene.worst(1200, |scene| gap(scene, &doll)), 0.01);
        let spins = Vec::from_iter(doll.bodies().iter().map(|&bone| scene.get(bone).angular_velocity().length()));
        assert!(!scene.get(doll.bodies()[0]).is_awake(), "its bones still turn at {spins:?}");
        for (bone, pose) in doll.local_poses(&scene, Pose::IDENTITY, 1.0).unwrap().iter().enumerate().skip(1) {
            let joint = scene.joint(doll.joint(bone).unwrap()).unwrap();
            for &axis in &JointAxis::all::<D>()[D::DIMENSIONS..] {
                if let Ok(tumult::dynamics::AxisMotion::Limited(lower, upper)) = joint.motion(axis) {
                    assert!(
                        (lower - 0.05..upper + 0.05).contains(&joint.coordinate(axis).unwrap()),
                        "bone {bone} at {pose:?}"
                    );
                }
            }
        }
    }
}

fn it_follows_exactly_and_goes_limp_at_speed<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::weightless(), human::<D>());
    let doll = scene.add_ragdoll(&def).unwrap();
    let ball = scene.add(BodyDef::dynamic().at(ahead::<D>(2.0, 1.3)).collider(D::round(0.2)));
    for step in 1..=60 {
        let (placement, poses) = (Pose::at(ahead::<D>(4.0 * step as f32 * DT, 0.0)), walk(&def, step as f32 * DT));
        doll.follow(&mut scene, placement, &poses).unwrap();
        scene.tick();
        let found = doll.local_poses(&scene, placement, 1.0).unwrap();
        assert!(found.iter().zip(&poses).all(|(a, b)| (a.position() - b.position()).length() < 1e-4));
        assert!(error(&scene, &def, &doll, &poses) < 0.1);
    }
    assert!(scene.get(ball).velocity().length() > 2.0);
    scene.remove_body(ball).and(doll.go_limp(&mut scene)).unwrap();
    scene.run(30);
    let velocity = doll
        .bodies()
        .iter()
        .fold(D::Vector::ZERO, |sum, &bone| sum + scene.get(bone).velocity() * (scene.get(bone).mass() / 75.0));
    assert_percent("velocity", velocity, ahead::<D>(4.0, 0.0), 3.0);
}

fn targets_are_clamped_and_take_either_sign<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::weightless(), human::<D>().self_collision(false));
    let (doll, mut poses, mut reached) = (scene.add_ragdoll(&def).unwrap(), def.rest_poses(), def.rest_poses());
    for (bone, wanted, limit) in [("left_shin", 0.8, 0.0), ("right_shin", -2.9, -2.4), ("head", 1.5, 0.7)] {
        bent(&mut poses[def.bone(bone).unwrap()], wanted);
        bent(&mut reached[def.bone(bone).unwrap()], limit);
    }
    for step in 0..90 {
        let whole = D::Rotation::from_turn(D::about_z(TAU * (step % 2) as f32));
        let signed = Vec::from_iter(poses.iter().map(|&pose| pose * Pose::new(D::Vector::ZERO, whole)));
        doll.drive(&mut scene, Pose::IDENTITY, &signed, &Muscles::default().pinned(), DT).unwrap();
        scene.tick();
    }
    assert_under("error", error(&scene, &def, &doll, &reached), 0.5);
    (1..14).for_each(|bone| {
        assert_under("torque", scene.joint(doll.joint(bone).unwrap()).unwrap().reaction_torque().length(), 0.5)
    });
}

fn a_teleport_leaves_no_force_behind<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::new(), human::<D>());
    scene.floor();
    let doll = scene.add_ragdoll(&def.clone().velocity(D::xy(0.0, -8.0))).unwrap();
    scene.run(4);
    let poses = walk(&def, 0.3);
    doll.teleport(&mut scene, Pose::at(D::xy(50.0, 20.0)), &poses).unwrap();
    scene.run(30);
    assert_under("error", error(&scene, &def, &doll, &poses), 0.5);
    assert_percent("fall", scene.get(doll.bodies()[0]).velocity(), D::xy(0.0, -0.5 * GRAVITY), 0.5);
}

fn bones_that_overlap_at_rest_do_not_collide<D: Dim>() {
    let limb = |name: &str, x: f32| {
        Bone::child(name, 0, Pose::at(D::xy(x, -0.3)), Collider::new(D::pill(0.4, 0.1)).at(D::xy(0.0, -0.3)))
    };
    let def = RagdollDef::new([
        Bone::root("body", Pose::IDENTITY, D::round(0.4)),
        limb("a", -0.05),
        limb("b", 0.05),
        limb("c", 0.3),
    ]);
    let mut scene = Scene::<D>::weightless();
    let doll = scene.add_ragdoll(&def).unwrap();
    scene.run(30);
    assert_under("error", error(&scene, &def, &doll, &def.rest_poses()), 0.01);
    scene.edit(doll.bodies()[3]).set_velocity(D::xy(-2.0, 0.0)).unwrap();
    scene.run(30);
    assert!(scene.contact_events().0 > 0, "the third meets the second");
    assert_eq!(scene.find_ragdoll(&def, doll.bodies()).unwrap().joint(3), doll.joint(3));
}

fn a_character_wears_it_and_it_loses_an_arm<D: Dim>() {
    let mut scene = road::<D>();
    let hero = person(&mut scene, 0.0, 0.0);
    let def = human::<D>().worn_by(hero);
    let (mut doll, forearm) = (scene.add_ragdoll(&def).unwrap(), def.bone("left_forearm").unwrap());
    for step in 0..180 {
        if step == 90 {
            scene.remove_joint(doll.joint(forearm).unwrap()).unwrap();
            scene.edit(doll.bodies()[forearm]).set_position(D::xy(3.0, 1.0)).unwrap();
            doll = scene.find_ragdoll(&def, doll.bodies()).unwrap();
        }
        let place = Pose::at(scene.hero(hero).position() - D::xy(0.0, 0.85));
        match step < 60 {
            true => doll.drive(&mut scene, place, &def.rest_poses(), &Muscles::default().pinned(), DT).unwrap(),
            false => doll.follow(&mut scene, place, &def.rest_poses()).unwrap(),
        }
        scene.tick();
    }
    assert_near("its wearer", scene.hero(hero).position(), D::xy(0.0, STANDING), 0.001);
    assert_under("the arm's height", scene.get(doll.bodies()[forearm]).center_of_mass().y(), 0.3);
}

fn bad_ragdolls_are_refused<D: Dim>() {
    let (mut scene, def) = (Scene::<D>::new(), human::<D>());
    let (doll, stone) = (scene.add_ragdoll(&def).unwrap(), scene.add(box_at(9.0, 0.0)));
    let before = scene.state_hash();
    let (root, child) = (
        || Bone::root("root", Pose::IDENTITY, D::round(0.2)),
        |parent| Bone::child("tip", parent, Pose::IDENTITY, D::round(0.2)),
    );
    let defs = [
        ("number of bones", RagdollDef::new([])),
        ("`tip`", RagdollDef::new([root(), child(1)])),
        ("`root`", RagdollDef::new([root(), root()])),
        ("mass", RagdollDef::new([root(), child(0).mass(0.0)])),
        ("limit", RagdollDef::new([root(), child(0).hinge(D::about_z(1.0), [1.0, 0.0])])),
        ("axis", RagdollDef::new([root(), child(0).hinge(D::Angular::ZERO, [0.0, 1.0])])),
        ("", RagdollDef::humanoid(f32::NAN, 70.0)),
    ];
    for (cause, def) in defs {
        let message = scene.add_ragdoll(&def).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let (mut poses, at) = (def.rest_poses(), Pose::IDENTITY);
    assert!(doll.drive(&mut scene, at, &poses, &Muscles::default().bone(14, 1.0), DT).is_err());
    assert!(doll.follow(&mut scene, at, &poses[1..]).is_err() && scene.find_ragdoll(&def, &[stone]).is_err());
    poses[13] = Pose::at(D::xy(f32::NAN, 0.0));
    assert!(doll.teleport(&mut scene, Pose::at(D::xy(1.0, 0.0)), &poses).is_err());
    assert_eq!(scene.state_hash(), before);
    doll.remove(&mut scene);
    assert_eq!((scene.bodies().count(), scene.joints().count()), (1, 0));
}
