//! The items of one solver set: a list of batches for each colour.

use tumult_core::{ArrayMapExt, CapacityExt, Key, clone_in_place};
use tumult_math::simd::{LANES, Pack};

use crate::keys::BodyKey;
use crate::lists::grow_to_hold;

/// Items that find no colour free go in a list after the colours, one to a batch, which one worker solves.
pub(crate) const COLORS: usize = 64;

/// The bodies of an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BodyPair {
    pub(crate) bodies: [BodyKey; 2],
    /// Which of them it may write to. This is the same for a body in all items of one graph.
    pub(crate) movable: [bool; 2],
    /// The colour to start looking from. Higher colours are solved later, and so are better satisfied.
    pub(crate) first_color: u8,
}

/// Who is in the lanes of a batch. Empty lanes name the ground.
#[derive(Clone, Copy, Default)]
pub(crate) struct Head<O> {
    pub(crate) bodies: [[BodyKey; LANES]; 2],
    pub(crate) owners: [O; LANES],
    pub(crate) first_colors: [u8; LANES],
    /// One bit for each lane, for each side.
    pub(crate) movable: [u8; 2],
    pub(crate) filled: u8,
}

impl<O: Key> Head<O> {
    pub(crate) fn ends(&self, lane: usize) -> BodyPair {
        let movable = self.movable.each(|bits| bits >> lane & 1 != 0);
        BodyPair { bodies: [self.bodies[0][lane], self.bodies[1][lane]], movable, first_color: self.first_colors[lane] }
    }

    fn set(&mut self, lane: usize, item: Option<(O, BodyPair)>) {
        let put = |bits: &mut u8, bit: bool| *bits = *bits & !(1 << lane) | u8::from(bit) << lane;
        let (owner, ends) = item.unwrap_or((O::new(0), BodyPair::default()));
        for side in 0..2 {
            self.bodies[side][lane] = ends.bodies[side];
            put(&mut self.movable[side], ends.movable[side]);
        }
        (self.owners[lane], self.first_colors[lane]) = (owner, ends.first_color);
        put(&mut self.filled, item.is_some());
    }
}

/// The batches of one colour. Only the last may have empty lanes.
pub(crate) struct List<T: Pack, O> {
    pub(crate) heads: Vec<Head<O>>,
    pub(crate) lanes: Vec<T::Lanes>,
    len: usize,
}

clone_in_place!([T: Pack, O: Clone] List<T, O> { heads, lanes, len });

pub(crate) struct ColoredSet<T: Pack, O> {
    pub(crate) lists: Vec<List<T, O>>,
    /// A bit for each list that is not empty.
    occupied: u128,
    len: usize,
}

clone_in_place!([T: Pack, O: Clone] ColoredSet<T, O> { lists, occupied, len });

impl<T: Pack, O> Default for ColoredSet<T, O> {
    fn default() -> Self {
        Self { lists: Vec::new(), occupied: 0, len: 0 }
    }
}

impl<T: Pack + Default, O: Key + Default> ColoredSet<T, O> {
    /// Adds an item, and returns its batch and lane.
    pub(crate) fn push(&mut self, color: usize, owner: O, ends: BodyPair, value: &T) -> (usize, usize) {
        grow_to_hold(&mut self.lists, color, List { heads: Vec::new(), lanes: Vec::new(), len: 0 });
        let list = &mut self.lists[color];
        let lane = if color == COLORS { 0 } else { list.len % LANES };
        if lane == 0 {
            list.heads.push(Head::default());
            list.lanes.make_room(1);
            list.lanes.push(T::Lanes::default());
        }
        let batch = list.heads.len() - 1;
        list.heads[batch].set(lane, Some((owner, ends)));
        value.set(&mut list.lanes[batch], lane);
        (list.len, self.len, self.occupied) = (list.len + 1, self.len + 1, self.occupied | 1 << color);
        (batch, lane)
    }

    /// Removes an item, and returns the owner of the one that takes its place.
    pub(crate) fn swap_remove(&mut self, color: usize, batch: usize, lane: usize) -> Option<O> {
        let list = &mut self.lists[color];
        (list.len, self.len) = (list.len - 1, self.len - 1);
        self.occupied &= !(u128::from(list.len == 0) << color);
        let (last_batch, last_lane) = (list.heads.len() - 1, if color == COLORS { 0 } else { list.len % LANES });
        let moved = ((batch, lane) != (last_batch, last_lane)).then(|| {
            let last = (list.heads[last_batch].owners[last_lane], list.heads[last_batch].ends(last_lane));
            list.heads[batch].set(lane, Some(last));
            T::get(&list.lanes[last_batch], last_lane).set(&mut list.lanes[batch], lane);
            last.0
        });
        if last_lane == 0 {
            list.heads.pop();
            list.lanes.pop();
            list.lanes.trim_to(last_batch);
            list.heads.trim_to(last_batch);
        } else {
            list.heads[last_batch].set(last_lane, None);
            T::default().set(&mut list.lanes[last_batch], last_lane);
        }
        moved
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The colours that have items, in the order of solving.
    #[inline]
    pub(crate) fn colors(&self) -> impl Iterator<Item = usize> + use<T, O> {
        let mut bits = self.occupied;
        std::iter::from_fn(move || {
            let next = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            next
        })
    }

    pub(crate) fn color_count(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    pub(crate) fn batch_count(&self) -> usize {
        self.colors().map(|color| self.lists[color].heads.len()).sum()
    }

    /// The batches, in the order of solving.
    #[inline]
    pub(crate) fn batches(&self) -> impl Iterator<Item = (&Head<O>, &T::Lanes)> {
        self.colors().flat_map(|color| self.lists[color].heads.iter().zip(&self.lists[color].lanes))
    }

    /// The colour of the batch that has this place in that order, and its place in that colour's list.
    fn locate(&self, mut index: usize) -> (usize, usize) {
        for (color, list) in self.lists.iter().enumerate() {
            if index < list.heads.len() {
                return (color, index);
            }
            index -= list.heads.len();
        }
        unreachable!("the set has that many batches")
    }

    /// One batch's lanes, by its place in that order.
    pub(crate) fn lanes(&self, index: usize) -> &T::Lanes {
        let (color, index) = self.locate(index);
        &self.lists[color].lanes[index]
    }

    /// One batch, with lanes to change.
    pub(crate) fn batch_mut(&mut self, index: usize) -> (&Head<O>, &mut T::Lanes) {
        let (color, index) = self.locate(index);
        let list = &mut self.lists[color];
        (&list.heads[index], &mut list.lanes[index])
    }

    /// The batches in that order, with lanes to change.
    #[inline]
    pub(crate) fn batches_mut(&mut self) -> impl Iterator<Item = (&Head<O>, &mut T::Lanes)> {
        self.lists.iter_mut().flat_map(|list| list.heads.iter().zip(&mut list.lanes))
    }
}
