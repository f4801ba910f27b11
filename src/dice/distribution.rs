//! The exact chance of every outcome of a roll.

use std::cmp::Ordering;

use itertools::{EitherOrBoth, Itertools};
use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::cost::{self, words};
use crate::{
    limit::{Limit, Work},
    number::{MathError, Number},
};

/// The possible outcomes of a roll, each with the number of ways in which it comes up.
#[derive(Clone, Debug)]
pub(crate) struct Distribution {
    /// Rising, never empty, and without an outcome that has no ways.
    pub(super) ways: Vec<(i64, BigUint)>,
    /// The sum of all the ways.
    pub(super) total: BigUint,
}

impl Distribution {
    /// The possible outcomes, rising.
    pub fn outcomes(&self) -> impl Iterator<Item = i64> {
        self.ways.iter().map(|(outcome, _)| *outcome)
    }

    /// The chance of an outcome that passes the test.
    pub fn chance_where(&self, work: &mut Work, mut test: impl FnMut(i64) -> bool) -> Result<Number, MathError> {
        work.spend(cost::adding(self.ways.len(), self.words()))?;
        let passing = self.ways.iter().filter(|(outcome, _)| test(*outcome)).map(|(_, ways)| ways).sum();
        fraction(passing, &self.total, work)
    }

    /// The chance of each of so many classes, where `classes` has that of each outcome in turn.
    pub fn chances_of_classes(
        &self,
        classes: &[usize],
        count: usize,
        work: &mut Work,
    ) -> Result<Vec<Number>, MathError> {
        work.spend(cost::adding(self.ways.len(), self.words()))?;
        let mut sums = vec![BigUint::ZERO; count];
        self.ways.iter().zip(classes).for_each(|((_, ways), class)| sums[*class] += ways);
        sums.into_iter().map(|ways| fraction(ways, &self.total, work)).collect()
    }

    /// The one outcome that always comes up.
    pub(super) fn certain(outcome: i64) -> Self {
        Self { ways: vec![(outcome, BigUint::one())], total: BigUint::one() }
    }

    /// From the ways of every whole number from `first` on.
    pub(super) fn from_row(first: i64, row: Vec<BigUint>, total: BigUint) -> Result<Self, MathError> {
        let ways = (first..=i64::MAX).zip(row).filter(|(_, ways)| !ways.is_zero()).collect_vec();
        Limit::Outcomes.check(ways.len())?;
        Ok(Self { ways, total })
    }

    /// The ways of every whole number from the lowest outcome to the highest.
    pub(super) fn into_row(self) -> Vec<BigUint> {
        let (first, mut row) = (self.lowest(), vec![BigUint::ZERO; self.span()]);
        for (outcome, ways) in self.ways {
            row[(outcome - first) as usize] = ways;
        }
        row
    }

    /// The lowest outcome.
    pub(super) fn lowest(&self) -> i64 {
        self.ways[0].0
    }

    /// How many whole numbers lie from the lowest outcome to the highest.
    pub(super) fn span(&self) -> usize {
        let distance = self.ways[self.ways.len() - 1].0.abs_diff(self.lowest());
        usize::try_from(distance).unwrap_or(usize::MAX).saturating_add(1)
    }

    /// The size of the total, which no number of ways passes.
    pub(super) fn words(&self) -> usize {
        words(&self.total)
    }

    /// The same chances, out of as few ways as possible.
    pub(super) fn in_fewest_ways(mut self, work: &mut Work) -> Result<Self, MathError> {
        work.spend(self.ways.len().saturating_mul(cost::reducing(self.words())))?;
        let common = self.ways.iter().fold(self.total.clone(), |common, (_, ways)| common.gcd(ways));
        self.ways.iter_mut().for_each(|(_, ways)| *ways /= &common);
        Ok(Self { total: self.total / common, ..self })
    }

    /// The mean outcome.
    pub(super) fn mean(&self, work: &mut Work) -> Result<Number, MathError> {
        work.spend(cost::multiplying(self.ways.len(), self.words(), 1))?;
        let lowest = self.lowest();
        let above = self.ways.iter().map(|(outcome, ways)| ways * outcome.abs_diff(lowest)).sum();
        let above = fraction(above, &self.total, work)?;
        work.spend(above.weight())?;
        above.add(&lowest.into())
    }

    /// Changes every outcome by a function that never falls, or never rises.
    pub(super) fn map(mut self, work: &mut Work, change: impl Fn(i64) -> i64) -> Result<Self, MathError> {
        work.spend(cost::adding(self.ways.len(), self.words()))?;
        self.ways.iter_mut().for_each(|(outcome, _)| *outcome = change(*outcome));
        if self.ways[self.ways.len() - 1].0 < self.lowest() {
            self.ways.reverse();
        }
        self.ways.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        Ok(self)
    }

    /// The sum with an independent other.
    pub(super) fn add(&self, other: &Self, work: &mut Work) -> Result<Self, MathError> {
        Limit::Outcomes.check(self.ways.len() + other.ways.len() - 1)?;
        let pairs = self.ways.len().saturating_mul(other.ways.len());
        let span = self.span().saturating_add(other.span() - 1);
        if span > pairs.min(Limit::Outcomes.maximum()) {
            return self.combine(other, work, |left, right| left + right);
        }
        let total = self.joint_total(other)?;
        work.spend(cost::storing(span, words(&total)))?;
        work.spend(cost::multiplying(pairs, self.words(), other.words()))?;
        let (first, mut row) = (self.lowest() + other.lowest(), vec![BigUint::ZERO; span]);
        for ((left, left_ways), (right, right_ways)) in self.ways.iter().cartesian_product(&other.ways) {
            row[(left + right - first) as usize] += left_ways * right_ways;
        }
        Self::from_row(first, row, total)
    }

    /// Any function of this and an independent other.
    pub(super) fn combine(
        &self,
        other: &Self,
        work: &mut Work,
        function: fn(i64, i64) -> i64,
    ) -> Result<Self, MathError> {
        let total = self.joint_total(other)?;
        let pairs = self.ways.len().saturating_mul(other.ways.len());
        work.spend(cost::multiplying(pairs, self.words(), other.words()).saturating_add(pairs))?;
        let mut tally = Tally::new(total);
        for ((left, left_ways), (right, right_ways)) in self.ways.iter().cartesian_product(&other.ways) {
            tally.add(function(*left, *right), left_ways * right_ways, work)?;
        }
        Ok(tally.finish())
    }

    /// The higher of this and an independent other.
    pub(super) fn maximum(&self, other: &Self, work: &mut Work) -> Result<Self, MathError> {
        let total = self.joint_total(other)?;
        let most = self.ways.len() + other.ways.len();
        work.spend(cost::storing(most.min(Limit::Outcomes.maximum()), words(&total)))?;
        work.spend(cost::multiplying(most, self.words(), other.words()))?;
        let (mut own_so_far, mut other_so_far, mut ways) = (BigUint::ZERO, BigUint::ZERO, Vec::new());
        for pair in self.side_by_side(other) {
            let mut here = BigUint::ZERO;
            if let Some((_, own_ways)) = pair.left() {
                here += own_ways * &other_so_far;
                own_so_far += own_ways;
            }
            if let Some((_, other_ways)) = pair.right() {
                here += other_ways * &own_so_far;
                other_so_far += other_ways;
            }
            if !here.is_zero() {
                Limit::Outcomes.check(ways.len() + 1)?;
                ways.push((pair.into_left().0, here));
            }
        }
        Ok(Self { ways, total })
    }

    /// The chance that this, compared with an independent other, passes the test.
    pub(super) fn chance_against(
        &self,
        other: &Self,
        test: fn(Ordering) -> bool,
        work: &mut Work,
    ) -> Result<Number, MathError> {
        let total = self.joint_total(other)?;
        work.spend(cost::adding(self.ways.len(), self.words()))?;
        work.spend(cost::multiplying(2 * other.ways.len(), self.words(), other.words()))?;
        let (mut own_so_far, mut less, mut equal) = (BigUint::ZERO, BigUint::ZERO, BigUint::ZERO);
        for pair in self.side_by_side(other) {
            let (own, other) = pair.map_any(|(_, ways)| ways, |(_, ways)| ways).left_and_right();
            if let Some(other) = other {
                less += other * &own_so_far;
                equal += own.map(|own| own * other).unwrap_or_default();
            }
            if let Some(own) = own {
                own_so_far += own;
            }
        }
        let greater = &total - &less - &equal;
        let all = [(Ordering::Less, less), (Ordering::Equal, equal), (Ordering::Greater, greater)];
        fraction(all.into_iter().filter(|(order, _)| test(*order)).map(|(_, ways)| ways).sum(), &total, work)
    }

    /// Whether every outcome has the same chance in both.
    pub(super) fn is_same(&self, other: &Self, work: &mut Work) -> Result<bool, MathError> {
        work.spend(cost::multiplying(2 * self.ways.len(), self.words(), other.words()))?;
        Ok(self
            .side_by_side(other)
            .all(|pair| pair.both().is_some_and(|((_, own), (_, others))| own * &other.total == others * &self.total)))
    }

    /// One of several distributions, each with its chance.
    pub(super) fn mixture(shares: &[(Self, &Number)], work: &mut Work) -> Result<Self, MathError> {
        let mut total = BigUint::one();
        for (share, chance) in shares {
            let own_total = chance.big().denom().magnitude() * &share.total;
            work.spend(cost::multiplying(4, words(&total), words(&own_total)))?;
            if !total.is_multiple_of(&own_total) {
                work.spend(cost::reducing(words(&total).max(words(&own_total))))?;
                total = total.lcm(&own_total);
                Limit::FractionBits.check(total.bits())?;
            }
        }
        let mut tally = Tally::new(total);
        for (share, chance) in shares {
            let size = words(&tally.total);
            work.spend(cost::multiplying(share.ways.len() + 3, size, size) + share.ways.len())?;
            let chance = chance.big();
            let factor = &tally.total / (chance.denom().magnitude() * &share.total) * chance.numer().magnitude();
            for (outcome, ways) in &share.ways {
                tally.add(*outcome, ways * &factor, work)?;
            }
        }
        Ok(tally.finish())
    }

    /// The outcomes of both, rising.
    fn side_by_side<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = EitherOrBoth<&'a (i64, BigUint)>> {
        self.ways.iter().merge_join_by(&other.ways, |own, other| own.0.cmp(&other.0))
    }

    /// The ways in which this and an independent other can fall together.
    pub(super) fn joint_total(&self, other: &Self) -> Result<BigUint, MathError> {
        let total = &self.total * &other.total;
        Limit::FractionBits.check(total.bits())?;
        Ok(total)
    }
}

/// Ways that are collected in no order.
pub(super) struct Tally {
    ways: FxHashMap<i64, BigUint>,
    total: BigUint,
}

impl Tally {
    pub fn new(total: BigUint) -> Self {
        Self { ways: FxHashMap::default(), total }
    }

    pub fn add(&mut self, outcome: i64, ways: BigUint, work: &mut Work) -> Result<(), Limit> {
        if let Some(so_far) = self.ways.get_mut(&outcome) {
            *so_far += ways;
        } else {
            Limit::Outcomes.check(self.ways.len() + 1)?;
            work.spend(cost::storing(1, words(&self.total)))?;
            self.ways.insert(outcome, ways);
        }
        Ok(())
    }

    pub fn finish(self) -> Distribution {
        let ways = self.ways.into_iter().sorted_unstable_by_key(|(outcome, _)| *outcome).collect();
        Distribution { ways, total: self.total }
    }
}

/// So many ways out of a total, in lowest terms.
pub(super) fn fraction(ways: BigUint, total: &BigUint, work: &mut Work) -> Result<Number, MathError> {
    work.spend(cost::reducing(words(total)))?;
    Number::from_big(BigRational::new(ways.into(), total.clone().into()))
}
