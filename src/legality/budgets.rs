//! What choices have spent, against what they may.

use super::Judge;
use crate::{
    diagnostic::{Code, Problem},
    eval::{NOW, Step, WorldId},
    number::Number,
    program::{DefinitionId, Owner},
};

impl Judge<'_, '_> {
    /// Reports a budget when it is first overspent, and warns of one that is not used up in the end.
    pub(super) fn judge_budgets(&mut self) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        for choice in program.sheet_values().filter(|id| program[*id].choice().is_some()) {
            let mut was_over = false;
            for step in history.steps().filter(|step| *step != NOW || !program[choice].each_level) {
                let world = self.evaluator.at_step(step);
                let Some((spent, budget)) = self.balance(world, choice) else { continue };
                if spent > budget && (!was_over || program[choice].each_level) {
                    self.report_overspending(world, choice, &spent, &budget);
                }
                was_over = spent > budget;
            }
            let world = self.evaluator.now();
            if let Some((spent, budget)) =
                self.balance(world, choice).filter(|(spent, budget)| spent < budget && !history.broken)
            {
                let (about, left) = (&program[choice].about, budget.subtract(&spent).unwrap_or(spent));
                let message = format!("{} has {left} of {budget} left to spend on `{}`", self.subject.name, about.name);
                let help = format!("Write `{0} = […]`. `rules options` lists what can be chosen.", about.name);
                self.report(
                    Problem::warning(Code::OpenChoice, self.subject.span.unwrap_or(about.span), message).help(help),
                    Some(about.span),
                );
            }
        }
    }

    /// What a choice has spent and what it may, if it has a budget and both are known.
    pub fn balance(&mut self, world: WorldId, choice: DefinitionId) -> Option<(Number, Number)> {
        let program = self.evaluator.program;
        let (parts, span) = (program[choice].choice()?, program[choice].about.span);
        program.formula_for(parts.budget, Owner::Sheet)?;
        let [spent, budget] = [parts.spent, parts.budget].map(|part| {
            let outcome = self.evaluator.ask(world, span, |evaluator| evaluator.value(world, part, None, span)).0;
            outcome.map_err(|fault| self.note_fault(&fault)).ok()?.number()
        });
        spent.zip(budget)
    }

    /// Reports an overspent budget at the last copy that was chosen.
    pub fn report_overspending(&mut self, world: WorldId, choice: DefinitionId, spent: &Number, budget: &Number) {
        let (program, step): (_, Step) = (self.evaluator.program, self.evaluator.step_of(world));
        let about = &program[choice].about;
        let copies =
            self.evaluator.ask(world, about.span, |evaluator| evaluator.chosen_in(world, choice, about.span)).0;
        let place =
            copies.ok().and_then(|copies| Some(copies.last()?.span)).or(self.subject.span).unwrap_or(about.span);
        let label = if about.label().eq_ignore_ascii_case(&about.name) {
            String::new()
        } else {
            format!(" ({})", about.label())
        };
        let message =
            format!("{} is over the budget for `{}`{label}{}", self.subject.name, about.name, self.when(step));
        let mut problem =
            Problem::error(Code::OverBudget, place, message).note(format!("this makes {spent} spent, of {budget}"));
        if let Some((_, formula)) =
            program[choice].choice().and_then(|parts| program.formula_for(parts.budget, Owner::Sheet))
        {
            problem = problem.related(program[formula].span, "the budget");
        }
        let later = if program.levels.is_some() && !program[choice].each_level {
            ", or choose it at a later level"
        } else {
            ""
        };
        self.report(problem.help(format!("Leave something out{later}.")), None);
    }
}
