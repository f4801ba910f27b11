//! What an action has changed, as a player is told.

use indexmap::IndexMap;
#[cfg(feature = "cli")]
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::run::Touched;
use crate::{
    eval::{Evaluator, Style},
    program::{Datum, Notation},
    sheet::{Cell, Part, Sheet},
    value::Value,
    words::label_with_owner,
};

/// One value that an action has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ActionChange {
    /// What it is.
    pub label: String,
    /// As a formula writes it, such as `damage_taken` or `Wand.charges`; for a cell of a table, its column's formula.
    pub formula: String,
    /// Whether the action set it. It is then an input or a choice, before any effect. All others follow from those.
    pub is_set: bool,
    /// Its value before, unless that was unknown.
    pub old: Option<Value>,
    /// Its value after, unless that is unknown.
    pub new: Option<Value>,
    /// Its value before in words, such as `47 of 47`.
    pub old_text: String,
    /// Its value after in words.
    pub new_text: String,
    /// Whether a cell of the sheet shows it.
    #[serde(skip)]
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub(crate) is_on_the_sheet: bool,
}

impl ActionChange {
    /// "+1 Rope, -1 Ether", if it is a change of a list of picks that is too long to read twice.
    #[cfg(feature = "cli")]
    pub(crate) fn difference_of_lists(&self) -> Option<String> {
        const MOST_READ_TWICE: usize = 3;
        let (Some(Value::List(old)), Some(Value::List(new))) = (&self.old, &self.new) else { return None };
        let mut counts = IndexMap::<_, i64>::new();
        for (item, count) in old.iter().map(|item| (item, -1)).chain(new.iter().map(|item| (item, 1))) {
            let Value::Pick(pick) = item else { return None };
            *counts.entry(pick).or_default() += count;
        }
        let is_long = counts.len() > MOST_READ_TWICE;
        let mut changed = counts
            .into_iter()
            .filter(|(_, count)| *count != 0)
            .map(|(pick, count)| format!("{count:+} {}", pick.label));
        Some(changed.join(", ")).filter(|changed| is_long && !changed.is_empty())
    }
}

/// What an action has set to another value.
pub(super) fn set_by(evaluator: &mut Evaluator, set: &Touched) -> Vec<ActionChange> {
    let mut changes = Vec::new();
    for (target, (span, old)) in set {
        let (definition, new) = (
            &evaluator.program[target.definition],
            evaluator.before_effects(target.definition, target.pick, *span).ok(),
        );
        if old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| evaluator.is_same(old, new, *span)) {
            continue;
        }
        let [old, new] = [old, &new].map(|value| value.as_ref().map(|value| evaluator.export(value, definition.ty())));
        let [old_text, new_text] =
            [&old, &new].map(|it| it.as_ref().map_or("?".into(), |it| it.in_notation(Notation::Plain)));
        let whose = target.pick.map(|pick| evaluator.brief(&Datum::Pick(pick), Style::Words));
        let label =
            whose.map_or_else(|| definition.about.label(), |whose| label_with_owner(&whose, &definition.about.label()));
        let formula = evaluator.written_path(target.pick, &definition.about.name);
        changes.push(ActionChange {
            label,
            formula,
            is_set: true,
            old,
            new,
            old_text,
            new_text,
            is_on_the_sheet: false,
        });
    }
    changes
}

/// Adds to what an action has set the cells that differ between the sheet before and after it.
pub(super) fn add_shown(changes: &mut Vec<ActionChange>, sheets: [&Sheet; 2]) {
    let (set_count, [before, after]) = (changes.len(), sheets.map(cells_by_label));
    for (key, new) in after {
        if let Some(old) = before.get(&key).filter(|old| old.text != new.text) {
            // A cell that merely shows what was set lends it its words, such as `2 of 3`.
            let is_shown = |set: &&mut ActionChange| {
                (&set.old, &set.new) == (&old.value, &new.value)
                    && (set.formula == new.formula || set.label.to_lowercase() == key.0.to_lowercase())
            };
            if let Some(set) = changes[..set_count].iter_mut().find(is_shown) {
                (set.old_text, set.new_text, set.is_on_the_sheet) = (old.text.clone(), new.text.clone(), true);
                continue;
            }
            changes.push(ActionChange {
                label: key.0,
                formula: new.formula.clone(),
                is_set: false,
                old: old.value.clone(),
                new: new.value.clone(),
                old_text: old.text.clone(),
                new_text: new.text.clone(),
                is_on_the_sheet: true,
            });
        }
    }
    // What the sheet shows twice is told once.
    let mut told = FxHashSet::default();
    changes.retain(|it| told.insert([&it.label.to_lowercase(), &it.old_text, &it.new_text].map(String::clone)));
}

/// The cells of a sheet by their labels and formulas. In a table, a label starts with that of its row.
fn cells_by_label(sheet: &Sheet) -> IndexMap<(String, &str), &Cell> {
    let mut cells = IndexMap::new();
    for part in sheet.sections.iter().flat_map(|section| &section.parts) {
        match part {
            Part::Values { values } => {
                cells.extend(values.iter().map(|it| ((it.label.clone(), it.formula.as_str()), it)))
            }
            Part::Table { rows, .. } => {
                for row in rows {
                    cells.extend(
                        row.cells.iter().map(|it| ((label_with_owner(&row.label, &it.label), it.formula.as_str()), it)),
                    );
                }
            }
        }
    }
    cells
}
