//! Finds what is inside each sensor at the end of the step, and what passed through it on the way.

use tumult_collide::Geometry;
use tumult_collide::narrow_phase::CollideSettings;
use tumult_collide::query::encloses_any;
use tumult_collide::shape::ShapeData;
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_collide::tolerances::Tolerances;
use tumult_core::PerWorker;
use tumult_math::Vector;
use tumult_math::simd::lanes_in;

use crate::body::records::SolverBody;
use crate::collider::data::ColliderData;
use crate::contact::broad_phase::PairFinder;
use crate::keys::PairKey;
use crate::solver::body_access::Side;
use crate::step::context::StepContext;

#[derive(Clone, Copy)]
enum OverlapChange {
    Entered,
    Left,
    Crossed,
}

#[derive(Default)]
pub(crate) struct SensorFinder {
    changes: PerWorker<(PairKey, OverlapChange)>,
}

impl SensorFinder {
    pub(crate) fn update_sensors<S: Geometry>(&mut self, context: &mut StepContext<S>, pairs: &mut PairFinder) {
        if context.state.sensor_count == 0 {
            return;
        }
        pairs.update_pairs(context);
        let (state, changes) = (&mut *context.state, self.changes.open(context.scheduler));
        state.sensing.visit_awake(4, &state.solver_bodies, context.scheduler, |batches, worker| {
            let mut changes = changes.local(worker);
            for (bodies, _, head) in batches {
                for lane in lanes_in(head.filled) {
                    let pair = &state.pairs[head.owners[lane]];
                    let mut both = [(0, Side::A), (1, Side::B)]
                        .map(|(index, side)| (&state.colliders[pair.colliders[index]], bodies.body(side, lane)));
                    if both[1].0.arm > both[0].0.arm {
                        both.reverse();
                    }
                    changes.extend(
                        overlap_change(&both, pair.touching > 0, &state.tolerances)
                            .map(|overlap_change| (head.owners[lane], overlap_change)),
                    );
                }
            }
        });
        for &(pair, overlap_change) in self.changes.merge(|overlap_change| overlap_change.0) {
            state.set_inside(pair, !matches!(overlap_change, OverlapChange::Left));
            state.set_inside(pair, matches!(overlap_change, OverlapChange::Entered));
        }
    }
}

fn overlap_change<S: Geometry>(
    both: &[(&ColliderData<S>, SolverBody<S>); 2],
    was_inside: bool,
    tolerances: &Tolerances,
) -> Option<OverlapChange> {
    let shapes = both.each_ref().map(|(collider, _)| &collider.shape);
    let any_pieces = |sweeps: [Sweep<S>; 2], test: &dyn Fn(ToiInput<S>) -> bool| {
        let (sweeps, mut found) = (sweeps.each_ref(), false);
        ToiInput::<S>::for_each_piece_pair(shapes, sweeps, 0.0, |[a, b]| {
            found = found || test(ToiInput { pieces: [shapes[0].piece(a), shapes[1].piece(b)], sweeps, tolerances });
        });
        found
    };
    let at_end = both.each_ref().map(|(collider, body)| collider.sweep(&body.ahead(0.0)));
    let is_inside = any_pieces(at_end, &|ToiInput { pieces: [a, b], sweeps, .. }| {
        S::collide(&a, &b, &sweeps[1].start.relative_to(&sweeps[0].start), &CollideSettings::distance(tolerances, 0.0))
            .distance
            <= 0.0
    }) || {
        let sensor = usize::from(both[1].0.settings.sensor);
        encloses_any::<S>(
            shapes[sensor],
            shapes[1 - sensor],
            &at_end[1 - sensor].start.relative_to(&at_end[sensor].start),
        )
    };
    if is_inside || was_inside {
        return (is_inside != was_inside).then_some(if is_inside {
            OverlapChange::Entered
        } else {
            OverlapChange::Left
        });
    }
    let on_the_way = both.each_ref().map(|(collider, body)| collider.sweep(&body.behind()));
    let travel = (on_the_way[1].translation - on_the_way[0].translation).length()
        + on_the_way[0].angular_travel()
        + on_the_way[1].angular_travel();
    // Aimed just inside, so that only a real overlap counts.
    let depth = 0.1 * tolerances.slop;
    let crosses =
        |toi: ToiInput<S>| toi.time_of_impact(|_| Some(-depth), depth).is_some_and(|(_, hit)| hit.distance <= 0.0);
    (travel > tolerances.slop && any_pieces(on_the_way, &crosses)).then_some(OverlapChange::Crossed)
}
