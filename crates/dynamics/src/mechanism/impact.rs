//! Resolves an assembly's impacts, at the moment when they happen.
//!
//! Each *blow* is one solve, in no time, of the joints and of the points that touch. Those that approach are sent back at their
//! restitution's share of that speed (Newton's law). A bounce may close other contacts, so blows follow each other until none is left.

use crate::mechanism::assembly::Assembly;
use crate::mechanism::conservation::{Ledger, Work};
use crate::mechanism::system::Row;

/// The solves in a dead blow and in one that bounces. A contact is elastic, and falls short of its target by a sixty-fourth in each.
const SOLVES: [usize; 2] = [2, 4];
/// The most times that each is repeated for friction's bounds. Unlike a move, a blow has no earlier one to start those from.
const BLOW_ROUNDS: usize = 8;

impl<const N: usize> Assembly<N> {
    fn is_struck(&self) -> bool {
        self.contacts.iter().any(|contact| contact.is_struck(&self.links, &self.timing, self.is_free))
    }

    /// Whether another blow would send something back, and can be spared.
    pub(crate) fn would_bounce(&self, spare_blows: u32) -> bool {
        let mut elastic = self.contacts.iter().filter(|contact| contact.is_elastic());
        spare_blows > 0 && elastic.any(|contact| contact.is_struck(&self.links, &self.timing, self.is_free))
    }

    /// Returns whether there was any impact. Each blow after the first takes one of `spare_blows`. The rows are kept in `saved` meanwhile.
    pub(crate) fn resolve_impacts(&mut self, saved: &mut Vec<Row<N>>, spare_blows: &mut u32) -> bool {
        if !self.is_struck() {
            return false;
        }
        self.contacts.iter_mut().for_each(|contact| contact.read_forces(&self.system.rows, self.timing.rate));
        saved.clone_from(&self.system.rows);
        let mut bounces = self.strike(self.timing.substep);
        while bounces && *spare_blows > 0 && self.is_struck() {
            (bounces, *spare_blows) = (self.strike(0.0), *spare_blows - 1);
        }
        // The blows have turned the friction's rows, so the contacts' are made afresh.
        self.system.rows.clone_from(saved);
        self.add_contact_rows();
        true
    }

    /// Gives one blow, which motors resist with the impulse of `h` seconds. Returns whether anything bounced.
    fn strike(&mut self, h: f64) -> bool {
        self.links.iter_mut().for_each(|link| (link.kicked, link.moving) = (link.velocity, link.velocity));
        let ledger = Ledger::open(&mut self.links[..self.movable], self.is_free, self.timing.most_speeds);
        let (Self { links, joints, contacts, system, timing, is_free, .. }, mut bounces) = (&mut *self, false);
        system.velocities.iter_mut().zip(&*links).for_each(|(velocity, link)| *velocity = link.velocity.pack());
        joints.iter_mut().for_each(|joint| joint.aim_blow(&mut system.rows, &system.velocities, timing, h));
        let speed = contacts.iter().filter_map(|contact| contact.striking_speed(links, timing)).fold(0.0, f64::max);
        contacts.iter_mut().for_each(|contact| {
            bounces |= contact.aim_blow(&mut system.rows, links, (timing, speed), [*is_free, !joints.is_empty()])
        });
        let solves = SOLVES[usize::from(bounces)];
        for solve in 1..=solves {
            self.relax_again(BLOW_ROUNDS);
            self.links.iter_mut().for_each(|link| link.moving = link.velocity);
            if solve == 1 && self.movable == 1 && self.joints.is_empty() && !bounces {
                let Self { links, contacts, system, timing, .. } = self;
                let wait =
                    contacts.iter().map(|contact| contact.wait(&system.rows)).fold(0.0, f64::max).min(timing.flight);
                contacts.iter().for_each(|contact| contact.bear_until_lifted(&mut system.rows, links, timing, wait));
            }
            if solve < solves {
                self.system.rows.iter_mut().for_each(|row| row.base = row.impulse);
                self.contacts.iter_mut().for_each(|contact| contact.align_friction(&mut self.system.rows, &self.links));
            }
        }
        let Self { links, movable, joints, contacts, system, timing, is_driven, .. } = self;
        contacts.iter_mut().for_each(|contact| contact.settle(&system.rows, links, timing, true));
        let of_joints: f64 = joints.iter().map(|joint| joint.blow_work(&system.rows)).sum();
        let of_contacts: f64 = contacts.iter().map(|contact| contact.blow_work(&system.rows)).sum();
        // With friction a bounce can gain energy, and a run of them would compound that.
        if !*is_driven {
            ledger.balance(&mut links[..*movable], Work::of(of_joints + of_contacts), timing.h);
        }
        links.iter_mut().for_each(|link| link.moving = link.velocity);
        bounces
    }
}
