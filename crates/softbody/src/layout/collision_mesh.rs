//! The parts of a soft body that collide, sorted by the block that owns them.

use std::ops::Range;

use tumult_math::simd::LANES;

use crate::layout::batch::{padded, transpose};
use crate::topology::{Topology, TopologyKind, edges};

/// Batches of eight elements of `N` slots. Each element belongs to the block of its lowest slot.
#[derive(Debug)]
pub(crate) struct ElementBatches<const N: usize> {
    /// The slots, and one bit for each lane that is not a repeat.
    pub(crate) batches: Vec<([[u32; LANES]; N], u8)>,
    starts: Vec<u32>,
}

impl<const N: usize> ElementBatches<N> {
    fn new(elements: &[[u32; N]], slots: &[u32], blocks: usize) -> Self {
        let owner = |element: &[u32; N]| element.iter().min().map_or(0, |&slot| slot as usize / LANES);
        let mut elements: Vec<_> = elements.iter().map(|element| element.map(|at| slots[at as usize])).collect();
        elements.sort_by_key(|element| element.iter().min().copied());
        let (mut batches, mut starts, mut rest) = (Vec::new(), vec![0], &elements[..]);
        for block in 0..blocks {
            let owned;
            (owned, rest) = rest.split_at(rest.partition_point(|element| owner(element) == block));
            batches
                .extend(owned.chunks(LANES).map(|chunk| (transpose(padded(chunk)), u8::MAX >> (LANES - chunk.len()))));
            starts.push(batches.len() as u32);
        }
        Self { batches, starts }
    }

    /// The batches of a block.
    #[inline]
    pub(crate) fn of(&self, block: usize) -> Range<usize> {
        self.starts[block] as usize..self.starts[block + 1] as usize
    }

    fn slots_of(&self, block: usize) -> impl Iterator<Item = u32> {
        self.batches[self.of(block)].iter().flat_map(|(slots, _)| slots.as_flattened()).copied()
    }
}

#[derive(Debug)]
pub(crate) struct CollisionMesh {
    /// For each block, one bit for each slot that is on the collision mesh.
    pub(crate) vertices: Vec<u8>,
    /// What vertices keep clear of: triangles, or with corners repeated, edges and points.
    pub(crate) facets: ElementBatches<3>,
    pub(crate) edges: ElementBatches<2>,
    /// Whether there are true triangles among the facets.
    pub(crate) has_faces: bool,
    /// For each block, the slots of other blocks that its elements reach.
    halos: Vec<Box<[u32]>>,
    /// The links that are rope, by particle.
    pub(crate) loose_links: Vec<[u32; 2]>,
    /// The longest edge at rest.
    pub(crate) longest: f32,
    /// The usual edge.
    pub(crate) spacing: f32,
}

impl CollisionMesh {
    pub(crate) fn new(topology: &Topology, faces: &[[u32; 3]], is_2d: bool, slots: &[u32], blocks: usize) -> Self {
        let has_faces = !is_2d && !faces.is_empty();
        let loose_links: Vec<_> = topology.loose_links().map(|link| topology.stretch[link]).collect();
        let ropes = loose_links.iter().map(|&[a, b]| [a, b, b]);
        let edges = match topology.kind {
            _ if has_faces => [edges(faces), loose_links.clone()].concat(),
            TopologyKind::Solid => topology.outline.clone(),
            _ => topology.stretch.clone(),
        };
        let mut facets: Vec<_> = match topology.kind {
            _ if has_faces => faces.iter().copied().chain(ropes).collect(),
            // A sheet in the plane folds over itself, so its links must be able to cross.
            TopologyKind::Grid(_) => ropes.collect(),
            _ => edges.iter().map(|&[a, b]| [a, b, b]).collect(),
        };
        let mut covered: Vec<_> =
            topology.weld_roots.iter().zip(0..).map(|(&weld_root, index)| weld_root != index).collect();
        let inner = if topology.kind == TopologyKind::Solid { topology.stretch.as_flattened() } else { &[] };
        facets.as_flattened().iter().chain(inner).for_each(|&particle| covered[particle as usize] = true);
        facets.extend((0..topology.len() as u32).filter(|&loose| !covered[loose as usize]).map(|loose| [loose; 3]));

        let mut vertices = vec![0; blocks];
        for slot in facets.as_flattened().iter().map(|&particle| slots[particle as usize] as usize) {
            vertices[slot / LANES] |= 1 << (slot % LANES);
        }
        let longest = edges.iter().map(|&edge| topology.rest_length(edge)).fold(0.0, f32::max);
        let (facets, edges) = (ElementBatches::new(&facets, slots, blocks), ElementBatches::new(&edges, slots, blocks));
        let halo = |block| {
            let reached = facets.slots_of(block).chain(edges.slots_of(block));
            let mut halo: Vec<_> = reached.filter(|&slot| slot as usize / LANES != block).collect();
            halo.sort_unstable();
            halo.dedup();
            halo.into()
        };
        let (halos, spacing) = ((0..blocks).map(halo).collect(), topology.spacing().unwrap_or_default());
        Self { vertices, facets, edges, has_faces, halos, loose_links, longest, spacing }
    }

    pub(crate) fn halo(&self, block: usize) -> &[u32] {
        &self.halos[block]
    }
}
