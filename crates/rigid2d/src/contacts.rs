//! Solves eight contacts of one or two points, by sequential impulses (Catto, 2005).
//!
//! A point's Jacobian is J = (−n, −rA × n, n, rB × n), whose angular parts are its *levers*. Its effective mass is
//! m = 1 / (J·M⁻¹·Jᵀ), and each solve sets the accumulated impulse to λ′ = max(0, s·(λ − m·(J·v + b))). The bias b and the
//! scale s are those of [`ContactSoftness`], or for a point that is apart, its gap over h and 1 (a speculative contact).
//!
//! Both points lie on one line, so they share one friction constraint, clamped to μ·Σλ. Separations are followed through
//! the step to first order, as C = C₀ + J·Δx.

use tumult_dynamics::solver::{
    Batch, ConstraintKernel, ContactSoftness, ContactState, LimitRows, Side, SubStep, VelocityPair, has_carrier,
    pivots, rebound_speed, rolls_off_center, turn_as_one, would_creep,
};
use tumult_math::D2;
use tumult_math::glam::Vec2;
use tumult_math::simd::{Lanes, Lanes2, Simd, Wide, Wide2};

use crate::records::{DeltaPose, InvMass, MassProps, StartPose, Velocities};

pub enum Contacts {}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct PointRows {
    /// The moment of the normal about each centre.
    levers: [Lanes; 2],
    mass: Lanes,
    separation: Lanes,
    impulse: Lanes,
}

/// The fields are in the order of their use, so that a pass reads a run of whole cache lines.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Rows {
    two_points: bool,
    /// Whether any lane has a conveyor, a rider or rolling resistance.
    has_extras: bool,
    /// Whether any lane has limits.
    has_limits: bool,
    /// The lanes that approach fast enough to count as a hit.
    fast: u8,
    normal: Lanes2,
    inv_mass: InvMass,
    push_speed: Lanes,
    points: [PointRows; 2],
    /// What a unit impulse at the first point does to the speed at the second.
    coupling: Lanes,

    first_separations: [Lanes; 2],
    total_impulses: [Lanes; 2],
    /// The normal impulse of the last relax.
    load: Lanes,
    friction: Lanes,
    tangent_levers: [Lanes; 2],
    tangent_mass: Lanes,
    tangent_impulse: Lanes,

    /// The slip that friction aims at, and what each sub-step adds to that.
    conveyor: Lanes,
    veer: Lanes,
    rolling_impulse: Lanes,
    approaches: [Lanes; 2],
    limits: LimitRows,
}

type ContactBatch<'a> = Batch<'a, D2, ContactState<D2>, Rows>;

impl Rows {
    #[inline(always)]
    fn count(&self) -> usize {
        1 + usize::from(self.two_points)
    }

    /// How fast each point opens.
    #[inline(always)]
    fn speed<L: Simd>(&self, index: usize, velocities: &Velocities<L>) -> Wide<L> {
        let (Velocities { a, b }, point, simd) = (velocities, &self.points[index], velocities.a.angular.simd());
        self.normal.load(simd).dot(b.linear - a.linear)
            + (b.angular * point.levers[1].load(simd) - a.angular * point.levers[0].load(simd))
    }

    /// Applies an impulse at each of the first `N` points.
    #[inline(always)]
    fn push<L: Simd, const N: usize>(&self, velocities: &mut Velocities<L>, impulses: [Wide<L>; N]) {
        let simd = impulses[0].simd();
        let mut sum = impulses[0];
        let (mut on_a, mut on_b) =
            (self.points[0].levers[0].load(simd) * sum, self.points[0].levers[1].load(simd) * sum);
        if N == 2 {
            sum += impulses[N - 1];
            on_a += self.points[1].levers[0].load(simd) * impulses[N - 1];
            on_b += self.points[1].levers[1].load(simd) * impulses[N - 1];
        }
        velocities.push(&self.inv_mass, self.normal.load(simd) * sum);
        velocities.twist(&self.inv_mass, on_a, on_b);
    }

    /// Solves the points in turn. Each has the speed at which it may approach, and the share of its solve to apply.
    #[inline(always)]
    fn solve_points<L: Simd, const N: usize>(
        &mut self,
        velocities: &mut Velocities<L>,
        goals: [(Wide<L>, Wide<L>); N],
    ) {
        let simd = velocities.a.angular.simd();
        let mut changes = [Wide::splat(simd, 0.0); N];
        for (index, (allowed, share)) in goals.into_iter().enumerate() {
            let mut excess = self.speed(index, velocities) + allowed;
            if index == 1 {
                excess += self.coupling.load(simd) * changes[0];
            }
            let point = &mut self.points[index];
            let old = point.impulse.load(simd);
            let new = ((old - point.mass.load(simd) * excess) * share).max(0.0);
            point.impulse.store(new);
            changes[index] = new - old;
        }
        if self.has_limits {
            let (mut given, mut asked) = (Wide::splat(simd, 0.0), Wide::splat(simd, 0.0));
            for index in 0..N {
                (given, asked) =
                    (given + self.total_impulses[index].load(simd), asked + self.points[index].impulse.load(simd));
            }
            let share = self.limits.share(given, asked);
            for (point, change) in self.points.iter_mut().zip(&mut changes) {
                let asked = point.impulse.load(simd);
                point.impulse.store(asked * share);
                *change += asked * share - asked;
            }
        }
        self.push(velocities, changes);
    }

    #[inline(always)]
    fn solve<L: Simd, const N: usize>(&mut self, simd: L, velocities: &mut Velocities<L>, step: &SubStep<D2>) {
        let push = ContactSoftness::new(self.inv_mass.linear[0].load(simd), self.push_speed.load(simd), step);
        let mut goals = [push.at(self.points[0].separation.load(simd), step); N];
        goals[N - 1] = push.at(self.points[N - 1].separation.load(simd), step);
        self.solve_points(velocities, goals);
    }

    #[inline(always)]
    fn measure<L: Simd, const N: usize>(&mut self, velocities: &Velocities<L>, shift: Wide2<L>) {
        let simd = shift.x.simd();
        let opened = self.normal.load(simd).dot(shift);
        for (point, first) in self.points.iter_mut().zip(&self.first_separations).take(N) {
            let turned =
                velocities.b.turn * point.levers[1].load(simd) - velocities.a.turn * point.levers[0].load(simd);
            point.separation.store(first.load(simd) + (opened + turned));
        }
    }

    #[inline(always)]
    fn relax<L: Simd, const N: usize>(&mut self, simd: L, velocities: &mut Velocities<L>, step: &SubStep<D2>) {
        let mut goals = [(Wide::splat(simd, 0.0), Wide::splat(simd, 1.0)); N];
        for (goal, point) in goals.iter_mut().zip(&self.points) {
            goal.0 = point.separation.load(simd).max(0.0) * step.rate;
        }
        self.solve_points(velocities, goals);
        let mut load = Wide::splat(simd, 0.0);
        for (total, point) in self.total_impulses.iter_mut().zip(&self.points).take(N) {
            total.store(total.load(simd) + point.impulse.load(simd));
            load += point.impulse.load(simd);
        }
        self.load.store(load);
    }

    #[inline(always)]
    fn apply_friction<L: Simd>(&self, velocities: &mut Velocities<L>, impulse: Wide<L>) {
        let simd = impulse.simd();
        velocities.push(&self.inv_mass, self.normal.load(simd).perp() * impulse);
        velocities.twist(
            &self.inv_mass,
            self.tangent_levers[0].load(simd) * impulse,
            self.tangent_levers[1].load(simd) * impulse,
        );
    }
}

impl ConstraintKernel<D2> for Contacts {
    type State = ContactState<D2>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut ContactBatch, step: &SubStep<D2>) {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        let (mut mass_a, mut mass_b) =
            (MassProps::gather(simd, bodies, Side::A), MassProps::gather(simd, bodies, Side::B));
        let scales = rows.limits.prepare(simd, state);
        rows.has_limits = scales.is_some();
        if let Some([of_a, of_b]) = scales {
            (mass_a.inverse_mass, mass_a.inverse_inertia) = (mass_a.inverse_mass * of_a, mass_a.inverse_inertia * of_a);
            (mass_b.inverse_mass, mass_b.inverse_inertia) = (mass_b.inverse_mass * of_b, mass_b.inverse_inertia * of_b);
        }
        let (velocities, manifold) = (Velocities::gather(simd, bodies), &state.manifold);
        let normal_in_a = manifold.cache.normal.load(simd);
        let (count, normal_now) = (manifold.count.load(simd), a.rotation.rotate(normal_in_a));
        let is_carried =
            has_carrier([mass_a.inverse_mass, mass_b.inverse_mass], normal_now.dot(Wide2::splat(simd, step.gravity)));
        let axes_a = a.rotation.or_else(is_carried, manifold.axes.load(simd));

        let (axes_b, normal) = (axes_a.rotate(manifold.cache.rotation.load(simd)), axes_a.rotate(normal_in_a));
        let (normal_in_b, gap) = (b.rotation.unrotate(normal_now), normal_now.dot(b.center - a.center));
        let (inverse_mass, radii) =
            (mass_a.inverse_mass + mass_b.inverse_mass, [manifold.radii[0].load(simd), manifold.radii[1].load(simd)]);
        rows.inv_mass.store(mass_a, mass_b);
        rows.normal.store(normal);
        rows.push_speed = manifold.push_speed;
        (rows.two_points, rows.fast) = (count.gt(1.0).any(), 0);

        let (mut arm_axes, first) = ([axes_a, axes_b], &manifold.points[0]);
        let sides = [(&first.on_a, a.rotation, velocities.a.angular), (&first.on_b, b.rotation, velocities.b.angular)];
        for (side, (arm, rotation, spin)) in sides.into_iter().enumerate() {
            let rolls = rolls_off_center(radii[side], arm.load(simd).dot(arm.load(simd)), count.lt(2.0));
            if rolls.any() {
                let halfway = rotation + rotation.perp() * (spin * step.lever_lead());
                arm_axes[side] = (halfway * halfway.length().recip()).or_else(rolls, arm_axes[side]);
            }
        }

        let (spin, difference) = (velocities.a.angular, velocities.b.angular - velocities.a.angular);
        let tips = pivots(mass_a.inverse_mass, difference * difference, step);
        if tips.any() {
            let halfway = b.rotation + b.rotation.perp() * (difference * step.lever_lead());
            arm_axes[1] = (halfway * halfway.length().recip()).or_else(tips, arm_axes[1]);
        }

        let (mut first_levers, mut along) = ([count; 2], [count; 2]);
        for index in 0..rows.count() {
            let (kept, in_use) = (&manifold.points[index], count.gt(index as f32));
            let (on_a, on_b) = (kept.on_a.load(simd), kept.on_b.load(simd));
            let (arm_a, arm_b) = (arm_axes[0].rotate(on_a), arm_axes[1].rotate(on_b));
            let separation = gap + (normal_in_b.dot(on_b) - normal_in_a.dot(on_a)) - (radii[0] + radii[1]);
            let levers = [arm_a.cross(normal), arm_b.cross(normal)];
            let turns = [mass_a.inverse_inertia * levers[0], mass_b.inverse_inertia * levers[1]];
            let point = &mut rows.points[index];
            point.levers[0].store(levers[0]);
            point.levers[1].store(levers[1]);
            point.mass.store(in_use.select((inverse_mass + turns[0] * levers[0] + turns[1] * levers[1]).recip(), 0.0));
            point.separation.store(separation);
            point.impulse.store(kept.force.load(simd) * step.h);
            rows.first_separations[index].store(separation);
            rows.total_impulses[index] = Lanes::default();
            let approach = in_use.select(-rows.speed(index, &velocities), 0.0);
            rows.approaches[index].store(approach);
            rows.fast |= approach.gt(step.tolerances.bounce_speed).bits();

            let own_along = [arm_a.dot(normal) + radii[0], arm_b.dot(normal) - radii[1]];
            if index == 1 {
                rows.coupling.store(inverse_mass + turns[0] * first_levers[0] + turns[1] * first_levers[1]);
                // Friction acts at the deeper point. The other may be only near.
                let is_deeper = in_use & separation.lt(rows.first_separations[0].load(simd));
                along = [is_deeper.select(own_along[0], along[0]), is_deeper.select(own_along[1], along[1])];
            } else {
                (first_levers, along) = (levers, own_along);
            }
        }
        let turning = mass_a.inverse_inertia * along[0] * along[0] + mass_b.inverse_inertia * along[1] * along[1];
        rows.tangent_levers[0].store(along[0]);
        rows.tangent_levers[1].store(along[1]);
        rows.tangent_mass.store((inverse_mass + turning).recip_or_zero());

        rows.friction = manifold.friction;
        rows.tangent_impulse.store(normal.cross(state.friction_force.load(simd)) * step.h);
        let conveyor = manifold.cache.normal.load(simd).cross(manifold.conveyor.load(simd));
        let centripetal = normal.cross(a.center - b.center) * (spin * spin);
        let creeps = turn_as_one(spin * spin, difference * difference) & would_creep(centripetal * centripetal, step);
        let veer = creeps.select(centripetal, 0.0);
        rows.has_extras = (conveyor.abs() + veer.abs() + manifold.rolling.load(simd)).gt(0.0).any();
        if rows.has_extras {
            rows.conveyor.store(conveyor - veer * (0.5 * step.h));
            rows.veer.store(veer * step.h);
            rows.rolling_impulse
                .store(manifold.rolling.load(simd).gt(0.0).select(state.rolling_torque.load(simd) * step.h, 0.0));
        }
    }

    #[inline(always)]
    fn warm_start<L: Simd>(simd: L, Batch { rows, .. }: &mut ContactBatch, velocities: &mut Velocities<L>) {
        if rows.two_points {
            rows.push(velocities, [rows.points[0].impulse.load(simd), rows.points[1].impulse.load(simd)]);
        } else {
            rows.push(velocities, [rows.points[0].impulse.load(simd)]);
        }
        rows.apply_friction(velocities, rows.tangent_impulse.load(simd));
        if rows.has_extras {
            velocities.twist(&rows.inv_mass, rows.rolling_impulse.load(simd), rows.rolling_impulse.load(simd));
        }
    }

    #[inline(always)]
    fn solve<L: Simd>(
        simd: L,
        Batch { rows, .. }: &mut ContactBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
    ) {
        if rows.two_points {
            rows.solve::<L, 2>(simd, velocities, step)
        } else {
            rows.solve::<L, 1>(simd, velocities, step)
        }
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, Batch { bodies, rows, .. }: &mut ContactBatch, velocities: &Velocities<L>) {
        let shift = DeltaPose::gather(simd, bodies, Side::B).shift - DeltaPose::gather(simd, bodies, Side::A).shift;
        if rows.two_points { rows.measure::<L, 2>(velocities, shift) } else { rows.measure::<L, 1>(velocities, shift) }
    }

    #[inline(always)]
    fn relax<L: Simd>(
        simd: L,
        Batch { rows, .. }: &mut ContactBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D2>,
    ) {
        if rows.two_points {
            rows.relax::<L, 2>(simd, velocities, step)
        } else {
            rows.relax::<L, 1>(simd, velocities, step)
        }
    }

    #[inline(always)]
    fn solve_friction<L: Simd>(simd: L, Batch { state, rows, .. }: &mut ContactBatch, velocities: &mut Velocities<L>) {
        let (load, mut slip) = (rows.load.load(simd), Wide::splat(simd, 0.0));
        if rows.has_extras {
            let mass = (rows.inv_mass.angular[0].load(simd) + rows.inv_mass.angular[1].load(simd)).recip_or_zero();
            let old = rows.rolling_impulse.load(simd);
            let new = (old - mass * (velocities.b.angular - velocities.a.angular))
                .clamp_abs(state.manifold.rolling.load(simd) * load);
            rows.rolling_impulse.store(new);
            velocities.twist(&rows.inv_mass, new - old, new - old);
            rows.conveyor.store(rows.conveyor.load(simd) + rows.veer.load(simd));
            slip = -rows.conveyor.load(simd);
        }
        let Velocities { a, b } = *velocities;
        slip += rows.normal.load(simd).cross(b.linear - a.linear);
        slip += b.angular * rows.tangent_levers[1].load(simd) - a.angular * rows.tangent_levers[0].load(simd);
        let old = rows.tangent_impulse.load(simd);
        let new = (old - rows.tangent_mass.load(simd) * slip).clamp_abs(rows.friction.load(simd) * load);
        rows.tangent_impulse.store(new);
        rows.apply_friction(velocities, new - old);
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut ContactBatch, step: &SubStep<D2>) {
        let mut total = Wide::splat(simd, 0.0);
        for index in 0..rows.count() {
            state.manifold.points[index].force.store(
                step.force(state.manifold.points[index].force.load(simd), rows.points[index].impulse.load(simd)),
            );
            total += rows.total_impulses[index].load(simd);
        }
        state.impulse.store(total);
        state.friction_force.store(
            step.force(
                state.friction_force.load(simd),
                rows.normal.load(simd).perp() * rows.tangent_impulse.load(simd),
            ),
        );
        if rows.has_extras {
            state.rolling_torque.store(step.force(state.rolling_torque.load(simd), rows.rolling_impulse.load(simd)));
        }
    }

    #[inline(always)]
    fn finish_step<L: Simd>(simd: L, Batch { bodies, state, rows }: &mut ContactBatch, step: &SubStep<D2>) -> u8 {
        if rows.fast == 0 {
            return 0;
        }
        let zero = Wide::splat(simd, 0.0);
        let (mut speed, mut weights, mut place) = (zero, [zero; 2], Wide2::splat(simd, Vec2::ZERO));
        for (index, weight) in weights.iter_mut().enumerate().take(rows.count()) {
            let approach = rows.approaches[index].load(simd);
            *weight = approach.gt(step.tolerances.bounce_speed).select(rows.total_impulses[index].load(simd), 0.0);
            speed = speed.max(weight.gt(0.0).select(approach, 0.0));
            place += state.manifold.points[index].on_a.load(simd) * *weight;
        }
        state.hit_speed.store(speed);
        state.hit_point.store(place * (weights[0] + weights[1]).recip_or_zero());

        let restitution = state.manifold.restitution.load(simd);
        if (speed * restitution).gt(0.0).any() {
            let weight = MassProps::gather(simd, bodies, Side::A).gravity_scale
                - MassProps::gather(simd, bodies, Side::B).gravity_scale;
            let pull = rows.normal.load(simd).dot(Wide2::splat(simd, step.gravity)) * weight;
            let mut goals = [(zero, zero); 2];
            for (index, goal) in goals.iter_mut().enumerate().take(rows.count()) {
                let separations = [rows.first_separations[index].load(simd), rows.points[index].separation.load(simd)];
                let rebound = rebound_speed(rows.approaches[index].load(simd), separations, pull, restitution, step.h);
                *goal = (-rebound, (weights[index] * restitution).gt(0.0).select(1.0, 0.0));
                rows.points[index].impulse = Lanes::default();
            }
            let mut velocities = Velocities::gather(simd, bodies);
            // Repeated, so that a box that lands flat leaves flat. A ball is too, or its bits would depend on the other lanes.
            for _ in 0..8 {
                if rows.two_points {
                    rows.solve_points(&mut velocities, goals)
                } else {
                    rows.solve_points(&mut velocities, [goals[0]])
                }
            }
            velocities.scatter(bodies);
            for point in &rows.points[..rows.count()] {
                state.impulse.store(state.impulse.load(simd) + point.impulse.load(simd));
            }
        }
        speed.gt(0.0).bits()
    }
}
