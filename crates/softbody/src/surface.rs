//! Soft bodies for a renderer.

use tumult_math::glam::{Vec2, Vec3};
use tumult_math::{D3, DrawList, Figure, Pose, Space};

use crate::body::SoftBody;
use crate::topology::TopologyKind;

/// A surface that can be lit from both sides. Keep one, and filling it allocates nothing.
///
/// The first half of each array is the front, with a vertex for each particle. The second half is the back: the same
/// vertices with flipped normals, and the same triangles wound the other way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SurfaceMesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
}

impl SurfaceMesh {
    /// Where the vertices are, in world units.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Their smooth unit normals.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// Their texture coordinates. A grid's run from 0 to 1 along its rows and its columns.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// The triangles, anticlockwise from the side that their normals face.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Replaces the mesh with both sides of a surface, for cloth solvers. There must be one UV for each position.
    ///
    /// `weld_root` maps a vertex to the first of those that share its normal.
    ///
    /// # Panics
    ///
    /// If a triangle or `weld_root` names a vertex that does not exist.
    pub fn fill(
        &mut self,
        positions: impl IntoIterator<Item = Vec3>,
        uvs: impl IntoIterator<Item = Vec2>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        weld_root: impl Fn(usize) -> usize,
    ) {
        self.positions.clear();
        self.positions.extend(positions);
        self.positions.extend_from_within(..);
        let (positions, count) = (&self.positions, self.positions.len() / 2);
        self.uvs.clear();
        self.uvs.extend(uvs);
        self.uvs.extend_from_within(..);
        self.triangles.clear();
        self.triangles.extend(triangles);

        self.normals.clear();
        self.normals.resize(2 * count, Vec3::ZERO);
        for index in 0..self.triangles.len() {
            let [a, b, c] = self.triangles[index].map(|corner| corner as usize);
            let area = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
            [a, b, c].into_iter().for_each(|corner| self.normals[weld_root(corner)] += area);
            self.triangles.push([a, c, b].map(|corner| (corner + count) as u32));
        }
        for index in 0..count {
            let (first, sum) = (weld_root(index), self.normals[index]);
            let normal = if first == index { sum.normalize_or(Vec3::Y) } else { self.normals[first] };
            (self.normals[index], self.normals[index + count]) = (normal, -normal);
        }
    }
}

impl SoftBody<D3> {
    /// Fills `mesh` with its surface as it is now.
    pub fn mesh(&self, mesh: &mut SurfaceMesh) {
        self.mesh_between(mesh, 1.0);
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn mesh_between(&self, mesh: &mut SurfaceMesh, fraction: f32) {
        let (topology, triangles) = (&self.state.topology, self.triangles().iter().copied());
        mesh.fill(self.positions_between(fraction), topology.uvs.iter().copied(), triangles, |index| {
            topology.weld_roots[index] as usize
        });
    }
}

impl<S: Space> SoftBody<S> {
    /// Adds its figures to `list`: a mesh for a 3D surface, and links and particles for all else.
    pub fn draw(&self, list: &mut DrawList<S>) {
        self.draw_between(list, 1.0);
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn draw_between(&self, list: &mut DrawList<S>, fraction: f32) {
        let (topology, color) = (&self.state.topology, self.color());
        let has_surface = S::DIMENSIONS == 3 && !topology.triangles.is_empty();
        for [a, b] in self.links().skip(if has_surface { topology.stretch.len() } else { 0 }) {
            list.line(self.state.between(a, fraction), self.state.between(b, fraction), color);
        }
        if has_surface {
            let ropes = self.state.layout.iter().flat_map(|layout| &layout.mesh.loose_links);
            for [a, b] in ropes.map(|ends| ends.map(|end| self.state.between(end as usize, fraction))) {
                list.line(a, b, color);
            }
            let vertices = self.positions_between(fraction).collect();
            let triangles = topology.triangles.iter().map(|&at| topology.face(at));
            list.push(Figure::Mesh { vertices, triangles: triangles.collect() }, Pose::IDENTITY, color);
        }
        if !has_surface || topology.kind == TopologyKind::Strands {
            let ball = Figure::Ball(self.particle_radius());
            self.positions_between(fraction).for_each(|position| list.push(ball.clone(), Pose::at(position), color));
        }
    }
}
