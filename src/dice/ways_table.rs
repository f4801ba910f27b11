//! Many numbers of ways in one block of memory, so that adding to one allocates nothing.

use num_bigint::BigUint;

/// Numbers of so many 64-bit words each, the lowest word first. No number may outgrow them.
pub(super) struct WaysTable {
    width: usize,
    words: Vec<u64>,
}

impl WaysTable {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new() }
    }

    /// Adds a row that is 0.
    pub fn push_zero(&mut self) {
        self.words.resize(self.words.len() + self.width, 0);
    }

    /// The words of a row, without its leading zeros.
    pub fn row(&self, row: usize) -> &[u64] {
        let words = &self.words[row * self.width..][..self.width];
        &words[..words.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1)]
    }

    /// The number in a row.
    pub fn number(&self, row: usize) -> BigUint {
        BigUint::new(self.row(row).iter().flat_map(|word| [*word as u32, (word >> 32) as u32]).collect())
    }

    /// Adds the product of two numbers to a row.
    #[inline]
    pub fn add_product(&mut self, row: usize, left: &[u64], right: &[u64]) {
        let sum = &mut self.words[row * self.width..][..self.width];
        for (shift, factor) in right.iter().enumerate() {
            let (mut words, mut carry) = (sum[shift..].iter_mut(), 0);
            for (own, word) in left.iter().zip(&mut words) {
                (*word, carry) = own.carrying_mul_add(*factor, *word, carry);
            }
            while carry != 0
                && let Some(word) = words.next()
            {
                let overflowed;
                (*word, overflowed) = word.overflowing_add(carry);
                carry = overflowed.into();
            }
        }
    }
}
