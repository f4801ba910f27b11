//! The one message for a fault that cells of a column share.

use itertools::Itertools;

use super::{BLANK, offer, units, with_more_cells};
use crate::{
    check::{
        finding::{CellDoubt, CellFault, ColumnFinding},
        saved::{SavedCell, SavedTable},
        wording::{Wording, type_error},
    },
    diagnostic::{Code, Problem},
    program::{BookId, KindId, Type},
    spreadsheet::{RawCell, Unreadable, cell_address, unclear_number},
    suggest,
    syntax::{is_name, quoted},
    text::shorten,
    words::{entry_name, word_key},
};

/// The most words that a block is offered for. A column with more holds texts.
const MOST_WORDS: usize = 24;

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

/// The line of the block that gives a cell's column a type, or words, or both.
fn line_for(cell: &SavedCell, ty: &str, words: &str) -> String {
    let ty = if ty.is_empty() { String::new() } else { format!(": {ty}") };
    let line = match &cell.column.name {
        name if is_name(name) => format!("{name}{ty} {words}"),
        _ => {
            let name = if cell.position == 0 { "key".to_owned() } else { format!("column_{}", cell.raw().column) };
            format!("{name}{ty} from {} {words}", quoted(&cell.column.table.cells.header[cell.position].text))
        }
    };
    line.trim_end().to_owned()
}

fn unreadable(problem: Problem, finding: &ColumnFinding, why: &Unreadable) -> Problem {
    let (cell, text) = &finding.cells[0];
    let table = &cell.column.table;
    let different = finding.cells.iter().map(|(_, text)| text.as_str()).unique_by(|text| word_key(text));
    let different = different.take(MOST_WORDS).collect_vec();
    let meaning = |number: &str| different.iter().map(|word| (*word, number.to_owned())).collect_vec();
    match why {
        _ if different.iter().all(|word| units::stands_for_nothing(word)) => {
            offer_words(problem, cell, "If it stands for an empty cell, say so", &meaning("none"), "")
        }
        Unreadable::NotYesOrNo if different.len() <= 4 => {
            let after = format!("Put 1 for yes or 0 for no in the place of each `{BLANK}`.");
            offer_words(problem, cell, "Write `yes` or `no`, or say what the word means", &meaning(BLANK), &after)
        }
        Unreadable::UnknownWord => unknown_words(problem, finding),
        Unreadable::SeveralNumbers => several_numbers(problem, cell, ""),
        Unreadable::TwoReadings { .. } => offer_decimal_mark(problem, table, unclear_number(text).unwrap_or(text)),
        Unreadable::DecimalComma { with_point } => {
            let otherwise = format!("Otherwise write `{with_point}`. A cell holds one number.");
            offer(
                problem,
                table,
                "If a comma marks the decimals of this file, say so",
                &["decimal \",\"".into()],
                &otherwise,
            )
        }
        _ if cell.column.is_inferred() && !matches!(why, Unreadable::SpreadsheetError | Unreadable::Date) => {
            let lead =
                format!("{}\nMost cells of this column are numbers. To read them all as texts, say so", why.advice());
            Problem { fix: None, ..offer(problem, table, &lead, &[line_for(cell, "Text", "")], "") }
        }
        _ => problem.help(why.advice()),
    }
}

/// What a number like `1,125` is where a comma marks decimals, and where a point does.
fn by_comma_and_point(figures: &str) -> (String, String) {
    let large = figures.replace(['.', ','], "");
    let small = figures.replace(',', ".").trim_end_matches('0').trim_end_matches('.').to_owned();
    if figures.contains(',') { (small, large) } else { (large, small) }
}

fn offer_decimal_mark(problem: Problem, table: &SavedTable, figures: &str) -> Problem {
    let (by_comma, by_point) = by_comma_and_point(figures);
    let lead = format!("If a comma marks decimals, so that this is {by_comma}, say so");
    let otherwise = format!("If it is {by_point}, write `decimal \".\"` there.");
    Problem { fix: None, ..offer(problem, table, &lead, &["decimal \",\"".into()], &otherwise) }
}

fn several_numbers(problem: Problem, cell: &SavedCell, otherwise: &str) -> Problem {
    let table = &cell.column.table;
    if cell.column.is_inferred() {
        let lines = [line_for(cell, "[Int]", "")];
        return offer(problem, table, "To read each of them, make the column a list", &lines, otherwise);
    }
    let lead = format!("To read each of them, give `{}` the type `[Int]`", cell.column.name);
    match table.block {
        Some(_) => problem.help(format!("{lead}. {otherwise}").trim_end()),
        None => Problem { fix: None, ..offer(problem, table, &format!("{lead}, and write a block"), &[], otherwise) },
    }
}

fn unknown_words(problem: Problem, finding: &ColumnFinding) -> Problem {
    let (cell, proposal) = (&finding.cells[0].0, units::propose(finding));
    let as_texts = match cell.column.is_inferred() {
        true => format!("To read the column as texts, write `{}` in the block.", line_for(cell, "Text", "")),
        false => format!("To keep the cells as they stand, give `{}` the type `Text`.", cell.column.name),
    };
    if proposal.words.len() > MOST_WORDS {
        return problem.help(format!("These cells have {} different words. {as_texts}", proposal.words.len()));
    }
    let meanings = proposal.words.iter().map(|(word, number)| match number {
        Some(number) => (word.as_str(), number.to_string()),
        None => (word.as_str(), if units::stands_for_nothing(word) { "none" } else { BLANK }.to_owned()),
    });
    let (meanings, mut after) = (meanings.collect_vec(), Vec::new());
    if proposal.has_usual_rates {
        after.push("These are the usual rates; change them if your game has others.".to_owned());
    }
    let has_words = cell.column.line().is_some_and(|line| line.words.is_some());
    if let Some((unit, _)) = meanings.iter().find(|(_, number)| !has_words && number == "1") {
        after.push(format!("`{}` then counts in {unit}.", cell.column.name));
    }
    if meanings.iter().any(|(_, number)| number == BLANK) {
        after.push(format!("Put a number in the place of each `{BLANK}`, or `none` for an empty cell. {as_texts}"));
    }
    offer_words(problem, cell, "Say what each word is worth", &meanings, &after.join(" "))
}

/// Offers words with what each stands for, as a line of the block or as more of the column's words.
fn offer_words(problem: Problem, cell: &SavedCell, lead: &str, meanings: &[(&str, String)], after: &str) -> Problem {
    let written = |(word, number): &(&str, String)| match is_name(word) {
        true => format!("{word} = {number}"),
        false => format!("{} = {number}", quoted(word)),
    };
    let words = meanings.iter().map(written).join("; ");
    if cell.column.line().is_some_and(|line| line.words.is_some()) {
        return problem.help(format!("Add to the words of `{}`:\n  {words}\n{after}", cell.column.name).trim_end());
    }
    offer(problem, &cell.column.table, lead, &[line_for(cell, "", &format!("{{ {words} }}"))], after)
}

/// Offers an optional type to each column of a table that has empty cells.
fn empty_cells(problem: Problem, finding: &ColumnFinding, type_name: impl Fn(&Type) -> String) -> Problem {
    let firsts = finding.cells.iter().map(|(cell, _)| cell).unique_by(|cell| &cell.column.name);
    let line = |cell: &SavedCell| Some(line_for(cell, &format!("{}?", type_name(cell.column.inferred_type()?)), ""));
    let lines = firsts.filter_map(line).collect_vec();
    offer(problem, &finding.cells[0].0.column.table, "Fill it in. If it may be empty, say so", &lines, "")
}

/// Offers a column that tells the rows apart, alone or beside those at `naming`.
fn name_twice(problem: Problem, table: &SavedTable, naming: &[usize]) -> Problem {
    let (header, rows) = (&table.cells.header, &table.cells.rows);
    let tells_apart = |columns: &Vec<usize>| {
        let name = |row: &Vec<RawCell>| entry_name(&columns.iter().map(|at| &row[*at].text).join(""));
        rows.iter().map(name).all_unique()
    };
    let is_short_words = |at: &usize| {
        let texts = || rows.iter().map(|row| row[*at].text.as_str());
        texts().all(|text| text.len() <= 60) && texts().any(|text| text.contains(char::is_alphabetic))
    };
    let others = (0..header.len().min(64)).filter(|at| !naming.contains(at) && !header[*at].text.is_empty());
    let others = others.sorted_by_key(|at| !is_short_words(at)).collect_vec();
    let alone = others.iter().filter(|at| table.own_name(**at).contains("name")).map(|at| vec![*at]);
    let Some(columns) = alone.chain(others.iter().map(|at| [naming, &[*at]].concat())).find(tells_apart) else {
        return problem.help("Each row needs a name of its own. Rename or remove one, or join several columns in a block after the path: `{ name from \"…\", \"…\" }`.");
    };
    let line = format!("name from {}", columns.iter().map(|at| quoted(&header[*at].text)).join(", "));
    match table.line("name") {
        Some(_) => problem.help(format!("To tell the rows apart, change the line for `name` to:\n  {line}")),
        None => offer(problem, table, "Name the rows by columns that tell them apart", &[line], ""),
    }
}
