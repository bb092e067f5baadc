//! Eight bodies' records in registers. This is the one place that knows the order of their fields.

use tumult_dynamics::solver::{BodyAccess, Side, VelocityPair};
use tumult_math::D3;
use tumult_math::simd::{Lanes, LanesSym3, Simd, Wide, Wide3, WideQuat, WideSym3};

/// What constraints change.
#[derive(Clone, Copy)]
pub(crate) struct Velocity<L: Simd> {
    pub(crate) linear: Wide3<L>,
    pub(crate) angular: Wide3<L>,
    /// The first two components of the turn, which share a quad with the angular velocity.
    turn: [Wide<L>; 2],
}

impl<L: Simd> Velocity<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D3>, side: Side) -> Self {
        let ([x, y, z, spin_x], [spin_y, spin_z, turn_x, turn_y]) =
            (bodies.motion(simd, side, 0), bodies.motion(simd, side, 1));
        Self { linear: Wide3 { x, y, z }, angular: Wide3 { x: spin_x, y: spin_y, z: spin_z }, turn: [turn_x, turn_y] }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D3>, side: Side) {
        let Self { linear, angular, turn } = self;
        bodies.set_motion(side, 0, [linear.x, linear.y, linear.z, angular.x]);
        bodies.set_motion(side, 1, [angular.y, angular.z, turn[0], turn[1]]);
    }

    /// The velocity of the point at `arm`.
    #[inline(always)]
    pub(crate) fn at(self, arm: Wide3<L>) -> Wide3<L> {
        self.linear + self.angular.cross(arm)
    }
}

/// How far the step has taken the bodies so far.
#[derive(Clone, Copy)]
pub(crate) struct DeltaPose<L: Simd> {
    pub(crate) shift: Wide3<L>,
    pub(crate) turn: Wide3<L>,
}

impl<L: Simd> DeltaPose<L> {
    #[inline(always)]
    pub(crate) fn gather(velocity: &Velocity<L>, bodies: &BodyAccess<D3>, side: Side) -> Self {
        let [turn_z, x, y, z] = bodies.motion(velocity.linear.x.simd(), side, 2);
        Self { shift: Wide3 { x, y, z }, turn: Wide3 { x: velocity.turn[0], y: velocity.turn[1], z: turn_z } }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, velocity: &Velocity<L>, bodies: &mut BodyAccess<D3>, side: Side) {
        bodies.set_motion(side, 1, [velocity.angular.y, velocity.angular.z, self.turn.x, self.turn.y]);
        bodies.set_motion(side, 2, [self.turn.z, self.shift.x, self.shift.y, self.shift.z]);
    }
}

#[inline(always)]
fn quaternion<L: Simd>([x, y, z, w]: [Wide<L>; 4]) -> WideQuat<L> {
    WideQuat { axis: Wide3 { x, y, z }, w }
}

#[inline(always)]
fn quad<L: Simd>(rotation: WideQuat<L>) -> [Wide<L>; 4] {
    [rotation.axis.x, rotation.axis.y, rotation.axis.z, rotation.w]
}

/// The rotations that the step has reached.
#[inline(always)]
pub(crate) fn rotation<L: Simd>(simd: L, bodies: &BodyAccess<D3>, side: Side) -> WideQuat<L> {
    quaternion(bodies.motion(simd, side, 3))
}

#[inline(always)]
pub(crate) fn set_rotation<L: Simd>(bodies: &mut BodyAccess<D3>, side: Side, rotation: WideQuat<L>) {
    bodies.set_motion(side, 3, quad(rotation));
}

/// The pose of the centres of mass at the start of the step, and the inverse masses.
#[derive(Clone, Copy)]
pub(crate) struct StartPose<L: Simd> {
    pub(crate) rotation: WideQuat<L>,
    pub(crate) center: Wide3<L>,
    pub(crate) inverse_mass: Wide<L>,
}

impl<L: Simd> StartPose<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D3>, side: Side) -> Self {
        let [x, y, z, inverse_mass] = bodies.frame(simd, side, 1);
        Self { rotation: quaternion(bodies.frame(simd, side, 0)), center: Wide3 { x, y, z }, inverse_mass }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D3>, side: Side) {
        bodies.set_frame(side, 0, quad(self.rotation));
        bodies.set_frame(side, 1, [self.center.x, self.center.y, self.center.z, self.inverse_mass]);
    }
}

/// The rest of how the bodies answer to pushes.
#[derive(Clone, Copy)]
pub(crate) struct MassProps<L: Simd> {
    pub(crate) inverse_inertia: WideSym3<L>,
    pub(crate) gravity_scale: Wide<L>,
    pub(crate) arm: Wide<L>,
}

impl<L: Simd> MassProps<L> {
    #[inline(always)]
    pub(crate) fn gather(simd: L, bodies: &BodyAccess<D3>, side: Side) -> Self {
        let ([x, y, z, yz], [zx, xy, gravity_scale, arm]) = (bodies.frame(simd, side, 2), bodies.frame(simd, side, 3));
        Self {
            inverse_inertia: WideSym3 { diagonal: Wide3 { x, y, z }, products: Wide3 { x: yz, y: zx, z: xy } },
            gravity_scale,
            arm,
        }
    }

    #[inline(always)]
    pub(crate) fn scatter(self, bodies: &mut BodyAccess<D3>, side: Side) {
        let WideSym3 { diagonal, products } = self.inverse_inertia;
        bodies.set_frame(side, 2, [diagonal.x, diagonal.y, diagonal.z, products.x]);
        bodies.set_frame(side, 3, [products.y, products.z, self.gravity_scale, self.arm]);
    }
}

/// The inverse masses and inertias of both bodies of eight constraints.
#[derive(Clone, Copy, Default)]
pub(crate) struct InvMass {
    pub(crate) linear: [Lanes; 2],
    pub(crate) angular: [LanesSym3; 2],
}

impl InvMass {
    /// Reads them from the bodies, and returns their placements.
    #[inline(always)]
    pub(crate) fn gather<L: Simd>(&mut self, simd: L, bodies: &BodyAccess<D3>) -> (StartPose<L>, StartPose<L>) {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        self.linear[0].store(a.inverse_mass);
        self.linear[1].store(b.inverse_mass);
        self.angular[0].store(MassProps::gather(simd, bodies, Side::A).inverse_inertia);
        self.angular[1].store(MassProps::gather(simd, bodies, Side::B).inverse_inertia);
        (a, b)
    }

    /// Multiplies each body's by a factor.
    #[inline(always)]
    pub(crate) fn scale<L: Simd>(&mut self, factors: [Wide<L>; 2]) {
        for (side, factor) in factors.into_iter().enumerate() {
            let WideSym3 { diagonal, products } = self.angular[side].load(factor.simd());
            self.linear[side].store(self.linear[side].load(factor.simd()) * factor);
            self.angular[side].store(WideSym3 { diagonal: diagonal * factor, products: products * factor });
        }
    }

    /// What a unit impulse between two points does to their relative velocity.
    #[inline(always)]
    pub(crate) fn between<L: Simd>(&self, arm_a: Wide3<L>, arm_b: Wide3<L>) -> WideSym3<L> {
        let simd = arm_a.x.simd();
        let linear = self.linear[0].load(simd) + self.linear[1].load(simd);
        let turning = self.angular[0].load(simd).at_arm(arm_a).plus(self.angular[1].load(simd).at_arm(arm_b));
        WideSym3 { diagonal: turning.diagonal + Wide3 { x: linear, y: linear, z: linear }, ..turning }
    }

    /// What a unit angular impulse between the bodies does to their relative angular velocity.
    #[inline(always)]
    pub(crate) fn turning<L: Simd>(&self, simd: L) -> WideSym3<L> {
        self.angular[0].load(simd).plus(self.angular[1].load(simd))
    }
}

/// The velocities of both bodies of eight constraints.
#[derive(Clone, Copy)]
pub struct Velocities<L: Simd> {
    pub(crate) a: Velocity<L>,
    pub(crate) b: Velocity<L>,
}

impl<L: Simd> VelocityPair<D3, L> for Velocities<L> {
    #[inline(always)]
    fn gather(simd: L, bodies: &BodyAccess<D3>) -> Self {
        Self { a: Velocity::gather(simd, bodies, Side::A), b: Velocity::gather(simd, bodies, Side::B) }
    }

    #[inline(always)]
    fn scatter(self, bodies: &mut BodyAccess<D3>) {
        self.a.scatter(bodies, Side::A);
        self.b.scatter(bodies, Side::B);
    }
}

impl<L: Simd> Velocities<L> {
    /// Gives the second bodies `impulse` and the first its opposite.
    #[inline(always)]
    pub(crate) fn push(&mut self, inv_mass: &InvMass, impulse: Wide3<L>) {
        let simd = impulse.x.simd();
        self.a.linear -= impulse * inv_mass.linear[0].load(simd);
        self.b.linear += impulse * inv_mass.linear[1].load(simd);
    }

    /// Gives the second bodies the angular impulse `on_b`, and the first the opposite of `on_a`.
    #[inline(always)]
    pub(crate) fn twist(&mut self, inv_mass: &InvMass, on_a: Wide3<L>, on_b: Wide3<L>) {
        let simd = on_a.x.simd();
        self.a.angular -= inv_mass.angular[0].load(simd).apply(on_a);
        self.b.angular += inv_mass.angular[1].load(simd).apply(on_b);
    }
}
