//! The smooth surface of a fluid.

mod blobs;
mod nets;
mod ray;

use tumult_math::{Color, DrawList, Figure, Pose, Space, Vector};

use crate::fluid::{Fluid, FluidSpace};
use crate::surface::nets::{Nets, PITCH};
pub use crate::surface::ray::FluidHit;

/// A fluid as triangles: its closed surface in 3D, and its area in 2D. The first four lists have an entry for each vertex.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FluidMesh<S: Space> {
    /// In world units.
    pub vertices: Vec<S::Vector>,
    /// Unit normals, out of the fluid. In 2D they are zero except on the outline.
    pub normals: Vec<S::Vector>,
    /// The index of a particle that is near each, for its material, velocity or user data.
    pub particles: Vec<u32>,
    /// The colours of those.
    pub colors: Vec<Color>,
    /// Anticlockwise from outside, or in 2D when +Y is up.
    pub triangles: Vec<[u32; 3]>,
}

/// A closed outline in 2D, or a closed mesh in 3D, around a fluid. Keep one for its memory.
#[derive(Clone, Debug, Default)]
#[doc(alias("isosurface", "marching_cubes"))]
pub struct FluidSurface<S: Space> {
    mesh: FluidMesh<S>,
    outline: Vec<S::Vector>,
    /// The place in the outline of each vertex of the mesh, plus one.
    places: Vec<u32>,
    nets: Nets,
}

impl<S: FluidSpace> Fluid<S> {
    /// Replaces `surface` by the fluid's surface as it is now. Ask only when you draw it.
    pub fn trace_surface(&self, surface: &mut FluidSurface<S>) {
        self.trace_surface_between(surface, 1.0);
    }

    /// The same, `fraction` (0 to 1) of the way through the last step.
    pub fn trace_surface_between(&self, surface: &mut FluidSurface<S>, fraction: f32) {
        let (FluidSurface { mesh, nets, .. }, pitch) = (&mut *surface, PITCH * self.spacing());
        nets.particles.clear();
        nets.particles.extend(self.positions_between(fraction).map(|at| S::lift(at) / pitch));
        nets.trace(S::DIMENSIONS);
        mesh.vertices.clear();
        mesh.vertices.extend(nets.vertices.iter().map(|&(at, _)| S::flatten(at * pitch)));
        mesh.particles.clear();
        mesh.particles.extend(nets.vertices.iter().map(|&(_, particle)| particle));
        mesh.colors.clear();
        mesh.colors.extend(mesh.particles.iter().map(|&particle| self.state.color(particle as usize)));
        std::mem::swap(&mut mesh.triangles, &mut nets.triangles);
        surface.find_normals();
        surface.find_outline();
    }
}

impl<S: Space> FluidSurface<S> {
    /// An empty surface.
    pub fn new() -> Self {
        Self::default()
    }

    /// All that a renderer needs.
    pub fn mesh(&self) -> &FluidMesh<S> {
        &self.mesh
    }

    /// The corners of the outline in 2D, or of the mesh in 3D, in world units.
    pub fn vertices(&self) -> &[S::Vector] {
        if S::DIMENSIONS == 2 { &self.outline } else { &self.mesh.vertices }
    }

    /// In 2D, pairs of indices of corners. They run anticlockwise round the fluid, when +Y is up.
    pub fn segments(&self) -> &[[u32; 2]] {
        &self.nets.segments
    }

    /// In 3D, triples of indices of corners, anticlockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if S::DIMENSIONS == 2 { &[] } else { &self.mesh.triangles }
    }

    /// Adds its lines or its mesh to `list`.
    pub fn draw(&self, list: &mut DrawList<S>, color: Color) {
        for &[from, to] in self.segments() {
            list.line(self.outline[from as usize], self.outline[to as usize], color);
        }
        if !self.triangles().is_empty() {
            let (vertices, triangles) = (self.vertices().into(), self.triangles().into());
            list.push(Figure::Mesh { vertices, triangles }, Pose::IDENTITY, color);
        }
    }

    fn find_normals(&mut self) {
        let (FluidMesh { normals, triangles, .. }, nets) = (&mut self.mesh, &self.nets);
        let at = |vertex: u32| nets.vertices[vertex as usize].0;
        normals.clear();
        normals.resize(nets.vertices.len(), S::Vector::ZERO);
        for &[a, b, c] in triangles.iter().filter(|_| S::DIMENSIONS == 3) {
            let area = S::flatten((at(b) - at(a)).cross(at(c) - at(a)));
            [a, b, c].into_iter().for_each(|corner| normals[corner as usize] += area);
        }
        for &[from, to] in &nets.segments {
            let across = S::flatten((at(to) - at(from)).cross(tumult_math::glam::Vec3::Z));
            [from, to].into_iter().for_each(|end| normals[end as usize] += across);
        }
        normals.iter_mut().for_each(|normal| *normal = normal.direction().unwrap_or_default().0);
    }

    /// Gives the segments a list of their own corners.
    fn find_outline(&mut self) {
        self.outline.clear();
        self.places.clear();
        self.places.resize(if S::DIMENSIONS == 2 { self.mesh.vertices.len() } else { 0 }, 0);
        for end in self.nets.segments.as_flattened_mut() {
            let place = &mut self.places[*end as usize];
            if *place == 0 {
                self.outline.push(self.mesh.vertices[*end as usize]);
                *place = self.outline.len() as u32;
            }
            *end = *place - 1;
        }
    }
}
