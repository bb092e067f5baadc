//! Cloth for a renderer: from the device's buffers, or from the last read-back.

use tumult_math::{D3, DrawList, Figure, Pose, Space};
use tumult_softbody::SurfaceMesh;

use crate::cloth::GpuCloth;

impl<S: Space> GpuCloth<S> {
    /// A `vec4<f32>` for each particle as of the last step: its position in world units, and 1. In 2D, Z is 0.
    ///
    /// It is the same buffer for the cloth's whole life, and can be a vertex buffer, a storage buffer or a copy's
    /// source.
    pub fn position_buffer(&self) -> &wgpu::Buffer {
        &self.buffers.positions
    }

    /// The same for smooth unit normals, which are +Z in 2D. Ignore the fourth number.
    pub fn normal_buffer(&self) -> &wgpu::Buffer {
        &self.buffers.normals
    }

    /// Its triangles, anticlockwise from the side that the normals face in 3D. They never change.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.triangles.get_or_init(|| self.def.grid.triangles().collect())
    }

    /// The ends of each link that resists stretch.
    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> {
        self.def.grid.links().map(|ends| ends.map(|end| end as usize))
    }

    /// Adds its figures to `list`, as it was last read back: a mesh in 3D, and links and particles in 2D.
    pub fn draw(&self, list: &mut DrawList<S>) {
        let (positions, color) = (self.positions(), self.color());
        if S::DIMENSIONS == 3 {
            list.push(
                Figure::Mesh { vertices: positions.into(), triangles: self.triangles().into() },
                Pose::IDENTITY,
                color,
            );
        } else {
            self.links().for_each(|[a, b]| list.line(positions[a], positions[b], color));
            positions.iter().for_each(|&at| list.push(Figure::Ball(self.particle_radius()), Pose::at(at), color));
        }
    }
}

impl GpuCloth<D3> {
    /// Fills `mesh` with its surface, as it was last read back.
    pub fn mesh(&self, mesh: &mut SurfaceMesh) {
        let uvs = (0..self.particle_count()).map(|index| self.def.grid.uv(index));
        mesh.fill(self.positions().iter().copied(), uvs, self.def.grid.triangles(), |index| index);
    }
}
