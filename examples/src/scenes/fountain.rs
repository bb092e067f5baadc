//! A stream that runs for ever and fills its basin only so far.

use tumult::Result;
use tumult::fluid::Fluid;

use crate::blueprint::TIME_STEP;
use crate::built::Dimension;

/// The stream starts at this step, and a layer of drops leaves it every so many.
const START: usize = 30;
const STEPS_A_LAYER: usize = 2;
/// What is spilt is removed this far from the origin, in metres.
const DRAIN: f32 = 6.0;

/// Pours a drop from each point of `nozzle`. Once there are `most` drops, the oldest make way for the new.
pub(super) fn pour<S: Dimension>(water: &mut Fluid<S>, nozzle: &[S::Vector], most: usize, step: usize) -> Result<()> {
    if step < START || !step.is_multiple_of(STEPS_A_LAYER) {
        return Ok(());
    }
    let surplus = if water.particle_count() >= most { nozzle.len() } else { 0 };
    let oldest_kept = water.ids().get(surplus).map_or(0, |id| id.to_bits());
    water.retain(|id, position| id.to_bits() >= oldest_kept && S::lift(position).length() < DRAIN);
    // Each layer has just made room when the next comes.
    let velocity = S::vector([0.0, -water.spacing() / (STEPS_A_LAYER as f32 * TIME_STEP), 0.0]);
    nozzle.iter().try_for_each(|&point| water.emit(point, 1, velocity).map(drop))
}
