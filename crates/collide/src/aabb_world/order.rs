//! Orders the entries so that every run which the tree bounds is compact in space.

use tumult_math::glam::{I64Vec3, Vec3};

use super::entry::Entry;
use super::tree::WIDTH;

/// How many pairs of boxes choose the axis of a split.
const SAMPLES: usize = 32;

/// A stand-in for an entry, which is cheaper to move about.
#[derive(Clone, Copy)]
struct Item {
    key: u64,
    place: u32,
}

/// The room that ordering needs, kept so that it does not allocate.
#[derive(Clone, Default)]
pub(super) struct Sorter {
    items: Vec<Item>,
    spare: Vec<Entry>,
}

impl Sorter {
    /// Orders `entries`, and drops the holes.
    pub(super) fn sort(&mut self, entries: &mut Vec<Entry>) {
        let living = entries.iter().zip(0..).filter(|(entry, _)| !entry.is_hole());
        self.items.clear();
        self.items.extend(living.map(|(_, place)| Item { key: 0, place }));
        split(&mut self.items, entries);
        self.spare.clear();
        self.spare.reserve_exact(entries.capacity());
        self.spare.extend(self.items.iter().map(|item| entries[item.place as usize]));
        std::mem::swap(entries, &mut self.spare);
    }
}

/// Halves by count and not by distance, so that no cluster or outlier can make it deep.
fn split(items: &mut [Item], entries: &[Entry]) {
    if items.len() <= WIDTH {
        return;
    }
    // The next best axis breaks ties, or a row of level boxes would be dealt to the halves at random.
    let [best, next] = best_axes(items, entries);
    for item in &mut *items {
        let position = entries[item.place as usize].position.to_array();
        item.key = u64::from(ordered_bits(position[best])) << 32 | u64::from(ordered_bits(position[next]));
    }
    // The cut falls between two of the largest nodes that the run holds.
    let node_size = WIDTH.pow((items.len() - 1).ilog(WIDTH));
    let cut = items.len().div_ceil(node_size) / 2 * node_size;
    items.select_nth_unstable_by_key(cut, |item| item.key);
    let (low, high) = items.split_at_mut(cut);
    split(low, entries);
    split(high, entries);
}

/// The two axes along which boxes lie the most box sizes apart.
///
/// Counting in box sizes parts long, thin boxes across their length. Summing logarithms keeps one huge or distant box
/// from deciding.
fn best_axes(items: &[Item], entries: &[Entry]) -> [usize; 2] {
    let rough_log = |lengths: Vec3| I64Vec3::from(lengths.to_array().map(|length| i64::from(length.to_bits())));
    let samples = items.len().min(SAMPLES);
    let mut scores = I64Vec3::ZERO;
    for sample in 0..samples {
        // The golden ratio scatters the partners, whatever order the last sort left.
        let scattered = (u64::from((sample as u32 + 1).wrapping_mul(0x9e37_79b9)) * items.len() as u64) >> 32;
        let [a, b] =
            [sample * (items.len() / samples), scattered as usize].map(|at| &entries[items[at].place as usize]);
        let size = (a.scale.abs() + b.scale.abs()) * 0.5;
        scores += rough_log((a.position - b.position).abs() + size) - rough_log(size);
    }
    let mut axes = [0, 1, 2];
    axes.sort_unstable_by_key(|&axis| -scores[axis]);
    [axes[0], axes[1]]
}

/// Bits that sort as the number does.
fn ordered_bits(number: f32) -> u32 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}
