//! The kinds of 2D shape, one to a file. CONTRIBUTING.md says how to add one.

mod capsule;
mod chain;
mod circle;
mod convex_hull;
mod polygon;
mod rectangle;
mod rounded;
mod tile_map;

use std::sync::Arc;

pub(super) use circle::Circle;
pub(super) use rectangle::Rectangle;
pub(super) use rounded::Rounded;
use tumult_math::D2;

use crate::composite::HalfSpace;
use crate::composite::compound::Compound;
use crate::shape::{Grid, Shape, ShapeDesc, common_from_desc, shape_kinds};

shape_kinds! {
    ShapeData2, D2;
    convex {
        Circle(circle::Circle),
        Rectangle(rectangle::Rectangle),
        Capsule(capsule::Capsule),
        ConvexHull(Arc<convex_hull::ConvexPolygon>),
        Rounded(Arc<Rounded>),
        HalfSpace(HalfSpace<D2>),
    }
    composite {
        Compound(Arc<Compound<D2>>),
        TileMap(Arc<Grid<D2>>),
        Chain(Arc<chain::Chain>),
    }
}

/// The shape that `desc` describes, if there is such a shape in 2D.
pub(super) fn from_desc(desc: ShapeDesc<'_, D2>) -> Option<Shape<D2>> {
    Some(match desc {
        ShapeDesc::Ball { radius } => Shape::circle(radius),
        ShapeDesc::Cuboid { size } => Shape::rectangle(size.x, size.y),
        ShapeDesc::Capsule { height, radius } => Shape::<D2>::capsule(height, radius),
        ShapeDesc::ConvexHull(points) => Shape::<D2>::convex_hull(points.iter().copied()),
        ShapeDesc::Polygon(outline) => Shape::polygon(outline.iter().copied()),
        ShapeDesc::Chain(points) => Shape::chain(points.iter().copied()),
        ShapeDesc::Outlines(outlines) => Shape::build(|| polygon::from_outlines(outlines)),
        _ => return common_from_desc(desc),
    })
}
