//! Bodies that are made inside each other: how many may be, and how they part calmly.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_core::{Key, Result};
use tumult_math::{Vector, check};

use crate::contact::data::Pair;
use crate::keys::{BodyKey, PairKey};
use crate::state::State;

/// Placing bodies may make this many pairs in one step, which is enough for a thousand at one point.
const MOST_NEW_PAIRS: usize = 500_000;

/// And this many more for each collider. Packed cubes have 13.
const NEW_PAIRS_EACH: usize = 32;

/// In a crowd, overlaps part at this share of the usual speed. The speeds add up from the middle outward, and a thousand
/// boxes in 2D lie eighteen deep.
const CROWD_PUSH: f32 = 1.0 / 12.0;
/// That speed grows at this rate, in 1/s. A slow push is a weak one, and would never lift a load out of an overlap.
pub(crate) const CROWD_PUSH_GROWTH: f32 = 0.3;
/// A collider with the centres of this many others inside it is in a crowd, and so is any that it overlaps deeply.
const THRONG: usize = 2;
/// A body counts as one of a crowd for this many steps after it last met another deep inside it.
const CROWD_MEMORY: u64 = 120;
/// A body with this many contacts takes no more that begin deep inside it.
const CROWD: u32 = 24;

/// The normal for two balls at one point. It differs from pair to pair, or a crowd would part into a column.
#[cold]
pub(crate) fn parting_direction<V: Vector>([a, b]: [ColliderKey; 2]) -> V {
    // Multiples of the fractional parts of √2, √3 and √5 fall evenly over a cube.
    const STEPS: [u32; 3] = [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372];
    let (mut direction, turn) = (V::ZERO, a.index().wrapping_sub(b.index()) as u32);
    direction
        .components_mut()
        .iter_mut()
        .zip(STEPS)
        .for_each(|(part, step)| *part = step.wrapping_mul(turn) as i32 as f32);
    direction / direction.length()
}

impl<S: Geometry> State<S> {
    /// Whether a new contact at this `distance` must wait: it is deep or within a crowd, and a body has its fill of contacts.
    ///
    /// A thousand bodies that are made at one point would otherwise put half a million in the solver.
    #[inline]
    pub(crate) fn is_crowded_out(&self, [a, b]: [BodyKey; 2], distance: f32) -> bool {
        let is_full = |body| self.touching.colors_of(body) >= CROWD;
        // A far larger body has room for many small ones.
        let are_alike = || self.bodies[a].extent <= 2.0 * self.bodies[b].extent;
        let is_in_crowd = |body| self.bodies[body].crowded_until > self.steps;
        (distance < -self.tolerances.speculative || is_in_crowd(a) && is_in_crowd(b))
            && self.bodies[a].is_dynamic()
            && (is_full(b) || is_full(a) && are_alike())
    }

    /// How fast a new contact of a pair, at this `distance`, may push. It notes the bodies that are in a crowd.
    pub(crate) fn push_speed_for(&mut self, pair: PairKey, distance: f32) -> f32 {
        let Pair { colliders, bodies, .. } = self.pairs[pair];
        let (center, radius) = (|key| self.collider_pose(key).position(), self.colliders[colliders[1]].inner_radius);
        let is_inside = |&pair: &PairKey| {
            let [a, b] = self.pairs[pair].colliders;
            (center(a) - center(b)).length() < radius
        };
        let is_thronged = || self.pairs_of.of(colliders[1]).filter(is_inside).nth(THRONG - 1).is_some();
        let is_in_crowd = distance < -self.tolerances.speculative
            && self.bodies[bodies[0]].is_dynamic()
            && (bodies.iter().any(|&body| self.bodies[body].crowded_until > self.steps) || is_thronged());
        if !is_in_crowd {
            return self.tolerances.push_speed;
        }
        bodies.into_iter().for_each(|body| self.bodies[body].crowded_until = self.steps + CROWD_MEMORY);
        CROWD_PUSH * self.tolerances.push_speed
    }

    /// Refuses a step if the bodies that were added or moved by hand since the last lie too thickly on each other.
    ///
    /// Every two bodies at one point are a pair, so a crowd there would take memory by the square of its number.
    pub(crate) fn check_crowding(&self) -> Result<()> {
        let is_placed =
            |&key: &ColliderKey| self.colliders.get(key).is_some_and(|collider| self.bodies[collider.body].edited);
        if self.edited.is_empty() || self.broad_phase.moved().len() * self.colliders.len() <= 2 * MOST_NEW_PAIRS {
            return Ok(());
        }
        let placed = || self.broad_phase.moved().iter().copied().filter(is_placed);
        let (most, mut pairs) = (MOST_NEW_PAIRS + NEW_PAIRS_EACH * self.colliders.len(), 0);
        for key in placed() {
            let collider = &self.colliders[key];
            self.broad_phase
                .query_new_pairs(key, |other| pairs += usize::from(collider.could_meet(&self.colliders[other])));
            if pairs > most {
                let near = self.collider_pose(key).position();
                let reason = format_args!(
                    "the bodies placed near {near:?} overlap in over {most} new pairs, and the limit is {MOST_NEW_PAIRS} plus \
                     {NEW_PAIRS_EACH} for each collider; spread them out or remove some"
                );
                return Err(check::invalid("crowd", reason));
            }
        }
        Ok(())
    }
}
