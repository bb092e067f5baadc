//! The SPH pressure solve for water: weakly compressible, with a viscoelastic equation of state.
//!
//! Each particle keeps its pressure p from one sub-step to the next, so a sub-step is one warm-started pass of a soft
//! density constraint. With e = ρ/ρ₀ − 1 the compression and c the speed of sound,
//!
//! ```text
//! dp/dt = c²·de/dt + CREEP·(STATIC_STIFFNESS·c²·e − p),   p ≥ 0
//! ```
//!
//! This is a standard linear solid. A sudden load meets the stiffness c², and a static one only a share of it; the
//! difference dissipates sound. The pressure that is kept is never negative, so a free surface does not clump.
//!
//! Thin water is held together by a tension that resists thinning out, which only ever takes energy away, and by a slight suction that
//! merges drops.
//!
//! At rest p = STATIC_STIFFNESS·c²·e, so c = √(p̄/(STATIC_STIFFNESS·COMPRESSION)) holds the mean compression at its
//! target under a mean pressure p̄. The CFL condition then gives the sub-step. `water.rs` has the passes that measure
//! the density and apply the pressure force.

use tumult_math::simd::{Simd, Wide};

use crate::caches::CflState;
use crate::step::cfl::FlowStats;
use crate::step::grains::SHEAR_MODULUS;
use crate::step::mixture::Mixture;
use crate::step::params::StepParams;

/// The mean compression that the speed of sound is chosen for.
const COMPRESSION: f32 = 0.006;
/// The Courant number: how many support radii sound may go in a sub-step. At 0.95, water in 3D never comes to rest.
const COURANT: f32 = 0.74;
const LONGEST_SUBSTEP: f32 = 1.0 / 120.0;
/// Sound is at least this many times as fast as the flow.
const MIN_SOUND_TO_FLOW: f32 = 4.0;
/// The seconds over which the usual pressure follows the mean, up and down. Faster would pump waves.
const PRESSURE_LAG: [f32; 2] = [0.3, 0.7];
/// A mean pressure this many times the usual is a shock, which stiffens the water at once.
const SHOCK: f32 = 1.5;
/// A round ends early when a shock needs sound this many times as fast.
const RESTART_RATIO: f32 = 1.3;
/// The stiffness under a static load, as a share of that under a sudden one. The difference damps slow waves.
const STATIC_STIFFNESS: f32 = 0.5;
/// How fast a sudden load becomes a static one, in 1/s.
const CREEP: f32 = 50.0;
/// How many sub-steps ahead the pressure looks, which damps fast waves.
const LOOKAHEAD: f32 = 0.2;
/// Particles that overlap lose at most this share of the overlap a second, so that they part calmly.
const EXPANSION: f32 = 2.5;
/// That limit is for at least this much compression, or it would hinder the damping.
const LEAST_OVERLAP: f32 = 0.02;

/// Under rest density, a change of density is damped by this share of the stiffness. It sets in over one part in so many.
const THINNING_DAMPING: f32 = 0.15;
const THINNING_ONSET: f32 = 30.0;
/// The most tension that this gives, in squares of the ripple speed and of the flow speed.
const COHESION: [f32; 2] = [0.5, 0.2];
/// Under this density there is also a steady tension, of so many squared ripple speeds for each unit.
const SPARSE: f32 = 0.8;
const SUCTION: f32 = 0.5;

/// The equation of state through one round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PressureModel {
    /// The speed of sound.
    pub(crate) sound_speed: f32,
    max_sound_speed: f32,
    static_stiffness: f32,
    creep: f32,
    /// How far sound may go in a sub-step.
    courant: f32,
    /// The most tension.
    cohesion: f32,
    /// The tension for each unit that the density is under [`SPARSE`].
    suction: f32,
}

fn sound_speed_for(mean_pressure: f32) -> f32 {
    (mean_pressure / (STATIC_STIFFNESS * COMPRESSION)).sqrt()
}

impl PressureModel {
    pub(crate) fn new(params: &StepParams, cfl: &CflState, stats: FlowStats, mixture: &Mixture) -> Self {
        // Shear stiffness makes sound faster.
        let courant =
            COURANT * mixture.finest / if mixture.has_grains { (1.0 + 4.0 / 3.0 * SHEAR_MODULUS).sqrt() } else { 1.0 };
        let [slowest, max_sound_speed] = [LONGEST_SUBSTEP, params.shortest_substep].map(|h| courant / h);
        let usual = sound_speed_for(cfl.usual_pressure).max(MIN_SOUND_TO_FLOW * stats.speed).max(slowest);
        let sound_speed = sound_speed_for(stats.mean_pressure / SHOCK).max(usual).min(max_sound_speed);
        // The stiffness that a shock adds does not last, or the water would bounce like jelly.
        let shock = (sound_speed / usual).max(1.0);
        Self {
            sound_speed,
            max_sound_speed,
            static_stiffness: STATIC_STIFFNESS / (shock * shock),
            creep: CREEP * shock,
            courant,
            suction: SUCTION * params.ripple_speed().min(0.1 * sound_speed).powi(2),
            cohesion: COHESION[0] * params.ripple_speed().powi(2) + COHESION[1] * stats.speed * stats.speed,
        }
    }

    pub(crate) fn longest_substep(&self) -> f32 {
        self.courant / self.sound_speed
    }

    /// Notes the mean pressure after a sub-step of `h`, and returns whether this model is still stiff enough.
    pub(crate) fn is_stiff_enough(&self, mean_pressure: f32, cfl: &mut CflState, h: f32) -> bool {
        let lag = PRESSURE_LAG[usize::from(mean_pressure < cfl.usual_pressure)];
        cfl.usual_pressure += (mean_pressure - cfl.usual_pressure) * h / lag;
        sound_speed_for(mean_pressure / SHOCK).min(self.max_sound_speed) <= RESTART_RATIO * self.sound_speed
    }

    /// How fast pressure grows with density. A crowd is stiffer by the square of its density, which is undone here.
    #[inline(always)]
    pub(crate) fn stiffness_at<L: Simd>(&self, density: Wide<L>) -> Wide<L> {
        (density * density).max(1.0).recip() * (self.sound_speed * self.sound_speed)
    }

    /// The tension that draws sparse particles together.
    #[inline(always)]
    pub(crate) fn suction<L: Simd>(&self, density: Wide<L>) -> Wide<L> {
        (-density + SPARSE).max(0.0) * self.suction
    }

    /// The pressure to keep and the pressure to push with, after a sub-step of `h` raised the density by `rise`.
    #[inline(always)]
    pub(crate) fn update_pressure<L: Simd>(
        &self,
        pressure: Wide<L>,
        [density, rise, stiffness]: [Wide<L>; 3],
        stickiness: Wide<L>,
        h: f32,
    ) -> [Wide<L>; 2] {
        let compression = density - 1.0;
        let squeeze = (compression.max(0.0) - (compression - rise).max(0.0)) * stiffness;
        let creep = (compression * stiffness * self.static_stiffness - pressure) * (self.creep * h).min(1.0);
        let creep = creep.min((compression.max(0.0) + LEAST_OVERLAP) * stiffness * (EXPANSION * h));
        let pressure = (pressure + squeeze + creep).max(0.0);
        let thinning = (rise - (compression.max(0.0) - (compression - rise).max(0.0)))
            * (-compression * THINNING_ONSET).max(0.0).min(1.0);
        let viscous = (thinning * stiffness * THINNING_DAMPING).max(-stickiness * self.cohesion);
        [pressure, (pressure + squeeze * LOOKAHEAD).max(0.0) + viscous - self.suction(density) * stickiness]
    }
}
