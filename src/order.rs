//! Stable sorting that is compiled once.
//!
//! The standard library compiles 10 kB for each call of a sort, which lengthens every build and the app's start. Only
//! `dice` and `eval` sort often enough to need that.

use std::{cmp::Ordering, vec};

/// Sorts a slice. Equal items keep their order.
pub(crate) trait Reorder<T> {
    /// Sorts by a comparison.
    fn reorder_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Sorts by a key, which is asked for once for each item.
    fn reorder_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    /// Sorts from the least to the greatest.
    fn reorder(&mut self)
    where
        T: Ord,
    {
        self.reorder_by(T::cmp);
    }
}

/// Sorts an iterator, as [`Reorder`] does a slice.
pub(crate) trait Ordered: Iterator + Sized {
    /// The items, by a comparison.
    fn ordered_by(self, compare: impl FnMut(&Self::Item, &Self::Item) -> Ordering) -> vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.reorder_by(compare);
        items.into_iter()
    }

    /// The items, by a key.
    fn ordered_by_key<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> vec::IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.reorder_by_key(key);
        items.into_iter()
    }

    /// The items, from the least to the greatest.
    fn ordered(self) -> vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }
}

impl<I: Iterator> Ordered for I {}

impl<T> Reorder<T> for [T] {
    fn reorder_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (one, other) in swaps(self.len(), &mut |one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }

    fn reorder_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        for (one, other) in swaps_by_keys(&keys) {
            self.swap(one, other);
        }
    }
}

fn swaps_by_keys<K: Ord>(keys: &[K]) -> Vec<(usize, usize)> {
    swaps(keys.len(), &mut |one, other| keys[one].cmp(&keys[other]))
}

/// The swaps that sort so many items, which are compared by their first positions.
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|position| compare(position - 1, position).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|one, other| compare(*one, *other));
    let mut swaps = Vec::with_capacity(count);
    for start in 0..count {
        // The item from `start` travels along its cycle, and leaves the right one at each place.
        let mut place = start;
        while sources[place] != start {
            swaps.push((place, sources[place]));
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_does() {
        for keys in (0..=6).flat_map(|length| vec![0..4; length].into_iter().multi_cartesian_product()) {
            let items = || keys.iter().zip(0..);
            let expected = items().sorted_by_key(|(key, _)| *key).collect_vec();
            assert_eq!(items().ordered_by_key(|(key, _)| *key).collect_vec(), expected);
            assert_eq!(items().ordered_by(|one, other| one.0.cmp(other.0)).collect_vec(), expected);
            assert_eq!(items().ordered().collect_vec(), expected);
        }
    }
}
