//! Takes out what a move has added to an assembly's energy, and gives back the momentum that it lost.
//!
//! A move keeps both while its bodies turn little. But lent inertia holds some of each, a contact's levers lag, and an impact can
//! be too sharp for any move. So the velocities are projected back, after Dinev and others ("FEPR: Fast Energy Projection for
//! Real-Time Simulation of Deformable Objects", 2018). Both corrections keep every lock: one is a rigid motion, and the other scales.

use tumult_math::glam::DVec3;

use crate::mechanism::link::Link;
use crate::mechanism::spatial::{BodyPose, Composite, Spatial, trace, uniform};

/// The correcting spin takes each moment of inertia to be at least this share of their sum, or it would spin up a straight chain.
const LEAST_MOMENT: f64 = 0.002;

/// Energy wavers from move to move, and taking away each rise would drain it. So this share of it may be lost and gained back.
const MOST_CREDIT: f64 = 0.005;
const MOST_DEBT: f64 = 0.01;
/// The most that a move turns an assembly to pay a debt, in radians.
const MOST_TILT: f64 = 0.02;
const MOST_REFINEMENT: f64 = 4.0;
/// A few roundings of a coordinate, as a share of it.
const ROUNDING: f64 = 16.0 * f32::EPSILON as f64;

/// What an assembly had as a move began.
pub(crate) struct Ledger {
    /// Its kinetic energy before the kick, with the work that forces do in the move.
    energy: f64,
    origin: DVec3,
    /// Its momentum about `origin` after the kick, if nothing outside holds it. A cap on one link's speed must not take from that.
    momentum: Option<Spatial>,
    most_speeds: [f64; 2],
}

/// How many times shorter than usual the moves of these links should be. One that owes energy has shown that they are too long.
pub(crate) fn refinement(links: &[Link]) -> f64 {
    if links[0].energy_credit >= 0.0 {
        return 1.0;
    }
    let energy: f64 = links.iter().map(|link| 0.5 * link.momentum(link.velocity).dot(link.velocity)).sum();
    let debt = -links.iter().map(|link| link.energy_credit).sum::<f64>();
    1.0 + MOST_REFINEMENT * (debt / (MOST_DEBT * energy)).min(1.0)
}

impl Ledger {
    /// Reads the movable links once a move has been found, and before it is made.
    ///
    /// A kick P does the work P·v through the move's velocity v. But velocities lag poses by half a move, so what symplectic Euler
    /// keeps is the energy plus P·v / 2, at the velocities before and after.
    pub(crate) fn open(links: &mut [Link], is_free: bool, most_speeds: [f64; 2]) -> Self {
        let (origin, mut energy, mut momentum) = (links[0].pose.center, 0.0, Spatial::default());
        for link in links {
            let (before, kicked) = (link.momentum(link.velocity), link.momentum(link.kicked));
            link.last_kick = kicked - before;
            energy += 0.5 * kicked.dot(link.velocity) + link.last_kick.dot(link.moving);
            if is_free {
                let capped = std::mem::take(&mut link.capped);
                let own = kicked + link.momentum(capped);
                momentum += Spatial::new(own.linear, own.angular + (link.pose.center - origin).cross(own.linear));
            }
        }
        Self { energy, origin, momentum: is_free.then_some(momentum), most_speeds }
    }

    /// Corrects the links' velocities after the move of `h` seconds, in which springs, motors and conveyors did no more than `work`.
    pub(crate) fn balance(&self, links: &mut [Link], work: f64, h: f64) {
        let (center, rigid) = match self.momentum {
            Some(momentum) => {
                self.untilt(links, momentum);
                self.restore(links, momentum)
            }
            None => (self.origin, Spatial::default()),
        };
        let carried = |link: &Link| Spatial::new(rigid.at(link.pose.center - center), rigid.angular);
        let energy = |link: &Link, velocity: Spatial| 0.5 * link.momentum(velocity).dot(velocity);
        let now: f64 = links.iter().map(|link| energy(link, link.velocity)).sum();
        let lag: f64 = links.iter().map(|link| 0.5 * link.last_kick.dot(link.velocity)).sum();
        let excess = now + lag - self.energy - work - links.iter().map(|link| link.energy_credit).sum::<f64>();
        // Between steps poses are rounded to `f32`, which lifts and drops the links.
        let rounding = |link: &Link| link.last_kick.linear.length() / h * link.pose.center.length() * ROUNDING;
        let credit =
            (-excess).min(MOST_CREDIT * now + links.iter().map(rounding).sum::<f64>()).max(0.0) / links.len() as f64;
        links.iter_mut().for_each(|link| link.energy_credit = credit);
        if excess > 0.0 {
            let own: f64 = links.iter().map(|link| energy(link, link.velocity - carried(link))).sum();
            // A rigid assembly has no motion of its own to give up. It owes the rest, and only past a limit must its spin pay,
            // though never for what its springs claim to have taken.
            let excess = excess.min(own.max(excess + work.min(0.0)));
            let debt = (excess - own).clamp(0.0, MOST_DEBT * now);
            let spin = if excess - own <= MOST_DEBT * now { rigid.angular } else { DVec3::ZERO };
            let carried = |link: &Link| Spatial::new(rigid.linear + spin.cross(link.pose.center - center), spin);
            let own: f64 = links.iter().map(|link| energy(link, link.velocity - carried(link))).sum();
            let (scale, credit) = ((1.0 - (excess - debt) / own).max(0.0).sqrt(), -debt / links.len() as f64);
            for link in links {
                (link.velocity, link.energy_credit) = (carried(link) + (link.velocity - carried(link)) * scale, credit);
            }
        }
    }

    /// Turns an assembly that owes energy as a whole, toward spinning about its greatest moment.
    ///
    /// With the angular momentum L fixed, a rigid thing's energy follows from its orientation alone, and a turn δ changes it by
    /// δ·(ω × L). So that is where its error lies.
    fn untilt(&self, links: &mut [Link], momentum: Spatial) {
        let debt = -links.iter().map(|link| link.energy_credit).sum::<f64>();
        if debt <= 0.0 {
            return;
        }
        let whole = links.iter().fold(Composite::NONE, |whole, link| {
            whole.plus(Composite::new(link.mass, link.inertia, link.pose.center - self.origin), 1.0)
        });
        let (center, own) = (self.origin + whole.center(), momentum.angular - whole.center().cross(momentum.linear));
        let (downhill, slope) = own.cross(whole.central_inertia().inverse() * own).normalize_and_length();
        if slope == 0.0 {
            return;
        }
        let turn = Spatial::new(DVec3::ZERO, downhill * (debt / slope).min(MOST_TILT));
        let (rotation, drift) = (BodyPose::default().advanced(turn, 1.0).rotation, momentum.linear / whole.mass);
        for link in links {
            link.arrive(BodyPose {
                center: center + rotation * (link.pose.center - center),
                ..link.pose.advanced(turn, 1.0)
            });
            link.velocity =
                Spatial::new(drift + rotation * (link.velocity.linear - drift), rotation * link.velocity.angular);
        }
    }

    /// Adds the rigid motion that restores the momentum, as far as the caps let the whole move. Returns the centre of mass, and the
    /// rigid motion that has all the momentum.
    fn restore(&self, links: &mut [Link], wanted: Spatial) -> (DVec3, Spatial) {
        let (mut whole, mut momentum) = (Composite::NONE, Spatial::default());
        for link in &*links {
            let (arm, own) = (link.pose.center - self.origin, link.momentum(link.velocity));
            whole = whole.plus(Composite::new(link.mass, link.inertia, arm), 1.0);
            momentum += Spatial::new(own.linear, own.angular + arm.cross(own.linear));
        }
        let about_center = |momentum: Spatial| momentum.angular - whole.center().cross(momentum.linear);
        let (center, inertia, lost) = (self.origin + whole.center(), whole.central_inertia(), wanted - momentum);
        let inverse = (inertia + uniform(LEAST_MOMENT * trace(&inertia))).inverse();
        // Repeated, so that the floor on the moments holds back only the slender axis.
        let spin = (0..3).fold(DVec3::ZERO, |spin, _| spin + inverse * (about_center(lost) - inertia * spin));
        let found = Spatial::new(momentum.linear / whole.mass, inertia.inverse() * about_center(momentum));
        let rigid = (found + Spatial::new(lost.linear / whole.mass, spin)).capped(self.most_speeds);
        let change = rigid - found;
        links
            .iter_mut()
            .for_each(|link| link.velocity += Spatial::new(change.at(link.pose.center - center), change.angular));
        (center, rigid)
    }
}
