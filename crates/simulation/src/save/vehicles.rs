//! Vehicles, to and from their description.

use std::collections::BTreeMap;

use tumult_core::{BodyId, Result};
use tumult_dynamics::{Axle, BodyDef, Engine, Handling, Transmission, VehicleDef, VehicleRef, World};
use tumult_format::{self as format, Numbers};

use super::common::each;
use super::values::{NumbersExt, unless};
use crate::Dimension;

/// Every number is written, so that a vehicle drives the same when the defaults change.
fn describe_entries(entries: impl Iterator<Item = (&'static str, f32)>) -> Option<BTreeMap<String, f32>> {
    Some(entries.map(|(name, value)| (name.to_owned(), value)).collect())
}

fn build_entries<T: Default>(
    entries: &Option<BTreeMap<String, f32>>,
    with: fn(T, &str, f32) -> Result<T>,
) -> Result<T> {
    entries.iter().flatten().try_fold(T::default(), |part, (name, &value)| with(part, name, value))
}

pub(super) fn describe_vehicle<S: Dimension>(vehicle: VehicleRef<S>) -> format::Vehicle {
    let (settings, controls) = (vehicle.settings(), vehicle.controls());
    let axle = |(position, axle): &(S::Vector, Axle)| format::Axle {
        position: Numbers::of(*position),
        tuning: describe_entries(axle.entries()),
    };
    format::Vehicle {
        forward: Numbers::of(settings.forward),
        up: Numbers::of(settings.up),
        gears: settings.gears.clone(),
        engine: describe_entries(settings.engine.entries()),
        transmission: describe_entries(settings.transmission.entries()),
        handling: describe_entries(settings.handling.entries()),
        throttle: unless(controls.throttle, 0.0),
        steering: unless(controls.steering, 0.0),
        brake: unless(controls.brake, 0.0),
        handbrake: unless(controls.handbrake, 0.0),
        manual: unless(!vehicle.is_automatic(), false),
        gear: Some(vehicle.gear()),
        rpm: Some(vehicle.rpm()),
        axles: settings.axles.iter().map(axle).collect(),
        wheels: vehicle.wheels().map(|wheel| [wheel.angle(), wheel.angular_velocity()]).collect(),
    }
}

pub(super) fn add_vehicle<S: Dimension>(
    described: &format::Vehicle,
    body: BodyId,
    world: &mut World<S, S::Solver>,
) -> Result<()> {
    let axles = each("axles", &described.axles, |axle| {
        Ok((axle.position.get("position")?, build_entries(&axle.tuning, Axle::with_entry)?))
    })?;
    let def = VehicleDef::new(BodyDef::dynamic())
        .on_body(body)
        .axes(described.forward.get("forward")?, described.up.get("up")?)
        .gears(described.gears.iter().copied())
        .engine(build_entries(&described.engine, Engine::with_entry)?)
        .transmission(build_entries(&described.transmission, Transmission::with_entry)?)
        .handling(build_entries(&described.handling, Handling::with_entry)?);
    world.add_vehicle(def.tune(|settings| settings.axles = axles))?;
    let mut vehicle = world.vehicle_mut(body)?;
    vehicle.set_throttle(described.throttle.unwrap_or(0.0))?;
    vehicle.set_steering(described.steering.unwrap_or(0.0))?;
    vehicle.set_brake(described.brake.unwrap_or(0.0))?;
    vehicle.set_handbrake(described.handbrake.unwrap_or(0.0))?;
    // With the gear held, a reset ends the change into it.
    vehicle.set_automatic(false);
    described.gear.map(|gear| vehicle.set_gear(gear)).transpose()?;
    vehicle.reset();
    vehicle.set_automatic(described.manual != Some(true));
    described.rpm.map(|rpm| vehicle.set_rpm(rpm)).transpose()?;
    (0..).zip(&described.wheels).try_for_each(|(wheel, &[angle, spin])| vehicle.set_wheel_spin(wheel, angle, spin))
}
