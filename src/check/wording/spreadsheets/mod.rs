//! The sentences for spreadsheets, and the blocks that they offer.

mod cells;
mod offers;
mod units;

use itertools::Itertools;

use super::{Wording, not_allowed};
use crate::{
    check::{finding::SpreadsheetFinding, saved::SavedTable},
    diagnostic::{Code, Problem},
    program::DefinitionId,
    source::Span,
    spreadsheet::{Page, column_key},
    suggest,
    syntax::quoted,
    text::shorten,
};

/// What stands in an offered block where only its author knows what to write.
const BLANK: &str = "…";

impl Wording<'_> {
    pub(super) fn spreadsheet(&self, span: Span, finding: &SpreadsheetFinding) -> Problem {
        let program = self.program;
        match finding {
            SpreadsheetFinding::NoHeader(table) => {
                let names = (1..=table.cells.header.len()).map(|number| format!("\"Column {number}\"")).join(", ");
                let problem = Problem::warning(
                    Code::Cell,
                    span,
                    "This row is taken for the header, but looks like the other rows",
                )
                .note("so it is no row of the table");
                let lead = "If the file has no header, name its columns, in words of your own";
                Problem { fix: None, ..offer(problem, table, lead, &[format!("columns {names}")], "") }
            }
            SpreadsheetFinding::UnreadBars(table) => {
                let problem = Problem::warning(
                    Code::Cell,
                    span,
                    "The cells of this file seem to be separated by `|`, but are not read so",
                );
                offer(problem, table, "To read them so, write a block, even an empty one", &[], "")
            }
            SpreadsheetFinding::MissingColumns { table, fields } => {
                let names = self.definition_names(fields, "and");
                let problem = Problem::error(Code::MissingField, span, format!("This table has no column for {names}"));
                if table.seems_headless {
                    let guesses = fields.iter().map(|field| program[*field].about.name.as_str());
                    let headers = ["Name"].into_iter().chain(guesses).chain(std::iter::repeat(BLANK));
                    let line = format!("columns {}", headers.take(table.cells.header.len()).map(quoted).join(", "));
                    let problem = problem.note("this is taken for the header, but looks like the other rows");
                    let lead = "If the file has no header, name its columns in their order";
                    let after = "This order is a guess: compare it with the row above.";
                    return Problem { fix: None, ..offer(problem, table, lead, &[line], after) };
                }
                let line = |field: &DefinitionId| {
                    let name = &program[*field].about.name;
                    format!("{name} from {}", nearest_header(table, name).unwrap_or_else(|| quoted(BLANK)))
                };
                let (field, lines) = (&program[fields[0]], fields.iter().take(12).map(line).collect_vec());
                let (name, ty) = (&field.about.name, program.type_name(field.ty()));
                let mut otherwise =
                    format!("Otherwise add a column, or give `{name}` a default in the kind, or the type `{ty}?`.");
                if let Some(kind) = field.ty().kind().filter(|kind| !program[*kind].entries.is_empty()) {
                    otherwise += &format!(" Its cells name {}.", self.entry_names(&program[kind].entries, "or"));
                }
                let problem = problem.related(field.about.span, "every entry needs this");
                offer(problem, table, "If a column has another header, say which it is", &lines, &otherwise)
            }
            SpreadsheetFinding::UnusedColumn { table, position, kind, fields, meant } => {
                let (header, kind) = (&table.cells.header[*position].text, &program[*kind].about.name);
                let message = format!("The column `{header}` matches no field of `{kind}`, and is skipped");
                let problem = Problem::warning(Code::UnusedColumn, span, message);
                match meant {
                    Some(meant) => {
                        let lead = format!("Did you mean `{meant}`? Then say so");
                        offer(problem, table, &lead, &[format!("{meant} from {}", quoted(header))], "")
                    }
                    None => {
                        let fields = self.definition_names(fields, "and");
                        let lead = format!("The fields are {fields}.\nTo skip such columns in silence, write a block");
                        offer(problem, table, &lead, &[], "")
                    }
                }
            }
            SpreadsheetFinding::NoSuchHeader { table, header } => {
                let message = format!("\"{}\" has no column {}", table.path.text, quoted(&shorten(header, 60)));
                let problem = Problem::error(Code::UnknownField, span, message);
                match nearest_header(table, header) {
                    Some(meant) => problem.help(format!("Did you mean {meant}?")).likely_fix(span, meant),
                    None => problem.help(its_headers(table)),
                }
            }
            SpreadsheetFinding::HeaderTwice([first, second]) => {
                Problem::error(Code::Duplicate, span, "Two columns have this header")
                    .related(*first, "this one")
                    .related(*second, "and this one")
                    .help("Give one of them another header in the file.")
            }
            SpreadsheetFinding::SeveralHeaders { name } => not_allowed(
                span,
                format!("`{name}` can come from only one column"),
                "Only the `name` of entries is joined from several. Give each column a field, and join those in a formula.",
            ),
            SpreadsheetFinding::NoSuchColumn { name, known } => {
                let problem = Problem::error(Code::UnknownField, span, format!("This table has no column `{name}`"));
                match suggest::nearest(name, known.iter().map(|known| known.as_str())) {
                    Some(meant) => problem.help(format!("Did you mean `{meant}`?")).likely_fix(span, meant),
                    None if known.is_empty() => problem.help(format!("Say which it is: `{name} from \"…\"`.")),
                    None => problem.help(format!(
                        "It has {}. To give a column this name, write `{name} from \"…\"`.",
                        suggest::listing(known, "and")
                    )),
                }
            }
            SpreadsheetFinding::NoColumnForField { table, name } => {
                let header = nearest_header(table, name).unwrap_or_else(|| quoted(BLANK));
                Problem::error(Code::MissingField, span, format!("\"{}\" has no column for `{name}`", table.path.text))
                    .help(format!("Say which it is: `{name} from {header}`. {}", its_headers(table)))
            }
            SpreadsheetFinding::NamesAreTexts => not_allowed(
                span,
                "The names and labels of entries are texts as they stand",
                format!(
                    "This line can only say which columns they come from: `{} from \"Weapon\"`.",
                    self.source(span)
                ),
            ),
        }
    }
}

/// Adds the page and the cell to a message that was not worded for a workbook.
pub(in crate::check) fn in_workbook(problem: &mut Problem, page: &Page) {
    let cell = page.address_at(problem.span).map(|address| format!(", cell {address}")).unwrap_or_default();
    problem.message += &format!(" (page \"{}\"{cell})", shorten(&page.name, 40));
}

/// Adds to a message that so many more cells of its `whole`, a column or a file, have the same fault.
pub(in crate::check) fn with_more_cells(problem: &mut Problem, more: usize, whole: &str) {
    if more > 0 {
        problem.message += &format!(" (one of {} such cells in this {whole})", more + 1);
    }
}

/// Gives as help `lead`, the lines to put in the table's block, and then `after`. If none has a blank, they are a fix too.
fn offer(problem: Problem, table: &SavedTable, lead: &str, lines: &[String], after: &str) -> Problem {
    // The block stands on one line, so that it can be copied from a terminal.
    let (path, lines) = (quoted(&table.path.text), lines.join("; "));
    let (help, at, insertion) = match &table.block {
        None => {
            let block = if lines.is_empty() { "{}".to_owned() } else { format!("{{ {lines} }}") };
            (format!("{lead}:\n  from {path} {block}"), table.path.span.end, format!(" {block}"))
        }
        Some(block) => {
            let insertion = if block.starts_own_line { format!("\n  {lines}") } else { format!(" {lines};") };
            (format!("{lead}, in the block after {path}:\n  {lines}"), block.span.start + 1, insertion)
        }
    };
    let problem = problem.help(if after.is_empty() { help } else { format!("{help}\n{after}") });
    if insertion.contains(BLANK) {
        problem
    } else {
        problem.likely_fix(Span { start: at, end: at, ..table.path.span }, insertion)
    }
}

/// The header that is most like a name or has it as a part, in quotes.
fn nearest_header(table: &SavedTable, name: &str) -> Option<String> {
    let headers = || table.cells.header.iter().map(|cell| cell.text.as_str()).filter(|text| !text.is_empty());
    let key = column_key(name);
    let having_it = || headers().filter(|header| key.len() > 1 && column_key(header).contains(&key)).exactly_one().ok();
    suggest::nearest(name, headers()).or_else(having_it).map(quoted)
}

fn its_headers(table: &SavedTable) -> String {
    let headers = table.cells.header.iter().filter(|cell| !cell.text.is_empty());
    format!("Its headers are {}.", suggest::enumeration(headers.map(|cell| quoted(&shorten(&cell.text, 40))), "and"))
}
