//! The Jacobians of eight generic joints, for their six degrees of freedom (DOFs): three linear, the twist, two swings.
//!
//! A linear DOF along the first body's axis u has the coordinate u·d, where d is the gap between the anchors. As u turns
//! with that body, its Jacobian is (−u, −(rA + d) × u, u, rB × u). An angular one's is (0, −a, 0, a). For the twist, a is the
//! axis halfway between the frames' X axes, over the cosine of half the swing. [`AxisSolver`] does the rest.

use tumult_dynamics::solver::{
    AxisSolver, Batch, ConstraintKernel, GenericJoint, GenericJointLanes, JacobianKind, Side, SubStep,
};
use tumult_math::D3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes3, Simd, Wide, Wide3, WideQuat};

use crate::records::{DeltaPose, InvMass, Velocities, rotation};

/// Under this sine, the direction of a swing is only rounding error.
const STRAIGHT: f32 = 1e-6;
/// The twist changes ever faster as the swing nears a half turn. It is taken to gain no more than this.
const TWIST_GAIN: f32 = 6.0;

pub enum GenericJoints {}

/// What an impulse gives the second body, and the opposite of what it gives the first.
#[derive(Clone, Copy, Default)]
struct Wrench {
    linear: Lanes3,
    angular: [Lanes3; 2],
}

#[derive(Clone, Default)]
pub struct Rows {
    inv_mass: InvMass,
    /// The direction of each DOF.
    axes: [Lanes3; 6],
    /// From each centre to the second body's anchor, where the linear DOFs act.
    arms: [Lanes3; 2],
    dofs: AxisSolver<6>,
    /// The bodies repeat the last sub-step's impulse along the old directions. This moves it to the new ones.
    warm_start_correction: Wrench,
    /// From centre to centre at the start of the step.
    between: Lanes3,
    /// The second body's impulse, and angular impulse about its anchor, over the step.
    totals: [Lanes3; 2],
}

type GenericJointBatch<'a> = Batch<'a, D3, GenericJoint<D3>, Rows>;

impl Wrench {
    #[inline(always)]
    fn apply<L: Simd>(&self, simd: L, inv_mass: &InvMass, velocities: &mut Velocities<L>) {
        velocities.push(inv_mass, self.linear.load(simd));
        velocities.twist(inv_mass, self.angular[0].load(simd), self.angular[1].load(simd));
    }
}

impl Rows {
    /// The impulse and the couple that an impulse on each DOF add up to.
    #[inline(always)]
    fn resultants<L: Simd>(&self, impulses: [Wide<L>; 6]) -> [Wide3<L>; 2] {
        let mut sums = [Wide3::splat(impulses[0].simd(), Vec3::ZERO); 2];
        for (index, (axis, impulse)) in self.axes.iter().zip(impulses).enumerate() {
            sums[index / 3] += axis.load(impulse.simd()) * impulse;
        }
        sums
    }

    /// `base` plus `sign` times the wrench of an impulse on each DOF.
    #[inline(always)]
    fn sum<L: Simd>(&self, mut base: Wrench, sign: f32, impulses: [Wide<L>; 6]) -> Wrench {
        let (simd, [linear, couple]) = (impulses[0].simd(), self.resultants(impulses));
        base.linear.store(base.linear.load(simd) + linear * sign);
        for (angular, arm) in base.angular.iter_mut().zip(&self.arms) {
            angular.store(angular.load(simd) + (arm.load(simd).cross(linear) + couple) * sign);
        }
        base
    }

    /// Finds the coordinates and directions for bodies at these rotations, with `between` from centre to centre.
    #[inline(always)]
    fn measure<L: Simd>(&mut self, state: &GenericJointLanes<D3>, between: Wide3<L>, a: WideQuat<L>, b: WideQuat<L>) {
        let simd = between.x.simd();
        let arm_b = b.rotate(state.anchors[1].load(simd));
        let gap = between + (arm_b - a.rotate(state.anchors[0].load(simd)));
        self.arms[0].store(between + arm_b);
        self.arms[1].store(arm_b);
        let (frame_a, frame_b) = (a.compose(state.axes[0].load(simd)), b.compose(state.axes[1].load(simd)));
        let (x, y) = (frame_a.rotate(Wide3::splat(simd, Vec3::X)), frame_a.rotate(Wide3::splat(simd, Vec3::Y)));
        let (z, length) = (x.cross(y), gap.length());

        let first =
            (gap * length.recip_or_zero()).or_else(JacobianKind::Distance.lanes(simd, state) & length.gt(0.0), x);
        for (index, axis) in [first, y, z].into_iter().enumerate() {
            self.axes[index].store(axis);
            self.dofs.coordinates[index].store(gap.dot(axis));
        }

        let relative = frame_a.inverse().compose(frame_b);
        self.measure_twist_and_swing(state, [x, y, z], frame_b.rotate(Wide3::splat(simd, Vec3::X)), relative);
        let poses = JacobianKind::Pose.lanes(simd, state);
        if poses.any() {
            let sine = relative.axis.length();
            let scale = sine.atan2(relative.w.abs()) * sine.recip_or_zero() * relative.w.lt(0.0).select(-2.0, 2.0);
            let turn = relative.axis * scale;
            for (index, axis, angle) in [(3, x, turn.x), (4, y, turn.y), (5, z, turn.z)] {
                self.axes[index].store(axis.or_else(poses, self.axes[index].load(simd)));
                let coordinate = &mut self.dofs.coordinates[index];
                coordinate.store(poses.select(angle, coordinate.load(simd)));
            }
        }
        self.respond(simd, state);
    }

    /// Finds the angular DOFs from the first frame's axes, the `other` frame's X, and the turn between the frames.
    ///
    /// Their directions stay square to each other and never vanish, so a joint can come back from a half turn.
    #[inline(always)]
    fn measure_twist_and_swing<L: Simd>(
        &mut self,
        state: &GenericJointLanes<D3>,
        [x, y, z]: [Wide3<L>; 3],
        other: Wide3<L>,
        relative: WideQuat<L>,
    ) {
        let (simd, bend) = (x.x.simd(), x.cross(other));
        let (bend_y, bend_z) = (bend.dot(y), bend.dot(z));
        let sine = (bend_y * bend_y + bend_z * bend_z).sqrt();
        let (on_y, on_z) = (sine.gt(STRAIGHT).select(bend_y / sine, 1.0), sine.gt(STRAIGHT).select(bend_z / sine, 0.0));
        let (angle, about) = (sine.atan2(x.dot(other)), y * on_y + z * on_z);
        let (half_sine, half_cosine) = ((x - other).length() * 0.5, (x + other).length() * 0.5);
        let halfway = x * half_cosine + about.cross(x) * half_sine;

        let twist = (relative.axis.x.atan2(relative.w) * 2.0).unwrapped(self.dofs.coordinates[3].load(simd));
        self.axes[3].store(halfway * half_cosine.max(TWIST_GAIN.recip()).recip());
        self.dofs.coordinates[3].store(twist);

        let (across, cones) = (halfway.cross(about), JacobianKind::Cone.lanes(simd, state));
        self.axes[4].store(about.or_else(cones, about * on_y - across * on_z));
        self.axes[5].store(other.cross(about).or_else(cones, about * on_z + across * on_y));
        self.dofs.coordinates[4].store(cones.select(angle, angle * on_y));
        self.dofs.coordinates[5].store(cones.select(0.0, angle * on_z));
        if JacobianKind::Ellipse.lanes(simd, state).any() {
            self.face_ellipse(simd, state);
        }
    }

    /// Turns the two swings so that the first is along the normal of their ellipse, and meets its upper limit there.
    ///
    /// With d the swing from the centre in radii, the ellipse is |d| = 1, and it is (|d| − 1) / |∇|d|| away, to first order.
    #[inline(always)]
    fn face_ellipse<L: Simd>(&mut self, simd: L, state: &GenericJointLanes<D3>) {
        let (mut centers, mut radii, mut offsets) =
            ([Wide::splat(simd, 0.0); 2], [Wide::splat(simd, 0.0); 2], [Wide::splat(simd, 0.0); 2]);
        for index in 0..2 {
            let limits = &state.dofs[4 + index].limits;
            let (lower, upper) = (limits[0].load(simd), limits[1].load(simd));
            (centers[index], radii[index]) = ((lower + upper) * 0.5, (upper - lower) * 0.5);
            offsets[index] = (self.dofs.coordinates[4 + index].load(simd) - centers[index]) / radii[index];
        }
        let (size, slopes) = (
            (offsets[0] * offsets[0] + offsets[1] * offsets[1]).sqrt(),
            [offsets[0] / radii[0], offsets[1] / radii[1]],
        );
        let slope = (slopes[0] * slopes[0] + slopes[1] * slopes[1]).sqrt();
        let turns = JacobianKind::Ellipse.lanes(simd, state) & slope.gt(STRAIGHT);
        let (cosine, sine, y, z) =
            (slopes[0] / slope, slopes[1] / slope, self.axes[4].load(simd), self.axes[5].load(simd));
        self.axes[4].store((y * cosine + z * sine).or_else(turns, y));
        self.axes[5].store((z * cosine - y * sine).or_else(turns, z));
        let outward = centers[0] + (radii[0] + (size - 1.0) * size / slope).max(0.0);
        self.dofs.coordinates[4].store(turns.select(outward, self.dofs.coordinates[4].load(simd)));
        self.dofs.coordinates[5].store(turns.select(centers[1], self.dofs.coordinates[5].load(simd)));
    }

    /// Works out how each DOF answers to an impulse on each.
    #[inline(always)]
    fn respond<L: Simd>(&mut self, simd: L, state: &GenericJointLanes<D3>) {
        let inverse_mass = self.inv_mass.linear[0].load(simd) + self.inv_mass.linear[1].load(simd);
        let mut levers = [[Wide3::splat(simd, Vec3::ZERO); 2]; 6];
        for i in 0..6 {
            let axis = self.axes[i].load(simd);
            levers[i] = if i < 3 {
                [self.arms[0].load(simd).cross(axis), self.arms[1].load(simd).cross(axis)]
            } else {
                [axis; 2]
            };
            let turns = [
                self.inv_mass.angular[0].load(simd).apply(levers[i][0]),
                self.inv_mass.angular[1].load(simd).apply(levers[i][1]),
            ];
            for (j, lever) in levers.iter().enumerate().take(i + 1) {
                let mut response = turns[0].dot(lever[0]) + turns[1].dot(lever[1]);
                if i < 3 {
                    response += inverse_mass * axis.dot(self.axes[j].load(simd));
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
        state: &GenericJointLanes<D3>,
        velocities: &mut Velocities<L>,
        step: &SubStep<D3>,
        biased: bool,
    ) {
        let (Velocities { a, b }, simd) = (*velocities, velocities.a.linear.x.simd());
        let relative = [b.at(self.arms[1].load(simd)) - a.at(self.arms[0].load(simd)), b.angular - a.angular];
        let mut speeds = [a.linear.x; 6];
        for (index, speed) in speeds.iter_mut().enumerate() {
            *speed = self.axes[index].load(simd).dot(relative[index / 3]);
        }
        let changes = self.dofs.solve(&state.dofs, speeds, step, biased);
        self.sum(Wrench::default(), 1.0, changes).apply(simd, &self.inv_mass, velocities);
    }
}

impl ConstraintKernel<D3> for GenericJoints {
    type State = GenericJoint<D3>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut GenericJointBatch, step: &SubStep<D3>) {
        let (a, b) = rows.inv_mass.gather(simd, bodies);
        rows.between.store(b.center - a.center);
        rows.totals = Default::default();
        rows.dofs.begin(simd, &state.dofs, step.h);
        rows.measure(state, b.center - a.center, a.rotation, b.rotation);
    }

    #[inline(always)]
    fn warm_start<L: Simd>(simd: L, batch: &mut GenericJointBatch, velocities: &mut Velocities<L>) {
        batch.rows.warm_start_correction = batch.rows.sum(Wrench::default(), 1.0, batch.rows.dofs.impulses(simd));
        Self::carry(simd, batch, velocities);
    }

    #[inline(always)]
    fn carry<L: Simd>(simd: L, Batch { rows, .. }: &mut GenericJointBatch, velocities: &mut Velocities<L>) {
        rows.warm_start_correction.apply(simd, &rows.inv_mass, velocities);
    }

    #[inline(always)]
    fn solve<L: Simd>(
        _: L,
        Batch { state, rows, .. }: &mut GenericJointBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D3>,
    ) {
        rows.solve(state, velocities, step, true);
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut GenericJointBatch, velocities: &Velocities<L>) {
        let impulses = rows.dofs.impulses(simd);
        let undone = rows.sum(Wrench::default(), -1.0, impulses);
        let shift = DeltaPose::gather(&velocities.b, bodies, Side::B).shift
            - DeltaPose::gather(&velocities.a, bodies, Side::A).shift;
        rows.measure(
            state,
            rows.between.load(simd) + shift,
            rotation(simd, bodies, Side::A),
            rotation(simd, bodies, Side::B),
        );
        rows.warm_start_correction = rows.sum(undone, 1.0, impulses);
    }

    #[inline(always)]
    fn relax<L: Simd>(
        simd: L,
        Batch { state, rows, .. }: &mut GenericJointBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D3>,
    ) {
        rows.solve(state, velocities, step, false);
        let applied = rows.resultants(rows.dofs.impulses(simd));
        for (total, applied) in rows.totals.iter_mut().zip(applied) {
            total.store(total.load(simd) + applied);
        }
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut GenericJointBatch, step: &SubStep<D3>) {
        rows.dofs.save(simd, &mut state.dofs, step);
        state.force.store(rows.totals[0].load(simd) * step.dt.recip());
        state.torque.store(rows.totals[1].load(simd) * step.dt.recip());
    }

    #[inline(always)]
    fn finish_step<L: Simd>(simd: L, Batch { state, .. }: &mut GenericJointBatch, _: &SubStep<D3>) -> u8 {
        (state.force.load(simd).length().gt(state.strength[0].load(simd))
            | state.torque.load(simd).length().gt(state.strength[1].load(simd)))
        .bits()
    }
}
