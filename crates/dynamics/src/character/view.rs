//! Making, steering and reading characters.

use std::ops::Deref;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_math::{Vector, check};

use crate::character::data::{Character, Touch};
use crate::character::medium::SWIMMING;
use crate::keys::BodyKey;
use crate::state::State;

/// A character, borrowed from its world to read.
pub type CharacterRef<'a, S> = CharacterView<&'a State<S>>;
/// A character, borrowed from its world to read and steer.
pub type CharacterMut<'a, S> = CharacterView<&'a mut State<S>>;

/// What [`CharacterRef`] and [`CharacterMut`] have in common. Name it only through those.
#[derive(Clone, Copy)]
pub struct CharacterView<W> {
    pub(crate) state: W,
    pub(crate) key: BodyKey,
}

impl<S: Geometry, W: Deref<Target = State<S>>> std::fmt::Debug for CharacterView<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Character")
            .field("position", &self.position())
            .field("ground", &self.ground())
            .finish_non_exhaustive()
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> CharacterView<W> {
    /// The id of its body.
    pub fn id(&self) -> BodyId {
        self.state.bodies.id(self.key)
    }

    /// Which way is up for it, as a unit vector.
    pub fn up(&self) -> S::Vector {
        self.state.characters[&self.key].up
    }

    /// The mass that it weighs and pushes with, in kg.
    pub fn mass(&self) -> f32 {
        self.state.characters[&self.key].mass
    }

    /// The highest step that it walks up or down, in world units.
    pub fn step_height(&self) -> f32 {
        self.state.characters[&self.key].step_height
    }

    /// The steepest slope that it can stand on, in radians.
    pub fn slope_limit(&self) -> f32 {
        libm::acosf(self.state.characters[&self.key].slope_cosine).min(1.5)
    }

    /// The velocity at which it was told to [walk](CharacterMut::walk), in world units a second.
    pub fn walk_velocity(&self) -> S::Vector {
        self.state.characters[&self.key].walk
    }

    /// Its velocity from jumps, falling and blows, in world units a second. [`launch`](CharacterMut::launch) sets it.
    pub fn flight_velocity(&self) -> S::Vector {
        let character = &self.state.characters[&self.key];
        character.flight + character.knock
    }

    /// How fast it was told to [swim](CharacterMut::swim) up, in world units a second.
    pub fn swim_speed(&self) -> f32 {
        self.state.characters[&self.key].stroke
    }

    /// How hard [water lifts it](crate::CharacterDef::buoyancy).
    pub fn buoyancy(&self) -> f32 {
        self.state.characters[&self.key].buoyancy
    }

    /// Its [own gravity](crate::CharacterDef::gravity), in world units a second squared.
    pub fn gravity(&self) -> Option<f32> {
        self.state.characters[&self.key].gravity
    }

    /// The share of it that is under water, from 0 to 1.
    pub fn submersion(&self) -> f32 {
        self.state.characters[&self.key].submersion
    }

    /// Whether over half of it is under water.
    pub fn is_swimming(&self) -> bool {
        self.submersion() > SWIMMING[0]
    }

    /// What is pressing it against something else, with no way out. An [event](crate::Event::CharacterCrushed) tells when that begins.
    pub fn crusher(&self) -> Option<Touch<S>> {
        self.state.characters[&self.key].crusher
    }

    /// Where its centre is, in world units.
    pub fn position(&self) -> S::Vector {
        self.state.pose(self.key).position()
    }

    /// How it really moved in the last step, in world units a second.
    pub fn velocity(&self) -> S::Vector {
        self.state.characters[&self.key].velocity
    }

    /// Whether it stands on something, rigid or soft.
    pub fn is_grounded(&self) -> bool {
        self.state.characters[&self.key].is_grounded()
    }

    /// The rigid body that it stands on.
    pub fn ground(&self) -> Option<Touch<S>> {
        self.state.characters[&self.key].ground
    }

    /// The walls, ceilings and bodies that it ran into in the last step.
    pub fn bumps(&self) -> &[Touch<S>] {
        &self.state.characters[&self.key].bumps
    }
}

impl<S: Geometry> CharacterMut<'_, S> {
    pub(crate) fn record(&mut self) -> &mut Character<S> {
        self.state.characters.get_mut(&self.key).expect("a view is made only for a character")
    }

    /// Sets the velocity that it tries to keep, on the ground and in the air, in world units a second.
    ///
    /// It lasts until it is set again. Any part along its up is ignored.
    pub fn walk(&mut self, velocity: S::Vector) -> Result<()> {
        let (velocity, character) = (check::bounded("walking velocity", velocity)?, self.record());
        (character.walk, character.stroke) = (character.level(velocity), 0.0);
        Ok(())
    }

    /// As [`walk`](Self::walk), but while it is swimming the part along its up counts too. With none, it floats.
    pub fn swim(&mut self, velocity: S::Vector) -> Result<()> {
        self.walk(velocity)?;
        self.record().stroke = self.up().dot(velocity);
        Ok(())
    }

    /// Has it fall through the one-way platform that it stands on. On other ground it does nothing.
    #[doc(alias = "drop_down")]
    pub fn drop_through(&mut self) {
        // Time enough to fall into one that is itself going down.
        if self.ground().is_some() {
            self.record().dropping = 0.5;
        }
    }

    /// Sets its [mass](crate::CharacterDef::mass), in kg.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        check::positive("mass", mass).map(|mass| self.record().mass = mass)
    }

    /// Sets how hard [water lifts it](crate::CharacterDef::buoyancy).
    pub fn set_buoyancy(&mut self, buoyancy: f32) -> Result<()> {
        check::within("buoyancy", buoyancy, 0.0..=100.0).map(|buoyancy| self.record().buoyancy = buoyancy)
    }

    /// Sets its [own gravity](crate::CharacterDef::gravity), or with `None` has it follow the world's.
    pub fn set_gravity(&mut self, gravity: impl Into<Option<f32>>) -> Result<()> {
        self.record().gravity = gravity.into().map(|gravity| check::bounded("gravity", gravity)).transpose()?;
        Ok(())
    }

    /// Knocks it by an impulse in kg·units/s, on top of how it moves.
    pub fn apply_impulse(&mut self, impulse: S::Vector) -> Result<()> {
        let velocity = check::finite("impulse", impulse)? / self.mass();
        check::bounded("velocity after the impulse", velocity + self.flight_velocity())?;
        self.record().take_blow(velocity, 0.0);
        Ok(())
    }

    /// Sends it up at `speed`, in world units a second, on top of the velocity of its ground.
    ///
    /// It works in the air too, so ask [`is_grounded`](Self::is_grounded) first unless you want double jumps.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        let (speed, character) = (check::bounded("jump speed", speed)?, self.record());
        let sideways = character.level(character.flight);
        let velocity = if character.ground.is_some() { character.carried } else { sideways } + character.up * speed;
        (character.flight, character.ground, character.borne) = (velocity, None, 0.0);
        Ok(())
    }

    /// Throws it into the air at `velocity`, in world units a second, as a blast or a spring does. Walking adds to it.
    ///
    /// Once it lands, it slides on until friction stops it.
    pub fn launch(&mut self, velocity: S::Vector) -> Result<()> {
        let (velocity, character) = (check::bounded("launch velocity", velocity)?, self.record());
        character.knock = character.level(velocity);
        (character.flight, character.ground, character.borne) = (velocity - character.knock, None, 0.0);
        Ok(())
    }
}
