//! Ray casts, shape casts, overlap tests and closest points against one shape, in that shape's coordinates.

use tumult_math::{Aabb, Pose, Vector};

use crate::bvh::{BoxDistance, FromPoint};
use crate::composite::line::Line;
pub use crate::distance::{Gap, gap_between};
use crate::geometry::{Geometry, Piece, ShapeData};
use crate::narrow_phase::{CollideSettings, ContactManifold};
pub use crate::ray::{Crossing, RayInterval, SlabRay};
use crate::shape::{ConvexPiece, PieceIndex, ShapeClass};
use crate::toi::{Sweep, ToiInput};
use crate::tolerances::Tolerances;

/// A place on a shape's surface that a query found.
#[derive(Clone, Copy, Debug)]
pub struct LocalHit<V> {
    /// How far the ray or shape went, or how far the point is.
    pub distance: f32,
    /// The place.
    pub point: V,
    /// The surface's unit normal there.
    pub normal: V,
    /// The piece that it is on.
    pub piece: PieceIndex,
    /// Whether the ray leaves here, or the point or shape began inside.
    pub inside: bool,
}

/// Whether a closed `surface` holds a point of `other`, which is at `pose`. If the two do not touch, it then holds a whole piece.
pub fn encloses_any<S: Geometry>(surface: &S::ShapeData, other: &S::ShapeData, pose: &Pose<S>) -> bool {
    let mut is_inside = None;
    if surface.class() == ShapeClass::Surface {
        other.search(f32::MAX, &FromPoint(S::Vector::ZERO), |piece, _| {
            is_inside.get_or_insert_with(|| {
                surface.encloses(pose.transform_point(other.piece(piece).support(S::Vector::axis(1))))
            });
            -1.0
        });
    }
    is_inside == Some(true)
}

/// Queries on one shape.
pub struct ShapeQuery<'a, S: Geometry> {
    /// The shape.
    pub shape: &'a S::ShapeData,
    /// The world's tolerances.
    pub tolerances: &'a Tolerances,
    /// Whether what a closed surface encloses counts as inside it, as for a sensor.
    pub is_filled: bool,
}

impl<'a, S: Geometry> ShapeQuery<'a, S> {
    /// Visits where a ray crosses the shape within `limit`. `visit` returns a new limit, which may prune the rest.
    ///
    /// A ray that meets an edge shared by several triangles crosses each of them.
    #[inline]
    pub fn cast_ray(
        &self,
        origin: S::Vector,
        direction: S::Vector,
        limit: f32,
        mut visit: impl FnMut(LocalHit<S::Vector>) -> f32,
    ) {
        debug_assert!((direction.length_squared() - 1.0).abs() < 1e-2, "the direction is of unit length");
        let mut report =
            |Crossing { distance, normal }, piece, inside, limit: f32| match (0.0..=limit).contains(&distance) {
                true => visit(LocalHit { distance, point: origin + direction * distance, normal, piece, inside }),
                false => limit,
            };
        if self.shape.class().is_convex() {
            let whole = PieceIndex::default();
            if let Some(RayInterval { entry, exit }) = self.shape.ray_interval(whole, origin, direction) {
                let limit = report(entry, whole, false, limit);
                report(exit, whole, true, limit);
            }
            return;
        }
        let line = Line::<S>::new(self.shape, origin, direction, self.tolerances);
        if self.shape.class() == ShapeClass::Surface {
            return line.search(0.0, limit, |piece, interval, limit| report(interval.entry, piece, false, limit));
        }
        let (mut from, mut limit) = (0.0, limit);
        loop {
            if let Some((piece, exit)) = line.exit(from, limit) {
                (from, limit) = (exit.distance + line.seam(exit.distance), report(exit, piece, true, limit));
            }
            let Some((piece, entry)) = line.entry(from, limit) else { return };
            (from, limit) = (entry.distance + 0.5 * line.seam(entry.distance), report(entry, piece, false, limit));
        }
    }

    /// The point of the shape nearest to `point`, if one is within `limit`. A point inside a solid is its own nearest.
    pub fn closest_point(&self, point: S::Vector, limit: f32) -> Option<LocalHit<S::Vector>> {
        if self.is_filled && self.shape.encloses(point) {
            let nearest = Self { is_filled: false, ..*self }.closest_point(point, f32::MAX)?;
            return Some(LocalHit { distance: 0.0, point, normal: -nearest.normal, inside: true, ..nearest });
        }
        let (dot, mut best) = (S::ball_data(0.0), None);
        // A point on a seam can be a rounding error outside both pieces.
        let seam = if self.shape.class() == ShapeClass::Compound {
            1e-3 * self.tolerances.slop + 4e-7 * point.largest()
        } else {
            0.0
        };
        self.shape.search(limit, &FromPoint(point), |piece, limit| {
            let settings = CollideSettings::distance(self.tolerances, limit + seam);
            let ContactManifold { normal, distance, .. } =
                S::collide(&self.shape.piece(piece), &dot.piece(PieceIndex::default()), &Pose::at(point), &settings);
            let inside = distance <= seam && self.shape.class() != ShapeClass::Surface;
            let distance = if distance <= seam { 0.0 } else { distance };
            if distance <= limit {
                best = Some(LocalHit { distance, point: point - normal * distance, normal, piece, inside });
            }
            distance.min(limit)
        });
        best
    }

    /// Whether `other`, at `pose`, overlaps or touches the shape.
    pub fn overlaps(&self, other: &S::ShapeData, pose: &Pose<S>) -> bool {
        let (sweeps, mut found) = ([Pose::IDENTITY, *pose].map(|pose| Sweep::linear(pose, S::Vector::ZERO)), false);
        ToiInput::<S>::for_each_piece_pair([self.shape, other], sweeps.each_ref(), 0.0, |[a, b]| {
            found = found
                || S::collide(
                    &self.shape.piece(a),
                    &other.piece(b),
                    pose,
                    &CollideSettings::distance(self.tolerances, 0.0),
                )
                .distance
                    <= 0.0;
        });
        found || (self.is_filled && encloses_any::<S>(self.shape, other, pose))
    }

    /// Where `moving` first touches the shape on its way from `start` along the unit `direction`, within `limit`.
    ///
    /// It is a time of impact with each piece near the path, with no rotation.
    pub fn cast_shape(
        &self,
        moving: &Piece<'a, S>,
        start: &Pose<S>,
        direction: S::Vector,
        limit: f32,
    ) -> Option<LocalHit<S::Vector>> {
        let (bounds, slop) = (moving.bounds(start).grown(self.tolerances.slop), self.tolerances.slop);
        let (slab_ray, mut best) = (SlabRay::<S>::new(bounds.center(), direction, bounds.size() * 0.5), None);
        self.shape.search(limit, &slab_ray, |index, limit| {
            // Only the stretch beside the piece is swept, which keeps a long cast as precise as a short one.
            let piece = self.shape.piece(index);
            let piece_bounds: Aabb<S> = piece.bounds(&Pose::IDENTITY);
            let skipped = slab_ray.distance_to(&piece_bounds);
            if skipped > limit {
                return limit;
            }
            let beside = (piece_bounds.size() + bounds.size()).length();
            let length = (limit - skipped).min(beside);
            let from = Pose::<S>::new(start.position() + direction * skipped, start.rotation());
            let sweeps = [&Sweep::linear(Pose::IDENTITY, S::Vector::ZERO), &Sweep::linear(from, direction * length)];
            let slack = 0.02 * slop + 4e-7 * from.position().largest();
            let mut inside = false;
            let target = |gap: f32| {
                inside = gap < -slack;
                (!inside).then_some(0.0)
            };
            let time = ToiInput::<S> { pieces: [piece, *moving], sweeps, tolerances: self.tolerances }
                .time_of_impact(target, slack);
            let Some(time) = time.map(|(time, _)| time).or(inside.then_some(0.0)) else { return limit };

            let pose = sweeps[1].pose_at(time);
            // A step's manifold would favour a nearby face over the edge that is really touched.
            let near = self.tolerances.speculative;
            let settings = CollideSettings {
                contact_distance: near,
                point_distance: 0.2 * slop + slack,
                ..CollideSettings::distance(self.tolerances, near)
            };
            let manifold = S::collide(&piece, moving, &pose, &settings);
            let (normal, points) = (manifold.normal, manifold.points());
            let onward = Sweep::linear(pose, direction * beside);
            if !inside && !self.runs_into(piece, moving, &onward, normal, 2.0 * slack) {
                return limit;
            }
            let point = match points.iter().map(|point| point.on_a).reduce(|sum, point| sum + point) {
                Some(sum) => sum / points.len() as f32 + normal * piece.radius(),
                None => {
                    pose.transform_point(moving.support(pose.inverse_transform_vector(-normal)))
                        - normal * moving.radius()
                }
            };
            // A manifold draws curves as polygons, so its middle can be a little off both surfaces.
            let point = pose.transform_point(self.project_onto(moving, pose.inverse_transform_point(point)));
            let point =
                if self.shape.class() == ShapeClass::Surface { point } else { self.project_onto(&piece, point) };
            // A touch on an internal edge yields to a neighbour's touch at the same moment, which has the true
            // normal.
            let distance = skipped + time * length;
            let rank = distance + if points.is_empty() { 2.0 * slack } else { 0.0 };
            if best.is_none() || rank < limit {
                best = Some(LocalHit { distance, point, normal, piece: index, inside });
            }
            rank.min(limit)
        });
        best
    }

    /// The point on the surface of a solid `piece` that is nearest to `point`.
    fn project_onto(&self, piece: &Piece<'a, S>, point: S::Vector) -> S::Vector {
        let (dot, settings) = (S::ball_data(0.0), CollideSettings::distance(self.tolerances, f32::MAX));
        let ContactManifold { normal, distance, .. } =
            S::collide(piece, &dot.piece(PieceIndex::default()), &Pose::at(point), &settings);
        point - normal * distance
    }

    /// Whether `moving`, which touches `piece` with this `normal`, would go on to be `depth` inside it.
    ///
    /// If not it only grazes, as a shape that slides over a seam in a floor does.
    fn runs_into(
        &self,
        piece: Piece<'a, S>,
        moving: &Piece<'a, S>,
        onward: &Sweep<S>,
        normal: S::Vector,
        depth: f32,
    ) -> bool {
        // A thin shape can never be deep in a surface.
        let across = onward.start.inverse_transform_vector(normal);
        let thickness = (moving.support(across) - moving.support(-across)).dot(across) + 2.0 * moving.radius();
        let (depth, still) = (depth.min(0.25 * thickness), Sweep::linear(Pose::IDENTITY, S::Vector::ZERO));
        let input = ToiInput::<S> { pieces: [piece, *moving], sweeps: [&still, onward], tolerances: self.tolerances };
        input.time_of_impact(|_| Some(-depth), 0.5 * depth).is_some()
    }
}
