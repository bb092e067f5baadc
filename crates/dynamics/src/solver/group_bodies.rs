//! A solve group's own copy of the bodies that it touches: compact, and shared with no other group.
//!
//! Index 0 is the ground, then come the group's bodies in the order of their lanes, and then copies of the fixed and kinematic
//! bodies that its constraints name.
//!
//! # Soundness
//!
//! While groups are solved, [`WorldBodies`] holds the world's records. A body has a lane in one set, and only the worker that
//! holds that set writes its record, or reads it. Any other record that a worker reads is checked to be in no group.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use tumult_collide::Geometry;
use tumult_core::{Key, Scheduler};
use tumult_math::simd::{LANES, Pack, lanes_in};
use tumult_math::{Rotation, Space, Vector};

use crate::body::data::BodyState;
use crate::body::records::{Frame, Motion, SolverBodies, SolverBody};
use crate::keys::BodyKey;
use crate::lists::grow_to_hold;
use crate::solver::body_access::{Order, Shared, Slot};
use crate::solver::colored_set::ColoredSet;
use crate::solver::constraint_graph::{ConstraintGraph, SolverSet};
use crate::solver::group_sets::GroupSets;

/// Batches of bodies that are copied as one piece of work.
const GRAIN: usize = 32;
/// How many immovable bodies are remembered, so that a floor is copied once and not for each contact.
const REMEMBERED: usize = 16;

/// The records of all bodies, while groups are solved.
pub(crate) struct WorldBodies<'a, S: Space> {
    motions: Shared<Motion<S>>,
    frames: Shared<Frame<S>>,
    count: usize,
    /// Knows which set each body of the sets in hand is in.
    lanes: &'a ConstraintGraph<BodyState<S>, BodyKey>,
    records: PhantomData<&'a mut SolverBodies<S>>,
}

impl<'a, S: Space> WorldBodies<'a, S> {
    pub(crate) fn new(bodies: &'a mut SolverBodies<S>, lanes: &'a ConstraintGraph<BodyState<S>, BodyKey>) -> Self {
        let count = bodies.motions.all.len().min(bodies.frames.all.len());
        let (motions, frames) = (Shared(bodies.motions.all.as_mut_ptr()), Shared(bodies.frames.all.as_mut_ptr()));
        Self { motions, frames, count, lanes, records: PhantomData }
    }

    /// The records of a body that is immovable, as the step began.
    pub(crate) fn immovable(&self, key: BodyKey) -> SolverBody<S> {
        assert!(self.lanes.solver_set(key).is_none(), "an immovable body is in no group");
        let (motion, frame) = self.read(key);
        SolverBody { frame, motion }
    }

    /// The records of a body of the caller's own `sets`, as the step began.
    #[inline]
    pub(crate) fn own(&self, sets: &GroupSets<S>, key: BodyKey) -> SolverBody<S>
    where
        S: Geometry,
    {
        assert!(self.lanes.solver_set(key) == Some(sets.set), "the body is in the set");
        let (motion, frame) = self.read(key);
        SolverBody { frame, motion }
    }

    /// The index of a body in the copy of this set, if it is one of that set's own.
    #[inline]
    pub(crate) fn index_in(&self, set: SolverSet, key: BodyKey) -> Option<BodyKey> {
        self.lanes.position(key).filter(|position| position.0 == set).map(|position| BodyKey::new(1 + position.1))
    }

    /// The caller holds the set that the body is in, or has checked that it is in no group.
    #[inline]
    fn read(&self, key: BodyKey) -> (Motion<S>, Frame<S>) {
        assert!(key.index() < self.count);
        // SAFETY: the index is checked, and by the module's argument no other worker writes this record.
        unsafe { (self.motions.0.add(key.index()).read(), self.frames.0.add(key.index()).read()) }
    }
}

#[derive(Default)]
pub(crate) struct GroupBodies<S: Space> {
    pub(crate) records: SolverBodies<S>,
    /// The copies of kinematic bodies that move.
    driven: Vec<BodyKey>,
    /// Some immovable bodies, with their copies.
    remembered: [[BodyKey; 2]; REMEMBERED],
    /// The index in this copy of each of its own bodies, by their keys in the world. The rest are left over from other groups.
    indices: Vec<BodyKey>,
}

impl<S: Space> GroupBodies<S> {
    /// Starts afresh with the bodies of one set.
    pub(crate) fn copy_in(
        &mut self,
        set: &ColoredSet<BodyState<S>, BodyKey>,
        world: &WorldBodies<S>,
        scheduler: &mut Scheduler,
    ) {
        let (heads, SolverBodies { motions, frames }) = (&set.lists[0].heads, &mut self.records);
        motions.all.resize(1 + heads.len() * LANES, Motion::default());
        frames.all.resize(1 + heads.len() * LANES, Frame::default());
        self.driven.clear();
        self.remembered = Default::default();
        self.indices.resize(world.count, BodyKey::default());
        for (key, index) in heads.iter().flat_map(|head| head.bodies[1]).zip(1..) {
            self.indices[key.index()] = BodyKey::new(index);
        }
        let records = motions.all[1..].chunks_mut(GRAIN * LANES).zip(frames.all[1..].chunks_mut(GRAIN * LANES));
        scheduler.for_each(heads.chunks(GRAIN).zip(records), |(heads, (motions, frames)), _| {
            for (&key, (motion, frame)) in
                heads.iter().flat_map(|head| &head.bodies[1]).zip(motions.iter_mut().zip(frames))
            {
                (*motion, *frame) = world.read(key);
            }
        });
    }

    /// Hands the set's bodies back to the world.
    pub(crate) fn copy_out(
        &self,
        set: &mut ColoredSet<BodyState<S>, BodyKey>,
        world: &WorldBodies<S>,
        scheduler: &mut Scheduler,
    ) {
        let (heads, SolverBodies { motions, frames }) = (&set.lists[0].heads, &self.records);
        scheduler.parallel_for(heads.len(), GRAIN, |batches, _| {
            for batch in batches {
                for lane in lanes_in(heads[batch].filled) {
                    let (local, index) = (1 + batch * LANES + lane, heads[batch].owners[lane].index());
                    assert!(index < world.count);
                    // SAFETY: the index is checked, and the body is in this set alone, which is borrowed mutably.
                    unsafe {
                        world.motions.0.add(index).write(motions.all[local]);
                        world.frames.0.add(index).write(frames.all[local]);
                    }
                }
            }
        });
    }

    /// Gives each batch of `set`, which is part of the solver set `own`, a slot that names its bodies in this copy.
    pub(crate) fn link<T: Pack + Default, O: Key + Default, R: Clone + Default + Send>(
        &mut self,
        (set, own): (&mut ColoredSet<T, O>, SolverSet),
        slots: &mut Vec<Slot<R>>,
        world: &WorldBodies<S>,
        scheduler: &mut Scheduler,
    ) {
        if set.len() == 0 {
            return;
        }
        grow_to_hold(slots, set.batch_count() - 1, Slot::default());
        set.run((Order::Any, GRAIN), slots, &mut self.records, scheduler, |block, _| {
            for (head, slot) in block.heads.iter().zip(block.slots) {
                let mut bodies = head.bodies;
                for (bodies, movable) in bodies.iter_mut().zip(head.movable) {
                    for (lane, body) in bodies.iter_mut().enumerate() {
                        let (index, is_own) = (self.indices[body.index()], movable >> lane & 1 != 0);
                        debug_assert!(
                            !is_own || world.index_in(own, *body) == Some(index),
                            "an island is in one group"
                        );
                        *body = std::hint::select_unpredictable(is_own, index, BodyKey::default());
                    }
                }
                slot.link(bodies, head.movable);
            }
        });
        for ((head, _), slot) in set.batches().zip(slots) {
            for side in 0..2 {
                for lane in lanes_in(head.filled & !head.movable[side]) {
                    slot.set_body(side, lane, self.copy_of(head.bodies[side][lane], world));
                }
            }
        }
    }

    /// The index in this copy of a body that is in the solver set `own`, or is immovable.
    pub(crate) fn index_of(&mut self, key: BodyKey, own: SolverSet, world: &WorldBodies<S>) -> BodyKey {
        world.index_in(own, key).unwrap_or_else(|| self.copy_of(key, world))
    }

    /// The copy of an immovable body.
    #[inline]
    fn copy_of(&mut self, key: BodyKey, world: &WorldBodies<S>) -> BodyKey {
        let [known, copy] = &mut self.remembered[key.index() % REMEMBERED];
        if key == BodyKey::default() {
            return key;
        } else if *known != key {
            let SolverBody { motion, frame } = world.immovable(key);
            (*known, *copy) = (key, BodyKey::new(self.records.motions.all.len()));
            self.records.motions.all.push(Motion { turn: S::Angular::ZERO, shift: S::Vector::ZERO, ..motion });
            self.records.frames.all.push(frame);
            self.driven.extend(SolverBody { frame, motion }.is_moving().then_some(*copy));
        }
        *copy
    }

    /// Moves the copies of kinematic bodies to where those will be `time` seconds into the step.
    pub(crate) fn drive(&mut self, time: f32) {
        for &key in &self.driven {
            let motion = &mut self.records.motions[key];
            (motion.shift, motion.turn) = (motion.linear * time, motion.angular * time);
            motion.rotation = S::Rotation::from_turn(motion.turn).compose(self.records.frames[key].rotation);
        }
    }
}
