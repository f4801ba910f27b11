//! Columns aligned by display width.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::style;
use crate::text::printable;

const INDENT: &str = "  ";
const GAP: usize = 2;

/// Lays rows of plain text out in `width` columns. Numbers stand to the right, and long texts are wrapped.
pub fn lay_out(header: Option<&[String]>, rows: &[Vec<String>], width: usize) -> Vec<String> {
    let clean = |row: &[String]| row.iter().map(|cell| printable(&cell.replace('\n', " ")).into_owned()).collect_vec();
    let (header, rows) = (header.map(clean), rows.iter().map(|row| clean(row)).collect_vec());
    let count = rows.iter().chain(&header).map(Vec::len).max().unwrap_or_default();
    let column = |position: usize| rows.iter().filter_map(move |row| row.get(position)).map(String::as_str);
    let is_number = |cell: &str| cell.chars().all(|letter| letter.is_ascii_digit() || "+-—?".contains(letter));
    let to_the_right = (0..count).map(|position| position > 0 && column(position).all(is_number)).collect_vec();
    let heading = |position: usize| header.as_ref().and_then(|header| header.get(position)).map_or("", String::as_str);
    let widest = |position| column(position).chain([heading(position)]).map(str::width).max().unwrap_or_default();
    let mut widths = (0..count).map(widest).collect_vec();

    // Headers give way first, then the widest texts; no column gets narrower than its longest word while another can.
    let room = width.saturating_sub(INDENT.len() + GAP * count.saturating_sub(1));
    let longest_word = |position| {
        column(position).chain([heading(position)]).flat_map(|cell| cell.split(' ')).map(str::width).max().unwrap_or(1)
    };
    let by_cells = (0..count)
        .map(|position| column(position).map(str::width).max().unwrap_or(1).max(longest_word(position)))
        .collect_vec();
    for floors in [by_cells, (0..count).map(|position| longest_word(position).max(8)).collect(), vec![16; count]] {
        widths.iter_mut().zip(&floors).for_each(|(width, floor)| *width = (*width).min(room.max(*floor)));
        while widths.iter().sum::<usize>() > room {
            let Some(position) = (0..count)
                .filter(|position| widths[*position] > floors[*position])
                .max_by_key(|position| widths[*position])
            else {
                break;
            };
            widths[position] -= 1;
        }
    }

    let lines_of = |row: &[String], from_below: bool| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| textwrap::wrap(cell, (*width).max(1))).collect_vec();
        let height = cells.iter().map(Vec::len).max().unwrap_or_default();
        let line = |number: usize| {
            let part = |(position, cell): (usize, &Vec<std::borrow::Cow<str>>)| {
                let text = (number + if from_below { cell.len() } else { height })
                    .checked_sub(height)
                    .and_then(|at| cell.get(at))
                    .map_or("", |text| text);
                let padding = " ".repeat(widths[position].saturating_sub(text.width()));
                if to_the_right[position] { padding + text } else { text.to_owned() + &padding }
            };
            format!("{INDENT}{}", cells.iter().enumerate().map(part).join(&" ".repeat(GAP))).trim_end().to_owned()
        };
        (0..height).map(line).collect_vec()
    };
    let header_lines = header.iter().flat_map(|header| lines_of(header, true)).map(|line| style::faint(&line));
    header_lines.chain(rows.iter().flat_map(|row| lines_of(row, false))).collect()
}
