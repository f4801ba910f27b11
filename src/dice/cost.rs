//! How many steps of work arithmetic on big numbers counts as.
//!
//! A step is about 200 operations on a word, or two words of memory.

use num_bigint::BigUint;

/// The 64-bit words of a number.
pub(super) fn words(number: &BigUint) -> usize {
    number.bits() as usize / 64 + 1
}

/// Making room for so many numbers of so many words.
pub(super) fn storing(count: usize, words: usize) -> usize {
    count.saturating_mul(2 + words / 2)
}

/// So many additions of numbers of so many words.
pub(super) fn adding(count: usize, words: usize) -> usize {
    count.saturating_mul(24 + 2 * words) / 200 + 1
}

/// So many multiplications of numbers of these sizes, each added to a sum.
pub(super) fn multiplying(count: usize, left_words: usize, right_words: usize) -> usize {
    count.saturating_mul(64 + left_words * right_words + 3 * (left_words + right_words)) / 200 + 1
}

/// Bringing one fraction with parts of so many words to its lowest terms.
pub(super) fn reducing(words: usize) -> usize {
    4 * words + words * words / 2
}
