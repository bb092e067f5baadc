//! Coupling between fluid and soft bodies.
//!
//! Soft bodies step first, and record how their surfaces moved. The fluid treats those as moving boundaries, which no
//! particle crosses. Its force on each vertex acts through the soft body's next step.
//!
//! A staggered scheme like this has the added-mass instability: if the fluid that a sheet must move outweighs the
//! sheet, the sheet overshoots further in every step. So each vertex also takes on the [mass](FluidLoad::added_mass) of
//! that fluid.

use std::ops::Range;

use glam::Vec3;

use tumult_core::Filter;
use tumult_math::Aabb3;

use crate::ledger::Wrench;

/// The surfaces of some soft bodies through one step, in world units, with 2D lifted to Z = 0.
#[derive(Clone, Debug, Default)]
pub struct BoundaryMeshes {
    /// One for each soft body.
    pub meshes: Vec<BoundaryMesh>,
    /// Where each vertex began the step, and where it ended it.
    pub paths: Vec<[Vec3; 2]>,
    /// Triangles, or with corners repeated, edges and points. Neighbours in the list are near each other.
    pub facets: Vec<[u32; 3]>,
    /// What fluids did to each vertex.
    pub loads: Vec<FluidLoad>,
}

/// The surface of one soft body.
#[derive(Clone, Debug)]
pub struct BoundaryMesh {
    /// Its part of [`BoundaryMeshes::paths`] and [`BoundaryMeshes::loads`].
    pub vertices: Range<usize>,
    /// Its part of [`BoundaryMeshes::facets`].
    pub facets: Range<usize>,
    /// Half its thickness.
    pub radius: f32,
    /// The longest side of its box.
    pub size: f32,
    /// Which fluids it meets.
    pub filter: Filter,
    /// What its added mass took in the step, if it flies freely. That belongs to the fluid.
    pub owed: Option<Wrench>,
}

/// What fluid does to one particle of a soft body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FluidLoad {
    /// In kg·units/s².
    pub force: Vec3,
    /// The mass that would have to move with the particle, in kg.
    pub added_mass: f32,
}

tumult_core::archivable!([] FluidLoad { force, added_mass });

impl BoundaryMeshes {
    /// All that one of them covers in the step.
    pub fn bounds_of(&self, mesh: &BoundaryMesh) -> Aabb3 {
        Aabb3::from_points(self.paths[mesh.vertices.clone()].as_flattened().iter().copied()).grown(mesh.radius)
    }

    /// Forgets all surfaces, and keeps the memory.
    pub fn clear(&mut self) {
        self.meshes.clear();
        self.paths.clear();
        self.facets.clear();
        self.loads.clear();
    }
}
