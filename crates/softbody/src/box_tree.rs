//! A bounding volume hierarchy (BVH) over things that do not move, for work that is done once.

use tumult_math::Aabb3;
use tumult_math::glam::Vec3;

/// The items in the order of a k-d tree. The node of a range is at its middle, and holds the box of all of that.
pub(crate) struct BoxTree(Vec<Node>);

struct Node {
    item: usize,
    own: Aabb3,
    whole: Aabb3,
}

impl BoxTree {
    pub(crate) fn new(boxes: impl IntoIterator<Item = Aabb3>) -> Self {
        let nodes = boxes.into_iter().enumerate().map(|(item, own)| Node { item, own, whole: own });
        let mut nodes: Vec<_> = nodes.collect();
        arrange(&mut nodes);
        Self(nodes)
    }

    /// Visits the items whose boxes meet `bounds`.
    pub(crate) fn query(&self, bounds: &Aabb3, visit: &mut impl FnMut(usize)) {
        query(&self.0, bounds, visit);
    }

    /// The item that is the least `distance` from a point. None may be nearer than its box.
    pub(crate) fn nearest(&self, point: Vec3, distance: impl Fn(usize) -> f32) -> Option<usize> {
        let mut best = (f32::INFINITY, None);
        nearest(&self.0, point, &distance, &mut best);
        best.1
    }
}

fn arrange(nodes: &mut [Node]) {
    if nodes.len() > 1 {
        let whole = nodes.iter().fold(Aabb3::empty(), |whole, node| whole.union(&node.own));
        let axis = Aabb3::from_points(nodes.iter().map(|node| node.own.center())).size().max_position();
        let (low, middle, high) = nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| {
            a.own.center()[axis].total_cmp(&b.own.center()[axis]).then(a.item.cmp(&b.item))
        });
        middle.whole = whole;
        arrange(low);
        arrange(high);
    }
}

fn halves(nodes: &[Node]) -> [&[Node]; 2] {
    [&nodes[..nodes.len() / 2], &nodes[nodes.len() / 2 + 1..]]
}

fn query(nodes: &[Node], bounds: &Aabb3, visit: &mut impl FnMut(usize)) {
    if let Some(node) = nodes.get(nodes.len() / 2).filter(|node| node.whole.overlaps(bounds)) {
        if node.own.overlaps(bounds) {
            visit(node.item);
        }
        halves(nodes).into_iter().for_each(|half| query(half, bounds, visit));
    }
}

fn nearest(nodes: &[Node], point: Vec3, distance: &impl Fn(usize) -> f32, best: &mut (f32, Option<usize>)) {
    let reach = |nodes: &[Node]| nodes.get(nodes.len() / 2).map_or(f32::INFINITY, |node| node.whole.distance_to(point));
    if reach(nodes) < best.0 {
        let (item, [low, high]) = (nodes[nodes.len() / 2].item, halves(nodes));
        *best = Some((distance(item), Some(item))).filter(|found| found.0 < best.0).unwrap_or(*best);
        let in_order = if reach(low) <= reach(high) { [low, high] } else { [high, low] };
        in_order.into_iter().for_each(|half| nearest(half, point, distance, best));
    }
}
