//! Pieces that have a pose within their shape, and the contacts on them that lie inside that shape.
//!
//! The narrow phase works on convex shapes in their own coordinates, so this moves into those and back.
//!
//! A contact along n touches a piece at its *top feature*: the face, edge or corner that is highest along n. If one neighbour holds the
//! whole of that and rises above it, the feature is inside the solid, and the contact is a ghost collision that would catch a body on a
//! seam. It is dropped, or made on an outer face of the piece instead, as on a mesh.

use smallvec::SmallVec;
use tumult_coupling::Primitive;
use tumult_math::{Aabb, Pose, Vector};

use super::manifold::{CollideSettings, ContactManifold};
use crate::geometry::{Geometry, Piece, PlacedPiece, ShapeData};
use crate::ray::{Crossing, RayInterval};
use crate::shape::{ConvexPiece, PieceIndex, falls_away};

/// The cosine within which a face counts as lying on what it touches.
const NEARLY_FLAT: f32 = 0.98;

impl<'a, S: Geometry> Piece<'a, S> {
    /// A half-space ends this far from its origin, as any shape must.
    pub(crate) const HALF_SPACE_REACH: f32 = 1e6;

    /// A convex shape at a pose, with no neighbours.
    pub(crate) fn placed(shape: &'a S::ShapeData, pose: Pose<S>) -> Self {
        Self::Placed(PlacedPiece { shape, pose, whole: None })
    }

    /// The same piece as if it had no neighbours, so that none of its faces is an inner one.
    #[inline]
    #[must_use]
    pub fn alone(self) -> Self {
        if let Self::Placed(placed) = self { Self::placed(placed.shape, placed.pose) } else { self }
    }

    /// Calls `with` on it as a convex shape and that one's pose. A half-space is a box whose top is wider than `near`.
    #[inline]
    pub(crate) fn with_convex<R>(
        &self,
        near: impl FnOnce() -> Aabb<S>,
        with: impl FnOnce(&S::Convex<'_>, &Pose<S>) -> R,
    ) -> R {
        match self {
            Self::Convex(convex) => with(convex, &Pose::IDENTITY),
            Self::Placed(placed) => with(&placed.convex(), &placed.pose),
            Self::HalfSpace => {
                let (near, up) = (near(), S::Vector::axis(1));
                let half =
                    2.0 * (near.size().largest() - near.min().dot(up).min(0.0)) + 1e-3 * near.min().largest() + 1.0;
                let center = near.center() - near.center() * up - up * half;
                let cuboid = S::cuboid_data(S::Vector::splat(half));
                with(
                    &PlacedPiece::<S> { shape: &cuboid, pose: Pose::IDENTITY, whole: None }.convex(),
                    &Pose::at(center),
                )
            }
        }
    }

    /// Visits triangles that show it: its facets in 3D, and a fan of them in 2D.
    pub fn fill(&self, mut visit: impl FnMut(&[S::Vector])) {
        let mut hub = None;
        self.facets(|facet| match *facet {
            [from, to] if *hub.get_or_insert(from) != from && hub != Some(to) => {
                visit(&[hub.unwrap_or(from), from, to])
            }
            [_, _] => {}
            _ => visit(facet),
        });
    }

    /// The manifold of two pieces of which one at least is not plainly convex.
    #[inline(never)]
    pub(crate) fn collide_placed(
        &self,
        other: &Piece<S>,
        pose: &Pose<S>,
        settings: &CollideSettings<S>,
    ) -> ContactManifold<S> {
        self.with_convex(
            || other.bounds(pose),
            |a, place_a| {
                other.with_convex(
                    || self.bounds(&pose.inverse()),
                    |b, place_b| {
                        let between = (*pose * *place_b).relative_to(place_a);
                        let cached_axis = place_a.inverse_transform_vector(settings.cached_axis);
                        let mut manifold =
                            S::collide_convex(a, b, &between, &CollideSettings { cached_axis, ..*settings });
                        if manifold.count > 0 {
                            self.leave_inner_features(other, (a, b, &between), settings, &mut manifold);
                        }
                        manifold.normal = place_a.transform_vector(manifold.normal);
                        for point in &mut manifold.points.as_mut()[..manifold.count.max(1)] {
                            (point.on_a, point.on_b) =
                                (place_a.transform_point(point.on_a), place_b.transform_point(point.on_b));
                        }
                        manifold
                    },
                )
            },
        )
    }

    /// Replaces a manifold that is inside either piece's solid. One that is dropped keeps the middle of its points as its first.
    fn leave_inner_features(
        &self,
        other: &Piece<S>,
        (a, b, pose): (&S::Convex<'_>, &S::Convex<'_>, &Pose<S>),
        settings: &CollideSettings<S>,
        manifold: &mut ContactManifold<S>,
    ) {
        let is_inner = |piece: &Piece<S>, normal| matches!(piece, Piece::Placed(placed) if placed.is_inner(normal, None, settings.slop));
        let is_inner_of_b = |normal: S::Vector| is_inner(other, -pose.inverse_transform_vector(normal));
        // A seam in a face that lies flat on the other is part of that face.
        let is_hidden = |piece: &Piece<S>, normal| {
            is_inner(piece, normal)
                && !matches!(piece, Piece::Placed(placed) if placed.has_outer_face_along(normal, settings.slop))
        };
        let outer = match (self, other) {
            (Self::Placed(placed), _) if is_inner(self, manifold.normal) => placed
                .on_outer_face(b, pose, manifold, settings)
                .filter(|found| !is_hidden(other, -pose.inverse_transform_vector(found.normal))),
            (_, Piece::Placed(placed)) if is_inner_of_b(manifold.normal) => {
                let found = placed.on_outer_face(a, &pose.inverse(), &manifold.flipped(&pose.inverse()), settings);
                found.map(|found| found.flipped(pose)).filter(|found| !is_hidden(self, found.normal))
            }
            _ => return,
        };
        if let Some(outer) = outer {
            *manifold = outer;
            return;
        }
        let ends = manifold.points().iter().map(|point| (point.on_a, point.on_b));
        let (on_a, on_b) = ends.fold((S::Vector::ZERO, S::Vector::ZERO), |sum, ends| (sum.0 + ends.0, sum.1 + ends.1));
        let (count, first) = (std::mem::take(&mut manifold.count) as f32, &mut manifold.points.as_mut()[0]);
        (first.on_a, first.on_b) = (on_a / count, on_b / count);
    }
}

impl<'a, S: Geometry> PlacedPiece<'a, S> {
    #[inline]
    fn convex(&self) -> S::Convex<'a> {
        let Piece::Convex(convex) = self.shape.piece(PieceIndex::default()) else {
            unreachable!("a placed shape is convex")
        };
        convex
    }

    /// Whether a neighbour holds its top feature along `normal`, and rises above that along `rise`, which is `normal` unless given.
    /// Both are in its own axes.
    fn is_inner(&self, normal: S::Vector, rise: Option<S::Vector>, slop: f32) -> bool {
        let Some((whole, own)) = self.whole else { return false };
        if let Some(is_covered) = whole.covers(own, normal).filter(|_| rise.is_none()) {
            return is_covered;
        }
        let (convex, mut feature) = (self.convex(), SmallVec::<[S::Vector; 8]>::new());
        let top = convex.support(normal);
        convex.sharp_corners(|corner| {
            if falls_away(-normal, corner - top) {
                feature.push(self.pose.transform_point(corner));
            }
        });
        let Some(sum) = feature.iter().copied().reduce(|sum, corner| sum + corner) else { return false };
        let (middle, rise) = (sum / feature.len() as f32, self.pose.transform_vector(rise.unwrap_or(normal)));
        let slack = 0.1 * slop + 4e-7 * middle.largest();
        whole.any_in(own, &Aabb::new(middle, middle).grown(slack), &|neighbour| {
            let (solid, pose) = (neighbour.convex(), &neighbour.pose);
            let (middle, rise) = (pose.inverse_transform_point(middle), pose.inverse_transform_vector(rise));
            !falls_away(rise, solid.support(rise) - middle)
                && feature.iter().all(|&corner| {
                    let (corner, mut is_held) = (pose.inverse_transform_point(corner), true);
                    solid.face_planes(|normal, offset| is_held &= normal.dot(corner) <= offset + slack);
                    is_held
                })
        })
    }

    fn has_outer_face_along(&self, direction: S::Vector, slop: f32) -> bool {
        let mut found = false;
        self.convex().face_planes(|normal, _| {
            found |= normal.dot(direction) > NEARLY_FLAT && !self.is_inner(normal, None, slop)
        });
        found
    }

    /// The manifold with `other` on the outer face that it is least deep behind, unless that is much deeper than the `inner` one.
    fn on_outer_face(
        &self,
        other: &S::Convex<'_>,
        pose: &Pose<S>,
        inner: &ContactManifold<S>,
        settings: &CollideSettings<S>,
    ) -> Option<ContactManifold<S>> {
        // A corner that is wedged into a seam is deeper behind the face than along its own sides.
        let (convex, deepest) = (self.convex(), 2.0 * inner.distance.min(0.0) - 4.0 * settings.slop);
        let mut best: Option<(S::Vector, f32)> = None;
        let lowest = |normal: S::Vector| pose.transform_point(other.support(pose.inverse_transform_vector(-normal)));
        let tip = lowest(inner.normal);
        convex.face_planes(|normal, offset| {
            // No gap is more than the height of any one point.
            let is_too_deep = normal.dot(tip) - offset - other.radius() < best.map_or(deepest, |best| best.1);
            if (normal.dot(inner.normal) < -0.5) | (is_too_deep & (normal.dot(inner.normal) <= NEARLY_FLAT)) {
                return;
            }
            let gap = normal.dot(lowest(normal)) - offset - other.radius();
            // The far end of a wide floor may be deep behind a face that all but lies on it.
            let gap = if normal.dot(inner.normal) > NEARLY_FLAT { gap.max(inner.distance) } else { gap };
            if gap > best.map_or(deepest, |best| best.1) && !self.is_inner(normal, None, settings.slop) {
                best = Some((normal, gap));
            }
        });
        // What is exactly beside it is not on top of it. So a block falls into a gap of its own size.
        let is_beside = |gap: f32| other.radius() == 0.0 && inner.distance > (-0.01 * settings.slop).max(gap);
        let (normal, gap) = best.filter(|best| best.0.dot(inner.normal) > NEARLY_FLAT || !is_beside(best.1))?;
        let mut manifold = ContactManifold::new(normal, inner.distance.min(gap));
        S::clip_to_face(&convex, other, pose, settings, &mut manifold);
        // A ball that is past a valley has no point over the face.
        let is_ball = other.radius() > 0.0 && other.support(normal) == other.support(-normal);
        if manifold.count == 0
            && is_ball
            && settings.reaches_across_valley(gap, inner.distance, other.radius(), || false)
            && self.is_inner(inner.normal, Some(normal), settings.slop)
        {
            let center = pose.transform_point(other.support(normal));
            manifold.push(center - normal * (gap + other.radius()), center, pose);
        }
        (manifold.count > 0).then_some(manifold)
    }
}

impl<S: Geometry> ConvexPiece<S> for Piece<'_, S> {
    #[inline]
    fn support(&self, direction: S::Vector) -> S::Vector {
        match self {
            Self::Convex(convex) => convex.support(direction),
            Self::Placed(placed @ PlacedPiece { pose, .. }) => {
                pose.transform_point(placed.convex().support(pose.inverse_transform_vector(direction)))
            }
            Self::HalfSpace => {
                let mut corner = direction;
                for (axis, at) in corner.components_mut().iter_mut().enumerate() {
                    *at =
                        if *at == 0.0 || (axis == 1 && *at > 0.0) { 0.0 } else { Self::HALF_SPACE_REACH.copysign(*at) };
                }
                corner
            }
        }
    }

    #[inline]
    fn radius(&self) -> f32 {
        match self {
            Self::Convex(convex) => convex.radius(),
            Self::Placed(placed) => placed.convex().radius(),
            Self::HalfSpace => 0.0,
        }
    }

    #[inline(always)]
    fn ray_interval(&self, origin: S::Vector, direction: S::Vector) -> Option<RayInterval<S::Vector>> {
        match self {
            Self::Convex(convex) => convex.ray_interval(origin, direction),
            _ => self.placed_ray_interval(origin, direction),
        }
    }

    fn facets(&self, mut visit: impl FnMut(&[S::Vector])) {
        if let Self::Convex(convex) = self {
            return convex.facets(visit);
        }
        let whole = || Aabb::new(S::Vector::ZERO, S::Vector::ZERO).grown(Self::HALF_SPACE_REACH / 6.0);
        self.with_convex(whole, |convex, pose| {
            convex.facets(|facet| {
                let moved: SmallVec<[S::Vector; 3]> =
                    facet.iter().map(|&corner| pose.transform_point(corner)).collect();
                visit(&moved);
            })
        });
    }

    fn primitive(&self, mut plane: impl FnMut([f32; 4])) -> (Pose<S>, Primitive<()>) {
        match self {
            Self::Convex(convex) => convex.primitive(plane),
            Self::Placed(placed) => {
                let (pose, primitive) = placed.convex().primitive(plane);
                (placed.pose * pose, primitive)
            }
            Self::HalfSpace => {
                plane([0.0, 1.0, 0.0, 0.0]);
                (Pose::IDENTITY, Primitive::Hull(()))
            }
        }
    }

    #[inline]
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        match self {
            Self::Convex(convex) => convex.bounds(pose),
            Self::Placed(placed) => placed.shape.bounds(&(*pose * placed.pose)),
            Self::HalfSpace => {
                let ones = S::Vector::splat(1.0);
                Aabb::new(self.support(-ones), self.support(ones)).transformed(pose).grown(1.0)
            }
        }
    }
}

impl<S: Geometry> Piece<'_, S> {
    /// Visits the corners of a 3D hull, in the coordinates of its [primitive](ConvexPiece::primitive).
    pub fn with_corners<R>(&self, with: impl FnOnce(&[S::Vector]) -> R) -> R {
        match self {
            Self::Convex(convex) => with(convex.corners()),
            Self::Placed(placed) => with(placed.convex().corners()),
            Self::HalfSpace => with(&[]),
        }
    }

    #[inline(never)]
    fn placed_ray_interval(&self, origin: S::Vector, direction: S::Vector) -> Option<RayInterval<S::Vector>> {
        let Self::Placed(placed @ PlacedPiece { pose, .. }) = self else {
            let (up, height) = (S::Vector::axis(1), origin.components()[1]);
            return RayInterval::WHOLE.behind([(up, height), (-up, -height - Self::HALF_SPACE_REACH)], direction);
        };
        let (origin, direction) = (pose.inverse_transform_point(origin), pose.inverse_transform_vector(direction));
        // Flat sides are moved out by the rounding error, so that no line slips along a seam.
        let (mut interval, mut is_sharp) = (Some(RayInterval::WHOLE), false);
        let slack = 4e-7 * (origin.largest() + pose.position().largest());
        placed.convex().face_planes(|normal, offset| {
            let height = normal.dot(origin) - offset;
            let height = if normal.dot(direction).abs() < 1e-3 { height - slack } else { height };
            (interval, is_sharp) = (interval.and_then(|interval| interval.behind([(normal, height)], direction)), true);
        });
        let interval = if is_sharp { interval } else { placed.convex().ray_interval(origin, direction) }?;
        let turned =
            |crossing: Crossing<S::Vector>| Crossing { normal: pose.transform_vector(crossing.normal), ..crossing };
        Some(RayInterval { entry: turned(interval.entry), exit: turned(interval.exit) })
    }
}
