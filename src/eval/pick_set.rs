//! A set of picks that is quick to ask, to copy and to hash.

use std::sync::Arc;

use crate::program::PickId;

/// A set of picks, as one bit for each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PickSet {
    /// The number of the first word that has a bit.
    first_word: usize,
    words: Arc<[u64]>,
}

impl PickSet {
    /// Whether it has a pick.
    #[inline]
    pub fn contains(&self, pick: PickId) -> bool {
        let word = (pick.0 as usize / 64).checked_sub(self.first_word).and_then(|word| self.words.get(word));
        word.is_some_and(|word| word >> (pick.0 % 64) & 1 == 1)
    }

    /// Its picks, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = PickId> {
        self.words.iter().zip(self.first_word as u32..).flat_map(|(word, number)| {
            let rests = std::iter::successors(Some(*word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|rest| *rest != 0).map(move |rest| PickId(number * 64 + rest.trailing_zeros()))
        })
    }
}

impl FromIterator<PickId> for PickSet {
    fn from_iter<I: IntoIterator<Item = PickId>>(picks: I) -> Self {
        let picks: Vec<_> = picks.into_iter().map(|pick| pick.0 as usize).collect();
        let (Some(first), Some(last)) = (picks.iter().min(), picks.iter().max()) else { return Self::default() };
        let (first_word, mut words) = (first / 64, vec![0; last / 64 - first / 64 + 1]);
        picks.iter().for_each(|pick| words[pick / 64 - first_word] |= 1 << (pick % 64));
        Self { first_word, words: words.into() }
    }
}
