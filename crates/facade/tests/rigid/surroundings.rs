//! The world as particles see it.

use tumult::math::internal::Surroundings;

use crate::support::*;

fn particles_find_surfaces_and_push_back<D: Dim>() {
    let mut scene = Scene::<D>::weightless();
    let (floor, load) = (scene.floor(), scene.add(box_at(0.0, 3.0).mass(2.0)));
    scene.fix(5.0, 0.0, Collider::new(D::cube(4.0)).sensor());
    let mut found = Vec::new();
    scene.surfaces_near(&[D::xy(5.0, 0.1), D::xy(5.0, 1.0), D::xy(0.4, 3.0)], 0.2, Filter::ALL, &mut found).unwrap();
    let met: Vec<_> = found.iter().map(|surface| (surface.particle, surface.body, surface.inside)).collect();
    assert_eq!(met, [(0, floor, false), (2, load, true)]);
    assert_near("nearest point", found[0].point, D::xy(5.0, 0.0), 1e-5);
    assert_near("way out", found[1].normal, D::xy(1.0, 0.0), 1e-6);

    found.clear();
    let paths = [[D::xy(3.0, 3.0); 2], [D::xy(3.0, 3.0), D::xy(-3.0, 3.0)]];
    scene.sweep(&paths, Filter::NONE, &mut found).unwrap();
    scene.sweep(&paths, Filter::ALL, &mut found).unwrap();
    assert_eq!((found.len(), found[0].particle, found[0].distance), (1, 1, 2.5));

    scene.give_impulse(load, D::xy(4.0, 0.0), D::about_z(1.0)).unwrap();
    let motion = scene.motion(load).unwrap();
    assert_near("velocity", motion.velocity, D::xy(2.0, 0.0), 1e-6);
    assert_near("spin", motion.angular_velocity, D::about_z(3.0), 1e-5);
    assert_eq!(scene.motion(floor).unwrap().inverse_mass, 0.0);
}

in_both!(particles_find_surfaces_and_push_back);
