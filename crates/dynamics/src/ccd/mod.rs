//! Continuous collision detection (CCD), which stops fast bodies from tunnelling.
//!
//! There are two guards. The narrow phase makes speculative contacts from the velocities at the start of a step, so most
//! fast bodies are stopped by the solver and lose no time. This stage catches the rest: a body that was knocked toward a
//! wall within the step, or pressed through one. Each body that moved over half its inner radius is swept along its path,
//! and put back at its first time of impact (TOI), which `tumult_collide::toi` finds by conservative advancement. The rest
//! of its mechanism is then [drawn after it](crate::mechanism::rejoin).
//!
//! Only bullets are swept against dynamic bodies, and what has left its foreseen course within the step: a ricochet along its last leg, a
//! flipper that a motor starts from rest, or a panel that a shot has knocked away. What came on behind a body that is put back is swept against it again.

mod sweep;

use tumult_collide::Geometry;
use tumult_core::PerWorker;
use tumult_math::Rotation;

use self::sweep::{Impact, sweep, sweep_pair};
use crate::body::data::BodyState;
use crate::character::mover::STEPPABLE;
use crate::contact::edit::ContactEdit;
use crate::contact::hook::Touching;
use crate::keys::{BodyKey, PairKey};
use crate::lists::for_each_in;
use crate::mechanism::dimension::{ByDimension, in_dimension};
use crate::mechanism::rejoin::Rejoiner;
use crate::solver::reports::SolverReports;
use crate::state::State;
use crate::step::context::StepContext;

/// Each body that is put back may lead to this many more being so.
const MOST_FOLLOWERS: usize = 16;

#[derive(Default)]
pub(crate) struct Ccd<S: Geometry> {
    impacts: PerWorker<Impact<S>>,
    rewound: Vec<BodyKey>,
    followers: Vec<Impact<S>>,
    rejoiner: ByDimension<Rejoiner<3>, Rejoiner<6>>,
}

impl<S: Geometry> Ccd<S> {
    /// Sweeps the `fast` bodies, and then closes their joints and those that the solver has opened.
    pub(crate) fn solve_continuous(
        &mut self,
        context: &mut StepContext<S>,
        fast: &[BodyKey],
        reports: &mut SolverReports<S>,
    ) {
        let (guarded, opened) = (reports.guarded.merge(|&key| key), reports.opened_joints.merge(|&key| key));
        let (flung, ricochets) = (reports.flung.merge(|&key| key), reports.ricochets.merge(|&(key, _)| key));
        let (state, impacts) = (&*context.state, self.impacts.open(context.scheduler));
        context.counters.swept = fast.len();
        context.scheduler.parallel_for(fast.len(), 16, |range, worker| {
            let mut impacts = impacts.local(worker);
            for body in &fast[range] {
                let [is_guarded, is_flung] = [&guarded, &flung].map(|bodies| bodies.binary_search(body).is_ok());
                let leg =
                    ricochets.binary_search_by_key(body, |ricochet| ricochet.0).ok().map(|place| ricochets[place].1);
                sweep(state, *body, [is_guarded, is_flung], leg, &mut impacts);
            }
        });

        let state = &mut *context.state;
        state.put_back(self.impacts.merge(Impact::order), &mut self.rewound);
        for next in 0..(1 + MOST_FOLLOWERS) * self.rewound.len() {
            let Some(&leader) = self.rewound.get(next) else { break };
            state.sweep_followers(leader, fast, &mut self.followers);
            self.followers.sort_unstable_by_key(Impact::order);
            state.put_back(&self.followers, &mut self.rewound);
            self.followers.clear();
        }
        self.rewound.sort_unstable();
        self.rewound.dedup();
        in_dimension!(S, self.rejoiner, rejoin(state, &self.rewound, opened));
        self.rewound.clear();
    }
}

impl<S: Geometry> State<S> {
    /// Puts each body back at the first of its `impacts` that stops it, and lists it.
    fn put_back(&mut self, impacts: &[Impact<S>], rewound: &mut Vec<BodyKey>) {
        for impacts in impacts.chunk_by(|a, b| a.body == b.body) {
            // Asked here, not by the workers, because it calls the user's predicate and hook.
            let Some(&Impact { body, time, pose, .. }) = impacts.iter().find(|impact| self.stops(&impact.touching))
            else {
                continue;
            };
            debug_assert!((0.0..=1.0).contains(&time), "a time of impact is a fraction of the step");
            let back = pose.position() - self.solver_bodies.frames[body].center;
            let unturn = pose.rotation().compose(self.solver_bodies.frames[body].rotation.inverse());
            let uneven = self.dynamic.get(body).filter(|lane| lane.uneven > 0.0);
            self.place_center(body, pose);
            let motion = &mut self.solver_bodies.motions[body];
            if let Some(BodyState { free, .. }) = uneven {
                // A stick's spin about its length would otherwise become a spin across it, with thousands of times the energy.
                motion.angular = S::flatten_angular(
                    S::lift_rotation(unturn) * S::lift_angular(motion.angular) * S::lift_angular(free),
                );
            }
            (motion.shift, motion.turn) = (motion.shift + back, motion.turn * time);
            for_each_in!(collider in self.colliders_of, body, self.refresh_bounds(collider));
            rewound.push(body);
        }
    }

    /// Lists the impacts of the `fast` bodies near a `leader` that has been put back. The solver kept them clear of where it went, not of where it is.
    fn sweep_followers(&self, leader: BodyKey, fast: &[BodyKey], impacts: &mut Vec<Impact<S>>) {
        let pairs = self.colliders_of.of(leader).flat_map(|collider| self.pairs_of.of(collider));
        for pair in pairs.map(|pair| &self.pairs[pair]).filter(|pair| !pair.sensing) {
            let side = usize::from(pair.bodies[0] == leader);
            let (follower, colliders) = (pair.bodies[side], [pair.colliders[1 - side], pair.colliders[side]]);
            // The links of a mechanism are drawn after it by their joints. What is put back near a moving wall may be left behind that.
            let near = || self.colliders_of.of(follower).flat_map(|collider| self.pairs_of.of(collider));
            let is_driven = |pair: PairKey| {
                let (pair, wall) = (&self.pairs[pair], self.pairs[pair].bodies[0]);
                !pair.sensing && !self.bodies[wall].is_dynamic() && self.solver_bodies.body(wall).is_moving()
            };
            let is_loose = self.bodies[follower].is_dynamic() && self.joints_of.of(follower).next().is_none();
            if is_loose && fast.binary_search(&follower).is_ok() && !near().any(is_driven) {
                sweep_pair(self, colliders, (&self.solver_bodies.body(follower).behind(), 1.0), impacts);
            }
        }
    }

    /// Whether an obstacle stops what runs into it. One whose contact is dropped or limited is to be passed through.
    fn stops(&self, touching: &Touching<S>) -> bool {
        let holds = |edit: ContactEdit<S>| {
            edit.is_enabled && edit.max_impulse == f32::INFINITY && edit.mass_scales[1] < f32::INFINITY
        };
        let [obstacle, body] = touching.colliders.map(|key| self.colliders[key].body);
        // A character is knocked on ahead of all but the lightest bodies.
        let gives_way = self
            .characters
            .get(&obstacle)
            .is_some_and(|character| self.bodies[body].mass.mass > STEPPABLE * character.mass);
        !gives_way
            && self.may_pair(touching.colliders)
            && (!self.are_edited(touching.colliders) || holds(self.ask_hook(touching)))
    }
}
