//! Keeps a pair for each two colliders whose boxes overlap, and a contact for each two of their parts that are near.

use tumult_collide::Geometry;
use tumult_collide::internal::{ColliderKey, Encounter, PartIndex};
use tumult_math::internal::simd::Pack;
use tumult_math::internal::simd::lanes_in;
use tumult_math::internal::{Each, Vector};

use super::Step;
use super::anchors::{Rule, anchor_between, stale_lanes};
use crate::kernels::Kernels;
use crate::outbox::Outbox;
use crate::store::batches::Shelf;
use crate::store::window::Side;
use crate::store::{ContactKey, PairKey};

/// The parts near a pair are gathered to last about this many steps.
const STEPS_AHEAD: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PairChange {
    End(PairKey),
    Begin([ColliderKey; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PartChange {
    Remove(ContactKey),
    Add(PairKey, [PartIndex; 2]),
}

#[derive(Default)]
pub(super) struct Scratch {
    pairs: Outbox<PairChange>,
    parts: Outbox<PartChange>,
    /// Each worker's list of the parts near one pair, and whether each has a contact already.
    nearby: Outbox<([PartIndex; 2], bool)>,
}

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    pub(super) fn update_pairs(&mut self) {
        self.state.broad_phase.tidy();
        let (state, changes) = (&*self.state, self.scratch.pairs.pairs.open(self.crew));
        let (broad_phase, moved) = (&state.broad_phase, state.broad_phase.moved());
        self.scratch.counters.moved_boxes += moved.len();
        self.crew.run(moved.len(), 16, |range, worker| {
            let mut changes = changes.tray(worker);
            for &key in &moved[range] {
                let Some(collider) = state.colliders.get(key) else { continue };
                for pair in state.pairs_of.of(key) {
                    let [a, b] = state.pairs[pair].colliders;
                    let other = if a == key { b } else { a };
                    if !broad_phase.bounds(key).overlaps(broad_phase.bounds(other))
                        && broad_phase.answers_for(key, other)
                    {
                        changes.push(PairChange::End(pair));
                    }
                }
                if collider.settings.filter.mask() != 0 {
                    broad_phase
                        .new_partners(key, |other| changes.push(PairChange::Begin([key.min(other), key.max(other)])));
                }
            }
        });

        let state = &mut *self.state;
        for &change in self.scratch.pairs.pairs.merge(|&change| change) {
            match change {
                PairChange::End(pair) => state.end_pair(pair),
                PairChange::Begin(colliders) => {
                    let is_known = |key: ColliderKey| {
                        let has_both = |pair: PairKey| {
                            colliders.iter().all(|collider| state.pairs[pair].colliders.contains(collider))
                        };
                        state.broad_phase.is_rechecked(key) && state.pairs_of.of(key).any(has_both)
                    };
                    if !colliders.into_iter().any(is_known) && state.may_pair(colliders) {
                        state.begin_pair(colliders);
                    }
                }
            }
        }
        state.broad_phase.settle();
    }

    pub(super) fn update_parts(&mut self) {
        let (state, scratch) = (&mut *self.state, &mut self.scratch.pairs);
        let (changes, nearby) = (scratch.parts.open(self.crew), scratch.nearby.open(self.crew));
        let (dt, level, tolerances) = (state.dt, state.settings.simd, &state.tolerances);
        state.composites.run(
            (Shelf::Watched, 2),
            &mut Vec::<()>::new(),
            &mut state.hot,
            self.crew,
            |mut block, worker| {
                let (mut changes, mut nearby) = (changes.tray(worker), nearby.tray(worker));
                while let Some((batch, owners)) = block.next_batch() {
                    for lane in lanes_in(
                        owners.filled & stale_lanes::<S, K>(level, &batch.bodies, batch.state, Rule::Anywhere, dt),
                    ) {
                        let pair = owners.keys[lane];
                        let [a, b] = state.pairs[pair].colliders.each(|key| &state.colliders[key]);
                        let bodies = [Side::A, Side::B].each(|side| batch.bodies.snapshot(side, lane).ahead(dt));
                        let sweeps = [a.sweep(&bodies[0]), b.sweep(&bodies[1])];
                        let travel = (sweeps[1].shift - sweeps[0].shift).length() + sweeps[1].swing();
                        let room = (tolerances.margin + STEPS_AHEAD * travel).min(0.5 * (b.arm + b.radius));
                        anchor_between(&bodies, S::Vector::ZERO, b.arm, room).set(batch.state, lane);

                        nearby.clear();
                        Encounter::<S>::for_parts(
                            [&a.form, &b.form],
                            sweeps.each_ref(),
                            room + tolerances.speculative,
                            |parts| nearby.push((parts, false)),
                        );
                        nearby.sort_unstable();
                        for contact in state.contacts_of.of(pair) {
                            match nearby.binary_search_by_key(&state.contacts[contact].parts, |near| near.0) {
                                Ok(index) => nearby[index].1 = true,
                                Err(_) => changes.push(PartChange::Remove(contact)),
                            }
                        }
                        changes.extend(nearby.iter().filter(|near| !near.1).map(|near| PartChange::Add(pair, near.0)));
                    }
                }
            },
        );
        // Merged only to give every worker the room that any has needed.
        scratch.nearby.merge(|_| ());
        for &change in scratch.parts.merge(|&change| change) {
            match change {
                PartChange::Remove(contact) => state.remove_contact(contact),
                PartChange::Add(pair, parts) => state.add_contact(pair, parts),
            }
        }
    }
}
