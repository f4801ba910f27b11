//! Counts the ways in which a pool of dice comes up.
//!
//! A *row* holds the ways of consecutive whole numbers. Read as the coefficients of a polynomial, the row of a sum
//! is the product of its terms' rows.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::{
    Die, Distribution, End, Keep, Pool, chain,
    cost::{self, words},
};
use crate::{
    limit::{Limit, Work},
    number::MathError,
};

impl Pool {
    /// The distribution of the kept dice's sum.
    pub(super) fn distribution(&self, work: &mut Work) -> Result<Distribution, MathError> {
        let (measures, count) = (self.measures()?, self.count as usize);
        if self.die.sides() == 1 {
            return Ok(Distribution::certain(measures.min));
        }
        if self.keep == Keep::All && !matches!(self.die, Die::Numbered { .. }) {
            return self.die.distribution(work)?.repeated(count, work);
        }
        let span = usize::try_from(measures.max - measures.min + 1).unwrap_or(usize::MAX);
        // The few sums that exploding dice cannot make are only left out at the end.
        let impossible = if self.die.throws() > 1 { chain::LONGEST as usize - 1 } else { 0 };
        Limit::Outcomes.check(span.saturating_sub(impossible))?;
        let total = self.total(work)?;
        let size = words(&total);
        work.spend(cost::storing(span, size))?;
        let row = match (self.keep, self.kept()) {
            (Keep::All, _) if count == 1 => self.row_of_one(work)?,
            _ if self.is_plain() => plain_sum(count, self.die.sides() as usize, size, work)?,
            (Keep::All, _) => power(&self.row_of_one(work)?, count, size, work)?,
            (_, (End::Highest, kept)) => highest(&self.row_of_one(work)?, count, kept as usize, size, work)?,
            (_, (End::Lowest, kept)) => {
                reversed(highest(&reversed(self.row_of_one(work)?), count, kept as usize, size, work)?)
            }
        };
        Distribution::from_row(measures.min, row, total)
    }

    /// Adds this plain pool to a distribution: die by die, or as a whole where that is less work.
    pub(super) fn add_to(&self, so_far: Distribution, work: &mut Work) -> Result<Distribution, MathError> {
        let (count, sides) = (self.count as usize, self.die.sides() as usize);
        let own_span = count.saturating_mul(sides - 1).saturating_add(1);
        Limit::Outcomes.check(own_span.saturating_add(so_far.ways.len() - 1))?;
        let own_total = self.total(work)?;
        let total = &so_far.total * &own_total;
        Limit::FractionBits.check(total.bits())?;
        let span = so_far.span().saturating_add(own_span - 1);
        let die_by_die = cost::adding(span.saturating_mul(2 * count), words(&total));
        let whole = cost::multiplying(own_span.saturating_mul(so_far.ways.len()), so_far.words(), words(&own_total));
        if span > Limit::Outcomes.maximum() || whole < die_by_die {
            return so_far.add(&self.distribution(work)?, work);
        }
        work.spend(cost::storing(span, words(&total)).saturating_add(die_by_die))?;
        let (first, mut row) = (so_far.lowest() + self.count, so_far.into_row());
        (0..count).for_each(|_| add_fair_die(&mut row, sides));
        Distribution::from_row(first, row, total)
    }

    /// In how many equally likely ways the pool can fall.
    fn total(&self, work: &mut Work) -> Result<BigUint, MathError> {
        let throws = self.count as u32 * self.die.throws();
        let least_bits = throws * self.die.sides().ilog2();
        Limit::FractionBits.check(least_bits)?;
        let size = least_bits as usize / 64 + 1;
        work.spend(cost::multiplying(2, size, size))?;
        let total = BigUint::from(self.die.sides() as u64).pow(throws);
        Limit::FractionBits.check(total.bits())?;
        Ok(total)
    }

    /// The row of one die, from its lowest total.
    fn row_of_one(&self, work: &mut Work) -> Result<Vec<BigUint>, MathError> {
        let Die::Numbered { sides, .. } = self.die else { return Ok(self.die.distribution(work)?.into_row()) };
        let mut row = Vec::new();
        for throws_left in (0..self.die.throws()).rev() {
            let ways = BigUint::from(sides as u64).pow(throws_left);
            row.extend(std::iter::repeat_n(ways.clone(), sides as usize - 1));
            row.push(if throws_left == 0 { ways } else { BigUint::ZERO });
        }
        Ok(row)
    }
}

impl Distribution {
    /// The sum of so many independent rolls like this one, at least one.
    pub(super) fn repeated(self, count: usize, work: &mut Work) -> Result<Self, MathError> {
        if count == 1 {
            return Ok(self);
        }
        let least_bits = (self.total.bits() as usize - 1) * count;
        Limit::FractionBits.check(least_bits)?;
        // A row would hold little but zeros.
        if self.span() > 8 * self.ways.len() {
            let half = self.clone().repeated(count / 2, work)?;
            let even = half.add(&half, work)?;
            return if count.is_multiple_of(2) { Ok(even) } else { even.add(&self, work) };
        }
        let (span, size) = ((self.span() - 1).saturating_mul(count).saturating_add(1), least_bits / 64 + 1);
        Limit::Outcomes.check(span)?;
        work.spend(cost::storing(span, size) + cost::multiplying(2, size, size))?;
        let (first, total) = (self.lowest() * count as i64, self.total.pow(count as u32));
        Limit::FractionBits.check(total.bits())?;
        Self::from_row(first, power(&self.into_row(), count, words(&total), work)?, total)
    }
}

fn reversed(mut row: Vec<BigUint>) -> Vec<BigUint> {
    row.reverse();
    row
}

/// The row of `count` fair dice, in three multiplications an outcome.
///
/// The row is `P = ((1 - x^s) / (1 - x))^n`, so `(1 - x)(1 - x^s) P' = n P (1 - s x^(s-1) + (s - 1) x^s)`. Comparing
/// coefficients gives each from three earlier ones. The second half mirrors the first.
fn plain_sum(count: usize, sides: usize, size: usize, work: &mut Work) -> Result<Vec<BigUint>, Limit> {
    let last = count * (sides - 1);
    work.spend(cost::multiplying(3 * last, size, 1))?;
    let mut row = Vec::with_capacity(last + 1);
    row.push(BigUint::one());
    for at in 1..=last / 2 {
        let mut ways = &row[at - 1] * (at - 1 + count);
        if at > sides {
            ways += &row[at - sides - 1] * (last + sides + 1 - at);
        }
        if at >= sides {
            ways -= &row[at - sides] * (count * sides + sides - at);
        }
        row.push(ways / at);
    }
    for at in row.len()..=last {
        row.push(row[last - at].clone());
    }
    Ok(row)
}

/// The row of `count` dice of any kind whose first face is possible.
///
/// For `P = D^n`, comparing the coefficients of `D P' = n D' P` gives each from the earlier ones.
fn power(die: &[BigUint], count: usize, size: usize, work: &mut Work) -> Result<Vec<BigUint>, Limit> {
    let last = count * (die.len() - 1);
    work.spend(cost::multiplying(last.saturating_mul(die.len()), size, words(&die[0]) + 1))?;
    let die: Vec<BigInt> = die.iter().cloned().map(BigInt::from).collect();
    let mut row = vec![die[0].pow(count as u32)];
    for at in 1..=last {
        let faces = die.iter().enumerate().skip(1).take(at);
        let sum: BigInt =
            faces.map(|(face, ways)| ways * (((count + 1) * face) as i64 - at as i64) * &row[at - face]).sum();
        row.push(sum / (&die[0] * at));
    }
    Ok(row.into_iter().map(|ways| ways.into_parts().1).collect())
}

/// The row of the highest `kept` of `count` dice.
///
/// Let the lowest kept die show a certain face. Then fewer than `kept` dice show more, and the sum is `kept` times
/// that face plus what those dice show beyond it. Horner's rule adds up the cases for each number of such dice.
fn highest(die: &[BigUint], count: usize, kept: usize, size: usize, work: &mut Work) -> Result<Vec<BigUint>, Limit> {
    let is_fair = die.iter().all(One::is_one);
    // Over all faces and all rounds of Horner's rule, so many numbers of ways are passed through.
    let passed = (die.len().saturating_mul(die.len()) / 2).saturating_mul(kept * (kept - 1) / 2);
    work.spend(match is_fair {
        true => cost::adding(passed.saturating_mul(4), size),
        false => cost::multiplying(passed.saturating_mul(die.len()), size, 2),
    })?;
    work.spend(cost::multiplying(die.len().saturating_mul(4 * kept + 4), size / 2 + 1, size / 2 + 1))?;
    let mut row = vec![BigUint::ZERO; kept * (die.len() - 1) + 1];
    let mut below = BigUint::ZERO;
    for (face, at_face) in die.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
        let higher_faces = &die[face + 1..];
        let mut beyond = Vec::new();
        for ways in ways_by_higher_dice(count, kept, at_face, &below) {
            if higher_faces.is_empty() {
                beyond.clear();
            } else if is_fair && !beyond.is_empty() {
                add_fair_die(&mut beyond, higher_faces.len());
            } else if !beyond.is_empty() {
                beyond = product(&beyond, higher_faces);
            }
            beyond.insert(0, ways);
        }
        row[kept * face..].iter_mut().zip(beyond).for_each(|(sum, ways)| *sum += ways);
        below += at_face;
    }
    Ok(row)
}

/// For `kept - 1` dice above a face down to none: the ways to pick those dice, times the ways for all the others to
/// show at most that face with no more below it than are dropped.
fn ways_by_higher_dice(count: usize, kept: usize, at_face: &BigUint, below: &BigUint) -> Vec<BigUint> {
    let dropped = count - kept;
    let at_most = at_face + below;
    let mut allowed = at_most.pow(dropped as u32);
    // The ways in which the next die is one too many below the face.
    let mut spoilt = below.pow(dropped as u32 + 1);
    let mut all = Vec::with_capacity(kept);
    for others in dropped + 1..=count {
        allowed = allowed * &at_most - &spoilt;
        spoilt = spoilt * at_face * others / (others - dropped);
        all.push(allowed.clone());
    }
    let mut picks = BigUint::one();
    for (higher, ways) in all.iter_mut().rev().enumerate() {
        *ways *= &picks;
        picks = picks * (count - higher) / (higher + 1);
    }
    all
}

/// Adds a fair die to a row by a sliding window: running sums, less those of `sides` places earlier.
fn add_fair_die(row: &mut Vec<BigUint>, sides: usize) {
    row.resize(row.len() + sides - 1, BigUint::ZERO);
    for at in 1..row.len() {
        let (earlier, later) = row.split_at_mut(at);
        later[0] += &earlier[at - 1];
    }
    for at in (sides..row.len()).rev() {
        let (earlier, later) = row.split_at_mut(at);
        later[0] -= &earlier[at - sides];
    }
}

/// The row of the sum of two rows.
fn product(left: &[BigUint], right: &[BigUint]) -> Vec<BigUint> {
    let mut row = vec![BigUint::ZERO; left.len() + right.len() - 1];
    for (at, left_ways) in left.iter().enumerate() {
        row[at..].iter_mut().zip(right).for_each(|(sum, right_ways)| *sum += left_ways * right_ways);
    }
    row
}
