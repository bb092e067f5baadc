//! The true gap between convex pieces, from nothing but their support points.
//!
//! The gap along any axis is at most the true one, so the best axis of a wide search is a bound that needs no trust.

use tumult_collide::Geometry;
use tumult_collide::shape::{ConvexPiece, Piece};
use tumult_math::{Pose, Vector};

use crate::random::Random;

/// The gap between two pieces along the unit `axis`, with `b` at `pose`.
pub(crate) fn gap_along<S: Geometry>([a, b]: &[Piece<'_, S>; 2], pose: &Pose<S>, axis: S::Vector) -> f32 {
    let on_b = pose.transform_point(b.support(pose.inverse_transform_vector(-axis)));
    axis.dot(on_b - a.support(axis)) - a.radius() - b.radius()
}

/// The highest `score` of any direction that is found, with that direction.
pub(crate) fn search<V: Vector>(random: &mut Random, tries: usize, score: impl Fn(V) -> f32) -> (f32, V) {
    let mut best = (f32::NEG_INFINITY, V::ZERO);
    for round in 0..2 * tries {
        // Anywhere at first, then ever closer to the best.
        let spread = 1e-4f32.powf(round as f32 / tries as f32 - 1.0);
        let guess = if round < tries { random.unit() } else { best.1 + random.unit::<V>() * (0.5 * spread) };
        let axis = guess / guess.length();
        if score(axis) > best.0 {
            best = (score(axis), axis);
        }
    }
    best
}

/// How far `point` is outside a piece's core.
pub(crate) fn outside_core<S: Geometry>(piece: &Piece<'_, S>, point: S::Vector, random: &mut Random) -> f32 {
    search(random, 60, |axis: S::Vector| axis.dot(point - piece.support(axis))).0
}
