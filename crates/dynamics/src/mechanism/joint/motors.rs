//! What a joint's motors ask of its assembly: to stay awake, and to harden its loops.

use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::part::{Part, Role};
use crate::mechanism::spatial::linear_dofs;
use crate::mechanism::system::Row;
use crate::mechanism::weights::Firmness;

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
}
