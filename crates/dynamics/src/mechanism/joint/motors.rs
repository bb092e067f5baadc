//! What a joint's motors ask of its assembly: to stay awake, to harden its loops, and to end a move at a limit.

use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::part::{Part, Role};
use crate::mechanism::link::Link;
use crate::mechanism::spatial::linear_dofs;
use crate::mechanism::system::Row;
use crate::mechanism::weights::Firmness;

/// A move goes this share of the way to the limit that a motor drives toward, until less than the second share of a sub-step is left.
const APPROACH: [f64; 2] = [0.85, 0.1];

impl<const N: usize> DirectJoint<N> {
    /// Whether it has a motor that is no mere brake.
    pub(crate) fn is_powered(&self) -> bool {
        self.dofs.iter().any(|dof| dof.motor_cap > 0.0 && dof.motor_speed != 0.0)
    }

    /// Whether a motor drives it, and is not stalled.
    pub(crate) fn is_running(&self, rows: &[Row<N>]) -> bool {
        self.parts.iter().zip(&rows[self.rows.clone()]).any(|(part, row)| {
            let wanted = f64::from(self.dofs[usize::from(part.dof)].motor_speed);
            part.role == Role::Motor && wanted != 0.0 && row.speed / wanted > 0.5
        })
    }

    /// The speed that its running motors' last impulses would give its whole assembly, if that is `radius` across.
    pub(crate) fn motor_strain(&self, rows: &[Row<N>], radius: f64) -> f64 {
        let strain = |(part, row): (&Part, &Row<N>)| {
            let dof = usize::from(part.dof);
            let is_driving = part.role == Role::Motor && self.dofs[dof].motor_speed != 0.0;
            let speed = if is_driving { row.impulse.abs() * Firmness::Motor.multiple() / part.rigid } else { 0.0 };
            speed * if dof < linear_dofs(N) { 1.0 } else { radius }
        };
        self.parts.iter().zip(&rows[self.rows.clone()]).map(strain).fold(0.0, f64::max)
    }

    /// How long a move may be if a motor drives it at a limit. The move in which it stops is slowed to fit, and would throw short.
    pub(crate) fn arrival(&self, rows: &[Row<N>], links: &[Link], substep: f64) -> f64 {
        let time = |(part, row): (&Part, &Row<N>)| {
            let Role::Limit(side) = part.role else { return None };
            let axis = &self.dofs[usize::from(part.dof)];
            let speed = row.speed_of(|end| links[end].moving.pack());
            let is_driven = axis.motor_cap > 0.0 && axis.motor_speed * f32::from(side) < 0.0;
            Some(-part.error / speed).filter(|&time| is_driven && time > APPROACH[1] * substep)
        };
        APPROACH[0] * self.parts.iter().zip(&rows[self.rows.clone()]).filter_map(time).fold(f64::INFINITY, f64::min)
    }
}
