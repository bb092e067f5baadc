//! Changes a character's shape and its up.

use std::ops::Deref;

use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::ShapeData;
use tumult_collide::{Geometry, Shape};
use tumult_core::Result;
use tumult_math::{Pose, Rotation, Vector, check};

use crate::character::data::Touch;
use crate::character::mover::{CharacterMover, STEPPABLE};
use crate::character::shape_cast::{CharacterShapeCast, sole_depth};
use crate::character::slide::convex;
use crate::character::view::{CharacterMut, CharacterView};
use crate::collider::view::ColliderView;
use crate::state::State;

impl<S: Geometry> State<S> {
    /// How far a collider must move to keep its feet where they are with another shape, if it is a character's.
    pub(crate) fn shift_for_shape(&self, key: ColliderKey, shape: &S::ShapeData) -> Option<S::Vector> {
        let (own, pose) = (&self.colliders[key], self.collider_pose(key));
        let up = self.characters.get(&own.body)?.up;
        (self.character_collider(own.body) == Some(key) && shape.class().is_convex())
            .then(|| up * (sole_depth(shape, &pose, up) - sole_depth(&own.shape, &pose, up)))
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> CharacterView<W> {
    fn collider(&self) -> Result<ColliderKey> {
        self.state
            .character_collider(self.key)
            .ok_or_else(|| check::invalid("character", "it has no solid convex collider"))
    }

    /// What would be in the way if it took this convex shape, with its feet where they are. Loose things that it can shove do not count.
    #[doc(alias = "headroom", alias = "can_stand")]
    pub fn obstruction(&self, shape: &Shape<S>) -> Result<Option<Touch<S>>> {
        let (state, shape, key, mut obstacles) = (&*self.state, convex(shape)?, self.collider()?, Vec::new());
        let (character, pose) = (&state.characters[&self.key], state.collider_pose(key));
        let position = pose.position() + state.shift_for_shape(key, shape).unwrap_or_default();
        let shape_cast = CharacterShapeCast::new(state, shape, pose.rotation());
        // One that grows wider may edge away from a wall.
        let leeway =
            2.0 * (shape_cast.inner_radius - state.colliders[key].inner_radius).max(0.0) + 2.0 * shape_cast.skin;
        let is_firm = |other: ColliderKey| {
            let body = &state.bodies[state.colliders[other].body];
            !body.is_dynamic() || body.mass.mass >= STEPPABLE * character.mass
        };
        let bounds = shape.bounds(&Pose::new(position, pose.rotation())).grown(leeway);
        state.gather_obstacles(&bounds, &mut obstacles, |other| {
            !state.colliders[other].settings.sensor && is_firm(other) && state.may_meet([other, key])
        });
        let mover =
            CharacterMover { shape_cast: CharacterShapeCast { obstacles: &obstacles, ..shape_cast }, character };
        let position = mover.depenetrate(position, leeway).position;
        let hits = obstacles.iter().filter_map(|obstacle| shape_cast.touch(obstacle, position));
        let deepest = hits.filter(|hit| hit.gap < -shape_cast.skin).min_by(|a, b| a.gap.total_cmp(&b.gap));
        Ok(deepest.map(|hit| hit.touch(state, hit.normal)))
    }
}

impl<S: Geometry> CharacterMut<'_, S> {
    /// Gives it any convex shape, with its feet where they are, unless there is an [obstruction](Self::obstruction). Returns whether it did.
    #[doc(alias = "crouch", alias = "stand", alias = "SetShape")]
    pub fn try_set_shape(&mut self, shape: &Shape<S>) -> Result<bool> {
        let (key, has_room) = (self.collider()?, self.obstruction(shape)?.is_none());
        if has_room && self.state.colliders[key].shape.desc() != shape.desc()? {
            ColliderView { key, state: &mut *self.state }.set_shape(shape)?;
        }
        Ok(has_room || self.state.colliders[key].shape.desc() == shape.desc()?)
    }

    /// Sets which way is up, and turns it about its centre to stand that way. Its walk turns with it.
    pub fn set_up(&mut self, up: S::Vector) -> Result<()> {
        let (up, old) = (check::direction("up", up)?, self.up());
        if (up - old).length() < 1e-6 {
            return Ok(());
        }
        let (turn, pose) = (S::rotation_between(old, up), self.state.pose(self.key));
        self.state.teleport(self.key, Pose::new(pose.position(), turn.compose(pose.rotation()).normalized()));
        if let Some(key) =
            self.state.character_collider(self.key).filter(|&key| self.state.colliders[key].settings.upright.is_some())
        {
            self.state.colliders[key].settings.upright = Some(self.state.collider_pose(key).rotation().unrotate(up));
        }
        let character = self.record();
        let drift = character.drift();
        character.ground.take_if(|ground| up.dot(ground.normal) < character.slope_cosine);
        character.up = up;
        (character.walk, character.knock) =
            (character.level(turn.rotate(character.walk)), character.level(character.knock));
        character.flight = if character.ground.is_none() { drift - character.knock } else { S::Vector::ZERO };
        Ok(())
    }
}
