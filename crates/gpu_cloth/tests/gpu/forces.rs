//! Fields, pushes, wind and damping, against the CPU.

use crate::support::*;

fn smooth_fields<D: Dim>() -> [(&'static str, Field<D>); 6] {
    let (slant, near) = (D::xyz(1.0, 0.2, 0.6), D::xyz(0.5, -0.5, 0.4));
    let axis = D::flatten_angular(vec3(0.3, 1.0, -0.5));
    [
        ("constant", Field::constant().direction(slant).strength(5.0)),
        ("wind", Field::wind().direction(slant).strength(6.0).at(D::xyz(0.0, -0.6, 0.0)).radius(0.43)),
        ("point", Field::point().at(D::xyz(1.5, -0.5, 0.8)).strength(8.0).falloff_pow(1.5).flow(0.7)),
        ("drag", Field::drag().linear(2.0).quadratic(3.0)),
        (
            "vortex",
            Field::vortex()
                .axis(axis)
                .at(near)
                .perpendicular(12.0)
                .radial(3.0)
                .falloff_min(0.2)
                .falloff_max(1.03)
                .damping(0.5),
        ),
        ("turbulence", Field::turbulence().strength(9.0).frequency(1.3).flow(0.4).seed(7)),
    ]
}

fn only<D: Dim>(field: Field<D>) -> Fields<D> {
    let mut fields = Fields::new();
    fields.add_active(field).unwrap();
    fields
}

/// Particles that nothing joins and nothing else pushes.
fn dust<D: Dim>() -> SoftBodyDef<D> {
    let def = D::curtain(12, 12, 0.1).unpinned().at(D::xyz(0.013, 0.027, 0.05)).gravity(D::Vector::ZERO).damping(0.0);
    def.stiffness(0.0).shear_stiffness(0.0).bend_stiffness(0.0).fold_stiffness(0.0)
}

fn each_field_has_the_cpus_formula<D: Dim>(gpu: &Gpu) {
    let mut sets: Vec<_> = smooth_fields::<D>().into_iter().map(|(name, field)| (name, only(field))).collect();
    let mut all = only(Field::noise().strength(4.0).seed(3));
    sets.push(("noise", all.clone()));
    smooth_fields::<D>().into_iter().for_each(|(_, field)| _ = all.add_active(field).unwrap());
    all.add(Field::constant().strength(1e4)).unwrap();
    sets.push(("all, and one that is off", all));
    let start = vec![D::xyz(0.05, 0.02, 0.01); 144];
    for (name, fields) in sets {
        let [on_gpu, on_cpu] = on_both(gpu, &dust::<D>(), |cloth| {
            (0..144).for_each(|index| cloth.set_velocity(index, start[index]).unwrap());
            (0..3).for_each(|_| _ = cloth.step_in(DT, &fields).unwrap());
        });
        let gain = furthest(on_cpu.velocities(), &start);
        over(&format!("the gain from {name}"), gain, 0.004);
        under("the error, over that", furthest(on_gpu.velocities(), on_cpu.velocities()) / gain, 0.002);
    }
}

fn gpu_matches_cpu_in_each_smooth_field<D: Dim>(gpu: &Gpu) {
    let def = D::curtain(11, 11, 0.1).damping(6.0).iterations(4);
    for (name, field) in smooth_fields::<D>() {
        let fields = only(field);
        let pair = on_both(gpu, &def, |cloth| (0..90).for_each(|_| _ = cloth.step_in(DT, &fields).unwrap()));
        under(&format!("{name}, over its size"), mismatch(&pair), 0.02);
    }
}

fn pushes_add_up_and_last_one_step<D: Dim>(gpu: &Gpu) {
    let mut after_first = Vec::new();
    let [on_gpu, on_cpu] = on_both(gpu, &dust::<D>(), |cloth| {
        cloth.apply_acceleration(D::xyz(6.0, 0.0, 0.0)).and(cloth.apply_acceleration(D::xyz(0.0, 3.0, 3.0))).unwrap();
        cloth.attract(D::xyz(0.0, -0.5, 0.3), 0.9, 30.0).and(cloth.attract(D::xyz(0.3, 0.2, 0.0), 0.7, -20.0)).unwrap();
        cloth.apply_force(77, D::xyz(0.0, 2.0, 0.0)).and(cloth.apply_force(77, D::xyz(1.0, 2.0, 0.0))).unwrap();
        cloth.step(0.0).and(cloth.step(DT)).and(cloth.read_back()).unwrap();
        after_first.push(cloth.velocities().to_vec());
        cloth.step(DT).unwrap();
    });
    over("the forced particle's speed", on_gpu.velocities()[77].length(), 0.5);
    under("from the CPU's", furthest(on_gpu.velocities(), on_cpu.velocities()), 0.01);
    under("the change in the next step", furthest(on_gpu.velocities(), &after_first[0]), 1e-3);
}

fn wind_blows_as_on_the_cpu(gpu: &Gpu) {
    let def = D3::curtain(12, 11, 0.1).total_mass(2.0).damping(6.0).iterations(4).wind(vec3(0.0, 0.0, 7.0));
    for def in [def.clone(), def.drag(1.5).lift(0.2)] {
        let pair = on_both(gpu, &def, |cloth| (0..100).for_each(|_| _ = cloth.step(DT).unwrap()));
        over("the hem, downwind", pair[0].positions()[126].z, 0.4);
        under("from the CPU's", mismatch(&pair), 0.02);
    }
}

fn internal_damping_spares_flight_and_spin<D: Dim>(gpu: &Gpu) {
    let def = SoftBodyDef::<D>::grid(20, 15, 0.1).unpinned().gravity(D::Vector::ZERO).damping(0.0).stiffness(0.01);
    let [on_gpu, on_cpu] = on_both(gpu, &def.internal_damping(40.0), |cloth| {
        for (index, at) in lifted::<D>(cloth.positions()).into_iter().enumerate() {
            let velocity = Vec3::X + vec3(0.2, 0.3, 0.5).cross(at) + Vec3::Y * (9.0 * at.x).sin();
            cloth.set_velocity(index, D::flatten(velocity)).unwrap();
        }
        (0..10).for_each(|_| _ = cloth.step(DT).unwrap());
    });
    under("from the CPU's", furthest(on_gpu.velocities(), on_cpu.velocities()), 0.01);
    over("the spin that is left", (on_gpu.velocities()[0] - on_gpu.velocities()[299]).length(), 0.5);
}

fn gravity_is_the_worlds_unless_set<D: Dim>(gpu: &Gpu) {
    let mut world = World::<D>::new(WorldDef::default().gravity(D::xyz(6.0, 0.0, 0.0))).unwrap();
    let mut cloth = GpuCloth::on(gpu, SoftBodyDef::<D>::grid(3, 3, 0.1).unpinned().damping(0.0)).unwrap();
    cloth.step_in(DT, &mut world).unwrap();
    assert_eq!(cloth.gravity(), world.gravity());
    cloth.set_gravity(D::xyz(0.0, 12.0, 0.0)).unwrap();
    cloth.step_in(DT, &mut world).and(cloth.read_back()).unwrap();
    under("the velocity's error", mean::<D>(cloth.velocities()).distance(vec3(0.1, 0.2, 0.0)), 1e-4);
}

on_gpu!(both:
    each_field_has_the_cpus_formula,
    gpu_matches_cpu_in_each_smooth_field,
    pushes_add_up_and_last_one_step,
    internal_damping_spares_flight_and_spin,
    gravity_is_the_worlds_unless_set,
);
on_gpu!(wind_blows_as_on_the_cpu);
