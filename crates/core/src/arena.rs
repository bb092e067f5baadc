//! Storage whose items keep their index for life.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::archive::{Archivable, Archive};
use crate::capacity::CapacityExt;
use crate::check;
use crate::error::Result;

/// A typed index of something alive. Unlike an [`Id`] it has no generation, and never leaves the engine.
pub trait Key: Archivable + Copy + Eq + Ord + Debug + Send + Sync + 'static {
    /// The key of slot `index`.
    fn new(index: usize) -> Self;
    /// The slot.
    fn index(self) -> usize;
}

/// Defines a [`Key`].
#[macro_export]
macro_rules! define_key {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        $visibility struct $name(u32);

        impl $crate::Archivable for $name {
            fn archive(&mut self, archive: &mut $crate::Archive) {
                self.0 = archive.value(self.0);
            }
        }

        impl $crate::Key for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }
            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

/// A generational id that users hold.
pub trait Id: Copy + Debug {
    /// The id of one life of a slot.
    fn from_parts(index: u32, generation: u32) -> Self;
    /// The index and the generation.
    fn parts(self) -> (u32, u32);
}

/// Items under keys. A removed item's slot is used again, last freed first.
#[derive(Debug)]
pub struct Pool<K, T> {
    slots: Vec<Option<T>>,
    free: Vec<K>,
    len: usize,
}

crate::clone_in_place!([K: Clone, T: Clone] Pool<K, T> { slots, free, len });

impl<K, T> Default for Pool<K, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), len: 0 }
    }
}

impl<K: Key, T> Pool<K, T> {
    /// Stores `item`.
    pub fn insert(&mut self, item: T) -> K {
        let key = self.free.pop().unwrap_or_else(|| {
            self.slots.make_room(1);
            self.slots.push(None);
            K::new(self.slots.len() - 1)
        });
        self.slots[key.index()] = Some(item);
        self.len += 1;
        key
    }

    /// Takes out the item under `key`, which must be alive.
    pub fn remove(&mut self, key: K) -> T {
        self.free.push(key);
        self.len -= 1;
        self.slots[key.index()].take().expect("a key is removed once")
    }

    /// The item under `key`, if it is alive.
    #[inline]
    pub fn get(&self, key: K) -> Option<&T> {
        self.slots.get(key.index())?.as_ref()
    }

    /// Starts to fetch the slot of `key`, without waiting to see whether it is alive.
    #[inline]
    pub fn prefetch(&self, key: K) {
        self.slots.get(key.index()).into_iter().for_each(crate::prefetch);
    }

    /// How many items are alive.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no item is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items in key order.
    pub fn iter(&self) -> impl Iterator<Item = (K, &T)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((K::new(index), slot.as_ref()?)))
    }

    /// One more than the highest key that it has given.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }
}

impl<K: Key + Default, T: Archivable + Default> Archivable for Pool<K, T> {
    fn archive(&mut self, archive: &mut Archive) {
        self.slots.archive(archive);
        self.free.archive(archive);
        self.len = self.slots.iter().flatten().count();
        let mut free = self.free.clone();
        free.sort_unstable();
        let empty = (0..self.slots.len()).filter(|&index| self.slots[index].is_none());
        archive.require(empty.eq(free.into_iter().map(K::index)));
    }
}

impl<K: Key, T> Index<K> for Pool<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        self.slots[key.index()].as_ref().expect("keys name live items")
    }
}

impl<K: Key, T> IndexMut<K> for Pool<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        self.slots[key.index()].as_mut().expect("keys name live items")
    }
}

/// A [`Pool`] whose items users name by generational ids. Slot 0 is never used, so the default key names nothing.
#[derive(Debug)]
pub struct Arena<I, K, T> {
    pool: Pool<K, T>,
    generations: Vec<u32>,
    id: PhantomData<I>,
}

crate::clone_in_place!([I, K: Clone, T: Clone] Arena<I, K, T> { pool, generations, id });

impl<I, K, T> Default for Arena<I, K, T> {
    fn default() -> Self {
        Self { pool: Pool { slots: Vec::from([None]), ..Pool::default() }, generations: vec![0], id: PhantomData }
    }
}

impl<I: Id, K: Key, T> Arena<I, K, T> {
    /// Stores `item`.
    pub fn insert(&mut self, item: T) -> K {
        let key = self.pool.insert(item);
        if key.index() == self.generations.len() {
            self.generations.push(0);
        }
        key
    }

    /// Takes out the item under `key`, which must be alive, and makes its id stale.
    pub fn remove(&mut self, key: K) -> T {
        self.generations[key.index()] = self.generations[key.index()].wrapping_add(1);
        self.pool.remove(key)
    }

    /// The id of the item under `key`.
    #[inline]
    pub fn id(&self, key: K) -> I {
        I::from_parts(key.index() as u32, self.generations[key.index()])
    }

    /// The key of a live id.
    #[inline]
    pub fn key(&self, id: I) -> Result<K> {
        let (index, generation) = id.parts();
        let key = K::new(index as usize);
        if self.generations.get(key.index()) == Some(&generation) && self.pool.get(key).is_some() {
            Ok(key)
        } else {
            Err(check::stale(id))
        }
    }

    /// The items in key order, with their ids.
    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.iter().map(|(key, item)| (self.id(key), item))
    }

    /// The same, to change.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        let slots = self.pool.slots.iter_mut().zip(&self.generations).zip(0..);
        slots.filter_map(|((slot, &generation), index)| Some((I::from_parts(index, generation), slot.as_mut()?)))
    }

    /// The ids that it will give next, before it takes new slots.
    pub fn next_ids(&self) -> Vec<I> {
        self.pool.free.iter().rev().map(|&key| self.id(key)).collect()
    }

    /// An empty arena that will give `ids` in turn. They must take each slot from 1 to their number.
    pub fn with_next_ids(ids: &[I]) -> Self {
        let mut arena = Self::default();
        arena.pool.slots.resize_with(ids.len() + 1, || None);
        arena.generations.resize(ids.len() + 1, 0);
        for (index, generation) in ids.iter().rev().map(|id| id.parts()) {
            arena.generations[index as usize] = generation;
            arena.pool.free.push(K::new(index as usize));
        }
        arena
    }
}

/// The items are those that a save file describes, so only their contents are in the archive.
impl<I, K, T: Archivable> Archivable for Arena<I, K, T> {
    fn archive(&mut self, archive: &mut Archive) {
        self.pool.slots.iter_mut().flatten().for_each(|item| item.archive(archive));
    }
}

impl<I, K, T> std::ops::Deref for Arena<I, K, T> {
    type Target = Pool<K, T>;

    #[inline]
    fn deref(&self) -> &Pool<K, T> {
        &self.pool
    }
}

impl<I, K: Key, T> Index<K> for Arena<I, K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.pool[key]
    }
}

impl<I, K: Key, T> IndexMut<K> for Arena<I, K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        &mut self.pool[key]
    }
}
