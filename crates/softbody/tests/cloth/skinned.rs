//! Cloth on an animated wearer, and meshes that are bound to soft bodies.

use tumult::softbody::{Backstop, MeshBinding, Skin};

use crate::measures::*;

in_both!(
    no_particle_passes_either_ball,
    it_keeps_its_length_under_ten_gravities,
    a_strip_leans_by_its_inertia_scale,
    a_runners_cape_is_not_blown_back,
    a_teleport_leaves_it_as_it_was,
    it_follows_its_bones,
    it_does_not_push_its_wearer,
    bad_skins_are_refused,
    a_bound_mesh_follows_any_affine_motion,
);

/// A rope in 2D and a sheet in 3D, a metre long, that hangs from its top and faces along X.
fn cape<D: Dim>() -> SoftBodyDef<D> {
    if D::DIMENSIONS == 2 {
        return SoftBodyDef::rope(D::xy(0.0, 0.0), D::xy(0.0, -1.0), 20).pin(0).stiffness(0.85);
    }
    let hanging =
        Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2) * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    SoftBodyDef::grid(9, 21, 0.05).rotation(D::flatten_rotation(hanging.as_dquat()))
}

fn worn<D: Dim>(skin: Skin<D>) -> SoftBody<D> {
    let mut cloth = make(cape::<D>());
    cloth.put_on(&skin, Pose::IDENTITY).unwrap();
    cloth
}

fn shaken<D: Dim>(step: usize) -> Pose<D> {
    let time = step as f32 * DT;
    Pose::new(D::xy(0.5 * (9.0 * time).sin(), 0.2 * (13.0 * time).sin()), D::turned(0.6 * (7.0 * time).sin()))
}

fn no_particle_passes_either_ball<D: Dim>() {
    let depths: Vec<_> = points(&make(cape::<D>())).map(|point| -point.y.min(0.0)).collect();
    let backstop = |index: usize| Backstop::new(0.02, if index.is_multiple_of(2) { 0.3 } else { 10.0 });
    let skin = Skin::new().max_distances(depths.iter().map(|depth| 0.2 * depth));
    let skin = skin.normals(depths.iter().map(|_| D::xy(1.0, 0.0))).backstops((0..depths.len()).map(backstop));
    let (mut cloth, mut nearest) = (worn(skin), [f32::MAX; 2]);
    for pose in (1..300).map(shaken::<D>) {
        cloth.set_wearer_pose(pose).unwrap();
        run(&mut cloth, 1);
        for (index, target) in cloth.skin_targets().enumerate().filter(|&(index, _)| depths[index] > 0.5) {
            let Backstop { distance, radius, .. } = backstop(index);
            let center = target - pose.transform_vector(D::xy(distance + radius, 0.0));
            let position = cloth.positions()[index];
            let room = [0.2 * depths[index] - (position - target).length(), (position - center).length() - radius];
            nearest = [nearest[0].min(room[0]), nearest[1].min(room[1])];
        }
    }
    nearest.into_iter().for_each(|room| assert_near("least room", room, 0.0, 1e-4));
}

fn it_keeps_its_length_under_ten_gravities<D: Dim>() {
    let mut cloth = worn(Skin::<D>::new());
    cloth.set_gravity(D::xy(0.0, -10.0 * GRAVITY)).unwrap();
    for _ in 0..120 {
        run(&mut cloth, 1);
        assert_near("length", -lowest(&cloth), 1.0, 0.01);
    }
}

#[test]
fn an_uneven_mesh_keeps_its_length_too() {
    let (grid, mut random) = (make(cape::<D3>()), Random(3));
    let jitter = |point: Vec3, random: &mut Random| {
        vec3(0.0, if point.y < -0.01 { random.between(-0.015, 0.015) } else { 0.0 }, random.between(-0.015, 0.015))
    };
    let vertices: Vec<_> = points(&grid).map(|point| point + jitter(point, &mut random)).collect();
    let mut cloth = make((0..9).fold(SoftBodyDef::mesh(vertices, grid.triangles()), SoftBodyDef::pin).stiffness(0.3));
    let length = -lowest(&cloth);
    cloth.put_on(&Skin::new(), Pose::IDENTITY).and(cloth.set_gravity(Vec3::Y * -10.0 * GRAVITY)).unwrap();
    run(&mut cloth, 120);
    assert_percent("length", -lowest(&cloth), length, 1.0);
}

/// How far a cape leans back, in degrees, after its wearer has followed a path for 10 s.
fn lean<D: Dim>(inertia: f32, path: impl Fn(f32) -> f32) -> f32 {
    let mut cloth = worn(Skin::<D>::new().inertia(inertia, 1.0));
    for step in 1..=600 {
        cloth.set_wearer_pose(Pose::at(D::xy(path(step as f32 * DT), 0.0))).unwrap();
        run(&mut cloth, 1);
    }
    let hem = at(&cloth, cloth.particle_count() - 1) - at(&cloth, 0);
    (-hem.x).atan2(-hem.y).to_degrees()
}

fn a_strip_leans_by_its_inertia_scale<D: Dim>() {
    for (inertia, angle) in [(0.0, 0.0), (0.5, 26.6), (1.0, 45.0)] {
        assert_near("lean", lean::<D>(inertia, |time| 0.5 * GRAVITY * time * time), angle, 0.5);
    }
}

fn a_runners_cape_is_not_blown_back<D: Dim>() {
    assert_near("lean", lean::<D>(1.0, |time| 5.0 * time), 0.0, 1.0);
}

fn a_teleport_leaves_it_as_it_was<D: Dim>() {
    let jump = match D::DIMENSIONS {
        2 => Pose::at(D::xy(1000.0, 0.0)),
        _ => Pose::<D>::new(D::xy(1000.0, 0.0), D::flatten_rotation(Quat::from_rotation_y(2.0).as_dquat())),
    };
    let mut stayed = worn(Skin::<D>::new());
    for pose in (1..20).map(shaken::<D>) {
        stayed.set_wearer_pose(pose).unwrap();
        run(&mut stayed, 1);
    }
    let (mut told, mut untold) = (stayed.clone(), stayed.clone());
    told.teleport_wearer(jump * shaken(19)).unwrap();
    for (cloth, pose) in [(&mut stayed, shaken(20)), (&mut told, jump * shaken(20)), (&mut untold, jump * shaken(20))] {
        cloth.set_wearer_pose(pose).unwrap();
        run(cloth, 1);
    }
    for (index, &position) in stayed.positions().iter().enumerate() {
        assert_near("position", jump.inverse_transform_point(told.positions()[index]), position, 1e-3);
        // Not being told, it takes the wearer to have kept its velocity through the step.
        assert_near("position", jump.inverse_transform_point(untold.positions()[index]), position, 0.03);
    }
}

fn it_follows_its_bones<D: Dim>() {
    let count = make(cape::<D>()).particle_count();
    let weights = vec![[(0, 1.0), (1, 3.0), (7, 0.0), (0, 0.0)]; count];
    let mut cloth = worn(Skin::new().weights(weights).max_distances(vec![0.0; count]));
    let (before, bone) = (cloth.positions().to_vec(), Pose::<D>::new(D::xy(0.1, 0.0), D::turned(0.2)));
    assert!(cloth.set_bones(&[bone]).is_err());
    cloth.set_bones(&[Pose::IDENTITY, bone]).unwrap();
    run(&mut cloth, 1);
    for (&now, before) in cloth.positions().iter().zip(before) {
        assert_near("position", now, before * 0.25 + bone.transform_point(before) * 0.75, 1e-5);
    }
}

fn it_does_not_push_its_wearer<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let wearer = scene.add(BodyDef::dynamic().at(D::xy(-0.3, -0.5)).collider(D::round(0.25)).mass(1.0));
    let mut cloth = make(cape::<D>().gravity(D::xy(-GRAVITY, -GRAVITY)));
    cloth.put_on_body(&Skin::new(), &*scene, wearer).unwrap();
    run_in(&mut cloth, &mut scene, 120);
    assert_eq!(scene.get(wearer).velocity(), D::xy(0.0, 0.0));
    let nearest = cloth.positions().iter().map(|&at| (at - D::xy(-0.3, -0.5)).length()).fold(f32::MAX, f32::min);
    assert_near("distance from the wearer", nearest, 0.25 + cloth.particle_radius(), 0.005);
}

fn bad_skins_are_refused<D: Dim>() {
    let mut cloth = make(cape::<D>());
    let (count, pins) = (cloth.particle_count(), cloth.held_particles().to_vec());
    for skin in [
        Skin::new().max_distances([1.0]),
        Skin::new().max_distances(vec![f32::NAN; count]),
        Skin::new().backstops(vec![Backstop::new(-1.0, 1.0); count]),
        Skin::new().weights(vec![[(0, 0.0); 4]; count]),
        Skin::new().normals(vec![D::xy(0.0, 0.0); count]),
        Skin::new().inertia(2.0, 0.0),
    ] {
        assert!(cloth.put_on(&skin, Pose::IDENTITY).is_err());
        assert_eq!((cloth.skin(), cloth.held_particles()), (None, &pins[..]));
    }
    assert!(cloth.set_bones(&[]).is_err() && cloth.set_wearer_pose(Pose::IDENTITY).is_err());
}

fn a_bound_mesh_follows_any_affine_motion<D: Dim>() {
    let (turn, mut random) = (Pose::<D>::new(D::xy(3.0, 1.0), D::turned(1.0)), Random(1));
    // A sheet or a rope keeps its thickness, so only a solid is stretched too.
    for (def, stretch) in [(SoftBodyDef::<D>::block(D::Vector::splat(1.0), 0.5), 1.5), (level::<D>(4, 1.0, 0.0), 1.0)] {
        let mut body = make(def);
        let vertices: Vec<_> =
            (0..50).map(|_| D::vector(Vec3::from([0; 3].map(|_| random.between(-0.6, 0.6))))).collect();
        let binding = MeshBinding::new(&body, &vertices, &[D::xy(0.0, 1.0); 50]).unwrap();
        let moved = |point: D::Vector| turn.transform_point(point + D::xy(point.x() * (stretch - 1.0), 0.0));
        (0..body.particle_count()).for_each(|index| body.set_position(index, moved(body.positions()[index])).unwrap());
        for ((position, normal), &vertex) in binding.vertices(&body, 1.0).unwrap().zip(&vertices) {
            assert_near("position", position, moved(vertex), 1e-4);
            assert_near("normal", normal, turn.transform_vector(D::xy(0.0, 1.0)), 1e-4);
        }
        assert!(binding.vertices(&make(level::<D>(7, 1.0, 0.0)), 1.0).is_err());
    }
}
