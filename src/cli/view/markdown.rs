//! A sheet as Markdown.

use itertools::Itertools;

use super::sheet::{cells_of, in_one_line, subtitle, troubles, with_its_dice};
use crate::{Part, Sheet, text::printable};

/// The sheet by its sections, and then its problems and open choices.
pub fn sheet(sheet: &Sheet) -> String {
    let mut blocks = vec![format!("# {}", escaped(&sheet.title))];
    blocks.extend(
        Some(escaped(&subtitle(sheet)))
            .filter(|subtitle| !subtitle.is_empty())
            .map(|subtitle| format!("*{}*", subtitle.trim())),
    );
    for section in sheet.printed_sections() {
        blocks.push(format!("## {}", escaped(&section.label)));
        blocks.extend(section.printed_parts().map(|part| match part {
            Part::Values { values } => table(
                &["Name".into(), "Value".into()],
                values.iter().map(|cell| vec![cell.label.clone(), with_its_dice(cell)]),
            ),
            Part::Table { label, columns, rows } => {
                table(&[label].into_iter().chain(columns).cloned().collect_vec(), rows.iter().map(cells_of))
            }
        }));
    }
    for (heading, diagnostics) in troubles(sheet) {
        blocks.push(format!("## {heading}"));
        blocks.push(
            diagnostics.into_iter().map(|diagnostic| format!("- {}", escaped(&in_one_line(diagnostic)))).join("\n"),
        );
    }
    blocks.join("\n\n")
}

fn table(header: &[String], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: &[String]| format!("| {} |", cells.iter().map(|cell| escaped(cell)).format(" | "));
    [line(header), format!("|{}", "---|".repeat(header.len()))].into_iter().chain(rows.map(|row| line(&row))).join("\n")
}

/// The text on one line, with nothing in it that Markdown or HTML would act on.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(&text.replace('\n', " ")).chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}
