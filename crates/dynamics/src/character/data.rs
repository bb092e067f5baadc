//! What a character keeps between steps.

use arrayvec::ArrayVec;
use tumult_core::{Result, StateHasher};
use tumult_math::{Space, Vector, check};

use crate::event::Party;

/// A character floats with a fifth of it out of the water.
pub(crate) const BUOYANCY: f32 = 1.25;

/// Something that a character or a wheel stands on or ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<S: Space> {
    /// What it is. The ids are stale if it has been removed since.
    pub other: Party,
    /// Where, in world coordinates.
    pub point: S::Vector,
    /// The surface's unit normal.
    pub normal: S::Vector,
}

/// What the mover keeps for a character.
#[derive(Clone, Debug)]
pub(crate) struct Character<S: Space> {
    pub(crate) up: S::Vector,
    pub(crate) mass: f32,
    pub(crate) step_height: f32,
    pub(crate) slope_cosine: f32,
    pub(crate) buoyancy: f32,
    /// How fast it accelerates down, in place of the world's gravity.
    pub(crate) gravity: Option<f32>,
    /// The velocity that it tries to keep over the ground, square to `up`.
    pub(crate) walk: S::Vector,
    /// How fast it tries to swim up.
    pub(crate) stroke: f32,
    /// In the air, its velocity from jumps, falling and the ground that it left. Landing ends that.
    pub(crate) flight: S::Vector,
    /// Its velocity from blows, square to `up`. It slides on by that after it lands.
    pub(crate) knock: S::Vector,
    /// How fast its ground slows that.
    pub(crate) grip: f32,
    /// The share of it that is under water.
    pub(crate) submersion: f32,
    /// The seconds for which it may still be dropping through a one-way platform.
    pub(crate) dropping: f32,
    /// What particles give it in this step: an impulse, and the [lead](tumult_coupling::BodyImpulse::lead) of that.
    pub(crate) particle_push: [S::Vector; 2],
    /// The seconds for which it still counts as standing on a soft body.
    pub(crate) borne: f32,
    /// The mass that it weighs on its ground with. On a light body that grows only while the body bears it, since a weight that has no inertia
    /// would fling one that tips.
    pub(crate) weighing: f32,
    /// What crushed it in the last step, and the body that does so by its force in this.
    pub(crate) crusher: Option<Touch<S>>,
    pub(crate) pressed_by: Option<Touch<S>>,
    pub(crate) ground: Option<Touch<S>>,
    /// The velocity of the ground under it in the last step.
    pub(crate) carried: S::Vector,
    /// How it really moved in the last step.
    pub(crate) velocity: S::Vector,
    pub(crate) bumps: ArrayVec<Touch<S>, 8>,
}

impl<S: Space> Character<S> {
    /// One that stands still in the air. `up` is of unit length.
    pub(crate) fn new(up: S::Vector, mass: f32, step_height: f32, slope_limit: f32) -> Result<Self> {
        Ok(Self {
            up,
            mass: check::positive("mass", mass)?,
            step_height: check::not_negative("step height", step_height)?,
            slope_cosine: libm::cosf(check::within("slope limit", slope_limit, 0.0..=1.5)?),
            buoyancy: BUOYANCY,
            gravity: None,
            walk: S::Vector::ZERO,
            stroke: 0.0,
            knock: S::Vector::ZERO,
            submersion: 0.0,
            grip: 0.0,
            dropping: 0.0,
            particle_push: [S::Vector::ZERO; 2],
            borne: 0.0,
            weighing: 0.0,
            crusher: None,
            pressed_by: None,
            flight: S::Vector::ZERO,
            ground: None,
            carried: S::Vector::ZERO,
            velocity: S::Vector::ZERO,
            bumps: Default::default(),
        })
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        [self.up, self.walk, self.flight, self.knock].iter().for_each(|vector| hasher.numbers(vector.components()));
        hasher.numbers(&[self.stroke, self.dropping]);
    }

    /// Whether it stands on a rigid body or a soft one.
    pub(crate) fn is_grounded(&self) -> bool {
        self.ground.is_some() || self.borne > 0.0
    }

    /// Its velocity apart from walking.
    pub(crate) fn drift(&self) -> S::Vector {
        self.knock + if self.ground.is_some() { self.carried } else { self.flight }
    }

    /// The velocity with which it will set off in the next step, if what it ran into in the last gives way no faster.
    pub(crate) fn coming_velocity(&self) -> S::Vector {
        let held_back = |velocity: S::Vector, bump: &Touch<S>| {
            let (wall, _) = self.level(bump.normal).direction().unwrap_or_default();
            velocity + wall * (self.velocity.dot(wall).min(0.0) - velocity.dot(wall)).max(0.0)
        };
        let velocity = self.bumps.iter().fold(self.walk + self.drift(), held_back);
        let climb =
            |ground: Touch<S>| (self.carried - velocity).dot(ground.normal) / self.up.dot(ground.normal).max(0.1);
        velocity + self.up * self.ground.map_or(0.0, climb)
    }

    /// `vector` without its part along up.
    pub(crate) fn level(&self, vector: S::Vector) -> S::Vector {
        vector - self.up * self.up.dot(vector)
    }
}
