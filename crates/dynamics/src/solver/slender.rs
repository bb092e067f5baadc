//! Steadies slender bodies that tumble in a heap, which the direct solver does not take.
//!
//! A stick spins about its length far more easily than across it, and the kernels hold that axis for a whole step. Once the stick has
//! turned by θ, a spin ω about the true axis looks to them like ω·θ about a long lever, and the reverse. So energy is out by θ² times
//! the ratio of its moments. While it touches something and turns that fast, its least moment is raised to make that small. It keeps
//! its angular momentum, so it can only lose energy by this, and a stick that lies or rolls calmly is left alone.

use tumult_collide::Geometry;
use tumult_collide::tolerances::Tolerances;
use tumult_core::Key;
use tumult_math::simd::{LANES, Pack, lanes_in};
use tumult_math::{Inertia, Rotation, Vector};

use crate::body::records::SolverBodies;
use crate::solver::body_access::Slot;
use crate::solver::group_sets::GroupSets;
use crate::solver::softness::SubStep;

/// The least moment is raised to this many times θ² of the mean one, and to no more than the second share of that.
const PADDING: [f32; 2] = [16.0, 0.1];
/// A point counts if it would touch within this many steps.
const LOOK_AHEAD: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Steadier {
    /// For each body of the group's copy that is slender: the fastest approach of its contacts, or −1 if it has none.
    approaches: Vec<Option<f32>>,
}

impl Steadier {
    /// Changes the records for a step of `dt`. The body kernel works each inertia out afresh as that ends.
    pub(crate) fn steady<S: Geometry, R>(
        &mut self,
        sets: &GroupSets<S>,
        slots: &[Slot<R>],
        records: &mut SolverBodies<S>,
        &SubStep { dt, tolerances: Tolerances { slop, .. }, .. }: &SubStep<S>,
    ) {
        let lane_of = |local: usize| (&sets.bodies.lists[0].lanes[(local - 1) / LANES], (local - 1) % LANES);
        let is_slender = |local: usize| {
            let (lanes, lane) = lane_of(local);
            lanes.uneven.0[lane] > 0.0 && {
                let inertia = S::Inertia::get(&lanes.inertia, lane);
                inertia.least() < PADDING[1] * inertia.mean()
            }
        };
        if S::DIMENSIONS == 2 || !(1..=sets.bodies.len()).any(is_slender) {
            return;
        }
        self.approaches.clear();
        self.approaches.push(None);
        self.approaches.extend((1..=sets.bodies.len()).map(|local| is_slender(local).then_some(-1.0)));
        self.approaches.resize(records.frames.all.len(), None);
        for ((head, lanes), slot) in sets.contacts.batches().zip(slots) {
            for lane in lanes_in(head.filled) {
                let bodies = slot.bodies(lane);
                if bodies.iter().any(|body| self.approaches[body.index()].is_some()) {
                    let [a, b] = bodies.map(|body| records.body(body));
                    let (manifold, points) = (&lanes.manifold, S::Points::get(&lanes.manifold.points, lane));
                    let normal = a.frame.rotation.rotate(Pack::get(&manifold.cache.normal, lane));
                    let radii = manifold.radii[0].0[lane] + manifold.radii[1].0[lane];
                    let closing = points.as_ref()[..manifold.count.0[lane] as usize].iter().filter_map(|point| {
                        let on_a = a.frame.center + a.frame.rotation.rotate(point.on_a);
                        let on_b = b.frame.center + b.frame.rotation.rotate(point.on_b);
                        let approach = normal.dot(a.velocity_at(on_b) - b.velocity_at(on_b));
                        let gap = normal.dot(on_b - on_a) - radii;
                        (point.force > 0.0 || gap < LOOK_AHEAD * dt * approach.upper(0.0) + slop).then_some(approach)
                    });
                    let Some(approach) = closing.reduce(f32::upper) else { continue };
                    for body in bodies {
                        let fastest = &mut self.approaches[body.index()];
                        *fastest = fastest.map(|fastest| fastest.upper(approach.upper(0.0)));
                    }
                }
            }
        }
        for (local, approach) in self.approaches.iter().enumerate() {
            let Some(approach) = approach.filter(|&approach| approach >= 0.0) else { continue };
            let ((lanes, lane), frame, motion) =
                (lane_of(local), &mut records.frames.all[local], &mut records.motions.all[local]);
            let own = S::Inertia::get(&lanes.inertia, lane);
            let (inertia, mean) = (own.rotated(frame.rotation), own.mean());
            let momentum = inertia.apply(motion.angular);
            let turn = (momentum.length() / mean + approach / frame.arm) * dt;
            let lent = mean * (PADDING[0] * turn * turn).lower(PADDING[1]) - own.least();
            if lent > 0.0 {
                frame.inverse_inertia =
                    (inertia + S::Inertia::uniform(lent)).inverse_about(Pack::get(&lanes.free, lane));
                // The second term gives back the spin across its length, where a stick's moment is 1.5 times the mean.
                let kept = frame.inverse_inertia.apply(momentum);
                motion.angular = kept + inertia.apply(kept) * (lent / (1.5 * mean * 1.5 * mean));
            }
        }
    }
}
