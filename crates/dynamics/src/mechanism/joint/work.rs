//! Bounds the work that a joint does on its bodies, for the [ledger](crate::mechanism::conservation) of their energy.
//!
//! A stiff spring on a long lever is stretched by any error in a move, and would hand that on as motion. So springs may give only what
//! their stored energy falls by, and are charged for all that it rises by.

use crate::mechanism::conservation::Work;
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::part::{Part, Role, Spring};
use crate::mechanism::link::LAG;
use crate::mechanism::system::Row;
use crate::mechanism::weights::Timing;

impl<const N: usize> DirectJoint<N> {
    /// The energy in its springs, for moves of `h` seconds with `left` seconds of the step to go.
    ///
    /// With a stretch x, and a lent mass μ at the speed v, their integrator keeps (k·x² − μ·v·x / h + μ·v²) / 2. The middle term is
    /// there because velocities lag poses by half a move.
    pub(super) fn stored_energy(&self, h: f64, left: f64) -> f64 {
        let springs = || self.parts.iter().filter(|part| part.role == Role::Spring);
        let group = Part::group::<N>;
        let read =
            |part: &Part| (Spring::new(part, &self.dofs[usize::from(part.dof)], h), part.error + part.pace * left);
        let pull_squared = |part: &Part| {
            let (spring, stretch) = read(part);
            (spring.stiffness * stretch).powi(2)
        };
        let mut stored = 0.0;
        for part in springs() {
            let (axis, (spring, stretch)) = (&self.dofs[usize::from(part.dof)], read(part));
            // Past its cap it gives only this share of k·x, and its energy grows in proportion to the stretch.
            let share = if axis.is_spring_capped() {
                let squared = match self.caps_length[group(part)] {
                    true => springs().filter(|other| group(other) == group(part)).map(pull_squared).sum(),
                    false => pull_squared(part),
                };
                (f64::from(axis.spring_cap) / squared.sqrt()).min(1.0)
            } else {
                1.0
            };
            let elastic = (2.0 - share) * spring.stiffness * stretch * stretch;
            stored += 0.5 * share * (elastic + spring.lent * spring.lent_speed * (spring.lent_speed - stretch / h));
        }
        stored
    }

    /// Takes note of the speeds after a move and its relax, and adds the work that it did and the energy that it took.
    #[inline]
    pub(crate) fn settle(&mut self, rows: &[Row<N>], timing: &Timing, work: &mut Work) {
        let (mut of_springs, mut of_targets) = (0.0, 0.0);
        let mut is_ideal = self.loop_length.is_none() && !self.has_springs && !self.has_given_way();
        for (part, row) in self.parts.iter_mut().zip(&rows[self.rows.clone()]) {
            match part.role {
                Role::Sway => part.last_speed = row.speed + LAG * (part.last_speed - row.speed),
                Role::Spring => {
                    let speeds = [std::mem::replace(&mut part.settled_speed, row.speed), part.last_speed, row.speed];
                    of_springs += speeds.into_iter().map(|speed| row.impulse * speed).fold(f64::MIN, f64::max);
                    of_targets += (row.impulse * part.pace).max(0.0);
                    part.last_lent = Spring::new(part, &self.dofs[usize::from(part.dof)], timing.h).lent;
                }
                Role::Motor => (work.done, is_ideal) = (work.done + (row.impulse * row.target).max(0.0), false),
                Role::Lock | Role::Limit(_) => {
                    work.done += (row.impulse * part.pace).max(0.0);
                    // It stops dead whatever speed it had, as when a rope goes taut or the game pushes one link.
                    work.spent += (row.impulse * std::mem::replace(&mut part.settled_speed, row.speed)).abs();
                    is_ideal &= row.impulse == 0.0 || (part.pace == 0.0 && part.error.abs() < timing.slop);
                }
            }
        }
        if !is_ideal {
            work.spent = f64::INFINITY;
        }
        if self.has_springs && !self.has_given_way() {
            let after = self.stored_energy(timing.h, timing.left - timing.h);
            // The energy also jumps as moves change in length, and a mechanism whose pace sets that length could pump it.
            of_springs = of_springs.min(of_targets + self.opening - after) + (self.stored - self.opening);
            (self.stored, work.stored) = (after, work.stored + after);
            work.waver += self.waver(rows, timing);
        }
        work.done += of_springs;
    }

    /// How far its springs' energy could jump by a change in the length of moves.
    fn waver(&self, rows: &[Row<N>], timing: &Timing) -> f64 {
        let springs = self.parts.iter().zip(&rows[self.rows.clone()]).filter(|(part, _)| part.role == Role::Spring);
        springs.map(|(part, row)| (row.impulse * part.last_speed).abs()).sum::<f64>() * timing.rate * timing.substep
    }

    /// The energy that its springs give up as the step ends, and moves become whole sub-steps again.
    pub(crate) fn closing_work(&self, timing: &Timing) -> f64 {
        if self.has_springs && !self.has_given_way() {
            self.stored - self.stored_energy(timing.substep, 0.0)
        } else {
            0.0
        }
    }

    /// No less than the work of the blow in hand.
    pub(crate) fn blow_work(&self, rows: &[Row<N>]) -> f64 {
        rows[self.rows.clone()].iter().map(|row| (row.impulse * row.target).max(0.0)).sum()
    }
}
