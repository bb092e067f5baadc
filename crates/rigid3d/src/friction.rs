//! The friction of eight contacts: one anchor for sliding, a twist about the normal, and resistance to rolling.

use tumult_dynamics::solver::{ContactLanes, SubStep, would_creep};
use tumult_math::D3;
use tumult_math::simd::{Lanes, Lanes3, LanesSym3, Mask, Simd, Wide, Wide3, WideQuat, WideSym3};

use crate::records::{InvMass, Velocities};

#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Friction {
    /// Whether any lane has a conveyor, a rider or rolling resistance.
    has_extras: bool,
    coefficient: Lanes,
    /// From each centre to the anchor.
    arms: [Lanes3; 2],
    /// The impulse that stops a slip, which it also projects onto the contact's plane.
    mass: LanesSym3,
    /// The least that the anchor weighs in any direction of the plane.
    least_mass: Lanes,
    impulse: Lanes3,
    twist_mass: Lanes,
    twist_impulse: Lanes,

    /// The slip that it aims at, and what each sub-step adds to that.
    conveyor: Lanes3,
    veer: Lanes3,
    rolling_mass: LanesSym3,
    rolling_impulse: Lanes3,
}

/// What the normal impulses allow.
#[derive(Clone, Copy)]
pub(crate) struct NormalImpulse<L: Simd> {
    /// Their sum.
    pub(crate) impulse: Wide<L>,
    /// The sum of each times its distance from the anchor, unless there is only one point.
    pub(crate) moment: Option<Wide<L>>,
}

impl Friction {
    /// `axes` is the first bodies' rotation, and `spin` their spin where they carry the second ones. Those cross them at the
    /// velocity `course`, and may be `riders`, which turn with them.
    #[inline(always)]
    pub(crate) fn prepare<L: Simd>(
        &mut self,
        state: &ContactLanes<D3>,
        inv_mass: &InvMass,
        (normal, axes): (Wide3<L>, WideQuat<L>),
        arms: [Wide3<L>; 2],
        (spin, course, riders): (Wide3<L>, Wide3<L>, Mask<L>),
        step: &SubStep<D3>,
    ) {
        let (simd, manifold) = (normal.x.simd(), &state.manifold);
        let (response, [u, v]) = (inv_mass.between(arms[0], arms[1]), normal.tangents());
        let (along_u, vv) = (response.apply(u), response.apply(v).dot(v));
        let (uu, uv) = (along_u.dot(u), along_u.dot(v));
        // The inverse of the 2 × 2 response, written as two outer products.
        let first = uu.recip_or_zero();
        let slope = uv * first;
        self.mass
            .store(WideSym3::outer(u, first).plus(WideSym3::outer(v - u * slope, (vv - uv * slope).recip_or_zero())));
        self.least_mass.store((uu.max(vv) + uv.abs()).recip_or_zero());
        self.coefficient = manifold.friction;
        self.arms[0].store(arms[0]);
        self.arms[1].store(arms[1]);
        // The force that takes a rider round has turned with it since the last step.
        let force = state.friction_force.load(simd);
        let force = force + spin.cross(force) * riders.select(step.dt, 0.0);
        self.impulse.store((force - normal * normal.dot(force)) * step.h);

        self.twist_mass.store(inv_mass.turning(simd).apply(normal).dot(normal).recip_or_zero());
        self.twist_impulse.store(manifold.count.load(simd).gt(1.0).select(state.twist_torque.load(simd) * step.h, 0.0));

        let (conveyor, rolling) = (manifold.conveyor.load(simd), manifold.rolling.load(simd));
        let centripetal = spin.cross(course);
        let veer = centripetal * would_creep(centripetal.dot(centripetal), step).select(1.0, 0.0);
        self.has_extras = (conveyor.dot(conveyor) + veer.dot(veer) + rolling).gt(0.0).any();
        if self.has_extras {
            // A rider's way is a chord, which is shorter than the tangent by this in the mean.
            let shortfall = spin.cross(veer) * riders.select(step.dt * step.dt / 6.0, 0.0);
            self.conveyor.store(axes.rotate(conveyor) - veer * (0.5 * step.h) + shortfall);
            self.veer.store(veer * step.h);
            // Locked axes leave the matrix singular. A little on its diagonal lets the free ones be solved.
            let turning = inv_mass.turning(simd);
            let least = (turning.diagonal.x + turning.diagonal.y + turning.diagonal.z) * 1e-3;
            self.rolling_mass.store(
                WideSym3 { diagonal: turning.diagonal + Wide3 { x: least, y: least, z: least }, ..turning }
                    .inverse_or_zero(),
            );
            self.rolling_impulse.store(state.rolling_torque.load(simd) * rolling.gt(0.0).select(step.h, 0.0));
        }
    }

    #[inline(always)]
    fn apply<L: Simd>(
        &self,
        inv_mass: &InvMass,
        velocities: &mut Velocities<L>,
        impulse: Wide3<L>,
        couple: Option<Wide3<L>>,
    ) {
        let simd = impulse.x.simd();
        let (mut on_a, mut on_b) = (self.arms[0].load(simd).cross(impulse), self.arms[1].load(simd).cross(impulse));
        if let Some(couple) = couple {
            (on_a, on_b) = (on_a + couple, on_b + couple);
        }
        velocities.push(inv_mass, impulse);
        velocities.twist(inv_mass, on_a, on_b);
    }

    #[inline(always)]
    pub(crate) fn warm_start<L: Simd>(&self, inv_mass: &InvMass, normal: Wide3<L>, velocities: &mut Velocities<L>) {
        let simd = normal.x.simd();
        let mut couple = normal * self.twist_impulse.load(simd);
        if self.has_extras {
            couple += self.rolling_impulse.load(simd);
        }
        self.apply(inv_mass, velocities, self.impulse.load(simd), Some(couple));
    }

    #[inline(always)]
    pub(crate) fn solve<L: Simd>(
        &mut self,
        state: &ContactLanes<D3>,
        inv_mass: &InvMass,
        normal: Wide3<L>,
        load: NormalImpulse<L>,
        velocities: &mut Velocities<L>,
    ) {
        let simd = normal.x.simd();
        if let Some(moment) = load.moment {
            let old = self.twist_impulse.load(simd);
            let spin = normal.dot(velocities.b.angular - velocities.a.angular);
            let new = (old - self.twist_mass.load(simd) * spin).clamp_abs(self.coefficient.load(simd) * moment);
            self.twist_impulse.store(new);
            velocities.twist(inv_mass, normal * (new - old), normal * (new - old));
        }
        if self.has_extras {
            let old = self.rolling_impulse.load(simd);
            let stop = self.rolling_mass.load(simd).apply(velocities.b.angular - velocities.a.angular);
            let new = (old - stop).clamp_length(state.manifold.rolling.load(simd) * load.impulse);
            self.rolling_impulse.store(new);
            velocities.twist(inv_mass, new - old, new - old);
        }

        let mut slip = velocities.b.at(self.arms[1].load(simd)) - velocities.a.at(self.arms[0].load(simd));
        if self.has_extras {
            self.conveyor.store(self.conveyor.load(simd) + self.veer.load(simd));
            slip -= self.conveyor.load(simd);
        }
        let (old, limit) = (self.impulse.load(simd), self.coefficient.load(simd) * load.impulse);
        let sticking = old - self.mass.load(simd).apply(slip);
        // Clamping the sticking impulse would bend sliding friction away from the slip, and bodies off their course.
        let sliding = (old - (slip - normal * normal.dot(slip)) * self.least_mass.load(simd)).clamp_length(limit);
        let new = sliding.or_else(sticking.dot(sticking).gt(limit * limit), sticking);
        self.impulse.store(new);
        self.apply(inv_mass, velocities, new - old, None);
    }

    #[inline(always)]
    pub(crate) fn save<L: Simd>(&self, simd: L, state: &mut ContactLanes<D3>, step: &SubStep<D3>) {
        state.friction_force.store(step.force(state.friction_force.load(simd), self.impulse.load(simd)));
        state.twist_torque.store(step.force(state.twist_torque.load(simd), self.twist_impulse.load(simd)));
        if self.has_extras {
            state.rolling_torque.store(step.force(state.rolling_torque.load(simd), self.rolling_impulse.load(simd)));
        }
    }
}
