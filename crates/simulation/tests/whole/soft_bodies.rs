//! What a simulation adds to soft bodies: pins that keep up with characters, queries, and saves of all their state.

use tumult::dynamics::CharacterDef;
use tumult::math::Ray;
use tumult::softbody::{Backstop, Skin, SoftBodyDef};
use tumult::{SaveFile, Simulation};
use tumult_testkit::jumble::*;
use tumult_testkit::*;

in_both!(
    a_crushed_balloon_comes_to_rest,
    a_rope_is_tied_inside_its_load,
    what_flies_freely_keeps_its_spin,
    cape_pins,
    queries_and_sensors_see_soft_bodies,
    skins_cuts_dents_and_sleep_go_on_from_a_save
);

fn on_a_floor<D: Whole>() -> Simulation<D> {
    let mut simulation = Simulation::new(WorldDef::default()).unwrap();
    simulation
        .world_mut()
        .add_body(BodyDef::fixed().at(D::xy(0.0, -0.5)).collider(D::block(100.0, 1.0, 100.0)))
        .unwrap();
    simulation
}

fn cape<D: Whole>() -> SoftBodyDef<D> {
    SoftBodyDef::rope(D::xy(-0.4, 1.5), D::xy(-0.4, 0.5), 10)
}

fn hero<D: Whole>(simulation: &mut Simulation<D>) -> BodyId {
    simulation.world_mut().add_character(CharacterDef::capsule(1.2, 0.3).at(D::xy(0.0, 0.905))).unwrap()
}

fn cape_pins<D: Whole>() {
    for is_skinned in [false, true] {
        let mut simulation = on_a_floor::<D>();
        simulation.world_mut().add_body(BodyDef::fixed().at(D::xy(12.0, 0.0)).collider(D::cube(4.0))).unwrap();
        let (hero, cape) = (hero(&mut simulation), simulation.add_soft_body(cape::<D>().pin(0)).unwrap());
        let pinned = if is_skinned {
            simulation.put_soft_body_on(cape, &Skin::new(), hero)
        } else {
            simulation.pin_soft_body_to_body(cape, 0, hero)
        };
        pinned.unwrap();
        // It sets off, jumps, lands, runs into a wall, and is teleported.
        for tick in 0..240 {
            let mut character = simulation.world_mut().character_mut(hero).unwrap();
            match tick {
                10 => character.walk(D::xy(6.0, 0.0)).unwrap(),
                30 => character.jump(5.0).unwrap(),
                180 => simulation.world_mut().body_mut(hero).unwrap().set_position(D::xy(-40.0, 0.905)).unwrap(),
                _ => {}
            }
            simulation.tick().unwrap();
            let (hero, cape) =
                (simulation.world().character(hero).unwrap().position(), simulation.soft_body(cape).unwrap());
            assert_near("pin", cape.positions()[0] - hero, D::xy(-0.4, 0.595), 0.001);
            assert_under("length", (cape.positions()[10] - cape.positions()[0]).length(), 1.1);
        }
        assert_near("where it ends", simulation.world().character(hero).unwrap().position(), D::xy(-34.0, 0.905), 0.01);
    }
}

fn queries_and_sensors_see_soft_bodies<D: Whole>() {
    let mut simulation = on_a_floor::<D>();
    let ropes =
        [1.0, 2.0].map(|y| simulation.add_soft_body(SoftBodyDef::rope(D::xy(0.0, y), D::xy(2.0, y), 4)).unwrap());
    simulation.soft_body_mut(ropes[1]).unwrap().set_filter(Filter::new(2, u64::MAX)).unwrap();
    let (down, without_upper) = (Ray::new(D::xy(0.6, 5.0), D::xy(0.0, -1.0)), Filter::new(u64::MAX, 1));
    for (filter, rope, distance) in [(Filter::ALL, ropes[1], 2.9), (without_upper, ropes[0], 3.9)] {
        let by_ray = simulation.cast_ray_at_soft_bodies(down, filter).unwrap().unwrap();
        for (id, hit) in [by_ray, simulation.closest_soft_point(down.origin(), f32::INFINITY, filter).unwrap().unwrap()]
        {
            assert_eq!((id, hit.particle), (rope, 1));
            assert_near("distance", hit.distance, distance, 1e-4);
        }
    }
    assert_eq!(simulation.soft_bodies_near(down.origin(), 3.0, Filter::ALL).unwrap().len(), 1);
    // The world's own queries are as they were.
    assert_near(
        "distance",
        simulation.world().cast_ray(down, Default::default()).unwrap().unwrap().distance,
        5.0,
        1e-4,
    );

    for (x, width, particles) in [(0.75, 0.6, vec![(ropes[0], 1), (ropes[0], 2)]), (0.75, 0.1, vec![])] {
        let sensor = BodyDef::fixed().at(D::xy(x, 1.0)).collider(Collider::new(D::block(width, 0.5, 1.0)).sensor());
        let sensor = simulation.world_mut().add_body(sensor).unwrap();
        let sensor = simulation.world().body(sensor).unwrap().colliders().next().unwrap();
        assert_eq!(simulation.soft_particles_in(sensor), Ok(particles));
        assert_eq!(simulation.soft_bodies_in(sensor), Ok(vec![ropes[0]]));
    }
}

fn skins_cuts_dents_and_sleep_go_on_from_a_save<D: Whole>() {
    let mut simulation = on_a_floor::<D>();
    let (hero, cape) = (hero(&mut simulation), simulation.add_soft_body(cape::<D>().pin(0).user_data(7)).unwrap());
    let skin = Skin::new().max_distances([0.3; 11]).backstops([Backstop::new(0.05, 1.0); 11]).inertia(0.5, 0.2);
    simulation.put_soft_body_on(cape, &skin, hero).unwrap();
    let block = |x: f32, y: f32| SoftBodyDef::<D>::block(D::Vector::splat(0.6), 0.2).at(D::xy(x, y));
    let clay = simulation.add_soft_body(block(-5.0, 2.0).young_modulus(1e5).yield_strain(0.05)).unwrap();
    let sleeper = simulation.add_soft_body(block(-10.0, 0.36)).unwrap();
    let ropes = SoftBodyDef::rope(D::xy(-15.0, 9.0), D::xy(-15.0, 8.0), 4).pin(0);
    let ropes = ropes.piece(&SoftBodyDef::rope(D::xy(-15.0, 4.0), D::xy(-15.0, 3.0), 4)).stitch(4, 5);
    simulation.add_soft_body(ropes.paint_stiffness([0.7; 10])).unwrap();
    simulation.world_mut().character_mut(hero).unwrap().walk(D::xy(2.0, 0.0)).unwrap();
    (0..180).for_each(|_| simulation.tick().unwrap());
    simulation.soft_body_mut(cape).unwrap().set_bones(&[Pose::new(D::xy(0.0, 0.05), D::turned(0.1))]).unwrap();
    assert!(!simulation.soft_body(sleeper).unwrap().is_awake());
    assert!(!simulation.soft_body(clay).unwrap().topology().set.cells.is_empty());

    let text = simulation.save().unwrap().to_json();
    let (mut loaded, checkpoint) =
        (Simulation::<D>::load(&SaveFile::parse(&text).unwrap()).unwrap(), simulation.checkpoint());
    assert_eq!(loaded.save().unwrap().to_json(), text);
    let go_on = |simulation: &mut Simulation<D>| {
        (0..90).for_each(|_| simulation.tick().unwrap());
        simulation.validate().unwrap();
        simulation.state_hash()
    };
    let hash = go_on(&mut simulation);
    simulation.restore(&checkpoint).unwrap();
    assert_eq!((go_on(&mut loaded), go_on(&mut simulation)), (hash, hash));
}

fn a_crushed_balloon_comes_to_rest<D: Whole>() {
    let mut simulation = on_a_floor::<D>();
    let balloon = simulation.add_soft_body(SoftBodyDef::balloon(0.3).at(D::xy(0.0, 0.33))).unwrap();
    let press = BodyDef::kinematic().at(D::xy(0.0, 0.95)).collider(D::block(5.0, 0.5, 5.0));
    let press = simulation.world_mut().add_body(press).unwrap();
    for (speed, ticks) in [(-0.65, 60), (0.0, 60), (2.0, 360)] {
        simulation.world_mut().body_mut(press).unwrap().set_velocity(D::xy(0.0, speed)).unwrap();
        (0..ticks).for_each(|_| simulation.tick().unwrap());
    }
    let balloon = simulation.soft_body(balloon).unwrap();
    assert_under("speed", balloon.velocities().iter().map(|velocity| velocity.length()).fold(0.0, f32::max), 0.05);
    assert_near("height", balloon.positions().iter().map(|at| at.y()).fold(0.0, f32::max), 0.6, 0.15);
}

fn a_rope_is_tied_inside_its_load<D: Whole>() {
    let mut simulation = Simulation::<D>::new(WorldDef::default()).unwrap();
    let rope = SoftBodyDef::rope(D::Vector::ZERO, D::xy(0.0, -2.0), 20).total_mass(0.5).pin(0).tear_strain(0.1);
    let rope = simulation.add_soft_body(rope).unwrap();
    let lamp = BodyDef::dynamic().at(D::xy(0.0, -2.0)).collider(D::round(0.1)).mass(0.1);
    let lamp = simulation.world_mut().add_body(lamp).unwrap();
    simulation.pin_soft_body_to_body(rope, 20, lamp).unwrap();
    (0..240).for_each(|_| simulation.tick().unwrap());
    assert_near("the lamp", simulation.world().body(lamp).unwrap().position(), D::xy(0.0, -2.0), 0.02);
}

fn what_flies_freely_keeps_its_spin<D: Whole>() {
    for def in [
        SoftBodyDef::block(D::Vector::splat(0.4), 0.1),
        SoftBodyDef::balloon(0.3),
        SoftBodyDef::rope(D::xy(-0.5, 0.0), D::xy(0.5, 0.0), 10),
    ] {
        let mut simulation = Simulation::<D>::new(WorldDef::default()).unwrap();
        let id = simulation.add_soft_body(def).unwrap();
        let body = simulation.soft_body_mut(id).unwrap();
        for (index, at) in body.positions().to_vec().into_iter().enumerate() {
            body.set_velocity(index, D::xy(-at.y(), at.x()) * 30.0).unwrap();
        }
        let spin = |simulation: &Simulation<D>| {
            let body = simulation.soft_body(id).unwrap();
            let middle = body.positions().iter().map(|&at| D::lift(at)).sum::<Vec3>() / body.particle_count() as f32;
            let parts = body.positions().iter().zip(body.velocities());
            parts.map(|(&at, &velocity)| (D::lift(at) - middle).cross(D::lift(velocity)).z).sum::<f32>()
        };
        let before = spin(&simulation);
        (0..120).for_each(|_| simulation.tick().unwrap());
        assert_percent("angular momentum", spin(&simulation), before, 2.0);
    }
}
