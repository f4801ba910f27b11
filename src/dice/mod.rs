//! Rolls not yet made, and their exact distributions.
//!
//! A roll is a sum of terms and a constant. Its bounds and its size are checked whenever one is built, so that
//! whatever walks it later can neither overflow nor run long. Nothing is cached: the same question always counts as
//! the same work.

mod arithmetic;
mod branches;
mod by_hand;
mod chain;
mod chance;
mod changes;
mod cost;
mod die;
mod display;
mod distribution;
mod face_by_face;
mod faces;
mod features;
mod handful;
mod notation;
mod odds;
mod pool;
mod pool_dice;
mod pool_distribution;
mod reading;
mod rolled;
mod roller;
mod successes;
mod summaries;
#[cfg(test)]
mod tests;
mod ways_table;

use std::sync::Arc;

pub(crate) use branches::Branch;
use branches::Cases;
pub(crate) use die::Change;
use die::Die;
pub(crate) use distribution::Distribution;
pub(crate) use faces::Faces;
pub(crate) use features::{Feature, Features, UNCAPPED, longest_run};
pub(crate) use handful::{Handful, NoHandful};
pub(crate) use notation::WORK_FOR_MEANS;
pub use odds::{Odds, OddsError, Outcome};
pub(crate) use pool::Keep;
use pool::Pool;
pub(crate) use pool_dice::{PoolDice, PoolResults};
use reading::Reading;
pub use rolled::{Rolled, RolledDie};
pub use roller::Roller;
use successes::Successes;

use crate::{limit::Limit, number::MathError};

/// A roll not yet made, such as `7d6 + 7`. It is shown as it would be written, and is cheap to clone.
///
/// Two rolls are equal when they are shown alike; `max(1d20, 1d20)` and `2d20kh1` only have the same odds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dice(Arc<Sum>);

/// Independent terms, in the order in which they were written, and a constant.
#[derive(PartialEq, Eq, Hash)]
struct Sum {
    measures: Measures,
    constant: i64,
    terms: Vec<Term>,
}

/// Something rolled, which is added or subtracted.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Term {
    negative: bool,
    part: Part,
}

/// Something rolled that is no sum.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Pool(Pool),
    /// A constant factor stands on the right, and is at least 2.
    Product(Dice, Dice),
    /// Rounded down. The divisor is at least 2.
    Quotient(Dice, i64),
    /// The lowest or the highest of two or more rolls.
    Extreme(End, Arc<[Dice]>),
    Cases(Arc<Cases>),
    Successes(Arc<Successes>),
    Reading(Arc<Reading>),
}

/// Which end of several results is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum End {
    Lowest,
    Highest,
}

/// What is known of a roll without its distribution.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Measures {
    min: i64,
    max: i64,
    /// The most dice that are thrown, before any explode.
    dice: usize,
    /// How many parts stand inside each other.
    depth: usize,
    /// How many parts there are, a shared one counted each time.
    size: usize,
}

impl Dice {
    /// The lowest possible result.
    pub fn min(&self) -> i64 {
        self.0.measures.min
    }

    /// The highest possible result.
    pub fn max(&self) -> i64 {
        self.0.measures.max
    }

    /// The roll that throws no dice and always gives this.
    pub(crate) fn constant(constant: i64) -> Self {
        Self(Arc::new(Sum { measures: Measures::between(constant, constant), constant, terms: Vec::new() }))
    }

    /// So many dice with so many sides. Zero dice roll 0.
    pub(crate) fn pool(count: i64, sides: i64, keep: Keep, explodes: bool) -> Result<Self, MathError> {
        Self::of_equal_dice(count, Die::Numbered { sides, explodes }, keep)
    }

    /// So many dice with these faces. One that is listed twice is twice as likely.
    pub(crate) fn with_faces(count: i64, faces: Vec<i64>) -> Result<Self, MathError> {
        Self::of_equal_dice(count, Die::listed(faces), Keep::All)
    }

    fn of_equal_dice(count: i64, die: Die, keep: Keep) -> Result<Self, MathError> {
        Pool::new(count, die, keep)?.map_or(Ok(Self::constant(0)), |pool| Self::of(Part::Pool(pool)))
    }

    /// The whole number that is added to the rest of the roll.
    pub(crate) fn flat(&self) -> i64 {
        self.0.constant
    }

    /// The roll without that number.
    pub(crate) fn without_flat(&self) -> Result<Self, MathError> {
        Self::sum(self.0.terms.clone(), 0)
    }

    /// How many dice the first dice term has, or 0 without one.
    pub(crate) fn count(&self) -> i64 {
        self.first_pool().map_or(0, |pool| pool.count)
    }

    /// How many sides the dice of the first dice term have, or 0 without one.
    pub(crate) fn sides(&self) -> i64 {
        self.first_pool().map_or(0, |pool| pool.die.sides())
    }

    /// The result, if no dice are thrown.
    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.0.terms.is_empty().then_some(self.0.constant)
    }

    /// The most dice that are thrown, before any explode.
    pub(crate) fn thrown(&self) -> usize {
        self.0.measures.dice
    }

    /// The steps of work that one operation on this roll counts as.
    pub(crate) fn size(&self) -> usize {
        self.0.measures.size + 1
    }

    /// The sum of these, unless it passes a limit or could overflow.
    fn sum(terms: Vec<Term>, constant: i64) -> Result<Self, MathError> {
        let mut measures = Measures::between(constant, constant);
        // These bound the sum of any of the terms, so that they can later be added in any order.
        let (mut lowest, mut highest) = (constant.min(0), constant.max(0));
        for term in &terms {
            let part = term.part.measures()?;
            let (min, max) =
                if term.negative { (negated(part.max)?, negated(part.min)?) } else { (part.min, part.max) };
            lowest = lowest.checked_add(min.min(0)).ok_or(MathError::Overflow)?;
            highest = highest.checked_add(max.max(0)).ok_or(MathError::Overflow)?;
            measures = Measures { min: measures.min + min, max: measures.max + max, ..measures.beside(part) };
        }
        Limit::Dice.check(measures.dice)?;
        Limit::Nesting.check(measures.depth)?;
        Limit::Outcomes.check(measures.size)?;
        Ok(Self(Arc::new(Sum { measures, constant, terms })))
    }

    /// The roll that is this part alone.
    fn of(part: Part) -> Result<Self, MathError> {
        Self::sum(vec![Term { negative: false, part }], 0)
    }

    /// The part that is the whole roll, if nothing is added to it or subtracted.
    fn lone_part(&self) -> Option<&Part> {
        match (&self.0.terms[..], self.0.constant) {
            ([Term { negative: false, part }], 0) => Some(part),
            _ => None,
        }
    }

    fn first_pool(&self) -> Option<&Pool> {
        match &self.0.terms.first()?.part {
            Part::Pool(pool) => Some(pool),
            part => part.operands().into_iter().find_map(Self::first_pool),
        }
    }
}

impl Part {
    /// The rolls directly inside, in the order in which they are shown.
    fn operands(&self) -> Vec<&Dice> {
        match self {
            Self::Pool(_) => Vec::new(),
            Self::Product(left, right) => vec![left, right],
            Self::Quotient(dividend, _) => vec![dividend],
            Self::Extreme(_, rolls) => rolls.iter().collect(),
            Self::Cases(cases) => cases.operands(),
            Self::Successes(counted) => vec![counted.handful.roll()],
            Self::Reading(reading) => vec![reading.results.handful.roll()],
        }
    }

    fn measures(&self) -> Result<Measures, MathError> {
        let (min, max) = match self {
            Self::Pool(pool) => return pool.measures(),
            Self::Successes(counted) => counted.bounds,
            Self::Reading(reading) => reading.bounds(),
            Self::Cases(cases) => return Ok(cases.measures),
            Self::Product(left, right) => {
                let (mut min, mut max) = (i64::MAX, i64::MIN);
                for (left, right) in itertools::iproduct!([left.min(), left.max()], [right.min(), right.max()]) {
                    let corner = left.checked_mul(right).ok_or(MathError::Overflow)?;
                    (min, max) = (min.min(corner), max.max(corner));
                }
                (min, max)
            }
            Self::Quotient(dividend, by) => (dividend.min().div_euclid(*by), dividend.max().div_euclid(*by)),
            Self::Extreme(end, rolls) => (end.of(rolls.iter().map(Dice::min)), end.of(rolls.iter().map(Dice::max))),
        };
        let operands = self.operands().into_iter().map(|operand| operand.0.measures);
        let inside = operands.fold(Measures::between(min, max), Measures::beside);
        let (own_size, dice) = match self {
            Self::Successes(counted) => {
                // Chains inside chains multiply, so their dice are counted in full.
                let has_long_chains = counted.again.bounds().is_some() && inside.depth > 0;
                let dice = if has_long_chains { inside.dice * chain::LONGEST as usize } else { inside.dice };
                (counted.faces.size() + counted.again.size(), dice)
            }
            Self::Reading(reading) => (reading.outcomes.len() / 4, inside.dice),
            _ => (0, inside.dice),
        };
        Ok(Measures { depth: inside.depth + 1, size: inside.size + own_size + 1, dice, ..inside })
    }
}

impl End {
    /// The lowest or the highest of these, or 0 of none.
    fn of(self, results: impl Iterator<Item = i64>) -> i64 {
        results.reduce(if self == Self::Lowest { i64::min } else { i64::max }).unwrap_or(0)
    }
}

impl Measures {
    /// These bounds, and no dice yet.
    fn between(min: i64, max: i64) -> Self {
        Self { min, max, dice: 0, depth: 0, size: 0 }
    }

    /// The same bounds, with the dice and the parts of another roll counted too.
    fn beside(self, other: Self) -> Self {
        Self { dice: self.dice + other.dice, depth: self.depth.max(other.depth), size: self.size + other.size, ..self }
    }
}

/// The number with its sign turned.
fn negated(number: i64) -> Result<i64, MathError> {
    number.checked_neg().ok_or(MathError::Overflow)
}
