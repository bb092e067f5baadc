//! A world as the surroundings of particles.

use smallvec::SmallVec;
use std::sync::Arc;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::buoyancy::volume_below;
use tumult_collide::collider::Zone;
use tumult_collide::shape::{ConvexPiece, ShapeData};
use tumult_core::JobSystem;
use tumult_core::{BodyId, ColliderId, Filter, Key, Result};
use tumult_coupling::{BodyImpulse, BodyMotion, ColliderPiece, SpatialVector, Surroundings, Walker, WaterSample};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb, Inertia, Rotation, Vector};

use crate::body::data::KinematicMode;
use crate::body::records::SolverBody;
use crate::event::Party;
use crate::joint::data::{AxisState, JacobianKind};
use crate::keys::BodyKey;
use crate::query::filter::QueryFilter;
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

impl<S: Geometry, K: RigidSolver<S>> Surroundings<S> for World<S, K> {
    fn gravity(&self) -> S::Vector {
        self.state.settings.gravity
    }

    fn pieces_in(&self, bounds: &Aabb<S>, filter: Filter, dt: f32, visit: &mut dyn FnMut(ColliderPiece<'_, S>)) {
        let (state, filter) = (&self.state, QueryFilter::from(filter));
        let mut look_at = |key| {
            if filter.sees(state, key) {
                state.pieces_of(key, bounds, dt, visit);
            }
        };
        state.broad_phase.query(&BroadPhaseLayer::ALL, bounds, &mut look_at);
        // The boxes of these have not yet been sized for their new velocities.
        for &key in &state.edited {
            if state.bodies.get(key).is_some_and(|body| body.settings.enabled) {
                state.colliders_of.of(key).for_each(&mut look_at);
            }
        }
    }

    fn allows(&self, collider: ColliderId, user_data: u64) -> bool {
        let particles = Party { body_data: user_data, collider_data: user_data, ..Party::NOBODY };
        let asks = |allows| self.state.colliders.key(collider).ok().map(|key| (allows, self.state.party(key)));
        self.state.pair_filter.as_ref().and_then(asks).is_none_or(|(allows, party)| allows(party, particles))
    }

    fn waters_in(&self, bounds: &Aabb<S>, filter: Filter, visit: &mut dyn FnMut(ColliderId)) {
        let (state, filter) = (&self.state, QueryFilter::from(filter).with_sensors());
        if state.sensor_count > 0 {
            state.broad_phase.query(&BroadPhaseLayer::ALL, bounds, |key| {
                let settings = &state.colliders[key].settings;
                if settings.sensor && matches!(settings.zone, Some(Zone::Water(_))) && filter.sees(state, key) {
                    visit(state.colliders.id(key));
                }
            });
        }
    }

    fn water_at(&self, water: ColliderId, point: S::Vector, reach: f32) -> Option<WaterSample> {
        self.state.water_at(self.state.colliders.key(water).ok()?, point, reach)
    }

    fn volume_below(&self, body: BodyId, filter: Filter, surface: [S::Vector; 2]) -> f32 {
        let (state, filter) = (&self.state, QueryFilter::from(filter));
        let colliders = state.bodies.key(body).into_iter().flat_map(|key| state.colliders_of.of(key));
        let solids = colliders.filter(|&key| filter.sees(state, key));
        solids.map(|key| volume_below::<S>(&state.colliders[key].shape, &state.collider_pose(key), surface)).sum()
    }

    fn allows_sleep(&self) -> bool {
        self.state.settings.sleep
    }

    fn motion(&self, body: BodyId, dt: f32) -> Result<BodyMotion> {
        let (state, key) = (&self.state, self.state.bodies.key(body)?);
        let (record, (mass, SolverBody { frame, motion })) = (&state.bodies[key], state.current_mass(key));
        let (mut linear, mut angular) = state.coming_velocities(key, dt);
        linear += motion.linear - state.solver_bodies.motions[key].linear;
        let lanes = state.dynamic.get(key);
        let (inverse_mass, inverse_inertia) =
            if lanes.is_some() { (frame.inverse_mass, frame.inverse_inertia) } else { Default::default() };
        let (lanes, (sudden, steady)) = (lanes.unwrap_or_default(), state.pending_push(body, dt));
        if record.awake {
            linear += sudden.0 * inverse_mass;
            angular += inverse_inertia.apply(sudden.1);
        }
        let gravity = state.settings.gravity * if inverse_mass > 0.0 { frame.gravity_scale } else { 0.0 };
        Ok(BodyMotion {
            center: S::lift(frame.center),
            local_center: S::lift(mass.center),
            rotation: S::lift_rotation(frame.rotation),
            velocity: [S::lift(linear), S::lift_angular(angular)],
            acceleration: [
                S::lift(gravity + (lanes.force + steady.0 / dt) * inverse_mass),
                S::lift_angular(inverse_inertia.apply(lanes.torque + steady.1 / dt)),
            ],
            inverse_mass,
            inverse_inertia: S::lift_inertia(inverse_inertia),
            asleep: !record.awake,
            grounded: inverse_mass > 0.0 && state.is_firmly_held(key),
            is_alone: inverse_mass > 0.0 && state.neighbours(key).next().is_none(),
            locks: if inverse_mass > 0.0 { state.locks_on(key) } else { Default::default() },
            walker: state.walker(key, (sudden.0 + steady.0) / dt),
        })
    }

    fn apply_particle_impulse(&mut self, body: BodyId, push: BodyImpulse) {
        self.state.add_push(body, push);
    }

    fn job_system(&self) -> Option<Arc<dyn JobSystem>> {
        self.job_system().cloned()
    }

    fn clear_particle_impulses(&mut self) {
        self.state.clear_particle_impulses();
    }
}

impl<S: Geometry> State<S> {
    /// Whether something immovable holds a body, and not by a spring or a motor that gives way to any greater load.
    fn is_firmly_held(&self, key: BodyKey) -> bool {
        let is_immovable = |other| !self.bodies.get(other).is_some_and(|other| other.is_dynamic());
        let is_saturated = |dof: &AxisState| dof.motor_speed != 0.0 && dof.forces[2].abs() > 0.9 * dof.motor_cap;
        let gives_way = |joint| {
            self.joints[joint].bodies.into_iter().any(is_immovable)
                && (self.joints[joint].has_spring() || self.generic_joint(joint).dofs.iter().any(is_saturated))
        };
        self.neighbours(key).any(is_immovable) && !self.joints_of.of(key).any(gives_way)
    }

    /// The first six axes along which joints that cannot break lock a body to immovable ones, as impulses about its centre of mass.
    fn locks_on(&self, key: BodyKey) -> [SpatialVector; 6] {
        let (mut locks, mut count) = <([SpatialVector; 6], usize)>::default();
        for joint in self.joints_of.of(key).filter(|&joint| self.has_lane(joint)) {
            let bodies = self.joints[joint].bodies;
            if bodies.iter().all(|&body| self.bodies.get(body).is_some_and(|body| body.is_dynamic())) {
                continue;
            }
            let (lane, frames) = (self.generic_joint(joint), bodies.map(|body| self.solver_bodies.frames[body]));
            let is_plain = lane.strength.iter().all(|&most| most >= AxisState::UNLIMITED)
                && JacobianKind::from_number(lane.jacobian_kind).has_axes();
            // The axes are the first body's, and act at the second's anchor.
            let axes = S::lift_rotation(frames[0].rotation.compose(lane.axes[0]));
            let arm = S::lift(
                frames[1].center - self.solver_bodies.frames[key].center + frames[1].rotation.rotate(lane.anchors[1]),
            );
            let rows = (0..S::DIMENSIONS).map(|axis| [axes * Vec3::AXES[axis], arm.cross(axes * Vec3::AXES[axis])]);
            let turns =
                Vec3::AXES[if S::DIMENSIONS == 2 { 2 } else { 0 }..].iter().map(|&axis| [Vec3::ZERO, axes * axis]);
            for (row, _) in
                rows.chain(turns).zip(lane.dofs).filter(|(_, dof)| is_plain && dof.is_locked()).take(6 - count)
            {
                (locks[count], count) = (row, count + 1);
            }
        }
        locks
    }

    /// A character as particles see it, when others already push it with `force`.
    fn walker(&self, key: BodyKey, force: S::Vector) -> Option<Walker> {
        let character = self.walking_character(key)?;
        Some(Walker {
            inverse_mass: character.mass.recip(),
            up: S::lift(character.up),
            velocity: S::lift(character.coming_velocity()),
            acceleration: S::lift(character.up * self.gravity_on(key, character) + force / character.mass),
            is_standing: character.ground.is_some(),
            is_walking: character.walk != S::Vector::ZERO,
        })
    }

    /// The velocities with which a body will start a step of `dt`.
    fn coming_velocities(&self, key: BodyKey, dt: f32) -> (S::Vector, S::Angular) {
        let (frame, motion) = (&self.solver_bodies.frames[key], &self.solver_bodies.motions[key]);
        match self.bodies[key].kinematic_mode {
            _ if !self.bodies[key].settings.enabled => Default::default(),
            _ if let Some(character) = self.walking_character(key) => {
                let fall = if character.is_grounded() { 0.0 } else { 0.5 * dt * self.gravity_on(key, character) };
                (character.coming_velocity() + character.up * fall, motion.angular)
            }
            KinematicMode::Velocity => (motion.linear, motion.angular),
            KinematicMode::Toward(target) => frame.velocities_to(&target, dt),
            KinematicMode::Arrived => Default::default(),
        }
    }

    fn pieces_of(&self, key: ColliderKey, bounds: &Aabb<S>, dt: f32, visit: &mut dyn FnMut(ColliderPiece<'_, S>)) {
        let (collider, pose) = (&self.colliders[key], self.collider_pose(key));
        let (linear, angular) = self.coming_velocities(collider.body, dt);
        let falls =
            self.solver_bodies.frames[collider.body].gravity_scale.abs() * self.settings.gravity.length() * dt * dt;
        let (shift, deviation) = (linear * dt, collider.arm * (angular.length() * dt).min(2.0) + falls);
        let (body, filter) = (self.bodies.id(collider.body), collider.settings.filter);

        let mut planes = SmallVec::<[[f32; 4]; 128]>::new();
        collider.shape.pieces_in(&bounds.swept(-shift).grown(deviation).transformed(&pose.inverse()), |index| {
            let piece = collider.shape.piece(index);
            let covered = piece.bounds(&pose).swept(shift).grown(deviation);
            if covered.overlaps(bounds) {
                planes.clear();
                let (local, primitive) = piece.primitive(|plane| planes.push(plane));
                let (name, primitive) = ((self.colliders.id(key), index.index() as u32), primitive.map(|()| &*planes));
                let conveyor = pose.transform_vector(collider.settings.conveyor);
                let one_way = collider.one_way_of(index).map(|side| pose.transform_vector(side));
                let (pose, friction) = (pose * local, collider.material_of(index).friction());
                piece.with_corners(|corners| {
                    visit(ColliderPiece {
                        body,
                        key: name,
                        pose,
                        primitive,
                        corners,
                        bounds: covered,
                        friction,
                        filter,
                        conveyor,
                        one_way,
                    })
                });
            }
        });
    }
}
