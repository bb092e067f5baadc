//! What is refused changes nothing, and what is extreme breaks nothing.

use crate::support::*;

fn bad_definitions_are_refused<D: Dim>(gpu: &Gpu) {
    let grid = || SoftBodyDef::<D>::grid(4, 4, 0.1);
    for (def, named) in [
        (SoftBodyDef::grid(1, 4, 0.1), "columns"),
        (SoftBodyDef::grid(4, usize::MAX, 0.1), "rows"),
        (SoftBodyDef::grid(4, 4, f32::NAN), "spacing"),
        (grid().stiffness(1.5), "stiffness"),
        (grid().pin(16), "particle index"),
        (grid().tear_strain(0.3), "cannot tear"),
        (grid().gas(1.0), "gas"),
        (grid().self_collision(true).particle_radius(0.5), "particle radius"),
        (SoftBodyDef::rope(D::Vector::ZERO, D::xyz(1.0, 0.0, 0.0), 5), "grid"),
    ] {
        let message = GpuCloth::on(gpu, def).unwrap_err().to_string();
        assert!(message.contains(named), "`{message}` does not name {named}");
    }
}

fn refused_calls_change_nothing<D: Dim>(gpu: &Gpu) {
    let [mut abused, mut clean] = [0, 1].map(|_| GpuCloth::on(gpu, D::sheet(5, 5, 0.1)).unwrap());
    let (nan, zero) = (D::xyz(f32::NAN, 0.0, 0.0), D::Vector::ZERO);
    let (mut custom, mut too_many) = (Fields::new(), Fields::new());
    custom.add_active(Field::custom(move |_| zero)).unwrap();
    (0..65).for_each(|_| _ = too_many.add_active(Field::drag()).unwrap());
    let mut crowd = World::<D>::new(WorldDef::default().gravity(D::xyz(5.0, 0.0, 0.0))).unwrap();
    let pole = crowd.add_body(BodyDef::kinematic().velocity(D::xyz(9.0, 0.0, 0.0))).unwrap();
    let pebbles = (0..513).fold(BodyDef::fixed(), |def, _| def.collider(Collider::new(D::round(0.1))));
    crowd.add_body(pebbles).unwrap();
    for cloth in [&mut abused, &mut clean] {
        run(cloth, 3);
        cloth.pin_to_body(0, &crowd, pole).unwrap();
        (0..64).for_each(|_| cloth.attract(zero, 1.0, 0.5).unwrap());
    }

    let cloth = &mut abused;
    let refusals = [
        cloth.step(f32::NAN).map(drop),
        cloth.step(-1.0).map(drop),
        cloth.step_in(DT, &custom).map(drop),
        cloth.step_in(DT, &too_many).map(drop),
        cloth.step_in(DT, &mut crowd).map(drop),
        cloth.attract(zero, 1.0, 0.5),
        cloth.apply_acceleration(nan),
        cloth.apply_force(7, nan),
        cloth.apply_force(25, zero),
        cloth.set_position(7, nan),
        cloth.set_velocity(7, nan),
        cloth.pin(25),
        cloth.unpin(25),
        cloth.grab(zero, -1.0).map(drop),
        cloth.move_grab(nan),
        cloth.teleport(nan),
        cloth.set_gravity(nan),
        cloth.set_iterations(0),
        cloth.set_damping(-1.0),
        cloth.set_tear_strain(Some(0.5)),
        cloth.set_bounds(Aabb::new(D::xyz(1.0, 1.0, 1.0), zero)),
    ];
    assert_eq!(refusals.iter().position(Result::is_ok), None);
    assert_eq!(cloth.step(0.0).unwrap().simulated, 0.0);
    run(&mut abused, 5);
    run(&mut clean, 5);
    assert_eq!((abused.positions(), abused.velocities()), (clean.positions(), clean.velocities()));
}

fn extreme_settings_stay_finite<D: Dim>(gpu: &Gpu) {
    let grid = |spacing| SoftBodyDef::<D>::grid(6, 6, spacing).self_collision(true).iterations(4);
    let (huge, zero) = (D::xyz(1e9, -1e9, 1e9), D::Vector::ZERO);
    let mut wild = Fields::new();
    for field in
        [Field::point().flow(1e9).strength(1e9), Field::turbulence().frequency(1e9), Field::drag().quadratic(1e9)]
    {
        wild.add_active(field).unwrap();
    }
    wild.add_active(Field::vortex().perpendicular(1e9).falloff_pow(0.0)).unwrap();
    for (name, def) in [
        ("gravity", grid(0.1).gravity(huge)),
        ("wind", grid(0.1).wind(huge).drag(1e9).particle_mass(1e-9)),
        ("a point for bounds", grid(0.1).bounds(Aabb::new(zero, zero)).internal_damping(1e9)),
        ("rigid", grid(0.1).stiffness(1.0).shear_stiffness(1.0).bend_stiffness(1.0).max_fold_angle(0.0).iterations(1)),
        ("tiny", grid(1e-4).particle_mass(1e9)),
        ("vast", grid(1e5).stiffness(0.0).bend_compliance(1e9)),
    ] {
        let mut cloth = GpuCloth::on(gpu, def).unwrap();
        cloth
            .set_velocity(20, huge)
            .and(cloth.apply_force(21, huge))
            .and(cloth.set_position(22, cloth.positions()[23]))
            .unwrap();
        assert!(cloth.step(1e9).unwrap().clamped);
        cloth.set_position(0, huge).and(cloth.step(2e-6)).and(cloth.step_in(DT, &wild)).unwrap();
        run(&mut cloth, 2);
        assert!(cloth.positions().iter().chain(cloth.velocities()).all(|vector| vector.is_finite()), "{name}");
    }
}

fn the_longest_step_takes_all_its_substeps(gpu: &Gpu) {
    let mut cloth =
        GpuCloth::on(gpu, SoftBodyDef::<D3>::grid(2, 2, 0.1).unpinned().damping(0.0).iterations(256)).unwrap();
    cloth.step(0.1).and(cloth.read_back()).unwrap();
    under("the error of its speed", (cloth.velocities()[0].y + 0.981).abs(), 1e-3);
}

on_gpu!(the_longest_step_takes_all_its_substeps);
on_gpu!(both: bad_definitions_are_refused, refused_calls_change_nothing, extreme_settings_stay_finite);
