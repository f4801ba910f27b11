//! The cells of a sheet as controls.

use maud::{Markup, html};

use crate::{Cell, Sheet, Value, builder::cell_ids::cells_of};

/// Every cell with the id of its control, in the order of the sheet.
pub(crate) fn cells(sheet: &Sheet) -> Vec<(String, &Cell)> {
    cells_of(sheet).into_iter().map(|placed| (placed.id, placed.cell)).collect()
}

/// A cell's value in words, or a dash for none.
pub(crate) fn text_of(cell: &Cell) -> &str {
    if cell.text.trim().is_empty() { "—" } else { &cell.text }
}

/// The meter of a cell that has a maximum.
pub(crate) fn meter(cell: &Cell) -> Markup {
    let [amount, maximum] = [&cell.value, &cell.of].map(|side| side.as_ref()?.number().map(|number| number.to_f64()));
    html! {
        @if let Some((amount, maximum)) = amount.zip(maximum).filter(|(_, maximum)| *maximum > 0.0) {
            meter value=(amount.clamp(0.0, maximum)) max=(maximum) aria-label=(cell.label) {}
        }
    }
}

/// A cell's value as a button that opens the element `why-ID`, with its meter and its dice.
pub(super) fn control(id: &str, cell: &Cell) -> Markup {
    let waiting = (!cell.waits_for.is_empty()).then(|| format!("Waits for {}", cell.waits_for.join(", ")));
    let is_dice = matches!(cell.value, Some(Value::Dice(_)));
    let is_failed = cell.value.is_none() && waiting.is_none();
    let thrown = cell.rolls.as_ref().map(|dice| dice.in_brief(false));
    let rolling = thrown.as_ref().map(|dice| format!("Roll {dice}"));
    html! {
        button.value.dice[is_dice].rollable[rolling.is_some()].unknown[waiting.is_some()].failed[is_failed]
            type="button" id=(id) popovertarget={ "why-" (id) } title=[waiting.or(rolling)] {
            (text_of(cell))
        }
        (meter(cell))
        @if let Some(dice) = &thrown { small.thrown { (dice) } }
    }
}
