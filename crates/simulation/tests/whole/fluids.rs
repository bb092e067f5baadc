//! Fluids among each other and among soft bodies, and what a game asks of them.

use std::f32::consts::TAU;

use tumult::fluid::{FluidDef, FluidMaterial, FluidSurface, Nozzle, ParticleDef};
use tumult::glam::Vec2;
use tumult::math::{Aabb, Color, Ray};
use tumult::softbody::SoftBodyDef;
use tumult::{FluidId, Simulation};

use tumult_testkit::jumble::Whole;
use tumult_testkit::*;

in_both!(fill_skips_jelly, oil_on_water, a_sensor_counts_and_a_ray_finds_the_surface, all_of_a_fluid_is_saved);

fn run<S: Whole>(simulation: &mut Simulation<S>, ticks: usize) {
    (0..ticks).for_each(|_| simulation.tick().unwrap());
    simulation.validate().unwrap();
}

fn mean_height<V: Vector>(points: &[V]) -> f32 {
    points.iter().map(|at| at.components()[1]).sum::<f32>() / points.len() as f32
}

/// The part of a tank that is between two heights.
fn tank<S: Whole>(bottom: f32, top: f32) -> Aabb<S> {
    Aabb::new(S::point(-0.5, bottom, -0.3), S::point(0.5, top, 0.3))
}

fn pool<S: Whole>(simulation: &mut Simulation<S>, def: FluidDef<S>, [bottom, top]: [f32; 2]) -> FluidId {
    let fluid = simulation.add_fluid(def.bounds(tank(0.0, 2.0))).unwrap();
    simulation.fill_fluid(fluid, tank(bottom, top)).unwrap();
    fluid
}

#[test]
fn water_in_loop() {
    for collides_with_itself in [true, false] {
        let mut simulation = Simulation::<D2>::new(WorldDef::pixels(32.0).gravity(vec2(0.0, 980.0))).unwrap();
        simulation
            .world_mut()
            .add_body(BodyDef::fixed().at(vec2(0.0, 20.0)).collider(Collider::rectangle(4000.0, 40.0)))
            .unwrap();
        let middle = vec2(0.0, -48.0);
        let ring =
            SoftBodyDef::outline((0..40).map(|index| middle + Vec2::from_angle(TAU * index as f32 / 40.0) * 45.0));
        let ring =
            simulation.add_soft_body(ring.total_mass(0.5).damping(0.0).self_collision(collides_with_itself)).unwrap();
        let water = simulation.add_fluid(FluidDef::water(6.0)).unwrap();
        simulation.fill_fluid(water, Aabb::from_center_size(middle, Vec2::splat(90.0))).unwrap();
        simulation.fluid_mut(water).unwrap().retain(|_, at| at.distance(middle) < 45.0);
        assert!(simulation.fluid(water).unwrap().particle_count() > 120);
        let energy = |simulation: &Simulation<D2>| {
            let (ring, water) = (simulation.soft_body(ring).unwrap(), simulation.fluid(water).unwrap());
            let sum = |places: &[Vec2], velocities: &[Vec2]| -> f32 {
                places.iter().zip(velocities).map(|(at, velocity)| 0.5 * velocity.length_squared() - 980.0 * at.y).sum()
            };
            sum(ring.positions(), ring.velocities()) * 0.5 / 40.0
                + sum(water.positions(), water.velocities()) * water.particle_mass()
        };
        let start = energy(&simulation);
        for _ in 0..600 {
            simulation.tick().unwrap();
            assert_under("energy", energy(&simulation), 1.05 * start);
        }
        let ring = Aabb::<D2>::from_points(simulation.soft_body(ring).unwrap().positions().iter().copied());
        assert!(simulation.fluid(water).unwrap().positions().iter().all(|&at| ring.contains_point(at)));
    }
}

fn fill_skips_jelly<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let jelly = SoftBodyDef::block(S::point(0.5, 0.3, 0.4), 0.1).particle_radius(0.005).stiffness(0.8);
    let mass = 0.5 * S::WATER * 0.5 * 0.3 * if S::DIMENSIONS == 2 { 1.0 } else { 0.4 };
    let jelly = simulation.add_soft_body(jelly.total_mass(mass).at(S::xy(0.0, 0.35)).bounds(tank(0.0, 2.0))).unwrap();
    let water = pool(&mut simulation, FluidDef::water(0.05), [0.0, 0.7]);
    let block = Aabb::<S>::from_points(simulation.soft_body(jelly).unwrap().positions().iter().copied());
    assert!(!simulation.fluid(water).unwrap().positions().iter().any(|&at| block.contains_point(at)));
    run(&mut simulation, 600);
    let beside = simulation.fluid(water).unwrap().positions().iter().filter(|at| at.components()[0].abs() > 0.35);
    let level = 2.0 * mean_height(&beside.copied().collect::<Vec<_>>());
    assert_near("its middle", mean_height(simulation.soft_body(jelly).unwrap().positions()), level, 0.05);
}

fn oil_on_water<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let ball = BodyDef::dynamic().at(S::xy(0.0, 0.8)).collider(Collider::new(S::round(0.12)).density(0.85 * S::WATER));
    let ball = simulation.world_mut().add_body(ball).unwrap();
    let oil = pool(&mut simulation, FluidDef::water(0.05).density(0.7 * S::WATER), [0.0, 0.3]);
    let water = pool(&mut simulation, FluidDef::water(0.05), [0.0, 0.6]);
    assert_eq!(simulation.fluid(oil).unwrap().particle_count(), simulation.fluid(water).unwrap().particle_count());
    run(&mut simulation, 720);
    assert_near("the middle of the water", mean_height(simulation.fluid(water).unwrap().positions()), 0.15, 0.025);
    assert_near("the middle of the oil", mean_height(simulation.fluid(oil).unwrap().positions()), 0.46, 0.04);
    assert_near("the ball", simulation.world().body(ball).unwrap().position().components()[1], 0.31, 0.06);
}

fn a_sensor_counts_and_a_ray_finds_the_surface<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let gauge = BodyDef::fixed().at(S::xy(0.0, 0.2)).collider(Collider::new(S::cube(0.2)).sensor());
    let gauge = simulation.world_mut().add_body(gauge).unwrap();
    let gauge = simulation.world().body(gauge).unwrap().colliders().next().unwrap();
    let water = pool(&mut simulation, FluidDef::water(0.05), [0.0, 0.4]);
    assert_eq!(simulation.fluid_particles_in(gauge).unwrap().count(), 4_usize.pow(S::DIMENSIONS as u32));

    for (from, way) in [(1.0, -1.0), (0.2, 1.0)] {
        let ray = Ray::new(S::point(0.013, from, 0.02), S::xy(0.0, way));
        let (id, hit) = simulation.cast_ray_at_fluids(ray, Filter::default()).unwrap().unwrap();
        assert!(id == water && hit.normal.components()[1] > 0.95, "{hit:?}");
        assert_near("the level", hit.point.components()[1], 0.4, 0.01);
    }
    let over = Ray::new(S::xy(-2.0, 0.45), S::xy(1.0, 0.0));
    assert_eq!(simulation.cast_ray_at_fluids(over, Filter::default()).unwrap(), None);

    let mut surface = FluidSurface::new();
    simulation.drawn_fluid_surface(water, &mut surface).unwrap();
    let top = surface.mesh().vertices.iter().map(|at| at.components()[1]).fold(0.0, f32::max);
    assert_near("the mesh's top", top, 0.4, 0.01);
}

fn all_of_a_fluid_is_saved<S: Whole>() {
    let mut simulation = Simulation::<S>::new(WorldDef::default()).unwrap();
    let id = pool(&mut simulation, FluidDef::water(0.1).color_diffusion(2.0), [0.0, 0.3]);
    let fluid = simulation.fluid_mut(id).unwrap();
    let sand = ParticleDef::from(fluid.add_material(FluidMaterial::sand()).unwrap());
    let sand = sand.with_color(Color::rgb(9, 8, 7)).with_user_data(u64::MAX);
    fluid.add_nozzle(Nozzle::new(S::xy(0.0, 0.8), S::xy(0.3, -1.0), 0.2).pouring(sand)).unwrap();
    let drain = fluid.add_drain(Aabb::new(S::point(-0.5, 0.0, -0.3), S::point(-0.4, 0.1, 0.3))).unwrap();
    run(&mut simulation, 50);
    let mut loaded = Simulation::<S>::load(&simulation.save().unwrap()).unwrap();
    run(&mut simulation, 30);
    run(&mut loaded, 30);
    assert_eq!(loaded.state_hash(), simulation.state_hash());
    let (loaded, fluid) = (loaded.fluid(id).unwrap(), simulation.fluid(id).unwrap());
    assert!(
        loaded.particle_colors().eq(fluid.particle_colors())
            && loaded.particle_user_data() == fluid.particle_user_data()
    );
    assert!(fluid.particle_user_data().contains(&u64::MAX) && loaded.drained(drain) == fluid.drained(drain));
}
