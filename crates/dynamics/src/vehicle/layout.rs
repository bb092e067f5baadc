//! A vehicle's settings once they are checked, with its wheels, shafts and differentials numbered.
//!
//! A *shaft* is what spins as one: a wheel, or all the wheels in a track. It is measured by the speed of its tread, so its inertia is a
//! mass and its torques are forces.

use tumult_collide::shape::shape_data;
use tumult_collide::{Geometry, Shape, ShapeDesc};
use tumult_core::Result;
use tumult_math::{Rotation, Vector, check};

use crate::vehicle::settings::VehicleSettings;
use crate::vehicle::tuning::Axle;

const MOST_AXLES: usize = 32;
const MOST_GEARS: usize = 64;
/// A wheel is a cylinder whose shoulders are rounded by this share of its width. With sharp ones it would jump onto a kerb at its side.
const SHOULDER: f32 = 0.45;

pub(crate) struct WheelLayout<S: Geometry> {
    pub(crate) axle: Axle,
    /// Its hub with no load, in the chassis's coordinates.
    pub(crate) hub: S::Vector,
    /// How far it is ahead of the line that the vehicle turns about, and right of its axle's middle.
    pub(crate) ahead: f32,
    pub(crate) aside: f32,
    pub(crate) shaft: usize,
    /// The other wheel of its axle.
    pub(crate) twin: Option<usize>,
    /// What is cast, unless that is a ray: all within `shoulder` of a shape about its own Y.
    pub(crate) shape: Option<S::ShapeData>,
    pub(crate) shoulder: f32,
}

/// A clutch or a differential's lock. It pushes each shaft by a factor, to hold the sum of their speeds times those factors.
#[derive(Default)]
pub(crate) struct Coupling {
    pub(crate) factors: Vec<(usize, f32)>,
    pub(crate) most: f32,
}

pub(crate) struct Layout<S: Geometry> {
    pub(crate) settings: VehicleSettings<S>,
    pub(crate) wheels: Vec<WheelLayout<S>>,
    pub(crate) shaft_masses: Vec<f32>,
    /// Gives the spin of the differentials' input. Its factors being fixed is what makes them open.
    pub(crate) drive: Coupling,
    /// For a tracked vehicle, the one that steers it.
    pub(crate) locks: Vec<Coupling>,
    /// The axis that wheels roll forward about, and the rotation that takes a wheel's shape to that.
    pub(crate) spin_axis: S::Angular,
    pub(crate) shape_rotation: S::Rotation,
}

impl<S: Geometry> Layout<S> {
    pub(crate) fn new(mut settings: VehicleSettings<S>) -> Result<Self> {
        check_settings(&mut settings)?;
        let VehicleSettings { forward, up, ref axles, .. } = settings;
        let right = S::flatten(S::lift(forward).cross(S::lift(up)));
        let is_tracked = settings.handling.track_turn_rate > 0.0;
        let is_steered = |axle: &Axle| axle.steering != 0.0 && axles.iter().any(|(_, axle)| axle.steering == 0.0);
        let fixed = || axles.iter().filter(|(_, axle)| !is_steered(axle)).map(|(position, _)| position.dot(forward));
        let pivot = fixed().sum::<f32>() / fixed().count() as f32;
        let all_drive: f32 = axles.iter().map(|(_, axle)| axle.drive).sum();

        let (mut wheels, mut shaft_masses, mut drive, mut locks) =
            (Vec::new(), Vec::new(), Coupling::default(), Vec::new());
        let mut last_driven: Option<Vec<(usize, f32)>> = None;
        for &(position, axle) in axles {
            let sides: &[f32] = if S::DIMENSIONS == 3 && axle.track > 0.0 { &[-0.5, 0.5] } else { &[0.0] };
            if is_tracked && S::DIMENSIONS == 3 && sides.len() == 1 {
                return Err(check::invalid("Axle::track", "each axle of a tracked vehicle needs two wheels"));
            }
            let (first, shape, mut mean) = (wheels.len(), wheel_shape::<S>(&axle)?, Vec::new());
            for (index, side) in sides.iter().enumerate() {
                let (shaft, aside) = (if is_tracked { index } else { first + index }, side * axle.track);
                let (hub, ahead) = (position + right * aside, position.dot(forward) - pivot);
                let twin = (sides.len() == 2).then_some(first + 1 - index);
                wheels.push(WheelLayout {
                    axle,
                    hub,
                    ahead,
                    aside,
                    shaft,
                    twin,
                    shape: shape.clone(),
                    shoulder: shoulder::<S>(&axle),
                });
                shaft_masses.resize(shaft_masses.len().max(shaft + 1), 0.0);
                shaft_masses[shaft] += axle.inertia / (axle.radius * axle.radius);
                mean.push((shaft, 1.0 / (sides.len() as f32 * axle.radius)));
            }
            if let ([(left, _), (right, _)], true) = (&mean[..], axle.locking > 0.0 && !is_tracked) {
                locks.push(Coupling { factors: vec![(*left, 1.0), (*right, -1.0)], most: axle.locking / axle.radius });
            }
            if axle.drive > 0.0 {
                for &(shaft, factor) in &mean {
                    match drive.factors.iter_mut().find(|known| known.0 == shaft) {
                        Some(known) => known.1 += factor * axle.drive / all_drive,
                        None => drive.factors.push((shaft, factor * axle.drive / all_drive)),
                    }
                }
                // Between treads, so that it does not bind axles whose wheels differ in size.
                let treads = Vec::from_iter(mean.iter().map(|&(shaft, factor)| (shaft, factor * axle.radius)));
                let most = settings.transmission.center_locking / axle.radius;
                if let Some(mut factors) = last_driven.replace(treads.clone()).filter(|_| most > 0.0 && !is_tracked) {
                    factors.extend(treads.into_iter().map(|(shaft, factor)| (shaft, -factor)));
                    locks.push(Coupling { factors, most });
                }
            }
        }
        if is_tracked && S::DIMENSIONS == 3 {
            let torque = settings.engine.torque * settings.gears[0] * settings.transmission.final_drive;
            locks.push(Coupling { factors: vec![(0, 1.0), (1, -1.0)], most: torque / axles[0].1.radius });
        }
        let shape_rotation =
            if S::DIMENSIONS == 3 { S::rotation_between(S::Vector::axis(1), right) } else { S::Rotation::IDENTITY };
        Ok(Self { settings, wheels, shaft_masses, drive, locks, spin_axis: S::cross(up, forward), shape_rotation })
    }

    pub(crate) fn is_tracked(&self) -> bool {
        self.settings.handling.track_turn_rate > 0.0
    }

    /// The engine's turns for one of the differentials' input. Reverse is gear −1, and neutral 0.
    pub(crate) fn ratio(&self, gear: i32) -> f32 {
        let VehicleSettings { gears, transmission, .. } = &self.settings;
        transmission.final_drive
            * match gear {
                ..0 => -transmission.reverse,
                0 => 0.0,
                _ => gears[gear as usize - 1],
            }
    }

    /// The rotation in the chassis of a wheel that is steered to the right by `angle`.
    pub(crate) fn steered(&self, angle: f32) -> S::Rotation {
        S::Rotation::from_turn(S::flatten_angular(S::lift(self.settings.up) * -angle))
    }
}

fn check_settings<S: Geometry>(settings: &mut VehicleSettings<S>) -> Result<()> {
    let VehicleSettings { forward, up, axles, engine, gears, transmission, handling } = settings;
    for (name, axis) in [("vehicle's forward", &mut *forward), ("vehicle's up", &mut *up)] {
        // One that is of unit length already keeps its bits, so that a saved vehicle loads the same.
        let unit = check::direction(name, *axis)?;
        *axis = if (axis.length() - 1.0).abs() < 1e-6 { *axis } else { unit };
    }
    if forward.dot(*up).abs() > 1e-3 {
        return Err(check::invalid("vehicle's axes", format_args!("{forward:?} and {up:?} are not square")));
    }
    check::within("number of axles", axles.len(), 1..=MOST_AXLES)?;
    for (position, axle) in &*axles {
        check::bounded("axle's position", *position)?;
        axle.check_ranges()?;
    }
    check::within("number of gears", gears.len(), 1..=MOST_GEARS)?;
    gears.iter().try_for_each(|&ratio| check::within("gear ratio", ratio, 1e-3..=1e4).map(drop))?;
    engine.check_ranges().and(transmission.check_ranges()).and(handling.check_ranges())?;
    if !gears.is_sorted_by(|lower, higher| lower > higher) {
        Err(check::invalid("gears", "each ratio must be less than the one before"))
    } else if engine.idle_rpm >= engine.max_rpm {
        Err(check::invalid("Engine::idle_rpm", "it must be under `max_rpm`"))
    } else {
        Ok(())
    }
}

fn shoulder<S: Geometry>(axle: &Axle) -> f32 {
    if S::DIMENSIONS == 2 { 0.0 } else { (SHOULDER * axle.width).min(0.5 * axle.radius) }
}

fn wheel_shape<S: Geometry>(axle @ &Axle { radius, width, .. }: &Axle) -> Result<Option<S::ShapeData>> {
    let desc = match (S::DIMENSIONS, shoulder::<S>(axle)) {
        _ if width == 0.0 => return Ok(None),
        (2, _) => ShapeDesc::Ball { radius },
        (_, shoulder) => ShapeDesc::Cylinder { height: width - 2.0 * shoulder, radius: radius - shoulder },
    };
    Ok(Some(shape_data(&Shape::<S>::from_desc(desc))?.clone()))
}
