//! After any mix of edits, at any frame rate, the engine has what the entities describe.

use std::time::Duration;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.roll(201) as f32 / 100.0 - 1.0))
    }

    fn body(&mut self) -> RigidBody {
        // One that turns dynamic as it is steered keeps its speed, and has to stop before it is checked.
        let dynamic = RigidBody::dynamic().linear_damping(1e4).angular_damping(1e4);
        [RigidBody::fixed(), RigidBody::kinematic(), dynamic][self.roll(3)]
    }
}

/// It meets nothing, so that only edits move it.
fn ghost() -> Collider {
    Collider::cuboid(1.0, 1.0, 1.0).filter(Filter::NONE)
}

fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.get(entity).map(ChildOf::parent))
}

fn edit(game: &mut Game, entities: &mut Vec<Entity>, dice: &mut Dice) {
    entities.retain(|&entity| game.0.world().get_entity(entity).is_ok());
    while entities.len() < 8 {
        entities.push(game.spawn((Transform::from_translation(dice.vector()), ghost())));
    }
    let [entity, other] = [(); 2].map(|()| entities[dice.roll(entities.len())]);
    let makes_loop = lineage(game.0.world(), other).any(|link| link == entity);
    match dice.roll(14) {
        0 | 1 => _ = game.entity(entity).insert(dice.body()),
        2 => _ = game.entity(entity).remove::<RigidBody>(),
        3 => _ = game.entity(entity).insert(ghost()),
        4 => _ = game.entity(entity).remove::<Collider>(),
        5 | 6 if !makes_loop => _ = game.entity(entity).insert(ChildOf(other)),
        7 => _ = game.entity(entity).remove::<ChildOf>(),
        8 => game.edit::<Transform>(entity).translation = 3.0 * dice.vector(),
        9 => game.edit::<Transform>(entity).rotation = Quat::from_scaled_axis(dice.vector()),
        10 => game.edit::<Transform>(entity).scale = Vec3::splat(1.0 + 0.25 * dice.vector().x),
        11 if dice.roll(2) == 0 => _ = game.entity(entity).insert(Disabled),
        12 if dice.roll(2) == 0 => game.entity(entity).despawn(),
        _ => _ = game.entity(entity).remove::<Disabled>(),
    }
}

/// The entity of each collider that should exist, and that of its body.
fn expected(world: &World, entities: &[Entity]) -> Vec<(Entity, Entity)> {
    let is_enabled = |entity| world.get::<Disabled>(entity).is_none();
    let owner = |entity| lineage(world, entity).find(|&link| world.get::<RigidBody>(link).is_some()).unwrap_or(entity);
    let solid = entities.iter().filter(|&&entity| world.get::<Collider>(entity).is_some() && is_enabled(entity));
    solid.map(|&entity| (entity, owner(entity))).filter(|&(_, body)| is_enabled(body)).collect()
}

fn check(game: &Game, entities: &[Entity], case: &str) {
    let (world, physics) = (game.0.world(), game.physics().simulation().world());
    let expected = expected(world, entities);
    assert_eq!(game.counts()[1], expected.len(), "{case}");
    for collider in physics.colliders() {
        let body = physics.body(collider.body()).unwrap();
        let [entity, owner] = [collider.user_data(), body.user_data()].map(Entity::from_bits);
        assert!(expected.contains(&(entity, owner)), "{case}: {entity} is on {owner}");

        let transforms = lineage(world, entity).map(|link| *game.get::<Transform>(link));
        let frame = transforms.fold(Transform::IDENTITY, |below, above| above * below);
        for (corner, is_inside) in [(0.49, true), (0.51, false)] {
            for signs in [vec3(1.0, 1.0, 1.0), vec3(-1.0, 1.0, -1.0)] {
                let point = frame.transform_point(signs * corner);
                assert_eq!(collider.contains_point(point), Ok(is_inside), "{case}: {entity} is not at {frame:?}");
            }
        }
    }
}

#[test]
fn the_engine_keeps_up_with_random_edits() {
    for seed in 0..12 {
        let (mut dice, mut entities) = (Dice(seed), Vec::new());
        let mut game = Game::with(PhysicsPlugin::new(WorldDef::default().gravity(Vec3::ZERO)));
        for round in 0..40 {
            for _ in 0..=dice.roll(6) {
                edit(&mut game, &mut entities, &mut dice);
                game.set_frame_time(Duration::from_millis([0, 0, 7, 20, 45][dice.roll(5)]));
                game.run(dice.roll(2));
            }
            game.set_frame_time(TICK);
            game.run(3);
            check(&game, &entities, &format!("seed {seed}, round {round}"));
        }
    }
}
