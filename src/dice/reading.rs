//! Rolls that depend on how a pool fell: `roll(p[1] + p[2] for p in pool(2d8 + d6))`.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Branch, Dice, Distribution, Part, PoolResults, cost, distribution::Tally};
use crate::{limit::Work, number::MathError};

/// A pool that is thrown, and a number for each of its results.
pub(super) struct Reading {
    pub results: Arc<PoolResults>,
    pub outcomes: Vec<i64>,
    /// Whether an outcome is only the number of the branch that follows.
    pub only_decides: bool,
    /// The `roll(…)` that made it.
    pub written: Arc<str>,
}

impl Branch {
    /// The step that throws a pool, and goes on with the branch of its result.
    pub fn of_pool(
        results: Arc<PoolResults>,
        branches: Vec<Self>,
        written: Arc<str>,
        work: &mut Work,
    ) -> Result<Self, MathError> {
        let result = |branch: &Self| if let Self::Result(result) = branch { Some(result.clone()) } else { None };
        work.spend(branches.iter().map(|branch| result(branch).map_or(1, |result| result.size())).sum())?;
        let constants: Option<Vec<_>> = branches.iter().map(|branch| result(branch)?.as_constant()).collect();
        let roll = |outcomes, only_decides| {
            Dice::of(Part::Reading(Arc::new(Reading { results, outcomes, only_decides, written })))
        };
        if let Some(constants) = constants.filter(|constants| !constants.iter().all_equal()) {
            return roll(constants, false).map(Self::Result);
        }
        let mut different = IndexSet::<_, FxBuildHasher>::default();
        let outcomes = branches.into_iter().map(|branch| different.insert_full(branch).0 as i64).collect();
        Ok(Self::Roll(roll(outcomes, true)?, (0..).zip(different).collect()))
    }
}

impl Reading {
    /// The lowest and the highest outcome.
    pub fn bounds(&self) -> (i64, i64) {
        self.outcomes.iter().copied().minmax().into_option().unwrap_or_default()
    }

    pub fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        let results = &self.results.distribution;
        work.spend(cost::multiplying(self.outcomes.len(), results.words(), 1))?;
        let mut tally = Tally::new(results.total.clone());
        for (outcome, (_, ways)) in self.outcomes.iter().zip(&results.ways) {
            tally.add(*outcome, ways.clone(), work)?;
        }
        Ok(tally.finish())
    }

    /// All that tells it from another. The results follow from the dice and the features.
    fn identity(&self) -> impl Eq + Hash {
        (&self.written, &self.outcomes, self.only_decides, &self.results.handful, &self.results.features)
    }
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Reading {}

impl Hash for Reading {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
