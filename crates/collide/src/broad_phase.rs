//! The broad phase: finds the pairs of colliders whose fat AABBs begin to overlap.
//!
//! Each collider has a proxy in a BVH, with a box larger than itself. Only a collider that leaves its box gets a new
//! one and queries the trees. A pair is new exactly when its boxes overlap and did not at the last
//! [`clear_moved`](BroadPhase::clear_moved), so no table of pairs is needed.

use tumult_core::{Archivable, ArchivableList, Archive, Key, clone_in_place};
use tumult_math::{Aabb, Vector};

use crate::bvh::{BoxDistance, BuildMemory, Bvh};
use crate::geometry::Geometry;

tumult_core::define_key! {
    /// The index of a live collider.
    pub ColliderKey
}

/// Which tree a collider is in. They are apart so that upkeep costs nothing for what does not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BroadPhaseLayer {
    /// On a static body.
    Static,
    /// On a kinematic body.
    Kinematic,
    /// On a sleeping dynamic body.
    Asleep,
    /// On an awake dynamic body.
    Awake,
}

#[derive(Clone, Copy, Debug)]
struct Proxy<S: Geometry> {
    bounds: Aabb<S>,
    /// The box for which its pairs are known.
    paired_bounds: Aabb<S>,
    layer: Option<BroadPhaseLayer>,
    moved: bool,
    /// Whether all its overlaps are to be reported, not only the new ones.
    requeried: bool,
}

impl<S: Geometry> Proxy<S> {
    fn unused() -> Self {
        Self { bounds: Aabb::empty(), paired_bounds: Aabb::empty(), layer: None, moved: false, requeried: false }
    }
}

impl<S: Geometry> Archivable for Proxy<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let Self { bounds, paired_bounds, layer, moved, requeried } = self;
        [*bounds, *paired_bounds] = archive.value([*bounds, *paired_bounds]);
        [*moved, *requeried] = archive.value([*moved, *requeried]);
        *layer =
            BroadPhaseLayer::ALL.get(usize::from(archive.value(layer.map_or(u8::MAX, |layer| layer as u8)))).copied();
        let is_box = bounds.min().all_le(bounds.max()) && (bounds.min().largest() + bounds.max().largest()) < 1e12;
        archive.require(layer.is_none() || is_box);
    }
}

#[derive(Default)]
struct LayerTree<S: Geometry> {
    tree: Bvh<S>,
    /// Edits since the last rebuild. An insertion counts as four moves.
    edits: usize,
}

clone_in_place!([S: Geometry] LayerTree<S> { tree, edits });

/// The fat boxes of all enabled colliders.
#[derive(Default)]
pub struct BroadPhase<S: Geometry> {
    proxies: Vec<Proxy<S>>,
    layers: [LayerTree<S>; 4],
    moved: Vec<ColliderKey>,
    workspace: Scratch<BuildMemory<S>>,
}

clone_in_place!([S: Geometry] BroadPhase<S> { proxies, layers, moved, workspace });

/// Memory that holds nothing between calls, and so is not copied.
#[derive(Default)]
struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

/// The trees are built anew, since no result depends on their shape.
impl<S: Geometry> Archivable for BroadPhase<S> {
    fn archive(&mut self, archive: &mut Archive) {
        self.proxies.archive_with(Proxy::unused, archive);
        self.moved.archive(archive);
        let mut moved: Vec<_> = self.moved.iter().map(|key| key.index()).collect();
        moved.sort_unstable();
        let flagged = (0..self.proxies.len()).filter(|&index| self.proxies[index].moved);
        if archive.require(flagged.eq(moved)) && archive.is_reading() {
            self.build_trees();
        }
    }
}

impl<S: Geometry> BroadPhase<S> {
    /// Adds a collider that has no pairs.
    pub fn insert(&mut self, key: ColliderKey, layer: BroadPhaseLayer, bounds: Aabb<S>) {
        if key.index() >= self.proxies.len() {
            self.proxies.resize(key.index() + 1, Proxy::unused());
        }
        self.set_bounds(key, bounds);
        self.set_layer(key, Some(layer));
    }

    /// Removes a collider, if it is there. The caller ends its pairs.
    pub fn remove(&mut self, key: ColliderKey) {
        if key.index() >= self.proxies.len() {
            return;
        }
        self.set_layer(key, None);
        let proxy = &mut self.proxies[key.index()];
        (proxy.bounds, proxy.paired_bounds) = (Aabb::empty(), Aabb::empty());
    }

    /// Moves a collider to another tree, or out of all. Its pairs are not affected.
    pub fn set_layer(&mut self, key: ColliderKey, layer: Option<BroadPhaseLayer>) {
        let proxy = &mut self.proxies[key.index()];
        if let Some(old) = std::mem::replace(&mut proxy.layer, layer) {
            self.layers[old as usize].tree.remove(key.index() as u32);
        }
        if let Some(new) = layer {
            let layer_tree = &mut self.layers[new as usize];
            layer_tree.tree.insert(key.index() as u32, &proxy.bounds);
            layer_tree.edits += 4;
        }
    }

    /// Gives a collider a new box, which may be far from its old one.
    pub fn teleport_proxy(&mut self, key: ColliderKey, bounds: Aabb<S>) {
        self.set_bounds(key, bounds);
        self.set_layer(key, self.proxies[key.index()].layer);
    }

    /// Measures all boxes from `origin`. Rounding may bring some together, so all are [rechecked](Self::requery).
    pub fn shift_origin(&mut self, origin: S::Vector) {
        for key in (0..self.proxies.len()).map(ColliderKey::new) {
            let proxy = &mut self.proxies[key.index()];
            if proxy.layer.is_some() {
                proxy.bounds = proxy.bounds.translated(-origin);
                self.requery(key);
            }
        }
        self.build_trees();
    }

    fn build_trees(&mut self) {
        self.layers = BroadPhaseLayer::ALL.map(|layer| {
            let proxies = (0..).zip(&self.proxies).filter(|(_, proxy)| proxy.layer == Some(layer));
            LayerTree { tree: Bvh::build(proxies.map(|(leaf, proxy)| (leaf, proxy.bounds))), edits: 0 }
        });
    }

    /// Has all overlaps of a collider reported again, those that are already pairs too.
    pub fn requery(&mut self, key: ColliderKey) {
        self.set_bounds(key, self.proxies[key.index()].bounds);
        let proxy = &mut self.proxies[key.index()];
        (proxy.paired_bounds, proxy.requeried) = (Aabb::empty(), true);
    }

    /// Whether [`requery`](Self::requery) was called on a collider since the last [`clear_moved`](Self::clear_moved).
    pub fn is_requeried(&self, key: ColliderKey) -> bool {
        self.proxies[key.index()].requeried
    }

    /// Whether a collider is in a tree, and all its pairs have been reported.
    pub fn has_current_pairs(&self, key: ColliderKey) -> bool {
        self.proxies.get(key.index()).is_some_and(|proxy| proxy.layer.is_some() && !proxy.moved)
    }

    /// Gives colliders new boxes near their old ones.
    pub fn move_proxies(&mut self, moves: &[(ColliderKey, Aabb<S>)]) {
        // Past this share, one pass over the whole tree costs less than a climb from each leaf.
        let in_bulk = moves.len() * 16 > self.layers[BroadPhaseLayer::Awake as usize].tree.count();
        for &(key, bounds) in moves {
            self.set_bounds(key, bounds);
            let Some(layer) = self.proxies[key.index()].layer else { continue };
            let layer_tree = &mut self.layers[layer as usize];
            layer_tree.edits += 1;
            if in_bulk && layer == BroadPhaseLayer::Awake {
                layer_tree.tree.update_without_refit(key.index() as u32, &bounds);
            } else {
                layer_tree.tree.insert(key.index() as u32, &bounds);
            }
        }
        if in_bulk {
            self.layers[BroadPhaseLayer::Awake as usize].tree.refit();
        }
    }

    fn set_bounds(&mut self, key: ColliderKey, bounds: Aabb<S>) {
        let proxy = &mut self.proxies[key.index()];
        proxy.bounds = bounds;
        if !std::mem::replace(&mut proxy.moved, true) {
            self.moved.push(key);
        }
    }

    /// Rebuilds the trees that have changed enough to be worth it.
    pub fn rebuild_trees(&mut self) {
        for layer_tree in &mut self.layers {
            if layer_tree.edits > 3 * layer_tree.tree.count() {
                layer_tree.tree.rebuild(&mut self.workspace.0);
                layer_tree.edits = 0;
            }
        }
    }

    /// A collider's fat box.
    #[inline]
    pub fn fat_aabb(&self, key: ColliderKey) -> &Aabb<S> {
        &self.proxies[key.index()].bounds
    }

    /// Starts to fetch a collider's fat box.
    #[inline]
    pub fn prefetch(&self, key: ColliderKey) {
        tumult_core::prefetch(&self.proxies[key.index()]);
    }

    /// The tree that a collider is in, if its box there is the right one.
    pub fn checked_layer(&self, key: ColliderKey) -> Option<BroadPhaseLayer> {
        let proxy = self.proxies.get(key.index())?;
        proxy.layer.filter(|&layer| self.layers[layer as usize].tree.leaf(key.index() as u32) == Some(proxy.bounds))
    }

    /// How many colliders are in the trees.
    pub fn count(&self) -> usize {
        self.layers.iter().map(|layer_tree| layer_tree.tree.count()).sum()
    }

    /// The colliders with new boxes. Some may have been removed since.
    pub fn moved(&self) -> &[ColliderKey] {
        &self.moved
    }

    /// Whether the moved collider `key` reports its pair with `other`. Of two moved ones, the lower does.
    #[inline]
    pub fn owns_pair(&self, key: ColliderKey, other: ColliderKey) -> bool {
        (key < other) | !self.proxies[other.index()].moved
    }

    /// Visits the colliders that the moved collider `key` newly overlaps and must report. Two static ones never pair.
    #[inline]
    pub fn query_new_pairs(&self, key: ColliderKey, mut visit: impl FnMut(ColliderKey)) {
        let proxy = &self.proxies[key.index()];
        let Some(layer) = proxy.layer else { return };
        for layer_tree in &self.layers[usize::from(layer == BroadPhaseLayer::Static)..] {
            layer_tree.tree.query(&proxy.bounds, |leaf| {
                let other = ColliderKey::new(leaf as usize);
                if self.owns_pair(key, other)
                    & !proxy.paired_bounds.overlaps(&self.proxies[other.index()].paired_bounds)
                {
                    visit(other);
                }
            });
        }
    }

    /// Notes that the pairs of all moved colliders are now known.
    pub fn clear_moved(&mut self) {
        for key in self.moved.drain(..) {
            let proxy = &mut self.proxies[key.index()];
            debug_assert!(proxy.moved, "a moved proxy is flagged, and listed once");
            (proxy.paired_bounds, proxy.moved, proxy.requeried) = (proxy.bounds, false, false);
        }
    }

    /// Visits the colliders whose fat boxes are within a limit, which `visit` may lower.
    #[inline]
    pub fn search(&self, mut limit: f32, from: &impl BoxDistance<S>, mut visit: impl FnMut(ColliderKey, f32) -> f32) {
        for layer_tree in &self.layers {
            limit = layer_tree.tree.search(limit, from, |leaf, limit| visit(ColliderKey::new(leaf as usize), limit));
        }
    }

    /// Visits the colliders of `layers` whose fat boxes overlap `bounds`.
    #[inline]
    pub fn query(&self, layers: &[BroadPhaseLayer], bounds: &Aabb<S>, mut visit: impl FnMut(ColliderKey)) {
        for &layer in layers {
            self.layers[layer as usize].tree.query(bounds, |leaf| visit(ColliderKey::new(leaf as usize)));
        }
    }
}

impl BroadPhaseLayer {
    /// Every layer.
    pub const ALL: [Self; 4] = [Self::Static, Self::Kinematic, Self::Asleep, Self::Awake];
}
