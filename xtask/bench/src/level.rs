//! The `level` benchmark, beside Jolt. Its error is how far the deepest thing ends under the ground.

use std::num::NonZeroUsize;

use tumult::d3::prelude::*;
use tumult_scenes::blueprint::{Level, TIME_STEP};
use tumult_timing::{BoxError, Recording, Schedule, record_frames};

use crate::backend::{Backend, run_peer};
use crate::measure::{Accuracy, Unit};
use crate::runner::{Measurement, medians};

struct Played {
    world: World,
    /// The cars, the people and the props.
    ids: [Vec<BodyId>; 3],
}

impl Played {
    fn build(level: &Level) -> Result<Self, BoxError> {
        let mut world = World::new(WorldDef::default())?;
        world.add_body(
            BodyDef::fixed().collider(Collider::mesh(level.vertices().into_iter().map(Vec3::from), level.triangles())),
        )?;
        let ([cars, people, props], [size, mass], [width, height, length]) =
            (level.places(), Level::PROP, Level::CHASSIS);
        let chassis = BodyDef::dynamic().mass(Level::CAR_MASS).center_of_mass(Vec3::Y * 0.5);
        let car =
            VehicleDef::car().chassis(|_| chassis.collider(Collider::cuboid(width, height, length).at(Vec3::Y * 0.8)));
        // As in Jolt's cars, the steering sets the wheels' angle, whatever the speed.
        let car = car.handling(Handling::default().cornering(0.0));
        let cars = cars
            .into_iter()
            .map(|at| world.add_vehicle(car.clone().at(Vec3::from(at) - Vec3::Y * 0.8)))
            .collect::<Result<_, _>>()?;
        let person = CharacterDef::capsule(1.2, 0.3).mass(70.0);
        let people =
            people.into_iter().map(|at| world.add_character(person.at(at.into()))).collect::<Result<_, _>>()?;
        let shapes = [
            Collider::cuboid(size, size, size),
            Collider::sphere(0.5 * size),
            Collider::capsule(0.5 * size, 0.35 * size),
        ];
        // As much damping as Jolt's bodies have by default.
        let prop = BodyDef::dynamic().mass(mass).linear_damping(0.05).angular_damping(0.05);
        let props = props
            .into_iter()
            .zip(shapes.into_iter().cycle())
            .map(|(at, shape)| world.add_body(prop.clone().at(at.into()).collider(shape)));
        let props = props.collect::<Result<_, _>>()?;
        Ok(Self { world, ids: [cars, people, props] })
    }

    fn step(&mut self) -> Result<(), BoxError> {
        for (index, &car) in self.ids[0].iter().enumerate() {
            let [throttle, steering] = Level::controls(index, self.world.body(car)?.velocity().length());
            let mut vehicle = self.world.vehicle_mut(car)?;
            vehicle.set_throttle(throttle).and(vehicle.set_steering(steering))?;
        }
        for (index, &person) in self.ids[1].iter().enumerate() {
            let velocity = Level::walk(index, self.world.steps() as usize);
            self.world.character_mut(person)?.walk(velocity.into())?;
        }
        self.world.step(TIME_STEP)?;
        Ok(())
    }

    fn centers(&self) -> Result<Vec<[f32; 3]>, BoxError> {
        self.ids.iter().flatten().map(|&id| Ok(self.world.body(id)?.center_of_mass().into())).collect()
    }
}

pub(super) fn compare(
    level: &Level,
    backends: &[Backend],
    threads: NonZeroUsize,
    runs: NonZeroUsize,
) -> Result<Vec<Measurement>, BoxError> {
    let (threads, steps) = (threads.get(), level.steps);
    let engines = Vec::from_iter([None].into_iter().chain(backends.iter().find_map(Backend::program).map(Some)));
    medians(&engines, runs, |&peer| {
        let Recording { step_ms, frames } = match peer {
            Some(program) => run_peer(program, "jolt", level, None, threads)?,
            None => record_frames(
                Schedule { threads, steps, stride: steps },
                || Played::build(level),
                Played::step,
                Played::centers,
            )?,
        };
        let (ends, starts) = (frames.last().ok_or("it kept no frame")?, level.places().concat());
        let heights = || ends.iter().map(|&[x, y, z]| y - Level::height(x, z));
        let error = heights().fold(0.0, |worst, height| (0.35 * Level::PROP[0] - height).max(worst));
        let accuracy = Accuracy {
            unit: Unit::Metres,
            error,
            escaped: heights().filter(|&height| height < 0.0).count(),
            final_speed: None,
        };
        let gone = |first: u32, count: u32| {
            let moves = ends.iter().zip(&starts).skip(first as usize).take(count as usize);
            moves.map(|(&end, &start)| Vec3::from(end).distance(start.into())).sum::<f32>() / count as f32
        };
        let (cars, people) = (gone(0, level.vehicles), gone(level.vehicles, level.characters));
        let note = format!("cars end {cars:.1} m from their starts, and people {people:.1} m");
        Ok(Measurement {
            note,
            ..Measurement::new("level", peer.map_or("tumult", |_| "jolt"), peer.is_some(), threads, &step_ms, accuracy)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_stays_on_the_ground_of_a_small_level() {
        let level = Level { cells: 70, vehicles: 2, characters: 10, props: 60, steps: 120 };
        let [Measurement { accuracy, .. }] = &compare(&level, &[], NonZeroUsize::MIN, NonZeroUsize::MIN).unwrap()[..]
        else {
            panic!()
        };
        assert!(accuracy.escaped == 0 && accuracy.error < 0.05, "{accuracy:?}");
        assert!(Level::FULL.triangles().len() >= 100_000);
    }
}
