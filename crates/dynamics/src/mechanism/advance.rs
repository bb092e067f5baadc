//! Takes an assembly through a sub-step, in as many moves as it needs.
//!
//! A move is short enough that no lever turns far, and ends where two colliders meet. Before each, the pairs that have moved are
//! collided afresh, and impacts are resolved. So a body bounces at the surface, off the feature that it truly meets, and goes on for
//! the rest of the step.

use tumult_collide::Geometry;

use crate::mechanism::assembly::{Assembly, MOST_TURN};
use crate::mechanism::conservation::refinement;
use crate::mechanism::surroundings::{Scenery, Scratch, Surroundings};
use crate::mechanism::system::Row;

/// Past the first of each move, an assembly has this many blows in a step. What is left then does not bounce.
const SPARE_BLOWS: u32 = 256;

/// In the shortest move a fast pebble goes a third of its size, and would be struck that far from the surface. So in each step, bodies with no
/// joints have this many moves that may be so many times shorter still.
const SPARE_MOVES: u32 = 128;
const FINER: f64 = 64.0;

/// An assembly with what it may meet.
#[derive(Default)]
pub(crate) struct Mover<S: Geometry, const N: usize> {
    pub(crate) assembly: Assembly<N>,
    pub(crate) surroundings: Surroundings<S>,
    saved_rows: Vec<Row<N>>,
    /// The assembly before a move that may have to be taken back.
    backup: Assembly<N>,
    spare_blows: u32,
    spare_moves: u32,
}

impl<S: Geometry, const N: usize> Mover<S, N> {
    pub(crate) fn clear(&mut self) {
        self.assembly.clear();
        self.surroundings.clear();
        (self.spare_blows, self.spare_moves) = (SPARE_BLOWS, SPARE_MOVES);
    }

    /// Takes one sub-step of `duration` seconds.
    pub(crate) fn advance(&mut self, duration: f64, scenery: &Scenery<S>, scratch: &mut Scratch<S>) {
        let Self { assembly, surroundings, saved_rows, backup, spare_blows, spare_moves } = self;
        if !assembly.joints.is_empty() {
            *spare_moves = 0;
        }
        let (mut left, mut is_fine) = (duration, false);
        while left > 0.0 {
            let least = assembly.timing.least_h / if *spare_moves > 0 { FINER } else { 1.0 };
            *spare_moves = spare_moves.saturating_sub(u32::from(is_fine));
            let shortest = if left < 1.999_999 * least { left } else { least };
            // The length of equal moves that are no longer than `h`, and that of a move that ends as near after `h` as it can.
            let evenly = |h: f64| left / (left / h - 1e-6).ceil().min((left / least + 1e-6).floor()).max(1.0);
            let until = |h: f64| if h < left { h.min(left - least).max(shortest) } else { left };
            let mut look = |surroundings: &mut Surroundings<S>, assembly: &mut Assembly<N>, h: f64| {
                let h = h.min(evenly(surroundings.look(assembly, h, scenery, scratch)));
                let arrivals = assembly.contacts.iter().map(|contact| contact.arrival(&assembly.links));
                let stops =
                    assembly.joints.iter().map(|joint| joint.arrival(&assembly.system.rows, &assembly.links, duration));
                h.min(until(arrivals.chain(stops).fold(left, f64::min)))
            };

            let turn = MOST_TURN / refinement(&assembly.links[..assembly.movable]);
            assembly.timing.shortest = shortest;
            assembly.links.iter_mut().for_each(|link| link.moving = link.velocity);
            assembly.timing.turn_rate = assembly.turn_rate();
            let flight = duration / (duration * assembly.timing.turn_rate / MOST_TURN).ceil().max(1.0);
            assembly.timing.flight = flight.min(assembly.timing.group_substep);
            let mut h = look(surroundings, assembly, evenly(turn / assembly.timing.turn_rate));
            // A blow may send a body at something that it was leaving, and which therefore had no contact.
            for round in 0.. {
                if (round >= 2 && !assembly.would_bounce(*spare_blows))
                    || !assembly.resolve_impacts(saved_rows, spare_blows)
                {
                    break;
                }
                *spare_blows = spare_blows.saturating_sub(u32::from(round >= 2));
                h = look(surroundings, assembly, evenly(turn / assembly.turn_rate()));
            }
            let mut has_looked_again = false;
            loop {
                assembly.timing.haste = duration / h;
                let may_split = h > 1.5 * evenly(0.0);
                if let Some(factor) = assembly.find_move(h, may_split) {
                    h = evenly(h / factor);
                    continue;
                } else if !has_looked_again && assembly.links[..assembly.movable].iter().any(|link| link.has_swerved(h))
                {
                    (h, has_looked_again) = (look(surroundings, assembly, h), true);
                    continue;
                }
                let is_tentative = may_split && assembly.may_overdraw();
                if is_tentative {
                    backup.copy_motion(assembly);
                }
                surroundings.follow(assembly);
                if !(assembly.make_move() && is_tentative) {
                    break;
                }
                assembly.copy_motion(backup);
                assembly.lend_inertia();
                h = evenly(0.5 * h);
            }
            left = if h < left { left - h } else { 0.0 };
            assembly.timing.left -= h;
            is_fine = h < assembly.timing.least_h;
        }
    }
}
