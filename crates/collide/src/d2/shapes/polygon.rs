//! Concave polygons, as convex decompositions.

use std::sync::Arc;

use parry2d::transformation::hertel_mehlhorn;
use tumult_core::{Key, Result};
use tumult_math::glam::{DVec2, Vec2};
use tumult_math::{Aabb2, D2, Figure, Pose2, check};

use super::convex_hull::{ConvexPolygon, edges, twice_area, without_straight_corners};
use crate::bvh::{BoxDistance, Bvh};
use crate::d2::piece::Piece2;
use crate::mass::{MassData, ShapeProperties};
use crate::ray::{Crossing, RayInterval};
use crate::shape::{DataOf, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D2;

    /// The polygon with this `outline`, in either winding. It may be concave, but must not cross itself.
    #[doc(alias = "convex_decomposition", alias = "concave")]
    fn polygon(outline: impl IntoIterator<Item = Vec2>) {
        decompose(input::points("polygon point", outline)?)
    }
}

/// Splitting takes time that grows with the square of the corners, or worse.
const MAX_CORNERS: usize = 2048;

/// A simple polygon as convex pieces.
#[derive(Debug)]
pub struct ConcavePolygon {
    pieces: Vec<ConvexPolygon>,
    tree: Bvh<D2>,
    properties: ShapeProperties<D2>,
    outline: Arc<[Vec2]>,
    /// The outline as it was given.
    source: Box<[Vec2]>,
}

impl ShapeData<D2> for Arc<ConcavePolygon> {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Polygon(&self.source)
    }

    fn properties(&self) -> ShapeProperties<D2> {
        self.properties
    }

    #[inline]
    fn piece(&self, index: PieceIndex) -> Piece2<'_> {
        self.pieces[index.index()].as_piece()
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (extent(&self.outline, point), 0.0)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        Shape::polygon(self.source.iter().map(|&point| point * scale)).into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Compound
    }

    fn piece_count(&self) -> usize {
        self.tree.count()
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
        Aabb2::from_points(self.outline.iter().map(|&corner| pose.transform_point(corner)))
    }

    #[inline]
    fn ray_interval(&self, index: PieceIndex, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
        piece_interval(&self.piece(index), origin, direction)
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Polygon(self.outline.clone())
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

/// The interval of a line inside one piece of a concave polygon.
///
/// It goes by the corners, which pieces share, so that they leave no gap for a line that runs along their seam.
fn piece_interval(piece: &Piece2, origin: Vec2, direction: Vec2) -> Option<RayInterval<Vec2>> {
    let (mut entry, mut exit) = (None, None);
    for (index, &normal) in piece.normals.iter().enumerate() {
        let (from, to) = (piece.vertices[index] - origin, piece.vertices[(index + 1) % piece.vertices.len()] - origin);
        let (before, after) = (direction.perp_dot(from), direction.perp_dot(to));
        if before.min(after) <= 0.0 && before.max(after) >= 0.0 && before != after {
            let distance = direction.dot((to * before - from * after) / (before - after));
            *(if before > after { &mut entry } else { &mut exit }) = Some(Crossing { distance, normal });
        }
    }
    Some(RayInterval { entry: entry?, exit: exit? })
}

/// The shape with this outline: one convex polygon if it can be, or else a convex decomposition.
///
/// The outline is triangulated, and then every diagonal is removed whose two sides together are still convex. That
/// leaves at most four times the fewest pieces possible (Hertel and Mehlhorn, 1983).
fn decompose(points: Vec<Vec2>) -> Result<DataOf<D2>> {
    check::within("number of polygon points", points.len(), 3..=MAX_CORNERS)?;
    let size = Aabb2::from_points(points.iter().copied()).size().max_element();
    let mut outline = without_straight_corners(points.clone(), size);
    if let Some((from, to)) = crossing_edge(&outline) {
        return Err(check::invalid("polygon", format_args!("its edge from {from} to {to} meets another")));
    }
    if twice_area(&outline) < 0.0 {
        outline.reverse();
    }
    let flat = || check::invalid("polygon", "its outline encloses no area");
    let triangles = triangulate(&outline).ok_or_else(flat)?;
    let mut pieces: Vec<ConvexPolygon> = hertel_mehlhorn(&outline, &triangles)
        .into_iter()
        .filter_map(|corners| ConvexPolygon::hull(&corners).ok())
        .collect();
    if pieces.len() <= 1 {
        return pieces.pop().map(|piece| Arc::new(piece).into()).ok_or_else(flat);
    }
    let volume = pieces.iter().map(|piece| piece.properties.mass_data).fold(MassData::default(), MassData::combined);
    let inner_radius = pieces.iter().map(|piece| piece.properties.inner_radius).fold(f32::MAX, f32::min);
    let tree = Bvh::build((0..).zip(pieces.iter().map(|piece| Aabb2::from_points(piece.outline.iter().copied()))));
    let properties = ShapeProperties { mass_data: volume, inner_radius };
    Ok(Arc::new(ConcavePolygon { pieces, tree, properties, outline: outline.into(), source: points.into() }).into())
}

/// Ear clipping of an anticlockwise outline, the ear with the shortest cut first, which avoids slivers.
///
/// parry's own gives up on many outlines with corners in line, which `f64` tells apart.
fn triangulate(outline: &[Vec2]) -> Option<Vec<[u32; 3]>> {
    let ear = |ring: &[u32], at: usize| [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()]);
    let place = |corner: u32| outline[corner as usize].as_dvec2();
    let cut_length = |ring: &[u32], at: usize| {
        let corners = ear(ring, at);
        let [a, b, c] = corners.map(place);
        let holds = |corner: &u32| {
            let is_inside = |(from, to): (DVec2, DVec2)| (to - from).perp_dot(place(*corner) - from) >= 0.0;
            [(c, a), (a, b), (b, c)].into_iter().all(is_inside) && !corners.contains(corner)
        };
        if (b - a).perp_dot(c - a) > 0.0 && !ring.iter().any(holds) { a.distance_squared(c) } else { f64::INFINITY }
    };
    let mut ring: Vec<u32> = (0..outline.len() as u32).collect();
    let mut cuts: Vec<f64> = (0..ring.len()).map(|at| cut_length(&ring, at)).collect();
    let mut triangles = Vec::new();
    while ring.len() >= 3 {
        let at = (0..ring.len()).filter(|&at| cuts[at].is_finite()).min_by(|&a, &b| cuts[a].total_cmp(&cuts[b]))?;
        triangles.push(ear(&ring, at));
        ring.remove(at);
        cuts.remove(at);
        for beside in [at + ring.len() - 1, at].map(|beside| beside % ring.len()) {
            cuts[beside] = cut_length(&ring, beside);
        }
    }
    (!triangles.is_empty()).then_some(triangles)
}

/// An edge that crosses or touches one that is not its neighbour.
fn crossing_edge(outline: &[Vec2]) -> Option<(Vec2, Vec2)> {
    let straddles = |(from, to): (Vec2, Vec2), (p, q): (Vec2, Vec2)| {
        let side = |point: Vec2| f64::from((to - from).perp_dot(point - from));
        side(p) * side(q) <= 0.0
    };
    let bounds = |(from, to)| Aabb2::from_points([from, to]);
    let meet = |a, b| bounds(a).overlaps(&bounds(b)) && straddles(a, b) && straddles(b, a);
    edges(outline).enumerate().find_map(|(index, edge)| {
        let last = outline.len() - usize::from(index == 0);
        edges(outline).take(last).skip(index + 2).any(|other| meet(edge, other)).then_some(edge)
    })
}
