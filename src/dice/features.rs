//! The numbers of a sorted pool that a formula needs to know.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// The cap of a feature of which every value matters.
pub(crate) const UNCAPPED: i64 = i64::MAX;

/// A number that can be kept up to date while a pool is gone through from its highest face to its lowest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    /// The sum over all dice of what their faces are worth, in the order of [`super::PoolDice::faces`].
    Total(Vec<i64>),
    /// The sum of the dice at these places, each times its factor. The highest die is at place 0.
    Places(Vec<(usize, i64)>),
    /// How many dice are alike at most.
    LargestSet,
    /// The most whole numbers in a row.
    LongestRun,
}

/// Features, each with a cap: values above it need not be told apart. Only one that never falls has a cap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Features(pub(super) IndexMap<Feature, i64, FxBuildHasher>);

impl Features {
    /// Every place by itself, which tells all sorted results of so many dice apart.
    pub fn every_place(count: usize) -> Self {
        Self((0..count).map(|place| (Feature::Places(vec![(place, 1)]), UNCAPPED)).collect())
    }

    /// Adds a feature, or raises its cap.
    pub fn add(&mut self, feature: Feature, cap: i64) {
        let cap = match &feature {
            Feature::Total(worths) if worths.iter().all_equal() => return,
            Feature::Places(places) if places.is_empty() => return,
            Feature::Total(worths) if worths.iter().any(|worth| *worth < 0) => UNCAPPED,
            Feature::Places(_) => UNCAPPED,
            _ => cap.max(0),
        };
        let known = self.0.entry(feature).or_insert(cap);
        *known = cap.max(*known);
    }

    /// The features of dice that show these faces, highest first. `faces` are all that they could show.
    pub(super) fn of(&self, shown: &[i64], faces: &[i64]) -> Vec<i64> {
        let value = |(feature, cap): (&Feature, &i64)| {
            let value = match feature {
                Feature::Total(worths) => {
                    shown.iter().map(|own| worths[faces.partition_point(|face| face > own)]).sum()
                }
                Feature::Places(places) => places.iter().map(|(place, factor)| shown[*place] * factor).sum(),
                Feature::LargestSet => {
                    shown.iter().dedup_with_count().map(|(alike, _)| alike as i64).max().unwrap_or(0)
                }
                Feature::LongestRun => longest_run(shown.iter().copied()),
            };
            value.min(*cap)
        };
        self.0.iter().map(value).collect()
    }
}

/// Features are equal only in the same order, which is that of their values in a summary.
impl PartialEq for Features {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_slice() == other.0.as_slice()
    }
}

impl Eq for Features {}

impl std::hash::Hash for Features {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_slice().hash(state);
    }
}

/// The most whole numbers in a row among these.
pub(crate) fn longest_run(numbers: impl Iterator<Item = i64>) -> i64 {
    let rising = numbers.sorted_unstable().dedup().collect_vec();
    rising.chunk_by(|one, next| one + 1 == *next).map(|run| run.len() as i64).max().unwrap_or(0)
}
