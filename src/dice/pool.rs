//! A handful of equal dice, such as `4d6kh3`.

use std::fmt;

use super::{End, Measures};
use crate::{limit::Limit, number::MathError};

/// How often one die may explode.
pub(super) const EXPLOSIONS: u32 = 9;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pool {
    pub count: i64,
    pub sides: i64,
    /// `All` whenever no die is dropped.
    pub keep: Keep,
    pub explodes: bool,
}

impl Pool {
    /// The pool, or nothing if no die of it counts. Keeping more dice than there are keeps them all.
    pub fn new(count: i64, sides: i64, keep: Keep, explodes: bool) -> Result<Option<Self>, MathError> {
        if count < 0 {
            return Err(MathError::Impossible("a roll cannot have fewer than zero dice"));
        }
        if sides < 1 {
            return Err(MathError::Impossible("a die needs at least one side"));
        }
        if let Keep::Highest(..0) | Keep::Lowest(..0) | Keep::DropHighest(..0) | Keep::DropLowest(..0) = keep {
            return Err(MathError::Impossible("a roll cannot keep or drop fewer than zero dice"));
        }
        Limit::Dice.check(count)?;
        Limit::Sides.check(sides)?;
        let pool = Self { count, sides, keep, explodes };
        let (_, kept) = pool.kept();
        Ok((kept > 0).then_some(if kept == count { Self { keep: Keep::All, ..pool } } else { pool }))
    }

    /// From which end dice are kept, and how many.
    pub fn kept(self) -> (End, i64) {
        let (end, kept) = match self.keep {
            Keep::All => (End::Highest, self.count),
            Keep::Highest(kept) => (End::Highest, kept),
            Keep::Lowest(kept) => (End::Lowest, kept),
            Keep::DropHighest(dropped) => (End::Lowest, self.count - dropped),
            Keep::DropLowest(dropped) => (End::Highest, self.count - dropped),
        };
        (end, kept.clamp(0, self.count))
    }

    /// The most times that one die is thrown.
    pub fn throws(self) -> u32 {
        if self.explodes { EXPLOSIONS + 1 } else { 1 }
    }

    /// Whether every die counts and none explodes.
    pub fn is_plain(self) -> bool {
        self.keep == Keep::All && !self.explodes
    }

    /// Its bounds and its size.
    pub fn measures(self) -> Measures {
        let (_, kept) = self.kept();
        let max = kept * self.sides * i64::from(self.throws());
        // A die with one side explodes every time.
        let min = if self.sides == 1 { max } else { kept };
        Measures { min, max, dice: self.count as usize, depth: 0, size: 1 }
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}d{}{}", self.count, self.sides, if self.explodes { "!" } else { "" })?;
        match self.keep {
            Keep::All => Ok(()),
            Keep::Highest(dice) => write!(out, "kh{dice}"),
            Keep::Lowest(dice) => write!(out, "kl{dice}"),
            Keep::DropHighest(dice) => write!(out, "dh{dice}"),
            Keep::DropLowest(dice) => write!(out, "dl{dice}"),
        }
    }
}
