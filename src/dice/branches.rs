//! Rolls that depend on how an earlier roll fell: `roll(e for r in d20)`.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::{Dice, Measures, Part, cost, distribution::fraction};
use crate::{
    limit::{Limit, Work},
    number::{MathError, Number},
};

/// What happens next in a roll of several steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Branch {
    /// This is rolled, and is the result.
    Result(Dice),
    /// Everything is rolled again, from the first step.
    Again,
    /// This is rolled, and the branch of its outcome follows.
    Roll(Dice, Vec<(i64, Branch)>),
}

/// A roll of several steps.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Cases {
    pub measures: Measures,
    /// A `Roll`. Here a branch also stands for the outcomes between the branch before it and its own.
    pub tree: Branch,
    /// Each result with its chance, given that there is a result.
    pub results: Vec<(Dice, Number)>,
    /// The `roll(…)` that made it, if a pool is among its steps.
    pub written: Option<Arc<str>>,
}

impl Dice {
    /// The roll that follows these branches until it has a result.
    pub(crate) fn from_branches(branch: Branch, written: Option<Arc<str>>, work: &mut Work) -> Result<Self, MathError> {
        match branch.simplify(0, work)? {
            Branch::Result(result) => Ok(result),
            Branch::Again => Err(MathError::Impossible("no result of this roll meets its condition")),
            tree => Self::of(Part::Cases(Cases::new(tree, written, work)?.into())),
        }
    }
}

impl Cases {
    /// The roll that follows a tree which is simplified already.
    pub fn new(tree: Branch, written: Option<Arc<str>>, work: &mut Work) -> Result<Self, MathError> {
        let measures = tree.measures();
        Limit::Outcomes.check(measures.size)?;
        let mut results = Results::default();
        tree.collect_results(1.into(), &mut results, work)?;
        let mut any_result = Number::from(0);
        for chance in results.values() {
            work.spend(1 + any_result.weight() + chance.weight())?;
            any_result = any_result.add(chance)?;
        }
        for chance in results.values_mut() {
            work.spend(1 + any_result.weight() + chance.weight())?;
            *chance = chance.divide(&any_result)?;
        }
        Ok(Self { measures, tree, results: results.into_iter().collect(), written })
    }

    /// The results, and then the rolls that decide between them.
    pub fn operands(&self) -> Vec<&Dice> {
        let mut operands = self.results.iter().map(|(result, _)| result).collect_vec();
        let mut waiting = vec![&self.tree];
        while let Some(branch) = waiting.pop() {
            if let Branch::Roll(roll, branches) = branch {
                operands.push(roll);
                waiting.extend(branches.iter().map(|(_, branch)| branch));
            }
        }
        operands
    }
}

type Results = IndexMap<Dice, Number, FxBuildHasher>;

impl Branch {
    /// Joins equal neighbours, and leaves out a roll that decides nothing or is itself the result.
    fn simplify(self, depth: usize, work: &mut Work) -> Result<Self, MathError> {
        Limit::Nesting.check(depth)?;
        let (roll, branches) = match self {
            Self::Roll(roll, branches) => (roll, branches),
            Self::Result(ref result) => return Ok(work.spend(result.size()).map(|()| self)?),
            Self::Again => return Ok(self),
        };
        work.spend(roll.size() + branches.len())?;
        let added = |(outcome, branch): &(i64, Self)| match branch {
            Self::Result(result) => result.as_constant()?.checked_sub(*outcome),
            _ => None,
        };
        if let Ok(Some(added)) = branches.iter().map(added).all_equal_value()
            && !matches!(roll.lone_part(), Some(Part::Reading(reading)) if reading.only_decides)
            && let Ok(result) = roll.add(&Dice::constant(added))
        {
            return Ok(Self::Result(result));
        }
        let mut runs: Vec<(i64, Self)> = Vec::new();
        for (outcome, branch) in branches.into_iter().sorted_by_key(|(outcome, _)| *outcome) {
            let branch = branch.simplify(depth + 1, work)?;
            runs.pop_if(|(_, last)| *last == branch);
            runs.push((outcome, branch));
        }
        Ok(match runs.len() {
            0 | 1 => runs.pop().map_or(Self::Again, |(_, only)| only),
            _ => Self::Roll(roll, runs),
        })
    }

    fn measures(&self) -> Measures {
        let nothing = Measures::between(i64::MAX, i64::MIN);
        match self {
            Self::Result(result) => result.0.measures,
            Self::Again => nothing,
            Self::Roll(roll, branches) => {
                let any = branches.iter().map(|(_, branch)| branch.measures()).fold(nothing, |any, one| Measures {
                    min: any.min.min(one.min),
                    max: any.max.max(one.max),
                    dice: any.dice.max(one.dice),
                    ..any.beside(one)
                });
                let inside = any.beside(roll.0.measures);
                Measures { depth: inside.depth + 1, size: inside.size + branches.len(), ..inside }
            }
        }
    }

    /// Adds up the chance of each result, where this branch is reached with the given chance.
    fn collect_results(&self, reached: Number, results: &mut Results, work: &mut Work) -> Result<(), MathError> {
        match self {
            Self::Again => {}
            Self::Result(result) => {
                let chance = results.entry(result.clone()).or_insert_with(|| 0.into());
                work.spend(1 + chance.weight() + reached.weight())?;
                *chance = chance.add(&reached)?;
            }
            Self::Roll(roll, branches) => {
                let distribution = roll.count_ways(work)?;
                work.spend(cost::adding(distribution.ways.len(), distribution.words()))?;
                let mut outcomes = distribution.ways.iter();
                for (last, branch) in branches {
                    let run = outcomes.take_while_ref(|(outcome, _)| outcome <= last);
                    let chance = fraction(run.map(|(_, ways)| ways).sum::<BigUint>(), &distribution.total, work)?;
                    work.spend(chance.weight() + reached.weight())?;
                    branch.collect_results(chance.multiply(&reached)?, results, work)?;
                }
            }
        }
        Ok(())
    }
}
