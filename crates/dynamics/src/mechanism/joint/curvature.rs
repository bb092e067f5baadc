//! What follows from a joint's rows turning as its bodies move: their curvature, and their geometric stiffness.

use tumult_math::glam::DVec3;

use crate::joint::data::JacobianKind;
use crate::mechanism::jacobian::{ARC, BLOCKS};
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::part::{Part, Role};
use crate::mechanism::link::{Link, lent};
use crate::mechanism::matrix::{Block, dot};
use crate::mechanism::spatial::{Spatial, linear_dofs, point_inertia, uniform};
use crate::mechanism::system::Row;
use crate::mechanism::weights::{Firmness, Timing};

/// An angle that leaves its tangent by more than this in one move has jumped, as an angle does at a half turn.
const JUMP: f64 = 0.3;

/// How far Newton's method has yet to go. Lengths count as shares of their joints' levers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Residual {
    pub(crate) curvature: f64,
    pub(crate) change: f64,
    /// The greatest change as a length.
    pub(crate) gap: f64,
    /// The work that the rows would do through the changes.
    pub(crate) work: f64,
}

impl<const N: usize> DirectJoint<N> {
    /// Measures it where the move in hand would end, and aims its rows off by the curvature that shows.
    pub(crate) fn look_ahead(&mut self, rows: &mut [Row<N>], links: &[Link], timing: &Timing, residual: &mut Residual) {
        let halfway = self.frames.kind.is_toothed().then(|| {
            let [a, b] = self.ends.map(|end| links[end].pose.advanced(links[end].moving, 0.5 * timing.h));
            self.frames.measure([&a, &b], &mut self.measure);
            self.slip_speed(links)
        });
        self.frames.measure(self.ends.map(|end| &links[end].ahead), &mut self.measure);
        if self.is_broken {
            return;
        }
        // Slip has no measure but its speed, which Simpson's rule sums. By its first speed alone, gears on a turning carrier would creep.
        let slip = halfway
            .map(|halfway| (rows[self.rows.start].speed + 4.0 * halfway + self.slip_speed(links)) * timing.h / 6.0);
        for (part, row) in self.parts.iter_mut().zip(&mut rows[self.rows.clone()]) {
            let (slot, is_linear) = (usize::from(part.slot), usize::from(part.dof) < linear_dofs(N));
            // An angular motor holds a spin, not an angle.
            if part.role == Role::Sway || (part.role == Role::Motor && !is_linear) {
                continue;
            }
            let error = self.measure.coordinates[slot] + slip.unwrap_or(0.0)
                - part.role.datum(slot, &self.dofs[usize::from(part.dof)]);
            let bend = Some(error - part.error - timing.h * row.speed)
                .filter(|bend| is_linear || bend.abs() < JUMP)
                .unwrap_or(0.0);
            let change = bend - timing.h * part.curvature;
            (part.curvature, row.target) = (bend * timing.rate, row.target - change * timing.rate);
            residual.work += row.impulse * change * timing.rate;
            let matters = match part.role {
                Role::Limit(side) => row.clamp == 0 || error * f64::from(side) < 0.0,
                Role::Spring => row.clamp == 0 && row.weight > Firmness::STIFF_SPRING * part.rigid,
                Role::Motor => row.clamp == 0,
                _ => true,
            };
            if matters {
                let (to_angle, to_length) = if is_linear { (self.reach.recip(), 1.0) } else { (1.0, self.reach) };
                residual.curvature = residual.curvature.max(bend.abs() * to_angle);
                residual.change = residual.change.max(change.abs() * to_angle);
                residual.gap = residual.gap.max(change.abs() * to_length);
            }
        }
    }

    /// How fast its teeth slip where it was last measured, at the links' moving velocities.
    fn slip_speed(&self, links: &[Link]) -> f64 {
        // Teeth have one row, unless a file's caches were damaged.
        let Some(part) = self.parts.first() else { return 0.0 };
        let jacobian = &self.measure.jacobians[usize::from(part.slot)];
        let carried = self.housing.map_or(Spatial::default(), |housing| links[housing].moving);
        (0..2).map(|side| dot(&jacobian[side], &(links[self.ends[side]].moving - carried).pack())).sum()
    }

    /// Takes the solve in hand for its force. A move gives half of that, and its relax the rest.
    pub(crate) fn expect_force(&mut self, rows: &[Row<N>]) {
        self.latest = self.resultant(rows) * 2.0;
    }

    /// Has its rows follow their tangents, which loses energy but is always stable.
    pub(crate) fn straighten(&mut self, rows: &mut [Row<N>]) {
        for (part, row) in self.parts.iter_mut().zip(&mut rows[self.rows.clone()]) {
            row.target += std::mem::take(&mut part.curvature);
        }
    }

    /// How fast a rod or a taut rope swings, in radians a second.
    pub(crate) fn swing_rate(&self, rows: &[Row<N>], links: &[Link], slop: f64) -> f64 {
        if !matches!(self.frames.kind, JacobianKind::Distance | JacobianKind::Pulley) || self.rows.is_empty() {
            return 0.0;
        }
        let velocities = [0, 1].map(|side| links[self.ends[side]].moving.at(self.arms[side]));
        let across =
            |velocity: DVec3, line: DVec3| velocity.cross(line).length() / (line.length_squared() + slop * slop);
        let anchors = [0, 1].map(|side| links[self.ends[side]].pose.center + self.arms[side]);
        match self.frames.grounds() {
            _ if rows[self.rows.clone()].iter().all(|row| row.impulse == 0.0) => 0.0,
            Some(grounds) => {
                across(velocities[0], anchors[0] - grounds[0]).max(across(velocities[1], anchors[1] - grounds[1]))
            }
            None => across(velocities[1] - velocities[0], anchors[1] - anchors[0]),
        }
    }

    /// Adds the geometric stiffness of a solve of positions to the `masses` of its movable links.
    pub(crate) fn stiffen_to_rejoin(&self, rows: &[Row<N>], masses: &mut [Block<N>]) {
        let Spatial { linear, angular } = self.resultant(rows);
        let is_rope = matches!(self.frames.kind, JacobianKind::Distance | JacobianKind::Pulley);
        // The slot after a rope's length has its curvature.
        let sway = if is_rope { linear.length() * self.measure.coordinates[1] } else { 0.0 };
        for (&end, arm) in self.ends.iter().zip(self.measure.arms) {
            let turning = linear.length() * arm.length() + sway * arm.length_squared() + angular.length();
            let Some(block) = masses.get_mut(end) else { continue };
            (0..N).for_each(|axis| block[axis][axis] += if axis < linear_dofs(N) { sway } else { turning });
        }
    }

    /// Adds its share to its links' geometric stiffness, for moves of `h` seconds.
    ///
    /// A force F on a lever r resists a turn about any axis across the lever with |F|·|r|. A rod of length l resists a move across
    /// it with |F| / l, and lends mass as a link lends inertia.
    #[inline]
    pub(crate) fn stiffen(&self, rows: &mut [Row<N>], links: &mut [Link], timing: &Timing) {
        let (force, torque) = (timing.h * self.latest.linear.length(), timing.h * self.latest.angular.length());
        let mut forces = [force; 2];
        if matches!(self.frames.kind, JacobianKind::Distance | JacobianKind::Pulley) {
            let (rows, is_pulley) = (&mut rows[self.rows.clone()], self.has_grounds());
            // A pulley's block takes up the pull on a load that has reached it.
            let pulls = [0, 1].map(|side| {
                let pull = |(part, row): (&Part, &Row<N>)| match usize::from(part.slot) {
                    0 => self.frames.rope_share(side) * row.impulse,
                    slot if slot == BLOCKS + side => row.impulse,
                    _ => 0.0,
                };
                timing.h * self.parts.iter().zip(&*rows).map(pull).sum::<f64>().abs()
            });
            for (part, row) in self.parts.iter().zip(rows).filter(|(part, _)| part.role == Role::Sway) {
                let slot = usize::from(part.slot);
                let stiffness = pulls[usize::from(slot > ARC)] * self.measure.coordinates[slot];
                row.weight = lent(stiffness, row.own_mass).min(Firmness::MOST_WEIGHT * row.own_mass);
            }
            if is_pulley {
                forces = pulls;
            }
        }
        for ((&end, arm), force) in self.ends.iter().zip(self.arms).zip(forces) {
            if N == 3 {
                // In the plane a torque does not turn with the body.
                links[end].stiffness.z_axis.z += force * arm.length();
            } else {
                links[end].stiffness += point_inertia(arm) * (force / arm.length().max(1e-30)) + uniform(torque);
            }
        }
    }
}
