//! Linked lists in flat arrays: which items each owner has, with no allocation for an owner.

use std::marker::PhantomData;

use tumult_math::internal::Key;

const END: u32 = u32::MAX;

/// Each item is in the lists of `SIDES` owners, in the order of insertion.
#[derive(Clone)]
pub(crate) struct Lists<Owner, Item, const SIDES: usize> {
    /// The first and last node of each owner.
    ends: Vec<[u32; 2]>,
    /// The next and previous node of each side of each item.
    links: Vec<[u32; 2]>,
    keys: PhantomData<(Owner, Item)>,
}

/// A place in one list.
pub(crate) struct Cursor(u32);

impl<Owner, Item, const SIDES: usize> Default for Lists<Owner, Item, SIDES> {
    fn default() -> Self {
        Self { ends: Vec::new(), links: Vec::new(), keys: PhantomData }
    }
}

impl<Owner: Key, Item: Key, const SIDES: usize> Lists<Owner, Item, SIDES> {
    pub(crate) fn insert(&mut self, owners: [Owner; SIDES], item: Item) {
        for (side, owner) in owners.into_iter().enumerate() {
            let node = item.index() * SIDES + side;
            grow_to_hold(&mut self.ends, owner.index(), [END; 2]);
            grow_to_hold(&mut self.links, node, [END; 2]);
            let last = std::mem::replace(&mut self.ends[owner.index()][1], node as u32);
            self.links[node] = [END, last];
            self.link_from(last, owner)[0] = node as u32;
        }
    }

    pub(crate) fn remove(&mut self, owners: [Owner; SIDES], item: Item) {
        for (side, owner) in owners.into_iter().enumerate() {
            let [next, previous] = self.links[item.index() * SIDES + side];
            self.link_from(previous, owner)[0] = next;
            self.link_from(next, owner)[1] = previous;
        }
    }

    fn link_from(&mut self, node: u32, owner: Owner) -> &mut [u32; 2] {
        if node == END { &mut self.ends[owner.index()] } else { &mut self.links[node as usize] }
    }

    #[inline]
    pub(crate) fn start(&self, owner: Owner) -> Cursor {
        Cursor(self.ends.get(owner.index()).map_or(END, |ends| ends[0]))
    }

    /// The item at the cursor, which moves past it.
    #[inline]
    pub(crate) fn advance(&self, cursor: &mut Cursor) -> Option<Item> {
        let node = cursor.0 as usize;
        cursor.0 = self.links.get(node)?[0];
        Some(Item::new(node / SIDES))
    }

    #[inline]
    pub(crate) fn of(&self, owner: Owner) -> impl Iterator<Item = Item> {
        let mut cursor = self.start(owner);
        std::iter::from_fn(move || self.advance(&mut cursor))
    }
}

/// Lengthens `table` until it has `index`.
#[inline]
pub(crate) fn grow_to_hold<T: Clone>(table: &mut Vec<T>, index: usize, filler: T) {
    if index >= table.len() {
        table.resize(index + 1, filler);
    }
}
