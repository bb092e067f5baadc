//! Solves eight point constraints, each of which holds a point of one body on a point of another.
//!
//! The error is C = (xB + rB) − (xA + rA), and its rate is (vB + ωB × rB) − (vA + ωA × rA). So the Jacobian is
//! J = (−1, r̃A, 1, −r̃B), and the effective mass is the inverse of K = (1/mA + 1/mB)·1 − r̃A·IA⁻¹·r̃A − r̃B·IB⁻¹·r̃B.
//! r̃ is the matrix of r ×. Both are worked out again after each sub-step's move.

use tumult_dynamics::solver::{Batch, ConstraintKernel, PointConstraint, Side, SubStep};
use tumult_math::D3;
use tumult_math::simd::{Lanes3, LanesSym3, Simd, Wide3};

use crate::records::{DeltaPose, InvMass, Velocities, rotation};

pub enum PointJoints {}

#[derive(Clone, Default)]
#[repr(C)]
pub struct Rows {
    inv_mass: InvMass,
    /// From each centre to the pin, in world axes.
    arms: [Lanes3; 2],
    mass: LanesSym3,
    gap: Lanes3,
    impulse: Lanes3,
    /// The bodies repeat the last sub-step's impulse along the old arms. These moments move it to the new ones.
    warm_start_correction: [Lanes3; 2],
    /// From centre to centre at the start of the step.
    between: Lanes3,
}

type PointJointBatch<'a> = Batch<'a, D3, PointConstraint<D3>, Rows>;

impl Rows {
    #[inline(always)]
    fn measure<L: Simd>(&mut self, between: Wide3<L>, a: Wide3<L>, b: Wide3<L>) {
        self.mass.store(self.inv_mass.between(a, b).inverse_or_zero());
        self.arms[0].store(a);
        self.arms[1].store(b);
        self.gap.store(between + (b - a));
    }

    #[inline(always)]
    fn push<L: Simd>(&self, velocities: &mut Velocities<L>, impulse: Wide3<L>) {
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
        let simd = velocities.a.linear.x.simd();
        let drift = velocities.b.at(self.arms[1].load(simd)) - velocities.a.at(self.arms[0].load(simd));
        let old = self.impulse.load(simd);
        let new = (old - self.mass.load(simd).apply(drift + self.gap.load(simd) * bias_rate)) * share;
        self.impulse.store(new);
        self.push(velocities, new - old);
    }
}

impl ConstraintKernel<D3> for PointJoints {
    type State = PointConstraint<D3>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut PointJointBatch, step: &SubStep<D3>) {
        let (a, b) = rows.inv_mass.gather(simd, bodies);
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
        step: &SubStep<D3>,
    ) {
        rows.solve(velocities, step.joint.bias_rate, step.joint.mass_scale);
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut PointJointBatch, velocities: &Velocities<L>) {
        let arm_a = rotation(simd, bodies, Side::A).rotate(state.anchors[0].load(simd));
        let arm_b = rotation(simd, bodies, Side::B).rotate(state.anchors[1].load(simd));
        rows.warm_start_correction[0].store((arm_a - rows.arms[0].load(simd)).cross(rows.impulse.load(simd)));
        rows.warm_start_correction[1].store((arm_b - rows.arms[1].load(simd)).cross(rows.impulse.load(simd)));
        let shift = DeltaPose::gather(&velocities.b, bodies, Side::B).shift
            - DeltaPose::gather(&velocities.a, bodies, Side::A).shift;
        rows.measure(rows.between.load(simd) + shift, arm_a, arm_b);
    }

    #[inline(always)]
    fn relax<L: Simd>(_: L, Batch { rows, .. }: &mut PointJointBatch, velocities: &mut Velocities<L>, _: &SubStep<D3>) {
        rows.solve(velocities, 0.0, 1.0);
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut PointJointBatch, step: &SubStep<D3>) {
        state.force.store(step.force(state.force.load(simd), rows.impulse.load(simd)));
    }
}
