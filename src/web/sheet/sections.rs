//! The sections of a sheet. How a part is laid out follows from the shape of its values, never from its name.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::cells::control;
use crate::{Action, Cell, Part, Row, Sheet, Value, builder::cell_ids::cells_of};

/// The widest text that is set large, as a figure.
const WIDEST_FIGURE: usize = 7;
/// The widest text that stays on one line.
const WIDEST_PHRASE: usize = 16;
/// The widest table, in characters, that fits a phone as a table.
const WIDEST_NARROW_TABLE: usize = 48;

/// The room for a table on A4 or Letter, in points: in one of two columns, across the page, and in a third of that.
const PAPER_COLUMN: usize = 258;
const PAPER_PAGE: usize = 530;
const PAPER_THIRD: usize = 160;

/// How a page draws what a player can choose in the sections.
pub(crate) trait SheetControls {
    /// The control of the cell with this id, which has this label where it stands alone.
    fn cell(&self, id: &str, label: &str, cell: &Cell) -> Markup;

    /// The buttons for some actions, if there are to be any. No two places have the same name.
    fn buttons(&self, place: &str, actions: &[Action]) -> Option<Markup>;

    /// What the ids of the sections start with.
    fn scope(&self) -> &str {
        ""
    }

    /// Whether the page shows all of the section with this name elsewhere too.
    fn repeats(&self, _section: &str) -> bool {
        false
    }
}

/// The controls of a sheet on which each value opens its explanation.
pub(super) struct ForReading<'a> {
    /// What its ids start with, on a page that has several sheets.
    pub scope: &'a str,
}

impl SheetControls for ForReading<'_> {
    fn scope(&self) -> &str {
        self.scope
    }

    fn cell(&self, id: &str, _: &str, cell: &Cell) -> Markup {
        control(&format!("{}{id}", self.scope), cell)
    }

    fn buttons(&self, _: &str, _: &[Action]) -> Option<Markup> {
        None
    }
}

/// Every section that shows something, as a card.
pub(crate) fn sections(sheet: &Sheet) -> Markup {
    sections_with(sheet, &ForReading { scope: "" })
}

/// The same with these controls.
pub(crate) fn sections_with(sheet: &Sheet, controls: &dyn SheetControls) -> Markup {
    let mut cells = cells_of(sheet).into_iter().map(|it| controls.cell(&it.id, &it.label(), it.cell));
    let mut next_control = || cells.next().unwrap_or_default();
    html! {
        div.sections {
            @for section in &sheet.sections {
                @let buttons = controls.buttons(&section.name, &section.actions);
                @if buttons.is_some() || !section.parts.is_empty() {
                    section.card.apart[section.is_apart].repeated[controls.repeats(&section.name)] id={ (controls.scope()) "section-" (section.name) } {
                        h2 data-whose=[section.is_apart.then_some(&sheet.title)] { (section.label) }
                        @for part in &section.parts {
                            @match part {
                                Part::Values { values } => (tiles(values, &mut next_control)),
                                Part::Table { label, columns, rows } => {
                                    @let place = format!("{}-{label}", section.name);
                                    @let buttons: Vec<_> = rows.iter().map(|row| controls.buttons(&place, &row.actions)).collect();
                                    (table(label, columns, rows, &buttons, section.is_apart, &mut next_control))
                                }
                            }
                        }
                        @if let Some(buttons) = buttons { p.buttons { (buttons) } }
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

fn table(
    label: &str,
    columns: &[String],
    rows: &[Row],
    buttons: &[Option<Markup>],
    is_apart: bool,
    next_control: &mut impl FnMut() -> Markup,
) -> Markup {
    let column = |position: usize| rows.iter().map(move |row| &row.cells[position]);
    let widths: Vec<_> =
        (0..columns.len()).map(|position| column(position).map(|cell| cell.text.width()).max().unwrap_or(0)).collect();
    let class_of = |position: usize| match widths[position] {
        width if width > WIDEST_PHRASE => "prose",
        _ if column(position).all(is_figure) => "figure",
        _ => "phrase",
    };
    let label_width = rows.iter().map(|row| row.label.width()).max().unwrap_or(0);
    let width = label_width.min(WIDEST_PHRASE)
        + columns
            .iter()
            .zip(&widths)
            .map(|(heading, width)| longest_word(heading).max(*width.min(&22)) + 2)
            .sum::<usize>();
    // A handful of short rows of figures, such as a game's abilities, stands in boxes.
    let has_buttons = buttons.iter().any(Option::is_some);
    let is_boxes = !has_buttons
        && (3..=9).contains(&rows.len())
        && (2..=3).contains(&columns.len())
        && rows.iter().all(|row| row.label.width() <= 13 && !row.label.contains(' '))
        && (0..columns.len()).all(|position| class_of(position) == "figure");
    let classes: Vec<_> = (0..columns.len()).map(class_of).collect();
    let room = match columns.len() {
        _ if !is_apart => PAPER_COLUMN,
        ..2 => PAPER_THIRD,
        _ => PAPER_PAGE,
    };
    let is_too_wide =
        |stays_whole: fn(&Cell) -> bool| !is_boxes && least_points(label, columns, rows, stays_whole) > room;
    let breaks_dice = is_too_wide(|cell| is_figure(cell) || matches!(cell.value, Some(Value::Dice(_))));
    html! {
        div.rows.boxes[is_boxes].breaks-dice[breaks_dice].stacked[is_too_wide(is_figure)].wide[!is_boxes && (has_buttons || width > WIDEST_NARROW_TABLE)] {
            table {
                thead { tr {
                    th scope="col" { (label) }
                    @for (heading, class) in columns.iter().zip(&classes) { th class=(class) scope="col" { (heading) } }
                    @if has_buttons { th scope="col" { span.unseen { "Actions" } } }
                } }
                tbody {
                    @for (row, buttons) in rows.iter().zip(buttons) {
                        tr {
                            th scope="row" { (row_label(row)) }
                            @for (cell, class) in row.cells.iter().zip(&classes) {
                                td.(class).blank[is_blank(cell)] data-label=(cell.label) { (next_control()) }
                            }
                            @if has_buttons { td.does { @if let Some(buttons) = buttons { (buttons) } } }
                        }
                    }
                }
            }
        }
    }
}

/// How narrow a table can be printed, in a wide font, without breaking a word or the cells that stay whole.
fn least_points(label: &str, columns: &[String], rows: &[Row], stays_whole: fn(&Cell) -> bool) -> usize {
    // In tenths of a point: a letter of a heading, of a cell and of a row's label, and a cell's padding.
    let (in_heading, in_cell, in_label, padding) = (38, 48, 52, 52);
    let unbroken = |cell: &Cell| if stays_whole(cell) { cell.text.width() } else { longest_word(&cell.text) };
    let column = |(position, heading): (usize, &String)| {
        let cells = rows.iter().map(|row| in_cell * unbroken(&row.cells[position]));
        padding + cells.fold(in_heading * longest_word(heading), usize::max)
    };
    let labels = rows.iter().map(|row| in_label * longest_word(&row.label));
    let first = padding + labels.fold(in_heading * longest_word(label), usize::max);
    (first + columns.iter().enumerate().map(column).sum::<usize>()) / 10
}

fn longest_word(text: &str) -> usize {
    text.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0)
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
