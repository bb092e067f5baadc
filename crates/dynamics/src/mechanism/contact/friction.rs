//! The rows of a contact's friction against sliding, twisting and rolling.

use tumult_math::glam::DVec3;

use crate::mechanism::contact::{DirectContact, Friction, Resists};
use crate::mechanism::link::Link;
use crate::mechanism::spatial::{about, along};
use crate::mechanism::system::{Edge, Row};
use crate::mechanism::weights::{Firmness, Weigher};

/// Friction's bound follows the normal impulse to this share.
const FRICTION_TOLERANCE: f64 = 0.02;
/// Speeds here are in the slop a second, and spins in this many radians a second.
const UNIT_SPIN: f64 = 0.05;
/// Slower than this, friction that was at its bound has stuck.
const STUCK: f64 = 0.02;
/// Friction that sticks takes up its whole bound in one solve at this speed.
const YIELDING: f64 = 1.0;
/// It is no softer than this many times its own bodies' mass.
const LEAST_FIRMNESS: f64 = 32.0;

impl DirectContact {
    /// Adds the rows, after those of its points, for moves of `h` seconds.
    pub(super) fn add_friction<const N: usize>(
        &mut self,
        (rows, edge): (&mut Vec<Row<N>>, Edge),
        links: &[Link],
        weigher: &Weigher,
        h: f64,
    ) {
        let tangents =
            if N == 3 { (DVec3::Z.cross(self.normal), DVec3::Z) } else { self.normal.any_orthonormal_pair() };
        let kinds = [
            (Resists::Sliding, self.friction > 0.0, if N == 3 { 1 } else { 2 }, [tangents.0, tangents.1, self.normal]),
            (Resists::Twisting, self.friction > 0.0 && N > 3 && self.points.len() > 1, 1, [self.normal; 3]),
            (Resists::Rolling, self.rolling > 0.0, if N == 3 { 1 } else { 3 }, [DVec3::Z, DVec3::X, DVec3::Y]),
        ];
        self.frictions.clear();
        for (resists, _, count, axes) in kinds.into_iter().filter(|kind| kind.1) {
            let weights @ [rigid, _] =
                weigher.weight(Firmness::Elastic, &self.jacobian::<N>(resists, axes[0]), self.ends, links);
            let (impulse, bound) = (self.friction_forces[resists as usize] * h, self.bound(resists, rows));
            self.frictions.push(Friction { resists, first_row: rows.len(), count, axes, rigid, firm_rows: count });
            let row = |&axis: &DVec3| {
                Row::new(edge, self.jacobian(resists, axis), weights, [-bound, bound], impulse.dot(axis))
            };
            rows.extend(axes[..count].iter().map(row));
        }
        self.align_friction(rows, links);
    }

    /// Turns its friction's rows to their slips at the links' moving velocities, and takes their impulses as given.
    pub(crate) fn align_friction<const N: usize>(&mut self, rows: &mut [Row<N>], links: &[Link]) {
        for index in 0..self.frictions.len() {
            let mut friction = self.frictions[index];
            self.align(&mut friction, rows, links);
            self.frictions[index] = friction;
        }
    }

    /// Sets its friction's rows for a move that is `ratio` times as long as the last solve's, in which the second body's anchor is to
    /// leave the first's at the velocity `slip`.
    pub(super) fn aim_friction<const N: usize>(&self, rows: &mut [Row<N>], ratio: f64, slip: DVec3) {
        for friction in &self.frictions {
            let bound = ratio * self.bound(friction.resists, rows);
            for (index, (row, axis)) in
                rows[friction.first_row..][..friction.count].iter_mut().zip(friction.axes).enumerate()
            {
                // Going on from its last impulse, a row that sticks is a stiff spring, and does not creep.
                let base = if index < friction.firm_rows { (ratio * row.impulse).clamp(-bound, bound) } else { 0.0 };
                (row.base, row.given, row.bounds) = (base, 0.0, [-bound, bound]);
                row.target = if friction.resists == Resists::Sliding { slip.dot(axis) } else { 0.0 };
            }
        }
    }

    /// No less than the work that its conveyor did in the solve in hand.
    #[inline]
    pub(crate) fn conveyor_work<const N: usize>(&self, rows: &[Row<N>]) -> f64 {
        self.frictions.first().map_or(0.0, |sliding| sliding.impulse(rows).dot(self.conveyor).max(0.0))
    }

    #[inline]
    fn surface_anchor(&self) -> [DVec3; 2] {
        [self.anchor[0] + self.normal * self.radii[0], self.anchor[1] - self.normal * self.radii[1]]
    }

    #[inline]
    fn jacobian<const N: usize>(&self, resists: Resists, axis: DVec3) -> [[f64; N]; 2] {
        if resists == Resists::Sliding { along(axis, self.surface_anchor()) } else { about(axis) }
    }

    /// The most impulse that friction can give, for the normal impulses in hand.
    #[inline]
    pub(super) fn bound<const N: usize>(&self, resists: Resists, rows: &[Row<N>]) -> f64 {
        let points = self
            .points
            .iter()
            .zip(&rows[self.first_row..])
            .map(|(point, row)| (point.twist_radius, row.impulse.max(0.0)));
        match resists {
            Resists::Sliding => self.friction * points.map(|(_, impulse)| impulse).sum::<f64>(),
            Resists::Twisting => self.friction * points.map(|(radius, impulse)| radius * impulse).sum::<f64>(),
            Resists::Rolling => self.rolling * points.map(|(_, impulse)| impulse).sum::<f64>(),
        }
    }

    #[inline]
    fn unit_speed(&self, friction: &Friction) -> f64 {
        if friction.resists == Resists::Sliding { self.slop } else { UNIT_SPIN }
    }

    /// The weight of a row that may stick. One that is firmer than its bound calls for flickers between the two ends of that.
    #[inline]
    fn firm_weight<const N: usize>(&self, friction: &Friction, row: &Row<N>, bound: f64) -> f64 {
        let slip = YIELDING * self.unit_speed(friction);
        (bound / slip).max(LEAST_FIRMNESS * row.own_mass).min(friction.rigid)
    }

    fn align<const N: usize>(&self, friction: &mut Friction, rows: &mut [Row<N>], links: &[Link]) {
        let (bound, [a, b]) = (self.bound(friction.resists, rows), self.ends.map(|end| links[end].moving));
        let (impulse, slides) = (friction.impulse(rows), friction.resists == Resists::Sliding);
        let slip = if slides {
            let anchor = self.surface_anchor();
            (b.at(anchor[1]) - a.at(anchor[0]) - self.conveyor).reject_from_normalized(self.normal)
        } else {
            b.angular - a.angular
        };
        let speed = slip.length();
        let least = if rows[friction.first_row].clamp == 0 { YIELDING } else { STUCK };
        let slips = speed > least * self.unit_speed(friction);
        if let Some(first) = if slips { -slip } else { impulse }.try_normalize().filter(|_| friction.count > 1) {
            let second = if slides { self.normal.cross(first) } else { first.any_orthonormal_vector() };
            friction.axes = [first, second, first.cross(second)];
        }
        friction.firm_rows = if slips { 1 } else { friction.count };
        for (index, row) in rows[friction.first_row..][..friction.count].iter_mut().enumerate() {
            let (axis, firm) = (friction.axes[index], self.firm_weight(friction, row, bound));
            (row.jacobian, row.impulse, row.given) =
                (self.jacobian(friction.resists, axis), impulse.dot(axis), impulse.dot(axis));
            row.target = if slides { self.conveyor.dot(axis) } else { 0.0 };
            (row.weight, row.base) =
                if index < friction.firm_rows { (firm, row.given) } else { ((bound / speed).min(firm), 0.0) };
            if friction.count > 1 {
                row.clamp = i8::from(index == 0 && (slips || row.clamp != 0));
            }
        }
    }

    /// Bounds its friction by the normal impulses that a solve has found. Returns whether that calls for another.
    pub(crate) fn bound_friction<const N: usize>(&self, rows: &mut [Row<N>]) -> bool {
        let mut is_wrong = false;
        for friction in &self.frictions {
            let bound = self.bound(friction.resists, rows);
            for (index, row) in rows[friction.first_row..][..friction.count].iter_mut().enumerate() {
                let firm = self.firm_weight(friction, row, bound);
                if index < friction.firm_rows && firm > 4.0 * row.weight {
                    (row.weight, is_wrong) = (firm, true);
                }
                let held = if row.clamp == 0 { row.impulse.abs().max(bound) } else { row.bounds[1] };
                is_wrong |= (held - bound).abs() > FRICTION_TOLERANCE * held.max(bound);
                if row.bounds[1] == 0.0 {
                    row.clamp = 0;
                }
                row.bounds = [-bound, bound];
            }
        }
        is_wrong
    }
}
