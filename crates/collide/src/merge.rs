//! Merges the manifolds that many parts of one pair of shapes make. A box on a mesh may touch dozens of triangles.
//!
//! Those with like normals pool their points. A point is dropped only if it is no deeper than the plane of those kept,
//! so a flat face needs one manifold, and a bump gets as many as it takes.

use tumult_math::Pose;
use tumult_math::internal::Vector;

use crate::collision::{Collision, ContactPoint};
use crate::geometry::{Geometry, PartIndex};

/// The manifold of two parts.
#[derive(Clone, Copy, Debug)]
pub struct Finding<S: Geometry> {
    /// The parts, or after a merge the deepest of those merged.
    pub parts: [PartIndex; 2],
    /// How they meet.
    pub collision: Collision<S>,
    /// When in the step that is, from 0 to 1.
    pub time: f32,
}

/// A point that may be kept.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<S: Geometry> {
    point: ContactPoint<S>,
    /// The gap between the cores.
    gap: f32,
}

/// How alike manifolds must be.
#[derive(Clone, Copy, Debug)]
pub struct Merger<S: Geometry> {
    /// The second shape's pose, as seen from the first.
    pub pose: Pose<S>,
    /// The cosine within which two normals count as one.
    pub cosine: f32,
    /// How far below the points that are kept a dropped one may be.
    pub depth: f32,
}

impl<S: Geometry> Merger<S> {
    /// Replaces `findings` with as many or fewer. Those of the present come first; those foreseen are left as they are.
    pub fn merge(&self, findings: &mut Vec<Finding<S>>, pool: &mut Vec<Candidate<S>>) {
        findings.sort_unstable_by(|a, b| {
            let by_depth = a.collision.distance.total_cmp(&b.collision.distance);
            a.time.total_cmp(&b.time).then(by_depth).then(a.parts.cmp(&b.parts))
        });
        let mut next = 0;
        while let Some(&seed) = findings.get(next).filter(|seed| seed.time == 0.0) {
            let is_like = |other: &Finding<S>| {
                other.time == 0.0 && other.collision.normal.dot(seed.collision.normal) > self.cosine
            };
            next += 1;
            if !findings[next..].iter().any(is_like) {
                continue;
            }
            pool.clear();
            let (mut normal, mut room) = (S::Vector::ZERO, 0);
            for Finding { collision, .. } in findings.extract_if(next - 1.., |finding| is_like(finding)) {
                // Faces that are only near have little say in the normal.
                let lift = (collision.distance - seed.collision.distance) / self.depth;
                (normal, room) = (normal + collision.normal * (1.0 + lift * lift).recip(), room + 1);
                pool.extend(collision.points().iter().map(|&point| Candidate {
                    point,
                    gap: collision.normal.dot(self.pose.transform_point(point.on_b) - point.on_a),
                }));
            }
            let normal = normal * normal.length().recip();
            next -= 1;
            while room > 0 && !pool.is_empty() {
                let mut collision = Collision::new(normal, seed.collision.distance);
                self.take_outline(pool, &mut collision);
                findings.insert(next, Finding { collision, ..seed });
                (next, room) = (next + 1, room - 1);
            }
        }
    }

    /// Gives `collision` the deepest point and those that span the most area. Only the points below them stay in `pool`.
    fn take_outline(&self, pool: &mut Vec<Candidate<S>>, collision: &mut Collision<S>) {
        let normal = collision.normal;
        let (deepest, _) = best(pool, |other| -other.gap);
        let from_deepest = |other: &Candidate<S>| {
            let offset = other.point.on_a - deepest.point.on_a;
            offset - normal * normal.dot(offset)
        };
        // Each direction has the rise of the gap along it. A spread under `depth` is no spread.
        let mut keep = |corner: Candidate<S>, length: f32, rise: f32| {
            let spreads = length > self.depth && collision.count < collision.points.as_ref().len();
            if spreads {
                collision.push_local(corner.point.on_a, corner.point.on_b);
            }
            if spreads { rise / length } else { 0.0 }
        };
        keep(deepest, f32::INFINITY, 0.0);
        let unit = |vector: S::Vector| vector.direction().unwrap_or((S::Vector::ZERO, 0.0));
        let (opposite, _) = best(pool, |other| from_deepest(other).length_squared());
        let (along, length) = unit(from_deepest(&opposite));
        let slope = keep(opposite, length, opposite.gap - deepest.gap);

        let beside = |other: &Candidate<S>| from_deepest(other) - along * along.dot(from_deepest(other));
        let above = |other: &Candidate<S>| other.gap - deepest.gap - slope * along.dot(from_deepest(other));
        let (across, _) = unit(beside(&best(pool, |other| beside(other).length_squared()).0));
        let [left, right] = [across, -across].map(|side| {
            let (flank, width) = best(pool, |other| side.dot(from_deepest(other)));
            keep(flank, width, above(&flank))
        });
        pool.retain(|other| {
            let aside = across.dot(from_deepest(other));
            above(other) < aside * if aside > 0.0 { left } else { -right } - self.depth
        });
    }
}

/// The first candidate with the highest score, and that score.
#[inline]
fn best<S: Geometry>(pool: &[Candidate<S>], score: impl Fn(&Candidate<S>) -> f32) -> (Candidate<S>, f32) {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, score) in pool.iter().map(score).enumerate() {
        best = std::hint::select_unpredictable(score > highest, index, best);
        highest = highest.upper(score);
    }
    (pool[best], highest)
}
