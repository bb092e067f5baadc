//! The most that a joint can give: its springs' caps, and its breaking strength.

use tumult_math::glam::DVec3;

use crate::joint::data::AxisState;
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::part::{Part, Role};
use crate::mechanism::spatial::linear_dofs;
use crate::mechanism::system::Row;

/// Once a joint has broken, its fellows bear this many times their strength for the rest of the step. It passes on all of its own, so
/// without that every like link of a jerked chain would break with it.
const RELIEF: f64 = 1.1;

impl<const N: usize> DirectJoint<N> {
    /// Whether a solve may move its bounds: it has a cap on a length, or can break.
    pub(crate) fn has_moving_bounds(&self) -> bool {
        self.is_breakable() || self.dofs.iter().any(AxisState::is_spring_capped)
    }

    fn is_breakable(&self) -> bool {
        self.strength[0].min(self.strength[1]) < 1e20
    }

    /// Lets all springs under one cap be as firm as the firmest. If a long lever left them softer across it, they would pull askew.
    pub(super) fn even_out_springs(&mut self) {
        for group in (0..2).filter(|&group| self.caps_length[group]) {
            let is_member = |part: &Part| part.role == Role::Spring && part.group::<N>() == group;
            let rigid = self.parts.iter().filter(|part| is_member(part)).map(|part| part.rigid).fold(0.0, f64::max);
            self.parts.iter_mut().filter(|part| is_member(part)).for_each(|part| part.rigid = rigid);
        }
    }

    /// Holds its springs to their caps, and returns whether that changes anything.
    ///
    /// A stiff spring's impulse leans toward the way in which its bodies are heaviest. Cut down to the cap, it would pull askew, and do
    /// work round a loop. So the spring is first softened until it would give the cap, and only then is its impulse cut.
    pub(crate) fn cap_springs(&mut self, rows: &mut [Row<N>], h: f64) -> bool {
        let (rows, mut is_capped) = (&mut rows[self.rows.clone()], false);
        for (group, dof) in [0, linear_dofs(N)].into_iter().enumerate() {
            if !(self.caps_length[group] && self.dofs[dof].is_spring_capped()) {
                continue;
            }
            let is_member = |part: &Part| part.role == Role::Spring && part.group::<N>() == group;
            let members = || (0..self.parts.len()).filter(|&index| is_member(&self.parts[index]));
            let cap = f64::from(self.dofs[dof].spring_cap) * h;
            let share_of = |impulse: fn(&Row<N>) -> f64| {
                (cap / members().map(|index| impulse(&rows[index]).powi(2)).sum::<f64>().sqrt()).min(1.0)
            };
            let (share, softer) = (share_of(|row| row.impulse), share_of(|row| row.unclamped(row.first_speed)));
            if std::mem::take(&mut self.is_softened[group]) {
                members().for_each(|index| rows[index].fix(rows[index].impulse * share));
                is_capped |= share < 0.999_999;
            } else if share < 0.999_999 {
                members().for_each(|index| {
                    (rows[index].weight, rows[index].base) = (rows[index].weight * softer, rows[index].base * softer)
                });
                (self.is_softened[group], is_capped) = (true, true);
            }
        }
        is_capped
    }

    pub(crate) fn has_given_way(&self) -> bool {
        self.is_breaking || self.is_broken
    }

    /// The share of the solve in hand that takes it just past its strength, if it is breakable and all of it would. It `is_relieved` if
    /// another has given way.
    pub(crate) fn breaking_share(&self, rows: &[Row<N>], is_relieved: bool) -> Option<f64> {
        if !self.is_breakable() || self.has_given_way() {
            return None;
        }
        let more = self.resultant(rows);
        let shares =
            [(self.total.linear, more.linear, self.strength[0]), (self.total.angular, more.angular, self.strength[1])];
        let share_until = |(total, more, limit): (DVec3, DVec3, f64)| {
            let (along, squared, past) = (total.dot(more), more.length_squared(), 1.0001 * limit);
            let root = (along * along + squared * (past * past - total.length_squared())).max(0.0).sqrt();
            ((total + more).length() > limit * if is_relieved { RELIEF } else { 1.0 })
                .then(|| ((root - along) / squared).clamp(0.0, 1.0))
        };
        shares.into_iter().filter_map(share_until).reduce(f64::min)
    }

    /// Has it give only that share, and nothing afterwards.
    pub(crate) fn break_at(&mut self, rows: &mut [Row<N>], share: f64) {
        rows[self.rows.clone()].iter_mut().for_each(|row| row.fix(row.given + share * (row.impulse - row.given)));
        self.is_breaking = true;
    }
}
