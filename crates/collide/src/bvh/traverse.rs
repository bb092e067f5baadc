//! Finds the leaves that overlap a box, and those nearest to a point or along a ray.

use smallvec::SmallVec;
use tumult_math::glam::Vec4;
use tumult_math::simd::lanes_in;
use tumult_math::{Aabb, Space, Vector};

use super::node::{Child, WIDTH};
use super::{BoxQuad, Bvh};

/// How far a search must go to reach a box. It is never more for a box than for one inside that.
pub trait BoxDistance<S: Space> {
    /// The distance to one box, or infinity if it is never reached.
    fn distance_to(&self, bounds: &Aabb<S>) -> f32;
    /// The same for four.
    fn distances_to(&self, boxes: &BoxQuad) -> Vec4;
}

/// The straight distance from a point.
pub struct FromPoint<S: Space>(pub S::Vector);

impl<S: Space> BoxDistance<S> for FromPoint<S> {
    #[inline]
    fn distance_to(&self, bounds: &Aabb<S>) -> f32 {
        bounds.distance_to(self.0)
    }

    #[inline]
    fn distances_to(&self, boxes: &BoxQuad) -> Vec4 {
        let gaps =
            self.0.components().iter().zip(boxes.0).map(|(&at, [min, max])| at - Vec4::splat(at).max(min).min(max));
        gaps.fold(Vec4::ZERO, |sum, gap| sum + gap * gap).map(f32::sqrt)
    }
}

/// The distance to boxes once their coordinates are multiplied by a scale, if there is one.
pub(crate) struct Scaled<'a, From, V> {
    pub(crate) from: &'a From,
    pub(crate) scale: Option<V>,
}

impl<S: Space, From: BoxDistance<S>> BoxDistance<S> for Scaled<'_, From, S::Vector> {
    fn distance_to(&self, bounds: &Aabb<S>) -> f32 {
        self.from.distance_to(
            &self.scale.map_or(*bounds, |scale| Aabb::from_points([bounds.min() * scale, bounds.max() * scale])),
        )
    }

    #[inline]
    fn distances_to(&self, boxes: &BoxQuad) -> Vec4 {
        let Some(scale) = self.scale else { return self.from.distances_to(boxes) };
        let mut boxes = *boxes;
        for (sides, &factor) in boxes.0.iter_mut().zip(scale.components()) {
            let [a, b] = sides.map(|side| side * factor);
            *sides = [a.min(b), a.max(b)];
        }
        self.from.distances_to(&boxes)
    }
}

impl<S: Space> Bvh<S> {
    /// Visits the leaves that overlap `bounds`.
    #[inline]
    pub fn query(&self, bounds: &Aabb<S>, mut visit: impl FnMut(u32)) {
        if self.count > 0 {
            self.query_under(Child::of_node(0), bounds, &mut visit);
        }
    }

    /// It goes breadth first, with no branch on any box, so that the waits for the nodes of one level overlap.
    fn query_under(&self, top: Child, bounds: &Aabb<S>, visit: &mut impl FnMut(u32)) {
        const ROOM: usize = 32;
        let (mut queue, mut leaves) = ([top; ROOM], [top; ROOM]);
        let (mut first, mut end) = (0, 1);
        while first < end {
            let mut found = 0;
            while first < end && found + WIDTH <= ROOM {
                let next = queue[first % ROOM];
                first += 1;
                if end - first + WIDTH > ROOM {
                    self.query_under(next, bounds, visit);
                    continue;
                }
                let node = &self.nodes[next.node()];
                let overlapping = node.boxes.overlapping(bounds) & node.filled();
                for (lane, child) in node.children.into_iter().enumerate() {
                    let (overlaps, is_leaf) = (overlapping as usize >> lane & 1, usize::from(child.leaf().is_some()));
                    (queue[end % ROOM], leaves[found % ROOM]) = (child, child);
                    (end, found) = (end + (overlaps & !is_leaf), found + (overlaps & is_leaf));
                }
            }
            leaves[..found].iter().filter_map(|child| child.leaf()).for_each(&mut *visit);
        }
    }

    /// Visits the leaves within a limit, nearer branches first. `visit` may lower the limit, and the last is returned.
    #[inline]
    pub fn search(&self, limit: f32, from: &impl BoxDistance<S>, mut visit: impl FnMut(u32, f32) -> f32) -> f32 {
        let (mut limit, mut stack) = (limit.min(1e30), SmallVec::<[(f32, Child); 64]>::new());
        let mut next = (self.count > 0).then_some((0.0, Child::of_node(0)));
        while let Some((distance, child)) = next.take().or_else(|| stack.pop()) {
            if distance > limit {
                continue;
            } else if let Some(leaf) = child.leaf() {
                limit = visit(leaf, limit);
                continue;
            }
            let node = &self.nodes[child.node()];
            let distances = from.distances_to(&node.boxes);
            for lane in lanes_in((distances.cmple(Vec4::splat(limit)).bitmask() & node.filled()) as u8) {
                let found = (distances.as_ref()[lane % WIDTH], node.children[lane % WIDTH]);
                if let Some(other) = next {
                    let (near, far) =
                        std::hint::select_unpredictable(found.0 < other.0, (found, other), (other, found));
                    stack.push(far);
                    next = Some(near);
                } else {
                    next = Some(found);
                }
            }
        }
        limit
    }
}
