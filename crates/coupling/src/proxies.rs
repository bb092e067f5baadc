//! The colliders near some particles, and the proxies of their bodies.

use glam::{Quat, Vec3};

use crate::body_proxy::{BodyProxy, ProxyHistory};
use crate::primitive::{PlacedPrimitive, Primitive};
use crate::surroundings::{BodyMotion, ColliderPiece, Surroundings};
use tumult_core::{BodyId, ColliderId, Filter, Result};
use tumult_math::{Aabb, Aabb3, Rotation, Space};

/// A convex piece on a body proxy.
#[derive(Clone, Copy, Debug)]
pub struct ColliderProxy {
    /// The index of its body proxy.
    pub body_index: usize,
    /// Its collider, and its number there.
    pub key: (ColliderId, u32),
    /// All that it may cover in this step. In 2D it is flat, at Z = 0.
    pub bounds: Aabb3,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Its filter.
    pub filter: Filter,
    /// The velocity of its surface along itself.
    pub conveyor: Vec3,
    /// The side that it is solid from, if it is one-way.
    pub one_way: Option<Vec3>,
    body: BodyId,
    /// Its pose: on its body proxy, once it has one.
    offset: Vec3,
    rotation: Quat,
    primitive: Primitive<[usize; 2]>,
    corners: [usize; 2],
}

/// The colliders near some particles, for one step. Keep it for its memory.
#[derive(Clone, Debug, Default)]
pub struct RigidProxies {
    /// Those on dynamic bodies come first, and static ones last, so that in a Gauss-Seidel pass the static ones win.
    pub colliders: Vec<ColliderProxy>,
    /// One for each body.
    pub bodies: Vec<BodyProxy>,
    /// Whether characters get their mass, so that the particles can bear them and hold them back.
    pub pushes_characters: bool,
    planes: Vec<[f32; 4]>,
    corners: Vec<Vec3>,
    origin: Vec3,
}

impl RigidProxies {
    /// Forgets all colliders.
    pub fn clear(&mut self) {
        self.colliders.clear();
        self.bodies.clear();
        self.planes.clear();
        self.corners.clear();
    }

    /// Finds what may meet `bounds` within `dt`. `history` is what [`apply_reactions`](Self::apply_reactions) left last
    /// time.
    pub fn gather<S: Space>(
        &mut self,
        world: &dyn Surroundings<S>,
        (origin, bounds): (Vec3, &Aabb3),
        (filter, dt): (Filter, f32),
        history: &[ProxyHistory],
    ) -> Result<()> {
        self.clear();
        self.origin = origin;
        let in_world = Aabb::new(S::flatten(bounds.min() + origin), S::flatten(bounds.max() + origin));
        world.pieces_in(&in_world, filter, dt, &mut |piece| {
            let ColliderPiece { body, key, pose, primitive, corners, bounds, friction, filter, conveyor, one_way } =
                piece;
            self.corners.extend(corners.iter().map(|&corner| S::lift(corner)));
            let corners = [self.corners.len() - corners.len(), self.corners.len()];
            let primitive = primitive.map(|planes| {
                self.planes.extend_from_slice(planes);
                [self.planes.len() - planes.len(), self.planes.len()]
            });
            let bounds = Aabb::new(S::lift(bounds.min()) - origin, S::lift(bounds.max()) - origin);
            let (offset, rotation) = (S::lift(pose.position()), S::lift_rotation(pose.rotation()));
            self.colliders.push(ColliderProxy {
                body_index: 0,
                key,
                bounds,
                friction,
                filter,
                conveyor: S::lift(conveyor),
                one_way: one_way.map(S::lift),
                body,
                offset,
                rotation,
                primitive,
                corners,
            });
        });
        self.colliders.sort_unstable_by_key(|collider| (collider.body, collider.key));
        self.colliders.dedup_by_key(|collider| collider.key);
        for index in 0..self.colliders.len() {
            let body = self.colliders[index].body;
            if self.bodies.last().is_none_or(|proxy| proxy.body != body) {
                self.add_body(world, body, dt, history)?;
            }
            let (collider, proxy) = (&mut self.colliders[index], self.bodies.len() - 1);
            let BodyMotion { center, rotation, .. } = self.bodies[proxy].start;
            (collider.body_index, collider.offset) = (proxy, rotation.unrotate(collider.offset - center));
            collider.rotation = Rotation::inverse(rotation).compose(collider.rotation);
        }
        let proxies = &self.bodies;
        self.colliders.sort_unstable_by_key(|collider| {
            (
                !proxies[collider.body_index].can_move(),
                !proxies[collider.body_index].is_dynamic(),
                collider.body,
                collider.key,
            )
        });
        Ok(())
    }

    /// The index of a body's body proxy, which is added if it has none: for bodies that particles are pinned to.
    pub fn find_or_add_body<S: Space>(
        &mut self,
        world: &dyn Surroundings<S>,
        body: BodyId,
        dt: f32,
        history: &[ProxyHistory],
    ) -> Result<usize> {
        match self.bodies.iter().position(|proxy| proxy.body == body) {
            Some(index) => Ok(index),
            None => self.add_body(world, body, dt, history).map(|()| self.bodies.len() - 1),
        }
    }

    fn add_body<S: Space>(
        &mut self,
        world: &dyn Surroundings<S>,
        body: BodyId,
        dt: f32,
        history: &[ProxyHistory],
    ) -> Result<()> {
        let last = history.binary_search_by_key(&body, |last| last.body).ok().map(|index| &history[index]);
        let motion = world.motion(body, dt)?;
        self.bodies.push(match motion.walker.filter(|_| self.pushes_characters) {
            Some(walker) => BodyProxy::of_walker(body, motion, walker, self.origin),
            None => BodyProxy::new(body, motion, self.origin, last),
        });
        Ok(())
    }

    /// A collider where its body proxy has it now.
    pub fn placed(&self, collider: &ColliderProxy) -> PlacedPrimitive<'_> {
        let BodyProxy { center, rotation, .. } = self.bodies[collider.body_index];
        let primitive = collider.primitive.map(|[start, end]| &self.planes[start..end]);
        PlacedPrimitive::new(center + rotation.rotate(collider.offset), rotation.compose(collider.rotation), primitive)
    }

    /// The corners of a collider that is a hull, in its own coordinates.
    pub fn corners(&self, collider: &ColliderProxy) -> &[Vec3] {
        &self.corners[collider.corners[0]..collider.corners[1]]
    }

    /// Takes every body proxy through a sub-step of `h` seconds.
    pub fn advance(&mut self, h: f32) {
        self.bodies.iter_mut().for_each(|proxy| proxy.advance(h));
    }

    /// Gives the world what the particles did to its bodies, and replaces `history`, which is part of a solver's state.
    pub fn apply_reactions<S: Space>(&self, world: &mut dyn Surroundings<S>, history: &mut Vec<ProxyHistory>) {
        history.clear();
        for (reaction, entry) in self.bodies.iter().filter_map(BodyProxy::outcome) {
            if reaction.impulse.iter().chain(&reaction.lead).all(|vector| vector.is_finite()) {
                world.apply_particle_impulse(entry.body, reaction);
                history.push(entry);
            }
        }
        history.sort_unstable_by_key(|entry| entry.body);
        debug_assert!(history.is_sorted_by(|a, b| a.body < b.body), "a body has two proxies");
    }
}
