//! One choice at one step: what it holds, and what is left to spend.

use indexmap::IndexMap;

use super::{CharacterAtStep, description};
use crate::{
    builder::{FormValue, editing::copies_of, options::ChoiceShape, values},
    eval::{Step, Style},
    legality,
    number::Number,
    program::{Datum, DefinitionId, EntryId, Owner, PickId},
};

/// A choice, with what it holds.
pub(crate) struct ChoiceControl {
    /// What an edit calls it.
    pub key: String,
    pub label: String,
    pub description: Option<String>,
    pub shape: ChoiceShape,
    /// Its budget, if it has one that is known.
    pub budget: Option<Budget>,
    /// Its picks, in the order in which they were first chosen.
    pub held: Vec<HeldPick>,
}

/// How a budget stands.
pub(crate) struct Budget {
    /// What may still be spent; negative if too much is.
    pub left: Number,
    pub total: Number,
}

/// The copies of one pick that a choice has at a step.
#[derive(Clone)]
pub(crate) struct HeldPick {
    pub(super) entry: EntryId,
    pub label: String,
    /// What an edit calls it.
    pub pick: FormValue,
    pub has_options: bool,
    /// How many this step chose.
    pub own: usize,
    /// How many are still there from earlier steps.
    pub earlier: usize,
    /// How many this step gave up.
    pub given_up: usize,
}

impl CharacterAtStep<'_> {
    /// A choice as it stands at this step.
    pub(super) fn choice(&mut self, id: DefinitionId) -> ChoiceControl {
        let definition = &self.evaluator.program[id];
        ChoiceControl {
            key: definition.about.name.to_string(),
            label: definition.about.label(),
            description: description(&definition.about),
            shape: ChoiceShape::of(definition.ty()),
            budget: self.budget(id, self.step),
            held: self.held_picks(id),
        }
    }

    /// How a choice's budget stands at a step, if it has one that is known.
    pub(super) fn budget(&mut self, choice: DefinitionId, step: Step) -> Option<Budget> {
        let balance = legality::balance(&mut self.evaluator, step, choice)?;
        Some(Budget { left: balance.left()?, total: balance.budget })
    }

    /// Whether a choice has a budget, known or not.
    pub(super) fn has_budget(&self, id: DefinitionId) -> bool {
        let program = self.evaluator.program;
        program[id].choice().is_some_and(|choice| program.formula_for(choice.budget, Owner::Sheet).is_some())
    }

    /// What a choice holds at this step, in the order in which it was first chosen.
    pub(super) fn held_picks(&mut self, id: DefinitionId) -> Vec<HeldPick> {
        let (step, is_each_level) = (self.step, self.evaluator.program[id].each_level);
        let mut all = IndexMap::<PickId, HeldPick>::new();
        for copy in copies_of(&self.evaluator, id).filter(|copy| !is_each_level || copy.step() == step) {
            let is_given_up = matches!(copy.until, Some((until, Some(_))) if until == step);
            if !copy.is_held_at(step) && !is_given_up {
                continue;
            }
            let held = all.entry(copy.canonical).or_insert_with(|| HeldPick {
                entry: copy.entry,
                label: self.evaluator.brief(&Datum::Pick(copy.pick), Style::Words),
                has_options: !self.evaluator.program[copy.entry].options.is_empty(),
                pick: values::form_value(&mut self.evaluator, &Datum::Pick(copy.pick)),
                own: 0,
                earlier: 0,
                given_up: 0,
            });
            *match () {
                () if is_given_up => &mut held.given_up,
                () if copy.step() == step => &mut held.own,
                () => &mut held.earlier,
            } += 1;
        }
        all.into_values().collect()
    }
}
