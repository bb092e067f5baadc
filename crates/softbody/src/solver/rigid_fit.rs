//! The rigid motion that best fits some particles: v = P/M and ω = I⁻¹·L, about their centre of mass.

use tumult_coupling::SpatialVector;
use tumult_math::glam::{Mat3, Vec3};
use tumult_math::{Inertia, Sym3};

/// Pins resist a turn that would move them as if they had this many times the inertia of the whole.
const PIN_WEIGHT: f32 = 100.0;

/// A motion as a rigid body.
#[derive(Clone, Copy, Default)]
pub(crate) struct RigidMotion {
    pub(crate) center: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
}

impl RigidMotion {
    pub(crate) fn at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center)
    }
}

/// Finds the rigid motion that has the momenta of some particles.
#[derive(Clone, Default)]
pub(crate) struct RigidFit {
    mass: f32,
    moment: Vec3,
    inertia: Sym3,
    momenta: SpatialVector,
}

impl RigidFit {
    /// Adds a particle, which should be near the origin.
    pub(crate) fn add(&mut self, at: Vec3, velocity: Vec3, mass: f32) {
        (self.mass, self.moment) = (self.mass + mass, self.moment + at * mass);
        self.inertia = self.inertia + Sym3::of_point(at) * mass;
        self.momenta = [self.momenta[0] + velocity * mass, self.momenta[1] + at.cross(velocity) * mass];
    }

    pub(crate) fn mass(&self) -> f32 {
        self.mass
    }

    fn center(&self) -> Vec3 {
        self.moment / self.mass
    }

    fn central_inertia(&self) -> Sym3 {
        self.inertia + Sym3::of_point(self.center()) * -self.mass
    }

    /// The spin that has an angular momentum. A straight rope has no inertia about itself, so that is given a little.
    fn spin(&self, inertia: Sym3, momentum: Vec3, floor: f32) -> Vec3 {
        let scale = inertia.mean().max(1e-4 * self.inertia.mean()).max(1e-30).recip();
        let spin = ((inertia * scale).to_mat3() + Mat3::IDENTITY * floor).inverse() * (momentum * scale);
        if spin.is_finite() { spin } else { Vec3::ZERO }
    }

    /// What an impulse about their centre of mass would add to their velocities.
    pub(crate) fn response(&self, [linear, angular]: SpatialVector) -> SpatialVector {
        [linear / self.mass, self.spin(self.central_inertia(), angular, 1e-4)]
    }

    pub(crate) fn motion(&self) -> RigidMotion {
        let ([linear, angular], center) = (self.momenta, self.center());
        let [velocity, spin] = self.response([linear, angular - center.cross(linear)]);
        RigidMotion { center, velocity, spin }
    }

    /// The mean motion of pins, which each weigh one, and whose holders' spins have this sum.
    pub(crate) fn carried(&self, spins: Vec3) -> RigidMotion {
        RigidMotion { center: self.center(), velocity: self.momenta[0] / self.mass, spin: spins / self.mass }
    }

    /// The best fit of those that go with some `pins`: their motion, and a turn about their point or their line.
    pub(crate) fn swinging_from(&self, pins: &Self, carried: RigidMotion) -> RigidMotion {
        let (own, arm) = (self.motion(), self.center() - carried.center);
        let (central, slip) = (self.central_inertia(), (own.velocity - carried.at(own.center)) * self.mass);
        let momentum = central.apply(own.spin - carried.spin) + arm.cross(slip);
        let (inertia, spread) = (central + Sym3::of_point(arm) * self.mass, pins.central_inertia());
        let weight =
            if pins.mass > 1.0 && spread.mean() > 0.0 { PIN_WEIGHT * inertia.mean() / spread.mean() } else { 0.0 };
        RigidMotion { spin: carried.spin + self.spin(inertia + spread * weight, momentum, 1e-5), ..carried }
    }
}
