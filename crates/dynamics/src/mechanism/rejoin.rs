//! Closes the joints of a mechanism that CCD has put some links of back, or that a blow has opened.
//!
//! Links that were put back or lie on something immovable stay, as far as the joints let them. The rest follow, by Newton's method
//! on the poses.

use tumult_collide::Geometry;
use tumult_math::{Pose, Vector};

use crate::joint::data::{Joint, Structure};
use crate::keys::{BodyKey, JointKey};
use crate::lists::for_each_in;
use crate::mechanism::assembly::{Assembly, unlocked};
use crate::mechanism::conservation::{Ledger, Work};
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::link::Link;
use crate::mechanism::matrix::Block;
use crate::mechanism::spatial::{Spatial, linear_dofs};
use crate::mechanism::walk::Walk;
use crate::mechanism::weights::Timing;
use crate::state::State;

/// For so many rounds the links that should stay are held. If the joints are still open then, those links are asking for the impossible,
/// and give way by this factor in each further round.
const HELD_ROUNDS: usize = 12;
const YIELDING: f64 = 0.5;
const ROUNDS: usize = 96;
/// No link turns further than this in a round, in radians.
const MOST_TURN: f64 = 0.5;
/// It stops when no gap is over this share of the slop.
const TOLERANCE: f64 = 0.1;
/// A link that stays weighs this many times its whole mechanism.
const PINNED: f64 = 1e4;

#[derive(Default)]
pub(crate) struct Rejoiner<const N: usize> {
    walk: Walk,
    assembly: Assembly<N>,
    own_masses: Vec<Block<N>>,
}

impl<const N: usize> Rejoiner<N> {
    /// Rejoins the mechanisms of the bodies that were put back, which are in order, and of the joints that are open.
    pub(crate) fn rejoin<S: Geometry>(&mut self, state: &mut State<S>, rewound: &[BodyKey], opened: &[JointKey]) {
        for index in 0..rewound.len() + opened.len() {
            let movable = |joint: &Joint<S>| joint.bodies[usize::from(state.bodies[joint.bodies[1]].is_dynamic())];
            let of_joint = || state.joints.get(opened[index - rewound.len()]).map(movable);
            let Some(body) = rewound.get(index).copied().or_else(of_joint) else { continue };
            if state.joints_of.of(body).any(|joint| state.joints[joint].structure != Structure::Lattice)
                && self.walk.find_mechanism(state, body)
            {
                self.read(state);

                let is_stopped = |body| {
                    let mut pairs = state
                        .colliders_of
                        .of(body)
                        .flat_map(|collider| state.pairs_of.of(collider))
                        .map(|pair| &state.pairs[pair]);
                    pairs.any(|pair| pair.touching > 0 && !pair.sensing && !state.bodies[pair.bodies[0]].is_dynamic())
                };
                self.close_gaps(|body| rewound.binary_search(&body).is_ok() || is_stopped(body));
                self.write(state);
            }
        }
        self.walk.clear();
    }

    fn read<S: Geometry>(&mut self, state: &State<S>) {
        let (assembly, settings) = (&mut self.assembly, &state.settings);
        assembly.clear();
        for &body in self.walk.bodies() {
            let lane = state.dynamic.get(body).unwrap_or_default();
            assembly.links.push(Link::movable(body, state.solver_bodies.body(body), &lane, S::Vector::ZERO));
        }
        let step = state.sub_step(1);
        assembly.movable = assembly.links.len();
        assembly.timing = Timing::new(&step, &settings.solver, settings.simd, &assembly.links);
        for &key in self.walk.joints() {
            let ends = state.joints[key].bodies.map(|body| {
                self.walk.place_of(body).unwrap_or_else(|| {
                    assembly.links.push(Link::immovable(body, state.solver_bodies.body(body)));
                    assembly.links.len() - 1
                })
            });
            let joint = (key, &state.joints[key], &state.joint_lane(key).unwrap_or_else(|| state.generic_joint(key)));
            assembly.joints.push(DirectJoint::new(joint, ends, &assembly.links, &assembly.timing));
        }
        assembly.add_rows();
    }

    fn close_gaps(&mut self, is_pinned: impl Fn(BodyKey) -> bool) {
        let Assembly { links, movable, joints, system, timing, is_free, .. } = &mut self.assembly;
        let whole: f64 = links.iter().map(|link| link.mass).sum();
        system.velocities.fill([0.0; N]);
        self.own_masses.clone_from(&system.masses);
        let is_adrift = *is_free && !links.iter().any(|link| is_pinned(link.body));
        let ledger = is_adrift.then(|| Ledger::open(links, true, timing.most_speeds));
        let (mut pinned, mut most_turn, mut last_gap) = (PINNED * whole, MOST_TURN, f64::INFINITY);
        for round in 0..ROUNDS {
            let gap = joints
                .iter_mut()
                .map(|joint| joint.aim_to_rejoin(&mut system.rows, links, 100.0 * PINNED * whole))
                .fold(0.0, f64::max);
            if gap < TOLERANCE * timing.slop {
                break;
            }
            if round >= HELD_ROUNDS {
                // A wider gap shows that the last round overshot.
                most_turn = if gap > last_gap { 0.5 * most_turn } else { (1.25 * most_turn).min(MOST_TURN) };
                pinned *= YIELDING;
            }
            last_gap = gap;
            system.masses.clone_from(&self.own_masses);
            for (block, link) in system.masses.iter_mut().zip(&*links) {
                let mass = if is_pinned(link.body) { pinned.max(whole) } else { link.mass };
                (0..linear_dofs(N)).for_each(|axis| block[axis][axis] = mass);
            }
            // A turn costs as much as moving the whole mechanism by a lever, or by the gap. Otherwise links would spin, and close nothing.
            for (&end, arm) in
                joints.iter().flat_map(|joint| joint.ends.iter().zip(joint.arms)).filter(|(end, _)| **end < *movable)
            {
                let inertia = system.masses[end][0][0].max(whole) * (arm.length_squared() + gap * gap);
                (linear_dofs(N)..N).for_each(|axis| system.masses[end][axis][axis] += inertia);
            }
            system.is_factored = false;
            system.solve(timing.level);
            if round >= HELD_ROUNDS {
                // Near a dead centre, turning closes next to nothing, and the pull is vast. Its geometric stiffness is what says so.
                joints.iter().for_each(|joint| joint.stiffen_to_rejoin(&system.rows, &mut system.masses));
                system.is_factored = false;
                system.solve(timing.level);
            }
            let turn =
                system.changes.iter().map(|change| Spatial::unpack(change).angular.length()).fold(most_turn, f64::max);
            links
                .iter_mut()
                .zip(&system.changes)
                .for_each(|(link, change)| link.arrive(link.pose.advanced(unlocked(link, change), most_turn / turn)));
        }
        if let Some(ledger) = ledger {
            ledger.balance(links, Work::of(0.0), timing.h);
        }
    }

    fn write<S: Geometry>(&self, state: &mut State<S>) {
        for Link { body, pose, velocity, .. } in &self.assembly.links[..self.assembly.movable] {
            let (frame, motion) = (state.solver_bodies.frames[*body], &mut state.solver_bodies.motions[*body]);
            (motion.linear, motion.angular) = velocity.flatten::<S>();
            let (shift, turn) = Spatial::new(pose.center - S::lift(frame.center).as_dvec3(), pose.turn).flatten::<S>();
            if (shift, turn) != Default::default() && shift.is_finite() && turn.is_finite() {
                state.place_center(*body, Pose::new(frame.center + shift, S::flatten_rotation(pose.rotation)));
                let motion = &mut state.solver_bodies.motions[*body];
                (motion.shift, motion.turn) = (motion.shift + shift, motion.turn + turn);
                if state.is_solved_directly(*body) {
                    // The next move takes the energy of a lift out of the mechanism's motion.
                    let work = (state.settings.gravity.dot(shift) * frame.gravity_scale / frame.inverse_mass).min(0.0);
                    state.dynamic.edit(*body, |lanes, lane| lanes.energy_credit.0[lane] += work);
                }
                for_each_in!(collider in state.colliders_of, *body, state.refresh_bounds(collider));
            }
        }
    }
}
