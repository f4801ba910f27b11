//! The cells of a workbook's page, and the text that stands for them among the sources.

use std::{collections::BTreeMap, ops::Range};

use calamine::Data;
use itertools::Itertools;

use crate::{
    limit::Limit,
    source::{FileId, Span},
    spreadsheet::{
        RawCell,
        rows::{Row, is_padding, tidied},
    },
};

/// What stands between two cells in the text of a page.
const SEPARATOR: &str = " | ";

/// One page of a workbook. Its text has a line for each row, so that a line's number is that of the row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Page {
    pub name: String,
    /// Each row that has something in it, up to its last filled cell.
    cells: Vec<PageCell>,
}

#[derive(Clone, Debug, PartialEq)]
struct PageCell {
    row: usize,
    column: usize,
    text: String,
    is_number: bool,
    /// Where it stands in the page's text.
    bytes: Range<usize>,
}

/// Collects the cells of a page in any order.
#[derive(Default)]
pub(super) struct PageBuilder {
    /// The text of each cell and whether it is a number, by its row and column from 1.
    cells: BTreeMap<(usize, usize), (String, bool)>,
    bytes: usize,
    height: usize,
    width: usize,
}

impl PageBuilder {
    /// Adds a cell, whose row and column count from 0.
    pub fn add(&mut self, row: usize, column: usize, value: &Data) -> Result<(), Limit> {
        let written = written(value);
        self.bytes += written.len();
        Limit::FileBytes.check(self.bytes)?;
        let text = written.trim_matches(is_padding);
        if !text.is_empty() {
            let (row, column) = (row.saturating_add(1), column.saturating_add(1));
            (self.height, self.width) = (self.height.max(row), self.width.max(column));
            Limit::WorkbookCells.check(self.height.saturating_mul(self.width))?;
            let text = tidied(text.replace("\r\n", "\n").replace('\r', "\n"));
            self.cells.insert((row, column), (text, matches!(value, Data::Int(_) | Data::Float(_))));
        }
        Ok(())
    }

    /// The page and its text.
    pub fn finish(self, name: String) -> Result<(Page, String), Limit> {
        let (mut cells, mut shown, mut last) = (Vec::with_capacity(self.cells.len()), String::new(), (1, 0));
        for ((row, filled), content) in self.cells {
            shown.extend(std::iter::repeat_n('\n', row - last.0));
            let first = if row == last.0 { last.1 + 1 } else { 1 };
            let gap = (first..filled).map(|column| (column, (String::new(), false)));
            for (column, (text, is_number)) in gap.chain([(filled, content)]) {
                shown += if column > 1 { SEPARATOR } else { "" };
                let start = shown.len();
                shown += &text.replace('\n', " ");
                cells.push(PageCell { row, column, text, is_number, bytes: start..shown.len() });
            }
            last = (row, filled);
        }
        Limit::WorkbookBytes.check(shown.len())?;
        Ok((Page { name, cells }, shown))
    }
}

impl Page {
    /// The rows that have something in them. `file` has the page's text.
    pub(in crate::spreadsheet) fn rows(&self, file: FileId) -> impl Iterator<Item = Row> {
        let width = self.cells.iter().map(|cell| cell.column).max().unwrap_or_default();
        self.cells.chunk_by(|one, next| one.row == next.row).map(move |row| {
            let cell = |cell: &PageCell| RawCell {
                text: cell.text.clone(),
                span: Span::new(file, cell.bytes.clone()),
                row: cell.row,
                column: cell.column,
                is_number: cell.is_number,
            };
            let end = row[row.len() - 1].bytes.end;
            Row { number: row[0].row, cells: row.iter().map(cell).collect_vec(), width, end: Span::new(file, end..end) }
        })
    }

    /// The address of the cell that a span of the page's text starts in.
    pub fn address_at(&self, span: Span) -> Option<String> {
        let after = self.cells.partition_point(|cell| cell.bytes.start <= span.range().start);
        self.cells[..after].last().map(|cell| cell_address(cell.row, cell.column))
    }
}

/// `B7`, for a row and a column that count from 1.
pub(crate) fn cell_address(row: usize, column: usize) -> String {
    let places = std::iter::successors(column.checked_sub(1), |place| (place / 26).checked_sub(1));
    let letters = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect_vec();
    format!("{}{row}", letters.iter().rev().join(""))
}

/// A value as a spreadsheet would save it in a CSV file.
fn written(value: &Data) -> String {
    match value {
        Data::Float(number) if let Some((above, below)) = endless_fraction(*number) => format!("{above}/{below}"),
        // Spreadsheets show 15 digits, and so hide that 0.1 + 0.2 is not quite 0.3 in binary.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
            (year, month, day, ..) => format!("{year}-{month:02}-{day:02}"),
        },
        Data::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        other => other.to_string(),
    }
}

/// The small fraction that a number stands for, if its decimals would never end, as those of a third do not.
fn endless_fraction(number: f64) -> Option<(i64, i64)> {
    const MOST_BELOW: i64 = 999;
    let is_near = |product: f64| (product - product.round()).abs() <= product.abs() * 1e-14;
    // Within this size, no number that was typed with a few decimals comes so near a fraction by chance.
    if number.abs() >= 1e4 || is_near(number * 1e7) {
        return None;
    }
    let below = (3..=MOST_BELOW).find(|below| is_near(number * *below as f64))?;
    Some(((number * below as f64).round() as i64, below))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_third_stays_exact_and_typed_decimals_stay_as_typed() {
        let numbers = [1.0 / 3.0, 0.333333333333333, -5.0 / 6.0, 22.0 / 7.0, 0.125, 0.3333, 0.1 + 0.2, 12.0];
        let expected = ["1/3", "1/3", "-5/6", "22/7", "0.125", "0.3333", "0.3", "12"];
        assert_eq!(numbers.map(|number| written(&Data::Float(number))), expected);
    }
}
