//! Nearest points of eight pairs of figures.

use fearless_simd::Simd;

use super::{Mask, Wide, Wide3};

/// A point of a triangle, or one of each of two segments.
#[derive(Clone, Copy)]
pub struct Nearest<L: Simd> {
    /// The fractions along the triangle's two sides, or along each segment.
    pub along: [Wide<L>; 2],
    /// Where no edge of the triangle, and no end of a segment, was in the way.
    pub within: Mask<L>,
}

#[inline(always)]
fn unit_range<L: Simd>(value: Wide<L>) -> Wide<L> {
    value.max(0.0).min(1.0)
}

/// The point nearest to `point` of the triangle that has a corner at the origin, and the others at `b` and `c`.
#[inline(always)]
pub fn nearest_on_triangle<L: Simd>(point: Wide3<L>, b: Wide3<L>, c: Wide3<L>) -> Nearest<L> {
    let (bb, bc, cc, pb, pc) = (b.dot(b), b.dot(c), c.dot(c), point.dot(b), point.dot(c));
    let (area, u, v) = (bb * cc - bc * bc, cc * pb - bc * pc, bb * pc - bc * pb);
    let within = u.gt(0.0) & v.gt(0.0) & (u + v).lt(area) & area.gt(bb * cc * 1e-6);

    // Each edge's score is its squared distance, less that of the corner at the origin.
    let (far, toward) = (bb - bc - bc + cc, pc - pb - bc + bb);
    let on_b = unit_range(pb * bb.recip_or_zero());
    let on_c = unit_range(pc * cc.recip_or_zero());
    let on_far = unit_range(toward * far.recip_or_zero());
    let (score_b, score_c) = (on_b * (on_b * bb - pb - pb), on_c * (on_c * cc - pc - pc));
    let score_far = bb - pb - pb + on_far * (on_far * far - toward - toward);
    let (by_b, by_far) = (score_b.lt(score_c), score_far.lt(score_b.min(score_c)));
    let edge = [by_far.select(-on_far + 1.0, by_b.select(on_b, 0.0)), by_far.select(on_far, by_b.select(0.0, on_c))];
    let scale = area.recip();
    Nearest { along: [within.select(u * scale, edge[0]), within.select(v * scale, edge[1])], within }
}

/// The nearest points of a segment from `offset` along `a`, and one from the origin along `b`. Either may be a point.
#[inline(always)]
pub fn nearest_on_segments<L: Simd>(offset: Wide3<L>, a: Wide3<L>, b: Wide3<L>) -> Nearest<L> {
    let (aa, ab, bb, oa, ob) = (a.dot(a), a.dot(b), b.dot(b), offset.dot(a), offset.dot(b));
    let area = aa * bb - ab * ab;
    let crossing = area.gt(aa * bb * 1e-5);
    let first = unit_range(crossing.select((ab * ob - oa * bb) / area, 0.5));
    let on_b = unit_range((ob + ab * first) * bb.recip_or_zero());
    let on_a = unit_range((ab * on_b - oa) * aa.recip_or_zero());
    Nearest { along: [on_a, on_b], within: crossing & on_a.gt(0.0) & on_a.lt(1.0) & on_b.gt(0.0) & on_b.lt(1.0) }
}
