//! Keeps bodies that are pinched between immovable ones from being fired out.
//!
//! A kinematic press has no limit to its force, and a wedge turns any force into any speed. Real things crumble first, and take that
//! work. An island is *pinched* if immovable bodies give it far more impulse than its weight and momentum call for, which they can only
//! by pressing against each other. Its loose bodies then ooze out: contacts speed them up only so far.

use tumult_collide::Geometry;
use tumult_core::Key;
use tumult_math::simd::{LANES, Pack, lanes_in};
use tumult_math::{Inertia, Rotation, Vector};

use crate::body::records::SolverBodies;
use crate::keys::BodyKey;
use crate::lists::grow_to_hold;
use crate::solver::body_access::Slot;
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_bodies::WorldBodies;
use crate::solver::group_sets::GroupSets;
use crate::state::State;

/// A pinch gives this many times the impulse that would stop the whole island.
const PINCH: f64 = 8.0;
/// Bodies ooze out at this share of the push speed, or as fast as the press moves.
const OOZE: f32 = 0.5;
/// One that is already this many times as fast is left alone, unless the step has multiplied its energy by as much.
const FLYING: f32 = 2.0;
/// A pinch is remembered for this many seconds, since it does most harm as it lets go.
const MEMORY: f32 = 0.1;
/// It is not over while contacts still drive a body this many times as fast as it may go, as the overlaps that it has left do.
const STRAINING: f32 = 1.1;

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The impulses from immovable bodies, and the speed of the fastest of those.
    impulse: f64,
    press_speed: f32,
    /// The sums of its masses, and of each times its speed if no contact had acted.
    mass: f64,
    momentum: f64,
}

/// One worker's memory.
#[derive(Default)]
pub(crate) struct PinchGuard {
    /// By island.
    tallies: Vec<Tally>,
}

impl PinchGuard {
    /// Slows the bodies of a group that a pinch has sped up in the step just solved, and takes back their extra way.
    pub(crate) fn slow_pinched<S: Geometry, R>(
        &mut self,
        state: &State<S>,
        (sets, slots): (&mut GroupSets<S>, &[Slot<R>]),
        world: &WorldBodies<S>,
        records: &mut SolverBodies<S>,
    ) {
        let (tallies, SolverSet::Group(group)) = (&mut self.tallies, sets.set) else { return };
        let (dt, ooze) = (state.dt, OOZE * state.tolerances.push_speed);
        let island = |key: BodyKey| state.island_of[key.index()].map_or(0, Key::index);
        grow_to_hold(tallies, state.islands.slot_count(), Tally::default());
        for ((head, lanes), slot) in sets.contacts.batches().zip(slots) {
            for lane in lanes_in(head.filled & !head.movable[0]) {
                let tally = &mut tallies[island(head.bodies[1][lane])];
                let velocity =
                    records.body(slot.bodies(lane)[0]).velocity_at(records.frames[slot.bodies(lane)[1]].center);
                tally.impulse += f64::from(lanes.impulse.0[lane]);
                tally.press_speed = tally.press_speed.upper(velocity.length());
            }
        }

        let key_at =
            |sets: &GroupSets<S>, place: usize| sets.bodies.lists[0].heads[place / LANES].owners[place % LANES];
        let is_jointed = |sets: &GroupSets<S>, place: usize| state.joints_of.of(key_at(sets, place)).next().is_some();
        // A body's speed and spin if only forces had acted.
        let free_speeds = |sets: &GroupSets<S>, place: usize| {
            let start = world.own(sets, key_at(sets, place));
            let force = S::Vector::get(&sets.bodies.lists[0].lanes[place / LANES].force, place % LANES);
            let pull = state.settings.gravity * start.frame.gravity_scale + force * start.frame.inverse_mass;
            [(start.motion.linear + pull * dt).length().upper(pull.length() * dt), start.motion.angular.length()]
        };
        let mut suspects = state.islands_of.of(group).filter(|island| tallies[island.index()].is_pinched()).count();
        for place in 0..sets.bodies.len() {
            if suspects == 0 {
                break;
            }
            let tally = &mut tallies[island(key_at(sets, place))];
            if tally.is_pinched() {
                let (frame, [speed, spin]) = (&records.frames.all[1 + place], free_speeds(sets, place));
                // A motor or a spring may pinch too, as a flipper does a ball, but its work is real.
                let is_powered = tally.press_speed == 0.0 && is_jointed(sets, place);
                let speed = if is_powered { f32::INFINITY } else { speed.upper(state.tolerances.sleep_speed) };
                let mass = f64::from(frame.inverse_mass).recip();
                (tally.mass, tally.momentum) =
                    (tally.mass + mass, tally.momentum + mass * f64::from(speed + spin * frame.arm));
                suspects -= usize::from(!tally.is_pinched());
            }
        }
        let has_memory = sets.bodies.lists[0].lanes.iter().any(|lanes| lanes.pinch_memory.0 != [0.0; LANES]);
        for place in 0..if suspects > 0 || has_memory { sets.bodies.len() } else { 0 } {
            let (tally, lanes, lane) =
                (tallies[island(key_at(sets, place))], &mut sets.bodies.lists[0].lanes[place / LANES], place % LANES);
            let (memory, extent) = (&mut lanes.pinch_memory.0[lane], lanes.extent.0[lane]);
            *memory = if tally.is_pinched() { MEMORY } else { (*memory - dt).upper(0.0) };
            if *memory > 0.0 && !is_jointed(sets, place) {
                let (motion, frame) = (&mut records.motions.all[1 + place], &records.frames.all[1 + place]);
                let ([speed, spin], most) = (free_speeds(sets, place), ooze.upper(tally.press_speed));
                let (speed, spin) = (speed.upper(most), spin.upper(most / extent));
                // A hit may trade speed for spin. Held back from that turn, a plank would go through the wall that it hit.
                let gyration = S::Inertia::get(&sets.bodies.lists[0].lanes[place / LANES].inertia, place % LANES)
                    .mean()
                    * frame.inverse_mass;
                let energy = |speed: f32, spin: f32| speed * speed + gyration * spin * spin;
                if speed > FLYING * most
                    && energy(motion.linear.length(), motion.angular.length()) < FLYING * energy(speed, spin)
                {
                    continue;
                }
                if motion.linear.length() > STRAINING * speed {
                    sets.bodies.lists[0].lanes[place / LANES].pinch_memory.0[lane] = MEMORY;
                }
                (motion.linear, motion.shift) = (at_most(motion.linear, speed), at_most(motion.shift, speed * dt));
                motion.angular = at_most(motion.angular, spin);
                if motion.turn.length() > spin * dt {
                    motion.turn = at_most(motion.turn, spin * dt);
                    motion.rotation = S::Rotation::from_turn(motion.turn).compose(frame.rotation);
                }
            }
        }
        state.islands_of.of(group).for_each(|island| tallies[island.index()] = Tally::default());
    }
}

impl Tally {
    /// Once it is false, more bodies cannot make it true, and need not be added.
    #[inline]
    fn is_pinched(&self) -> bool {
        self.impulse > PINCH * (self.momentum + self.mass * f64::from(self.press_speed))
    }
}

fn at_most<V: Vector>(vector: V, length: f32) -> V {
    if vector.length() > length { vector * (length / vector.length()) } else { vector }
}
