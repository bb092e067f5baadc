//! Convex polygons with rounded corners.

use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{D2, Figure};

use super::convex_hull::mass_data;
use crate::d2::piece::Piece2;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::scale::{is_uniform, rounded_core_size};
use crate::shape::{ConvexPiece, DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors, input};

constructors! {
    D2;

    /// A rectangle of full `width` and `height`, whose corners are rounded off to `radius`.
    #[doc(alias = "round_cuboid", alias = "MakeRoundedBox")]
    fn rounded_rectangle(width: f32, height: f32, radius: f32) {
        let size = rounded_core_size(vec2(width, height), radius)?;
        Shape::rectangle(size.x, size.y).rounded(radius).into_data()
    }
}

/// All within a radius of a convex polygon.
#[derive(Debug)]
pub struct Rounded {
    core: DataOf<D2>,
    radius: f32,
    properties: ShapeProperties<D2>,
    outline: Arc<[Vec2]>,
}

impl Rounded {
    /// Its mass is that of its outline, which is short by under 1%.
    pub(crate) fn new(core: DataOf<D2>, radius: f32) -> Self {
        let (mut shape, mut outline) =
            (Self { properties: core.properties(), core, radius, outline: Arc::default() }, Vec::new());
        shape.convex().facets(|edge| outline.push(edge[0]));
        let properties =
            ShapeProperties { mass_data: mass_data(&outline), inner_radius: shape.properties.inner_radius + radius };
        (shape.properties, shape.outline) = (properties, outline.into());
        shape
    }

    #[inline(never)]
    fn convex(&self) -> Piece2<'_> {
        let Piece::Convex(core) = self.core.piece(PieceIndex::default()) else { unreachable!("a core is convex") };
        Piece2 { radius: self.radius, ..core }
    }
}

impl ShapeData<D2> for Arc<Rounded> {
    fn desc(&self) -> ShapeDesc<'_, D2> {
        ShapeDesc::Rounded { core: Box::new(self.core.desc()), radius: self.radius }
    }

    fn properties(&self) -> ShapeProperties<D2> {
        self.properties
    }

    #[inline]
    fn piece(&self, _: PieceIndex) -> Piece<'_, D2> {
        Piece::Convex(self.convex())
    }

    fn extent_from(&self, point: Vec2) -> (f32, f32) {
        (self.core.extent_from(point).0, self.radius)
    }

    fn scaled(&self, scale: Vec2) -> Result<DataOf<D2>> {
        match is_uniform(scale.x.abs(), scale.y.abs()) {
            true => Ok(Arc::new(Rounded::new(
                self.core.scaled(scale)?,
                input::size("radius", self.radius * scale.x.abs())?,
            ))
            .into()),
            false => Shape::<D2>::convex_hull(self.outline.iter().map(|&point| point * scale)).into_data(),
        }
    }

    fn figure(&self) -> Figure<D2> {
        Figure::Polygon(self.outline.clone())
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }

    #[inline]
    fn rolling_radius(&self) -> f32 {
        self.radius
    }
}
