//! The narrow phase of convex pairs. Eight contacts at a time are tested for [recycling](super::recycling), and only the
//! stale ones collide: the [plainest](super::plain_pairs) at once, and the rest one at a time.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::shape::ShapeData;
use tumult_collide::tolerances::Tolerances;
use tumult_core::{Arena, ArrayMapExt, ColliderId, PerWorker, Pool, Result};
use tumult_math::Vector;
use tumult_math::simd::{LANES, Pack, dispatch, lanes_in};

use crate::collider::data::ColliderData;
use crate::contact::crowds::{CROWD_PUSH_GROWTH, parting_direction};
use crate::contact::data::{CachedRelativePose, ContactData, ContactLanes, ContactState, Manifold};
use crate::contact::ghost_collisions::{COPLANAR_COSINE, tiles_of};
use crate::contact::pair_context::{NewManifold, PairContext};
use crate::contact::plain_pairs::{PairLanes, PlainPairs, Renewed};
use crate::contact::recycling::{StaleWhen, stale_lanes};
use crate::contact::renewal::Renewal;
use crate::contact::warm_start::{WARM_START_COSINE, pass_on_point_forces};
use crate::keys::ContactKey;
use crate::solver::body_access::{BodyAccess, Chunk};
use crate::solver::kernels::{Kernels, PairKernel};
use crate::step::context::StepContext;

/// About this many stale contacts are fetched together.
const WINDOW: usize = 16;

/// What became of a contact that was in the solver.
#[derive(Clone, Copy)]
enum Change<S: Geometry> {
    Parted(CachedRelativePose<S>),
    Speculative,
    Touched,
}

#[derive(Default)]
pub(crate) struct NarrowPhase<S: Geometry> {
    joined: PerWorker<([ColliderKey; 2], ContactKey, NewManifold<S>)>,
    changed: PerWorker<(ContactKey, Change<S>)>,
    /// New manifolds that may lie on a seam.
    pub(crate) seams: PerWorker<ContactKey>,
    /// Contacts that count as touching only if the solver uses them.
    pub(crate) speculative: Vec<ContactKey>,
}

/// What a worker needs to collide one contact.
struct Narrow<'a, S: Geometry> {
    colliders: &'a Arena<ColliderId, ColliderKey, ColliderData<S>>,
    contacts: &'a Pool<ContactKey, ContactData>,
    tolerances: &'a Tolerances,
    dt: f32,
}

impl<S: Geometry> Narrow<'_, S> {
    /// Takes a chunk's batches a few at a time, and calls `visit` with each and the lanes that `stale` picks from it.
    ///
    /// A contact leads to its colliders, and those to their vertices, and each is likely out of the cache. Fetching one level for
    /// all the lanes at once overlaps the waits.
    #[inline]
    fn visit_stale<T: Pack>(
        &self,
        mut chunk: Chunk<S, T, ContactKey>,
        stale: impl Fn(&BodyAccess<S>, &mut T::Lanes) -> u8,
        mut visit: impl FnMut(&BodyAccess<S>, &mut T::Lanes, &[ContactKey; LANES], u8),
    ) {
        let (mut batches, mut keys) = (ArrayVec::<_, WINDOW>::new(), ArrayVec::<_, { WINDOW + LANES }>::new());
        loop {
            while keys.len() < WINDOW
                && let Some((bodies, state, head)) = chunk.next()
            {
                let lanes = head.filled & stale(&bodies, state);
                if lanes != 0 {
                    keys.extend(
                        lanes_in(lanes).map(|lane| head.owners[lane]).inspect(|&key| self.contacts.prefetch(key)),
                    );
                    batches.push((bodies, state, head, lanes));
                }
            }
            if keys.is_empty() {
                return;
            }
            let colliders = || keys.iter().flat_map(|&key| self.contacts[key].colliders);
            colliders().for_each(|key| self.colliders.prefetch(key));
            colliders().for_each(|key| self.colliders[key].shape.prefetch());
            keys.clear();
            for (bodies, state, head, lanes) in batches.drain(..) {
                visit(&bodies, state, &head.owners, lanes);
            }
        }
    }

    /// Collides the plain ones among the `stale` lanes of a batch at once.
    #[inline]
    fn renew_plain<P: PairKernel<S>>(
        &self,
        (bodies, keys, stale): (&BodyAccess<S>, &[ContactKey; LANES], u8),
        lanes: PairLanes<S>,
    ) -> Renewed {
        if !P::IS_USED {
            return Renewed::default();
        }
        let mut pairs = PlainPairs::new(self.tolerances, self.dt);
        for lane in lanes_in(stale) {
            pairs.offer::<P>(lane, self.contacts[keys[lane]].colliders.each(|key| &self.colliders[key]));
        }
        match pairs.lanes {
            0 => Renewed::default(),
            _ => dispatch(self.tolerances.level, Renewal::<S, P> { bodies, pairs: &pairs, lanes, kernel: PhantomData }),
        }
    }

    /// Collides a contact. `hint` is its last normal if it was apart, and nothing if it was in the solver.
    #[inline(never)]
    fn collide(
        &self,
        key: ContactKey,
        at: (&BodyAccess<S>, usize),
        hint: Option<S::Vector>,
    ) -> Result<NewManifold<S>, CachedRelativePose<S>> {
        let ContactData { colliders, pieces, .. } = self.contacts[key];
        let pair_context = PairContext::new(colliders.each(|key| &self.colliders[key]), at, self.tolerances, self.dt);
        match pair_context.collide(pieces, hint.unwrap_or(S::Vector::ZERO), |_| hint.is_none().then_some(pieces)) {
            Ok(mut found) => {
                if pair_context.are_concentric_balls() {
                    found.manifold.normal = parting_direction(colliders);
                }
                Ok(pair_context.touch(&found))
            }
            Err(separation) => Err(pair_context.cache(separation.normal, separation.slack)),
        }
    }
}

/// Puts a new manifold in a contact's lane, and returns the cosine between its normal and the old one.
#[inline]
fn renew<S: Geometry>(state: &mut ContactLanes<S>, lane: usize, mut manifold: Manifold<S>) -> f32 {
    let (old, count) = (&S::Points::get(&state.manifold.points, lane), state.manifold.count.0[lane]);
    let agreement = manifold.cache.normal.dot(Pack::get(&state.manifold.cache.normal, lane));
    if agreement > WARM_START_COSINE {
        pass_on_point_forces(&old.as_ref()[..count as usize], &mut manifold.points.as_mut()[..manifold.count as usize]);
    } else {
        S::Vector::ZERO.set(&mut state.friction_force, lane);
    }
    manifold.set(&mut state.manifold, lane);
    agreement
}

impl<S: Geometry> NarrowPhase<S> {
    pub(crate) fn update_contacts<K: Kernels<S>>(&mut self, context: &mut StepContext<S>) {
        let (state, scratch) = (&mut *context.state, &mut *self);
        let (joined, changed) = (scratch.joined.open(context.scheduler), scratch.changed.open(context.scheduler));
        let (dt, level, collided) = (state.dt, state.settings.simd, AtomicUsize::new(0));
        let (seams, angle) = (scratch.seams.open(context.scheduler), state.settings.solver.recycle_angle());
        let push_growth = 1.0 + dt * CROWD_PUSH_GROWTH;
        let narrow =
            Narrow { colliders: &state.colliders, contacts: &state.contacts, tolerances: &state.tolerances, dt };
        let tiles = tiles_of!(state);
        let is_among_tiles = |key: ContactKey, at: (&BodyAccess<S>, usize)| {
            let ContactData { pair, colliders, .. } = narrow.contacts[key];
            tiles.are_near(pair, colliders.each(|key| narrow.colliders[key].body), at)
        };

        state.apart.visit_awake(16, &state.solver_bodies, context.scheduler, |batches, worker| {
            let (mut joined, mut count) = (joined.local(worker), 0);
            let stale = |bodies: &BodyAccess<S>, state: &mut _| {
                stale_lanes::<S, K>(level, bodies, state, StaleWhen::Closer, dt)
            };
            narrow.visit_stale(batches, stale, |bodies, state, keys, stale| {
                let renewed = narrow.renew_plain::<K::Pairs>((bodies, keys, stale), PairLanes::Apart(state));
                for lane in lanes_in(stale & !renewed.lanes) {
                    let (key, at) = (keys[lane], (bodies, lane));
                    match narrow.collide(key, at, Some(Pack::get(&state.normal, lane))) {
                        Ok(touch) => {
                            joined.push((narrow.contacts[key].colliders, key, touch));
                            if is_among_tiles(key, at) {
                                seams.local(worker).push(key);
                            }
                        }
                        Err(cache) => cache.set(state, lane),
                    }
                }
                count += stale.count_ones() as usize;
            });
            collided.fetch_add(count, Ordering::Relaxed);
        });

        state.touching.visit_awake(8, &state.solver_bodies, context.scheduler, |batches, worker| {
            let mut count = 0;
            let stale = |bodies: &BodyAccess<S>, state: &mut ContactLanes<S>| {
                let push_speeds = &mut state.manifold.push_speed.0;
                *push_speeds = push_speeds.map(|speed| (speed * push_growth).lower(narrow.tolerances.push_speed));
                stale_lanes::<S, K>(
                    level,
                    bodies,
                    &state.manifold.cache,
                    StaleWhen::AnywhereOrTurned(&state.manifold.axes, angle),
                    dt,
                )
            };
            narrow.visit_stale(batches, stale, |bodies, state, keys, stale| {
                let renewed = narrow.renew_plain::<K::Pairs>((bodies, keys, stale), PairLanes::Touching(state));
                let note = |lane: usize, is_proven: bool, speculative: bool| {
                    let key = keys[lane];
                    if !is_proven && is_among_tiles(key, (bodies, lane)) {
                        seams.local(worker).push(key);
                    }
                    if speculative || !narrow.contacts[key].counted {
                        changed
                            .local(worker)
                            .push((key, if speculative { Change::Speculative } else { Change::Touched }));
                    }
                };
                lanes_in(renewed.lanes).for_each(|lane| note(lane, renewed.proven >> lane & 1 != 0, false));
                for lane in lanes_in(stale & !renewed.lanes) {
                    match narrow.collide(keys[lane], (bodies, lane), None) {
                        Ok(NewManifold { mut manifold, speculative, distance }) => {
                            if distance < -narrow.tolerances.speculative {
                                manifold.push_speed = manifold.push_speed.lower(state.manifold.push_speed.0[lane]);
                            }
                            let is_proven =
                                renew(state, lane, manifold) > COPLANAR_COSINE && state.impulse.0[lane] > 0.0;
                            note(lane, is_proven, speculative);
                        }
                        Err(cache) => changed.local(worker).push((keys[lane], Change::Parted(cache))),
                    }
                }
                count += stale.count_ones() as usize;
            });
            collided.fetch_add(count, Ordering::Relaxed);
        });
        context.counters.collided += collided.into_inner();

        for (key, change) in scratch.changed.merge(|change| change.0) {
            match change {
                Change::Parted(cache) => state.leave_solver(*key, cache),
                Change::Touched => state.count_touch(*key),
                Change::Speculative => {}
            }
            if !matches!(change, Change::Touched) {
                scratch.speculative.push(*key);
            }
        }
        // The order of joining decides the colours. Colliders' keys, unlike contacts', owe nothing to other islands.
        for (_, key, touch) in scratch.joined.merge(|join| join.0) {
            let bodies = state.pairs[state.contacts[*key].pair].bodies;
            if state.is_crowded_out(bodies, touch.distance) {
                // It asks again in every step, since two bodies of a crowd may move exactly alike.
                let cache = CachedRelativePose { slack: f32::NEG_INFINITY, ..touch.manifold.cache };
                state.apart.edit(*key, |lanes, lane| cache.set(lanes, lane));
                continue;
            }
            state.wake_for_manifold(touch, bodies);
            let push_speed = state.push_speed_for(state.contacts[*key].pair, touch.distance);
            state.join_solver(
                *key,
                &ContactState { manifold: Manifold { push_speed, ..touch.manifold }, ..ContactState::default() },
            );
            if touch.speculative { scratch.speculative.push(*key) } else { state.count_touch(*key) }
        }
        let seams = scratch.seams.merge(|&key| (state.contacts[key].colliders, state.contacts[key].pieces, key));
        seams.iter().for_each(|&key| state.fix_ghost_collision(key));
    }

    /// Counts the speculative contacts that the solver used, and only then stops counting the rest and those that parted.
    pub(crate) fn confirm_contacts(&mut self, context: &mut StepContext<S>) {
        let state = &mut *context.state;
        self.speculative.retain(|&key| {
            let mut was_used = false;
            state.touching.edit(key, |lanes, lane| was_used = lanes.impulse.0[lane] > 0.0);
            if was_used {
                state.count_contact(key, true);
            }
            !was_used
        });
        self.speculative.drain(..).for_each(|key| state.count_contact(key, false));
    }
}
