//! Several materials in one fluid, and fluids that step together.

use tumult::math::Color;

use crate::tank::*;

in_both!(
    oil_balances_water_in_a_u_tube,
    a_slab_floats_between_oil_and_water,
    layers_turn_over,
    an_emulsion_parts,
    oil_on_water,
    dye_is_kept,
    honey_oozes,
    a_collision_of_materials_keeps_momentum
);

const OWN: FluidMaterialId = FluidMaterialId::from_bits(0);

fn height<V: Vector>(points: &[V]) -> f32 {
    mean(points.iter().map(|at| at.y()))
}

fn oil_balances_water_in_a_u_tube<D: Wet>() {
    let mut scene = Scene::<D>::new();
    scene.fix(0.0, 1.25, D::block(0.2, 2.0, 1.0));
    let mut fluid = made(FluidDef::water(0.05).bounds(D::region(1.0, 2.0, 0.4)));
    let oil = fluid.add_material(FluidMaterial::oil()).unwrap();
    fluid.fill_around(D::region(1.0, 0.7, 0.4), &*scene).unwrap();
    fluid.fill_as(oil, between([0.1, 0.7], [0.5, 1.2], 0.4)).unwrap();
    run_in(&mut fluid, &mut scene, 600);
    let (mut water, mut column) = (0.0, 0.0);
    for _ in 0..120 {
        run_in(&mut fluid, &mut scene, 1);
        // Each leg's level is twice the mean height in it.
        let leg =
            |way: f32| 2.0 * mean(positions_of(&fluid, OWN).iter().filter(|at| at.x() * way > 0.1).map(|at| at.y()));
        (water, column) =
            (water + leg(-1.0) - leg(1.0), column + 2.0 * (height(&positions_of(&fluid, oil)) - leg(1.0)));
    }
    assert_near("the oil", column / 120.0, 0.5, 0.04);
    assert_near("the water that it holds up", water / 120.0, 0.4, 0.025);
}

fn a_slab_floats_between_oil_and_water<D: Wet>() {
    let mut scene = Scene::<D>::new();
    let slab = scene.add(
        BodyDef::dynamic()
            .at(D::xy(0.0, 0.55))
            .collider(Collider::new(D::block(0.5, 0.3, 0.4)).density(0.9 * D::WATER)),
    );
    let mut fluid = pool(FluidDef::water(0.05), &mut scene, [1.2, 0.45, 0.7]);
    let oil = fluid.add_material(FluidMaterial::oil()).unwrap();
    fluid.fill_around_as(oil, between([-0.6, 0.45], [0.6, 0.9], 0.7), &*scene, |_| {}).unwrap();
    run_in(&mut fluid, &mut scene, 480);
    let interface = 2.0 * mean(positions_of(&fluid, OWN).iter().filter(|at| at.x().abs() > 0.4).map(|at| at.y()));
    assert_near("its middle", scene.get(slab).position().y(), interface, 0.05);
}

/// The share of the light particles that are under the middle of the heavy ones' top layer.
fn sunken<V: Vector>(light: &[V], heavy: &[V]) -> f32 {
    light.iter().filter(|at| at.y() < 2.0 * height(heavy) - 0.05).count() as f32 / light.len() as f32
}

fn layers_turn_over<D: Wet>() {
    for density in [0.9, 0.1] {
        let mut fluid = made(FluidDef::<D>::water(0.05).bounds(D::region(0.8, 2.0, 0.3)));
        let light = fluid.add_material(FluidMaterial::water().with_density(density)).unwrap();
        fluid.fill_as(light, D::region(0.8, 0.3, 0.3)).unwrap();
        fluid.fill(D::region(0.8, 0.6, 0.3)).unwrap();
        run(&mut fluid, 60);
        run(&mut fluid, 660);
        let (light, heavy) = (positions_of(&fluid, light), positions_of(&fluid, OWN));
        assert_under("the share that is still under", sunken(&light, &heavy), 0.02);
        assert_percent("the middle of the upper layer", height(&light), 0.45, 5.0);
        assert_under("RMS speed", rms_speed(&fluid), 0.03);
    }
}

fn an_emulsion_parts<D: Wet>() {
    let mut fluid = filled(FluidDef::<D>::water(0.05).bounds(D::region(0.6, 2.0, 0.3)), D::region(0.6, 0.8, 0.3));
    let oil = fluid.add_material(FluidMaterial::oil()).unwrap();
    (0..fluid.particle_count()).step_by(5).for_each(|index| fluid.set_particle_material(index, oil).unwrap());
    run(&mut fluid, 900);
    assert_under("the share that is still under", sunken(&positions_of(&fluid, oil), &positions_of(&fluid, OWN)), 0.02);
}

fn oil_on_water<D: Wet>() {
    for spacing in [0.05, 0.1 / 3.0] {
        let tank = D::region(0.8, 2.0, 0.3);
        let water = filled(FluidDef::<D>::water(0.05).bounds(tank), between([0.0, 0.0], [0.4, 0.6], 0.3));
        let oil = filled(
            FluidDef::<D>::water(spacing).bounds(tank).density(0.7 * D::WATER),
            between([-0.4, 0.0], [0.0, 0.6], 0.3),
        );
        let mut both = [water, oil];
        (0..600)
            .for_each(|_| _ = Fluid::step_together(&mut both, DT, tumult::coupling::Environment::default()).unwrap());
        both.iter().for_each(|fluid| fluid.validate().unwrap());
        assert_near("the middle of the water", height(both[0].positions()), 0.15, 0.025);
        assert_near("the middle of the oil", height(both[1].positions()), 0.45, 0.04);
        assert_under("RMS speed", rms_speed(&both[1]), 0.05);
    }
}

fn dye_is_kept<D: Wet>() {
    let mut fluid = made(FluidDef::<D>::water(0.05).bounds(D::region(1.0, 2.0, 0.3)).color_diffusion(5.0));
    let ink = ParticleDef::default().with_color(Color::rgb(250, 0, 10)).with_user_data(7);
    let inked = fluid.fill_as(ink, between([-0.5, 0.0], [-0.2, 0.6], 0.3)).unwrap();
    fluid.fill(D::region(1.0, 0.2, 0.3)).unwrap();
    let red = |fluid: &Fluid<D>| fluid.particle_dyes().map(|dye| dye[0]).collect::<Vec<_>>();
    let total = |fluid: &Fluid<D>| red(fluid).into_iter().map(f64::from).sum::<f64>();
    let variance = |fluid: &Fluid<D>| {
        let middle = mean(red(fluid));
        mean(red(fluid).into_iter().map(|red| (red - middle).powi(2)))
    };
    let (before, unmixed) = (total(&fluid), variance(&fluid));
    run(&mut fluid, 600);
    assert_under("the change in all the dye", (total(&fluid) / before - 1.0).abs() as f32, 1e-5);
    assert_under("the variance of red", variance(&fluid), 0.5 * unmixed);
    assert!(
        fluid.particle_user_data().iter().enumerate().all(|(index, &data)| data == if index < inked { 7 } else { 0 })
    );
}

fn honey_oozes<D: Wet>() {
    for spacing in [0.01, 0.1] {
        let [water, honey] = [FluidMaterial::water(), FluidMaterial::honey()].map(|material| {
            let def = FluidDef::<D>::water(spacing).material(material).bounds(D::region(100.0, 10.0, 100.0));
            let mut fluid = filled(def, D::region(8.0 * spacing, 8.0 * spacing, 8.0 * spacing));
            run(&mut fluid, (120.0 * spacing.sqrt()) as usize);
            level(&fluid) / (8.0 * spacing)
        });
        assert!(water < 0.3 && (0.4..0.9).contains(&honey), "they have sunk to {water} and {honey}");
    }
}

fn a_collision_of_materials_keeps_momentum<D: Wet>() {
    let free = |spacing| FluidDef::<D>::water(spacing).gravity(D::Vector::ZERO);
    let mut both = [made(free(0.05).material(FluidMaterial::sand())), made(free(0.03).material(FluidMaterial::oil()))];
    both[0].emit(D::xy(-0.3, 0.0), 64, D::xy(2.0, 0.0)).unwrap();
    both[1].emit(D::xy(0.3, 0.05), 216, D::Vector::ZERO).unwrap();
    let momentum = |fluid: &Fluid<D>| {
        mean(fluid.velocities().iter().copied()) * (fluid.particle_mass() * fluid.particle_count() as f32)
    };
    let before = momentum(&both[0]);
    (0..40).for_each(|_| _ = Fluid::step_together(&mut both, DT, tumult::coupling::Environment::default()).unwrap());
    assert_percent("momentum", momentum(&both[0]) + momentum(&both[1]), before, 0.1);
    assert!(momentum(&both[1]).x() > 0.1 * before.x());
}
