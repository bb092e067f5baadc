//! Emitting, filling and removing.

use crate::tank::*;

in_both!(
    emit_is_calm,
    particles_at_one_point_part_calmly,
    emitted_block_is_about_its_point,
    fill_skips_solids_and_fluid,
    ids_follow_their_particles,
    bounds_can_change,
);

fn emit_is_calm<D: Wet>() {
    for (count, steps_between) in [(1, 1), (30, 1), (30, 0), (200, 5)] {
        let mut water =
            made(FluidDef::<D>::water(0.05).gravity(D::Vector::ZERO).capacity(if count == 1 { 100 } else { 1000 }));
        let (capacity, mut fastest) = (water.capacity(), 0.0_f32);
        for _ in 0..capacity / count + 3 {
            let room = capacity - water.particle_count();
            assert_eq!(water.emit(D::Vector::ZERO, count, D::Vector::ZERO).unwrap(), count.min(room));
            run(&mut water, steps_between);
            fastest = fastest.max(top_speed(&water));
        }
        assert_eq!(water.particle_count(), capacity);
        for _ in 0..150 {
            run(&mut water, 1);
            fastest = fastest.max(top_speed(&water));
        }
        assert_under(&format!("top speed, {count} at a time"), fastest, 2.0);
        assert_under("compression at the end", compression(&water), 0.02);
    }
}

fn particles_at_one_point_part_calmly<D: Wet>() {
    for (def, count) in D::models().into_iter().flat_map(|def| [2, 50, 4000].map(|count| (def, count))) {
        let mut fluid = made(def.gravity(D::Vector::ZERO));
        for _ in 0..count {
            fluid.emit(D::xy(3.0, 1.0), 1, D::Vector::ZERO).unwrap();
        }
        let speeds = (0..if count > 100 { 90 } else { 150 }).map(|_| {
            run(&mut fluid, 1);
            top_speed(&fluid)
        });
        assert_under(&format!("top speed of {count}"), greatest(speeds), 3.0);
        let spread = mean(fluid.positions().iter().map(|&position| (position - D::xy(3.0, 1.0)).length()));
        // By its formula, a lone pair of the relaxation model attracts at any distance.
        let clings = count == 2 && matches!(fluid.model(), FluidModel::Relaxation(_));
        let packed = 0.25 * fluid.spacing() * (count as f32).powf(1.0 / D::DIMENSIONS as f32);
        assert!(clings || spread > if count > 100 { 0.25 } else { packed }, "{count} spread only {spread}");
    }
}

fn emitted_block_is_about_its_point<D: Wet>() {
    let mut water = made(FluidDef::water(0.1).bounds(D::region(2.0, 2.0, 2.0)));
    assert_eq!(water.emit(D::xy(0.2, 1.0), 64, D::xy(1.0, 2.0)).unwrap(), 64);
    assert_near("its centre", mean(water.positions().iter().copied()), D::xy(0.2, 1.0), 1e-5);
    assert_near("its pitch", closest_pair(&water), 0.1, 1e-5);
    assert!(water.velocities().iter().all(|&velocity| velocity == D::xy(1.0, 2.0)));

    water.clear();
    assert_eq!(water.emit(D::xy(-5.0, 0.0), 64, D::Vector::ZERO).unwrap(), 64);
    assert_near("its pitch in a corner", closest_pair(&water), 0.1, 1e-5);
    water.validate().unwrap();
    assert_eq!(water.emit(D::Vector::ZERO, 0, D::Vector::ZERO).unwrap(), 0);
    assert_eq!(water.emit(D::Vector::ZERO, usize::MAX, D::Vector::ZERO).unwrap(), water.capacity() - 64);
    water.validate().unwrap();
}

fn fill_skips_solids_and_fluid<D: Wet>() {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, 0.5, D::cube(0.4));
    let (mut water, power) = (made(FluidDef::water(0.1)), D::DIMENSIONS as u32);
    assert_eq!(water.fill_around(D::region(1.0, 1.0, 1.0), &*scene).unwrap(), 10_usize.pow(power) - 4_usize.pow(power));
    assert_eq!(water.fill(D::region(1.0, 1.0, 1.0)).unwrap(), 4_usize.pow(power));
    assert_eq!(water.fill(D::region(1.0, 1.0, 1.0)).unwrap(), 0);
    assert_percent("its mass", water.particle_mass() * water.particle_count() as f32, D::WATER, 0.01);

    // A fill is stacked from the bottom, whichever way that is.
    for (gravity, height) in [(-1.0, 0.05), (1.0, 0.95)] {
        let water = filled(FluidDef::<D>::water(0.1).gravity(D::xy(0.0, gravity)), D::region(1.0, 1.0, 1.0));
        assert_near("height", water.positions()[0].y(), height, 1e-5);
    }
}

fn ids_follow_their_particles<D: Wet>() {
    let mut water = made(FluidDef::<D>::water(0.05).gravity(D::Vector::ZERO));
    let velocity = |index: u64| D::xy(1.0 - 0.1 * index as f32, 0.0);
    for index in 0..20 {
        water.emit(D::xy(0.0, -(index as f32)), 1, velocity(index)).unwrap();
    }
    let ids = water.ids().to_vec();
    run(&mut water, 30);
    let middle = Aabb::from_center_size(D::xy(0.0, -7.0), D::Vector::splat(4.5));
    assert_eq!(water.remove_in(middle).unwrap(), 5);
    water.emit(D::xy(9.0, 9.0), 3, D::Vector::ZERO).unwrap();
    run(&mut water, 30);
    for (number, &id) in (0..).zip(&ids) {
        match water.index_of(id) {
            Ok(index) => {
                assert_near("place", water.positions()[index], velocity(number) - D::xy(0.0, number as f32), 1e-3)
            }
            Err(error) => assert!((5..10).contains(&number) && error.to_string().contains("stale")),
        }
    }
    water.clear();
    run(&mut water, 1);
    water.emit(D::Vector::ZERO, 1, D::Vector::ZERO).unwrap();
    assert!(water.particle_count() == 1 && !ids.contains(&water.ids()[0]));
}

fn bounds_can_change<D: Wet>() {
    for def in D::models() {
        let mut fluid = filled(def.bounds(D::region(0.8, 4.0, 0.3)), D::region(0.8, 0.3, 0.3));
        run(&mut fluid, 60);
        let before = level(&fluid);
        fluid.set_bounds(D::region(0.4, 4.0, 0.3)).unwrap();
        fluid.validate().unwrap();
        run(&mut fluid, 240);
        assert_percent("level in half the width", level(&fluid), 2.0 * before, 20.0);
        fluid.clear_bounds();
        run(&mut fluid, 60);
        assert!(level(&fluid) < -5.0);
    }
}
