//! The definition of a vehicle.

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_math::{Rotation, STANDARD_GRAVITY, Vector, check};

use crate::body::def::BodyDef;
use crate::body::view::BodyView;
use crate::state::State;
use crate::step::RigidSolver;
use crate::vehicle::data::Vehicle;
use crate::vehicle::layout::Layout;
use crate::vehicle::settings::VehicleSettings;
use crate::vehicle::tuning::{Axle, Engine, Handling, Transmission};
use crate::vehicle::view::{VehicleMut, VehicleRef, VehicleView};
use crate::world::World;
use crate::world::def::WorldDef;

#[derive(Clone, Debug)]
enum Chassis<S: Geometry> {
    New(BodyDef<S>),
    Existing(BodyId),
}

/// How to make a vehicle: one body on wheels, which are cast against the ground and are no bodies themselves.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "VehicleConstraint", alias = "DynamicRayCastVehicleController", alias = "RaycastVehicle")]
pub struct VehicleDef<S: Geometry> {
    chassis: Chassis<S>,
    settings: VehicleSettings<S>,
}

impl<S: Geometry> VehicleDef<S> {
    /// A vehicle with this chassis, and no axle yet. It faces +X in 2D and −Z in 3D, with +Y up.
    pub fn new(chassis: BodyDef<S>) -> Self {
        let settings = VehicleSettings {
            forward: if S::DIMENSIONS == 2 { S::Vector::axis(0) } else { -S::Vector::axis(2) },
            up: S::Vector::axis(1),
            axles: Vec::new(),
            engine: Engine::default(),
            gears: vec![2.66, 1.78, 1.3, 1.0, 0.74],
            transmission: Transmission::default(),
            handling: Handling::default(),
        };
        Self { chassis: Chassis::New(chassis), settings }
    }

    /// All that it has been given, but for its chassis.
    pub fn settings(&self) -> &VehicleSettings<S> {
        &self.settings
    }

    /// Changes any of its settings, such as one number of a preset.
    pub fn tune(mut self, edit: impl FnOnce(&mut VehicleSettings<S>)) -> Self {
        edit(&mut self.settings);
        self
    }

    /// Changes the definition of its chassis.
    pub fn chassis(self, edit: impl FnOnce(BodyDef<S>) -> BodyDef<S>) -> Self {
        match self.chassis {
            Chassis::New(def) => Self { chassis: Chassis::New(edit(def)), ..self },
            Chassis::Existing(_) => self,
        }
    }

    /// Puts the wheels on a body that exists already, in place of a new chassis.
    pub fn on_body(self, body: BodyId) -> Self {
        Self { chassis: Chassis::Existing(body), ..self }
    }

    /// Places its chassis's origin, in world units. That of a preset is on the ground, between its wheels.
    pub fn at(self, position: S::Vector) -> Self {
        self.chassis(|def| def.at(position))
    }

    /// Turns its chassis: to an angle in radians in 2D, to a quaternion in 3D.
    pub fn rotation(self, rotation: impl Into<S::Rotation>) -> Self {
        self.chassis(|def| def.rotation(rotation))
    }

    /// Starts it at this velocity, in world units a second, with its wheels rolling and in the right gear.
    pub fn velocity(self, velocity: S::Vector) -> Self {
        self.chassis(|def| def.velocity(velocity))
    }

    /// Sets which ways are forward and up, in the chassis's own axes. They must be square to each other.
    pub fn axes(self, forward: S::Vector, up: S::Vector) -> Self {
        self.tune(|settings| (settings.forward, settings.up) = (forward, up))
    }

    /// Adds an axle, whose middle hangs at `position` in the chassis's coordinates when its springs bear no load.
    ///
    /// Wheels are numbered in the order of their axles, the left before the right.
    pub fn axle(self, position: S::Vector, axle: Axle) -> Self {
        self.tune(|settings| settings.axles.push((position, axle)))
    }

    /// Sets its engine.
    pub fn engine(self, engine: Engine) -> Self {
        self.tune(|settings| settings.engine = engine)
    }

    /// Sets the ratios of its forward gears, from the first. The default is 2.66, 1.78, 1.3, 1 and 0.74.
    pub fn gears(self, ratios: impl IntoIterator<Item = f32>) -> Self {
        self.tune(|settings| settings.gears = ratios.into_iter().collect())
    }

    /// Sets its clutch and gearbox.
    pub fn transmission(self, transmission: Transmission) -> Self {
        self.tune(|settings| settings.transmission = transmission)
    }

    /// Sets how it answers its controls.
    pub fn handling(self, handling: Handling) -> Self {
        self.tune(|settings| settings.handling = handling)
    }

    /// Takes a vehicle that is given in metres, for Earth, with +Y up, into the units of a world.
    ///
    /// It is mirrored if gravity points along +Y. Under more than Earth's gravity its springs and its engine are quickened, so that it
    /// drives as it would on Earth in a film that is sped up. Its place and velocity are left as they are.
    pub fn fitted_to(self, world: WorldDef<S>) -> Self {
        let (length, gravity) = (world.0.units_per_metre, world.0.gravity);
        let frequency = (gravity.length() / (STANDARD_GRAVITY * length)).max(1.0).sqrt();
        let mut mirror = S::Vector::splat(1.0);
        mirror.components_mut()[1] = if gravity.components()[1] > 0.0 { -1.0 } else { 1.0 };
        let scale = mirror * length;
        let fitted = self.tune(|settings| {
            (settings.forward, settings.up) = (settings.forward * mirror, settings.up * mirror);
            for (position, axle) in &mut settings.axles {
                (*position, *axle) = (*position * scale, axle.scaled(length, frequency));
            }
            settings.engine = settings.engine.scaled(length, frequency);
            settings.transmission = settings.transmission.scaled(length, frequency);
            settings.handling = settings.handling.scaled(length, frequency);
        });
        fitted.chassis(|mut def| {
            def.settings.center_of_mass = def.settings.center_of_mass.map(|center| center * scale);
            def.settings.inertia = def.settings.inertia.map(|inertia| inertia * (length * length));
            for collider in &mut def.colliders {
                // A mirror reverses the turns about the axes that lie in it.
                let (pose, reflected) = (collider.get_pose(), S::flatten_angular(S::lift(mirror).with_z(1.0)));
                let turn = pose.rotation().to_turn() * reflected * mirror.components()[1];
                let placed = collider.clone().at(pose.position() * scale).shape(collider.get_shape().scaled(scale));
                *collider = placed.rotation(S::Rotation::from_turn(turn));
            }
            def
        })
    }
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Adds a vehicle, and returns the id of its chassis.
    ///
    /// That is an ordinary body, so use the id to remove, teleport or push it, to join things to it, and to know it in events.
    pub fn add_vehicle(&mut self, def: impl Borrow<VehicleDef<S>>) -> Result<BodyId> {
        let VehicleDef { chassis, settings } = def.borrow();
        let layout = Arc::new(Layout::new(settings.clone())?);
        let id = match chassis {
            Chassis::New(def) => self.add_body(def)?,
            Chassis::Existing(id) => *id,
        };
        let (key, state) = (self.state.bodies.key(id)?, &mut self.state);
        let (Err(place), false) = (state.vehicle_place(key), state.characters.contains_key(&key)) else {
            return Err(check::invalid("vehicle", format_args!("{id:?} is a vehicle or a character already")));
        };
        let mut vehicle = Vehicle::new(key, layout);
        vehicle.reset(&state.solver_bodies.body(key));
        state.vehicles.insert(place, vehicle);
        Ok(id)
    }

    /// Takes the wheels off a vehicle, and leaves its chassis as an ordinary body.
    pub fn remove_vehicle(&mut self, id: BodyId) -> Result<()> {
        let vehicle = self.state.vehicles.remove(self.state.vehicle_of(id)?);
        self.state.wake(vehicle.body);
        Ok(())
    }

    /// The vehicle whose chassis this body is, to read.
    pub fn vehicle(&self, id: BodyId) -> Result<VehicleRef<'_, S>> {
        Ok(VehicleView { place: self.state.vehicle_of(id)?, state: &self.state })
    }

    /// The vehicle whose chassis this body is, to drive.
    pub fn vehicle_mut(&mut self, id: BodyId) -> Result<VehicleMut<'_, S>> {
        Ok(VehicleView { place: self.state.vehicle_of(id)?, state: &mut self.state })
    }

    /// All vehicles, in an order that is the same on every run.
    pub fn vehicles(&self) -> impl ExactSizeIterator<Item = VehicleRef<'_, S>> {
        (0..self.state.vehicles.len()).map(|place| VehicleView { place, state: &self.state })
    }
}

impl<S: Geometry> State<S> {
    fn vehicle_of(&self, id: BodyId) -> Result<usize> {
        let place = self.vehicle_place(self.bodies.key(id)?);
        place.map_err(|_| check::invalid("vehicle", format_args!("{id:?} has no wheels")))
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> VehicleView<W> {
    /// A definition of the same vehicle, with a chassis like its own as that is now.
    pub fn to_def(&self) -> VehicleDef<S> {
        let chassis = BodyView { key: self.state.vehicles[self.place].body, state: &*self.state }.to_def();
        VehicleDef::new(chassis).tune(|settings| settings.clone_from(self.settings()))
    }
}
