//! Settles what separates the cells of a CSV file, and which row is its header.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Request, column_key,
    rows::{Row, Rows},
};
use crate::source::FileId;

/// The layout is judged by so many rows from the top, within so many bytes.
const SAMPLE: (usize, usize) = (50, 1 << 18);

/// How a CSV file is to be read.
pub(super) struct Layout {
    pub separator: u8,
    /// The number of the table's first row, below any titles.
    pub header: usize,
    /// The first byte after any byte-order mark and `sep=` line.
    start: usize,
}

impl Layout {
    /// The layout under which the header names the most fields, and then the most rows have several cells.
    pub fn find(file: FileId, text: &str, request: &Request) -> Self {
        let body = text.trim_start_matches('\u{feff}');
        let (separators, body) = match declared_separator(body) {
            Some((separator, rest)) => (vec![separator], rest),
            None => (if request.allows_bars { b",;\t|".to_vec() } else { b",;\t".to_vec() }, body),
        };
        let start = text.len() - body.len();
        let keys = expected_keys(request);
        let top = &text[..text.floor_char_boundary(start + SAMPLE.1)];
        let judged = separators.into_iter().map(|separator| {
            let rows = Rows::new(file, top, start, separator).map_while(Result::ok).take(SAMPLE.0).collect_vec();
            let (fit, table) = if request.given_header.is_empty() {
                let table = &rows[header_position(&rows, &keys)..];
                (table.first().map_or(0, |header| fields_named(header, &keys)), table)
            } else {
                (rows.iter().filter(|row| row.width == request.given_header.len()).count(), &rows[..])
            };
            let is_table = table.first().is_some_and(|header| header.width > 1);
            let separated = table.iter().filter(|row| is_table && row.width > 1).count();
            // Bars and commas are the likeliest to be mere text, so they lose a tie, unless nothing is separated at all.
            let rank = match separator {
                b'|' => 0,
                _ => 1 + u8::from((separator == b',') == (separated == 0)),
            };
            let header = table.first().map_or(0, |header| header.number);
            ((fit, separated, rank), Self { separator, header, start })
        });
        judged.max_by_key(|(score, _)| *score).map_or(Self { separator: b',', header: 0, start }, |(_, best)| best)
    }

    /// The file's rows, the titles too.
    pub fn rows<'a>(&self, file: FileId, text: &'a str) -> Rows<'a> {
        Rows::new(file, text, self.start, self.separator)
    }
}

/// How many of the rows of a workbook's page are titles.
pub(super) fn titles_of_page(rows: impl Iterator<Item = Row>, request: &Request) -> usize {
    let top = rows.take(if request.given_header.is_empty() { SAMPLE.0 } else { 0 }).collect_vec();
    header_position(&top, &expected_keys(request))
}

fn expected_keys(request: &Request) -> FxHashSet<String> {
    let name = (!request.expected.is_empty()).then_some(&"name");
    request.expected.iter().chain(name).map(|field| column_key(field)).collect()
}

fn header_position(rows: &[Row], keys: &FxHashSet<String>) -> usize {
    named_header(rows, keys).unwrap_or_else(|| titles(rows))
}

/// The separator of a first line such as `sep=;`, and the text below that line.
fn declared_separator(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text
        .split_once("\r\n")
        .filter(|(line, _)| !line.contains(['\r', '\n']))
        .or_else(|| text.split_once(['\r', '\n']))?;
    let (word, declared) = line.trim_matches('"').split_once('=')?;
    let separator = declared.bytes().all_equal_value().ok()?;
    let is_usable = separator == b'\t' || (separator.is_ascii_punctuation() && separator != b'"');
    (word.eq_ignore_ascii_case("sep") && is_usable).then_some((separator, rest))
}

fn fields_named(row: &Row, keys: &FxHashSet<String>) -> usize {
    row.filled().map(|cell| column_key(&cell.text)).filter(|key| keys.contains(key)).unique().count()
}

/// The first of the rows that name the most fields. One such word among other cells may be chance, and only counts
/// in a row that is fuller than all above it, or as the `name` over a single column.
fn named_header(rows: &[Row], keys: &FxHashSet<String>) -> Option<usize> {
    let candidates = rows.iter().enumerate().filter_map(|(index, row)| {
        let (named, filled) = (fields_named(row, keys), row.filled().count());
        let is_fullest = rows[..index].iter().all(|above| above.filled().count() < filled);
        let heads_a_list = row.filled().all(|cell| column_key(&cell.text) == "name")
            && rows[..index].iter().all(|above| above.filled().count() == 1);
        (named > 1 || (named == 1 && (is_fullest || heads_a_list))).then_some((named, filled > 1, Reverse(index)))
    });
    candidates.max().map(|(.., Reverse(index))| index)
}

/// How many rows at the top are titles: those of one cell above a wider table, and narrow ones above an empty row.
fn titles(rows: &[Row]) -> usize {
    let widths = rows.iter().map(|row| row.filled().count()).counts();
    let usual = widths.into_iter().map(|(width, rows)| (width > 1 || rows > 3, rows, width)).max();
    let usual = usual.map_or(0, |(.., width)| width);
    let is_title = |(row, next): &(&Row, &Row)| {
        // A grid's header may leave its corner empty.
        let is_grid_header = row.cells.len() == next.cells.len()
            && row.filled().count() + 1 == next.filled().count()
            && row.filled().next().map(|cell| cell.column) > next.filled().next().map(|cell| cell.column);
        let stands_apart = next.number > row.number + 1 && row.cells.len() < next.cells.len();
        !is_grid_header && row.filled().count() < usual && (row.filled().count() == 1 || stands_apart)
    };
    rows.iter().tuple_windows().take_while(is_title).count()
}
