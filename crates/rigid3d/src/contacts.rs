//! Solves eight contacts of up to four points, by sequential impulses (Catto, 2005).
//!
//! A point's Jacobian is J = (−n, −rA × n, n, rB × n), whose angular parts are its *levers*. Its effective mass is
//! m = 1 / (J·M⁻¹·Jᵀ), and each solve sets the accumulated impulse to λ′ = max(0, s·(λ − m·(J·v + b))). The bias b and the
//! scale s are those of [`ContactSoftness`], or for a point that is apart, its gap over h and 1 (a speculative contact).
//!
//! The points of a contact are solved against each other through their couplings Jᵢ·M⁻¹·Jⱼᵀ, and the bodies are pushed once
//! with the sum. Separations are followed through the step to first order, as C = C₀ + J·Δx.

use tumult_dynamics::solver::{
    Batch, CENTRAL, ConstraintKernel, ContactSoftness, ContactState, LimitRows, MEAN_RADII, Side, SubStep, TWISTING,
    VelocityPair, has_carrier, pivots, rebound_speed, rolls_off_center, turn_as_one,
};
use tumult_math::D3;
use tumult_math::glam::Vec3;
use tumult_math::simd::{Lanes, Lanes3, Simd, Wide, Wide3, WideQuat};

use crate::bodies::choose;
use crate::friction::{Friction, NormalImpulse};
use crate::records::{DeltaPose, InvMass, MassProps, Velocities};

/// A point that is this share of the slop from touching has half its say in where friction acts.
const BEARING: f32 = 0.2;

pub enum Contacts {}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct PointRows {
    /// The moment of the normal about each centre.
    levers: [Lanes3; 2],
    mass: Lanes,
    separation: Lanes,
    impulse: Lanes,
}

/// What only the relax pass needs of a point.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct RelaxRows {
    first_separation: Lanes,
    total_impulse: Lanes,
    /// The lever of its friction against twisting.
    twist_radius: Lanes,
}

/// The fields are in the order of their use, so that a pass reads a run of whole cache lines.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Rows {
    /// 1, 2 or 4: enough points for every lane.
    count: u8,
    /// The lanes that approach fast enough to count as a hit.
    fast: u8,
    /// Whether any lane has limits.
    has_limits: bool,
    normal: Lanes3,
    inv_mass: InvMass,
    push_speed: Lanes,
    points: [PointRows; 4],
    /// What a unit impulse at one point does to the speed at each later one.
    couplings: [Lanes; 6],
    relax_rows: [RelaxRows; 4],
    friction: Friction,
    approaches: [Lanes; 4],
    limits: LimitRows,
}

type ContactBatch<'a> = Batch<'a, D3, ContactState<D3>, Rows>;

/// Calls a function with the batch's number of points as a constant, so that its loops unroll.
macro_rules! with_count {
    ($count:expr, $function:ident($($argument:expr),+)) => {
        match $count {
            1 => $function::<L, 1>($($argument),+),
            2 => $function::<L, 2>($($argument),+),
            _ => $function::<L, 4>($($argument),+),
        }
    };
}

/// Repeats a block for each point. The compiler leaves loops this long rolled, and their arrays in memory.
macro_rules! for_points {
    ($index:ident < $count:expr, $body:block) => {
        for_points!($index < $count, $body, 0 1 2 3)
    };
    ($index:ident < $count:expr, $body:block, $($value:literal)+) => {$(
        let $index: usize = $value;
        if $index < $count $body
    )+};
}

#[inline(always)]
const fn coupling(earlier: usize, later: usize) -> usize {
    later * (later - 1) / 2 + earlier
}

impl Rows {
    /// How far or fast a point opens, given the linear part of that and how the two bodies turn.
    #[inline(always)]
    fn opening<L: Simd>(&self, index: usize, linear: Wide<L>, a: Wide3<L>, b: Wide3<L>) -> Wide<L> {
        let levers = &self.points[index].levers;
        linear + (b.dot(levers[1].load(linear.simd())) - a.dot(levers[0].load(linear.simd())))
    }

    /// Applies an impulse at each of the first `N` points.
    #[inline(always)]
    fn push<L: Simd, const N: usize>(&self, velocities: &mut Velocities<L>, impulses: &[Wide<L>; 4]) {
        let (simd, mut sum) = (impulses[0].simd(), impulses[0]);
        let (mut on_a, mut on_b) =
            (self.points[0].levers[0].load(simd) * sum, self.points[0].levers[1].load(simd) * sum);
        for (point, &impulse) in self.points[1..N].iter().zip(&impulses[1..N]) {
            sum += impulse;
            on_a += point.levers[0].load(simd) * impulse;
            on_b += point.levers[1].load(simd) * impulse;
        }
        velocities.push(&self.inv_mass, self.normal.load(simd) * sum);
        velocities.twist(&self.inv_mass, on_a, on_b);
    }

    /// Solves the points in turn. Each has the speed at which it may approach, and the share of its solve to apply.
    #[inline(always)]
    fn solve_points<L: Simd, const N: usize>(
        &mut self,
        velocities: &mut Velocities<L>,
        goals: &[(Wide<L>, Wide<L>); 4],
    ) {
        let (Velocities { a, b }, simd) = (*velocities, goals[0].0.simd());
        let linear = self.normal.load(simd).dot(b.linear - a.linear);
        let mut changes = [Wide::splat(simd, 0.0); 4];
        for_points!(index < N, {
            let mut excess = self.opening(index, linear + goals[index].0, a.angular, b.angular);
            for (earlier, &change) in changes.iter().enumerate().take(index) {
                excess += self.couplings[coupling(earlier, index)].load(simd) * change;
            }
            let point = &mut self.points[index];
            let old = point.impulse.load(simd);
            let new = ((old - point.mass.load(simd) * excess) * goals[index].1).max(0.0);
            point.impulse.store(new);
            changes[index] = new - old;
        });
        if self.has_limits {
            let (mut given, mut asked) = (Wide::splat(simd, 0.0), Wide::splat(simd, 0.0));
            for index in 0..N {
                (given, asked) = (
                    given + self.relax_rows[index].total_impulse.load(simd),
                    asked + self.points[index].impulse.load(simd),
                );
            }
            let share = self.limits.share(given, asked);
            for_points!(index < N, {
                let asked = self.points[index].impulse.load(simd);
                self.points[index].impulse.store(asked * share);
                changes[index] += asked * share - asked;
            });
        }
        self.push::<L, N>(velocities, &changes);
    }
}

#[inline(always)]
fn prepare<L: Simd, const N: usize>(simd: L, Batch { bodies, state, rows }: &mut ContactBatch, step: &SubStep<D3>) {
    let ((mut a, mut b), manifold) = (rows.inv_mass.gather(simd, bodies), &state.manifold);
    let scales = rows.limits.prepare(simd, state);
    rows.has_limits = scales.is_some();
    if let Some(scales) = scales {
        (a.inverse_mass, b.inverse_mass) = (a.inverse_mass * scales[0], b.inverse_mass * scales[1]);
        rows.inv_mass.scale(scales);
    }
    let normal_in_a = manifold.cache.normal.load(simd);
    let (count, normal_now) = (manifold.count.load(simd), a.rotation.rotate(normal_in_a));
    let is_carried = has_carrier([a.inverse_mass, b.inverse_mass], normal_now.dot(Wide3::splat(simd, step.gravity)));
    let axes_a = choose(is_carried, a.rotation, manifold.axes.load(simd));

    let (axes_b, normal) = (axes_a.compose(manifold.cache.rotation.load(simd)), axes_a.rotate(normal_in_a));
    let normal_in_b = b.rotation.inverse().rotate(normal_now);
    let (velocities, inverse_mass) = (Velocities::gather(simd, bodies), a.inverse_mass + b.inverse_mass);
    let radii = [manifold.radii[0].load(simd), manifold.radii[1].load(simd)];
    let gap = normal_now.dot(b.center - a.center) - (radii[0] + radii[1]);
    let (mut arm_axes, first) = ([axes_a, axes_b], &manifold.points[0]);
    let sides = [(&first.on_a, a.rotation, velocities.a.angular), (&first.on_b, b.rotation, velocities.b.angular)];
    for (side, (arm, rotation, spin)) in sides.into_iter().enumerate() {
        let rolls = rolls_off_center(radii[side], arm.load(simd).dot(arm.load(simd)), count.lt(3.0));
        if rolls.any() {
            let halfway = WideQuat { axis: spin * (0.5 * step.lever_lead()), w: Wide::splat(simd, 1.0) };
            arm_axes[side] = choose(rolls, halfway.compose(rotation).normalized(), arm_axes[side]);
        }
    }
    let (spin, difference) = (velocities.a.angular, velocities.b.angular - velocities.a.angular);
    let has_corners = manifold.has_corners.load(simd).gt(0.0);
    let tips = pivots(a.inverse_mass, difference.dot(difference), step) & has_corners;
    if tips.any() {
        let halfway = WideQuat { axis: difference * (0.5 * step.lever_lead()), w: Wide::splat(simd, 1.0) };
        arm_axes[1] = choose(tips, halfway.compose(b.rotation).normalized(), arm_axes[1]);
    }
    let opening = normal.dot(velocities.b.linear - velocities.a.linear);
    rows.normal.store(normal);
    rows.push_speed = manifold.push_speed;
    (rows.count, rows.fast) = (N as u8, 0);

    let zero = Wide3::splat(simd, Vec3::ZERO);
    let (mut arms_b, mut anchor, mut weights) = ([zero; N], [zero; 2], zero.x);
    for (index, arm_b) in arms_b.iter_mut().enumerate() {
        let (kept, in_use) = (&manifold.points[index], count.gt(index as f32));
        let (on_a, on_b) = (kept.on_a.load(simd), kept.on_b.load(simd));
        let (arm_a, separation) = (arm_axes[0].rotate(on_a), gap + (normal_in_b.dot(on_b) - normal_in_a.dot(on_a)));
        *arm_b = arm_axes[1].rotate(on_b);
        let levers = [arm_a.cross(normal), arm_b.cross(normal)];
        let turns = [
            rows.inv_mass.angular[0].load(simd).apply(levers[0]),
            rows.inv_mass.angular[1].load(simd).apply(levers[1]),
        ];
        let point = &mut rows.points[index];
        point.levers[0].store(levers[0]);
        point.levers[1].store(levers[1]);
        point
            .mass
            .store(in_use.select((inverse_mass + turns[0].dot(levers[0]) + turns[1].dot(levers[1])).recip(), 0.0));
        point.separation.store(separation);
        point.impulse.store(kept.force.load(simd) * step.h);
        rows.relax_rows[index].first_separation.store(separation);
        rows.relax_rows[index].total_impulse = Lanes::default();
        for earlier in 0..index {
            let response = rows.opening(earlier, inverse_mass, -turns[0], turns[1]);
            rows.couplings[coupling(earlier, index)].store(response);
        }
        let approach = in_use.select(-rows.opening(index, opening, velocities.a.angular, velocities.b.angular), 0.0);
        rows.approaches[index].store(approach);
        rows.fast |= approach.gt(step.tolerances.bounce_speed).bits();

        // Friction acts among the points that bear, not those that are only near.
        let lift = separation.max(0.0) * (BEARING * step.tolerances.slop).recip();
        let weight = in_use.select((lift * lift + 1.0).recip(), 0.0);
        (anchor, weights) = ([anchor[0] + arm_a * weight, anchor[1] + *arm_b * weight], weights + weight);
    }

    let mut anchor = [anchor[0] * weights.recip_or_zero(), anchor[1] * weights.recip_or_zero()];
    let is_twisting = weights.gt(2.5) & normal.dot(difference).abs().gt(TWISTING);
    if N > 2 && is_twisting.any() {
        let (arm, radius) = (anchor[0].or_else(a.inverse_mass.gt(b.inverse_mass), anchor[1]), arms_b[0] - anchor[1]);
        let offset = arm - normal * normal.dot(arm);
        let offset =
            offset.or_else(is_twisting & offset.dot(offset).lt(radius.dot(radius) * (CENTRAL * CENTRAL)), zero);
        anchor = [anchor[0] - offset, anchor[1] - offset];
    }
    let mean_radius = has_corners.select(MEAN_RADII[1], MEAN_RADII[0]);
    for (relax_row, arm_b) in rows.relax_rows.iter_mut().zip(arms_b).filter(|_| N > 1) {
        // Rounding leaves a lone point off its own anchor, and its bits would then depend on the other lanes.
        relax_row.twist_radius.store(count.gt(1.0).select((arm_b - anchor[1]).length() * mean_radius, 0.0));
    }
    let arms = [anchor[0] + normal * radii[0], anchor[1] - normal * radii[1]];
    // A rider's centre goes round with its carrier. What rolls or slides over a turntable goes its own way.
    let rides = turn_as_one(spin.dot(spin), difference.dot(difference));
    let course = spin.cross(b.center - a.center).or_else(rides, velocities.b.linear - velocities.a.linear);
    let spin = spin.or_else(rides | a.inverse_mass.eq(0.0), zero);
    rows.friction.prepare(state, &rows.inv_mass, (normal, axes_a), arms, (spin, course, rides), step);
}

#[inline(always)]
fn warm_start<L: Simd, const N: usize>(simd: L, rows: &Rows, velocities: &mut Velocities<L>) {
    let mut impulses = [Wide::splat(simd, 0.0); 4];
    for_points!(index < N, {
        impulses[index] = rows.points[index].impulse.load(simd);
    });
    rows.push::<L, N>(velocities, &impulses);
    rows.friction.warm_start(&rows.inv_mass, rows.normal.load(simd), velocities);
}

#[inline(always)]
fn solve<L: Simd, const N: usize>(simd: L, rows: &mut Rows, velocities: &mut Velocities<L>, step: &SubStep<D3>) {
    let push = ContactSoftness::new(rows.inv_mass.linear[0].load(simd), rows.push_speed.load(simd), step);
    let mut goals = [(Wide::splat(simd, 0.0), Wide::splat(simd, 0.0)); 4];
    for_points!(index < N, {
        goals[index] = push.at(rows.points[index].separation.load(simd), step);
    });
    rows.solve_points::<L, N>(velocities, &goals);
}

#[inline(always)]
fn measure<L: Simd, const N: usize>(
    simd: L,
    Batch { bodies, rows, .. }: &mut ContactBatch,
    velocities: &Velocities<L>,
) {
    let (a, b) = (DeltaPose::gather(&velocities.a, bodies, Side::A), DeltaPose::gather(&velocities.b, bodies, Side::B));
    let opened = rows.normal.load(simd).dot(b.shift - a.shift);
    for_points!(index < N, {
        let separation =
            rows.relax_rows[index].first_separation.load(simd) + rows.opening(index, opened, a.turn, b.turn);
        rows.points[index].separation.store(separation);
    });
}

#[inline(always)]
fn relax<L: Simd, const N: usize>(simd: L, rows: &mut Rows, velocities: &mut Velocities<L>, step: &SubStep<D3>) {
    let mut goals = [(Wide::splat(simd, 0.0), Wide::splat(simd, 1.0)); 4];
    for_points!(index < N, {
        goals[index].0 = rows.points[index].separation.load(simd).max(0.0) * step.rate;
    });
    rows.solve_points::<L, N>(velocities, &goals);
}

#[inline(always)]
fn solve_friction<L: Simd, const N: usize>(
    simd: L,
    Batch { state, rows, .. }: &mut ContactBatch,
    velocities: &mut Velocities<L>,
) {
    let (mut impulse, mut moment) = (Wide::splat(simd, 0.0), Wide::splat(simd, 0.0));
    for_points!(index < N, {
        let (relax_row, here) = (&mut rows.relax_rows[index], rows.points[index].impulse.load(simd));
        relax_row.total_impulse.store(relax_row.total_impulse.load(simd) + here);
        (impulse, moment) = (impulse + here, moment + here * relax_row.twist_radius.load(simd));
    });
    let load = NormalImpulse { impulse, moment: (N > 1).then_some(moment) };
    rows.friction.solve(state, &rows.inv_mass, rows.normal.load(simd), load, velocities);
}

/// Sends off the points that hit, which are those with a positive weight.
#[inline(always)]
fn rebound<L: Simd, const N: usize>(
    Batch { bodies, state, rows }: &mut ContactBatch,
    weights: &[Wide<L>; 4],
    step: &SubStep<D3>,
) {
    let simd = weights[0].simd();
    let restitution = state.manifold.restitution.load(simd);
    let weight =
        MassProps::gather(simd, bodies, Side::A).gravity_scale - MassProps::gather(simd, bodies, Side::B).gravity_scale;
    let pull = rows.normal.load(simd).dot(Wide3::splat(simd, step.gravity)) * weight;
    let mut goals = [(pull, pull); 4];
    for (index, goal) in goals.iter_mut().enumerate().take(N) {
        let separations =
            [rows.relax_rows[index].first_separation.load(simd), rows.points[index].separation.load(simd)];
        let speed = rebound_speed(rows.approaches[index].load(simd), separations, pull, restitution, step.h);
        *goal = (-speed, (weights[index] * restitution).gt(0.0).select(1.0, 0.0));
        rows.points[index].impulse = Lanes::default();
    }
    let mut velocities = Velocities::gather(simd, bodies);
    // Repeated, so that a box that lands flat leaves flat. A ball is too, or its bits would depend on the other lanes.
    for _ in 0..12 {
        rows.solve_points::<L, N>(&mut velocities, &goals);
    }
    velocities.scatter(bodies);
    for point in &rows.points[..N] {
        state.impulse.store(state.impulse.load(simd) + point.impulse.load(simd));
    }
}

impl ConstraintKernel<D3> for Contacts {
    type State = ContactState<D3>;
    type Rows = Rows;
    type Velocities<L: Simd> = Velocities<L>;

    #[inline(always)]
    fn prepare<L: Simd>(simd: L, batch: &mut ContactBatch, step: &SubStep<D3>) {
        let count = batch.state.manifold.count.load(simd);
        with_count!(1 + u8::from(count.gt(1.0).any()) + u8::from(count.gt(2.0).any()), prepare(simd, batch, step));
    }

    #[inline(always)]
    fn warm_start<L: Simd>(simd: L, Batch { rows, .. }: &mut ContactBatch, velocities: &mut Velocities<L>) {
        with_count!(rows.count, warm_start(simd, rows, velocities));
    }

    #[inline(always)]
    fn solve<L: Simd>(
        simd: L,
        Batch { rows, .. }: &mut ContactBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D3>,
    ) {
        with_count!(rows.count, solve(simd, rows, velocities, step));
    }

    #[inline(always)]
    fn measure<L: Simd>(simd: L, batch: &mut ContactBatch, velocities: &Velocities<L>) {
        with_count!(batch.rows.count, measure(simd, batch, velocities));
    }

    #[inline(always)]
    fn relax<L: Simd>(
        simd: L,
        Batch { rows, .. }: &mut ContactBatch,
        velocities: &mut Velocities<L>,
        step: &SubStep<D3>,
    ) {
        with_count!(rows.count, relax(simd, rows, velocities, step));
    }

    #[inline(always)]
    fn solve_friction<L: Simd>(simd: L, batch: &mut ContactBatch, velocities: &mut Velocities<L>) {
        with_count!(batch.rows.count, solve_friction(simd, batch, velocities));
    }

    #[inline(always)]
    fn save<L: Simd>(simd: L, Batch { state, rows, .. }: &mut ContactBatch, step: &SubStep<D3>) {
        let mut total = Wide::splat(simd, 0.0);
        for index in 0..usize::from(rows.count) {
            state.manifold.points[index].force.store(
                step.force(state.manifold.points[index].force.load(simd), rows.points[index].impulse.load(simd)),
            );
            total += rows.relax_rows[index].total_impulse.load(simd);
        }
        state.impulse.store(total);
        rows.friction.save(simd, state, step);
    }

    #[inline(always)]
    fn finish_step<L: Simd>(simd: L, batch: &mut ContactBatch, step: &SubStep<D3>) -> u8 {
        let Batch { state, rows, .. } = batch;
        if rows.fast == 0 {
            return 0;
        }
        let zero = Wide::splat(simd, 0.0);
        let (mut speed, mut weights, mut place) = (zero, [zero; 4], Wide3::splat(simd, Vec3::ZERO));
        for (index, weight) in weights.iter_mut().enumerate().take(usize::from(rows.count)) {
            let approach = rows.approaches[index].load(simd);
            *weight =
                approach.gt(step.tolerances.bounce_speed).select(rows.relax_rows[index].total_impulse.load(simd), 0.0);
            speed = speed.max(weight.gt(0.0).select(approach, 0.0));
            place += state.manifold.points[index].on_a.load(simd) * *weight;
        }
        state.hit_speed.store(speed);
        state.hit_point.store(place * (weights[0] + weights[1] + weights[2] + weights[3]).recip_or_zero());
        if (speed * state.manifold.restitution.load(simd)).gt(0.0).any() {
            with_count!(rows.count, rebound(batch, &weights, step));
        }
        speed.gt(0.0).bits()
    }
}
