//! Takes out what a move has added to an assembly's energy, and gives back the angular momentum that it lost.
//!
//! A move keeps both while its bodies turn little. But lent inertia holds some of each, a contact's levers lag, and an impact can
//! be too sharp for any move. So the velocities are projected back, after Dinev and others ("FEPR: Fast Energy Projection for
//! Real-Time Simulation of Deformable Objects", 2018). Both corrections keep every lock: one is a rigid spin, and the other scales.

use tumult_math::glam::DVec3;

use crate::mechanism::link::Link;
use crate::mechanism::spatial::{Composite, Spatial, trace, uniform};

/// The correcting spin takes each moment of inertia to be at least this share of their sum, or it would spin up a straight chain.
const LEAST_MOMENT: f64 = 0.02;

/// Energy wavers from move to move, and taking away each rise would drain it. So this share of it may be lost and gained back.
const MOST_CREDIT: f64 = 0.005;
const MOST_DEBT: f64 = 0.01;
/// A few roundings of a coordinate, as a share of it.
const ROUNDING: f64 = 16.0 * f32::EPSILON as f64;

/// What an assembly had as a move began.
pub(crate) struct Ledger {
    /// Its kinetic energy before the kick, with the work that forces do in the move.
    energy: f64,
    origin: DVec3,
    /// Its angular momentum about `origin` after the kick, if nothing outside holds it.
    angular_momentum: Option<DVec3>,
}

impl Ledger {
    /// Reads the movable links once a move has been found, and before it is made.
    ///
    /// A kick P does the work P·v through the move's velocity v. But velocities lag poses by half a move, so what symplectic Euler
    /// keeps is the energy plus P·v / 2, at the velocities before and after.
    pub(crate) fn open(links: &mut [Link], is_free: bool) -> Self {
        let (origin, mut energy, mut angular_momentum) = (links[0].pose.center, 0.0, DVec3::ZERO);
        for link in links {
            let (before, kicked) = (link.momentum(link.velocity), link.momentum(link.kicked));
            link.last_kick = kicked - before;
            energy += 0.5 * kicked.dot(link.velocity) + link.last_kick.dot(link.moving);
            angular_momentum += kicked.angular + (link.pose.center - origin).cross(kicked.linear);
        }
        Self { energy, origin, angular_momentum: is_free.then_some(angular_momentum) }
    }

    /// Corrects the links' velocities after the move of `h` seconds, in which springs, motors and conveyors did no more than `work`.
    pub(crate) fn balance(&self, links: &mut [Link], work: f64, h: f64) {
        let (center, rigid) = match self.angular_momentum {
            Some(angular_momentum) => self.restore(links, angular_momentum),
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
            // A rigid assembly has no motion of its own to give up. It owes the rest, and only past a limit must its spin pay.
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

    /// Adds the spin that restores the angular momentum. Returns the centre of mass, and the rigid motion that has both momenta.
    fn restore(&self, links: &mut [Link], angular_momentum: DVec3) -> (DVec3, Spatial) {
        let (mut whole, mut momentum) = (Composite::NONE, Spatial::default());
        for link in &*links {
            let (arm, own) = (link.pose.center - self.origin, link.momentum(link.velocity));
            whole = whole.plus(Composite::new(link.mass, link.inertia, arm), 1.0);
            momentum += Spatial::new(own.linear, own.angular + arm.cross(own.linear));
        }
        let (center, inertia) = (self.origin + whole.center(), whole.central_inertia());
        let (inverse, lost) =
            ((inertia + uniform(LEAST_MOMENT * trace(&inertia))).inverse(), angular_momentum - momentum.angular);
        // Repeated, so that the floor on the moments holds back only the slender axis.
        let spin = (0..3).fold(DVec3::ZERO, |spin, _| spin + inverse * (lost - inertia * spin));
        links.iter_mut().for_each(|link| link.velocity += Spatial::new(spin.cross(link.pose.center - center), spin));
        let about_center = momentum.angular - whole.center().cross(momentum.linear);
        (center, Spatial::new(momentum.linear / whole.mass, inertia.inverse() * about_center + spin))
    }
}
