//! The narrow phase. Eight contacts at a time are checked against their anchors, and only the stale ones collide.
//!
//! Reusing a manifold while its shapes have barely moved is contact recycling, which comes from Erin Catto's Box2D.

use std::hint::black_box;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use tumult_collide::Geometry;
use tumult_collide::internal::{ColliderKey, Collision, ContactPoint, Encounter, Form, Mixed, Sweep, Tolerances};
use tumult_math::internal::simd::{Kernel, LANES, Pack, Simd, dispatch, lanes_in};
use tumult_math::internal::{Arena, Pool, Vector};
use tumult_math::{BodyId, ColliderId, SimdLevel};

use super::Step;
use super::seams::FLUSH;
use crate::kernels::{BodyKernel, Kernels};
use crate::outbox::Outbox;
use crate::store::batches::{Shelf, solved_shelves};
use crate::store::bodies::Body;
use crate::store::colliders::Attachment;
use crate::store::contacts::{Contact, Pair};
use crate::store::lanes::{Anchor, AnchorLanes, Manifold};
use crate::store::lists::Lists;
use crate::store::window::{Side, Window};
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

/// A manifold keeps its directions in the world until its first body has turned by this many radians.
const GREATEST_TURN: f32 = 0.02;

/// The cosine of the angle within which a new manifold bears the load of the last.
const SAME_FACE: f32 = 0.8;

/// Which motion makes an anchor stale.
#[derive(Clone, Copy)]
pub(super) enum Rule<'a, S: Geometry> {
    Closer,
    Anywhere,
    /// Also if the first body has turned far from these rotations.
    AnywhereOrTurned(&'a <S::Rotation as Pack>::Lanes),
}

/// A bit for each lane whose slack will not last through the coming step.
#[inline]
pub(super) fn stale_lanes<S: Geometry, K: Kernels<S>>(
    level: SimdLevel,
    bodies: &Window<S>,
    anchors: &AnchorLanes<S>,
    rule: Rule<S>,
    dt: f32,
) -> u8 {
    struct Survey<'a, S: Geometry, K>(&'a Window<'a, S>, &'a AnchorLanes<S>, Rule<'a, S>, f32, PhantomData<K>);
    impl<S: Geometry, K: Kernels<S>> Kernel for Survey<'_, S, K> {
        type Output = u8;

        #[inline(always)]
        fn run<L: Simd>(self, simd: L) -> u8 {
            let Self(bodies, anchors, rule, dt, _) = self;
            let [past, next] = K::Bodies::stray(simd, bodies, anchors, dt);
            let shift =
                if let Rule::Closer = rule { -past.away - next.away.min(0.0) } else { past.distance + next.distance };
            let stale = (shift + (past.angle + next.angle) * anchors.arm.load(simd)).gt(anchors.slack.load(simd));
            match rule {
                Rule::AnywhereOrTurned(axes) => {
                    (stale | K::Bodies::turned(simd, bodies, axes).gt(GREATEST_TURN)).bits()
                }
                _ => stale.bits(),
            }
        }
    }
    dispatch(level, Survey::<S, K>(bodies, anchors, rule, dt, PhantomData))
}

/// The anchor of two bodies as they stand at the start of their sweeps.
#[inline]
pub(super) fn anchor_between<S: Geometry>(
    [a, b]: &[Sweep<S>; 2],
    normal: S::Vector,
    arm: f32,
    slack: f32,
) -> Anchor<S> {
    let pose = b.start.relative_to(&a.start);
    Anchor { position: pose.position(), rotation: pose.rotation(), normal, arm, slack }
}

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
    /// Reads what [`collide`](Self::collide) will need for these lanes, so that their cache misses overlap.
    #[inline]
    fn fetch(&self, keys: &[ContactKey; LANES], lanes: u8) -> impl Iterator<Item = usize> + use<S> {
        if lanes.count_ones() > 1 {
            let mut contacts = [Contact::default(); LANES];
            lanes_in(lanes).for_each(|lane| contacts[lane] = self.contacts[keys[lane]]);
            for Contact { colliders, parts, .. } in lanes_in(lanes).map(|lane| contacts[lane]) {
                for side in 0..2 {
                    let collider = &self.colliders[colliders[side]];
                    black_box((collider.form.part(parts[side]), collider.arm, collider.settings.material));
                }
            }
        }
        lanes_in(lanes)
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

        state.apart.run((Shelf::Watched, 16), no_rows, &mut state.hot, self.crew, |mut block, worker| {
            let (mut joined, mut count) = (joined.tray(worker), 0);
            while let Some((batch, owners)) = block.next_batch() {
                for lane in narrow.fetch(
                    owners.keys,
                    owners.filled & stale_lanes::<S, K>(level, &batch.bodies, batch.state, Rule::Closer, dt),
                ) {
                    count += 1;
                    match narrow.collide(
                        owners.keys[lane],
                        &batch.bodies,
                        lane,
                        Some(Pack::get(&batch.state.normal, lane)),
                    ) {
                        Ok(touch) => {
                            joined.push((owners.keys[lane], touch));
                            if narrow.is_among_tiles(owners.keys[lane], &batch.bodies, lane) {
                                seams.tray(worker).push(owners.keys[lane]);
                            }
                        }
                        Err(anchor) => anchor.set(batch.state, lane),
                    }
                }
            }
            collided.fetch_add(count, Ordering::Relaxed);
        });

        for shelf in solved_shelves() {
            state.touching.run((shelf, 4), no_rows, &mut state.hot, self.crew, |mut block, worker| {
                let (mut changed, mut count) = (changed.tray(worker), 0);
                while let Some((batch, owners)) = block.next_batch() {
                    let lanes = &mut batch.state.manifold;
                    for lane in narrow.fetch(
                        owners.keys,
                        owners.filled
                            & stale_lanes::<S, K>(
                                level,
                                &batch.bodies,
                                &lanes.anchor,
                                Rule::AnywhereOrTurned(&lanes.axes),
                                dt,
                            ),
                    ) {
                        count += 1;
                        let key = owners.keys[lane];
                        match narrow.collide(key, &batch.bodies, lane, None) {
                            Ok(Touch { mut manifold, foreseen, .. }) => {
                                let old = &S::Points::get(&lanes.points, lane);
                                let new = &mut manifold.points.as_mut()[..manifold.count as usize];
                                let agreement = manifold.anchor.normal.dot(Pack::get(&lanes.anchor.normal, lane));
                                let is_proven = agreement > FLUSH && batch.state.impulse.0[lane] > 0.0;
                                if !is_proven && narrow.is_among_tiles(key, &batch.bodies, lane) {
                                    seams.tray(worker).push(key);
                                }
                                // A load that is carried over to another face would fire a crushed body out sideways.
                                if agreement > SAME_FACE {
                                    hand_over_forces(&old.as_ref()[..lanes.count.0[lane] as usize], new);
                                } else {
                                    S::Vector::ZERO.set(&mut batch.state.friction_force, lane);
                                }
                                manifold.set(lanes, lane);
                                if foreseen || !narrow.contacts[key].counted {
                                    changed.push((key, if foreseen { Change::Foreseen } else { Change::Touched }));
                                }
                            }
                            Err(anchor) => changed.push((key, Change::Parted(anchor))),
                        }
                    }
                }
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
