//! The world as particles see it.

use tumult::glam::Vec3;
use tumult::math::{Aabb3, SimdLevel};
use tumult_coupling::RigidProxies;
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Simd, dispatch};

use tumult_testkit::*;

const DT: f32 = 1.0 / 60.0;

fn gather<D: Dim>(scene: &Scene<D>, filter: Filter, solids: &mut RigidProxies) {
    let bounds = Aabb3::from_center_size(Vec3::ZERO, Vec3::splat(10.0));
    solids.gather::<D>(&**scene, (Vec3::ZERO, &bounds), (filter, DT), &[]).unwrap();
}

fn solids_leave_out_sensors_and_put_the_immovable_last<D: Dim>() {
    let (mut scene, mut solids) = (Scene::<D>::weightless(), RigidProxies::default());
    let (floor, load) = (scene.floor(), scene.add(box_at(0.0, 3.0)));
    scene.fix(3.0, 0.0, Collider::new(D::cube(4.0)).sensor());
    scene.add(box_at(0.0, 30.0));
    let arriving = scene.add(box_at(20.0, 3.0));
    scene.body_mut(arriving).unwrap().set_velocity(D::xy(-1200.0, 0.0)).unwrap();

    gather(&scene, Filter::ALL, &mut solids);
    let bodies: Vec<_> = solids.colliders.iter().map(|solid| solids.bodies[solid.body_index].body).collect();
    assert_eq!(bodies, [load, arriving, floor]);
    gather(&scene, Filter::NONE, &mut solids);
    assert!(solids.colliders.is_empty());
}

fn a_pushed_body_ends_where_its_copy_did<D: Dim>() {
    for moment in [0, 7, 19] {
        let (mut scene, mut solids) = (Scene::<D>::weightless(), RigidProxies::default());
        let load = scene.add(box_at(0.0, 3.0).mass(2.0));
        gather(&scene, Filter::ALL, &mut solids);
        for substep in 0..20 {
            if substep == moment {
                solids.bodies[0].apply_impulse([Vec3::X * 4.0, Vec3::Z]);
            }
            solids.advance(DT / 20.0);
        }
        solids.apply_reactions::<D>(&mut *scene, &mut Vec::new());
        scene.step(DT).unwrap();
        let body = scene.body(load).unwrap();
        assert_near("velocity", body.velocity(), D::xy(2.0, 0.0), 1e-5);
        assert_near("spin", body.angular_velocity(), D::about_z(3.0), 1e-4);
        assert_near("position", body.position(), D::flatten(solids.bodies[0].center), 1e-5);
    }
}

/// Eight points against the only solid of a scene.
struct Measure<'a>(&'a RigidProxies, [Vec3; LANES]);

impl Kernel for Measure<'_> {
    /// The distances, the normals, and the furthest points along those.
    type Output = (Lanes, Lanes3, Lanes3);

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Self::Output {
        let (Self(solids, points), mut lanes, mut found) = (self, Lanes3::default(), Self::Output::default());
        points.iter().enumerate().for_each(|(lane, point)| point.set(&mut lanes, lane));
        let shape = solids.placed(&solids.colliders[0]);
        let clearance = shape.signed_distance(lanes.load(simd));
        found.0.store(clearance.distance);
        found.1.store(clearance.normal);
        found.2.store(shape.support_points(clearance.normal, solids.corners(&solids.colliders[0])));
        found
    }
}

fn solids_agree_with_the_closest_point_query<D: Dim>() {
    let (mut random, mut solids, mut exact) = (Random(5), RigidProxies::default(), 0);
    for _ in 0..200 {
        let mut scene = Scene::<D>::weightless();
        let collider = Collider::new(random.solid::<D>(1.0)).at(random.vector(0.5)).rotation(random.rotation::<D>());
        scene.add(BodyDef::dynamic().at(random.vector(0.5)).rotation(random.rotation::<D>()).collider(collider));
        gather(&scene, Filter::ALL, &mut solids);
        if solids.colliders.len() > 1 {
            continue;
        }
        let points = [(); LANES].map(|()| D::lift(random.vector(1.5)));
        let (distances, normals, tips) = dispatch(SimdLevel::Best, Measure(&solids, points));
        for (lane, point) in points.into_iter().enumerate() {
            let truth = scene.closest_point(D::flatten(point), 10.0, Default::default()).unwrap().unwrap();
            let (distance, normal) = (distances.0[lane], Vec3::get(&normals, lane));
            assert_eq!(distance < 0.0, truth.inside);
            assert!(truth.inside || (0.5 * truth.distance..truth.distance + 1e-3).contains(&distance));
            exact += usize::from(!truth.inside && (distance - truth.distance).abs() < 1e-3);
            if D::DIMENSIONS == 3 {
                assert_near(
                    "the plane's height over the tip",
                    normal.dot(point - Vec3::get(&tips, lane)),
                    distance,
                    1e-3,
                );
            }
        }
    }
    assert!(exact > 800, "only {exact} distances were exact");
}

in_both!(
    solids_agree_with_the_closest_point_query,
    solids_leave_out_sensors_and_put_the_immovable_last,
    a_pushed_body_ends_where_its_copy_did
);
