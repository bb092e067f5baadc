//! Integrates eight bodies, by semi-implicit Euler: v′ = (v + h·F/m) / (1 + h·c), then x′ = x + h·v′.
//!
//! The damping c is implicit, so it is stable at any rate. A turn of θ is applied as the rotation whose half-angle tangent is
//! tan(θ/2), from a series, so no sine is needed.

use std::f32::consts::FRAC_PI_2;

use tumult_dynamics::solver::{
    Batch, BodyAccess, BodyKernel, BodyState, CachedRelativePoseLanes, RelativeMotion, Side, StepMotion, SubStep,
    VelocityPair,
};
use tumult_math::D2;
use tumult_math::check::MAX_COORDINATE;
use tumult_math::glam::Vec2;
use tumult_math::simd::{Lanes, Lanes2, Simd, Wide, Wide2};

use crate::records::{DeltaPose, MassProps, StartPose, Velocities, Velocity};

pub enum Bodies {}

#[derive(Clone, Default)]
pub struct Rows {
    /// What forces add to the velocities in a sub-step.
    linear_gain: Lanes2,
    angular_gain: Lanes,
    /// What damping leaves of them.
    linear_decay: Lanes,
    angular_decay: Lanes,
    /// The velocities before this sub-step's constraints.
    linear_free: Lanes2,
    angular_free: Lanes,
    /// 1 where a velocity overflowed.
    overflowed: Lanes,
}

type BodyBatch<'a> = Batch<'a, D2, BodyState<D2>, Rows>;

impl BodyKernel<D2> for Bodies {
    type Rows = Rows;

    #[inline(always)]
    fn begin<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut BodyBatch, step: &SubStep<D2>) {
        let (mass_props, velocity) =
            (MassProps::gather(simd, bodies, Side::B), Velocity::gather(simd, bodies, Side::B));
        let acceleration = Wide2::splat(simd, step.gravity) * mass_props.gravity_scale
            + state.force.load(simd) * mass_props.inverse_mass;
        rows.linear_gain.store(acceleration * step.h);
        rows.angular_gain.store(state.torque.load(simd) * mass_props.inverse_inertia * step.h);
        rows.linear_decay.store((state.linear_damping.load(simd) * step.h + 1.0).recip());
        rows.angular_decay.store((state.angular_damping.load(simd) * step.h + 1.0).recip());
        rows.linear_free.store(velocity.linear);
        rows.angular_free.store(velocity.angular);
        rows.overflowed = Lanes::default();

        let rotation = StartPose::gather(simd, bodies, Side::B).rotation;
        Velocity { turn: Wide::splat(simd, 0.0), ..velocity }.scatter(bodies, Side::B);
        DeltaPose { shift: Wide2::splat(simd, Vec2::ZERO), rotation }.scatter(bodies, Side::B);
    }

    #[inline(always)]
    fn integrate_velocities<L: Simd>(simd: L, Batch { bodies, rows, .. }: &mut BodyBatch, step: &SubStep<D2>) {
        let now = Velocity::gather(simd, bodies, Side::B);
        let linear = (now.linear + rows.linear_gain.load(simd)) * rows.linear_decay.load(simd);
        let angular = (now.angular + rows.angular_gain.load(simd)) * rows.angular_decay.load(simd);

        // A body that overflows is stopped here, before its contacts can spread the damage.
        let sound = (linear.dot(linear) + angular * angular).lt(f32::INFINITY);
        rows.overflowed.store(sound.select(rows.overflowed.load(simd), 1.0));
        let linear = linear.or_else(sound, Wide2::splat(simd, Vec2::ZERO)).cap_length(step.tolerances.max_speed);
        let angular = sound.select(angular, 0.0).clamp_abs(Wide::splat(simd, step.max_spin));

        let held = (now.linear - rows.linear_free.load(simd), now.angular - rows.angular_free.load(simd));
        rows.linear_free.store(linear);
        rows.angular_free.store(angular);
        Velocity { linear: linear + held.0, angular: angular + held.1, turn: now.turn }.scatter(bodies, Side::B);
    }

    #[inline(always)]
    fn integrate_positions<L: Simd>(simd: L, Batch { bodies, .. }: &mut BodyBatch, step: &SubStep<D2>) {
        let (velocity, delta_pose) =
            (Velocity::gather(simd, bodies, Side::B), DeltaPose::gather(simd, bodies, Side::B));
        let angle = velocity.angular * step.h;
        // Capped, because contacts that crush a body can spin it fast enough to overflow the series.
        let tangent = angle * (angle * angle).min(FRAC_PI_2 * FRAC_PI_2).half_tangent_ratio();
        let turned = Wide2 { x: -(tangent * tangent) + 1.0, y: tangent + tangent }.rotate(delta_pose.rotation);
        let rotation = delta_pose.rotation.or_else(angle.eq(0.0), turned * turned.length().recip());
        DeltaPose { shift: delta_pose.shift + velocity.linear * step.h, rotation }.scatter(bodies, Side::B);
        Velocity { turn: velocity.turn + angle, ..velocity }.scatter(bodies, Side::B);
    }

    #[inline(always)]
    fn finish<L: Simd>(simd: L, Batch { bodies, rows, .. }: &mut BodyBatch) -> StepMotion<L> {
        let (velocity, delta_pose) =
            (Velocity::gather(simd, bodies, Side::B), DeltaPose::gather(simd, bodies, Side::B));
        let start = StartPose::gather(simd, bodies, Side::B);
        let center = start.center + delta_pose.shift;
        let speeds = [velocity.linear.length(), velocity.angular.abs()];
        let sound = center.x.abs().lt(MAX_COORDINATE)
            & center.y.abs().lt(MAX_COORDINATE)
            & (speeds[0] + speeds[1]).lt(MAX_COORDINATE)
            & delta_pose.rotation.dot(delta_pose.rotation).gt(0.5)
            & rows.overflowed.load(simd).eq(0.0);
        StartPose {
            rotation: delta_pose.rotation.or_else(sound, start.rotation),
            center: center.or_else(sound, start.center),
        }
        .scatter(bodies, Side::B);
        let arm = MassProps::gather(simd, bodies, Side::B).arm;
        StepMotion {
            moved: [delta_pose.shift.length(), velocity.turn.abs()],
            speeds,
            arm,
            gyration: Wide::splat(simd, f32::INFINITY),
            broken: !sound,
        }
    }

    #[inline(always)]
    fn relative_motion<L: Simd>(
        simd: L,
        bodies: &BodyAccess<D2>,
        caches: &CachedRelativePoseLanes<D2>,
        dt: f32,
    ) -> [RelativeMotion<L>; 2] {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        let (velocities, normal) = (Velocities::gather(simd, bodies), caches.normal.load(simd));
        let between = b.center - a.center;
        let past = a.rotation.unrotate(between) - caches.position.load(simd);
        let chord = a.rotation.unrotate(b.rotation) - caches.rotation.load(simd);
        let next = a.rotation.unrotate(velocities.b.linear - velocities.a.at(between)) * dt;
        [
            RelativeMotion { distance: past.length(), away: past.dot(normal), angle: chord.length() },
            RelativeMotion {
                distance: next.length(),
                away: next.dot(normal),
                angle: (velocities.b.angular - velocities.a.angular).abs() * dt,
            },
        ]
    }

    #[inline(always)]
    fn turned<L: Simd>(simd: L, bodies: &BodyAccess<D2>, since: &Lanes2) -> Wide<L> {
        (StartPose::gather(simd, bodies, Side::A).rotation - since.load(simd)).length()
    }
}
