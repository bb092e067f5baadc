//! What one row of a joint does.

use crate::joint::data::AxisState;
use crate::mechanism::jacobian::CONE;
use crate::mechanism::spatial::linear_dofs;
use crate::mechanism::system::UNBOUNDED;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Lock,
    /// The lower limit is 1, and the upper −1. It is the sign of the impulse.
    Limit(i8),
    Spring,
    Motor,
    /// Across a rod or a rope. It is that one's share of the geometric stiffness.
    Sway,
}

impl Role {
    /// The coordinate that a row's error is taken from.
    #[inline]
    pub(super) fn datum(self, slot: usize, axis: &AxisState) -> f64 {
        match self {
            _ if slot >= CONE => 0.0,
            Self::Lock | Self::Spring => axis.rest.into(),
            Self::Limit(side) => axis.limits[usize::from(side < 0)].into(),
            Self::Motor | Self::Sway => 0.0,
        }
    }

    #[inline]
    pub(super) fn bounds(self, axis: &AxisState, caps_length: bool, h: f64) -> [f64; 2] {
        match self {
            Self::Limit(1) => [0.0, f64::INFINITY],
            Self::Limit(_) => [f64::NEG_INFINITY, 0.0],
            Self::Motor => [-f64::from(axis.motor_cap) * h, f64::from(axis.motor_cap) * h],
            Self::Spring if axis.is_spring_capped() && !caps_length => {
                [-f64::from(axis.spring_cap) * h, f64::from(axis.spring_cap) * h]
            }
            _ => UNBOUNDED,
        }
    }

    /// The speed of what a row holds to, in a step of `dt`.
    ///
    /// A lock or a limit that was moved the same way before this step and the last is being wound, and carries its load along. One that
    /// was moved once has only been put elsewhere.
    pub(super) fn pace(self, slot: usize, axis: &AxisState, dt: f64) -> f64 {
        let end = usize::from(self == Self::Limit(-1));
        let [now, last, before] = [axis.stops()[end], axis.old_stops[0][end], axis.old_stops[1][end]].map(f64::from);
        match self {
            Self::Spring => axis.spring_speed.into(),
            Self::Lock | Self::Limit(_) if slot < CONE && before.abs() < AxisState::UNLIMITED.into() => {
                (now - last).clamp((last - before).min(0.0), (last - before).max(0.0)) / dt
            }
            _ => 0.0,
        }
    }

    /// How far a row with this error is past what it holds, if it is a lock or a limit.
    pub(super) fn violation(self, error: f64) -> Option<f64> {
        match self {
            Self::Lock => Some(error.abs()),
            Self::Limit(side) => Some(-error * f64::from(side)),
            _ => None,
        }
    }

    /// Its place among the forces of its DOF.
    pub(super) fn force_index(self) -> Option<usize> {
        match self {
            Self::Lock | Self::Limit(_) => Some(0),
            Self::Spring => Some(1),
            Self::Motor => Some(2),
            Self::Sway => None,
        }
    }
}

/// What a joint keeps beside each row.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) role: Role,
    pub(super) dof: u8,
    /// Its slot in the measure.
    pub(super) slot: u8,
    /// Its coordinate, from its rest or its limit.
    pub(super) error: f64,
    /// The speed by which its coordinate outruns J·v in a move, because its direction turns.
    pub(super) curvature: f64,
    /// The weight with which it is rigid.
    pub(super) rigid: f64,
    /// A spring's mean speed in the last move. For a sway, the speed of the mass that it lends.
    pub(super) last_speed: f64,
    /// The mass that a spring swings, by which it tells whether moves can follow it.
    pub(super) swung: f64,
    /// The mass that a spring lent in that move.
    pub(super) last_lent: f64,
    /// Its speed after the last relax.
    pub(super) settled_speed: f64,
    /// The speed at which the game moves its lock, its limit or its target.
    pub(super) pace: f64,
}

impl Part {
    /// The mass that a spring's rate and damping ratio are given for.
    #[inline]
    pub(super) fn spring_mass(axis: &AxisState) -> f64 {
        f64::from(if axis.spring_mass > 0.0 { axis.spring_mass } else { axis.carried_mass })
    }

    /// 0 if it is linear, and 1 if it is angular, among N degrees of freedom.
    #[inline]
    pub(super) fn group<const N: usize>(&self) -> usize {
        usize::from(usize::from(self.dof) >= linear_dofs(N))
    }
}

/// A spring as it is integrated in moves of some length.
///
/// Implicit Euler gives λ = −h·k·x − (h·c + h²·k)·v′, which is stable at any stiffness but damps by h²·k. Giving back the share α
/// of that at the last speed makes it a lent mass, which takes no energy. α is near 1 for a spring that the sub-steps can follow,
/// and near 0 for one that they cannot, which then does not ring.
pub(super) struct Spring {
    /// k and c, as far as a row can be that firm.
    pub(super) stiffness: f64,
    damping: f64,
    /// α·h²·k, and the speed of that mass against the spring's target.
    pub(super) lent: f64,
    pub(super) lent_speed: f64,
}

impl Spring {
    #[inline]
    pub(super) fn new(part: &Part, axis: &AxisState, h: f64) -> Self {
        let rate = f64::from(axis.spring_rate);
        let mass = Part::spring_mass(axis);
        let (stiffness, damping) = (mass * rate * rate, 2.0 * mass * rate * f64::from(axis.spring_damping));
        let kept = 1.0 / (1.0 + 4.0 * h * h * stiffness / part.swung.max(1e-300));
        let weight = h * (damping + h * stiffness);
        let share = if weight > part.rigid { part.rigid / weight } else { 1.0 };
        let lent = kept * h * h * stiffness * share;
        // A longer move lends more mass, which must bring no energy with it.
        let slowing = if lent > part.last_lent { (part.last_lent / lent).sqrt() } else { 1.0 };
        Self {
            stiffness: stiffness * share,
            damping: damping * share,
            lent,
            lent_speed: (part.last_speed - part.pace) * slowing,
        }
    }

    /// The weight and the base impulse of its row.
    #[inline]
    pub(super) fn row(&self, error: f64, h: f64) -> (f64, f64) {
        (h * (self.damping + h * self.stiffness), self.lent * self.lent_speed - h * self.stiffness * error)
    }
}
