//! The broad phase of a step: keeps a pair for each two colliders whose fat boxes overlap.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_core::PerWorker;

use crate::keys::PairKey;
use crate::state::State;
use crate::step::context::StepContext;

/// Moved colliders that are looked at together.
const GRAIN: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PairChange {
    End(PairKey),
    Begin([ColliderKey; 2]),
}

#[derive(Default)]
pub(crate) struct PairFinder {
    changes: PerWorker<PairChange>,
}

impl PairFinder {
    pub(crate) fn update_pairs<S: Geometry>(&mut self, context: &mut StepContext<S>) {
        context.state.broad_phase.rebuild_trees();
        let (state, changes) = (&*context.state, self.changes.open(context.scheduler));
        let (broad_phase, moved) = (&state.broad_phase, state.broad_phase.moved());
        context.counters.moved_boxes += moved.len();
        context.scheduler.parallel_for(moved.len(), GRAIN, |range, worker| {
            let mut changes = changes.local(worker);
            for keys in moved[range].chunks(GRAIN) {
                state.find_parted_pairs(keys, |pair| changes.push(PairChange::End(pair)));
                for (key, collider) in keys.iter().filter_map(|&key| Some((key, state.colliders.get(key)?))) {
                    if collider.settings.filter.mask() != 0 {
                        broad_phase.query_new_pairs(key, |other| {
                            if collider.could_meet(&state.colliders[other]) {
                                changes.push(PairChange::Begin([key.min(other), key.max(other)]));
                            }
                        });
                    }
                }
            }
        });

        let state = &mut *context.state;
        for &change in self.changes.merge(|&change| change) {
            match change {
                PairChange::End(pair) => state.end_pair(pair),
                PairChange::Begin(colliders) => {
                    if !state.is_paired(colliders) && state.may_pair(colliders) {
                        state.begin_pair(colliders);
                    }
                }
            }
        }
        state.broad_phase.clear_moved();
    }
}

impl<S: Geometry> State<S> {
    /// Visits the pairs of some moved colliders whose fat boxes no longer overlap.
    ///
    /// Each link of a list is a wait for memory, so the lists are walked abreast.
    #[inline]
    fn find_parted_pairs(&self, keys: &[ColliderKey], mut visit: impl FnMut(PairKey)) {
        keys.iter().for_each(|&key| self.colliders.prefetch(key));
        let mut cursors: ArrayVec<_, GRAIN> = keys.iter().map(|&key| (key, self.pairs_of.start(key))).collect();
        let (mut found, broad_phase) = (ArrayVec::<_, GRAIN>::new(), &self.broad_phase);
        while !cursors.is_empty() {
            cursors.retain(|(key, cursor)| {
                self.pairs_of.advance(cursor).inspect(|&pair| found.push((*key, pair))).is_some()
            });
            found.iter().for_each(|&(_, pair)| self.pairs.prefetch(pair));
            for (key, pair) in found.drain(..) {
                let [a, b] = self.pairs[pair].colliders;
                let other = std::hint::select_unpredictable(a == key, b, a);
                if !broad_phase.fat_aabb(key).overlaps(broad_phase.fat_aabb(other)) && broad_phase.owns_pair(key, other)
                {
                    visit(pair);
                }
            }
        }
    }

    /// Whether two colliders that the broad phase has just reported are a pair already. Only requeried ones can be.
    fn is_paired(&self, [a, b]: [ColliderKey; 2]) -> bool {
        let has = |pair: PairKey, key| self.pairs[pair].colliders.contains(&key);
        // The pair would be in both lists, so the shorter ends the search, and a floor's long list costs nothing.
        (self.broad_phase.is_requeried(a) || self.broad_phase.is_requeried(b))
            && self.pairs_of.of(a).zip(self.pairs_of.of(b)).any(|(of_a, of_b)| has(of_a, b) || has(of_b, a))
    }
}
