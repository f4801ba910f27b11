//! The cells of a sheet as controls, with ids that stay the same when the character changes.

use std::hash::BuildHasher;

use maud::{Markup, html};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{Cell, Part, Sheet, Value};

/// Every cell with the id of its control, in the order of the sheet. An id follows from the cell's section, row and
/// formula, so it outlasts a new value and a new row.
pub(crate) fn cells(sheet: &Sheet) -> Vec<(String, &Cell)> {
    let mut placed = Vec::new();
    for section in &sheet.sections {
        for part in &section.parts {
            match part {
                Part::Values { values } => placed.extend(values.iter().map(|cell| (&section.name, None, cell))),
                Part::Table { label, rows, .. } => placed.extend(rows.iter().flat_map(|row| {
                    row.cells.iter().map(move |cell| (&section.name, Some((label, row.item.to_string())), cell))
                })),
            }
        }
    }
    let mut used = FxHashSet::default();
    let with_id = |(section, row, cell)| {
        let cell: &Cell = cell;
        let mut number = FxBuildHasher.hash_one((section, row, &cell.formula)) as u32;
        while !used.insert(number) {
            number = number.wrapping_add(1);
        }
        (format!("c{number:08x}"), cell)
    };
    placed.into_iter().map(with_id).collect()
}

/// A cell's value as a button that opens the element `why-ID`, with its meter and its dice.
pub(super) fn control(id: &str, cell: &Cell) -> Markup {
    let waiting = (!cell.waits_for.is_empty()).then(|| format!("Waits for {}", cell.waits_for.join(", ")));
    let is_dice = matches!(cell.value, Some(Value::Dice(_)));
    let is_failed = cell.value.is_none() && waiting.is_none();
    let thrown = cell.rolls.as_ref().map(|dice| dice.in_brief(false));
    let rolling = thrown.as_ref().map(|dice| format!("Roll {dice}"));
    let [amount, maximum] = [&cell.value, &cell.of].map(|side| side.as_ref()?.number().map(|number| number.to_f64()));
    html! {
        button.value.dice[is_dice].rollable[rolling.is_some()].unknown[waiting.is_some()].failed[is_failed]
            type="button" id=(id) popovertarget={ "why-" (id) } title=[waiting.or(rolling)] {
            @if cell.text.trim().is_empty() { "—" } @else { (cell.text) }
        }
        @if let Some((amount, maximum)) = amount.zip(maximum).filter(|(_, maximum)| *maximum > 0.0) {
            meter value=(amount.clamp(0.0, maximum)) max=(maximum) aria-label=(cell.label) {}
        }
        @if let Some(dice) = &thrown { small.thrown { (dice) } }
    }
}
