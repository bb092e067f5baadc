//! Reading and editing one body.

use std::ops::Deref;

use tumult_collide::Geometry;
use tumult_core::{BodyId, ColliderId, JointId, Key, Result};
use tumult_math::glam::{BVec3, Vec2, Vec3};
use tumult_math::{Inertia, Pose, Rot2, Vector, check};

use crate::body::data::{Body, KinematicMode};
use crate::body::def::{BodyDef, BodySettings, BodyType, free_axes};
use crate::character::view::CharacterView;
use crate::collider::view::ColliderView;
use crate::collider::view::Contact;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;

/// A body, borrowed from its world to read.
#[doc(alias = "RigidBody")]
pub type BodyRef<'a, S> = BodyView<&'a State<S>>;
/// A body, borrowed from its world to read and edit. Any edit that could move it wakes it.
pub type BodyMut<'a, S> = BodyView<&'a mut State<S>>;

/// What [`BodyRef`] and [`BodyMut`] have in common. Name it only through those.
#[derive(Clone, Copy)]
pub struct BodyView<W> {
    pub(crate) state: W,
    pub(crate) key: BodyKey,
}

impl<S: Geometry, W: Deref<Target = State<S>>> std::fmt::Debug for BodyView<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Body").field("id", &self.id()).field("pose", &self.pose()).finish_non_exhaustive()
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> BodyView<W> {
    pub(crate) fn record(&self) -> &Body<S> {
        &self.state.bodies[self.key]
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.state.bodies.id(self.key)
    }

    /// What moves it.
    pub fn body_type(&self) -> BodyType {
        self.record().settings.body_type
    }

    /// The pose of its origin.
    #[doc(alias = "transform", alias = "isometry")]
    pub fn pose(&self) -> Pose<S> {
        self.state.pose(self.key)
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn pose_between(&self, fraction: f32) -> Pose<S> {
        self.state.pose_between(self.key, fraction)
    }

    /// Where its origin is, in world units.
    pub fn position(&self) -> S::Vector {
        self.pose().position()
    }

    /// How it is turned.
    pub fn rotation(&self) -> S::Rotation {
        self.state.solver_bodies.frames[self.key].rotation
    }

    /// Where its centre of mass is, in world units. For a body that is not dynamic, that is its origin.
    pub fn center_of_mass(&self) -> S::Vector {
        self.state.current_mass(self.key).1.frame.center
    }

    /// The velocity of its centre of mass, in world units a second.
    #[doc(alias = "linvel", alias = "linear_velocity")]
    pub fn velocity(&self) -> S::Vector {
        self.state.current_mass(self.key).1.motion.linear
    }

    /// The velocity of the part of it that is at a world point, in world units a second.
    pub fn velocity_at(&self, point: S::Vector) -> S::Vector {
        self.state.solver_bodies.body(self.key).velocity_at(point)
    }

    /// Its angular velocity, in radians a second about world axes.
    #[doc(alias = "angvel")]
    pub fn angular_velocity(&self) -> S::Angular {
        self.state.solver_bodies.motions[self.key].angular
    }

    /// Its mass in kg. It is 0 unless the body is dynamic, and 1 for a dynamic body with no collider, or zero density.
    pub fn mass(&self) -> f32 {
        self.state.current_mass(self.key).0.mass
    }

    /// Its centre of mass, in its own coordinates.
    pub fn local_center_of_mass(&self) -> S::Vector {
        self.state.current_mass(self.key).0.center
    }

    /// Its inertia about its centre of mass, in kg·units² and its own axes. It is 0 unless the body is dynamic.
    pub fn inertia(&self) -> S::Inertia {
        let (mass, _) = self.state.current_mass(self.key);
        mass.unit_inertia * mass.mass
    }

    /// Its angular momentum about its centre of mass, in kg·units²/s about world axes.
    pub fn angular_momentum(&self) -> S::Angular {
        let (mass, _) = self.state.current_mass(self.key);
        mass.unit_inertia.rotated(self.rotation()).apply(self.angular_velocity()) * mass.mass
    }

    /// Its kinetic energy, in kg·units²/s².
    pub fn kinetic_energy(&self) -> f32 {
        0.5 * (self.mass() * self.velocity().length_squared() + self.angular_momentum().dot(self.angular_velocity()))
    }

    /// The multiple of the world's gravity that it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.record().settings.gravity_scale
    }

    /// The rate at which its velocity decays, in 1/s.
    pub fn linear_damping(&self) -> f32 {
        self.record().settings.linear_damping
    }

    /// The rate at which its angular velocity decays, in 1/s.
    pub fn angular_damping(&self) -> f32 {
        self.record().settings.angular_damping
    }

    /// Whether it cannot turn at all.
    pub fn is_rotation_locked(&self) -> bool {
        self.record().settings.free == S::Angular::ZERO
    }

    /// Whether it is guarded against passing through other dynamic bodies.
    pub fn is_bullet(&self) -> bool {
        self.record().settings.bullet
    }

    /// Whether force fields accelerate it.
    pub fn feels_fields(&self) -> bool {
        self.record().settings.feels_fields
    }

    /// Whether steps move it. A fixed or disabled body is never awake.
    pub fn is_awake(&self) -> bool {
        self.record().awake
    }

    /// A number that it shares with the bodies of its island, and with no others. Only an enabled dynamic body has one.
    ///
    /// Bodies that part keep one number for up to a fifth of a second. Numbers change as islands merge and split.
    pub fn island(&self) -> Option<u32> {
        self.state.island_of[self.key.index()].map(|island| island.index() as u32)
    }

    /// The sub-steps that its island took in the last step, or 0 if it is not an awake dynamic body.
    pub fn substeps(&self) -> u32 {
        let group = self.state.island_of[self.key.index()].and_then(|island| self.state.islands[island].group);
        group.map_or(0, |group| self.state.settings.substeps << self.state.groups[group].tier)
    }

    /// Whether it may fall asleep.
    pub fn can_sleep(&self) -> bool {
        self.record().settings.can_sleep
    }

    /// Whether it takes part in the simulation.
    pub fn is_enabled(&self) -> bool {
        self.record().settings.enabled
    }

    /// The least sub-steps that it asks for its island.
    pub fn min_substeps(&self) -> u32 {
        self.record().settings.min_substeps
    }

    /// Your number.
    pub fn user_data(&self) -> u64 {
        self.record().settings.user_data
    }

    /// The force that waits for the next step, in kg·units/s².
    pub fn force(&self) -> S::Vector {
        self.state.dynamic.get(self.key).unwrap_or_default().force
    }

    /// The torque that waits for the next step, in kg·units²/s².
    pub fn torque(&self) -> S::Angular {
        self.state.dynamic.get(self.key).unwrap_or_default().torque
    }

    /// Where a kinematic body that was [given a target](BodyMut::move_to) will be after the next step.
    pub fn target(&self) -> Option<Pose<S>> {
        match self.record().kinematic_mode {
            KinematicMode::Velocity => None,
            KinematicMode::Toward(target) => Some(target),
            KinematicMode::Arrived => Some(self.pose()),
        }
    }

    /// The world axes that it cannot turn about. In 2D those always include X and Y.
    pub fn locked_axes(&self) -> BVec3 {
        S::lift_angular(self.record().settings.free).cmpeq(Vec3::ZERO)
    }

    /// A definition of a body like it as it is now, with its colliders.
    pub fn to_def(&self) -> BodyDef<S> {
        let (state, settings) = (&*self.state, self.record().settings);
        BodyDef {
            settings,
            pose: self.pose(),
            velocity: self.velocity(),
            angular_velocity: self.angular_velocity(),
            awake: self.is_awake() || !settings.enabled || settings.body_type == BodyType::Fixed,
            colliders: state.colliders_of.of(self.key).map(|key| ColliderView { state, key }.to_def()).collect(),
        }
    }

    /// The mass in kg that it was given, in place of the mass of its colliders.
    pub fn mass_override(&self) -> Option<f32> {
        self.record().settings.mass
    }

    /// The centre of mass that it was given, in its own coordinates.
    pub fn center_of_mass_override(&self) -> Option<S::Vector> {
        self.record().settings.center_of_mass
    }

    /// The inertia that it was given, in kg·units².
    pub fn inertia_override(&self) -> Option<S::Inertia> {
        self.record().settings.inertia
    }

    /// Its colliders, in the order in which they were added.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderId> {
        self.state.colliders_of.of(self.key).map(|key| self.state.colliders.id(key))
    }

    /// The points at which its colliders touched others in the last step.
    pub fn contacts(&self) -> impl Iterator<Item = Contact<S>> {
        self.state.colliders_of.of(self.key).flat_map(|key| self.state.contacts_of_collider(key))
    }

    /// Its joints, in the order in which they were added.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.state.joints_of.of(self.key).map(|key| self.state.joints.id(key))
    }
}

impl<S: Geometry<Vector = Vec2, Rotation = Rot2>, W: Deref<Target = State<S>>> BodyView<W> {
    /// Its angle in radians, from −π to π (2D).
    pub fn angle(&self) -> f32 {
        self.rotation().angle()
    }
}

impl<S: Geometry> BodyMut<'_, S> {
    /// Moves its origin to `pose` at once, meeting nothing on the way. Its velocity is kept, but not its target.
    #[doc(alias = "teleport", alias = "set_transform")]
    pub fn set_pose(&mut self, pose: Pose<S>) -> Result<()> {
        let pose = check::pose(pose)?;
        self.state.refresh_if_stale(self.key);
        self.state.teleport(self.key, pose);
        if self.is_steered() {
            self.state.bodies[self.key].kinematic_mode = KinematicMode::Arrived;
        }
        Ok(())
    }

    /// Moves its origin to `position` at once, in world units.
    pub fn set_position(&mut self, position: S::Vector) -> Result<()> {
        self.set_pose(Pose::new(position, self.rotation()))
    }

    /// Turns it about its origin at once: to an angle in radians in 2D, to a quaternion in 3D.
    pub fn set_rotation(&mut self, rotation: impl Into<S::Rotation>) -> Result<()> {
        self.set_pose(Pose::new(self.position(), rotation.into()))
    }

    /// Has a kinematic body travel to `target` during the next step, pushing and carrying what it touches.
    ///
    /// It stops there unless it is given another target or a velocity. Any other body gives an error.
    #[doc(alias = "set_next_kinematic_position", alias = "MoveKinematic", alias = "SetTargetTransform")]
    pub fn move_to(&mut self, target: Pose<S>) -> Result<()> {
        let target = check::pose(target)?;
        if self.body_type() != BodyType::Kinematic || !self.is_enabled() {
            return Err(check::invalid(
                "target pose",
                format_args!("{:?} is not an enabled kinematic body", self.id()),
            ));
        }
        self.state.bodies[self.key].kinematic_mode = KinematicMode::Toward(target);
        self.state.wake(self.key);
        self.state.mark_edited(self.key);
        Ok(())
    }

    /// Sets the velocity of its centre of mass, in world units a second. A fixed body ignores it.
    ///
    /// A character is [launched](crate::CharacterMut::launch) at it, so zero ends its fall.
    pub fn set_velocity(&mut self, velocity: S::Vector) -> Result<()> {
        if self.body_type() == BodyType::Kinematic && self.state.characters.contains_key(&self.key) {
            return CharacterView { key: self.key, state: &mut *self.state }.launch(velocity);
        }
        self.set_velocities(velocity, if self.is_steered() { S::Angular::ZERO } else { self.angular_velocity() })
    }

    /// Sets its angular velocity, in radians a second about world axes. A fixed body and locked axes ignore it.
    pub fn set_angular_velocity(&mut self, angular_velocity: S::Angular) -> Result<()> {
        self.set_velocities(if self.is_steered() { S::Vector::ZERO } else { self.velocity() }, angular_velocity)
    }

    /// Whether its velocities only serve to reach a target, and must not outlast that.
    fn is_steered(&self) -> bool {
        self.record().kinematic_mode != KinematicMode::Velocity
    }

    pub(crate) fn set_velocities(&mut self, linear: S::Vector, angular: S::Angular) -> Result<()> {
        let linear = check::bounded("velocity", linear)?;
        let angular = check::bounded("angular velocity", angular)? * self.record().settings.free;
        if self.body_type() == BodyType::Fixed {
            return Ok(());
        }
        self.state.bodies[self.key].kinematic_mode = KinematicMode::Velocity;
        if (linear, angular) != (self.velocity(), self.angular_velocity()) {
            self.state.refresh_if_stale(self.key);
            let motion = &mut self.state.solver_bodies.motions[self.key];
            (motion.linear, motion.angular) = (linear, angular);
            self.state.wake(self.key);
            self.state.mark_edited(self.key);
        }
        Ok(())
    }

    /// Changes what moves it. Its contacts end, and begin again in the next step. A fixed body loses its velocity.
    pub fn set_body_type(&mut self, body_type: BodyType) {
        if body_type != self.body_type() {
            self.reenable(BodySettings { body_type, ..self.record().settings });
        }
    }

    /// Takes it out of the simulation or puts it back. While it is out, it has no contacts and its joints are slack.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.is_enabled() {
            self.reenable(BodySettings { enabled, ..self.record().settings });
        }
    }

    fn reenable(&mut self, settings: BodySettings<S>) {
        // A steered body that turns dynamic flies on, as a thrown one should.
        let stops =
            settings.body_type == BodyType::Fixed || (self.is_steered() && settings.body_type != BodyType::Dynamic);
        self.state.refresh_if_stale(self.key);
        self.state.disable_body(self.key);
        self.state.bodies[self.key].settings = settings;
        if stops {
            self.state.solver_bodies.halt(self.key);
        }
        self.state.enable_body(self.key, true);
    }

    /// Wakes it, or puts it to sleep and stops it. Its whole island does the same.
    ///
    /// An island that rests on an awake kinematic body stays awake.
    #[doc(alias = "wake_up", alias = "sleep", alias = "activate")]
    pub fn set_awake(&mut self, awake: bool) {
        self.state.refresh_stale_masses();
        if awake { self.state.wake(self.key) } else { self.state.force_sleep(self.key) }
    }

    /// Sets its mass in kg, or with `None` returns to the mass of its colliders.
    pub fn set_mass(&mut self, mass: impl Into<Option<f32>>) -> Result<()> {
        self.apply(BodySettings { mass: mass.into(), ..self.record().settings })
    }

    /// Sets its centre of mass in its own coordinates, or with `None` returns to that of its colliders.
    pub fn set_center_of_mass(&mut self, center: impl Into<Option<S::Vector>>) -> Result<()> {
        self.apply(BodySettings { center_of_mass: center.into(), ..self.record().settings })
    }

    /// Sets its inertia, as [`BodyDef::inertia`](crate::BodyDef::inertia) does.
    pub fn set_inertia(&mut self, inertia: impl Into<S::Inertia>) -> Result<()> {
        self.apply(BodySettings { inertia: Some(inertia.into()), ..self.record().settings })
    }

    /// Returns to the inertia of its colliders.
    pub fn clear_inertia(&mut self) {
        self.replace(BodySettings { inertia: None, ..self.record().settings });
    }

    /// Sets the multiple of the world's gravity that it feels.
    pub fn set_gravity_scale(&mut self, gravity_scale: f32) -> Result<()> {
        self.apply(BodySettings { gravity_scale, ..self.record().settings })
    }

    /// Sets the rate at which its velocity decays, in 1/s.
    pub fn set_linear_damping(&mut self, linear_damping: f32) -> Result<()> {
        self.apply(BodySettings { linear_damping, ..self.record().settings })
    }

    /// Sets the rate at which its angular velocity decays, in 1/s.
    pub fn set_angular_damping(&mut self, angular_damping: f32) -> Result<()> {
        self.apply(BodySettings { angular_damping, ..self.record().settings })
    }

    /// Sets the least sub-steps for its island, as [`BodyDef::min_substeps`](crate::BodyDef::min_substeps) does.
    pub fn set_min_substeps(&mut self, min_substeps: u32) -> Result<()> {
        self.apply(BodySettings { min_substeps, ..self.record().settings })
    }

    /// Keeps it from turning at all, or frees it.
    pub fn set_rotation_locked(&mut self, locked: bool) {
        self.set_locked_axes(BVec3::splat(locked));
    }

    /// Keeps it from turning about the world axes that are `true` in `locked`, and frees the others. In 2D only Z counts.
    pub fn set_locked_axes(&mut self, locked: BVec3) {
        self.replace(BodySettings { free: free_axes::<S>(locked), ..self.record().settings });
    }

    /// Sets whether it may fall asleep.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.replace(BodySettings { can_sleep, ..self.record().settings });
    }

    /// Sets whether it is guarded against passing through other dynamic bodies.
    pub fn set_bullet(&mut self, bullet: bool) {
        self.state.bodies[self.key].settings.bullet = bullet;
    }

    /// Sets whether force fields accelerate it.
    pub fn set_feels_fields(&mut self, feels_fields: bool) {
        self.state.list_for_fields(self.key, feels_fields);
        self.replace(BodySettings { feels_fields, ..self.record().settings });
    }

    /// Sets your number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.state.bodies[self.key].settings.user_data = user_data;
    }

    /// Moves its origin to its centre of mass. Its colliders and joints stay where they are in the world.
    pub fn align(&mut self) {
        let (state, key) = (&mut *self.state, self.key);
        state.refresh_if_stale(key);
        let center = std::mem::take(&mut state.bodies[key].mass.center);
        state.bodies[key].settings.center_of_mass.iter_mut().for_each(|given| *given -= center);
        for_each_in!(collider in state.colliders_of, key, {
            let pose = &mut state.colliders[collider].settings.pose;
            *pose = Pose::new(pose.position() - center, pose.rotation());
        });
        for_each_in!(joint in state.joints_of, key, state.joints[joint].move_origin(key, center));
    }

    fn apply(&mut self, settings: BodySettings<S>) -> Result<()> {
        self.replace(settings.checked()?);
        Ok(())
    }

    fn replace(&mut self, settings: BodySettings<S>) {
        let state = &mut *self.state;
        if state.bodies[self.key].settings != settings {
            state.refresh_if_stale(self.key);
            state.bodies[self.key].settings = settings;
            let motion = &mut state.solver_bodies.motions[self.key];
            motion.angular = motion.angular * settings.free;
            state.refresh_mass(self.key);
        }
    }
}
