//! Adds, removes and moves leaves.
//!
//! A full node splits in two and passes the new half to its parent, as in an R-tree (Guttman, 1984). So the tree deepens only at its
//! root, and no order of insertion makes it lopsided.

use arrayvec::ArrayVec;
use tumult_math::{Aabb, Space, Vector};

use super::Bvh;
use super::node::{Child, Place, WIDTH, area, longest_axis};

impl<S: Space> Bvh<S> {
    /// Adds a leaf, or changes its box in place and fits its ancestors to that.
    pub fn insert(&mut self, leaf: u32, bounds: &Aabb<S>) {
        if let Some(place) = self.place(leaf) {
            self.update_without_refit(leaf, bounds);
            return self.refit_above(place.node());
        }
        self.make_place_for(leaf);
        self.count += 1;
        let mut node = if self.nodes.is_empty() { self.add_node() } else { 0 };
        loop {
            // Among boxes that would not grow, the smallest wins.
            let cost = |old: Aabb<S>| area(&old.union(bounds)) - 0.999 * area(&old);
            let costs = self.nodes[node].entries().map(|(child, old)| (child, cost(old)));
            match costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((child, _)) if child.leaf().is_none() => node = child.node(),
                _ => return self.adopt(node, (Child::of_leaf(leaf), *bounds)),
            }
        }
    }

    fn adopt(&mut self, node: usize, child: (Child, Aabb<S>)) {
        let count = self.nodes[node].count as usize;
        if count < WIDTH {
            self.nodes[node].count += 1;
            self.put(Place::new(node, count), child);
            return self.refit_above(node);
        }
        let mut children: ArrayVec<_, { WIDTH + 1 }> = self.nodes[node].entries().chain([child]).collect();
        let axis = longest_axis(&Aabb::<S>::from_points(children.iter().map(|child| child.1.center())));
        children.sort_unstable_by(|a, b| a.1.center().components()[axis].total_cmp(&b.1.center().components()[axis]));
        let area_of = |part: &[(Child, Aabb<S>)]| area(&part.iter().fold(Aabb::empty(), |all, one| all.union(&one.1)));
        let cost = |cut: usize| area_of(&children[..cut]) + area_of(&children[cut..]);
        let (low, high) = children.split_at(if cost(2) < cost(3) { 2 } else { 3 });

        let parent = self.nodes[node].parent;
        let halves = [(if parent.is_some() { node } else { self.add_node() }, low), (self.add_node(), high)];
        let halves = halves.map(|(node, children)| (Child::of_node(node), self.fill(node, children)));
        if let Some(parent) = parent {
            self.put(parent, halves[0]);
            self.adopt(parent.node(), halves[1]);
        } else {
            self.fill(node, &halves);
        }
    }

    /// Removes a leaf, if it is there.
    pub fn remove(&mut self, leaf: u32) {
        let Some(mut place) = self.places.get_mut(leaf as usize).and_then(Option::take) else { return };
        self.count -= 1;
        loop {
            let node = &self.nodes[place.node()];
            let (mut children, parent) = (node.entries().collect::<ArrayVec<_, WIDTH>>(), node.parent);
            children.remove(place.lane());
            self.fill(place.node(), &children);
            match parent.filter(|_| children.is_empty()) {
                Some(parent) => self.free.push(std::mem::replace(&mut place, parent).node() as u32),
                None => return self.refit_above(place.node()),
            }
        }
    }

    /// Changes a leaf's box and nothing else. [`refit`](Self::refit) must come before the next query.
    #[inline]
    pub fn update_without_refit(&mut self, leaf: u32, bounds: &Aabb<S>) {
        let place = self.place(leaf).expect("the leaf is in the tree");
        self.nodes[place.node()].boxes.set(place.lane(), bounds);
    }

    /// Fits every branch tightly to its leaves.
    pub fn refit(&mut self) {
        if !self.nodes.is_empty() {
            self.refit_below(0);
        }
    }

    fn refit_below(&mut self, node: usize) -> Aabb<S> {
        for lane in 0..self.nodes[node].count as usize {
            let child = self.nodes[node].children[lane];
            if child.leaf().is_none() {
                let bounds = self.refit_below(child.node());
                self.nodes[node].boxes.set(lane, &bounds);
            }
        }
        self.nodes[node].boxes.union()
    }

    fn refit_above(&mut self, mut node: usize) {
        while let Some(parent) = self.nodes[node].parent {
            let (bounds, boxes) = (self.nodes[node].boxes.union::<S>(), &mut self.nodes[parent.node()].boxes);
            boxes.set(parent.lane(), &bounds);
            node = parent.node();
        }
    }
}
