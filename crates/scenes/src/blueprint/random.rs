//! Seeded random numbers. They are our own so that no dependency's update can change a scene.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

/// The SplitMix64 sequence.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Uniform in `-limit..limit`.
    pub(crate) fn within(&mut self, limit: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let top_24_bits = (bits ^ (bits >> 31)) >> 40;
        (top_24_bits as f32 / (1 << 23) as f32 - 1.0) * limit
    }

    /// Uniform in `least..most`.
    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        least.midpoint(most) + self.within((most - least) / 2.0)
    }

    /// Uniform within `limits` on each axis.
    pub(crate) fn jitter(&mut self, limits: Vec3) -> Vec3 {
        Vec3::new(self.within(limits.x), self.within(limits.y), self.within(limits.z))
    }

    /// Any turn about z, or about any axis if `spatial`.
    pub(crate) fn rotation(&mut self, spatial: bool) -> Quat {
        let axis = if spatial { self.jitter(Vec3::ONE).normalize_or(Vec3::Z) } else { Vec3::Z };
        Quat::from_axis_angle(axis, self.within(TAU / 2.0))
    }
}
