//! A character's sheet as markup, and as one file that needs neither a network nor a script.

mod cells;
mod explanation;
mod odds;
mod sections;

pub(crate) use cells::{cells, meter, text_of};
pub(crate) use explanation::explanation;
#[cfg(feature = "app")]
pub(crate) use explanation::formulas;
use maud::{Markup, PreEscaped, html};
pub(crate) use odds::odds;
use rustc_hash::FxHashSet;
use sections::ForReading;
pub(crate) use sections::{SheetControls, sections, sections_with};

use crate::{
    Cell, Character, Depth, Explanation, Part, Sheet,
    explain::Depths,
    sheet::wording::{in_one_line, troubles},
};

/// The style of [`heading`], [`sections`] and [`explanation`], on top of [`super::BASE_STYLE`].
pub(crate) const STYLE: &str = concat!(include_str!("../assets/sheet.css"), include_str!("../assets/explanation.css"));

/// How many problems, and how many open choices, are listed.
const MOST_TROUBLES: usize = 50;

/// In a table with more rows, a cell is explained one level deep. What lies deeper is mostly the same for every row, so
/// the page would grow with the square of the character.
const MOST_ROWS_EXPLAINED_IN_FULL: usize = 64;

/// The sheets of characters as one page, in which each value opens its explanation. On paper each starts a new page.
pub(crate) fn page_of_all(title: &str, sheets: &mut [(&mut Character, &Sheet)]) -> Markup {
    let head = html! {
        meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
        style { (PreEscaped(super::BASE_STYLE)) (PreEscaped(STYLE)) }
    };
    let scope = |position: usize| if position == 0 { String::new() } else { format!("s{position}-") };
    let body = html! {
        main {
            @if sheets.len() > 1 {
                nav.members aria-label="Characters" {
                    @for (position, (_, sheet)) in sheets.iter().enumerate() { a href={ "#" (scope(position)) "top" } { (sheet.title) } }
                }
            }
            @for (position, (character, sheet)) in sheets.iter_mut().enumerate() { (explained(character, sheet, &scope(position))) }
        }
    };
    super::document(title, head, body)
}

/// A sheet with its explanations. Every id in it starts with `scope`.
fn explained(character: &mut Character, sheet: &Sheet, scope: &str) -> Markup {
    let in_long_tables = cells_of_long_tables(sheet);
    html! {
        article.sheet id={ (scope) "top" } {
            (heading(sheet))
            (list_of_troubles(sheet))
            (sections_with(sheet, &ForReading { scope }))
            p.hint { "Choose any value to see where it comes from." }
        }
        @for (id, cell) in cells(sheet) {
            @if let Some(why) = explain(character, cell, in_long_tables.contains(&std::ptr::from_ref(cell))) {
                dialog.why popover id={ "why-" (scope) (id) } aria-label=(why.label) {
                    button.close popovertarget={ "why-" (scope) (id) } popovertargetaction="hide" { "Close" }
                    @if let Some(dice) = &cell.rolls {
                        section.roll aria-label="Roll" { p { span { "Roll " b { (dice.in_brief(false)) } } } (odds(dice, None)) }
                    }
                    (explanation(&why))
                    @if let Some(why) = cell.maximum.as_ref().and_then(|maximum| character.explain_cell(maximum, Depth::default())) {
                        (explanation(&why))
                    }
                }
            }
        }
    }
}

fn cells_of_long_tables(sheet: &Sheet) -> FxHashSet<*const Cell> {
    let rows = sheet.sections.iter().flat_map(|section| &section.parts).flat_map(|part| match part {
        Part::Table { rows, .. } if rows.len() > MOST_ROWS_EXPLAINED_IN_FULL => rows.as_slice(),
        _ => &[],
    });
    rows.flat_map(|row| &row.cells).map(std::ptr::from_ref).collect()
}

fn explain(character: &mut Character, cell: &Cell, is_brief: bool) -> Option<Explanation> {
    match is_brief {
        true => character.explain_cell_to(cell, Depths { formulas: Depth::Levels(1), reasons: Some(Depth::Levels(1)) }),
        false => character.explain_cell(cell, Depth::default()),
    }
}

/// The character's name, books and level.
pub(crate) fn heading(sheet: &Sheet) -> Markup {
    html! {
        header.masthead {
            div {
                h1 { (sheet.title) }
                p.books { (sheet.books.join(" · ")) }
            }
            @if let Some(level) = sheet.level { p.level { "Level " b { (level) } } }
        }
    }
}

/// The problems and the open choices, if there are any.
fn list_of_troubles(sheet: &Sheet) -> Markup {
    html! {
        @for (heading, diagnostics) in troubles(sheet) {
            section.troubles.errors[diagnostics.iter().any(|diagnostic| diagnostic.is_error())] {
                h2 { (heading) }
                ul {
                    @for diagnostic in diagnostics.iter().take(MOST_TROUBLES) { li { (in_one_line(diagnostic)) } }
                    @if diagnostics.len() > MOST_TROUBLES { li { "and " (diagnostics.len() - MOST_TROUBLES) " more" } }
                }
            }
        }
    }
}
