//! The lines of a block that would read the faulty cells of a column.

use itertools::Itertools;

use super::{BLANK, offer, units};
use crate::{
    check::{
        finding::ColumnFinding,
        saved::{SavedCell, SavedTable},
    },
    diagnostic::Problem,
    order::Ordered,
    program::Type,
    spreadsheet::{RawCell, Unreadable, unclear_number},
    syntax::{is_name, quoted},
    words::{entry_name, word_key},
};

/// The most words that a block is offered for. A column with more holds texts.
const MOST_WORDS: usize = 24;

/// The line of the block that gives a cell's column a type, or words, or both.
pub(super) fn line_for(cell: &SavedCell, ty: &str, words: &str) -> String {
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

/// Offers what would read these cells, or else says how to mend them.
pub(super) fn unreadable(problem: Problem, finding: &ColumnFinding, why: &Unreadable) -> Problem {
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
                format!("{}\nMost cells of this column are numbers or dice. To read them all as texts, say so", why.advice());
            let ty = if cell.column.inferred_type().is_some_and(Type::is_optional) { "Text?" } else { "Text" };
            Problem { fix: None, ..offer(problem, table, &lead, &[line_for(cell, ty, "")], "") }
        }
        Unreadable::NotDice if finding.cells.len() > 1 => problem.help(format!(
            "{}\nWords beside the dice need a column of their own. To keep the cells as they are, make the field a `Text`.",
            why.advice()
        )),
        _ => problem.help(why.advice()),
    }
}

/// What a number like `1,125` is where a comma marks decimals, and where a point does.
pub(super) fn by_comma_and_point(figures: &str) -> (String, String) {
    let large = figures.replace(['.', ','], "");
    let small = figures.replace(',', ".").trim_end_matches('0').trim_end_matches('.').to_owned();
    if figures.contains(',') { (small, large) } else { (large, small) }
}

/// Offers each decimal mark, with what it makes of a number like `1,125`.
pub(super) fn offer_decimal_mark(problem: Problem, table: &SavedTable, figures: &str) -> Problem {
    let (by_comma, by_point) = by_comma_and_point(figures);
    let lead = format!("If a comma marks decimals, so that this is {by_comma}, say so");
    let otherwise = format!("If it is {by_point}, write `decimal \".\"` there.");
    Problem { fix: None, ..offer(problem, table, &lead, &["decimal \",\"".into()], &otherwise) }
}

/// Offers a list for a cell like `40/20`.
pub(super) fn several_numbers(problem: Problem, cell: &SavedCell, otherwise: &str) -> Problem {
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
pub(super) fn empty_cells(problem: Problem, finding: &ColumnFinding, type_name: impl Fn(&Type) -> String) -> Problem {
    let firsts = finding.cells.iter().map(|(cell, _)| cell).unique_by(|cell| &cell.column.name);
    let line = |cell: &SavedCell| Some(line_for(cell, &format!("{}?", type_name(cell.column.inferred_type()?)), ""));
    let lines = firsts.filter_map(line).collect_vec();
    offer(problem, &finding.cells[0].0.column.table, "Fill it in. If it may be empty, say so", &lines, "")
}

/// Offers a column that tells the rows apart, alone or beside those at `naming`.
pub(super) fn name_twice(problem: Problem, table: &SavedTable, naming: &[usize]) -> Problem {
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
    let others = others.ordered_by_key(|at| !is_short_words(at)).collect_vec();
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
