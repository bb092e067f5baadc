//! Soft bodies, fluid and fields.

use std::f32::consts::FRAC_PI_2;

use bevy_tumult::d3::prelude::*;

use crate::support::*;

fn sheet() -> SoftBodyDef {
    SoftBodyDef::grid(5, 5, 0.25).self_collision(false)
}

#[test]
fn cloth_hangs_from_its_transform_and_follows_edits() {
    let mut game = Game::new();
    let curtain = game.spawn((at(3.0, 5.0, 0.0), SoftBody::new(sheet().damping(5.0))));
    let hem = |game: &Game| game.physics().soft_body(curtain).unwrap().positions()[22];
    game.run(200);
    near(hem(&game), vec3(3.5, 4.0, 0.0), 0.03);

    game.edit::<Transform>(curtain).translation.z = 7.0;
    game.run(1);
    near(hem(&game), vec3(3.5, 4.0, 7.0), 0.03);
    game.edit::<SoftBody>(curtain).def = sheet().stiffness(0.5);
    game.run(1);
    near(hem(&game), vec3(3.5, 4.0, 7.0), 0.03);
    assert_eq!(game.physics().soft_body(curtain).unwrap().stiffness(), 0.5);

    let mut mesh = default();
    game.physics().drawn_mesh(curtain, &mut mesh, 1.0).unwrap();
    near(mesh.positions()[22], hem(&game), 1e-5);
    near(game.physics().drawn_soft_particles(curtain, 1.0).unwrap().nth(22).unwrap(), hem(&game), 1e-5);
    game.entity(curtain).despawn();
    game.run(1);
    assert_eq!(game.physics().simulation().soft_bodies().count(), 0);
}

#[test]
fn a_body_carries_the_cloth_that_is_pinned_to_it() {
    let mut game = Game::new();
    let pole = game.spawn((at(0.0, 5.0, 0.0), RigidBody::kinematic(), Velocity::linear(Vec3::X)));
    let flag = game.spawn((at(0.0, 1.0, 0.0), SoftBody::new(sheet().unpinned()).pin_to_body(0, pole), ChildOf(pole)));
    game.run(50);
    near(game.physics().soft_body(flag).unwrap().positions()[0], vec3(1.0, 6.0, 0.0), 0.03);
}

#[test]
fn a_pin_returns_to_its_point_on_a_body_that_was_away() {
    for starts_away in [false, true] {
        let mut game = Game::new();
        let pole = game.spawn((at(0.0, 5.0, 0.0), RigidBody::fixed()));
        let flag = SoftBody::new(sheet().unpinned()).pin_to_body(0, pole).pin_to_body(4, pole);
        let flag = game.spawn((at(0.0, 6.0, 0.0), flag));
        let particle = |game: &Game, index: usize| game.physics().soft_body(flag).unwrap().positions()[index];
        game.run(if starts_away { 0 } else { 5 });
        game.entity(pole).insert(Disabled);
        game.run(50);
        game.edit::<SoftBody>(flag).def = sheet().unpinned().stiffness(0.8);
        game.run(1);
        assert!(particle(&game, 0).y < 4.0);

        let moved = if starts_away { Vec3::ZERO } else { Vec3::Z * 3.0 };
        game.edit::<Transform>(pole).translation += moved;
        game.entity(pole).remove::<Disabled>();
        game.run(1);
        assert!(particle(&game, 22).distance(particle(&game, 2)) < 1.2, "it came back whole");
        game.run(5);
        near(particle(&game, 0), vec3(0.0, 6.0, 0.0) + moved, 0.01);
        near(particle(&game, 4), vec3(1.0, 6.0, 0.0) + moved, 0.01);
    }
}

#[test]
fn a_tear_is_reported() {
    let mut game = Game::new();
    game.listen::<SoftBodyTorn>();
    let cloth = game.spawn(SoftBody::new(sheet().tear_strain(0.3).pin(22)));
    game.run(1);
    game.0.world_mut().resource_mut::<Physics>().soft_body_mut(cloth).unwrap().set_position(22, Vec3::Z * 3.0).unwrap();
    game.run(10);
    let tears = game.heard::<SoftBodyTorn>();
    assert!(!tears.is_empty() && tears.iter().all(|tear| tear.entity == cloth && tear.position.length() < 4.0));
    assert_eq!(game.physics().soft_body(cloth).unwrap().particle_count(), 25 + tears.len());
}

#[test]
fn fluid_fills_its_box_lands_on_colliders_and_outlives_an_edit() {
    let mut game = Game::new();
    game.floor();
    let pool = game.spawn((at(2.0, 1.0, 0.0), Fluid::new(FluidDef::water(0.1)).fill(Vec3::splat(0.4))));
    let mean = |game: &Game| game.physics().fluid(pool).unwrap().positions().iter().sum::<Vec3>() / 64.0;
    game.run(10);
    near(mean(&game), vec3(2.0, 1.0 - 0.5 * G * 0.04, 0.0), 0.02);
    game.edit::<Fluid>(pool).def = FluidDef::new(Water::new(0.1).with_viscosity(0.01));
    game.run(5);
    near(mean(&game), vec3(2.0, 1.0 - 0.5 * G * 0.09, 0.0), 0.02);
    assert_eq!(game.physics().drawn_fluid_particles(pool, 0.5).unwrap().len(), 64);
    game.run(60);
    assert!((0.0..0.2).contains(&mean(&game).y));

    game.entity(pool).remove::<Fluid>();
    game.run(1);
    assert!(game.physics().fluid(pool).is_err() && game.physics().simulation().fluids().count() == 0);
}

#[test]
fn a_field_follows_its_entity_and_acts_on_bodies_that_feel_it() {
    let mut game = Game::weightless();
    let [leaf, stone] = [0.0, 5.0].map(|z| game.cube(0.0, 0.0, z));
    game.edit::<RigidBody>(leaf).feels_fields = true;
    let turned = Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let fan = game.spawn((turned, Field::new(FieldDef::constant().strength(2.0))));
    let velocity = |game: &Game, body| game.get::<Velocity>(body).linear;
    game.run(50);
    near(velocity(&game, leaf), Vec3::Y * 2.0, 1e-3);
    assert_eq!(velocity(&game, stone), Vec3::ZERO);

    game.edit::<Field>(fan).active = false;
    game.run(10);
    near(velocity(&game, leaf), Vec3::Y * 2.0, 1e-3);

    game.entity(fan).insert((at(0.0, 0.0, -1e4), Field::new(FieldDef::point())));
    game.run(50);
    game.edit::<Transform>(fan).translation = Vec3::X * 1e4;
    game.run(50);
    game.entity(fan).despawn();
    game.run(50);
    near(velocity(&game, leaf), vec3(1.0, 2.0, -1.0), 2e-3);
}
