//! Finds the parts of a grid that no longer hang together.
//!
//! A flood fill spreads from each seed at the same pace, and fills that meet are joined. One that runs dry has found a whole part. Once
//! only one is still spreading, that is the rest of the grid. So the work follows the size of the loose parts, not of the grid.

use std::collections::{HashMap, VecDeque};

use tumult_math::Space;
use tumult_math::glam::IVec3;

use super::tree::{CellRange, CellTree};

#[derive(Default)]
struct Fill {
    /// The fill that it has joined, or itself.
    parent: usize,
    /// How many of its cells are yet to be spread from, and how many it has.
    open: usize,
    size: usize,
}

/// The sets of cells that share faces and have a cell in `seeds`, but for the largest.
pub(super) fn loose_parts<S: Space>(tree: &CellTree<S>, seeds: CellRange) -> Vec<Vec<IVec3>> {
    let (mut fills, mut fill_of, mut queue, mut found) = (Vec::new(), HashMap::new(), VecDeque::new(), Vec::new());
    tree.for_each_in(seeds, &mut |cell, _| {
        fill_of.insert(cell, fills.len());
        fills.push(Fill { parent: fills.len(), open: 1, size: 1 });
        queue.push_back(cell);
        found.push(cell);
    });
    // One that is still spreading may yet prove smaller than one that has run dry.
    let (mut spreading, mut largest_dry) = (fills.len(), 0);
    while let Some(cell) = queue.pop_front() {
        let own = root(&mut fills, fill_of[&cell]);
        if spreading == 1 && fills[own].size > largest_dry {
            break;
        }
        let steps = IVec3::AXES[..S::DIMENSIONS].iter().flat_map(|&axis| [axis, -axis]);
        for next in steps.map(|step| cell + step).filter(|&next| tree.get(next) != 0) {
            match fill_of.get(&next).map(|&other| root(&mut fills, other)) {
                Some(other) if other == own => {}
                Some(other) => {
                    let Fill { open, size, .. } =
                        std::mem::replace(&mut fills[other], Fill { parent: own, ..Fill::default() });
                    (fills[own].open, fills[own].size, spreading) =
                        (fills[own].open + open, fills[own].size + size, spreading - 1);
                }
                None => {
                    fill_of.insert(next, own);
                    (fills[own].open, fills[own].size) = (fills[own].open + 1, fills[own].size + 1);
                    queue.push_back(next);
                    found.push(next);
                }
            }
        }
        fills[own].open -= 1;
        if fills[own].open == 0 {
            (spreading, largest_dry) = (spreading - 1, largest_dry.max(fills[own].size));
        }
    }

    let kept = (0..fills.len()).max_by_key(|&fill| fills[fill].size);
    let (mut parts, mut part_of) = (Vec::new(), HashMap::new());
    for cell in found {
        let fill = root(&mut fills, fill_of[&cell]);
        if Some(fill) != kept {
            let part = *part_of.entry(fill).or_insert(parts.len());
            parts.resize_with(parts.len().max(part + 1), Vec::new);
            parts[part].push(cell);
        }
    }
    parts
}

fn root(fills: &mut [Fill], mut fill: usize) -> usize {
    while fills[fill].parent != fill {
        fills[fill].parent = fills[fills[fill].parent].parent;
        fill = fills[fill].parent;
    }
    fill
}
