//! A body as the direct solver holds it for a step: its free motion, and the inertia that it is lent.

use tumult_math::Space;
use tumult_math::glam::{DMat3, DVec3};

use crate::body::data::BodyState;
use crate::body::records::SolverBody;
use crate::keys::BodyKey;
use crate::mechanism::matrix::Block;
use crate::mechanism::spatial::{BodyPose, Spatial, linear_dofs, trace, uniform};

/// The inertia of a locked axis, as a multiple of its own.
const LOCKED: f64 = 1e40;
/// The share of a change in velocity that lent inertia or mass has yet to follow after a move.
pub(crate) const LAG: f64 = 0.6;

#[derive(Clone, Default)]
pub(crate) struct Link {
    /// Its key in the records that it was read from.
    pub(crate) body: BodyKey,
    pub(crate) mass: f64,
    /// How far its cores reach from its centre, and how far it may stray from where it was looked for.
    pub(crate) arm: f64,
    pub(crate) leeway: f64,
    /// How far its surface reaches.
    pub(crate) extent: f32,
    /// Its inertia and the inverse in its own axes, and a bound below its least moment. In 2D they are the same about all axes.
    own_inertia: DMat3,
    own_inverse: DMat3,
    pub(crate) least_inertia: f64,
    /// Its inertia in world axes, at its pose.
    pub(crate) inertia: DMat3,
    /// 1 for each world axis that it can turn about, or else 0.
    pub(crate) free: DVec3,
    pub(crate) has_locked_axis: bool,
    pub(crate) is_uneven: bool,
    /// How much of its spin counts as its assembly's turning.
    pub(crate) turn_share: f64,

    /// The normal of a contact that it began the step with, on something immovable or heavier, or else zero.
    pub(crate) footing: DVec3,

    pub(crate) pose: BodyPose,
    /// Where the move in hand would take it.
    pub(crate) ahead: BodyPose,
    pub(crate) velocity: Spatial,
    /// Its velocity for the move in hand, before and after the solve.
    pub(crate) kicked: Spatial,
    pub(crate) moving: Spatial,
    /// The velocity that the caps on speed took from it in the move in hand.
    pub(crate) capped: Spatial,
    /// The impulse that forces gave it in the last move.
    pub(crate) last_kick: Spatial,
    /// That of gravity and forces, and that of the constraints that are iterated.
    pub(crate) acceleration: Spatial,
    pub(crate) iterated: Spatial,
    damping: [f64; 2],
    /// The geometric stiffness of its turning, times h².
    pub(crate) stiffness: DMat3,
    lent_inertia: DMat3,
    /// The spin of the lent inertia, less its own. It follows with a lag, which damps the zigzags that moves cannot resolve.
    pub(crate) spin_lag: DVec3,
    pub(crate) energy_credit: f64,
    /// The gyroscopic change of spin that the move in hand allows for, in its own axes.
    precession: DVec3,
}

impl Link {
    pub(crate) fn immovable<S: Space>(body: BodyKey, SolverBody { frame, motion }: SolverBody<S>) -> Self {
        let (pose, velocity) =
            (BodyPose::lift::<S>(frame.center, frame.rotation), Spatial::lift::<S>(motion.linear, motion.angular));
        Self {
            body,
            arm: frame.arm.into(),
            pose,
            ahead: pose,
            velocity,
            kicked: velocity,
            moving: velocity,
            ..Self::default()
        }
    }

    pub(crate) fn movable<S: Space>(
        body: BodyKey,
        records: SolverBody<S>,
        state: &BodyState<S>,
        gravity: S::Vector,
    ) -> Self {
        let (frame, lifted) = (records.frame, S::lift_inertia(state.inertia).to_mat3().as_dmat3());
        let is_planar = S::DIMENSIONS == 2;
        let (own_inertia, free) =
            (if is_planar { uniform(lifted.z_axis.z) } else { lifted }, S::lift_angular(state.free).as_dvec3());
        let (own_inverse, is_uneven) = (own_inertia.inverse(), !is_planar && state.uneven > 0.0);
        let spin_up = tumult_math::Inertia::apply(frame.inverse_inertia, state.torque);
        let mut link = Self {
            mass: f64::from(frame.inverse_mass).recip(),
            leeway: state.safe_travel.into(),
            extent: state.extent,
            own_inertia,
            own_inverse,
            least_inertia: if is_uneven { trace(&own_inverse).recip() } else { own_inertia.z_axis.z },
            inertia: own_inertia,
            free,
            has_locked_axis: if is_planar { free.z == 0.0 } else { free != DVec3::ONE },
            is_uneven,
            turn_share: if is_uneven { 0.5 } else { 0.0 },
            acceleration: Spatial::lift::<S>(gravity * frame.gravity_scale + state.force * frame.inverse_mass, spin_up),
            damping: [state.linear_damping.into(), state.angular_damping.into()],
            spin_lag: S::lift_angular(state.spin_lag).as_dvec3(),
            energy_credit: state.energy_credit.into(),
            stiffness: DMat3::ZERO,
            lent_inertia: DMat3::ZERO,
            ..Self::immovable(body, records)
        };
        link.arrive(link.pose);
        link
    }

    /// The greatest speed of its cores at this velocity, or no less.
    #[inline]
    pub(crate) fn top_speed(&self, velocity: Spatial) -> f64 {
        velocity.linear.length() + velocity.angular.length() * self.arm
    }

    /// Whether the move in hand, of `h` seconds, takes it past its leeway from where its velocity would.
    #[inline]
    pub(crate) fn has_swerved(&self, h: f64) -> bool {
        self.top_speed(self.moving - self.velocity) * h > self.leeway
    }

    /// Takes a new pose.
    #[inline]
    pub(crate) fn arrive(&mut self, pose: BodyPose) {
        self.pose = pose;
        if self.is_uneven {
            let axes = DMat3::from_quat(pose.rotation.normalize());
            self.inertia = axes * self.own_inertia * axes.transpose();
        }
    }

    #[inline(always)]
    pub(crate) fn momentum(&self, velocity: Spatial) -> Spatial {
        let spin = velocity.angular;
        Spatial::new(
            velocity.linear * self.mass,
            if self.is_uneven { self.inertia * spin } else { spin * self.inertia.z_axis.z },
        )
    }

    /// What an impulse would add to its velocity, if nothing held it.
    pub(crate) fn response(&self, impulse: Spatial) -> Spatial {
        let spin = self.pose.rotation * (self.own_inverse * (self.pose.rotation.conjugate() * impulse.angular));
        Spatial::new(impulse.linear / self.mass, spin * self.free)
    }

    /// Adds `h` seconds of forces and damping, as the body kernels do. `most` are the greatest speed and spin.
    #[inline]
    pub(crate) fn kick(&mut self, h: f64, most: [f64; 2]) {
        let free = self.velocity + self.acceleration * h;
        let tame = |velocity: DVec3, part: usize| {
            let velocity = if self.damping[part] > 0.0 { velocity / (1.0 + h * self.damping[part]) } else { velocity };
            // The body kernel sees an overflow too, and has the body set aside.
            if velocity.length_squared() < f32::MAX.into() { velocity } else { DVec3::ZERO }
        };
        let damped = Spatial::new(tame(free.linear, 0), tame(free.angular, 1));
        let allowed = damped.capped(most);
        (self.kicked, self.capped) = (allowed + self.iterated * h, damped - allowed);
        self.moving = self.kicked;
        self.update_precession(h);
    }

    /// In its own axes, what the spin at the start (`side` 1) or the end (−1) of the move has over the spin that turns it.
    ///
    /// A turn by h·ω with the momentum μ = I·ω starts and ends with μ ± h/2·ω × μ + h²/12·ω × (ω × μ). These are the same in the
    /// world, and the step is symplectic (Bou-Rabee and Marsden, "Hamilton-Pontryagin Integrators on Lie Groups", 2009).
    #[inline]
    fn gyroscopic(&self, h: f64, side: f64) -> DVec3 {
        let spin = self.pose.rotation.conjugate() * self.moving.angular;
        let torque = spin.cross(self.own_inertia * spin);
        self.own_inverse * (torque * (0.5 * h * side) + spin.cross(torque) * (h * h / 12.0))
    }

    /// Allows for the precession at the spin of the move in hand. Returns the angle that it amounts to, and by how much that changed.
    #[inline]
    pub(crate) fn update_precession(&mut self, h: f64) -> [f64; 2] {
        if !self.is_uneven || self.has_locked_axis {
            return [0.0; 2];
        }
        let precession = self.gyroscopic(h, 1.0);
        let change = precession - std::mem::replace(&mut self.precession, precession);
        [precession.length() * h, change.length() * h]
    }

    /// The angular impulse that no row gives in the move: of its precession, and of lent inertia against the kick.
    #[inline]
    pub(crate) fn push_in_move(&self) -> Spatial {
        let held_back = self.lent_inertia * (self.velocity.angular + self.spin_lag - self.kicked.angular);
        let precession =
            if self.is_uneven { self.pose.rotation * (self.own_inertia * self.precession) } else { DVec3::ZERO };
        Spatial::new(DVec3::ZERO, held_back - precession)
    }

    /// Makes the move in hand.
    #[inline]
    pub(crate) fn make_move(&mut self, h: f64) {
        self.spin_lag += self.velocity.angular;
        self.velocity = self.moving;
        if self.is_uneven && !self.has_locked_axis {
            self.velocity.angular += self.ahead.rotation * self.gyroscopic(h, -1.0);
        }
        self.arrive(self.ahead);
    }

    /// The same as [`push_in_move`](Self::push_in_move), for the solve after the move.
    #[inline]
    pub(crate) fn push_in_relax(&self) -> Spatial {
        Spatial::new(DVec3::ZERO, self.lent_inertia * (self.moving.angular - self.velocity.angular))
    }

    /// Ends the move and its relax.
    #[inline]
    pub(crate) fn settle(&mut self) {
        self.spin_lag = (self.spin_lag - self.velocity.angular) * LAG;
    }

    /// Lends it inertia against its geometric stiffness, and gives its mass matrix with that.
    ///
    /// A taut chain resists a zigzag with a stiffness K = Σ|force|·|lever| on each link's turning. Left explicit, that blows up once
    /// S = h²·K passes the inertia I, so I must be raised to S (Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time
    /// Constrained Multibody Dynamics", 2017). Adding S³ / (S + 2·I)² does that, and adds next to nothing where I is enough.
    #[inline]
    pub(crate) fn lend_inertia<const N: usize>(&mut self) -> Block<N> {
        let (stiffness, first, mut block) = (self.stiffness, linear_dofs(N), [[0.0; N]; N]);
        (0..first).for_each(|axis| block[axis][axis] = self.mass);
        let lock = |axis: usize| if self.free[axis] > 0.0 { 1.0 } else { LOCKED };
        if N == 3 {
            let (stiffness, inertia) = (stiffness.z_axis.z, self.inertia.z_axis.z);
            self.lent_inertia.z_axis.z = lent(stiffness, inertia);
            block[2][2] = (inertia + self.lent_inertia.z_axis.z) * lock(2);
            return block;
        }
        self.lent_inertia = if trace(&stiffness) < 0.2 * self.least_inertia {
            DMat3::ZERO
        } else {
            let share = (stiffness + self.inertia * 2.0 + uniform(1e-5 * trace(&stiffness))).inverse() * stiffness;
            share.transpose() * stiffness * share
        };
        for (axis, column) in (self.inertia + self.lent_inertia).to_cols_array_2d().iter().enumerate() {
            block[first + axis][first..].copy_from_slice(column);
            block[first + axis][first + axis] *= lock(axis);
        }
        block
    }
}

/// What must be lent to an inertia or a mass against a geometric stiffness, which is given times h².
#[inline(always)]
pub(crate) fn lent(stiffness: f64, inertia: f64) -> f64 {
    stiffness * (stiffness / (stiffness + 2.0 * inertia)).powi(2)
}
