//! Islands: the groups of dynamic bodies that contacts and joints link. Each sleeps, and is sub-stepped, as one.
//!
//! They are found afresh from the solver's packed lanes, which takes a few nanoseconds a constraint, and only in the
//! steps that need them. That is cheaper than keeping them whole while contacts come and go.

use std::sync::atomic::Ordering;

use tumult_collide::Geometry;
use tumult_math::internal::{Key, Vector};

use super::Step;
use crate::kernels::Kernels;
use crate::store::batches::{Ends, Shelf, TIERS, solved_shelves};
use crate::store::bodies::Steering;
use crate::store::lists::grow_to_hold;
use crate::store::{BodyKey, State};

/// An island sleeps when all its bodies have been slow for this many seconds.
pub(super) const TIME_TO_SLEEP: f32 = 0.5;
/// Islands are looked at for sleep once in this many steps.
const SLEEP_PERIOD: u64 = 6;

/// A union-find forest over body slots, in which each tree knows the highest mark of its bodies.
#[derive(Default)]
pub(super) struct Scratch {
    parents: Vec<BodyKey>,
    marks: Vec<u8>,
    chosen: Vec<BodyKey>,
}

impl Scratch {
    /// Finds the islands. `mark` is given each body with its time at rest; `touch` marks one on an immovable body.
    fn find<S: Geometry>(
        &mut self,
        state: &State<S>,
        mark: impl Fn(BodyKey, f32) -> u8,
        touch: impl Fn(BodyKey) -> u8,
    ) {
        for shelf in solved_shelves() {
            state.dynamic.for_each(shelf, |body, _, lanes, lane| {
                grow_to_hold(&mut self.parents, body.index(), body);
                grow_to_hold(&mut self.marks, body.index(), 0);
                (self.parents[body.index()], self.marks[body.index()]) = (body, mark(body, lanes.rest_time.0[lane]));
            });
        }
        let mut link = |Ends { bodies: [a, b], movable, .. }: Ends| match movable {
            [true, true] => {
                let (a, b) = (self.root(a), self.root(b));
                self.parents[a.max(b).index()] = a.min(b);
                self.raise(a.min(b), self.marks[a.max(b).index()]);
            }
            [true, false] => self.raise(a, touch(b)),
            _ => self.raise(b, touch(a)),
        };
        for shelf in solved_shelves() {
            state.touching.for_each(shelf, |_, ends, _, _| link(ends));
            state.for_each_joint_constraint(shelf, &mut link);
        }
    }

    fn root(&mut self, mut body: BodyKey) -> BodyKey {
        while self.parents[body.index()] != body {
            self.parents[body.index()] = self.parents[self.parents[body.index()].index()];
            body = self.parents[body.index()];
        }
        body
    }

    fn raise(&mut self, body: BodyKey, mark: u8) {
        let root = self.root(body).index();
        self.marks[root] = self.marks[root].max(mark);
    }

    fn mark(&mut self, body: BodyKey) -> u8 {
        let root = self.root(body);
        self.marks[root.index()]
    }

    /// Lists the awake dynamic bodies that `choose` accepts, given each with its island's mark.
    fn choose<S: Geometry>(&mut self, state: &State<S>, choose: impl Fn(BodyKey, u8) -> bool) {
        self.chosen.clear();
        for shelf in solved_shelves() {
            state.dynamic.for_each(shelf, |body, _, _, _| {
                if choose(body, self.mark(body)) {
                    self.chosen.push(body);
                }
            });
        }
    }
}

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    /// Puts each island in the tier that its most demanding body asks for.
    pub(super) fn assign_tiers(&mut self) {
        let (state, islands) = (&mut *self.state, &mut self.scratch.islands);
        if state.demanding == 0 && state.dynamic.solved_count() == state.dynamic.count(Shelf::Solved(0)) {
            return;
        }
        let tier_for = |body: BodyKey, _| {
            let factor = state.bodies[body].settings.min_substeps.div_ceil(state.settings.substeps);
            factor.next_power_of_two().ilog2().min(TIERS as u32 - 1) as u8
        };
        islands.find(state, tier_for, |_| 0);
        islands.choose(state, |body, tier| state.bodies[body].tier != tier);
        for index in 0..islands.chosen.len() {
            state.bodies[islands.chosen[index]].tier = islands.mark(islands.chosen[index]);
        }
        islands.chosen.iter().for_each(|&body| state.shelve_body(body, false));
    }

    pub(super) fn fall_asleep(&mut self) {
        let (state, islands) = (&mut *self.state, &mut self.scratch.islands);
        while let Some(key) = state.roused.pop() {
            if let Some(pair) = state.pairs.get(key) {
                state.shelve_pair(key, state.either_awake(pair.bodies));
            }
        }
        let is_due = state.settings.sleep && state.steps.is_multiple_of(SLEEP_PERIOD);
        if !is_due || !self.scratch.finish.any_sleepy.load(Ordering::Relaxed) {
            return;
        }

        // A kinematic body must be quite still, since nothing but the user would start it again.
        islands.chosen.clear();
        state.kinematic.for_each(Shelf::Solved(0), |body, _, lanes, lane| {
            let motion = &state.hot.motions[body];
            let is_still = motion.linear == S::Vector::ZERO && motion.angular == S::Angular::ZERO;
            if is_still && state.bodies[body].steering == Steering::Velocity && lanes.rest_time.0[lane] > TIME_TO_SLEEP
            {
                islands.chosen.push(body);
            }
        });
        state.put_to_sleep(&islands.chosen);

        let is_awake = |body: BodyKey| state.bodies.get(body).is_some_and(|body| body.awake);
        islands.find(state, |_, rest_time| u8::from(rest_time <= TIME_TO_SLEEP), |body| u8::from(is_awake(body)));
        islands.choose(state, |_, restless| restless == 0);
        state.put_to_sleep(&islands.chosen);
    }
}
