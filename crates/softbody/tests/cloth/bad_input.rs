//! Bad input is refused with its cause, and changes nothing.

use tumult::fields::{Field, Fields};
use tumult::math::Aabb;
use tumult::softbody::MAX_PARTICLES;

use crate::measures::*;

const NAN: f32 = f32::NAN;

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: tumult::Result<T>, cause: &str) {
    let message = result.expect_err(cause).to_string();
    assert!(message.contains(cause), "`{message}` does not name `{cause}`");
}

fn bad_definitions_are_refused<D: Dim>() {
    let (grid, origin) = (|| SoftBodyDef::<D>::grid(3, 3, 0.5), D::xy(0.0, 0.0));
    for (def, cause) in [
        (SoftBodyDef::grid(1, 5, 0.5), "columns"),
        (SoftBodyDef::grid(5, usize::MAX, 0.5), "rows"),
        (SoftBodyDef::grid(MAX_PARTICLES / 2, MAX_PARTICLES / 2, 0.1), "particle count"),
        (SoftBodyDef::grid(3, 3, 0.0), "spacing"),
        (SoftBodyDef::grid(3, 3, -1.0), "spacing"),
        (SoftBodyDef::grid(3, 3, NAN), "spacing"),
        (SoftBodyDef::rope(origin, origin, 4), "link length"),
        (SoftBodyDef::rope(origin, D::xy(1.0, 0.0), 0), "rope links"),
        (SoftBodyDef::rope(origin, D::xy(1.0, 0.0), usize::MAX), "rope links"),
        (SoftBodyDef::particles(std::iter::repeat(origin)), "particle count"),
        (SoftBodyDef::particles([D::xy(NAN, 0.0)]), "particle position"),
        (SoftBodyDef::block(D::Vector::splat(1.0), 1e-5), "particle count"),
        (SoftBodyDef::block(D::xy(1.0, 0.0), 0.1), "size"),
        (SoftBodyDef::block(D::Vector::splat(1.0), 0.5).young_modulus(1e5).poisson_ratio(0.5), "Poisson's ratio"),
        (SoftBodyDef::block(D::Vector::splat(1.0), 0.5).piece(&SoftBodyDef::balloon(1.0)), "only to a solid"),
        (SoftBodyDef::balloon(1.0).young_modulus(1e5), "only a solid"),
        (SoftBodyDef::balloon(1.0).density(1.0), "only a solid"),
        (SoftBodyDef::balloon(1.0).yield_strain(0.0), "yield strain"),
        (SoftBodyDef::balloon(1.0).stitch(3, 3), "stitch"),
        (SoftBodyDef::balloon(0.0), "radius"),
        (grid().at(D::xy(NAN, 0.0)), "position"),
        (grid().rotation(D::no_rotation()), "rotation"),
        (grid().pin(9), "particle index"),
        (grid().stiffness(1.5), "stiffness"),
        (grid().total_mass(0.0), "total mass"),
        (grid().units_per_metre(NAN), "units per metre"),
        (grid().iterations(0), "iterations"),
        (grid().threads(0), "threads"),
        (grid().gas(1.0), "closed"),
        (grid().spring(2, 2, Spring::rod()), "both ends"),
        (grid().spring(1, 2, Spring::new(-1.0)), "spring stiffness"),
        (grid().uvs([vec2(0.0, 0.0)]), "texture coordinates"),
    ] {
        assert_names(SoftBody::new(def), cause);
    }
}

#[test]
fn bad_meshes_are_refused() {
    let line = [Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::Y];
    assert_names(SoftBody::new(SoftBodyDef::mesh(line, &[[0, 1, 4]])), "triangle corner");
    assert_names(SoftBody::new(SoftBodyDef::mesh(line, &[[0, 1, 2]])), "no area");
    assert_names(SoftBody::new(SoftBodyDef::mesh([], &[])), "no area");
    assert_names(SoftBody::new(SoftBodyDef::<D3>::solid(line, &[[0, 1, 2, 3]])), "cell 0 is flat");
    assert_names(SoftBody::new(SoftBodyDef::outline([vec2(0.0, 0.0), vec2(1.0, 0.0)])), "particle count");
}

fn refused_calls_change_nothing<D: Dim>() {
    let start = || {
        let mut scene = Scene::<D>::weightless();
        scene.add(box_at(0.0, -0.55).mass(1.0));
        (scene, make(level::<D>(5, 0.8, 0.05).gravity(D::xy(0.0, -GRAVITY))))
    };
    let ((mut scene, mut cloth), (mut clean_scene, mut clean), bad) = (start(), start(), D::xy(NAN, 0.0));
    run_in(&mut cloth, &mut scene, 8);
    let count = cloth.particle_count();
    assert_names(cloth.pin(count), "particle index");
    assert_names(cloth.unpin(count), "particle index");
    assert_names(cloth.is_pinned(usize::MAX), "particle index");
    assert_names(cloth.pin_to_body(0, &*scene, BodyId::from_bits(77)), "stale");
    assert_names(cloth.set_position(0, bad), "position");
    assert_names(cloth.set_velocity(0, bad), "velocity");
    assert_names(cloth.apply_force(0, bad), "force");
    assert_names(cloth.apply_acceleration(bad), "acceleration");
    assert_names(cloth.attract(D::xy(0.0, 0.0), 0.0, 1.0), "radius");
    assert_names(cloth.grab(bad, 1.0), "point");
    assert_names(cloth.move_grab(bad), "point");
    assert_names(cloth.teleport(bad), "offset");
    assert_names(cloth.add_particle(D::xy(0.0, 0.0), 0.0), "mass");
    assert_names(cloth.add_spring(0, count, Spring::rod()), "particle index");
    assert_names(cloth.set_damping(-1.0), "damping");
    assert_names(cloth.set_particle_radius(0.0), "particle radius");
    assert_names(cloth.set_max_fold_angle(NAN), "fold angle");
    assert_names(cloth.set_gravity(bad), "gravity");
    assert_names(cloth.set_wind(Some(bad)), "wind");
    assert_names(cloth.set_bounds(Aabb::new(D::xy(1.0, 0.0), D::xy(0.0, 0.0))), "bounds");
    assert_names(cloth.step(NAN), "time step");
    assert_names(cloth.step(-DT), "time step");

    // This one fails only when the step is well under way.
    let mut fields = Fields::<D>::new();
    fields
        .add_active(Field::custom(move |sample| if sample.time > 8.5 / 60.0 { bad } else { D::xy(9.0, 0.0) }))
        .unwrap();
    assert_names(cloth.step_in(DT, (&mut *scene, &fields)), "field");
    assert_eq!(cloth.step_in(0.0, &mut *scene).unwrap().simulated, 0.0);

    run_in(&mut cloth, &mut scene, 8);
    run_in(&mut clean, &mut clean_scene, 16);
    assert_eq!((cloth.state_hash(), scene.state_hash()), (clean.state_hash(), clean_scene.state_hash()));
}

fn hitches_and_slivers_of_time_are_harmless<D: Dim>() {
    let mut scene = Scene::<D>::new();
    scene.floor();
    let mut cloth = make(curtain::<D>(12, 12, 0.1).at(D::xy(0.0, 0.8)));
    run_in(&mut cloth, &mut scene, 600);
    for dt in [10.0, 1e-6, 1e9, 2e-5, 3e-4, DT] {
        assert_eq!(cloth.step_in(dt, &mut *scene).unwrap().clamped, dt > 0.1);
        assert_under("speed", fastest(&cloth), 0.3);
    }
}

fn random_abuse_stays_finite<D: Dim>() {
    for seed in 0..6 {
        let (mut random, mut scene) = (Random(seed), Scene::<D>::sleepy());
        scene.floor();
        let load = scene.add(box_at(0.3, 0.5).mass(3.0));
        let shapes = [curtain(7, 6, 0.2), level(6, 1.0, 0.0), SoftBodyDef::balloon(0.3), SoftBodyDef::particles([])];
        let shapes = shapes.into_iter().chain([SoftBodyDef::block(D::Vector::splat(0.5), 0.25)]);
        let mut bodies: Vec<_> = shapes.map(|def| make(def.at(D::xy(0.0, 1.3)))).collect();
        for _ in 0..50 {
            let body = &mut bodies[random.between(0.0, 4.99) as usize];
            let [a, b] = [0; 2].map(|_| random.between(0.0, body.particle_count() as f32 + 1.0) as usize);
            let size = 10.0_f32.powf(random.between(-4.0, 2.0));
            let vector =
                D::vector(vec3(random.between(-1.0, 1.0), random.between(-1.0, 1.0), random.between(-1.0, 1.0))) * size;
            // Some of these are refused, which is as good.
            let _ = match random.between(0.0, 14.0) as u32 {
                0 => body.pin(a),
                1 => body.pin_to_body(a, &*scene, load),
                2 => body.set_position(a, vector),
                3 => body.set_velocity(a, vector * 1e3),
                4 => body.apply_force(a, vector * 1e6),
                5 => body.add_particle(vector, size).map(drop),
                6 => body.add_spring(a, b, Spring::new(size * size).length(size).damping(size)),
                7 => body.grab(vector, 100.0).and_then(|_| body.move_grab(vector)),
                8 => body.set_tear_strain(Some(size)),
                9 => body.set_particle_radius(size.min(0.3)),
                10 => body.set_stiffness(size.min(1.0).round()),
                11 => body.set_bounds(Aabb::from_center_size(vector, D::Vector::splat(size))),
                12 => body.set_gas(Some(size)),
                _ => body.set_particle_mass(size),
            };
            SoftBody::step_together(&mut bodies, random.between(0.0, 0.005), &mut *scene).unwrap();
            scene.tick();
            bodies.iter().for_each(|body| body.validate().unwrap());
        }
    }
}

in_both!(
    bad_definitions_are_refused,
    refused_calls_change_nothing,
    hitches_and_slivers_of_time_are_harmless,
    random_abuse_stays_finite,
);
