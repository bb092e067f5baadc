//! What a vehicle keeps between steps.

use std::f32::consts::TAU;
use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::PieceIndex;
use tumult_core::{Archivable, Archive, StateHasher, archivable, clone_in_place};
use tumult_math::{Rotation, Space, Vector};

use crate::body::records::SolverBody;
use crate::keys::BodyKey;
use crate::vehicle::layout::Layout;

/// Radians a second in one revolution a minute.
pub(crate) const RPM: f32 = TAU / 60.0;

/// What a vehicle's driver is doing. Each lasts until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From −1, for full reverse, to 1.
    pub throttle: f32,
    /// From −1, for full left, to 1.
    pub steering: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
}

/// A plane that a wheel's hub stays above for a step, in the coordinates of a collider.
#[derive(Clone, Copy, Default)]
pub(crate) struct Support<S: Space> {
    pub(crate) collider: ColliderKey,
    pub(crate) piece: PieceIndex,
    pub(crate) hub: S::Vector,
    pub(crate) normal: S::Vector,
    /// The cosine of the wheel's camber against it, at which that holds.
    pub(crate) upright: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Wheel<S: Space> {
    /// How far it has risen.
    pub(crate) compression: f32,
    pub(crate) angle: f32,
    pub(crate) steering: f32,
    /// What it rolls on, and what is too steep for that.
    pub(crate) ground: Option<Support<S>>,
    pub(crate) wall: Option<Support<S>>,
    /// The share of a dry road's grip that its ground gives.
    pub(crate) grip: f32,
    /// The forces of the ground on it: along the normal, and forward and to the right.
    pub(crate) load: f32,
    pub(crate) force: [f32; 2],
    /// Its slip ratio, and the tangent of its slip angle.
    pub(crate) slip: [f32; 2],
    /// The velocity of its hub over the ground, forward and to the right.
    pub(crate) velocity: [f32; 2],
    /// The speed at which it met its wall in the step in hand, and that one's impulse.
    pub(crate) blow: [f32; 2],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Shaft {
    /// That of its tread.
    pub(crate) speed: f32,
    /// That of the clutch and the locks on it.
    pub(crate) force: f32,
}

pub(crate) struct Vehicle<S: Geometry> {
    pub(crate) body: BodyKey,
    pub(crate) layout: Arc<Layout<S>>,
    pub(crate) controls: Controls,
    pub(crate) is_automatic: bool,
    pub(crate) gear: i32,
    /// The seconds for which the clutch is still out.
    pub(crate) shifting: f32,
    /// In radians a second.
    pub(crate) engine_speed: f32,
    /// The steering control, as far as the wheels have followed it.
    pub(crate) steering: f32,
    pub(crate) wheels: Vec<Wheel<S>>,
    pub(crate) shafts: Vec<Shaft>,
    /// The clutch's torque, and each lock's force.
    pub(crate) clutch_torque: f32,
    pub(crate) lock_forces: Vec<f32>,
    /// Whether what it stands on has been edited since its wheels were cast.
    pub(crate) is_stale: bool,
    pub(crate) demands: Demands,
}

/// What the driver makes of the controls for one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demands {
    pub(crate) throttle: f32,
    pub(crate) brake: f32,
    /// How much faster the left track is to run than the right.
    pub(crate) track_difference: f32,
    /// The lean to the right that balances its turn, in radians.
    pub(crate) lean: f32,
}

clone_in_place!([S: Geometry] Vehicle<S> {
    body, layout, controls, is_automatic, gear, shifting, engine_speed, steering, wheels, shafts, clutch_torque, lock_forces,
    is_stale, demands,
});
archivable!([S: Space] Support<S> { collider, piece, hub, normal, upright });
archivable!([S: Space] Wheel<S> { compression, angle, steering, ground, wall, grip, load, force, slip, velocity } without { blow });
archivable!([] Shaft { speed, force });

impl<S: Geometry> Archivable for Vehicle<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let Self {
            shifting,
            engine_speed,
            steering,
            wheels,
            shafts,
            clutch_torque,
            lock_forces,
            is_stale,
            body: _,
            layout: _,
            controls: _,
            is_automatic: _,
            gear: _,
            demands: _,
        } = self;
        let numbers = [shifting, engine_speed, steering, clutch_torque].into_iter().chain(lock_forces);
        numbers.for_each(|number| number.archive(archive));
        wheels.iter_mut().for_each(|wheel| wheel.archive(archive));
        shafts.iter_mut().for_each(|shaft| shaft.archive(archive));
        is_stale.archive(archive);
    }
}

impl<S: Geometry> Vehicle<S> {
    pub(crate) fn new(body: BodyKey, layout: Arc<Layout<S>>) -> Self {
        Self {
            body,
            controls: Controls::default(),
            is_automatic: true,
            gear: 1,
            shifting: 0.0,
            engine_speed: 0.0,
            steering: 0.0,
            wheels: vec![Wheel::default(); layout.wheels.len()],
            shafts: vec![Shaft::default(); layout.shaft_masses.len()],
            clutch_torque: 0.0,
            lock_forces: vec![0.0; layout.locks.len()],
            is_stale: true,
            demands: Demands::default(),
            layout,
        }
    }

    /// Has its wheels, its gear and its engine follow the way that its chassis moves.
    pub(crate) fn reset(&mut self, chassis: &SolverBody<S>) {
        let (layout, settings) = (&self.layout, &self.layout.settings);
        let speed = chassis.motion.linear.dot(chassis.frame.rotation.rotate(settings.forward));
        self.shafts.fill(Shaft { speed, force: 0.0 });
        self.wheels.iter_mut().for_each(|wheel| *wheel = Wheel { angle: wheel.angle, ..Wheel::default() });
        self.lock_forces.fill(0.0);
        let input = speed * layout.drive.factors.iter().map(|&(_, factor)| factor).sum::<f32>();
        if self.is_automatic {
            let top = settings.gears.len() as i32;
            let suits = |&gear: &i32| input * layout.ratio(gear) < settings.transmission.shift_up_rpm * RPM;
            self.gear = if speed < 0.0 { -1 } else { (1..top).find(suits).unwrap_or(top) };
        }
        let engine = settings.engine;
        self.engine_speed = (input * layout.ratio(self.gear)).clamp(engine.idle_rpm * RPM, engine.max_rpm * RPM);
        (self.shifting, self.clutch_torque, self.steering, self.is_stale) = (0.0, 0.0, self.controls.steering, true);
    }

    /// All that its wheels touch.
    pub(crate) fn supports(&self) -> impl Iterator<Item = &Support<S>> {
        self.wheels.iter().flat_map(|wheel| wheel.ground.iter().chain(&wheel.wall))
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        let Controls { throttle, steering, brake, handbrake } = self.controls;
        hasher.numbers(&[throttle, steering, brake, handbrake, self.gear as f32, self.engine_speed, self.steering]);
        self.shafts.iter().for_each(|shaft| hasher.numbers(&[shaft.speed]));
        self.wheels.iter().for_each(|wheel| hasher.numbers(&[wheel.angle, wheel.compression, wheel.load]));
    }
}
