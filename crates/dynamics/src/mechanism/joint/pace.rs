//! How short a joint needs its assembly's moves to be, so that its drives give all their work.

use crate::mechanism::assembly::MOST_TURN;
use crate::mechanism::joint::part::{Part, Role};
use crate::mechanism::joint::{DirectJoint, SERVO_DAMPING};
use crate::mechanism::link::Link;
use crate::mechanism::system::Row;
use crate::mechanism::weights::Timing;

/// A move goes this share of the way to the limit that a drive pushes toward, until less than the second share of a sub-step is left.
const APPROACH: [f64; 2] = [0.85, 0.1];
/// A lively spring's phase advances by up to this many radians in a move. The damping ratio that moves add is twice its cube.
const MOST_PHASE: f64 = 0.15;
/// Past this many radians a second, which is 80 Hz, a spring stands for a solid, and is left to be damped.
const FASTEST_SPRING: f64 = 500.0;
/// A spring is followed in full from this share of the bounce speed, so a shiver costs nothing and dies away.
const LIVELY: f64 = 0.5;

impl<const N: usize> DirectJoint<N> {
    /// How long a move may be if a motor or a spring drives it at a limit. The move in which it stops is slowed to fit, and would throw short.
    pub(crate) fn arrival(&self, rows: &[Row<N>], links: &[Link], substep: f64) -> f64 {
        if !self.has_springs && !self.is_powered() {
            return f64::INFINITY;
        }
        let time = |(part, row): (&Part, &Row<N>)| {
            let Role::Limit(side) = part.role else { return None };
            let (axis, outward) = (&self.dofs[usize::from(part.dof)], -f32::from(side));
            let is_driven = (axis.motor_cap > 0.0 && axis.motor_speed * outward > 0.0)
                || (axis.spring_rate > 0.0 && (axis.rest - axis.coordinate) * outward > 0.0);
            let speed = row.speed_of(|end| links[end].moving.pack());
            Some(-part.error / speed).filter(|&time| is_driven && time > APPROACH[1] * substep)
        };
        APPROACH[0] * self.parts.iter().zip(&rows[self.rows.clone()]).filter_map(time).fold(f64::INFINITY, f64::min)
    }

    /// The rate of turning that calls for moves as short as its springs do, at the links' moving velocities.
    pub(crate) fn ringing_rate(&self, rows: &[Row<N>], links: &[Link], timing: &Timing) -> f64 {
        if !self.has_springs {
            return 0.0;
        }
        let rate = |(part, row): (&Part, &Row<N>)| {
            let axis = &self.dofs[usize::from(part.dof)];
            let share = (Part::spring_mass(axis) / part.swung).sqrt();
            let [frequency, damping] = [axis.spring_rate, axis.spring_damping].map(|own| f64::from(own) * share);
            let length = if part.group::<N>() == 0 { 1.0 } else { self.reach };
            let speed = (row.speed_of(|end| links[end].moving.pack()) - part.pace).abs() * length;
            (frequency < FASTEST_SPRING && damping < SERVO_DAMPING.into())
                .then(|| frequency * (speed / (LIVELY * timing.bounce_speed)).min(1.0))
        };
        let springs = self.parts.iter().zip(&rows[self.rows.clone()]).filter(|(part, _)| part.role == Role::Spring);
        springs.filter_map(rate).fold(0.0, f64::max) * (MOST_TURN / MOST_PHASE)
    }
}
