//! What a vehicle runs into: it crushes debris, and its wheels' blows are reported as its chassis's.

use tumult_collide::Geometry;
use tumult_math::Vector;
use tumult_math::simd::Pack;

use crate::contact::data::ContactLimits;
use crate::contact::warm_start::limit_warm_start;
use crate::keys::{BodyKey, ContactKey};
use crate::solver::reports::Meeting;
use crate::state::State;

/// A loose body of under this share of a vehicle's mass is debris. Wedged under the chassis, a rigid traffic cone would throw a car over.
const DEBRIS: f32 = 0.005;
/// Debris takes so many times the impulse that would bring it up to speed, and bears so many times its weight. Past that it gives way.
const BLOWS: f32 = 3.0;
const WEIGHTS: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Crashes {
    /// The contacts that are limited in this step.
    limited: Vec<ContactKey>,
}

impl<S: Geometry> State<S> {
    /// Whether a body would be debris to a vehicle with this chassis.
    pub(crate) fn is_debris(&self, body: BodyKey, chassis: BodyKey) -> bool {
        let [own, other] = [chassis, body].map(|key| self.solver_bodies.frames[key].inverse_mass);
        own > 0.0 && own < DEBRIS * other && self.joints_of.of(body).next().is_none()
    }
}

impl Crashes {
    /// Holds the contacts between chassis and debris to what that can take, before the solve.
    pub(crate) fn limit<S: Geometry>(&mut self, state: &mut State<S>) {
        for chassis in state.vehicles.iter().map(|vehicle| vehicle.body).filter(|&body| state.bodies[body].awake) {
            let pairs = state.colliders_of.of(chassis).flat_map(|collider| state.pairs_of.of(collider));
            let crushing = pairs.filter(|&pair| {
                let has_debris = state.pairs[pair].bodies.into_iter().any(|body| state.is_debris(body, chassis));
                has_debris && !state.are_edited(state.pairs[pair].colliders)
            });
            self.limited.extend(crushing.flat_map(|pair| state.contacts_of.of(pair)));
        }
        let gravity = state.settings.gravity.length().max(state.standard_gravity());
        for &key in &self.limited {
            let Some((_, touching)) = state.touching_of(key) else { continue };
            let [a, b] = touching.colliders.map(|collider| state.solver_bodies.body(state.colliders[collider].body));
            let approach = touching.normal.dot(a.velocity_at(touching.point) - b.velocity_at(touching.point)).max(0.0);
            let max_impulse =
                (BLOWS * approach + WEIGHTS * gravity * state.dt) / (a.frame.inverse_mass + b.frame.inverse_mass);
            let limits = ContactLimits { is_set: 1.0, max_impulse, inverse_mass_scales: [1.0; 2] };
            let most_force = max_impulse / state.dt;
            state.touching.edit(key, |lanes, lane| {
                limits.set(&mut lanes.limits, lane);
                limit_warm_start(lanes, lane, most_force);
            });
        }
    }

    /// Lifts those limits after the solve, and reports one hit for each collider that a vehicle's wheels have struck.
    pub(crate) fn report<S: Geometry>(&mut self, state: &mut State<S>) {
        for key in self.limited.drain(..) {
            state.touching.edit(key, |lanes, lane| lanes.limits.is_set.0[lane] = 0.0);
        }
        for place in 0..state.vehicles.len() {
            for index in 0..state.vehicles[place].wheels.len() {
                if let Some(meeting) = take_blows(state, place, index).filter(|hit| hit.impulse > 0.0) {
                    state.report_meeting(&meeting);
                }
            }
        }
    }
}

/// Takes the blow of a vehicle's wheel, with those of its later wheels on the same collider.
fn take_blows<S: Geometry>(state: &mut State<S>, place: usize, index: usize) -> Option<Meeting<S>> {
    let vehicle = &mut state.vehicles[place];
    let (wall, chassis, radius) = (vehicle.wheels[index].wall?, vehicle.body, vehicle.layout.wheels[index].axle.radius);
    let (mut speed, mut impulse, mut hub) = (0.0_f32, 0.0, S::Vector::ZERO);
    for wheel in &mut vehicle.wheels[index..] {
        if let Some(own) = wheel.wall.filter(|own| own.collider == wall.collider) {
            let blow = std::mem::take(&mut wheel.blow);
            (speed, impulse, hub) = (speed.max(blow[0]), impulse + blow[1], hub + own.hub * blow[1]);
        }
    }
    let own = state.colliders_of.of(chassis).find(|&key| !state.colliders[key].settings.sensor)?;
    let (pose, colliders) = (state.collider_pose(wall.collider), state.in_order([wall.collider, own]));
    let normal = pose.transform_vector(wall.normal);
    let point = pose.transform_point(hub / impulse) - normal * radius;
    let normal = if colliders[0] == own { -normal } else { normal };
    Some(Meeting { colliders, is_passing: false, point, normal, speed, impulse })
}
