//! What can be asked about the chances of a roll.

use std::{cmp::Ordering, sync::Arc};

use super::{Dice, Die, Distribution, End, Keep, Part, Pool};
use crate::{
    limit::Work,
    number::{MathError, Number},
};

impl Dice {
    /// The mean result. The distribution is only worked out for a part that has no closed form.
    pub(crate) fn mean(&self, work: &mut Work) -> Result<Number, MathError> {
        let mut sum = Number::from(self.0.constant);
        for term in &self.0.terms {
            let mean = term.part.mean(work)?;
            work.spend(1 + sum.weight() + mean.weight())?;
            sum = if term.negative { sum.subtract(&mean) } else { sum.add(&mean) }?;
        }
        Ok(sum)
    }

    /// The exact chance of every outcome.
    pub(crate) fn distribution(&self, work: &mut Work) -> Result<Arc<Distribution>, MathError> {
        self.count_ways(work).map(Arc::new)
    }

    /// The chance that this roll, compared with an independent other, passes the test.
    pub(crate) fn chance(
        &self,
        other: &Self,
        test: fn(Ordering) -> bool,
        work: &mut Work,
    ) -> Result<Number, MathError> {
        let possible = self.min().cmp(&other.max())..=self.max().cmp(&other.min());
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let passes = test(*possible.start());
        if orders.into_iter().filter(|order| possible.contains(order)).all(|order| test(order) == passes) {
            return Ok(i64::from(passes).into());
        }
        self.count_ways(work)?.chance_against(&other.count_ways(work)?, test, work)
    }

    /// Whether every outcome has the same chance in both rolls.
    pub(crate) fn same_odds(&self, other: &Self, work: &mut Work) -> Result<bool, MathError> {
        if (self.min(), self.max()) != (other.min(), other.max()) {
            return Ok(false);
        }
        work.spend(self.size())?;
        Ok(self == other || self.count_ways(work)?.is_same(&other.count_ways(work)?, work)?)
    }

    /// The distribution, not yet shared.
    pub(super) fn count_ways(&self, work: &mut Work) -> Result<Distribution, MathError> {
        work.spend(1 + self.0.terms.len())?;
        let mut sum: Option<Distribution> = None;
        let plain = |part: &Part| matches!(part, Part::Pool(pool) if pool.is_plain());
        let (pools, others): (Vec<_>, Vec<_>) = self.0.terms.iter().partition(|term| plain(&term.part));
        // Plain pools come last, since they can be added to anything die by die.
        for term in others.into_iter().chain(pools) {
            let signed = |own: Distribution, work: &mut Work| match term.negative {
                true => own.map(work, |outcome| -outcome),
                false => Ok(own),
            };
            sum = Some(match (sum, &term.part) {
                (None, part) => signed(part.distribution(work)?, work)?,
                (Some(sum), Part::Pool(pool)) if pool.is_plain() && term.negative => {
                    // `!` turns the order of the outcomes as `-` does, and cannot overflow.
                    pool.add_to(sum.map(work, |outcome| !outcome)?, work)?.map(work, |outcome| !outcome)?
                }
                (Some(sum), Part::Pool(pool)) if pool.is_plain() => pool.add_to(sum, work)?,
                (Some(sum), part) => sum.add(&signed(part.distribution(work)?, work)?, work)?,
            });
        }
        match (sum, self.0.constant) {
            (None, constant) => Ok(Distribution::certain(constant)),
            (Some(sum), 0) => Ok(sum),
            (Some(sum), constant) => sum.map(work, |outcome| outcome + constant),
        }
    }
}

impl Part {
    fn mean(&self, work: &mut Work) -> Result<Number, MathError> {
        let product = |left: &Number, right: &Number, work: &mut Work| {
            work.spend(1 + left.weight() + right.weight())?;
            left.multiply(right)
        };
        match self {
            Self::Pool(pool) if pool.keep == Keep::All => pool.mean_of_all(work),
            Self::Successes(counted) => counted.mean(work),
            Self::Product(left, right) => product(&left.mean(work)?, &right.mean(work)?, work),
            Self::Cases(cases) => cases.results.iter().try_fold(Number::from(0), |sum, (result, chance)| {
                let share = product(&result.mean(work)?, chance, work)?;
                work.spend(sum.weight() + share.weight())?;
                sum.add(&share)
            }),
            _ => self.distribution(work)?.mean(work),
        }
    }

    pub(super) fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        match self {
            Self::Successes(counted) => counted.distribution(work),
            Self::Reading(reading) => reading.distribution(work),
            Self::Pool(pool) => pool.distribution(work),
            Self::Product(left, right) => match right.as_constant() {
                Some(factor) => left.count_ways(work)?.map(work, |outcome| outcome * factor),
                None => left.count_ways(work)?.combine(&right.count_ways(work)?, work, |left, right| left * right),
            },
            Self::Quotient(dividend, by) => dividend.count_ways(work)?.map(work, |outcome| outcome.div_euclid(*by)),
            Self::Extreme(end, rolls) => {
                let turn = |outcome: i64| if *end == End::Lowest { !outcome } else { outcome };
                let mut best = rolls[0].count_ways(work)?.map(work, turn)?;
                for roll in &rolls[1..] {
                    best = best.maximum(&roll.count_ways(work)?.map(work, turn)?, work)?;
                }
                best.map(work, turn)
            }
            Self::Cases(cases) => {
                let shares = cases.results.iter().map(|(result, chance)| Ok((result.count_ways(work)?, chance)));
                Distribution::mixture(&shares.collect::<Result<Vec<_>, MathError>>()?, work)
            }
        }
    }
}

impl Pool {
    /// The mean of all the dice.
    fn mean_of_all(&self, work: &mut Work) -> Result<Number, MathError> {
        let Die::Numbered { sides, .. } = self.die else {
            let of_one = self.die.distribution(work)?.mean(work)?;
            work.spend(of_one.weight())?;
            return of_one.multiply(&self.count.into());
        };
        // Each further throw of a die happens `sides` times less often than the one before.
        let first_throws = Number::from(self.count * (sides + 1)).divide(&2.into())?;
        (1..self.die.throws()).try_fold(first_throws.clone(), |later, _| {
            work.spend(2 + later.weight())?;
            first_throws.add(&later.divide(&sides.into())?)
        })
    }
}
