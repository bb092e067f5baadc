//! Eight bodies' records in registers. This is the one place that knows the order of their fields.

use tumult_dynamics::solver::{BodyAccess, Side, VelocityPair};
use tumult_math::D2;
use tumult_math::simd::{Lanes, Simd, Wide, Wide2};

/// What constraints change.
#[derive(Clone, Copy)]
pub(crate) struct Velocity<L: Simd> {
    pub(crate) linear: Wide2<L>,
    pub(crate) angular: Wide<L>,
    /// The angle turned in this step so far.
    pub(crate) turn: Wide<L>,
}

impl<L: Simd> Velocity<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D2>, side: Side) -> Self {
        let [x, y, angular, turn] = bodies.motion(simd, side, 0);
        Self { linear: Wide2 { x, y }, angular, turn }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D2>, side: Side) {
        bodies.set_motion(side, 0, [self.linear.x, self.linear.y, self.angular, self.turn]);
    }

    /// The velocity of the point at `arm`.
    #[inline(always)]
    pub(crate) fn at(self, arm: Wide2<L>) -> Wide2<L> {
        Wide2 { x: self.linear.x - self.angular * arm.y, y: self.linear.y + self.angular * arm.x }
    }
}

/// Where the step has taken the bodies so far.
#[derive(Clone, Copy)]
pub(crate) struct DeltaPose<L: Simd> {
    pub(crate) shift: Wide2<L>,
    pub(crate) rotation: Wide2<L>,
}

impl<L: Simd> DeltaPose<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D2>, side: Side) -> Self {
        let [x, y, cos, sin] = bodies.motion(simd, side, 1);
        Self { shift: Wide2 { x, y }, rotation: Wide2 { x: cos, y: sin } }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D2>, side: Side) {
        bodies.set_motion(side, 1, [self.shift.x, self.shift.y, self.rotation.x, self.rotation.y]);
    }
}

/// The pose of the centres of mass at the start of the step.
#[derive(Clone, Copy)]
pub(crate) struct StartPose<L: Simd> {
    pub(crate) rotation: Wide2<L>,
    pub(crate) center: Wide2<L>,
}

impl<L: Simd> StartPose<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D2>, side: Side) -> Self {
        let [cos, sin, x, y] = bodies.frame(simd, side, 0);
        Self { rotation: Wide2 { x: cos, y: sin }, center: Wide2 { x, y } }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D2>, side: Side) {
        bodies.set_frame(side, 0, [self.rotation.x, self.rotation.y, self.center.x, self.center.y]);
    }
}

/// How the bodies answer to pushes.
#[derive(Clone, Copy)]
pub(crate) struct MassProps<L: Simd> {
    pub(crate) inverse_mass: Wide<L>,
    pub(crate) inverse_inertia: Wide<L>,
    pub(crate) gravity_scale: Wide<L>,
    pub(crate) arm: Wide<L>,
}

impl<L: Simd> MassProps<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D2>, side: Side) -> Self {
        let [inverse_mass, inverse_inertia, gravity_scale, arm] = bodies.frame(simd, side, 1);
        Self { inverse_mass, inverse_inertia, gravity_scale, arm }
    }
}

/// The inverse masses and inertias of both bodies of eight constraints.
#[derive(Clone, Copy, Default)]
pub(crate) struct InvMass {
    pub(crate) linear: [Lanes; 2],
    pub(crate) angular: [Lanes; 2],
}

impl InvMass {
    #[inline(always)]
    pub(crate) fn store<L: Simd>(&mut self, a: MassProps<L>, b: MassProps<L>) {
        self.linear[0].store(a.inverse_mass);
        self.linear[1].store(b.inverse_mass);
        self.angular[0].store(a.inverse_inertia);
        self.angular[1].store(b.inverse_inertia);
    }
}

/// The velocities of both bodies of eight constraints.
#[derive(Clone, Copy)]
pub struct Velocities<L: Simd> {
    pub(crate) a: Velocity<L>,
    pub(crate) b: Velocity<L>,
}

impl<L: Simd> VelocityPair<D2, L> for Velocities<L> {
    #[inline(always)]
    fn gather(simd: L, bodies: &BodyAccess<D2>) -> Self {
        Self { a: Velocity::gather(simd, bodies, Side::A), b: Velocity::gather(simd, bodies, Side::B) }
    }

    #[inline(always)]
    fn scatter(self, bodies: &mut BodyAccess<D2>) {
        self.a.scatter(bodies, Side::A);
        self.b.scatter(bodies, Side::B);
    }
}

impl<L: Simd> Velocities<L> {
    /// Gives the second bodies `impulse` and the first its opposite.
    #[inline(always)]
    pub(crate) fn push(&mut self, inv_mass: &InvMass, impulse: Wide2<L>) {
        let simd = impulse.x.simd();
        self.a.linear -= impulse * inv_mass.linear[0].load(simd);
        self.b.linear += impulse * inv_mass.linear[1].load(simd);
    }

    /// Gives the second bodies the angular impulse `on_b`, and the first the opposite of `on_a`.
    #[inline(always)]
    pub(crate) fn twist(&mut self, inv_mass: &InvMass, on_a: Wide<L>, on_b: Wide<L>) {
        let simd = on_a.simd();
        self.a.angular -= on_a * inv_mass.angular[0].load(simd);
        self.b.angular += on_b * inv_mass.angular[1].load(simd);
    }
}
