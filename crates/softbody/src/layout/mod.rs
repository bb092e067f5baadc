//! A topology laid out for the solver. It is rebuilt only when the topology changes or loose particles scatter.
//!
//! Particles are put in slots so that neighbours in space are neighbours in memory (`spatial_sort`). Eight slots are a
//! block, and 128 blocks a region, which one thread solves while it is in the cache. Constraints are grouped by
//! `graph_colouring`, and packed eight to a `batch`.

pub(crate) mod batch;
pub(crate) mod closed_surface;
pub(crate) mod collision_mesh;
pub(crate) mod constraints;
pub(crate) mod elements;
pub(crate) mod graph_colouring;
pub(crate) mod pieces;
pub(crate) mod spatial_sort;
pub(crate) mod tiles;

use std::sync::OnceLock;

use tumult_core::StateHasher;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, lanes_in};

use crate::layout::batch::REGION;
use crate::layout::batch::padded;
use crate::layout::closed_surface::ClosedSurface;
use crate::layout::collision_mesh::CollisionMesh;
use crate::layout::constraints::{ConstraintSet, build_batches};
use crate::layout::elements::Elements;
use crate::layout::pieces::Pieces;
use crate::layout::spatial_sort::{block_extent, kd_sort};
use crate::topology::{Topology, TopologyKind};

#[derive(Debug)]
pub(crate) struct SolverLayout {
    /// The slot of each particle. Welded ones share theirs.
    pub(crate) slots: Vec<u32>,
    /// The particle in each slot. The last block is padded with its last.
    pub(crate) particles: Vec<[u32; LANES]>,
    /// The slots that are in use.
    pub(crate) count: usize,
    /// Those within each region, by its own slots.
    pub(crate) regions: Vec<ConstraintSet>,
    /// Those between regions.
    pub(crate) cross_region: ConstraintSet,
    pub(crate) mesh: CollisionMesh,
    /// What it encloses, by slot, and the signed volume of that at rest.
    pub(crate) closed_surface: Option<(ClosedSurface, f32)>,
    /// Whether that is hollow, and convex at rest.
    pub(crate) is_convex: bool,
    /// It is found when it is first needed.
    exposed_facets: OnceLock<Vec<[u32; 3]>>,
    elements: OnceLock<Elements>,
    pub(crate) pieces: Pieces,
    /// A hash of the order of its slots.
    pub(crate) fingerprint: u64,
    /// The summed size of its blocks when it was made.
    initial_extent: f32,
}

impl SolverLayout {
    /// Lays out the slots for particles that are now at `position`.
    pub(crate) fn new(topology: &Topology, is_2d: bool, position: impl Fn(u32) -> Vec3) -> Self {
        let mut placed: Vec<_> = topology.all_weld_roots().map(|particle| (position(particle), particle)).collect();
        kd_sort(&mut placed);
        let order: Vec<_> = placed.into_iter().map(|(_, particle)| particle).collect();
        let layout = Self::with_order(topology, is_2d, &order, 0.0);
        Self { initial_extent: block_extent(&layout.particles, position), ..layout }
    }

    /// What [`with_order`](Self::with_order) needs to make the same layout.
    pub(crate) fn slot_order(&self) -> (Vec<u32>, f32) {
        (self.particles.as_flattened()[..self.count].to_vec(), self.initial_extent)
    }

    /// Lays out the slots for the weld roots in the order in which they are `placed`.
    pub(crate) fn with_order(topology: &Topology, is_2d: bool, placed: &[u32], initial_extent: f32) -> Self {
        debug_assert_eq!(placed.len(), topology.all_weld_roots().count());
        let mut slots = vec![0; topology.len()];
        placed.iter().zip(0..).for_each(|(&particle, slot)| slots[particle as usize] = slot);
        for particle in 0..slots.len() {
            slots[particle] = slots[topology.weld_roots[particle] as usize];
        }
        let particles: Vec<_> = placed.chunks(LANES).map(padded).collect();

        let faces = topology.faces();
        let (regions, cross_region) = build_batches(topology, &faces, is_2d, &slots, placed.len().div_ceil(REGION));
        let mesh = CollisionMesh::new(topology, &faces, is_2d, &slots, particles.len());
        let closed_surface = ClosedSurface::of(topology, is_2d);
        let hollow = closed_surface.as_ref().filter(|_| topology.kind != TopologyKind::Solid);
        let is_convex = hollow.is_some_and(|it| it.is_convex(|at| topology.rest[at as usize]));
        let closed_surface = closed_surface.map(|closed_surface| {
            let volume = closed_surface.signed_volume(|particle| topology.rest[particle as usize] - topology.rest[0]);
            (closed_surface.renamed(&slots), volume)
        });
        let mut hasher = StateHasher::new(slots.len());
        slots.iter().for_each(|&slot| hasher.word(slot.into()));
        Self {
            slots,
            particles,
            count: placed.len(),
            regions,
            cross_region,
            mesh,
            closed_surface,
            is_convex,
            exposed_facets: OnceLock::new(),
            elements: OnceLock::new(),
            pieces: Pieces::new(topology),
            fingerprint: hasher.finish(),
            initial_extent,
        }
    }

    /// A solid's finite elements, which are made when they are first needed.
    pub(crate) fn elements(&self, topology: &Topology) -> &Elements {
        self.elements.get_or_init(|| Elements::new(topology, &self.slots))
    }

    /// The facets that fluid and blasts meet, by particle. Of a grid in the plane, those are the edges of its rim.
    pub(crate) fn exposed_facets(&self, topology: &Topology, is_2d: bool) -> &[[u32; 3]] {
        self.exposed_facets.get_or_init(|| {
            if is_2d && matches!(topology.kind, TopologyKind::Grid(_)) {
                let mut rim = topology.rim();
                rim.sort_by_key(|&[end, _]| self.slots[end as usize]);
                return rim.into_iter().map(|[a, b]| [a, b, b]).collect();
            }
            let (particles, batches) = (self.particles.as_flattened(), self.mesh.facets.batches.iter());
            let facet = |slots: &[[u32; LANES]; 3], lane: usize| slots.map(|corner| particles[corner[lane] as usize]);
            batches.flat_map(|(slots, filled)| lanes_in(*filled).map(|lane| facet(slots, lane))).collect()
        })
    }

    /// Whether its blocks have so drifted apart, as loose particles do, that their boxes no longer cull.
    pub(crate) fn has_scattered(&self, position: impl Fn(u32) -> Vec3) -> bool {
        self.particles.len() > 8 && block_extent(&self.particles, position) > 3.0 * self.initial_extent
    }
}
