//! The connected pieces of a soft body.

use crate::topology::Topology;

#[derive(Debug)]
pub(crate) struct Pieces {
    /// For each particle, its piece.
    pub(crate) of: Vec<u32>,
    /// For each piece, its first particle.
    pub(crate) firsts: Vec<u32>,
}

impl Pieces {
    /// By union-find, in which the lower particle is the root.
    pub(crate) fn new(topology: &Topology) -> Self {
        let mut parents = topology.weld_roots.clone();
        let root = |parents: &mut [u32], mut at: u32| {
            while parents[at as usize] != at {
                parents[at as usize] = parents[parents[at as usize] as usize];
                at = parents[at as usize];
            }
            at
        };
        let springs = topology.springs.iter().map(|(ends, _)| ends);
        let stitches = topology.stitches.iter().map(|stitch| &stitch.ends);
        for ends in topology.stretch.iter().chain(&topology.shear).chain(springs).chain(stitches) {
            let [a, b] = ends.map(|end| root(&mut parents, end));
            parents[a.max(b) as usize] = a.min(b);
        }
        let (mut of, mut firsts) = (Vec::<u32>::with_capacity(parents.len()), Vec::new());
        for (particle, &parent) in (0..).zip(&parents) {
            of.push(if parent == particle { firsts.len() as u32 } else { of[parent as usize] });
            firsts.extend((parent == particle).then_some(particle));
        }
        Self { of, firsts }
    }
}
