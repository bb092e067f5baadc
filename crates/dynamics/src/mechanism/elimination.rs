//! The order in which a sparse matrix's nodes are eliminated, and the blocks that this fills in.
//!
//! Eliminating a body joins all its remaining neighbours to each other. Leaves go first, so a tree has no such fill-in and takes
//! linear time (Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996). Loops follow in order of least degree.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

const UNRANKED: usize = usize::MAX;

/// A body's turn in the elimination.
#[derive(Clone)]
pub(crate) struct Pivot {
    pub(crate) node: usize,
    /// The places of its blocks with the nodes that come later.
    pub(crate) later: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Elimination {
    pub(crate) pivots: Vec<Pivot>,
    /// For each block, its later node.
    pub(crate) later_nodes: Vec<usize>,
    /// Each node's place among the pivots.
    ranks: Vec<usize>,
    neighbours: Vec<SmallVec<[usize; 4]>>,
    /// Taken in turn, a tree's branches alternate, and the processor works on several at once.
    queue: VecDeque<usize>,
}

impl Elimination {
    /// Orders `count` nodes, of which these `pairs` are joined. It gives up, and returns false, once factoring would take over
    /// `most_work` products of blocks.
    pub(crate) fn plan(&mut self, count: usize, pairs: impl Iterator<Item = [usize; 2]>, most_work: usize) -> bool {
        self.neighbours.resize_with(self.neighbours.len().max(count), SmallVec::new);
        self.ranks.clear();
        self.ranks.resize(count, UNRANKED);
        self.later_nodes.clear();
        self.pivots.clear();
        pairs.for_each(|[a, b]| self.connect(a, b));
        let (mut degree, mut work) = (0, 0);
        while self.pivots.len() < count {
            degree += 1;
            let is_ready = |&node: &usize| self.ranks[node] == UNRANKED && self.neighbours[node].len() <= degree;
            self.queue.extend((0..count).filter(is_ready));
            while let Some(node) = self.queue.pop_front() {
                let joined = self.neighbours[node].len();
                if self.ranks[node] == UNRANKED && joined <= degree {
                    work += joined * (joined + 1) / 2;
                    if work > most_work {
                        self.neighbours.iter_mut().for_each(SmallVec::clear);
                        self.queue.clear();
                        return false;
                    }
                    self.eliminate(node);
                }
            }
        }
        true
    }

    fn connect(&mut self, a: usize, b: usize) {
        let (few, other) = if self.neighbours[a].len() < self.neighbours[b].len() { (a, b) } else { (b, a) };
        if !self.neighbours[few].contains(&other) {
            self.neighbours[a].push(b);
            self.neighbours[b].push(a);
        }
    }

    fn eliminate(&mut self, node: usize) {
        let start = self.later_nodes.len();
        self.later_nodes.extend_from_slice(&self.neighbours[node]);
        self.neighbours[node].clear();
        let later = start..self.later_nodes.len();
        for index in later.clone() {
            let other = self.later_nodes[index];
            let place = self.neighbours[other].iter().rposition(|&listed| listed == node);
            self.neighbours[other].swap_remove(place.expect("neighbours list each other"));
            (start..index).for_each(|earlier| self.connect(self.later_nodes[earlier], other));
            self.queue.push_back(other);
        }
        self.ranks[node] = self.pivots.len();
        self.pivots.push(Pivot { node, later });
    }

    /// The place of the block between two nodes if there is one, and whether it has the second's rows.
    #[inline]
    pub(crate) fn find(&self, a: usize, b: usize) -> Option<(usize, bool)> {
        let is_flipped = self.ranks[b] < self.ranks[a];
        let (earlier, later) = if is_flipped { (b, a) } else { (a, b) };
        let places = self.pivots[self.ranks[earlier]].later.clone();
        Some((places.start + self.later_nodes[places].iter().position(|&node| node == later)?, is_flipped))
    }
}
