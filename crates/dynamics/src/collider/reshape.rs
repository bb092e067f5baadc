//! Takes up an edit of part of a collider's shape. Its pairs last, and only what is near the edit wakes.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::shape::{PieceIndex, ShapeData};
use tumult_math::Aabb;

use crate::lists::for_each_in;
use crate::state::State;

impl<S: Geometry> State<S> {
    /// The shape has changed within `region`, in its own coordinates. If it `renumbers` its pieces, no contact may keep its own.
    pub(crate) fn reshape(&mut self, key: ColliderKey, region: &Aabb<S>, renumbers: bool) {
        let collider = &mut self.colliders[key];
        let (body, old_arm) = (collider.body, collider.arm);
        collider.inner_radius = collider.shape.properties().inner_radius;
        collider.center_on(self.bodies[body].mass.center);
        if self.bodies[body].is_dynamic() || collider.arm > old_arm {
            self.mark_mass_stale(body);
        }
        self.refresh_bounds(key);
        self.disturb_wheels_on(key, false);
        if renumbers || self.bodies[body].is_dynamic() {
            for_each_in!(pair in self.pairs_of, key, {
                let side = usize::from(self.pairs[pair].colliders[1] == key);
                for_each_in!(contact in self.contacts_of, pair, self.contacts[contact].pieces[side] = PieceIndex::default());
                self.expire_pair(pair);
            });
        }

        let (region, mut near) =
            (region.transformed(&self.collider_pose(key)).grown(self.tolerances.speculative), Vec::new());
        // A pair that is apart has not looked at what is beyond its slack, so those a little further off must look again too.
        self.broad_phase.query(&BroadPhaseLayer::ALL, &region.grown(2.0 * self.tolerances.margin), |other| {
            let own = self
                .pairs_of
                .of(other)
                .take_while(|_| other != key)
                .find(|&pair| self.pairs[pair].colliders.contains(&key));
            near.extend(own.map(|pair| (other, pair)));
        });
        near.sort_unstable();
        for (other, pair) in near {
            match self.colliders[other].shape.bounds(&self.collider_pose(other)).overlaps(&region) {
                true => self.invalidate_pair(pair),
                false => self.expire_pair(pair),
            }
        }
    }
}
