//! Solves the engine, the clutch, the differentials, the brakes and the tyres together, implicitly.
//!
//! A wheel is light, and stands between two heavy things: the car, and the engine through its gears. Taking its constraints in turn would
//! need hundreds of passes. But a shaft's speed is a rising function of the impulse on it, with its brake and its tyres solved exactly.
//! So each clutch or lock is one equation in one unknown, whose left side rises, and Newton's method solves that in a round or two.

use tumult_collide::Geometry;

use crate::vehicle::data::{RPM, Vehicle};
use crate::vehicle::layout::Coupling;
use crate::vehicle::tuning::Engine;
use crate::vehicle::tyre::Tyre;

const MOST_ROUNDS: usize = 24;
/// Speeds are solved to within this many m/s, and this share.
const TOLERANCE: f32 = 1e-5;
/// The clutch bites fully this share of the way from idle to the engine's greatest speed.
const BITE: f32 = 0.25;
/// Bearings slow a free wheel's tread by this many m/s².
const BEARING_DRAG: f32 = 0.5;
/// Under this speed in m/s, anti-lock brakes lock.
const LOCKING_SPEED: f32 = 1.0;
/// Traction control allows at least this much slip, in m/s.
const LEAST_SPIN: f32 = 0.3;

/// A shaft in one sub-step.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShaftRow {
    mass: f32,
    /// Its speed as the sub-step began, and now.
    pub(crate) start: f32,
    pub(crate) speed: f32,
    /// The impulse of the clutch and the locks.
    impulse: f32,
    /// Its brake holds it at this speed, with an impulse between these.
    held_speed: f32,
    brake: [f32; 2],
    /// The fastest that traction control lets it be driven, either way.
    allowed: [f32; 2],
    /// Its wheels are every `stride`th from its own index.
    stride: usize,
    most_grip: f32,
}

/// The root of a rising function between two bounds, or the bound that is nearest. `value_at` gives its value and its slope.
fn root(bounds: [f32; 2], guess: f32, tolerance: f32, mut value_at: impl FnMut(f32) -> (f32, f32)) -> f32 {
    let ([mut low, mut high], mut is_tried) = (bounds, [false; 2]);
    let mut x = guess.max(low).min(high);
    for _ in 0..MOST_ROUNDS {
        let (value, slope) = value_at(x);
        if value > 0.0 {
            (high, is_tried[1]) = (x, true);
        } else {
            (low, is_tried[0]) = (x, true);
        }
        if value.abs() <= tolerance || high - low <= 1e-6 * x.abs() || value.is_nan() {
            break;
        }
        x = match x - value / slope {
            next if next > low && next < high => next,
            _ if value > 0.0 && !is_tried[0] => low,
            _ if value < 0.0 && !is_tried[1] => high,
            _ => 0.5 * (low + high),
        };
    }
    x
}

/// The shafts and the tyres of one vehicle.
pub(crate) struct Drivetrain<'a> {
    pub(crate) shafts: &'a mut [ShaftRow],
    pub(crate) tyres: &'a [Tyre],
    pub(crate) h: f32,
    pub(crate) metre: f32,
}

impl Drivetrain<'_> {
    fn tolerance(&self, speed: f32) -> f32 {
        TOLERANCE * (self.metre + speed.abs())
    }

    /// The speed that a shaft ends with if it gets this much more impulse, and the derivative of that.
    fn respond(&mut self, index: usize, more: f32) -> (f32, f32) {
        let row = self.shafts[index];
        let needed = |speed: f32| {
            let tyres = self.tyres[index..].iter().step_by(row.stride).map(|tyre| tyre.impulse(speed));
            let own = (row.mass * (speed - row.start) - row.impulse - more, row.mass);
            tyres.fold(own, |sum, (impulse, slope)| (sum.0 + impulse[0], sum.1 + slope))
        };
        let holding = needed(row.held_speed).0;
        let brake = holding.max(row.brake[0]).min(row.brake[1]);
        let (mut speed, mut slope) = (row.held_speed, f32::INFINITY);
        if brake != holding {
            let (free, grip) = (row.start + (row.impulse + more + brake) / row.mass, row.most_grip / row.mass);
            speed = root([free - grip, free + grip], row.speed, self.tolerance(row.speed), |speed| {
                let value;
                (value, slope) = needed(speed);
                ((value - brake) / slope, 1.0)
            });
        }
        self.shafts[index].speed = speed;
        (speed, slope.recip())
    }

    /// Finds a coupling's impulse within `bounds`, where `wanted` gives the sum that it holds the shafts to, and its derivative.
    fn couple(
        &mut self,
        coupling: &Coupling,
        ratio: f32,
        old: f32,
        bounds: [f32; 2],
        wanted: impl Fn(f32) -> (f32, f32),
    ) -> f32 {
        let scale = |&(shaft, factor): &(usize, f32)| (ratio * factor).abs() * self.tolerance(self.shafts[shaft].speed);
        let new = root(bounds, old, 4.0 * coupling.factors.iter().map(scale).sum::<f32>(), |impulse| {
            let (target, slope) = wanted(impulse);
            coupling.factors.iter().fold((-target, -slope), |sum, &(shaft, factor)| {
                let (factor, (speed, slope)) = (ratio * factor, self.respond(shaft, ratio * factor * (impulse - old)));
                (sum.0 + factor * speed, sum.1 + factor * factor * slope)
            })
        });
        self.push(coupling, ratio * (new - old));
        new
    }

    fn push(&mut self, coupling: &Coupling, impulse: f32) {
        coupling.factors.iter().for_each(|&(shaft, factor)| self.shafts[shaft].impulse += factor * impulse);
    }

    /// Sets each shaft's brake and limits, from how its wheels move and what they bear.
    fn prepare<S: Geometry>(&mut self, vehicle: &Vehicle<S>) {
        let (layout, handling, stride) = (&vehicle.layout, &vehicle.layout.settings.handling, self.shafts.len());
        let grounded = || vehicle.wheels.iter().filter(|wheel| wheel.load > 0.0);
        let mean_speed = grounded().map(|wheel| wheel.velocity[0]).sum::<f32>() / grounded().count().max(1) as f32;
        // The tyres that do not steer keep it from spinning, so all ease off as those need their grip for cornering.
        let fixed = vehicle
            .wheels
            .iter()
            .zip(&layout.wheels)
            .filter(|(wheel, own)| wheel.load > 0.0 && own.axle.steering == 0.0);
        let side = fixed.map(|(wheel, own)| wheel.slip[1].abs() / own.axle.side_slip).fold(0.0, f32::max);
        for (index, row) in self.shafts.iter_mut().enumerate() {
            let (mass, own) = (layout.shaft_masses[index], &layout.wheels[index]);
            let [mut rolling, mut brake, mut handbrake] = [mass * BEARING_DRAG * self.metre * self.h, 0.0, 0.0];
            let (mut most_grip, mut ground) = (0.0, None);
            for index in (index..layout.wheels.len()).step_by(stride) {
                let (wheel, axle) = (&vehicle.wheels[index], &layout.wheels[index].axle);
                rolling += axle.rolling_resistance * wheel.load * self.h;
                brake += vehicle.demands.brake * axle.brake * self.h / axle.radius;
                handbrake += vehicle.controls.handbrake * axle.handbrake * self.h / axle.radius;
                (most_grip, ground) =
                    (most_grip + self.tyres[index].most, ground.or((wheel.load > 0.0).then_some(wheel)));
            }
            let speed = ground.map_or(mean_speed, |wheel| wheel.velocity[0]);
            let slip = own.axle.forward_slip * speed.abs() * (1.0 - side * side).max(0.1).sqrt();
            let spin = match handling.traction_control > 0.0 && grounded().next().is_some() {
                true => (handling.traction_control * slip).max(LEAST_SPIN * self.metre),
                false => f32::INFINITY,
            };
            let is_eased =
                handling.anti_lock > 0.0 && brake > 0.0 && handbrake == 0.0 && speed.abs() > LOCKING_SPEED * self.metre;
            let (held_speed, brake) = match (is_eased, rolling + brake + handbrake) {
                (true, most) if speed > 0.0 => ((speed - handling.anti_lock * slip).max(0.0), [-most, 0.0]),
                (true, most) => ((speed + handling.anti_lock * slip).min(0.0), [0.0, most]),
                (false, most) => (0.0, [-most, most]),
            };
            let allowed = [speed.min(0.0) - spin, speed.max(0.0) + spin];
            *row = ShaftRow { mass, impulse: 0.0, held_speed, brake, allowed, stride, most_grip, ..*row };
        }
    }

    /// Gives each shaft its speed. Returns the one that the engine ends the sub-step with.
    pub(crate) fn solve<S: Geometry>(&mut self, vehicle: &mut Vehicle<S>) -> f32 {
        self.prepare(vehicle);
        let (layout, h, ratio) = (&*vehicle.layout, self.h, vehicle.layout.ratio(vehicle.gear));
        self.push(&layout.drive, ratio * vehicle.clutch_torque * h);
        layout.locks.iter().zip(&vehicle.lock_forces).for_each(|(lock, force)| self.push(lock, force * h));
        for (lock, force) in layout.locks.iter().zip(&mut vehicle.lock_forces) {
            let difference = (vehicle.demands.track_difference, 0.0);
            *force = self.couple(lock, 1.0, *force * h, [-lock.most * h, lock.most * h], |_| difference) / h;
        }

        let input = |speed: &dyn Fn(&ShaftRow) -> f32| {
            ratio * layout.drive.factors.iter().map(|&(shaft, factor)| factor * speed(&self.shafts[shaft])).sum::<f32>()
        };
        let (geared, allowed) = (input(&|row| row.start), input(&|row| row.allowed[usize::from(ratio > 0.0)]));
        let engine = EngineRow::new(
            vehicle,
            geared,
            if ratio == 0.0 || layout.drive.factors.is_empty() { f32::INFINITY } else { allowed },
            h,
        );
        let is_engaged = ratio != 0.0 && vehicle.shifting == 0.0 && !layout.drive.factors.is_empty();
        let most = if is_engaged { engine.clutch * h } else { 0.0 };
        let is_eased = is_engaged && vehicle.demands.throttle > 0.0 && allowed < engine.speed;
        let wanted = |impulse: f32| {
            Some(engine.respond(impulse)).filter(|speed| !is_eased || speed.0 < allowed).unwrap_or((allowed, 0.0))
        };
        let impulse = self.couple(
            &layout.drive,
            ratio,
            vehicle.clutch_torque * h,
            [if is_eased { 0.0 } else { -most }, most],
            wanted,
        );
        vehicle.clutch_torque = impulse / h;
        for (index, shaft) in vehicle.shafts.iter_mut().enumerate() {
            self.respond(index, 0.0);
            shaft.force = self.shafts[index].impulse / h;
        }
        engine.respond(impulse).0.max(layout.settings.engine.idle_rpm * RPM)
    }
}

/// The engine in one sub-step, as a motor toward its limiter.
struct EngineRow {
    inertia: f32,
    speed: f32,
    target: f32,
    /// The least and the most impulse that it gives itself.
    own: [f32; 2],
    /// The torque that the clutch holds.
    clutch: f32,
}

impl EngineRow {
    /// The wheels would turn it at the speed `geared`, and traction control lets them at the speed `allowed`.
    fn new<S: Geometry>(vehicle: &Vehicle<S>, geared: f32, allowed: f32, h: f32) -> Self {
        let (settings, speed, throttle) = (&vehicle.layout.settings, vehicle.engine_speed, vehicle.demands.throttle);
        let Engine { torque, idle_share, top_share, braking, inertia, .. } = settings.engine;
        let [idle, top] = [settings.engine.idle_rpm * RPM, settings.engine.max_rpm * RPM];
        let (peak, bite) = ((settings.engine.peak_rpm * RPM).clamp(idle, top), idle + BITE * (top - idle));
        let share = match speed < peak {
            true => 1.0 + (idle_share - 1.0) * (peak - speed) / (peak - idle).max(1e-6),
            false => 1.0 + (top_share - 1.0) * ((speed - peak) / (top - peak).max(1e-6)).min(1.0),
        };
        let drag = braking * torque * (0.3 + 0.7 * speed / top);
        let (target, own) = match vehicle.shifting > 0.0 && vehicle.gear != 0 {
            // It meets the new gear's speed by the time that the clutch is back, or the flywheel would jolt the car.
            true => {
                (speed + (geared.clamp(idle, top) - speed) * (h / vehicle.shifting).min(1.0), [f32::MIN, torque * h])
            }
            false => (allowed.clamp(bite, top), [-drag * h, (throttle * share * torque - (1.0 - throttle) * drag) * h]),
        };
        let clutch =
            settings.transmission.clutch * torque * ((speed.max(geared) - idle) / (bite - idle)).clamp(0.0, 1.0);
        Self { inertia, speed, target, own, clutch }
    }

    /// The speed that it ends with if the clutch takes this impulse, and the derivative of that.
    fn respond(&self, taken: f32) -> (f32, f32) {
        let needed = self.inertia * (self.target - self.speed) + taken;
        match needed.max(self.own[0]).min(self.own[1]) {
            own if own == needed => (self.target, 0.0),
            own => (self.speed + (own - taken) / self.inertia, -self.inertia.recip()),
        }
    }
}
