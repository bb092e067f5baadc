//! The definition of a world.

use tumult_math::internal::{Vector, check};
use tumult_math::{Result, SimdLevel, Space};

/// The checked settings of a world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings<S: Space> {
    pub(crate) units_per_metre: f32,
    pub(crate) gravity: S::Vector,
    pub(crate) substeps: u32,
    pub(crate) sleep: bool,
    pub(crate) threads: usize,
    pub(crate) simd: SimdLevel,
    pub(crate) timed: bool,
}

/// How to make a world. The default is in metres, with +Y up and a gravity of 9.81.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct WorldDef<S: Space>(pub(super) Settings<S>);

impl<S: Space> Default for WorldDef<S> {
    fn default() -> Self {
        Self::pixels(1.0)
    }
}

impl<S: Space> WorldDef<S> {
    /// A world in which `units_per_metre` units make a metre (from 0.001 to 10,000).
    ///
    /// Every length, speed and force that it takes or gives is in those units. Masses still come from sizes in
    /// metres. Gravity starts as 9.81 m/s² along −Y, so set it if +Y is down on your screen.
    pub fn pixels(units_per_metre: f32) -> Self {
        Self(Settings {
            units_per_metre,
            gravity: S::Vector::axis(1) * (-9.81 * units_per_metre),
            substeps: 4,
            sleep: true,
            threads: usize::MAX,
            simd: SimdLevel::Best,
            timed: false,
        })
    }

    /// Sets gravity, in world units a second squared.
    pub fn gravity(self, gravity: S::Vector) -> Self {
        Self(Settings { gravity, ..self.0 })
    }

    /// Sets the sub-steps in a step, from 1 to 64. The default is 4. More make stacks and chains stiffer, and cost more.
    pub fn substeps(self, substeps: u32) -> Self {
        Self(Settings { substeps, ..self.0 })
    }

    /// Sets whether bodies at rest fall asleep. By default they do.
    pub fn sleep(self, sleep: bool) -> Self {
        Self(Settings { sleep, ..self.0 })
    }

    /// Sets the most threads that a step may use. The default is all of the rayon pool that it is called in.
    ///
    /// The results do not depend on it. Without the `parallel` feature, a step uses only the calling thread.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads, ..self.0 })
    }

    /// Sets the SIMD instructions that a step may use. The results do not depend on it.
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self(Settings { simd, ..self.0 })
    }

    /// Has steps read the clock, to fill in [`Counters::time`](crate::Counters::time).
    pub fn timed(self) -> Self {
        Self(Settings { timed: true, ..self.0 })
    }

    pub(crate) fn checked(self) -> Result<Settings<S>> {
        check::units_per_metre(self.0.units_per_metre)?;
        check::bounded("gravity", self.0.gravity)?;
        check::within("sub-steps", self.0.substeps, 1..=64)?;
        if self.0.threads == 0 {
            return Err(check::out_of_range("threads", 0, "at least 1"));
        }
        Ok(self.0)
    }
}
