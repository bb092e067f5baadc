//! The narrow phase. Eight contacts at a time are checked against their anchors, and only the stale ones collide.
//!
//! Reusing a manifold while its shapes have barely moved is contact recycling, which comes from Erin Catto's Box2D.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use tumult_collide::Geometry;
use tumult_collide::internal::{ColliderKey, Collision, ContactPoint, Encounter, Form, Mixed, Sweep, Tolerances};
use tumult_math::internal::simd::{LANES, Pack, lanes_in};
use tumult_math::internal::{Arena, Pool, Vector};
use tumult_math::{BodyId, ColliderId};

use super::Step;
use super::anchors::{Rule, anchor_between, stale_lanes};
use super::seams::FLUSH;
use crate::kernels::Kernels;
use crate::outbox::Outbox;
use crate::store::batches::{Shelf, solved_shelves};
use crate::store::bodies::Body;
use crate::store::colliders::Attachment;
use crate::store::contacts::{Contact, Pair};
use crate::store::lanes::{Anchor, ContactLanes, ContactState, Manifold};
use crate::store::lists::Lists;
use crate::store::window::{Batch, Block, Side, Window};
use crate::store::{BodyKey, ContactKey, PairKey};

/// A manifold, and what else was learnt while finding it.
#[derive(Clone, Copy)]
struct Touch<S: Geometry> {
    manifold: Manifold<S>,
    /// Whether it is that of a later moment in the step.
    foreseen: bool,
    distance: f32,
}

/// What became of a contact that was in the solver.
#[derive(Clone, Copy)]
enum Change<S: Geometry> {
    Parted(Anchor<S>),
    Foreseen,
    Touched,
}

#[derive(Default)]
pub(super) struct Scratch<S: Geometry> {
    joined: Outbox<(ContactKey, Touch<S>)>,
    changed: Outbox<(ContactKey, Change<S>)>,
    /// New manifolds that may lie on a seam.
    seams: Outbox<ContactKey>,
    /// Contacts that count as touching only if the solver uses them.
    doubtful: Vec<ContactKey>,
}

/// How many batches are surveyed before any of them is collided.
const STRETCH: usize = 16;

/// The cosine of the angle within which a new manifold bears the load of the last.
const SAME_FACE: f32 = 0.8;

/// What a worker needs to collide one contact.
struct Narrow<'a, S: Geometry> {
    colliders: &'a Arena<ColliderId, ColliderKey, Attachment<S>>,
    contacts: &'a Pool<ContactKey, Contact>,
    pairs: &'a Pool<PairKey, Pair>,
    pairs_of: &'a Lists<ColliderKey, PairKey, 2>,
    bodies: &'a Arena<BodyId, BodyKey, Body<S>>,
    tolerances: &'a Tolerances,
    dt: f32,
}

impl<S: Geometry> Narrow<'_, S> {
    /// Visits the lanes of a block that `survey` finds stale, and returns their number.
    ///
    /// Their records lie all over memory. Reading those of many lanes first lets the cache misses overlap.
    #[inline]
    fn for_stale<T: Pack>(
        &self,
        mut block: Block<S, T, ContactKey, ()>,
        survey: impl Fn(&Batch<S, T, ()>) -> u8,
        mut visit: impl FnMut(&mut Batch<S, T, ()>, ContactKey, usize),
    ) -> usize {
        let (mut keys, mut total) = ([ContactKey::default(); STRETCH * LANES], 0);
        for first in (0..block.len()).step_by(STRETCH) {
            let (mut stale, mut count) = ([0; STRETCH], 0);
            for (index, stale) in stale.iter_mut().enumerate() {
                let Some((batch, owners)) = block.batch(first + index) else { break };
                *stale = owners.filled & survey(&batch);
                for lane in lanes_in(*stale) {
                    (keys[count], count) = (owners.keys[lane], count + 1);
                }
            }
            self.fetch(&keys[..count]);
            for (index, &stale) in stale.iter().enumerate().filter(|(_, stale)| **stale != 0) {
                let Some((mut batch, owners)) = block.batch(first + index) else { break };
                lanes_in(stale).for_each(|lane| visit(&mut batch, owners.keys[lane], lane));
            }
            total += count;
        }
        total
    }

    /// Brings contacts into the cache, then their colliders, then their parts.
    #[inline(never)]
    fn fetch(&self, keys: &[ContactKey]) {
        let contacts = || keys.iter().map(|&key| &self.contacts[key]);
        contacts().for_each(|contact| _ = black_box(contact.counted));
        for collider in contacts().flat_map(|contact| contact.colliders).map(|key| &self.colliders[key]) {
            black_box((collider.form.kind(), collider.arm, collider.settings.material.friction()));
        }
        for &Contact { colliders: [a, b], parts, .. } in contacts() {
            black_box((self.colliders[a].form.part(parts[0]), self.colliders[b].form.part(parts[1])));
        }
    }

    /// Collides a contact. `hint` is its last normal if it was apart, and nothing if it was in the solver.
    #[inline(never)]
    fn collide(
        &self,
        key: ContactKey,
        window: &Window<S>,
        lane: usize,
        hint: Option<S::Vector>,
    ) -> Result<Touch<S>, Anchor<S>> {
        let Contact { colliders, parts, .. } = self.contacts[key];
        let (a, b) = (&self.colliders[colliders[0]], &self.colliders[colliders[1]]);
        let bodies = [window.snapshot(Side::A, lane).ahead(self.dt), window.snapshot(Side::B, lane).ahead(self.dt)];
        // A point foreseen on a rolling cylinder would be on its way down now, and be taken for a hit.
        let sweeps = [&a.form.without_idle_spin(a.sweep(&bodies[0])), &b.form.without_idle_spin(b.sweep(&bodies[1]))];
        let encounter = Encounter::<S> {
            parts: [a.form.part(parts[0]), b.form.part(parts[1])],
            sweeps,
            tolerances: self.tolerances,
        };
        let (collision, time) = encounter.foresee(hint.map_or(S::Vector::ZERO, |hint| a.vector_from_body(hint)));
        let normal = a.vector_on_body(collision.normal);
        if collision.count == 0 || self.passes_through([a, b], sweeps, &collision, hint.is_none()) {
            // Half the speculative distance, so that a pair hovering just outside it is not collided on every step.
            let gap = if time == 0.0 { collision.distance } else { 0.0 };
            return Err(anchor_between(&bodies, normal, b.arm, gap - 0.5 * self.tolerances.speculative));
        }

        let thinnest = if a.inner_radius > 0.0 && b.inner_radius > 0.0 {
            a.inner_radius.min(b.inner_radius)
        } else {
            a.inner_radius.max(b.inner_radius)
        };
        // Three points are on a cylinder's cap, which does not roll.
        let rolls = collision.count < 3 && (a.form.rolls_on_core() || b.form.rolls_on_core());
        let is_reusable = time == 0.0 && !rolls;
        let slack = if is_reusable { self.tolerances.recycle.min(0.1 * thinnest) } else { f32::NEG_INFINITY };
        let mut points = collision.points;
        for point in &mut points.as_mut()[..collision.count] {
            (point.on_a, point.on_b) = (a.point_on_body(point.on_a), b.point_on_body(point.on_b));
        }
        let mixed = Mixed::of(&a.settings.material, &b.settings.material);
        let mut conveyor = a.settings.conveyor;
        if b.settings.conveyor != S::Vector::ZERO {
            conveyor -= sweeps[0].start.inverse_transform_vector(sweeps[1].start.transform_vector(b.settings.conveyor));
        }
        let manifold = Manifold {
            anchor: anchor_between(&bodies, normal, b.arm, slack),
            axes: bodies[0].start.rotation(),
            count: collision.count as f32,
            radii: [a.radius, b.radius],
            friction: mixed.friction,
            restitution: mixed.restitution,
            rolling: mixed.rolling_resistance * a.form.rolling_radius().max(b.form.rolling_radius()),
            conveyor: a.vector_on_body(conveyor),
            points,
        };
        Ok(Touch { manifold, foreseen: time > 0.0, distance: collision.distance })
    }

    /// Whether a contact is with an immovable collider, while another such is near.
    #[inline]
    fn is_among_tiles(&self, key: ContactKey, window: &Window<S>, lane: usize) -> bool {
        let Contact { pair, colliders: [_, rider], .. } = self.contacts[key];
        let is_tile = |other| other != pair && !self.bodies[self.pairs[other].bodies[0]].is_dynamic();
        window.snapshot(Side::A, lane).frame.inverse_mass == 0.0 && self.pairs_of.of(rider).any(is_tile)
    }

    /// Whether a one-way collider lets the other by: it pushes the wrong way, or the other is already well inside.
    #[inline]
    fn passes_through(
        &self,
        [a, b]: [&Attachment<S>; 2],
        sweeps: [&Sweep<S>; 2],
        collision: &Collision<S>,
        was_held: bool,
    ) -> bool {
        let is_one_way = a.settings.one_way.is_some() || b.settings.one_way.is_some();
        let is_inside = is_one_way && !was_held && collision.distance < -self.tolerances.speculative;
        is_inside || !a.repels(b, sweeps, collision.normal)
    }
}

/// Puts a new manifold in a contact's lane, and returns the cosine between its normal and the old one.
#[inline]
fn renew<S: Geometry>(state: &mut ContactLanes<S>, lane: usize, mut manifold: Manifold<S>) -> f32 {
    let (old, count) = (&S::Points::get(&state.manifold.points, lane), state.manifold.count.0[lane]);
    let agreement = manifold.anchor.normal.dot(Pack::get(&state.manifold.anchor.normal, lane));
    // A load that is carried over to another face would fire a crushed body out sideways.
    if agreement > SAME_FACE {
        hand_over_forces(&old.as_ref()[..count as usize], &mut manifold.points.as_mut()[..manifold.count as usize]);
    } else {
        S::Vector::ZERO.set(&mut state.friction_force, lane);
    }
    manifold.set(&mut state.manifold, lane);
    agreement
}

/// Gives each old point's force to the nearest new point, so that the load is kept however the points change.
#[inline]
fn hand_over_forces<S: Geometry>(old: &[ContactPoint<S>], new: &mut [ContactPoint<S>]) {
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

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    pub(super) fn update_contacts(&mut self) {
        let (state, scratch) = (&mut *self.state, &mut self.scratch.narrow);
        let (joined, changed) = (scratch.joined.open(self.crew), scratch.changed.open(self.crew));
        let (dt, level, collided) = (state.dt, state.settings.simd, AtomicUsize::new(0));
        let seams = scratch.seams.open(self.crew);
        let narrow = Narrow {
            colliders: &state.colliders,
            contacts: &state.contacts,
            pairs: &state.pairs,
            pairs_of: &state.pairs_of,
            bodies: &state.bodies,
            tolerances: &state.tolerances,
            dt,
        };
        let no_rows = &mut Vec::<()>::new();

        state.apart.run((Shelf::Watched, STRETCH), no_rows, &mut state.hot, self.crew, |block, worker| {
            let mut joined = joined.tray(worker);
            let survey = |batch: &Batch<S, Anchor<S>, ()>| {
                stale_lanes::<S, K>(level, &batch.bodies, batch.state, Rule::Closer, dt)
            };
            let count = narrow.for_stale(block, survey, |batch, key, lane| {
                match narrow.collide(key, &batch.bodies, lane, Some(Pack::get(&batch.state.normal, lane))) {
                    Ok(touch) => {
                        joined.push((key, touch));
                        if narrow.is_among_tiles(key, &batch.bodies, lane) {
                            seams.tray(worker).push(key);
                        }
                    }
                    Err(anchor) => anchor.set(batch.state, lane),
                }
            });
            collided.fetch_add(count, Ordering::Relaxed);
        });

        for shelf in solved_shelves() {
            state.touching.run((shelf, STRETCH / 2), no_rows, &mut state.hot, self.crew, |block, worker| {
                let mut changed = changed.tray(worker);
                let survey = |Batch { bodies, state, .. }: &Batch<S, ContactState<S>, ()>| {
                    stale_lanes::<S, K>(
                        level,
                        bodies,
                        &state.manifold.anchor,
                        Rule::AnywhereOrTurned(&state.manifold.axes),
                        dt,
                    )
                };
                let count = narrow.for_stale(block, survey, |batch, key, lane| {
                    match narrow.collide(key, &batch.bodies, lane, None) {
                        Ok(Touch { manifold, foreseen, .. }) => {
                            let is_proven =
                                renew(batch.state, lane, manifold) > FLUSH && batch.state.impulse.0[lane] > 0.0;
                            if !is_proven && narrow.is_among_tiles(key, &batch.bodies, lane) {
                                seams.tray(worker).push(key);
                            }
                            if foreseen || !narrow.contacts[key].counted {
                                changed.push((key, if foreseen { Change::Foreseen } else { Change::Touched }));
                            }
                        }
                        Err(anchor) => changed.push((key, Change::Parted(anchor))),
                    }
                });
                collided.fetch_add(count, Ordering::Relaxed);
            });
        }
        self.scratch.counters.collided = collided.into_inner();

        for (key, change) in scratch.changed.merge(|change| change.0) {
            match change {
                Change::Parted(anchor) => state.leave_solver(*key, anchor),
                Change::Touched => state.count_contact(*key, true),
                Change::Foreseen => {}
            }
            if !matches!(change, Change::Touched) {
                scratch.doubtful.push(*key);
            }
        }
        for (key, touch) in scratch.joined.merge(|join| join.0) {
            let bodies = state.pairs[state.contacts[*key].pair].bodies;
            // Sleepers that are merely found touching, as when a level is loaded asleep, sleep on.
            let would_move = touch.distance < -state.tolerances.slop || touch.manifold.conveyor != S::Vector::ZERO;
            if would_move || state.either_awake(bodies) {
                for body in bodies {
                    if state.bodies[body].is_dynamic() {
                        state.wake_if_asleep(body);
                    }
                }
            }
            state.join_solver(*key, &touch.manifold);
            if touch.foreseen { scratch.doubtful.push(*key) } else { state.count_contact(*key, true) }
        }
        scratch.seams.merge(|&key| key).iter().for_each(|&key| state.smooth_seam(key));
    }

    /// Counts the foreseen contacts that the solver used, and only then stops counting the rest and those that parted.
    /// In that order, a body that passes from one triangle to the next does not end and begin again.
    pub(super) fn confirm_contacts(&mut self) {
        let state = &mut *self.state;
        self.scratch.narrow.doubtful.retain(|&key| {
            let mut was_used = false;
            state.touching.edit(key, |lanes, lane| was_used = lanes.impulse.0[lane] > 0.0);
            if was_used {
                state.count_contact(key, true);
            }
            !was_used
        });
        self.scratch.narrow.doubtful.drain(..).for_each(|key| state.count_contact(key, false));
    }
}
