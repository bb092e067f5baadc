//! The Jacobians of eight generic joints, for their three degrees of freedom (DOFs): two linear, then the angle.
//!
//! A linear DOF along the first body's axis u has the coordinate u·d, where d is the gap between the anchors. As u turns
//! with that body, its Jacobian is (−u, −(rA + d) × u, u, rB × u). The angle's is (0, −1, 0, 1). [`AxisSolver`] does the rest.

use tumult_dynamics::solver::{
    AxisSolver, Batch, ConstraintKernel, GenericJoint, GenericJointLanes, JacobianKind, Side, SubStep,
};
use tumult_math::D2;
use tumult_math::glam::Vec2;
use tumult_math::simd::{Lanes, Lanes2, Simd, Wide, Wide2};

use crate::records::{DeltaPose, InvMass, MassProps, StartPose, Velocities};

pub enum GenericJoints {}

/// What an impulse gives the second body, and the opposite of what it gives the first.
#[derive(Clone, Copy, Default)]
struct Wrench {
    linear: Lanes2,
    angular: [Lanes; 2],
}

#[derive(Clone, Default)]
pub struct Rows {
    inv_mass: InvMass,
    /// Those of a unit impulse on each DOF.
    directions: [Wrench; 3],
    dofs: AxisSolver<3>,
    /// The bodies repeat the last sub-step's impulse along the old directions. This moves it to the new ones.
    warm_start_correction: Wrench,
    /// The centres at the start of the step.
    centers: [Lanes2; 2],
    /// The angle at the start of the step.
    first_angle: Lanes,
    arm_b: Lanes2,
    /// The second body's impulse, and angular impulse about its anchor, over the step.
    total_linear: Lanes2,
    total_angular: Lanes,
}

type GenericJointBatch<'a> = Batch<'a, D2, GenericJoint<D2>, Rows>;

impl Wrench {
    #[inline(always)]
    fn set<L: Simd>(&mut self, linear: Wide2<L>, angular: [Wide<L>; 2]) {
        self.linear.store(linear);
        self.angular[0].store(angular[0]);
        self.angular[1].store(angular[1]);
    }

    #[inline(always)]
    fn apply<L: Simd>(&self, inv_mass: &InvMass, velocities: &mut Velocities<L>) {
        let simd = velocities.a.angular.simd();
        velocities.push(inv_mass, self.linear.load(simd));
        velocities.twist(inv_mass, self.angular[0].load(simd), self.angular[1].load(simd));
    }
}

impl Rows {
    /// `base` plus the wrench of an impulse on each DOF.
    #[inline(always)]
    fn sum<L: Simd>(&self, mut base: Wrench, impulses: [Wide<L>; 3]) -> Wrench {
        let simd = impulses[0].simd();
        for (direction, impulse) in self.directions.iter().zip(impulses) {
            base.linear.store(base.linear.load(simd) + direction.linear.load(simd) * impulse);
            for side in 0..2 {
                base.angular[side].store(base.angular[side].load(simd) + direction.angular[side].load(simd) * impulse);
            }
        }
        base
    }

    /// Finds the linear coordinates, the directions and the responses, after the bodies have moved by `a` and `b`.
    #[inline(always)]
    fn measure<L: Simd>(&mut self, state: &GenericJointLanes<D2>, a: DeltaPose<L>, b: DeltaPose<L>) {
        let simd = a.shift.x.simd();
        let arms = [a.rotation.rotate(state.anchors[0].load(simd)), b.rotation.rotate(state.anchors[1].load(simd))];
        let gap = (self.centers[1].load(simd) - self.centers[0].load(simd)) + (b.shift - a.shift) + (arms[1] - arms[0]);
        let (mut first, zero) = (a.rotation.rotate(state.axes[0].load(simd)), Wide2::splat(simd, Vec2::ZERO));
        self.arm_b.store(arms[1]);

        let rods = JacobianKind::Distance.lanes(simd, state);
        if rods.any() {
            let length = gap.length();
            first = (gap * length.recip_or_zero()).or_else(rods & length.gt(0.0), first);
        }
        for (index, axis) in [first, first.perp()].into_iter().enumerate() {
            self.directions[index].set(axis, [(arms[0] + gap).cross(axis), arms[1].cross(axis)]);
            self.dofs.coordinates[index].store(gap.dot(axis));
        }

        self.directions[2].set(zero, [Wide::splat(simd, 1.0); 2]);

        let inverse_mass = self.inv_mass.linear[0].load(simd) + self.inv_mass.linear[1].load(simd);
        for i in 0..3 {
            for j in 0..=i {
                let (p, q) = (&self.directions[i], &self.directions[j]);
                let mut response = if i == j && i < 2 { inverse_mass } else { zero.x };
                for side in 0..2 {
                    response += p.angular[side].load(simd)
                        * q.angular[side].load(simd)
                        * self.inv_mass.angular[side].load(simd);
                }
                self.dofs.response[i][j].store(response);
                self.dofs.response[j][i].store(response);
            }
        }
        self.dofs.factor(simd, &state.dofs);
    }

    #[inline(always)]
    fn solve<L: Simd>(
        &mut self,
        state: &GenericJointLanes<D2>,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
        biased: bool,
    ) {
        let (Velocities { a, b }, simd) = (*velocities, velocities.a.angular.simd());
        let mut speeds = [a.angular; 3];
        for (speed, Wrench { linear, angular }) in speeds.iter_mut().zip(&self.directions) {
            *speed = linear.load(simd).dot(b.linear - a.linear)
                + (angular[1].load(simd) * b.angular - angular[0].load(simd) * a.angular);
        }
        let changes = self.dofs.solve(&state.dofs, speeds, step, biased);
        self.sum(Wrench::default(), changes).apply(&self.inv_mass, velocities);
    }
}

impl ConstraintKernel<D2> for GenericJoints {
    type State = GenericJoint<D2>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut GenericJointBatch, step: &SubStep<D2>) {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        rows.inv_mass.store(MassProps::gather(simd, bodies, Side::A), MassProps::gather(simd, bodies, Side::B));
        rows.centers[0].store(a.center);
        rows.centers[1].store(b.center);
        (rows.total_linear, rows.total_angular) = Default::default();
        rows.dofs.begin(simd, &state.dofs, step.h);
        let relative =
            a.rotation.rotate(state.axes[0].load(simd)).unrotate(b.rotation.rotate(state.axes[1].load(simd)));
        let last = JacobianKind::Pose.lanes(simd, state).select(0.0, rows.dofs.coordinates[2].load(simd));
        rows.first_angle.store(relative.y.atan2(relative.x).unwrapped(last));
        rows.dofs.coordinates[2] = rows.first_angle;
        let shift = Wide2::splat(simd, Vec2::ZERO);
        rows.measure(state, DeltaPose { shift, rotation: a.rotation }, DeltaPose { shift, rotation: b.rotation });
    }

    #[inline(always)]
    fn warm_start<L: Simd>(simd: L, batch: &mut GenericJointBatch, velocities: &mut Velocities<L>) {
        batch.rows.warm_start_correction = batch.rows.sum(Wrench::default(), batch.rows.dofs.impulses(simd));
        Self::carry(simd, batch, velocities);
    }

    #[inline(always)]
    fn carry<L: Simd>(_: L, Batch { rows, .. }: &mut GenericJointBatch, velocities: &mut Velocities<L>) {
        rows.warm_start_correction.apply(&rows.inv_mass, velocities);
    }

    #[inline(always)]
    fn solve<L: Simd>(
        _: L,
        Batch { state, rows, .. }: &mut GenericJointBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
    ) {
        rows.solve(state, velocities, step, true);
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut GenericJointBatch, velocities: &Velocities<L>) {
        let impulses = rows.dofs.impulses(simd);
        let undone = rows.sum(Wrench::default(), [-impulses[0], -impulses[1], -impulses[2]]);
        let (a, b) = (DeltaPose::gather(simd, bodies, Side::A), DeltaPose::gather(simd, bodies, Side::B));
        rows.dofs.coordinates[2].store(rows.first_angle.load(simd) + (velocities.b.turn - velocities.a.turn));
        rows.measure(state, a, b);
        rows.warm_start_correction = rows.sum(undone, impulses);
    }

    #[inline(always)]
    fn relax<L: Simd>(
        simd: L,
        Batch { state, rows, .. }: &mut GenericJointBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
    ) {
        rows.solve(state, velocities, step, false);
        let applied = rows.sum(Wrench::default(), rows.dofs.impulses(simd));
        let linear = applied.linear.load(simd);
        rows.total_linear.store(rows.total_linear.load(simd) + linear);
        rows.total_angular
            .store(rows.total_angular.load(simd) + applied.angular[1].load(simd) - rows.arm_b.load(simd).cross(linear));
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut GenericJointBatch, step: &SubStep<D2>) {
        rows.dofs.save(simd, &mut state.dofs, step);
        state.force.store(rows.total_linear.load(simd) * step.dt.recip());
        state.torque.store(rows.total_angular.load(simd) * step.dt.recip());
    }

    #[inline(always)]
    fn finish_step<L: Simd>(simd: L, Batch { state, .. }: &mut GenericJointBatch, _: &SubStep<D2>) -> u8 {
        (state.force.load(simd).length().gt(state.strength[0].load(simd))
            | state.torque.load(simd).abs().gt(state.strength[1].load(simd)))
        .bits()
    }
}
