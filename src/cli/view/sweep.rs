//! A sweep as a table for the terminal, and as CSV. Rows are written on all cores, as they were computed.

use itertools::Itertools;
use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::{csv, style};
use crate::{SweepColumn, SweepMark, SweepMarkKind, SweepRow, SweepTable, Value, text::printable, words::one_line};

/// A cell that is wider than this does not widen its column.
const WIDEST: usize = 60;

/// The table, for so many characters side by side.
pub fn text(table: &SweepTable, sides: usize) -> String {
    let clean = |text: String| {
        if text.contains(|letter: char| !(' '..='~').contains(&letter)) {
            printable(&text.replace('\n', " ")).into_owned()
        } else {
            text
        }
    };
    let cells_of = |row: &SweepRow| {
        let words = |value: Option<&Value>| value.map_or_else(|| "?".into(), |value| clean(value.to_words(false)));
        values_of(row).map(words).collect_vec()
    };
    let header = header(table).map(clean).collect_vec();
    let rows: Vec<_> = table.rows.par_iter().map(cells_of).collect();
    let layout = |(position, heading): (usize, &String)| {
        let widest = rows.par_iter().map(|row| row[position].width()).filter(|width| *width <= WIDEST).max();
        let first =
            table.rows.iter().find_map(|row| values_of(row).nth(position)?.filter(|value| **value != Value::None));
        (
            widest.unwrap_or_default().max(heading.width()),
            matches!(first, None | Some(Value::Int(_) | Value::Number(_))),
        )
    };
    let columns = header.iter().enumerate().map(layout).collect_vec();
    let line = |cells: &[String], mark: &str| {
        let mut line = String::new();
        for (cell, &(width, is_number)) in cells.iter().zip(&columns) {
            let padding = width.saturating_sub(cell.width());
            line.extend(std::iter::repeat_n(' ', if is_number { 2 + padding } else { 2 }));
            line.push_str(cell);
            line.extend(std::iter::repeat_n(' ', if is_number { 0 } else { padding }));
        }
        line.extend(["  ", mark]);
        line.truncate(line.trim_end().len());
        line
    };
    let marked = |(cells, row): (Vec<String>, &SweepRow)| line(&cells, &style::bad(&clean(marks(row, sides))));
    let lines: Vec<_> = rows.into_par_iter().zip(&table.rows).map(marked).collect();
    format!("{}\n{}", style::faint(&line(&header, "")), lines.join("\n"))
}

/// The axes, the columns and, if any row has one, the marks.
pub fn csv(table: &SweepTable, sides: usize) -> String {
    let has_marks = table.rows.iter().any(|row| !row.marks.is_empty());
    let header = header(table).chain(has_marks.then(|| "mark".into())).map(|heading| csv::text(&heading));
    let cells_of = |row: &SweepRow| {
        let cells = values_of(row).map(|value| value.map(csv::value).unwrap_or_default());
        cells.chain(has_marks.then(|| csv::text(&marks(row, sides)))).collect()
    };
    let parts: Vec<_> = table.rows.par_chunks(512).map(|rows| csv::rows(rows.iter().map(cells_of))).collect();
    format!("{}\n{}", csv::rows([header.collect()]), parts.join("\n"))
}

/// "mp", or "mp with thursday".
pub fn heading(column: &SweepColumn) -> String {
    let formula = one_line(&column.formula);
    column.with.as_ref().map_or_else(|| formula.clone(), |with| format!("{formula} with {with}"))
}

fn header(table: &SweepTable) -> impl Iterator<Item = String> {
    table.over.iter().map(|axis| axis.name.clone()).chain(table.columns.iter().map(heading))
}

fn values_of(row: &SweepRow) -> impl Iterator<Item = Option<&Value>> {
    row.over.iter().map(Some).chain(row.values.iter().map(Option::as_ref))
}

/// A row's marks in words. One that holds on every side is said once.
fn marks(row: &SweepRow, sides: usize) -> String {
    if row.marks.is_empty() {
        return String::new();
    }
    let in_words = |mark: &SweepMark| {
        let alike = row.marks.iter().filter(|other| (other.kind, &other.message) == (mark.kind, &mark.message));
        let side =
            |mark: &SweepMark| mark.with.as_ref().map_or_else(|| " by the book".into(), |with| format!(" with {with}"));
        let whose = if alike.clone().count() == sides { String::new() } else { alike.map(side).join(" and") };
        format!("{}{whose}: {}", if mark.kind == SweepMarkKind::Illegal { "illegal" } else { "failed" }, mark.message)
    };
    row.marks.iter().unique_by(|mark| (mark.kind, &mark.message)).map(in_words).join("; ")
}
