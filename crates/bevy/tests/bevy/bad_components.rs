//! A bad component is reported once, with its entity, and everything else goes on.

use std::sync::Mutex;
use std::time::Duration;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn each_is_reported_once_and_spoils_nothing_else() {
    let body = (RigidBody::dynamic(), Collider::sphere(0.5));
    let shattered = Transform::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    let poison = Field::new(FieldDef::custom(|_| Vec3::NAN));
    type Spoil<'a> = &'a dyn Fn(&mut EntityWorldMut, Entity);
    let cases: [(Spoil, &str, &str); 17] = [
        (&|it, _| _ = it.insert(Collider::sphere(-1.0)), "Collider", "radius must be greater than zero"),
        (&|it, _| _ = it.insert(Collider::sphere(1.0).friction(f32::NAN)), "Collider", "friction"),
        (&|it, _| _ = it.insert((Transform::from_scale(Vec3::ZERO), body.1.clone())), "Collider", "a factor is zero"),
        (&|it, _| _ = it.insert((at(f32::NAN, 0.0, 0.0), body.clone())), "RigidBody", "position must be finite"),
        (&|it, _| _ = it.insert((shattered, body.clone())), "RigidBody", "rotation"),
        (&|it, _| _ = it.insert(RigidBody::dynamic().mass(0.0)), "RigidBody", "mass"),
        (&|it, _| _ = it.insert((body.clone(), Velocity::linear(Vec3::NAN))), "Velocity", "must be finite"),
        (&|it, _| _ = it.insert((body.clone(), Force::angular(Vec3::INFINITY))), "Force", "must be finite"),
        (&|it, _| _ = it.insert((body.clone(), Impulse::linear(Vec3::NAN))), "Impulse", "must be finite"),
        (&|it, _| _ = it.insert(Character::capsule(1.0, 0.0)), "Character", "radius"),
        (&|it, other| _ = it.insert(Joint::weld(other, other, Vec3::ZERO)), "Joint", "to itself"),
        (&|it, _| _ = it.insert(SoftBody::new(SoftBodyDef::grid(0, 3, 1.0))), "SoftBody", "must be"),
        (
            &|it, other| _ = it.insert(Joint::weld(it.id(), other, Vec3::ZERO).axis(Vec3::X)).insert(body.0),
            "Joint",
            "spherical",
        ),
        (
            &|it, other| _ = it.insert(SoftBody::new(SoftBodyDef::grid(2, 2, 1.0)).pin_to_body(4, other)),
            "SoftBody",
            "index",
        ),
        (&|it, _| _ = it.insert(Fluid::new(FluidDef::water(0.1)).fill(Vec3::NAN)), "Fluid", "must be finite"),
        (&|it, _| _ = it.insert(Field::new(FieldDef::drag().radius(1.0))), "Field", "radius"),
        (&|it, _| _ = it.insert(poison.clone()), "Field", "must be finite"),
    ];
    for (spoil, component, cause) in cases {
        let mut game = Game::new();
        let bystander = game.cube(9.0, 0.0, 0.0);
        game.edit::<RigidBody>(bystander).feels_fields = true;
        let entity = game.spawn(Transform::IDENTITY);
        spoil(&mut game.entity(entity), bystander);
        for _ in 0..50 {
            game.edit::<Transform>(entity).set_changed();
            game.run(1);
        }
        let [skipped] = &game.heard::<Skipped>()[..] else { panic!("{component}, {cause}: not reported exactly once") };
        assert_eq!((skipped.entity, skipped.component), (entity, component));
        assert!(skipped.error.to_string().contains(cause), "{skipped:?}");
        near(game.position(bystander), vec3(9.0, -0.5 * G, 0.0), 0.03);
        game.entity(entity).despawn();
        game.run(1);
        assert_eq!(game.counts(), [1, 1, 0]);
    }
}

#[test]
fn a_body_that_goes_bad_leaves_and_returns_when_it_is_mended() {
    let mut game = Game::with(falling());
    game.floor();
    let cube = game.cube(0.0, 3.0, 0.0);
    for _ in 0..2 {
        game.run(5);
        game.edit::<Transform>(cube).translation.x = f32::NAN;
        game.run(5);
        assert_eq!((game.heard::<Skipped>().len(), game.counts()), (1, [1, 1, 0]));
        game.edit::<Transform>(cube).translation.x = 2.0;
    }
    game.run(100);
    near(game.position(cube), vec3(2.0, 0.5, 0.0), 0.05);
}

#[test]
fn a_loop_of_parents_and_a_flat_parent_are_refused() {
    let mut game = Game::new();
    let flat = game.spawn(Transform::from_scale(vec3(1.0, 0.0, 1.0)));
    let squashed = game.spawn((RigidBody::dynamic(), ChildOf(flat)));
    let other = game.spawn(Transform::IDENTITY);
    let looped = game.spawn((Collider::sphere(1.0), ChildOf(other)));
    // Bevy's own transform systems never return from a loop of entities that are new.
    game.run(1);
    game.entity(other).insert(ChildOf(looped));
    game.run(3);
    assert_eq!(game.heard::<Skipped>().iter().map(|skipped| skipped.entity).collect::<Vec<_>>(), [squashed, looped]);
}

#[test]
fn only_the_custom_field_that_gave_a_bad_answer_is_switched_off() {
    let mut game = Game::weightless();
    let leaf = game.spawn((RigidBody::dynamic().feels_fields(), Collider::sphere(0.5), Velocity::default()));
    let answers = [Vec3::X, Vec3::NAN, Vec3::Y, Vec3::splat(1e30)];
    let fields = answers.map(|answer| game.spawn(Field::new(FieldDef::custom(move |_| answer))));
    game.run(50);
    assert_eq!(
        game.heard::<Skipped>().iter().map(|skipped| skipped.entity).collect::<Vec<_>>(),
        [fields[1], fields[3]]
    );
    near(game.get::<Velocity>(leaf).linear, vec3(1.0, 1.0, 0.0), 1e-3);
}

#[test]
fn a_force_does_not_pile_up_while_physics_stands_still() {
    let mut game = Game::weightless();
    let cube = game.cube(0.0, 0.0, 0.0);
    game.entity(cube).insert(Force::linear(Vec3::X * 1000.0));
    for tick in [TICK, Duration::from_millis(200), TICK] {
        game.0.world_mut().resource_mut::<bevy_time::Time<bevy_time::Fixed>>().set_timestep(tick);
        game.set_frame_time(tick);
        game.run(10);
    }
    near(game.get::<Velocity>(cube).linear, Vec3::X * 20.0 * DT, 1e-4);
}

struct Log(Mutex<Vec<(std::thread::ThreadId, String)>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push((std::thread::current().id(), record.args().to_string()));
    }

    fn flush(&self) {}
}

#[test]
fn the_log_has_one_line_for_each_mistake() {
    static LOG: Log = Log(Mutex::new(Vec::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let mut game = Game::with(PhysicsPlugin::new(WorldDef::pixels(-1.0)));
    let entity = game.spawn(Collider::sphere(-1.0));
    game.run(5);
    game.heard::<Skipped>();
    game.0.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_seconds(0.2));
    game.set_frame_time(Duration::from_millis(200));
    game.run(5);

    let lines = LOG.0.lock().unwrap().clone();
    let own = lines.into_iter().filter(|(thread, _)| *thread == std::thread::current().id()).map(|(_, line)| line);
    let expected = [
        "using the default physics world: units per metre must be greater than zero, but is -1.0".to_owned(),
        format!("skipping the Collider of entity {entity}: radius must be greater than zero, but is -1.0"),
        "physics stands still: tick must be from 1e-6 to 0.1, but is 0.2".to_owned(),
    ];
    assert_eq!(own.collect::<Vec<_>>(), expected);
}
