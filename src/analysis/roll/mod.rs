//! Rolls and odds of dice and of random tables.

mod chances;
mod throw;

pub use chances::{Chances, RowOdds, TableOdds};
use itertools::Itertools;
pub use throw::{Roll, RollStep};

use crate::{
    Character, Error, Value,
    diagnostic::{Code, Problem},
    eval::{Evaluator, Fault, Frame, Outcome},
    program::{Datum, TableId},
    source::Span,
};

impl Character {
    /// Computes a formula or a table's name, with each `roll_on` marked, and gives the value and its place to `then`.
    fn with_rollable<T>(
        &mut self,
        formula: &str,
        then: impl FnOnce(&mut Evaluator, Value, Span) -> Outcome<T>,
    ) -> Result<T, Error> {
        let (names, name) = (&self.rulebook().program().names, formula.trim());
        let tables = names.tables.get(name);
        let is_table = tables.iter().any(|(_, table)| self.rulebook().program()[*table].dice.is_some())
            || (!tables.is_empty() && names.values.get(name).is_empty());
        let checked = if is_table { self.formula(&format!("roll_on({name})"))? } else { self.formula(formula)? };
        let (term, ty) = &*checked;
        let result = self.evaluator().while_rolling(|evaluator| {
            let world = evaluator.now();
            let datum = evaluator.ask(world, term.span, |this| this.run(term, Frame::of_sheet(world), &[])).0?;
            let value = evaluator.export(&datum, ty);
            then(evaluator, value, term.span)
        });
        result.map_err(|fault| self.failure(&fault, term.span))
    }
}

/// The cells of the row that a random table has for this result, each with its column's label.
fn cells_at(evaluator: &mut Evaluator, table: TableId, result: i64) -> Outcome<Vec<(String, Value)>> {
    let (program, world) = (evaluator.program, evaluator.now());
    let span = program[table].about.span;
    let cell = |&column| {
        let look_up = |this: &mut Evaluator| this.look_up(world, column, vec![Datum::Int(result)], usize::MAX, span);
        let datum = evaluator.ask(world, span, look_up).0?;
        Ok((program[column].about.label(), evaluator.export(&datum, program[column].ty())))
    };
    program[table].columns.iter().map(cell).collect()
}

/// A row in words: its one cell, or each cell that has something after its column's label.
fn row_in_words(cells: &[(String, Value)]) -> String {
    if let [(_, only)] = cells {
        return only.to_words(false);
    }
    let filled = cells.iter().filter(|(_, value)| *value != Value::None);
    filled.map(|(label, value)| format!("{label}: {}", value.to_words(false))).join(", ")
}

/// The error for a formula whose value is nothing to roll.
fn nothing_to_roll(value: &Value, span: Span, help: &str) -> Fault {
    let found = match value {
        Value::None => "`none` for this character".into(),
        Value::Bool(_) => "true or false".into(),
        Value::Text(_) => "a text".into(),
        Value::List(_) => "a list".into(),
        Value::Pick(_) => "an entry".into(),
        number => format!("the number {}", crate::text::shorten(&number.to_string(), 30)),
    };
    Fault::rising(Problem::error(Code::TypeMismatch, span, format!("This is {found}, and no roll of dice")).help(help))
}
