//! Collisions arrive with their entities.

use bevy_tumult::d3::prelude::*;

use crate::support::*;

fn heard(game: &mut Game) -> Vec<(&'static str, Entity, Entity, Entity)> {
    let summary = |collision| match collision {
        Collision::ContactBegan { a, b, .. } => ("began", a.entity, b.entity, b.body),
        Collision::ContactEnded { a, b, .. } => ("ended", a.entity, b.entity, b.body),
        Collision::SensorEntered { sensor, visitor, .. } => ("entered", sensor.entity, visitor.entity, visitor.body),
        Collision::SensorLeft { sensor, visitor, .. } => ("left", sensor.entity, visitor.entity, visitor.body),
        Collision::Hit { a, b, speed, normal, .. } => {
            // After a fall of 5 m.
            near(normal * speed, Vec3::Y * (2.0 * G * 5.0).sqrt(), 0.25);
            ("hit", a.entity, b.entity, b.body)
        }
        other => panic!("{other:?}"),
    };
    game.heard::<Collision>().into_iter().map(summary).collect()
}

#[test]
fn each_beginning_gets_one_end_even_on_despawning() {
    let mut game = Game::new();
    game.listen::<Collision>();
    let floor = game.floor();
    let gate = game.spawn((at(0.0, 3.0, 0.0), Collider::cuboid(4.0, 0.1, 4.0).sensor()));
    let body = game.spawn((at(0.0, 5.5, 0.0), RigidBody::dynamic()));
    let ball = game.spawn((Collider::sphere(0.5), ChildOf(body)));
    game.run(100);
    let expected = [("entered", gate), ("left", gate), ("began", floor), ("hit", floor)];
    assert_eq!(heard(&mut game), expected.map(|(what, other)| (what, other, ball, body)));

    // An edit in place keeps the contact.
    game.edit::<Collider>(ball).material = PhysicsMaterial::ICE;
    game.run(5);
    assert_eq!(heard(&mut game), []);
    game.entity(body).despawn();
    game.run(5);
    assert_eq!(heard(&mut game), [("ended", floor, ball, body)]);
}
