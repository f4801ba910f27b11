//! `reroll` and `explode`, which change every die of a roll.

use std::sync::Arc;

use itertools::Itertools;

use super::{Branch, Change, Dice, Faces, Part, Pool, Term};
use crate::{limit::Work, number::MathError};

const MADE_BY_ROLL: MathError =
    MathError::Impossible("this roll is made by `roll(… for …)`, so the dice after its `in` must be changed there");

impl Dice {
    /// The same roll, in which each die that shows one of the faces is thrown again.
    pub(crate) fn changed(&self, change: Change, faces: &Faces, work: &mut Work) -> Result<Self, MathError> {
        work.spend(self.size())?;
        let term = |term: &Term| Ok(Term { negative: term.negative, part: term.part.changed(change, faces, work)? });
        let terms = self.0.terms.iter().map(term).collect::<Result<Vec<_>, MathError>>()?;
        Self::merged_sum(terms.iter(), self.0.constant)
    }
}

impl Part {
    fn changed(&self, change: Change, faces: &Faces, work: &mut Work) -> Result<Self, MathError> {
        let mut changed = |roll: &Dice| roll.changed(change, faces, work);
        Ok(match self {
            Self::Pool(pool) => Self::Pool(Pool { die: pool.die.changed(change, faces, work)?, ..*pool }),
            Self::Product(left, right) => Self::Product(changed(left)?, changed(right)?),
            Self::Quotient(dividend, by) => Self::Quotient(changed(dividend)?, *by),
            Self::Extreme(end, rolls) => Self::Extreme(*end, rolls.iter().map(changed).try_collect()?),
            Self::Successes(counted) => {
                let handful = changed(counted.handful.roll())?.as_handful().map_err(|_| MADE_BY_ROLL)?;
                Self::Successes(Arc::new(counted.of_other(handful, work)?))
            }
            // A reroll makes no new outcome possible, so each still finds its branch.
            Self::Cases(cases) if change == Change::Reroll && cases.written.is_none() => {
                let tree = cases.tree.rerolled(faces, work)?;
                Self::Cases(Arc::new(super::Cases::new(tree, None, work)?))
            }
            Self::Cases(_) | Self::Reading(_) => return Err(MADE_BY_ROLL),
        })
    }
}

impl Branch {
    fn rerolled(&self, faces: &Faces, work: &mut Work) -> Result<Self, MathError> {
        Ok(match self {
            Self::Again => Self::Again,
            Self::Result(result) => Self::Result(result.changed(Change::Reroll, faces, work)?),
            Self::Roll(roll, branches) => {
                let roll = roll.changed(Change::Reroll, faces, work)?;
                let branches = branches.iter().map(|(last, branch)| Ok((*last, branch.rerolled(faces, work)?)));
                Self::Roll(roll, branches.collect::<Result<_, MathError>>()?)
            }
        })
    }
}
