//! A wheel against a plane: its geometry in a sub-step, its spring and its bump stop.
//!
//! The hub slides without friction along the suspension s, and the ground pushes along its normal n. With c = n·s, a wheel that is p deep
//! in the plane when it hangs free has risen by p / c, and the normal force is the spring's over c. So as the ground steepens, the
//! spring becomes a rigid contact by itself.

use std::f32::consts::TAU;

use tumult_collide::Geometry;
use tumult_math::glam::{Mat2, Vec2, vec2};
use tumult_math::{Inertia, Rotation, STANDARD_GRAVITY, Vector};

use crate::body::records::SolverBodies;
use crate::keys::BodyKey;
use crate::solver::softness::SubStep;
use crate::state::State;
use crate::vehicle::cast::GROUND;
use crate::vehicle::data::{Support, Vehicle};

/// A bump stop or a wall takes this share of an overlap out in a step.
const PUSH: f32 = 0.3;
/// Besides stopping an approach, each bears at most this many times its vehicle's weight. With no bound, one that is wedged against the
/// chassis's own contacts would wind up until it forced those through a wall.
const MOST_WEIGHTS: f32 = 10.0;
/// No spring is tuned for less than this share of the mean load.
const LEAST_SHARE: f32 = 0.2;

/// Where a wheel meets a plane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch<S: Geometry> {
    /// The chassis and the ground, in the group's copy.
    pub(crate) bodies: [BodyKey; 2],
    /// The plane from the ground's centre of mass, and its conveyor, in that body's axes.
    plane: Support<S>,
    conveyor: S::Vector,
    /// The normal, forward and right, in the world.
    pub(crate) axes: [S::Vector; 3],
    pub(crate) impulses: [f32; 3],
    arms: [S::Vector; 2],
    belt: S::Vector,
    /// How far the wheel would rise, and the cosine between the normal and the suspension.
    pub(crate) rise: f32,
    cosine: f32,
    /// How far it can rise. Past that its spring gives no more.
    travel: f32,
    /// The gap to the bump stop or the wall as the step began.
    gap: f32,
    /// The speed at which that was closing.
    pub(crate) approach: f32,
    /// The most force that it gives in this step.
    most: f32,
    pub(crate) inverse_masses: [f32; 3],
}

impl<S: Geometry> Patch<S> {
    pub(crate) fn new(state: &State<S>, bodies: [BodyKey; 2], support: Support<S>, impulses: [f32; 3]) -> Self {
        let collider = &state.colliders[support.collider];
        let plane = Support {
            hub: collider.point_on_body(support.hub),
            normal: collider.vector_on_body(support.normal),
            ..support
        };
        Self {
            bodies,
            plane,
            conveyor: collider.vector_on_body(collider.settings.conveyor),
            impulses,
            ..Self::default()
        }
    }

    /// The normal, and how far over the plane a hub is that is at `arm` from the chassis's centre of mass.
    fn height(&self, records: &SolverBodies<S>, arm: S::Vector) -> (S::Vector, f32, S::Vector) {
        let [chassis, ground] = self.bodies.map(|body| records.body(body));
        let (normal, anchor) =
            (ground.motion.rotation.rotate(self.plane.normal), ground.motion.rotation.rotate(self.plane.hub));
        // Summed in this order, the small terms keep their precision far from the origin.
        let offset =
            ((chassis.frame.center - ground.frame.center) - anchor) + (chassis.motion.shift - ground.motion.shift);
        (normal, normal.dot(offset + arm), anchor + offset)
    }

    /// Meets the ground with a wheel that hangs at `hub` from the centre of mass, rises along `up` and spins about `axis`.
    pub(crate) fn meet_ground(
        &mut self,
        records: &SolverBodies<S>,
        [hub, up]: [S::Vector; 2],
        axis: S::Angular,
        [radius, travel]: [f32; 2],
    ) {
        let (normal, height, between) = self.height(records, hub);
        let (forward, upright) = S::orbit(axis, normal).direction().unwrap_or_default();
        (self.cosine, self.travel) = (normal.dot(up).max(0.5 * GROUND), travel);
        self.rise = (radius * (upright - self.plane.upright) - height) / self.cosine;
        let arm = hub + up * self.rise.clamp(0.0, travel) + S::orbit(axis, forward) * radius;
        self.axes = [normal, forward, S::flatten(S::lift(forward).cross(S::lift(normal)))];
        self.belt = records.motions[self.bodies[1]].rotation.rotate(self.conveyor);
        self.belt -= normal * normal.dot(self.belt);
        self.set_arms(records, [arm, arm + between], S::DIMENSIONS);
    }

    /// The gap to the bump stop.
    pub(crate) fn room(&self) -> f32 {
        (self.travel - self.rise) * self.cosine
    }

    /// Meets a wall with a hub that is at `arm` from the centre of mass. Returns the gap.
    pub(crate) fn meet_wall(&mut self, records: &SolverBodies<S>, arm: S::Vector) -> f32 {
        let (normal, height, between) = self.height(records, arm);
        self.axes[0] = normal;
        self.set_arms(records, [arm, arm + between], 1);
        height
    }

    fn set_arms(&mut self, records: &SolverBodies<S>, arms: [S::Vector; 2], axes: usize) {
        self.arms = arms;
        for (inverse_mass, &axis) in self.inverse_masses.iter_mut().zip(&self.axes).take(axes) {
            let of = |side: usize| {
                let (frame, lever) = (&records.frames[self.bodies[side]], S::cross(arms[side], axis));
                frame.inverse_mass + lever.dot(frame.inverse_inertia.apply(lever))
            };
            *inverse_mass = of(0) + of(1);
        }
    }

    /// The velocity of the chassis over the ground.
    #[inline]
    pub(crate) fn velocity(&self, records: &SolverBodies<S>) -> S::Vector {
        let of = |side: usize| {
            let motion = &records.motions[self.bodies[side]];
            motion.linear + S::orbit(motion.angular, self.arms[side])
        };
        of(0) - of(1) - self.belt
    }

    #[inline]
    pub(crate) fn apply(&self, records: &mut SolverBodies<S>, impulse: S::Vector) {
        for (side, impulse) in [impulse, -impulse].into_iter().enumerate() {
            let (frame, motion) = (&records.frames[self.bodies[side]], &mut records.motions[self.bodies[side]]);
            if frame.inverse_mass > 0.0 {
                motion.linear += impulse * frame.inverse_mass;
                motion.angular += frame.inverse_inertia.apply(S::cross(self.arms[side], impulse));
            }
        }
    }

    pub(crate) fn total_impulse(&self) -> S::Vector {
        self.axes[0] * self.impulses[0] + self.axes[1] * self.impulses[1] + self.axes[2] * self.impulses[2]
    }

    /// Takes note of the `gap` to the stop or the wall as a step begins.
    pub(crate) fn begin(&mut self, records: &SolverBodies<S>, gap: f32, step: &SubStep<S>) {
        let gravity = step.gravity.length().max(STANDARD_GRAVITY * step.tolerances.metre);
        let approach = (-self.axes[0].dot(self.velocity(records))).max(0.0);
        let [chassis, ground] = self.bodies.map(|body| records.frames[body].inverse_mass);
        // A light body takes a blow of its own size. Given one of the vehicle's where it is jammed, it would spring back with all of that.
        let blow = approach * step.rate / (chassis + ground);
        (self.gap, self.approach, self.most) = (gap, approach, MOST_WEIGHTS * gravity / chassis + blow);
    }

    /// The least speed along the normal that the stop allows. It holds for the whole step, so that a kerb's blow is spread over that.
    pub(crate) fn least_speed(&self, dt: f32, push_speed: f32) -> f32 {
        if self.gap > 0.0 { -self.gap / dt } else { (-PUSH * self.gap / dt).min(push_speed) }
    }

    /// Solves the normal impulse: that of the spring if there is one, or of the stop if that is more.
    pub(crate) fn solve_normal(
        &mut self,
        records: &mut SolverBodies<S>,
        spring: Option<Spring>,
        least_speed: f32,
        h: f32,
    ) {
        let inverse_mass = self.inverse_masses[0];
        let free = self.axes[0].dot(self.velocity(records)) - inverse_mass * self.impulses[0];
        let sprung = spring.map_or(0.0, |Spring { stiffness, damping, preload }| {
            // By implicit Euler, F = k·(x + h·v) + d·v, where v is the speed of rising that the impulse leaves.
            let resistance = h * (stiffness * h + damping) / (self.cosine * self.cosine);
            let impulse = (h * (stiffness * self.rise.min(self.travel) + preload) / self.cosine - resistance * free)
                / (1.0 + resistance * inverse_mass);
            // The damper does not act across a gap.
            if self.rise < 0.0 { impulse.min((self.rise * self.cosine / h - free) / inverse_mass) } else { impulse }
        });
        let impulse = sprung.max(((least_speed - free) / inverse_mass).min(self.most * h)).max(0.0);
        let change = impulse - std::mem::replace(&mut self.impulses[0], impulse);
        self.apply(records, self.axes[0] * change);
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spring {
    pub(crate) stiffness: f32,
    pub(crate) damping: f32,
    pub(crate) preload: f32,
}

impl<S: Geometry> Vehicle<S> {
    /// Each wheel's spring, tuned for its share of the chassis, so that the vehicle stands level wherever its centre of mass is.
    ///
    /// The shares are those of a rigid body on equal springs: linear in the wheels' places, and with no moment about the centre of mass.
    pub(crate) fn springs(&self, state: &State<S>) -> impl Iterator<Item = Spring> {
        let (layout, mass) = (&self.layout, state.bodies[self.body].mass);
        let (forward, up) = (S::lift(layout.settings.forward), S::lift(layout.settings.up));
        let place = move |hub: S::Vector| {
            vec2(forward.dot(S::lift(hub - mass.center)), forward.cross(up).dot(S::lift(hub - mass.center)))
        };
        // Wheels that hang higher than the lowest one sags, such as a tank's idlers, bear nothing on level ground.
        let bottom = move |index: usize| up.dot(S::lift(layout.wheels[index].hub)) - layout.wheels[index].axle.radius;
        let lowest = (0..layout.wheels.len())
            .map(|index| bottom(index) + 0.75 * layout.wheels[index].axle.travel)
            .fold(f32::MAX, f32::min);
        let bearing = || {
            (0..layout.wheels.len())
                .filter(|&index| bottom(index) <= lowest)
                .map(|index| place(layout.wheels[index].hub))
        };
        let count = bearing().count() as f32;
        let middle = bearing().sum::<Vec2>() / count;
        let spread = bearing()
            .map(|at| Mat2::from_cols((at - middle) * (at - middle).x, (at - middle) * (at - middle).y))
            .sum::<Mat2>();
        let softening = 1e-4 * (spread.x_axis.x + spread.y_axis.y) + state.tolerances.slop * state.tolerances.slop;
        let tilt = (spread + Mat2::IDENTITY * softening).inverse() * -middle;
        layout.wheels.iter().map(move |wheel| {
            let share = (count.recip() + tilt.dot(place(wheel.hub) - middle)).clamp(LEAST_SHARE / count, 1.0);
            let (mass, frequency) = (mass.mass * share, TAU * wheel.axle.hertz);
            Spring {
                stiffness: mass * frequency * frequency,
                damping: 2.0 * wheel.axle.damping_ratio * mass * frequency,
                preload: 0.0,
            }
        })
    }
}
