//! Carries a character with its ground, and has what moved into it push it.
//!
//! A wall may pass right through a character in one step. So the step is gone over again, in parts so short that none can. Each push is
//! itself a cast, which keeps a character that is crushed inside the level.

use tumult_collide::Geometry;
use tumult_math::Vector;

use crate::character::mover::{CharacterMover, STEPPABLE};
use crate::character::obstacles::Obstacle;
use crate::character::shape_cast::{CharacterShapeCast, Hit};
use crate::keys::BodyKey;

/// In one part of a step, nothing moves by more than this share of a character's inner radius.
const PART_TRAVEL: f32 = 0.5;
const MOST_PARTS: f32 = 256.0;
/// A character is crushed if it is left this many skins deep in something. A dynamic body may lean as deep without moving it.
const CRUSHED: f32 = 4.0;

/// Where overlaps have left a character.
pub(crate) struct Pushed<S: Geometry> {
    pub(crate) position: S::Vector,
    /// What stopped it on the way, and what it is still deep in.
    pub(crate) blocker: Option<Hit<S>>,
    pub(crate) crusher: Option<Hit<S>>,
}

impl<S: Geometry> CharacterMover<'_, S> {
    /// How the character stands to an obstacle that it must give way to.
    fn overlap(&self, obstacle: &Obstacle<S>, position: S::Vector) -> Option<Hit<S>> {
        let (hit, skin) = (self.shape_cast.touch(obstacle, position)?, self.shape_cast.skin);
        let least = match self.mass_of(&hit).filter(|_| !self.is_walkable(hit.normal)) {
            Some(mass) if mass < STEPPABLE * self.character.mass => return None,
            Some(_) => -CRUSHED * skin,
            None => 0.3 * skin,
        };
        (hit.gap < least).then_some(hit)
    }

    /// Leaves whatever it overlaps, by no more than `most`, and never through anything else.
    pub(crate) fn depenetrate(&self, start: S::Vector, most: f32) -> Pushed<S> {
        let (CharacterShapeCast { obstacles, skin, .. }, mut target) = (self.shape_cast, start);
        let (mut blocker, mut pusher) = (None, None::<Hit<S>>);
        for _ in 0..4 {
            let before = target;
            for obstacle in obstacles {
                let Some(hit) = self.overlap(obstacle, target) else { continue };
                // Straight up from a slope, or standing on it would creep downhill.
                let way =
                    if self.is_walkable(hit.normal) { self.character.up / self.height(hit.normal) } else { hit.normal };
                target += way * (skin - hit.gap);
                blocker = blocker.or((pusher.get_or_insert(hit).normal.dot(hit.normal) < -0.5).then_some(hit));
            }
            if target == before {
                break;
            }
        }
        if pusher.is_none() {
            return Pushed { position: start, blocker, crusher: None };
        }
        let push = (target - start).clamped_to(most);
        let guarded = CharacterShapeCast { deepest: 2.0 * skin, ..self.shape_cast };
        let position = guarded.slide(start, push, |hit| blocker = Some(hit));
        let crushers = obstacles.iter().filter_map(|obstacle| self.overlap(obstacle, position));
        let crusher = crushers.filter(|hit| hit.gap < -CRUSHED * skin).min_by(|a, b| a.gap.total_cmp(&b.gap));
        Pushed { position, blocker, crusher }
    }

    /// Takes it from `start` by `ride`, which its `ground` carries it, among `obstacles` that it is not yet given.
    pub(crate) fn follow(
        &self,
        obstacles: &mut [Obstacle<S>],
        start: S::Vector,
        ride: S::Vector,
        ground: Option<BodyKey>,
    ) -> Pushed<S> {
        let CharacterShapeCast { state, inner_radius, skin, .. } = self.shape_cast;
        let others = obstacles.iter().filter(|obstacle| Some(state.colliders[obstacle.key].body) != ground);
        let travel = others.fold(0.0, |most, obstacle| obstacle.travel.max(most));
        let parts = (travel / (PART_TRAVEL * inner_radius)).ceil().clamp(1.0, MOST_PARTS);
        // Once it is crushed it only oozes, or it would be fired out as the shortest way out changed.
        let most =
            if self.character.crusher.is_some() { state.tolerances.push_speed * state.dt / parts } else { f32::MAX };
        let mut pushed = Pushed { position: start, blocker: None, crusher: None };
        for part in 1..=parts as u32 {
            for obstacle in obstacles.iter_mut().filter(|obstacle| obstacle.travel > 0.0) {
                let collider = &state.colliders[obstacle.key];
                let pose_at = |part: u32| collider.pose(&state.center_between(collider.body, part as f32 / parts));
                if collider.one_way_of(obstacle.piece).is_some() {
                    obstacle.place(state, pose_at(part - 1));
                    let is_clear = self.shape_cast.gap_to(obstacle, pushed.position).distance > -skin;
                    obstacle.leeway =
                        if is_clear { (obstacle.travel + ride.length()) / parts } else { f32::NEG_INFINITY };
                }
                obstacle.place(state, pose_at(part));
            }
            let shape_cast = CharacterShapeCast { obstacles, ignored: ground, ..self.shape_cast };
            let (mover, ride) = (CharacterMover { shape_cast, character: self.character }, ride / parts);
            let across = mover.slide_sideways(pushed.position, self.character.level(ride)).position;
            let ridden = mover.drop(across, self.height(ride), f32::INFINITY).position;
            let mover = CharacterMover { shape_cast: CharacterShapeCast { ignored: None, ..shape_cast }, ..mover };
            let Pushed { position, blocker, crusher } = mover.depenetrate(ridden, most);
            pushed = Pushed { position, blocker: blocker.or(pushed.blocker), crusher: crusher.or(pushed.crusher) };
        }
        obstacles.iter_mut().for_each(|obstacle| obstacle.leeway = obstacle.leeway.min(0.0));
        pushed
    }
}
