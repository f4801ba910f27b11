//! What a player keeps in sight: the meters, the first actions, the main figures, and what is active.
//!
//! It is picked by the order and the shape of the book's sections, never by a name.

use itertools::Itertools;

use super::dice_of;
use crate::{
    builder::{
        Builder, FormValue,
        cell_ids::{CellOnSheet, cells_of},
        editing::copies_of,
        form::{CellsOfPlay, InPlay, TaskKind},
        keys::InputOrChoice,
    },
    sheet::{Action, Cell, Part, Row, Section, Sheet},
    value::Value,
};

/// How many there are at most of the large meters, of the small ones, of the actions, and of the figures.
const MOST_METERS: usize = 4;
const MOST_POOLS: usize = 12;
const MOST_ACTIONS: usize = 10;
const MOST_FIGURES: usize = 6;

/// How many sections after that of the meters can tell how the character is.
const MOST_OPENING_SECTIONS: usize = 4;

/// The longest value that is named beside something active.
const LONGEST_DETAIL: usize = 12;

/// The top of the play screen.
pub(crate) struct Glance {
    /// The values with a maximum in the first section that has such a value and an action.
    pub meters: Vec<PlacedCell>,
    /// That section's other values, unless they are empty, 0 or no.
    pub facts: Vec<PlacedCell>,
    /// The actions of that section, and of those that follow it closely.
    pub actions: Vec<Action>,
    /// The numbers of the next section that starts with several.
    pub figures: Vec<PlacedCell>,
    /// The other meters that play uses up.
    pub pools: Vec<PlacedCell>,
    pub active: Vec<Active>,
    /// The key and the label of each choice through which something becomes active.
    pub state_choices: Vec<(String, String)>,
    /// The names of the sections that have nothing to add to this.
    pub covered: Vec<String>,
}

/// A cell of the sheet, away from its section.
pub(crate) struct PlacedCell {
    pub id: String,
    /// The label of its table, if it is in one.
    pub table: Option<String>,
    /// Its label, or that of its row.
    pub label: String,
    pub cell: Cell,
}

/// Something that holds for the time being, such as a condition or a spell.
pub(crate) struct Active {
    pub label: String,
    /// A few words on it, such as the time that is left.
    pub detail: String,
    pub ending: Option<Ending>,
}

/// How a player ends something that is active.
pub(crate) enum Ending {
    /// The action of its row.
    Action(Box<Action>),
    /// Dropping a pick from a choice.
    Drop { choice: String, pick: FormValue },
    /// Setting the input with this key to no.
    SwitchOff(String),
}

/// The sections that open a sheet, by their positions.
struct Opening {
    meters: Option<usize>,
    figures: Option<usize>,
    /// The others, up to the first that has dice.
    status: Vec<usize>,
}

impl Builder {
    /// Whether nothing that the sheet needs is open, nothing is wrong, and every budget has at least been begun.
    pub fn is_finished(&mut self) -> bool {
        let (checklist, is_unnamed) = (self.checklist(), self.is_unnamed());
        let evaluator = self.built.character.evaluator();
        let is_untouched = |target: InputOrChoice| {
            let definition = &evaluator.program[target.definition];
            definition.choice().is_some() && !definition.in_play && copies_of(&evaluator, target).next().is_none()
        };
        !is_unnamed
            && !checklist.to_do().any(|task| match task.kind {
                TaskKind::Error | TaskKind::Missing => true,
                TaskKind::Unused => task.places.first().and_then(|place| place.target).is_some_and(is_untouched),
                TaskKind::Advice | TaskKind::Note => false,
            })
    }

    /// What a player keeps in sight.
    pub fn glance(&mut self) -> Glance {
        let (in_play, rulebook) = (self.in_play(), self.built.character.rulebook().clone());
        let has_buttons = rulebook.program().sections.iter().any(|section| !section.buttons.is_empty());
        let unplaced = if has_buttons { Vec::new() } else { self.actions() };
        let (sheet, mut of_play) = (&self.built.sheet, CellsOfPlay::new(rulebook.program()));
        let cells = cells_of(sheet);
        let opening = Opening::of(sheet, &cells, &mut of_play);
        let values_of = |section| cells.iter().filter(move |it| Some(it.section) == section && it.row.is_none());
        let meters = placed(values_of(opening.meters).filter(|it| is_meter(it.cell)), MOST_METERS);
        let facts = values_of(opening.meters).filter(|it| !is_meter(it.cell) && is_telling(it.cell));
        let is_pool = |it: &&CellOnSheet| {
            let is_large = meters.iter().any(|meter| meter.cell.formula == it.cell.formula && it.row.is_none());
            let is_counted = matches!((&it.cell.value, &it.cell.of), (Some(Value::Int(_)), Some(Value::Int(1..))));
            is_counted && !is_large && of_play.is_spendable(it.cell)
        };
        let pools = placed(cells.iter().filter(is_pool), MOST_POOLS);
        let sections = opening.meters.iter().chain(&opening.status).chain(&opening.figures);
        let actions = sections.flat_map(|position| &sheet.sections[*position].actions);
        let actions = actions.chain(unplaced.iter().filter(|action| action.pick.is_none()));
        let states = in_play.choices.iter().filter(|(_, holds_states)| *holds_states);
        let mut glance = Glance {
            facts: placed(facts, MOST_FIGURES),
            actions: actions.unique_by(|action| &action.name).take(MOST_ACTIONS).cloned().collect(),
            figures: placed(values_of(opening.figures).filter(|it| is_figure(it.cell)), MOST_FIGURES),
            active: active(&opening.status.iter().map(|at| &sheet.sections[*at]).collect_vec(), &in_play, &of_play),
            state_choices: states.map(|(choice, _)| (choice.key.clone(), choice.label.clone())).collect(),
            meters,
            pools,
            covered: Vec::new(),
        };
        let is_covered = |position: &usize| {
            let shown = || glance.meters.iter().chain(&glance.facts).chain(&glance.figures);
            let is_needless =
                |it: &CellOnSheet| Some(*position) == opening.meters && !is_telling(it.cell) && it.cell.rolls.is_none();
            let section = &sheet.sections[*position];
            section.parts.iter().all(|part| matches!(part, Part::Values { .. }))
                && section.actions.iter().all(|action| glance.actions.contains(action))
                && values_of(Some(*position)).all(|it| is_needless(it) || shown().any(|shown| shown.id == it.id))
        };
        let covered = opening.meters.into_iter().chain(opening.figures).filter(is_covered);
        glance.covered = covered.map(|position| sheet.sections[position].name.clone()).collect();
        glance
    }
}

impl Opening {
    fn of(sheet: &Sheet, cells: &[CellOnSheet], of_play: &mut CellsOfPlay) -> Self {
        let (sections, all) = (&sheet.sections, 0..sheet.sections.len());
        let has_actions = |position: &usize| !sections[*position].actions.is_empty();
        let mut meters = cells.iter().filter(|it| it.row.is_none() && is_meter(it.cell));
        let meters = (meters.clone().map(|it| it.section).find(has_actions))
            .or_else(|| meters.find(|it| of_play.is_spendable(it.cell)).map(|it| it.section))
            .or_else(|| all.clone().find(has_actions));
        let starts_with_figures = |position: &usize| match sections[*position].parts.first() {
            Some(Part::Values { values }) => {
                values.iter().filter(|cell| is_figure(cell) && !of_play.is_input(cell)).count() >= 2
            }
            _ => false,
        };
        let later = meters.map_or(0, |position| position + 1)..all.end;
        let figures = later.clone().chain(all).filter(|position| Some(*position) != meters).find(starts_with_figures);
        let has_dice = |position: usize| cells.iter().any(|it| it.section == position && dice_of(it.cell).is_some());
        let others = later.take(MOST_OPENING_SECTIONS).filter(|position| Some(*position) != figures);
        Self { meters, figures, status: others.take_while(|position| !has_dice(*position)).collect() }
    }
}

/// The states that the character has, its switches that are on, and what these sections show of play.
fn active(sections: &[&Section], in_play: &InPlay, of_play: &CellsOfPlay) -> Vec<Active> {
    let (mut rows, mut values, mut all) = (Vec::new(), Vec::new(), Vec::new());
    for part in sections.iter().flat_map(|section| &section.parts) {
        match part {
            Part::Values { values: own } => values.extend(own),
            Part::Table { rows: own, .. } => rows.extend(own),
        }
    }
    for (choice, holds_states) in &in_play.choices {
        for held in choice.held.iter().filter(|held| held.own + held.earlier > 0) {
            let row = rows.iter().find(|row| row.label == held.label);
            let dropping = Ending::Drop { choice: choice.key.clone(), pick: held.pick.clone() };
            if *holds_states || row.is_some() {
                let (detail, ending) = row.map(|row| detail_and_ending(row)).unwrap_or_default();
                all.push(Active { label: held.label.clone(), detail, ending: ending.or(Some(dropping)) });
            }
        }
    }
    for row in rows.iter().filter(|row| in_play.named_picks.contains(&row.label)) {
        let (detail, ending) = detail_and_ending(row);
        all.push(Active { label: row.label.clone(), detail, ending });
    }
    for (key, label) in &in_play.switched_on {
        all.push(Active { label: label.clone(), detail: String::new(), ending: Some(Ending::SwitchOff(key.clone())) });
    }
    for cell in values.into_iter().filter(|cell| is_telling(cell) && !is_meter(cell)) {
        let is_yes = cell.value == Some(Value::Bool(true));
        if is_yes || of_play.is_input(cell) {
            let detail = if is_yes { String::new() } else { cell.text.clone() };
            all.push(Active { label: cell.label.clone(), detail, ending: None });
        }
    }
    all.into_iter().unique_by(|active| active.label.clone()).collect()
}

fn detail_and_ending(row: &Row) -> (String, Option<Ending>) {
    let is_short = |cell: &&Cell| is_telling(cell) && cell.text.chars().count() <= LONGEST_DETAIL;
    let detail = match row.count {
        1 => row.cells.last().filter(is_short).map(|cell| cell.text.clone()).unwrap_or_default(),
        count => format!("×{count}"),
    };
    (detail, row.actions.iter().exactly_one().ok().map(|action| Ending::Action(action.clone().into())))
}

fn placed<'a>(cells: impl Iterator<Item = &'a CellOnSheet<'a>>, most: usize) -> Vec<PlacedCell> {
    let label = |it: &CellOnSheet| it.row.map_or(&it.cell.label, |row| &row.label).clone();
    cells
        .take(most)
        .map(|it| PlacedCell {
            id: it.id.clone(),
            table: it.table.map(Into::into),
            label: label(it),
            cell: it.cell.clone(),
        })
        .collect()
}

fn is_meter(cell: &Cell) -> bool {
    cell.maximum.is_some()
}

fn is_figure(cell: &Cell) -> bool {
    !is_meter(cell) && matches!(cell.value, Some(Value::Int(_) | Value::Number(_)))
}

/// Whether a cell has a value other than nothing, 0 or no.
fn is_telling(cell: &Cell) -> bool {
    !matches!(cell.value, None | Some(Value::Bool(false) | Value::Int(0))) && !matches!(cell.text.trim(), "" | "—")
}
