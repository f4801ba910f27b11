//! The exact odds of a formula.

use serde::Serialize;

use super::{Rollable, cells_at, nothing_to_roll, row_in_words};
use crate::{
    Character, Dice, Error, Number, Odds, Value,
    eval::{Evaluator, Fault, Outcome},
    limit::Limit,
    program::TableId,
    source::Span,
};

/// The exact odds of a formula. It is serialized as `rules odds --format json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Chances {
    /// The formula is a roll of dice.
    #[non_exhaustive]
    Dice {
        /// The roll.
        roll: Dice,
        /// The chance of each of its results.
        #[serde(flatten)]
        odds: Odds,
    },
    /// The formula is a probability, such as `chance(d20 >= 15)`.
    #[non_exhaustive]
    Probability {
        /// From 0 to 1.
        chance: Number,
    },
    /// The formula is a random table.
    Table(TableOdds),
}

/// The chance of each row of a random table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableOdds {
    /// The table's name.
    pub table: String,
    /// Its label.
    pub label: String,
    /// What is rolled on it.
    pub roll: Dice,
    /// Its rows, rising. Neighbours that say the same are one.
    pub rows: Vec<RowOdds>,
}

/// A row of a random table with its chance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RowOdds {
    /// The lowest roll that gives it.
    pub from: i64,
    /// The highest roll that gives it.
    pub to: i64,
    /// Its cells in words. A table that it leads to stands as `[roll on Potions]`.
    pub result: String,
    /// The chance of rolling it.
    pub chance: Number,
}

impl Character {
    /// The exact odds of dice such as `4d6kh3`, of a probability, or of a random table by its name.
    ///
    /// # Errors
    /// The formula has an error or no value, is none of these, or is past a limit.
    pub fn odds(&mut self, formula: &str) -> Result<Chances, Error> {
        self.with_rollable(formula, |evaluator, value, span| {
            let of_dice = |roll: Dice| Ok(Chances::Dice { odds: odds_of(&roll, span)?, roll });
            if let Some(table) = value.table() {
                return table_odds(evaluator, table, span).map(Chances::Table);
            }
            match value.unrolled(evaluator.program) {
                Value::Dice(roll) => of_dice(roll),
                Value::Int(whole) => of_dice(Dice::constant(whole)),
                Value::Number(chance) if (Number::from(0)..=1.into()).contains(&chance) => {
                    Ok(Chances::Probability { chance })
                }
                other => Err(nothing_to_roll(
                    &other,
                    span,
                    "Odds are those of dice such as `3d6`, of a probability such as `chance(d20 >= 15)`, or of a random table.",
                )),
            }
        })
    }
}

fn odds_of(roll: &Dice, span: Span) -> Outcome<Odds> {
    roll.odds().map_err(|error| Fault::of_odds(error.0, span))
}

fn table_odds(evaluator: &mut Evaluator, id: TableId, span: Span) -> Outcome<TableOdds> {
    let program = evaluator.program;
    let (about, roll) = (&program[id].about, program[id].dice.clone().ok_or(Fault::Broken)?);
    // Each row first has the chance of itself or any later row.
    let (mut rows, mut bytes) = (Vec::<RowOdds>::new(), 0);
    for outcome in odds_of(&roll, span)?.at_least {
        let unrolled = |(label, cell): (String, Rollable)| (label, cell.unrolled(program));
        let result =
            row_in_words(&cells_at(evaluator, id, outcome.value)?.into_iter().map(unrolled).collect::<Vec<_>>());
        bytes += result.len();
        Limit::ResultBytes.check(bytes).map_err(|limit| Fault::math(limit, span))?;
        match rows.last_mut().filter(|last| last.result == result) {
            Some(last) => last.to = outcome.value,
            None => rows.push(RowOdds { from: outcome.value, to: outcome.value, result, chance: outcome.chance }),
        }
    }
    for later in 1..rows.len() {
        let own = rows[later - 1].chance.subtract(&rows[later].chance);
        rows[later - 1].chance = own.map_err(|error| Fault::math(error, span))?;
    }
    Ok(TableOdds { table: about.name.to_string(), label: about.label(), roll, rows })
}
