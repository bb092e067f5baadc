//! The material's constraints: distance, bending, area and volume, by extended position-based dynamics (XPBD).
//!
//! For a constraint C(x) = 0 of compliance α, on particles of inverse mass wᵢ, XPBD (Macklin, Müller and Chentanez,
//! 2016) takes
//!
//! ```text
//! Δλ = −(C + α/h²·λ) / (W + α/h²),   W = Σ wᵢ·|∇ᵢC|²,   Δxᵢ = wᵢ·∇ᵢC·Δλ
//! ```
//!
//! There is one pass in each of many sub-steps (Macklin and others, "Small Steps in Physics Simulation", 2019), so λ is
//! always 0 on entry, and is not stored.
//!
//! The force is then Δλ/h² = −C/(α + h²·W): a single pass adds h²·W to the compliance, and a shorter sub-step would be
//! stiffer. So Δλ is worked out for the nominal sub-step H and scaled by (h/H)². The force is −C/(α + H²·W) whatever
//! the frame time.

use tumult_math::simd::{Simd, Wide};

use crate::layout::batch::ConstraintBatch;
use crate::settings::Compliance;
use crate::solver::points::{PackedPoint, WidePointStore, WidePoints};

/// A cell pushes back no harder once it has lost or gained this much of its size, or a squashed solid would explode.
const MAX_VOLUME_ERROR: f32 = 0.2;

/// One kind of constraint in one sub-step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct XpbdParams {
    /// Its compliance, over the nominal sub-step squared.
    pub(crate) compliance: Compliance,
    /// The square of the sub-step over the nominal one.
    pub(crate) scale: f32,
    /// A link is no stiffer than if its ends' inverse masses summed to this.
    pub(crate) min_inv_mass: f32,
}

impl XpbdParams {
    pub(crate) fn new(Compliance { scaled, fixed }: Compliance, nominal: f32, h: f32) -> Self {
        let rate = (nominal * nominal).recip();
        let compliance = Compliance { scaled: scaled * rate, fixed: fixed * rate };
        Self { compliance, scale: (h * h * rate).min(1.0), min_inv_mass: 0.0 }
    }

    /// α/H², for constraints of this softness.
    #[inline(always)]
    fn alpha<L: Simd>(&self, softness: Wide<L>) -> Wide<L> {
        softness * self.compliance.scaled + self.compliance.fixed
    }

    /// Δλ, where `error` is −C and `inv_mass` is W.
    #[inline(always)]
    pub(crate) fn delta_lambda<L: Simd>(&self, error: Wide<L>, inv_mass: Wide<L>, softness: Wide<L>) -> Wide<L> {
        let total = inv_mass + self.alpha(softness);
        total.gt(1e-30).select(error * self.scale / total, 0.0)
    }
}

/// Distance constraints: C = |b − a| − rest, with ∇C = ∓n along the link, so W = w_a + w_b.
///
/// Diagonals have a `lock`: a multiple of their length past which a second, stiffer constraint takes over.
#[inline(always)]
pub(crate) fn solve_distance<L: Simd, P: WidePointStore<L> + ?Sized>(
    simd: L,
    points: &mut P,
    batches: &[ConstraintBatch<2, 2, P::Slots>],
    params: XpbdParams,
    lock: Option<(f32, XpbdParams)>,
) {
    for ConstraintBatch { slots, values: [rest, softness] } in batches {
        let (a, b) = (points.get(simd, &slots[0]), points.get(simd, &slots[1]));
        let (between, rest, softness) = (b.position - a.position, rest.load(simd), softness.load(simd));
        let inv_mass = (a.inv_mass + b.inv_mass).max(params.min_inv_mass);
        let length = between.length();
        let total = (inv_mass + params.alpha(softness)) * length;
        let mut tension = total.gt(1e-30).select((length - rest) * params.scale / total, 0.0);
        if let Some((at, lock)) = lock
            && let is_locked = length.gt(rest * at)
            && is_locked.any()
        {
            let locked = lock.delta_lambda(length - rest * at, inv_mass, softness) / length;
            tension = is_locked.select(locked.max(tension), tension);
        }
        points.set(&slots[0], a.corrected(between * tension));
        points.set(&slots[1], b.corrected(between * -tension));
    }
}

/// Distance constraints with a dashpot of coefficient c.
///
/// If the length has grown by Δℓ in this sub-step, after the elastic correction, a further correction p leaves Δℓ −
/// W·p. Backward Euler asks for p = c·h·(Δℓ − W·p), so p = c·h·Δℓ/(1 + c·h·W), which never overshoots.
#[inline(always)]
pub(crate) fn solve_springs<L: Simd>(
    simd: L,
    (points, previous): (&mut [PackedPoint], &[PackedPoint]),
    batches: &[ConstraintBatch<2, 4>],
    [nominal, h]: [f32; 2],
) {
    let params = XpbdParams::new(Compliance { scaled: 1.0, fixed: 0.0 }, nominal, h);
    for ConstraintBatch { slots, values: [rest, compliance, damping, pushes] } in batches {
        let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
        let (between, inv_mass) = (b.position - a.position, a.inv_mass + b.inv_mass);
        let length = between.length();
        let (direction, error) = (between * length.recip_or_zero(), length - rest.load(simd));
        let elastic = params.delta_lambda(error, inv_mass, compliance.load(simd));

        let before = WidePoints::gather(simd, previous, &slots[1]).position
            - WidePoints::gather(simd, previous, &slots[0]).position;
        let damping = damping.load(simd) * h;
        let viscous = (length - before.length() - elastic * inv_mass) * damping / (damping * inv_mass + 1.0);
        let acts = pushes.load(simd).gt(0.0) | (error.gt(0.0) & (elastic + viscous).gt(0.0));
        let pull = direction * acts.select(elastic + viscous, 0.0);
        a.corrected(pull).scatter(points, &slots[0]);
        b.corrected(-pull).scatter(points, &slots[1]);
    }
}

/// Takes a `share` out of how much each link has lengthened in this sub-step.
#[inline(always)]
pub(crate) fn solve_viscosity<L: Simd>(
    simd: L,
    (points, previous): (&mut [PackedPoint], &[PackedPoint]),
    batches: &[ConstraintBatch<2, 2>],
    share: f32,
) {
    for ConstraintBatch { slots, .. } in batches.iter().filter(|_| share > 0.0) {
        let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
        let before = WidePoints::gather(simd, previous, &slots[1]).position
            - WidePoints::gather(simd, previous, &slots[0]).position;
        // Along the mean direction, so that a turn is no stretch: |b|² − |a|² = (b − a)·(b + a).
        let (change, sum) = (b.position - a.position - before, b.position - a.position + before);
        let pull = sum * (change.dot(sum) * share * (sum.dot(sum) * (a.inv_mass + b.inv_mass)).recip_or_zero());
        a.corrected(pull).scatter(points, &slots[0]);
        b.corrected(-pull).scatter(points, &slots[1]);
    }
}

/// Bending of three particles in a row: C = |d| − rest, where d = a − 2b + c is their second difference.
///
/// The gradients are (1, −2, 1)·d/|d|, so W = w_a + 4·w_b + w_c. For a row that rests straight, the correction is
/// linear in d and needs no square root.
#[inline(always)]
pub(crate) fn solve_bending<L: Simd, P: WidePointStore<L> + ?Sized>(
    simd: L,
    points: &mut P,
    batches: &[ConstraintBatch<3, 2, P::Slots>],
    params: XpbdParams,
) {
    for ConstraintBatch { slots, values: [rest, softness] } in batches {
        let (a, b) = (points.get(simd, &slots[0]), points.get(simd, &slots[1]));
        let c = points.get(simd, &slots[2]);
        let (bow, rest, mut excess) =
            ((c.position - b.position) - (b.position - a.position), rest.load(simd), Wide::splat(simd, 1.0));
        if rest.gt(0.0).any() {
            excess -= rest * bow.length().recip_or_zero();
        }
        let pull = bow * params.delta_lambda(excess, a.inv_mass + b.inv_mass * 4.0 + c.inv_mass, softness.load(simd));
        // Rounded as the ends will round it. A pull that moved only the middle would drive a curved sheet along.
        let pull = ((b.corrected(pull).position - b.position) * b.inv_mass.recip()).or_else(b.inv_mass.gt(0.0), pull);
        points.set(&slots[0], a.corrected(-pull));
        points.set(&slots[1], b.corrected(pull + pull));
        points.set(&slots[2], c.corrected(-pull));
    }
}

/// Area constraints in the plane: C = ab × ac − rest, which is in twice the signed area.
///
/// The gradient at each corner is the opposite edge, turned by a right angle. The three sum to zero.
#[inline(always)]
pub(crate) fn solve_areas<L: Simd>(
    simd: L,
    points: &mut [PackedPoint],
    batches: &[ConstraintBatch<3, 2>],
    params: XpbdParams,
) {
    for ConstraintBatch { slots, values: [rest, softness] } in batches {
        let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
        let c = WidePoints::gather(simd, points, &slots[2]);
        let (ab, ac, rest) = (b.position - a.position, c.position - a.position, rest.load(simd));
        let (mut grad_b, mut grad_c) = (ac, ab);
        (grad_b.x, grad_b.y, grad_c.x, grad_c.y) = (ac.y, -ac.x, -ab.y, ab.x);
        let grad_a = -(grad_b + grad_c);
        let inv_mass =
            a.inv_mass * grad_a.dot(grad_a) + b.inv_mass * grad_b.dot(grad_b) + c.inv_mass * grad_c.dot(grad_c);
        let error = (rest - ab.dot(grad_b)).clamp_abs(rest * MAX_VOLUME_ERROR);
        let push = params.delta_lambda(error, inv_mass, softness.load(simd));
        a.corrected(grad_a * push).scatter(points, &slots[0]);
        b.corrected(grad_b * push).scatter(points, &slots[1]);
        c.corrected(grad_c * push).scatter(points, &slots[2]);
    }
}

/// Volume constraints: C = ab · (ac × ad) − rest, which is in six times the signed volume.
///
/// ∇_b C = ac × ad, and so on in turn. The four gradients sum to zero. The sign lets an inverted cell recover.
#[inline(always)]
pub(crate) fn solve_volumes<L: Simd>(
    simd: L,
    points: &mut [PackedPoint],
    batches: &[ConstraintBatch<4, 2>],
    params: XpbdParams,
) {
    for ConstraintBatch { slots, values: [rest, softness] } in batches {
        let (a, b) = (WidePoints::gather(simd, points, &slots[0]), WidePoints::gather(simd, points, &slots[1]));
        let (c, d) = (WidePoints::gather(simd, points, &slots[2]), WidePoints::gather(simd, points, &slots[3]));
        let (ab, ac, ad, rest) =
            (b.position - a.position, c.position - a.position, d.position - a.position, rest.load(simd));
        let (grad_b, grad_c, grad_d) = (ac.cross(ad), ad.cross(ab), ab.cross(ac));
        let grad_a = -(grad_b + grad_c + grad_d);
        let inv_mass = a.inv_mass * grad_a.dot(grad_a)
            + b.inv_mass * grad_b.dot(grad_b)
            + c.inv_mass * grad_c.dot(grad_c)
            + d.inv_mass * grad_d.dot(grad_d);
        let error = (rest - ab.dot(grad_b)).clamp_abs(rest * MAX_VOLUME_ERROR);
        let push = params.delta_lambda(error, inv_mass, softness.load(simd));
        a.corrected(grad_a * push).scatter(points, &slots[0]);
        b.corrected(grad_b * push).scatter(points, &slots[1]);
        c.corrected(grad_c * push).scatter(points, &slots[2]);
        d.corrected(grad_d * push).scatter(points, &slots[3]);
    }
}
