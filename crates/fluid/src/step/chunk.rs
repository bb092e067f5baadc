//! Chunks of clusters, each a thread's unit of work.

use tumult_core::Error;
use tumult_math::Space;
use tumult_math::simd::LANES;

use crate::step::boundaries::{BoundaryPlane, NearbyCollider};
use crate::step::cluster::Cluster;
use crate::step::rigid_coupling::Reactions;

/// The clusters in a chunk, which is a thread's unit of work.
pub(crate) const CHUNK: usize = 16;

/// The room that a chunk starts with for each cluster's neighbours, so that a steady step seldom needs more.
const USUAL_NEIGHBOURS: [usize; 2] = [80, 192];

/// Consecutive clusters, with all that a pass over them writes.
#[derive(Default)]
pub(crate) struct Chunk {
    /// The index of its first cluster among all.
    pub(crate) first: usize,
    pub(crate) clusters: Vec<Cluster>,
    /// For each cluster, the particles that are near any of its own, as cluster × 8 + lane.
    pub(crate) neighbours: Vec<u32>,
    pub(crate) near: Vec<NearbyCollider>,
    pub(crate) planes: Vec<BoundaryPlane>,
    pub(crate) reactions: Reactions,
    /// The sum of its particles' pressures.
    pub(crate) pressure: f32,
    pub(crate) error: Option<Error>,
}

/// The chunks in use, and spare ones that keep their memory.
#[derive(Default)]
pub(crate) struct Chunks {
    all: Vec<Chunk>,
    clusters: usize,
}

impl Chunks {
    pub(crate) fn resize<S: Space>(&mut self, clusters: usize) {
        self.clusters = clusters;
        while self.all.len() * CHUNK < clusters {
            self.all.push(Chunk {
                first: self.all.len() * CHUNK,
                clusters: Vec::with_capacity(CHUNK),
                neighbours: Vec::with_capacity(CHUNK * USUAL_NEIGHBOURS[S::DIMENSIONS - 2]),
                ..Chunk::default()
            });
        }
        for chunk in self.in_use() {
            chunk.clusters.resize_with(CHUNK.min(clusters - chunk.first), Cluster::default);
            chunk.reactions.clear();
            chunk.error = None;
        }
    }

    pub(crate) fn cluster_count(&self) -> usize {
        self.clusters
    }

    pub(crate) fn in_use(&mut self) -> &mut [Chunk] {
        &mut self.all[..self.clusters.div_ceil(CHUNK)]
    }

    pub(crate) fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.iter().flat_map(|chunk| &chunk.clusters)
    }

    /// The cluster and the lane of a neighbour.
    pub(crate) fn lane_mut(&mut self, slot: usize) -> (&mut Cluster, usize) {
        (&mut self.all[slot / LANES / CHUNK].clusters[slot / LANES % CHUNK], slot % LANES)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Chunk> {
        self.all[..self.clusters.div_ceil(CHUNK)].iter()
    }
}
