//! Where workers leave results, to be merged in an order that does not depend on who found them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tumult_math::internal::Snug;

use crate::crew::{Crew, Padded, Worker};

/// One list for each worker.
pub(crate) struct Outbox<T> {
    trays: Vec<Padded<Mutex<Vec<T>>>>,
    merged: Vec<T>,
    /// The most items of late.
    peak: usize,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self { trays: Vec::new(), merged: Vec::new(), peak: 0 }
    }
}

impl<T> Outbox<T> {
    /// Makes a tray for each worker of `crew`.
    pub(crate) fn open(&mut self, crew: &Crew) -> &Self {
        if self.trays.len() < crew.size() {
            self.trays.resize_with(crew.size(), Padded::default);
        }
        self
    }

    /// A worker's own list.
    #[inline]
    pub(crate) fn tray(&self, worker: Worker) -> MutexGuard<'_, Vec<T>> {
        self.trays[worker.0].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Empties the trays into one list, sorted by `key`, which must tell all items apart.
    pub(crate) fn merge<K: Ord>(&mut self, key: impl Fn(&T) -> K) -> &[T] {
        self.merged.clear();
        for tray in &mut self.trays {
            self.merged.append(tray.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        }
        // The first step of a large scene leaves far more than any later one.
        self.peak = self.merged.len().max(self.peak - self.peak / 8);
        self.merged.trim_to(self.peak);
        // Any worker may do all of a later step's work, and should not have to allocate for it.
        for tray in &mut self.trays {
            let tray = tray.0.get_mut().unwrap_or_else(PoisonError::into_inner);
            tray.trim_to(self.peak);
            tray.reserve_exact(self.merged.capacity());
        }
        self.merged.sort_unstable_by_key(key);
        &self.merged
    }
}
