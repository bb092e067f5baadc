//! Triangle meshes, and their convex decompositions.

use std::sync::{Arc, OnceLock};

use tumult_core::{ArrayMapExt, Key, Result};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, D3, Figure, Pose3, check};

use crate::bvh::{BoxDistance, Scaled};
use crate::composite::compound::{Compound, Source};
use crate::d3::decomposition::{Solid, decompose};
use crate::d3::mesh_data::MeshData;
use crate::d3::piece::Piece3;
use crate::d3::triangle::{Surface, Triangle, falls_away_around};
use crate::d3::volume::scaled_volume;
use crate::geometry::Piece;
use crate::mass::ShapeProperties;
use crate::ray::SlabRay;
use crate::shape::{
    DataOf, OPEN_THICKNESS, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, corner_extent, input,
    stand_in_piece,
};

constructors! {
    D3;

    /// Triangles of no thickness, solid from both sides, over whose shared edges bodies slide smoothly.
    ///
    /// Vertices at the same place are joined, and triangles with no area are ignored. Only a closed mesh has mass. On a dynamic body,
    /// it meets other meshes and height fields as its [convex decomposition](Self::convex_decomposition).
    #[doc(alias = "trimesh", alias = "TriMesh", alias = "MeshShape")]
    fn mesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) {
        let data = MeshData::new(input::points("mesh vertex", vertices)?, triangles.into_iter().collect())?;
        Ok(Arc::new(Mesh::new(Arc::new(data), Vec3::ONE, None)))
    }

    /// The solid inside a closed mesh, as convex hulls: up to 192, unless it has more separate parts. It
    /// has the mesh's own mass, and is drawn as the mesh.
    ///
    /// It takes some tens of milliseconds, so make one and share it, at any [scale](Shape::scaled).
    #[doc(alias = "vhacd", alias = "VHACD", alias = "decompose")]
    fn convex_decomposition(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) {
        decomposition(Shape::mesh(vertices, triangles).into_data()?)
    }
}

/// The convex decomposition of a closed mesh.
pub(super) fn decomposition(shape: DataOf<D3>) -> Result<DataOf<D3>> {
    let invalid = |reason: std::fmt::Arguments| check::invalid("mesh to decompose", reason);
    let mesh = shape.as_any().downcast_ref::<Arc<Mesh>>().ok_or_else(|| invalid(format_args!("it is no mesh")))?;
    if let Some([from, to]) = mesh.data.open_edge.map(|edge| edge.each(|index| mesh.vertex(index))) {
        return Err(invalid(format_args!("it is open, or wound both ways, at its edge from {from} to {to}")));
    }
    let hulls = mesh.stand_in().and_then(|solid| solid.as_any().downcast_ref::<Arc<Compound<D3>>>());
    let hulls = hulls
        .map(|hulls| hulls.children().to_vec())
        .filter(|hulls| !hulls.is_empty() && mesh.properties.volume() > 0.0);
    let properties = ShapeProperties { inner_radius: mesh.thickness(), ..mesh.properties };
    let compound =
        Compound::new(hulls.ok_or_else(|| invalid(format_args!("it encloses no volume")))?, Source::Mesh(shape));
    Ok(Arc::new(compound.with_properties(properties)).into())
}

/// Shared triangles at some scale.
#[derive(Debug)]
pub struct Mesh {
    data: Arc<MeshData>,
    scale: Vec3,
    /// The mesh that it is a scaled copy of.
    unscaled: Option<DataOf<D3>>,
    bounds: Aabb3,
    properties: ShapeProperties<D3>,
    stand_in: OnceLock<DataOf<D3>>,
    figure: OnceLock<Figure<D3>>,
}

impl Mesh {
    fn new(data: Arc<MeshData>, scale: Vec3, unscaled: Option<DataOf<D3>>) -> Self {
        let bounds = Aabb3::from_points([data.bounds.min() * scale, data.bounds.max() * scale]);
        let volume = data.volume.map(|volume| if unscaled.is_some() { scaled_volume(volume, scale) } else { volume });
        let properties = volume.map_or(ShapeProperties::hollow(bounds.center()), |mass_data| ShapeProperties {
            mass_data,
            inner_radius: 0.0,
        });
        Self { data, scale, unscaled, bounds, properties, stand_in: OnceLock::new(), figure: OnceLock::new() }
    }

    #[inline]
    fn vertex(&self, index: u32) -> Vec3 {
        self.data.vertices[index as usize] * self.scale
    }

    #[inline(always)]
    fn triangle(&self, indices: [u32; 3]) -> Triangle<'_> {
        Triangle { corners: indices.each(|index| self.vertex(index)), indices, surface: self }
    }

    /// Whether it is closed, and its triangles go clockwise from outside.
    fn is_inside_out(&self) -> bool {
        self.data.is_inside_out != (self.scale.element_product() < 0.0)
    }
}

impl ShapeData<D3> for Arc<Mesh> {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        let desc = ShapeDesc::Mesh { vertices: &self.data.vertices, triangles: &self.data.triangles };
        if self.unscaled.is_some() { ShapeDesc::Scaled { shape: Box::new(desc), scale: self.scale } } else { desc }
    }

    fn properties(&self) -> ShapeProperties<D3> {
        self.properties
    }

    #[inline(always)]
    fn piece(&self, index: PieceIndex) -> Piece<'_, D3> {
        match self.data.triangles.get(index.index()) {
            Some(&indices) => Piece::Convex(Piece3::Triangle(self.triangle(indices))),
            None => stand_in_piece(self, index),
        }
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (corner_extent(&self.bounds, point), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let (scale, bounds) = (self.scale * scale, self.data.bounds);
        input::points("mesh vertex", [bounds.min() * scale, bounds.max() * scale])?;
        scale.abs().to_array().into_iter().try_for_each(|factor| input::size("scale", factor).map(drop))?;
        let unscaled = self.unscaled.clone().unwrap_or_else(|| self.clone().into());
        Ok(if scale == Vec3::ONE {
            unscaled
        } else {
            Arc::new(Mesh::new(self.data.clone(), scale, Some(unscaled))).into()
        })
    }

    fn unscaled(&self) -> Option<(&DataOf<D3>, Vec3)> {
        self.unscaled.as_ref().map(|unscaled| (unscaled, self.scale))
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Surface
    }

    fn piece_count(&self) -> usize {
        self.data.triangles.len()
    }

    fn stand_in(&self) -> Option<&DataOf<D3>> {
        let build = || {
            let base = self.unscaled.as_ref().and_then(|base| base.stand_in()?.scaled(self.scale).ok());
            base.unwrap_or_else(|| {
                let wound = |&[a, b, c]: &[u32; 3]| {
                    self.triangle(if self.is_inside_out() { [a, c, b] } else { [a, b, c] }).corners
                };
                let (encloses, volume) = (|point| self.encloses(point), self.properties.volume());
                let solid =
                    Solid { encloses: (volume > 0.0).then_some(&encloses), volume, thickness: self.thickness() };
                Arc::new(Compound::new(decompose(self.data.triangles.iter().map(wound), &solid), Source::Pieces)).into()
            })
        };
        Some(self.stand_in.get_or_init(build))
    }

    /// A plate's volume over its area is half its thickness.
    fn thickness(&self) -> f32 {
        let closed = self.data.volume.map(|volume| volume.mass / self.data.area * self.scale.abs().min_element());
        closed.unwrap_or(OPEN_THICKNESS * self.bounds.size().max_element())
    }

    /// A ray from inside meets the back of a triangle first.
    fn encloses(&self, point: Vec3) -> bool {
        // Askew, so as not to run along the edges of a mesh that is square to the axes.
        const DIRECTION: Vec3 = Vec3::new(0.36, 0.8, 0.48);
        let mut is_inside = false;
        if self.data.volume.is_some() && self.bounds.contains_point(point) {
            self.search(f32::MAX, &SlabRay::<D3>::new(point, DIRECTION, Vec3::ZERO), |index, limit| {
                let triangle = self.triangle(self.data.triangles[index.index()]);
                let crossing = triangle.ray_interval(point, DIRECTION).map(|interval| interval.entry.distance);
                let Some(distance) = crossing.filter(|distance| (0.0..limit).contains(distance)) else { return limit };
                is_inside = (triangle.cross().dot(DIRECTION) > 0.0) != self.is_inside_out();
                distance
            });
        }
        is_inside
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb3, mut visit: impl FnMut(PieceIndex)) {
        let [a, b] = [bounds.min() / self.scale, bounds.max() / self.scale];
        self.data.tree.query(&Aabb3::new(a.min(b), a.max(b)), |leaf| visit(PieceIndex::new(leaf as usize)));
    }

    #[inline]
    fn search(&self, limit: f32, from: &impl BoxDistance<D3>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        let from = Scaled { from, scale: self.unscaled.is_some().then_some(self.scale) };
        self.data.tree.search(limit, &from, |leaf, limit| visit(PieceIndex::new(leaf as usize), limit));
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        self.bounds.transformed(pose)
    }

    fn figure(&self) -> Figure<D3> {
        let MeshData { vertices, triangles, .. } = &*self.data;
        let scaled = || vertices.iter().map(|&vertex| vertex * self.scale).collect();
        let build = || Figure::Mesh {
            vertices: if self.unscaled.is_some() { scaled() } else { vertices.clone() },
            triangles: triangles.clone(),
        };
        self.figure.get_or_init(build).clone()
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

impl Surface for Mesh {
    fn falls_away_at(&self, vertex: u32, edge_to: Option<u32>, position: Vec3, normal: Vec3) -> bool {
        let edge = edge_to.map(|end| (self.vertex(end), self.data.ring(end)));
        falls_away_around((position, self.data.ring(vertex)), edge, normal, |index| self.vertex(index))
    }
}
