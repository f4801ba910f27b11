//! Finds the numeric inputs that a budget limits, by raising them and watching what is left.
//!
//! A budget is a requirement or a choice's `budget` that the inputs use up together, or that one shares with picks. A
//! cap on each score is none, so the best character never has all its scores at their top.

use itertools::Itertools;

use super::{
    draft::{Draft, Line},
    gaps::Gauge,
    inputs::InputAt,
    space::{is_list_choice, must_be_made},
};
use crate::{
    eval::{ChoiceSlot, Situation},
    legality::PickRequirement,
    order::Ordered,
    program::{Datum, DefinitionId},
};

/// How far the inputs are raised, in turn until a budget can be computed. A table of costs may end early.
const RAISES: [i64; 2] = [1_000, 1];

/// The most inputs that are tried against one budget.
const MOST_TRIED: usize = 200;

/// An input that a budget limits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BudgetedNumber {
    pub input: InputAt,
    /// Whether the budget is for such inputs alone, so that what they leave is wasted.
    pub is_to_be_spent: bool,
}

/// What may be a budget for numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Budget {
    Requirement(PickRequirement),
    OfChoice(ChoiceSlot),
}

impl Draft<'_> {
    /// Finds the numbers that the present picks put under a budget. One that no longer has a budget is reset.
    pub fn find_budgets(&mut self) {
        self.state.budgets = None;
        self.follow_budgets();
    }

    /// Finds them anew if a pick that may bring a budget has come or gone.
    pub fn follow_budgets(&mut self) {
        let (mut found, budgets) = (Vec::<BudgetedNumber>::new(), self.possible_budgets());
        if self.state.budgets.replace(budgets.clone()).as_ref() == Some(&budgets) {
            return;
        }
        // A number that is at its top already would seem to cost nothing more, so all are tried from their defaults.
        let (program, snapshot) = (self.program, self.snapshot());
        let is_set = |line: &Line| {
            program[line.target.definition].formula.is_some()
                && snapshot.budgeted.iter().any(|old| old.input.target == line.target)
        };
        self.lines_mut().retain(|line| !is_set(line));
        for budget in budgets {
            for number in self.numbers_under(budget) {
                match found.iter_mut().find(|known| known.input == number.input) {
                    Some(known) => known.is_to_be_spent |= number.is_to_be_spent,
                    None => found.push(number),
                }
            }
        }
        self.restore(&snapshot);
        for old in std::mem::replace(&mut self.state.budgeted, found.clone()) {
            if !found.iter().any(|new| new.input == old.input) && !self.is_varied(old.input.target) {
                self.lines_mut().retain(|line| line.target != old.input.target);
            }
        }
    }

    /// The requirements of the rules and of the single picks, and the budgets of the sheet's choices.
    fn possible_budgets(&mut self) -> Vec<Budget> {
        let (space, program) = (self.space, self.program);
        if space.lasting_numbers().next().is_none() {
            return Vec::new();
        }
        let mut asked =
            space.standing_requirements().map(|(rule, requirement)| (rule.into(), requirement)).collect_vec();
        for copy in &self.evaluator().history.chosen {
            if must_be_made(program, copy.choice) && copy.step() == 1 {
                asked.extend(program[copy.entry].requirements.iter().map(|requirement| (copy.pick, *requirement)));
            }
        }
        asked.retain(|(_, id)| {
            let reads = space.reads_of_requirement(*id);
            space.lasting_numbers().any(|number| reads.has(number))
        });
        let asked = asked.into_iter().map(|(pick, requirement)| PickRequirement { requirement, pick, owner: None });
        let choices =
            program.choices().filter(|id| !program[*id].in_play && program.has_budget(*id, program[*id].owner));
        asked.map(Budget::Requirement).chain(choices.map(|choice| Budget::OfChoice(choice.into()))).collect()
    }

    fn numbers_under(&mut self, budget: Budget) -> Vec<BudgetedNumber> {
        let (space, program) = (self.space, self.program);
        let reads = match budget {
            Budget::Requirement(asked) => space.reads_of_requirement(asked.requirement),
            Budget::OfChoice(slot) => space.reads_of_definition(slot.choice),
        };
        let read = space.lasting_numbers().filter(|id| reads.has(*id)).collect_vec();
        let read = read.into_iter().flat_map(|id| self.inputs_of(id, 1)).take(MOST_TRIED).collect_vec();
        let inputs = read.iter().copied().filter(|input| !self.is_given(input.target) || self.is_varied(input.target));
        let inputs = inputs.collect_vec();
        let Some(as_it_is) = self.overdraft(budget, &[], 0).filter(|_| !inputs.is_empty()) else { return Vec::new() };
        for raise in RAISES {
            let alone = inputs.iter().filter_map(|input| Some((*input, self.overdraft(budget, &[*input], raise)?)));
            let (spenders, alone): (Vec<_>, Vec<_>) = alone.filter(|(_, overdraft)| *overdraft > as_it_is).unzip();
            let Some(dearest) = alone.into_iter().reduce(f64::max) else { continue };
            let add_up =
                spenders.len() > 1 && self.overdraft(budget, &spenders, raise).is_some_and(|all| all > dearest);
            let is_for_picks_too = matches!(budget, Budget::OfChoice(_))
                || program.ids().any(|id: DefinitionId| is_list_choice(program, id) && reads.is_about(id));
            if add_up || is_for_picks_too || self.is_shared_with_given(budget, &read, spenders[0], dearest, raise) {
                let is_to_be_spent = !is_for_picks_too;
                return spenders.into_iter().map(|input| BudgetedNumber { input, is_to_be_spent }).collect();
            }
        }
        Vec::new()
    }

    /// Whether an input adds up with those of `read` that the given character sets.
    fn is_shared_with_given(
        &mut self,
        budget: Budget,
        read: &[InputAt],
        input: InputAt,
        alone: f64,
        raise: i64,
    ) -> bool {
        let given = read.iter().copied().filter(|other| self.is_given(other.target) && *other != input).collect_vec();
        given.into_iter().any(|other| {
            let dearest = self.overdraft(budget, &[other], raise).map(|own| own.max(alone));
            self.overdraft(budget, &[other, input], raise).zip(dearest).is_some_and(|(both, dearest)| both > dearest)
        })
    }

    /// By how much a budget is overspent if these inputs are raised; below 0 if something is left.
    fn overdraft(&mut self, budget: Budget, raised: &[InputAt], raise: i64) -> Option<f64> {
        let given = |input: &InputAt| {
            let value = self.value_of(*input)?.number()?.add(&raise.into()).ok()?;
            Some(((input.target.definition, input.target.whose), Datum::from(value)))
        };
        let givens = raised.iter().map(given).collect::<Option<Vec<_>>>()?;
        let givens = givens.into_iter().ordered_by_key(|(target, _)| *target).collect_vec();
        self.work += 4;
        let (program, mut evaluator) = (self.program, self.evaluator());
        let given_depth = usize::from(!givens.is_empty());
        let world = evaluator.in_situation(Situation { step: 1, givens, given_depth, ..Situation::default() });
        match budget {
            Budget::Requirement(asked) => Gauge::with_slack(&mut evaluator).of_requirement(asked, world),
            Budget::OfChoice(slot) => {
                let (budget, span) = (program[slot.choice].choice()?.budget, program[slot.choice].about.span);
                Some(
                    -evaluator
                        .ask(world, span, |this| this.value(world, budget, None, span))
                        .0
                        .ok()?
                        .number()?
                        .to_f64(),
                )
            }
        }
    }
}
