//! Colliders on bodies, and their boxes in the broad phase.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::collider::CheckedCollider;
use tumult_collide::shape::ShapeData;
use tumult_math::{Aabb, Pose};

use crate::collider::data::{ColliderData, FAT_AABB_STEPS, fits};
use crate::event::{PairFilter, Party};
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;

impl<S: Geometry> State<S> {
    /// Puts a collider on a body. It meets nothing until it [enters the broad phase](Self::enter_broad_phase).
    pub(crate) fn attach(&mut self, body: BodyKey, collider: CheckedCollider<S>) -> ColliderKey {
        self.sensor_count += usize::from(collider.settings.sensor);
        let key = self.colliders.insert(ColliderData::new(body, collider, self.bodies[body].mass.center));
        self.update_attendance(key);
        self.colliders_of.insert([body], key);
        key
    }

    /// Removes a collider that has left the broad phase.
    pub(crate) fn detach(&mut self, key: ColliderKey) {
        let collider = self.colliders.remove(key);
        self.colliders_of.remove([collider.body], key);
        self.sensor_count -= usize::from(collider.settings.sensor);
        self.attended.remove(&key);
    }

    pub(crate) fn update_attendance(&mut self, key: ColliderKey) {
        let settings = &self.colliders[key].settings;
        if settings.edits_contacts() || settings.wavy {
            self.attended.insert(key)
        } else {
            self.attended.remove(&key)
        };
    }

    /// Gives a collider a new shape and settings. Its pairs last, unless it now meets other things or has other parts.
    pub(crate) fn refit_collider(&mut self, key: ColliderKey, collider: CheckedCollider<S>, new_shape: bool) {
        self.clear_contact_limits(key);
        let (old, CheckedCollider { shape, settings, .. }) = (&self.colliders[key], &collider);
        let body = old.body;
        let other_pieces = new_shape && !(old.shape.class().is_convex() && shape.class().is_convex());
        let starts_over = other_pieces || old.settings.sensor != settings.sensor;
        let refilters = old.settings.filter != settings.filter;
        self.sensor_count = self.sensor_count + usize::from(settings.sensor) - usize::from(old.settings.sensor);
        if starts_over {
            self.leave_broad_phase(key);
        }
        self.colliders[key] = ColliderData::new(body, collider, self.bodies[body].mass.center);
        self.update_attendance(key);
        self.mark_mass_stale(body);
        self.invalidate_collider(key);
        if starts_over {
            self.enter_broad_phase(key);
        } else {
            self.refresh_bounds(key);
            if refilters {
                self.refilter(key);
            }
        }
    }

    /// Ends the pairs of a collider that the filters now refuse, and has the next step look for new ones.
    pub(crate) fn refilter(&mut self, key: ColliderKey) {
        if self.bodies[self.colliders[key].body].settings.enabled {
            self.broad_phase.requery(key);
            self.disturb_wheels_on(key, false);
            for_each_in!(pair in self.pairs_of, key, {
                if !self.may_pair(self.pairs[pair].colliders) {
                    self.wake_pair(pair);
                    self.end_pair(pair);
                }
            });
        }
    }

    pub(crate) fn set_pair_filter(&mut self, pair_filter: Option<PairFilter>) {
        self.pair_filter = pair_filter;
        let keys: Vec<ColliderKey> = self.colliders.iter().map(|(key, _)| key).collect();
        keys.into_iter().for_each(|key| self.refilter(key));
    }

    /// A collider's pose in the world.
    #[inline]
    pub(crate) fn collider_pose(&self, key: ColliderKey) -> Pose<S> {
        let collider = &self.colliders[key];
        collider.pose(&self.solver_bodies.frames[collider.body].pose())
    }

    fn fresh_bounds(&self, key: ColliderKey, layer: BroadPhaseLayer) -> (Aabb<S>, Aabb<S>) {
        let collider = &self.colliders[key];
        let (_, needed, roomy) =
            collider.boxes(&self.solver_bodies.body(collider.body).ahead(self.dt), &self.tolerances);
        (needed, if layer == BroadPhaseLayer::Static { needed } else { roomy })
    }

    pub(crate) fn enter_broad_phase(&mut self, key: ColliderKey) {
        if let Some(layer) = self.bodies[self.colliders[key].body].layer() {
            self.broad_phase.insert(key, layer, self.fresh_bounds(key, layer).1);
        }
    }

    /// Ends all of a collider's pairs, and wakes what touched it.
    pub(crate) fn leave_broad_phase(&mut self, key: ColliderKey) {
        for_each_in!(pair in self.pairs_of, key, {
            self.wake_pair(pair);
            self.end_pair(pair);
        });
        self.broad_phase.remove(key);
        self.disturb_wheels_on(key, true);
    }

    /// Gives a collider a new box if its own will not last the coming step, or is far too large.
    pub(crate) fn refresh_bounds(&mut self, key: ColliderKey) {
        let body = self.colliders[key].body;
        let Some(layer) = self.bodies[body].layer() else { return };
        let (needed, roomy) = self.fresh_bounds(key, layer);
        if !fits(self.broad_phase.fat_aabb(key), &needed, &roomy) {
            self.broad_phase.teleport_proxy(key, roomy);
        }
        self.lanes_of(body).edit(body, |lanes, lane| lanes.room.0[lane] = 0.0);
    }

    /// Makes a collider's box hold all of the straight move that its body has just been given.
    pub(crate) fn cover_last_move(&mut self, key: ColliderKey) {
        let (needed, roomy) = self.fresh_bounds(key, BroadPhaseLayer::Kinematic);
        let shift = self.solver_bodies.motions[self.colliders[key].body].shift;
        let (needed, roomy) = (needed.swept(-shift), roomy.swept(-shift).swept(shift * FAT_AABB_STEPS));
        if !fits(self.broad_phase.fat_aabb(key), &needed, &roomy) {
            self.broad_phase.move_proxies(&[(key, roomy)]);
        }
    }

    /// How events name a collider.
    pub(crate) fn party(&self, key: ColliderKey) -> Party {
        let collider = &self.colliders[key];
        Party {
            body: self.bodies.id(collider.body),
            collider: self.colliders.id(key),
            body_data: self.bodies[collider.body].settings.user_data,
            collider_data: collider.settings.user_data,
        }
    }
}
