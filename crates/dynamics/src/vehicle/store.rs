//! The world's list of vehicles.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;

use crate::keys::BodyKey;
use crate::state::State;

impl<S: Geometry> State<S> {
    /// Where a body's vehicle is in the list, or else where it belongs.
    pub(crate) fn vehicle_place(&self, body: BodyKey) -> Result<usize, usize> {
        self.vehicles.binary_search_by_key(&body, |vehicle| vehicle.body)
    }

    /// Has the wheels on a collider that was edited be cast again, even if they sleep. If it `is_gone`, they forget it at once.
    pub(crate) fn disturb_wheels_on(&mut self, collider: ColliderKey, is_gone: bool) {
        for vehicle in &mut self.vehicles {
            for support in vehicle.wheels.iter_mut().flat_map(|wheel| [&mut wheel.ground, &mut wheel.wall]) {
                if support.is_some_and(|support| support.collider == collider) {
                    vehicle.is_stale = true;
                    support.take_if(|_| is_gone);
                }
            }
        }
    }
}
