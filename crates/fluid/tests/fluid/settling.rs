//! What is denser sinks to the floor, and what is lighter surfaces.

use crate::tank::*;

in_both!(
    a_slab_sinks,
    pebbles_sink_and_corks_rise,
    barely_floats,
    a_crate_floats_off_the_floor,
    a_piston_bears_the_water,
    a_sunken_load_weighs_less
);

#[test]
fn stones_sink() {
    let mut world = tumult::d2::World::new(WorldDef::pixels(32.0).gravity(vec2(0.0, 980.0))).unwrap();
    for (x, y, width, height) in [(0.0, 420.0, 440.0, 40.0), (-200.0, 0.0, 40.0, 880.0), (200.0, 0.0, 40.0, 880.0)] {
        world.add_body(BodyDef::fixed().at(vec2(x, y)).collider(Collider::rectangle(width, height))).unwrap();
    }
    let mut water = made(FluidDef::water(6.0).units_per_metre(32.0));
    water.fill(Aabb::new(vec2(-180.0, 250.0), vec2(180.0, 400.0))).unwrap();
    let stones = [3.0, 4.0, 5.0, 6.0].map(|radius| {
        let stone =
            BodyDef::dynamic().at(vec2(70.0 * (radius - 4.5), 235.0)).collider(Collider::circle(radius).density(2.6));
        (world.add_body(stone).unwrap(), radius)
    });
    for _ in 0..600 {
        water.step_in(DT, &mut world).unwrap();
        world.step(DT).unwrap();
    }
    for (stone, radius) in stones {
        assert_under("gap under a stone", 400.0 - world.body(stone).unwrap().position().y - radius, 6.0);
    }
}

/// The height of a body after so many seconds in a pool.
fn height_after<D: Wet>(seconds: usize, (shape, density): (Shape<D>, f32), y: f32, size: [f32; 3]) -> f32 {
    let mut scene = Scene::<D>::sleepy();
    let body =
        scene.add(BodyDef::dynamic().at(D::xy(0.01, y)).collider(Collider::new(shape).density(density * D::WATER)));
    let mut water = pool(FluidDef::water(0.05), &mut scene, size);
    run_in(&mut water, &mut scene, 60 * seconds);
    scene.get(body).position().y()
}

fn a_slab_sinks<D: Wet>() {
    assert_under(
        "gap under it",
        height_after::<D>(10, (D::block(0.8, 0.2, 0.5), 1.3), 0.5, [1.4, 0.7, 0.9]) - 0.1,
        0.05,
    );
}

fn pebbles_sink_and_corks_rise<D: Wet>() {
    for radius in [0.025, 0.05] {
        assert_under(
            "gap under a pebble",
            height_after::<D>(10, (D::round(radius), 1.5), 0.9, [0.5, 0.8, 0.4]) - radius,
            0.05,
        );
        assert_near("a cork's height", height_after::<D>(10, (D::round(radius), 0.5), 0.1, [0.5, 0.8, 0.4]), 0.8, 0.07);
    }
}

fn barely_floats<D: Wet>() {
    assert_near("its top", height_after::<D>(10, (D::cube(0.2), 0.9), 0.1, [0.8, 0.6, 0.5]) + 0.1, 0.61, 0.04);
}

fn a_crate_floats_off_the_floor<D: Wet>() {
    // Its draught is 0.1, and the level falls as it comes out.
    let level = 0.3 - 0.2 * 0.4_f32.powi(D::DIMENSIONS as i32 - 1) / 1.6;
    assert_near(
        "its bottom",
        height_after::<D>(6, (D::cube(0.4), 0.25), 0.2, [1.6, 0.3, 1.0]) - 0.2,
        level - 0.1,
        0.025,
    );
}

/// The force that holds a body up in a tank.
fn weighed<D: Wet>(shape: Shape<D>, water: Aabb<D>) -> (f32, Fluid<D>) {
    let mut scene = Scene::<D>::new();
    let (post, body) = (
        scene.add(BodyDef::fixed()),
        scene.add(BodyDef::dynamic().at(D::xy(0.0, 0.3)).collider(shape).mass(0.1 * D::WATER)),
    );
    let weld = scene.add_joint(tumult::dynamics::JointDef::weld(post, body, D::xy(0.0, 0.3))).unwrap();
    let mut fluid = made(FluidDef::water(0.05).bounds(D::region(0.6, 2.0, 0.5)));
    fluid.fill_around(water, &*scene).unwrap();
    run_in(&mut fluid, &mut scene, 180);
    let force = mean((0..30).map(|_| {
        run_in(&mut fluid, &mut scene, 1);
        scene.joint(weld).unwrap().reaction_force().length()
    }));
    (force / GRAVITY, fluid)
}

fn a_piston_bears_the_water<D: Wet>() {
    let (mass, water) = weighed::<D>(D::block(0.6, 0.1, 0.5), between([-0.3, 0.35], [0.3, 0.75], 0.5));
    assert_percent(
        "the water on it",
        mass - 0.1 * D::WATER,
        water.particle_mass() * water.particle_count() as f32,
        3.0,
    );
}

fn a_sunken_load_weighs_less<D: Wet>() {
    let (mass, _) = weighed::<D>(D::cube(0.15), D::region(0.6, 0.9, 0.5));
    assert_percent("buoyancy", 0.1 * D::WATER - mass, D::WATER * 0.15_f32.powi(D::DIMENSIONS as i32), 3.0);
}
