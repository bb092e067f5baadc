//! Every length and speed at which the engine changes its behaviour.

use tumult_math::SimdLevel;

/// The thresholds of one world, in its own units, and the instructions that its collision tests may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerances {
    /// World units in a metre.
    pub metre: f32,
    /// Features closer than this count as one. It is not allowed overlap: contacts aim at zero separation.
    pub slop: f32,
    /// Shapes closer than this are in contact.
    pub speculative: f32,
    /// A contact is reused while its shapes have moved less than this, one against the other.
    pub recycle: f32,
    /// The least room around a shape's broad-phase box.
    pub margin: f32,
    /// Slower impacts do not bounce, and are not reported as hits. Per second.
    pub bounce_speed: f32,
    /// The fastest that overlapping shapes are pushed apart. Per second.
    pub push_speed: f32,
    /// A body whose every point is slower than this may sleep. Per second.
    pub sleep_speed: f32,
    /// No body goes faster. Per second.
    pub max_speed: f32,
    /// It changes no result.
    pub level: SimdLevel,
}

impl Tolerances {
    /// The thresholds for a world with `metre` units in a metre.
    pub fn new(metre: f32) -> Self {
        let slop = 0.005 * metre;
        Self {
            metre,
            slop,
            speculative: 4.0 * slop,
            // Half the speculative distance, so that a point left out of a manifold cannot reach the surface unseen.
            recycle: 2.0 * slop,
            margin: 10.0 * slop,
            bounce_speed: metre,
            push_speed: 3.0 * metre,
            sleep_speed: 10.0 * slop,
            max_speed: 1000.0 * metre,
            level: SimdLevel::Best,
        }
    }

    /// World units in a metre to the power of `dimensions`: 1 for a length, 2 for an area, 3 for a volume.
    pub fn metre_to_the(&self, dimensions: usize) -> f32 {
        (0..dimensions).fold(1.0, |product, _| product * self.metre)
    }
}
