//! Manifold reduction: merges the manifolds of one pair of shapes. A box on a mesh may touch dozens of triangles.
//!
//! Manifolds with nearly equal normals pool their points. A point is dropped only if it lies among those that are kept
//! and is no deeper, so a flat face needs one manifold, and a bump gets as many as it takes.

use tumult_math::{Pose, Vector};

use super::manifold::{ContactManifold, ContactPoint};
use crate::geometry::Geometry;
use crate::shape::PieceIndex;

/// Four points stand for a flat face of any outline, as they do on one convex piece. So others may overhang them by this share of their
/// diagonal, where a disc needs 0.21. Split among manifolds, each with its own friction, a face that spins would walk away.
const OVERHANG: f32 = 0.3;

/// The manifold of two pieces.
#[derive(Clone, Copy, Debug)]
pub struct PieceManifold<S: Geometry> {
    /// The pieces, or after a merge the deepest of those merged.
    pub pieces: [PieceIndex; 2],
    /// How they meet.
    pub manifold: ContactManifold<S>,
    /// When in the step that is, from 0 to 1.
    pub time: f32,
    /// Only manifolds that are equal in this are merged. It stands for their pieces' materials and radii.
    pub likeness: [u64; 2],
}

/// A point that may be kept.
#[derive(Clone, Copy, Debug)]
pub struct CandidatePoint<S: Geometry> {
    point: ContactPoint<S>,
    /// The gap between the cores.
    gap: f32,
}

/// How alike manifolds must be.
#[derive(Clone, Copy, Debug)]
pub struct ManifoldReducer<S: Geometry> {
    /// The second shape's pose, as seen from the first.
    pub pose: Pose<S>,
    /// The cosine within which two normals count as one.
    pub cosine: f32,
    /// How far below the points that are kept a dropped one may be.
    pub depth: f32,
    /// How far outside them it may be.
    pub width: f32,
}

impl<S: Geometry> ManifoldReducer<S> {
    /// Replaces `manifolds` with as many or fewer. Speculative ones, whose time is over zero, go last and are not
    /// merged.
    pub fn reduce(&self, manifolds: &mut Vec<PieceManifold<S>>, pool: &mut Vec<CandidatePoint<S>>) {
        manifolds.sort_unstable_by(|a, b| {
            let by_depth = a.manifold.distance.total_cmp(&b.manifold.distance);
            a.time.total_cmp(&b.time).then(by_depth).then(a.pieces.cmp(&b.pieces))
        });
        let (count, mut next) = (manifolds.len(), 0);
        while let Some(&seed) = manifolds.get(next).filter(|seed| seed.time == 0.0) {
            let is_like = |other: &PieceManifold<S>| {
                other.time == 0.0
                    && other.likeness == seed.likeness
                    && other.manifold.normal.dot(seed.manifold.normal) > self.cosine
            };
            next += 1;
            if !manifolds[next..].iter().any(is_like) {
                continue;
            }
            pool.clear();
            let (mut normal, mut capacity) = (S::Vector::ZERO, 0);
            for PieceManifold { manifold, .. } in manifolds.extract_if(next - 1.., |other| is_like(other)) {
                // Faces that are only near have little say in the normal.
                let lift = (manifold.distance - seed.manifold.distance) / self.depth;
                (normal, capacity) = (normal + manifold.normal * (1.0 + lift * lift).recip(), capacity + 1);
                pool.extend(manifold.points().iter().map(|&point| CandidatePoint {
                    point,
                    gap: manifold.normal.dot(self.pose.transform_point(point.on_b) - point.on_a),
                }));
            }
            let normal = normal * normal.length().recip();
            next -= 1;
            while capacity > 0 && !pool.is_empty() {
                let mut manifold = ContactManifold::new(normal, seed.manifold.distance);
                self.take_points(pool, &mut manifold);
                manifolds.insert(next, PieceManifold { manifold, ..seed });
                (next, capacity) = (next + 1, capacity - 1);
            }
        }
        debug_assert!(manifolds.len() <= count, "reduction made more manifolds");
    }

    /// Gives `manifold` a deepest point and those that span the most area. The points that they cover leave `pool`.
    fn take_points(&self, pool: &mut Vec<CandidatePoint<S>>, manifold: &mut ContactManifold<S>) {
        let (normal, capacity) = (manifold.normal, manifold.points.as_ref().len());
        // Of those that are about as deep, one at the rim.
        let (lowest, _) = best(pool, |other| -other.gap);
        let (start, _) = best(pool, |other| match other.gap <= lowest.gap + self.depth {
            true => (other.point.on_a - lowest.point.on_a).length_squared(),
            false => -1.0,
        });
        let offset = |other: &CandidatePoint<S>| {
            let offset = other.point.on_a - start.point.on_a;
            offset - normal * normal.dot(offset)
        };
        let unit = |vector: S::Vector| vector.direction().map_or(S::Vector::ZERO, |(unit, _)| unit);
        let (opposite, _) = best(pool, |other| offset(other).length_squared());
        let along = unit(offset(&opposite));
        let beside = |other: &CandidatePoint<S>| offset(other) - along * along.dot(offset(other));
        let across = unit(beside(&best(pool, |other| beside(other).length_squared()).0));
        let place = |other: &CandidatePoint<S>| PlanePoint {
            along: along.dot(offset(other)),
            across: across.dot(offset(other)),
            rise: other.gap - start.gap,
        };

        manifold.push_local(start.point.on_a, start.point.on_b);
        let mut keep = |corner: CandidatePoint<S>, spread: f32| {
            let is_kept = spread > self.width && manifold.count < capacity;
            is_kept.then(|| manifold.push_local(corner.point.on_a, corner.point.on_b)).map(|()| place(&corner))
        };
        let end = keep(opposite, place(&opposite).along);
        let flanks = [1.0, -1.0].map(|side| {
            let (flank, spread) = best(pool, |other| side * place(other).across);
            keep(flank, spread)
        });
        let overhang = end.filter(|_| flanks.iter().all(Option::is_some)).map_or(0.0, |end| OVERHANG * end.along);
        pool.retain(|other| {
            let point = place(other);
            !self.is_covered(point, (end, flanks[usize::from(point.across < 0.0)]), self.width + overhang)
        });
    }

    /// Whether a point is within `margin` of the triangle of the start, the end and a flank, or what there is of it.
    ///
    /// `of_flank` and `of_end` are its barycentric coordinates. If it is inside and no deeper than the triangle is
    /// there, its constraint is a convex combination of the three that are kept, and adds nothing.
    fn is_covered(
        &self,
        point: PlanePoint,
        (end, flank): (Option<PlanePoint>, Option<PlanePoint>),
        margin: f32,
    ) -> bool {
        let of_flank = flank.map_or(0.0, |flank| point.across / flank.across);
        let (flank, end) = (flank.unwrap_or_default(), end.unwrap_or_default());
        let along = point.along - of_flank * flank.along;
        let of_end = if end.along > 0.0 { along / end.along } else { 0.0 };
        (-margin..=(1.0 - of_flank) * end.along + margin).contains(&along)
            && point.rise >= of_flank * flank.rise + of_end * end.rise - self.depth
    }
}

/// A point in the axes of the contact plane, measured from the first point that is kept.
#[derive(Clone, Copy, Default)]
struct PlanePoint {
    along: f32,
    across: f32,
    rise: f32,
}

/// The first candidate with the highest score, and that score.
#[inline]
fn best<S: Geometry>(
    pool: &[CandidatePoint<S>],
    score: impl Fn(&CandidatePoint<S>) -> f32,
) -> (CandidatePoint<S>, f32) {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, score) in pool.iter().map(score).enumerate() {
        best = std::hint::select_unpredictable(score > highest, index, best);
        highest = highest.upper(score);
    }
    (pool[best], highest)
}
