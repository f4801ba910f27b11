//! Rolls a formula, and follows one random table into the next.

use itertools::Itertools;
use serde::Serialize;

use super::{Rollable, cells_at, nothing_to_roll, row_in_words};
use crate::{
    Character, Dice, Error, Rolled, Roller, Value,
    diagnostic::{Code, Problem},
    eval::{Evaluator, Fault, Outcome},
    limit::Limit,
    program::{Piece, TableId},
    source::Span,
};

/// A formula that was rolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Roll {
    /// What came of it. A row with several columns is the list of its cells.
    pub value: Value,
    /// The same in words.
    pub text: String,
    /// Each throw of dice, in order.
    pub steps: Vec<RollStep>,
}

/// One throw of dice on the way to a [`Roll`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RollStep {
    /// The name of the table on which it finds a row.
    pub table: Option<String>,
    /// That table's label, or the label of the column whose cell is rolled.
    pub label: Option<String>,
    /// How many tables have led to it.
    pub depth: usize,
    /// The dice.
    #[serde(flatten)]
    pub rolled: Rolled,
}

impl Character {
    /// Rolls dice, a random table by its name, or a list or a text with either in it, so many times. A cell that is
    /// dice is rolled too, and one with `roll_on(other)` leads into that table.
    ///
    /// # Errors
    /// The formula or a cell has an error or no value, there is nothing to roll, or the rolls are past a limit.
    pub fn roll(&mut self, formula: &str, times: usize, roller: &mut Roller) -> Result<Vec<Roll>, Error> {
        self.with_rollable(formula, |evaluator, value, span| {
            if !is_rollable(&value) {
                return Err(nothing_to_roll(
                    &value.unrolled(evaluator.program),
                    span,
                    "Roll dice such as `3d6`, or a random table by its name.",
                ));
            }
            let mut throws = Throws { evaluator, roller, span, steps: Vec::new(), tables: 0, dice: 0, bytes: 0 };
            throws.within(Limit::Times, times)?;
            throws.within(Limit::ThrownDice, times.saturating_mul(dice_in(&value)))?;
            (0..times).map(|_| throws.once(&value)).collect()
        })
    }
}

fn is_rollable(value: &Rollable) -> bool {
    match value {
        Rollable::Text(text) => text.roll_count() > 0,
        Rollable::List(items) => items.iter().any(is_rollable),
        Rollable::Other(value) => matches!(value, Value::Dice(_) | Value::Int(_)),
    }
}

/// How many dice a value throws before any table is followed.
fn dice_in(value: &Rollable) -> usize {
    match value {
        Rollable::Other(Value::Dice(dice)) => dice.thrown(),
        Rollable::List(items) => items.iter().map(dice_in).sum(),
        _ => 0,
    }
}

struct Throws<'r, 'a> {
    evaluator: &'r mut Evaluator<'a>,
    roller: &'r mut Roller,
    /// Where the formula stands.
    span: Span,
    /// The steps of the roll being made, and how many of them are on tables.
    steps: Vec<RollStep>,
    tables: usize,
    /// The dice and the text of all rolls so far.
    dice: usize,
    bytes: usize,
}

impl Throws<'_, '_> {
    fn once(&mut self, value: &Rollable) -> Outcome<Roll> {
        self.tables = 0;
        let (value, text) = self.resolve(value, None, 0)?;
        Ok(Roll { value, text, steps: std::mem::take(&mut self.steps) })
    }

    /// A value with all its dice thrown and all its tables followed, and that in words.
    fn resolve(&mut self, value: &Rollable, label: Option<&str>, depth: usize) -> Outcome<(Value, String)> {
        let value = match value {
            _ if let Some(table) = value.table() => return self.follow(table, depth),
            Rollable::Text(text) => {
                Value::Text(text.pieces().iter().map(|piece| self.piece(piece, depth)).try_collect()?)
            }
            Rollable::List(items) => Value::List(
                items.iter().map(|item| self.resolve(item, label, depth).map(|rolled| rolled.0)).try_collect()?,
            ),
            Rollable::Other(Value::Dice(dice)) => Value::Int(self.throw(dice, None, label, depth)?),
            Rollable::Other(plain) => plain.clone(),
        };
        let text = value.to_words(false);
        self.count_text(&text)?;
        Ok((value, text))
    }

    fn piece(&mut self, piece: &Piece, depth: usize) -> Outcome<String> {
        match piece {
            Piece::Words(words) => Ok((*words).to_owned()),
            Piece::RollOn(table) => Ok(self.follow(*table, depth)?.1),
        }
    }

    fn follow(&mut self, id: TableId, depth: usize) -> Outcome<(Value, String)> {
        let table = &self.evaluator.program[id];
        self.tables += 1;
        if let Err(limit) = Limit::TableRolls.check(self.tables) {
            let problem = Problem::error(Code::Limit, self.span, format!("This is past the limit of {limit}"));
            let problem = problem.related(table.about.span, "it was to roll on this table next");
            return Err(Fault::rising(problem.help("Tables that lead to each other need rows that lead nowhere.")));
        }
        let dice = table.dice.as_ref().ok_or(Fault::Broken)?;
        let result = self.throw(dice, Some(&table.about.name), Some(&table.about.label()), depth)?;
        let unrolled = cells_at(self.evaluator, id, result)?;
        let (is_alone, mut cells) = (unrolled.len() == 1, Vec::new());
        for (label, cell) in unrolled {
            let (value, text) = crate::stack::deeper(|| self.resolve(&cell, Some(&label), depth + 1))?;
            if is_alone {
                return Ok((value, text));
            }
            // Inside a wider row, another table's row keeps its labels by being a text.
            cells.push((label, if matches!(cell, Rollable::Text(_)) { Value::Text(text) } else { value }));
        }
        let text = row_in_words(&cells);
        Ok((Value::List(cells.into_iter().map(|(_, value)| value).collect()), text))
    }

    fn throw(&mut self, dice: &Dice, table: Option<&str>, label: Option<&str>, depth: usize) -> Outcome<i64> {
        if let Some(constant) = dice.as_constant() {
            return Ok(constant);
        }
        let rolled = self.roller.roll(dice);
        self.dice += rolled.dice.len();
        self.within(Limit::ThrownDice, self.dice)?;
        self.count_text(label.unwrap_or_default())?;
        let total = rolled.total;
        self.steps.push(RollStep { table: table.map(Into::into), label: label.map(Into::into), depth, rolled });
        Ok(total)
    }

    fn count_text(&mut self, text: &str) -> Outcome<()> {
        self.bytes += text.len() + 1;
        self.within(Limit::ResultBytes, self.bytes)
    }

    fn within(&self, limit: Limit, amount: usize) -> Outcome<()> {
        limit.check(amount).map_err(|limit| Fault::math(limit, self.span))
    }
}
