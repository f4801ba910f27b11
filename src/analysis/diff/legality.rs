//! What becomes legal or illegal: the character's errors, and what it qualifies for.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    AFTER, BEFORE, Change, ErrorChange, OptionChange, Side,
    blame::{Blame, Found},
    readings::Readings,
    twins::match_up,
};
use crate::{
    builder::options::{Candidate, ChoiceOptions},
    diagnostic::{Code, Problem},
    eval::{ChoiceSlot, ChosenCopies, Evaluator, Frame, NOW, Trial, WorldId},
    legality::PickRequirement,
    program::{Datum, DefinitionId, Owner, PickId, RequirementId},
    source::Span,
};

/// The errors that only one side has.
pub(super) fn errors(blame: &mut Blame, errors: &[Vec<Problem>; 2], readings: &[Readings; 2]) -> Vec<ErrorChange> {
    let matches = match_up([BEFORE, AFTER].map(|side| {
        let sources = blame.evaluators[side].sources;
        let condition = |error: &Problem| {
            error.related.first().filter(|_| error.code == Code::Requirement).map(|(span, _)| sources.text(*span))
        };
        errors[side].iter().map(|error| (error.code, &error.message, condition(error))).collect()
    }));
    let mut changes = Vec::new();
    for (side, change) in [(AFTER, Change::Added), (BEFORE, Change::Removed)] {
        for (error, _) in errors[side].iter().zip(&matches[side]).filter(|(_, twin)| twin.is_none()) {
            let causes = blame.search(|blame, found| blame.error(side, error, &readings[side], found));
            changes.push(ErrorChange { change, error: error.locate(blame.evaluators[side].sources), causes });
        }
    }
    changes
}

/// The picks that only one side qualifies for, or that cost the two differently.
pub(super) fn options(blame: &mut Blame, options: &[Vec<ChoiceOptions>; 2]) -> Vec<OptionChange> {
    let mut changes = Vec::new();
    for after in options[AFTER].iter().filter(|choice| !choice.finished) {
        if let Some(before) = options[BEFORE].iter().find(|choice| choice.name == after.name && !choice.finished) {
            compare(blame, [before, after], [&before.candidates, &after.candidates], &mut changes);
        }
    }
    changes
}

fn compare(blame: &mut Blame, choices: [&ChoiceOptions; 2], all: [&[Candidate]; 2], changes: &mut Vec<OptionChange>) {
    let by_name: [FxHashMap<_, _>; 2] = all.map(|all| all.iter().map(|one| ((&one.kind, &one.name), one)).collect());
    for name in all[AFTER].iter().chain(all[BEFORE]).map(|one| (&one.kind, &one.name)).unique() {
        let both = [BEFORE, AFTER].map(|side| by_name[side].get(&name).copied());
        let qualifying = both.map(|one| one.filter(|one| one.available || one.only_costs_too_much()));
        let (change, candidate) = match qualifying {
            [None, None] => continue,
            [None, Some(after)] => (Change::Added, after),
            [Some(before), None] => (Change::Removed, before),
            [Some(before), Some(after)]
                if before.cost != after.cost && before.cost.is_some() && after.cost.is_some() =>
            {
                (Change::Changed, after)
            }
            [Some(before), Some(after)] => {
                if !before.picks.is_empty() && !after.picks.is_empty() {
                    compare(blame, choices, [&before.picks, &after.picks], changes);
                }
                continue;
            }
        };
        let refused =
            [BEFORE, AFTER].into_iter().filter(|side| qualifying[*side].is_none()).find_map(|side| both[side]);
        let refused = refused.map(|one| one.picks.iter().min_by_key(|pick| pick.reasons.len()).unwrap_or(one));
        let reasons = refused.iter().flat_map(|one| &one.reasons);
        let reasons =
            reasons.filter(|reason| reason.code != Code::OverBudget || reason.breaks.is_some()).cloned().collect_vec();
        let causes = blame.search(|blame, found| match (change, refused) {
            (Change::Changed, _) => {
                for (side, one) in both.iter().flatten().enumerate() {
                    blame.cost(side, choices[side], one.pick, found);
                }
            }
            (_, Some(refused)) => {
                let side = if change == Change::Added { BEFORE } else { AFTER };
                let Some((_, world)) = blame.on_trial(side, choices[side], refused.pick) else { return };
                for reason in &reasons {
                    let mut files = blame.evaluators[side].sources.iter();
                    let file = files.find(|(_, file)| Arc::ptr_eq(file, &reason.place.source)).map(|(id, _)| id);
                    drop(files);
                    let span = Span::new(file.unwrap_or_default(), reason.place.range.clone());
                    blame.limit(side, world, Some(refused.pick), reason.code, span, found);
                }
            }
            (_, None) => blame.entries_of(if change == Change::Added { AFTER } else { BEFORE }, candidate.pick, found),
        });
        let [cost_before, cost_after] = both.map(|one| one.and_then(|one| one.cost.clone()));
        let (choice, name, label) = (choices[AFTER].name.clone(), candidate.name.clone(), candidate.label.clone());
        changes.push(OptionChange { change, choice, name, label, cost_before, cost_after, reasons, causes });
    }
}

impl Blame<'_> {
    fn error(&mut self, side: Side, error: &Problem, readings: &Readings, found: &mut Found) {
        let history = self.evaluators[side].history;
        let copies = history.chosen.iter().filter(|copy| copy.span == error.span);
        let mut settings = copies.map(|copy| (copy.step(), Some(copy.pick))).unique().collect_vec();
        if settings.is_empty() {
            let level = history.heads.iter().find(|(_, head)| **head == error.span).map(|(level, _)| *level);
            settings.push((level.unwrap_or(history.now), None));
        }
        self.statement(side, error.span, found);
        for (step, pick) in settings {
            let world = self.evaluators[side].at_step(step);
            let span = error.related.first().map_or(error.span, |(span, _)| *span);
            self.limit(side, world, pick, error.code, span, found);
        }
        // An error in computing is that of some value.
        let has_it =
            |outcome: &crate::eval::Outcome| outcome.as_ref().err().and_then(|fault| fault.problem()) == Some(error);
        if let Some(reading) =
            readings.values().find(|reading| has_it(&reading.outcome) && reading.definition.is_some())
        {
            let (world, pick) = (self.evaluators[side].now(), reading.item.as_ref().and_then(Datum::pick));
            reading.definition.into_iter().for_each(|id| self.value(side, world, id, pick, found));
        }
    }

    /// Blames the requirement, the budget, the `in`, the `max_copies` or the ban at `span`, and what it depends on.
    fn limit(&mut self, side: Side, world: WorldId, pick: Option<PickId>, code: Code, span: Span, found: &mut Found) {
        let program = self.evaluators[side].program;
        self.statement(side, span, found);
        match code {
            Code::Requirement => {
                for id in program.ids::<RequirementId>().filter(|id| program[*id].condition.span == span) {
                    self.requirement(side, world, id, pick, found);
                    // What this side lacks is read only on the other.
                    let other = self.evaluators[1 - side].program;
                    let owner = self.twins.owner(side, program[id].clause.owner);
                    let twin = other.ids::<RequirementId>().find(|twin| {
                        Some(other[*twin].clause.owner) == owner
                            && other.sources.text(other[*twin].condition.span) == program.sources.text(span)
                    });
                    let pick = pick.and_then(|pick| self.twins.pick(&mut self.evaluators, side, pick));
                    if let Some((twin, world)) = twin.zip(self.twins.world(&mut self.evaluators, side, world)) {
                        self.requirement(1 - side, world, twin, pick, found);
                    }
                }
            }
            Code::OverBudget => {
                for slot in self.evaluators[side].slots(world) {
                    let Some(choice) = program[slot.choice].choice() else { continue };
                    let budget = program.formula_for(choice.budget, self.evaluators[side].holder_of(slot.owner));
                    if budget.is_some_and(|(_, formula)| program[formula].span == span) {
                        [choice.budget, choice.spent]
                            .into_iter()
                            .for_each(|id| self.value(side, world, id, slot.owner, found));
                    }
                }
            }
            Code::TooManyCopies if pick.is_some() => self.value(side, world, program.built_in.max_copies, pick, found),
            Code::NotAllowed => self.allowed(side, world, pick, span, found),
            _ => {}
        }
    }

    /// Blames a requirement on one side, and what its condition reads.
    fn requirement(&mut self, side: Side, world: WorldId, id: RequirementId, pick: Option<PickId>, found: &mut Found) {
        let program = self.evaluators[side].program;
        let (requirement, clause) = (&program[id], &program[id].clause);
        self.statement(side, clause.span, found);
        let evaluator = &mut self.evaluators[side];
        let Some(pick) = requirement.choice.map_or_else(|| Self::subject_of(clause.owner, pick, evaluator), |_| pick)
        else {
            return;
        };
        let owner = requirement.choice.and_then(|choice| owner_of(evaluator, world, choice, pick));
        let (frame, parameters) = PickRequirement { requirement: id, pick, owner }.setting(requirement, world);
        self.statement(side, program[self.evaluators[side].entry_of(pick)].about.span, found);
        self.terms(side, &clause.generators, &[&requirement.condition], frame, &parameters, found);
    }

    /// Blames the `in` at `span`, or the one that the other side has in its place.
    fn allowed(&mut self, side: Side, world: WorldId, pick: Option<PickId>, span: Span, found: &mut Found) {
        let [program, other] = [side, 1 - side].map(|side| self.evaluators[side].program);
        if let Some(levels) =
            other.levels.as_ref().filter(|_| program.levels.as_ref().is_some_and(|own| own.span == span))
        {
            self.statement(1 - side, levels.span, found);
        }
        for id in program.ids::<DefinitionId>() {
            let all = program[id].extras.iter().flat_map(|extras| &extras.allowed);
            for &(owner, formula) in all.filter(|(_, formula)| program[*formula].span == span) {
                let twin = self.twins.definition(side, id).zip(self.twins.owner(side, owner));
                if let Some(theirs) = twin.and_then(|(id, owner)| other.allowed_for(id, owner)) {
                    self.statement(1 - side, other[theirs].span, found);
                }
                // The value itself plays no part in what the limits read.
                let Some(body) = program[formula].body.get().filter(|body| !body.broken) else { continue };
                let this = match program[id].choice() {
                    Some(_) => pick.and_then(|pick| owner_of(&mut self.evaluators[side], world, id, pick)),
                    None => Self::subject_of(owner, pick, &self.evaluators[side]).filter(|_| owner != Owner::Sheet),
                };
                let mut limits = Vec::new();
                body.term.for_each_part(|part, _| limits.push(part));
                if this.is_some() || owner == Owner::Sheet {
                    let frame = Frame { this, ..Frame::of_sheet(world) };
                    self.terms(side, &[], limits.get(1..).unwrap_or_default(), frame, &[Datum::None], found);
                }
            }
        }
    }

    /// Blames a pick's entry and those among its arguments, as far as only this side has them.
    fn entries_of(&mut self, side: Side, pick: PickId, found: &mut Found) {
        let evaluator = &self.evaluators[side];
        let arguments = evaluator.arguments_of(pick).iter().flatten().flat_map(Datum::items).filter_map(Datum::pick);
        for pick in arguments.chain([pick]) {
            self.statement(side, evaluator.program[evaluator.entry_of(pick)].about.span, found);
        }
    }

    fn cost(&mut self, side: Side, choice: &ChoiceOptions, pick: PickId, found: &mut Found) {
        let program = self.evaluators[side].program;
        let Some((id, world)) = self.on_trial(side, choice, pick) else { return };
        let Some(cost) = program[id.choice].choice().map(|choice| choice.cost) else { return };
        let (evaluator, span) = (&mut self.evaluators[side], program[id.choice].about.span);
        let step = evaluator.step_of(world);
        let copy = evaluator.ask(world, span, |evaluator| evaluator.added_copy(step, id, pick)).0;
        if let Some(((layer, formula), copy)) = program.formula_for(cost, evaluator.holder_of(id.owner)).zip(copy.ok())
        {
            let arguments = [Datum::Pick(copy.pick), Datum::Int(copy.nth)];
            self.call(side, formula, Frame::of_layer(world, id.owner, cost, layer), &arguments, found);
        }
    }

    /// A choice, and the world in which it has taken a candidate.
    fn on_trial(&mut self, side: Side, choice: &ChoiceOptions, pick: PickId) -> Option<(ChoiceSlot, WorldId)> {
        let evaluator = &mut self.evaluators[side];
        let now = evaluator.now();
        let id = evaluator.slots(now).into_iter().find(|slot| evaluator.slot_name(*slot) == choice.name)?;
        let step = if choice.now { NOW } else { choice.level.unwrap_or(1) };
        Some((id, evaluator.on_trial(step, Trial::adding(id, pick))))
    }
}

/// The owner of the choice that takes a pick in a world, if that choice has one.
fn owner_of(evaluator: &mut Evaluator, world: WorldId, choice: DefinitionId, pick: PickId) -> Option<PickId> {
    if let ChosenCopies::With(slot, _) = evaluator.situation(world).trial.chosen
        && slot.choice == choice
    {
        return slot.owner;
    }
    let (history, entry) = (evaluator.history, evaluator.entry_of(pick));
    let mut copies = history.by_entry.get(&entry)?.iter().map(|position| &history.chosen[*position]);
    copies.find(|copy| copy.choice == choice && evaluator.is_awake(world, copy.owner))?.owner
}
