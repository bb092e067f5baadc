//! Looks again at each mechanism that has changed: tunes its springs, and chooses how it is solved.
//!
//! Loops add fill-in to the factors. Little comes of a narrow thing such as a bridge or a truss, however long, but a sheet of n bodies
//! would take time by n·√n, and a block by n². So the joints of such a *lattice* are iterated.
//!
//! But a tree of welds is as rigid as a lattice of them. So a weld that cannot break is *spare* if others hold its bodies together, and
//! only those are iterated if that is enough.

use tumult_collide::Geometry;
use tumult_core::Key;

use crate::island::union_find::UnionFind;
use crate::joint::data::{AxisState, GenericJoint, Structure};
use crate::keys::{BodyKey, JointKey};
use crate::mechanism::elimination::Elimination;
use crate::mechanism::springs::SpringTuner;
use crate::mechanism::suspension::SuspensionTuner;
use crate::mechanism::walk::Walk;
use crate::state::State;

/// A mechanism with up to this many independent loops is no lattice. Loops through immovable bodies add no fill-in, and do not count.
const FEW_LOOPS: usize = 64;
/// A net of stocky bodies on pivots, which iteration does well, is a lattice past this many products of blocks for each body.
const NET_WORK: usize = 12;
/// Any other keeps all its joints up to this many for each body, and is a lattice only past that and this many in all.
const CHEAP_WORK: usize = 64;
const MOST_WORK: usize = 400_000;

#[derive(Default)]
pub(crate) struct Surveyor {
    walk: Walk,
    tuner: SpringTuner,
    suspension: SuspensionTuner,
    elimination: Elimination,
    union_find: UnionFind,
    /// For each joint of the mechanism in hand, whether it is a spare weld.
    spare: Vec<bool>,
}

impl Surveyor {
    pub(crate) fn survey_mechanisms<S: Geometry>(&mut self, state: &mut State<S>) {
        while let Some(start) = state.unsurveyed.pop() {
            if state.bodies.get(start).is_some() {
                state.bodies[start].is_unsurveyed = false;
            }
            if !self.walk.find_mechanism(state, start) {
                continue;
            }
            let structure = self.classify(state);
            for (&key, &is_spare) in self.walk.joints().iter().zip(&self.spare) {
                let joint = &mut state.joints[key];
                let (is_iterated, bodies) =
                    ((structure != Structure::Linkage || is_spare) && joint.may_be_iterated(), joint.bodies);
                if (joint.structure, joint.is_iterated) != (structure, is_iterated) {
                    (joint.structure, joint.is_iterated) = (structure, is_iterated);
                    state.fill_lane(key);
                }
                if is_iterated
                    && structure == Structure::Lattice
                    && bodies.iter().all(|&body| self.walk.place_of(body).is_some())
                {
                    state.expect_joint_load(bodies);
                }
            }
            self.suspension.tune(state, &self.walk);
            if S::DIMENSIONS == 2 {
                self.tuner.tune::<S, 3>(state, &self.walk)
            } else {
                self.tuner.tune::<S, 6>(state, &self.walk)
            }
        }
        self.walk.clear();
    }

    /// Finds what the mechanism in hand is. If it is a linkage only without its spare welds, it marks those.
    fn classify<S: Geometry>(&mut self, state: &State<S>) -> Structure {
        let Self { walk, elimination, union_find, spare, .. } = self;
        let (count, joints) = (walk.bodies().len(), walk.joints());
        spare.clear();
        spare.resize(joints.len(), false);
        let ends = |&key: &JointKey| {
            let [a, b] = state.joints[key].bodies.map(|body| walk.place_of(body));
            Some([a?, b?])
        };
        if joints.iter().filter_map(ends).count() < count + FEW_LOOPS {
            return if state.is_ragdoll(walk) { Structure::Ragdoll } else { Structure::Linkage };
        }
        let verdict = |fits: bool| if fits { Structure::Linkage } else { Structure::Lattice };
        let angles = S::DIMENSIONS..3 * S::DIMENSIONS - 3;
        let is_pivot = |&key: &JointKey| {
            state.joint_lane(key).is_none_or(|lane| !lane.dofs[angles.clone()].iter().any(AxisState::is_locked))
        };
        if joints.iter().all(is_pivot) && walk.bodies().iter().all(|&body| state.is_stocky(body)) {
            return verdict(elimination.plan(count, joints.iter().filter_map(ends), count * NET_WORK));
        } else if elimination.plan(count, joints.iter().filter_map(ends), count * CHEAP_WORK) {
            return Structure::Linkage;
        }

        union_find.reset(count);
        for (key, is_spare) in joints.iter().zip(&mut *spare) {
            let is_solid = |lane: GenericJoint<S>| {
                lane.dofs[..angles.end].iter().all(AxisState::is_locked)
                    && lane.strength.iter().all(|&most| most >= AxisState::UNLIMITED)
            };
            if let Some(ends) = ends(key).filter(|_| state.joint_lane(*key).is_some_and(is_solid)) {
                let [a, b] = ends.map(|end| union_find.root(BodyKey::new(end)));
                *is_spare = a == b;
                union_find.join(a, b);
            }
        }
        let needed = joints.iter().zip(&*spare).filter(|(_, is_spare)| !**is_spare).filter_map(|(key, _)| ends(key));
        verdict(elimination.plan(count, needed, MOST_WORK.max(count * CHEAP_WORK)))
    }
}
