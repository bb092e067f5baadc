//! The submerged volume of a shape and its centroid, which is the centre of buoyancy.
//!
//! The shape is cut into simplices (triangles or tetrahedra) from its centre c to each facet. A facet through p with
//! area vector A gives one of volume A·(p − c) / dimensions, whose centroid is the mean of its corners. Each is clipped
//! by the zone's planes, and the *holes* that other zones make are cut out of it. Splitting an edge at a fraction t splits the volume as t to 1 − t, so no volume is computed
//! twice. Round shapes take part as polygons and polyhedra, within about 1% by volume.

use smallvec::SmallVec;
use tumult_math::{Aabb, Pose, Space, Vector};

use crate::geometry::{Geometry, ShapeData};
use crate::shape::{ConvexPiece, ShapeClass};

type Plane<V> = (V, f32);
type Planes<S> = SmallVec<[Plane<<S as Space>::Vector>; 32]>;

/// Each plane can triple the number of simplices. With more planes than this, as in a round zone, small ones are
/// spared.
const FEW_PLANES: usize = 6;
/// A simplex under this share of the whole is then clipped by only one plane.
const NEGLIGIBLE_SHARE: f32 = 0.005;
/// One under this share of that is not cut by a hole, but goes by its centroid. Otherwise the pieces would multiply with every hole.
const CRUMB: f32 = 0.02;

/// The share of the volume of `shape`, at `pose`, that is inside `zone` and outside all `others`, and the centroid of that share.
///
/// The zone ends at the `surface`, a unit normal and a point, if there is one. That, the poses and the centroid are in its coordinates.
pub fn submerged_fraction<'a, S: Geometry>(
    (zone, surface): (&S::ShapeData, Option<[S::Vector; 2]>),
    others: impl Iterator<Item = (&'a S::ShapeData, Pose<S>)>,
    shape: &S::ShapeData,
    pose: &Pose<S>,
) -> Option<(f32, S::Vector)> {
    debug_assert!(zone.class() != ShapeClass::Surface, "a zone is solid");
    // A ball's facets do not turn with it, or they would give it a torque.
    let pose = if shape.is_ball() { Pose::at(pose.position()) } else { *pose };
    let (volume, bounds) = (shape.properties().mass_data, shape.bounds(&pose));
    if volume.mass == 0.0 {
        return None;
    }
    let center = pose.transform_point(volume.center);
    let mut holes = SmallVec::<[Planes<S>; 2]>::new();
    for (other, at) in others {
        let (bounds, origin) = (shape.bounds(&pose.relative_to(&at)), at.inverse_transform_point(center));
        other.pieces_in(&bounds, |index| {
            let turned = |(normal, offset): Plane<S::Vector>| (at.transform_vector(normal), offset);
            holes.extend(
                cutting_planes(&other.piece(index), &bounds, origin)
                    .map(|planes| planes.into_iter().map(turned).collect()),
            );
        });
    }
    let mut sum = (0.0, S::Vector::ZERO);
    zone.pieces_in(&bounds, |index| {
        if let Some(mut planes) = cutting_planes(&zone.piece(index), &bounds, center) {
            planes.extend(surface.map(|[normal, point]| (normal, normal.dot(point - center))));
            let (share, moment) = clipped::<S>(shape, &pose, &planes, &holes);
            sum = (sum.0 + share, sum.1 + moment);
        }
    });
    (sum.0 > 0.0).then(|| (sum.0.min(1.0), center + sum.1 / sum.0))
}

/// The share of the volume of `shape` that is inside `bounds`, and the centroid of that share, all in the shape's coordinates.
pub fn fraction_in<S: Geometry>(shape: &S::ShapeData, bounds: &Aabb<S>) -> Option<(f32, S::Vector)> {
    let center = shape.properties().mass_data.center;
    let sides = |axis: S::Vector| [(axis, axis.dot(bounds.max() - center)), (-axis, axis.dot(center - bounds.min()))];
    let planes: Planes<S> = (0..S::DIMENSIONS).map(S::Vector::axis).flat_map(sides).collect();
    let (share, moment) = clipped::<S>(shape, &Pose::IDENTITY, &planes, &[]);
    (share > 0.0).then(|| (share, center + moment / share))
}

/// The volume of `shape`, at `pose`, that is under a surface: a unit normal and a point.
pub fn volume_below<S: Geometry>(shape: &S::ShapeData, pose: &Pose<S>, [normal, point]: [S::Vector; 2]) -> f32 {
    let (volume, bounds) = (shape.properties().mass_data, shape.bounds(pose));
    let depth = normal.dot(point - pose.transform_point(volume.center));
    let cuts = if depth > bounds.size().length() { &[][..] } else { &[(normal, depth)] };
    if volume.mass > 0.0 { clipped::<S>(shape, pose, cuts, &[]).0.clamp(0.0, 1.0) * volume.mass } else { 0.0 }
}

/// The share of a shape that is behind all `planes` and in none of the `holes`, and its first moment. Both are seen from the centroid,
/// in the axes of its pose.
fn clipped<S: Geometry>(
    shape: &S::ShapeData,
    pose: &Pose<S>,
    planes: &[Plane<S::Vector>],
    holes: &[Planes<S>],
) -> (f32, S::Vector) {
    if planes.is_empty() && holes.is_empty() {
        return (1.0, S::Vector::ZERO);
    }
    let count = planes.len() + holes.iter().map(|hole| hole.len()).sum::<usize>();
    let volume = shape.properties().mass_data;
    let negligible = if count > FEW_PLANES { NEGLIGIBLE_SHARE * S::DIMENSIONS as f32 * volume.mass } else { 0.0 };
    let (mut whole, mut inside) = (0.0, SubmergedVolume::<S> { size: 0.0, moment: S::Vector::ZERO, negligible, holes });
    shape.for_each_piece(|piece| {
        piece.facets(|facet| {
            let mut simplex = [S::Vector::ZERO; 4];
            simplex
                .iter_mut()
                .zip(facet)
                .for_each(|(corner, &point)| *corner = pose.transform_vector(point - volume.center));
            let size = S::facet_area(facet).dot(facet[0] - volume.center);
            whole += size;
            inside.clip(Simplex { corners: simplex, size }, planes);
        });
    });
    (inside.size / whole, inside.moment / whole)
}

/// The planes of `zone` that pass through `bounds`, as seen from `origin`. Nothing if the box is wholly outside one.
fn cutting_planes<S: Geometry>(zone: &impl ConvexPiece<S>, bounds: &Aabb<S>, origin: S::Vector) -> Option<Planes<S>> {
    let (mut planes, mut is_outside) = (Planes::<S>::new(), false);
    zone.facets(|facet| {
        let Some((normal, _)) = S::facet_area(facet).direction() else { return };
        let (height, reach) = (normal.dot(bounds.center() - facet[0]), 0.5 * normal.upper(-normal).dot(bounds.size()));
        is_outside |= height >= reach;
        if height > -reach && planes.last().is_none_or(|last| last.0.dot(normal) < 0.999_999) {
            planes.push((normal, normal.dot(facet[0] - origin)));
        }
    });
    (!is_outside).then_some(planes)
}

/// A triangle or a tetrahedron, with its signed size.
#[derive(Clone, Copy)]
struct Simplex<S: Space> {
    corners: [S::Vector; 4],
    size: f32,
}

/// How a simplex stands to the convex region behind some planes.
enum Standing {
    Outside,
    Inside,
    /// The places of the first plane that cuts it, and of the one that it is furthest in front of.
    Cut {
        first: usize,
        deepest: usize,
    },
}

impl<S: Space> Simplex<S> {
    fn middle(&self) -> S::Vector {
        let corners = &self.corners[..=S::DIMENSIONS];
        corners.iter().fold(S::Vector::ZERO, |total, &corner| total + corner) / corners.len() as f32
    }

    #[inline]
    fn heights_over(&self, &(normal, offset): &Plane<S::Vector>) -> [f32; 4] {
        self.corners.map(|corner| normal.dot(corner) - offset)
    }

    fn standing(&self, planes: &[Plane<S::Vector>]) -> Standing {
        let (mut first, mut deepest) = (None, (f32::NEG_INFINITY, 0));
        for (index, plane) in planes.iter().enumerate() {
            let heights = &self.heights_over(plane)[..=S::DIMENSIONS];
            if heights.iter().all(|&height| height >= 0.0) {
                return Standing::Outside;
            } else if heights.iter().any(|&height| height > 0.0) {
                let depth = heights.iter().sum();
                (first, deepest) = (first.or(Some(index)), if depth > deepest.0 { (depth, index) } else { deepest });
            }
        }
        first.map_or(Standing::Inside, |first| Standing::Cut { first, deepest: deepest.1 })
    }

    /// Splits it where an edge crosses a plane, until no piece does, and visits the pieces behind that.
    fn for_each_behind(self, heights: [f32; 4], visit: &mut impl FnMut(Self)) {
        let find = |test: fn(f32) -> bool| heights[..=S::DIMENSIONS].iter().position(|&height| test(height));
        let Some(inside) = find(|height| height < 0.0) else { return };
        let Some(outside) = find(|height| height > 0.0) else { return visit(self) };
        let fraction = heights[inside] / (heights[inside] - heights[outside]);
        let crossing = self.corners[inside] + (self.corners[outside] - self.corners[inside]) * fraction;
        for (replaced, share) in [(outside, fraction), (inside, 1.0 - fraction)] {
            let (mut corners, mut heights) = (self.corners, heights);
            (corners[replaced], heights[replaced]) = (crossing, 0.0);
            Self { corners, size: self.size * share }.for_each_behind(heights, visit);
        }
    }
}

/// The size and first moment of the parts of some simplices that are behind all planes and in no hole.
struct SubmergedVolume<'a, S: Geometry> {
    size: f32,
    moment: S::Vector,
    /// A piece under this size is cut by only one plane of the zone, and of each hole.
    negligible: f32,
    holes: &'a [Planes<S>],
}

impl<S: Geometry> SubmergedVolume<'_, S> {
    /// The heights of a simplex over the plane to cut it by, and the planes that are left for its pieces.
    fn next_cut<'p>(
        &self,
        simplex: &Simplex<S>,
        planes: &'p [Plane<S::Vector>],
        [first, deepest]: [usize; 2],
    ) -> ([f32; 4], &'p [Plane<S::Vector>]) {
        match simplex.size.abs() < self.negligible {
            true => (simplex.heights_over(&planes[deepest]), &[]),
            false => (simplex.heights_over(&planes[first]), &planes[first + 1..]),
        }
    }

    fn clip(&mut self, simplex: Simplex<S>, planes: &[Plane<S::Vector>]) {
        match simplex.standing(planes) {
            Standing::Outside => {}
            Standing::Inside => self.add_outside(simplex, None, self.holes),
            Standing::Cut { first, deepest } => {
                let (heights, rest) = self.next_cut(&simplex, planes, [first, deepest]);
                simplex.for_each_behind(heights, &mut |piece| self.clip(piece, rest));
            }
        }
    }

    /// Adds the part of a simplex that is outside the region behind some `planes`, and in none of the `holes`.
    fn add_outside<'p>(
        &mut self,
        simplex: Simplex<S>,
        mut planes: Option<&'p [Plane<S::Vector>]>,
        mut holes: &'p [Planes<S>],
    ) {
        while let Some(hole) = planes.take().or_else(|| holes.split_off_first().map(|hole| &hole[..])) {
            match simplex.standing(hole) {
                Standing::Outside => {}
                Standing::Inside => return,
                Standing::Cut { deepest, .. } if simplex.size.abs() < CRUMB * self.negligible => {
                    if hole[deepest].0.dot(simplex.middle()) <= hole[deepest].1 {
                        return;
                    }
                }
                Standing::Cut { first, deepest } => {
                    let (heights, rest) = self.next_cut(&simplex, hole, [first, deepest]);
                    simplex.for_each_behind(heights, &mut |piece| self.add_outside(piece, Some(rest), holes));
                    simplex.for_each_behind(heights.map(|height| -height), &mut |piece| {
                        self.add_outside(piece, None, holes)
                    });
                    return;
                }
            }
        }
        (self.size, self.moment) = (self.size + simplex.size, self.moment + simplex.middle() * simplex.size);
    }
}
