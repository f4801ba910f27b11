//! A handful of equal dice, such as `4d6kh3`.

use std::fmt;

use itertools::Itertools;

use super::{Change, Die, End, Measures};
use crate::{limit::Limit, number::MathError};

/// A die that may be thrown this often counts as one more die against the limit.
const THROWS_PER_DIE: usize = 100;

/// Which dice of a pool count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    All,
    Highest(i64),
    Lowest(i64),
    DropHighest(i64),
    DropLowest(i64),
}

/// Equal dice, of which at least one counts. A die that explodes is kept or dropped with all that it added.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pool {
    pub count: i64,
    pub die: Die,
    /// `All` whenever no die is dropped.
    pub keep: Keep,
}

impl Pool {
    /// The pool, or nothing if no die of it counts. Keeping more dice than there are keeps them all.
    pub fn new(count: i64, die: Die, keep: Keep) -> Result<Option<Self>, MathError> {
        if count < 0 {
            return Err(MathError::Impossible("a roll cannot have fewer than zero dice"));
        }
        if die.sides() < 1 {
            return Err(MathError::Impossible("a die needs at least one side"));
        }
        if let Keep::Highest(..0) | Keep::Lowest(..0) | Keep::DropHighest(..0) | Keep::DropLowest(..0) = keep {
            return Err(MathError::Impossible("a roll cannot keep or drop fewer than zero dice"));
        }
        Limit::Dice.check(count)?;
        Limit::Sides.check(die.sides())?;
        let pool = Self { count, die, keep };
        let (_, kept) = pool.kept();
        Ok((kept > 0).then_some(if kept == count { Self { keep: Keep::All, ..pool } } else { pool }))
    }

    /// One die by itself.
    pub fn of_one(die: Die) -> Self {
        Self { count: 1, die, keep: Keep::All }
    }

    /// From which end dice are kept, and how many.
    pub fn kept(&self) -> (End, i64) {
        let (end, kept) = match self.keep {
            Keep::All => (End::Highest, self.count),
            Keep::Highest(kept) => (End::Highest, kept),
            Keep::Lowest(kept) => (End::Lowest, kept),
            Keep::DropHighest(dropped) => (End::Lowest, self.count - dropped),
            Keep::DropLowest(dropped) => (End::Highest, self.count - dropped),
        };
        (end, kept.clamp(0, self.count))
    }

    /// Whether every die counts, is numbered from 1 and is thrown once.
    pub fn is_plain(&self) -> bool {
        self.keep == Keep::All && matches!(self.die, Die::Numbered { explodes: false, .. })
    }

    /// Its bounds and its size.
    pub fn measures(&self) -> Result<Measures, MathError> {
        let ((_, kept), (lowest, highest)) = (self.kept(), self.die.bounds());
        let (min, max) = kept.checked_mul(lowest).zip(kept.checked_mul(highest)).ok_or(MathError::Overflow)?;
        let dice = self.count as usize * (self.die.throws() as usize).div_ceil(THROWS_PER_DIE);
        Ok(Measures { min, max, dice, depth: 0, size: self.die.size() })
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.die {
            Die::Numbered { sides, explodes } => {
                write!(out, "{}d{sides}{}", self.count, if *explodes { "!" } else { "" })?
            }
            Die::Listed(faces) => write!(out, "dice({}, [{}])", self.count, faces.iter().format(", "))?,
            Die::Changed(changed) => {
                let function = if changed.change == Change::Reroll { "reroll" } else { "explode" };
                return write!(out, "{function}({}, {})", Self { die: changed.die.clone(), ..*self }, changed.faces);
            }
        }
        match self.keep {
            Keep::All => Ok(()),
            Keep::Highest(dice) => write!(out, "kh{dice}"),
            Keep::Lowest(dice) => write!(out, "kl{dice}"),
            Keep::DropHighest(dice) => write!(out, "dh{dice}"),
            Keep::DropLowest(dice) => write!(out, "dl{dice}"),
        }
    }
}
