//! The rows of a contact in a blow: an impulse that takes no time.

use crate::mechanism::contact::{DirectContact, Point, TOUCHING};
use crate::mechanism::link::Link;
use crate::mechanism::system::Row;
use crate::mechanism::weights::Timing;

/// A real impact lasts about this many seconds, in which its bodies give way by up to so many slops. Points that near are struck
/// together. Struck in turn, the edges of a face that is a hair's breadth off level would send it sideways at a fifth of its speed.
const IMPACT_TIME: f64 = 2e-3;
const IMPACT_DEPTH: f64 = 3.0;
/// But a face that is off level by this slope lands on its corner, however small it is.
const IMPACT_TILT: f64 = 0.02;

impl DirectContact {
    /// The acceleration with which forces close it. A body that something outside its assembly may hold up counts as at rest.
    fn pull(&self, links: &[Link], is_free: bool) -> f64 {
        let [a, b] = self.ends.map(|end| self.normal.dot(links[end].acceleration.linear));
        if is_free { a - b } else { a.max(-b) }
    }

    pub(crate) fn is_elastic(&self) -> bool {
        self.restitution > 0.0
    }

    /// The least approach at which it bounces.
    fn bounce_speed(&self, links: &[Link], timing: &Timing, is_free: bool) -> f64 {
        if self.restitution > 0.0 { timing.bounce_speed_under(self.pull(links, is_free)) } else { f64::INFINITY }
    }

    /// Whether a point touches, or would within the shortest move.
    fn touches(&self, point: &Point, approach: f64, timing: &Timing) -> bool {
        point.separation <= (TOUCHING * self.slop).max(approach * timing.shortest)
    }

    /// The greatest approach of its points that touch.
    pub(crate) fn striking_speed(&self, links: &[Link], timing: &Timing) -> Option<f64> {
        let velocities = self.ends.map(|end| links[end].velocity);
        let approaches = self.points.iter().map(|point| (point, Self::approach(self.normal, point, velocities)));
        approaches
            .filter(|&(point, approach)| self.touches(point, approach, timing))
            .map(|point| point.1)
            .reduce(f64::max)
    }

    /// Whether it calls for a blow at the links' velocities.
    pub(crate) fn is_struck(&self, links: &[Link], timing: &Timing, is_free: bool) -> bool {
        let least = self.bounce_speed(links, timing, is_free).min(timing.gentle_speed);
        self.striking_speed(links, timing).is_some_and(|speed| speed > least)
    }

    /// Sets its rows for a blow in which the fastest point has this `speed`, and returns whether it bounces.
    ///
    /// An elastic contact that is not approaching takes no part, and gets its turn in a later blow. That passes an impulse along a
    /// row of balls, and keeps the energy (Smith and others, "Reflections on Simultaneous Impact", 2012).
    pub(crate) fn aim_blow<const N: usize>(
        &mut self,
        rows: &mut [Row<N>],
        links: &[Link],
        (timing, speed): (&Timing, f64),
        [is_free, is_jointed]: [bool; 2],
    ) -> bool {
        let (least, [a, b]) = (self.bounce_speed(links, timing, is_free), self.ends.map(|end| &links[end]));
        // Poses in free flight lead the velocities by half a move, so the speed that goes with their height is this much more.
        let lag = 0.5 * timing.flight * self.normal.dot(a.acceleration.linear - b.acceleration.linear);
        // A link may not have been flying, and would gain it at each rattle.
        let (lag, mut bounces) = (if is_jointed { lag.min(0.0) } else { lag }, false);
        let is_dead = self.restitution == 0.0 && self.striking_speed(links, timing).is_some();
        let depth = if is_dead { (IMPACT_TIME * speed).min(IMPACT_DEPTH * self.slop) } else { f64::NEG_INFINITY };
        let Some(&lowest) = self.points.iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) else {
            return false;
        };
        let is_level = |point: &Point| {
            point.separation < depth.min(lowest.separation + IMPACT_TILT * point.arms[1].distance(lowest.arms[1]))
        };
        for (index, row) in rows[self.first_row..][..self.points.len()].iter_mut().enumerate() {
            let approach = Self::approach(self.normal, &self.points[index], [a.velocity, b.velocity]);
            let takes_part = is_level(&self.points[index])
                || (self.touches(&self.points[index], approach, timing)
                    && (self.restitution == 0.0 || approach > 0.5 * timing.least_bounce_speed()));
            let rebounds = takes_part && approach > least;
            row.aim_blow(if takes_part { [0.0, f64::INFINITY] } else { [0.0; 2] });
            row.target = if rebounds { (self.restitution * (approach + lag) + lag).max(0.0) } else { 0.0 };
            (self.points[index].approach, bounces) = (approach, bounces || rebounds);
        }
        for friction in &self.frictions {
            rows[friction.first_row..][..friction.count].iter_mut().for_each(|row| row.aim_blow([0.0; 2]));
        }
        self.align_friction(rows, links);
        bounces
    }

    /// Has those of a lone body's points that bore a load, and that the blow in hand lifts off, bear it for as long as they truly would have.
    ///
    /// Velocities lag poses by half a move, so the load of that time is still to come. So is that of the `wait` until the struck point
    /// really arrives. Without it, a rocking block would lose a tenth of its energy too much at each landing.
    pub(crate) fn bear_until_lifted<const N: usize>(
        &self,
        rows: &mut [Row<N>],
        links: &[Link],
        timing: &Timing,
        wait: f64,
    ) {
        let [a, b] = self.ends.map(|end| &links[end]);
        for (point, row) in self.points.iter().zip(&mut rows[self.first_row..]) {
            let leaving = -Self::approach(self.normal, point, [a.velocity, b.velocity]);
            if row.impulse <= 0.0 && point.force > 0.0 && leaving > 0.0 {
                row.bounds =
                    [(point.force * (0.5 * timing.flight + wait)).min((a.mass + b.mass) * leaving), f64::INFINITY];
            }
        }
    }

    /// The seconds until the last of the points that the blow in hand strikes would have arrived.
    pub(crate) fn wait<const N: usize>(&self, rows: &[Row<N>]) -> f64 {
        let struck = self
            .points
            .iter()
            .zip(&rows[self.first_row..])
            .filter(|(point, row)| row.impulse > 0.0 && point.approach > 0.0);
        struck.map(|(point, _)| point.separation / point.approach).fold(0.0, f64::max)
    }

    /// No less than the work of the blow in hand.
    pub(crate) fn blow_work<const N: usize>(&self, rows: &[Row<N>]) -> f64 {
        let of_point = |(point, row): (&Point, &Row<N>)| {
            if row.target > 0.0 { (0.5 * row.impulse * (row.target - point.approach)).max(0.0) } else { 0.0 }
        };
        self.points.iter().zip(&rows[self.first_row..]).map(of_point).sum::<f64>() + self.conveyor_work(rows)
    }
}
