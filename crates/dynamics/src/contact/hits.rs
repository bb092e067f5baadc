//! Turns the contacts that hit hard into events.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_core::ArrayMapExt;
use tumult_math::simd::Pack;
use tumult_math::{Rotation, Vector};

use crate::event::{Event, ReportedPair};
use crate::keys::{ContactKey, PairKey};
use crate::solver::reports::{Meeting, SolverReports};
use crate::state::State;

#[derive(Default)]
pub(crate) struct HitReporter {
    by_pair: Vec<(PairKey, ContactKey)>,
}

impl HitReporter {
    /// Reports one hit for each pair: at the centre of its contacts' impulses, with the greatest of their speeds.
    pub(crate) fn report_hits<S: Geometry>(&mut self, state: &mut State<S>, reports: &mut SolverReports<S>) {
        reports.meetings.merge(|meeting| meeting.colliders).iter().for_each(|meeting| state.report_meeting(meeting));
        self.by_pair.clear();
        self.by_pair.extend(reports.hits.merge(|&key| key).iter().map(|&key| (state.contacts[key].pair, key)));
        self.by_pair.sort_unstable();
        for hits in self.by_pair.chunk_by(|a, b| a.0 == b.0) {
            let pair = &state.pairs[hits[0].0];
            let [first, second] = pair.bodies.each(|body| state.solver_bodies.body(body).behind().start);
            let (mut arm, mut normal, mut speed, mut impulse, mut gap) =
                (S::Vector::ZERO, S::Vector::ZERO, 0.0, 0.0, 0.0);
            for &(_, key) in hits {
                state.touching.edit(key, |lanes, lane| {
                    let (manifold, own_impulse) = (&lanes.manifold, lanes.impulse.0[lane]);
                    let own_normal = S::Vector::get(&manifold.cache.normal, lane);
                    let own_arm = S::Vector::get(&lanes.hit_point, lane) + own_normal * manifold.radii[0].0[lane];
                    (arm, impulse) = (arm + own_arm * own_impulse, impulse + own_impulse);
                    if lanes.hit_speed.0[lane] > speed {
                        (speed, normal) = (lanes.hit_speed.0[lane], own_normal);
                        let on_b = second.transform_point(S::Points::get(&manifold.points, lane).as_ref()[0].on_b);
                        gap = normal.dot(first.inverse_transform_point(on_b) - own_arm) - manifold.radii[1].0[lane];
                    }
                });
            }
            // Traced back from where the first body ends the step to the moment when the gap closed.
            let (motion, since) =
                (&state.solver_bodies.motions[pair.bodies[0]], (state.dt - gap / speed).clamp(0.0, state.dt));
            let rotation = S::Rotation::from_turn(motion.angular * -since).compose(motion.rotation);
            let point = first.position() + motion.shift - motion.linear * since + rotation.rotate(arm / impulse);
            state.report_hit(pair.colliders, [point, rotation.rotate(normal)], speed, impulse);
        }
    }
}

impl<S: Geometry> State<S> {
    pub(crate) fn report_meeting(
        &mut self,
        &Meeting { colliders, is_passing, point, normal, speed, impulse }: &Meeting<S>,
    ) {
        let [a, b] = colliders.each(|collider| self.party(collider));
        let is_hit = speed > self.tolerances.bounce_speed;
        // Every hit lies between a beginning and an end, even if the narrow phase has not seen these two touch.
        let is_open = |pair: PairKey| self.pairs[pair].colliders == colliders && self.pairs[pair].touching > 0;
        let is_unseen = (is_passing || is_hit) && !self.pairs_of.of(colliders[1]).any(is_open);
        let passing = is_unseen.then(|| ReportedPair::new(a, b, false));
        self.pending.extend(passing.map(|pair| pair.event(true)));
        if is_hit {
            self.report_hit(colliders, [point, normal], speed, impulse);
        }
        self.pending.extend(passing.map(|pair| pair.event(false)));
    }

    fn report_hit(&mut self, colliders: [ColliderKey; 2], [point, normal]: [S::Vector; 2], speed: f32, impulse: f32) {
        let [a, b] = colliders.each(|collider| self.party(collider));
        // Otherwise a body has overflowed, and is about to be set aside.
        if point.is_finite() && (speed + impulse).is_finite() {
            self.pending.push_back(Event::Hit { a, b, point, normal, speed, impulse });
        }
    }
}
