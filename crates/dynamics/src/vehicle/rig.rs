//! Fits a solve group's vehicles into its sub-steps, as constraints that are iterated.
//!
//! The body kernels repeat each sub-step's impulses in the next. So as that begins, they are taken back, and given again along the new
//! geometry.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tumult_collide::Geometry;
use tumult_math::{Inertia, Rotation, Vector};

use crate::body::records::{SolverBodies, SolverBody};
use crate::keys::{BodyKey, GroupKey};
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_bodies::{GroupBodies, WorldBodies};
use crate::solver::softness::SubStep;
use crate::state::State;
use crate::vehicle::data::{Support, Vehicle};
use crate::vehicle::drivetrain::{Drivetrain, ShaftRow};
use crate::vehicle::suspension::{Patch, Spring};
use crate::vehicle::tyre::{Footprint, Tyre, slip};

/// A rider rights a vehicle as a critically damped spring of this many times the frequency at which it would topple, with at most this
/// many times the moment of its weight, until it is this many radians past its greatest lean.
const BALANCE_FREQUENCY: f32 = 3.5;
const BALANCE_STRENGTH: f32 = 4.0;
const FALLEN: f32 = 0.5;

/// The world's vehicles, while they are out of the state for the solve.
pub(crate) struct Fleet<S: Geometry> {
    vehicles: Vec<Mutex<Vehicle<S>>>,
    /// The places of those that are awake, by their groups.
    awake: Vec<(GroupKey, usize)>,
}

impl<S: Geometry> Default for Fleet<S> {
    fn default() -> Self {
        Self { vehicles: Vec::new(), awake: Vec::new() }
    }
}

impl<S: Geometry> Fleet<S> {
    pub(crate) fn take(&mut self, state: &mut State<S>) {
        self.awake.clear();
        for (place, vehicle) in state.vehicles.drain(..).enumerate() {
            if let Some(SolverSet::Group(group)) = state.dynamic.solver_set(vehicle.body) {
                self.awake.push((group, place));
            }
            self.vehicles.push(Mutex::new(vehicle));
        }
        self.awake.sort_unstable();
    }

    pub(crate) fn give_back(&mut self, state: &mut State<S>) {
        state.vehicles.extend(
            self.vehicles.drain(..).map(|vehicle| vehicle.into_inner().unwrap_or_else(PoisonError::into_inner)),
        );
    }

    fn places_in(&self, set: SolverSet) -> impl Iterator<Item = usize> {
        let first = self.awake.partition_point(|&(group, _)| matches!(set, SolverSet::Group(own) if group < own));
        self.awake[first..]
            .iter()
            .take_while(move |&&(group, _)| set == SolverSet::Group(group))
            .map(|&(_, place)| place)
    }

    fn lock(&self, place: usize) -> MutexGuard<'_, Vehicle<S>> {
        self.vehicles[place].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy, Default)]
struct WheelRow<S: Geometry> {
    ground: Option<Patch<S>>,
    wall: Option<Patch<S>>,
    spring: Spring,
    /// Its hub from the centre of mass, and its axis, in the chassis's axes.
    hub: S::Vector,
    forward: S::Vector,
    axis: S::Angular,
}

/// One vehicle in a step.
struct Rig<S: Geometry> {
    place: usize,
    chassis: BodyKey,
    wheels: Range<usize>,
    shafts: Range<usize>,
    height: f32,
    engine_speed: f32,
    /// The angular impulses on the chassis in this sub-step: of spinning its wheels up, and of its rider.
    recoil: S::Angular,
    balance: S::Angular,
}

/// A wheel's touch on another body.
#[derive(Clone, Copy)]
pub(crate) struct WheelLink {
    /// The ground and the chassis, in the world and in the group's copy.
    pub(crate) bodies: [BodyKey; 2],
    pub(crate) locals: [BodyKey; 2],
    pub(crate) load: f32,
}

/// One worker's memory for the vehicles of the group in hand.
#[derive(Default)]
pub(crate) struct Rigs<S: Geometry> {
    rigs: Vec<Rig<S>>,
    wheels: Vec<WheelRow<S>>,
    tyres: Vec<Tyre>,
    shafts: Vec<ShaftRow>,
    pub(crate) links: Vec<WheelLink>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VehiclePass {
    /// As a sub-step begins.
    Begin {
        is_first: bool,
    },
    Solve,
    Relax,
    Finish,
}

impl<S: Geometry> Rigs<S> {
    /// Reads a set's vehicles, and adds the immovable bodies that they touch to the group's copy.
    pub(crate) fn link(
        &mut self,
        state: &State<S>,
        (fleet, set): (&Fleet<S>, SolverSet),
        bodies: &mut GroupBodies<S>,
        world: &WorldBodies<S>,
        h: f32,
    ) {
        self.rigs.clear();
        self.wheels.clear();
        self.shafts.clear();
        self.links.clear();
        for place in fleet.places_in(set) {
            let vehicle = fleet.lock(place);
            let (layout, chassis) = (&vehicle.layout, bodies.index_of(vehicle.body, set, world));
            let (first_wheel, first_shaft) = (self.wheels.len(), self.shafts.len());
            for ((wheel, own), spring) in vehicle.wheels.iter().zip(&layout.wheels).zip(vehicle.springs(state)) {
                let mut patch = |support: Support<S>, forces: [f32; 3]| {
                    let body = state.colliders[support.collider].body;
                    let ground = bodies.index_of(body, set, world);
                    self.links.push(WheelLink {
                        bodies: [body, vehicle.body],
                        locals: [ground, chassis],
                        load: forces[0],
                    });
                    Patch::new(state, [chassis, ground], support, forces.map(|force| force * h))
                };
                self.wheels.push(WheelRow {
                    ground: wheel.ground.map(|ground| patch(ground, [wheel.load, wheel.force[0], wheel.force[1]])),
                    wall: wheel.wall.map(|wall| patch(wall, [0.0; 3])),
                    spring,
                    hub: own.hub - state.local_center(vehicle.body),
                    forward: layout.steered(wheel.steering).rotate(layout.settings.forward),
                    axis: S::Angular::ZERO,
                });
            }
            self.shafts.resize(first_shaft + vehicle.shafts.len(), ShaftRow::default());
            self.rigs.push(Rig {
                place,
                chassis,
                wheels: first_wheel..self.wheels.len(),
                shafts: first_shaft..self.shafts.len(),
                height: vehicle.center_height(state, state.settings.gravity.length()),
                engine_speed: vehicle.engine_speed,
                recoil: S::Angular::ZERO,
                balance: S::Angular::ZERO,
            });
        }
        self.tyres.resize(self.wheels.len(), Tyre::default());
    }

    /// The bodies in the group's copy that vehicles push on.
    pub(crate) fn pushed(&self) -> impl Iterator<Item = BodyKey> + Clone {
        self.rigs.iter().map(|rig| rig.chassis).chain(self.links.iter().map(|link| link.locals[0]))
    }

    pub(crate) fn run(
        &mut self,
        pass: VehiclePass,
        fleet: &Fleet<S>,
        records: &mut SolverBodies<S>,
        step: &SubStep<S>,
    ) {
        for rig in &mut self.rigs {
            let (wheels, shafts) = (&mut self.wheels[rig.wheels.clone()], &mut self.shafts[rig.shafts.clone()]);
            let (tyres, vehicle) = (&mut self.tyres[rig.wheels.clone()], &mut *fleet.lock(rig.place));
            let mut solver = RigSolver { rig, vehicle, wheels, tyres, shafts, records, step };
            match pass {
                VehiclePass::Begin { is_first } => solver.begin(is_first),
                VehiclePass::Solve => solver.solve(step.tolerances.push_speed),
                VehiclePass::Relax => {
                    solver.solve(0.0);
                    solver.end_sub_step();
                }
                VehiclePass::Finish => solver.finish(),
            }
        }
    }
}

struct RigSolver<'a, S: Geometry> {
    rig: &'a mut Rig<S>,
    vehicle: &'a mut Vehicle<S>,
    wheels: &'a mut [WheelRow<S>],
    tyres: &'a mut [Tyre],
    shafts: &'a mut [ShaftRow],
    records: &'a mut SolverBodies<S>,
    step: &'a SubStep<S>,
}

impl<S: Geometry> RigSolver<'_, S> {
    fn begin(&mut self, is_first: bool) {
        if !is_first {
            self.repeat(-1.0);
            let old = std::mem::take(&mut self.rig.recoil) + std::mem::take(&mut self.rig.balance);
            self.twist(-old);
        }
        self.measure(is_first);
        self.repeat(1.0);
        for (row, shaft) in self.shafts.iter_mut().zip(&self.vehicle.shafts) {
            (row.start, row.speed) = (shaft.speed, shaft.speed);
        }
    }

    fn repeat(&mut self, sign: f32) {
        for patch in self.wheels.iter().flat_map(|row| row.ground.iter().chain(&row.wall)) {
            patch.apply(self.records, patch.total_impulse() * sign);
        }
    }

    fn twist(&mut self, impulse: S::Angular) {
        self.records.motions[self.rig.chassis].angular +=
            self.records.frames[self.rig.chassis].inverse_inertia.apply(impulse);
    }

    /// Works out each wheel's geometry at the present poses.
    fn measure(&mut self, is_first: bool) {
        let (layout, rotation) = (&self.vehicle.layout, self.records.motions[self.rig.chassis].rotation);
        let up = rotation.rotate(layout.settings.up);
        for ((row, wheel), own) in self.wheels.iter_mut().zip(&mut self.vehicle.wheels).zip(&layout.wheels) {
            let (hub, travel) = (rotation.rotate(row.hub), own.axle.travel);
            row.axis = S::cross(up, rotation.rotate(row.forward));
            wheel.compression = row.ground.as_mut().map_or(0.0, |patch| {
                patch.meet_ground(self.records, [hub, up], row.axis, [own.axle.radius, travel]);
                if is_first {
                    patch.begin(self.records, patch.room(), self.step);
                }
                patch.rise.clamp(0.0, travel)
            });
            if let Some(patch) = &mut row.wall {
                let gap = patch.meet_wall(self.records, hub + up * wheel.compression);
                if is_first {
                    patch.begin(self.records, gap, self.step);
                }
            }
        }
    }

    fn solve(&mut self, push_speed: f32) {
        let SubStep { h, dt, rate, tolerances, .. } = *self.step;
        let layout = &self.vehicle.layout;
        for (index, (row, own)) in self.wheels.iter_mut().zip(&layout.wheels).enumerate() {
            if let Some(patch) = &mut row.ground {
                let (bar, other) =
                    own.twin.map_or((0.0, 0.0), |twin| (own.axle.anti_roll, self.vehicle.wheels[twin].compression));
                let spring = Spring { stiffness: row.spring.stiffness + bar, preload: -bar * other, ..row.spring };
                patch.solve_normal(self.records, Some(spring), patch.least_speed(dt, push_speed), h);
            }
            self.vehicle.wheels[index].load = row.ground.map_or(0.0, |patch| patch.impulses[0] * rate);
            if let Some(patch) = &mut row.wall {
                patch.solve_normal(self.records, None, patch.least_speed(dt, push_speed), h);
            }
        }

        // The tyres are solved all at once, so each takes only its share of the mass.
        let sharing = self.vehicle.wheels.iter().filter(|wheel| wheel.load > 0.0).count() as f32;
        for (index, (row, wheel)) in self.wheels.iter().zip(&mut self.vehicle.wheels).enumerate() {
            let own = &layout.wheels[index];
            self.tyres[index] = row.ground.as_ref().map_or_else(Tyre::default, |patch| {
                let (velocity, tread_speed) = (patch.velocity(self.records), self.shafts[own.shaft].speed);
                wheel.velocity = [velocity.dot(patch.axes[1]), velocity.dot(patch.axes[2])];
                wheel.slip = slip(wheel.velocity, tread_speed, tolerances.metre);
                let footprint = Footprint {
                    pressure: wheel.grip * patch.impulses[0],
                    velocity: wheel.velocity,
                    impulse: [patch.impulses[1], patch.impulses[2]],
                    tread_speed,
                    inverse_mass: sharing * patch.inverse_masses[1].max(patch.inverse_masses[2]),
                };
                Tyre::new(&own.axle, footprint, tolerances.metre)
            });
        }
        self.rig.engine_speed =
            Drivetrain { shafts: self.shafts, tyres: self.tyres, h, metre: tolerances.metre }.solve(self.vehicle);

        let mut recoil = S::Angular::ZERO;
        for ((row, tyre), own) in self.wheels.iter_mut().zip(&*self.tyres).zip(&self.vehicle.layout.wheels) {
            let ShaftRow { start, speed, .. } = self.shafts[own.shaft];
            recoil -= row.axis * (own.axle.inertia * (speed - start) / own.axle.radius);
            if let Some(patch) = &mut row.ground {
                let ([along, across], _) = tyre.impulse(speed);
                let change = patch.axes[1] * (along - patch.impulses[1]) + patch.axes[2] * (across - patch.impulses[2]);
                (patch.impulses[1], patch.impulses[2]) = (along, across);
                patch.apply(self.records, change);
            }
        }
        let change = recoil - std::mem::replace(&mut self.rig.recoil, recoil);
        self.twist(change);
        if S::DIMENSIONS == 3 && sharing > 0.0 && self.vehicle.layout.settings.handling.max_lean > 0.0 {
            self.balance();
        }
    }

    /// Rolls the chassis toward the lean that balances its turn. Once it is there, that takes no torque.
    fn balance(&mut self) {
        let (chassis, settings, h) = (self.records.body(self.rig.chassis), &self.vehicle.layout.settings, self.step.h);
        let Some((down, gravity)) = (self.step.gravity * chassis.frame.gravity_scale).direction() else { return };
        let [forward, up] = [settings.forward, settings.up].map(|axis| S::lift(chassis.motion.rotation.rotate(axis)));
        let lean = libm::asinf(S::lift(down).dot(forward.cross(up)).clamp(-1.0, 1.0));
        let (axis, mass, height) = (S::flatten_angular(forward), chassis.frame.inverse_mass.recip(), self.rig.height);
        let inverse_inertia = axis.dot(chassis.frame.inverse_inertia.apply(axis));
        if lean.abs() > settings.handling.max_lean + FALLEN || inverse_inertia == 0.0 {
            return;
        }
        // It rolls about its tyres.
        let (inertia, moment) = (inverse_inertia.recip() + mass * height * height, mass * gravity * height);
        let frequency = BALANCE_FREQUENCY * (moment / inertia).sqrt();
        let (stiffness, old) = (inertia * frequency * frequency, self.rig.balance);
        let resistance = h * (stiffness * h + 2.0 * inertia * frequency);
        let free = axis.dot(chassis.motion.angular) - inverse_inertia * axis.dot(old);
        let impulse = (h * stiffness * (self.vehicle.demands.lean - lean) - resistance * free)
            / (1.0 + resistance * inverse_inertia);
        let most = BALANCE_STRENGTH * moment * h;
        self.rig.balance = axis * impulse.max(-most).min(most);
        self.twist(self.rig.balance - old);
    }

    fn end_sub_step(&mut self) {
        for (wheel, row) in self.vehicle.wheels.iter_mut().zip(&*self.wheels) {
            if let Some(wall) = &row.wall {
                wheel.blow = [wall.approach, wheel.blow[1] + wall.impulses[0]];
            }
        }
        self.vehicle.engine_speed = self.rig.engine_speed;
        self.vehicle.shafts.iter_mut().zip(&*self.shafts).for_each(|(shaft, row)| shaft.speed = row.speed);
    }

    fn finish(&mut self) {
        self.measure(false);
        let Vehicle { layout, wheels, shafts, .. } = &mut *self.vehicle;
        for ((wheel, row), own) in wheels.iter_mut().zip(&*self.wheels).zip(&layout.wheels) {
            let angle = wheel.angle + shafts[own.shaft].speed * self.step.dt / own.axle.radius;
            wheel.angle = angle - TAU * ((angle + PI) / TAU).floor();
            wheel.force = row.ground.map_or([0.0; 2], |patch| [1, 2].map(|axis| patch.impulses[axis] * self.step.rate));
            if wheel.load == 0.0 {
                (wheel.slip, wheel.velocity) = Default::default();
            }
        }
        let mut numbers = wheels.iter().flat_map(|wheel| {
            [wheel.angle, wheel.load, wheel.compression, wheel.force[0], wheel.force[1], wheel.slip[0], wheel.slip[1]]
        });
        // The chassis has overflowed, and is about to be set aside.
        if !(numbers.all(f32::is_finite) && (self.vehicle.engine_speed + self.vehicle.clutch_torque).is_finite()) {
            self.vehicle.wheels.fill(Default::default());
            self.vehicle.reset(&SolverBody { frame: Default::default(), motion: Default::default() });
        }
    }
}
