//! The plugin with no solver.

use std::time::Duration;

use bevy_tumult::d2::prelude::*;

use crate::support::*;

fn pairs(game: &Game) -> Vec<(Entity, Entity)> {
    game.0.world().resource::<Overlaps>().pairs().collect()
}

fn heard(game: &mut Game) -> Vec<(&'static str, Entity, Entity)> {
    let summary = |overlap| match overlap {
        Overlap::Began { a, b, .. } => ("began", a, b),
        Overlap::Ended { a, b, .. } => ("ended", a, b),
        other => panic!("{other:?}"),
    };
    game.heard::<Overlap>().into_iter().map(summary).collect()
}

#[test]
fn a_mover_passes_through_a_box_at_any_frame_rate() {
    for millis in [4, 20, 100] {
        let mut game = Game::with(LightPlugin::default());
        game.listen::<Overlap>();
        game.set_frame_time(Duration::from_millis(millis));
        let player = game.spawn((AabbCollider::default(), Velocity { linear: Vec2::X * 2.0, angular: 1.0 }));
        let coin = game.spawn((at(2.1, 0.0, 9.0), AabbCollider::default()));
        let frames = 500 / millis as usize;
        game.run(frames);
        assert_eq!(heard(&mut game), []);
        game.run(frames);
        assert_eq!((heard(&mut game), pairs(&game)), (vec![("began", player, coin)], vec![(player, coin)]));
        game.run(2 * frames);
        assert_eq!(heard(&mut game), [("ended", player, coin)]);
        near(game.position(player), Vec3::X * 2.0 * (2.0 - DT), 1e-4);
        about(game.get::<Transform>(player).rotation.to_scaled_axis().z, 2.0 - DT, 1e-3);
    }
}

#[test]
fn scale_parents_filters_and_removal_all_count() {
    let mut game = Game::with(LightPlugin::default());
    game.listen::<Overlap>();
    let parent = game.spawn(Transform::IDENTITY);
    let a = game.spawn((at(1.0, 0.0, 0.0), AabbCollider::new(Vec2::splat(2.0)), ChildOf(parent)));
    let b = game.spawn((at(-6.4, 0.0, 0.0), AabbCollider::default()));
    let mut expect = |edit: &dyn Fn(&mut Game), expected: &[(&str, Entity, Entity)]| {
        edit(&mut game);
        game.run(2);
        assert_eq!(heard(&mut game), expected);
    };
    let (began, ended) = ([("began", a, b)], [("ended", a, b)]);
    expect(&|game| game.edit::<Transform>(parent).scale.x = -2.9, &[]);
    expect(&|game| game.edit::<Transform>(parent).scale.x = -3.0, &began);
    expect(&|game| game.edit::<AabbCollider>(b).filter = Filter::NONE, &ended);
    expect(&|game| game.edit::<AabbCollider>(b).filter = default(), &began);
    expect(&|game| game.entity(parent).despawn(), &ended);
}

#[test]
fn beside_the_solver_a_body_moves_once_and_scenery_follows_its_mover() {
    let mut game = Game::with((LightPlugin::default(), PhysicsPlugin::default()));
    let body = game.spawn((RigidBody::kinematic(), Velocity::linear(Vec2::X)));
    let scenery = game.spawn((Collider::circle(1.0), Velocity::linear(Vec2::Y)));
    game.run(51);
    near(game.position(body), Vec3::X, 1e-4);
    about(game.0.world().resource::<Physics>().body(scenery).unwrap().position().y, 1.0, 1e-4);
}

#[test]
fn bad_components_are_skipped() {
    let mut game = Game::with(LightPlugin::default());
    let mover = game.spawn(Velocity::linear(Vec2::NAN));
    let boxed = game.spawn(AabbCollider::new(Vec2::INFINITY));
    game.run(5);
    let skipped: Vec<_> = game.heard::<Skipped>().iter().map(|skipped| (skipped.entity, skipped.component)).collect();
    assert_eq!((skipped, game.position(mover)), (vec![(mover, "Velocity"), (boxed, "AabbCollider")], Vec3::ZERO));

    // A new component is a new mistake.
    game.entity(boxed).remove::<AabbCollider>().insert(AabbCollider::new(Vec2::NAN));
    game.run(5);
    assert_eq!(game.heard::<Skipped>().len(), 1);
}
