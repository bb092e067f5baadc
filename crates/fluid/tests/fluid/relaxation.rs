//! The relaxation model, against its formulas.

use crate::tank::*;

in_both!(pair_moves_by_the_formula, viscosity_draws_velocities_together, stiff_settings_stay_calm, model_can_change);

fn pair<D: Wet>(model: Relaxation, apart: f32, slip: f32) -> Fluid<D> {
    let mut fluid = made(FluidDef::new(model).units_per_metre(30.0).gravity(D::Vector::ZERO));
    fluid.emit(D::Vector::ZERO, 1, D::xy(slip, 0.0)).unwrap();
    fluid.emit(D::xy(apart, 0.0), 1, D::xy(-slip, 0.0)).unwrap();
    fluid
}

fn pair_moves_by_the_formula<D: Wet>() {
    for (start, iterations) in [(4.0, 1), (9.0, 1), (15.0, 3), (9.0, 3), (20.0, 3)] {
        let mut fluid = pair::<D>(Relaxation::new(18.0).with_iterations(iterations), start, 0.0);
        run(&mut fluid, 1);
        // Each of the two moves both sides.
        let expected = (0..iterations).fold(start, |apart: f32, _| {
            let q = (1.0 - apart / 18.0).max(0.0);
            apart + 4.0 * 0.5 * (0.5 * (q * q - 4.0) * q + 0.5 * q.powi(3) * q * q)
        });
        assert_eq!(fluid.substeps_taken(), 1);
        assert_near("distance", (fluid.positions()[1] - fluid.positions()[0]).x(), expected, 1e-3);
        assert_near("speed", fluid.velocities()[1].x(), 0.5 * (expected - start) / DT, 0.05);
    }
}

fn viscosity_draws_velocities_together<D: Wet>() {
    let limp = Relaxation::new(18.0).with_stiffness(0.0).with_near_stiffness(0.0);
    for (viscosity, apart) in [(0.0, 9.0), (0.12, 9.0), (0.12, 4.5), (1.0, 9.0)] {
        let mut fluid = pair::<D>(limp.with_viscosity(viscosity), apart, 1.0);
        run(&mut fluid, 1);
        assert_near("speed", fluid.velocities()[0].x(), 1.0 - viscosity * (1.0 - apart / 18.0), 1e-4);
    }
}

fn stiff_settings_stay_calm<D: Wet>() {
    let usual = Relaxation::new(0.3);
    let models = [
        usual.with_stiffness(10.0).with_near_stiffness(10.0),
        usual.with_rest_density(12.0),
        usual.with_viscosity(1.0).with_iterations(1),
    ];
    for model in models {
        let mut fluid = filled(FluidDef::new(model).bounds(D::region(0.8, 5.0, 0.6)), D::region(0.8, 0.8, 0.6));
        run(&mut fluid, 180);
        assert_under(&format!("RMS speed of {model:?}"), rms_speed(&fluid), 0.2);
        let volume = fluid.particle_mass() * fluid.particle_count() as f32 / D::WATER;
        let share = level(&fluid) / volume * if D::DIMENSIONS == 2 { 0.8 } else { 0.48 };
        assert_near("the share of its volume that it keeps", share, 0.8, 0.4);
    }
}

fn model_can_change<D: Wet>() {
    let mut fluid = filled(D::models()[1].bounds(D::region(0.5, 5.0, 0.3)), D::region(0.5, 0.5, 0.3));
    run(&mut fluid, 30);
    fluid.set_model(Water::new(0.06)).unwrap();
    run(&mut fluid, 240);
    let volume = fluid.particle_count() as f32 * 0.06_f32.powi(D::DIMENSIONS as i32);
    assert_percent("level", level(&fluid), volume / if D::DIMENSIONS == 2 { 0.5 } else { 0.15 }, 5.0);
}
