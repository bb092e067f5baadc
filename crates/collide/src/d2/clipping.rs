//! Polygon clipping and triangulation, by the `i_overlay` and `i_triangle` crates.
//!
//! They work exactly, on whole numbers. Coordinates are scaled by a power of two, so that those of the corners that an operation leaves
//! alone come back as they went in, or to within 2⁻²⁸ of the largest.

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;
use tumult_math::glam::{DVec2, Vec2};

/// Closed outlines. What they wind round at all is solid.
pub(super) type Outlines = Vec<Vec<Vec2>>;

type Contours = Vec<Vec<IntPoint<i32>>>;

/// The narrow phase's time grows with a piece's corners.
const MOST_CORNERS: usize = 16;

/// The whole numbers in a world unit.
#[derive(Clone, Copy)]
struct Lattice(f64);

impl Lattice {
    fn around<'a>(outlines: impl Iterator<Item = &'a Vec<Vec2>>) -> Self {
        let largest = outlines.flatten().map(|point| point.abs().max_element()).fold(1e-6, f32::max);
        Self(libm::scalbn(1.0, 28 - libm::frexpf(largest).1))
    }

    fn snapped(self, outlines: &Outlines) -> Contours {
        let point = |point: &Vec2| {
            let place = (point.as_dvec2() * self.0).round().as_ivec2();
            IntPoint::new(place.x, place.y)
        };
        outlines.iter().map(|outline| outline.iter().map(point).collect()).collect()
    }

    fn restored<'a>(self, contours: impl Iterator<Item = &'a Vec<IntPoint<i32>>>) -> Outlines {
        let point = |point: &IntPoint<i32>| (DVec2::new(point.x.into(), point.y.into()) / self.0).as_vec2();
        contours.map(|contour| contour.iter().map(point).collect()).collect()
    }
}

/// The outlines of what `a` covers and `b` does not.
pub(super) fn difference(a: &Outlines, b: &Outlines) -> Outlines {
    overlay(a, b, OverlayRule::Difference)
}

/// The outlines of what either covers.
pub(super) fn union(a: &Outlines, b: &Outlines) -> Outlines {
    overlay(a, b, OverlayRule::Union)
}

/// Specks and slivers that rounding could not tell from nothing are left out.
fn overlay(a: &Outlines, b: &Outlines, rule: OverlayRule) -> Outlines {
    let lattice = Lattice::around(a.iter().chain(b));
    let shapes = Overlay::from_subj_and_clip(&lattice.snapped(a), &lattice.snapped(b)).overlay(rule, FillRule::NonZero);
    let mut outlines = lattice.restored(shapes.iter().flatten());
    outlines.retain(|outline| {
        let sides =
            || outline.iter().zip(outline.iter().cycle().skip(1)).map(|(a, b)| (*a - outline[0], *b - outline[0]));
        let (twice_area, perimeter) =
            (sides().map(|(a, b)| a.perp_dot(b)).sum::<f32>(), sides().map(|(a, b)| a.distance(b)).sum::<f32>());
        twice_area.abs() > perimeter * (2e-5 * perimeter).max(1e-5).max(1e-6 * outline[0].abs().max_element())
    });
    outlines
}

/// Clean outlines of the same solid, and convex polygons that make it up.
///
/// Those are the triangles of a constrained Delaunay triangulation, joined wherever that leaves them convex.
pub(super) fn convex_pieces(outlines: &Outlines) -> (Outlines, Outlines) {
    let lattice = Lattice::around(outlines.iter());
    let shapes = Overlay::from_subj(&lattice.snapped(outlines)).overlay(OverlayRule::Subject, FillRule::NonZero);
    let triangles = shapes.triangulate().into_delaunay();
    let mut pieces = triangles.to_convex_polygons();
    if pieces.len() > 1 {
        pieces = triangles.to_convex_polygons_with_max_vertices(MOST_CORNERS, Default::default());
    }
    (lattice.restored(shapes.iter().flatten()), lattice.restored(pieces.iter()))
}
