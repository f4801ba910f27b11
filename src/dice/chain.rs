//! A chain of throws of one die, in which some faces lead to another throw. Each throw adds something to the result.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Distribution, cost, distribution::Tally};
use crate::{limit::Work, number::MathError};

/// The most throws in a chain: the first, and nine more.
pub(super) const LONGEST: u32 = 10;

/// The least and the most that some throws add, if there are any such throws.
type Bounds = Option<(i64, i64)>;

/// The lowest and the highest result, from what a throw adds that ends the chain and one that leads on.
pub(super) fn bounds(ending: Bounds, leading_on: Bounds) -> Result<(i64, i64), MathError> {
    let either = |one: Bounds, other: Bounds| {
        one.into_iter().chain(other).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).unwrap_or_default()
    };
    let last_throw = either(ending, leading_on);
    let Some((least, most)) = leading_on else { return Ok(last_throw) };
    (1..LONGEST).try_fold(last_throw, |later, _| {
        let longer = least.checked_add(later.0).zip(most.checked_add(later.1)).ok_or(MathError::Overflow)?;
        Ok(either(ending, Some(longer)))
    })
}

/// The distribution of the result. `throw` says of a face what it adds, and whether it leads on.
pub(super) fn distribution(
    die: &Distribution,
    throw: impl Fn(i64) -> (i64, bool),
    work: &mut Work,
) -> Result<Distribution, MathError> {
    work.spend(cost::storing(die.ways.len(), die.words()))?;
    let alike = die.ways.iter().map(|(face, ways)| (throw(*face), ways)).into_group_map();
    let throws = alike.into_iter().map(|(throw, ways)| (throw, ways.into_iter().sum::<BigUint>())).collect_vec();
    let leading_on = throws.iter().filter(|((_, leads_on), _)| *leads_on).count();
    let mut later = Distribution::certain(0);
    for _ in 0..if leading_on == 0 { 1 } else { LONGEST } {
        let products = leading_on.saturating_mul(later.ways.len()).saturating_add(throws.len());
        work.spend(cost::multiplying(products, die.words(), later.words()).saturating_add(products / 2))?;
        let mut tally = Tally::new(die.joint_total(&later)?);
        for ((added, leads_on), ways) in &throws {
            if *leads_on {
                later.ways.iter().try_for_each(|(more, more_ways)| tally.add(added + more, ways * more_ways, work))?;
            } else {
                tally.add(*added, ways * &later.total, work)?;
            }
        }
        later = tally.finish();
    }
    Ok(later)
}
