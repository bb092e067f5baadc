//! Integrates eight bodies, by semi-implicit Euler: v′ = (v + h·F/m) / (1 + h·c), then x′ = x + h·v′.
//!
//! The damping c is implicit, so it is stable at any rate. A turn of θ is applied as the rotation whose half-angle tangent is
//! tan(θ/2), from a series, so no sine is needed.

use std::f32::consts::FRAC_PI_2;

use tumult_dynamics::solver::{
    Batch, BodyAccess, BodyKernel, BodyState, CachedRelativePoseLanes, RelativeMotion, Side, StepMotion, SubStep,
    VelocityPair,
};
use tumult_math::D3;
use tumult_math::check::MAX_COORDINATE;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes, Lanes3, LanesQuat, LanesSym3, Mask, Simd, Wide, Wide3, WideQuat, WideSym3};

use crate::records::{DeltaPose, MassProps, StartPose, Velocities, Velocity, rotation, set_rotation};

pub enum Bodies {}

#[derive(Clone, Default)]
pub struct Rows {
    /// What forces add to the velocities in a sub-step.
    linear_gain: Lanes3,
    angular_gain: Lanes3,
    /// What damping leaves of them.
    linear_decay: Lanes,
    angular_decay: Lanes,
    /// The velocities before this sub-step's constraints.
    linear_free: Lanes3,
    angular_free: Lanes3,
    /// 1 where a velocity overflowed.
    overflowed: Lanes,
    /// 1 where the body precesses: its inertia is uneven, and no axis is locked.
    gyroscopic: Lanes,
    /// In the bodies' own axes. Only filled in if some lane precesses.
    inverse_inertia: LanesSym3,
    /// Half a sub-step once the first has begun. The spin that turns a body is that of mid-sub-step, so a step
    /// starts and ends with half a precession, and leaves a spin that belongs to its last pose.
    spin_lag: f32,
}

type BodyBatch<'a> = Batch<'a, D3, BodyState<D3>, Rows>;

/// Advances Euler's equations for a free body by `h`, in its own axes.
///
/// The implicit midpoint rule keeps both energy and momentum. A few fixed-point rounds come close to it, and a last
/// scaling makes the energy exact, so that no spin can run away.
#[inline(always)]
fn precess<L: Simd>(spin: Wide3<L>, inertia: WideSym3<L>, inverse: WideSym3<L>, h: f32) -> Wide3<L> {
    // The rule turns the momentum by 2·atan(θ/2), and four rounds of it by θ⁵/16 less, while the body turns by θ. Uncorrected, a stick
    // that spins about its length would veer.
    let turn_squared = (spin.dot(spin) * (h * h)).min(FRAC_PI_2 * FRAC_PI_2);
    let half = turn_squared.half_tangent_ratio() * (turn_squared * turn_squared * (h / 16.0) + h);
    let mut middle = spin;
    for _ in 0..4 {
        middle = spin - inverse.apply(middle.cross(inertia.apply(middle))) * half;
    }
    let end = middle + middle - spin;
    let energies = (spin.dot(inertia.apply(spin)), end.dot(inertia.apply(end)));
    end * energies.1.gt(1e-30).select((energies.0 / energies.1).sqrt(), 1.0)
}

/// What `h` seconds of precession add to the angular velocities, in world axes.
#[inline(always)]
fn precession<L: Simd>(angular: Wide3<L>, rotation: WideQuat<L>, inertia: &LanesSym3, rows: &Rows, h: f32) -> Wide3<L> {
    let (simd, spin) = (angular.x.simd(), rotation.inverse().rotate(angular));
    // Only the change is turned back, so that rounding in the two rotations cannot pile up.
    let change = precess(spin, inertia.load(simd), rows.inverse_inertia.load(simd), h) - spin;
    rotation.rotate(change).or_else(rows.gyroscopic.load(simd).gt(0.0), Wide3::splat(simd, Vec3::ZERO))
}

#[inline(always)]
pub(crate) fn choose<L: Simd>(mask: Mask<L>, then: WideQuat<L>, otherwise: WideQuat<L>) -> WideQuat<L> {
    WideQuat { axis: then.axis.or_else(mask, otherwise.axis), w: mask.select(then.w, otherwise.w) }
}

impl BodyKernel<D3> for Bodies {
    type Rows = Rows;

    #[inline(always)]
    fn begin<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut BodyBatch, step: &SubStep<D3>) {
        let (start, mass_props) = (StartPose::gather(simd, bodies, Side::B), MassProps::gather(simd, bodies, Side::B));
        let velocity = Velocity::gather(simd, bodies, Side::B);
        let acceleration =
            Wide3::splat(simd, step.gravity) * mass_props.gravity_scale + state.force.load(simd) * start.inverse_mass;
        rows.linear_gain.store(acceleration * step.h);
        rows.angular_gain.store(mass_props.inverse_inertia.apply(state.torque.load(simd)) * step.h);
        rows.linear_decay.store((state.linear_damping.load(simd) * step.h + 1.0).recip());
        rows.angular_decay.store((state.angular_damping.load(simd) * step.h + 1.0).recip());
        rows.linear_free.store(velocity.linear);
        rows.angular_free.store(velocity.angular);
        (rows.overflowed, rows.spin_lag) = Default::default();

        let free = state.free.load(simd);
        let gyroscopic = state.uneven.load(simd) * free.x * free.y * free.z;
        rows.gyroscopic.store(gyroscopic);
        if gyroscopic.gt(0.0).any() {
            rows.inverse_inertia.store(state.inertia.load(simd).inverse_or_zero());
        }
        let zero = Wide3::splat(simd, Vec3::ZERO);
        DeltaPose { shift: zero, turn: zero }.scatter(&velocity, bodies, Side::B);
        set_rotation(bodies, Side::B, start.rotation);
    }

    #[inline(always)]
    fn integrate_velocities<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut BodyBatch, step: &SubStep<D3>) {
        let mut velocity = Velocity::gather(simd, bodies, Side::B);
        let linear = (velocity.linear + rows.linear_gain.load(simd)) * rows.linear_decay.load(simd);
        let angular = (velocity.angular + rows.angular_gain.load(simd)) * rows.angular_decay.load(simd);

        // A body that overflows is stopped here, before its contacts can spread the damage.
        let (sound, zero) =
            ((linear.dot(linear) + angular.dot(angular)).lt(f32::INFINITY), Wide3::splat(simd, Vec3::ZERO));
        rows.overflowed.store(sound.select(rows.overflowed.load(simd), 1.0));
        let linear = linear.or_else(sound, zero).cap_length(step.tolerances.max_speed);
        let mut angular = angular.or_else(sound, zero).cap_length(step.max_spin);

        if rows.gyroscopic.load(simd).gt(0.0).any() {
            let h = rows.spin_lag + 0.5 * step.h;
            angular += precession(angular, rotation(simd, bodies, Side::B), &state.inertia, rows, h);
        }
        rows.spin_lag = 0.5 * step.h;

        velocity.linear = linear + (velocity.linear - rows.linear_free.load(simd));
        velocity.angular = angular + (velocity.angular - rows.angular_free.load(simd));
        rows.linear_free.store(linear);
        rows.angular_free.store(angular);
        velocity.scatter(bodies, Side::B);
    }

    #[inline(always)]
    fn integrate_positions<L: Simd>(simd: L, Batch { bodies, .. }: &mut BodyBatch, step: &SubStep<D3>) {
        let velocity = Velocity::gather(simd, bodies, Side::B);
        let (delta_pose, old) = (DeltaPose::gather(&velocity, bodies, Side::B), rotation(simd, bodies, Side::B));
        let turn = velocity.angular * step.h;
        // Capped, because contacts that crush a body can spin it fast enough to overflow the series.
        let ratio = turn.dot(turn).min(FRAC_PI_2 * FRAC_PI_2).half_tangent_ratio();
        let delta = WideQuat { axis: turn * ratio, w: Wide::splat(simd, 1.0) };
        DeltaPose { shift: delta_pose.shift + velocity.linear * step.h, turn: delta_pose.turn + turn }.scatter(
            &velocity,
            bodies,
            Side::B,
        );
        set_rotation(bodies, Side::B, choose(turn.dot(turn).eq(0.0), old, delta.compose(old).normalized()));
    }

    #[inline(always)]
    fn finish<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut BodyBatch) -> StepMotion<L> {
        let mut velocity = Velocity::gather(simd, bodies, Side::B);
        let (delta_pose, reached) = (DeltaPose::gather(&velocity, bodies, Side::B), rotation(simd, bodies, Side::B));
        let (start, mut mass_props) =
            (StartPose::gather(simd, bodies, Side::B), MassProps::gather(simd, bodies, Side::B));
        if rows.gyroscopic.load(simd).gt(0.0).any() {
            velocity.angular += precession(velocity.angular, reached, &state.inertia, rows, rows.spin_lag);
            velocity.scatter(bodies, Side::B);
        }
        let center = start.center + delta_pose.shift;
        let speeds = [velocity.linear.length(), velocity.angular.length()];
        let sound = center.x.abs().lt(MAX_COORDINATE)
            & center.y.abs().lt(MAX_COORDINATE)
            & center.z.abs().lt(MAX_COORDINATE)
            & (speeds[0] + speeds[1]).lt(MAX_COORDINATE)
            & (reached.axis.dot(reached.axis) + reached.w * reached.w).gt(0.5)
            & rows.overflowed.load(simd).eq(0.0);
        let rotation = choose(sound, reached, start.rotation);
        StartPose { rotation, center: center.or_else(sound, start.center), ..start }.scatter(bodies, Side::B);

        let (uneven, mut gyration) = (state.uneven.load(simd).gt(0.0), Wide::splat(simd, f32::INFINITY));
        if uneven.any() {
            let (inertia, turn) = (state.inertia.load(simd).rotated(rotation), delta_pose.turn);
            let (new, old) = (inertia.inverse_about(state.free.load(simd)), mass_props.inverse_inertia);
            let squared = turn.dot(inertia.apply(turn)) * start.inverse_mass / turn.dot(turn);
            gyration = (uneven & squared.gt(0.0)).select(squared.sqrt(), gyration);
            mass_props.inverse_inertia = WideSym3 {
                diagonal: new.diagonal.or_else(uneven, old.diagonal),
                products: new.products.or_else(uneven, old.products),
            };
            mass_props.scatter(bodies, Side::B);
        }
        StepMotion {
            moved: [delta_pose.shift.length(), delta_pose.turn.length()],
            speeds,
            arm: mass_props.arm,
            gyration,
            broken: !sound,
        }
    }

    #[inline(always)]
    fn relative_motion<L: Simd>(
        simd: L,
        bodies: &BodyAccess<D3>,
        caches: &CachedRelativePoseLanes<D3>,
        dt: f32,
    ) -> [RelativeMotion<L>; 2] {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        let (velocities, normal) = (Velocities::gather(simd, bodies), caches.normal.load(simd));
        let (between, to_a) = (b.center - a.center, a.rotation.inverse());
        let past = to_a.rotate(between) - caches.position.load(simd);
        let turned = caches.rotation.load(simd).inverse().compose(to_a.compose(b.rotation));
        let next = to_a.rotate(velocities.b.linear - velocities.a.at(between)) * dt;
        [
            RelativeMotion { distance: past.length(), away: past.dot(normal), angle: turned.axis.length() * 2.0 },
            RelativeMotion {
                distance: next.length(),
                away: next.dot(normal),
                angle: (velocities.b.angular - velocities.a.angular).length() * dt,
            },
        ]
    }

    #[inline(always)]
    fn turned<L: Simd>(simd: L, bodies: &BodyAccess<D3>, since: &LanesQuat) -> Wide<L> {
        since.load(simd).inverse().compose(StartPose::gather(simd, bodies, Side::A).rotation).axis.length() * 2.0
    }
}
