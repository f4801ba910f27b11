//! Seeded chance that is the same on every machine.

use rand_pcg::{
    Pcg64,
    rand_core::{Rng, SeedableRng},
};

/// A stream of random numbers.
#[derive(Clone)]
pub(super) struct Random(Pcg64);

impl Random {
    /// One of the many streams of a seed.
    pub fn new(seed: u64, stream: usize) -> Self {
        let first = Pcg64::seed_from_u64(seed).next_u64();
        Self(Pcg64::seed_from_u64(first.wrapping_add(stream as u64)))
    }

    /// A number from 0 to one less than `count`; 0 if that is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A number from `low` to `high`; `low` if there is none.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let count = u128::from(high.max(low).abs_diff(low)) + 1;
        low.saturating_add_unsigned(((u128::from(self.0.next_u64()) * count) >> 64) as u64)
    }

    /// A fraction from 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True so many times in a hundred.
    pub fn percent(&mut self, times: usize) -> bool {
        self.below(100) < times
    }

    /// Any one of these.
    pub fn one_of<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.below(all.len())).cloned()
    }

    /// The position of one of these, each as likely as its weight.
    pub fn weighted<T>(&mut self, all: &[T], weight: impl Fn(&T) -> f64) -> Option<usize> {
        let mut left = self.fraction() * all.iter().map(&weight).sum::<f64>();
        let reached = all.iter().position(|item| {
            left -= weight(item);
            left < 0.0
        });
        reached.or(all.len().checked_sub(1))
    }

    /// Puts these in a random order.
    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        (1..all.len()).rev().for_each(|last| all.swap(last, self.below(last + 1)));
    }
}
