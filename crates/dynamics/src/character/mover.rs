//! Moves one character by itself: sideways, and then up or down.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;

use tumult_math::Vector;

use crate::character::data::{Character, Touch};
use crate::character::shape_cast::{CharacterShapeCast, Hit, SLIDES, along_surfaces};

/// A dynamic body lighter than this share of the character is pushed, and stepped on only if it does not give way.
pub(crate) const STEPPABLE: f32 = 0.25;
/// One that has been pushed gives way if it has this share of the character's pace.
const YIELDING: f32 = 0.25;
/// A sole that is not round reaches this many inner radii from the middle, at its corners.
pub(crate) const FLAT_SOLE: f32 = 1.5;

/// A hit that the character can stand on, and the normal of the ground there.
pub(crate) type GroundHit<S> = (Hit<S>, <S as tumult_math::Space>::Vector);

/// Where a motion ended, and what it ran into.
#[derive(Clone)]
pub(crate) struct MoveResult<S: Geometry> {
    pub(crate) position: S::Vector,
    pub(crate) bumps: ArrayVec<Hit<S>, SLIDES>,
    pub(crate) footing: Option<GroundHit<S>>,
}

pub(crate) struct CharacterMover<'a, S: Geometry> {
    pub(crate) shape_cast: CharacterShapeCast<'a, S>,
    pub(crate) character: &'a Character<S>,
}

impl<S: Geometry> CharacterMover<'_, S> {
    pub(crate) fn height(&self, vector: S::Vector) -> f32 {
        self.character.up.dot(vector)
    }

    pub(crate) fn is_walkable(&self, normal: S::Vector) -> bool {
        self.height(normal) >= self.character.slope_cosine - 1e-4
    }

    /// The mass of the body that was hit, if it is dynamic.
    pub(crate) fn mass_of(&self, hit: &Hit<S>) -> Option<f32> {
        let body = &self.shape_cast.state.bodies[self.shape_cast.state.colliders[hit.key].body];
        body.is_dynamic().then_some(body.mass.mass)
    }

    /// Whether it may try to step on what a walk of `sideways` has run into: on what is firm or heavy, or is underfoot already, or has not given way.
    fn may_step_on(&self, hit: &Hit<S>, sideways: S::Vector) -> bool {
        let (state, character) = (self.shape_cast.state, self.character);
        let (key, party) = (state.colliders[hit.key].body, state.party(hit.key));
        let is_it = |touch: &Touch<S>| touch.other.body == party.body;
        let way = (state.solver_bodies.body(key).velocity_at(hit.point) - character.carried) * state.dt;
        self.mass_of(hit).is_none_or(|mass| mass >= STEPPABLE * character.mass)
            || character.ground.as_ref().is_some_and(is_it)
            || (character.bumps.iter().any(is_it) && way.dot(sideways) < YIELDING * sideways.length_squared())
    }

    /// A gentle slope, or the edge of a gentle face that is no higher than `highest`.
    fn footing(&self, hit: &Hit<S>, highest: f32) -> Option<GroundHit<S>> {
        if self.is_walkable(hit.normal) {
            return Some((*hit, hit.normal));
        }
        let could_be_edge = self.height(hit.normal) > 0.01 && self.height(hit.point) <= highest;
        let face = could_be_edge.then(|| self.shape_cast.face_behind(hit, self.character.up)).flatten();
        face.filter(|&normal| self.is_walkable(normal)).map(|normal| (*hit, normal))
    }

    /// Moves sideways. Gentle slopes are climbed with no loss of pace or heading; anything steeper acts as a wall.
    pub(crate) fn slide_sideways(&self, mut position: S::Vector, mut sideways: S::Vector) -> MoveResult<S> {
        let (mut walls, mut bumps, mut slope) =
            (ArrayVec::<S::Vector, SLIDES>::new(), ArrayVec::new(), self.character.up);
        for _ in 0..SLIDES {
            let motion = sideways + self.character.up * (-sideways.dot(slope) / self.height(slope)).max(0.0);
            let Some(hit) = self.shape_cast.cast(position, motion) else {
                position += motion;
                break;
            };
            let done = hit.distance / motion.length();
            (position, sideways) = (position + motion * done, sideways * (1.0 - done));
            if self.is_walkable(hit.normal) {
                slope = hit.normal;
                continue;
            }
            bumps.push(hit);
            // A ceiling that closes in over a slope is met as a wall across that slope.
            let facing = if self.character.level(hit.normal).dot(sideways) < 0.0 { hit.normal } else { slope };
            let Some((wall, _)) = self.character.level(facing).direction() else { break };
            walls.push(wall);
            sideways = along_surfaces(sideways, &walls);
        }
        MoveResult { position, bumps, footing: None }
    }

    /// Moves up or down, sliding along what it cannot stand on. An edge above `highest` gives no footing.
    pub(crate) fn drop(&self, mut position: S::Vector, rise: f32, highest: f32) -> MoveResult<S> {
        let (mut normals, mut bumps) = (ArrayVec::<S::Vector, SLIDES>::new(), ArrayVec::new());
        let mut motion = self.character.up * rise;
        for _ in 0..SLIDES {
            let Some(hit) = self.shape_cast.cast(position, motion) else {
                position += motion;
                break;
            };
            let done = hit.distance / motion.length();
            position += motion * done;
            if let Some(footing) = self.footing(&hit, highest).filter(|_| rise < 0.0) {
                // If it is deeper, it is being crushed.
                if self.is_walkable(hit.normal) && hit.gap > -self.shape_cast.skin {
                    position += self.character.up * ((self.shape_cast.skin - hit.gap) / self.height(hit.normal));
                }
                return MoveResult { position, bumps, footing: Some(footing) };
            }
            bumps.push(hit);
            normals.push(hit.normal);
            let wanted = motion * (1.0 - done);
            motion = along_surfaces(wanted, &normals);
            if rise < 0.0 && normals.len() > 1 && self.height(motion) > 0.1 * self.height(wanted) {
                // Wedged between two steep slopes: it must be able to jump out.
                return MoveResult { position, bumps, footing: Some((hit, self.character.up)) };
            }
        }
        MoveResult { position, bumps, footing: None }
    }

    /// Whether a walk ended on the brink of a drop, having sunk round its edge by more than `fall`.
    pub(crate) fn is_pulled_over_edge(&self, from: S::Vector, route: &MoveResult<S>, fall: f32) -> bool {
        let Character { up, step_height, slope_cosine, .. } = *self.character;
        route.footing.is_some_and(|(hit, _)| {
            let width = self.shape_cast.inner_radius * if self.shape_cast.is_round() { 1.0 } else { FLAT_SOLE };
            let depth = self.height(route.position - hit.point) + step_height + width / slope_cosine;
            self.height(from - route.position) > fall + 0.2 * self.shape_cast.skin
                && !self.shape_cast.has_floor(route.position, -up, depth)
        })
    }

    /// Walks over the ground, whose height under it is `floor`: up a step if one is in the way, and down to stay on it.
    pub(crate) fn walk(&self, from: S::Vector, sideways: S::Vector, floor: f32) -> MoveResult<S> {
        let Character { up, step_height, slope_cosine, .. } = *self.character;
        let skin = self.shape_cast.skin;
        let slope_fall = sideways.length() * (1.0 - slope_cosine * slope_cosine).sqrt() / slope_cosine;
        let settle = |route: MoveResult<S>, depth: f32, highest: f32| {
            let down = self.drop(route.position, -(depth + step_height + slope_fall + 2.0 * skin), highest);
            let is_straight = self.character.level(down.position - route.position).length() <= 2.0 * skin;
            if down.footing.is_some() && is_straight { MoveResult { bumps: route.bumps, ..down } } else { route }
        };
        let direct = self.slide_sideways(from, sideways);
        let (climbed, highest) = (self.height(direct.position - from), floor + step_height + 0.2 * skin);
        if direct.bumps.iter().any(|hit| self.may_step_on(hit, sideways)) {
            let lift = self.shape_cast.cast(from, up * step_height).map_or(step_height, |ceiling| ceiling.distance);
            let over = settle(self.slide_sideways(from + up * lift, sideways), lift, highest + climbed);
            let is_further = (over.position - direct.position).dot(sideways) > 0.01 * sideways.length_squared();
            if is_further && over.footing.is_some_and(|(hit, _)| self.height(hit.point) <= highest + climbed) {
                return over;
            }
        }
        settle(direct, 0.0, highest + climbed)
    }
}
