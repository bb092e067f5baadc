//! Soft constraints, and the constants of a sub-step.

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use tumult_collide::Geometry;
use tumult_collide::tolerances::Tolerances;
use tumult_math::Space;
use tumult_math::simd::{Mask, Simd, Wide};

use crate::state::State;

/// A step of this many seconds measures forces well.
const TRUSTED_STEP: f32 = 1.0 / 250.0;
/// A face's points are on its rim, but it bears all over. Its friction against twisting acts at this share of their distance from its
/// middle: ⅔ for a disc, and for a face with corners 0.54, as for a square. An edge would have ½.
pub const MEAN_RADII: [f32; 2] = [2.0 / 3.0, 0.54];
/// A face that twists turns about its friction's anchor, and the mean of its points may be to one side and walk it away. So past this many
/// radians a second the anchor is under the lighter body's centre, as the centre of pressure is, if that is within this share of its radius.
pub const TWISTING: f32 = 0.2;
/// See [`TWISTING`].
pub const CENTRAL: f32 = 0.5;
/// A body that turns by less than this in a step, in radians, only shivers.
const PIVOTING: f32 = 5e-4;
/// A rider's spin is within this share of its carrier's, and it may creep at this share of the sleep speed.
const RIDING: f32 = 0.1;
const CREEP: f32 = 0.002;
/// Where nothing presses two bodies together, they bounce from this share of the bounce speed.
pub(crate) const LEAST_BOUNCE: f32 = 0.02;

/// A damped spring, as the factors of one implicit solve (Erin Catto, "Soft Constraints", 2011).
///
/// A constraint with error C and effective mass m gets the stiffness k = m·ω² and the damping c = 2·m·ζ·ω. Implicit Euler
/// gives the impulse λ = −h·(k·(C + h·v′) + c·v′), where v′ = v + λ / m. With a = h·ω·(2ζ + h·ω), that is
///
/// λ = −m · a / (1 + a) · (v + C·ω / (2ζ + h·ω)),
///
/// which is the rigid impulse for a biased velocity, scaled down. Neither factor depends on m.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The push's speed for each unit of error.
    pub bias_rate: f32,
    /// The share of the rigid impulse that is applied. The accumulated impulse decays by the rest.
    pub mass_scale: f32,
}

impl Softness {
    /// The spring of this frequency and damping ratio, over a sub-step of `h` seconds.
    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        debug_assert!(hertz > 0.0 && damping_ratio >= 0.0 && h > 0.0);
        let omega = TAU * hertz;
        let damping = 2.0 * damping_ratio + h * omega;
        let a = h * omega * damping;
        Self { bias_rate: omega / damping, mass_scale: a / (1.0 + a) }
    }
}

/// The constants of one solve group's sub-steps.
#[derive(Clone, Copy, Debug)]
pub struct SubStep<S: Space> {
    /// The length of a sub-step.
    pub h: f32,
    /// The length of the whole step.
    pub dt: f32,
    /// The reciprocal of `h`.
    pub rate: f32,
    /// The world's gravity.
    pub gravity: S::Vector,
    /// Between two dynamic bodies.
    pub contact: Softness,
    /// Against an immovable body.
    pub wall_contact: Softness,
    /// For the rigid parts of joints.
    pub joint: Softness,
    /// The fastest that a body may turn, in radians a second.
    pub max_spin: f32,
    /// How far this step's forces replace the last one's, from 0 to 1.
    trust: f32,
    /// The world's tolerances.
    pub tolerances: Tolerances,
}

impl<S: Geometry> State<S> {
    /// The constants for taking this step in `count` sub-steps.
    pub(crate) fn sub_step(&self, count: u32) -> SubStep<S> {
        let (dt, settings) = (self.dt, &self.settings.solver);
        let h = dt / count as f32;
        // Stiffness follows the sub-step rate, which bounds what is stable. It is the rate at 60 Hz, whatever the step's length, or
        // a resting stack would rise and sink as that changed.
        let usual_count = (count * self.settings.substeps) as f32 / self.base_substeps() as f32;
        let rate = usual_count / (1.0 / 60.0);
        // At their stiffest, contacts hardly damp a heavy body on a light one. Many sub-steps can spare stiffness for that.
        let contact_rate = rate * (8.0 / usual_count).sqrt().clamp(0.78, 1.0);
        // A warm start lags, and at their stiffest that undoes the damping of joints altogether.
        let joint_rate = rate * (8.0 / usual_count).sqrt().clamp(0.7, 1.0);
        SubStep {
            h,
            dt,
            rate: h.recip(),
            gravity: self.settings.gravity,
            contact: Softness::new(contact_rate * settings.contact_stiffness(), settings.contact_damping(), h),
            wall_contact: Softness::new(contact_rate * settings.wall_stiffness(), settings.contact_damping(), h),
            joint: Softness::new(joint_rate * settings.joint_stiffness(), settings.joint_damping(), h),
            max_spin: settings.max_turn() * rate.max(h.recip()),
            trust: (dt / self.last_dt.clamp(TRUSTED_STEP, 1.0 / 60.0)).min(1.0),
            tolerances: self.tolerances,
        }
    }
}

impl<S: Space> SubStep<S> {
    /// How far into the step a [rolling](rolls_off_center) body's lever is taken: the mean of the moments at which sub-steps begin. That
    /// keeps its energy, and a twentieth of a sub-step more makes sure that it gains none.
    #[inline(always)]
    pub fn lever_lead(&self) -> f32 {
        0.5 * self.dt - 0.45 * self.h
    }

    /// The force to warm start the next step with, from the `old` one and the `impulse` of this step's last sub-step.
    ///
    /// An impulse is the load times h, plus what stops any shiver, which does not shrink with h. So a step that is very short, or
    /// shorter than the last, says little of the load, and counts only by its length. Steps that alternate would otherwise rock a stack.
    #[inline(always)]
    pub fn force<V: Add<Output = V> + Mul<f32, Output = V>>(&self, old: V, impulse: V) -> V {
        impulse * (self.rate * self.trust) + old * (1.0 - self.trust)
    }
}

/// The softness of eight contacts, and the solve of one point of each.
#[derive(Clone, Copy)]
pub struct ContactSoftness<L: Simd> {
    push_speed: Wide<L>,
    bias_rate: Wide<L>,
    mass_scale: Wide<L>,
}

impl<L: Simd> ContactSoftness<L> {
    /// The softness for contacts whose first bodies have this inverse mass.
    #[inline(always)]
    pub fn new<S: Space>(inverse_mass_a: Wide<L>, push_speed: Wide<L>, step: &SubStep<S>) -> Self {
        let wall = inverse_mass_a.eq(0.0);
        Self {
            push_speed,
            bias_rate: wall.select(step.wall_contact.bias_rate, step.contact.bias_rate),
            mass_scale: wall.select(step.wall_contact.mass_scale, step.contact.mass_scale),
        }
    }

    /// The speed at which a point may approach (negative if it must leave), and the share of the solve to apply.
    #[inline(always)]
    pub fn at<S: Space>(self, separation: Wide<L>, step: &SubStep<S>) -> (Wide<L>, Wide<L>) {
        let apart = separation.gt(0.0);
        let push = (separation * self.bias_rate).max(-self.push_speed);
        (apart.select(separation * step.rate, push), apart.select(1.0, self.mass_scale))
    }
}

/// Whether a recycled manifold should turn with its bodies, because one is immovable or carries a far lighter one. `fall` is gravity
/// along the normal. Otherwise it keeps its directions in the world, or a stack would buckle. But on a turntable or a deck, that lag
/// would walk the cargo outward.
#[inline(always)]
pub fn has_carrier<L: Simd>(inverse_masses: [Wide<L>; 2], fall: Wide<L>) -> Mask<L> {
    let [a, b] = inverse_masses;
    a.eq(0.0) | fall.lt(0.0).select(b - a * 8.0, a - b * 8.0).gt(0.0)
}

/// Whether a body rolls on a core that is off its centre of mass, by its radius and the square of its arm to that core.
///
/// Such a body takes its lever from the middle of the step. The lever is what rights a weighted ball, and one that lagged would drive it.
#[inline(always)]
pub fn rolls_off_center<L: Simd>(radius: Wide<L>, arm_squared: Wide<L>, may_roll: Mask<L>) -> Mask<L> {
    may_roll & radius.gt(0.0) & arm_squared.gt(0.0)
}

/// Whether a body pivots on its corners, by the inverse mass of what bears it and the square of its spin against that.
///
/// It too takes its levers from the middle of the step. Ones that lagged would brake it both as it tips and as it falls back.
#[inline(always)]
pub fn pivots<L: Simd, S: Space>(inverse_mass_a: Wide<L>, spin: Wide<L>, step: &SubStep<S>) -> Mask<L> {
    inverse_mass_a.eq(0.0) & (spin * (step.dt * step.dt)).gt(PIVOTING * PIVOTING)
}

/// Whether two bodies turn as one, by the squares of the first's spin and of their difference in spin.
#[inline(always)]
pub fn turn_as_one<L: Simd>(spin: Wide<L>, difference: Wide<L>) -> Mask<L> {
    difference.lt(spin * (RIDING * RIDING))
}

/// Whether a rider would creep, by the square of the centripetal acceleration between its centre and its carrier's.
///
/// Levers are held for a step, so friction would carry it along the tangent, and outward by that acceleration times half a step. So the
/// slip that friction aims at grows by it through the step.
#[inline(always)]
pub fn would_creep<L: Simd, S: Space>(centripetal: Wide<L>, step: &SubStep<S>) -> Mask<L> {
    let least = CREEP * step.tolerances.sleep_speed / (0.5 * step.dt);
    centripetal.gt(least * least)
}

/// The speed at which a point should leave after a hit.
///
/// The solver stops a body somewhere within the step, so the speed is worked out from energy: `approach` and `before`
/// are the speed and separation at the start, `after` the separation now, and `pull` the acceleration that closes the
/// gap. Stored velocities lag the true ones by half a sub-step.
#[inline(always)]
pub fn rebound_speed<L: Simd>(
    approach: Wide<L>,
    [before, after]: [Wide<L>; 2],
    pull: Wide<L>,
    restitution: Wide<L>,
    h: f32,
) -> Wide<L> {
    let lag = pull * (0.5 * h);
    let impact_squared = (approach + lag) * (approach + lag) + pull * before * 2.0;
    let speed = (impact_squared * restitution * restitution - pull * after * 2.0).max(0.0).sqrt() + lag;
    // Climbing out of a deep overlap must not turn a dull hit into a lively one.
    speed.min(restitution * (approach * 1.25 + pull.abs() * (8.0 * h)))
}
