//! Many joints at work together, on the ground.

use super::*;

in_both!(
    car_drives_brakes_and_sleeps,
    car_drives_alike_in_short_substeps,
    ragdoll_falls_and_sleeps,
    a_heap_of_ragdolls_sleeps,
    a_far_box_changes_no_ragdoll,
    a_welded_load_is_sprung_with_its_chassis,
    heaped_ragdolls_do_not_tangle
);

/// Joints about the untilted axes.
trait Upright: Dim {
    const TRACKS: &[f32];
    fn axle(chassis: BodyId, wheel: BodyId, at: Self::Vector) -> JointDef<Self>;
    fn socket(a: BodyId, b: BodyId, at: Self::Vector) -> JointDef<Self>;
}

impl Upright for D2 {
    const TRACKS: &[f32] = &[0.0];

    fn axle(chassis: BodyId, wheel: BodyId, at: Self::Vector) -> JointDef<Self> {
        JointDef::<Self>::wheel(chassis, wheel, at, Self::xy(0.0, 1.0))
    }

    fn socket(a: BodyId, b: BodyId, at: Self::Vector) -> JointDef<Self> {
        Self::pin(a, b, at).limits(-0.8, 0.8)
    }
}

impl Upright for D3 {
    const TRACKS: &[f32] = &[-0.9, 0.9];

    fn axle(chassis: BodyId, wheel: BodyId, at: Vec3) -> JointDef<Self> {
        JointDef::<Self>::wheel(chassis, wheel, at, Vec3::Y, Vec3::Z)
    }

    fn socket(a: BodyId, b: BodyId, at: Vec3) -> JointDef<Self> {
        Self::pin(a, b, at).cone(0.8).limits(-0.4, 0.4)
    }
}

fn car<D: Upright>(substeps: u32) -> (Scene<D>, BodyId, Vec<JointId>) {
    let mut scene = Scene::<D>::sleepy();
    scene.floor();
    let chassis = scene.add(
        BodyDef::dynamic().at(D::xy(0.0, 0.8)).mass(1000.0).min_substeps(substeps).collider(D::block(3.5, 0.5, 1.6)),
    );
    let hubs = D::TRACKS.iter().flat_map(|&z| [-1.2, 1.2].map(|x| D::vector(vec3(x, 0.4, z))));
    let axles: Vec<JointId> = hubs
        .map(|hub| {
            let wheel = scene.add(BodyDef::dynamic().at(hub).mass(25.0).collider(D::round(0.4)));
            scene.add_joint(D::axle(chassis, wheel, hub).limits(-0.2, 0.2)).unwrap()
        })
        .collect();
    (scene, chassis, axles)
}

fn car_drives_alike_in_short_substeps<D: Upright>() {
    let (mut scene, chassis, axles) = car::<D>(128);
    axles.iter().for_each(|&axle| scene.joint_mut(axle).unwrap().set_motor(-100.0, 200.0).unwrap());
    scene.run(120);
    let (wheels, spinning) = (axles.len() as f32, if D::DIMENSIONS == 2 { 1.5 } else { 1.4 });
    let acceleration = wheels * 200.0 / 0.4 / (1000.0 + wheels * 25.0 * spinning);
    assert_percent("speed", scene.get(chassis).velocity().x(), 2.0 * acceleration, 2.0);
}

fn car_drives_brakes_and_sleeps<D: Upright>() {
    let (mut scene, chassis, axles) = car::<D>(1);
    for spin in [-20.0, 0.0] {
        axles.iter().for_each(|&axle| scene.joint_mut(axle).unwrap().set_motor(spin, 400.0).unwrap());
        scene.run(480);
        assert_near("velocity", scene.get(chassis).velocity(), D::xy(-0.4 * spin, 0.0), 0.08);
    }
    assert!(!scene.get(chassis).is_awake());
    assert_percent("sag", scene.joint(axles[0]).unwrap().translation(), GRAVITY / (2.0 * TAU).powi(2), 5.0);
}

fn a_welded_load_is_sprung_with_its_chassis<D: Upright>() {
    let (mut scene, chassis, axles) = car::<D>(1);
    let load = scene.add(box_at(0.0, 1.6).mass(3000.0));
    scene.add_joint(JointDef::<D>::weld(chassis, load, D::xy(0.0, 1.0))).unwrap();
    scene.run(300);
    assert_percent("sag", scene.joint(axles[0]).unwrap().translation(), GRAVITY / (2.0 * TAU).powi(2), 5.0);
}

/// Throws a ragdoll whose feet are this high.
fn ragdoll<D: Upright>(scene: &mut Scene<D>, height: f32, random: &mut Random) -> Vec<BodyId> {
    // Each part's parent, centre, length and radius. It hangs from its upper end, or the head from its lower.
    let parts = [
        (0, 0.0, 1.75, 0.05, 0.1),
        (0, -0.25, 1.4, 0.25, 0.05),
        (2, -0.25, 1.05, 0.25, 0.045),
        (0, 0.25, 1.4, 0.25, 0.05),
        (4, 0.25, 1.05, 0.25, 0.045),
        (0, -0.1, 0.75, 0.3, 0.07),
        (6, -0.1, 0.3, 0.3, 0.06),
        (0, 0.1, 0.75, 0.3, 0.07),
        (8, 0.1, 0.3, 0.3, 0.06),
    ];
    let torso =
        BodyDef::dynamic().at(D::xy(0.0, 1.3 + height)).velocity(random.vector(4.0)).collider(D::pill(0.35, 0.15));
    let mut bodies = vec![scene.add(torso)];
    let friction = 0.02 * scene.get(bodies[0]).mass();
    for (index, (parent, x, y, length, radius)) in parts.into_iter().enumerate() {
        let part = scene.add(BodyDef::dynamic().at(D::xy(x, y + height)).collider(D::pill(length, radius)));
        let end = (0.5 * length + radius) * if index == 0 { -1.0 } else { 1.0 };
        scene.add_joint(D::socket(bodies[parent], part, D::xy(x, y + height + end)).motor(0.0, friction)).unwrap();
        bodies.push(part);
    }
    bodies
}

fn ragdoll_falls_and_sleeps<D: Upright>() {
    for seed in 0..5 {
        let mut scene = Scene::<D>::sleepy();
        scene.floor();
        ragdoll(&mut scene, 0.5, &mut Random(seed));
        let widest = |scene: &Scene<D>| scene.joints().map(|joint| joint.translation()).fold(0.0, f32::max);
        assert_under("gap in the fall", scene.worst(600, widest), 0.08);
        assert_under("gap at rest", widest(&scene), 0.01);
        assert!(scene.bodies().all(|body| !body.is_awake()), "ragdoll {seed} is awake");
    }
}

fn a_heap_of_ragdolls_sleeps<D: Upright>() {
    for seed in 0..3 {
        let (mut scene, mut random) = (Scene::<D>::sleepy(), Random(seed));
        scene.floor();
        (0..6).for_each(|index| _ = ragdoll(&mut scene, 0.5 + 2.0 * index as f32, &mut random));
        scene.run(1200);
        let fastest = |scene: &Scene<D>| scene.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max);
        assert_under("a twitch", scene.worst(2400, fastest), 0.5);
        assert!(scene.bodies().all(|body| !body.is_awake()), "heap {seed} is awake");
    }
}

fn heaped_ragdolls_do_not_tangle<D: Upright>() {
    for seed in 0..20 {
        let (mut scene, mut random) = (Scene::<D>::new(), Random(seed));
        scene.floor();
        (0..4).for_each(|index| _ = ragdoll(&mut scene, 0.5 + 2.0 * index as f32, &mut random));
        scene.run(300);
        assert_under("gap", scene.joints().map(|joint| joint.translation()).fold(0.0, f32::max), 0.02);
    }
}

#[test]
fn a_ragdoll_with_no_friction_of_its_own_sleeps() {
    for seed in 0..10 {
        let mut scene = Scene::<D3>::sleepy();
        scene.floor();
        ragdoll(&mut scene, 0.5, &mut Random(seed));
        let joints = Vec::from_iter(scene.joints().map(|joint| joint.id()));
        joints.into_iter().for_each(|joint| scene.joint_mut(joint).unwrap().set_motor(0.0, 0.0).unwrap());
        scene.run(1200);
        let spins = Vec::from_iter(scene.bodies().map(|body| body.angular_velocity().length()));
        assert!(scene.bodies().all(|body| !body.is_awake()), "ragdoll {seed} is awake, and turns at {spins:?}");
    }
}

fn a_far_box_changes_no_ragdoll<D: Upright>() {
    for seed in 0..10 {
        let [alone, watched] = [false, true].map(|has_box| {
            let mut scene = Scene::<D>::new();
            scene.floor();
            let bones = ragdoll(&mut scene, 1.0, &mut Random(seed));
            has_box.then(|| scene.add(box_at(50.0, 0.5)));
            scene.run(200);
            Vec::from_iter(bones.into_iter().map(|bone| scene.get(bone).position()))
        });
        assert_eq!(alone, watched);
    }
}
