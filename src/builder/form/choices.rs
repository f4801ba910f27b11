//! One choice at one step: what it holds, and what is left to spend.

use indexmap::IndexMap;

use super::{CharacterAtStep, OwnerControls, description};
use crate::{
    builder::{FormValue, editing::copies_of, keys::InputOrChoice, options::ChoiceShape, values},
    eval::{Step, Style},
    legality,
    number::Number,
    program::{Datum, PickId},
};

/// A choice, with what it holds.
pub(crate) struct ChoiceControl {
    /// What an edit calls it.
    pub key: String,
    /// Its label under its owner.
    pub label: String,
    /// Its label where it stands alone.
    pub full_label: String,
    /// The controls of those of its picks that have some of their own.
    pub owners: Vec<OwnerControls>,
    pub description: Option<String>,
    pub shape: ChoiceShape,
    /// Its budget, if it has one that is known.
    pub budget: Option<Budget>,
    /// What its picks cost together, if it has a budget or says what they cost.
    pub spent: Option<Number>,
    /// For one pick at each level: the last level of the run from this one that all hold the same, and the last of all.
    pub later_levels: Option<(Step, Step)>,
    /// Its picks, in the order in which they were first chosen.
    pub held: Vec<HeldPick>,
}

/// How a budget stands.
pub(crate) struct Budget {
    pub spent: Number,
    /// What may still be spent; negative if too much is.
    pub left: Number,
    pub total: Number,
    /// What this step leaves and a later one spends, so that it is not left.
    pub spent_later: Number,
}

/// The copies of one pick that a choice has at a step.
#[derive(Clone)]
pub(crate) struct HeldPick {
    pub(super) canonical: PickId,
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
    pub(super) fn choice(&mut self, id: InputOrChoice) -> ChoiceControl {
        let definition = &self.evaluator.program[id.definition];
        ChoiceControl {
            key: id.key(&mut self.evaluator),
            label: definition.about.label(),
            full_label: id.label(&mut self.evaluator),
            owners: Vec::new(),
            description: description(&definition.about),
            shape: ChoiceShape::of(definition.ty()),
            budget: self.budget_for_good(id),
            spent: self.spent(id),
            later_levels: self.later_levels(id),
            held: self.held_picks(id),
        }
    }

    /// How a choice's budget stands at a step, if it has one that is known.
    pub(super) fn budget(&mut self, choice: InputOrChoice, step: Step) -> Option<Budget> {
        let balance = legality::balance(&mut self.evaluator, step, choice.slot())?;
        Some(Budget { left: balance.left()?, total: balance.budget, spent: balance.spent, spent_later: 0.into() })
    }

    /// The same at this step, without what later steps have spent of it.
    pub(super) fn budget_for_good(&mut self, choice: InputOrChoice) -> Option<Budget> {
        let (budget, step, zero) = (self.budget(choice, self.step)?, self.step, Number::from(0));
        if self.evaluator.program[choice.definition].each_level || budget.left <= zero {
            return Some(budget);
        }
        let later = self.evaluator.history.steps().filter(|later| *later > step);
        let left = later
            .filter_map(|later| self.budget(choice, later))
            .fold(budget.left.clone(), |left, later| left.min(later.left));
        let left = left.max(zero);
        Some(Budget { spent_later: budget.left.subtract(&left).ok()?, left, ..budget })
    }

    /// What a choice has spent at this step, if it has a budget or says what its picks cost.
    pub(super) fn spent(&mut self, id: InputOrChoice) -> Option<Number> {
        let (program, world) = (self.evaluator.program, self.world);
        let (parts, span) =
            (program[id.definition].choice().filter(|_| self.has_costs(id))?, program[id.definition].about.span);
        self.evaluator
            .ask(world, span, |evaluator| evaluator.value(world, parts.spent, id.whose, span))
            .0
            .ok()?
            .number()
    }

    /// Whether a choice has a budget or says what its picks cost.
    pub(super) fn has_costs(&self, id: InputOrChoice) -> bool {
        let program = self.evaluator.program;
        let cost = program[id.definition]
            .choice()
            .and_then(|parts| program.formula_for(parts.cost, self.evaluator.holder_of(id.whose)));
        self.evaluator.has_budget(id.slot()) || cost.is_some()
    }

    fn later_levels(&self, id: InputOrChoice) -> Option<(Step, Step)> {
        let (definition, last) = (&self.evaluator.program[id.definition], self.evaluator.history.level);
        if !definition.each_level || definition.ty().item().is_some() || self.step >= last {
            return None;
        }
        let pick_at =
            |level| copies_of(&self.evaluator, id).find(|copy| copy.step() == level).map(|copy| copy.canonical);
        Some(((self.step..=last).take_while(|level| pick_at(*level) == pick_at(self.step)).last()?, last))
    }

    /// What a choice holds at this step, in the order in which it was first chosen.
    pub(super) fn held_picks(&mut self, id: InputOrChoice) -> Vec<HeldPick> {
        let (step, is_each_level) = (self.step, self.evaluator.program[id.definition].each_level);
        let mut all = IndexMap::<PickId, HeldPick>::new();
        for copy in copies_of(&self.evaluator, id).filter(|copy| !is_each_level || copy.step() == step) {
            let is_given_up = matches!(copy.until, Some((until, Some(_))) if until == step);
            if !copy.is_held_at(step) && !is_given_up {
                continue;
            }
            let held = all.entry(copy.canonical).or_insert_with(|| HeldPick {
                canonical: copy.canonical,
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

/// A cost or a part of a budget as a player writes it: 120.5 and not 241/2, but 1/3.
pub(crate) fn amount(number: &Number) -> String {
    let hundredths = number.multiply(&Number::from(100)).ok().and_then(|hundredths| hundredths.to_integer());
    if hundredths.is_some() { number.to_decimal(2) } else { number.to_string() }
}
