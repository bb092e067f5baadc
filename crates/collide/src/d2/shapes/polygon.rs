//! Polygons that may be concave and have holes, as compounds of convex ones, and carving them.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::Vec2;
use tumult_math::{Aabb2, D2, Pose2, check};

use super::convex_hull::{ConvexPolygon, edges, twice_area};
use crate::bvh::Bvh;
use crate::composite::compound::{Compound, Source};
use crate::d2::clipping::{self, Outlines};
use crate::mass::ShapeProperties;
use crate::shape::{ConvexPiece, DataOf, Shape, ShapeClass, ShapeData, constructors, input};

constructors! {
    D2;

    /// The polygon with this `outline`, in either winding. It may be concave, and may touch itself, but must not cross itself.
    #[doc(alias = "convex_decomposition", alias = "concave")]
    fn polygon(outline: impl IntoIterator<Item = Vec2>) {
        decompose(vec![checked_outline(outline)?])
    }

    /// The polygon with this `outline`, less the `holes` inside it. Each may be wound either way, and none may cross another.
    fn polygon_with_holes(outline: impl IntoIterator<Item = Vec2>, holes: impl IntoIterator<Item = impl IntoIterator<Item = Vec2>>) {
        let mut outlines = vec![checked_outline(outline)?];
        for hole in holes {
            outlines.push(checked_outline(hole)?);
        }
        for (index, outline) in outlines.iter_mut().enumerate() {
            if (twice_area(outline) < 0.0) == (index == 0) {
                outline.reverse();
            }
        }
        if outlines.len() > 1 && outlines.iter().map(|outline| twice_area(outline)).sum::<f32>() <= 0.0 {
            return Err(check::invalid("polygon", "its holes are larger than its outline"));
        }
        decompose(outlines)
    }
}

const MAX_CORNERS: usize = 1 << 15;

impl Shape<D2> {
    /// This solid without what `cutter` covers at `pose`. The rest may be in several parts, or be nothing. Curves become 32 sides.
    #[must_use]
    #[doc(alias = "difference", alias = "subtract")]
    pub fn carved(&self, cutter: &Self, pose: Pose2) -> Self {
        self.clipped(cutter, pose, clipping::difference)
    }

    /// This solid with what `other` covers at `pose`. Curves become 32 sides.
    #[must_use]
    #[doc(alias = "union")]
    pub fn merged(&self, other: &Self, pose: Pose2) -> Self {
        self.clipped(other, pose, clipping::union)
    }

    fn clipped(&self, other: &Self, pose: Pose2, operation: fn(&Outlines, &Outlines) -> Outlines) -> Self {
        Self::build(|| {
            let (own, pose) = (outlines_of(self.data()?)?, check::pose(pose)?);
            let place = |outline: Vec<Vec2>| {
                input::points("polygon point", outline.into_iter().map(|at| pose.transform_point(at)))
            };
            let other = outlines_of(other.data()?)?.into_iter().map(place).collect::<Result<_>>()?;
            from_outlines(&operation(&own, &other))
        })
    }
}

fn checked_outline(points: impl IntoIterator<Item = Vec2>) -> Result<Vec<Vec2>> {
    let points = input::points("polygon point", points)?;
    check::within("number of polygon points", points.len(), 3..=MAX_CORNERS).map(|_| points)
}

/// The shape of outlines that go anticlockwise round solids and clockwise round holes.
pub(super) fn from_outlines(outlines: &[Vec<Vec2>]) -> Result<DataOf<D2>> {
    decompose(outlines.iter().map(|outline| checked_outline(outline.iter().copied())).collect::<Result<_>>()?)
}

/// Outlines that wind round all of a solid, once or more.
fn outlines_of(shape: &DataOf<D2>) -> Result<Outlines> {
    let source = shape.as_any().downcast_ref::<Arc<Compound<D2>>>().map(|compound| &compound.source);
    if let Some(Source::Outlines(outlines, _)) = source {
        let is_clockwise = outlines.len() == 1 && twice_area(&outlines[0]) < 0.0;
        return Ok(if is_clockwise { vec![outlines[0].iter().rev().copied().collect()] } else { outlines.clone() });
    } else if shape.class() == ShapeClass::Surface {
        return Err(check::invalid("shape", "only solids can be carved or merged, not chains or segments"));
    }
    check::within("number of pieces to carve or merge", shape.piece_count(), 0..=MAX_CORNERS)?;
    let mut outlines = Outlines::new();
    shape.for_each_piece(|piece| {
        let outline = outlines.push_mut(Vec::new());
        piece.facets(|edge| outline.push(edge[0]));
    });
    Ok(outlines)
}

/// The shape with these outlines: one convex polygon if it can be, or else a convex decomposition.
fn decompose(outlines: Outlines) -> Result<DataOf<D2>> {
    let sides: Vec<(Vec2, Vec2)> = outlines.iter().flat_map(|outline| edges(outline)).collect();
    check::within("number of polygon points", sides.len(), 0..=MAX_CORNERS)?;
    if let Some((from, to)) = crossing_edge(&sides) {
        return Err(check::invalid(
            "polygon",
            format_args!("its edge from {from} to {to} meets another and crosses it"),
        ));
    }
    let (clean, corners) = clipping::convex_pieces(&outlines);
    let mut pieces: Vec<_> = corners.iter().filter_map(|corners| ConvexPolygon::hull(corners).ok()).collect();
    let area_of = |outlines: &Outlines| {
        0.5 * outlines.iter().map(|outline| f64::from(twice_area(outline))).sum::<f64>().abs() as f32
    };
    let (area, perimeter) =
        (area_of(&clean), clean.iter().flat_map(|outline| edges(outline)).map(|(a, b)| a.distance(b)).sum::<f32>());
    let rounding = 1e-6 * perimeter * sides.iter().map(|side| side.0.abs().max_element()).fold(0.0, f32::max);
    if pieces.is_empty() && outlines.len() == 1 {
        return Err(check::invalid("polygon", "its outline encloses no area"));
    } else if (area - area_of(&outlines)).abs() > 1e-3 * area + rounding {
        let reason = "an outline crosses itself at a corner, or a hole is outside the polygon or inside another hole";
        return Err(check::invalid("polygon", reason));
    } else if let Some(piece) = pieces.pop_if(|_| corners.len() == 1) {
        return Ok(Arc::new(piece).into());
    }
    let children = pieces.into_iter().map(|piece| (Pose2::IDENTITY, Arc::new(piece).into())).collect();
    let simple = if let [outline] = clean.as_slice() { Some(outline.as_slice().into()) } else { None };
    let compound = Compound::<D2>::new(children, Source::Outlines(outlines, simple));
    // A strip's area over its perimeter is half its thickness.
    let properties =
        ShapeProperties { inner_radius: area / perimeter.max(f32::MIN_POSITIVE), ..compound.own_properties() };
    Ok(Arc::new(compound.with_properties(properties)).into())
}

/// An edge that crosses another by more than rounding.
fn crossing_edge(sides: &[(Vec2, Vec2)]) -> Option<(Vec2, Vec2)> {
    let straddles = |(from, to): (Vec2, Vec2), (p, q): (Vec2, Vec2)| {
        let slack = 1e-6 * from.abs().max(to.abs()).max(p.abs()).max(q.abs()).max_element() * from.distance(to);
        let [p, q] = [p, q].map(|point| (to - from).as_dvec2().perp_dot((point - from).as_dvec2()) as f32);
        p.min(q) < -slack && p.max(q) > slack
    };
    let bounds = |&(from, to): &(Vec2, Vec2)| Aabb2::from_points([from, to]);
    let tree = Bvh::build((0..).zip(sides.iter().map(bounds)));
    sides.iter().copied().find(|&side| {
        let mut crosses = false;
        tree.query(&bounds(&side), |other| {
            crosses |= straddles(side, sides[other as usize]) && straddles(sides[other as usize], side)
        });
        crosses
    })
}
