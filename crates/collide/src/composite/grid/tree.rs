//! A sparse grid of kinds, as a tree whose nodes each have 64 children: 8 × 8 or 4 × 4 × 4.
//!
//! Nodes are shared between copies, and copied on write. So a copy takes no time, and an edit copies one node of each level at most.
//! Each node keeps the bounds of its cells, which makes the tree its own BVH. A 2D grid's cells have Z = 0.

use std::marker::PhantomData;
use std::sync::Arc;

use arrayvec::ArrayVec;
use tumult_math::Space;
use tumult_math::glam::IVec3;

const WIDTH: usize = 64;
/// Added to coordinates, to make them positive. It puts the origin a third of the way through a node of each level, so that a small
/// grid about the origin has a low root.
const BIAS: i32 = 0x55_5555;

/// The cells from one corner to another, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellRange {
    pub(crate) min: IVec3,
    pub(crate) max: IVec3,
}

impl CellRange {
    pub(crate) const EMPTY: Self = Self { min: IVec3::MAX, max: IVec3::MIN };

    #[inline]
    pub(crate) fn of(cell: IVec3) -> Self {
        Self { min: cell, max: cell }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// Visits its cells, fastest along X.
    #[inline]
    pub(crate) fn for_each(self, mut visit: impl FnMut(IVec3)) {
        for z in self.min.z..=self.max.z {
            for y in self.min.y..=self.max.y {
                (self.min.x..=self.max.x).for_each(|x| visit(IVec3::new(x, y, z)));
            }
        }
    }
}

#[derive(Clone, Debug)]
enum Children {
    Cells([u8; WIDTH]),
    Nodes(Box<[Option<Arc<Node>>; WIDTH]>),
}

#[derive(Clone, Debug)]
struct Node {
    /// The bounds of its cells, unless it has been edited since they were found.
    range: CellRange,
    is_edited: bool,
    /// Its lowest corner.
    origin: IVec3,
    children: Children,
}

/// The kind of each cell, where 0 is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellTree<S> {
    root: Option<Arc<Node>>,
    /// How many levels of nodes are under the root.
    height: u32,
    space: PhantomData<S>,
}

impl<S: Space> CellTree<S> {
    /// The bits of a coordinate that each level takes.
    const BITS: u32 = WIDTH.ilog2() / S::DIMENSIONS as u32;

    /// Which child of a node at this height is `offset` children from its first.
    #[inline]
    fn slot(offset: IVec3) -> usize {
        (offset.x | offset.y << Self::BITS | offset.z << (2 * Self::BITS)) as usize
    }

    #[inline]
    fn slot_of(node: &Node, height: u32, cell: IVec3) -> usize {
        Self::slot((cell - node.origin) >> (Self::BITS * height))
    }

    /// The lowest corner of the node at this height that holds a cell.
    fn origin_of(height: u32, cell: IVec3) -> IVec3 {
        let (bias, bits) =
            (IVec3::new(BIAS, BIAS, if S::DIMENSIONS == 3 { BIAS } else { 0 }), Self::BITS * (height + 1));
        ((cell + bias) >> bits << bits) - bias
    }

    fn node_around(height: u32, cell: IVec3) -> Node {
        let children =
            if height == 0 { Children::Cells([0; WIDTH]) } else { Children::Nodes(Box::new([const { None }; WIDTH])) };
        Node { range: CellRange::EMPTY, is_edited: true, origin: Self::origin_of(height, cell), children }
    }

    /// The bounds of the cells that are not empty.
    #[inline]
    pub(crate) fn range(&self) -> CellRange {
        self.root.as_ref().map_or(CellRange::EMPTY, |root| root.range)
    }

    #[inline]
    pub(crate) fn get(&self, cell: IVec3) -> u8 {
        let is_inside = |root: &&Node| Self::origin_of(self.height, cell) == root.origin;
        let (mut next, mut height) = (self.root.as_deref().filter(is_inside), self.height);
        while let Some(node) = next {
            match &node.children {
                Children::Cells(kinds) => return kinds[Self::slot_of(node, 0, cell)],
                Children::Nodes(nodes) => {
                    (next, height) = (nodes[Self::slot_of(node, height, cell)].as_deref(), height - 1)
                }
            }
        }
        0
    }

    /// Sets a cell, and returns its old kind. Bounds are wrong until the next [`refit`](Self::refit).
    pub(crate) fn set(&mut self, cell: IVec3, kind: u8) -> u8 {
        let old = self.get(cell);
        if old == kind {
            return old;
        }
        while let Some(root) = self.root.take_if(|root| Self::origin_of(self.height, cell) != root.origin) {
            self.height += 1;
            let mut parent = Self::node_around(self.height, root.origin);
            let slot = Self::slot_of(&parent, self.height, root.origin);
            if let Children::Nodes(nodes) = &mut parent.children {
                nodes[slot] = Some(root);
            }
            self.root = Some(Arc::new(parent));
        }
        let mut place = &mut self.root;
        for height in (0..=self.height).rev() {
            let node = Arc::make_mut(place.get_or_insert_with(|| Arc::new(Self::node_around(height, cell))));
            let slot = Self::slot_of(node, height, cell);
            node.is_edited = true;
            match &mut node.children {
                Children::Nodes(nodes) => place = &mut nodes[slot],
                Children::Cells(kinds) => {
                    kinds[slot] = kind;
                    break;
                }
            }
        }
        old
    }

    /// Finds the bounds of the nodes that were edited, and drops those that are now empty.
    pub(crate) fn refit(&mut self) {
        Self::refit_node(&mut self.root);
    }

    fn refit_node(place: &mut Option<Arc<Node>>) -> CellRange {
        let Some(node) = place else { return CellRange::EMPTY };
        if node.is_edited {
            let node = Arc::make_mut(node);
            let mut range = CellRange::EMPTY;
            match &mut node.children {
                Children::Nodes(nodes) => {
                    nodes.iter_mut().for_each(|child| range = range.union(Self::refit_node(child)))
                }
                Children::Cells(kinds) => {
                    Self::cells_of(node.origin, kinds).for_each(|(cell, _)| range = range.union(CellRange::of(cell)))
                }
            }
            (node.range, node.is_edited) = (range, false);
        }
        let range = node.range;
        place.take_if(|_| range.is_empty());
        range
    }

    #[inline]
    fn cells_of(origin: IVec3, kinds: &[u8; WIDTH]) -> impl Iterator<Item = (IVec3, u8)> {
        let (bits, mask) = (Self::BITS, (1 << Self::BITS) - 1);
        let filled = (0..).zip(*kinds).filter(|&(_, kind)| kind != 0);
        filled.map(move |(slot, kind): (i32, u8)| {
            (origin + IVec3::new(slot & mask, slot >> bits & mask, slot >> (2 * bits)), kind)
        })
    }

    /// Visits the cells in `range` that are not empty. Their order does not depend on the tree's height.
    #[inline]
    pub(crate) fn for_each_in(&self, range: CellRange, visit: &mut impl FnMut(IVec3, u8)) {
        if let Some(root) = &self.root {
            Self::visit_node(root, self.height, range, visit);
        }
    }

    fn visit_node(node: &Node, height: u32, range: CellRange, visit: &mut impl FnMut(IVec3, u8)) {
        let range = range.intersection(node.range);
        if range.is_empty() {
            return;
        }
        let [min, max] = [range.min, range.max].map(|corner| (corner - node.origin) >> (Self::BITS * height));
        CellRange { min, max }.for_each(|offset| match &node.children {
            Children::Cells(kinds) if kinds[Self::slot(offset)] != 0 => {
                visit(node.origin + offset, kinds[Self::slot(offset)])
            }
            Children::Cells(_) => {}
            Children::Nodes(nodes) => {
                nodes[Self::slot(offset)].iter().for_each(|child| Self::visit_node(child, height - 1, range, visit))
            }
        });
    }

    /// Visits the cells whose `distance` is within a limit, the nearest branches first. `visit` may lower the limit.
    pub(crate) fn search(
        &self,
        limit: f32,
        distance: &impl Fn(CellRange) -> f32,
        visit: &mut impl FnMut(IVec3, f32) -> f32,
    ) {
        if let Some(root) = &self.root {
            Self::search_node(root, limit.min(f32::MAX), distance, visit);
        }
    }

    fn search_node(
        node: &Node,
        mut limit: f32,
        distance: &impl Fn(CellRange) -> f32,
        visit: &mut impl FnMut(IVec3, f32) -> f32,
    ) -> f32 {
        let mut near = ArrayVec::<(f32, IVec3, Option<&Node>), WIDTH>::new();
        let mut consider = |range: CellRange, child| {
            near.extend(Some((distance(range), range.min, child)).filter(|entry| entry.0 <= limit))
        };
        match &node.children {
            Children::Cells(kinds) => {
                Self::cells_of(node.origin, kinds).for_each(|(cell, _)| consider(CellRange::of(cell), None))
            }
            Children::Nodes(nodes) => nodes.iter().flatten().for_each(|child| consider(child.range, Some(&**child))),
        }
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (away, cell, child) in near {
            if away > limit {
                break;
            }
            limit = match child {
                Some(child) => Self::search_node(child, limit, distance, visit),
                None => visit(cell, limit),
            };
        }
        limit
    }
}
