//! Operations on bodies, colliders, characters and vehicles.

use tumult::Result;
use tumult::dynamics::{CharacterDef, VehicleDef};
use tumult::fracture::{Break, Fracture};

use crate::joints::Soaked;
use crate::player::Player;
use tumult::math::Inertia;
use tumult_testkit::*;

const TYPES: [BodyType; 5] =
    [BodyType::Fixed, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic];

impl<S: Soaked> Player<S> {
    pub(crate) fn body(&mut self) -> BodyId {
        self.dice.id(self.simulation.world().bodies().map(|body| body.id()), BodyId::from_bits)
    }

    pub(crate) fn add_body(&mut self) -> Result<()> {
        let (world, dice) = (self.simulation.world_mut(), &mut self.dice);
        let def = BodyDef::new(TYPES[dice.below(5)]).at(dice.place()).collider(dice.collider());
        let def = match dice.below(12) {
            0 => def.asleep(),
            1 => def.disabled(),
            2 => def.collider(dice.collider()).rotation(dice.rotation::<S>()),
            3 => def.velocity(dice.vector(20.0)).angular_velocity(dice.vector(5.0)).bullet(),
            4 => def.mass(dice.number(0.01, 50.0) * S::WATER).feels_fields(),
            5 => BodyDef::fixed().at(S::xy(0.0, -3.0)).collider(S::block(20.0, 1.0, 20.0)),
            6 => {
                let def = CharacterDef::capsule(dice.number(0.3, 1.0), dice.number(0.2, 0.4)).at(dice.place());
                let def = def.step_height(dice.number(0.0, 0.4)).slope_limit(dice.number(0.0, 1.5));
                return world.add_character(if dice.flag() { def } else { def.up(dice.vector(1.0)) }).map(drop);
            }
            8 if dice.flag() => {
                let def = [VehicleDef::car, VehicleDef::motorcycle, VehicleDef::tank][dice.below(3)]();
                return world.add_vehicle(def.at(dice.place())).map(drop);
            }
            7 => def.linear_damping(dice.number(0.0, 5.0)).angular_damping(dice.number(0.0, 5.0)).gravity_scale(0.0),
            _ => def,
        };
        world.add_body(def).map(drop)
    }

    /// Often the furthest, so that enough stay where they can meet.
    pub(crate) fn remove_body(&mut self) -> Result<()> {
        let bodies = self.simulation.world().bodies();
        let furthest = bodies.max_by(|a, b| a.position().length().total_cmp(&b.position().length()));
        let id = furthest.map(|body| body.id()).filter(|_| self.dice.flag()).unwrap_or_else(|| self.body());
        self.simulation.world_mut().remove_body(id)
    }

    pub(crate) fn edit_body(&mut self) -> Result<()> {
        let id = self.body();
        let (mut body, dice) = (self.simulation.world_mut().body_mut(id)?, &mut self.dice);
        let (flag, mass, arm) = (dice.flag(), body.mass(), dice.vector(1.0));
        let point = [Point::Local(arm), Point::Relative(arm), Point::World(arm)][dice.below(3)];
        match dice.below(30) {
            0 => body.set_pose(dice.pose(2.5))?,
            1 => body.set_position(dice.place())?,
            2 => body.set_rotation(dice.rotation::<S>())?,
            3 => body.set_velocity(dice.vector(if flag { 30.0 } else { 0.0 }))?,
            4 => body.set_angular_velocity(dice.vector(if flag { 8.0 } else { 0.0 }))?,
            5 => body.set_body_type(TYPES[dice.below(5)]),
            6 => body.set_enabled(flag || !body.is_enabled()),
            7 => body.set_awake(flag),
            8 => body.set_awake(false),
            9 => body.set_mass(dice.maybe(0.1 * S::WATER, 10.0 * S::WATER))?,
            10 => body.set_gravity_scale(dice.number(-0.5, 2.0))?,
            11 => body.set_linear_damping(dice.number(0.0, 9.0))?,
            12 => body.set_angular_damping(dice.number(0.0, 9.0))?,
            13 => body.set_min_substeps(dice.count(1, 9) as u32)?,
            14 => body.set_rotation_locked(flag),
            15 => body.set_can_sleep(flag || !body.can_sleep()),
            16 => body.set_bullet(flag),
            17 => body.set_feels_fields(flag),
            18 => body.align(),
            19 => body.apply_force(dice.vector(50.0 * mass))?,
            20 => body.apply_force_at(dice.vector(50.0 * mass), point)?,
            21 => body.apply_impulse(dice.vector(3.0 * mass))?,
            22 => body.apply_impulse_at(dice.vector(3.0 * mass), point)?,
            23 => body.apply_torque(dice.vector(9.0 * mass))?,
            24 => body.apply_angular_impulse(dice.vector(mass))?,
            25 => body.set_user_data(dice.below(9) as u64),
            26 => body.set_center_of_mass(flag.then_some(arm))?,
            27 => body.set_inertia(S::Inertia::uniform(dice.number(0.01, 2.0) * S::WATER))?,
            _ => body.move_to(Pose::new(body.position() + dice.vector(0.3), dice.rotation::<S>()))?,
        }
        Ok(())
    }

    pub(crate) fn edit_collider(&mut self) -> Result<()> {
        let (body, world, dice) = (self.body(), self.simulation.world_mut(), &mut self.dice);
        let id = dice.id(world.colliders().map(|collider| collider.id()), ColliderId::from_bits);
        let mut collider = world.collider_mut(id)?;
        match dice.below(22) {
            16 | 17 => collider.set_cell(dice.cell::<S>(), dice.below(4) as u8)?,
            18 => collider.fill_cells(dice.cell::<S>(), dice.cell::<S>(), dice.below(3) as u8)?,
            19 => _ = world.split_loose_cells(id, dice.cell::<S>(), dice.cell::<S>())?,
            20 => _ = world.slice_body(body, dice.place(), dice.vector(1.0))?,
            21 => {
                let blow = Fracture::at(dice.place()).pieces(dice.count(1, 5)).seed(dice.below(99) as u64);
                world.fracture(body, if dice.flag() { blow } else { blow.radius(dice.number(0.1, 2.0)) })?;
            }
            0 | 1 => collider.set_shape(&dice.shape())?,
            2 => collider.set_local_pose(dice.pose(1.0))?,
            3 => collider.set_material(dice.material())?,
            4 => collider.set_density(dice.maybe(0.1, 3.0).unwrap_or(0.0) * S::WATER)?,
            5 => collider.set_conveyor(dice.vector(1.0))?,
            6 => collider.set_one_way(dice.flag().then(|| dice.vector(1.0)))?,
            7 => collider.set_filter(dice.filter()),
            8 => collider.set_sensor(dice.below(3) == 0),
            9 if dice.flag() => collider.set_water(dice.number(0.0, 5.0))?,
            9 => collider.set_wind(dice.vector(20.0))?,
            10 => collider.clear_zone(),
            11 | 12 => world.remove_collider(id)?,
            _ => _ = world.add_collider(body, dice.collider())?,
        }
        Ok(())
    }

    pub(crate) fn steer_character(&mut self) -> Result<()> {
        let (world, dice) = (self.simulation.world_mut(), &mut self.dice);
        if dice.below(3) == 0 {
            let id = dice.id(world.vehicles().map(|vehicle| vehicle.id()), BodyId::from_bits);
            let mut vehicle = world.vehicle_mut(id)?;
            return match dice.below(4) {
                0 => vehicle.set_steering(dice.number(-1.0, 1.0)),
                1 => vehicle.set_brake(dice.number(-1.0, 1.0)),
                2 => vehicle.tune(|settings| settings.axles[0].1.radius = dice.number(0.2, 0.6)),
                _ => vehicle.set_throttle(dice.number(-1.0, 1.0)),
            };
        }
        let id =
            dice.id(world.bodies().map(|body| body.id()).filter(|&id| world.character(id).is_ok()), BodyId::from_bits);
        let mut character = world.character_mut(id)?;
        match dice.below(8) {
            2 => character.swim(dice.vector(4.0)),
            3 => character.set_up(dice.vector(1.0)),
            4 => character.try_set_shape(&S::block(0.5, dice.number(0.5, 2.0), 0.5)).map(drop),
            0 => character.jump(dice.number(0.0, 6.0)),
            1 => character.launch(dice.vector(9.0)),
            _ => character.walk(dice.vector(4.0)),
        }
    }
}
