//! `roll_on(table)`. On a sheet it is the table's label. While a roll is being made it is a mark that says which table
//! comes next, so that it finds its way through texts, lists, functions and values like any other text.

use super::Evaluator;
use crate::program::{Datum, Program, TableId};

/// Stands on both sides of a table's number. Unicode keeps this character for the private use of programs.
const MARK: char = '\u{fdd0}';

/// A part of a text that was computed for a roll.
pub(crate) enum Piece<'t> {
    Words(&'t str),
    RollOn(TableId),
}

impl Evaluator<'_> {
    /// Runs `roll`, in which each `roll_on` gives a text that [`pieces_of`] can take apart.
    pub fn while_rolling<T>(&mut self, roll: impl FnOnce(&mut Self) -> T) -> T {
        self.is_rolling = true;
        self.graph.invalidate();
        let result = roll(self);
        self.is_rolling = false;
        self.graph.invalidate();
        result
    }

    pub(super) fn roll_on(&mut self, table: TableId) -> Datum {
        // This makes whatever read it be computed again when rolling starts or ends.
        self.consult_character();
        Datum::text(if self.is_rolling {
            format!("{MARK}{}{MARK}", table.0)
        } else {
            self.program[table].about.label()
        })
    }
}

/// The words of a text, and the random tables that it leads to.
pub(crate) fn pieces_of<'t>(program: &Program, text: &'t str) -> Vec<Piece<'t>> {
    let is_random = |table: &u32| program.tables.get(*table as usize).is_some_and(|table| table.dice.is_some());
    let piece = |(position, part): (usize, &'t str)| match part.parse().ok().filter(is_random) {
        Some(table) if position % 2 == 1 => Piece::RollOn(TableId(table)),
        _ => Piece::Words(part),
    };
    text.split(MARK).enumerate().filter(|(_, part)| !part.is_empty()).map(piece).collect()
}
