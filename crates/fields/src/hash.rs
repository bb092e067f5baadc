//! The integer hash behind all noise. It needs only wrapping 32-bit arithmetic, so a shader can repeat it.

use tumult_math::simd::{Simd, Words};

/// The multipliers of Chris Wellons's `lowbias32`.
pub const SCRAMBLE: [u32; 2] = [0x7feb_352d, 0x846c_a68b];
/// Odd numbers that spread the three axes over all bits.
pub const SPREAD: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// Mixes the bits of a word.
pub const fn scramble(word: u32) -> u32 {
    let word = (word ^ (word >> 16)).wrapping_mul(SCRAMBLE[0]);
    let word = (word ^ (word >> 15)).wrapping_mul(SCRAMBLE[1]);
    word ^ (word >> 16)
}

#[inline(always)]
pub(crate) fn scramble_wide<L: Simd>(words: Words<L>) -> Words<L> {
    let words = (words ^ (words >> 16)) * SCRAMBLE[0];
    let words = (words ^ (words >> 15)) * SCRAMBLE[1];
    words ^ (words >> 16)
}

/// The word that a seed mixes into each corner of Perlin's lattice.
pub const fn seed_key(seed: u32) -> u32 {
    scramble(seed ^ SPREAD[0])
}

/// The odd multiplier that turns a corner's hash into the gradient of one Perlin channel.
pub const fn channel_key(seed_offset: u32) -> u32 {
    scramble(seed_offset ^ SPREAD[1]) | 1
}

/// What noise is multiplied by in a step of `dt`. Velocity takes a random walk, whose spread goes as the root of the steps' length.
pub fn noise_gain(dt: f32) -> f32 {
    (60.0 * dt.max(1e-9)).sqrt().recip()
}

/// The word that a noise field mixes into each particle's index during one step.
pub const fn step_key(seed: u32, step: u64) -> u32 {
    scramble(scramble(seed_key(seed) ^ step as u32) ^ (step >> 32) as u32)
}
