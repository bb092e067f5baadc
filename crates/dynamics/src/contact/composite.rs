//! The narrow phase of pairs with a shape of many pieces: a mesh, a height field, a chain, a compound or a grid.
//!
//! Such a pair goes stale as a whole. All its near parts then collide at once, while they are in the cache, and their
//! manifolds are merged. It has a contact for each that remains, and none for the parts that are apart.

use std::sync::atomic::{AtomicUsize, Ordering};

use tumult_collide::Geometry;
use tumult_collide::narrow_phase::{CandidatePoint, PieceManifold};
use tumult_collide::shape::PieceIndex;
use tumult_core::{ArrayMapExt, PerWorker, Worker};
use tumult_math::Vector;
use tumult_math::simd::{Pack, lanes_in};

use crate::contact::data::{CompositeCache, ContactLanes, ContactState, Manifold};
use crate::contact::ghost_collisions::{COPLANAR_COSINE, tiles_of};
use crate::contact::narrow_phase::NarrowPhase;
use crate::contact::pair_context::{NewManifold, PairContext};
use crate::contact::pieces::PieceLists;
use crate::contact::recycling::{StaleWhen, stale_lanes};
use crate::contact::warm_start::{WARM_START_COSINE, pass_on_forces};
use crate::keys::{ContactKey, PairKey};
use crate::solver::kernels::Kernels;
use crate::step::context::StepContext;

/// One contact of a pair, as it is to be.
#[derive(Clone, Copy)]
struct ManifoldUpdate<S: Geometry> {
    pair: PairKey,
    /// Its place among the pair's.
    rank: u32,
    /// The contact that it takes over, if the pair has enough.
    key: Option<ContactKey>,
    pieces: [PieceIndex; 2],
    state: ContactState<S>,
    speculative: bool,
    distance: f32,
    may_be_on_seam: bool,
}

#[derive(Default)]
pub(crate) struct CompositePhase<S: Geometry> {
    /// Those that change only their own lanes, so that their order does not matter.
    renewed: PerWorker<ManifoldUpdate<S>>,
    changed: PerWorker<ManifoldUpdate<S>>,
    ended: PerWorker<ContactKey>,
    /// Each worker's lists for the pair in hand.
    nearby: PerWorker<[PieceIndex; 2]>,
    manifolds: PerWorker<PieceManifold<S>>,
    pool: PerWorker<CandidatePoint<S>>,
    fresh: PerWorker<ManifoldUpdate<S>>,
}

impl<S: Geometry> AsMut<ContactState<S>> for ManifoldUpdate<S> {
    fn as_mut(&mut self) -> &mut ContactState<S> {
        &mut self.state
    }
}

impl<S: Geometry> CompositePhase<S> {
    pub(crate) fn update_contacts<K: Kernels<S>>(&mut self, context: &mut StepContext<S>, narrow: &mut NarrowPhase<S>) {
        if context.state.composites.awake_count() > 0 {
            self.collide_pieces::<K>(context);
            self.renew_contacts(context, narrow);
        }
    }

    fn collide_pieces<K: Kernels<S>>(&mut self, context: &mut StepContext<S>) {
        let (state, scratch, scheduler) = (&mut *context.state, &mut *self, &mut *context.scheduler);
        for updates in [&mut scratch.renewed, &mut scratch.changed, &mut scratch.fresh] {
            updates.open(scheduler);
        }
        _ = (
            scratch.ended.open(scheduler),
            scratch.nearby.open(scheduler),
            scratch.manifolds.open(scheduler),
            scratch.pool.open(scheduler),
        );
        let (dt, level, tolerances, collided) = (state.dt, state.settings.simd, &state.tolerances, AtomicUsize::new(0));
        let angle = state.settings.solver.recycle_angle();
        let tiles = tiles_of!(state);
        state.composites.visit_awake(2, &state.solver_bodies, scheduler, |batches, worker| {
            let (nearby, manifolds) = (&mut scratch.nearby.local(worker), &mut scratch.manifolds.local(worker));
            let mut lists = PieceLists { nearby, manifolds, pool: &mut scratch.pool.local(worker), level };
            let mut fresh = scratch.fresh.local(worker);
            let (mut renewed, mut count) = (scratch.renewed.local(worker), 0);
            for (bodies, lanes, head) in batches {
                let stale = stale_lanes::<S, K>(
                    level,
                    &bodies,
                    &lanes.cache,
                    StaleWhen::AnywhereOrTurned(&lanes.axes, angle),
                    dt,
                );
                for lane in lanes_in(head.filled & stale) {
                    let (pair, at) = (head.owners[lane], (&bodies, lane));
                    let colliders = state.pairs[pair].colliders.each(|key| &state.colliders[key]);
                    let pair_context = PairContext::new(colliders, at, tolerances, dt);
                    let olds = || state.contacts_of.of(pair).filter_map(|key| state.touching.get(key));
                    let held = |normal: S::Vector| {
                        let faces = move |lanes: &ContactLanes<S>, lane| {
                            S::Vector::get(&lanes.manifold.cache.normal, lane).dot(normal) > WARM_START_COSINE
                        };
                        let (touching, contacts) = (&state.touching, &state.contacts);
                        state
                            .contacts_of
                            .of(pair)
                            .filter(move |&key| touching.read(key, faces) == Some(true))
                            .map(|key| contacts[key].pieces)
                    };
                    let mut keys = state.contacts_of.of(pair).peekable();
                    let mut slack = lists.look(&pair_context, keys.peek().is_some(), held);
                    count += lists.nearby.len();

                    let may_be_on_seam = !lists.manifolds.is_empty()
                        && (colliders.iter().any(|collider| collider.has_seams())
                            || tiles.are_near(pair, state.pairs[pair].bodies, at));
                    fresh.clear();
                    for (found, rank) in lists.manifolds.iter().zip(0..) {
                        let NewManifold { mut manifold, speculative, distance } = pair_context.touch(found);
                        if distance < -tolerances.speculative {
                            manifold.push_speed =
                                olds().fold(manifold.push_speed, |least, old| least.lower(old.manifold.push_speed));
                        }
                        slack = slack.lower(std::mem::replace(&mut manifold.cache.slack, f32::INFINITY));
                        let (key, pieces, state) =
                            (keys.next(), found.pieces, ContactState { manifold, ..Default::default() });
                        fresh.push(ManifoldUpdate {
                            pair,
                            rank,
                            key,
                            pieces,
                            state,
                            speculative,
                            distance,
                            may_be_on_seam,
                        });
                    }
                    CompositeCache { cache: pair_context.cache(S::Vector::ZERO, slack), axes: pair_context.axes() }
                        .set(lanes, lane);
                    for old in olds() {
                        if let Some(update) = pass_on_forces(&old, &mut fresh) {
                            update.may_be_on_seam &=
                                update.state.manifold.cache.normal.dot(old.manifold.cache.normal) <= COPLANAR_COSINE;
                        }
                    }
                    keys.for_each(|surplus| scratch.ended.local(worker).push(surplus));
                    for &update in &*fresh {
                        let is_plain = !update.speculative && update.key.is_some_and(|key| state.contacts[key].counted);
                        if is_plain { renewed.push(update) } else { scratch.changed.local(worker).push(update) }
                    }
                }
            }
            collided.fetch_add(count, Ordering::Relaxed);
        });
        context.counters.collided += collided.into_inner();
        scratch.nearby.equalize_capacity();
        scratch.manifolds.equalize_capacity();
        scratch.pool.equalize_capacity();
        scratch.fresh.equalize_capacity();
    }

    /// Contacts end last, so that a body that passes from one part to the next does not end and begin again.
    fn renew_contacts(&mut self, context: &mut StepContext<S>, narrow: &mut NarrowPhase<S>) {
        let (state, scratch) = (&mut *context.state, &mut *self);
        let mut seams = narrow.seams.open(context.scheduler).local(Worker(0));
        let changed = scratch.changed.merge(|update| (state.pairs[update.pair].colliders, update.rank));
        for update in scratch.renewed.merge(|_| ()).iter().chain(changed) {
            let ManifoldUpdate { pair, pieces, speculative, distance, .. } = *update;
            let key = if let Some(key) = update.key {
                state.contacts[key].pieces = pieces;
                state.touching.edit(key, |lanes, lane| update.state.set(lanes, lane));
                key
            } else {
                let bodies = state.pairs[pair].bodies;
                if state.is_crowded_out(bodies, distance) {
                    continue;
                }
                state
                    .wake_for_manifold(&NewManifold { manifold: update.state.manifold, speculative, distance }, bodies);
                let key = state.add_contact(pair, pieces);
                let manifold = Manifold { push_speed: state.push_speed_for(pair, distance), ..update.state.manifold };
                state.join_solver(key, &ContactState { manifold, ..update.state });
                key
            };
            if speculative {
                narrow.speculative.push(key)
            } else {
                state.count_touch(key)
            }
            if update.may_be_on_seam {
                seams.push(key);
            }
        }
        scratch.ended.merge(|&key| key).iter().for_each(|&key| state.remove_contact(key));
    }
}
