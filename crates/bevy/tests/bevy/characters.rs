//! Characters.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

#[test]
fn it_walks_climbs_jumps_and_crouches() {
    let mut game = Game::new();
    game.floor();
    let step = game.spawn((at(7.0, 0.0, 0.0), Collider::cuboid(10.0, 0.5, 10.0)));
    let player = game.spawn((at(0.0, 0.91, 0.0), Character::capsule(1.2, 0.3).walk(Vec3::X * 4.0)));
    game.run(50);
    near(game.position(player), vec3(4.0, 1.155, 0.0), 0.1);
    let state = *game.get::<CharacterState>(player);
    assert_eq!((state.is_grounded, state.ground.unwrap().entity), (true, step));
    near(state.velocity + state.ground_normal, vec3(4.0, 1.0, 0.0), 0.01);

    game.edit::<Character>(player).walk = Vec3::ZERO;
    game.edit::<Character>(player).jump = Some(5.0);
    game.run(25);
    about(game.position(player).y, 1.155 + 25.0 / (2.0 * G), 0.06);
    assert!(!game.get::<CharacterState>(player).is_grounded && game.get::<Character>(player).jump.is_none());

    game.edit::<Character>(player).height = 0.4;
    game.run(60);
    about(game.position(player).y, 0.755, 0.01);
    game.edit::<Transform>(player).translation = vec3(-9.0, 3.0, 0.0);
    game.edit::<Transform>(player).scale = Vec3::splat(2.0);
    game.run(60);
    near(game.position(player), vec3(-9.0, 1.005, 0.0), 0.01);
    game.entity(player).remove::<Character>();
    game.run(1);
    assert_eq!(game.counts(), [2, 2, 0]);
}

#[test]
fn turning_it_on_every_frame_turns_its_sensor_and_does_not_slow_it() {
    let mut game = Game::with(falling());
    game.floor();
    let player = game.spawn((at(0.0, 0.905, 0.0), Character::capsule(1.2, 0.3).walk(Vec3::X * 2.0)));
    let reach = game.spawn((at(0.0, 0.0, 1.0), Collider::sphere(0.2).sensor(), ChildOf(player)));
    game.set_frame_time(Duration::from_millis(8));
    for frame in 1..=250 {
        game.edit::<Transform>(player).rotation = Quat::from_rotation_y(FRAC_PI_2 * frame as f32 / 250.0);
        game.run(1);
    }
    near(game.physics().body(player).unwrap().position(), vec3(4.0, 0.905, 0.0), 0.01);
    let found = game.once(|query: SpatialQuery| {
        query.overlap_point(vec3(5.0, 0.9, 0.0), &SpatialFilter::default().with_sensors()).unwrap()
    });
    assert_eq!(found.iter().map(|party| (party.entity, party.body)).collect::<Vec<_>>(), [(reach, player)]);
}
