//! Prevents ghost collisions: bodies catching on the seams between flush colliders, such as tiles.
//!
//! A body that is held by a face of one tile cannot reach a neighbour that lies wholly behind that face's plane. If the
//! neighbour comes right up to the plane, it carries the face on, so its contact takes the face's normal.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::{ConvexPiece, PieceIndex, ShapeData};
use tumult_collide::tolerances::Tolerances;
use tumult_core::{Key, Pool};
use tumult_math::simd::Pack;
use tumult_math::{Pose, Vector};

use crate::collider::data::ColliderData;
use crate::contact::data::{ContactData, Pair};
use crate::island::data::Island;
use crate::keys::{BodyKey, ContactKey, IslandKey, PairKey};
use crate::lists::AdjacencyLists;
use crate::solver::body_access::{BodyAccess, Side};
use crate::state::State;

/// The cosine within which two normals count as one.
pub const COPLANAR_COSINE: f32 = 0.999_999;

/// What a worker needs to tell whether a contact could be on a seam.
pub(crate) struct Tiles<'a> {
    pub(crate) pairs: &'a Pool<PairKey, Pair>,
    pub(crate) pairs_of: &'a AdjacencyLists<ColliderKey, PairKey, 2>,

    pub(crate) islands: &'a Pool<IslandKey, Island>,
    pub(crate) island_of: &'a [Option<IslandKey>],
    pub(crate) sliding_speed: f32,
}

/// The [`Tiles`] of a state. It borrows field by field, so that the caller can go on to change the contacts.
macro_rules! tiles_of {
    ($state:expr) => {
        $crate::contact::ghost_collisions::Tiles {
            pairs: &$state.pairs,
            pairs_of: &$state.pairs_of,

            islands: &$state.islands,
            island_of: &$state.island_of,
            sliding_speed: 0.2 * $state.tolerances.sleep_speed,
        }
    };
}
pub(crate) use tiles_of;

impl Tiles<'_> {
    /// Whether a pair is with an immovable collider while another such is near, or is of bodies that slide and are in no heap.
    #[inline]
    pub(crate) fn are_near<S: Geometry>(
        &self,
        pair: PairKey,
        bodies: [BodyKey; 2],
        (access, lane): (&BodyAccess<S>, usize),
    ) -> bool {
        let is_in_heap =
            |body: BodyKey| self.island_of[body.index()].is_some_and(|key| self.islands[key].demand.is_heap);
        if self.island_of[bodies[0].index()].is_none() {
            let is_tile = |other| other != pair && self.island_of[self.pairs[other].bodies[0].index()].is_none();
            return self.pairs_of.of(self.pairs[pair].colliders[1]).any(is_tile);
        } else if bodies.into_iter().any(is_in_heap) {
            return false;
        }
        let (a, b) = (access.body(Side::A, lane), access.body(Side::B, lane));
        (b.motion.linear - a.velocity_at(b.frame.center)).length_squared() > self.sliding_speed * self.sliding_speed
    }
}

/// A contact as one of its colliders, the *rider*, meets the other, the *tile*. All of it is in the same axes.
pub(crate) struct Footing<'a, S: Geometry> {
    pub(crate) tile: &'a ColliderData<S>,
    pub(crate) piece: PieceIndex,
    /// That of the tile's centre of mass.
    pub(crate) body: Pose<S>,
    pub(crate) is_movable: bool,
    /// How fast the rider moves against it.
    pub(crate) speed: f32,
    /// From the tile to the rider, and a point of the contact on the tile's core.
    pub(crate) normal: S::Vector,
    pub(crate) point: S::Vector,
}

impl<S: Geometry> Footing<'_, S> {
    /// Whether its tile carries on the `face` of another that the same `rider` touches, so that it should take that one's normal.
    pub(crate) fn carries_on(&self, face: &Self, rider: &ColliderData<S>, tolerances: &Tolerances) -> bool {
        // Loose round things lie flush with each other's tangents by chance.
        let is_round = |footing: &Self| footing.is_movable && footing.tile.radius_of(footing.piece) > 0.0;
        // Where three loose bodies meet, each of two may seem to ride on the rest. It is the one that slides.
        let is_rider = !face.is_movable || face.speed > 0.5 * self.speed;
        if face.normal.dot(self.normal) >= COPLANAR_COSINE || is_round(self) || is_round(face) || !is_rider {
            return false;
        }
        let height = self.height_over(face);
        // Each may be within the tolerance of the other's plane. The truer plane wins.
        height.abs() <= tolerances.slop.min(0.1 * rider.inner_radius) && height < face.height_over(self)
    }

    /// How far its piece reaches through the plane of another contact.
    fn height_over(&self, plane: &Self) -> f32 {
        let (piece, pose) = (self.tile.shape.piece(self.piece), self.tile.pose(&self.body));
        let top = pose.transform_point(piece.support(pose.inverse_transform_vector(plane.normal)));
        (top - plane.point).dot(plane.normal) + piece.radius() - plane.tile.radius_of(plane.piece)
    }
}

impl<S: Geometry> State<S> {
    /// Gives a contact the normal of a flush neighbour's contact, if it has such a neighbour.
    pub(crate) fn fix_ghost_collision(&mut self, key: ContactKey) {
        let ContactData { pair, colliders, .. } = self.contacts[key];
        let carried_on = |rider: ColliderKey| {
            let tile = &self.colliders[colliders[usize::from(colliders[0] == rider)]];
            let neighbours = self.pairs_of.of(rider).filter(|&other| other != pair || tile.has_seams());
            let others = neighbours.flat_map(|other| self.contacts_of.of(other)).filter(|&other| other != key);
            let mut faces = others.filter_map(|other| self.footing(other, rider)).peekable();
            let own = faces.peek().and_then(|_| self.footing(key, rider))?;
            let face = faces.find(|face| own.carries_on(face, &self.colliders[rider], &self.tolerances))?;
            Some(if rider == colliders[1] { face.normal } else { -face.normal })
        };
        let first = self.pairs[pair].bodies[0];
        let found =
            carried_on(colliders[1]).or_else(|| self.bodies[first].is_dynamic().then(|| carried_on(colliders[0]))?);
        if let Some(normal) = found {
            let normal = self.solver_bodies.frames[first].pose().inverse_transform_vector(normal);
            self.touching.edit(key, |lanes, lane| normal.set(&mut lanes.manifold.cache.normal, lane));
        }
    }

    fn footing(&self, key: ContactKey, rider: ColliderKey) -> Option<Footing<'_, S>> {
        let (normal, point) = self.touching.read(key, |lanes, lane| {
            (
                S::Vector::get(&lanes.manifold.cache.normal, lane),
                S::Points::get(&lanes.manifold.points, lane).as_ref()[0],
            )
        })?;
        let ContactData { colliders, pieces, .. } = self.contacts[key];
        let (side, frames) = (
            usize::from(colliders[0] == rider),
            colliders.map(|key| &self.solver_bodies.frames[self.colliders[key].body]),
        );
        let (body, normal) = (frames[side].pose(), frames[0].pose().transform_vector(normal));
        let point = body.transform_point([point.on_a, point.on_b][side]);
        let [a, b] = colliders.map(|key| self.solver_bodies.body(self.colliders[key].body).velocity_at(point));
        Some(Footing {
            tile: &self.colliders[colliders[side]],
            piece: pieces[side],
            body,
            is_movable: frames[side].inverse_mass > 0.0,
            normal: if side == 0 { normal } else { -normal },
            point,
            speed: (b - a).length(),
        })
    }
}
