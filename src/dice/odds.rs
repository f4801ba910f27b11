//! The exact odds of a roll, as plain data.

use std::{collections::BTreeSet, fmt};

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde::Serialize;

use super::{Dice, Part, cost};
use crate::{
    limit::{Limit, Work},
    number::{MathError, Number},
};

/// The exact odds of a roll.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// The mean result.
    pub mean: Number,
    /// The lowest result.
    pub min: i64,
    /// The highest result.
    pub max: i64,
    /// Every possible result, rising, with the chance of rolling exactly that.
    pub outcomes: Vec<Outcome>,
    /// The same results, with the chance of rolling that or more.
    pub at_least: Vec<Outcome>,
}

/// A result with a chance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The result.
    pub value: i64,
    /// Above 0, and at most 1.
    pub chance: Number,
}

/// A roll is too large for its exact odds. The message names the limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OddsError(pub(crate) MathError);

impl fmt::Display for OddsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            MathError::Limit(limit) => write!(out, "the exact odds of this roll pass the limit of {limit}"),
            _ => out.write_str("the exact odds of this roll cannot be worked out"),
        }
    }
}

impl std::error::Error for OddsError {}

impl Dice {
    /// The exact chance of every result. A roll past a limit is refused before the work is done.
    pub fn odds(&self) -> Result<Odds, OddsError> {
        self.odds_within(&mut Work::new()).map_err(OddsError)
    }

    fn odds_within(&self, work: &mut Work) -> Result<Odds, MathError> {
        let distribution = self.count_ways(work)?;
        let mean = distribution.mean(work)?;
        let mut sides = BTreeSet::new();
        self.collect_sides(&mut sides);
        let total = FactoredTotal::new(&distribution.total, &sides, work)?;
        let count = distribution.ways.len();
        work.spend(total.cost_of_fractions(2 * count))?;
        let (mut outcomes, mut at_least) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut remaining = distribution.total.clone();
        for (value, ways) in distribution.ways {
            at_least.push(Outcome { value, chance: total.fraction(remaining.clone())? });
            remaining -= &ways;
            outcomes.push(Outcome { value, chance: total.fraction(ways)? });
        }
        Ok(Odds { mean, min: self.min(), max: self.max(), outcomes, at_least })
    }

    fn collect_sides(&self, sides: &mut BTreeSet<i64>) {
        for term in &self.0.terms {
            match &term.part {
                Part::Pool(pool) => drop(sides.insert(pool.die.sides())),
                part => part.operands().into_iter().for_each(|operand| operand.collect_sides(sides)),
            }
        }
    }
}

/// A total of ways with its prime factors, by which fractions are reduced far faster than by a greatest common divisor.
struct FactoredTotal<'a> {
    total: &'a BigUint,
    /// The primes of the dice's sides, each with how often it divides the total.
    primes: Vec<(u64, u32)>,
    /// What is left of the total without them. It is 1 unless something is rolled again.
    rest: BigUint,
}

impl<'a> FactoredTotal<'a> {
    fn new(total: &'a BigUint, sides: &BTreeSet<i64>, work: &mut Work) -> Result<Self, Limit> {
        work.spend(sides.len() * 32)?;
        let primes: BTreeSet<u64> = sides.iter().flat_map(|sides| prime_factors(sides.unsigned_abs())).collect();
        let size = cost::words(total);
        work.spend(cost::multiplying(primes.len() + 2 * size, size, 8))?;
        let mut rest = total.clone();
        let primes = primes.into_iter().map(|prime| (prime, divide_out(&mut rest, prime, u32::MAX))).collect();
        Ok(Self { total, primes, rest })
    }

    /// The steps for making so many fractions, and for keeping them.
    fn cost_of_fractions(&self, count: usize) -> usize {
        let size = cost::words(self.total);
        let rest = if self.rest.is_one() { 0 } else { cost::reducing(cost::words(&self.rest)) };
        let dividing = cost::multiplying(count.saturating_mul(self.primes.len()), size, 8);
        count
            .saturating_mul(1 + size + rest)
            .saturating_add(dividing)
            .saturating_add(cost::multiplying(count, size, size))
    }

    /// So many ways, more than none, out of the total.
    fn fraction(&self, mut ways: BigUint) -> Result<Number, MathError> {
        let mut common = BigUint::one();
        if !self.rest.is_one() {
            common = self.rest.gcd(&(&ways % &self.rest));
            ways /= &common;
        }
        for &(prime, most) in &self.primes {
            let times = divide_out(&mut ways, prime, most);
            if times > 0 {
                common *= BigUint::from(prime).pow(times);
            }
        }
        Number::from_big(BigRational::new_raw(ways.into(), (self.total / common).into()))
    }
}

/// Divides a number above 0 by a prime as often as it goes, up to `most` times, and says how often.
fn divide_out(number: &mut BigUint, prime: u64, most: u32) -> u32 {
    let mut times = 0;
    while times < most {
        // One pass over the number tests as high a power as a word holds.
        let tried = u64::MAX.ilog(prime).min(most - times);
        let remainder = (&*number % prime.pow(tried)).to_u64().unwrap_or_default();
        let found = (1..=tried).take_while(|power| (remainder % prime.pow(*power)).is_zero()).count() as u32;
        if found > 0 {
            *number /= prime.pow(found);
        }
        times += found;
        if found < tried {
            break;
        }
    }
    times
}

/// The prime factors of a number of sides.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    for divisor in 2..=number.isqrt() {
        while number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
