//! Seeded random walks and drives over rough levels with moving parts. `TUMULT_ROAMS` sets how many, or `first..end`.

use std::f32::consts::TAU;

use rayon::prelude::*;
use tumult::dynamics::QueryFilter;

use crate::presets::presets;
use crate::stances::figures;
use crate::support::*;

in_both!(walks, drives);

/// Half the width of a level, between its walls.
const HALF: f32 = 30.0;
/// No mover's surface is faster than this.
const MOVER_SPEED: f32 = 3.0;

struct Level<D: Dim> {
    scene: Scene<D>,
    ground: BodyId,
    /// Each mover, the middle of its swing, and its stroke.
    movers: Vec<(BodyId, D::Vector, D::Vector)>,
}

impl<D: Dim> Level<D> {
    /// Thin, bumpy ground within thin walls, with steps, ramps, lifts, sweepers and crates of about a `size`.
    fn new(random: &mut Random, size: f32) -> Self {
        let mut scene = Scene::<D>::sleepy();
        let (cells, roughness) = (if size > 1.0 { 21 } else { 41 }, random.between(0.0, 0.5));
        let heights = Vec::from_iter((0..cells * cells).map(|_| random.between(-roughness, roughness)));
        let (columns, extent) = (cells, [2.0 * HALF + 4.0; 2]);
        let field = Shape::<D>::from_desc(tumult::collide::ShapeDesc::HeightField {
            heights: &heights,
            columns,
            extent,
            holes: Vec::new(),
        });
        let ground = scene.fix(
            0.0,
            0.0,
            if D::DIMENSIONS == 3 { field } else { D::surfaces(&heights[..cells], extent[0]).remove(0).1 },
        );
        for side in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].into_iter().take(2 * D::DIMENSIONS - 2) {
            let sides = Vec3::splat(200.0) - side.abs() * 199.9;
            scene.add(
                BodyDef::fixed().at(D::vector(side * (HALF + 0.05))).collider(D::block(sides.x, sides.y, sides.z)),
            );
        }
        let mut movers = Vec::new();
        for index in 0..if D::DIMENSIONS == 2 { 10 } else { 60 } {
            let at = D::lift(random.vector::<D::Vector>(HALF * size.min(2.0) / 2.0 - 2.0)).with_y(0.0);
            let sides = (random.vector::<Vec3>(0.8) + 1.0) * size;
            if at.length() < 3.0 * size + 2.0 {
                continue;
            }
            let heading = D::Rotation::from_turn(D::angular(Vec3::Y * random.between(0.0, TAU)));
            let body = BodyDef::fixed().at(D::vector(at)).rotation(heading);
            match index % 5 {
                0 => _ = scene.add(body.collider(D::block(2.0 * sides.x, random.between(0.2, 1.4), 2.0 * sides.z))),
                1 => {
                    _ = scene.add(
                        body.rotation(heading.compose(D::turned(random.between(-0.5, 0.5)))).collider(D::block(
                            3.0 * sides.x,
                            0.1,
                            2.0 * sides.z,
                        )),
                    )
                }
                2 => {
                    _ = scene.add(
                        body.body_type(BodyType::Dynamic)
                            .at(D::vector(at.with_y(2.5)))
                            .mass(random.between(2.0, 200.0))
                            .collider(random.solid::<D>(1.2)),
                    )
                }
                kind => {
                    let (shape, stroke) = if kind == 3 {
                        (D::block(2.0 * sides.x, 0.3, 2.0 * sides.z), D::xy(0.0, 1.5))
                    } else {
                        (D::block(0.3, 3.0, sides.z), heading.rotate(D::xy(2.0, 0.0)))
                    };
                    // A lift stays under head height, and over nothing that could be under it.
                    let middle = D::vector(at.with_y(if kind == 3 { -0.7 } else { 0.0 }));
                    movers.push((
                        scene.add(body.body_type(BodyType::Kinematic).at(middle).collider(shape)),
                        middle,
                        stroke,
                    ));
                }
            }
        }
        Self { scene, ground, movers }
    }

    fn tick(&mut self) {
        let time = self.scene.time() as f32;
        for &(body, middle, stroke) in &self.movers {
            let pose = Pose::new(middle + stroke * (1.4 * time).sin(), self.scene.get(body).rotation());
            self.scene.edit(body).move_to(pose).unwrap();
        }
        self.scene.tick();
    }

    fn check_inside(&self, point: D::Vector) -> Result<(), String> {
        let is_ground = |party: tumult::dynamics::Party| party.body == self.ground;
        let below = self
            .scene
            .cast_ray(tumult::math::Ray::new(point, D::xy(0.0, -1.0)), QueryFilter::default().only(&is_ground))
            .unwrap();
        (below.is_some() && D::lift(point).with_y(0.0).abs().max_element() < HALF)
            .then_some(())
            .ok_or(format!("it has left the level at {point:?}"))
    }
}

fn roam(run: fn(u64) -> Result<(), String>) {
    let text = std::env::var("TUMULT_ROAMS").unwrap_or("60".into());
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let failures: Vec<_> =
        seeds.into_par_iter().filter_map(|seed| Some(format!("{seed}: {}", run(seed).err()?))).collect();
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), failures.join("\n"));
}

fn walks<D: Dim>() {
    roam(|seed| {
        let mut random = Random(seed);
        let mut level = Level::<D>::new(&mut random, 1.0);
        let (hero, shapes) = (person(&mut level.scene, 0.0, 1.0), figures::<D>());
        let shape = shapes[seed as usize % shapes.len()].clone();
        for _ in 0..20 {
            let (walk, scene) = (D::lift(random.vector::<D::Vector>(6.0)).with_y(0.0), &mut level.scene);
            let mut character = scene.character_mut(hero).unwrap();
            character.try_set_shape(&if random.below(4) == 0 { D::pill(0.4, 0.3) } else { shape.clone() }).unwrap();
            character.walk(D::vector(walk)).unwrap();
            if character.is_grounded() && random.below(3) == 0 {
                character.jump(5.0).unwrap();
            }
            let mut still = 0;
            for _ in 0..20 + random.below(40) {
                level.tick();
                let (scene, it) = (&level.scene, level.scene.hero(hero));
                level.check_inside(it.position())?;
                // Its own pace, a mover's that carries it and one's that pushes it, and sliding off what it falls on from 4 m.
                // In height it may take a step, on top of the steepest slope.
                let speed = D::lift(it.velocity()).with_y(0.0).length();
                if speed > walk.length() + 2.0 * MOVER_SPEED + 9.0
                    || it.velocity().y().abs() > 0.36 / DT + 1.2 * (walk.length() + MOVER_SPEED) + 1.0
                {
                    return Err(format!("it moves at {:?} in step {}", it.velocity(), scene.steps()));
                }
                // It sticks if it does not move although nothing is in its way, or hangs in the air.
                let is_free = it.bumps().iter().all(|bump| D::lift(bump.normal).dot(walk) > -0.05 * walk.length())
                    && it.crusher().is_none();
                let is_stuck = (is_free && walk.length() > MOVER_SPEED + 1.0 && speed < 0.01)
                    || (!it.is_grounded() && it.velocity().length() < 0.01 && it.crusher().is_none());
                still = if is_stuck { still + 1 } else { 0 };
                if still > 15 {
                    return Err(format!(
                        "it sticks at {:?} in step {}: {:?}",
                        it.position(),
                        scene.steps(),
                        it.bumps()
                    ));
                }
            }
        }
        Ok(())
    });
}

fn drives<D: Dim>() {
    roam(|seed| {
        let mut random = Random(seed);
        let mut level = Level::<D>::new(&mut random, 2.0);
        let (name, def) = presets::<D>()[seed as usize % 4].clone();
        let (id, engine) = (level.scene.park(def.clone().at(D::xy(0.0, 0.8))), def.settings().engine);
        let power = engine.torque * engine.max_rpm * TAU / 60.0;
        let energy = |scene: &Scene<D>| {
            let (body, vehicle) = (scene.get(id), scene.vehicle(id).unwrap());
            let count = vehicle.wheels().len() as f32;
            let stored = vehicle.wheels().map(|wheel| {
                let (axle, sprung) =
                    (wheel.axle(), body.mass() / if name == "tank" { count * 5.0 / 7.0 } else { count });
                0.5 * axle.inertia * wheel.angular_velocity().powi(2)
                    + 0.5 * sprung * (TAU * axle.hertz * wheel.compression()).powi(2)
            });
            let flywheel = 0.5 * engine.inertia * (vehicle.rpm() * TAU / 60.0).powi(2);
            body.kinetic_energy() + body.mass() * GRAVITY * body.center_of_mass().y() + stored.sum::<f32>() + flywheel
        };
        for _ in 0..15 {
            let throttle = [1.0, 1.0, 1.0, -1.0, 0.0][random.below(5)];
            let steering = if throttle == 0.0 { 0.0 } else { random.below(3) as f32 - 1.0 };
            let mut vehicle = level.scene.drive(id);
            vehicle.set_throttle(throttle).and(vehicle.set_steering(steering)).unwrap();
            let (mut budget, mut still) = (energy(&level.scene), 0);
            for _ in 0..30 + random.below(60) {
                level.tick();
                let (scene, body, vehicle) = (&level.scene, level.scene.get(id), level.scene.vehicle(id).unwrap());
                level.check_inside(body.center_of_mass())?;
                let mut touched = body.contacts().map(|contact| contact.other.body).chain(
                    vehicle
                        .wheels()
                        .flat_map(|wheel| wheel.ground().into_iter().chain(wheel.obstacle()))
                        .map(|touch| touch.other.body),
                );
                let is_near_mover =
                    level.movers.iter().any(|mover| (scene.get(mover.0).position() - body.position()).length() < 8.0);
                let is_helped = is_near_mover && touched.any(|other| scene.get(other).body_type() != BodyType::Fixed);
                // It may gain what its engine gives, and what would lift it by 10 cm.
                let is_powered = throttle != 0.0 || vehicle.is_shifting() || name == "tank";
                budget = if is_helped {
                    energy(scene)
                } else {
                    budget.min(energy(scene)).max(budget - 1e9 * f32::from(is_powered))
                        + f32::from(is_powered) * power * DT
                };
                let gain = (energy(scene) - budget) / (body.mass() * GRAVITY);
                if gain > 0.1 {
                    return Err(format!(
                        "the {name} gains {gain} m in step {}, at {:?}",
                        scene.steps(),
                        body.velocity()
                    ));
                }
                // It sticks if it stands level on all its wheels, touches nothing else, and goes nowhere.
                let is_clear = body.contacts().next().is_none()
                    && vehicle.wheels().all(|wheel| {
                        wheel
                            .ground()
                            .is_some_and(|ground| ground.other.body == level.ground && ground.normal.y() > 0.97)
                    });
                still = if is_clear
                    && throttle != 0.0
                    && body.velocity().length() < 0.01
                    && vehicle.wheels().all(|wheel| wheel.forward_force().abs() < 0.1 * wheel.load())
                {
                    still + 1
                } else {
                    0
                };
                if still > 25 {
                    return Err(format!("the {name} sticks at {:?} in step {}", body.position(), scene.steps()));
                }
            }
        }
        Ok(())
    });
}
