//! Choosing the sub-step by the CFL (Courant-Friedrichs-Lewy) condition, and grouping sub-steps into rounds.
//!
//! A pass carries pressure only as far as a particle's neighbours, so sound must travel under one support radius in a
//! sub-step: h ≤ Courant number/c. `pressure.rs` picks the speed of sound c from the statistics here. A round is the
//! sub-steps that share one neighbour search, and is limited by how far the flow moves.

use crate::step::cluster::{EMPTY_LANE, PackedParticle};

/// The flow speed is the eighth-power mean of the speeds, times this. A few stray drops do not slow the rest.
const SPEED_MARGIN: f32 = 1.5;

/// How hard the fluid is working.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlowStats {
    pub(crate) speed: f32,
    pub(crate) mean_pressure: f32,
}

impl FlowStats {
    pub(crate) fn of(records: &[PackedParticle], top_speed: f32) -> Self {
        let (mut count, mut pressure, mut power, mut fastest) = (0.0, 0.0, 0.0, 0.0);
        for &[[.., own_pressure], [x, y, z, roster_index]] in records {
            if roster_index > EMPTY_LANE {
                let square = f64::from(x * x + y * y + z * z);
                (count, pressure) = (count + 1.0, pressure + f64::from(own_pressure));
                power += (square * square) * (square * square);
                fastest = if square > fastest { square } else { fastest };
            }
        }
        let typical = (power / count).sqrt().sqrt().sqrt() as f32;
        let speed = (SPEED_MARGIN * typical).min(fastest.sqrt() as f32).min(top_speed);
        Self { speed, mean_pressure: (pressure / count) as f32 }
    }
}

/// The sub-steps that share one search for neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    pub(crate) substeps: u32,
    /// The length of each.
    pub(crate) h: f32,
    pub(crate) is_last: bool,
}

impl Round {
    /// The first round of the `left` seconds that remain, if they are cut evenly.
    pub(crate) fn first_of(left: f32, longest_substep: f32, longest_round: f32) -> Self {
        // Rounding must not add a sub-step to a time that is an exact multiple.
        let parts = |longest: f32| (left / longest - 1e-3).ceil().max(1.0) as u32;
        let all = parts(longest_substep);
        let substeps = all.div_ceil(parts(longest_round));
        debug_assert!((1..=all).contains(&substeps));
        Self { substeps, h: left / all as f32, is_last: substeps == all }
    }

    pub(crate) fn duration(self) -> f32 {
        self.h * self.substeps as f32
    }
}
