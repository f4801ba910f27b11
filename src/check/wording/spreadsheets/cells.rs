//! The one message for a fault that cells of a column share.

use itertools::Itertools;

use super::{
    offer,
    offers::{by_comma_and_point, empty_cells, line_for, name_twice, offer_decimal_mark, several_numbers, unreadable},
    with_more_cells,
};
use crate::{
    check::{
        finding::{CellDoubt, CellFault, ColumnFinding},
        saved::SavedCell,
        wording::{Wording, type_error},
    },
    diagnostic::{Code, Problem},
    program::{BookId, KindId},
    spreadsheet::{Unreadable, cell_address, unclear_number},
    suggest,
    text::shorten,
    words::entry_name,
};

impl Wording<'_> {
    /// The error or warning at the first of the cells, with their count.
    pub(in crate::check) fn column(&self, finding: &ColumnFinding) -> Problem {
        let (program, (cell, text)) = (self.program, &finding.cells[0]);
        let (span, table, place) = (cell.raw().span, &cell.column.table, place_of(cell));
        let error = |cause: String| Problem::error(Code::Cell, span, format!("In {place}, {cause}"));
        let this_cell = if table.page.is_some() { format!("The {place}") } else { format!("The cell in {place}") };
        let shown = shorten(text, 40);
        let empty = |message: String| {
            let problem = Problem::error(Code::MissingField, span, message);
            if text.is_empty() { problem } else { problem.note(format!("`{shown}` counts as empty")) }
        };
        let mut problem = match &finding.fault {
            CellFault::Unreadable(why) => unreadable(error(why.cause(text)), finding, why),
            CellFault::NoSuchEntry { kind, viewer } => {
                let cause = format!("`{shown}` is not the name of any {}", program[*kind].about.name);
                error(cause).help(self.advice_on_entries(finding, *kind, *viewer))
            }
            CellFault::SeveralEntries(entries) => {
                error(format!("`{shown}` could be {}", self.entry_names(entries, "or"))).help("Write the name exactly.")
            }
            CellFault::Character => error(format!("`{shown}` is to be a character, which a spreadsheet cannot name"))
                .help("Write these rows in a `.rules` file."),
            CellFault::WordsAreNoNumbers(ty) => {
                let words = cell.column.line().and_then(|line| line.words.as_ref()).map_or(span, |words| words.span);
                let message = format!("These words stand for numbers, but `{}` is `{}`", cell.column.name, program.type_name(ty));
                return type_error(words, message, "Make it an `Int` or a `Number`, or remove the words.");
            }
            CellFault::Empty(ty) => {
                let problem = empty(format!("{this_cell} is empty"));
                if cell.column.is_inferred() {
                    empty_cells(problem, finding, |ty| program.type_name(ty))
                } else {
                    let ty = program.type_name(ty);
                    problem.help(format!("Fill it in. If it may be empty, change the column's type to `{ty}?`."))
                }
            }
            CellFault::EmptyField { entry, field } => {
                let (entry, field) = (&program[*entry], &program[*field]);
                let (name, ty) = (&field.about.name, program.type_name(field.ty()));
                let at = if table.page.is_some() { format!(", in {place}") } else { String::new() };
                empty(format!("The `{name}` of `{}` is empty{at}", entry.about.name))
                    .related(field.about.span, format!("every {} needs this", program[entry.kind].about.name))
                    .help(format!("Fill it in. If it may be empty, give `{name}` a default in the kind, or the type `{ty}?`."))
            }
            CellFault::EmptyKey => empty(format!("{this_cell} has no key")).help("Write a value, or a range such as `3..4`."),
            CellFault::NoName => Problem::error(Code::Cell, span, format!("{this_cell} has no name for its row"))
                .help("Each row needs a name with a letter or a digit in it. If another column has the names, say so in a block after the path: `{ name from \"…\" }`."),
            CellFault::ReservedName => {
                error(format!("`{shown}` cannot be a name")).help("It is dice or a reserved word. Start it with a capital.")
            }
            CellFault::NameTwice { first, naming } => {
                let problem = Problem::error(Code::Duplicate, span, format!("In {place}, `{shown}` is the name of an earlier row too"));
                name_twice(problem.related(*first, "the earlier row"), table, naming)
            }
            CellFault::Doubt(doubt) => self.doubt(cell, doubt),
        };
        let is_of_file = matches!(finding.fault, CellFault::Doubt(CellDoubt::UnclearMark))
            || !finding.cells.iter().map(|(cell, _)| cell.position).all_equal();
        with_more_cells(&mut problem, finding.cells.len() - 1, if is_of_file { "file" } else { "column" });
        let others = finding.cells[1..].iter().take(1).map(|(cell, _)| (cell.raw().span, "also here".to_owned()));
        problem.related.extend(others);
        problem
    }

    fn doubt(&self, cell: &SavedCell, doubt: &CellDoubt) -> Problem {
        let (raw, table) = (cell.raw(), &cell.column.table);
        let shown = shorten(&raw.text, 40);
        let warning = |cause: String| Problem::warning(Code::Cell, raw.span, format!("In {}, {cause}", place_of(cell)));
        let empty_block =
            |problem, lead: &str| offer(problem, table, &format!("{lead}, write a block, even an empty one"), &[], "");
        let spoilt = |why: Unreadable| {
            let (problem, role) = (warning(why.cause(&raw.text)), if cell.is_name() { "name" } else { "text" });
            let problem = problem.note(format!("it is read as a {role}"));
            if cell.is_name() {
                return problem.help(why.advice());
            }
            let lead = format!("{}\nIf it is meant as a text, say so", why.advice());
            Problem { fix: None, ..offer(problem, table, &lead, &[line_for(cell, "Text", "")], "") }
        };
        match doubt {
            CellDoubt::UnclearMark => {
                let figures = unclear_number(&raw.text).unwrap_or_default();
                let (other, read) = by_comma_and_point(figures);
                let problem = warning(format!("`{figures}` is read as {read}, but could mean {other}"));
                offer_decimal_mark(
                    problem.note("nothing says whether a comma or a point marks decimals"),
                    table,
                    figures,
                )
            }
            CellDoubt::ReadAsFraction { may_be_fraction } => {
                let value = cell.style(false).number(&raw.text).map(|number| format!(", {number}")).unwrap_or_default();
                let problem =
                    warning(format!("`{shown}` looks like several numbers, but is read as one fraction{value}"));
                let otherwise = format!("If it is a fraction, the line `{}` says so.", line_for(cell, "Number", ""));
                several_numbers(problem, cell, if *may_be_fraction { &otherwise } else { "" })
            }
            CellDoubt::ExplodesAfterKeeping => {
                let problem = warning(format!("The dice `{shown}` explode first, and are kept or dropped afterwards"));
                Problem { code: Code::DiceOrder, ..problem }.help("If you mean that, write the `!` first: `8d4!kh4`.")
            }
            CellDoubt::UnpartedList => {
                let sign = if raw.text.contains(';') { ';' } else { '/' };
                let problem = warning(format!("`{shown}` is not parted into items at its `{sign}`"));
                empty_block(problem, "To part such lists")
            }
            CellDoubt::ReadAsText(ty) => {
                let meant = if ty.item().is_some() { "a list of numbers" } else { "a number" };
                let problem = warning(format!("`{shown}` is read as a text, not as {meant}"));
                let otherwise =
                    format!("If it is meant as a text, write `{}` in that block.", line_for(cell, "Text", ""));
                offer(
                    problem,
                    table,
                    "To read the column as numbers, write a block, even an empty one",
                    &[],
                    &otherwise,
                )
            }
            CellDoubt::ZerosAsZero => {
                let problem = warning(format!("`{shown}` is read as 0, but dice show it for 1{shown}"));
                empty_block(problem, &format!("To read it as 1{shown}"))
            }
            CellDoubt::Date => spoilt(Unreadable::Date),
            CellDoubt::SpreadsheetError => spoilt(Unreadable::SpreadsheetError),
        }
    }

    fn advice_on_entries(&self, finding: &ColumnFinding, kind: KindId, viewer: BookId) -> String {
        let program = self.program;
        let entries = program[kind].entries.iter().map(|entry| &program[*entry].about);
        let known =
            entries.filter(|about| program.sees(viewer, about.book)).map(|about| about.name.as_str()).collect_vec();
        let advice = match suggest::nearest(&entry_name(&finding.cells[0].1), known.iter().copied()) {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => suggest::there_are(&known),
        };
        let others = finding.cells.iter().map(|(_, text)| shorten(text, 40)).unique().skip(1).collect_vec();
        if others.is_empty() { advice } else { format!("{advice}\nAlso unknown: {}.", suggest::listing(others, "and")) }
    }
}

/// "row 2, column 3", or the cell and its page.
fn place_of(cell: &SavedCell) -> String {
    let raw = cell.raw();
    match &cell.column.table.page {
        _ if raw.row == 0 => format!("column {} of the header", raw.column),
        Some(page) => format!("cell {} of the page \"{}\"", cell_address(raw.row, raw.column), shorten(page, 40)),
        None => format!("row {}, column {}", raw.row, raw.column),
    }
}
