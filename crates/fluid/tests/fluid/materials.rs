//! Viscosity and surface tension, against theory.

use crate::tank::*;

in_both!(channel_flow_follows_poiseuille, tension_rounds_a_block, puddle_is_as_deep_as_its_tension_allows);

/// Between two plates a gap apart, gravity drives a speed of g·(gap²/4 − x²)/2ν, which is gap²/12ν on average.
fn channel_flow_follows_poiseuille<D: Wet>() {
    for viscosity in [0.05, 0.1] {
        // In 3D the other two walls are far enough off to slow the middle by under 1%.
        let (gap, depth) = (0.5, 2.0);
        let shaft = Aabb::from_center_size(D::Vector::ZERO, D::vector(vec3(gap, 40.0, depth)));
        let honey = Water::new(0.05).with_viscosity(viscosity);
        let mut honey =
            filled(FluidDef::new(honey).bounds(shaft).gravity(D::xy(0.0, -1.0)), D::region(gap, 2.5, depth));
        run(&mut honey, (9.0 / viscosity) as usize);
        let (middle, peak) = (0.5 * level(&honey), gap * gap / (8.0 * viscosity));
        let particles = honey.positions().iter().map(|&at| D::lift(at)).zip(honey.velocities());
        let particles: Vec<_> = particles.filter(|(at, _)| (at.y - middle).abs() < 0.4 && at.z.abs() < 0.2).collect();
        for row in 0..5 {
            let row = particles.iter().filter(|(at, _)| (at.x.abs() / 0.05) as usize == row);
            let expected = mean(row.clone().map(|(at, _)| peak * (1.0 - (2.0 * at.x / gap).powi(2))));
            assert_near("speed", mean(row.map(|(_, velocity)| -velocity.y())), expected, 0.05 * peak);
        }
        assert_percent("mean speed", mean(particles.iter().map(|(_, velocity)| -velocity.y())), peak / 1.5, 5.0);
    }
}

fn tension_rounds_a_block<D: Wet>() {
    let stretch = |tension: f32| {
        let def = FluidDef::<D>::new(Water::new(0.05).with_surface_tension(tension)).gravity(D::Vector::ZERO);
        let mut drop = filled(def, Aabb::from_center_size(D::Vector::ZERO, D::vector(vec3(0.9, 0.3, 0.3))));
        run(&mut drop, 180);
        assert_under("drift of its centre", mean(drop.positions().iter().copied()).length(), 0.01);
        let spread = |axis: usize| mean(drop.positions().iter().map(|at| at.components()[axis].powi(2))).sqrt();
        spread(0) / spread(1)
    };
    assert_near("length over width, with none", stretch(0.0), 3.0, 0.1);
    assert_near("length over width", stretch(0.05), 1.0, 0.6);
}

/// On a floor that it does not wet, a wide puddle is 2·√(σ/ρg) deep.
fn puddle_is_as_deep_as_its_tension_allows<D: Wet>() {
    let model = Water::new(0.05).with_surface_tension(0.15).with_viscosity(0.02);
    let mut puddle = filled(FluidDef::new(model).bounds(D::region(20.0, 2.0, 20.0)), D::region(1.0, 0.35, 1.0));
    run(&mut puddle, 120);
    let middle = puddle.positions().iter().filter(|at| at.x().hypot(D::lift(**at).z) < 0.25);
    assert_percent("depth", 2.0 * mean(middle.map(|at| at.y())), 2.0 * (0.15 / GRAVITY).sqrt(), 20.0);
}
