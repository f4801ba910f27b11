//! A sum of dice, taken as the dice that it is made of: what `pool` and `successes` take.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Dice, Die, Distribution, Faces, Keep, Part};
use crate::{limit::Work, number::MathError};

/// A roll that only adds dice up, all of which count.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Handful(Dice);

/// Why a roll is no [`Handful`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoHandful {
    /// It is this number, without any dice.
    Number(i64),
    /// This number is added to it.
    Flat(i64),
    /// Only some of its dice are kept.
    Kept,
    /// Some of its dice are subtracted.
    Subtracted,
}

/// What counts as one die of a handful.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member<'a> {
    Die(&'a Die),
    /// Any other roll, such as `max(d8, d6)`.
    Roll(&'a Part),
}

impl Dice {
    /// The dice of this sum. The roll that is always 0 has none.
    pub(crate) fn as_handful(&self) -> Result<Handful, NoHandful> {
        let mut terms = self.0.terms.iter();
        match self.0.constant {
            _ if terms.clone().any(|term| matches!(&term.part, Part::Pool(pool) if pool.keep != Keep::All)) => {
                Err(NoHandful::Kept)
            }
            _ if terms.any(|term| term.negative) => Err(NoHandful::Subtracted),
            0 => Ok(Handful(self.clone())),
            number if self.0.terms.is_empty() => Err(NoHandful::Number(number)),
            flat => Err(NoHandful::Flat(flat)),
        }
    }
}

impl Handful {
    /// The sum of its dice.
    pub fn roll(&self) -> &Dice {
        &self.0
    }

    /// How many dice it has.
    pub fn count(&self) -> usize {
        self.members().map(|(_, count)| count).sum()
    }

    /// Its dice in the order in which they are written, each with how many there are of it.
    pub(super) fn members(&self) -> impl Iterator<Item = (Member<'_>, usize)> {
        self.0.0.terms.iter().map(|term| match &term.part {
            Part::Pool(pool) => (Member::Die(&pool.die), pool.count as usize),
            other => (Member::Roll(other), 1),
        })
    }

    /// Its different dice, each with how many there are of it.
    pub(super) fn different_members(&self) -> IndexMap<Member<'_>, usize, FxBuildHasher> {
        let mut different = IndexMap::default();
        self.members().for_each(|(member, count)| *different.entry(member).or_default() += count);
        different
    }
}

impl Member<'_> {
    pub fn distribution(self, work: &mut Work) -> Result<Distribution, MathError> {
        match self {
            Self::Die(die) => die.distribution(work),
            Self::Roll(part) => part.distribution(work),
        }
    }

    /// The totals that it can show.
    pub fn shown(self, work: &mut Work) -> Result<Faces, MathError> {
        match self {
            Self::Die(die) => die.shown(work),
            Self::Roll(part) => Ok(Faces::of(part.distribution(work)?.outcomes())),
        }
    }
}
