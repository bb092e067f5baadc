//! The contact constraint, for eight points against one convex collider.
//!
//! Each point's plane is found where it began the sub-step. A convex shape lies wholly behind that plane, so keeping
//! the point in front of it is continuous collision detection (CCD): no speed carries it through.
//!
//! With d the distance from the plane, n its normal and Δx the move relative to the collider, the constraint is
//! C = d + n·Δx − radius ≥ 0. A particle has W = w, and a dynamic body adds 1/M + (r × n)ᵀ·I⁻¹·(r × n). The k lanes that
//! touch push at once, as in a Jacobi pass, so each counts the body's term k times (mass splitting). Coulomb friction
//! cancels the slip, up to μ times the normal correction.
//!
//! Edges and triangles share their corners, so each would take its neighbours' corrections for slip, and together they would drive the
//! body along. So they only push, and their friction acts on each corner once all have.

use tumult_coupling::{BodyProxy, ColliderProxy, SignedDistance, SpatialVector};
use tumult_math::glam::Vec3;
use tumult_math::simd::{Mask, Simd, Wide, Wide3, WideSym3};

use crate::solver::depenetration::Depenetration;
use crate::solver::points::WidePoints;
use crate::solver::soft_body::SolverSoftBody;

/// Pressed cloth pushes a body back at up to this much of the speed of recovery. More would bounce it.
const REBOUND: f32 = 0.25;
/// A one-way collider holds what is within about 70° of its side, as it does a body.
const ONE_WAY_COSINE: f32 = 0.35;
/// A character treads on what is within about 70° of straight under it.
const UNDERFOOT_COSINE: f32 = 0.35;

/// The corrections for eight points, as mass times distance.
pub(crate) struct Correction<L: Simd> {
    /// To stop them going in, which changes their velocities.
    pub(crate) push: Wide3<L>,
    /// To take out an old overlap, which must not. A light body that the world holds back would gain energy each step.
    pub(crate) separation: Wide3<L>,
}

/// One collider in one sub-step.
pub(crate) struct ContactSolver<'a> {
    /// Its body, unless that cannot move.
    pub(crate) proxy: Option<&'a BodyProxy>,
    /// The same, if the soft body can push it.
    yielding: Option<&'a BodyProxy>,
    pub(crate) friction: f32,
    /// The velocity of its surface, and the side that it is solid from.
    conveyor: Vec3,
    one_way: Option<Vec3>,
    pub(crate) depenetration: Depenetration,
    /// Whether old overlaps push back, so that cloth on a floor can bear the body.
    pub(crate) supports_body: bool,
    pub(crate) h: f32,
    /// What the body has been given so far, as mass times distance, and how far that has moved it.
    pub(crate) impulse_sum: SpatialVector,
    pub(crate) body_shift: SpatialVector,
}

impl ContactSolver<'_> {
    /// Where points that began the sub-step at `starts` would be if they had gone along with the collider.
    ///
    /// Planes are found there, where the points were still outside, so no speed carries them through.
    #[inline(always)]
    pub(crate) fn advected<L: Simd>(&self, starts: Wide3<L>) -> Wide3<L> {
        match self.proxy {
            Some(proxy) => starts + proxy.velocity_at(starts) * self.h,
            None => starts,
        }
    }

    /// How far points have moved against the collider, and their arms from its centre of mass.
    #[inline(always)]
    fn travel<L: Simd>(&self, now: Wide3<L>, advected: Wide3<L>) -> [Wide3<L>; 2] {
        let simd = now.x.simd();
        let Some(proxy) = self.yielding else { return [now - advected, now] };
        let arm = now - Wide3::splat(simd, proxy.center);
        [
            now - advected - Wide3::splat(simd, self.body_shift[0]) - Wide3::splat(simd, self.body_shift[1]).cross(arm),
            arm,
        ]
    }

    /// The inverse mass of points and the body together, along a direction.
    #[inline(always)]
    fn inv_mass<L: Simd>(&self, own: Wide<L>, [arm, direction]: [Wide3<L>; 2], touches: Mask<L>) -> Wide<L> {
        match self.yielding {
            // The lanes push at once, so each may count on only its share of the body's mass.
            Some(proxy) => own + body_inv_mass(proxy, arm, direction) * touches.bits().count_ones() as f32,
            None => own,
        }
    }

    /// The friction on points that are pressed by `push` along their normals.
    #[inline(always)]
    fn friction<L: Simd>(
        &self,
        own: Wide<L>,
        [travel, arm, normal]: [Wide3<L>; 3],
        push: Wide<L>,
        touches: Mask<L>,
    ) -> Wide3<L> {
        let (simd, mut slip) = (push.simd(), travel);
        if self.conveyor != Vec3::ZERO {
            slip -= Wide3::splat(simd, self.conveyor * self.h);
        }
        slip -= normal * normal.dot(slip);
        if let Some(walker) = self.proxy.and_then(|proxy| proxy.start.walker).filter(|walker| walker.is_walking) {
            // Feet are lifted and put down, and do not drag what is under them along.
            let abeam = Wide3::splat(simd, walker.up.cross(walker.velocity).normalize_or_zero());
            let is_above = normal.dot(Wide3::splat(simd, walker.up)).gt(-UNDERFOOT_COSINE);
            let aside = abeam - normal * normal.dot(abeam);
            slip = slip.or_else(is_above, aside * aside.dot(slip));
        }
        let slipped = slip.length();
        let tangent = slip * slipped.recip_or_zero();
        -tangent * (slipped / self.inv_mass(own, [arm, tangent], touches)).min(push * self.friction)
    }

    /// Gives the body the opposite of what points are to get, and returns what they do get.
    #[inline(always)]
    fn react<L: Simd>(&mut self, now: WidePoints<L>, arm: Wide3<L>, amount: Wide3<L>) -> Wide3<L> {
        let Some(proxy) = self.yielding else { return amount };
        // The body gets only what survives rounding in the points, or pushes too small to move them would add up.
        let amount = (now.corrected(amount).position - now.position) * now.inv_mass.recip_or_zero();
        self.impulse_sum = [self.impulse_sum[0] - amount.sum(), self.impulse_sum[1] - arm.cross(amount).sum()];
        self.body_shift = proxy.velocity_change(self.impulse_sum);
        amount
    }

    /// What the points that are `wanted` need to stay `radius` in front of their planes, with friction if it `RUBS`.
    #[inline(always)]
    pub(crate) fn resolve<L: Simd, const RUBS: bool>(
        &mut self,
        (now, advected): (WidePoints<L>, Wide3<L>),
        SignedDistance { distance, normal }: SignedDistance<L>,
        radius: f32,
        wanted: Mask<L>,
    ) -> Option<Correction<L>> {
        let (simd, [travel, arm]) = (distance.simd(), self.travel(now.position, advected));
        let (overlap, outward) = (-distance + radius, normal.dot(travel));
        let recovered =
            ((overlap - outward.max(0.0)) * self.depenetration.fraction).min(self.depenetration.most).max(0.0);
        let (pressed, recovered) = if self.supports_body {
            (recovered.min(REBOUND * self.depenetration.most), recovered * 0.0)
        } else {
            (recovered * 0.0, recovered)
        };
        let depth = (overlap.min(0.0) - outward).max(0.0) + pressed;
        let (mut touches, zero) = ((depth + recovered).gt(0.0) & wanted, Wide3::splat(simd, Vec3::ZERO));
        if let Some(side) = self.one_way {
            touches = touches & normal.dot(Wide3::splat(simd, side)).gt(ONE_WAY_COSINE) & distance.gt(0.5 * radius);
        }
        if !touches.any() {
            return None;
        }
        let push = depth / self.inv_mass(now.inv_mass, [arm, normal], touches);
        let rub = if RUBS { self.friction(now.inv_mass, [travel, arm, normal], push, touches) } else { zero };
        let push = self.react(now, arm, (normal * push + rub).or_else(touches, zero));
        Some(Correction { push, separation: (normal * (recovered / now.inv_mass)).or_else(touches, zero) })
    }

    /// The friction on points that their edges and triangles have been `pushed` with.
    #[inline(always)]
    pub(crate) fn rub<L: Simd>(&mut self, (now, advected): (WidePoints<L>, Wide3<L>), pushed: Wide3<L>) -> Wide3<L> {
        let (push, [travel, arm]) = (pushed.length(), self.travel(now.position, advected));
        let (normal, touches) = (pushed * push.recip_or_zero(), push.gt(0.0) & now.inv_mass.gt(0.0));
        let rub = self.friction(now.inv_mass, [travel, arm, normal], push, touches);
        self.react(now, arm, rub.or_else(touches, Wide3::splat(push.simd(), Vec3::ZERO)))
    }
}

#[inline(always)]
pub(crate) fn body_inv_mass<L: Simd>(proxy: &BodyProxy, arm: Wide3<L>, direction: Wide3<L>) -> Wide<L> {
    let moment = arm.cross(direction);
    WideSym3::splat(arm.x.simd(), proxy.inverse_inertia()).apply(moment).dot(moment) + proxy.start.inverse_mass
}

impl<'a> ContactSolver<'a> {
    /// For a plain wall that does not move, and has this coefficient of friction.
    pub(crate) fn of_wall(friction: f32, soft_body: &SolverSoftBody) -> Self {
        Self {
            proxy: None,
            yielding: None,
            friction: (friction * soft_body.settings.friction).sqrt(),
            conveyor: Vec3::ZERO,
            one_way: None,
            depenetration: Depenetration::new(soft_body, 200.0),
            supports_body: false,
            h: soft_body.h,
            impulse_sum: SpatialVector::default(),
            body_shift: SpatialVector::default(),
        }
    }

    /// For a collider on a body, which the soft body does not push if it `is_spared`.
    pub(crate) fn new(
        collider: &ColliderProxy,
        proxy: &'a BodyProxy,
        is_spared: bool,
        soft_body: &SolverSoftBody,
    ) -> Self {
        let yielding = Some(proxy).filter(|proxy| proxy.is_dynamic() && !is_spared);
        let mass = soft_body.settings.particle_mass * soft_body.layout.count as f32;
        Self {
            proxy: Some(proxy).filter(|proxy| proxy.can_move()),
            yielding,
            conveyor: collider.conveyor,
            one_way: collider.one_way,
            supports_body: yielding.is_some_and(|proxy| proxy.start.inverse_mass * mass < 1.0),
            ..Self::of_wall(collider.friction, soft_body)
        }
    }
}
