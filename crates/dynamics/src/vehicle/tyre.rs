//! The force of one tyre in a sub-step.
//!
//! Up to its peak, a tyre's force is in proportion to its slip: F = μ·N·(v_slip / V) / s_peak, where V is its speed over the ground. So
//! it is a damper on the slip velocity, and is solved implicitly as a constraint with the compliance s_peak·V / (μ·N). That goes to
//! zero with V, which leaves sticking friction at rest. Past the peak, the force is held to an ellipse whose axes fall with the slip.

use crate::vehicle::tuning::Axle;

/// Under this speed in m/s a tyre sticks, and its slip is measured against this speed.
pub(crate) const STICKING_SPEED: f32 = 0.5;

/// A tyre as one pass finds it. Each pair is forward, then to the right.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tyre {
    /// The impulse that it would give with a tread at rest, and what each unit of the tread's speed adds to the forward one.
    unbounded: [f32; 2],
    slope: f32,
    /// The reciprocals of the ellipse's half axes.
    per_limit: [f32; 2],
    pub(crate) most: f32,
}

/// How a tyre stands to its ground.
pub(crate) struct Footprint {
    /// The normal impulse, times the share of a dry road's grip.
    pub(crate) pressure: f32,
    /// The velocity of the hub over the ground, with the `impulse` that the tyre has given so far.
    pub(crate) velocity: [f32; 2],
    pub(crate) impulse: [f32; 2],
    pub(crate) tread_speed: f32,
    /// No less than the velocity that a unit of impulse gives, with all the tyres solved at once.
    pub(crate) inverse_mass: f32,
}

/// The slip ratio, and the tangent of the slip angle.
pub(crate) fn slip(velocity: [f32; 2], tread_speed: f32, metre: f32) -> [f32; 2] {
    let speed = velocity[0].abs().max(STICKING_SPEED * metre);
    [(tread_speed - velocity[0]) / speed, velocity[1] / speed]
}

impl Tyre {
    pub(crate) fn new(
        axle: &Axle,
        Footprint { pressure, velocity, impulse, tread_speed, inverse_mass }: Footprint,
        metre: f32,
    ) -> Self {
        if pressure < 1e-12 {
            return Self::default();
        }
        let (peaks, grips) = ([axle.forward_slip, axle.side_slip], [axle.forward_grip, axle.side_grip]);
        let sliding =
            [(axle.forward_sliding_slip, axle.forward_sliding_grip), (axle.side_sliding_slip, axle.side_sliding_grip)];
        let ([along, across], speed) = (
            slip(velocity, tread_speed, metre),
            (2.0 * (velocity[0].abs() - STICKING_SPEED * metre)).max(0.0).min(velocity[0].abs()),
        );
        let combined = ((along / peaks[0]).powi(2) + (across / peaks[1]).powi(2)).sqrt();
        let limits = [0, 1].map(|axis| {
            let past = (combined - 1.0) * peaks[axis] / (sliding[axis].0 - peaks[axis]).max(1e-3);
            pressure * (grips[axis] + (sliding[axis].1 - grips[axis]) * past.clamp(0.0, 1.0))
        });
        let masses = [0, 1].map(|axis| (inverse_mass + peaks[axis] * speed / (grips[axis] * pressure)).recip());
        Self {
            unbounded: [0, 1].map(|axis| masses[axis] * (inverse_mass * impulse[axis] - velocity[axis])),
            slope: masses[0],
            per_limit: limits.map(f32::recip),
            most: limits[0],
        }
    }

    /// Its impulse on the chassis if its tread ends at this speed, and the derivative of the forward part.
    #[inline]
    pub(crate) fn impulse(&self, tread_speed: f32) -> ([f32; 2], f32) {
        let [along, across] = [self.unbounded[0] + self.slope * tread_speed, self.unbounded[1]];
        let [x, y] = [along * self.per_limit[0], across * self.per_limit[1]];
        let square = x * x + y * y;
        if square <= 1.0 {
            return ([along, across], self.slope);
        }
        let share = square.sqrt().recip();
        ([along * share, across * share], self.slope * share * (y * share).powi(2))
    }
}
