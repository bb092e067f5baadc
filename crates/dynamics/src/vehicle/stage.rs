//! Readies the vehicles for a solve: drives each, casts its wheels, and joins its island to those of the bodies under them.

use std::ops::Range;

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_core::Key;
use tumult_math::Vector;

use crate::state::State;
use crate::step::context::StepContext;
use crate::vehicle::data::{Vehicle, Wheel};

#[derive(Default)]
pub(crate) struct WheelCaster {
    near: Vec<ColliderKey>,
    /// For each vehicle: which of those are its own, if it is cast, and whether that changed how it stands.
    casts: Vec<(Option<Range<usize>>, bool)>,
}

impl WheelCaster {
    pub(crate) fn cast_wheels<S: Geometry>(&mut self, StepContext { state, scheduler, .. }: &mut StepContext<S>) {
        if state.vehicles.is_empty() {
            return;
        }
        let mut vehicles = std::mem::take(&mut state.vehicles);
        self.near.clear();
        self.casts.clear();
        for vehicle in &mut vehicles {
            let near = self.prepare(state, vehicle);
            self.casts.push((near, false));
        }
        let (shared, near) = (&**state, &self.near);
        let casts = vehicles.iter_mut().zip(&mut self.casts);
        scheduler.for_each(
            casts.filter_map(|(vehicle, cast)| Some((vehicle, cast.0.clone()?, &mut cast.1))),
            |(vehicle, own, has_changed), _| {
                *has_changed = vehicle.cast_wheels(shared, &near[own]);
            },
        );
        for (vehicle, (_, has_changed)) in vehicles.iter().zip(&self.casts).filter(|(_, cast)| cast.0.is_some()) {
            if (*has_changed && !state.bodies[vehicle.body].awake) || is_carried(state, vehicle) {
                state.wake_if_asleep(vehicle.body);
            }
        }
        // One that wakes may wake another, which shares its ground or is its trailer.
        let mut has_woken = true;
        while std::mem::take(&mut has_woken) {
            for vehicle in &vehicles {
                has_woken |= join_islands(state, vehicle);
            }
        }
        for vehicle in vehicles.iter().filter(|vehicle| vehicle.layout.settings.handling.air_drag > 0.0) {
            let (chassis, drag) = (state.solver_bodies.body(vehicle.body), vehicle.layout.settings.handling.air_drag);
            if state.bodies[vehicle.body].awake {
                // Implicit, so that it cannot turn a light vehicle back.
                let rate = drag * chassis.motion.linear.length();
                let force = chassis.motion.linear * (-rate / (1.0 + rate * state.dt * chassis.frame.inverse_mass));
                state.add_load(vehicle.body, force, S::Angular::ZERO);
            }
        }
        state.vehicles = vehicles;
    }

    /// Drives a vehicle, and lists the colliders that its wheels may meet, unless it need not be cast. It calls the user's predicate.
    fn prepare<S: Geometry>(&mut self, state: &mut State<S>, vehicle: &mut Vehicle<S>) -> Option<Range<usize>> {
        let body = &state.bodies[vehicle.body];
        if !body.is_dynamic() || !body.settings.enabled {
            vehicle.wheels.iter_mut().for_each(|wheel| *wheel = Wheel { angle: wheel.angle, ..Wheel::default() });
            return None;
        }
        if !body.awake && !vehicle.is_stale && !is_carried(state, vehicle) && !is_near_mover(state, vehicle) {
            return None;
        }
        vehicle.drive(state);
        if state.bodies[vehicle.body].awake && vehicle.is_restless(state) {
            state.wake(vehicle.body);
        }
        let own = state.colliders_of.of(vehicle.body).find(|&key| !state.colliders[key].settings.sensor);
        let first = self.near.len();
        state.broad_phase.query(&BroadPhaseLayer::ALL, &vehicle.reach(state), |key| {
            let other = &state.colliders[key];
            let is_solid = !other.settings.sensor && other.settings.upright.is_none() && other.body != vehicle.body;
            self.near.extend((is_solid && own.is_none_or(|own| state.may_meet([key, own]))).then_some(key));
        });
        self.near[first..].sort_unstable();
        vehicle.is_stale = false;
        Some(first..self.near.len())
    }
}

/// Whether it touches something that moves, or may.
fn is_carried<S: Geometry>(state: &State<S>, vehicle: &Vehicle<S>) -> bool {
    let mut colliders = vehicle.supports().map(|support| &state.colliders[support.collider]);
    colliders.any(|collider| state.bodies[collider.body].awake || collider.settings.conveyor != S::Vector::ZERO)
}

/// Whether a kinematic body might come up under its wheels.
fn is_near_mover<S: Geometry>(state: &State<S>, vehicle: &Vehicle<S>) -> bool {
    let mut is_near = false;
    state.broad_phase.query(&[BroadPhaseLayer::Kinematic], &vehicle.reach(state), |key| {
        is_near |= state.solver_bodies.body(state.colliders[key].body).is_moving();
    });
    is_near
}

/// Puts a vehicle in one island with the dynamic bodies that its wheels touch. Returns whether that woke any.
fn join_islands<S: Geometry>(state: &mut State<S>, vehicle: &Vehicle<S>) -> bool {
    let mut has_woken = false;
    for support in vehicle.supports() {
        let bodies = [state.colliders[support.collider].body, vehicle.body];
        let islands = bodies.map(|body| state.island_of[body.index()]);
        if islands[0].is_none() {
            continue;
        }
        let normal = state.collider_pose(support.collider).transform_vector(support.normal);
        if islands[0] != islands[1] {
            if state.either_awake(bodies) {
                has_woken |= bodies.iter().any(|&body| !state.bodies[body].awake);
                state.wake_sleeping_dynamic(bodies);
            }
            state.link_islands(bodies);
            state.expect_contact_load(bodies, || normal);
        }
        state.expect_wheel_load([bodies[1], bodies[0]], normal);
    }
    has_woken
}
