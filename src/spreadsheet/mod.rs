//! Reads CSV files as spreadsheets save them.

#![allow(clippy::result_large_err, reason = "a file has at most one such problem")]

mod cell;
mod layout;
mod number;
mod rows;
#[cfg(test)]
mod tests;

pub(crate) use cell::{CellError, check_intact, is_blank, read_bool, split_list};
use layout::Layout;
pub(crate) use number::{check_list_of_numbers, is_figures, read_int, read_number};
use rows::Row;

use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    number::Number,
    source::{FileId, Span},
    text::shorten,
};

/// The table in a CSV file, without its titles, its empty rows and its empty columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spreadsheet {
    /// Never empty.
    pub header: Vec<RawCell>,
    /// Each as long as the header.
    pub rows: Vec<Vec<RawCell>>,
    /// What stands between the cells.
    pub separator: u8,
}

/// A cell that has no type yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RawCell {
    /// Without its quotes and the spaces around it. A line break in it is `\n`, and a no-break space a space.
    pub text: String,
    /// Where the text stands in the file.
    pub span: Span,
    /// From 1, as a spreadsheet counts: a cell of several lines is in one row.
    pub row: usize,
    /// From 1.
    pub column: usize,
}

/// Finds the table in a CSV file. `expected` has the names of the fields that its header probably has, if any.
pub(crate) fn read(file: FileId, text: &str, expected: &[&str]) -> Result<Spreadsheet, Problem> {
    let layout = Layout::find(file, text, expected);
    let mut below = layout.rows(file, text).skip_while(|row| row.as_ref().is_ok_and(|row| row.number < layout.header));
    let Some(header) = below.next().transpose()? else {
        return Err(Problem::error(Code::Cell, Span::new(file, 0..0), "This file has no table in it")
            .help("Write the names of the columns in its first row, and save it as CSV."));
    };
    let width = header.cells.len();
    let mut rows = Vec::new();
    for row in below {
        let row = row?;
        if let Some(extra) = row.cells.iter().skip(width).find(|cell| !cell.text.is_empty()) {
            return Err(beyond_header(extra, &header, layout.separator));
        }
        if !repeats(&row, &header) {
            let too_large = |limit| rows::past_limit(limit, row.end);
            Limit::ListItems.check(rows.len() + 1).map_err(too_large)?;
            Limit::ValueWork.check((rows.len() + 1).saturating_mul(width)).map_err(too_large)?;
            rows.push(row);
        }
    }
    let mut rows: Vec<_> = rows.into_iter().map(|row| row.padded(width)).collect();
    if let Some(name) = totals(&rows, layout.separator) {
        return Err(Problem::error(Code::Cell, name.span, format!("Row {} looks like a row of totals", name.row))
            .note("its numbers are the sums of the columns above")
            .help("Remove the row. If it does belong to the table, give it another name or move it up."));
    }
    let mut header = header.cells;
    let is_used = |column: usize| std::iter::once(&header).chain(&rows).any(|row| !row[column].text.is_empty());
    let used: Vec<bool> = (0..width).map(is_used).collect();
    rows.iter_mut().chain([&mut header]).for_each(|row| row.retain(|cell| used[cell.column - 1]));
    Ok(Spreadsheet { header, rows, separator: layout.separator })
}

/// What a header and a field's name are compared by: `MP Cost`, `mp_cost` and `MP-cost` have one key.
pub(crate) fn column_key(header: &str) -> String {
    header.chars().flat_map(char::to_lowercase).filter(|character| character.is_alphanumeric()).collect()
}

/// Whether the row is the header once more, as at the top of a printed page.
fn repeats(row: &Row, header: &Row) -> bool {
    let is_same = |(cell, name): (&RawCell, &RawCell)| cell.text.to_lowercase() == name.text.to_lowercase();
    row.cells.len() == header.cells.len() && row.cells.iter().zip(&header.cells).all(is_same)
}

/// The name of the last row, if it is called "Total" and has nothing else in it but the sums of the columns above.
fn totals(rows: &[Vec<RawCell>], separator: u8) -> Option<&RawCell> {
    let Some((last, above @ [_, _, ..])) = rows.split_last() else { return None };
    let mut filled = last.iter().filter(|cell| !is_blank(&cell.text)).peekable();
    let is_named = |cell: &RawCell| matches!(&*column_key(&cell.text), "total" | "totals" | "grandtotal" | "sum");
    let number = |cell: &RawCell| read_number(&cell.text, separator).ok();
    let is_sum = |total: &RawCell| {
        let mut numbers = above.iter().filter_map(|row| number(&row[total.column - 1]));
        // No spreadsheet has added fractions that grow without end, so those are given up early.
        let sum = numbers.try_fold(Number::from(0), |sum, next| sum.add(&next).ok().filter(|sum| sum.weight() < 200));
        sum.is_some() && sum == number(total)
    };
    filled.next().filter(|name| is_named(name) && filled.peek().is_some() && filled.all(is_sum))
}

fn beyond_header(extra: &RawCell, header: &Row, separator: u8) -> Problem {
    let RawCell { row, column, .. } = extra;
    let (name, example) = match separator {
        b',' => ("a comma".to_owned(), ", as in \"1,200\""),
        b';' => ("a semicolon".to_owned(), ""),
        b'\t' => ("a tab".to_owned(), ""),
        other => (format!("`{}`", char::from(other)), ""),
    };
    let last = &header.cells[header.cells.len() - 1];
    Problem::error(Code::Cell, extra.span, format!("Row {row} has more cells than the header has names"))
        .note(format!("`{}` is in column {column}, which has no name", shorten(&extra.text, 40)))
        .related(last.span, format!("the header ends at column {}", last.column))
        .help(format!(
            "If a cell of this row has {name} in it, put that cell in double quotes{example}. \
             Otherwise give the column a name, or clear the cell."
        ))
}
