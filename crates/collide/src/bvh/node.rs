//! A node of the tree: up to four boxes, and what is in each.

use std::num::NonZeroU32;

use tumult_math::glam::Vec4;
use tumult_math::{Aabb, Space, Vector};

pub(super) const WIDTH: usize = 4;

/// Four boxes, as their least and greatest coordinates along each axis. 2D leaves the last axis unread.
#[derive(Clone, Copy, Debug)]
pub struct BoxQuad(pub(crate) [[Vec4; 2]; 3]);

impl BoxQuad {
    #[inline]
    pub(super) fn get<S: Space>(&self, lane: usize) -> Aabb<S> {
        self.corners(|lanes, _| lanes[lane])
    }

    #[inline]
    pub(super) fn set<S: Space>(&mut self, lane: usize, bounds: &Aabb<S>) {
        for (axis, [min, max]) in self.0.iter_mut().enumerate().take(S::DIMENSIONS) {
            (min[lane], max[lane]) = (bounds.min().components()[axis], bounds.max().components()[axis]);
        }
    }

    #[inline]
    pub(super) fn union<S: Space>(&self) -> Aabb<S> {
        self.corners(|lanes, is_max| if is_max { lanes.max_element() } else { lanes.min_element() })
    }

    #[inline]
    fn corners<S: Space>(&self, pick: impl Fn(Vec4, bool) -> f32) -> Aabb<S> {
        let (mut min, mut max) = (S::Vector::ZERO, S::Vector::ZERO);
        for (axis, &[low, high]) in self.0.iter().enumerate().take(S::DIMENSIONS) {
            (min.components_mut()[axis], max.components_mut()[axis]) = (pick(low, false), pick(high, true));
        }
        Aabb::new(min, max)
    }

    /// A bit for each box that overlaps `bounds`.
    #[inline(always)]
    pub(super) fn overlapping<S: Space>(&self, bounds: &Aabb<S>) -> u32 {
        let along = |axis: usize| {
            self.0[axis][0].cmple(Vec4::splat(bounds.max().components()[axis]))
                & self.0[axis][1].cmpge(Vec4::splat(bounds.min().components()[axis]))
        };
        (1..S::DIMENSIONS).fold(along(0), |all, axis| all & along(axis)).bitmask()
    }
}

/// A leaf or a node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    #[inline]
    pub(super) fn of_leaf(leaf: u32) -> Self {
        debug_assert!(leaf < Self::LEAF);
        Self(leaf | Self::LEAF)
    }

    #[inline]
    pub(super) fn of_node(node: usize) -> Self {
        Self(node as u32)
    }

    #[inline]
    pub(super) fn leaf(self) -> Option<u32> {
        self.0.checked_sub(Self::LEAF)
    }

    #[inline]
    pub(super) fn node(self) -> usize {
        debug_assert!(self.leaf().is_none());
        self.0 as usize
    }
}

/// A lane of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place(NonZeroU32);

impl Place {
    #[inline]
    pub(super) fn new(node: usize, lane: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add((node * WIDTH + lane) as u32))
    }

    #[inline]
    pub(super) fn node(self) -> usize {
        (self.0.get() - 1) as usize / WIDTH
    }

    #[inline]
    pub(super) fn lane(self) -> usize {
        (self.0.get() - 1) as usize % WIDTH
    }
}

/// Its children are in the first lanes, and the other boxes are empty.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub(super) children: [Child; WIDTH],
    pub(super) count: u32,
    pub(super) parent: Option<Place>,
    pub(super) boxes: BoxQuad,
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        children: [Child(0); WIDTH],
        count: 0,
        parent: None,
        boxes: BoxQuad([[Vec4::INFINITY, Vec4::NEG_INFINITY]; 3]),
    };

    /// A bit for each lane in use.
    #[inline]
    pub(super) fn filled(&self) -> u32 {
        (1 << self.count) - 1
    }

    #[inline]
    pub(super) fn entries<S: Space>(&self) -> impl Iterator<Item = (Child, Aabb<S>)> {
        (0..self.count as usize).map(|lane| (self.children[lane], self.boxes.get(lane)))
    }
}

/// Half the perimeter (2D) or the area (3D) of a box, to which the chance that a query meets it is proportional.
#[inline]
pub(super) fn area<S: Space>(bounds: &Aabb<S>) -> f32 {
    match *bounds.size().components() {
        [x, y, z] => x * y + (x + y) * z,
        ref sides => sides.iter().sum(),
    }
}

/// The axis along which a box is longest.
#[inline]
pub(super) fn longest_axis<S: Space>(bounds: &Aabb<S>) -> usize {
    let size = bounds.size();
    let sides = size.components();
    (1..S::DIMENSIONS).fold(0, |longest, axis| if sides[axis] > sides[longest] { axis } else { longest })
}
