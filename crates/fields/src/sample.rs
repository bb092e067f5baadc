//! What a field is asked about.

use tumult_math::{Space, Vector};

/// One particle or body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldSample<S: Space> {
    /// Where it is, in world units.
    pub position: S::Vector,
    /// Its velocity, in world units a second.
    pub velocity: S::Vector,
    /// The seconds that its solver has simulated.
    pub time: f64,
    /// The steps that its solver has taken.
    pub step: u64,
    /// The length of the coming step, in seconds.
    pub dt: f32,
    /// A number that it keeps for life, and shares with nothing else alive in its solver.
    pub index: u32,
}

impl<S: Space> FieldSample<S> {
    /// Particle 0 at rest at `position`, in world units, at time zero, before a step of 1/60 s.
    pub fn at(position: S::Vector) -> Self {
        Self { position, velocity: S::Vector::ZERO, time: 0.0, step: 0, dt: 1.0 / 60.0, index: 0 }
    }

    /// The same with a velocity, in world units a second.
    #[must_use]
    pub fn moving(self, velocity: S::Vector) -> Self {
        Self { velocity, ..self }
    }

    /// The same sample in another space.
    pub(crate) fn to<T: Space>(self) -> FieldSample<T> {
        let Self { position, velocity, time, step, dt, index } = self;
        let [position, velocity] = [position, velocity].map(|vector| T::flatten(S::lift(vector)));
        FieldSample { position, velocity, time, step, dt, index }
    }
}
