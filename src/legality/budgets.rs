//! What choices have spent, against what they may.

use super::{Balance, Finding, Judge};
use crate::{
    eval::{Check, Evaluator, Fault, NOW, Step, WorldId},
    program::{DefinitionId, Owner},
};

/// What a choice has spent at a step and what it may, if it has a budget and both are known.
pub(crate) fn balance(evaluator: &mut Evaluator, step: Step, choice: DefinitionId) -> Option<Balance> {
    let world = evaluator.at_step(step);
    balance_in(evaluator, world, choice).ok().flatten()
}

/// A choice's balance, if it has a budget; or else the faults of its two sides.
fn balance_in(
    evaluator: &mut Evaluator,
    world: WorldId,
    choice: DefinitionId,
) -> Result<Option<Balance>, [Option<Fault>; 2]> {
    let (program, span) = (evaluator.program, evaluator.program[choice].about.span);
    let Some(parts) =
        program[choice].choice().filter(|parts| program.formula_for(parts.budget, Owner::Sheet).is_some())
    else {
        return Ok(None);
    };
    match [parts.spent, parts.budget]
        .map(|part| evaluator.ask(world, span, |this| this.value(world, part, None, span)).0)
    {
        [Ok(spent), Ok(budget)] => {
            Ok(spent.number().zip(budget.number()).map(|(spent, budget)| Balance { spent, budget }))
        }
        sides => Err(sides.map(Result::err)),
    }
}

impl Judge<'_, '_> {
    /// Reports a budget when it is first overspent, and warns of one that is not used up in the end or, where
    /// each level has its own, at an earlier level.
    pub(super) fn judge_budgets(&mut self) {
        for choice in self.evaluator.program.choices() {
            self.unless_passed(Check::Budget(choice), |judge| {
                judge.judge_budget(choice);
                // What is left to spend is not told while a line has an error.
                (!judge.evaluator.history.broken).then_some(0)
            });
        }
    }

    fn judge_budget(&mut self, choice: DefinitionId) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (mut was_over, mut unspent, declared) = (false, Vec::new(), program[choice].about.span);
        let (each_level, in_play) = (program[choice].each_level, program[choice].in_play);
        let is_judged = |step: &Step| if in_play { *step == history.now } else { *step != NOW || !each_level };
        for step in history.steps().filter(is_judged) {
            let world = self.evaluator.at_step(step);
            let Some(balance) = self.balance(world, choice) else { continue };
            let is_repeated = std::mem::replace(&mut was_over, balance.is_overspent()) && !each_level;
            if balance.is_overspent() && !is_repeated {
                let copies = self.evaluator.ask(world, declared, |this| this.chosen_in(world, choice, declared)).0;
                let last_chosen = copies.ok().and_then(|copies| Some(copies.last()?.span));
                let place = last_chosen.or(self.subject.span).unwrap_or(declared);
                self.report(Finding::OverBudget { choice, step, balance, place }, None);
            } else if each_level && step < history.level && balance.spent < balance.budget {
                unspent.push((step, balance));
            }
        }
        if let Some((first, _)) = unspent.first().filter(|_| !history.broken) {
            let place = history.heads.get(first).copied().or(self.subject.span).unwrap_or(declared);
            self.objections += 1;
            self.findings.push(Finding::UnspentEarlier { choice, levels: unspent, place });
        }
        let (world, is_told) = (self.evaluator.now(), !history.broken && !in_play);
        if let Some(balance) = self.balance(world, choice).filter(|last| last.spent < last.budget && is_told) {
            let place = self.subject.span.unwrap_or(declared);
            self.report(Finding::Unspent { choice, balance, place }, Some(declared));
        }
    }

    /// What a choice has spent and what it may, if it has a budget and both are known.
    pub(super) fn balance(&mut self, world: WorldId, choice: DefinitionId) -> Option<Balance> {
        balance_in(self.evaluator, world, choice).unwrap_or_else(|faults| {
            faults.iter().flatten().for_each(|fault| self.note_fault(fault));
            None
        })
    }
}
