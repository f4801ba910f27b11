//! Reads CSV files and workbooks as people and spreadsheets save them.

#![allow(clippy::result_large_err, reason = "a file has at most one such problem")]

mod cell;
mod doubt;
mod foreign;
mod layout;
mod number;
mod rows;
mod style;
#[cfg(test)]
mod tests;
mod unreadable;
mod words;
mod workbook;

pub(crate) use cell::{check_intact, is_blank, is_spreadsheet_error};
pub(crate) use doubt::{MarkEvidence, is_accidental_date, unclear_number};
pub(crate) use foreign::ForeignFormat;
use layout::Layout;
pub(crate) use number::{Notation, is_figures, ordinal_digits};
use rows::Row;
pub(crate) use style::{CellStyle, ListOf};
pub(crate) use unreadable::Unreadable;
pub(crate) use words::Words;
pub(crate) use workbook::{Page, cell_address, read_workbook};

use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    number::Number,
    source::{FileId, Span},
    syntax::Text,
    text::shorten,
    words::counted,
};

/// The table in a CSV file or on a page, without its titles, its empty rows and its empty columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spreadsheet {
    /// Never empty.
    pub header: Vec<RawCell>,
    /// Each as long as the header.
    pub rows: Vec<Vec<RawCell>>,
    pub notation: Notation,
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
    /// Whether a workbook holds it as a number, which has a point before its decimals in any country.
    pub is_number: bool,
}

impl RawCell {
    /// How its number is written, in a file of this notation.
    pub fn notation(&self, of_file: Notation) -> Notation {
        if self.is_number { Notation::Point } else { of_file }
    }
}

/// What a book says of the table that it asks for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    /// The names that the header probably has.
    pub expected: &'a [&'a str],
    /// What stands for the header, if the file has none.
    pub given_header: &'a [Text],
    /// Whether `|` may be the separator.
    pub allows_bars: bool,
    /// Whether cells under an empty cell at the header's end are skipped, and no error.
    pub skips_unnamed: bool,
    pub notation: Option<Notation>,
}

/// Finds the table in a CSV file.
pub(crate) fn read(file: FileId, text: &str, request: &Request) -> Result<Spreadsheet, Problem> {
    let layout = Layout::find(file, text, request);
    let rows = layout.rows(file, text).skip_while(|row| row.as_ref().is_ok_and(|row| row.number < layout.header));
    let is_markdown = request.allows_bars && layout.separator == b'|';
    let rows = rows.filter(|row| !(is_markdown && row.as_ref().is_ok_and(Row::is_divider)));
    assemble(file, rows, Some(layout.separator), request)
}

/// Whether the cells of a CSV file are separated by `|`, although no first line such as `sep=|` says so.
pub(crate) fn is_parted_by_bars(file: FileId, text: &str, request: &Request) -> bool {
    let has_bars = |allows_bars| Layout::find(file, text, &Request { allows_bars, ..*request }).separator == b'|';
    text.contains('|') && has_bars(true) && !has_bars(false)
}

/// Finds the table on a workbook's page, whose text is `file`.
pub(crate) fn read_page(file: FileId, page: &Page, request: &Request) -> Result<Spreadsheet, Problem> {
    let titles = layout::titles_of_page(page.rows(file), request);
    assemble(file, page.rows(file).skip(titles).map(Ok), None, request)
}

/// Makes a table of the rows below the titles. A workbook has no separator.
fn assemble(
    file: FileId,
    mut below: impl Iterator<Item = Result<Row, Problem>>,
    separator: Option<u8>,
    request: &Request,
) -> Result<Spreadsheet, Problem> {
    let Some(first) = below.next().transpose()? else {
        let place = if separator.is_some() { "file" } else { "page" };
        return Err(Problem::error(Code::Cell, Span::new(file, 0..0), format!("This {place} has no table in it"))
            .help("Write the names of the columns in its first row, and the rows under them."));
    };
    let (header, first) = match request.given_header {
        [] => (first, None),
        names => (given_header(names, &first)?, Some(Ok(first))),
    };
    // A separator too many shifts the cells of its row, which cannot happen in a workbook.
    let width = if separator.is_none() || request.skips_unnamed { header.width } else { header.cells.len() };
    let mut rows = Vec::new();
    for row in first.into_iter().chain(below) {
        let row = row?;
        let is_shifted = separator.is_some() && row.width > width;
        let named = if is_shifted { header.cells.len() } else { width };
        if let Some(extra) = row.cells.iter().skip(named).find(|cell| !cell.text.is_empty()) {
            return Err(beyond_header(extra, &header, separator.unwrap_or(b',')));
        }
        if !repeats(&row, &header) {
            let too_large = |limit| rows::past_limit(limit, row.end);
            Limit::ListItems.check(rows.len() + 1).map_err(too_large)?;
            Limit::ValueWork.check((rows.len() + 1).saturating_mul(header.cells.len())).map_err(too_large)?;
            rows.push(row);
        }
    }
    let width = if request.skips_unnamed { header.cells.len() } else { width };
    let mut rows: Vec<_> = rows.into_iter().map(|row| row.padded(width)).collect();
    let unstated = if separator == Some(b';') { Notation::BetweenSemicolons } else { Notation::Unstated };
    let notation = request.notation.unwrap_or(unstated);
    if let Some(name) = totals(&rows, notation) {
        return Err(Problem::error(Code::Cell, name.span, format!("Row {} looks like a row of totals", name.row))
            .note("its numbers are the sums of the columns above")
            .help("Remove the row. If it does belong to the table, give it another name or move it up."));
    }
    let mut header = header.padded(width);
    let is_used = |column: usize| std::iter::once(&header).chain(&rows).any(|row| !row[column].text.is_empty());
    let used: Vec<bool> = (0..width).map(is_used).collect();
    rows.iter_mut().chain([&mut header]).for_each(|row| row.retain(|cell| used[cell.column - 1]));
    Ok(Spreadsheet { header, rows, notation })
}

/// The names after `columns` as a row. They stand over the first row from its first filled cell on, if they fit there.
fn given_header(names: &[Text], first: &Row) -> Result<Row, Problem> {
    let Some(spare) = first.width.checked_sub(names.len()) else {
        let (given, found) =
            (counted(names.len() as u64, "name", "names"), counted(first.width as u64, "cell", "cells"));
        let message = format!("`columns` gives {given}, but the first row of the file has {found}");
        return Err(Problem::error(Code::Cell, names[first.width].span, message)
            .related(first.cells[0].span.to(first.end), "the first row")
            .help("Give one name for each column of the file, from the left."));
    };
    let margin = first.filled().next().map_or(0, |cell| cell.column - 1).min(spare);
    let unnamed = Text { text: "".into(), span: names[0].span };
    let cell = |(column, name): (usize, &Text)| RawCell {
        text: name.text.trim().into(),
        span: name.span,
        row: 0,
        column,
        is_number: false,
    };
    let cells = (1..).zip(std::iter::repeat_n(&unnamed, margin).chain(names)).map(cell).collect();
    Ok(Row { number: 0, cells, width: first.width, end: names[names.len() - 1].span })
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
fn totals(rows: &[Vec<RawCell>], notation: Notation) -> Option<&RawCell> {
    let Some((last, above @ [_, _, ..])) = rows.split_last() else { return None };
    let mut filled = last.iter().filter(|cell| !is_blank(&cell.text)).peekable();
    let is_named = |cell: &RawCell| matches!(&*column_key(&cell.text), "total" | "totals" | "grandtotal" | "sum");
    let number = |cell: &RawCell| number::read_figures(&cell.text, cell.notation(notation), false).ok();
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
