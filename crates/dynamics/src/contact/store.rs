//! Pairs of colliders, the contacts between their parts, and the events that both give.

use std::collections::BTreeMap;

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::{PieceIndex, ShapeData};
use tumult_core::ArrayMapExt;
use tumult_math::Rotation;

use crate::body::def::BodyType;
use crate::contact::data::{CachedRelativePose, CompositeCache, ContactData, ContactState, Pair};
use crate::event::ReportedPair;
use crate::keys::{BodyKey, ContactKey, PairKey};
use crate::lists::for_each_in;
use crate::solver::colored_set::BodyPair;
use crate::solver::constraint_graph::SolverSet;
use crate::state::State;

/// Contacts of one point, of several, and with immovable bodies each start from their own colour. A batch then costs
/// no more than its own kind needs, and walls have the last word.
const FIRST_COLORS: [u8; 3] = [0, 20, 44];

/// A cache that the next step will find stale.
pub(crate) fn stale_cache<S: Geometry>() -> CachedRelativePose<S> {
    CachedRelativePose { slack: f32::NEG_INFINITY, ..CachedRelativePose::default() }
}

impl<S: Geometry> State<S> {
    /// Whether two colliders are of kinds that act on each other, and [may meet](Self::may_meet).
    pub(crate) fn may_pair(&self, keys: [ColliderKey; 2]) -> bool {
        let [a, b] = keys.each(|key| &self.colliders[key]);
        let types = [a, b].each(|collider| self.bodies[collider.body].settings.body_type);
        let can_act = match (a.settings.sensor, b.settings.sensor) {
            (true, true) => false,
            (false, false) => types.contains(&BodyType::Dynamic),
            _ => types != [BodyType::Fixed; 2],
        };
        can_act && self.may_meet(keys)
    }

    /// Whether two colliders are let meet by their filters, their bodies' joints and the user's predicate.
    pub(crate) fn may_meet(&self, keys: [ColliderKey; 2]) -> bool {
        let [a, b] = keys.each(|key| &self.colliders[key]);
        a.could_meet(b)
            && (a.settings.sensor || b.settings.sensor || !self.joint_forbids(a.body, b.body))
            && self.pair_filter.as_ref().is_none_or(|allows| allows(self.party(keys[0]), self.party(keys[1])))
    }

    pub(crate) fn begin_pair(&mut self, colliders: [ColliderKey; 2]) {
        let colliders = self.in_order(colliders);
        let [a, b] = colliders.each(|key| &self.colliders[key]);
        let (bodies, sensing) = ([a.body, b.body], a.settings.sensor);
        let is_simple = a.shape.class().is_convex() && b.shape.class().is_convex();
        let key = self.pairs.insert(Pair { colliders, bodies, touching: 0, sensing, active: true });
        self.pairs_of.insert(colliders, key);
        let ends = BodyPair { bodies, ..BodyPair::default() };
        if sensing {
            self.sensing.insert(key, ends, SolverSet::Awake, &0);
        } else if is_simple {
            let contact = self.add_contact(key, Default::default());
            self.apart.insert(contact, ends, SolverSet::Awake, &stale_cache());
        } else {
            self.composites.insert(
                key,
                ends,
                SolverSet::Awake,
                &CompositeCache { cache: stale_cache(), ..CompositeCache::default() },
            );
        }
        if !self.either_awake(bodies) {
            self.forced_pairs.push(key);
        }
    }

    pub(crate) fn end_pair(&mut self, key: PairKey) {
        for_each_in!(contact in self.contacts_of, key, self.remove_contact(contact));
        self.set_inside(key, false);
        self.sensing.remove(key);
        self.composites.remove(key);
        let pair = self.pairs.remove(key);
        debug_assert_eq!(pair.touching, 0, "every beginning has had its end");
        self.pairs_of.remove(pair.colliders, key);
    }

    /// Adds a contact. The caller gives it a lane.
    pub(crate) fn add_contact(&mut self, pair: PairKey, pieces: [PieceIndex; 2]) -> ContactKey {
        let colliders = self.pairs[pair].colliders;
        let key = self.contacts.insert(ContactData { pair, colliders, pieces, counted: false });
        self.contacts_of.insert([pair], key);
        key
    }

    pub(crate) fn remove_contact(&mut self, key: ContactKey) {
        self.count_contact(key, false);
        self.apart.remove(key);
        self.touching.remove(key);
        let contact = self.contacts.remove(key);
        self.contacts_of.remove([contact.pair], key);
    }

    /// Two colliders as a [`Pair`] has them.
    pub(crate) fn in_order(&self, [a, b]: [ColliderKey; 2]) -> [ColliderKey; 2] {
        let precedence = |key: ColliderKey| {
            let collider = &self.colliders[key];
            (collider.settings.sensor, !self.bodies[collider.body].is_dynamic(), collider.arm)
        };
        if precedence(b) > precedence(a) { [b, a] } else { [a, b] }
    }

    /// Puts a contact that is new or was apart into the solver.
    pub(crate) fn join_solver(&mut self, key: ContactKey, state: &ContactState<S>) {
        let ContactData { pair, colliders, .. } = self.contacts[key];
        let bodies = self.pairs[pair].bodies;
        let class = if self.bodies[bodies[0]].is_dynamic() {
            usize::from(colliders.into_iter().all(|collider| !self.colliders[collider].shape.is_ball()))
        } else {
            2
        };
        debug_assert!(state.manifold.count >= 1.0, "a contact in the solver has a point");
        self.apart.remove(key);
        let normal = || state.manifold.axes.rotate(state.manifold.cache.normal);
        if self.bodies[bodies[0]].is_dynamic() {
            self.link_islands(bodies);
            self.expect_contact_load(bodies, normal);
        }
        self.expect_jam(bodies, normal);
        self.expect_blow(bodies, normal);
        self.touching.insert(key, self.ends(bodies, FIRST_COLORS[class]), self.constraint_set(bodies), state);
    }

    /// Takes a contact out of the solver. The caller stops counting it.
    pub(crate) fn leave_solver(&mut self, key: ContactKey, cache: &CachedRelativePose<S>) {
        let bodies = self.pairs[self.contacts[key].pair].bodies;
        self.touching.remove(key);
        self.apart.insert(key, BodyPair { bodies, ..BodyPair::default() }, SolverSet::Awake, cache);
    }

    /// Counts a contact that the narrow phase has found touching, unless it is for the hook to say.
    #[inline]
    pub(crate) fn count_touch(&mut self, key: ContactKey) {
        let is_hooked = |collider: &ColliderKey| self.colliders[*collider].settings.hooked;
        if self.attended.is_empty() || !self.contacts[key].colliders.iter().any(is_hooked) {
            self.count_contact(key, true);
        }
    }

    /// Whether the contacts of two colliders are [edited](super::hook) before each solve, which leaves them to the kernels.
    #[inline]
    pub(crate) fn are_edited(&self, colliders: [ColliderKey; 2]) -> bool {
        !self.attended.is_empty() && colliders.iter().any(|&key| self.colliders[key].settings.edits_contacts())
    }

    /// Takes away the limits that a collider's contacts have been given.
    pub(crate) fn clear_contact_limits(&mut self, key: ColliderKey) {
        if self.colliders[key].settings.edits_contacts() {
            for_each_in!(pair in self.pairs_of, key, for_each_in!(contact in self.contacts_of, pair, {
                self.touching.edit(contact, |lanes, lane| lanes.limits.is_set.0[lane] = 0.0);
            }));
        }
    }

    /// Sets whether a contact counts as touching. A pair begins with its first such contact, and ends with its last.
    pub(crate) fn count_contact(&mut self, key: ContactKey, counted: bool) {
        let contact = &mut self.contacts[key];
        if std::mem::replace(&mut contact.counted, counted) == counted {
            return;
        }
        let pair = &mut self.pairs[contact.pair];
        pair.touching = if counted { pair.touching + 1 } else { pair.touching - 1 };
        if pair.touching == u32::from(counted) {
            let [a, b] = pair.colliders.each(|collider| self.party(collider));
            self.pending.push_back(ReportedPair::new(a, b, false).event(counted));
        }
    }

    /// Sets whether the visitor of a sensor's pair is inside. Other pairs are left alone.
    pub(crate) fn set_inside(&mut self, key: PairKey, inside: bool) {
        let pair = &mut self.pairs[key];
        if pair.sensing && std::mem::replace(&mut pair.touching, u32::from(inside)) != u32::from(inside) {
            let Pair { colliders, bodies, .. } = *pair;
            if inside && self.colliders[colliders[0]].settings.zone.is_some() && self.bodies[bodies[1]].is_dynamic() {
                self.wake_if_asleep(bodies[1]);
            }
            let [sensor, visitor] = colliders.each(|collider| self.party(collider));
            self.pending.push_back(ReportedPair::new(sensor, visitor, true).event(inside));
        }
    }

    /// After a load, drops the beginnings that were reported before the save, and ends those that did not come again.
    pub(crate) fn drop_reported_beginnings(&mut self) {
        if self.reported.is_empty() {
            return;
        }
        let name = |pair: ReportedPair| (pair.a.collider, pair.b.collider, pair.is_sensor);
        let mut reported: BTreeMap<_, _> =
            self.reported.drain(..).filter_map(|event| event.pair()).map(|(pair, _)| (name(pair), pair)).collect();
        self.pending.retain(|event| {
            !event.pair().is_some_and(|(pair, begins)| begins && reported.remove(&name(pair)).is_some())
        });
        reported.into_values().rev().for_each(|pair| self.pending.push_front(pair.event(false)));
    }

    #[inline]
    pub(crate) fn either_awake(&self, bodies: [BodyKey; 2]) -> bool {
        bodies.into_iter().any(|body| self.bodies.get(body).is_some_and(|body| body.awake))
    }

    /// Puts all lanes of a pair in the solver sets where they belong.
    pub(crate) fn update_pair_sets(&mut self, key: PairKey, active: bool) {
        self.pairs[key].active = active;
        let watched = if active { SolverSet::Awake } else { SolverSet::Sleeping };
        let solved = self.constraint_set(self.pairs[key].bodies);
        self.sensing.move_to_set(key, watched);
        self.composites.move_to_set(key, watched);
        for_each_in!(contact in self.contacts_of, key, {
            self.apart.move_to_set(contact, watched);
            self.touching.move_to_set(contact, solved);
        });
    }

    /// Has the next step look afresh at all pairs of a collider, and wakes what it touches.
    pub(crate) fn invalidate_collider(&mut self, key: ColliderKey) {
        for_each_in!(pair in self.pairs_of, key, self.invalidate_pair(pair));
        self.disturb_wheels_on(key, false);
    }

    /// The same for one pair.
    pub(crate) fn invalidate_pair(&mut self, pair: PairKey) {
        self.wake_pair(pair);
        if !self.pairs[pair].active {
            self.update_pair_sets(pair, true);
            self.forced_pairs.push(pair);
        }
        self.expire_pair(pair);
    }

    /// Has a pair collide afresh whenever it is next looked at.
    pub(crate) fn expire_pair(&mut self, pair: PairKey) {
        let first = self.contacts_of.of(pair).next();
        if self.composites.solver_set(pair).is_some() {
            self.composites.edit(pair, |lanes, lane| lanes.cache.slack.0[lane] = f32::NEG_INFINITY);
        } else if let Some(contact) = first {
            self.apart.edit(contact, |lanes, lane| lanes.slack.0[lane] = f32::NEG_INFINITY);
            self.touching.edit(contact, |lanes, lane| lanes.manifold.cache.slack.0[lane] = f32::NEG_INFINITY);
        }
    }

    /// The same for a whole body, which wakes too.
    pub(crate) fn invalidate_body(&mut self, key: BodyKey) {
        self.wake(key);
        self.wake_neighbours(key);
        for_each_in!(collider in self.colliders_of, key, self.invalidate_collider(collider));
    }
}
