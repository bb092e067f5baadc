//! Takes out what a move has added to an assembly's energy, and gives back the momentum and the energy that it lost for no reason.
//!
//! A move keeps both while its bodies turn little. But lent inertia holds some of each, a contact's levers lag, and an impact can
//! be too sharp for any move. So the velocities are projected back, after Dinev and others ("FEPR: Fast Energy Projection for
//! Real-Time Simulation of Deformable Objects", 2018). Both corrections keep every lock: one is a rigid motion, and the other scales.

use tumult_math::glam::{DQuat, DVec3};

use crate::mechanism::link::Link;
use crate::mechanism::spatial::{BodyPose, Composite, Spatial, trace, uniform};

/// The correcting spin takes each moment of inertia to be at least this share of their sum, or it would spin up a straight chain.
const LEAST_MOMENT: f64 = 0.002;
/// If over this share of the angular momentum is then still missing, there is too little of that to scale.
const MOST_SHORTFALL: f64 = 0.01;

/// Energy wavers from move to move, and taking away each rise would drain it. So this share of it may be lost and gained back.
const MOST_CREDIT: f64 = 0.005;
/// A move gives back no more than this share of the energy in the links' motions against each other.
const MOST_REFUND: f64 = 1.0;
/// What cannot be paid is owed up to these shares of the energy and of that in the spin. The rest is forgiven.
const MOST_DEBT: f64 = 0.01;
const MOST_SPIN_DEBT: f64 = 0.1;
/// The least and the most that a correction turns an assembly, in radians.
const LEAST_TILT: f64 = 1e-6;
const MOST_TILT: f64 = 0.02;
/// A correction twists an assembly by at most this share of its links' spin.
const MOST_TWIST: f64 = 0.1;
const MOST_REFINEMENT: f64 = 4.0;
/// A few roundings of a coordinate, as a share of it.
const ROUNDING: f64 = 16.0 * f32::EPSILON as f64;

/// What joints and contacts have put into a move or a blow.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    /// No less than the work of springs, motors and conveyors.
    pub(crate) done: f64,
    /// No less than the energy that they have rightly taken. It is infinite where that is not known.
    pub(crate) spent: f64,
    /// The energy in the springs afterwards, and how far their integration may make that waver.
    pub(crate) stored: f64,
    pub(crate) waver: f64,
    /// Whether the move could not follow its joints' curvature, and so may have stretched springs with no work at all.
    pub(crate) is_straightened: bool,
}

impl Work {
    pub(crate) fn of(done: f64) -> Self {
        Self { done, spent: f64::INFINITY, stored: 0.0, waver: 0.0, is_straightened: false }
    }
}

/// What an assembly had as a move began.
pub(crate) struct Ledger {
    /// Its kinetic energy before the kick, with the work that forces do in the move.
    energy: f64,
    origin: DVec3,
    /// Its momentum about `origin` after the kick, if nothing outside holds it. A cap on one link's speed must not take from that.
    momentum: Option<Spatial>,
    /// Otherwise the motion of what it is mounted on, about `origin`. Energy is counted as seen from there, though without turning.
    mount: Spatial,
    most_speeds: [f64; 2],
}

fn total_credit(links: &[Link]) -> f64 {
    links.iter().map(|link| link.energy_credit).sum()
}

fn share_credit(links: &mut [Link], credit: f64) {
    let share = credit / links.len() as f64;
    links.iter_mut().for_each(|link| link.energy_credit = share);
}

/// How many times shorter than usual the moves of these links should be. One that owes energy has shown that they are too long.
pub(crate) fn refinement(links: &[Link]) -> f64 {
    let debt = -total_credit(links);
    if debt <= 0.0 {
        return 1.0;
    }
    let energy: f64 = links.iter().map(|link| 0.5 * link.momentum(link.velocity).dot(link.velocity)).sum();
    1.0 + MOST_REFINEMENT * (debt / (MOST_DEBT * energy)).min(1.0)
}

impl Ledger {
    /// Reads the movable links once a move has been found, and before it is made.
    ///
    /// A kick P does the work P·v through the move's velocity v. But velocities lag poses by half a move, so what symplectic Euler
    /// keeps is the energy plus P·v / 2, at the velocities before and after.
    pub(crate) fn open(links: &mut [Link], is_free: bool, most_speeds: [f64; 2]) -> Self {
        Self::open_in((links[0].pose.center, Spatial::default()), links, is_free, most_speeds)
    }

    /// The same for links that are joined to an immovable `mount`.
    pub(crate) fn open_on(mount: &Link, links: &mut [Link], most_speeds: [f64; 2]) -> Self {
        Self::open_in((mount.ahead.center, mount.velocity), links, false, most_speeds)
    }

    fn open_in((origin, mount): (DVec3, Spatial), links: &mut [Link], is_free: bool, most_speeds: [f64; 2]) -> Self {
        let (drift, mut energy, mut momentum) = (Spatial::new(mount.linear, DVec3::ZERO), 0.0, Spatial::default());
        for link in links {
            let (before, kicked) = (link.momentum(link.velocity - drift), link.momentum(link.kicked - drift));
            link.last_kick = kicked - before;
            energy += 0.5 * kicked.dot(link.velocity - drift) + link.last_kick.dot(link.moving - drift);
            if is_free {
                let capped = std::mem::take(&mut link.capped);
                let own = kicked + link.momentum(capped);
                momentum += Spatial::new(own.linear, own.angular + (link.pose.center - origin).cross(own.linear));
            }
        }
        Self { energy, origin, momentum: is_free.then_some(momentum), mount, most_speeds }
    }

    /// Takes note that something outside has pushed the links after all.
    pub(crate) fn release_momentum(&mut self) {
        self.momentum = None;
    }

    /// Corrects the links' velocities after the move of `h` seconds.
    /// Returns the share of their energy that their debt has grown by.
    pub(crate) fn balance(&self, links: &mut [Link], work: Work, h: f64) -> f64 {
        let (center, rigid) = match self.momentum {
            Some(momentum) => {
                self.untilt(links, momentum, h);
                self.restore(links, momentum, h)
            }
            None => (self.origin, self.mount),
        };
        let carried = |link: &Link| Spatial::new(rigid.at(link.pose.center - center), rigid.angular);
        let energy = |link: &Link, velocity: Spatial| 0.5 * link.momentum(velocity).dot(velocity);
        let drift = Spatial::new(self.mount.linear, DVec3::ZERO);
        let now: f64 = links.iter().map(|link| energy(link, link.velocity - drift)).sum();
        let lag: f64 = links.iter().map(|link| 0.5 * link.last_kick.dot(link.velocity - drift)).sum();
        let old_credit = total_credit(links);
        let excess = now + lag - self.energy - work.done - old_credit;
        let spin_energy = |links: &[Link]| -> f64 {
            links.iter().map(|link| energy(link, carried(link) - Spatial::new(rigid.linear, DVec3::ZERO))).sum()
        };
        // Between steps poses are rounded to `f32`, which lifts and drops the links.
        let rounding = |link: &Link| link.last_kick.linear.length() / h * link.pose.center.length() * ROUNDING;
        // What was rightly taken earns no credit where losses are given back, or each rise would be kept and each fall refunded.
        let lost = -excess - if work.spent.is_finite() { work.spent } else { 0.0 };
        let credit = lost.min(MOST_CREDIT * now + work.waver + links.iter().map(rounding).sum::<f64>()).max(0.0);
        let own = |links: &[Link]| links.iter().map(|link| energy(link, link.velocity - carried(link))).sum::<f64>();
        let rescale = |links: &mut [Link], energy_share: f64| {
            let scale = energy_share.max(0.0).sqrt();
            links.iter_mut().for_each(|link| link.velocity = carried(link) + (link.velocity - carried(link)) * scale);
        };
        if excess <= 0.0 {
            // Light links that whip lose energy in zigzags that no move can follow. In truth those hand it back to the slower motions.
            let refund = lost - credit.max(old_credit);
            if refund > 0.0 && work.spent.is_finite() {
                rescale(links, 1.0 + (refund / own(links)).min(MOST_REFUND));
            }
            share_credit(links, credit);
            return 0.0;
        }
        // A rigid assembly has no motion of its own to give up, and owes the rest until its shape gives that back.
        let own = own(links);
        // No wavering accounts for an excess beyond all its motion. That too has gone into the springs from nowhere.
        let is_unearned = work.is_straightened || excess > self.energy.max(now);
        let in_springs = work.stored.min(if is_unearned { f64::INFINITY } else { -old_credit }).max(0.0);
        let debt = (excess - own).min(MOST_DEBT * now + MOST_SPIN_DEBT * spin_energy(links) + in_springs).max(0.0);
        rescale(links, 1.0 - excess / own);
        share_credit(links, -debt);
        (debt + old_credit.min(0.0)) / now
    }

    /// Turns an assembly that owes energy as a whole, toward spinning about its greatest moment.
    ///
    /// With the angular momentum L fixed, a rigid thing's energy follows from its orientation alone, and a turn δ changes it by
    /// δ·(ω × L). So that is where its error lies.
    fn untilt(&self, links: &mut [Link], momentum: Spatial, h: f64) {
        let debt = -total_credit(links);
        if debt <= 0.0 {
            return;
        }
        let whole = self.survey(links).0;
        let own = momentum.angular - whole.center().cross(momentum.linear);
        let inverse = whole.central_inertia().inverse();
        let (downhill, slope) = own.cross(inverse * own).normalize_and_length();
        if slope > 0.0 {
            // The valley is narrow for a slender thing, and a turn past its floor would gain energy.
            let across = downhill.cross(own);
            let angle = (debt / slope).min(slope / across.dot(inverse * across));
            // Turned faster than it spins, a long mechanism's ends would jump into what is near them.
            let angle = angle.min(MOST_TILT).min(h * (inverse * own).length());
            turn_whole(links, self.origin + whole.center(), momentum.linear / whole.mass, downhill * angle);
        }
    }

    /// The links as one body, and their momentum, about the origin.
    fn survey(&self, links: &[Link]) -> (Composite, Spatial) {
        let (mut whole, mut momentum) = (Composite::NONE, Spatial::default());
        for link in links {
            let (arm, own) = (link.pose.center - self.origin, link.momentum(link.velocity));
            whole = whole.plus(Composite::new(link.mass, link.inertia, arm), 1.0);
            momentum += Spatial::new(own.linear, own.angular + arm.cross(own.linear));
        }
        (whole, momentum)
    }

    /// Adds the rigid motion that restores the momentum after a move of `h` seconds, as far as the caps let the whole move. Returns the
    /// centre of mass, and the rigid motion that has all the momentum.
    fn restore(&self, links: &mut [Link], wanted: Spatial, h: f64) -> (DVec3, Spatial) {
        let (whole, momentum) = self.survey(links);
        let about_center = |momentum: Spatial| momentum.angular - whole.center().cross(momentum.linear);
        let (center, inertia, lost) = (self.origin + whole.center(), whole.central_inertia(), wanted - momentum);
        let inverse = (inertia + uniform(LEAST_MOMENT * trace(&inertia))).inverse();
        // Repeated, so that the floor on the moments holds back only the slender axis.
        let spin = (0..3).fold(DVec3::ZERO, |spin, _| spin + inverse * (about_center(lost) - inertia * spin));
        let found = Spatial::new(momentum.linear / whole.mass, inertia.inverse() * about_center(momentum));
        // What that leaves along the momentum is made up by spinning faster or slower as it does.
        let (spin, needs) = (found.angular + spin, about_center(wanted));
        let shortfall = needs.length() / (inertia * spin).length() - 1.0;
        let spin = spin * if shortfall.abs() < MOST_SHORTFALL { 1.0 + shortfall } else { 1.0 };
        let mut rigid = Spatial::new(wanted.linear / whole.mass, spin).capped(self.most_speeds);

        // What it leaves across the momentum shows that it whirls in the wrong plane. It is turned back, no faster than it whirls.
        let has = inertia * rigid.angular;
        let tilt = Some(has.cross(needs) / (has.length() * needs.length()))
            .filter(|tilt| tilt.length_squared() > LEAST_TILT * LEAST_TILT)
            .map(|tilt| tilt.clamp_length_max(MOST_TILT.min(h * has.length() / trace(&inertia))));
        if let Some(tilt) = tilt {
            // Far-flung links hardly whirl. What is still missing has been lost from their own spins, and goes back as a twist.
            let twist = inertia.inverse() * (needs - tilt.cross(needs) - has);
            let spins: f64 = links.iter().map(|link| link.mass * link.velocity.angular.length_squared()).sum();
            rigid.angular += twist.clamp_length_max(MOST_TWIST * (spins / whole.mass).sqrt());
            rigid = rigid.capped(self.most_speeds);
        }
        let change = rigid - found;
        links
            .iter_mut()
            .for_each(|link| link.velocity += Spatial::new(change.at(link.pose.center - center), change.angular));
        if let Some(tilt) = tilt {
            rigid.angular = turn_whole(links, center, rigid.linear, tilt) * rigid.angular;
        }
        (center, rigid)
    }
}

/// Turns the links about a `center` that moves at `drift`, with their velocities, and returns the rotation.
fn turn_whole(links: &mut [Link], center: DVec3, drift: DVec3, turn: DVec3) -> DQuat {
    let turn = Spatial::new(DVec3::ZERO, turn);
    let rotation = BodyPose::default().advanced(turn, 1.0).rotation;
    for link in links {
        link.arrive(BodyPose {
            center: center + rotation * (link.pose.center - center),
            ..link.pose.advanced(turn, 1.0)
        });
        link.velocity =
            Spatial::new(drift + rotation * (link.velocity.linear - drift), rotation * link.velocity.angular);
    }
    rotation
}
