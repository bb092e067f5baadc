//! Convex polygons.

use std::sync::Arc;

use smallvec::SmallVec;
use tumult_core::Result;
use tumult_math::glam::Vec2;
use tumult_math::{Aabb2, D2, Figure, check};

use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::{MassData, ShapeProperties};
use crate::shape::{DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, extent, input};

constructors! {
    D2;

    /// The smallest convex polygon that holds `points`, which may be in any order. It must have some area.
    #[doc(alias = "ComputeHull", alias = "convex_polygon")]
    fn convex_hull(points: impl IntoIterator<Item = Vec2>) {
        Ok(Arc::new(ConvexPolygon::hull(&input::points("hull point", points)?)?))
    }
}

/// Detail smaller than this fraction of a shape is rounding, and is dropped.
const WELD: f32 = 1e-5;

/// A convex polygon, wound anticlockwise.
#[derive(Debug)]
pub struct ConvexPolygon {
    /// The vertices, then the normal of the edge that starts at each. Together, to share cache lines.
    vectors: SmallVec<[Vec2; 16]>,
    pub(super) properties: ShapeProperties<D2>,
    pub(super) outline: Arc<[Vec2]>,
    /// The points that it is the hull of. The hull of its outline might start at another corner.
    pub(super) source: Box<[Vec2]>,
}

impl ConvexPolygon {
    /// The convex hull of `points`.
    pub(super) fn hull(points: &[Vec2]) -> Result<Self> {
        let flat = || check::invalid("convex hull", format_args!("its {} points enclose no area", points.len()));
        let bounds = Aabb2::from_points(points.iter().copied());
        let (center, size) = (bounds.center(), bounds.size().max_element());
        if points.len() < 3 || size < 1e-5 {
            return Err(flat());
        }
        // parry's tolerances are absolute, so it is given points of unit size.
        let unit: Vec<Vec2> = points.iter().map(|&point| (point - center) / size).collect();
        let hull = parry2d::transformation::convex_hull_idx(&unit);
        let mut corners = without_straight_corners(hull.into_iter().map(|index| points[index]).collect(), size);
        if twice_area(&corners) < 0.0 {
            corners.reverse();
        }
        Self::from_corners(&corners, points).filter(|hull| hull.properties.inner_radius > WELD * size).ok_or_else(flat)
    }

    /// The polygon with these convex, anticlockwise corners, if it has any area.
    fn from_corners(corners: &[Vec2], source: &[Vec2]) -> Option<Self> {
        let mut vectors = SmallVec::from_slice(corners);
        for (from, to) in edges(corners) {
            vectors.push((from - to).perp().try_normalize()?);
        }
        let volume = mass_data(corners);
        let depth = |(corner, normal): (&Vec2, &Vec2)| normal.dot(*corner - volume.center);
        let inner_radius = corners.iter().zip(&vectors[corners.len()..]).map(depth).fold(f32::MAX, f32::min);
        (volume.mass > 0.0).then(|| Self {
            vectors,
            properties: ShapeProperties { mass_data: volume, inner_radius },
            outline: corners.into(),
            source: source.into(),
        })
    }

    #[inline]
    pub(super) fn as_piece(&self) -> Piece2<'_> {
        let (vertices, normals) = self.vectors.split_at(self.vectors.len() / 2);
        Piece2::new(vertices, normals, 0.0)
    }
}

impl ShapeData<D2> for Arc<ConvexPolygon> {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::ConvexHull(&self.source)
    }

    fn properties(&self) -> ShapeProperties<D2> {
        self.properties
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D2> {
        Piece::Convex(self.as_piece())
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (extent(self.as_piece().vertices, point), 0.0)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        Shape::<D2>::convex_hull(self.source.iter().map(|&point| point * scale)).into_data()
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Polygon(self.outline.clone())
    }

    #[inline]
    fn prefetch(&self) {
        tumult_core::prefetch(&self.vectors);
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

/// The edges of a closed outline.
pub(super) fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Twice the area of an outline: negative if it is clockwise.
pub(super) fn twice_area(outline: &[Vec2]) -> f32 {
    edges(outline).map(|(from, to)| (from - outline[0]).perp_dot(to - outline[0])).sum()
}

/// The area, centroid and inertia of a convex, anticlockwise outline, summed over a fan of triangles.
///
/// A triangle with sides a, b and c has an inertia about its centroid of (a² + b² + c²) / 36 for each unit of mass.
pub(super) fn mass_data(corners: &[Vec2]) -> MassData<D2> {
    let triangle = |(from, to): (Vec2, Vec2)| {
        let (u, v) = (from - corners[0], to - corners[0]);
        let sides = u.length_squared() + v.length_squared() + u.distance_squared(v);
        MassData {
            mass: (0.5 * u.perp_dot(v)).max(0.0),
            center: corners[0] + (u + v) / 3.0,
            unit_inertia: sides / 36.0,
        }
    };
    edges(corners).map(triangle).fold(MassData::default(), MassData::combined)
}

/// Drops the corners that are doubled, or that lie on the line through their neighbours.
fn without_straight_corners(mut outline: Vec<Vec2>, size: f32) -> Vec<Vec2> {
    let (mut index, mut kept_in_a_row) = (0, 0);
    while outline.len() >= 3 && kept_in_a_row < outline.len() {
        let count = outline.len();
        index %= count;
        let (before, corner, after) =
            (outline[(index + count - 1) % count], outline[index], outline[(index + 1) % count]);
        if (corner - before).perp_dot(after - before).abs() <= 0.1 * WELD * size * before.distance(after) {
            outline.remove(index);
            kept_in_a_row = 0;
        } else {
            (index, kept_in_a_row) = (index + 1, kept_in_a_row + 1);
        }
    }
    outline
}
