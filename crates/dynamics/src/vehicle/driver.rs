//! Turns a vehicle's controls into steering angles, a gear and a lean, once a step.

use tumult_collide::Geometry;
use tumult_math::{Rotation, Vector};

use crate::state::State;
use crate::vehicle::crashes::LIGHTER;
use crate::vehicle::data::{Demands, RPM, Support, Vehicle};
use crate::vehicle::layout::WheelLayout;
use crate::vehicle::tuning::{Axle, Handling};

/// Under this speed in m/s, an automatic gearbox can change between forward and reverse.
const REVERSING_SPEED: f32 = 0.7;
/// Over this speed in m/s, the wheels turn into a skid.
const SKIDDING_SPEED: f32 = 3.0;
/// The share of the cornering that would tip a rigid vehicle which is safe on springs, and in a swerve.
const TIPPING: f32 = 0.7;

impl<S: Geometry> Vehicle<S> {
    /// How fast it goes forward over its ground, or in the air through the world. Light things that it runs over are no ground.
    pub(crate) fn speed(&self, state: &State<S>) -> f32 {
        let chassis = state.solver_bodies.body(self.body);
        let is_firm = |ground: &Support<S>| {
            let inverse_mass = state.solver_bodies.frames[state.colliders[ground.collider].body].inverse_mass;
            LIGHTER * inverse_mass <= chassis.frame.inverse_mass
        };
        let grounded =
            || self.wheels.iter().filter(|wheel| wheel.load > 0.0).filter_map(|wheel| wheel.ground).filter(is_firm);
        let forward = chassis.frame.rotation.rotate(self.layout.settings.forward);
        let under = grounded().map(|ground| {
            let (collider, pose) = (&state.colliders[ground.collider], state.collider_pose(ground.collider));
            state.solver_bodies.body(collider.body).velocity_at(chassis.frame.center)
                + pose.transform_vector(collider.settings.conveyor)
        });
        let under = under.fold(S::Vector::ZERO, |sum, velocity| sum + velocity) / grounded().count().max(1) as f32;
        forward.dot(chassis.motion.linear - under)
    }

    pub(crate) fn drive(&mut self, state: &State<S>) {
        let speed = self.speed(state);
        self.demands =
            Demands { throttle: self.controls.throttle.max(0.0), brake: self.controls.brake, ..Demands::default() };
        self.shifting = (self.shifting - state.dt).max(0.0);
        if self.is_automatic {
            self.choose_gear(speed, REVERSING_SPEED * state.tolerances.metre);
        }
        let (turn, left) =
            (state.dt / self.layout.settings.handling.steering_time, self.controls.steering - self.steering);
        self.steering = if left.abs() <= turn { self.controls.steering } else { self.steering + turn.copysign(left) };
        if S::DIMENSIONS == 3 {
            self.steer(state, speed);
        }
    }

    /// Whether it has anything to do but stand.
    pub(crate) fn is_restless(&self, state: &State<S>) -> bool {
        let is_pivoting = self.demands.track_difference != 0.0;
        self.controls.throttle != 0.0
            || self.steering != self.controls.steering
            || is_pivoting
            || self.engine_speed > 1.01 * self.layout.settings.engine.idle_rpm * RPM
            || self.shafts.iter().any(|shaft| shaft.speed.abs() > state.tolerances.sleep_speed)
    }

    /// It goes by the speed over the ground, so that wheelspin does not send it up through the gears.
    fn choose_gear(&mut self, speed: f32, reversing_speed: f32) {
        let (layout, throttle) = (&self.layout, self.controls.throttle);
        let (settings, top) = (&layout.settings, layout.settings.gears.len() as i32);
        self.demands.throttle = throttle.abs();
        if throttle * self.gear as f32 <= 0.0 && throttle != 0.0 {
            if speed * throttle.signum() < -reversing_speed {
                (self.demands.throttle, self.demands.brake) = (0.0, self.demands.brake.max(throttle.abs()));
            } else {
                self.gear = throttle.signum() as i32;
            }
        }
        if self.gear < 1 || self.shifting > 0.0 || self.wheels.iter().all(|wheel| wheel.load == 0.0) {
            return;
        }
        let input = speed * layout.drive.factors.iter().map(|&(_, factor)| factor).sum::<f32>();
        let rpm = |gear: i32| input * layout.ratio(gear) / RPM;
        let up = settings.transmission.shift_up_rpm.min(0.9 * settings.engine.max_rpm);
        // Not down into a gear that it would leave again at once.
        let is_low =
            |gear: i32| gear > 1 && rpm(gear) < settings.transmission.shift_down_rpm && rpm(gear - 1) < 0.85 * up;
        let gear = match self.gear < top && rpm(self.gear) > up {
            true => self.gear + 1,
            false => (1..=self.gear).rev().find(|&gear| !is_low(gear)).unwrap_or(1),
        };
        if std::mem::replace(&mut self.gear, gear) != gear {
            self.shifting = settings.transmission.shift_time;
        }
    }

    /// The sideways acceleration that it can bear, in multiples of gravity.
    fn most_cornering(&self, state: &State<S>, gravity: f32) -> f32 {
        let (layout, handling) = (&self.layout, &self.layout.settings.handling);
        let load: f32 = self.wheels.iter().map(|wheel| wheel.load).sum();
        let surface =
            if load > 0.0 { self.wheels.iter().map(|wheel| wheel.grip * wheel.load).sum::<f32>() / load } else { 1.0 };
        let grip = surface * layout.wheels.iter().map(|wheel| wheel.axle.side_grip).fold(f32::MAX, f32::min);
        let half_track = layout.wheels.iter().map(|wheel| wheel.aside).fold(0.0, f32::max);
        let tipping = TIPPING * half_track / self.center_height(state, gravity);
        grip.min(if handling.max_lean > 0.0 {
            libm::tanf(handling.max_lean)
        } else if half_track > 0.0 {
            tipping
        } else {
            grip
        })
    }

    /// How high its centre of mass stands over the ground.
    pub(crate) fn center_height(&self, state: &State<S>, gravity: f32) -> f32 {
        let height = |WheelLayout { hub, axle, .. }: &WheelLayout<S>| {
            let sag = gravity / (std::f32::consts::TAU * axle.hertz).powi(2);
            self.layout.settings.up.dot(state.local_center(self.body) - *hub) - sag.min(axle.travel) + axle.radius
        };
        self.layout.wheels.iter().map(height).fold(state.tolerances.slop, f32::max)
    }

    /// A turn with the acceleration a at the speed v takes the angle L·a / v² + K·a / g, where L is the wheelbase, and K is how much more
    /// the steered tyres slip than the others for each g (Gillespie, "Fundamentals of Vehicle Dynamics", 1992).
    fn steer(&mut self, state: &State<S>, speed: f32) {
        let Handling { cornering, max_lean, track_turn_rate, .. } = self.layout.settings.handling;
        let gravity =
            Some(state.settings.gravity.length()).filter(|&gravity| gravity > 0.0).unwrap_or(state.standard_gravity());
        let (layout, most) = (&*self.layout, self.most_cornering(state, gravity));
        let allowed = if cornering > 0.0 { cornering * most } else { f32::INFINITY };
        if layout.is_tracked() {
            let rate = track_turn_rate.min(allowed.max(0.01) * gravity / speed.abs());
            self.demands.track_difference = self.steering * rate * layout.wheels[0].axle.track;
        }
        let by_lock =
            |a: &&WheelLayout<S>, b: &&WheelLayout<S>| a.axle.steering.abs().total_cmp(&b.axle.steering.abs());
        let (Some(lead), Some(tail)) = (layout.wheels.iter().max_by(by_lock), layout.wheels.iter().min_by(by_lock))
        else {
            return;
        };
        let (lock, base) = (lead.axle.steering.abs(), lead.ahead.abs().max(state.tolerances.slop));
        let slip = |axle: &Axle| axle.side_slip / axle.side_grip;
        let per_g = base * gravity / (speed * speed) + (slip(&lead.axle) - slip(&tail.axle)).max(0.0);
        let mut angle = self.steering * libm::atanf(allowed.max(0.01) * per_g).min(lock);
        if max_lean > 0.0 {
            self.demands.lean = libm::atanf((libm::tanf(angle) / per_g).max(-most).min(most));
            // A wheel that leans turns further over the ground than about its own steering axis.
            angle *= libm::cosf(self.demands.lean);
        }
        if cornering > 0.0 && speed > SKIDDING_SPEED * state.tolerances.metre && lead.ahead > 0.0 {
            let fixed = self
                .wheels
                .iter()
                .zip(&layout.wheels)
                .filter(|(wheel, own)| own.axle.steering == 0.0 && wheel.load > 0.0);
            let (sum, count) = fixed.fold((0.0, 0.0), |(sum, count), (wheel, _)| (sum + wheel.slip[1], count + 1.0));
            let skid = libm::atanf(sum / f32::max(count, 1.0));
            angle = (angle + skid - skid.clamp(-tail.axle.side_slip, tail.axle.side_slip)).clamp(-lock, lock);
        }
        for (wheel, own) in self.wheels.iter_mut().zip(&layout.wheels).filter(|(_, own)| own.axle.steering != 0.0) {
            // Ackermann's geometry: both wheels of an axle roll about one point.
            let tangent = libm::tanf(angle * own.axle.steering / lock);
            let inward = if own.ahead == 0.0 { 0.0 } else { own.aside * tangent / own.ahead };
            wheel.steering = libm::atan2f(tangent, (1.0 - inward).max(0.1));
        }
    }
}
