//! Looks again at each mechanism that has changed: tunes its springs, and chooses how it is solved.
//!
//! Loops add fill-in to the factors. Little comes of a narrow thing such as a bridge or a truss, however long, but a sheet of n bodies
//! would take time by n·√n, and a block by n². So the joints of such a *lattice* are iterated.

use tumult_collide::Geometry;

use crate::joint::data::AxisState;
use crate::keys::JointKey;
use crate::mechanism::elimination::Elimination;
use crate::mechanism::springs::SpringTuner;
use crate::mechanism::walk::Walk;
use crate::state::State;

/// A mechanism with up to this many independent loops is no lattice. Loops through immovable bodies add no fill-in, and do not count.
const FEW_LOOPS: usize = 64;
/// The products of blocks for each body past which one is: if it is a net of stocky bodies on pivots, which iteration does well, and
/// otherwise.
const MOST_WORK: [usize; 2] = [12, 64];

#[derive(Default)]
pub(crate) struct Surveyor {
    walk: Walk,
    tuner: SpringTuner,
    elimination: Elimination,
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
            let (is_lattice, joints) = (self.is_lattice(state), self.walk.joints());
            let is_ragdoll = state.is_ragdoll(&self.walk);
            for &key in joints {
                let joint = &mut state.joints[key];
                let (is_iterated, bodies) = ((is_lattice || is_ragdoll) && joint.may_be_iterated(), joint.bodies);
                joint.is_in_lattice = is_lattice;
                if std::mem::replace(&mut joint.is_iterated, is_iterated) != is_iterated {
                    state.fill_lane(key);
                }
                if is_iterated && is_lattice && bodies.iter().all(|&body| self.walk.place_of(body).is_some()) {
                    state.expect_joint_load(bodies);
                }
            }
            if S::DIMENSIONS == 2 {
                self.tuner.tune::<S, 3>(state, &self.walk)
            } else {
                self.tuner.tune::<S, 6>(state, &self.walk)
            }
        }
        self.walk.clear();
    }

    /// Whether the mechanism in hand is a lattice.
    fn is_lattice<S: Geometry>(&mut self, state: &State<S>) -> bool {
        let (walk, count) = (&self.walk, self.walk.bodies().len());
        let ends = |&key: &JointKey| {
            let [a, b] = state.joints[key].bodies.map(|body| walk.place_of(body));
            Some([a?, b?])
        };
        let pairs = || walk.joints().iter().filter_map(ends);
        let is_pivot = |&key: &JointKey| {
            state
                .joint_lane(key)
                .is_none_or(|lane| !lane.dofs[S::DIMENSIONS..3 * S::DIMENSIONS - 3].iter().any(AxisState::is_locked))
        };
        pairs().count() >= count + FEW_LOOPS && {
            let is_net = walk.joints().iter().all(is_pivot) && walk.bodies().iter().all(|&body| state.is_stocky(body));
            !self.elimination.plan(count, pairs(), count * MOST_WORK[usize::from(!is_net)])
        }
    }
}
