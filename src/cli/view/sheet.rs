//! A sheet for the terminal.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{style, table};
pub(super) use crate::sheet::wording::{in_one_line, subtitle, troubles, with_its_dice};
use crate::{Cell, Part, Row, Sheet, text::printable};

/// The sheet by its sections, and then its problems and open choices.
pub fn text(sheet: &Sheet, width: usize) -> String {
    let subtitle = textwrap::fill(&printable(&subtitle(sheet)), width);
    let mut blocks =
        vec![format!("{}\n{}", style::title(&printable(&sheet.title)), style::faint(&subtitle)).trim_end().to_owned()];
    for section in sheet.printed_sections() {
        let parts = section.printed_parts().map(|part| match part {
            Part::Values { values } => values_in_columns(values, width).join("\n"),
            Part::Table { label, columns, rows } => {
                let header = [label].into_iter().chain(columns).cloned().collect_vec();
                table::lay_out(Some(&header), &rows.iter().map(cells_of).collect_vec(), width).join("\n")
            }
        });
        blocks.push(format!("{}\n{}", style::heading(&printable(&section.label)), parts.format("\n\n")));
    }
    for (heading, diagnostics) in troubles(sheet) {
        let options = textwrap::Options::new(width).initial_indent("  - ").subsequent_indent("    ");
        let lines = diagnostics
            .iter()
            .take(50)
            .map(|diagnostic| textwrap::fill(&printable(&in_one_line(diagnostic)), &options));
        let paint =
            if diagnostics.iter().any(|diagnostic| diagnostic.is_error()) { style::bad } else { style::notable };
        let more = diagnostics.len().checked_sub(51).map(|more| format!("  - and {} more", more + 1));
        blocks.push(format!("{}\n{}", paint(heading), lines.chain(more).format("\n")));
    }
    blocks.join("\n\n")
}

/// A row's label, with its count, and its cells.
pub(super) fn cells_of(row: &Row) -> Vec<String> {
    let label = if row.count > 1 { format!("{} ×{}", row.label, row.count) } else { row.label.clone() };
    [label].into_iter().chain(row.cells.iter().map(with_its_dice)).collect()
}

/// Labels with their values: runs of short ones side by side, and each long one on lines of its own.
fn values_in_columns(cells: &[Cell], width: usize) -> Vec<String> {
    let pairs = cells
        .iter()
        .map(|cell| [&cell.label, &with_its_dice(cell)].map(|text| printable(&text.replace('\n', " ")).into_owned()))
        .collect_vec();
    let half = (width - 6) / 2;
    let label_width =
        pairs.iter().map(|[label, _]| label.width()).filter(|width| *width <= half - 8).max().unwrap_or_default();
    let padded = |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let is_short =
        |[label, value]: &&[String; 2]| label.width() <= label_width && label_width + 2 + value.width() <= half;
    let mut lines = Vec::new();
    for (short, run) in &pairs.iter().chunk_by(is_short) {
        let run = run.collect_vec();
        if short {
            let (left, right) = run.split_at(if pairs.len() > 3 { run.len().div_ceil(2) } else { run.len() });
            let pair =
                |[label, value]: &[String; 2]| format!("{}  {}", padded(label, label_width), style::title(value));
            lines.extend(left.iter().enumerate().map(|(row, own)| match right.get(row) {
                Some(other) => {
                    format!("  {}{}    {}", pair(own), " ".repeat(half - label_width - 2 - own[1].width()), pair(other))
                }
                None => format!("  {}", pair(own)),
            }));
            continue;
        }
        for [label, value] in run {
            let (first, rest) = (format!("  {}  ", padded(label, label_width)), " ".repeat(label_width + 4));
            let value = style::title(value);
            lines.push(textwrap::fill(
                &value,
                textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest),
            ));
        }
    }
    lines
}
