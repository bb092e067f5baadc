//! Takes up the edits made since the last step, and drives kinematic bodies to their targets.

use tumult_collide::Geometry;

use super::Step;
use crate::kernels::Kernels;
use crate::store::bodies::Steering;
use crate::store::{BodyKey, for_each_in};

#[derive(Default)]
pub(super) struct Scratch {
    steered: Vec<BodyKey>,
}

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    pub(super) fn take_up_edits(&mut self) {
        let state = &mut *self.state;
        let mut edited = std::mem::take(&mut state.edited);
        for key in edited.drain(..) {
            if !state.bodies.get(key).is_some_and(|body| body.edited) {
                continue;
            }
            let (body, frame, motion) = (&mut state.bodies[key], &state.hot.frames[key], &mut state.hot.motions[key]);
            body.edited = false;
            match body.steering {
                Steering::Velocity => {}
                Steering::Toward(target) => {
                    (motion.linear, motion.angular) = frame.velocities_to(&target, state.dt);
                    self.scratch.steer.steered.push(key);
                }
                Steering::Arrived => {
                    body.steering = Steering::Velocity;
                    state.hot.halt(key);
                }
            }
            for_each_in!(collider in state.colliders_of, key, state.refresh_bounds(collider));
        }
        state.edited = edited;
    }

    /// Takes the rounding out of where steered bodies ended.
    pub(super) fn arrive_at_targets(&mut self) {
        for key in self.scratch.steer.steered.drain(..) {
            if let Steering::Toward(target) = self.state.bodies[key].steering {
                self.state.hot.place(key, target);
                self.state.bodies[key].steering = Steering::Arrived;
                self.state.mark_edited(key);
            }
        }
    }
}
