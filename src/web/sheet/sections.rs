//! The sections of a sheet. How a part is laid out follows from the shape of its values, never from its name.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::cells::{cells, control};
use crate::{Cell, Part, Row, Sheet, Value};

/// The widest text that is set large, as a figure.
const WIDEST_FIGURE: usize = 7;
/// The widest text that stays on one line.
const WIDEST_PHRASE: usize = 16;
/// The widest table, in characters, that fits a phone as a table.
const WIDEST_NARROW_TABLE: usize = 48;

/// Every section that shows something, as a card.
pub(crate) fn sections(sheet: &Sheet) -> Markup {
    let mut controls = cells(sheet).into_iter().map(|(id, cell)| control(&id, cell));
    let mut next_control = || controls.next().unwrap_or_default();
    html! {
        div.sections {
            @for section in sheet.printed_sections() {
                section.card {
                    h2 { (section.label) }
                    @for part in &section.parts {
                        @match part {
                            Part::Values { values } => (tiles(values, &mut next_control)),
                            Part::Table { label, columns, rows } => (table(label, columns, rows, &mut next_control)),
                        }
                    }
                }
            }
        }
    }
}

fn tiles(values: &[Cell], next_control: &mut impl FnMut() -> Markup) -> Markup {
    html! {
        dl.tiles {
            @for cell in values {
                @let size = match cell.text.width() {
                    width if width <= WIDEST_PHRASE && cell.of.is_some() => "figure pool",
                    width if width <= WIDEST_FIGURE && is_figure(cell) => "figure",
                    width if width <= WIDEST_PHRASE => "phrase",
                    _ => "prose",
                };
                div class=(size) { dt { (cell.label) } dd { (next_control()) } }
            }
        }
    }
}

fn table(label: &str, columns: &[String], rows: &[Row], next_control: &mut impl FnMut() -> Markup) -> Markup {
    let column = |position: usize| rows.iter().map(move |row| &row.cells[position]);
    let widths: Vec<_> =
        (0..columns.len()).map(|position| column(position).map(|cell| cell.text.width()).max().unwrap_or(0)).collect();
    let class_of = |position: usize| match widths[position] {
        width if width > WIDEST_PHRASE => "prose",
        _ if column(position).all(is_figure) => "figure",
        _ => "phrase",
    };
    let longest_word = |text: &str| text.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0);
    let label_width = rows.iter().map(|row| row.label.width()).max().unwrap_or(0);
    let width = label_width.min(WIDEST_PHRASE)
        + columns
            .iter()
            .zip(&widths)
            .map(|(heading, width)| longest_word(heading).max(*width.min(&22)) + 2)
            .sum::<usize>();
    // A handful of short rows of figures, such as a game's abilities, stands in boxes.
    let is_boxes = (3..=9).contains(&rows.len())
        && (2..=3).contains(&columns.len())
        && rows.iter().all(|row| row.label.width() <= 13 && !row.label.contains(' '))
        && (0..columns.len()).all(|position| class_of(position) == "figure");
    let classes: Vec<_> = (0..columns.len()).map(class_of).collect();
    html! {
        div.rows.boxes[is_boxes].wide[!is_boxes && width > WIDEST_NARROW_TABLE] {
            table {
                thead { tr {
                    th scope="col" { (label) }
                    @for (heading, class) in columns.iter().zip(&classes) { th class=(class) scope="col" { (heading) } }
                } }
                tbody {
                    @for row in rows {
                        tr {
                            th scope="row" { (row_label(row)) }
                            @for (cell, class) in row.cells.iter().zip(&classes) {
                                td.(class).blank[is_blank(cell)] data-label=(cell.label) { (next_control()) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A row's label, with a pick's arguments and its count in lighter type.
fn row_label(row: &Row) -> Markup {
    let (name, arguments) = row.label.split_at(row.label.find(" (").unwrap_or(row.label.len()));
    html! { (name) span { (arguments) @if row.count > 1 { " ×" (row.count) } } }
}

fn is_figure(cell: &Cell) -> bool {
    is_blank(cell) || matches!(cell.value, None | Some(Value::Int(_) | Value::Number(_)))
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell.text.trim(), "" | "—")
}
