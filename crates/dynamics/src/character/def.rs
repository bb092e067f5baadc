//! The definition of a character.

use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::collider::{collider_data, collider_from_data};
use tumult_collide::shape::ShapeData;
use tumult_collide::{Collider, Geometry, Shape, ShapeDesc};
use tumult_core::{BodyId, Filter, Result};
use tumult_math::{Pose, Rotation, Space, Vector, check};

use crate::body::def::{BodyDef, BodyType};
use crate::character::data::{BUOYANCY, Character};
use crate::character::view::{CharacterMut, CharacterRef, CharacterView};
use crate::collider::data::ColliderData;
use crate::keys::BodyKey;
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

/// How to make a character: an upright shape that walks, climbs steps, falls, swims, rides platforms and pushes things.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "KinematicCharacterController", alias = "CharacterVirtual", alias = "mover")]
pub struct CharacterDef<S: Space> {
    /// The body to steer, in place of a new capsule.
    body: Option<BodyId>,
    height: f32,
    radius: f32,
    position: S::Vector,
    up: Option<S::Vector>,
    step_height: Option<f32>,
    slope_limit: f32,
    mass: Option<f32>,
    buoyancy: f32,
    gravity: Option<f32>,
    filter: Filter,
    user_data: u64,
}

impl<S: Space> CharacterDef<S> {
    /// The steepest slope that it can stand on unless it is told otherwise, in radians.
    pub const DEFAULT_SLOPE_LIMIT: f32 = 50f32.to_radians();

    /// A character of this shape, in world units. `height` is between the centres of the caps, as for a collider.
    pub fn capsule(height: f32, radius: f32) -> Self {
        let (position, slope_limit, filter) = (S::Vector::ZERO, Self::DEFAULT_SLOPE_LIMIT, Filter::default());
        Self {
            body: None,
            height,
            radius,
            position,
            up: None,
            step_height: None,
            slope_limit,
            mass: None,
            buoyancy: BUOYANCY,
            gravity: None,
            filter,
            user_data: 0,
        }
    }

    /// A character of a kinematic body that exists already, shaped as its first solid convex collider.
    ///
    /// The body keeps its place, filter and user data, whatever this definition says of them.
    pub fn for_body(body: BodyId) -> Self {
        Self { body: Some(body), ..Self::capsule(0.0, 0.0) }
    }

    /// Places its centre, in world units.
    pub fn at(self, position: S::Vector) -> Self {
        Self { position, ..self }
    }

    /// Sets which way is up. The default is against the world's gravity, or +Y if there is none.
    pub fn up(self, up: S::Vector) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets the highest step that it walks up or down, in world units. The default is a fifth of its whole height.
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height: Some(step_height), ..self }
    }

    /// Sets the steepest slope that it can stand on, in radians, up to 1.5. The default is 50°.
    pub fn slope_limit(self, slope_limit: f32) -> Self {
        Self { slope_limit, ..self }
    }

    /// Sets its mass in kg, which is what it weighs on things, how hard it pushes and how far it is knocked.
    ///
    /// The default is as much water's, which for a person's capsule is several times a person's.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets how hard water lifts it when it is right under, as a multiple of its weight, whatever its mass.
    ///
    /// The default is 1.25, which floats it with its head out. With 1 it hovers, and with 0 it walks on the bottom.
    pub fn buoyancy(self, buoyancy: f32) -> Self {
        Self { buoyancy, ..self }
    }

    /// Has it fall against its own up at this many world units a second squared, whatever the world's gravity is.
    pub fn gravity(self, gravity: f32) -> Self {
        Self { gravity: Some(gravity), ..self }
    }

    /// The character, given its up and the mass and the height of its shape.
    fn checked(&self, up: S::Vector, water: f32, height: f32) -> Result<Character<S>> {
        let step_height = self.step_height.unwrap_or(0.2 * height);
        Ok(Character {
            buoyancy: check::within("buoyancy", self.buoyancy, 0.0..=100.0)?,
            gravity: self.gravity.map(|gravity| check::bounded("gravity", gravity)).transpose()?,
            ..Character::new(up, self.mass.unwrap_or(water), step_height, self.slope_limit)?
        })
    }

    /// Sets whom it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Attaches a number of your own to its body and its collider.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Adds a character, which each step moves after the rigid bodies.
    ///
    /// It is a kinematic body with one collider, so use the id to remove, teleport or resize it, to scale its gravity,
    /// and to know it in events and queries.
    pub fn add_character(&mut self, def: CharacterDef<S>) -> Result<BodyId> {
        let against_gravity = (-self.gravity()).direction().map_or(S::Vector::axis(1), |(up, _)| up);
        let up = check::direction("up", def.up.unwrap_or(against_gravity))?;
        if let Some(body) = def.body {
            return self.state.make_character(body, def, up).map(|()| body);
        }
        let capsule = Shape::<S>::from_desc(ShapeDesc::Capsule { height: def.height, radius: def.radius });
        let mut collider = collider_data(&Collider::new(capsule).filter(def.filter).user_data(def.user_data))?;
        let water = collider.settings.density() * collider.shape.properties().volume()
            / self.state.tolerances.metre_to_the(S::DIMENSIONS);
        let character = def.checked(up, water, def.height + 2.0 * def.radius)?;
        // A capsule is the same upside down, so a world with +Y down leaves it unturned.
        let rotation = S::rotation_between(S::Vector::axis(1), up * up.components()[1].signum());
        collider.settings.upright = Some(rotation.unrotate(up));
        let body = BodyDef::kinematic().at(def.position).rotation(rotation).user_data(def.user_data);
        let id = self.add_body(body.collider(collider_from_data(collider)))?;
        self.state.characters.insert(self.state.bodies.key(id)?, character);
        Ok(id)
    }

    /// The character that this body is, to read.
    pub fn character(&self, id: BodyId) -> Result<CharacterRef<'_, S>> {
        Ok(CharacterView { key: self.character_key(id)?, state: &self.state })
    }

    /// The character that this body is, to steer.
    pub fn character_mut(&mut self, id: BodyId) -> Result<CharacterMut<'_, S>> {
        Ok(CharacterView { key: self.character_key(id)?, state: &mut self.state })
    }

    fn character_key(&self, id: BodyId) -> Result<BodyKey> {
        let key = self.state.bodies.key(id)?;
        if self.state.characters.contains_key(&key) {
            Ok(key)
        } else {
            Err(check::invalid("character", format_args!("{id:?} is an ordinary body")))
        }
    }
}

impl<S: Geometry> State<S> {
    fn make_character(&mut self, id: BodyId, def: CharacterDef<S>, up: S::Vector) -> Result<()> {
        let key = self.bodies.key(id)?;
        let collider = self.character_collider(key);
        let (water, height) = collider.map_or((0.0, 0.0), |collider| {
            let (ColliderData { shape, settings, .. }, pose) =
                (&self.colliders[collider], self.collider_pose(collider));
            let upright = Pose::new(S::Vector::ZERO, S::rotation_between(up, S::Vector::axis(1))) * pose;
            let volume = shape.properties().volume() / self.tolerances.metre_to_the(S::DIMENSIONS);
            (settings.density() * volume, shape.bounds(&upright).size().components()[1])
        });
        if self.vehicle_place(key).is_ok() {
            return Err(check::invalid("character", format_args!("{id:?} is a vehicle")));
        }
        let character = def.checked(up, water, height)?;
        if let Some(collider) = collider.filter(|_| self.bodies[key].settings.body_type == BodyType::Kinematic) {
            self.colliders[collider].settings.upright = Some(self.collider_pose(collider).rotation().unrotate(up));
            self.update_attendance(collider);
        }
        self.characters.insert(key, character);
        Ok(())
    }

    /// The collider that gives a character its shape.
    pub(crate) fn character_collider(&self, body: BodyKey) -> Option<ColliderKey> {
        let is_solid = |collider: &ColliderData<S>| !collider.settings.sensor && collider.shape.class().is_convex();
        self.colliders_of.of(body).find(|&key| is_solid(&self.colliders[key]))
    }
}
