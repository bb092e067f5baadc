//! A solid that fills a closed mesh or outline.
//!
//! It keeps the cells of a lattice whose centres are inside, and draws the outer corners onto the surface as far as their cells keep their
//! shape (after Molino and others, "A Crystalline, Red Green Strategy for Meshing Highly Deformable Objects with Tetrahedra", 2003).

use tumult_core::Result;
use tumult_math::glam::{Vec3, vec3};
use tumult_math::{Aabb3, check};

use super::{mesh, solid, strands};
use crate::box_tree::BoxTree;
use crate::geometry::{line_through_triangle, nearest_on_triangle, upright};
use crate::topology::Topology;

/// Fitting leaves a cell at least this share of its size.
const LEAST_SIZE: f32 = 0.25;
const FITTING_PASSES: usize = 3;

pub(crate) fn outline(points: Vec<Vec3>, spacing: f32) -> Result<Topology> {
    let ring = strands::chain(points, true)?;
    let facets = ring.outline.iter().map(|&ends| upright(ring.at_rest(ends))).collect();
    Surface::new(facets).fill(Aabb3::from_points(ring.rest), spacing, true)
}

pub(crate) fn closed_mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, spacing: f32) -> Result<Topology> {
    let skin = mesh::build(vertices, triangles)?;
    if !skin.is_closed(false) {
        return Err(check::invalid("mesh to fill", "it must be closed, and all wound one way"));
    }
    let facets: Vec<_> = skin.faces().into_iter().map(|face| skin.at_rest(face)).collect();
    let bounds = Aabb3::from_points(facets.as_flattened().iter().copied());
    check::positive("size of the mesh to fill", bounds.size())?;
    Surface::new(facets).fill(bounds, spacing, false)
}

struct Surface {
    facets: Vec<[Vec3; 3]>,
    tree: BoxTree,
}

impl Surface {
    fn new(facets: Vec<[Vec3; 3]>) -> Self {
        Self { tree: BoxTree::new(facets.iter().map(|&facet| Aabb3::from_points(facet))), facets }
    }

    /// Whether it winds round a point, from which `way_out` leads past all of it.
    fn holds(&self, point: Vec3, way_out: Vec3) -> bool {
        let mut winding = 0;
        self.tree.query(&Aabb3::from_points([point, point + way_out]), &mut |facet| {
            let crossing = line_through_triangle(way_out, self.facets[facet].map(|corner| corner - point));
            if let Some((_, normal)) = crossing.filter(|crossing| crossing.0 > 0.0) {
                winding += if normal.dot(way_out) > 0.0 { 1 } else { -1 };
            }
        });
        winding != 0
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        let on = |facet: usize| nearest_on_triangle(point, self.facets[facet]);
        self.tree.nearest(point, |facet| on(facet).distance(point)).map_or(point, on)
    }

    fn fill(&self, bounds: Aabb3, spacing: f32, is_2d: bool) -> Result<Topology> {
        let mut lattice = solid::block(bounds.size(), spacing)?;
        lattice.rest.iter_mut().for_each(|rest| *rest += bounds.center());
        // Askew, so that it does not run along the edges of a mesh that is square to the lattice.
        let way_out = vec3(1.0, 0.013_7, if is_2d { 0.0 } else { 0.007_1 }) * bounds.size().x;
        let is_inside = |&cell: &usize| self.holds(lattice.cell_center(cell, |at| lattice.rest[at as usize]), way_out);
        let cells: Vec<_> = (0..lattice.cell_count()).filter(is_inside).map(|cell| lattice.cell(cell)).collect();
        if cells.is_empty() {
            return Err(check::invalid("spacing", format_args!("no cell {spacing} across fits in the shape")));
        }
        let mut used = cells.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let vertices = used.iter().map(|&particle| lattice.rest[particle as usize]).collect();
        let renamed = cells.iter().map(|cell| cell.map(|corner| used.partition_point(|&kept| kept < corner) as u32));
        let cells: Vec<_> = renamed.collect();
        let build = |vertices| match is_2d {
            true => solid::of_triangles(vertices, cells.iter().map(|&[a, b, c, _]| [a, b, c]).collect()),
            false => solid::of_tetrahedra(vertices, cells.clone()),
        };
        // Built twice, since the masses follow the cells' sizes.
        build(self.fit(build(vertices)?, is_2d))
    }

    /// The vertices of a solid, with its outer ones drawn onto the surface.
    fn fit(&self, mut solid: Topology, is_2d: bool) -> Vec<Vec3> {
        let mut outer = if is_2d { solid.outline.as_flattened() } else { solid.triangles.as_flattened() }.to_vec();
        outer.sort_unstable();
        outer.dedup();
        let least: Vec<_> = (0..solid.cell_count()).map(|cell| LEAST_SIZE * solid.cell_size(cell)).collect();
        let fans = solid.fans();
        for _ in 0..FITTING_PASSES {
            for particle in outer.iter().map(|&particle| particle as usize) {
                let from = solid.rest[particle];
                let to = self.nearest(from) * vec3(1.0, 1.0, f32::from(!is_2d));
                for share in [1.0, 0.5, 0.25, 0.0] {
                    solid.rest[particle] = from.lerp(to, share);
                    if fans[particle].iter().all(|&cell| solid.cell_size(cell) >= least[cell]) {
                        break;
                    }
                }
            }
        }
        solid.rest
    }
}
