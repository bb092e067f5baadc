//! What a simulation adds to soft bodies: pins that keep up with characters, queries, and saves of all their state.

use tumult::dynamics::CharacterDef;
use tumult::math::Ray;
use tumult::softbody::{Backstop, Skin, SoftBodyDef};
use tumult::{SaveFile, Simulation};
use tumult_testkit::jumble::*;
use tumult_testkit::*;

in_both!(cape_pins, queries_and_sensors_see_soft_bodies, skins_cuts_dents_and_sleep_go_on_from_a_save);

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
