//! The sentences for the headers, keys and cells of tables.

use std::rc::Rc;

use super::{Wording, not_allowed};
use crate::{
    check::finding::{CellFault, SharedKey, TableFinding},
    diagnostic::{Code, Problem},
    source::Span,
    spreadsheet::{CellError, RawCell},
    suggest,
};

impl Wording<'_> {
    pub(super) fn table(&self, span: Span, finding: &TableFinding) -> Problem {
        let program = self.program;
        let row_error = |saved: &Option<_>, message: String| {
            Problem::error(if saved.is_some() { Code::Cell } else { Code::Syntax }, span, message)
        };
        match finding {
            TableFinding::NoFirstHeader => Problem::error(Code::Syntax, span, "This table needs a first header")
                .help("It says what the rows are looked up by, such as `level` or `copies`."),
            TableFinding::UnnamedColumn => {
                Problem::error(Code::Syntax, span, "This column has no name").help("Write its name in the header row.")
            }
            TableFinding::UnheadedColumn => {
                Problem::warning(Code::UnusedColumn, span, "This column has no header, and is skipped")
                    .help("Write the name of a field above it.")
            }
            TableFinding::UnusedColumn { kind, fields, meant } => {
                let (written, kind) = (self.source(span), &program[*kind].about.name);
                let message = format!("The column `{written}` matches no field of `{kind}`, and is skipped");
                Problem::warning(Code::UnusedColumn, span, message).help(match meant {
                    Some(meant) => format!("Did you mean `{meant}`?"),
                    None => format!("The fields are {}.", self.definition_names(fields, "and")),
                })
            }
            TableFinding::ColumnTwice { field, first } => {
                Problem::error(Code::Duplicate, span, format!("Two columns give `{}`", program[*field].about.name))
                    .related(*first, "the first")
            }
            TableFinding::RowWithoutName { saved } => {
                row_error(saved, format!("{} has no name for its row", this_cell(saved)))
                    .help("Each row needs a name with a letter or a digit in it.")
            }
            TableFinding::ReservedRowName { saved, name } => row_error(saved, format!("`{name}` cannot be a name"))
                .help("It is dice or a reserved word. Start it with a capital."),
            TableFinding::EmptyCell { saved, expected, in_grid } => {
                let problem = Problem::error(Code::MissingField, span, format!("{} is empty", this_cell(saved)));
                let has_dash = self.source(span).contains(['-', '–', '—']);
                let problem = if has_dash { problem.note("a lone dash counts as empty") } else { problem };
                let ty = expected.as_ref().map_or_else(|| "Int".into(), |ty| program.type_name(ty));
                let place = if *in_grid { "follow the grid's name" } else { "end the column's header" };
                problem
                    .help(format!("Fill it in. If it may be empty, {place} with an optional type, such as `: {ty}?`."))
            }
            TableFinding::UnreadableCell { cell, fault } => {
                let error = self.cell_error(fault);
                let message = format!("In row {}, column {}, {}", cell.row, cell.column, error.cause);
                Problem::error(Code::Cell, span, message).help(error.help)
            }
            TableFinding::EmptyKey { saved } => {
                Problem::error(Code::MissingField, span, format!("{} has no key", this_cell(saved)))
                    .help("Write a value, or a range such as `3..4`.")
            }
            TableFinding::KeyNotConstant => not_allowed(
                span,
                "A table's key must be a constant",
                "Write a number, a range, a text in quotes or an entry.",
            ),
            TableFinding::BackwardRange { low, high } => {
                not_allowed(span, "This range holds no key", format!("Write the lower end first: `{high}..{low}`."))
            }
            TableFinding::Overlap { earlier, key } => {
                let key = match key {
                    SharedKey::Value => "the same value",
                    SharedKey::Number(number) => &number.to_string(),
                    SharedKey::AnyNumber => "any number",
                };
                Problem::error(Code::TableOverlap, span, format!("Two keys of this table both hold {key}"))
                    .related(*earlier, "this one too")
                    .help("Each key may stand only once. Change one of the two.")
            }
            TableFinding::Gap { earlier, from, to } => {
                let missing = if from == to { from.to_string() } else { format!("{from} to {to}") };
                Problem::warning(Code::TableGap, span, format!("This table has nothing for {missing}"))
                    .related(*earlier, "between this key and the other")
                    .help("Looking that up would be an error. Widen a range, or add a row.")
            }
        }
    }

    fn cell_error(&self, fault: &CellFault) -> CellError {
        match fault {
            CellFault::Refused(error) => error.clone(),
            CellFault::TooLong { text, limit } => {
                CellError::new(text, &format!("is past the limit of {limit}"), "Shorten it.")
            }
            CellFault::NotDice { text } => {
                CellError::new(text, "is not a roll of dice", "Write dice such as `2d6 + 1`, or a whole number.")
            }
            CellFault::NoSuchEntry { text, kind, meant, known } => {
                let help = match (meant, known) {
                    (Some(meant), _) => format!("Did you mean `{meant}`?"),
                    (None, Some(known)) => suggest::there_are(known),
                    (None, None) => "Write the name or the label of one.".into(),
                };
                CellError::new(text, &format!("is not the name of any {}", self.program[*kind].about.name), help)
            }
            CellFault::SeveralEntries { text, entries } => CellError::new(
                text,
                &format!("could be {}", self.entry_names(entries, "or")),
                "Write the name exactly.",
            ),
        }
    }
}

/// "This cell", or for a spreadsheet's, its row and column.
fn this_cell(saved: &Option<Rc<RawCell>>) -> String {
    match saved {
        None => "This cell".into(),
        Some(cell) => format!("The cell in row {}, column {}", cell.row, cell.column),
    }
}
