//! A line through a shape of many pieces. Pieces that touch make one solid, so it enters and leaves only at the outside.

use tumult_math::{Aabb, Vector};

use crate::geometry::{Geometry, ShapeData};
use crate::ray::{Crossing, RayInterval, SlabRay};
use crate::shape::PieceIndex;
use crate::tolerances::Tolerances;

type Found<V> = Option<(PieceIndex, Crossing<V>)>;

pub(crate) struct Line<'a, S: Geometry> {
    shape: &'a S::ShapeData,
    origin: S::Vector,
    direction: S::Vector,
    /// What rounding may part two pieces by, near the origin.
    slack: f32,
}

impl<'a, S: Geometry> Line<'a, S> {
    #[inline]
    pub(crate) fn new(
        shape: &'a S::ShapeData,
        origin: S::Vector,
        direction: S::Vector,
        tolerances: &Tolerances,
    ) -> Self {
        Self { shape, origin, direction, slack: 0.01 * tolerances.slop + 1e-6 * origin.largest() }
    }

    /// The widest gap that is only a seam, at some distance along it.
    #[inline]
    pub(crate) fn seam(&self, distance: f32) -> f32 {
        2.0 * self.slack + 1e-6 * distance
    }

    /// Visits the pieces that it crosses between two distances. `visit` may lower the limit.
    #[inline]
    pub(crate) fn search(
        &self,
        from: f32,
        limit: f32,
        mut visit: impl FnMut(PieceIndex, RayInterval<S::Vector>, f32) -> f32,
    ) {
        let ray = SlabRay::<S>::new(
            self.origin + self.direction * from,
            self.direction,
            S::Vector::splat(0.5 * self.seam(from)),
        );
        self.shape.search(limit - from, &ray, |piece, rest| {
            let interval = self.shape.ray_interval(piece, self.origin, self.direction);
            interval.map_or(rest, |interval| visit(piece, interval, rest + from) - from)
        });
    }

    /// Where it first enters a piece, between two distances.
    pub(crate) fn entry(&self, from: f32, limit: f32) -> Found<S::Vector> {
        let mut first: Found<S::Vector> = None;
        if from > limit {
            return None;
        }
        self.search(from, limit, |piece, RayInterval { entry, .. }, limit| {
            if !(from..=limit).contains(&entry.distance) {
                return limit;
            }
            first = Some((piece, entry));
            entry.distance
        });
        first
    }

    /// Where it leaves the solid that it is in at the distance `from`, if it is in any. Past `limit` it looks no further.
    pub(crate) fn exit(&self, from: f32, limit: f32) -> Found<S::Vector> {
        let mut last: Found<S::Vector> = None;
        while last.is_none_or(|(_, exit)| exit.distance <= limit) && from <= limit {
            // It is inside from the start only if a piece reaches behind that, which on a seam may also end there.
            let (reached, seam) = last.map_or((from, 0.0), |(_, exit)| (exit.distance, self.seam(exit.distance)));
            let least = if last.is_none() { from - self.seam(from) } else { reached };
            let (point, mut furthest) = (self.origin + self.direction * reached, least);
            self.shape.pieces_in(&Aabb::new(point, point).grown(self.seam(reached)), |piece| {
                let interval = self.shape.ray_interval(piece, self.origin, self.direction);
                if let Some(RayInterval { entry, exit }) = interval
                    && entry.distance < reached + seam
                    && exit.distance > furthest
                {
                    (last, furthest) = (Some((piece, exit)), exit.distance);
                }
            });
            if furthest == least {
                break;
            }
        }
        last.filter(|(_, exit)| exit.distance > from)
    }
}

/// A short way out of a solid from a point in it: the piece that it leaves, and the plane there, as a normal and a point.
///
/// It is the shortest along the axes, or along the normal where that one leaves.
pub(crate) fn way_out<S: Geometry>(
    shape: &S::ShapeData,
    point: S::Vector,
    tolerances: &Tolerances,
) -> Option<(PieceIndex, [S::Vector; 2])> {
    let mut best: Option<(PieceIndex, Crossing<S::Vector>, S::Vector)> = None;
    let axes = [1, 0, 2]
        .into_iter()
        .filter(|&axis| axis < S::DIMENSIONS)
        .map(S::Vector::axis)
        .flat_map(|axis| [Some(axis), Some(-axis)]);
    for direction in axes.chain([None]) {
        let direction = direction.or(best.map(|best| best.1.normal))?;
        let (line, limit) =
            (Line::<S>::new(shape, point, direction, tolerances), best.map_or(f32::MAX, |best| best.1.distance));
        // It starts a little behind, since the point may lie on a seam.
        let exit = line.exit(-line.seam(0.0), limit).or_else(|| line.exit(line.seam(0.0), limit));
        best = exit.filter(|exit| exit.1.distance < limit).map(|(piece, exit)| (piece, exit, direction)).or(best);
    }
    best.map(|(piece, exit, direction)| (piece, [exit.normal, point + direction * exit.distance]))
}
