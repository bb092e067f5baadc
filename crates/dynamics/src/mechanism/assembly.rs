//! An assembly, which is what the direct solver takes at once, and one move of it.
//!
//! A *move* is one step of RATTLE (Andersen, 1983). Its solve is repeated, with the same factors, until the poses that it leads to
//! satisfy the joints. A *relax* at those poses then takes away the velocities that would open them. That keeps momentum, and
//! energy to second order, where projecting the velocities alone would lose it.

use tumult_math::glam::{DMat3, DVec3};

use crate::keys::JointKey;
use crate::mechanism::conservation::{Ledger, Work};
use crate::mechanism::contact::DirectContact;
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::curvature::Residual;
use crate::mechanism::link::Link;
use crate::mechanism::spatial::Spatial;
use crate::mechanism::system::System;
use crate::mechanism::weights::{Timing, Weigher};

/// A lever should turn no further than this in a move, in radians. Energy then wavers by a twelfth of its square.
pub(crate) const MOST_TURN: f64 = 0.25;
/// A move *overdraws* if it adds this share of the energy to a debt. It is then taken again in halves, unless it turns no lever this far.
const OVERDRAFT: f64 = 0.0025;
const LEAST_TURN: f64 = 0.03;
/// The most times that a solve is repeated for the curvature of its rows, and for the bounds of friction, caps and breaks.
const NEWTON_ROUNDS: usize = 8;
pub(crate) const BOUNDING_ROUNDS: usize = 3;
/// The fewest for a mechanism that whirls on a mount, and touches nothing.
const WHIRLING_ROUNDS: usize = 3;
/// In one solve, so many joints break one by one.
const SINGLE_BREAKS: usize = 8;
/// Newton's method stops once the curvature changes by under this share, and by under this share of the slop.
const CURVATURE_TOLERANCE: f64 = 0.03;
const GAP_TOLERANCE: f64 = 0.05;
/// Also, the work that the change stands for must be under this share of the kinetic energy.
const ENERGY_TOLERANCE: f64 = 2e-5;
/// A curvature under this, in radians, loses a part in 10⁴ of the energy in a second.
const NEGLIGIBLE: f64 = 2e-7;

#[derive(Default)]
pub(crate) struct Assembly<const N: usize> {
    /// The movable links, and then the immovable.
    pub(crate) links: Vec<Link>,
    pub(crate) movable: usize,
    pub(crate) joints: Vec<DirectJoint<N>>,
    pub(crate) contacts: Vec<DirectContact>,
    pub(crate) system: System<N>,
    pub(crate) timing: Timing,
    /// Whether nothing outside holds it, and whether something that holds it moves.
    pub(crate) is_free: bool,
    pub(crate) is_driven: bool,
    /// Whether something other than a contact holds it.
    is_mounted: bool,
    /// Whether that is so, and no joint has limits.
    is_swinging: bool,
    /// If it is driven, the first immovable link that it is joined to.
    mount: Option<usize>,
    has_moving_bounds: bool,
    /// Whether the move in hand follows its rows' tangents, since Newton's method failed.
    is_straightened: bool,
    /// Its radius of gyration, if it has loops.
    loop_radius: Option<f64>,
    /// How many of the rows are the joints', which come first.
    joint_rows: usize,
    /// One for each movable link, in a move in which they are [scattered](Self::is_scattered).
    own_ledgers: Vec<Ledger>,
}

impl<const N: usize> Assembly<N> {
    pub(crate) fn clear(&mut self) {
        self.links.clear();
        self.joints.clear();
        self.contacts.clear();
    }

    /// Makes the rows, once it has all its parts.
    pub(crate) fn add_rows(&mut self) {
        let Self { links, movable, joints, contacts, system, timing, .. } = self;
        let pairs = joints.iter().flat_map(DirectJoint::pairs).chain(contacts.iter().map(|contact| contact.ends));
        system.reset([*movable, links.len()], pairs);
        system.velocities.iter_mut().zip(&*links).for_each(|(velocity, link)| *velocity = link.velocity.pack());
        for contact in contacts.iter().filter(|_| !joints.is_empty()) {
            let [a, b] = contact.ends;
            let lighter = if a < *movable && links[a].mass < links[b].mass { a } else { b };
            links[lighter].footing = contact.normal;
        }
        let weigher = Weigher::new(&links[..*movable]);
        for joint in &mut *joints {
            joint.add_rows(system, links, &weigher, timing);
            (0..2)
                .filter(|&side| joint.turns_with(side, timing.slop))
                .for_each(|side| links[joint.ends[side]].turn_share = 1.0);
        }
        self.loop_radius = joints.iter().any(|joint| joint.loop_length.is_some()).then(|| weigher.radius());
        self.joint_rows = system.rows.len();
        self.add_contact_rows();
        self.lend_inertia();
    }

    /// Makes the contacts' rows afresh, from the forces that those have.
    pub(crate) fn add_contact_rows(&mut self) {
        let Self { links, movable, joints, contacts, system, timing, .. } = self;
        let pairs = joints.iter().flat_map(DirectJoint::pairs).chain(contacts.iter().map(|contact| contact.ends));
        system.rows.truncate(self.joint_rows);
        system.add_immovable(links.len());
        if !contacts.iter().all(|contact| system.joins(contact.ends)) {
            system.reconnect(pairs.clone());
        }
        let mut holders = pairs.flatten().filter(|end| end >= movable).peekable();
        self.is_mounted = links.iter().any(|link| link.has_locked_axis)
            || joints.iter().any(|joint| joint.has_grounds() || joint.ends.iter().any(|end| end >= movable));
        self.is_swinging = self.is_mounted && !joints.is_empty() && !joints.iter().any(DirectJoint::has_limits);
        self.is_free = holders.peek().is_none() && !self.is_mounted;
        self.has_moving_bounds = !contacts.is_empty() || joints.iter().any(DirectJoint::has_moving_bounds);
        self.is_driven = holders.any(|end| links[end].velocity != Spatial::default());
        self.mount = joints.iter().flat_map(|joint| joint.ends).find(|end| end >= movable).filter(|_| self.is_driven);
        system.velocities.iter_mut().zip(&*links).for_each(|(velocity, link)| *velocity = link.velocity.pack());
        let weigher = Weigher::new(&links[..*movable]);
        contacts.iter_mut().for_each(|contact| contact.add_rows(system, links, &weigher, timing.h));
        system.is_factored = false;
    }

    pub(crate) fn lend_inertia(&mut self) {
        self.links.iter_mut().for_each(|link| link.stiffness = DMat3::ZERO);
        self.joints.iter().for_each(|joint| joint.stiffen(&mut self.system.rows, &mut self.links, &self.timing));
        self.system.masses.iter_mut().zip(&mut self.links).for_each(|(mass, link)| *mass = link.lend_inertia());
        self.system.is_factored = false;
    }

    /// A joint whose springs should be tuned again, since what they carry may have changed shape.
    ///
    /// Changing a stiffness does work. So that is done only while a motor works anyway, or the springs are servos and the links slow.
    pub(crate) fn detuned_joint(&self) -> Option<JointKey> {
        let Self { links, movable, joints, system, timing, .. } = self;
        let sprung = joints.iter().find(|joint| joint.tuned_springs().next().is_some()).filter(|_| joints.len() > 1)?;
        let is_calm = joints.iter().flat_map(DirectJoint::tuned_springs).all(|is_servo| is_servo)
            && links[..*movable]
                .iter()
                .all(|link| link.top_speed(link.velocity - links[0].velocity) < timing.bounce_speed);
        (is_calm || joints.iter().any(|joint| joint.is_running(&system.rows))).then_some(sprung.key)
    }

    /// How fast its fastest lever turns, or spring rings, at the links' moving velocities, in radians a second.
    pub(crate) fn turn_rate(&self) -> f64 {
        let spins =
            self.links.iter().map(|link| link.turn_share * link.turn_share * link.moving.angular.length_squared());
        let Self { system: System { rows, .. }, links, timing, .. } = self;
        let swings = self
            .joints
            .iter()
            .map(|joint| joint.swing_rate(rows, links, timing.slop).max(joint.ringing_rate(rows, links, timing)));
        swings.fold(spins.fold(0.0, f64::max).sqrt(), f64::max)
    }

    /// Finds the velocities for a move of `h` seconds. If it `may_split` and that is too long, returns by what factor.
    pub(crate) fn find_move(&mut self, h: f64, may_split: bool) -> Option<f64> {
        let ratio = h / self.timing.h;
        (self.timing.h, self.timing.rate) = (h, h.recip());
        for (link, velocity) in self.links[..self.movable].iter_mut().zip(&mut self.system.velocities) {
            link.kick(h, self.timing.most_speeds);
            *velocity = link.kicked.pack();
        }
        if let Some(radius) = self.loop_radius {
            self.timing.strain =
                self.joints.iter().map(|joint| joint.motor_strain(&self.system.rows, radius)).fold(0.0, f64::max);
        }
        self.joints.iter_mut().for_each(|joint| joint.aim_move(&mut self.system.rows, &self.timing, ratio));
        let keeps_sag = self.joints.is_empty();
        self.contacts
            .iter_mut()
            .for_each(|contact| contact.aim_move(&mut self.system.rows, &self.links, &self.timing, (ratio, keeps_sag)));

        self.is_straightened = false;
        for attempt in 0.. {
            let Some(factor) = self.follow_curvature(may_split) else { break };
            if attempt == 0 && !may_split {
                // A snap brings forces far beyond those that inertia was lent for.
                self.joints.iter_mut().for_each(|joint| joint.expect_force(&self.system.rows));
                self.lend_inertia();
            }
            self.joints.iter_mut().for_each(|joint| joint.straighten(&mut self.system.rows));
            if may_split {
                return Some(factor);
            }
            self.links[..self.movable].iter_mut().for_each(|link| link.kick(h, self.timing.most_speeds));
            if attempt > 0 {
                self.is_straightened = true;
                self.solve_move(1);
                self.look_ahead();
                break;
            }
        }
        self.break_overloaded(|assembly| {
            assembly.solve_move(BOUNDING_ROUNDS);
            assembly.look_ahead();
        });
        None
    }

    /// Newton's method. If it fails, or the move `may_split` and turns too far, returns how many times shorter that should be.
    fn follow_curvature(&mut self, may_split: bool) -> Option<f64> {
        let mut last_change = f64::INFINITY;
        for round in 0..NEWTON_ROUNDS {
            self.solve_move(if round == 0 { BOUNDING_ROUNDS } else { 1 });
            let turn = self.timing.h * self.turn_rate();
            if may_split && turn > 2.0 * MOST_TURN {
                return Some(if round == 0 { turn / MOST_TURN } else { 2.0 });
            }
            let Residual { curvature, change, gap, work } = self.look_ahead();
            let holds =
                change <= CURVATURE_TOLERANCE * curvature + NEGLIGIBLE && gap <= GAP_TOLERANCE * self.timing.slop;
            let is_stuck = change >= last_change || round + 1 == NEWTON_ROUNDS;
            // What is left of the last move's curvature lags, which is a negative damping. In a rotor nothing takes that out again.
            let is_whirling =
                turn > LEAST_TURN && !self.is_free && self.contacts.is_empty() && round + 1 < WHIRLING_ROUNDS;
            let is_fine = || !is_whirling && work.abs() <= ENERGY_TOLERANCE * self.energy();
            if holds && (is_stuck || change <= NEGLIGIBLE || is_fine()) {
                return None;
            } else if is_stuck {
                break;
            }
            last_change = change;
        }
        Some(2.0)
    }

    fn solve_move(&mut self, most_rounds: usize) {
        self.system.pushes.iter_mut().zip(&self.links).for_each(|(push, link)| *push = link.push_in_move().pack());
        self.solve(true, most_rounds);
        for (link, change) in self.links.iter_mut().zip(&self.system.changes) {
            link.moving = link.kicked + unlocked(link, change);
        }
    }

    /// The kinetic energy of the move in hand, or at least that of a creep of the slop in a second.
    fn energy(&self) -> f64 {
        let creep = self.timing.slop * self.timing.slop;
        self.links[..self.movable]
            .iter()
            .map(|link| 0.5 * (link.momentum(link.moving).dot(link.moving) + link.mass * creep))
            .sum()
    }

    /// Finds where the move in hand would end, and corrects the rows and the precessions for that.
    fn look_ahead(&mut self) -> Residual {
        let mut residual = Residual::default();
        for link in &mut self.links {
            link.ahead = link.pose.advanced(link.moving, self.timing.h);
            let [precession, change] = link.update_precession(self.timing.h);
            (residual.curvature, residual.change) = (residual.curvature.max(precession), residual.change.max(change));
        }
        self.joints
            .iter_mut()
            .for_each(|joint| joint.look_ahead(&mut self.system.rows, &self.links, &self.timing, &mut residual));
        residual
    }

    /// Whether the move in hand may overdraw. Only a free mechanism can be short of motion to pay with, since its spin is not for that.
    pub(crate) fn may_overdraw(&self) -> bool {
        self.is_free && !self.joints.is_empty() && self.timing.h * self.turn_rate() > LEAST_TURN
    }

    /// Copies all that a move changes from `other`.
    pub(crate) fn copy_motion(&mut self, other: &Self) {
        self.links.clone_from(&other.links);
        self.joints.clone_from(&other.joints);
        self.contacts.clone_from(&other.contacts);
        self.system.rows.clone_from(&other.system.rows);
    }

    /// Whether nothing outside has pushed it in the solve in hand, though it may be near something.
    fn is_flying(&self) -> bool {
        let is_idle = |contact: &DirectContact| {
            contact.ends.iter().all(|&end| end < self.movable) || !contact.bears(&self.system.rows)
        };
        self.is_free || (!self.is_mounted && self.contacts.iter().all(is_idle))
    }

    /// Whether it is several bodies that do nothing to each other in the solve in hand. Corrected as a whole, one's error would deflect the rest.
    fn is_scattered(&self) -> bool {
        self.movable > 1 && self.joints.is_empty() && !self.bears()
    }

    fn bears(&self) -> bool {
        self.contacts.iter().any(|contact| contact.bears(&self.system.rows))
    }

    /// That of gravity and forces, at the links' velocities.
    fn power(&self) -> f64 {
        self.links[..self.movable]
            .iter()
            .map(|link| link.mass * link.acceleration.linear.dot(link.velocity.linear))
            .sum()
    }

    /// Whether only its joints and forces act on it in the solve in hand, so that those know where its energy goes.
    fn is_left_alone(&self) -> bool {
        !self.joints.is_empty()
            && !self.is_driven
            && !self.bears()
            && self.links.iter().all(|link| link.iterated == Spatial::default())
    }

    /// Whether its energy is held to what it is given. What only bumps against moving things has no frame to count that in.
    pub(crate) fn keeps_ledger(&self) -> bool {
        !self.is_driven || self.mount.is_some()
    }

    /// No less than the work that immovable links do in the solve in hand, as seen from its mount.
    fn driving_work(&self) -> f64 {
        let Some(mount) = self.mount else { return 0.0 };
        let drift = Spatial::new(self.links[mount].velocity.linear, DVec3::ZERO);
        self.system.work_of_immovable(|link| (self.links[link].velocity - drift).pack()).max(0.0)
    }

    /// Makes the move in hand, and returns whether it has overdrawn.
    pub(crate) fn make_move(&mut self) -> bool {
        let (is_flying, was_scattered, h) = (self.is_flying(), self.is_scattered(), self.timing.h);
        // Bodies in flight that are only pushed out of an overlap lose nothing either.
        let was_left_alone = self.is_left_alone() || (self.is_free && self.joints.is_empty() && self.bears());
        let power = self.is_swinging.then(|| self.power());
        let (movable, immovable) = self.links.split_at_mut(self.movable);
        self.own_ledgers.clear();
        if was_scattered {
            let open = |link: &mut [Link]| Ledger::open(link, !link[0].has_locked_axis, self.timing.most_speeds);
            self.own_ledgers.extend(movable.chunks_mut(1).map(open));
        }
        let mut ledger = match self.mount {
            Some(mount) => Ledger::open_on(&immovable[mount - movable.len()], movable, self.timing.most_speeds),
            None => Ledger::open(movable, is_flying, self.timing.most_speeds),
        };
        let driven = self.driving_work();
        self.links.iter_mut().for_each(|link| link.make_move(h));
        for joint in &mut self.joints {
            joint.tally(&self.system.rows, true);
            joint.aim_relax(&mut self.system.rows, &self.links, h);
        }
        self.contacts
            .iter_mut()
            .for_each(|contact| contact.aim_relax(&mut self.system.rows, &self.links, &self.timing));
        self.lend_inertia();
        self.relax(BOUNDING_ROUNDS);
        if is_flying && !self.is_flying() {
            ledger.release_momentum();
        }

        let conveyed: f64 = self.contacts.iter().map(|contact| contact.conveyor_work(&self.system.rows)).sum();
        let done = conveyed + driven + self.driving_work();
        let spent = if was_left_alone && !self.bears() { 0.0 } else { f64::INFINITY };
        let mut work = Work { is_straightened: self.is_straightened, spent, ..Work::of(done) };
        self.joints.iter_mut().for_each(|joint| joint.settle(&self.system.rows, &self.timing, &mut work));
        if let Some(power) = power.filter(|_| work.spent.is_finite()) {
            // The ledger takes velocities to lag by half of this move. Moves that shorten at each snap would make that drift, so
            // a swing's lag is counted as half a sub-step throughout. A blow at a limit would break that sum,
            // and leave a gain.
            work.done += 0.5 * (self.timing.substep - h) * (power - self.power());
        }
        self.contacts
            .iter_mut()
            .for_each(|contact| contact.settle(&self.system.rows, &self.links, &self.timing, false));
        let has_overdrawn = if was_scattered && self.is_scattered() {
            let links = self.links.chunks_mut(1);
            self.own_ledgers.iter().zip(links).for_each(|(own, link)| _ = own.balance(link, Work::of(0.0), h));
            false
        } else {
            self.keeps_ledger() && ledger.balance(&mut self.links[..self.movable], work, h) > OVERDRAFT
        };
        self.links[..self.movable].iter_mut().for_each(Link::settle);
        has_overdrawn
    }

    /// Relaxes once more, after the links' velocities have been changed from their moving ones, or in a blow.
    pub(crate) fn relax_again(&mut self, most_rounds: usize) {
        self.system.rows.iter_mut().for_each(|row| row.given = row.impulse);
        self.relax(most_rounds);
    }

    /// Solves for the links' velocities as they stand, and changes them.
    fn relax(&mut self, most_rounds: usize) {
        self.system.pushes.iter_mut().zip(&self.links).for_each(|(push, link)| *push = link.push_in_relax().pack());
        self.system
            .velocities
            .iter_mut()
            .zip(&self.links)
            .for_each(|(velocity, link)| *velocity = link.velocity.pack());
        self.solve(false, most_rounds);
        self.break_overloaded(|assembly| assembly.solve(false, BOUNDING_ROUNDS));
        for (link, change) in self.links.iter_mut().zip(&self.system.changes) {
            link.velocity += unlocked(link, change);
        }
        self.joints.iter_mut().for_each(|joint| joint.tally(&self.system.rows, false));
    }

    /// Solves, and again while the answer moves the bounds of friction or of a capped spring.
    fn solve(&mut self, is_move: bool, most_rounds: usize) {
        self.system.solve(self.timing.level);
        for _ in (1..most_rounds).filter(|_| self.has_moving_bounds) {
            let (rows, mut has_moved) = (&mut self.system.rows, false);
            if !self.system.has_softened {
                self.contacts.iter().for_each(|contact| has_moved |= contact.bound_friction(rows));
            }
            self.joints
                .iter_mut()
                .filter(|_| is_move)
                .for_each(|joint| has_moved |= joint.cap_springs(rows, self.timing.h));
            if !has_moved {
                break;
            }
            self.system.solve(self.timing.level);
        }
    }

    /// Breaks joints, and solves again, until none is overloaded.
    fn break_overloaded(&mut self, solve: impl Fn(&mut Self)) {
        let mut round = 0;
        while self.break_joints(round) {
            solve(self);
            round += 1;
        }
    }

    /// Breaks the joint that the solve in hand overloads most, which may spare the rest, and returns whether there is one. Each costs a
    /// solve, so in later rounds it breaks all that are overloaded.
    fn break_joints(&mut self, round: usize) -> bool {
        if !self.has_moving_bounds {
            return false;
        }
        let is_relieved = self.joints.iter().any(DirectJoint::has_given_way);
        let (rows, joints) = (&mut self.system.rows, self.joints.iter_mut());
        if round >= SINGLE_BREAKS {
            return joints
                .filter_map(|joint| joint.breaking_share(rows, is_relieved).map(|share| joint.break_at(rows, share)))
                .count()
                > 0;
        }
        let overloaded = joints.filter_map(|joint| Some((joint.breaking_share(rows, is_relieved)?, joint)));
        let worst = overloaded.min_by(|a, b| a.0.total_cmp(&b.0));
        worst.map(|(share, joint)| joint.break_at(rows, share)).is_some()
    }
}

/// A link's change of velocity, without what its locked axes let by.
#[inline(always)]
pub(crate) fn unlocked<const N: usize>(link: &Link, change: &[f64; N]) -> Spatial {
    let Spatial { linear, angular } = Spatial::unpack(change);
    Spatial::new(linear, angular * link.free)
}
