//! Blasts, loads and blows between particles and rigid bodies.

use tumult::Simulation;
use tumult::dynamics::{CharacterDef, Explosion, QueryFilter};
use tumult::fluid::FluidDef;
use tumult::math::{Aabb, Filter};
use tumult::softbody::{SoftBody, SoftBodyDef};
use tumult_testkit::jumble::*;
use tumult_testkit::*;

in_both!(
    a_blast_throws_a_soft_body_by_the_area_that_it_shows,
    a_blast_throws_fluid_unless_a_wall_shelters_it,
    queries_find_a_solid_from_inside,
    a_hammock_sleeps_under_a_character,
    a_load_on_a_rope_sleeps_only_when_it_hangs_plumb,
    a_stack_of_jellies_stays_put,
    a_struck_balloon_gains_no_energy,
    a_balloon_recovers_from_under_a_heavy_ball,
    a_tumbling_stick_gains_no_energy_from_particles,
    a_light_bouncy_box_is_not_shot_out_from_under_a_jelly,
);

fn weightless<D: Whole>() -> Simulation<D> {
    Simulation::new(WorldDef::default().gravity(D::Vector::ZERO)).unwrap()
}

fn on_a_floor<D: Whole>() -> Simulation<D> {
    let mut simulation = Simulation::new(WorldDef::default()).unwrap();
    let floor = BodyDef::fixed().at(D::xy(0.0, -0.5)).collider(D::block(100.0, 1.0, 100.0));
    simulation.world_mut().add_body(floor).unwrap();
    simulation
}

fn run<D: Whole>(simulation: &mut Simulation<D>, ticks: usize) {
    (0..ticks).for_each(|_| simulation.tick().unwrap());
}

/// The mass, position and velocity of every particle.
fn particles<D: Whole>(simulation: &Simulation<D>) -> Vec<(f32, Vec3, Vec3)> {
    let mut all = Vec::new();
    for (_, body) in simulation.soft_bodies() {
        let moving = body.masses().zip(body.positions()).zip(body.velocities());
        all.extend(moving.map(|((mass, &at), &velocity)| (mass, D::lift(at), D::lift(velocity))));
    }
    for (_, fluid) in simulation.fluids() {
        let moving = fluid.positions().iter().zip(fluid.velocities());
        all.extend(moving.map(|(&at, &velocity)| (fluid.particle_mass(), D::lift(at), D::lift(velocity))));
    }
    all
}

fn momentum<D: Whole>(simulation: &Simulation<D>) -> Vec3 {
    particles(simulation).into_iter().map(|(mass, _, velocity)| velocity * mass).sum()
}

/// That of the particles and one body, kinetic and gravitational.
fn energy<D: Whole>(simulation: &Simulation<D>, body: BodyId) -> f32 {
    let (body, gravity) = (simulation.world().body(body).unwrap(), D::lift(simulation.world().gravity()));
    let mut points = particles(simulation);
    points.push((body.mass(), D::lift(body.position()), D::lift(body.velocity())));
    let moving = |(mass, at, velocity): (f32, Vec3, Vec3)| mass * (0.5 * velocity.length_squared() - gravity.dot(at));
    points.into_iter().map(moving).sum::<f32>() + 0.5 * body.angular_velocity().dot(body.angular_momentum())
}

#[track_caller]
fn assert_no_gain<D: Whole>(mut simulation: Simulation<D>, body: BodyId, what: &str) {
    let start = energy(&simulation, body);
    for tick in 0..90 {
        run(&mut simulation, 1);
        let share = energy(&simulation, body) / start;
        assert!(share < 1.05, "{what}: it has {share} of its energy at tick {tick}");
    }
}

fn a_blast_throws_a_soft_body_by_the_area_that_it_shows<D: Whole>() {
    // Each is a metre across, and 10 m up, so it shows a metre or a square metre.
    let jelly = SoftBodyDef::<D>::block(D::point(1.0, 1.0, 1.0), 0.25).at(D::xy(0.0, 10.0));
    let sheet = match D::DIMENSIONS {
        2 => SoftBodyDef::rope(D::xy(-0.5, 10.0), D::xy(0.5, 10.0), 10),
        _ => SoftBodyDef::grid(11, 11, 0.1).at(D::point(-0.5, 10.0, -0.5)).unpinned(),
    };
    let balloon = SoftBodyDef::balloon(0.5).at(D::xy(0.0, 10.0));
    let disc = if D::DIMENSIONS == 2 { 1.0 } else { 0.25 * std::f32::consts::PI };
    for (def, area) in [(jelly, 1.0), (sheet, 1.0), (balloon, disc)] {
        let mut simulation = weightless::<D>();
        simulation.add_soft_body(def).unwrap();
        simulation.explode(Explosion::new(D::Vector::ZERO, 9.0, 200.0), QueryFilter::default()).unwrap();
        simulation.explode(Explosion::new(D::Vector::ZERO, 20.0, 200.0), Filter::NONE.into()).unwrap();
        assert!(simulation.explode(Explosion::new(D::Vector::ZERO, 20.0, f32::NAN), QueryFilter::default()).is_err());
        assert_eq!(momentum(&simulation), Vec3::ZERO);
        simulation.explode(Explosion::new(D::Vector::ZERO, 20.0, 200.0), QueryFilter::default()).unwrap();
        run(&mut simulation, 10);
        assert_percent("momentum", momentum(&simulation), Vec3::Y * (2.0 * area), 10.0);
    }
}

fn a_blast_throws_fluid_unless_a_wall_shelters_it<D: Whole>() {
    let mut simulation = weightless::<D>();
    let water = simulation.add_fluid(FluidDef::water(0.1)).unwrap();
    simulation.fill_fluid(water, Aabb::new(D::point(-0.5, 9.5, -0.5), D::point(0.5, 10.5, 0.5))).unwrap();
    simulation.world_mut().add_body(BodyDef::fixed().at(D::xy(0.0, 5.0)).collider(D::cube(2.0))).unwrap();
    let blast = Explosion::new(D::Vector::ZERO, 20.0, 200.0);
    simulation.explode(blast.sheltered(), QueryFilter::default()).unwrap();
    assert_eq!(momentum(&simulation), Vec3::ZERO);
    simulation.explode(blast, QueryFilter::default()).unwrap();
    assert_percent("momentum", momentum(&simulation), Vec3::Y * 2.0, 10.0);
}

fn queries_find_a_solid_from_inside<D: Whole>() {
    for def in [SoftBodyDef::<D>::block(D::point(4.0, 4.0, 4.0), 2.0), SoftBodyDef::balloon(2.0)] {
        let mut simulation = weightless::<D>();
        let (id, inside) = (simulation.add_soft_body(def).unwrap(), D::point(0.7, 0.3, 0.15));
        let sensor = BodyDef::fixed().at(inside).collider(Collider::new(D::round(0.02)).sensor());
        let sensor = simulation.world_mut().add_body(sensor).unwrap();
        let sensor = simulation.world().body(sensor).unwrap().colliders().next().unwrap();
        assert_eq!(simulation.soft_bodies_in(sensor).unwrap(), [id]);
        let near = simulation.soft_bodies_near(inside, 0.1, Filter::default()).unwrap();
        assert!(matches!(near[..], [(found, hit)] if found == id && hit.inside));
        assert!(!simulation.soft_body(id).unwrap().contains_point(D::xy(2.5, 0.3)).unwrap());
        assert_eq!(simulation.soft_bodies_near(D::xy(-2.5, -0.3), 0.1, Filter::default()).unwrap(), []);
    }
}

fn a_hammock_sleeps_under_a_character<D: Whole>() {
    let mut simulation = Simulation::<D>::new(WorldDef::default()).unwrap();
    let def = match D::DIMENSIONS {
        2 => SoftBodyDef::<D>::rope(D::xy(-3.0, 0.0), D::xy(3.0, 0.0), 30),
        _ => SoftBodyDef::grid(31, 7, 0.2).at(D::point(-3.0, 0.0, -0.6)).unpinned().stiffness(1.0),
    };
    let ends = (0..if D::DIMENSIONS == 2 { 31 } else { 31 * 7 }).filter(|index| index % 31 % 30 == 0);
    let hammock = simulation.add_soft_body(ends.fold(def, SoftBodyDef::pin)).unwrap();
    let hero = simulation.world_mut().add_character(CharacterDef::capsule(1.2, 0.3).at(D::xy(0.0, 1.0))).unwrap();
    let place = |simulation: &Simulation<D>| simulation.world().character(hero).unwrap().position();
    run(&mut simulation, 900);
    let stood = place(&simulation);
    for _ in 0..600 {
        run(&mut simulation, 1);
        assert!(!simulation.soft_body(hammock).unwrap().is_awake());
    }
    assert_near("position", place(&simulation), stood, 0.001);
    assert!(simulation.world().character(hero).unwrap().is_grounded());

    simulation.world_mut().character_mut(hero).unwrap().walk(D::xy(1.0, 0.0)).unwrap();
    run(&mut simulation, 60);
    assert!(simulation.soft_body(hammock).unwrap().is_awake());
    assert_near("position", place(&simulation), stood + D::xy(1.0, 0.0), 0.2);
}

fn a_load_on_a_rope_sleeps_only_when_it_hangs_plumb<D: Whole>() {
    let mut simulation = Simulation::<D>::new(WorldDef::default()).unwrap();
    let way = D::xy(0.1_f32.sin(), -0.1_f32.cos());
    let load = BodyDef::dynamic().at(way * 3.1).collider(D::round(0.05)).mass(2.0);
    let load = simulation.world_mut().add_body(load).unwrap();
    let rope = simulation.add_soft_body(SoftBodyDef::rope(D::Vector::ZERO, way * 3.0, 20).pin(0).damping(0.5)).unwrap();
    simulation.pin_soft_body_to_body(rope, 20, load).unwrap();
    run(&mut simulation, 2400);
    let load = simulation.world().body(load).unwrap();
    assert!(!load.is_awake());
    assert_near("offset", load.position().x(), 0.0, 0.005);
}

fn a_stack_of_jellies_stays_put<D: Whole>() {
    let mut simulation = on_a_floor::<D>();
    for level in 0..3 {
        let jelly = SoftBodyDef::block(D::point(1.0, 0.4, 1.0), 0.2);
        simulation.add_soft_body(jelly.at(D::xy(0.03 * level as f32, 0.27 + 0.53 * level as f32))).unwrap();
    }
    // The stack sways for a while, so what must hold still is how each lies on the last.
    let slips = |simulation: &Simulation<D>| {
        let face = |body: &SoftBody<D>, side: f32| {
            let rest = &body.topology().rest;
            let on_it: Vec<_> = (0..rest.len()).filter(|&index| rest[index].y * side > 0.15).collect();
            on_it.iter().map(|&index| body.positions()[index].x()).sum::<f32>() / on_it.len() as f32
        };
        let bodies: Vec<_> = simulation.soft_bodies().map(|(_, body)| body).collect();
        vec2(face(bodies[1], -1.0) - face(bodies[0], 1.0), face(bodies[2], -1.0) - face(bodies[1], 1.0))
    };
    run(&mut simulation, 300);
    let settled = slips(&simulation);
    run(&mut simulation, 1500);
    assert_near("slips", slips(&simulation), settled, 0.005);
    assert!(simulation.soft_bodies().all(|(_, body)| !body.is_awake()));
}

fn a_struck_balloon_gains_no_energy<D: Whole>() {
    for speed in [8.0, 12.0, 20.0, 30.0] {
        let mut simulation = on_a_floor::<D>();
        simulation.add_soft_body(SoftBodyDef::balloon(0.4).at(D::xy(0.1, 0.45)).total_mass(0.3)).unwrap();
        let brick =
            BodyDef::dynamic().at(D::xy(0.0, 1.5)).velocity(D::xy(0.0, -speed)).collider(D::cube(1.0)).mass(1.2);
        let brick = simulation.world_mut().add_body(brick).unwrap();
        assert_no_gain(simulation, brick, &format!("at {speed} m/s"));
    }
}

fn a_balloon_recovers_from_under_a_heavy_ball<D: Whole>() {
    for (mass, x) in [(10.0, 0.02), (20.0, 0.05), (50.0, 0.1)] {
        let mut simulation = on_a_floor::<D>();
        let balloon = SoftBodyDef::balloon(0.4).at(D::xy(0.0, 0.45)).total_mass(0.5);
        let balloon = simulation.add_soft_body(balloon).unwrap();
        let ball = BodyDef::dynamic().at(D::xy(x, 1.95)).collider(D::round(0.2)).mass(mass);
        let ball = simulation.world_mut().add_body(ball).unwrap();
        run(&mut simulation, 180);
        simulation.world_mut().remove_body(ball).unwrap();
        run(&mut simulation, 900);
        assert!(!simulation.soft_body(balloon).unwrap().is_awake(), "under {mass} kg");
    }
}

fn a_tumbling_stick_gains_no_energy_from_particles<D: Whole>() {
    for (spin, is_wet) in [10.0, 40.0, 120.0].into_iter().flat_map(|spin| [(spin, false), (spin, true)]) {
        let mut simulation = weightless::<D>();
        if is_wet {
            let water = simulation.add_fluid(FluidDef::water(0.1)).unwrap();
            simulation.fill_fluid(water, Aabb::new(D::point(-0.3, -0.3, -0.3), D::point(0.3, 0.3, 0.3))).unwrap();
        } else {
            simulation.add_soft_body(SoftBodyDef::block(D::point(0.6, 0.6, 0.6), 0.2)).unwrap();
        }
        let mass = 0.2 * particles(&simulation).iter().map(|particle| particle.0).sum::<f32>();
        let stick = BodyDef::dynamic().at(D::point(-1.3, 0.1, 0.07)).velocity(D::xy(3.0, 0.0)).mass(mass);
        let stick = stick.angular_velocity(D::angular(vec3(0.0, 0.3, 1.0) * spin)).collider(D::block(1.0, 0.01, 0.01));
        let stick = simulation.world_mut().add_body(stick).unwrap();
        assert_no_gain(simulation, stick, &format!("at {spin} rad/s, wet {is_wet}"));
    }
}

fn a_light_bouncy_box_is_not_shot_out_from_under_a_jelly<D: Whole>() {
    for height in [0.6, 0.75, 0.9, 1.05, 1.2] {
        let mut simulation = on_a_floor::<D>();
        let jelly = SoftBodyDef::block(D::point(0.15, 0.15, 0.15), 0.03).total_mass(0.2);
        simulation.add_soft_body(jelly.at(D::xy(0.02, height))).unwrap();
        let toy = Collider::new(D::block(0.1, 0.14, 0.1)).restitution(1.0);
        let toy = BodyDef::dynamic().at(D::xy(0.0, height - 0.25)).rotation(D::turned(0.3)).collider(toy).mass(0.004);
        let toy = simulation.world_mut().add_body(toy).unwrap();
        assert_no_gain(simulation, toy, &format!("from {height} m"));
    }
}
