//! Rolling a cell of the sheet, with the computer's dice or the player's own, and the odds against a target.

use serde::{Deserialize, Serialize};

use super::{Report, ReportedThrow};
use crate::{
    builder::{Builder, EditError, cell_ids::cells_of},
    dice::{Dice, Odds, Rolled, Roller},
    limit::Work,
    number::Number,
    sheet::Cell,
    value::Value,
};

/// The dice that a tap on a cell throws: those that it `rolls`, or else those that it is.
pub(crate) fn dice_of(cell: &Cell) -> Option<&Dice> {
    let own = if let Some(Value::Dice(dice)) = &cell.value { Some(dice) } else { None };
    cell.rolls.as_ref().or(own).filter(|dice| dice.as_constant().is_none())
}

/// What a player is asked to throw herself. She tells what the dice come to, and the arithmetic is done for her.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct OwnThrow {
    /// The dice without the arithmetic around them.
    pub dice: String,
    pub low: i64,
    pub high: i64,
    /// The number that is added, if that is all the arithmetic.
    pub added: i64,
}

impl OwnThrow {
    /// What is asked for a roll.
    pub fn of(roll: &Dice) -> Self {
        let (dice, added) = (roll.bare(), if roll.is_plain_sum() { roll.flat() } else { 0 });
        Self { dice: dice.in_brief(false), low: dice.min(), high: dice.max(), added }
    }

    /// The result of a roll whose dice have come to this.
    pub(super) fn total(roll: &Dice, shown: i64) -> Result<i64, EditError> {
        let bare = roll.bare();
        let (dice, low, high) = (bare.in_brief(false), bare.min(), bare.max());
        if !(low..=high).contains(&shown) {
            return Err(EditError::invalid(format!("{dice} comes to {low} at least, and {high} at most.")));
        }
        // The player is believed about a roll whose outcomes are too many to count.
        let all = bare.distribution(&mut Work::new());
        match all.map_or(true, |all| all.outcomes().any(|outcome| outcome == shown)) {
            true => Ok(roll.result_with(shown)),
            false => Err(EditError::invalid(format!("{dice} cannot come to {shown}."))),
        }
    }
}

/// The chances of a roll against a target. Some games want to reach it, and some to stay within it.
pub(crate) struct TargetOdds {
    pub at_least: Number,
    pub at_most: Number,
}

impl TargetOdds {
    /// The chances against this target.
    pub fn of(odds: &Odds, target: i64) -> Self {
        let from = |is_reached: &dyn Fn(i64) -> bool| {
            odds.at_least.iter().find(|it| is_reached(it.value)).map_or(Number::from(0), |it| it.chance.clone())
        };
        let at_most = Number::from(1).subtract(&from(&|value| value > target)).unwrap_or_else(|_| 1.into());
        Self { at_least: from(&|value| value >= target), at_most }
    }
}

impl Builder {
    /// The label and the dice of the cell with this id.
    pub fn rollable(&self, id: &str) -> Result<(String, &Dice), EditError> {
        let found = cells_of(self.sheet()).into_iter().find(|it| it.id == id);
        let found = found.and_then(|it| Some((it.label(), dice_of(it.cell)?)));
        found.ok_or_else(|| EditError::invalid("That roll is no longer on the sheet."))
    }

    /// Rolls the cell with this id from a seed, unless the player says what her own dice have `shown`.
    pub fn roll(&self, id: &str, shown: Option<i64>, seed: u64) -> Result<Report, EditError> {
        let (title, dice) = self.rollable(id)?;
        let rolled = match shown.map(|shown| OwnThrow::total(dice, shown)).transpose()? {
            Some(total) => Rolled { roll: dice.clone(), total, working: String::new(), dice: Vec::new() },
            None => Roller::new(seed).roll(dice),
        };
        Ok(Report { title, throws: vec![ReportedThrow::of(&rolled)], cell: Some(id.into()), ..Report::default() })
    }
}
