//! The rows of a contact that is solved directly: its points, their `friction`, and their `blow`s. `state` converts it from and to
//! the form that the narrow phase and the lanes have.
//!
//! It lasts until its pair is collided again. Meanwhile its separations are followed to first order, and its normal and levers turn as
//! both bodies turn together. It is a stiff spring, as in the contact kernels, but tuned for its whole assembly's mass.

mod blow;
mod friction;
mod state;

use arrayvec::ArrayVec;
use tumult_collide::shape::PieceIndex;
use tumult_math::glam::DVec3;

use crate::mechanism::link::Link;
use crate::mechanism::matrix::dot;
use crate::mechanism::spatial::{BodyPose, Spatial, along};
use crate::mechanism::system::{Row, System};
use crate::mechanism::weights::{Firmness, Timing, Weigher};
use crate::solver::softness::{CENTRAL, TWISTING};

/// A turn of less than this in a move, in radians, is not followed.
const NO_TURN: f64 = 2e-5;
/// A point that is nearer than this share of its pair's slop touches.
pub(crate) const TOUCHING: f64 = 0.1;

#[derive(Clone, Copy)]
struct Point {
    /// From each centre to its end on that body's core.
    arms: [DVec3; 2],
    separation: f64,
    /// The lever of its friction against twisting.
    twist_radius: f64,
    /// Its speed of approach before the move or the blow in hand.
    approach: f64,
    /// Its force as its row was made, or was last read.
    force: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Resists {
    Sliding,
    Twisting,
    Rolling,
}

/// Friction in one, two or three directions, whose impulse is bounded in length.
///
/// A row's bounds make a box, not a ball. So the first row is turned to the slip, or while it sticks to the impulse. A slip v
/// across that turns an impulse of length B by v over the whole slip, which is a weight of B over the whole slip.
#[derive(Clone, Copy)]
struct Friction {
    resists: Resists,
    first_row: usize,
    count: usize,
    axes: [DVec3; 3],
    /// The most that a row may weigh.
    rigid: f64,
    /// How many of its rows are firm: all while it sticks, and otherwise the one along the slip.
    firm_rows: usize,
}

/// What two colliders have done to each other in this step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// The normal impulse, and the part of that which came in hits.
    pub(crate) impulse: f64,
    pub(crate) hit_impulse: f64,
    /// The sum of each hit's point times its impulse.
    pub(crate) hit_moment: DVec3,
    /// Those of the fastest hit.
    pub(crate) hit_speed: f64,
    pub(crate) hit_normal: DVec3,
}

impl Tally {
    pub(crate) fn add(&mut self, other: &Self) {
        (self.impulse, self.hit_impulse) = (self.impulse + other.impulse, self.hit_impulse + other.hit_impulse);
        self.hit_moment += other.hit_moment;
        if other.hit_speed > self.hit_speed {
            (self.hit_speed, self.hit_normal) = (other.hit_speed, other.hit_normal);
        }
    }
}

#[derive(Clone)]
pub(crate) struct DirectContact {
    /// Its pair's place in its assembly's list.
    pub(crate) pair: usize,
    pub(crate) pieces: [PieceIndex; 2],
    pub(crate) ends: [usize; 2],
    pub(crate) normal: DVec3,
    radii: [f64; 2],
    /// For each side, whether its points are fixed in its body, so that their levers turn with that.
    pivots: [bool; 2],
    slop: f64,
    /// From each centre to the friction anchor on that body's core.
    anchor: [DVec3; 2],
    points: ArrayVec<Point, 4>,
    first_row: usize,
    frictions: ArrayVec<Friction, 3>,
    friction: f64,
    /// Its [share](crate::solver::softness::MEAN_RADII) of its points' distance from the anchor, at which friction resists twisting.
    mean_radius: f64,
    rolling: f64,
    restitution: f64,
    pub(crate) push_speed: f64,
    conveyor: DVec3,
    /// By what they resist, as the rows were made or were last read.
    friction_forces: [DVec3; 3],
    pub(crate) tally: Tally,
}

impl DirectContact {
    /// Takes a normal, and measures its points along that.
    pub(crate) fn measure(&mut self, normal: DVec3, links: &[Link]) {
        let between = links[self.ends[1]].pose.center - links[self.ends[0]].pose.center;
        let (mut anchor, mut weights) = ([DVec3::ZERO; 2], 0.0);
        for Point { arms, separation, .. } in &mut self.points {
            *separation = normal.dot(between + arms[1] - arms[0]) - self.radii[0] - self.radii[1];
            // Friction acts among the points that bear, not those that are only near.
            let weight = 1.0 / (1.0 + (separation.max(0.0) / (TOUCHING * self.slop)).powi(2));
            (anchor, weights) = ([anchor[0] + arms[0] * weight, anchor[1] + arms[1] * weight], weights + weight);
        }
        (self.normal, self.anchor) = (normal, anchor.map(|sum| sum / weights));
        let [a, b] = self.ends.map(|end| &links[end]);
        if weights > 2.5 && normal.dot(b.velocity.angular - a.velocity.angular).abs() > TWISTING.into() {
            let is_first_lighter = a.mass > 0.0 && (a.mass < b.mass || b.mass == 0.0);
            let offset = self.anchor[usize::from(!is_first_lighter)].reject_from_normalized(normal);
            if offset.length() < f64::from(CENTRAL) * self.points[0].arms[1].distance(self.anchor[1]) {
                self.anchor = self.anchor.map(|arm| arm - offset);
            }
        }
        self.points
            .iter_mut()
            .for_each(|point| point.twist_radius = point.arms[1].distance(self.anchor[1]) * self.mean_radius);
    }

    /// The least of its points' separations.
    pub(crate) fn separation(&self) -> f64 {
        self.points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min)
    }

    /// From each centre to a point of it on that body's core.
    pub(crate) fn arms(&self) -> [DVec3; 2] {
        self.points[0].arms
    }

    #[inline]
    fn approach(normal: DVec3, point: &Point, [a, b]: [Spatial; 2]) -> f64 {
        normal.dot(a.at(point.arms[0]) - b.at(point.arms[1]))
    }

    /// In how many seconds the first of its points that are apart will touch, at the links' moving velocities.
    ///
    /// A move of t seconds closes it by (v + a·t)·t. It is aimed at the middle of the range in which it touches.
    pub(crate) fn arrival(&self, links: &[Link]) -> f64 {
        let ([a, b], touching) = (self.ends.map(|end| &links[end]), TOUCHING * self.slop);
        let precession =
            |link: &Link| if link.is_uneven { link.moving.angular.length_squared() * link.arm } else { 0.0 };
        let pull = self.normal.dot(a.acceleration.linear - b.acceleration.linear).max(0.0)
            + 0.5 * (precession(a) + precession(b));
        let rate = |point: &Point| {
            let (speed, gap) =
                (Self::approach(self.normal, point, [a.moving, b.moving]), point.separation - 0.5 * touching);
            (speed + (speed * speed + 4.0 * pull * gap).sqrt()) / (2.0 * gap)
        };
        self.points.iter().filter(|point| point.separation > touching).map(rate).fold(0.0, f64::max).recip()
    }

    pub(crate) fn add_rows<const N: usize>(
        &mut self,
        system: &mut System<N>,
        links: &[Link],
        weigher: &Weigher,
        h: f64,
    ) {
        let edge = system.edge(self.ends);
        self.first_row = system.rows.len();
        for point in &self.points {
            let jacobian = along(self.normal, point.arms);
            let weights = weigher.weight(Firmness::Elastic, &jacobian, self.ends, links);
            system.rows.push(Row::new(edge, jacobian, weights, [0.0, f64::INFINITY], point.force * h));
        }
        self.add_friction((&mut system.rows, edge), links, weigher, h);
    }

    /// Whether any of its points pushes in the solve in hand.
    pub(crate) fn bears<const N: usize>(&self, rows: &[Row<N>]) -> bool {
        rows[self.first_row..][..self.points.len()].iter().any(|row| row.impulse > 0.0)
    }

    /// Takes its forces out of its rows, whose solve was for a move of 1 / `rate` seconds.
    pub(crate) fn read_forces<const N: usize>(&mut self, rows: &[Row<N>], rate: f64) {
        self.points
            .iter_mut()
            .zip(&rows[self.first_row..])
            .for_each(|(point, row)| point.force = row.impulse.max(0.0) * rate);
        for friction in &self.frictions {
            self.friction_forces[friction.resists as usize] = friction.impulse(rows) * rate;
        }
    }

    /// Sets its rows for a move, which is `ratio` times as long as the last solve's.
    ///
    /// A stack that is on loan from the kernels `keeps_sag`: within the slop a point only goes on bearing its load. To push it out would
    /// lift the stack, and the energy for that would be taken from whatever bounces on it.
    pub(crate) fn aim_move<const N: usize>(
        &mut self,
        rows: &mut [Row<N>],
        links: &[Link],
        timing: &Timing,
        (ratio, keeps_sag): (f64, bool),
    ) {
        let [a, b] = self.ends.map(|end| &links[end]);
        // What is carried round goes along the chord, not the tangent, or it would creep outward.
        let spin = Self::common_spin([a, b], |link| link.velocity, 0.0);
        let carried = spin.cross(spin.cross(b.pose.center - a.pose.center));
        // So does a corner, or a core, that goes round its body's centre of mass.
        let owns = [0, 1].map(|side| self.pivots[side].then(|| [a, b][side].velocity.angular - spin));
        // And what crosses a turning wall is carried round by one part of it after another (Coriolis).
        let coriolis =
            if Self::is_wall(a) { spin.cross(Self::crossing([a, b], |link| link.velocity)) } else { DVec3::ZERO };
        let chord = |arms: [DVec3; 2], crossings: f64| {
            let inward = |side: usize| owns[side].map_or(DVec3::ZERO, |own| own.cross(own.cross(arms[side])));
            (carried + coriolis * crossings + inward(0) - inward(1)) * (0.5 * timing.h)
        };
        for (point, row) in self.points.iter_mut().zip(&mut rows[self.first_row..]) {
            let push_from = |depth: f64| timing.pushing_speed(depth.max(0.0), self.slop).min(self.push_speed);
            let mut push = push_from(-point.separation);
            if keeps_sag {
                push = push.min(ratio * row.impulse.max(0.0) / row.weight + push_from(-point.separation - self.slop));
            }
            (row.base, row.given, row.bounds) = (0.0, 0.0, [0.0, f64::INFINITY]);
            row.target = push - point.separation.max(0.0) * timing.rate + chord(point.arms, 2.0).dot(self.normal);
            point.approach = Self::approach(self.normal, point, [a.velocity, b.velocity]);
        }
        self.aim_friction(rows, ratio, self.conveyor + chord(self.anchor, 1.0));
    }

    /// Follows a move that stands, and sets its rows to take away the speeds that would close it, and those of its push.
    pub(crate) fn aim_relax<const N: usize>(&mut self, rows: &mut [Row<N>], links: &[Link], timing: &Timing) {
        let has_turned = self.turn_with_bodies(links, timing.h);
        let (velocities, is_elastic) = (self.ends.map(|end| links[end].moving.pack()), self.is_elastic());
        for (point, row) in self.points.iter_mut().zip(&mut rows[self.first_row..]) {
            let mut speed = row.speed;
            if has_turned {
                row.jacobian = along(self.normal, point.arms);
                speed = 0.5 * (speed + dot(&row.jacobian[0], &velocities[0]) + dot(&row.jacobian[1], &velocities[1]));
            }
            let was_apart = point.separation > TOUCHING * self.slop;
            point.separation += timing.h * speed;
            (row.base, row.given, row.target) = (row.impulse, row.impulse, 0.0);
            // One that has only just arrived is left for a blow.
            if row.impulse <= 0.0 && (point.separation > 0.0 || point.approach > timing.least_bounce_speed()) {
                row.fix(row.impulse);
            } else if is_elastic && was_apart && point.approach > timing.least_bounce_speed() {
                // So is one that a push has brought there early. It has been stopped at the surface, and gets its speed back to bounce with.
                row.fix(0.0);
            }
        }
        self.align_friction(rows, links);
    }

    /// Whether a first body is immovable, and turns the normal with it.
    #[inline]
    fn is_wall(link: &Link) -> bool {
        link.mass == 0.0 && link.arm > 0.0
    }

    /// The velocity at which the second body's centre crosses the first body.
    #[inline]
    fn crossing([a, b]: [&Link; 2], velocity: impl Fn(&Link) -> Spatial) -> DVec3 {
        velocity(b).linear - velocity(a).at(b.pose.center - a.pose.center)
    }

    /// All of a wall's spin. Of another first body's, the share that the second has too, and with which it went round the first in the last `h` seconds.
    #[inline]
    fn common_spin([a, b]: [&Link; 2], velocity: impl Fn(&Link) -> Spatial, h: f64) -> DVec3 {
        let (spin, relative) = (velocity(a).angular, velocity(b).linear - velocity(a).linear);
        if spin == DVec3::ZERO || Self::is_wall(a) {
            return spin;
        }
        let carried = spin.cross(b.pose.center - a.pose.center - relative * (0.5 * h));
        let shares =
            [spin.dot(velocity(b).angular) / spin.length_squared(), carried.dot(relative) / carried.length_squared()];
        spin * shares.into_iter().fold(1.0, f64::min).max(0.0)
    }

    /// Turns its normal and levers as far as its bodies have turned as one in a move, and the levers of one that pivots as far as that has.
    /// Returns whether anything has turned at all.
    fn turn_with_bodies(&mut self, links: &[Link], h: f64) -> bool {
        let (spin, mut rolls) = (Self::common_spin(self.ends.map(|end| &links[end]), |link| link.moving, h), false);
        for side in (0..2).filter(|&side| self.pivots[side]) {
            let own = Spatial::new(DVec3::ZERO, links[self.ends[side]].moving.angular - spin);
            if own.angular.length_squared() * h * h >= NO_TURN * NO_TURN {
                let turn = BodyPose::default().advanced(own, h).rotation;
                self.points.iter_mut().for_each(|point| point.arms[side] = turn * point.arms[side]);
                (self.anchor[side], rolls) = (turn * self.anchor[side], true);
            }
        }
        if spin.length_squared() * h * h < NO_TURN * NO_TURN {
            return rolls;
        }
        let turn = BodyPose::default().advanced(Spatial::new(DVec3::ZERO, spin), h).rotation;
        let arms = self.points.iter_mut().flat_map(|point| &mut point.arms).chain(&mut self.anchor);
        let axes = self
            .frictions
            .iter_mut()
            .flat_map(|friction| &mut friction.axes)
            .chain([&mut self.normal, &mut self.conveyor]);
        arms.chain(axes).for_each(|vector| *vector = turn * *vector);
        let [a, b] = self.ends.map(|end| &links[end]);
        if Self::is_wall(a) {
            // The wall's points are kept beside the other's, or they would have its speed at another place.
            let between = b.pose.center - a.pose.center;
            for arms in self.points.iter_mut().map(|point| &mut point.arms).chain([&mut self.anchor]) {
                arms[0] += (between + arms[1] - arms[0]).reject_from_normalized(self.normal);
            }
        }
        true
    }

    /// Takes note of a move and its relax, or of a blow, in which all its impulse counts as a hit.
    pub(crate) fn settle<const N: usize>(&mut self, rows: &[Row<N>], links: &[Link], timing: &Timing, is_blow: bool) {
        let surface = links[self.ends[1]].pose.center - self.normal * self.radii[1];
        for (point, row) in self.points.iter().zip(&rows[self.first_row..]).filter(|(_, row)| row.impulse > 0.0) {
            let hit_impulse = if is_blow || point.approach > timing.bounce_speed { row.impulse } else { 0.0 };
            let (hit_moment, hit_speed) = ((surface + point.arms[1]) * hit_impulse, point.approach);
            self.tally.add(&Tally {
                impulse: row.impulse,
                hit_impulse,
                hit_moment,
                hit_speed,
                hit_normal: self.normal,
            });
        }
    }
}

impl Friction {
    #[inline]
    fn impulse<const N: usize>(&self, rows: &[Row<N>]) -> DVec3 {
        rows[self.first_row..][..self.count].iter().zip(self.axes).map(|(row, axis)| axis * row.impulse).sum()
    }
}
