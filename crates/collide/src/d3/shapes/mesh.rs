//! Triangle meshes.

use std::collections::HashMap;
use std::sync::Arc;

use tumult_core::{ArrayMapExt, Key, Result};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, D3, Figure, Pose3, check};

use crate::bvh::{BoxDistance, Bvh};
use crate::d3::piece::Piece3;
use crate::d3::triangle::{Surface, Triangle, all_around};
use crate::d3::volume::enclosed_volume;
use crate::mass::ShapeProperties;
use crate::shape::{
    DataOf, PieceIndex, Shape, ShapeClass, ShapeData, ShapeDesc, constructors, corner_extent, falls_away, input,
};

constructors! {
    D3;

    /// Triangles of no thickness, solid from both sides, over whose shared edges bodies slide smoothly.
    ///
    /// Vertices at the same place are joined, and triangles with no area are ignored. Only a closed mesh has mass.
    /// A mesh does not meet other meshes or height fields.
    #[doc(alias = "trimesh", alias = "TriMesh", alias = "MeshShape")]
    fn mesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) {
        let vertices = input::points("mesh vertex", vertices)?;
        Ok(Arc::new(Mesh::new(vertices, triangles.into_iter().collect())?))
    }
}

const MAX_TRIANGLES: usize = 1 << 26;

/// Triangles, in the caller's order, whose vertices know their neighbours.
#[derive(Debug)]
pub struct Mesh {
    vertices: Arc<[Vec3]>,
    triangles: Arc<[[u32; 3]]>,
    /// The neighbours of vertex `i` are `rings[ring_starts[i]..ring_starts[i + 1]]`.
    rings: Vec<u32>,
    ring_starts: Vec<u32>,
    /// The triangles that have an area.
    tree: Bvh<D3>,
    bounds: Aabb3,
    properties: ShapeProperties<D3>,
}

impl Mesh {
    fn new(vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self> {
        check::within("number of mesh triangles", triangles.len(), 1..=MAX_TRIANGLES)?;
        for (number, triangle) in triangles.iter().enumerate() {
            if let Some(index) = triangle.iter().find(|&&index| index as usize >= vertices.len()) {
                let reason = format!("triangle {number} has index {index}, but there are {} vertices", vertices.len());
                return Err(check::invalid("mesh", reason));
            }
        }
        weld(&vertices, &mut triangles);

        let corners = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
        let has_area = |triangle: &&[u32; 3]| {
            let [a, b, c] = corners(triangle);
            (b - a).cross(c - a).length() > (1e-6 * a.distance_squared(b).max(a.distance_squared(c))).max(1e-15)
        };
        let solid: Vec<[u32; 3]> = triangles.iter().filter(has_area).copied().collect();
        if solid.is_empty() {
            return Err(check::invalid("mesh", "none of its triangles has an area"));
        }
        let bounds = Aabb3::from_points(solid.iter().flat_map(corners));
        // Grown a little, because the tree is built by volume and a level triangle has none.
        let grown = |bounds: Aabb3| bounds.grown(0.002 * bounds.size().max_element());
        let leaves = triangles.iter().zip(0..).filter(|(triangle, _)| has_area(triangle));
        let tree = Bvh::build(leaves.map(|(triangle, leaf)| (leaf, grown(Aabb3::from_points(corners(triangle))))));

        let (rings, ring_starts) = rings(vertices.len(), &solid);
        let volume = is_closed(&triangles).then(|| enclosed_volume(&vertices, &solid)).flatten();
        let properties = volume.map_or(ShapeProperties::hollow(bounds.center()), |volume| ShapeProperties {
            mass_data: volume,
            inner_radius: 0.0,
        });
        Ok(Self {
            vertices: vertices.into(),
            triangles: triangles.into(),
            rings,
            ring_starts,
            tree,
            bounds,
            properties,
        })
    }

    #[inline]
    fn ring(&self, vertex: u32) -> &[u32] {
        &self.rings[self.ring_starts[vertex as usize] as usize..self.ring_starts[vertex as usize + 1] as usize]
    }
}

impl ShapeData<D3> for Arc<Mesh> {
    fn desc(&self) -> ShapeDesc<'_, D3> {
        ShapeDesc::Mesh { vertices: &self.vertices, triangles: &self.triangles }
    }

    fn properties(&self) -> ShapeProperties<D3> {
        self.properties
    }

    #[inline(always)]
    fn piece(&self, index: PieceIndex) -> Piece3<'_> {
        let indices = self.triangles[index.index()];
        Piece3::Triangle(Triangle {
            corners: indices.each(|index| self.vertices[index as usize]),
            indices,
            surface: &**self,
        })
    }

    fn extent_from(&self, point: Vec3) -> (f32, f32) {
        (corner_extent(&self.bounds, point), 0.0)
    }

    fn scaled(&self, scale: Vec3) -> Result<DataOf<D3>> {
        let wound = |&[a, b, c]: &[u32; 3]| if scale.element_product() < 0.0 { [a, c, b] } else { [a, b, c] };
        Shape::mesh(self.vertices.iter().map(|&vertex| vertex * scale), self.triangles.iter().map(wound)).into_data()
    }

    #[inline]
    fn class(&self) -> ShapeClass {
        ShapeClass::Surface
    }

    fn piece_count(&self) -> usize {
        self.triangles.len()
    }

    #[inline]
    fn pieces_in(&self, bounds: &Aabb3, mut visit: impl FnMut(PieceIndex)) {
        self.tree.query(bounds, |leaf| visit(PieceIndex::new(leaf as usize)));
    }

    #[inline]
    fn search(&self, limit: f32, from: &impl BoxDistance<D3>, mut visit: impl FnMut(PieceIndex, f32) -> f32) {
        self.tree.search(limit, from, |leaf, limit| visit(PieceIndex::new(leaf as usize), limit));
    }

    #[inline]
    fn bounds(&self, pose: &Pose3) -> Aabb3 {
        self.bounds.transformed(pose)
    }

    fn figure(&self) -> Figure<D3> {
        Figure::Mesh { vertices: self.vertices.clone(), triangles: self.triangles.clone() }
    }

    fn shared_id(&self) -> Option<usize> {
        Some(Arc::as_ptr(self).addr())
    }
}

impl Surface for Mesh {
    fn falls_away_at(&self, vertex: u32, edge_to: Option<u32>, position: Vec3, normal: Vec3) -> bool {
        all_around(self.ring(vertex), edge_to.map(|end| self.ring(end)), |index| {
            falls_away(normal, self.vertices[index as usize] - position)
        })
    }
}

/// Points every index at the first vertex in the same place. Exported models double vertices along their seams.
fn weld(vertices: &[Vec3], triangles: &mut [[u32; 3]]) {
    let mut first_at = HashMap::with_capacity(vertices.len());
    for index in triangles.as_flattened_mut() {
        // Adding zero turns −0 into +0.
        let place = (vertices[*index as usize] + Vec3::ZERO).to_array().map(f32::to_bits);
        *index = *first_at.entry(place).or_insert(*index);
    }
}

fn directed_edges(triangles: &[[u32; 3]]) -> impl Iterator<Item = (u32, u32)> {
    triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
}

fn rings(vertex_count: usize, triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let mut links: Vec<(u32, u32)> = directed_edges(triangles).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    links.sort_unstable();
    links.dedup();
    let starts = (0..=vertex_count as u32).map(|vertex| links.partition_point(|link| link.0 < vertex) as u32);
    (links.iter().map(|link| link.1).collect(), starts.collect())
}

/// Whether every edge is run as often one way as the other.
fn is_closed(triangles: &[[u32; 3]]) -> bool {
    let mut forward: Vec<_> = directed_edges(triangles).collect();
    let mut backward: Vec<_> = forward.iter().map(|&(from, to)| (to, from)).collect();
    forward.sort_unstable();
    backward.sort_unstable();
    forward == backward
}
