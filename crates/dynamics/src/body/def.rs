//! The definition of a body.

use std::ops::RangeInclusive;

use tumult_collide::{Collider, Geometry};
use tumult_core::Result;
use tumult_math::glam::{BVec3, Vec3};
use tumult_math::{Inertia, Pose, Space, Vector, check};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "RigidBodyType", alias = "MotionType")]
pub enum BodyType {
    /// Nothing: it is static scenery, and costs nothing in a step.
    #[doc(alias = "Static")]
    Fixed,
    /// You do, by a velocity or a target pose. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

/// The properties of a body that only you change. The builders of [`BodyDef`] describe each, with its units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodySettings<S: Space> {
    /// What moves it.
    pub body_type: BodyType,
    /// In place of the mass from its colliders.
    pub mass: Option<f32>,
    /// In place of the centre of mass of its colliders, in its own coordinates.
    pub center_of_mass: Option<S::Vector>,
    /// In place of the inertia from its colliders: about its centre of mass, in its own axes.
    pub inertia: Option<S::Inertia>,
    /// The multiple of the world's gravity that it feels.
    pub gravity_scale: f32,
    /// The rate at which its velocity decays.
    pub linear_damping: f32,
    /// The rate at which its angular velocity decays.
    pub angular_damping: f32,
    /// 1 for each world axis that it can turn about, or else 0.
    pub free: S::Angular,
    /// Whether it has CCD against other dynamic bodies.
    pub bullet: bool,
    /// Whether force fields accelerate it.
    pub feels_fields: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Whether it takes part in the simulation.
    pub enabled: bool,
    /// The least sub-steps for its island.
    pub min_substeps: u32,
    /// Your number.
    pub user_data: u64,
}

impl<S: Space> BodySettings<S> {
    /// The masses that a body may have, in kg.
    pub(crate) const MASSES: RangeInclusive<f32> = 1e-12..=1e18;

    pub(crate) fn checked(self) -> Result<Self> {
        if let Some(mass) = self.mass {
            check::within("mass", check::finite("mass", mass)?, Self::MASSES)?;
        }
        self.center_of_mass.map(|center| check::bounded("centre of mass", center)).transpose()?;
        if let Some(inertia) = self.inertia.filter(|inertia| !(inertia.least() >= 1e-24 && inertia.mean() <= 1e30)) {
            let reason = format_args!("each principal moment must be from 1e-24 to 1e30, but it is {inertia:?}");
            return Err(check::invalid("inertia", reason));
        }
        check::bounded("gravity scale", self.gravity_scale)?;
        check::not_negative("linear damping", self.linear_damping)?;
        check::not_negative("angular damping", self.angular_damping)?;
        check::within("least sub-steps", self.min_substeps, 1..=128)?;
        Ok(self)
    }
}

/// How to make a body. It can be used many times.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "RigidBodyBuilder", alias = "BodyCreationSettings")]
pub struct BodyDef<S: Geometry> {
    pub(crate) settings: BodySettings<S>,
    pub(crate) pose: Pose<S>,
    pub(crate) velocity: S::Vector,
    pub(crate) angular_velocity: S::Angular,
    pub(crate) awake: bool,
    pub(crate) colliders: Vec<Collider<S>>,
}

impl<S: Geometry> BodyDef<S> {
    /// A body of this type, at rest at the origin, with no collider.
    pub fn new(body_type: BodyType) -> Self {
        let settings = BodySettings {
            body_type,
            mass: None,
            center_of_mass: None,
            inertia: None,
            gravity_scale: 1.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            free: S::Angular::splat(1.0),
            bullet: false,
            feels_fields: false,
            can_sleep: true,
            enabled: true,
            min_substeps: 1,
            user_data: 0,
        };
        let (velocity, angular_velocity) = Default::default();
        Self { settings, pose: Pose::IDENTITY, velocity, angular_velocity, awake: true, colliders: Vec::new() }
    }

    /// A body that never moves.
    #[doc(alias = "static")]
    pub fn fixed() -> Self {
        Self::new(BodyType::Fixed)
    }

    /// A body that you move.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A body that the simulation moves.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// The settings that it has so far.
    pub fn settings(&self) -> BodySettings<S> {
        self.settings
    }

    /// Makes it of another type.
    pub fn body_type(mut self, body_type: BodyType) -> Self {
        self.settings.body_type = body_type;
        self
    }

    /// Adds a collider.
    pub fn collider(mut self, collider: impl Into<Collider<S>>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    /// Takes away its colliders.
    pub fn without_colliders(self) -> Self {
        Self { colliders: Vec::new(), ..self }
    }

    /// Places its origin, in world units.
    pub fn at(self, position: S::Vector) -> Self {
        Self { pose: Pose::new(position, self.pose.rotation()), ..self }
    }

    /// Turns it: by an angle in radians in 2D, by a quaternion in 3D.
    pub fn rotation(self, rotation: impl Into<S::Rotation>) -> Self {
        Self { pose: Pose::new(self.pose.position(), rotation.into()), ..self }
    }

    /// Sets the velocity of its centre of mass, in world units a second.
    pub fn velocity(self, velocity: S::Vector) -> Self {
        Self { velocity, ..self }
    }

    /// Sets its angular velocity, in radians a second about world axes.
    pub fn angular_velocity(self, angular_velocity: S::Angular) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Sets its mass in kg, in place of the mass of its colliders. They still say how the mass is spread.
    pub fn mass(mut self, mass: f32) -> Self {
        self.settings.mass = Some(mass);
        self
    }

    /// Sets its centre of mass, in its own coordinates, in place of that of its colliders. Its inertia goes with it.
    #[doc(alias = "local_com", alias = "local_center")]
    pub fn center_of_mass(mut self, center: S::Vector) -> Self {
        self.settings.center_of_mass = Some(center);
        self
    }

    /// Sets its inertia about its centre of mass, in kg·units² and its own axes, in place of that of its colliders.
    ///
    /// In 2D it is a number. In 3D it is a vector of the moments about X, Y and Z, or a [`Sym3`](tumult_math::Sym3).
    #[doc(alias = "principal_inertia", alias = "rotational_inertia")]
    pub fn inertia(mut self, inertia: impl Into<S::Inertia>) -> Self {
        self.settings.inertia = Some(inertia.into());
        self
    }

    /// Sets the multiple of the world's gravity that it feels. The default is 1.
    pub fn gravity_scale(mut self, gravity_scale: f32) -> Self {
        self.settings.gravity_scale = gravity_scale;
        self
    }

    /// Sets the rate, in 1/s, at which its velocity decays. The default is 0.
    pub fn linear_damping(mut self, damping: f32) -> Self {
        self.settings.linear_damping = damping;
        self
    }

    /// Sets the rate, in 1/s, at which its angular velocity decays. The default is 0.
    pub fn angular_damping(mut self, damping: f32) -> Self {
        self.settings.angular_damping = damping;
        self
    }

    /// Keeps it from turning.
    pub fn lock_rotation(mut self) -> Self {
        self.settings.free = S::Angular::ZERO;
        self
    }

    /// Keeps it from turning about the world axes that are `true` in `locked`. In 2D only Z counts.
    pub fn lock_axes(mut self, locked: BVec3) -> Self {
        self.settings.free = free_axes::<S>(locked);
        self
    }

    /// Gives it continuous collision detection (CCD) against other dynamic bodies. Every body has that against fixed and
    /// kinematic ones.
    #[doc(alias = "ccd", alias = "ccd_enabled", alias = "is_bullet", alias = "motion_quality")]
    pub fn bullet(mut self) -> Self {
        self.settings.bullet = true;
        self
    }

    /// Has the fields given to [`World::step_in`](crate::World::step_in) accelerate it. By default they do not.
    pub fn feels_fields(mut self) -> Self {
        self.settings.feels_fields = true;
        self
    }

    /// Sets whether it may fall asleep. By default it may. One that may not keeps its whole island awake.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.settings.can_sleep = can_sleep;
        self
    }

    /// Starts it asleep, unless it is given a velocity.
    pub fn asleep(self) -> Self {
        Self { awake: false, ..self }
    }

    /// Starts it out of the simulation: it neither moves nor meets anything until it is enabled.
    pub fn disabled(mut self) -> Self {
        self.settings.enabled = false;
        self
    }

    /// Gives its island at least this many sub-steps (up to 128, and 32 times the world's), at no cost to the rest.
    ///
    /// The count is rounded up to the world's times a power of two. Use it on a heavy load.
    pub fn min_substeps(mut self, substeps: u32) -> Self {
        self.settings.min_substeps = substeps;
        self
    }

    /// Attaches a number of your own, which events repeat.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.settings.user_data = user_data;
        self
    }
}

pub(crate) fn free_axes<S: Space>(locked: BVec3) -> S::Angular {
    S::flatten_angular(Vec3::from(!locked))
}
