//! Angle constraints: dihedral bending of meshes, and the fold limit.
//!
//! The gradients of an angle sum to zero and have no net moment, so each correction conserves both momenta.

use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Simd, Wide, Wide3};

use crate::layout::batch::ConstraintBatch;
use crate::settings::{Compliance, SoftBodySettings};
use crate::solver::points::{PackedPoint, WidePoints};
use crate::solver::xpbd::XpbdParams;

/// A fold within this many radians of the limit is watched on every sub-step. The rest are only scanned now and then.
const WATCHED: f32 = 0.5;
/// The most that one correction takes out, in radians. Turning by more would stretch the triangles.
const MAX_TURN: f32 = 0.25;
/// A fold that began a sub-step past the limit opens at no more than this many radians a second, or it would throw its particles.
const OPENING_RATE: f32 = 300.0;

/// A fold that is this many radians past a firm limit gets more passes, since opening one fold closes the next.
const TOLERATED: f32 = 0.02;
const MAX_PASSES: usize = 12;

/// How the sharpest fold of a batch stood to the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FoldStatus {
    Open,
    Near,
    WellPast,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FoldLimit {
    pub(crate) passes: usize,
    cos: f32,
    watched_cos: f32,
    /// How much of an excess a sub-step takes out.
    pub(crate) fraction: f32,
    /// The most of an old one that it does, in radians.
    recovery: f32,
}

impl FoldLimit {
    pub(crate) fn new(settings: &SoftBodySettings, max_fold_angle: f32, scale: f32, h: f32) -> Self {
        let fraction = SoftBodySettings { max_fold_angle, ..*settings }.fold_fraction() * scale;
        let (cos, watched_cos) = (libm::cosf(max_fold_angle), libm::cosf((max_fold_angle - WATCHED).max(0.0)));
        Self {
            passes: if settings.fold_stiffness < 1.0 { 1 } else { MAX_PASSES },
            cos,
            watched_cos,
            fraction,
            recovery: OPENING_RATE * h,
        }
    }

    #[inline(always)]
    fn verdict<L: Simd>(&self, cos: Wide<L>, opened: Wide<L>) -> FoldStatus {
        match cos.lt(self.watched_cos).any() {
            true if opened.gt(TOLERATED).any() => FoldStatus::WellPast,
            true => FoldStatus::Near,
            false => FoldStatus::Open,
        }
    }

    /// The cosine of the limit, which never forbids the shape at rest.
    #[inline(always)]
    fn cos<L: Simd>(&self, at_rest: Wide<L>) -> Wide<L> {
        at_rest.min(self.cos)
    }

    /// How far to open folds of this cosine and positive sine, which had those `before` as the sub-step began.
    #[inline(always)]
    fn opening<L: Simd>(&self, [cos, sin]: [Wide<L>; 2], before: [Wide<L>; 2], at_rest: Wide<L>) -> Wide<L> {
        let limit = self.cos(at_rest);
        let excess = angle_between([limit, (-(limit * limit) + 1.0).max(0.0).sqrt()], [cos, sin]);
        let excess = excess.min(angle_between(before, [cos, sin]) + self.recovery);
        cos.lt(limit).select(excess.max(0.0).min(MAX_TURN) * self.fraction, 0.0)
    }
}

/// Twice the tangent of half the angle from one cosine and sine to another, which is near the angle while that is
/// small.
#[inline(always)]
fn angle_between<L: Simd>(from: [Wide<L>; 2], to: [Wide<L>; 2]) -> Wide<L> {
    (to[1] * from[0] - to[0] * from[1]) * 2.0 / (to[0] * from[0] + to[1] * from[1] + 1.0).max(1e-3)
}

/// Two triangles on the edge from `a` to `b`, with their tips at `p` and `q`.
struct WideDihedral<L: Simd> {
    corners: [WidePoints<L>; 4],
    edge: Wide3<L>,
    normals: [Wide3<L>; 2],
    /// One over the product of the normals' lengths.
    scale: Wide<L>,
    cos: Wide<L>,
}

impl<L: Simd> WideDihedral<L> {
    #[inline(always)]
    fn gather(simd: L, points: &[PackedPoint], slots: &[[u32; LANES]; 4]) -> Self {
        let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
        let (p, q) = (WidePoints::gather(simd, points, &slots[2]), WidePoints::gather(simd, points, &slots[3]));
        let edge = b.position - a.position;
        let (first, second) = (edge.cross(p.position - a.position), (q.position - a.position).cross(edge));
        let scale = (first.length() * second.length()).recip_or_zero();
        Self { corners: [a, b, p, q], edge, normals: [first, second], scale, cos: first.dot(second) * scale }
    }

    #[inline(always)]
    fn sin(&self) -> Wide<L> {
        self.normals[1].dot(self.corners[2].position - self.corners[0].position) * self.edge.length() * self.scale
    }

    /// Takes `error` out of the dihedral angle θ, with the gradients of Bridson, Marino and Fedkiw (2003).
    ///
    /// With e the edge and n₁, n₂ the triangles' unnormalised normals, the tip p is |n₁|/|e| from the edge, so
    /// ∇_p θ = n₁·|e|/|n₁|², and the same for q. The ends of the edge share the opposite of each by the lever rule.
    #[inline(always)]
    fn turn(
        &self,
        points: &mut [PackedPoint],
        slots: &[[u32; LANES]; 4],
        error: Wide<L>,
        yielding: (XpbdParams, Wide<L>),
    ) {
        let ([a, b, p, q], [first, second], square) = (self.corners, self.normals, self.edge.dot(self.edge));
        let (length, per_square) = (square.sqrt(), square.recip_or_zero());
        // A sliver's tip would turn it by any angle for no movement at all.
        let thinnest = square * square * 1e-4 + 1e-30;
        let grad_p = first * (length / first.dot(first).max(thinnest));
        let grad_q = second * (length / second.dot(second).max(thinnest));
        let grad_b = -(grad_p * (self.edge.dot(p.position - a.position) * per_square)
            + grad_q * (self.edge.dot(q.position - a.position) * per_square));
        let grad_a = -(grad_b + grad_p + grad_q);
        let inv_mass = a.inv_mass * grad_a.dot(grad_a)
            + b.inv_mass * grad_b.dot(grad_b)
            + p.inv_mass * grad_p.dot(grad_p)
            + q.inv_mass * grad_q.dot(grad_q);
        let push = yielding.0.delta_lambda(-error, inv_mass, yielding.1);
        a.corrected(grad_a * push).scatter(points, &slots[0]);
        b.corrected(grad_b * push).scatter(points, &slots[1]);
        p.corrected(grad_p * push).scatter(points, &slots[2]);
        q.corrected(grad_q * push).scatter(points, &slots[3]);
    }
}

/// Draws dihedral angles toward those at rest.
#[inline(always)]
pub(crate) fn solve_dihedral_bending<L: Simd>(
    simd: L,
    points: &mut [PackedPoint],
    batches: &[ConstraintBatch<4, 4>],
    params: XpbdParams,
) {
    let unit = XpbdParams { compliance: Compliance { scaled: 1.0, fixed: 0.0 }, ..params };
    for ConstraintBatch { slots, values: [cos, sin, softness, square] } in batches {
        let hinge = WideDihedral::gather(simd, points, slots);
        let error = angle_between([cos.load(simd), sin.load(simd)], [hinge.cos, hinge.sin()]);
        let alpha =
            softness.load(simd) * params.compliance.scaled + square.load(simd).recip() * params.compliance.fixed;
        hinge.turn(points, slots, error.clamp_abs(Wide::splat(simd, 1.0)), (unit, alpha));
    }
}

/// Opens the hinges that are past the limit.
#[inline(always)]
pub(crate) fn solve_dihedral_limit<L: Simd>(
    simd: L,
    (points, previous): (&mut [PackedPoint], &[PackedPoint]),
    batch: &ConstraintBatch<4, 4>,
    limit: &FoldLimit,
) -> FoldStatus {
    let (hinge, at_rest) = (WideDihedral::gather(simd, points, &batch.slots), batch.values[0].load(simd));
    let mut opened = Wide::splat(simd, 0.0);
    if hinge.cos.lt(limit.cos(at_rest)).any() {
        let (sin, rigid) = (hinge.sin(), XpbdParams { scale: 1.0, ..XpbdParams::default() });
        let before = WideDihedral::gather(simd, previous, &batch.slots);
        opened = limit.opening([hinge.cos, sin.abs()], [before.cos, before.sin().abs()], at_rest);
        hinge.turn(points, &batch.slots, opened.copysign(sin), (rigid, Wide::splat(simd, 0.0)));
    }
    limit.verdict(hinge.cos, opened)
}

/// The fold limit for three particles in a row. Moving an end across its link, of length ℓ, turns that link by 1/ℓ for
/// each unit, so its gradient is (axis × direction)/ℓ. The middle takes the opposite of both.
#[inline(always)]
pub(crate) fn solve_corner_limit<L: Simd>(
    simd: L,
    (points, previous): (&mut [PackedPoint], &[PackedPoint]),
    batch: &ConstraintBatch<3, 1>,
    limit: &FoldLimit,
) -> FoldStatus {
    let (slots, at_rest) = (&batch.slots, batch.values[0].load(simd));
    let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
    let c = WidePoints::gather(simd, points, &slots[2]);
    let (into, out) = (b.position - a.position, c.position - b.position);
    let (per_into, per_out) = (into.length().max(1e-12).recip(), out.length().max(1e-12).recip());
    let (into, out) = (into * per_into, out * per_out);
    let (cos, mut opened) = (into.dot(out), Wide::splat(simd, 0.0));
    if cos.lt(limit.cos(at_rest)).any() {
        let axis = into.cross(out);
        let sin = axis.length();
        let axis = (axis * sin.recip()).or_else(sin.gt(1e-9), Wide3::splat(simd, Vec3::Z));
        let (grad_a, grad_c) = (axis.cross(into) * per_into, axis.cross(out) * per_out);
        let grad_b = -(grad_a + grad_c);
        let inv_mass =
            a.inv_mass * grad_a.dot(grad_a) + b.inv_mass * grad_b.dot(grad_b) + c.inv_mass * grad_c.dot(grad_c);
        let middle = WidePoints::gather(simd, previous, &slots[1]).position;
        let old_into = middle - WidePoints::gather(simd, previous, &slots[0]).position;
        let old_out = WidePoints::gather(simd, previous, &slots[2]).position - middle;
        let scale = (old_into.length() * old_out.length()).recip_or_zero();
        let before = [old_into.dot(old_out) * scale, old_into.cross(old_out).length() * scale];
        opened = limit.opening([cos, sin], before, at_rest);
        let push = -opened * inv_mass.recip_or_zero();
        a.corrected(grad_a * push).scatter(points, &slots[0]);
        b.corrected(grad_b * push).scatter(points, &slots[1]);
        c.corrected(grad_c * push).scatter(points, &slots[2]);
    }
    limit.verdict(cos, opened)
}
