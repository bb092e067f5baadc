//! Lists the convex pieces near a character.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::shape::{ConvexPiece, PieceIndex, ShapeData};
use tumult_math::{Aabb, Pose, Vector};

use crate::state::State;

#[derive(Clone, Copy)]
pub(crate) struct Obstacle<S: Geometry> {
    pub(crate) key: ColliderKey,
    pub(crate) piece: PieceIndex,
    pub(crate) pose: Pose<S>,
    pub(crate) bounds: Aabb<S>,
    /// No less than how far any of it went in the step just taken.
    pub(crate) travel: f32,
    /// If it is one-way, a character that is deeper in it than its skin and this is passing through.
    pub(crate) leeway: f32,
}

impl<S: Geometry> Obstacle<S> {
    pub(crate) fn place(&mut self, state: &State<S>, pose: Pose<S>) {
        (self.pose, self.bounds) = (pose, state.colliders[self.key].shape.piece(self.piece).bounds(&pose));
    }
}

impl<S: Geometry> State<S> {
    /// Lists the pieces of the colliders that `sees` accepts which are in `bounds`, or passed through them in the step just taken.
    pub(crate) fn gather_obstacles(
        &self,
        bounds: &Aabb<S>,
        obstacles: &mut Vec<Obstacle<S>>,
        mut sees: impl FnMut(ColliderKey) -> bool,
    ) {
        obstacles.clear();
        self.broad_phase.query(&BroadPhaseLayer::ALL, bounds, |key| {
            if !sees(key) {
                return;
            }
            let (collider, pose) = (&self.colliders[key], self.collider_pose(key));
            let motion = &self.solver_bodies.motions[collider.body];
            // Other characters have found their own way round this one.
            let travel = match collider.settings.upright {
                None => motion.shift.length() + motion.turn.length() * collider.arm,
                Some(_) => 0.0,
            };
            let near = bounds.grown(travel);
            collider.shape.pieces_in(&near.transformed(&pose.inverse()), |piece| {
                let bounds = collider.shape.piece(piece).bounds(&pose);
                obstacles.extend(bounds.overlaps(&near).then_some(Obstacle {
                    key,
                    piece,
                    pose,
                    bounds,
                    travel,
                    leeway: 0.0,
                }));
            });
        });
        // What can least give way then has the last word on overlaps.
        obstacles.sort_unstable_by_key(|obstacle| {
            let is_dynamic = self.bodies[self.colliders[obstacle.key].body].is_dynamic();
            (!is_dynamic, obstacle.travel == 0.0, obstacle.key, obstacle.piece)
        });
    }
}
