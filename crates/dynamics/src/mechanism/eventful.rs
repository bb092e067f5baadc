//! Tells the contacts and bodies for which a step's frozen geometry would give a wrong result.
//!
//! The kernels hold normals, levers and inertias for a whole step, and bounce once at its end. That is right for what rests, slides
//! or tumbles at an ordinary pace, and is ten to fifty times as fast. It is wrong where bodies bounce, land flat and hard, are slender,
//! move further than they are thick, are carried round, or are crushed.

use std::cell::OnceCell;

use tumult_collide::Geometry;
use tumult_collide::tolerances::Tolerances;
use tumult_math::simd::Pack;
use tumult_math::{Inertia, Rotation, STANDARD_GRAVITY, Vector};

use crate::body::records::{Frame, Motion};
use crate::contact::data::ContactLanes;
use crate::contact::pair_context::slop_for;
use crate::mechanism::contact::TOUCHING;
use crate::solver::softness::LEAST_BOUNCE;

/// A slender body reaches this many inner radii from its centre.
const SLENDER: f32 = 8.0;
/// A turn may move a slender body's cores by this share of its inner radius in a step.
const SLENDER_TURNING: f32 = 0.25;
/// Bodies in flight may move against each other by this share of their inner radius in a step.
const GLANCING: f32 = 0.1;
/// A body carries one that has under this share of its mass, and may let it creep at this share of the sleep speed.
const CARRIER: f32 = 0.25;
const CREEP: f32 = 0.01;
/// From this many times the bounce speed, the order in which the kernels solve a flat landing's points sends it sideways.
const HARD_LANDING: f32 = 3.0;
/// A landing is flat if its points are within this many slops of one level, and span this share of how far its smaller body reaches.
const FLATNESS: f32 = 4.0;
const WIDTH: f32 = 0.75;
/// An impact is at over this share of the bounce speed, and over this share of the speed with which its bodies move against each other.
const GENTLEST_IMPACT: f32 = 0.1;
const STEEPNESS: f32 = 0.5;
const ROCKING_STEEPNESS: f32 = 0.1;
/// A spin is about no principal axis if the inverse inertia turns it by this tangent.
const SKEW: f32 = 0.05;
/// A body tumbles if its spin moves its ends at over this share of its speed.
const TUMBLING: f32 = 0.1;
/// Under this many times its lighter body's weight, a contact in the kernels gives way at any number of sub-steps.
const CRUSHING: f32 = 2000.0;
/// The first body of a slender one's contact, whose normal is held, may turn by this many radians in a step.
const NORMAL_TURN: f32 = 0.05;
/// A point's arc may leave its tangent by this many slops in a step.
const ARC: f32 = 0.2;
/// The kernels follow a precession well up to this turn in a sub-step, in radians.
const PRECESSING_TURN: f32 = 0.25;

/// Why bodies need the direct solver, by how much trouble that is worth.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// It counts only among bodies that touch nothing immovable, whose angular momentum the held levers would change.
    Glance,
    /// Bodies that were apart meet. The kernels take several sub-steps to settle a blow's friction against its push, and meanwhile go on
    /// giving both, so a body may leave at a quarter of its speed more than it should. In a crowd that does not show.
    Impact,
    /// A block rocks gently, or a cone rolls, and the kernels would soon bring it to rest. Under a load, to change solvers would rock it more.
    Sway,
    /// A flat one. The kernels would pass it up a stack as a wave, which throws the top off.
    Landing,
    /// A body slides right out from under another, and would go on feeling its friction.
    KnockOut,
    Motion,
    Bounce,
    HardBounce,
}

impl Event {
    /// Whether so many linked `bodies`, among which so many `edges` run, are taken for it. The cost grows faster than the bodies or
    /// their loops, but soon ends if nothing `is_held` against the rest.
    pub(crate) fn takes(self, bodies: u32, edges: u32, is_held: bool) -> bool {
        let is_within = |most: u32, loops: u32| bodies <= most && edges < bodies + loops;
        (!is_held && is_within(12, 24))
            || match self {
                Self::Glance => false,
                Self::Landing => is_within(32, 3),
                Self::KnockOut => is_held && is_within(16, 16),
                Self::Impact => bodies <= 2,
                Self::Sway => bodies == 1,
                Self::Motion => is_within(8, 3),
                Self::Bounce => is_within(32, 6),
                Self::HardBounce => is_within(32, 32),
            }
    }
}

/// The points of a contact that will close in this step.
#[derive(Clone, Copy)]
struct Closing {
    fastest: f32,
    /// How many are as near as the first, and the square of the furthest that one of those is from it.
    abreast: usize,
    width_squared: f32,
    /// Whether it is a new touch, which may be a near miss that a held plane would stop.
    is_new: bool,
    /// Whether it is one that only the tangents of its bodies' turns would make, and their arcs may not.
    is_doubtful: bool,
    /// The acceleration with which gravity closes them.
    pull: f32,
}

/// What holds for a whole step.
pub(crate) struct Judge<'a, S: Geometry> {
    pub(crate) dt: f32,
    /// The length of the world's sub-steps, and the most that the kernels turn a body in one.
    pub(crate) h: f32,
    pub(crate) max_turn: f32,
    /// The length of the group's own.
    pub(crate) substep: f32,
    pub(crate) gravity: S::Vector,
    pub(crate) tolerances: &'a Tolerances,
}

impl<S: Geometry> Judge<'_, S> {
    /// Whether a body spins too fast for the kernels.
    #[inline]
    pub(crate) fn is_spinning(&self, motion: &Motion<S>, is_uneven: bool) -> bool {
        let most = if is_uneven { PRECESSING_TURN.min(self.max_turn) } else { self.max_turn };
        motion.angular.length_squared() * self.h * self.h > 0.8 * most * most
    }

    /// What happens at a contact, if it needs fresh geometry. `shapes` gives the least girth of its movable bodies, and whether
    /// one of those is slender. They `may_be_aloft` unless either touches something immovable.
    #[inline]
    pub(crate) fn event(
        &self,
        (lanes, lane): (&ContactLanes<S>, usize),
        bodies @ [(a, frame_a), (b, frame_b)]: [(&Motion<S>, &Frame<S>); 2],
        shapes: impl FnOnce() -> (f32, bool),
        may_be_aloft: bool,
    ) -> Option<Event> {
        let (dt, tolerances, manifold) = (self.dt, self.tolerances, &lanes.manifold);
        let crushing = CRUSHING * STANDARD_GRAVITY * tolerances.metre / frame_a.inverse_mass.max(frame_b.inverse_mass);
        // The impulse is quick to read, but may be that of a far longer step.
        let force = || S::Points::get(&manifold.points, lane).as_ref().iter().map(|point| point.force).sum::<f32>();
        if lanes.impulse.0[lane] > crushing * dt && force() > crushing && manifold.restitution.0[lane] == 0.0 {
            return Some(Event::Motion);
        }
        let spin_a = if frame_a.arm == 0.0 { S::Angular::ZERO } else { a.angular };
        let carried = S::orbit(spin_a, frame_b.center - frame_a.center);
        let slip = b.linear - a.linear - carried;
        let (speed, turning) = (slip.length(), (b.angular - spin_a).length() * frame_b.arm);
        let is_riding =
            speed + turning < tolerances.sleep_speed && frame_a.inverse_mass < CARRIER * frame_b.inverse_mass;
        // In the kernels only friction takes a rider round. One that a wall does, as in a drum, would creep by this much in a second.
        let pressing = |velocity: S::Vector| {
            frame_a.rotation.rotate(Pack::get(&manifold.cache.normal, lane)).dot(S::orbit(spin_a, velocity)).abs()
        };
        let is_carrier_turning = spin_a != S::Angular::ZERO;
        if is_riding && is_carrier_turning && pressing(carried) * (0.5 * dt) > CREEP * tolerances.sleep_speed {
            return Some(Event::Motion);
        } else if speed + turning < LEAST_BOUNCE * tolerances.bounce_speed {
            return None;
        }

        let (thinnest, is_slender) = shapes();
        let found = OnceCell::new();
        let closing = || *found.get_or_init(|| self.closing((lanes, lane), bodies, thinnest));
        let hard = 0.5 * tolerances.bounce_speed;
        if manifold.restitution.0[lane] > 0.0 {
            let Closing { fastest, pull, .. } = closing();
            let pressing = (pull / (STANDARD_GRAVITY * tolerances.metre)).clamp(LEAST_BOUNCE, 0.5);
            if fastest > tolerances.bounce_speed * pressing {
                return Some(if fastest > hard { Event::HardBounce } else { Event::Bounce });
            }
        }
        let (is_held, was_apart) = (frame_a.inverse_mass == 0.0, lanes.impulse.0[lane] == 0.0);
        if !is_held && !was_apart && speed * dt > frame_a.arm.max(frame_b.arm).max(thinnest) {
            return Some(Event::KnockOut);
        }
        // What slides over a turning wall would sink into it by this much in each step (Coriolis).
        if is_held && is_carrier_turning && pressing(slip) * dt * dt > ARC * slop_for(thinnest, tolerances) {
            return Some(Event::Motion);
        }
        let is_turning = match is_slender {
            true => turning * dt > SLENDER_TURNING * thinnest || spin_a.length() * dt > NORMAL_TURN,
            false => turning * dt > thinnest,
        };
        let arc =
            |(motion, frame): (&Motion<S>, &Frame<S>)| 0.5 * motion.angular.length_squared() * dt * dt * frame.arm;
        let is_eventful = is_turning
            || (arc(bodies[0]) + arc(bodies[1]) > ARC * slop_for(thinnest, tolerances) && closing().is_doubtful)
            || ((is_slender || speed * dt > thinnest) && { closing().fastest > hard || closing().is_new });
        if speed > tolerances.bounce_speed && manifold.count.0[lane] >= S::DIMENSIONS as f32 {
            let Closing { fastest, abreast, width_squared, .. } = closing();
            let reach = if is_held { frame_b.arm } else { frame_a.arm.min(frame_b.arm) };
            // A pillar's foot is far narrower than it is tall.
            let (width, is_tumbling) = (WIDTH * reach.min(2.0 * thinnest), turning >= TUMBLING * speed);
            if fastest > tolerances.bounce_speed && abreast >= S::DIMENSIONS && width_squared >= width * width {
                let is_hard = is_eventful || fastest > HARD_LANDING * tolerances.bounce_speed;
                // What tumbles is in no stack.
                return Some(match (is_tumbling, is_hard) {
                    (false, _) => Event::Landing,
                    (true, true) => Event::Motion,
                    (true, false) => Event::Impact,
                });
            }
        }
        // A ball on a curved track meets its faces at a slant, and the kernels would have it take several as one corner. A fast one has
        // no contact yet with those that it will meet.
        let is_on_track = is_held && frame_b.arm == 0.0;
        let is_on_face = is_held && manifold.count.0[lane] >= S::DIMENSIONS as f32;
        let steeper_than = |least: f32, share: f32| (least * tolerances.bounce_speed).max(share * (speed + turning));
        let least = match was_apart {
            true if is_on_track => Some(LEAST_BOUNCE * tolerances.bounce_speed),
            true => Some(steeper_than(GENTLEST_IMPACT, STEEPNESS)),
            // A block that rocks comes down on its other corner.
            false => is_on_face.then(|| steeper_than(GENTLEST_IMPACT, ROCKING_STEEPNESS)),
        };
        // A weighted ball is righted by its lever, which the kernels hold for the whole step.
        let is_weighted =
            is_held && manifold.is_ball.0[lane] > 0.0 && frame_b.arm > 0.0 && frame_b.arm < manifold.radii[1].0[lane];
        // A cone rolls on a line that turns. It spins about no principal axis, as a cylinder that rolls straight does.
        let rolls_round = || {
            let (spin, skewed) =
                (S::lift_angular(b.angular), S::lift_angular(frame_b.inverse_inertia.apply(b.angular)));
            spin.cross(skewed).length() > SKEW * spin.dot(skewed)
        };
        let is_on_line = || {
            let is_round = manifold.has_corners.0[lane] == 0.0 && manifold.radii[1].0[lane] == 0.0;
            S::DIMENSIONS == 3 && is_held && is_round && manifold.count.0[lane] == 2.0
        };
        let meets = || least.is_some_and(|least| closing().fastest > least);
        if !is_eventful && (is_weighted || (is_on_track && speed * dt > thinnest) || meets()) {
            return Some(Event::Impact);
        }
        let rocks = || is_on_face && !was_apart && closing().fastest > steeper_than(LEAST_BOUNCE, ROCKING_STEEPNESS);
        if !is_eventful && (rocks() || (is_on_line() && rolls_round())) {
            return Some(Event::Sway);
        }
        let is_glancing = || {
            let is_fast = (speed + turning) * dt > GLANCING * thinnest;
            may_be_aloft
                && match was_apart {
                    true => is_fast && closing().fastest > 0.0,
                    false => is_fast || spin_a.length() * dt > GLANCING * NORMAL_TURN,
                }
        };
        if is_eventful { Some(Event::Motion) } else { is_glancing().then_some(Event::Glance) }
    }

    fn closing(
        &self,
        (lanes, lane): (&ContactLanes<S>, usize),
        [(a, frame_a), (b, frame_b)]: [(&Motion<S>, &Frame<S>); 2],
        thinnest: f32,
    ) -> Closing {
        let (manifold, points) = (&lanes.manifold, S::Points::get(&lanes.manifold.points, lane));
        let (normal, points) = (
            frame_a.rotation.rotate(Pack::get(&manifold.cache.normal, lane)),
            &points.as_ref()[..manifold.count.0[lane] as usize],
        );
        let (is_bearing, slop) = (points.iter().any(|point| point.force > 0.0), slop_for(thinnest, self.tolerances));
        let pull = normal.dot(self.gravity) * (frame_a.gravity_scale - frame_b.gravity_scale);
        let gap = normal.dot(frame_b.center - frame_a.center) - manifold.radii[0].0[lane] - manifold.radii[1].0[lane];
        let (mut closing, mut first) =
            (Closing { fastest: 0.0, abreast: 0, width_squared: 0.0, is_new: false, is_doubtful: false, pull }, None);
        for point in points {
            let arms = [frame_a.rotation.rotate(point.on_a), frame_b.rotation.rotate(point.on_b)];
            let separation = gap + normal.dot(arms[1] - arms[0]);
            let approach =
                normal.dot(a.linear + S::orbit(a.angular, arms[0]) - b.linear - S::orbit(b.angular, arms[1]));
            // The last relax of a step already looks a sub-step into the next.
            if (approach + pull.max(0.0) * self.dt) * (self.dt + self.substep) > separation {
                closing.fastest = closing.fastest.max(approach);
                let (level, place) = *first.get_or_insert((separation, point.on_b));
                if (separation - level).abs() < FLATNESS * slop {
                    closing.abreast += 1;
                    closing.width_squared = closing.width_squared.max((point.on_b - place).length_squared());
                }
                let is_new = !is_bearing && separation > TOUCHING as f32 * slop;
                let inward = |motion: &Motion<S>, arm| S::orbit(motion.angular, S::orbit(motion.angular, arm));
                let arc = 0.5 * self.dt * self.dt * normal.dot(inward(b, arms[1]) - inward(a, arms[0]));
                closing.is_new |= is_new;
                closing.is_doubtful |= is_new && arc > ARC * slop && approach * self.dt - arc < separation + arc;
            }
        }
        closing
    }
}

/// Whether a body whose cores reach `arm` from its centre is too slender for the kernels to follow its turns.
#[inline]
pub(crate) fn is_slender(arm: f32, inner_radius: f32) -> bool {
    arm > SLENDER * inner_radius
}
