//! Adding, removing, enabling and moving bodies.

use tumult_collide::Geometry;
use tumult_collide::mass::MassData;
use tumult_core::Key;
use tumult_math::simd::Pack;
use tumult_math::{Inertia, Pose, Rotation, Vector};

use crate::body::data::{Body, BodyState, KinematicMode};
use crate::body::def::{BodySettings, BodyType};
use crate::body::records::SolverBody;
use crate::keys::BodyKey;
use crate::lists::{for_each_in, grow_to_hold};
use crate::solver::colored_set::BodyPair;
use crate::solver::constraint_graph::{ConstraintGraph, SolverSet};
use crate::state::State;

impl<S: Geometry> State<S> {
    /// Adds a body that takes no part yet. Colliders are attached next, and then it is [enabled](Self::enable_body).
    pub(crate) fn insert_body(&mut self, settings: BodySettings<S>, pose: Pose<S>) -> BodyKey {
        let (mass, kinematic_mode) = (MassData::default(), KinematicMode::Velocity);
        let key = self.bodies.insert(Body {
            settings,
            mass,
            extent: 0.0,
            awake: false,
            was_awake: false,
            mass_is_stale: false,
            crowded_until: 0,
            edited: false,
            is_unsurveyed: false,
            kinematic_mode,
        });
        self.solver_bodies.reset(key, pose);
        grow_to_hold(&mut self.island_of, key.index(), None);
        self.list_for_fields(key, settings.feels_fields);
        key
    }

    pub(crate) fn remove_body(&mut self, key: BodyKey) {
        for_each_in!(joint in self.joints_of, key, self.remove_joint(joint));
        self.disable_body(key);
        for_each_in!(collider in self.colliders_of, key, self.detach(collider));
        self.characters.remove(&key);
        if let Ok(place) = self.vehicle_place(key) {
            self.vehicles.remove(place);
        }
        self.mass_sums.remove(&key);
        self.list_for_fields(key, false);
        debug_assert!(self.colliders_of.of(key).count() + self.joints_of.of(key).count() == 0);
        self.bodies.remove(key);
    }

    /// Brings a body into the simulation, if it is enabled.
    pub(crate) fn enable_body(&mut self, key: BodyKey, awake: bool) {
        let body = &mut self.bodies[key];
        let moves = body.settings.enabled && body.settings.body_type != BodyType::Fixed;
        (body.awake, body.was_awake) = (moves && awake, moves && awake);
        if moves {
            let state = BodyState { rest_time: body.fresh_rest_time(), ..BodyState::default() };
            let ends = BodyPair { bodies: [BodyKey::default(), key], movable: [false, true], first_color: 0 };
            let set = match awake {
                _ if body.is_dynamic() => self.add_island_for(key),
                true => SolverSet::Awake,
                false => SolverSet::Sleeping,
            };
            self.lanes_of(key).insert(key, ends, set, &state);
        }
        self.update_mass(key);
        self.mark_edited(key);
        for_each_in!(collider in self.colliders_of, key, self.enter_broad_phase(collider));
        for_each_in!(joint in self.joints_of, key, self.rebuild_joint(joint));
    }

    /// Takes a body out of the simulation: its contacts end, and what leaned on it wakes.
    pub(crate) fn disable_body(&mut self, key: BodyKey) {
        self.wake_neighbours(key);
        for_each_in!(collider in self.colliders_of, key, self.leave_broad_phase(collider));
        for_each_in!(joint in self.joints_of, key, self.withdraw_joint(joint));
        self.lanes_of(key).remove(key);
        self.leave_island(key);
        let body = &mut self.bodies[key];
        (body.awake, body.was_awake, body.kinematic_mode) = (false, false, KinematicMode::Velocity);
        (self.solver_bodies.motions[key].shift, self.solver_bodies.motions[key].turn) = Default::default();
    }

    /// The set that holds a body's lane, if it has one.
    pub(crate) fn lanes_of(&mut self, key: BodyKey) -> &mut ConstraintGraph<BodyState<S>, BodyKey> {
        if self.bodies[key].is_dynamic() { &mut self.dynamic } else { &mut self.kinematic }
    }

    /// The pose of a body's origin.
    #[inline]
    pub(crate) fn pose(&self, key: BodyKey) -> Pose<S> {
        self.pose_between(key, 1.0)
    }

    /// The same, `fraction` of the way through the last step.
    #[inline]
    pub(crate) fn pose_between(&self, key: BodyKey, fraction: f32) -> Pose<S> {
        let frame = self.center_between(key, fraction);
        Pose::new(frame.position() - frame.transform_vector(self.local_center(key)), frame.rotation())
    }

    /// The pose of a body's centre of mass, `fraction` of the way through the last step.
    #[inline]
    pub(crate) fn center_between(&self, key: BodyKey, fraction: f32) -> Pose<S> {
        let (frame, motion, rest) = (&self.solver_bodies.frames[key], &self.solver_bodies.motions[key], fraction - 1.0);
        if rest == 0.0 || (motion.shift, motion.turn) == Default::default() {
            return frame.pose();
        }
        Pose::new(
            frame.center + motion.shift * rest,
            S::Rotation::from_turn(motion.turn * rest).compose(frame.rotation),
        )
    }

    /// The centre of mass of a body, or of the ground, in its own coordinates.
    #[inline]
    pub(crate) fn local_center(&self, key: BodyKey) -> S::Vector {
        self.bodies.get(key).map(|body| body.mass.center).unwrap_or_default()
    }

    /// Moves a body's origin to `pose` at once.
    pub(crate) fn teleport(&mut self, key: BodyKey, pose: Pose<S>) {
        self.place_center(key, Pose::new(pose.transform_point(self.bodies[key].mass.center), pose.rotation()));
        self.invalidate_body(key);
        self.mark_edited(key);
        for_each_in!(collider in self.colliders_of, key, self.refresh_bounds(collider));
    }

    pub(crate) fn place_center(&mut self, key: BodyKey, pose: Pose<S>) {
        let body = &self.bodies[key];
        self.solver_bodies.place(key, pose);
        let inertia = body.mass.unit_inertia.rotated(pose.rotation()) * body.mass.mass;
        self.solver_bodies.frames[key].inverse_inertia = inertia.inverse_about(body.settings.free);
    }

    /// Adds to the force and torque on a dynamic body for the coming solve.
    pub(crate) fn add_load(&mut self, key: BodyKey, force: S::Vector, torque: S::Angular) {
        self.dynamic.edit(key, |lanes, lane| {
            (S::Vector::get(&lanes.force, lane) + force).set(&mut lanes.force, lane);
            (S::Angular::get(&lanes.torque, lane) + torque).set(&mut lanes.torque, lane);
        });
    }

    /// Has the bodies that will outrun their boxes in this step get new ones. Those were sized for the length of the last.
    pub(crate) fn widen_boxes(&mut self) {
        let mut edited = std::mem::take(&mut self.edited);
        let known = edited.len();
        for lanes in [&self.dynamic, &self.kinematic] {
            edited.extend(lanes.awake_owners().filter(|&key| {
                let SolverBody { frame, motion } = self.solver_bodies.body(key);
                let travel = (motion.linear.length() + motion.angular.length() * frame.arm) * self.dt;
                !self.bodies[key].edited && lanes.read(key, |lanes, lane| lanes.room.0[lane] < travel) == Some(true)
            }));
        }
        edited[known..].iter().for_each(|&key| self.bodies[key].edited = true);
        self.edited = edited;
    }

    /// Has the next step size a body's boxes for its present velocity.
    pub(crate) fn mark_edited(&mut self, key: BodyKey) {
        let body = &mut self.bodies[key];
        if body.settings.body_type != BodyType::Fixed && !std::mem::replace(&mut body.edited, true) {
            self.edited.push(key);
        }
    }

    /// The ends of a constraint between two bodies, either of which may be the ground.
    #[inline]
    pub(crate) fn ends(&self, bodies: [BodyKey; 2], first_color: u8) -> BodyPair {
        BodyPair {
            bodies,
            movable: bodies.map(|body| self.bodies.get(body).is_some_and(Body::is_dynamic)),
            first_color,
        }
    }

    /// Where a constraint between two bodies belongs.
    #[inline]
    pub(crate) fn constraint_set(&self, bodies: [BodyKey; 2]) -> SolverSet {
        self.dynamic.solver_set(bodies[1]).or_else(|| self.dynamic.solver_set(bodies[0])).unwrap_or(SolverSet::Sleeping)
    }
}
