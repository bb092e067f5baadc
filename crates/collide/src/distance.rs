//! The distance between two shapes of any kind, by branch and bound.

use tumult_math::glam::Vec4;
use tumult_math::{Aabb, Pose, Space, Vector};

use crate::bvh::{BoxDistance, BoxQuad};
use crate::geometry::{Geometry, ShapeData};
use crate::narrow_phase::CollideSettings;
use crate::shape::{ConvexPiece, PieceIndex};
use crate::tolerances::Tolerances;

/// Where two shapes are closest, in the first one's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Gap<V> {
    /// How far apart they are. If they overlap, it is minus the depth of the two pieces that overlap most.
    pub distance: f32,
    /// The unit axis from the first to the second.
    pub normal: V,
    /// The point on each.
    pub points: [V; 2],
    /// The piece of each.
    pub pieces: [PieceIndex; 2],
}

/// The distance from a box.
struct FromBox<S: Space>(Aabb<S>);

impl<S: Space> BoxDistance<S> for FromBox<S> {
    fn distance_to(&self, bounds: &Aabb<S>) -> f32 {
        (bounds.min() - self.0.max()).upper(self.0.min() - bounds.max()).upper(S::Vector::ZERO).length()
    }

    fn distances_to(&self, boxes: &BoxQuad) -> Vec4 {
        let gap = |axis: usize| {
            (boxes.0[axis][0] - self.0.max().components()[axis]).max(self.0.min().components()[axis] - boxes.0[axis][1])
        };
        (0..S::DIMENSIONS)
            .map(|axis| gap(axis).max(Vec4::ZERO))
            .fold(Vec4::ZERO, |sum, gap| sum + gap * gap)
            .map(f32::sqrt)
    }
}

/// The gap between `a` and `b`, which is at `pose`. A shape with no pieces has none.
pub fn gap_between<S: Geometry>(
    a: &S::ShapeData,
    b: &S::ShapeData,
    pose: &Pose<S>,
    tolerances: &Tolerances,
) -> Option<Gap<S::Vector>> {
    let (settings, mut best) = (CollideSettings::distance(tolerances, f32::MAX), None::<Gap<S::Vector>>);
    b.search(f32::MAX, &FromBox(a.bounds(&pose.inverse())), |index_b, limit| {
        let (piece_b, bounds) = (b.piece(index_b), b.piece(index_b).bounds(pose));
        a.search(limit, &FromBox(bounds), |index_a, limit| {
            let piece_a = a.piece(index_a);
            let [normal, on_a, on_b] = piece_a.with_convex(
                || bounds,
                |first, place| {
                    piece_b.with_convex(
                        || piece_a.bounds(&pose.inverse()),
                        |second, other| {
                            let [normal, on_a, on_b] =
                                S::witness(first, second, &(*pose * *other).relative_to(place), &settings);
                            [place.transform_vector(normal), place.transform_point(on_a), place.transform_point(on_b)]
                        },
                    )
                },
            );
            let points = [on_a + normal * piece_a.radius(), on_b - normal * piece_b.radius()];
            let distance = normal.dot(points[1] - points[0]);
            if best.is_none_or(|best| distance < best.distance) {
                best = Some(Gap { distance, normal, points, pieces: [index_a, index_b] });
            }
            distance.clamp(0.0, limit)
        });
        best.map_or(limit, |best| best.distance.max(0.0))
    });
    best
}
