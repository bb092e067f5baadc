//! Builds a tree top down, by the binned surface area heuristic (SAH; Wald, "On fast Construction of SAH-based Bounding Volume
//! Hierarchies", 2007).

use arrayvec::ArrayVec;
use tumult_math::{Aabb, Space, Vector};

use super::Bvh;
use super::node::{Child, WIDTH, area, longest_axis};

const BINS: usize = 8;

type Entry<S> = (Child, Aabb<S>);

/// Memory that rebuilding reuses.
#[derive(Default)]
pub struct BuildMemory<S: Space>(Vec<Entry<S>>);

impl<S: Space> Bvh<S> {
    /// A tree of `leaves`, whose numbers differ.
    pub fn build(leaves: impl Iterator<Item = (u32, Aabb<S>)>) -> Self {
        let mut tree = Self::default();
        let leaves = leaves.inspect(|&(leaf, _)| tree.make_place_for(leaf));
        let mut entries: Vec<_> = leaves.map(|(leaf, bounds)| (Child::of_leaf(leaf), bounds)).collect();
        tree.count = entries.len();
        tree.branch(&mut entries);
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Builds the branches anew.
    pub fn rebuild(&mut self, BuildMemory(entries): &mut BuildMemory<S>) {
        entries.clear();
        entries.extend(self.nodes.drain(..).flat_map(|node| {
            node.entries().filter(|entry: &Entry<S>| entry.0.leaf().is_some()).collect::<ArrayVec<_, WIDTH>>()
        }));
        debug_assert_eq!(entries.len(), self.count);
        self.free.clear();
        // No tree of these leaves has more, so the next rebuild will not allocate.
        self.nodes.reserve(2 * self.count / 3 + 1);
        self.branch(entries);
    }

    /// Makes a node of `entries`, with all that is below it.
    fn branch(&mut self, entries: &mut [Entry<S>]) -> Entry<S> {
        let (node, mut parts) = (self.add_node(), ArrayVec::<_, WIDTH>::from_iter([entries]));
        while !parts.is_full()
            && let Some(largest) =
                (0..parts.len()).filter(|&part| parts[part].len() > WIDTH).max_by_key(|&part| parts[part].len())
        {
            let (low, high) = split(parts.remove(largest));
            parts.extend([low, high]);
        }
        let (mut spare, mut children) = (WIDTH - parts.len(), ArrayVec::<_, WIDTH>::new());
        for part in parts {
            if part.len() <= spare + 1 {
                spare = spare + 1 - part.len();
                children.extend(part.iter().copied());
            } else {
                children.push(self.branch(part));
            }
        }
        (Child::of_node(node), self.fill(node, &children))
    }
}

/// Parts `entries` across their longest axis, where the sum of each side's area times its count is least.
fn split<S: Space>(entries: &mut [Entry<S>]) -> (&mut [Entry<S>], &mut [Entry<S>]) {
    let centers = Aabb::<S>::from_points(entries.iter().map(|entry| entry.1.center()));
    let axis = longest_axis(&centers);
    let (start, scale) = (centers.min().components()[axis], BINS as f32 / centers.size().components()[axis]);
    let bin_of = |entry: &Entry<S>| (((entry.1.center().components()[axis] - start) * scale) as usize).min(BINS - 1);
    let mut bins = [(Aabb::<S>::empty(), 0); BINS];
    for entry in &*entries {
        let bin = &mut bins[bin_of(entry)];
        *bin = (bin.0.union(&entry.1), bin.1 + 1);
    }

    let add = |sum: &mut (Aabb<S>, usize), bin: usize| {
        *sum = (sum.0.union(&bins[bin].0), sum.1 + bins[bin].1);
        if sum.1 == 0 { f32::INFINITY } else { area(&sum.0) * sum.1 as f32 }
    };
    let (mut below, mut above, mut costs) = ((Aabb::empty(), 0), (Aabb::empty(), 0), [0.0; BINS - 1]);
    for bin in 0..BINS - 1 {
        costs[bin] += add(&mut below, bin);
        costs[BINS - 2 - bin] += add(&mut above, BINS - 1 - bin);
    }
    let best = (1..BINS - 1).fold(0, |best, bin| if costs[bin] < costs[best] { bin } else { best });
    if costs[best] == f32::INFINITY {
        // They are all in one place.
        return entries.split_at_mut(entries.len() / 2);
    }
    let mut low = 0;
    for index in 0..entries.len() {
        let is_low = bin_of(&entries[index]) <= best;
        entries.swap(low, index);
        low += usize::from(is_low);
    }
    entries.split_at_mut(low)
}
