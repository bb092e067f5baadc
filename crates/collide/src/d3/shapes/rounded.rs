//! Convex solids with rounded edges.

use std::f32::consts::{PI, TAU};

use tumult_core::Result;
use tumult_math::glam::{Vec3, vec3};
use tumult_math::{D3, Rot2, check};

use super::generic::support_map_shape;
use crate::d3::narrow_phase::support_face;
use crate::d3::piece::Piece3;
use crate::d3::quickhull::quickhull;
use crate::d3::support_map::SupportMap;
use crate::d3::volume::enclosed_volume;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::shape::scale::{is_uniform, rounded_core_size};
use crate::shape::{ConvexPiece, DataOf, PieceIndex, Shape, ShapeData, ShapeDesc, constructors};

constructors! {
    D3;

    /// A box of these full sizes, whose edges are rounded off to `radius`.
    #[doc(alias = "round_cuboid")]
    fn rounded_cuboid(width: f32, height: f32, depth: f32, radius: f32) {
        let size = rounded_core_size(vec3(width, height, depth), radius)?;
        Shape::cuboid(size.x, size.y, size.z).rounded(radius).into_data()
    }
}

#[derive(Debug)]
struct Rounded {
    core: DataOf<D3>,
    radius: f32,
    properties: ShapeProperties<D3>,
}

/// All within `radius` of a convex `core` that has no radius. Its mass is that of a hull of it, which is short by under 1%.
pub(crate) fn rounded(core: DataOf<D3>, radius: f32) -> Result<DataOf<D3>> {
    const PARALLELS: u8 = 24;
    let mut shape = Rounded { properties: core.properties(), core, radius };
    let (center, mut points) = (shape.properties.mass_data.center, Vec::new());
    // No direction is square to an axis, where the support point of a box would favour one side.
    for parallel in 0..PARALLELS {
        let polar = Rot2::from_angle(PI * (f32::from(parallel) + 0.5) / f32::from(PARALLELS)).x_axis();
        for meridian in 0..2 * PARALLELS {
            let spoke =
                Rot2::from_angle(TAU * (f32::from(meridian) + 0.5) / f32::from(2 * PARALLELS)).x_axis() * polar.y;
            let direction = vec3(spoke.x, polar.x, spoke.y);
            points.push(shape.support(direction) + direction * radius - center);
        }
    }
    shape.convex().facets(|facet| {
        let normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]).normalize_or_zero();
        points.extend(facet.iter().map(|&corner| corner + normal * radius - center));
    });
    let (vertices, triangles) = quickhull(&points, usize::from(u16::MAX), 1e-5 * radius);
    let mut mass_data =
        enclosed_volume(&vertices, &triangles).ok_or_else(|| check::invalid("rounded shape", "it has no volume"))?;
    mass_data.center += center;
    shape.properties = ShapeProperties { mass_data, inner_radius: shape.properties.inner_radius + radius };
    support_map_shape(shape).into_data()
}

impl Rounded {
    fn convex(&self) -> Piece3<'_> {
        let Piece::Convex(convex) = self.core.piece(PieceIndex::default()) else { unreachable!("a core is convex") };
        convex
    }
}

impl SupportMap for Rounded {
    fn support(&self, direction: Vec3) -> Vec3 {
        self.convex().support(direction)
    }

    fn support_face(&self, direction: Vec3, corner: &mut dyn FnMut(Vec3)) -> Option<Vec3> {
        let (normal, outline) = support_face(&self.convex(), direction, None);
        outline.into_iter().for_each(corner);
        normal
    }

    fn properties(&self) -> ShapeProperties<D3> {
        self.properties
    }

    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Rounded { core: Box::new(self.core.desc()), radius: self.radius }
    }

    fn radius(&self) -> f32 {
        self.radius
    }

    fn rolling_radius(&self) -> f32 {
        self.radius + self.core.rolling_radius()
    }

    fn is_revolved(&self) -> bool {
        match self.convex() {
            Piece3::SupportMap(shape) => shape.map.is_revolved(),
            core => matches!(core, Piece3::Cylinder { .. }),
        }
    }

    fn scaled(&self, scale: Vec3) -> Option<ShapeDesc<'_, D3>> {
        let (size, core) = (scale.abs(), Box::new(ShapeDesc::Scaled { shape: Box::new(self.core.desc()), scale }));
        is_uniform(size.min_element(), size.max_element())
            .then_some(ShapeDesc::Rounded { core, radius: self.radius * size.x })
    }
}
