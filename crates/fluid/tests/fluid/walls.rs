//! Fluid against solids that it cannot move, and inside containers.

use crate::tank::*;

in_both!(
    thin_walls_hold,
    dropped_bucket_keeps_its_water,
    every_surface_holds_a_level,
    fluid_lies_against_walls,
    nothing_sticks_to_a_ceiling,
    no_shape_is_entered,
    tiles_are_one_floor,
    filter_and_sensors_are_obeyed,
    body_added_in_water_throws_nothing,
);

fn outside<D: Wet>(fluid: &Fluid<D>, pose: Pose<D>, side: f32) -> usize {
    fluid.positions().iter().filter(|&&position| pose.inverse_transform_point(position).largest() > 0.5 * side).count()
}

fn thin_walls_hold<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::new();
        let shell = scene.add(D::shell(0.8).into_iter().fold(BodyDef::kinematic(), BodyDef::collider));
        let mut fluid = made(def.capacity(if D::DIMENSIONS == 2 { 120 } else { 800 }));
        for step in 1..=600 {
            let time = step as f32 * DT;
            let shift = D::vector(vec3((19.0 * time).sin(), (13.0 * time).sin(), (7.0 * time).sin()) * 0.15);
            let turn = D::Rotation::from_turn(D::angular(vec3(0.3, 0.2, 1.0) * (0.6 * (5.0 * time).sin())));
            if let Some(&oldest) = fluid.ids().get(7).filter(|_| fluid.particle_count() == fluid.capacity()) {
                fluid.retain(|id, _| id > oldest);
            }
            // The jet sweeps over every wall and into the corners.
            let aim = D::vector(vec3(time.cos(), time.sin(), (0.7 * time).sin())).direction().unwrap().0;
            assert_eq!(fluid.emit(scene.get(shell).position(), 8, aim * 10.0).unwrap(), 8);
            scene.edit(shell).move_to(Pose::new(shift, turn)).unwrap();
            run_in(&mut fluid, &mut scene, 1);
            assert_eq!(outside(&fluid, scene.get(shell).pose(), 0.8), 0, "at step {step}");
        }
    }
}

/// The fluid's copy of the bucket does not foresee the landing, and a wall that is set in place has no velocity.
fn dropped_bucket_keeps_its_water<D: Wet>() {
    for (def, is_placed) in D::models().into_iter().flat_map(|def| [(def, false), (def, true)]) {
        let mut scene = Scene::<D>::new();
        let floor = Collider::new(D::block(20.0, 1.0, 20.0)).filter(Filter::new(2, u64::MAX));
        scene.fix(0.0, -2.5, floor);
        let bucket = if is_placed { BodyDef::fixed() } else { BodyDef::dynamic().mass(0.05 * D::WATER) };
        let frame = Collider::new(D::cube(0.6)).filter(Filter::new(2, u64::MAX));
        let bucket = scene.add(D::shell(0.6).into_iter().fold(bucket.collider(frame), BodyDef::collider));
        let inside = Aabb::new(D::Vector::splat(-0.3), D::vector(vec3(0.3, 0.0, 0.3)));
        let mut fluid = filled(def.filter(Filter::new(1, 1)), inside);
        for step in 0..150 {
            if is_placed {
                scene.edit(bucket).set_position(D::xy(0.2 * (0.3 * step as f32).sin(), 0.0)).unwrap();
            }
            run_in(&mut fluid, &mut scene, 1);
        }
        assert_eq!(outside(&fluid, scene.get(bucket).pose(), 0.6), 0, "placed: {is_placed}");
        assert_near("its height", scene.get(bucket).position().y(), if is_placed { 0.0 } else { -1.7 }, 0.05);
    }
}

fn settled_on<D: Wet>(def: FluidDef<D>, scene: &mut Scene<D>) -> Fluid<D> {
    let shaft = Aabb::from_center_size(D::Vector::ZERO, D::vector(vec3(0.6, 6.0, 0.4)));
    let mut fluid = filled(def.bounds(shaft), D::region(0.6, 0.4, 0.4));
    run_in(&mut fluid, scene, 160);
    fluid
}

fn every_surface_holds_a_level<D: Wet>() {
    for (name, shape) in D::surfaces(&[0.0; 12], 1.0).into_iter().chain([("hull", D::hull(wedge()))]) {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, 0.0, shape);
        let water = settled_on(FluidDef::water(0.05), &mut scene);
        assert_percent(&format!("level on a {name}"), level(&water), 0.4, 4.0);
        assert_under("RMS speed", rms_speed(&water), 0.05);
    }
}

fn wedge() -> [Vec3; 5] {
    [vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, 1.0), Vec3::NEG_Y]
}

fn fluid_lies_against_walls<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::new();
        scene.floor();
        let fluid = settled_on(def, &mut scene);
        let (spacing, points) = (fluid.spacing(), fluid.positions());
        let heights: Vec<f32> = points.iter().map(|position| position.y()).filter(|&y| y < spacing).collect();
        assert_near("height of the first layer, in spacings", mean(heights.iter().copied()) / spacing, 0.5, 0.15);
        let sites = 0.6 / spacing * if D::DIMENSIONS == 2 { 1.0 } else { 0.4 / spacing };
        // The relaxation model packs closer at any surface.
        if matches!(fluid.model(), FluidModel::Water(_)) {
            assert_percent("particles in the first layer", heights.len() as f32, sites, 40.0);
        }
    }
}

fn nothing_sticks_to_a_ceiling<D: Wet>() {
    for def in D::models() {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, 0.7, D::block(4.0, 1.0, 4.0));
        let mut fluid = made(def);
        fluid.emit(D::Vector::ZERO, 27, D::xy(0.0, 3.0)).unwrap();
        run_in(&mut fluid, &mut scene, 36);
        assert_under("the highest particle", greatest(fluid.positions().iter().map(|position| position.y())), -0.3);
    }
}

fn no_shape_is_entered<D: Wet>() {
    let mut random = Random(5);
    let shapes = (0..8).map(|_| random.solid::<D>(0.6)).chain([D::oddity(0.5)]).collect::<Vec<_>>();
    for (shape, def) in shapes.into_iter().zip(D::models().into_iter().cycle()) {
        let mut scene = Scene::<D>::new();
        scene.add(BodyDef::fixed().rotation(random.rotation::<D>()).collider(shape));
        let mut fluid = made(def);
        fluid.emit(D::xy(0.0, 0.8), 64, D::xy(0.0, -30.0)).unwrap();
        for _ in 0..12 {
            fluid.step_in(DT / 4.0, &mut *scene).unwrap();
            for &position in fluid.positions() {
                assert!(scene.overlap_point(position, Filter::ALL.into()).unwrap().is_empty());
            }
        }
        assert!(mean(fluid.velocities().iter().copied()).y() > -28.0, "the fluid missed the shape");
    }
}

fn tiles_are_one_floor<D: Wet>() {
    let mut scene = Scene::<D>::new();
    for tile in 0..40 {
        let ice = Collider::new(D::block(0.13, 1.0, 2.0)).friction(0.0);
        scene.add(BodyDef::fixed().at(D::xy(0.13 * tile as f32, -0.5)).collider(ice));
    }
    let mut water = made(FluidDef::water(0.05));
    water.emit(D::xy(0.0, 0.025), 1, D::xy(4.0, 0.0)).unwrap();
    for _ in 0..60 {
        run_in(&mut water, &mut scene, 1);
        assert!(water.positions()[0].y() < 0.03);
    }
    assert_percent("speed", water.velocities()[0].x(), 4.0, 1.0);
}

fn filter_and_sensors_are_obeyed<D: Wet>() {
    let floor = || Collider::new(D::block(4.0, 0.2, 4.0));
    for (collider, holds) in [(floor(), true), (floor().sensor(), false), (floor().filter(Filter::new(2, 1)), false)] {
        let mut scene = Scene::<D>::new();
        scene.fix(0.0, -0.1, collider);
        let mut water = filled(FluidDef::water(0.05).filter(Filter::new(1, 1)), D::region(0.2, 0.2, 0.2));
        run_in(&mut water, &mut scene, 30);
        assert_eq!(level(&water) > 0.0, holds);
    }
}

fn body_added_in_water_throws_nothing<D: Wet>() {
    let mut scene = Scene::<D>::new();
    let mut water = filled(FluidDef::water(0.05).bounds(D::region(0.8, 3.0, 0.5)), D::region(0.8, 0.6, 0.5));
    run_in(&mut water, &mut scene, 30);
    scene.fix(0.0, 0.3, D::round(0.15));
    let speeds = (0..120).map(|_| {
        run_in(&mut water, &mut scene, 1);
        top_speed(&water)
    });
    assert_under("top speed", greatest(speeds), 3.0);
    assert!(water.positions().iter().all(|&position| (position - D::xy(0.0, 0.3)).length() > 0.15));
}
