//! A bounding volume hierarchy (BVH, or dynamic AABB tree) whose nodes hold four boxes, which are tested at once.
//!
//! `build` makes a good tree, `edit` keeps it right as leaves come, go and move, and `traverse` asks it.

mod build;
mod edit;
mod node;
mod traverse;

use std::marker::PhantomData;

use tumult_core::clone_in_place;
use tumult_math::{Aabb, Space};

pub use self::build::BuildMemory;
pub use self::node::BoxQuad;
use self::node::{Child, Node, Place};
#[cfg(feature = "dim3")]
pub(crate) use self::traverse::Scaled;
pub use self::traverse::{BoxDistance, FromPoint};

/// A tree of numbered boxes.
#[derive(Debug, Default)]
#[doc(alias = "DynamicTree", alias = "QuadTree", alias = "AabbTree")]
pub struct Bvh<S: Space> {
    /// The root is first.
    nodes: Vec<Node>,
    /// The nodes that are not in use.
    free: Vec<u32>,
    /// Where each leaf is, by its number.
    places: Vec<Option<Place>>,
    count: usize,
    space: PhantomData<S>,
}

clone_in_place!([S: Space] Bvh<S> { nodes, free, places, count, space });

impl<S: Space> Bvh<S> {
    /// How many boxes it holds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The box of a leaf.
    pub fn leaf(&self, leaf: u32) -> Option<Aabb<S>> {
        self.place(leaf).map(|place| self.nodes[place.node()].boxes.get(place.lane()))
    }

    #[inline]
    fn place(&self, leaf: u32) -> Option<Place> {
        *self.places.get(leaf as usize)?
    }

    /// Puts a child in a lane, and tells it where it is.
    #[inline]
    fn put(&mut self, place: Place, (child, bounds): (Child, Aabb<S>)) {
        let node = &mut self.nodes[place.node()];
        node.children[place.lane()] = child;
        node.boxes.set(place.lane(), &bounds);
        match child.leaf() {
            Some(leaf) => self.places[leaf as usize] = Some(place),
            None => self.nodes[child.node()].parent = Some(place),
        }
    }

    /// Gives a node these children instead of its own, and returns their bounds.
    fn fill(&mut self, node: usize, children: &[(Child, Aabb<S>)]) -> Aabb<S> {
        self.nodes[node] = Node { count: children.len() as u32, parent: self.nodes[node].parent, ..Node::EMPTY };
        children.iter().enumerate().for_each(|(lane, &child)| self.put(Place::new(node, lane), child));
        self.nodes[node].boxes.union()
    }

    fn add_node(&mut self) -> usize {
        self.free.pop().map_or_else(
            || {
                self.nodes.push(Node::EMPTY);
                self.nodes.len() - 1
            },
            |node| node as usize,
        )
    }

    fn make_place_for(&mut self, leaf: u32) {
        self.places.resize(self.places.len().max(leaf as usize + 1), None);
    }
}
