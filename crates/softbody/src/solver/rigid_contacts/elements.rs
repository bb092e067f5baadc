//! Where edges and triangles come nearest to a convex collider, so that a rail or a spike cannot slip between
//! particles.

use tumult_coupling::{ColliderProxy, PlacedPrimitive, RigidProxies, SignedDistance};
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Lanes3, Mask, Pack, Simd, Wide, Wide3, lanes_in, nearest_on_triangle};

use crate::solver::points::{LANE_NUMBERS, PackedPoint, WidePoints, apply_correction, lane_of, out_of_line, position};
use crate::solver::rigid_contacts::contact::{ContactSolver, Correction};

/// Edges and triangles are this much thinner than particles, so that on gentle curves only particles touch.
pub(crate) const ELEMENT_THICKNESS: f32 = 0.8;

/// A collider where it is now.
pub(crate) struct PosedCollider<'a> {
    pub(crate) shape: PlacedPrimitive<'a>,
    pub(crate) corners: &'a [Vec3],
}

impl PosedCollider<'_> {
    #[inline(always)]
    pub(crate) fn signed_distance<L: Simd>(&self, points: Wide3<L>) -> SignedDistance<L> {
        out_of_line!(points.x.simd(), self.shape.signed_distance(points))
    }

    #[inline(always)]
    fn support_points<L: Simd>(&self, directions: Wide3<L>) -> Wide3<L> {
        out_of_line!(directions.x.simd(), self.shape.support_points(directions, self.corners))
    }
}

/// What one collider has pushed a soft body's edges and triangles with, summed at their corners.
#[derive(Default)]
pub(crate) struct CornerPushes {
    /// By block. They are zero but in the blocks that are listed.
    sums: Vec<Lanes3>,
    blocks: Vec<usize>,
}

impl CornerPushes {
    fn add(&mut self, slot: usize, push: Vec3) {
        self.sums.resize(self.sums.len().max(slot / LANES + 1), Lanes3::default());
        let sums = &mut self.sums[slot / LANES];
        (Vec3::get(sums, slot % LANES) + push).set(sums, slot % LANES);
        if self.blocks.last() != Some(&(slot / LANES)) {
            self.blocks.push(slot / LANES);
        }
    }

    /// Takes out each block that has any, with its sums.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (usize, Lanes3)> {
        self.blocks.sort_unstable();
        self.blocks.dedup();
        self.blocks.drain(..).map(|block| (block, std::mem::take(&mut self.sums[block])))
    }
}

/// A point within each of eight elements.
pub(crate) struct ElementContact<L: Simd, const N: usize> {
    weights: [Wide<L>; N],
    plane: SignedDistance<L>,
    /// Where it is nearer than the element's corners, and within reach.
    pub(crate) found: Mask<L>,
}

/// The corners of eight elements as the collider sees them, and how far they are from it.
pub(crate) struct ElementCorners<L: Simd, const N: usize> {
    position: [Wide3<L>; N],
    planes: [SignedDistance<L>; N],
    /// Where no corner is pinned to the collider or in it. If one is, the element could never get clear.
    free: Mask<L>,
}

impl<L: Simd, const N: usize> ElementCorners<L, N> {
    #[inline(always)]
    pub(crate) fn gather(
        simd: L,
        (collider, contact): (&PosedCollider<'_>, &ContactSolver<'_>),
        (previous, points): (&[PackedPoint], &[PackedPoint]),
        slots: &[[u32; LANES]; N],
        radius: f32,
    ) -> Self {
        let first = contact.advected(WidePoints::gather(simd, previous, &slots[0]).position);
        let plane = collider.signed_distance(first);
        let (mut at, mut planes, mut nearest) = ([first; N], [plane; N], plane.distance);
        for corner in 1..N {
            at[corner] = contact.advected(WidePoints::gather(simd, previous, &slots[corner]).position);
            planes[corner] = collider.signed_distance(at[corner]);
            nearest = nearest.min(planes[corner].distance);
        }
        let mut free = nearest.lt(f32::INFINITY);
        if nearest.lt(radius).any() {
            for corner in 0..N {
                free = free
                    & (planes[corner].distance.gt(radius)
                        | WidePoints::gather(simd, points, &slots[corner]).inv_mass.gt(0.0));
            }
        }
        Self { position: at, planes, free }
    }

    /// Where the collider curves under an element, and might come within `reach` of it.
    #[inline(always)]
    pub(crate) fn may_touch_interior(&self, reach: f32) -> Mask<L> {
        let (mut close, mut turn) = (self.free, self.planes[0].normal.dot(self.planes[N - 1].normal));
        for corner in 0..N {
            // The collider is behind each corner's plane, so no nearer than that plane's nearest corner.
            let (SignedDistance { distance, normal }, at) = (self.planes[corner], self.position[corner]);
            let (next, last) = (self.position[(corner + 1) % N] - at, self.position[(corner + N - 1) % N] - at);
            close = close & (distance + normal.dot(next).min(normal.dot(last)).min(0.0)).lt(reach);
            turn = turn.min(normal.dot(self.planes[(corner + 1) % N].normal));
        }
        close & turn.lt(0.9999)
    }
}

/// Finds the contact point within an element.
pub(crate) trait ClosestInterior<L: Simd, const N: usize> {
    fn closest_interior(&self, collider: &PosedCollider<'_>, reach: f32) -> Option<ElementContact<L, N>>;
}

impl<L: Simd> ClosestInterior<L, 2> for ElementCorners<L, 2> {
    /// Distance along an edge is convex, so its least is near where the tangents from each side cross. The blend of
    /// their planes that is parallel to the edge has the whole solid behind it too, however few rounds are run.
    #[inline(always)]
    fn closest_interior(&self, collider: &PosedCollider<'_>, reach: f32) -> Option<ElementContact<L, 2>> {
        const ROUNDS: usize = 3;
        let ([from, to], [mut low, mut high]) = (self.position, self.planes);
        let edge = to - from;
        // Each plane's distance is kept as that of the edge's start.
        high.distance -= high.normal.dot(edge);
        let mut found = low.normal.dot(edge).lt(0.0) & high.normal.dot(edge).gt(0.0) & self.free;
        for round in 0..=ROUNDS {
            let (falling, rising) = (low.normal.dot(edge), high.normal.dot(edge));
            let per_slope = (rising - falling).recip_or_zero();
            let along = ((low.distance - high.distance) * per_slope).max(0.0).min(1.0);
            let distance = low.distance + falling * along;
            found = found & distance.lt(reach);
            if !found.any() {
                break;
            }
            if round == ROUNDS {
                let normal = (low.normal * rising - high.normal * falling) * per_slope;
                let length = normal.length();
                let plane = SignedDistance { distance: distance / length, normal: normal * length.recip() };
                return Some(ElementContact { weights: [-along + 1.0, along], plane, found: found & length.gt(0.05) });
            }
            let SignedDistance { distance, normal } = collider.signed_distance(from + edge * along);
            let slope = normal.dot(edge);
            let (distance, falls) = (distance - slope * along, slope.lt(0.0));
            low = SignedDistance {
                distance: falls.select(distance, low.distance),
                normal: normal.or_else(falls, low.normal),
            };
            high = SignedDistance {
                distance: falls.select(high.distance, distance),
                normal: high.normal.or_else(falls, normal),
            };
        }
        None
    }
}

impl<L: Simd> ClosestInterior<L, 3> for ElementCorners<L, 3> {
    /// Only the collider's tip along the triangle's normal can touch it between its edges.
    #[inline(always)]
    fn closest_interior(&self, collider: &PosedCollider<'_>, reach: f32) -> Option<ElementContact<L, 3>> {
        let ([a, b, c], found) = (self.position, self.may_touch_interior(reach));
        if !found.any() {
            return None;
        }
        let (ab, ac) = (b - a, c - a);
        let normal = ab.cross(ac) * ab.cross(ac).length().recip_or_zero();
        let (top, bottom) = (collider.support_points(normal) - a, collider.support_points(-normal) - a);
        let (above, below) = (-normal.dot(top), normal.dot(bottom));
        let is_above = above.gt(below);
        let nearest = nearest_on_triangle(top.or_else(is_above, bottom), ab, ac);
        let plane = SignedDistance { distance: above.max(below), normal: normal.or_else(is_above, -normal) };
        let ([u, v], is_near) = (nearest.along, plane.distance.abs().lt(reach));
        Some(ElementContact { weights: [-u - v + 1.0, u, v], plane, found: found & nearest.within & is_near })
    }
}

impl<L: Simd, const N: usize> ElementContact<L, N> {
    /// Pushes the elements in the lanes of `filled` clear. They share corners, so it takes them one by one.
    #[inline(always)]
    pub(crate) fn resolve(
        &self,
        (contact, pushes): (&mut ContactSolver<'_>, &mut CornerPushes),
        (previous, points, starts): (&[PackedPoint], &mut [PackedPoint], &mut [Lanes3]),
        (slots, filled): &([[u32; LANES]; N], u8),
        radius: f32,
    ) {
        let simd = self.plane.distance.simd();
        let numbers = LANE_NUMBERS.load(simd);
        for lane in lanes_in(self.found.bits() & filled) {
            let (mut now, mut start, mut inv_mass) = (Vec3::ZERO, Vec3::ZERO, 0.0);
            for (slots, weights) in slots.iter().zip(&self.weights) {
                let (slot, weight) = (slots[lane] as usize, weights.to_array()[lane]);
                now += position(points[slot]) * weight;
                start += position(previous[slot]) * weight;
                inv_mass += points[slot][3] * weight * weight;
            }
            let now = WidePoints { position: Wide3::splat(simd, now), inv_mass: Wide::splat(simd, inv_mass) };
            let advected = contact.advected(Wide3::splat(simd, start));
            // Beside a pin, the free corners would have to fly to move the contact point at all.
            let lightest = slots.iter().fold(0.0, |most, slots| points[slots[lane] as usize][3].max(most));
            let wanted = numbers.eq(lane as f32) & now.inv_mass.gt(0.02 * lightest);
            if let Some(Correction { push, separation }) =
                contact.resolve::<L, false>((now, advected), self.plane, radius, wanted)
            {
                let (push, separation) = (lane_of(push, lane), lane_of(separation, lane));
                for (slots, weights) in slots.iter().zip(&self.weights) {
                    let (slot, weight) = (slots[lane] as usize, weights.to_array()[lane]);
                    apply_correction(&mut points[slot], (push + separation) * weight);
                    pushes.add(slot, push * weight);
                    let start_lanes = &mut starts[slot / LANES];
                    (Vec3::get(start_lanes, slot % LANES) + separation * (weight * points[slot][3]))
                        .set(start_lanes, slot % LANES);
                }
            }
        }
    }
}

pub(crate) fn posed_collider<'a>(rigid: &'a RigidProxies, collider: &ColliderProxy) -> PosedCollider<'a> {
    PosedCollider { shape: rigid.placed(collider), corners: rigid.corners(collider) }
}
