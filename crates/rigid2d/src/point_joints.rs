//! Solves eight point constraints, each of which holds a point of one body on a point of another.
//!
//! The error is C = (xB + rB) − (xA + rA), and its rate is (vB + ωB × rB) − (vA + ωA × rA). So the Jacobian is
//! J = (−1, r̃A, 1, −r̃B), and the effective mass is the inverse of K = (1/mA + 1/mB)·1 − r̃A·IA⁻¹·r̃A − r̃B·IB⁻¹·r̃B.
//! r̃ is the matrix of r ×. Both are worked out again after each sub-step's move.

use tumult_dynamics::solver::{Batch, ConstraintKernel, PointConstraint, Side, SubStep};
use tumult_math::D2;
use tumult_math::simd::{Lanes, Lanes2, Simd, Wide, Wide2};

use crate::records::{DeltaPose, InvMass, MassProps, StartPose, Velocities};

pub enum PointJoints {}

#[derive(Clone, Default)]
#[repr(C)]
pub struct Rows {
    inv_mass: InvMass,
    /// From each centre to the pin, in world axes.
    arms: [Lanes2; 2],
    /// The entries xx, xy and yy of the effective mass.
    mass: [Lanes; 3],
    gap: Lanes2,
    impulse: Lanes2,
    /// The bodies repeat the last sub-step's impulse along the old arms. These moments move it to the new ones.
    warm_start_correction: [Lanes; 2],
    /// From centre to centre at the start of the step.
    between: Lanes2,
}

type PointJointBatch<'a> = Batch<'a, D2, PointConstraint<D2>, Rows>;

impl Rows {
    #[inline(always)]
    fn measure<L: Simd>(&mut self, between: Wide2<L>, a: Wide2<L>, b: Wide2<L>) {
        let simd = a.x.simd();
        let linear = self.inv_mass.linear[0].load(simd) + self.inv_mass.linear[1].load(simd);
        let (turn_a, turn_b) = (a * self.inv_mass.angular[0].load(simd), b * self.inv_mass.angular[1].load(simd));
        let (xx, yy) = (linear + turn_a.y * a.y + turn_b.y * b.y, linear + turn_a.x * a.x + turn_b.x * b.x);
        let xy = turn_a.x * a.y + turn_b.x * b.y;
        let scale = (xx * yy - xy * xy).recip_or_zero();
        self.mass[0].store(yy * scale);
        self.mass[1].store(xy * scale);
        self.mass[2].store(xx * scale);
        self.arms[0].store(a);
        self.arms[1].store(b);
        self.gap.store(between + (b - a));
    }

    #[inline(always)]
    fn push<L: Simd>(&self, velocities: &mut Velocities<L>, impulse: Wide2<L>) {
        let simd = impulse.x.simd();
        velocities.push(&self.inv_mass, impulse);
        velocities.twist(
            &self.inv_mass,
            self.arms[0].load(simd).cross(impulse),
            self.arms[1].load(simd).cross(impulse),
        );
    }

    #[inline(always)]
    fn solve<L: Simd>(&mut self, velocities: &mut Velocities<L>, bias_rate: f32, share: f32) {
        let simd = velocities.a.angular.simd();
        let drift = velocities.b.at(self.arms[1].load(simd)) - velocities.a.at(self.arms[0].load(simd));
        let Wide2 { x, y } = drift + self.gap.load(simd) * bias_rate;
        let mass: [Wide<L>; 3] = [self.mass[0].load(simd), self.mass[1].load(simd), self.mass[2].load(simd)];
        let old = self.impulse.load(simd);
        let new = (old - Wide2 { x: mass[0] * x + mass[1] * y, y: mass[1] * x + mass[2] * y }) * share;
        self.impulse.store(new);
        self.push(velocities, new - old);
    }
}

impl ConstraintKernel<D2> for PointJoints {
    type State = PointConstraint<D2>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut PointJointBatch, step: &SubStep<D2>) {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        rows.inv_mass.store(MassProps::gather(simd, bodies, Side::A), MassProps::gather(simd, bodies, Side::B));
        rows.between.store(b.center - a.center);
        rows.measure(
            b.center - a.center,
            a.rotation.rotate(state.anchors[0].load(simd)),
            b.rotation.rotate(state.anchors[1].load(simd)),
        );
        rows.impulse.store(state.force.load(simd) * step.h);
    }

    #[inline(always)]
    fn warm_start<L: Simd>(simd: L, Batch { rows, .. }: &mut PointJointBatch, velocities: &mut Velocities<L>) {
        rows.push(velocities, rows.impulse.load(simd));
    }

    #[inline(always)]
    fn carry<L: Simd>(simd: L, Batch { rows, .. }: &mut PointJointBatch, velocities: &mut Velocities<L>) {
        velocities.twist(
            &rows.inv_mass,
            rows.warm_start_correction[0].load(simd),
            rows.warm_start_correction[1].load(simd),
        );
    }

    #[inline(always)]
    fn solve<L: Simd>(
        _: L,
        Batch { rows, .. }: &mut PointJointBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
    ) {
        rows.solve(velocities, step.joint.bias_rate, step.joint.mass_scale);
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut PointJointBatch, _: &Velocities<L>) {
        let (a, b) = (DeltaPose::gather(simd, bodies, Side::A), DeltaPose::gather(simd, bodies, Side::B));
        let arms = [a.rotation.rotate(state.anchors[0].load(simd)), b.rotation.rotate(state.anchors[1].load(simd))];
        for (side, arm) in arms.into_iter().enumerate() {
            rows.warm_start_correction[side].store((arm - rows.arms[side].load(simd)).cross(rows.impulse.load(simd)));
        }
        rows.measure(rows.between.load(simd) + (b.shift - a.shift), arms[0], arms[1]);
    }

    #[inline(always)]
    fn relax<L: Simd>(_: L, Batch { rows, .. }: &mut PointJointBatch, velocities: &mut Velocities<L>, _: &SubStep<D2>) {
        rows.solve(velocities, 0.0, 1.0);
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut PointJointBatch, step: &SubStep<D2>) {
        state.force.store(step.force(state.force.load(simd), rows.impulse.load(simd)));
    }
}
