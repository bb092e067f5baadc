//! The sub-stepped solver (Erin Catto's Soft Step), run tier by tier.

use std::marker::PhantomData;

use tumult_collide::Geometry;
use tumult_math::SimdLevel;
use tumult_math::internal::simd::{Kernel, Pack, Simd, dispatch};
use tumult_math::internal::{Key, Rotation};

use super::Step;
use crate::api::Event;
use crate::crew::Crew;
use crate::kernels::{BodyKernel, ConstraintKernel, Kernels, SubStep};
use crate::outbox::Outbox;
use crate::store::batches::{Batches, Shelf, TIERS, lanes_in};
use crate::store::hot::Hot;
use crate::store::lanes::BodyState;
use crate::store::window::Block;
use crate::store::{BodyKey, ContactKey, PairKey};

/// Batches in a block of work: a few microseconds' worth.
const GRAIN: usize = 12;

pub(super) struct Scratch<S: Geometry, K: Kernels<S>> {
    /// For each tier, because they are read again after all tiers have run.
    pub(super) dynamic: [Vec<<K::Bodies as BodyKernel<S>>::Rows>; TIERS],
    pub(super) kinematic: Vec<<K::Bodies as BodyKernel<S>>::Rows>,
    contacts: Vec<<K::Contacts as ConstraintKernel<S>>::Rows>,
    pins: Vec<<K::Pins as ConstraintKernel<S>>::Rows>,
    hits: Outbox<ContactKey>,
    hits_by_pair: Vec<(PairKey, ContactKey)>,
}

impl<S: Geometry, K: Kernels<S>> Default for Scratch<S, K> {
    fn default() -> Self {
        let (dynamic, kinematic, contacts, pins, hits, hits_by_pair) = Default::default();
        Self { dynamic, kinematic, contacts, pins, hits, hits_by_pair }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BodyPass {
    Begin,
    Accelerate,
    Advance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ConstraintPass {
    Prepare,
    WarmStart,
    Carry,
    Solve,
    Relax { save: bool },
    Bounce,
}

impl<S: Geometry, K: Kernels<S>> Step<'_, '_, S, K> {
    pub(super) fn solve(&mut self) {
        self.scratch.solve.hits.open(self.crew);
        for tier in 0..TIERS as u8 {
            if tier == 0 || self.state.dynamic.count(Shelf::Solved(tier)) > 0 {
                self.solve_tier(tier);
            }
        }
        let (state, counters) = (&*self.state, &mut self.scratch.counters);
        counters.awake_bodies = state.dynamic.solved_count() + state.kinematic.solved_count();
        (counters.pairs, counters.contacts) = (state.pairs.len(), state.touching.solved_count());
        counters.colours = state.touching.colour_count() + state.pins.colour_count();
    }

    fn solve_tier(&mut self, tier: u8) {
        let settings = &self.state.settings;
        let count = settings.substeps << tier;
        let step = &SubStep::new(self.state.dt, count, settings.gravity, self.state.tolerances);
        self.scratch.counters.substeps = count;

        self.constraints(ConstraintPass::Prepare, tier, step);
        self.bodies(BodyPass::Begin, tier, step);
        self.constraints(ConstraintPass::WarmStart, tier, step);
        for index in 0..count {
            if index > 0 {
                self.bodies(BodyPass::Accelerate, tier, step);
                self.constraints(ConstraintPass::Carry, tier, step);
            }
            self.constraints(ConstraintPass::Solve, tier, step);
            self.bodies(BodyPass::Advance, tier, step);
            self.constraints(ConstraintPass::Relax { save: index + 1 == count }, tier, step);
        }
        self.constraints(ConstraintPass::Bounce, tier, step);
    }

    /// Kinematic bodies go along with every tier, from the start each time, since any island may touch them.
    fn bodies(&mut self, pass: BodyPass, tier: u8, step: &SubStep<S>) {
        let (level, state, scratch) = (self.state.settings.simd, &mut *self.state, &mut self.scratch.solve);
        let dynamic = (&mut state.dynamic, tier, &mut scratch.dynamic[usize::from(tier)], true);
        for (set, tier, rows, accelerates) in [dynamic, (&mut state.kinematic, 0, &mut scratch.kinematic, false)] {
            set.run((Shelf::Solved(tier), 2 * GRAIN), rows, &mut state.hot, self.crew, |block, _| {
                dispatch(level, BodyJob::<S, K::Bodies> { block, pass, accelerates, step });
            });
        }
    }

    /// Joints go first, so that contacts have the last word.
    fn constraints(&mut self, pass: ConstraintPass, tier: u8, step: &SubStep<S>) {
        let (state, scratch) = (&mut *self.state, &mut self.scratch.solve);
        let mut round = Round { pass, tier, step, level: state.settings.simd, hot: &mut state.hot, crew: self.crew };
        if pass != ConstraintPass::Bounce {
            round.run::<K::Pins, _>(&mut state.pins, &mut scratch.pins, None);
        }
        if pass != ConstraintPass::Carry {
            round.run::<K::Contacts, _>(&mut state.touching, &mut scratch.contacts, Some(&scratch.hits));
        }
    }

    /// Reports one hit for each pair: the hardest of its contacts', with the impulse of them all.
    pub(super) fn report_hits(&mut self) {
        let (state, scratch) = (&mut *self.state, &mut self.scratch.solve);
        scratch.hits_by_pair.clear();
        scratch.hits_by_pair.extend(scratch.hits.merge(|&key| key).iter().map(|&key| (state.contacts[key].pair, key)));
        scratch.hits_by_pair.sort_unstable();
        for hits in scratch.hits_by_pair.chunk_by(|a, b| a.0 == b.0) {
            let pair = &state.pairs[hits[0].0];
            let (mut point, mut normal, mut speed, mut impulse) = (Default::default(), Default::default(), 0.0, 0.0);
            for &(_, key) in hits {
                state.touching.edit(key, |lanes, lane| {
                    impulse += lanes.impulse.0[lane];
                    if lanes.hit_speed.0[lane] > speed {
                        (speed, normal) =
                            (lanes.hit_speed.0[lane], S::Vector::get(&lanes.manifold.anchor.normal, lane));
                        point = S::Vector::get(&lanes.hit_point, lane) + normal * lanes.manifold.radii[0].0[lane];
                    }
                });
            }
            // On the first body as it is now, which is where a game will draw the spark.
            let (frame, motion) = (&state.hot.frames[pair.bodies[0]], &state.hot.motions[pair.bodies[0]]);
            let (point, normal) =
                (frame.center + motion.shift + motion.rotation.rotate(point), motion.rotation.rotate(normal));
            let [a, b] = pair.colliders.map(|collider| state.party(collider));
            state.pending.push_back(Event::Hit { a, b, point, normal, speed, impulse });
        }
    }
}

/// One pass over the constraints of one tier.
struct Round<'a, 'crew, S: Geometry> {
    pass: ConstraintPass,
    tier: u8,
    step: &'a SubStep<S>,
    level: SimdLevel,
    hot: &'a mut Hot<S>,
    crew: &'a mut Crew<'crew>,
}

impl<S: Geometry> Round<'_, '_, S> {
    fn run<C: ConstraintKernel<S>, O: Key + Default>(
        &mut self,
        set: &mut Batches<C::State, O>,
        rows: &mut Vec<C::Rows>,
        hits: Option<&Outbox<O>>,
    ) {
        let Self { pass, step, level, .. } = *self;
        let grain = if pass == ConstraintPass::Bounce { 8 * GRAIN } else { GRAIN };
        set.run((Shelf::Solved(self.tier), grain), rows, self.hot, self.crew, |block, worker| {
            let mut hits = hits.filter(|_| pass == ConstraintPass::Bounce).map(|hits| hits.tray(worker));
            dispatch(
                level,
                ConstraintJob::<S, C, O> { block, pass, step, hits: hits.as_deref_mut(), kernel: PhantomData },
            );
        });
    }
}

struct BodyJob<'a, S: Geometry, B: BodyKernel<S>> {
    block: Block<'a, S, BodyState<S>, BodyKey, B::Rows>,
    pass: BodyPass,
    accelerates: bool,
    step: &'a SubStep<S>,
}

impl<S: Geometry, B: BodyKernel<S>> Kernel for BodyJob<'_, S, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(mut self, simd: L) {
        while let Some((mut batch, _)) = self.block.next_batch() {
            if self.pass == BodyPass::Begin {
                B::begin(simd, &mut batch, self.step);
            }
            if self.pass == BodyPass::Advance {
                B::advance(simd, &mut batch, self.step);
            } else if self.accelerates {
                B::accelerate(simd, &mut batch, self.step);
            }
        }
    }
}

struct ConstraintJob<'a, S: Geometry, C: ConstraintKernel<S>, O> {
    block: Block<'a, S, C::State, O, C::Rows>,
    pass: ConstraintPass,
    step: &'a SubStep<S>,
    hits: Option<&'a mut Vec<O>>,
    kernel: PhantomData<C>,
}

impl<S: Geometry, C: ConstraintKernel<S>, O: Key> Kernel for ConstraintJob<'_, S, C, O> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { mut block, pass, step, mut hits, .. } = self;
        // Each pass is a function of its own, which gives it all the registers and a name in a profile.
        macro_rules! for_each {
            (|$batch:ident, $owners:pat_param| $body:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        while let Some((mut $batch, $owners)) = block.next_batch() {
                            $body;
                        }
                    },
                )
            };
        }
        match pass {
            ConstraintPass::Prepare => for_each!(|batch, _| C::prepare(simd, &mut batch, step)),
            ConstraintPass::WarmStart => for_each!(|batch, _| C::warm_start(simd, &mut batch)),
            ConstraintPass::Carry => for_each!(|batch, _| C::carry(simd, &mut batch)),
            ConstraintPass::Solve => for_each!(|batch, _| C::solve(simd, &mut batch, step)),
            ConstraintPass::Relax { save } => for_each!(|batch, _| {
                C::relax(simd, &mut batch, step);
                if save {
                    C::save(simd, &mut batch, step);
                }
            }),
            ConstraintPass::Bounce => for_each!(|batch, owners| {
                let hit = C::bounce(simd, &mut batch, step) & owners.filled;
                if let Some(hits) = &mut hits {
                    hits.extend(lanes_in(hit).map(|lane| owners.keys[lane]));
                }
            }),
        }
    }
}
