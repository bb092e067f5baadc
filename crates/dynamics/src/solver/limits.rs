//! What the contact kernels do for a contact that the hook or a greatest impulse holds to limits.

use tumult_collide::Geometry;
use tumult_math::simd::{Lanes, Simd, Wide};

use crate::contact::data::ContactLanes;

/// The greatest impulses of eight contacts.
#[derive(Clone, Copy, Default)]
pub struct LimitRows(Lanes);

impl LimitRows {
    /// Reads them, and returns the factors on each body's inverse mass, if any lane has limits.
    #[inline(always)]
    pub fn prepare<L: Simd, S: Geometry>(&mut self, simd: L, state: &ContactLanes<S>) -> Option<[Wide<L>; 2]> {
        let (limits, is_set) = (&state.limits, state.limits.is_set.load(simd).gt(0.0));
        if !is_set.any() {
            return None;
        }
        self.0.store(is_set.select(limits.max_impulse.load(simd), f32::MAX));
        Some([
            is_set.select(limits.inverse_mass_scales[0].load(simd), 1.0),
            is_set.select(limits.inverse_mass_scales[1].load(simd), 1.0),
        ])
    }

    /// The share of the impulse that is `asked` which may be given, after what has been `given` in this step.
    #[inline(always)]
    pub fn share<L: Simd>(&self, given: Wide<L>, asked: Wide<L>) -> Wide<L> {
        let spare = (self.0.load(given.simd()) - given).max(0.0);
        asked.gt(spare).select(spare * asked.recip_or_zero(), 1.0)
    }
}
