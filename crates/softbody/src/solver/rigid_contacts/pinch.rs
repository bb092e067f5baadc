//! Particles that are caught between two colliders.
//!
//! A contact can push a body only as hard as its light particle can be thrown, so a pinched one would rattle from side to side while the
//! bodies closed on it. Here it is a spacer instead: with d₁ and d₂ its distances from the two, C = d₁ + d₂ − 2r ≥ 0 does not depend on
//! where it is, and is solved between the bodies alone. That load then gives the friction between them, and on the particle.

use tumult_coupling::{BodyProxy, RigidProxies, SignedDistance, SpatialVector};
use tumult_math::glam::Vec3;
use tumult_math::simd::{Simd, Wide, Wide3};

use crate::solver::points::{PackedPoint, WidePoints};
use crate::solver::rigid_contacts::contact::body_inv_mass;
use crate::solver::rigid_contacts::elements::posed_collider;
use crate::solver::soft_body::SolverSoftBody;

/// Colliders pinch where the cosine between their normals is under this. A wider wedge pushes the particle out.
pub(crate) const OPPOSED: f32 = -0.9;
/// An overlap opens at this rate in 1/s, and no faster than this in m/s.
const OPENING_RATE: f32 = 20.0;
const OPENING_SPEED: f32 = 0.1;

/// A block of a soft body that may be between two colliders.
#[derive(Clone, Copy)]
pub(crate) struct Pinch {
    pub(crate) soft_body: usize,
    pub(crate) block: usize,
    pub(crate) colliders: [usize; 2],
}

/// The plane of a collider at eight points that began the sub-step at `starts`, and how far its surface has moved there.
#[inline(always)]
pub(crate) fn jaw<L: Simd>(
    rigid: &RigidProxies,
    collider: usize,
    starts: Wide3<L>,
    h: f32,
) -> (SignedDistance<L>, Wide3<L>) {
    let collider = &rigid.colliders[collider];
    let moved = rigid.bodies[collider.body_index].velocity_at(starts) * h;
    let plane = posed_collider(rigid, collider).signed_distance(starts + moved);
    let belt = Wide3::splat(starts.x.simd(), collider.conveyor * h);
    (plane, moved + belt - plane.normal * plane.normal.dot(belt))
}

/// Returns the impulse with which it holds the two apart.
#[inline(always)]
pub(crate) fn solve_pinch<L: Simd>(
    simd: L,
    &Pinch { block, colliders, .. }: &Pinch,
    soft_body: &SolverSoftBody,
    rigid: &mut RigidProxies,
    (previous, points): (&[PackedPoint], &mut [PackedPoint]),
) -> f32 {
    let (settings, h, zero) = (&soft_body.settings, soft_body.h, Wide3::splat(simd, Vec3::ZERO));
    let (starts, own) =
        (WidePoints::load(simd, &previous.as_chunks().0[block]).position, &mut points.as_chunks_mut().0[block]);
    let (now, radius) = (WidePoints::load(simd, own), settings.particle_radius);
    let ((a, moved_a), (b, moved_b)) = (jaw(rigid, colliders[0], starts, h), jaw(rigid, colliders[1], starts, h));
    let (normal, gap) = (
        (a.normal - b.normal) * (a.normal - b.normal).length().recip_or_zero(),
        a.distance + b.distance - 2.0 * radius,
    );
    let (moved, most) = (moved_b - moved_a, OPENING_SPEED * settings.units_per_metre * h);
    let opening = normal.dot(moved);
    let depth = (-gap * (OPENING_RATE * h)).min(most).max(0.0) - gap.max(0.0) - opening;
    let is_caught = a.normal.dot(b.normal).lt(OPPOSED) & a.distance.min(b.distance).gt(-radius) & now.inv_mass.gt(0.0);
    let touches = is_caught & depth.gt(0.0);
    if !touches.any() {
        return 0.0;
    }
    let indices = colliders.map(|collider| rigid.colliders[collider].body_index);
    let (proxies, mean) =
        (indices.map(|index| &rigid.bodies[index]), normal.or_else(touches, zero).sum().normalize_or_zero());
    let is_stuck = |proxy: &BodyProxy, push: Vec3| !proxy.is_dynamic() || proxy.is_backed(push);
    if is_stuck(proxies[0], -mean) && is_stuck(proxies[1], mean) {
        return 0.0;
    }

    let arms = [starts - Wide3::splat(simd, proxies[0].center), starts - Wide3::splat(simd, proxies[1].center)];
    let slip = moved - normal * opening;
    let (tangent, lanes) = (slip * slip.length().recip_or_zero(), touches.bits().count_ones() as f32);
    let across = body_inv_mass(proxies[0], arms[0], normal) + body_inv_mass(proxies[1], arms[1], normal);
    let along = body_inv_mass(proxies[0], arms[0], tangent) + body_inv_mass(proxies[1], arms[1], tangent);
    let frictions = colliders.map(|collider| (rigid.colliders[collider].friction * settings.friction).sqrt());
    let push: Wide<L> = depth / (across * lanes);
    let rub = (slip.length() / (along * lanes)).min(push * frictions[0].min(frictions[1]));
    let on_b = (normal * push - tangent * rub).or_else(touches, zero);

    // The particle goes with the rougher of the two.
    let lag = now.position - starts - if frictions[0] > frictions[1] { moved_a } else { moved_b };
    let (lag, friction) = (lag - normal * normal.dot(lag), frictions[0] + frictions[1]);
    let grip = (lag * now.inv_mass.recip()).clamp_length(push * friction).or_else(touches, zero);
    *own = now.corrected(-grip).to_block();
    let share = if friction > 0.0 { frictions[1] / friction } else { 0.0 };
    for (side, amount) in [(0, grip * (1.0 - share) - on_b), (1, grip * share + on_b)] {
        let impulse: SpatialVector = [amount.sum() / h, arms[side].cross(amount).sum() / h];
        if rigid.bodies[indices[side]].is_dynamic() {
            rigid.bodies[indices[side]].apply_position_impulse(impulse, h);
        }
    }
    touches.select(push, 0.0).sum() / h
}
