//! A table that scrolls sideways on a screen. On paper, one that is too wide goes on below, with its rows named again.

use std::ops::Range;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

/// How many characters of a table's type fit across A4 or Letter, also in a wide font.
const PAPER_WIDTH: usize = 104;
/// A longer word is broken on paper.
const LONGEST_WORD: usize = 24;
/// A cell of several words gets at least so much room.
const SHORTEST_LINE: usize = 14;

/// A table of these `th` and `td` cells. The first of each row names it.
pub(super) fn grid(is_sortable: bool, headings: &[Markup], rows: &[Vec<Markup>]) -> Markup {
    let width = |column: usize| {
        let cells = rows.iter().map(|row| room_for(&row[column], SHORTEST_LINE));
        2 + cells.chain([room_for(&headings[column], 0)]).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..headings.len()).map(width).collect();
    let table = |columns: Range<usize>, is_sortable: bool| {
        let row = |cells: &[Markup]| html! { tr { (cells[0]) @for cell in &cells[columns.clone()] { (cell) } } };
        html! { table.sortable[is_sortable] { thead { (row(headings)) } tbody { @for cells in rows { (row(cells)) } } } }
    };
    let (bands, has_long_words) = (bands(&widths), widths.iter().any(|width| *width >= LONGEST_WORD + 2));
    html! {
        div.rows.too-wide[bands.len() > 1].long-words[has_long_words] { (table(1..headings.len(), is_sortable)) }
        @if bands.len() > 1 {
            @for band in bands { div.rows.band.long-words[has_long_words] { (table(band, false)) } }
        }
    }
}

/// The columns after the first, in runs that each fit the paper beside it.
fn bands(widths: &[usize]) -> Vec<Range<usize>> {
    let mut bands: Vec<Range<usize>> = Vec::new();
    for column in 1..widths.len() {
        match bands.last_mut() {
            Some(band) if widths[0] + widths[band.start..=column].iter().sum::<usize>() <= PAPER_WIDTH => band.end += 1,
            _ => bands.push(column..column + 1),
        }
    }
    bands
}

/// The characters that a cell needs: its longest word, or all its words up to `line`.
fn room_for(cell: &Markup, line: usize) -> usize {
    // The templates escape every `<` and `>` of a text.
    let text: String = cell.0.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    let longest_word = text.split_whitespace().map(str::width).max().unwrap_or(0);
    longest_word.max(text.width().min(line)).min(LONGEST_WORD)
}
