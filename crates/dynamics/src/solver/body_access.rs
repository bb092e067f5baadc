//! Lets workers share body records while each runs its own batches.
//!
//! # Soundness
//!
//! [`ColoredSet::run`] borrows a group's records mutably for its whole length, so nothing else sees them.
//!
//! - The scheduler gives each batch to one worker, so a batch's lanes and rows have one user.
//! - A [`BodyAccess`] reaches only its own batch's bodies, checks the highest of their indices, and writes only those marked movable.
//! - Batches that run at the same time either write to no body, or are of one colour. The constraint graph puts a movable
//!   body in a colour at most once, and a body is movable in all items or in none (`World::validate` checks both, and so
//!   guards what a save file holds). Each movable body has one record of its own in the group's copy. So no record is written
//!   by one worker and touched by another.
//!
//! A record is `repr(C)` and all `f32`s, and padding is ruled out below, so any quad of it is plain data.

#![allow(unsafe_code)]

use std::ops::Range;

use arrayvec::ArrayVec;
use tumult_core::{Key, Scheduler, Worker, prefetch};
use tumult_math::Space;
use tumult_math::simd::{LANES, Pack, Quad, Simd, Wide, from_quads, to_quads};

use crate::body::records::{Frame, Motion, SolverBodies, SolverBody};
use crate::keys::BodyKey;
use crate::solver::colored_set::{COLORS, ColoredSet, Head, List};
use crate::solver::constraint_graph::ConstraintGraph;

/// One of an item's two bodies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The first: for a contact, the immovable or larger one.
    A,
    /// The second. A body's own batches use this side.
    B,
}

/// A pointer that workers may share, by the argument above.
pub(crate) struct Shared<T>(pub(crate) *mut T);

// SAFETY: the pointers lead to `Send` data, and the module's argument shows that no two workers use one item.
unsafe impl<T: Send> Sync for Shared<T> {}

/// The records of the bodies of one batch.
pub struct BodyAccess<'a, S: Space> {
    bodies: &'a [[BodyKey; LANES]; 2],
    writable: [u8; 2],
    motions: *mut Motion<S>,
    frames: *mut Frame<S>,
}

impl<S: Space> BodyAccess<'_, S> {
    const QUADS: usize = {
        let (vector, angular, rotation) = (size_of::<S::Vector>(), size_of::<S::Angular>(), size_of::<S::Rotation>());
        assert!(size_of::<Motion<S>>() == 2 * vector + 2 * angular + rotation);
        assert!(size_of::<Frame<S>>() == rotation + vector + size_of::<S::Inertia>() + 12);
        assert!(size_of::<Frame<S>>() == size_of::<Motion<S>>());
        size_of::<Motion<S>>() / size_of::<Quad>()
    };

    /// Numbers `4 × quad` to `4 × quad + 3` of each body's motion.
    #[inline(always)]
    pub fn motion<L: Simd>(&self, simd: L, side: Side, quad: usize) -> [Wide<L>; 4] {
        self.gather(simd, self.motions.cast(), side, quad)
    }

    /// Numbers `4 × quad` to `4 × quad + 3` of each body's frame.
    #[inline(always)]
    pub fn frame<L: Simd>(&self, simd: L, side: Side, quad: usize) -> [Wide<L>; 4] {
        self.gather(simd, self.frames.cast(), side, quad)
    }

    /// Writes one quad of each movable body's motion.
    #[inline(always)]
    pub fn set_motion<L: Simd>(&mut self, side: Side, quad: usize, values: [Wide<L>; 4]) {
        self.scatter(self.motions.cast(), side, quad, values);
    }

    /// Writes one quad of each movable body's frame.
    #[inline(always)]
    pub fn set_frame<L: Simd>(&mut self, side: Side, quad: usize, values: [Wide<L>; 4]) {
        self.scatter(self.frames.cast(), side, quad, values);
    }

    #[inline(always)]
    fn gather<L: Simd>(&self, simd: L, records: *const Quad, side: Side, quad: usize) -> [Wide<L>; 4] {
        assert!(quad < Self::QUADS);
        let mut quads = [[0.0; 4]; LANES];
        for (into, body) in quads.iter_mut().zip(self.bodies[side as usize]) {
            // SAFETY: the index was checked when the access was made, and no other worker writes this record.
            *into = unsafe { records.add(body.index() * Self::QUADS + quad).read() };
        }
        from_quads(simd, quads)
    }

    #[inline(always)]
    fn scatter<L: Simd>(&mut self, records: *mut Quad, side: Side, quad: usize, values: [Wide<L>; 4]) {
        assert!(quad < Self::QUADS);
        let (writable, bodies) = (self.writable[side as usize], self.bodies[side as usize]);
        if writable == 0 {
            return;
        }
        for (lane, value) in to_quads(values).into_iter().enumerate() {
            if writable == u8::MAX || writable >> lane & 1 != 0 {
                // SAFETY: the index was checked when the access was made, and no other worker touches this record.
                unsafe { records.add(bodies[lane].index() * Self::QUADS + quad).write(value) };
            }
        }
    }

    /// A copy of the records of one body.
    #[inline]
    pub(crate) fn body(&self, side: Side, lane: usize) -> SolverBody<S> {
        let index = self.bodies[side as usize][lane].index();
        // SAFETY: as for `gather`.
        unsafe { SolverBody { frame: self.frames.add(index).read(), motion: self.motions.add(index).read() } }
    }
}

/// Eight items, with their bodies and their working rows.
pub struct Batch<'a, S: Space, T: Pack, R> {
    /// The bodies.
    pub bodies: BodyAccess<'a, S>,
    /// What lasts from step to step.
    pub state: &'a mut T::Lanes,
    /// What lasts for one step.
    pub rows: &'a mut R,
}

/// What a batch needs for one step: where its bodies are in the group's copy, and its kernel's rows.
#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Slot<R> {
    bodies: [[BodyKey; LANES]; 2],
    /// No less than any of those, so that a pass checks them all at once.
    highest: BodyKey,
    /// One bit for each lane, for each side.
    pub(crate) movable: [u8; 2],
    /// One bit for each contact that is solved directly with joints.
    pub(crate) direct: u8,
    rows: R,
}

impl<R> Slot<R> {
    /// The two bodies of a lane.
    #[inline]
    pub(crate) fn bodies(&self, lane: usize) -> [BodyKey; 2] {
        [self.bodies[0][lane], self.bodies[1][lane]]
    }

    /// Starts afresh with these bodies.
    #[inline]
    pub(crate) fn link(&mut self, bodies: [[BodyKey; LANES]; 2], movable: [u8; 2]) {
        (self.bodies, self.highest, self.movable, self.direct) = (bodies, highest(&bodies), movable, 0);
    }

    #[inline]
    pub(crate) fn set_body(&mut self, side: usize, lane: usize, body: BodyKey) {
        (self.bodies[side][lane], self.highest) = (body, self.highest.max(body));
    }
}

#[inline(always)]
fn highest(bodies: &[[BodyKey; LANES]; 2]) -> BodyKey {
    bodies.as_flattened().iter().fold(BodyKey::default(), |highest, &body| highest.max(body))
}

/// The records that a pass works on.
#[derive(Clone, Copy)]
struct RecordPointers<'a, S: Space> {
    motions: &'a Shared<Motion<S>>,
    frames: &'a Shared<Frame<S>>,
    count: usize,
}

impl<S: Space> RecordPointers<'_, S> {
    /// For bodies that are only read.
    #[inline(always)]
    fn access(self, bodies: &[[BodyKey; LANES]; 2]) -> BodyAccess<'_, S> {
        assert!(highest(bodies).index() < self.count);
        BodyAccess { bodies, writable: [0; 2], motions: self.motions.0, frames: self.frames.0 }
    }

    #[inline(always)]
    fn open<'a, T: Pack, R>(self, slot: &'a mut Slot<R>, state: &'a mut T::Lanes, may_write: u8) -> Batch<'a, S, T, R> {
        assert!(slot.highest.index() < self.count);
        let writable = [slot.movable[0] & may_write, slot.movable[1] & may_write];
        let bodies = BodyAccess { bodies: &slot.bodies, writable, motions: self.motions.0, frames: self.frames.0 };
        Batch { bodies, state, rows: &mut slot.rows }
    }
}

/// The batches that one worker has claimed.
pub(crate) struct Block<'a, S: Space, T: Pack, O, R> {
    pub(crate) heads: &'a [Head<O>],
    pub(crate) slots: &'a mut [Slot<R>],
    lanes: &'a mut [T::Lanes],
    next: usize,
    may_write: u8,
    /// How many batches may be open at once. Those that found no colour share bodies.
    abreast: usize,
    records: RecordPointers<'a, S>,
}

type HeadedBatch<'a, S, T, O, R> = (Batch<'a, S, T, R>, &'a Head<O>);

impl<S: Space, T: Pack, O, R> Block<'_, S, T, O, R> {
    /// Starts to fetch the batch after the next, for a pass that is the first to read it.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        self.lanes.get(self.next + 1).into_iter().for_each(prefetch);
        self.slots.get(self.next + 1).into_iter().for_each(prefetch);
    }

    /// The next batch.
    #[inline(always)]
    pub(crate) fn next_batch(&mut self) -> Option<HeadedBatch<'_, S, T, O, R>> {
        let index = self.next;
        self.next += 1;
        let (head, state, slot) = (self.heads.get(index)?, self.lanes.get_mut(index)?, self.slots.get_mut(index)?);
        Some((self.records.open(slot, state, self.may_write), head))
    }

    /// The next few batches, of which no two move the same body.
    #[inline(always)]
    pub(crate) fn next_run(&mut self) -> Option<Run<'_, S, T, R>> {
        let (start, end) = (self.next, (self.next + self.abreast).min(self.slots.len()));
        self.next = end;
        let (slots, ahead) = self.slots.split_at_mut(end);
        let (may_write, records) = (self.may_write, self.records);
        (start < end).then(|| Run {
            slots: &mut slots[start..],
            lanes: &mut self.lanes[start..end],
            ahead,
            may_write,
            records,
        })
    }
}

/// The most batches in a [`Run`].
pub(crate) const ABREAST: usize = 4;

/// Batches that go through the stages of a pass together.
pub(crate) struct Run<'a, S: Space, T: Pack, R> {
    slots: &'a mut [Slot<R>],
    lanes: &'a mut [T::Lanes],
    ahead: &'a [Slot<R>],
    may_write: u8,
    records: RecordPointers<'a, S>,
}

impl<'a, S: Space, T: Pack, R> Iterator for Run<'a, S, T, R> {
    type Item = Batch<'a, S, T, R>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (slot, state) = (self.slots.split_off_first_mut()?, self.lanes.split_off_first_mut()?);
        // The processor follows a run of rows by itself, but not the leap to the next batch's.
        if let Some(ahead) = self.ahead.split_off_first() {
            prefetch(&ahead.bodies);
        }
        Some(self.records.open(slot, state, self.may_write))
    }
}

/// How the batches of a pass may be ordered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// One colour after another, since they move bodies.
    ByColor,
    /// All at once, moving no body.
    Any,
}

impl<T: Pack + Default, O: Key + Default> ColoredSet<T, O> {
    /// Runs `job` on all batches, in blocks of about `grain`. `slots` has one for each batch, in the order of solving.
    #[inline]
    pub(crate) fn run<S: Space, R: Send>(
        &mut self,
        (order, grain): (Order, usize),
        slots: &mut [Slot<R>],
        bodies: &mut SolverBodies<S>,
        scheduler: &mut Scheduler,
        job: impl Fn(Block<S, T, O, R>, Worker) + Sync,
    ) {
        let count = bodies.motions.all.len().min(bodies.frames.all.len());
        let (motions, frames) = (&Shared(bodies.motions.all.as_mut_ptr()), &Shared(bodies.frames.all.as_mut_ptr()));
        let (records, slot_count, slots) =
            (RecordPointers { motions, frames, count }, slots.len(), &Shared(slots.as_mut_ptr()));
        let may_write = if order == Order::ByColor { u8::MAX } else { 0 };
        let run = |list: &ListPointers<T, O>, range: Range<usize>, worker| {
            // SAFETY: `ListPointers::new` has checked that the list has these batches and slots, which the caller keeps
            // borrowed. The scheduler's ranges do not overlap.
            let (heads, lanes, slots) = unsafe {
                (
                    std::slice::from_raw_parts(list.heads.0.add(range.start), range.len()),
                    std::slice::from_raw_parts_mut(list.lanes.0.add(range.start), range.len()),
                    std::slice::from_raw_parts_mut(slots.0.add(list.slots.start + range.start), range.len()),
                )
            };
            job(Block { heads, lanes, slots, next: 0, may_write, abreast: list.abreast, records }, worker);
        };
        let (mut lists, mut end) = (ArrayVec::<_, { COLORS + 1 }>::new(), 0);
        for color in self.colors() {
            let list = ListPointers::new(&mut self.lists[color], color, end, slot_count);
            end = list.slots.end;
            if order == Order::Any {
                lists.push(list);
            } else {
                let grain = if color == COLORS { list.slots.len() } else { grain };
                scheduler.parallel_for(list.slots.len(), grain, |range, worker| run(&list, range, worker));
            }
        }
        if !lists.is_empty() {
            scheduler.parallel_for(end, grain, |range, worker| {
                for list in lists.iter().filter(|list| list.slots.start < range.end && range.start < list.slots.end) {
                    let (start, end) = (range.start.max(list.slots.start), range.end.min(list.slots.end));
                    run(list, start - list.slots.start..end - list.slots.start, worker);
                }
            });
        }
    }
}

/// One colour's batches, and which slots are theirs.
struct ListPointers<T: Pack, O> {
    heads: Shared<Head<O>>,
    lanes: Shared<T::Lanes>,
    slots: Range<usize>,
    abreast: usize,
}

impl<T: Pack, O> ListPointers<T, O> {
    #[inline]
    fn new(list: &mut List<T, O>, color: usize, first_slot: usize, slot_count: usize) -> Self {
        let slots = first_slot..first_slot + list.heads.len();
        assert!(list.lanes.len() == slots.len() && slots.end <= slot_count);
        let abreast = if color == COLORS { 1 } else { ABREAST };
        Self { heads: Shared(list.heads.as_mut_ptr()), lanes: Shared(list.lanes.as_mut_ptr()), slots, abreast }
    }
}

/// Some batches of a pass that only reads the world's bodies.
pub(crate) struct Chunk<'a, S: Space, T: Pack, O> {
    heads: std::slice::Iter<'a, Head<O>>,
    lanes: std::slice::IterMut<'a, T::Lanes>,
    records: RecordPointers<'a, S>,
}

impl<'a, S: Space, T: Pack, O> Iterator for Chunk<'a, S, T, O> {
    type Item = (BodyAccess<'a, S>, &'a mut T::Lanes, &'a Head<O>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let head = self.heads.next()?;
        self.lanes.as_slice().get(1).into_iter().for_each(prefetch);
        Some((self.records.access(&head.bodies), self.lanes.next()?, head))
    }
}

impl<T: Pack + Default, O: Key + Default> ConstraintGraph<T, O> {
    /// Runs `job` on all batches that are awake, whatever their groups and colours, in chunks of at least `grain`.
    pub(crate) fn visit_awake<S: Space>(
        &mut self,
        grain: usize,
        bodies: &SolverBodies<S>,
        scheduler: &mut Scheduler,
        job: impl Fn(Chunk<S, T, O>, Worker) + Sync,
    ) {
        // No lane is writable, so nothing is written through these.
        let (motions, frames) = (bodies.motions.all.as_ptr().cast_mut(), bodies.frames.all.as_ptr().cast_mut());
        let count = bodies.motions.all.len().min(bodies.frames.all.len());
        let records = RecordPointers { motions: &Shared(motions), frames: &Shared(frames), count };
        // About sixteen chunks for each worker even out their work, and keep the queue's lock cold.
        let batches = self.awake_count() / LANES;
        let size = grain.max(batches / (16 * scheduler.worker_count()));
        let lists = self.awake_sets().iter_mut().flat_map(|set| &mut set.lists);
        let chunks = lists.flat_map(|list| list.heads.chunks(size).zip(list.lanes.chunks_mut(size)));
        let scheduler = if batches < 2 * grain { &mut Scheduler::within(scheduler.worker()) } else { scheduler };
        scheduler.for_each(chunks, |(heads, lanes), worker| {
            job(Chunk { heads: heads.iter(), lanes: lanes.iter_mut(), records }, worker);
        });
    }
}
