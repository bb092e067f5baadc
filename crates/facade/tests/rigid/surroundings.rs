//! The world as particles see it.

use tumult::glam::Vec3;
use tumult::math::Aabb3;
use tumult::math::internal::Solids;

use crate::support::*;

const DT: f32 = 1.0 / 60.0;

fn gather<D: Dim>(scene: &Scene<D>, filter: Filter, solids: &mut Solids) {
    let bounds = Aabb3::from_center_size(Vec3::ZERO, Vec3::splat(10.0));
    solids.gather::<D>(&**scene, (Vec3::ZERO, &bounds), (filter, DT), &[]).unwrap();
}

fn solids_leave_out_sensors_and_put_the_immovable_last<D: Dim>() {
    let (mut scene, mut solids) = (Scene::<D>::weightless(), Solids::default());
    let (floor, load) = (scene.floor(), scene.add(box_at(0.0, 3.0)));
    scene.fix(3.0, 0.0, Collider::new(D::cube(4.0)).sensor());
    scene.add(box_at(0.0, 30.0));
    let arriving = scene.add(box_at(20.0, 3.0));
    scene.body_mut(arriving).unwrap().set_velocity(D::xy(-1200.0, 0.0)).unwrap();

    gather(&scene, Filter::ALL, &mut solids);
    let bodies: Vec<_> = solids.solids.iter().map(|solid| solids.movers[solid.mover].body).collect();
    assert_eq!(bodies, [load, arriving, floor]);
    gather(&scene, Filter::NONE, &mut solids);
    assert!(solids.solids.is_empty());
}

fn a_pushed_body_ends_where_its_copy_did<D: Dim>() {
    for moment in [0, 7, 19] {
        let (mut scene, mut solids) = (Scene::<D>::weightless(), Solids::default());
        let load = scene.add(box_at(0.0, 3.0).mass(2.0));
        gather(&scene, Filter::ALL, &mut solids);
        for substep in 0..20 {
            if substep == moment {
                solids.movers[0].push([Vec3::X * 4.0, Vec3::Z]);
            }
            solids.advance(DT / 20.0);
        }
        solids.hand_back::<D>(&mut *scene, &mut Vec::new());
        scene.step(DT).unwrap();
        let body = scene.body(load).unwrap();
        assert_near("velocity", body.velocity(), D::xy(2.0, 0.0), 1e-5);
        assert_near("spin", body.angular_velocity(), D::about_z(3.0), 1e-4);
        // Under an even force, n sub-steps of Euler's method go (n + 1) / 2n of the velocity gained.
        let coarser = D::xy(2.0 * DT * (5.0 / 8.0 - 21.0 / 40.0), 0.0);
        assert_near("position", body.position(), D::flatten(solids.movers[0].center) + coarser, 1e-5);
    }
}

in_both!(solids_leave_out_sensors_and_put_the_immovable_last, a_pushed_body_ends_where_its_copy_did);
