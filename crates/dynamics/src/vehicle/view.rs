//! Driving and reading a vehicle.

use std::ops::Deref;
use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_math::check;

use crate::state::State;
use crate::vehicle::data::{Controls, RPM, Vehicle};
use crate::vehicle::layout::Layout;
use crate::vehicle::settings::VehicleSettings;
use crate::vehicle::wheel_view::WheelRef;

/// A vehicle, borrowed from its world to read.
pub type VehicleRef<'a, S> = VehicleView<&'a State<S>>;
/// A vehicle, borrowed from its world to read and drive.
pub type VehicleMut<'a, S> = VehicleView<&'a mut State<S>>;

/// What [`VehicleRef`] and [`VehicleMut`] have in common. Name it only through those.
#[derive(Clone, Copy)]
pub struct VehicleView<W> {
    pub(crate) state: W,
    pub(crate) place: usize,
}

impl<S: Geometry, W: Deref<Target = State<S>>> std::fmt::Debug for VehicleView<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Vehicle")
            .field("speed", &self.speed())
            .field("gear", &self.gear())
            .finish_non_exhaustive()
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> VehicleView<W> {
    fn record(&self) -> &Vehicle<S> {
        &self.state.vehicles[self.place]
    }

    /// The id of its chassis.
    pub fn id(&self) -> BodyId {
        self.state.bodies.id(self.record().body)
    }

    /// Its axles, engine, gears and handling.
    pub fn settings(&self) -> &VehicleSettings<S> {
        &self.record().layout.settings
    }

    /// What its driver is doing.
    pub fn controls(&self) -> Controls {
        self.record().controls
    }

    /// How fast it goes forward over what it stands on, in world units a second.
    pub fn speed(&self) -> f32 {
        self.record().speed(&self.state)
    }

    /// Its engine's speed, in revolutions a minute.
    pub fn rpm(&self) -> f32 {
        self.record().engine_speed / RPM
    }

    /// Its gear: −1 for reverse, 0 for neutral, and from 1 forward.
    pub fn gear(&self) -> i32 {
        self.record().gear
    }

    /// Whether it chooses its own gears.
    pub fn is_automatic(&self) -> bool {
        self.record().is_automatic
    }

    /// Whether its clutch is out for a change of gear.
    pub fn is_shifting(&self) -> bool {
        self.record().shifting > 0.0
    }

    /// Whether any wheel bears a load.
    pub fn is_grounded(&self) -> bool {
        self.record().wheels.iter().any(|wheel| wheel.load > 0.0)
    }

    /// One wheel. They are numbered in the order of their axles, the left before the right.
    pub fn wheel(&self, index: usize) -> Result<WheelRef<'_, S>> {
        check::within("wheel", index, 0..=self.record().wheels.len() - 1)?;
        Ok(WheelRef { state: &self.state, vehicle: self.record(), index })
    }

    /// All its wheels.
    pub fn wheels<'a>(&'a self) -> impl ExactSizeIterator<Item = WheelRef<'a, S>>
    where
        S: 'a,
    {
        let (state, vehicle) = (&*self.state, self.record());
        (0..vehicle.wheels.len()).map(move |index| WheelRef { state, vehicle, index })
    }
}

/// A control lasts until it is set again, and wakes the vehicle only when it changes. One past its range is taken as the nearer end.
impl<S: Geometry> VehicleMut<'_, S> {
    fn edit(&mut self) -> &mut Vehicle<S> {
        self.state.wake(self.record().body);
        &mut self.state.vehicles[self.place]
    }

    fn set_controls(&mut self, controls: Controls) {
        if controls != self.controls() {
            self.edit().controls = controls;
        }
    }

    /// Sets the throttle, from −1 to 1. Against the way that it is going, that brakes it, and then drives it the other way.
    ///
    /// With a [manual](Self::set_automatic) gearbox the gear decides the way, and less than 0 counts as 0.
    #[doc(alias = "accelerate", alias = "set_engine_force")]
    pub fn set_throttle(&mut self, throttle: f32) -> Result<()> {
        let throttle = check::finite("throttle", throttle)?.clamp(-1.0, 1.0);
        self.set_controls(Controls { throttle, ..self.controls() });
        Ok(())
    }

    /// Sets the steering, from −1 for full left to 1 for full right. It does nothing in 2D.
    pub fn set_steering(&mut self, steering: f32) -> Result<()> {
        let steering = check::finite("steering", steering)?.clamp(-1.0, 1.0);
        self.set_controls(Controls { steering, ..self.controls() });
        Ok(())
    }

    /// Sets the brake, from 0 to 1.
    pub fn set_brake(&mut self, brake: f32) -> Result<()> {
        let brake = check::finite("brake", brake)?.clamp(0.0, 1.0);
        self.set_controls(Controls { brake, ..self.controls() });
        Ok(())
    }

    /// Sets the handbrake, from 0 to 1. It has no anti-lock.
    pub fn set_handbrake(&mut self, handbrake: f32) -> Result<()> {
        let handbrake = check::finite("handbrake", handbrake)?.clamp(0.0, 1.0);
        self.set_controls(Controls { handbrake, ..self.controls() });
        Ok(())
    }

    /// Sets whether it chooses its own gears, as it does at first.
    pub fn set_automatic(&mut self, is_automatic: bool) {
        self.state.vehicles[self.place].is_automatic = is_automatic;
    }

    /// Changes to a gear: −1 for reverse, 0 for neutral, and from 1 forward. An automatic gearbox goes on from there.
    #[doc(alias = "shift")]
    pub fn set_gear(&mut self, gear: i32) -> Result<()> {
        if check::within("gear", gear, -1..=self.settings().gears.len() as i32)? != self.gear() {
            let vehicle = self.edit();
            (vehicle.gear, vehicle.shifting) = (gear, vehicle.layout.settings.transmission.shift_time);
        }
        Ok(())
    }

    /// Sets its engine's speed, in revolutions a minute. Less than idle counts as idle.
    pub fn set_rpm(&mut self, rpm: f32) -> Result<()> {
        let rpm = check::bounded("engine speed", rpm)?.max(self.settings().engine.idle_rpm);
        if rpm != self.rpm() {
            self.edit().engine_speed = rpm * RPM;
        }
        Ok(())
    }

    /// Sets how far a wheel has rolled, in radians, and how fast it spins, in radians a second. The rest of its track follows.
    pub fn set_wheel_spin(&mut self, index: usize, angle: f32, angular_velocity: f32) -> Result<()> {
        let (radius, angle) = (self.wheel(index)?.axle().radius, check::bounded("wheel's angle", angle)?);
        let (speed, vehicle) = (check::bounded("wheel's angular velocity", angular_velocity)? * radius, self.edit());
        (vehicle.wheels[index].angle, vehicle.shafts[vehicle.layout.wheels[index].shaft].speed) = (angle, speed);
        Ok(())
    }

    /// Has its wheels, its gear and its engine follow the way that its chassis now moves. Call it after a respawn.
    pub fn reset(&mut self) {
        let chassis = self.state.solver_bodies.body(self.record().body);
        self.edit().reset(&chassis);
    }

    /// Changes its settings as it drives. If that changes how many wheels or tracks it has, it is [reset](Self::reset).
    pub fn tune(&mut self, edit: impl FnOnce(&mut VehicleSettings<S>)) -> Result<()> {
        let mut settings = self.settings().clone();
        edit(&mut settings);
        if settings == *self.settings() {
            return Ok(());
        }
        let (layout, vehicle) = (Arc::new(Layout::new(settings)?), self.edit());
        let is_alike = (layout.wheels.len(), layout.shaft_masses.len()) == (vehicle.wheels.len(), vehicle.shafts.len());
        vehicle.wheels.resize(layout.wheels.len(), Default::default());
        vehicle.wheels.iter_mut().for_each(|wheel| wheel.steering = 0.0);
        vehicle.shafts.resize(layout.shaft_masses.len(), Default::default());
        vehicle.lock_forces.resize(layout.locks.len(), 0.0);
        (vehicle.gear, vehicle.layout) = (vehicle.gear.min(layout.settings.gears.len() as i32), layout);
        if !is_alike {
            self.reset();
        }
        Ok(())
    }
}
