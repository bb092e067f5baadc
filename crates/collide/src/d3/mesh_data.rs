//! The triangles of a mesh, with their tree and their neighbours, which its scaled copies share.

use std::collections::HashMap;
use std::sync::Arc;

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{Aabb3, D3, check};

use super::volume::enclosed_volume;
use super::winding::turn_shells_outward;
use crate::bvh::Bvh;
use crate::mass::MassData;

const MAX_TRIANGLES: usize = 1 << 26;

/// Triangles, in the caller's order, whose vertices know their neighbours.
#[derive(Debug)]
pub(super) struct MeshData {
    pub(super) vertices: Arc<[Vec3]>,
    pub(super) triangles: Arc<[[u32; 3]]>,
    /// The neighbours of vertex `i` are `rings[ring_starts[i]..ring_starts[i + 1]]`.
    rings: Vec<u32>,
    ring_starts: Vec<u32>,
    /// The triangles that have an area.
    pub(super) tree: Bvh<D3>,
    pub(super) bounds: Aabb3,
    pub(super) area: f32,
    /// An edge that is run more often one way than the other, if it is not closed.
    pub(super) open_edge: Option<[u32; 2]>,
    /// What it encloses, and whether its triangles go clockwise from outside that.
    pub(super) volume: Option<MassData<D3>>,
    pub(super) is_inside_out: bool,
}

impl MeshData {
    pub(super) fn new(vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self> {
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
        let mut solid: Vec<[u32; 3]> = triangles.iter().filter(has_area).copied().collect();
        if solid.is_empty() {
            return Err(check::invalid("mesh", "none of its triangles has an area"));
        }
        let bounds = Aabb3::from_points(solid.iter().flat_map(corners));
        // Grown a little, because the tree is built by volume and a level triangle has none.
        let grown = |bounds: Aabb3| bounds.grown(0.002 * bounds.size().max_element());
        let leaves = triangles.iter().zip(0..).filter(|(triangle, _)| has_area(triangle));
        let tree = Bvh::build(leaves.map(|(triangle, leaf)| (leaf, grown(Aabb3::from_points(corners(triangle))))));

        let (rings, ring_starts) = rings(vertices.len(), &solid);
        let open_edge = open_edge(&triangles);
        if open_edge.is_none() {
            turn_shells_outward(&vertices, &mut triangles, &tree);
            solid = triangles.iter().filter(has_area).copied().collect();
        }
        let volume = open_edge.is_none().then(|| enclosed_volume(&vertices, &solid)).flatten();
        let (mut area, mut signed_volume) = (0.0, 0.0);
        for [a, b, c] in
            solid.iter().map(|triangle| corners(triangle).map(|corner| (corner - bounds.center()).as_dvec3()))
        {
            (area, signed_volume) = (area + 0.5 * (b - a).cross(c - a).length(), signed_volume + a.dot(b.cross(c)));
        }
        let (vertices, triangles, area, is_inside_out) =
            (vertices.into(), triangles.into(), area as f32, signed_volume < 0.0);
        Ok(Self { vertices, triangles, rings, ring_starts, tree, bounds, area, open_edge, volume, is_inside_out })
    }

    #[inline]
    pub(super) fn ring(&self, vertex: u32) -> &[u32] {
        &self.rings[self.ring_starts[vertex as usize] as usize..self.ring_starts[vertex as usize + 1] as usize]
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

fn open_edge(triangles: &[[u32; 3]]) -> Option<[u32; 2]> {
    let mut forward: Vec<_> = directed_edges(triangles).collect();
    let mut backward: Vec<_> = forward.iter().map(|&(from, to)| (to, from)).collect();
    forward.sort_unstable();
    backward.sort_unstable();
    forward.into_iter().zip(backward).find(|(a, b)| a != b).map(|(a, b)| a.min(b).into())
}
