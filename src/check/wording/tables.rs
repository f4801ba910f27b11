//! The sentences for the headers, keys and cells of tables.

use super::{Wording, not_allowed};
use crate::{
    check::finding::{SharedKey, TableFinding},
    diagnostic::{Code, Problem},
    source::Span,
};

impl Wording<'_> {
    pub(super) fn table(&self, span: Span, finding: &TableFinding) -> Problem {
        let program = self.program;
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
            TableFinding::ColumnTwice { field, first } => {
                Problem::error(Code::Duplicate, span, format!("Two columns give `{}`", program[*field].about.name))
                    .related(*first, "the first")
            }
            TableFinding::RowWithoutName => Problem::error(Code::Syntax, span, "This cell has no name for its row")
                .help("Each row needs a name with a letter or a digit in it."),
            TableFinding::ReservedRowName { name } => {
                Problem::error(Code::Syntax, span, format!("`{name}` cannot be a name"))
                    .help("It is dice or a reserved word. Start it with a capital.")
            }
            TableFinding::EmptyCell { expected, in_grid } => {
                let problem = Problem::error(Code::MissingField, span, "This cell is empty");
                let has_dash = self.source(span).contains(['-', '–', '—']);
                let problem = if has_dash { problem.note("a lone dash counts as empty") } else { problem };
                let ty = expected.as_ref().map_or_else(|| "Int".into(), |ty| program.type_name(ty));
                let place = if *in_grid { "follow the grid's name" } else { "end the column's header" };
                problem
                    .help(format!("Fill it in. If it may be empty, {place} with an optional type, such as `: {ty}?`."))
            }
            TableFinding::EmptyKey => Problem::error(Code::MissingField, span, "This cell has no key")
                .help("Write a value, or a range such as `3..4`."),
            TableFinding::ReadsNamesakeOfKey => {
                let name = self.source(span);
                Problem::warning(Code::TableKey, span, format!("This `{name}` is the sheet's, and not the table's key"))
                    .note("it is the same whichever key is looked up")
                    .help(format!("Write `it` for the key that was looked up, or `sheet.{name}` if you mean this."))
                    .likely_fix(span, "it")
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
}
