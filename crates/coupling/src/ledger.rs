//! Keeping the momentum of particles that nothing holds.
//!
//! A solver's own passes lose a little: each constraint is solved where the last one left the particles, a crowd is slowed one-sidedly, and
//! a light body is lent inertia. But all that acted from outside is known, so what the momenta should be is known too. The shortfall is
//! given back as δvᵢ = wᵢ·(a + ω × rᵢ), where wᵢ is how much the step changed the particle's velocity. So what flew freely is left alone.
//!
//! Sums are in `f64`, in the frame that starts with the particles' centre of mass and falls freely.

use glam::{DMat3, DVec3, Vec3};

use crate::body_proxy::BodyProxy;

/// In the root mean square, a correction is at most this share of what the step itself did.
const MOST_CORRECTION: f64 = 1.0;

/// An impulse on something as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrench {
    /// Where the linear part acts.
    pub point: Vec3,
    /// The linear part.
    pub linear: Vec3,
    /// The angular part, about that point.
    pub angular: Vec3,
}

/// One particle through a step.
#[derive(Clone, Copy)]
struct Entry {
    mass: f64,
    /// Before and after. What gravity did is taken out of the second of each.
    positions: [DVec3; 2],
    velocities: [DVec3; 2],
}

/// The account of one step. Begin it, [`add`](Self::add) every particle, [`open`](Self::open) it, enter the impulses, and settle.
#[derive(Default)]
pub struct Ledger {
    entries: Vec<Entry>,
    dt: f64,
    gravity: DVec3,
    /// The frame.
    center: DVec3,
    velocity: DVec3,
    /// The momenta that the particles lack.
    shortfall: [DVec3; 2],
    /// What is added to each weight.
    floor: f64,
}

impl Ledger {
    /// Starts on a step of `dt`.
    pub fn begin(&mut self, dt: f32) {
        self.entries.clear();
        (self.dt, self.shortfall, self.floor) = (dt.into(), [DVec3::ZERO; 2], 0.0);
    }

    /// Adds a particle, as it was before the step and is after it.
    pub fn add(&mut self, mass: f32, positions: [Vec3; 2], velocities: [Vec3; 2], gravity: Vec3) {
        let ([from, to], [before, after]) = (positions.map(DVec3::from), velocities.map(DVec3::from));
        self.gravity = gravity.into();
        let (positions, velocities) = ([from, to - self.fall()], [before, after - self.gravity * self.dt]);
        self.entries.push(Entry { mass: mass.into(), positions, velocities });
    }

    fn fall(&self) -> DVec3 {
        self.gravity * (0.5 * self.dt * self.dt)
    }

    fn mass(&self) -> f64 {
        self.entries.iter().map(|entry| entry.mass).sum()
    }

    /// Sums the particles' momenta.
    pub fn open(&mut self) {
        let mean = |part: fn(&Entry) -> DVec3| {
            self.entries.iter().map(|entry| part(entry) * entry.mass).sum::<DVec3>() / self.mass()
        };
        (self.center, self.velocity) = (mean(|entry| entry.positions[0]), mean(|entry| entry.velocities[0]));
        for entry in &self.entries {
            for (end, sign) in [(0, 1.0), (1, -1.0)] {
                let momentum = (entry.velocities[end] - self.velocity) * (entry.mass * sign);
                let arm = entry.positions[end] - self.center - self.velocity * (self.dt * end as f64);
                self.shortfall = [self.shortfall[0] + momentum, self.shortfall[1] + arm.cross(momentum)];
            }
        }
    }

    /// Where the frame's origin is at the end of the step.
    fn end(&self) -> DVec3 {
        self.center + self.velocity * self.dt + self.fall()
    }

    fn enter(&mut self, arm: DVec3, [linear, angular]: [DVec3; 2]) {
        self.shortfall = [self.shortfall[0] + linear, self.shortfall[1] + angular + arm.cross(linear)];
    }

    /// Enters an impulse that the particles were due as the step began.
    pub fn enter_at_start(&mut self, point: Vec3, impulse: Vec3) {
        self.enter(point.as_dvec3() - self.center, [impulse.into(), DVec3::ZERO]);
    }

    /// Enters one that they were due as it ended.
    pub fn enter_at_end(&mut self, point: Vec3, impulse: Vec3) {
        self.enter(point.as_dvec3() - self.end(), [impulse.into(), DVec3::ZERO]);
    }

    /// Enters the reaction to all that they gave a body. With c its centre and J(t) the impulse so far, ∫c × dJ = c × J − v × ∫J·dt.
    pub fn enter_reaction(&mut self, proxy: &BodyProxy) {
        let [linear, angular] = proxy.impulse().map(DVec3::from);
        let moved = (proxy.start.velocity[0].as_dvec3() - self.velocity).cross(proxy.impulse_integral().into());
        self.enter(proxy.center.as_dvec3() - self.end(), [-linear, moved - angular]);
    }

    /// Enters another ledger's [`shortfall`](Self::shortfall), which all the particles share.
    pub fn take_over(&mut self, Wrench { point, linear, angular }: Wrench) {
        let before = self.shortfall;
        self.enter(point.as_dvec3() - self.end(), [linear.into(), angular.into()]);
        let arm = |entry: &Entry| entry.positions[0].distance_squared(self.center) * entry.mass;
        let spread = (self.entries.iter().map(arm).sum::<f64>() * self.mass()).sqrt().max(f64::MIN_POSITIVE);
        let [linear, angular] = [0, 1].map(|part| self.shortfall[part].distance(before[part]));
        self.floor += 2.0 * (linear / self.mass()).max((angular / spread).min(10.0 * linear / self.mass()));
    }

    /// What the particles lack.
    pub fn shortfall(&self) -> Wrench {
        let [linear, angular] = self.shortfall.map(|part| part.as_vec3());
        Wrench { point: self.end().as_vec3(), linear, angular }
    }

    /// What to add to the velocity of each particle, in the order of adding.
    pub fn corrections(&self) -> impl Iterator<Item = Vec3> {
        let weight = |entry: &Entry| entry.velocities[0].distance(entry.velocities[1]) + self.floor;
        let origin = self.center + self.velocity * self.dt;
        let (mut sum, mut moment, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        let outer = |arm: DVec3| DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        for entry in &self.entries {
            let (share, arm) = (entry.mass * weight(entry), entry.positions[1] - origin);
            (sum, moment, second) = (sum + share, moment + arm * share, second + outer(arm) * share);
        }
        let (middle, [linear, angular]) = (moment / sum, self.shortfall);
        let (second, angular) = (second - outer(middle) * sum, angular - middle.cross(linear));
        // A straight rope has no inertia about itself, so that is given a little.
        let inertia = DMat3::IDENTITY * (1.001 * (second.x_axis.x + second.y_axis.y + second.z_axis.z)) - second;
        let spin = Some(inertia.inverse() * angular).filter(|spin| spin.is_finite()).unwrap_or_default();
        let cut = |square: f64| (MOST_CORRECTION / square.sqrt()).min(1.0);
        let (shift, spin) =
            (linear / sum * cut((linear / sum).length_squared()), spin * cut(spin.dot(angular).abs() / sum));
        let entries = self.entries.iter().filter(move |_| (shift + spin + middle).is_finite());
        entries.map(move |entry| ((shift + spin.cross(entry.positions[1] - origin - middle)) * weight(entry)).as_vec3())
    }
}
