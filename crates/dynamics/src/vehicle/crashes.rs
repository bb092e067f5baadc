//! What a vehicle runs into: it crushes debris, does not spring back off what it jams, and its wheels' blows are reported as its chassis's.

use tumult_collide::Geometry;
use tumult_math::simd::Pack;
use tumult_math::{Inertia, Vector};

use crate::contact::data::ContactLimits;
use crate::contact::hook::Touching;
use crate::contact::warm_start::limit_warm_start;
use crate::keys::{BodyKey, ContactKey};
use crate::solver::reports::Meeting;
use crate::state::State;

/// A loose body of under this share of a vehicle's mass is debris. Wedged under the chassis, a rigid traffic cone would throw a car over.
const DEBRIS: f32 = 0.02;
/// One of under this share can neither send the vehicle back nor carry it.
pub(crate) const LIGHTER: f32 = 0.25;
/// Debris takes so many times the impulse that would bring it up to speed, and bears so many times its weight. Past that it gives way.
const BLOWS: f32 = 3.0;
const WEIGHTS: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Crashes<S: Geometry> {
    /// The contacts that are limited in this step, and those of chassis with other lighter bodies.
    limited: Vec<ContactKey>,
    shoves: Vec<Shove<S>>,
}

/// A contact of a chassis with a lighter body, as the step begins.
struct Shove<S: Geometry> {
    key: ContactKey,
    touching: Touching<S>,
    bodies: [BodyKey; 2],
    /// From that body to the chassis, and the fastest that the chassis could rightly leave along it.
    normal: S::Vector,
    most_speed: f32,
}

impl<S: Geometry> Shove<S> {
    fn new(state: &State<S>, key: ContactKey, chassis: BodyKey) -> Option<Self> {
        let ((contact, touching), pair) = (state.touching_of(key)?, state.pairs[state.contacts[key].pair].bodies);
        let (other, normal) = if pair[1] == chassis { (pair[0], touching.normal) } else { (pair[1], -touching.normal) };
        let [own, others] =
            [chassis, other].map(|body| normal.dot(state.solver_bodies.body(body).velocity_at(touching.point)));
        let most_speed = own.max(others.max(0.0) + contact.manifold.restitution * (others - own).max(0.0));
        Some(Self { key, touching, bodies: [chassis, other], normal, most_speed })
    }

    /// Takes back a rebound. Iterated, a light body that is jammed against a wall is a spring that a heavy one hardly damps.
    fn deaden(&self, state: &mut State<S>) {
        let [chassis, other] = self.bodies.map(|body| state.solver_bodies.body(body));
        let impulse = state.touching.read(self.key, |lanes, lane| lanes.impulse.0[lane]).unwrap_or(0.0);
        let [own, others] = [chassis, other].map(|body| self.normal.dot(body.velocity_at(self.touching.point)));
        let excess = own - self.most_speed.max(others);
        if impulse * chassis.frame.inverse_mass > state.tolerances.bounce_speed && excess > 0.0 {
            let lever = S::cross(self.touching.point - chassis.frame.center, self.normal);
            let turn = chassis.frame.inverse_inertia.apply(lever);
            let back = (excess / (chassis.frame.inverse_mass + turn.dot(lever))).min(impulse);
            let motion = &mut state.solver_bodies.motions[self.bodies[0]];
            motion.linear -= self.normal * (back * chassis.frame.inverse_mass);
            motion.angular -= turn * back;
        }
    }
}

impl<S: Geometry> State<S> {
    /// Whether a body would be debris to a vehicle with this chassis.
    pub(crate) fn is_debris(&self, body: BodyKey, chassis: BodyKey) -> bool {
        let [own, other] = [chassis, body].map(|key| self.solver_bodies.frames[key].inverse_mass);
        own > 0.0 && own < DEBRIS * other && self.joints_of.of(body).next().is_none()
    }
}

impl<S: Geometry> Crashes<S> {
    /// Holds the contacts between chassis and debris to what that can take, before the solve.
    pub(crate) fn limit(&mut self, state: &mut State<S>) {
        for chassis in state.vehicles.iter().map(|vehicle| vehicle.body).filter(|&body| state.bodies[body].awake) {
            let pairs = state.colliders_of.of(chassis).flat_map(|collider| state.pairs_of.of(collider));
            for pair in pairs.filter(|&pair| !state.are_edited(state.pairs[pair].colliders)) {
                let ([a, b], contacts) = (state.pairs[pair].bodies, state.contacts_of.of(pair));
                let other = if a == chassis { b } else { a };
                let [own, others] = [chassis, other].map(|body| state.solver_bodies.frames[body].inverse_mass);
                if state.is_debris(other, chassis) {
                    self.limited.extend(contacts);
                } else if own > 0.0 && own < LIGHTER * others {
                    self.shoves.extend(contacts.filter_map(|key| Shove::new(state, key, chassis)));
                }
            }
        }
        self.shoves.sort_unstable_by_key(|shove| (shove.touching.colliders, shove.touching.pieces));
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

    /// After the solve, lifts those limits, takes back rebounds, and reports one hit for each collider that a vehicle's wheels have struck.
    pub(crate) fn report(&mut self, state: &mut State<S>) {
        for key in self.limited.drain(..) {
            state.touching.edit(key, |lanes, lane| lanes.limits.is_set.0[lane] = 0.0);
        }
        self.shoves.drain(..).for_each(|shove| shove.deaden(state));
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
