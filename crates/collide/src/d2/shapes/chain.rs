//! Chains of line segments.

use std::sync::{Arc, OnceLock};

use tumult_core::{Key, Result};
use tumult_math::glam::Vec2;
use tumult_math::{Aabb2, D2, Figure, Pose2, Space, check};

use super::convex_hull::twice_area;
use crate::bvh::{BoxDistance, Bvh};
use crate::composite::compound::{Compound, Source};
use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::ray::{RayInterval, SlabRay};
use crate::shape::{
    DataOf, OPEN_THICKNESS, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, corner_extent, input,
    stand_in_piece,
};

constructors! {
    D2;

    /// A line of no thickness and no mass, solid from both sides.
    #[doc(alias = "edge")]
    fn segment(from: Vec2, to: Vec2) {
        let ends = input::points("segment end", [from, to])?;
        check::positive("segment length", from.distance(to))?;
        Ok(Arc::new(Chain::new(ends)?))
    }

    /// Lines through `points` in turn, solid from both sides, over whose corners bodies slide smoothly.
    ///
    /// Repeat the first point at the end to close the loop. A chain has no mass. On a dynamic body, it meets other chains as the
    /// polygon that it encloses, or as thin rods if it is open.
    #[doc(alias = "polyline", alias = "ChainShape")]
    fn chain(points: impl IntoIterator<Item = Vec2>) {
        Ok(Arc::new(Chain::new(input::points("chain point", points)?)?))
    }
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    ends: [Vec2; 2],
    normals: [Vec2; 2],
    /// The vertex beyond each end, or that end itself where the chain stops.
    ghost_vertices: [Vec2; 2],
}

impl Segment {
    #[inline]
    fn piece(&self) -> Piece2<'_> {
        Piece2 { vertices: &self.ends, normals: &self.normals, radius: 0.0, ghost_vertices: Some(&self.ghost_vertices) }
    }
}

/// Joined segments that know their neighbours.
#[derive(Debug)]
pub struct Chain {
    segments: Vec<Segment>,
    tree: Bvh<D2>,
    bounds: Aabb2,
    points: Arc<[Vec2]>,
    /// What it encloses if it is closed, which is negative if it goes clockwise, and its length.
    area: f32,
    length: f32,
    stand_in: OnceLock<DataOf<D2>>,
}

impl Chain {
    fn new(mut points: Vec<Vec2>) -> Result<Self> {
        points.dedup_by(|point, before| point.distance(*before) < 1e-6);
        if points.len() < 2 {
            return Err(check::invalid("chain", "it needs two distinct points"));
        }
        let last = points.len() - 1;
        let closed = last > 2 && points[0].distance(points[last]) < 1e-4 * points[0].distance(points[1]);
        let (before_first, after_last) = if closed { (last - 1, 1) } else { (0, last) };
        let segment = |index: usize| {
            let ends = [points[index], points[index + 1]];
            let normal = (ends[0] - ends[1]).perp().normalize();
            let before = index.checked_sub(1).unwrap_or(before_first);
            let after = if index + 1 == last { after_last } else { index + 2 };
            Segment { ends, normals: [normal, -normal], ghost_vertices: [points[before], points[after]] }
        };
        let segments: Vec<Segment> = (0..last).map(segment).collect();
        // Grown a little, because the tree is built by area and a level segment has none.
        let boxes = segments
            .iter()
            .map(|segment| Aabb2::from_points(segment.ends).grown(0.01 * segment.ends[0].distance(segment.ends[1])));
        Ok(Self {
            tree: Bvh::build((0..).zip(boxes)),
            bounds: Aabb2::from_points(points.iter().copied()),
            area: if closed { 0.5 * twice_area(&points) } else { 0.0 },
            length: points.windows(2).map(|link| link[0].distance(link[1])).sum(),
            segments,
            points: points.into(),
            stand_in: OnceLock::new(),
        })
    }
}

impl ShapeData<D2> for Arc<Chain> {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Chain(&self.points)
    }

    fn properties(&self) -> ShapeProperties<D2> {
        ShapeProperties::hollow(self.bounds.center())
    }

    #[inline]
    fn piece(&self, index: PieceIndex) -> Piece<'_, D2> {
        self.segments
            .get(index.index())
            .map_or_else(|| stand_in_piece(self, index), |segment| Piece::Convex(segment.piece()))
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (corner_extent(&self.bounds, point), 0.0)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        Shape::chain(self.points.iter().map(|&point| point * scale)).into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Surface
    }

    fn piece_count(&self) -> usize {
        self.tree.count()
    }

    fn stand_in(&self) -> Option<&DataOf<D2>> {
        let rod = |&Segment { ends: [from, to], normals, .. }: &Segment| {
            let pose = Pose2::new(from.midpoint(to), D2::rotation_between(Vec2::X, normals[0]));
            Some((pose, Shape::<D2>::capsule(from.distance(to), self.thickness()).into_data().ok()?))
        };
        let polygon = || Shape::polygon(self.points[1..].iter().copied()).into_data().ok();
        let rods = || Arc::new(Compound::new(self.segments.iter().filter_map(rod).collect(), Source::Pieces)).into();
        Some(self.stand_in.get_or_init(|| (self.area != 0.0).then(polygon).flatten().unwrap_or_else(rods)))
    }

    fn thickness(&self) -> f32 {
        if self.area != 0.0 { self.area.abs() / self.length } else { OPEN_THICKNESS * self.bounds.size().max_element() }
    }

    /// A ray from inside meets the back of a link first.
    fn encloses(&self, point: Vec2) -> bool {
        const DIRECTION: Vec2 = Vec2::new(0.28, 0.96);
        let mut is_inside = false;
        if self.area != 0.0 && self.bounds.contains_point(point) {
            self.search(f32::MAX, &SlabRay::<D2>::new(point, DIRECTION, Vec2::ZERO), |index, limit| {
                let crossing = self.ray_interval(index, point, DIRECTION).map(|interval| interval.entry.distance);
                let Some(distance) = crossing.filter(|distance| (0.0..limit).contains(distance)) else { return limit };
                is_inside = self.segments[index.index()].normals[0].dot(DIRECTION) * self.area > 0.0;
                distance
            });
        }
        is_inside
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb2, mut visit: impl FnMut(PieceIndex)) {
        self.tree.query(bounds, |leaf| visit(PieceIndex::new(leaf as usize)));
    }

    #[inline]
    fn search(&self, limit: f32, from: &impl BoxDistance<D2>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        self.tree.search(limit, from, |leaf, limit| visit(PieceIndex::new(leaf as usize), limit));
    }

    #[inline]
    fn bounds(&self, pose: &Pose2) -> Aabb2 {
        self.bounds.transformed(pose)
    }

    #[inline]
    fn ray_interval(&self, index: PieceIndex, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        segment_crossing(&self.segments[index.index()].piece(), origin, direction)
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Polyline(self.points.clone())
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

/// Where a line crosses a segment. Neighbouring segments judge their shared vertex alike, so none slips between them.
fn segment_crossing(piece: &Piece2, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
    let (from, to) = (piece.vertices[0] - origin, piece.vertices[1] - origin);
    let (before, after) = (direction.perp_dot(from), direction.perp_dot(to));
    let slack = 1e-6 * from.abs().max(origin.abs()).max_element();
    let crosses = before.min(after) <= slack && before.max(after) >= -slack && before != after;
    let place = from + (to - from) * (before / (before - after)).clamp(0.0, 1.0);
    crosses.then(|| RayInterval::through(place.dot(direction), piece.normals[0], direction))
}
