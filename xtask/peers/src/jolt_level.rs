//! The level in Jolt: its wheeled vehicles, cast as cylinders, and its virtual characters, with bodies so that props and cars meet them.

use oxijolt::{
    BodyId, BodySettings, CharacterId, CharacterSettings, DriverInput, ExtendedUpdateSettings, GroundState, InnerBody,
    ObjectLayer, PhysicsWorld, Quat, QueryFilter, RVec3, Shape, Vec3, VehicleCollisionTester, VehicleId,
    WheeledVehicleSettings, WorldSettings,
};
use tumult_blueprint::{Level, TIME_STEP};
use tumult_timing::BoxError;

const GRAVITY: f32 = -9.81;

pub struct JoltLevel {
    world: PhysicsWorld,
    cars: Vec<(BodyId, VehicleId)>,
    people: Vec<CharacterId>,
    props: Vec<BodyId>,
    steps: usize,
}

impl JoltLevel {
    pub fn build(level: &Level, threads: usize) -> Result<Self, BoxError> {
        let settings = WorldSettings::default().max_bodies(4096).max_body_pairs(65_536).max_contact_constraints(20_480);
        // The thread that steps also works.
        let mut world = PhysicsWorld::new(if threads == 1 {
            settings.single_threaded()
        } else {
            settings.worker_threads(threads as u32 - 1)
        })?;
        let vertices = Vec::from_iter(level.vertices().into_iter().map(|[x, y, z]| Vec3::new(x, y, z)));
        world.create_body(
            &Shape::new_mesh(&vertices, &level.triangles())?.0,
            &BodySettings::new_static().friction(0.5),
        )?;
        let ([cars, people, props], [size, mass], [x, y, z]) =
            (level.places(), Level::PROP, Level::CHASSIS.map(|side| 0.5 * side));
        let body = |[x, y, z]: [f32; 3], mass: f32| {
            BodySettings::new_dynamic().position(RVec3::new(x, y, z)).mass(mass).friction(0.5)
        };

        let chassis =
            Shape::new_offset_center_of_mass(&Shape::new_box(Vec3::new(x, y, z))?, Vec3::new(0.0, -0.3, 0.0))?;
        let wheels = WheeledVehicleSettings::car(
            Vec3::new(0.8, -0.1, 1.3),
            0.3,
            VehicleCollisionTester::cast_cylinder(ObjectLayer::MOVING),
        );
        let car = |at| -> Result<_, BoxError> {
            let body = world.create_body(&chassis, &body(at, Level::CAR_MASS))?;
            Ok((body, world.create_wheeled_vehicle(body, &wheels)?))
        };
        let cars = cars.into_iter().map(car).collect::<Result<_, _>>()?;

        let capsule = Shape::new_capsule(0.6, 0.3)?;
        let inner = InnerBody { shape: &capsule, object_layer: ObjectLayer::MOVING };
        let person =
            CharacterSettings::new(&capsule).supporting_volume(Vec3::new(0.0, 1.0, 0.0), 0.6).inner_body(Some(inner));
        let person = |[x, y, z]: [f32; 3]| world.create_character(&person, RVec3::new(x, y, z), Quat::IDENTITY);
        let people = people.into_iter().map(person).collect::<Result<_, _>>()?;

        let half = 0.5 * size;
        let shapes = [
            Shape::new_box(Vec3::new(half, half, half))?,
            Shape::new_sphere(half)?,
            Shape::new_capsule(0.5 * half, 0.7 * half)?,
        ];
        let props =
            props.into_iter().zip(shapes.iter().cycle()).map(|(at, shape)| world.create_body(shape, &body(at, mass)));
        let props = props.collect::<Result<_, _>>()?;
        world.optimize_broad_phase();
        Ok(Self { world, cars, people, props, steps: 0 })
    }

    pub fn step(&mut self) -> Result<(), BoxError> {
        for (index, &(body, car)) in self.cars.iter().enumerate() {
            let Vec3 { x, y, z } = self.world.body(body)?.linear_velocity();
            let [forward, right] = Level::controls(index, (x * x + y * y + z * z).sqrt());
            self.world.vehicle_mut(car)?.set_driver_input(DriverInput { forward, right, ..DriverInput::default() })?;
        }
        for (index, &person) in self.people.iter().enumerate() {
            let (character, [x, _, z]) = (self.world.character(person)?, Level::walk(index, self.steps));
            let fall =
                if character.ground_state() == GroundState::OnGround { 0.0 } else { character.linear_velocity().y };
            self.world.character_mut(person)?.set_linear_velocity(Vec3::new(x, fall + GRAVITY * TIME_STEP, z))?;
            let gravity = Vec3::new(0.0, GRAVITY, 0.0);
            self.world.update_character(
                person,
                TIME_STEP,
                gravity,
                &ExtendedUpdateSettings::default(),
                &QueryFilter::new(),
            )?;
        }
        self.steps += 1;
        if self.world.step(TIME_STEP)?.is_complete() { Ok(()) } else { Err("Jolt dropped part of a step".into()) }
    }

    pub fn centers(&self) -> Result<Vec<[f32; 3]>, BoxError> {
        let of_body = |&id: &BodyId| Ok(self.world.body(id)?.position());
        let people = self.people.iter().map(|&id| Ok(self.world.character(id)?.position()));
        let all = self.cars.iter().map(|car| &car.0).map(of_body).chain(people).chain(self.props.iter().map(of_body));
        all.map(|place: Result<RVec3, BoxError>| place.map(|place| [place.x, place.y, place.z])).collect()
    }
}
