//! Rolls and odds of dice and of random tables.

mod chances;
mod throw;

use std::sync::Arc;

pub use chances::{Chances, RowOdds, TableOdds};
use itertools::Itertools;
pub use throw::{Roll, RollStep};

use crate::{
    Character, Error, Value,
    diagnostic::{Code, Problem},
    eval::{Evaluator, Fault, Frame, Outcome},
    program::{Datum, Piece, Program, TableId, Text, Type},
    source::Span,
};

/// A value whose texts still know the tables that they lead to.
enum Rollable {
    Text(Arc<Text>),
    List(Vec<Rollable>),
    Other(Value),
}

impl Rollable {
    fn new(evaluator: &mut Evaluator, datum: &Datum, ty: &Type) -> Self {
        match datum {
            Datum::Text(text) => Self::Text(text.clone()),
            Datum::List(list) => {
                let item_type = ty.required().item().unwrap_or(ty);
                Self::List(list.items.iter().map(|item| Self::new(evaluator, item, item_type)).collect())
            }
            _ => Self::Other(evaluator.export(datum, ty)),
        }
    }

    /// The table that it does nothing but lead to.
    fn table(&self) -> Option<TableId> {
        let Self::Text(text) = self else { return None };
        if let [Piece::RollOn(table)] = text.pieces()[..] { Some(table) } else { None }
    }

    /// The value before any roll. A table that it leads to stands as `[roll on Potions]`.
    fn unrolled(&self, program: &Program) -> Value {
        let written = |piece| match piece {
            Piece::Words(words) => words.to_owned(),
            Piece::RollOn(table) => format!("[roll on {}]", program[table].about.label()),
        };
        match self {
            Self::Text(text) => Value::Text(text.pieces().into_iter().map(written).collect()),
            Self::List(items) => Value::List(items.iter().map(|item| item.unrolled(program)).collect()),
            Self::Other(value) => value.clone(),
        }
    }
}

impl Character {
    /// Computes a formula or a table's name, and gives the value and its place to `then`.
    fn with_rollable<T>(
        &mut self,
        formula: &str,
        then: impl FnOnce(&mut Evaluator, Rollable, Span) -> Outcome<T>,
    ) -> Result<T, Error> {
        let (names, name) = (&self.rulebook().program().names, formula.trim());
        let tables = names.tables.get(name);
        let is_table = tables.iter().any(|(_, table)| self.rulebook().program()[*table].dice.is_some())
            || (!tables.is_empty() && names.values.get(name).is_empty());
        let checked = if is_table { self.formula(&format!("roll_on({name})"))? } else { self.formula(formula)? };
        let (term, ty) = &*checked;
        let mut evaluator = self.evaluator();
        let world = evaluator.now();
        let result = evaluator.ask(world, term.span, |this| this.run(term, Frame::of_sheet(world), &[])).0;
        let result = result.and_then(|datum| {
            let value = Rollable::new(&mut evaluator, &datum, ty);
            then(&mut evaluator, value, term.span)
        });
        result.map_err(|fault| self.failure(&fault, term.span))
    }
}

/// The cells of the row that a random table has for this result, each with its column's label.
fn cells_at(evaluator: &mut Evaluator, table: TableId, result: i64) -> Outcome<Vec<(String, Rollable)>> {
    let (program, world) = (evaluator.program, evaluator.now());
    let span = program[table].about.span;
    let cell = |&column| {
        let look_up = |this: &mut Evaluator| this.look_up(world, column, vec![Datum::Int(result)], usize::MAX, span);
        let datum = evaluator.ask(world, span, look_up).0?;
        Ok((program[column].about.label(), Rollable::new(evaluator, &datum, program[column].ty())))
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
