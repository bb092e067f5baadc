//! Warm starting: passes the forces of old manifolds on to new ones, so that a load is kept however the points change.

use tumult_collide::Geometry;
use tumult_collide::narrow_phase::ContactPoint;
use tumult_math::Vector;
use tumult_math::simd::Pack;

use crate::contact::data::{ContactLanes, ContactState};

/// The cosine of the angle within which a new manifold bears the load of the last.
///
/// A load that is carried over to another face would fire a crushed body out sideways.
pub const WARM_START_COSINE: f32 = 0.8;

/// A round body's points on two faces of a shallow valley are nearer than it rolls in a step. So a turn of the normal also counts as a
/// distance, on a lever of this many radii.
const NORMAL_LEVER: f32 = 10.0;

/// Gives each old point's force to the nearest new point.
#[inline]
pub(crate) fn pass_on_point_forces<S: Geometry>(old: &[ContactPoint<S>], new: &mut [ContactPoint<S>]) {
    for old in old {
        let (mut nearest, mut least) = (0, f32::INFINITY);
        for (index, new) in new.iter().enumerate() {
            let distance = (new.on_b - old.on_b).length_squared();
            nearest = std::hint::select_unpredictable(distance < least, index, nearest);
            least = least.lower(distance);
        }
        new[nearest].force += old.force;
    }
}

/// Gives the force on each point of an old contact to the nearest new point that faces the same way. The contact that gets the
/// greatest also gets the friction, and is returned.
pub(crate) fn pass_on_forces<'a, S: Geometry, T: AsMut<ContactState<S>>>(
    old: &ContactState<S>,
    fresh: &'a mut [T],
) -> Option<&'a mut T> {
    let (normal, mut receiver, mut most) = (old.manifold.cache.normal, None, 0.0);
    let lever = NORMAL_LEVER * (old.manifold.radii[0] + old.manifold.radii[1]);
    for point in old.manifold.points.as_ref()[..old.manifold.count as usize].iter().filter(|point| point.force > 0.0) {
        let mut nearest = (f32::INFINITY, 0, 0);
        for (index, ContactState { manifold, .. }) in fresh.iter_mut().map(T::as_mut).enumerate() {
            if manifold.cache.normal.dot(normal) > WARM_START_COSINE {
                let turn = ((manifold.cache.normal - normal) * lever).length_squared();
                for (place, new) in manifold.points.as_ref()[..manifold.count as usize].iter().enumerate() {
                    // A ball's own end is always its centre.
                    let distance =
                        turn + (new.on_a - point.on_a).length_squared() + (new.on_b - point.on_b).length_squared();
                    nearest = if distance < nearest.0 { (distance, index, place) } else { nearest };
                }
            }
        }
        if nearest.0.is_finite() {
            fresh[nearest.1].as_mut().manifold.points.as_mut()[nearest.2].force += point.force;
            if point.force > most {
                (receiver, most) = (Some(nearest.1), point.force);
            }
        }
    }
    let receiver = &mut fresh[receiver?];
    let state = receiver.as_mut();
    state.friction_force += old.friction_force;
    state.twist_torque += old.twist_torque;
    state.rolling_torque += old.rolling_torque;
    state.impulse += old.impulse;
    Some(receiver)
}

/// Scales the forces in a lane down, if need be, until the normal force is `most`.
pub(crate) fn limit_warm_start<S: Geometry>(lanes: &mut ContactLanes<S>, lane: usize, most: f32) {
    let mut state = ContactState::get(lanes, lane);
    let share = most / state.manifold.points.as_ref().iter().map(|point| point.force).sum::<f32>();
    if share < 1.0 {
        state.manifold.points.as_mut().iter_mut().for_each(|point| point.force *= share);
        (state.friction_force, state.twist_torque) = (state.friction_force * share, state.twist_torque * share);
        state.rolling_torque = state.rolling_torque * share;
        state.set(lanes, lane);
    }
}
