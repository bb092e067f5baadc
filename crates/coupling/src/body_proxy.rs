//! A particle solver's own copy of a rigid body.
//!
//! A proxy knows the axes that joints lock it along against immovable bodies, and projects those out of every change of velocity. It has
//! no other joints or contacts, so it predicts their effect from the last step. There the body's velocity changed
//! by Δv under a known acceleration a, so its constraints supplied the rest:
//!
//! ```text
//! support = Δv / dt − a
//! ```
//!
//! The proxy accelerates by a + support, so a steady load does not move it. Sizes of accelerations are compared in the
//! mass norm, |a|² = aᵀMa. If fixed ground supplied most of the support, it becomes a one-sided constraint instead: the
//! proxy cannot gain velocity into the ground, however light it is.

use glam::{Quat, Vec3};

use crate::slender::{Slender, Spindle};
use crate::surroundings::{BodyImpulse, BodyMotion, SpatialVector, Walker};
use tumult_core::BodyId;
use tumult_math::simd::{Simd, Wide3};
use tumult_math::{Inertia, Rotation, Sym3};

/// Joints and contacts are trusted to go on resisting with up to this many times the load. More was an impact.
const STEADY_SUPPORT: f32 = 1.5;
/// Ground that took this much of the load, and of the body's own weight, is trusted to take any more.
const FIRM_SUPPORT: f32 = 0.5;
/// A body is bouncing if both its speed, and the change in that in the last step, are this many times what gravity gives in one.
const BOUNCING: f32 = 3.0;

/// What a solver remembers of a body from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProxyHistory {
    /// The body.
    pub body: BodyId,
    /// Its velocities when the step began.
    pub velocity: SpatialVector,
    /// The acceleration that the solver knew of: all but that from joints and contacts.
    pub load: SpatialVector,
    /// The length of the step.
    pub dt: f32,
}

tumult_core::archivable!([] ProxyHistory { body, velocity, load, dt });

impl Default for ProxyHistory {
    fn default() -> Self {
        Self { body: BodyId::from_bits(0), velocity: SpatialVector::default(), load: SpatialVector::default(), dt: 0.0 }
    }
}

/// A local copy of a rigid body.
///
/// In each sub-step, call [`apply_impulse`](Self::apply_impulse) for forces, then [`advance`](Self::advance), then
/// [`apply_position_impulse`](Self::apply_position_impulse) for position corrections.
#[derive(Clone, Copy, Debug)]
pub struct BodyProxy {
    /// The body.
    pub body: BodyId,
    /// Its centre of mass, from the solver's origin.
    pub center: Vec3,
    /// Its rotation.
    pub rotation: Quat,
    /// Its velocities.
    pub velocity: SpatialVector,
    /// The body as it was when the step began.
    pub start: BodyMotion,
    acceleration: SpatialVector,
    ground: Option<Restraint>,
    locks: Locks,
    inverse_inertia: Sym3,
    /// It has one if it is slender, and may turn freely.
    spindle: Option<Spindle>,
    impulse: SpatialVector,
    /// The sum of each impulse times how long it has acted for.
    impulse_integral: SpatialVector,
    elapsed: f32,
    /// What `impulse_integral` would be for a steady force of one.
    uniform_integral: f32,
}

/// A direction in which something holds a body.
#[derive(Clone, Copy, Debug, Default)]
struct Restraint {
    /// As an acceleration.
    direction: SpatialVector,
    /// As a force, scaled so that its product with `direction` is one.
    dual: SpatialVector,
}

/// The directions in which a body cannot move, made orthogonal in the mass norm by Gram-Schmidt.
#[derive(Clone, Copy, Debug, Default)]
struct Locks {
    all: [Restraint; 6],
    count: usize,
}

impl Locks {
    fn of(body: &BodyMotion) -> Self {
        let mut locks = Self::default();
        for lock in body.locks {
            let known = &locks.all[..locks.count];
            let force =
                known.iter().fold(lock, |force, held| add_scaled(force, held.dual, -dot(force, held.direction)));
            let direction = free_response(body, force);
            // One that repeats the others is left with only rounding.
            if dot(force, direction) > 1e-4 * dot(lock, free_response(body, lock)) {
                let dual = add_scaled(SpatialVector::default(), force, dot(force, direction).recip());
                locks.all[locks.count] = Restraint { direction, dual };
                locks.count += 1;
            }
        }
        locks
    }

    /// What they leave of a change in velocity.
    #[inline]
    fn leave(&self, change: SpatialVector) -> SpatialVector {
        self.all[..self.count].iter().fold(change, |left, held| add_scaled(left, held.direction, -dot(held.dual, left)))
    }
}

fn free_response(body: &BodyMotion, [linear, angular]: SpatialVector) -> SpatialVector {
    [linear * body.inverse_mass, body.inverse_inertia.apply(angular)]
}

fn dot(a: SpatialVector, b: SpatialVector) -> f32 {
    a[0].dot(b[0]) + a[1].dot(b[1])
}

fn add_scaled([linear, angular]: SpatialVector, other: SpatialVector, scale: f32) -> SpatialVector {
    [linear + other[0] * scale, angular + other[1] * scale]
}

impl BodyProxy {
    pub(crate) fn new(body: BodyId, mut start: BodyMotion, origin: Vec3, last: Option<&ProxyHistory>) -> Self {
        let (locks, weight) = (Locks::of(&start), dot(start.acceleration, force_for(&start, start.acceleration)));
        start.acceleration = locks.leave(start.acceleration);
        let at_rest = add_scaled(SpatialVector::default(), start.acceleration, if start.asleep { -1.0 } else { 0.0 });
        let (support, load) =
            last.map_or((at_rest, start.acceleration), |last| (support(&start, &locks, last), last.load));
        let (held, loaded) = (dot(support, force_for(&start, support)), dot(load, force_for(&start, load)).max(weight));
        // What has just been knocked about is not resting on the ground, whatever that did to it.
        let is_bouncing = last.is_some_and(|last| {
            let is_fast = |velocity| dot(velocity, force_for(&start, velocity)) > (BOUNCING * last.dt).powi(2) * weight;
            is_fast(start.velocity) && is_fast(add_scaled(start.velocity, last.velocity, -1.0))
        });
        let support = if is_bouncing && start.grounded { SpatialVector::default() } else { support };
        let ground = (start.grounded && !is_bouncing && held > FIRM_SUPPORT * FIRM_SUPPORT * loaded && held > 1e-20)
            .then(|| Restraint {
                direction: support,
                dual: add_scaled(SpatialVector::default(), force_for(&start, support), held.recip()),
            });
        let acceleration = add_scaled(start.acceleration, support, if ground.is_some() { 0.0 } else { 1.0 });
        let (center, (impulse, impulse_integral)) = (start.center - origin, Default::default());
        let BodyMotion { rotation, velocity, inverse_inertia, .. } = start;
        let spindle = Slender::of(inverse_inertia).filter(|_| locks.count == 0).map(Spindle::new);
        Self {
            body,
            center,
            rotation,
            velocity,
            start,
            acceleration,
            ground,
            locks,
            inverse_inertia,
            spindle,
            impulse,
            impulse_integral,
            elapsed: 0.0,
            uniform_integral: 0.0,
        }
    }

    /// A character, which does not turn. Its support needs no guessing, since it knows whether it stands.
    pub(crate) fn of_walker(body: BodyId, motion: BodyMotion, walker: Walker, origin: Vec3) -> Self {
        let Walker { inverse_mass, up, velocity, acceleration, is_standing, .. } = walker;
        let (velocity, acceleration) = ([velocity, motion.velocity[1]], [acceleration, Vec3::ZERO]);
        let start = BodyMotion { velocity, acceleration, inverse_mass, asleep: false, ..motion };
        let ground = is_standing.then_some(Restraint { direction: [up, Vec3::ZERO], dual: [up, Vec3::ZERO] });
        Self { ground, ..Self::new(body, start, origin, None) }
    }

    /// Whether particles can move it.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.start.inverse_mass > 0.0
    }

    /// Whether it can move at all in this step.
    #[inline]
    pub fn can_move(&self) -> bool {
        self.is_dynamic() || self.velocity != SpatialVector::default()
    }

    /// Its inverse inertia, in world axes.
    #[inline]
    pub fn inverse_inertia(&self) -> Sym3 {
        self.inverse_inertia
    }

    /// The velocity of its parts at eight points.
    #[inline(always)]
    pub fn velocity_at<L: Simd>(&self, points: Wide3<L>) -> Wide3<L> {
        let simd = points.x.simd();
        Wide3::splat(simd, self.velocity[0])
            + Wide3::splat(simd, self.velocity[1]).cross(points - Wide3::splat(simd, self.center))
    }

    /// What an impulse does to its velocities.
    #[inline]
    pub fn velocity_change(&self, impulse: SpatialVector) -> SpatialVector {
        self.locks.leave([impulse[0] * self.start.inverse_mass, self.inverse_inertia.apply(impulse[1])])
    }

    /// Whether the ground or a joint takes most of a push along the unit `direction`.
    #[inline]
    pub fn is_backed(&self, direction: Vec3) -> bool {
        self.ground.is_some_and(|ground| ground.direction[0].normalize_or_zero().dot(direction) < -FIRM_SUPPORT)
            || self.velocity_change([direction, Vec3::ZERO])[0].dot(direction) < 0.01 * self.start.inverse_mass
    }

    /// The impulse that it has been given in this step.
    #[inline]
    pub fn impulse(&self) -> SpatialVector {
        self.impulse
    }

    /// The sum of each linear impulse times how long it has acted for.
    pub(crate) fn impulse_integral(&self) -> Vec3 {
        self.impulse_integral[0]
    }

    /// Whether it flies freely, as far as it knows.
    #[inline]
    pub fn is_loose(&self) -> bool {
        self.is_dynamic() && !self.start.grounded && self.start.walker.is_none()
    }

    /// Gives it an impulse.
    #[inline]
    pub fn apply_impulse(&mut self, impulse: SpatialVector) {
        let angular = self.spindle.as_mut().map_or(impulse[1], |spindle| spindle.take(impulse[1]));
        self.impulse = add_scaled(self.impulse, [impulse[0], angular], 1.0);
        self.accelerate(self.velocity_change(impulse), 1.0);
    }

    /// Applies an impulse J so that, over a sub-step of `h`, the body takes only these `shares` s of its linear and
    /// angular acceleration.
    ///
    /// With F the other forces, that needs J' + F·h = s·(J + F·h), so J' = s·J − (1 − s)·F·h. The body moves as one of
    /// 1/s times the mass would, and its equilibrium, where J = −F·h, is unchanged.
    pub fn apply_scaled_impulse(&mut self, impulse: SpatialVector, shares: [f32; 2], h: f32) {
        let others = force_for(&self.start, self.acceleration);
        self.apply_impulse([0, 1].map(|part| impulse[part] * shares[part] - others[part] * (h * (1.0 - shares[part]))));
    }

    fn accelerate(&mut self, acceleration: SpatialVector, time: f32) {
        self.velocity = add_scaled(self.velocity, acceleration, time);
        if let Some(Restraint { direction, dual }) = self.ground {
            // Project out the velocity gained into the ground since the step began.
            let sinking = dot(dual, add_scaled(self.start.velocity, self.velocity, -1.0));
            self.velocity = add_scaled(self.velocity, direction, sinking.max(0.0));
        }
    }

    /// Damps its velocity at `rate`, in 1/s, times the share of its weight that `impulse` supported in a sub-step of
    /// `h`.
    pub fn damp_supported(&mut self, impulse: Vec3, rate: f32, h: f32) {
        let weight = self.start.acceleration[0].length() * h;
        if rate > 0.0 && weight > 0.0 {
            let borne = (impulse.length() * self.start.inverse_mass / weight).min(1.0);
            self.apply_impulse(add_scaled(
                SpatialVector::default(),
                force_for(&self.start, self.velocity),
                -(rate * h * borne).min(1.0),
            ));
        }
    }

    /// Accelerates and moves it through a sub-step of `h` seconds.
    pub fn advance(&mut self, h: f32) {
        if self.can_move() {
            self.accelerate(self.acceleration, h);
            self.spindle.iter_mut().for_each(|spindle| spindle.expect_turn(self.velocity[1] * h));
            self.impulse_integral = add_scaled(self.impulse_integral, self.impulse, h);
            self.displace(add_scaled(SpatialVector::default(), self.velocity, h));
        }
        self.elapsed += h;
        self.uniform_integral += self.elapsed * h;
    }

    /// Gives it an impulse as if that had come before the sub-step of `h` that it has just taken.
    pub fn apply_position_impulse(&mut self, impulse: SpatialVector, h: f32) {
        let (before, given) = (self.velocity, self.impulse);
        self.apply_impulse(impulse);
        self.impulse_integral = add_scaled(self.impulse_integral, add_scaled(self.impulse, given, -1.0), h);
        self.displace(add_scaled(SpatialVector::default(), add_scaled(self.velocity, before, -1.0), h));
    }

    /// Moves it by a shift and a turn.
    pub fn displace(&mut self, [shift, turn]: SpatialVector) {
        self.center += shift;
        if turn != Vec3::ZERO {
            let turned = |spindle: &mut Spindle| spindle.turn(turn, &mut self.velocity[1]);
            let rotation = self.spindle.as_mut().map_or_else(|| Quat::from_turn(turn), turned);
            self.rotation = rotation.compose(self.rotation).normalized();
            self.spindle.iter().for_each(|spindle| self.inverse_inertia = spindle.inverse_inertia());
        }
    }

    /// The step's net impulse, and what to remember. It is `None` unless the body is dynamic.
    ///
    /// An impulse Jᵢ that acts for the last tᵢ of the step moves the body by M⁻¹·Jᵢ·tᵢ. `lead` is Σ Jᵢ·tᵢ less the same
    /// sum for a constant force of equal impulse, so that the world can end its step where the proxy did. What the
    /// world will give as a force is taken to act in sub-steps, and the rest evenly.
    pub(crate) fn outcome(&self) -> Option<(BodyImpulse, ProxyHistory)> {
        (self.is_dynamic() && self.elapsed > 0.0).then(|| {
            let (dt, impulse) = (self.elapsed, self.impulse);
            let (angular, twist) =
                self.spindle.map_or((impulse[1], Vec3::ZERO), |it| (it.carried_back(impulse[1]), it.twist()));
            let change = self.locks.leave(free_response(&self.start, [impulse[0], angular]));
            let load = add_scaled(self.start.acceleration, change, dt.recip());
            let weight = self.acceleration[0] * (dt / self.start.inverse_mass);
            let share = -impulse[0].dot(weight) / weight.length_squared();
            let bearing = if self.start.is_alone && share > 0.0 { -weight * share.min(1.0) } else { Vec3::ZERO };
            let steady = if self.start.is_alone { [bearing, Vec3::ZERO] } else { impulse };
            let lead = add_scaled(self.impulse_integral, impulse, -0.5 * dt);
            let lead = add_scaled(lead, steady, 0.5 * dt - self.uniform_integral / dt);
            // The timing of an impulse makes no difference to a body that the ground holds still.
            let lead = if self.ground.is_some() { SpatialVector::default() } else { lead };
            let reaction = BodyImpulse { impulse, lead, bearing, twist };
            (reaction, ProxyHistory { body: self.body, velocity: self.start.velocity, load, dt })
        })
    }
}

/// The force that gives a body an acceleration.
fn force_for(body: &BodyMotion, [linear, angular]: SpatialVector) -> SpatialVector {
    let mass = if body.inverse_mass > 0.0 { body.inverse_mass.recip() } else { 0.0 };
    // In `f32`, a stick's determinant would be lost in rounding. An axis that it cannot turn about takes no torque.
    let turns = Vec3::from(body.inverse_inertia.diagonal.cmpgt(Vec3::ZERO));
    let inverse = (body.inverse_inertia + Sym3::from_diagonal(Vec3::ONE - turns)).to_mat3().as_dmat3();
    let torque = (inverse.inverse() * (angular * turns).as_dvec3()).as_vec3();
    [linear * mass, if torque.is_finite() { torque } else { Vec3::ZERO }]
}

/// The acceleration that joints and contacts gave a body in the last step, and so will probably give it in this one.
fn support(now: &BodyMotion, locks: &Locks, last: &ProxyHistory) -> SpatialVector {
    let change = add_scaled(now.velocity, last.velocity, -1.0);
    let mut support =
        locks.leave(add_scaled(add_scaled(SpatialVector::default(), change, last.dt.recip()), last.load, -1.0));
    if now.is_alone {
        // Water or a field may bear it, but its spin changes mostly by precession.
        support[1] = Vec3::ZERO;
    }
    let size = |acceleration: SpatialVector| dot(acceleration, force_for(now, acceleration)).max(0.0).sqrt();
    let (wanted, allowed) = (size(support), STEADY_SUPPORT * size(last.load));
    add_scaled(SpatialVector::default(), support, if wanted > allowed { allowed / wanted } else { 1.0 })
}
