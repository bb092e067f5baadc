//! A world as the surroundings of particles.

use smallvec::SmallVec;
use std::sync::Arc;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::shape::{ConvexPiece, ShapeData};
use tumult_core::JobSystem;
use tumult_core::{BodyId, Filter, Key, Result};
use tumult_coupling::{BodyImpulse, BodyMotion, ColliderPiece, Surroundings};
use tumult_math::{Aabb, Inertia, Vector};

use crate::body::data::KinematicMode;
use crate::body::records::SolverBody;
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
        let is_immovable = |other| !state.bodies.get(other).is_some_and(|other| other.is_dynamic());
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
            grounded: inverse_mass > 0.0 && state.neighbours(key).any(is_immovable),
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
    /// The velocities with which a body will start a step of `dt`.
    fn coming_velocities(&self, key: BodyKey, dt: f32) -> (S::Vector, S::Angular) {
        let (frame, motion) = (&self.solver_bodies.frames[key], &self.solver_bodies.motions[key]);
        match self.bodies[key].kinematic_mode {
            _ if !self.bodies[key].settings.enabled => Default::default(),
            // A character is placed, not driven, so its last move is the best guess.
            _ if self.characters.contains_key(&key) => (motion.shift / self.dt, motion.angular),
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
                    })
                });
            }
        });
    }
}
