//! The load that each body has lately borne, from which its island chooses sub-steps.

use tumult_math::{Vector, packed};

use crate::island::data::TIERS;
use crate::settings::SolverSettings;

packed! {
    /// What a body remembers of its load.
    pub struct BodyLoad / BodyLoadLanes {
        /// The greatest recent force on it, as a multiple of its weight on Earth.
        pub weights: f32,
        /// For how many more seconds that is remembered.
        pub memory: f32,
        /// For how many more seconds it counts as pressed by a far heavier body.
        pub crush_memory: f32,
        /// 1 if its island was last found to be a large heap, or else 0.
        pub heaped: f32,
    }
}

impl BodyLoad {
    /// Takes note of a load. An old one is kept while half of it remains.
    #[inline]
    pub(crate) fn observe(&mut self, weights: f32, settings: &SolverSettings) {
        if weights > 0.5 * self.weights {
            (self.weights, self.memory) = (self.weights.upper(weights), settings.load_memory());
        } else if self.memory <= 0.0 {
            (self.weights, self.memory) = (weights.upper(0.0), settings.load_memory());
        }
    }

    #[inline]
    pub(crate) fn age(&mut self, seconds: f32) {
        (self.memory, self.crush_memory) =
            ((self.memory - seconds).upper(0.0), (self.crush_memory - seconds).upper(0.0));
    }
}

/// The load on a joint that needs as many sub-steps as this one on a contact, which in high tiers is about a quarter as stiff.
#[inline]
pub(crate) fn on_contact(weights: f32) -> f32 {
    weights * (weights / 16.0).clamp(1.0, 4.0)
}

/// The load to expect where a joint ties a body to one this many times heavier, which may jerk it.
///
/// If the sub-steps were raised only once it had, the stretched joints would stiffen, and throw the heavy body back.
#[inline]
pub(crate) fn on_joint(mass_ratio: f32) -> f32 {
    mass_ratio * mass_ratio.lower(16.0)
}

/// How many times its load counts for a body of this inner radius. Sag does not shrink with size, so one under 10 cm thick must be stiffer.
#[inline]
pub(crate) fn smallness(inner_radius: f32, metre: f32) -> f32 {
    (0.05 * metre / inner_radius).lower(50.0)
}

/// How many times its load counts for a body of this `extent` that is perched on a face of this `width`, as a table top is on a post. The
/// contact's points then have short levers against all that it carries, and it would rock.
#[inline]
pub(crate) fn leverage(extent: f32, width: f32) -> f32 {
    (3.0 * (extent / width - 2.0)).clamp(1.0, 16.0)
}

/// A joint that bears this many times its lighter body's weight needs sub-steps as badly as a contact under a far heavier body.
#[inline]
pub(crate) fn straining_ratio(settings: &SolverSettings) -> f32 {
    settings.base_load() * settings.high_mass_ratio()
}

/// The first tier at which a load is bearable.
///
/// A soft constraint's error is about F / (m·ω²), where m is the lighter body's mass. ω rises with the sub-step count, so
/// twice the sub-steps bear four times the load.
#[inline]
pub(crate) fn tier_for(weights: f32, settings: &SolverSettings) -> u8 {
    (0..TIERS - 1).take_while(|tier| weights > settings.base_load() * f32::from(1_u16 << (2 * tier))).count() as u8
}
